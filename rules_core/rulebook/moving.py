"""The tables of a rule set that say how models move, charge, arrive and ride."""

from typing import Annotated, Literal

from pydantic import Field

from rules_core.rulebook.mission import Ingress
from rules_core.schema import Count, Flag, Frozen, Inches, Word, between

RuleRange = Annotated[Inches, Field(le=200)]


class Flight(Frozen):
    """With `heights` measured, a flyer takes to the air only to leave terrain or to land on it."""

    keywords: tuple[Word, ...] = ("fly",)
    heights: Literal["measured", "ignored"] = "measured"
    penalty: RuleRange = 0


class FightMoves(Frozen):
    """They are made in one `phase`. With no enemy `seeks_within`, a consolidation makes for an objective instead.

    With `contact_holds`, a model in base contact stays still.
    """

    phase: Word = "fight"
    pile_in: RuleRange | None = None
    consolidate: RuleRange | None = None
    towards: Literal["anywhere", "nearest-model", "nearest-unit"] = "anywhere"
    contact_holds: Flag = False
    seeks_within: Inches | None = None


class Movement(Frozen):
    """`difficult` multiplies the cost of difficult ground. `fleet` keywords add `fleet_bonus` to a sprint.

    A height is free if it is under `free_under` or, but for a wall, up to `steps_over`. `longest_climb` limits a climb
    or a drop, and `highest_climb` only a climb, which costs `least_climb` or more. Without `climbers`, anyone climbs.
    With `fall_back`, that is the only way out of a fight. `tramplers` move through enemies who are not. Scouts end
    `scouts_clear` of enemies.
    """

    move: RuleRange = 6
    sprint: RuleRange = 6
    sprint_adds_to_move: Flag = False
    fleet: tuple[Word, ...] = ()
    fleet_bonus: RuleRange = 3
    crawl: RuleRange | None = None
    difficult: Annotated[float, between(1, 10)] = 1
    ignores_difficult: tuple[Word, ...] = ()
    free_under: Inches = 1
    steps_over: Inches = 0
    climbers: tuple[Word, ...] = ()
    longest_climb: Inches | None = None
    highest_climb: Inches | None = None
    least_climb: Inches = 0
    free_drop: Inches = 0
    climb_walls: Flag = False
    offer_wall_climbs: Flag = False
    jump_gaps: Flag = False
    tests: Flag = False
    rounding: Literal["total", "legs"] = "total"
    fall_back: Flag = False
    scouts_clear: Inches = 0
    tramplers: tuple[Word, ...] = ()
    flight: Flight | None = None


class Engagement(Frozen):
    """`across` 0 is base contact. Without `up`, the range is measured in a straight line."""

    across: RuleRange = 0
    up: Inches | None = None
    visible: Flag = False
    contact: RuleRange = 0.02


class ChargeRule(Frozen):
    """With no dice, a charge is the model's move plus `bonus`. A unit with a `barred_by` marker may not charge.

    It ends engaged, or as near as `ends_within`, or with `supporting` against a friend who touches the target.
    """

    dice: Annotated[int, between(0, 6)] = 2
    bonus: RuleRange = 0
    declare_within: Inches | None = None
    target_within_roll: Flag = False
    ends_within: RuleRange | None = None
    barred_by: tuple[Word, ...] = ()
    supporting: Flag = False
    height_modifiers: Flag = False


class Reserves(Frozen):
    """`early` keywords need not wait for `first_round`. After `last_round`, those left are offered as destroyed."""

    clear_of_enemies: Inches = 0
    first_round: Count = 1
    early: tuple[Word, ...] = ()
    in_zone: Flag = False
    at_most_half: Flag = False
    last_round: Count | None = None
    ingress: Ingress | None = None


class Transports(Frozen):
    """`never_ride` are keywords. Nobody gets out of a transport that has a `shut_by` marker."""

    embark_within: RuleRange = 3
    disembark_within: RuleRange = 3
    emergency_within: RuleRange = 6
    never_ride: tuple[Word, ...] = ()
    shut_by: tuple[Word, ...] = ()
