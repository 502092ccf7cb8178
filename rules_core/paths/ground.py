"""The table as one model finds it: the levels that it could stand on, and what is in its way on each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from rules_core.answer import XY
from rules_core.geometry import Array, Base, Geometry, depth_in, norm, polygon
from rules_core.paths.mover import HAIR_IN, Mover
from rules_core.scene import Scene, are_enemies
from rules_core.state import Miniature, Thing
from rules_core.terrain import Terrain
from rules_core.walls import STOREY_IN, barrier, body, wall_lines

LADDER_REACH_IN = 1.0
WORLD = shapely.box(-3000, -3000, 3000, 3000)


@dataclass(frozen=True, eq=False)
class Level:
    """The table top, which has no outline, or a floor, a roof or a perch."""

    z: float = 0
    outline: Geometry | None = None
    piece: Terrain | None = None


@dataclass(frozen=True)
class Stance:
    """Where a base's centre is. `overlap` is how far into an obstacle we believe that it can be put, by mistake."""

    xy: XY
    level: Level
    overlap: float = 0


@dataclass(frozen=True)
class Scope:
    """All that a route can pass if it costs at most `bound` and ends within `radius` of `aim`: about an ellipse."""

    start: XY
    bound: float
    aim: XY = (0, 0)
    radius: float = math.inf

    def still_to_go(self, points: Array) -> Array:
        return np.maximum(norm(points - self.aim) - self.radius, 0)

    def least_via(self, points: Array) -> Array:
        return norm(points - self.start) + self.still_to_go(points)

    def reaches(self, shape: Geometry, size: float, spent: float = 0) -> bool:
        """Whether it may come within `size` of a shape, with some of the bound spent on other things."""
        out, back = shapely.distance(shape, shapely.points([self.start, self.aim]))
        return bool(max(out - size, 0) + max(back - size - self.radius, 0) + spent <= self.bound)


class Ground:
    def __init__(self, scene: Scene, mover: Mover) -> None:
        self.scene, self.mover = scene, mover
        self.table = Level()
        self.raised = [level for piece in scene.terrain for level in self._levels_of(piece)]
        self._occupied: list[Level] = []
        self._grown: dict[tuple[str, float], Geometry] = {}
        self._size = mover.base.outer_radius

    def _levels_of(self, piece: Terrain) -> Iterator[Level]:
        if piece.form in ("block", "wall") and not self.mover.is_free(piece.height, wall=piece.form == "wall"):
            yield Level(piece.height, body(piece), piece)
        for floor in piece.floors:
            if not self.mover.is_free(floor.height):
                yield Level(floor.height, polygon(floor.outline), piece)

    def level_at(self, base: Base, z: float) -> Level:
        """What a base at this height stands on. With nothing there that we know of, it is on a perch of its own."""
        tops = (top for top in self.raised if abs(top.z - z) < STOREY_IN / 2)
        level = next((top for top in tops if shapely.dwithin(top.outline, base.core, base.padding)), None)
        if level is None:
            if self.is_grounded(base.centre, z):
                return self.table
            level = Level(z, base.grown(self.scene.rules.engagement.across + 0.1, quarter_steps=8))
            self.raised.append(level)
        self._occupied.append(level)
        return level

    def start(self) -> Stance:
        """Where the model stands, which it may leave however far it seems to be inside something."""
        model = self.mover.model
        return Stance(model.xy, self.level_at(self.scene.base(model), model.z), math.inf)

    def is_grounded(self, xy: XY, z: float) -> bool:
        """Hills are walked over, so they are part of the table top."""
        return self.mover.is_free(z) or any(
            piece.form == "slope"
            and z < piece.height + STOREY_IN
            and shapely.intersects_xy(self.scene.footprint(piece), *xy)
            for piece in self.scene.terrain
        )

    def levels(self, scope: Scope, start: Level, ends: list[Level] | None) -> list[Level]:
        """Those that a route in the scope could use."""

        def effort(a: Level, b: Level) -> float:
            return self.mover.effort(b.z - a.z)

        useful = [self.table]
        for level in self.raised:
            spent = effort(start, level) + min((effort(level, end) for end in ends or [level]), default=0)
            if level is start or (self._may_stand(level) and scope.reaches(level.outline, self._size, spent)):
                useful.append(level)
        return useful

    def _may_stand(self, level: Level) -> bool:
        if level.piece is None:
            return True
        if level.piece.form == "shell":
            return self.mover.goes_upstairs and not level.piece.has("impassable")
        if level.piece.has("impassable"):
            return self.scene.rules.terrain.stand_on_impassable and level in self._occupied
        return level.piece.form == "block" or self.mover.climbs_walls or level in self._occupied

    def has_ladder(self, xy: XY, *levels: Level) -> bool:
        ladders = [ladder for level in levels if level.piece for ladder in level.piece.ladders]
        return any(math.dist(xy, ladder) <= self._size + LADDER_REACH_IN for ladder in ladders)

    def stands_on(self, model: Miniature, level: Level) -> bool:
        if level is self.table:
            return self.is_grounded(model.xy, model.z)
        return abs(model.z - level.z) < STOREY_IN

    def clutter(self, scope: Scope) -> int:
        """How many enemies and pieces a search might have to find its way round."""
        enemies = [m.xy for m in self.scene.around(*scope.start, scope.bound) if are_enemies(self.mover.model, m)]
        pieces = sum(scope.reaches(self.scene.footprint(piece), 0) for piece in self.scene.terrain)
        return pieces + int((scope.least_via(np.array(enemies).reshape(-1, 2)) <= scope.bound).sum())

    def obstacles(self, level: Level, scope: Scope, ends: list[Stance]) -> Geometry:
        """Where the centre may not be on a level, the table's edge included."""
        here = [spot for spot in ends if spot.level is level]
        parts = [self._beyond_the_edge(here)]
        for shape in self._grown_obstacles(level, scope, ends):
            for spot in here:
                # A base that was measured a little inside something still has to be able to leave.
                if shapely.intersects_xy(shape, *spot.xy) and (depth := depth_in(shape, spot.xy)) <= spot.overlap:
                    shape = shape.buffer(-depth - self.mover.tolerance)
            parts.append(shape)
        return shapely.union_all(parts)

    def _beyond_the_edge(self, spots: list[Stance]) -> Geometry:
        table, base = self.scene.state.table, self.mover.base
        east, south, west, north = (base.extent(turn * math.pi / 2) for turn in range(4))
        x0, y0, x1, y1 = west, north, table.width - east, table.depth - south
        for spot in spots:
            x, y = spot.xy
            if max(x0 - x, x - x1, y0 - y, y - y1) <= spot.overlap:
                x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
        inner = shapely.box(x0 - HAIR_IN, y0 - HAIR_IN, x1 + HAIR_IN, y1 + HAIR_IN)
        return WORLD.difference(inner) if x0 <= x1 and y0 <= y1 else WORLD

    def _grown_obstacles(self, level: Level, scope: Scope, ends: list[Stance]) -> Iterator[Geometry]:
        scene, me = self.scene, self.mover.model
        for piece in scene.terrain:
            if scope.reaches(scene.footprint(piece), self._size) and (shape := self._in_the_way(piece, level, ends)):
                key = (f"terrain {piece.id}", level.z)
                if key not in self._grown:
                    self._grown[key] = self.mover.meeting(shape, -HAIR_IN)
                yield self._grown[key]
        enemies = [m for m in scene.around(*scope.start, scope.bound + self._size) if are_enemies(me, m)]
        things: list[Thing] = [
            enemy for enemy in enemies if self.stands_on(enemy, level) and not self.mover.passes_through(enemy)
        ]
        supports = scene.objectives if scene.rules.mission.objectives.impassable else ()
        things += [o for o in supports if abs(o.z - level.z) < STOREY_IN]
        for thing in things:
            base = scene.base(thing)
            if scope.least_via(np.array(base.centre)) <= scope.bound + 2 * (self._size + base.outer_radius):
                if (thing.id, 0) not in self._grown:
                    self._grown[thing.id, 0] = self.mover.meeting_base(base, -HAIR_IN)
                yield self._grown[thing.id, 0]

    def _in_the_way(self, piece: Terrain, level: Level, ends: list[Stance]) -> Geometry | None:
        if self.mover.gait.airborne or self.mover.breaches(piece):
            return None
        low = self.mover.is_free(piece.height - level.z, wall=piece.form in ("wall", "shell"))
        if piece.has("impassable") and not (low and level.z):
            solid = piece.form in ("block", "wall")
            return barrier(piece, level.z) if solid else self.scene.footprint(piece)
        if low:
            return None
        rules = self.scene.rules.terrain
        if self.is_unmapped(piece) and (rules.breachers or rules.category_of(piece)):
            # Where only some cross it, the rest go round a piece whose walls we don't know, unless they are in it.
            footprint = self.scene.footprint(piece)
            visited = any(footprint.dwithin(shapely.Point(spot.xy), self._size) for spot in ends)
            return None if visited else footprint
        return barrier(piece, level.z)

    def is_unmapped(self, piece: Terrain) -> bool:
        """Whether a piece has walls or trees that matter to this model, and that nobody has drawn."""
        if self.mover.is_free(piece.height, wall=True) or self.mover.breaches(piece):
            return False
        if piece.form == "foliage":
            return self.scene.rules.terrain.category_of(piece) is not None
        return piece.form == "shell" and wall_lines(piece) is None

    def difficult(self, scope: Scope) -> Geometry:
        pieces = [piece for piece in self.scene.terrain if piece.has("difficult")] if self.mover.slowdown > 1 else []
        shapes = [shape for piece in pieces if scope.reaches(shape := self.scene.footprint(piece), 0)]
        return shapely.union_all(shapes).simplify(self.mover.tolerance)
