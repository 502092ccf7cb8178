"""The vocabulary of a rule set. Every length is in inches, and a table that is absent is a rule that doesn't apply."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules_core.errors import RulesError
from rules_core.rulebook.mission import Face, Mission
from rules_core.rulebook.moving import ChargeRule, Engagement, FightMoves, Movement, Reserves, RuleRange, Transports
from rules_core.rulebook.terrain import Save, TerrainRules
from rules_core.schema import Count, Flag, Frozen, Id, Inches, Share, Word, between
from rules_core.state import Role
from rules_core.terrain import Kind
from rules_core.text import Text

VERSION = 1

Size = Annotated[Inches, Field(gt=0, le=200)]


class Footprint(Frozen):
    size: tuple[Size, Size]
    count: Count
    wedge: Flag = False


class Tables(Frozen):
    sizes: Annotated[tuple[tuple[Size, Size], ...], Field(min_length=1)] = ((48, 48),)
    footprints: tuple[Footprint, ...] = ()


class CoherencyRule(Frozen):
    """A model is `within` one other, or two from a unit size of `two_neighbours_from`, and within `span` of all."""

    within: Inches = 2
    up: Inches | None = None
    two_neighbours_from: Count | None = None
    span: Inches | None = None
    connected: Flag = False


class Formations(Frozen):
    gap: Inches = 6
    connected: Flag = True
    slack: Inches = 1
    degrees: Annotated[float, between(0, 45)] = 15
    wedge_units: Annotated[Count, Field(ge=3)] = 3
    wedge_points: Literal["either-way", "forwards"] = "either-way"
    enemy_is: Literal["zone", "models"] = "zone"
    order: tuple[tuple[Role, ...], ...] = ()


class HidingRule(Frozen):
    share: Share = 0.5
    clear_within: Inches = 12


class AreaRule(Frozen):
    """Who is caught round a model. A radius of 0 is base contact. The app puts it forward in its `phases`.

    `exempt` are keywords or markers, and `once_a_phase` goes by the marker NAME-used. An area called nerve asks for
    tests after a death by shooting.
    """

    title: Text
    radius: RuleRange
    who: Literal["friends", "enemies", "everybody"] = "friends"
    squads: Literal["included", "exempt", "whole"] = "included"
    nearest_only: Flag = False
    once_a_phase: Flag = False
    phases: tuple[Word, ...] = ()
    exempt: tuple[Word, ...] = ()
    radius_with: dict[Word, RuleRange] = Field(default_factory=dict)


class TemplateRule(Frozen):
    """A circle, or with a `length` a teardrop whose round end is `diameter` across."""

    title: Text
    diameter: Size
    length: Size | None = None
    spares_centre: Flag = False


class MeleeRule(Frozen):
    """A fight gives a point for outnumbering by the ratio `outnumber`, and for each marker or keyword in `bonuses`."""

    supporting: Flag = False
    outnumber: Count | None = None
    bonuses: dict[Word, Text] = Field(default_factory=dict)


class RoutRule(Frozen):
    share: Share = 0.5


class BattleShockRule(Frozen):
    """In its side's `phase` a unit tests if it is below half strength, or with `at_half` at half too.

    With `leaders_split`, a leader and its unit count apart once either is dead.
    """

    phase: Word = "command"
    at_half: Flag = False
    ends: Literal["next-phase", "when-passed"] = "next-phase"
    leaders_split: Flag = False
    off_table: Flag = False


class Downed(Frozen):
    """The knocked down and the stunned. With `slow_to_rise`, a model marked stood-up moves as in difficult ground."""

    cover_bonus: Count = 0
    open_save: Save | None = None
    held_in_melee: Flag = False
    slow_to_rise: Flag = False


class Orders(Frozen):
    """A model marked `concealed` is no target while in cover, but `light` cover fails it from `vantage` higher up."""

    concealed: Word = "conceal"
    vantage: Inches | None = None
    light: tuple[Kind, ...] = ()


class Command(Frozen):
    """Command points: some each turn, and more for objectives held at the end of a round.

    Each objective gives 1+D3, but `flat_from` or more give `flat` in all. From round 2, the side that lacks the
    initiative gains `without_initiative` a turn.
    """

    each_turn: Count = 0
    without_initiative: Count | None = None
    d3_each_player: Flag = False
    for_objectives: Flag = False
    flat_from: Count = 3
    flat: Count = 10


class Turns(Frozen):
    """`goes_on` is the roll for each round after `rounds`. With `alternating`, one activation is a turn."""

    phases: Annotated[dict[Word, Text], Field(min_length=1)] = Field(
        default_factory=lambda: {"play": Text(en="Play", fr="Jeu")}
    )
    moves: dict[Word, Literal["move", "sprint", "charge"]] = Field(default_factory=dict)
    rounds: Annotated[Count, Field(ge=1)] = 5
    goes_on: tuple[Face, ...] = ()
    alternating: Flag = False
    initiative_each_round: Flag = False


class RuleSet(Frozen):
    """A rule set with one of its missions, complete in itself: a game stores it whole."""

    version: Literal[1] = 1
    name: Id
    title: Text
    summary: Text = Field(default_factory=lambda: Text(en="", fr=""))
    table: Tables = Field(default_factory=Tables)
    movement: Movement = Field(default_factory=Movement)
    engagement: Engagement = Field(default_factory=Engagement)
    charge: ChargeRule = Field(default_factory=ChargeRule)
    fight_moves: FightMoves = Field(default_factory=FightMoves)
    transports: Transports | None = None
    battle_shock: BattleShockRule | None = None
    downed: Downed = Field(default_factory=Downed)
    orders: Orders | None = None
    arcs: Literal["corners", "diagonals"] = "corners"
    coherency: CoherencyRule | None = None
    formations: Formations | None = None
    models_block_sight: Flag = False
    hiding: HidingRule | None = None
    areas: dict[Word, AreaRule] = Field(default_factory=dict)
    templates: dict[Word, TemplateRule] = Field(default_factory=dict)
    markers: dict[Word, Text] = Field(default_factory=dict)
    melee: MeleeRule = Field(default_factory=MeleeRule)
    rout: RoutRule | None = None
    reserves: Reserves = Field(default_factory=Reserves)
    command: Command = Field(default_factory=Command)
    turns: Turns = Field(default_factory=Turns)
    terrain: TerrainRules = Field(default_factory=TerrainRules)
    mission: Mission

    @model_validator(mode="after")
    def _names_real_moments(self) -> Self:
        moments = dict.fromkeys([*self.turns.phases, "turn", "round", "game"])
        for name, card in self.mission.every_card.items():
            for at in {award.at for award in card.awards} - moments.keys():
                raise RulesError(
                    "{key}.at must be one of {moments}, not {at!r}",
                    "{key}.at doit être parmi {moments}, et non « {at} »",
                    key=f"scoring.{name}" if name in self.mission.scoring else f"{name}.awards",
                    moments=", ".join(moments),
                    at=at,
                )
        for phase in self.turns.moves:
            if phase not in self.turns.phases:
                raise RulesError(
                    "turns.moves.{phase} is not a phase. Choose from: {phases}",
                    "turns.moves.{phase} n'est pas une phase. Choisissez parmi : {phases}",
                    phase=phase,
                    phases=", ".join(self.turns.phases),
                )
        return self

    def lacks(self, rule: Text) -> RulesError:
        return RulesError("{rules} has no {rule}", "{rules} n'a pas de {rule}", rules=self.name, rule=rule)
