"""The part of the table that one search can reach, made ready to be searched."""

import copy
from dataclasses import dataclass, replace
from typing import Self

import shapely

from rules_core.geometry import Geometry
from rules_core.paths.difficult import DifficultGround
from rules_core.paths.ground import WORLD, Ground, Level, Scope, Stance
from rules_core.paths.mover import HAIR_IN


@dataclass(frozen=True)
class Storey:
    """A level, with where the centre may not go on it, and where it may not even jump."""

    level: Level
    blocked: Geometry
    solid: Geometry
    rim: Geometry | None


class SearchSpace:
    """The storeys and the difficult ground within a scope."""

    def __init__(self, ground: Ground, scope: Scope, ends: list[Stance], goal_levels: list[Level] | None) -> None:
        self.ground, self.scope, self.start = ground, scope, ends[0]
        self.difficult = DifficultGround(ground.difficult(scope), ground.mover.slowdown)
        self.storeys = []
        for level in ground.levels(scope, self.start.level, goal_levels):
            blocked = solid = ground.obstacles(level, scope, ends)
            rim = None
            if level.outline is not None:
                # A base may overhang while it moves, so it steps off where it would touch the piece from below.
                rim = ground.mover.meeting(level.outline, 2 * HAIR_IN).boundary
                blocked = solid.union(WORLD.difference(ground.mover.meeting(level.outline, 5 * HAIR_IN)))
            shapely.prepare([blocked, solid])
            self.storeys.append(Storey(level, blocked, solid, rim))

    def within(self, bound: float) -> Self:
        """The same, for a search that has a route of this cost to beat."""
        narrower = copy.copy(self)
        narrower.scope = replace(self.scope, bound=bound)
        return narrower

    def index_of(self, level: Level) -> int:
        return next(index for index, storey in enumerate(self.storeys) if storey.level is level)
