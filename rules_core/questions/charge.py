"""What a charge needs, and its odds."""

import itertools
from functools import cache

from rules_core.answer import EPSILON_IN, Verdict, choices_of, every
from rules_core.errors import RulesError
from rules_core.paths.mover import Gait, rounded_up
from rules_core.paths.planner import Routed, RoutePlanner
from rules_core.questions.allowance import allowance, gaits, may_be_offered_a_climb
from rules_core.questions.approach import Approach
from rules_core.questions.charge_limits import charge_barred, charge_targets
from rules_core.questions.engagement import engagement_reach
from rules_core.questions.measure import closest_pair
from rules_core.questions.moves import shortest, with_climb, within_allowance
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.schema import Waypoints
from rules_core.state import Miniature, TableState, ids_of
from rules_core.text import length, measured, percent, say

Pair = tuple[Miniature, Miniature]

# Each pair of models is a search, so between two large units only the nearest are tried.
MOST_PAIRS = 12


class Charge(Routed):
    """`roll` is null if it is impossible, and 0 where there are no dice. If the margin spans two rolls, the verdict
    is too close and `rolls` has both.
    """

    roll: int | None = None
    rolls: tuple[int, ...] = ()
    chance: float = 0
    chance_reroll: float = 0
    diving: bool = False
    climbing: bool = False
    supporting: bool = False
    charger: str | None = None
    target: str | None = None
    by_climbing: "Charge | None" = None


@cache
def chance_of(roll: int, dice: int = 2) -> float:
    """The exact chance of this total or more."""
    totals = [sum(faces) for faces in itertools.product(range(1, 7), repeat=dice)]
    return sum(total >= roll for total in totals) / len(totals)


def charge(state: TableState, rules: RuleSet, a: str, b: str, *, via: Waypoints = ()) -> Charge:
    """The cheapest route for a charge, through the player's waypoints if any, with the roll it needs and the odds.

    Between units it is that of the two models that need the least. The target may be a building or a support.
    """
    scene = Scene(state, rules)
    chargers, targets = scene.present(a), charge_targets(scene, b)
    if set(ids_of(chargers)) & set(ids_of(targets)):
        raise RulesError(
            "model {model!r} can't charge itself", "la figurine « {model} » ne peut pas se charger elle-même", model=a
        )
    nearest = closest_pair(scene, chargers, targets)
    if barred := charge_barred(scene, *nearest):
        return Charge(verdict="no", reason=barred)
    found = _best_charge(scene, chargers, targets, nearest, via)
    charger, target = ({m.id: m for m in (*chargers, *targets)}[name or ""] for name in (found.charger, found.target))
    if len(found.path) == 2 or not may_be_offered_a_climb(scene, charger, allowance(scene, charger, "charge")):
        return found
    return with_climb(found, _judged_charge(RoutePlanner(scene, charger, via, Gait(over_walls=True)), target, nearest))


def _best_charge(
    scene: Scene, chargers: list[Miniature], targets: list[Miniature], nearest: Pair, via: Waypoints
) -> Charge:
    """Pairs are tried nearest first, until none is left that could do better even in a straight line."""
    reach = engagement_reach(scene.rules)
    gaps = [(scene.gap(a, b).inches - reach, a, b) for a in chargers for b in targets]
    gaps.sort(key=lambda gap: gap[0])
    found: list[Charge] = []
    for tried, (least, charger, target) in enumerate(gaps):
        if found:
            best = shortest(found)
            if least >= (allowance(scene, charger, "charge") if best.roll is None else (best.inches or 0) - 0.01):
                break
            if tried == MOST_PAIRS:
                more = say(" Another model may have a shorter way.", " Une autre figurine a peut-être plus court.")
                return best.but(upper_bound=True, reason=best.reason + more)
        for gait in gaits(scene, charger, "charge", target.z):
            found.append(_judged_charge(RoutePlanner(scene, charger, via, gait), target, nearest))
    return shortest(found)


def _judged_charge(planner: RoutePlanner, target: Miniature, nearest: Pair) -> Charge:
    """The range for declaring it is measured between the `nearest` models of the two units."""
    scene, rules, charger = planner.scene, planner.scene.rules, planner.model
    approach = Approach(planner, target)
    most, apart = allowance(scene, charger, "charge"), scene.inches(*nearest)
    must_land = planner.gait.airborne or rules.charge.ends_within is not None or not rules.engagement.up
    routed = planner.to(approach.goal(), target.z if must_land else None, most)
    found = Charge(**dict(routed), charger=charger.id, target=target.id)
    scene.take_doubts()
    if found.inches is None:
        if apart <= most + engagement_reach(rules) + margin_of(*nearest):
            return found
        reason = say(
            "{a} is too far from {b} to charge: {gap} away.",
            "{a} est trop loin de {b} pour charger : à {gap}.",
            a=nearest[0],
            b=nearest[1],
            gap=measured(apart, margin_of(*nearest)),
        )
        return found.but(reason=reason)

    declared = scene.within(*nearest, rules.charge.declare_within) if rules.charge.declare_within else "yes"
    # Taking to the air shortens the roll, and the target must be within what is left of it.
    penalty = rules.movement.flight.penalty if rules.movement.flight and found.airborne else 0
    margin = margin_of(charger, target) + found.margin
    needed = max(found.inches, apart + penalty if rules.charge.target_within_roll else 0)
    possible = every([declared, within_allowance(scene, (charger, target), found, needed, most, margin)])
    names: dict[str, object] = {"a": charger, "b": target, "cost": measured(found.inches, margin)}
    result = found.but(margin=margin, verdict=possible, doubts=scene.take_doubts(possible != "no"))
    if possible == "no":
        limit, gap = (rules.charge.declare_within or 0, apart) if declared == "no" else (most, needed)
        reason = say(
            "{a} can't charge {b}: it is {gap}, and the most is {limit}.",
            "{a} ne peut pas charger {b} : il y a {gap}, pour {limit} au plus.",
            gap=measured(gap, margin, against=limit),
            limit=length(limit),
            **names,
        )
        return result.but(reason=reason + found.reason)

    if rules.charge.dice:
        result = _with_odds(scene, result, (charger, target), needed, names)
    else:
        result = _without_dice(result, most, names)
    return _with_modifiers(result.but(reason=result.reason + found.reason), rules, approach)


def _without_dice(found: Charge, most: float, names: dict[str, object]) -> Charge:
    reason = say(
        "{a} reaches {b} with {cost} of {most}.", "{a} atteint {b} avec {cost} sur {most}.", most=length(most), **names
    )
    if found.verdict == "too_close":
        reason += say(" It is too close to call.", " C'est trop juste pour trancher.")
    return found.but(roll=0, chance=1.0, chance_reroll=1.0, reason=reason)


def _with_odds(scene: Scene, found: Charge, pair: Pair, needed: float, names: dict[str, object]) -> Charge:
    dice = scene.rules.charge.dice

    def roll_for(inches: float) -> int:
        return max(dice, rounded_up(inches - scene.rules.charge.bonus))

    roll = min(roll_for(needed), 6 * dice)
    rolls = tuple(range(roll_for(needed - found.margin), min(roll_for(needed + found.margin), 6 * dice) + 1))
    if len(rolls) > 1:
        question = say("What does {a} need to charge {b}?", "Que faut-il à {a} pour charger {b} ?", **names)
        choices = choices_of({str(option): f"{option}+" for option in rolls})
        if ruled := scene.ruling(f"roll|{pair[0].id}|{pair[1].id}", pair, question, choices):
            roll, rolls = int(ruled), (int(ruled),)
        found = found.but(doubts=(*found.doubts, *scene.take_doubts()))
    verdict: Verdict = "too_close" if len(rolls) > 1 else found.verdict
    chance = chance_of(roll, dice)
    again = 1 - (1 - chance) ** 2
    reason = say(
        "{a} needs {roll}+ to charge {b}, over {cost}: {chance}, or {again} with a re-roll.",
        "{a} charge {b} sur {roll}+, pour {cost} : {chance}, ou {again} avec une relance.",
        roll=str(roll),
        chance=percent(chance),
        again=percent(again),
        **names,
    )
    if len(rolls) > 1:
        reason += say(
            " Too close to call between {low} and {high}.",
            " Trop juste pour trancher entre {low} et {high}.",
            low=rolls[0],
            high=rolls[-1],
        )
    elif verdict == "too_close":
        reason += say(" Its range is too close to call.", " Sa portée est trop juste pour trancher.")
    return found.but(verdict=verdict, roll=roll, rolls=rolls, chance=chance, chance_reroll=again, reason=reason)


def _with_modifiers(found: Charge, rules: RuleSet, approach: Approach) -> Charge:
    steps = found.steps if rules.charge.height_modifiers else ()
    diving = any(step.kind == "drop" and step.inches > 1 + EPSILON_IN for step in steps)
    climbing = any(step.kind == "climb" and step.test for step in steps)
    supporting = bool(approach.helpers) and approach.gap_from(found.path[-1][:2]).inches >= 0.01
    reason = found.reason
    if diving:
        reason += say(" Diving: +1 Strength.", " En plongée : +1 en Force.")
    if climbing:
        reason += say(" Climbing: -1 Weapon Skill.", " Ascendante : -1 en CC.")
    if supporting:
        reason += say(" It ends in support, behind a friend.", " Elle finit en soutien, derrière un allié.")
    return found.but(diving=diving, climbing=climbing, supporting=supporting, reason=reason)
