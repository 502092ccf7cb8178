"""A game at one moment: the table, whose turn it is, the score, and what the players are being asked."""

from typing import Literal

from pydantic import Field, computed_field

from rules_core.answer import Choice, Shape
from rules_core.game.record import Event, events_in_force
from rules_core.rulebook.rule_set import RuleSet
from rules_core.schema import Frozen
from rules_core.state import Place, Side, TableState
from rules_core.text import Text, say
from rules_core.turn_record import TurnRecord

PointsKind = Literal["victory", "command", "campaign"]
PromptKind = Literal[
    "activation", "battle-shock", "cache", "claim", "command", "device", "discard", "discovery", "draw", "flames",
    "initiative", "length", "nerve", "notice", "overdue", "pick", "pick-up", "recover", "result", "rout", "ruling",
    "score", "shot", "too-far", "transport", "wreck",
]  # fmt: skip

POINTS_KINDS: tuple[PointsKind, ...] = ("victory", "command", "campaign")
SCOUTING = "scouting"


class Dice(Frozen):
    count: int
    sides: int


class Prompt(Frozen):
    """Something for the players to answer, by the total of its `dice` or by one of its `choices`.

    The game goes no further while a `blocking` one waits. The others lapse at the end of the phase.
    `why`, `subject`, `number` and `raised_by` are the game's own notes on it.
    """

    id: str = ""
    kind: PromptKind
    text: Text
    reasons: tuple[Text, ...] = ()
    side: str | None = None
    models: tuple[str, ...] = ()
    shapes: tuple[Shape, ...] = ()
    dice: Dice | None = None
    choices: tuple[Choice, ...] = ()
    points: dict[str, float] | None = None
    blocking: bool = True
    why: Text | None = None
    subject: str = ""
    number: int = 0
    raised_by: str | None = None


class Award(Frozen):
    """`rule` is the card or scoring rule that gave it, `at` the end of some phase, turn, round or the game."""

    id: str
    round: int
    side: str
    kind: PointsKind
    amount: float
    reason: Text
    rule: str | None = None
    at: str | None = None


class DrawnCard(Frozen):
    """A secondary that has left a side's deck. `pick` is the objective or unit that was chosen for it."""

    id: str
    side: str
    card: str
    round: int
    status: Literal["held", "scored", "discarded"] = "held"
    pick: str | None = None


class Clock(Frozen):
    """A chess clock. The side that is `running` has also used all the time `since` then."""

    used_s: dict[str, float] = Field(default_factory=dict)
    running: str | None = None
    since: float = 0

    def switched(self, side: str | None, at: float) -> "Clock":
        used = dict(self.used_s)
        if self.running:
            used[self.running] = used.get(self.running, 0) + max(0, at - self.since)
        return Clock(used_s=used, running=side, since=at)


class Moved(Frozen):
    """A model's move this phase, from where it began the phase. `allowed` is null where no limit is known.

    `shows` is the marker that the move has earned its unit: `advanced` or `fell-back`.
    """

    start: Place
    inches: float
    margin: float = 0
    allowed: float | None = None
    too_far: bool = False
    shows: str | None = None
    path: tuple[tuple[float, float, float], ...] = ()


class Outcome(Frozen):
    """`declared` says why, when the table did not decide it: the players' word, or a rout."""

    winner: str
    points_winner: str | None = None
    reason: Text
    campaign_points: dict[str, int] = Field(default_factory=dict)
    declared: Text | None = None


class Game(Frozen):
    """`step` counts the phases and activations so far. `agenda` is what remains to do once the prompts are answered.

    `held` is null while a phase is being played. While a moment is being judged, it has the places that models had
    then, for those that have moved on since.
    """

    rules: RuleSet
    table: TableState
    stage: Literal["setup", "playing", "over"] = "setup"
    auto_score: bool = False
    round: int = 0
    order: tuple[str, ...] = ()
    side: str | None = None
    phase: str | None = None
    step: int = 0
    active: tuple[str, ...] = ()
    activated: tuple[str, ...] = ()
    agenda: tuple[str, ...] = ()
    prompts: tuple[Prompt, ...] = ()
    awards: tuple[Award, ...] = ()
    drawn: tuple[DrawnCard, ...] = ()
    turn: TurnRecord | None = None
    moved: dict[str, Moved] = Field(default_factory=dict)
    held: dict[str, Place] | None = None
    clock: Clock = Field(default_factory=Clock)
    proposed: Outcome | None = None
    result: Outcome | None = None
    events: tuple[Event, ...] = Field(default=(), exclude=True, repr=False)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def points(self) -> dict[str, dict[PointsKind, float]]:
        totals = {side: dict.fromkeys(POINTS_KINDS, 0.0) for side in self.table.side_ids}
        for award in self.awards:
            totals.setdefault(award.side, dict.fromkeys(POINTS_KINDS, 0.0))[award.kind] += award.amount
        return totals

    @computed_field  # type: ignore[prop-decorator]
    @property
    def phase_title(self) -> Text | None:
        return say("Scouts", "Éclaireurs") if self.phase == SCOUTING else self.rules.turns.phases.get(self.phase or "")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def undoable(self) -> int | None:
        """The number of the event that undo would take back. What the camera saw can't be."""
        return next((event.number for event in events_in_force(self.events[1:]) if event.by_players), None)

    @property
    def scored_table(self) -> TableState:
        """The table with what the questions need of the game: the score, the turn's record and the cards' source."""
        known, points, cards = {side.id: side for side in self.table.sides}, self.points, self.rules.mission.card_rules
        source = cards.source if cards.primaries or cards.secondaries else None
        sides = (known.get(name, Side(id=name)) for name in self.table.side_ids)
        scored = (side.but(victory_points=points[side.id]["victory"], source=side.source or source) for side in sides)
        return self.table.but(sides=tuple(scored), turn=self.turn)

    @property
    def judged_table(self) -> TableState:
        """The scored table at the moment that is being judged: with later corrections, and without later moves."""
        return self.scored_table.with_models_at(self.held or {})
