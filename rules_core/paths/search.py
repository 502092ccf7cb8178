"""A* over the points at which a route can bend. Nodes of about equal promise are expanded together, as arrays."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.geometry import Array, Geometry, cross
from rules_core.paths.ground import Stance
from rules_core.paths.search_space import SearchSpace

Indices = NDArray[np.intp]

# Of two routes of one cost, the one with no test to fail is better.
TEST_PENALTY_IN = 1e-3
# Corners are moved this far off their obstacle, so that a walk along its side is clear of it.
NUDGE_IN = 1e-6
BAND_IN, LARGEST_BATCH = 2.0, 48


class Nodes(NamedTuple):
    """Node 0 is the start, and a ledge is a node at the rim of a storey.

    At an obstacle's corner, `before` and `after` point along its sides. Elsewhere they are 0.
    """

    xy: Array
    before: Array
    after: Array
    storey: Indices
    is_goal: NDArray[np.bool_]
    is_ledge: NDArray[np.bool_]


class GraphSearch:
    def __init__(self, space: SearchSpace, nodes: Nodes, steps: Array, *, whole_legs: bool = False) -> None:
        """`steps` change storey on the spot. Each is a row of from, to and cost."""
        self.space, self.nodes, self._whole_legs = space, nodes, whole_legs
        self._steps, self._step_costs = steps[:, :2].astype(int), steps[:, 2]
        self.cost, self.parent = np.full(len(nodes.xy), np.inf), np.full(len(nodes.xy), -1)
        self._to_go = np.where(nodes.is_goal, 0, space.scope.still_to_go(nodes.xy))
        # The most that each node is still worth reaching for, and the promise of those that wait to be expanded.
        self._limit, self._queue = space.scope.bound - self._to_go, np.full(len(nodes.xy), np.inf)
        self.cost[0], self._limit[0], self._queue[0] = 0, -1, self._to_go[0]

    def cheapest_goal(self) -> int | None:
        goals = np.flatnonzero(self.nodes.is_goal)
        if not len(goals):
            return None
        self.run()
        best = int(goals[self.cost[goals].argmin()])
        return best if np.isfinite(self.cost[best]) else None

    def run(self) -> None:
        """Until no node that waits could lead to a cheaper goal. With no goals, until every node has its least cost."""
        nodes, best = self.nodes, np.inf
        while (least := self._queue.min()) < best:
            batch = np.flatnonzero(self._queue < min(least + BAND_IN, best))
            batch = batch[np.argsort(self._queue[batch])[:LARGEST_BATCH]]
            self._queue[batch] = np.inf
            for storey in np.unique(nodes.storey[batch]):
                sources = batch[nodes.storey[batch] == storey]
                self._walk(sources, storey)
                if storey and self.space.ground.mover.rule.jump_gaps:
                    self._jump(sources[nodes.is_ledge[sources]], storey)
            if len(self._steps):
                taken = np.bincount(batch, minlength=len(self.cost))[self._steps[:, 0]] > 0
                self._relax(self._steps[taken, 0], self._steps[taken, 1], self._step_costs[taken], None)
            best = self.cost[nodes.is_goal].min(initial=np.inf) - 1e-7
            self._queue[nodes.is_goal] = np.inf
            np.minimum(self._limit, best - self._to_go, out=self._limit)

    def _pairs(self, sources: Indices, targets: Indices) -> tuple[Indices, Indices, Array]:
        """The pairs whose straight distance leaves them worth a closer look, with that distance."""
        xy = self.nodes.xy
        targets = targets[self._limit[targets] >= self.cost[sources].min(initial=np.inf)]
        dx, dy = (xy[targets, axis] - xy[sources, axis, None] for axis in (0, 1))
        lengths = np.sqrt(dx * dx + dy * dy)
        rows, columns = np.nonzero(lengths + self.cost[sources, None] <= self._limit[targets])
        return sources[rows], targets[columns], lengths[rows, columns]

    def _walk(self, sources: Indices, storey: int) -> None:
        nodes = self.nodes
        sources, targets, costs = self._pairs(sources, np.flatnonzero(nodes.storey == storey))
        offsets = nodes.xy[targets] - nodes.xy[sources]
        # A taut route touches an obstacle's corner only in passing, with both of the corner's sides on one hand.
        for at_source in (False, True):
            corner = sources if at_source else targets
            hands = cross(offsets, nodes.before[corner]) * cross(offsets, nodes.after[corner])
            taut = hands >= -3 * NUDGE_IN * costs
            sources, targets, costs, offsets = sources[taut], targets[taut], costs[taut], offsets[taut]
        if not storey:
            costs = self.space.difficult.costs(nodes.xy[sources], nodes.xy[targets])
        if self._whole_legs:
            costs = np.ceil(costs - 1e-6) + 1e-6 * costs
        self._relax(sources, targets, costs, self.space.storeys[storey].blocked)

    def _jump(self, sources: Indices, storey: int) -> None:
        """Leap across a gap, to a ledge that is no higher."""
        nodes, mover, storeys = self.nodes, self.space.ground.mover, self.space.storeys
        sources, targets, across = self._pairs(sources, np.flatnonzero(nodes.is_ledge & (nodes.storey != storey)))
        if not len(sources):
            return
        rises = [other.level.z - storeys[storey].level.z for other in storeys]
        drops = np.array([mover.step_cost(rise) if mover.is_free(rise) else np.inf for rise in rises])
        fits = across + 2 * mover.base.inner_radius <= (mover.rule.longest_climb or np.inf)
        costs = np.where(fits, across + drops[nodes.storey[targets]] + TEST_PENALTY_IN, np.inf)
        self._relax(sources, targets, costs, storeys[storey].solid)

    def _relax(self, sources: Indices, targets: Indices, costs: Array, blocked: Geometry | None) -> None:
        """Take the moves that improve on their targets. Obstacles are dear to test, so the best for each goes first."""
        totals = self.cost[sources] + costs
        waiting = np.flatnonzero(totals <= self._limit[targets])
        waiting = waiting[np.argsort(totals[waiting])]
        for only_the_best in (True, False):
            if not len(waiting):
                return
            tried = np.unique(targets[waiting], return_index=True)[1] if only_the_best else np.arange(len(waiting))
            moves, waiting = waiting[tried], np.delete(waiting, tried)
            if blocked is not None:
                lines = shapely.linestrings(self.nodes.xy[np.column_stack([sources[moves], targets[moves]])])
                moves = moves[~shapely.intersects(blocked, lines)]
            reached, first = np.unique(targets[moves], return_index=True)
            self.cost[reached], self.parent[reached] = totals[moves[first]], sources[moves[first]]
            self._limit[reached] = self.cost[reached] - 1e-7
            self._queue[reached] = self.cost[reached] + self._to_go[reached]
            waiting = waiting[totals[waiting] <= self._limit[targets[waiting]]]

    def trail(self, node: int) -> list[Stance]:
        """The spots from the start to a node that has been reached."""
        order = [node]
        while self.parent[order[-1]] >= 0:
            order.append(int(self.parent[order[-1]]))
        xy, storeys = self.nodes.xy.tolist(), self.space.storeys
        return [Stance((xy[n][0], xy[n][1]), storeys[self.nodes.storey[n]].level) for n in reversed(order)]
