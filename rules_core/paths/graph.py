"""The points at which a cheapest route can bend."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.geometry import Array, Geometry, cross, norm, polygons_in
from rules_core.paths.mover import rounded_up
from rules_core.paths.search import NUDGE_IN, TEST_PENALTY_IN, GraphSearch, Nodes
from rules_core.paths.search_space import SearchSpace, Storey


class VisibilityGraph:
    """Node 0 is the start. With `near`, only the points close to that shape are kept."""

    def __init__(
        self, space: SearchSpace, spacing: float, near: Geometry | None = None, *, whole_legs: bool = False
    ) -> None:
        self.space, self._near, self._whole_legs = space, near, whole_legs
        self._batches: list[Nodes] = []
        self._count = 0
        self._steps: list[tuple[int, int, float]] = []
        self._append(np.array([space.start.xy]), space.index_of(space.start.level))
        for index, storey in enumerate(space.storeys):
            corners, before, after = _corners(storey.blocked)
            kept = self._wanted(corners)
            # Whole legs may swing wide of a corner, so they need not be taut round it.
            self._append(corners[kept], index, None if whole_legs else (before[kept], after[kept]))
            if storey.rim is not None:
                self._add_steps(index, self._step_points(storey, spacing))
        if not space.difficult.region.is_empty:
            self.add(sampled(space.difficult.region.boundary, spacing), 0)

    def add(self, points: Array, storey: int, *, goal: bool = False) -> None:
        """Add those of the points that are free to stand on, and in scope."""
        points = points[self._wanted(points, anywhere=goal and self._whole_legs)]
        self._append(points[~shapely.intersects_xy(self.space.storeys[storey].blocked, points)], storey, goal=goal)

    def points_in(self, region: Geometry, storey: int) -> Array:
        """The nodes so far that are in a region: a route that starts or lands there has arrived."""
        points = np.vstack([batch.xy[batch.storey == storey] for batch in self._batches])
        return np.asarray(points[shapely.intersects_xy(region, points)])

    def _append(
        self, xy: Array, storey: int, sides: tuple[Array, Array] | None = None, goal: bool = False, ledge: bool = False
    ) -> range:
        before, after = sides or np.zeros((2, *xy.shape))
        self._batches.append(Nodes(xy, before, after, *(np.full(len(xy), each) for each in (storey, goal, ledge))))
        self._count += len(xy)
        return range(self._count - len(xy), self._count)

    def _wanted(self, points: Array, anywhere: bool = False) -> NDArray[np.bool_]:
        wanted = self.space.scope.least_via(points) <= self.space.scope.bound
        if self._near is not None and not anywhere:
            wanted &= shapely.intersects_xy(self._near, points)
        return wanted

    def _step_points(self, storey: Storey, spacing: float) -> Array:
        """Where the model may climb on or off: along the rim, dead ahead, at ladders, and through a floor."""
        scope, piece, mover = self.space.scope, storey.level.piece, self.space.ground.mover
        points = [sampled(storey.rim, spacing)]
        if math.isfinite(scope.radius):
            points.append(
                shapely.get_coordinates(shapely.LineString([scope.start, scope.aim]).intersection(storey.rim))
            )
        if piece and piece.ladders:
            points.append(np.array(piece.ladders, dtype=float))
        if piece and mover.breaches(piece):
            points.append(np.array([scope.start]))
        found = np.vstack(points)
        found = found[self._wanted(found)]
        return np.asarray(found[~shapely.intersects_xy(storey.blocked, found)])

    def _add_steps(self, index: int, points: Array) -> None:
        ground, storeys = self.space.ground, self.space.storeys
        here = self._append(points, index, ledge=True)
        level = storeys[index].level
        for other, storey in enumerate(storeys):
            if other == index:
                continue
            free = np.flatnonzero(~shapely.intersects_xy(storey.blocked, points))
            there = self._append(points[free], other)
            rise = storey.level.z - level.z
            for point, node in zip(free, there, strict=True):
                ladder = ground.has_ladder(tuple(points[point]), level, storey.level)
                for a, b, up in ((here[point], node, rise), (node, here[point], -rise)):
                    if math.isfinite(cost := ground.mover.step_cost(up, ladder=ladder)):
                        cost = rounded_up(cost) if self._whole_legs else cost
                        self._steps.append((a, b, cost + (TEST_PENALTY_IN if cost and not ladder else 0)))

    def search(self) -> GraphSearch:
        nodes = Nodes(*map(np.concatenate, zip(*self._batches, strict=True)))
        return GraphSearch(self.space, nodes, np.reshape(self._steps, (-1, 3)), whole_legs=self._whole_legs)


def sampled(lines: Geometry, spacing: float) -> Array:
    """Points along lines, with their own corners among them."""
    return np.asarray(shapely.get_coordinates(shapely.segmentize(lines, spacing)))


def _corners(blocked: Geometry) -> tuple[Array, Array, Array]:
    """The corners that stick out, nudged just clear, with unit vectors along the two sides of each."""
    rings = shapely.get_rings(shapely.orient_polygons(polygons_in(blocked)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    closing = np.append(ring[1:] != ring[:-1], True)
    sides = (points[1:] - points[:-1])[~closing[:-1]]
    points, ring = points[~closing], ring[~closing]
    after = sides / np.maximum(norm(sides), 1e-12)[:, None]
    previous = np.arange(len(points)) - 1
    firsts = np.flatnonzero(np.append(True, ring[1:] != ring[:-1]))
    previous[firsts] = np.append(firsts[1:], len(points)) - 1
    before = -after[previous]
    convex = cross(before, after) < -1e-9
    outwards = -(before + after)[convex]
    return points[convex] + NUDGE_IN * outwards / norm(outwards)[:, None], before[convex], after[convex]
