"""Where a charge may end."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.answer import EPSILON_IN, XY
from rules_core.geometry import Array, Base, Gap, Geometry, bearing, gap_between, stepped, union
from rules_core.paths.ground import Level, Stance
from rules_core.paths.mover import HAIR_IN, Mover
from rules_core.paths.planner import RoutePlanner
from rules_core.paths.routing import Goal, PointTest, Target
from rules_core.questions.engagement import touching
from rules_core.scene import are_enemies, are_friends
from rules_core.state import Miniature
from rules_core.walls import STOREY_IN, barrier, body, tall_barrier


class Approach:
    """The places in which a charge may end: engaged with the target, or touching a friend who is."""

    def __init__(self, planner: RoutePlanner, target: Miniature) -> None:
        self.planner, self.scene, self.ground, self.target = planner, planner.scene, planner.ground, target
        # The base ends in its true shape, even where waypoints let it pivot on the way.
        self.mover = Mover(self.scene, planner.model, planner.gait)
        self.level = self.ground.level_at(self.scene.base(target), target.z)
        scene, me = self.scene, planner.model
        near = scene.near(target, scene.rules.engagement.contact) if scene.rules.charge.supporting else []
        self.helpers = [m for m in near if m is not me and are_friends(me, m) and touching(scene, m, target) == "yes"]

    def gap_from(self, xy: XY) -> Gap:
        """To the target, with the charger's centre at a point."""
        return gap_between(Base.of(self.planner.model.moved_to(*xy)), self.scene.base(self.target))

    def goal(self) -> Goal:
        scene, base, reaches = self.scene, self.scene.base(self.target), dict(self._reaches())
        helpers, wider = [scene.base(m) for m in self.helpers], scene.rules.terrain.barricade_engagement or 0
        barricades = [body(piece) for piece in scene.terrain if piece.kind == "barricade"]
        farthest = max([*reaches.values(), wider, *(2 * helper.outer_radius + 0.2 for helper in helpers)])
        radius = base.outer_radius + self.mover.base.outer_radius + farthest
        targets, ideal = [], []
        for level, reach in reaches.items():
            taken, accepts = self._taken(level, radius), self._sight_test(level)
            region = union([self.mover.meeting_base(base, reach), *map(self.mover.meeting_base, helpers)])
            targets.append(Target(level, region.difference(taken), accepts))
            end = self._straight_end(reach)
            if not shapely.intersects_xy(taken, *end) and (accepts is None or accepts(np.array([end]))[0]):
                ideal.append(Stance(end, level))
            if barricades and wider:
                region = self.mover.meeting_base(base, wider).difference(taken)
                targets.append(Target(level, region, self._line_test(union(barricades), crossing=True)))
        return Goal(Stance(base.centre, self.level, -1), radius, targets, ideal)

    def _reaches(self) -> Iterator[tuple[Level, float]]:
        """Each level from which the target can be engaged, and from how far across."""
        rule, base = self.scene.rules.engagement, self.scene.base(self.target)
        if (nearer := self.scene.rules.charge.ends_within) is not None:
            rule = rule.but(across=nearer, up=None)
        size = self.mover.base.outer_radius + rule.across + base.padding + 1
        for level in (self.ground.table, *self.ground.raised):
            rise = 0 if level is self.level else abs(self.target.z - level.z)
            if level.outline is not None and not level.outline.dwithin(base.core, size):
                continue
            if level.piece and level.piece.has("unstable") and level is not self.level:
                continue
            if rule.up is not None and rise <= rule.up + EPSILON_IN:
                yield level, rule.across
            elif rule.up is None and (rise < rule.across or self.mover.is_free(rise)):
                yield level, math.sqrt(max(rule.across**2 - rise**2, 0))

    def _straight_end(self, reach: float) -> XY:
        start = self.planner.last_stop.xy
        gap = self.gap_from(start)
        return stepped(start, bearing(gap.start, gap.end), max(gap.inches - reach, 0))

    def _taken(self, level: Level, radius: float) -> Geometry:
        """Where a move may pass but not end: on another base, in a wall, or overhanging a floor."""
        scene, me, size = self.scene, self.planner.model, self.mover.base.outer_radius
        nearby = scene.around(self.target.x, self.target.y, radius + size)
        passed = [m for m in nearby if m is not me and (not are_enemies(me, m) or self.mover.passes_through(m))]
        airborne = self.mover.gait.airborne
        z = self.target.z if airborne else level.z
        others = [m for m in passed if (abs(m.z - z) < STOREY_IN if airborne else self.ground.stands_on(m, level))]
        parts = [self.mover.meeting_base(scene.base(m), -HAIR_IN) for m in others]
        for piece in scene.terrain:
            if (airborne or self.mover.breaches(piece)) and (walls := tall_barrier(piece, z)) is not None:
                parts.append(self.mover.meeting(walls, -HAIR_IN))
        if level.piece and level.outline is not None and not scene.rules.terrain.overhang:
            parts.append(self.mover.meeting(level.outline.boundary, -HAIR_IN))
        # A friend whom the base already overlaps, by our measure, must not shut it out of its own place.
        own_place = shapely.Point(me.xy).buffer(10 * HAIR_IN, quad_segs=1)
        return union(parts).difference(own_place)

    def _sight_test(self, level: Level) -> PointTest | None:
        if not self.scene.rules.engagement.visible:
            return None
        eye = min(level.z + self.planner.model.height, self.target.z + self.target.height)
        blockers = union(barrier(piece, level.z) for piece in self.scene.terrain if piece.height >= eye)
        return self._line_test(blockers, crossing=False)

    def _line_test(self, shape: Geometry, *, crossing: bool) -> PointTest:
        """Whether the lines from some points to the target's centre cross a shape, or don't."""

        def test(points: Array) -> NDArray[np.bool_]:
            lines = shapely.linestrings(np.stack([points, np.broadcast_to(self.target.xy, points.shape)], axis=1))
            return np.asarray(shapely.intersects(shape, lines) == crossing)

        return test
