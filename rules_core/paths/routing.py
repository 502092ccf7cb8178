"""The cheapest route from a spot to a goal."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.geometry import Array, Geometry, cross, norm
from rules_core.paths.graph import VisibilityGraph, sampled
from rules_core.paths.ground import Ground, Level, Scope, Stance
from rules_core.paths.mover import HAIR_IN, rounded_up
from rules_core.paths.search_space import SearchSpace

COARSE_IN, FINE_IN, GOAL_IN = 0.6, 0.06, 0.15
# How much dearer than the straight line a route may be, in each widening of the search.
DETOURS_IN = (1.5, 5)
SPARE_IN, FARTHEST_SPARE_IN = 0.5, 12
MOST_CLUTTER = 15

PointTest = Callable[[Array], NDArray[np.bool_]]


@dataclass(frozen=True)
class Target:
    """A region of a level in which a route may end, if `accepts` agrees with the very point."""

    level: Level
    region: Geometry
    accepts: PointTest | None = None


@dataclass(frozen=True)
class Goal:
    """All targets lie within `radius` of `aim`. `ideal` is the exact end of the straight route, if that is a way in."""

    aim: Stance
    radius: float = 0
    targets: Sequence[Target] = ()
    ideal: Sequence[Stance] = ()


@dataclass(frozen=True)
class CostedPath:
    spots: list[Stance]
    cost: float

    @property
    def plan(self) -> Geometry:
        return shapely.LineString([spot.xy for spot in self.spots])


def to_spot(spot: Stance) -> Goal:
    return Goal(spot, ideal=[spot])


def cheapest(ground: Ground, start: Stance, goal: Goal, worth: float) -> CostedPath | None:
    """The cheapest route, which is sure to be found if it costs `worth` or less.

    Most routes are nearly straight, so the search starts narrow. Past `worth` it goes on only while that is cheap,
    since all that it can add is by how much the model falls short.
    """
    straight = max(0.0, math.dist(start.xy, goal.aim.xy) - goal.radius)
    levels = [*(target.level for target in goal.targets), *(spot.level for spot in goal.ideal)]
    if not levels:
        return None
    least = straight + min(abs(level.z - start.level.z) for level in levels)
    narrow = [least + detour for detour in DETOURS_IN if least + detour < worth - 1]
    sure = max(worth + SPARE_IN, least + DETOURS_IN[0])
    for bound in (*narrow, sure, max(2 * least, worth) + FARTHEST_SPARE_IN):
        scope = Scope(start.xy, bound, goal.aim.xy, goal.radius)
        if bound > sure and ground.clutter(scope) > MOST_CLUTTER:
            break
        space = SearchSpace(ground, scope, [start, goal.aim], levels)
        if trail := _search(VisibilityGraph(space, COARSE_IN), goal, GOAL_IN):
            if ground.mover.whole_legs:
                return _in_whole_legs(space, goal, trail)
            spots = _polished(space, goal, trail).spots
            return CostedPath(spots, sum(leg_costs(space, spots)))
    return None


def _search(graph: VisibilityGraph, goal: Goal, spacing: float) -> CostedPath | None:
    space = graph.space
    storeys = {storey.level: (index, storey) for index, storey in enumerate(space.storeys)}
    for spot in goal.ideal:
        if spot.level in storeys:
            graph.add(np.array([spot.xy]), storeys[spot.level][0], goal=True)
    for target in goal.targets:
        if target.level in storeys and not target.region.is_empty:
            index, storey = storeys[target.level]
            rim, wedged = sampled(target.region.boundary, spacing), _wedged(target.region, storey.blocked)
            points = np.vstack([rim, wedged, graph.points_in(target.region, index)])
            graph.add(points[target.accepts(points)] if target.accepts else points, index, goal=True)
    search = graph.search()
    end = search.cheapest_goal()
    return None if end is None else CostedPath(search.trail(end), float(search.cost[end]))


def _wedged(region: Geometry, blocked: Geometry) -> Array:
    """Points to either side of where a target's edge runs into an obstacle, for a gap that the base only just fits."""
    open_edge = region.boundary.difference(blocked)
    parts = [
        part for part in shapely.get_parts(open_edge) if part.geom_type == "LineString" and part.length > 4 * HAIR_IN
    ]
    ends = shapely.line_interpolate_point(np.array(parts, dtype=object)[:, None], [HAIR_IN, -HAIR_IN])
    return np.asarray(shapely.get_coordinates(ends))


def _polished(space: SearchSpace, goal: Goal, trail: CostedPath) -> CostedPath:
    """Search again close to a route, with the edges of difficult ground and of floors sampled finely."""
    path, changes_level = trail.plan, len({spot.level for spot in trail.spots}) > 1
    if not (changes_level or space.difficult.region.dwithin(path, COARSE_IN)):
        return trail
    # Only where it bends, or crosses into difficult ground, is there anything to gain.
    spots = shapely.get_coordinates(path)[1:]
    if len(space.difficult.edges):
        spots = np.vstack([spots, shapely.get_coordinates(path.intersection(space.difficult.region.boundary))])
    near = shapely.multipoints(spots).buffer(0.7 * COARSE_IN, quad_segs=2)
    return _search(VisibilityGraph(space.within(trail.cost + 1e-6), FINE_IN, near), goal, FINE_IN) or trail


def _in_whole_legs(space: SearchSpace, goal: Goal, trail: CostedPath) -> CostedPath:
    """When each straight leg rounds up, few long legs that swing wide of a corner beat many that hug it."""
    path, costs = trail.plan, leg_costs(space, trail.spots)
    if not len(space.difficult.edges):
        rises = [b.level.z - a.level.z for a, b in itertools.pairwise(trail.spots)]
        costs = [*straight_legs(path), *map(space.ground.mover.effort, rises)]
    rounded = sum(rounded_up(cost) for cost in costs)
    if rounded <= rounded_up(trail.cost):
        return CostedPath(trail.spots, rounded)
    scope = Scope(space.scope.start, min(rounded, trail.cost + 6) + 0.01, goal.aim.xy, goal.radius)
    wider = SearchSpace(space.ground, scope, [space.start, goal.aim], [spot.level for spot in trail.spots])
    graph = VisibilityGraph(wider, COARSE_IN, path.buffer(2), whole_legs=True)
    for index in range(len(wider.storeys)):
        graph.add(_turning_points(shapely.get_coordinates(path)), index)
    found = _search(graph, goal, GOAL_IN)
    return CostedPath(found.spots, round(found.cost)) if found else CostedPath(trail.spots, rounded)


def straight_legs(plan: Geometry) -> list[float]:
    """Their lengths from above. A climb or a drop on the way does not break one."""
    return list(itertools.starmap(math.dist, itertools.pairwise(plan.simplify(10 * HAIR_IN).coords)))


def _turning_points(points: Array) -> Array:
    """Where the lines of any two legs meet, and the whole inches along the line of each."""
    starts, ways = points[:-1], np.diff(points, axis=0)
    starts, ways = starts[norm(ways) > 1e-9], ways[norm(ways) > 1e-9]
    ways = ways / norm(ways)[:, None]
    first, second = np.triu_indices(len(ways), 1)
    sine = cross(ways[first], ways[second])
    meet = np.abs(sine) > 1e-3
    first, second, sine = first[meet], second[meet], sine[meet]
    meetings = starts[first] + ways[first] * (cross(starts[second] - starts[first], ways[second]) / sine)[:, None]
    whole = starts[:, None] + ways[:, None] * np.arange(1, 13)[:, None]
    return np.vstack([meetings, whole.reshape(-1, 2)])


def leg_costs(space: SearchSpace, spots: list[Stance]) -> list[float]:
    costs = []
    for a, b in itertools.pairwise(spots):
        if a.level is b.level is space.ground.table:
            costs.append(float(space.difficult.costs(np.array([a.xy]), np.array([b.xy]))[0]))
        else:
            costs.append(math.dist(a.xy, b.xy) + space.ground.mover.effort(b.level.z - a.level.z))
    return costs
