"""The vocabulary of mission cards: what is counted, when, and what it pays."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules_core.errors import RulesError
from rules_core.schema import Count, Entries, Flag, Frozen, Id, Inches, Points, Word
from rules_core.text import Text, say
from rules_core.validation import unknown

Standing = Literal["own-home", "enemy-home", "central", "expansion"]
PartName = Literal["own-zone", "enemy-zone", "own-territory", "enemy-territory", "no-mans-land"]
Countable = Literal[
    "objectives", "units", "quarters", "flanks", "models", "units-destroyed", "models-destroyed", "claim"
]  # fmt: skip
Keywords = Annotated[tuple[Word, ...], Entries(20)]

_OF_UNITS = "of keywords without picked inside outside wholly near_centre clear_of_centre near_edge"
_KEYS: dict[Countable, str] = {
    "objectives": "of role but_not newly picked inside outside wholly",
    "units": _OF_UNITS,
    "quarters": _OF_UNITS,
    "flanks": _OF_UNITS,
    "models": "of keywords without wounds",
    "units-destroyed": "of keywords without strength turn started",
    "models-destroyed": "of keywords without wounds turn",
    "claim": "ask up_to",
}


class Counted(Frozen):
    """Things to count for a side. Each key that is given narrows them down.

    `quarters` are those with a unit wholly in them, and `flanks` pairs of opposite edges that each have a unit
    `near_edge`. `newly` means taken this turn, `strength` is a least starting strength, and `started` is where a unit
    began the turn. A `claim` is what the players answer to `ask`, `up_to` some number.
    """

    count: Countable
    of: Literal["own", "enemy"] | None = None
    role: Standing | None = None
    but_not: Annotated[tuple[Standing, ...], Entries(4)] = ()
    newly: Flag = False
    picked: Flag = False
    inside: PartName | None = None
    outside: PartName | None = None
    wholly: Flag = False
    near_centre: Inches | None = None
    clear_of_centre: Inches | None = None
    near_edge: Inches | None = None
    keywords: Keywords = ()
    without: Keywords = ()
    wounds: Count | None = None
    strength: Count | None = None
    turn: Literal["this", "last", "any"] = "this"
    started: Literal["on-objective", "on-central", "in-terrain"] | None = None
    ask: Text | None = None
    up_to: Annotated[Count, Field(ge=1, le=20)] = 1

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        allowed = _KEYS[self.count].split()
        for key, field in Counted.model_fields.items():
            if key not in ("count", *allowed) and getattr(self, key) != field.default:
                raise RulesError(
                    "{key} does not go with count = {count!r}, whose keys are: {keys}",
                    "{key} ne va pas avec count = « {count} », dont les clés sont : {keys}",
                    key=key,
                    count=self.count,
                    keys=", ".join(allowed),
                )
        needed = {"claim": "ask", "flanks": "near_edge"}.get(self.count)
        if needed and getattr(self, needed) is None:
            raise RulesError(
                "count = {count!r} needs {key}", "count = « {count} » demande {key}", count=self.count, key=needed
            )
        return self

    @property
    def is_of_enemies(self) -> bool:
        """Unless it says otherwise, a side counts its own things and the enemy's losses."""
        return self.of == "enemy" if self.of else self.count.endswith("-destroyed")


class Condition(Counted):
    """With no bound, there must be at least one."""

    at_least: Count | None = None
    at_most: Count | None = None
    more_than: Counted | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        most = self.up_to if self.count == "claim" else self.at_most
        if most is not None and self.fewest > most:
            raise RulesError(
                "at_least is more than its up_to or at_most, so it can never be met",
                "at_least dépasse son up_to ou son at_most : la condition ne sera jamais remplie",
            )
        return self

    @property
    def fewest(self) -> int:
        return int(self.at_most is None and self.more_than is None) if self.at_least is None else self.at_least


class Payout(Frozen):
    """`points` once, or for `each` of something, `when` all the conditions hold. Of one `tier`, only the best pays."""

    at: Word = "turn"
    whose: Literal["own", "enemy", "either", "enemy-or-last"] = "own"
    from_round: Count = 1
    to_round: Count | None = None
    points: Points
    each: Counted | None = None
    when: Annotated[tuple[Condition, ...], Entries(10)] = ()
    cap: Points | None = None
    tier: Word | None = None
    mode: Literal["fixed", "tactical"] | None = None


class MissionCard(Frozen):
    title: Text
    summary: Text = Field(default_factory=lambda: Text(en="", fr=""))
    pick: Literal["objective", "unit"] | None = None
    round_cap: Points | None = None
    game_cap: Points | None = None
    awards: Annotated[tuple[Payout, ...], Entries(20, least=1)]


class CardRules(Frozen):
    """The caps here are for a side's secondaries. A side that is not listed in `fixed` draws them.

    `tactical_cap` is for one drawn card, and `fixed_cap` for one fixed. `source = "40kdc"` adds that package's cards.
    """

    source: Word | None = None
    primaries: Annotated[dict[Word, MissionCard], Entries(100)] = Field(default_factory=dict)
    secondaries: Annotated[dict[Word, MissionCard], Entries(100)] = Field(default_factory=dict)
    primary_of: Annotated[dict[Id, Word], Entries(16)] = Field(default_factory=dict)
    fixed: Annotated[dict[Id, Keywords], Entries(16)] = Field(default_factory=dict)
    most_fixed: Count = 2
    draw: Count = 2
    discard_gains: Count = 0
    round_cap: Points | None = None
    game_cap: Points | None = None
    tactical_cap: Points | None = None
    fixed_cap: Points | None = None
    last_round_waits: Flag = False
    leaders_apart: Flag = False

    @model_validator(mode="after")
    def _names_its_own_cards(self) -> Self:
        for name in set(self.primary_of.values()) - self.primaries.keys():
            raise unknown_card(name, self.primaries)
        for names in self.fixed.values():
            for name in set(names) - self.secondaries.keys():
                raise unknown_card(name, self.secondaries)
            if len(names) > self.most_fixed or len(set(names)) < len(names):
                raise RulesError(
                    "a side has at most {n} fixed secondaries, all different",
                    "un camp a au plus {n} secondaires fixes, toutes différentes",
                    n=self.most_fixed,
                )
        return self

    def primary(self, side: str, role: str | None = None) -> str | None:
        """A mission's only primary is everybody's, unless it says whose it is."""
        if not self.primary_of and len(self.primaries) == 1:
            return next(iter(self.primaries))
        return self.primary_of.get(side) or self.primary_of.get(role or "")


def unknown_card(name: str, known: Iterable[str]) -> RulesError:
    return RulesError(
        "{unknown} (A card that Tapeless lacks can still be played: add its points by hand.)",
        "{unknown} (Une carte inconnue de Tapeless se joue quand même : ajoutez ses points à la main.)",
        unknown=unknown(say("card", "carte"), name, known),
    )
