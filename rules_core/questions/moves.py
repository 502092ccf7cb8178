"""What a move costs a model, and whether it may make it."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import shapely

from rules_core.answer import EPSILON_IN, Verdict, at_most, every, shapes_of
from rules_core.paths.mover import Gait
from rules_core.paths.planner import Routed, RoutePlanner
from rules_core.paths.routing import straight_legs, to_spot
from rules_core.questions.allowance import Mode, allowance, gaits, may_be_offered_a_climb, move_barred
from rules_core.questions.move_limits import move_problems
from rules_core.questions.problems import Problem, fault
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.schema import Inches, Position, Waypoints
from rules_core.state import Miniature, TableState, ids_of
from rules_core.text import joined, length, measured, say, verdict_word
from rules_core.validation import as_position, checked_inches

Found = TypeVar("Found", bound=Routed)


class Route(Routed):
    """`problems` are those of the kind of move. `by_climbing` is a shorter way over a wall, where one is offered."""

    allowed: float
    problems: tuple[Problem, ...] = ()
    by_climbing: "Route | None" = None


def route(
    state: TableState,
    rules: RuleSet,
    model: str,
    to: Position,
    *,
    mode: Mode = "move",
    via: Waypoints = (),
    inches: Inches | None = None,
) -> Route:
    """The cheapest way for a model to a point, and whether a kind of move, or a number of inches, gets it there."""
    scene = Scene(state, rules)
    mover = scene.model(model)
    if inches is not None:
        return _best_route(scene, mover, to, via, checked_inches(inches, most=200), 0, mode)
    found = _best_route(scene, mover, to, via, allowance(scene, mover, mode), 0, mode)
    barred = move_barred(scene, mover, mode)
    problems = [fault("move", mover, barred)] if barred else list(move_problems(scene, mover, mode, as_position(to)))
    if not problems:
        return found
    verdict, reasons = every([found.verdict, *(problem.verdict for problem in problems)]), [p.reason for p in problems]
    if found.inches is not None:
        reasons.append(
            say(
                "It is {cost} of {allowed}.",
                "Il y a {cost} sur {allowed}.",
                cost=measured(found.inches, found.margin),
                allowed=length(found.allowed),
            )
        )
    return found.but(
        verdict=verdict,
        problems=tuple(problems),
        reason=joined(reasons),
        shapes=(*found.shapes, *shapes_of(problems)),
        by_climbing=None,
    )


def route_between(
    scene: Scene,
    model: Miniature,
    to: Position,
    via: Sequence[Position],
    allowed: float,
    sigma: float = 0,
    mode: Mode = "move",
) -> Route:
    """The way that a model which is now at a point must have gone. `sigma` is the error of that point."""
    found = _best_route(scene, model, to, via, allowed, sigma, mode)
    return found.by_climbing if found.verdict == "no" and found.by_climbing else found.but(by_climbing=None)


def shortest(routes: Iterable[Found]) -> Found:
    return min(routes, key=lambda found: (found.verdict == "no", math.inf if found.inches is None else found.inches))


def with_climb(found: Found, over: Found) -> Found:
    """An answer with the way over a wall beside it, if that is possible and shorter."""
    if over.verdict == "no" or not over.steps or (over.inches or 0) >= (found.inches or math.inf) - 0.05:
        return found
    reason = found.reason + say(" Over the wall: ", " Par-dessus le mur : ") + over.reason
    return found.but(by_climbing=over, reason=reason, shapes=(*found.shapes, *over.shapes))


def _best_route(
    scene: Scene, model: Miniature, to: Position, via: Sequence[Position], allowed: float, sigma: float, mode: Mode
) -> Route:
    ways = gaits(scene, model, mode, as_position(to)[2])
    found = shortest(_judged_route(RoutePlanner(scene, model, via, gait), to, allowed, sigma) for gait in ways)
    if len(found.path) == 2 or not may_be_offered_a_climb(scene, model, allowed):
        return found
    return with_climb(found, _judged_route(RoutePlanner(scene, model, via, Gait(over_walls=True)), to, allowed, sigma))


def _judged_route(planner: RoutePlanner, to: Position, allowed: float, sigma: float) -> Route:
    scene, model = planner.scene, planner.model
    found = planner.to(
        to_spot(planner.spot(to, sigma)), to[2] if len(to) > 2 else 0 if planner.gait.airborne else None, allowed
    )
    if found.inches is None:
        return Route(**dict(found), allowed=allowed)
    margin = math.hypot(margin_of(model), 2 * sigma) + found.margin
    scene.take_doubts()
    verdict = within_allowance(scene, [model], found, found.inches, allowed, margin)
    reason = say(
        "{verdict}: {m} needs {cost} of {allowed}.",
        "{verdict} : il faut à {m} {cost} sur {allowed}.",
        verdict=verdict_word(verdict),
        m=model,
        cost=measured(found.inches, margin, against=allowed),
        allowed=length(allowed),
    )
    found = found.but(verdict=verdict, margin=margin, reason=reason + found.reason, doubts=scene.take_doubts())
    return Route(**dict(found), allowed=allowed)


def within_allowance(
    scene: Scene, models: Sequence[Miniature], found: Routed, inches: float, allowed: float, margin: float
) -> Verdict:
    """Whether the first of the models can make a route of some inches, which depend on where all of them are."""
    if scene.rules.movement.rounding == "legs":
        # Rounding has swallowed the margin, unless a leg is so near a whole inch that it might round the other way.
        plan = shapely.LineString([point[:2] for point in (found.path[0], *found.path)])
        legs = [leg - EPSILON_IN for leg in straight_legs(plan)]
        less = any(math.ceil(leg - margin) < math.ceil(leg) for leg in legs)
        more = any(math.ceil(leg + margin) > math.ceil(leg) for leg in legs)
        inches, margin = inches + (more - less) / 2, (more + less) / 2
    x, y, _ = found.path[-1]
    question = say("Can {m} get there with {r}?", "{m} peut-il y arriver avec {r} ?", m=models[0], r=length(allowed))
    key = f"reach|{allowed:g}|{x:.0f}|{y:.0f}|{'|'.join(ids_of(models))}"
    return scene.judge(at_most(inches, allowed, margin), key, models, question)
