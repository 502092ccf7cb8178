"""The vocabulary of a mission: where the sides deploy, who holds an objective, and who wins."""

from functools import cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules_core.errors import RulesError
from rules_core.rulebook.cards import CardRules, Counted, Keywords, MissionCard, Payout
from rules_core.rulebook.terrain import Save
from rules_core.schema import Count, Entries, Flag, Frozen, Id, Inches, Points, Share, Word, between
from rules_core.text import Text, say

Counts = Literal["any", "wholly", "majority", "share"]
Face = Annotated[int, between(1, 6)]
Lead = Annotated[Points, Field(gt=0)]
Spots = Annotated[tuple[tuple[Share, Share], ...], Entries(50)]


OBJECTIVES_HELD = say("objectives held", "objectifs tenus")


class Deployment(Frozen):
    zones: Literal["strips", "quarters", "corners", "centre"] = "strips"
    depth: Annotated[Inches, Field(gt=0)] = 12
    clear_of_centre: Inches = 0
    defender_within: Annotated[Inches, Field(gt=0)] = 6
    half_in_reserve: Literal["nobody", "everybody", "defender"] = "nobody"
    fewest_units_in_reserve: Count = 0
    unit_in_each_zone: Flag = False


class Ingress(Frozen):
    """Reserves come on wholly `within` some inches of an edge, or within their move of it.

    Those with an `anywhere` keyword need not. Army lists seldom give it, so it may be taken `on_trust`.
    """

    edges: Literal["any", "own", "own-and-flanks"] = "any"
    within: Inches | None = None
    outflankers: Keywords = ()
    first_round: Count = 1
    enemy_zone_from: Count = 1
    anywhere: Keywords = ()
    on_trust: Flag = False


class Search(Frozen):
    """One objective is the prize, and a die tells which."""

    within: Inches = 3
    finds_on: Face = 6
    ends_on: Face = 5


class Discovery(Frozen):
    """What an objective building turns out to be."""

    title: Text
    rolls: Annotated[tuple[Face, ...], Entries(6)]
    save: Save | None = None


class Objectives(Frozen):
    """Positions are shares of the table's width and depth, so that they suit any size."""

    at: Spots = ()
    at_edge: Spots = ()
    diameter_mm: Annotated[Inches, Field(le=1000)] = 0
    spacing: Inches = 0
    from_edge: Inches = 0
    building_sides: tuple[Annotated[Inches, Field(gt=0)], Inches] | None = None
    in_defender_zone: Flag = False
    impassable: Flag = False
    fearless_within: Inches | None = None
    carried: Flag = False
    search: Search | None = None
    discoveries: dict[Word, Discovery] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _every_roll_discovers_one_thing(self) -> Self:
        rolls = sorted(roll for discovery in self.discoveries.values() for roll in discovery.rolls)
        if self.discoveries and rolls != [1, 2, 3, 4, 5, 6]:
            raise RulesError(
                "the rolls of its discoveries must be 1 to 6, each once",
                "les jets de ses découvertes doivent aller de 1 à 6, une fois chacun",
            )
        return self


class EdgeControl(Frozen):
    counts: Counts
    within: Inches


class ControlRule(Frozen):
    """An objective is held by a `lead` in `weight`. By presence, it is held by the only side that is there.

    `counts` says how much of a unit must be in range, and `non_scoring` what such a unit is worth. An enemy within
    `exclusion` denies it. With `securing` it can stay held with nobody on it: by the players' word or, with
    `taking_secures`, by being held as a turn ends.
    """

    weight: Literal["presence", "oc", "points"] = "presence"
    lead: Lead = 1
    counts: Counts = "any"
    share: Share = 0.75
    within: Inches = 3
    up: Inches | None = None
    visible: Flag = False
    edge: EdgeControl | None = None
    non_scoring: Share = 0
    exclusion: Inches | None = None
    in_terrain: Literal["no", "base", "centre"] = "no"
    regions: Literal["sixths", "quarters"] | None = None
    carrier_holds: Flag = False
    securing: Flag = False
    taking_secures: Flag = False
    one_for_each_unit: Flag = False


class Victory(Frozen):
    by: Literal["objectives", "points", "losses", "carriers", "device", "survival", "destruction"] = "objectives"
    lead: Lead = 1
    surviving_share: Share = 0.5
    broken_attacker_draws: Literal["if-defender-broken", "always"] = "if-defender-broken"
    holding_all_wins: Literal["never", "at-once", "end-of-round"] = "never"


class PointsVictory(Frozen):
    """A second result: the points of enemy units destroyed, and a bonus."""

    lead: Lead
    bonus: Literal["none", "enemy-zone", "centre", "survivors", "quarters"] = "none"
    non_scoring: Share = 0
    centre_within: Inches = 12
    quarter_lead: Lead = 180
    home_quarter: Points = 250
    other_quarter: Points = 750
    home: Literal["either-side", "own-side", "not-adjacent"] = "either-side"


class Scoring(Frozen):
    """Victory points for objectives held. `at` is "turn", "round", "game" or a phase, and means its end."""

    at: Word
    each: Points
    from_round: Count = 1
    round_cap: Points | None = None
    game_cap: Points | None = None

    def as_card(self) -> MissionCard:
        held = Payout(at=self.at, from_round=self.from_round, points=self.each, each=Counted(count="objectives"))
        return MissionCard(title=OBJECTIVES_HELD, round_cap=self.round_cap, game_cap=self.game_cap, awards=(held,))


class Campaign(Frozen):
    win: Count = 0
    draw: Count = 0
    each_held: Count = 0
    each_carried: Count = 0
    each_destroyed: Count = 0
    each_intact: Count = 0
    each_killed: dict[Word, Count] = Field(default_factory=dict)
    finder: Count = 0
    shared_find: Count = 0
    near_device: Count = 0


_no_cards = cache(CardRules)


class Mission(Frozen):
    name: Id
    title: Text
    summary: Text = Field(default_factory=lambda: Text(en="", fr=""))
    roles: Flag = False
    defender_first: Flag = False
    deployment: Deployment = Field(default_factory=Deployment)
    ingress: Ingress | None = None
    objectives: Objectives = Field(default_factory=Objectives)
    control: ControlRule = Field(default_factory=ControlRule)
    victory: Victory = Field(default_factory=Victory)
    points_victory: PointsVictory | None = None
    scoring: dict[Word, Scoring] = Field(default_factory=dict)
    cards: CardRules | None = None
    campaign: Campaign | None = None

    @model_validator(mode="after")
    def _names_each_card_once(self) -> Self:
        names = [*self.scoring, *self.cards.primaries, *self.cards.secondaries] if self.cards else []
        for name in (name for name in names if names.count(name) > 1):
            raise RulesError(
                "two of its cards or scoring rules are called {name!r}",
                "deux de ses cartes ou règles de décompte s'appellent « {name} »",
                name=name,
            )
        return self

    @model_validator(mode="after")
    def _has_the_roles_it_needs(self) -> Self:
        needs_roles = (
            self.defender_first
            or self.victory.by in ("survival", "destruction")
            or self.deployment.zones == "centre"
            or self.deployment.half_in_reserve == "defender"
            or self.objectives.in_defender_zone
        )
        if needs_roles and not self.roles:
            raise RulesError(
                "it speaks of a defender, so it needs roles = true",
                "elle parle d'un défenseur : il lui faut donc roles = true",
            )
        return self

    @property
    def card_rules(self) -> CardRules:
        """A mission without cards has rules that deal none."""
        return self.cards or _no_cards()

    @property
    def every_card(self) -> dict[str, MissionCard]:
        """By name. A scoring rule is a card that every side has."""
        own = {name: rule.as_card() for name, rule in self.scoring.items()}
        return own | self.card_rules.primaries | self.card_rules.secondaries
