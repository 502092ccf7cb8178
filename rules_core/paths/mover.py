"""The model that moves: its shape, and what the rules let it do."""

import math
from dataclasses import dataclass

import shapely

from rules_core.answer import EPSILON_IN
from rules_core.geometry import Array, Base, Geometry, segments
from rules_core.scene import Scene
from rules_core.state import Miniature
from rules_core.terrain import Terrain

# Curves become polygons that cut this far inside them, so a base that just fits a gap is let through.
FINE_IN = 0.004
HAIR_IN = 1e-4
STOOD_UP = "stood-up"


@dataclass(frozen=True)
class Gait:
    """One way of going. `trampling` passes through smaller enemies, and `airborne` over everything."""

    trampling: bool = False
    airborne: bool = False
    over_walls: bool = False


ON_FOOT = Gait()


def rounded_up(inches: float) -> int:
    return math.ceil(inches - EPSILON_IN)


def is_rising(scene: Scene, model: Miniature) -> bool:
    """Whether all ground is difficult for a model, because it has just stood up."""
    slowed = scene.rules.downed.slow_to_rise and STOOD_UP in model.markers
    return slowed and not model.has_any(scene.rules.movement.ignores_difficult)


class Mover:
    """An oval or a hull keeps its heading. If it `pivots`, it passes wherever its narrow side does."""

    def __init__(
        self, scene: Scene, model: Miniature, gait: Gait = ON_FOOT, *, pivots: bool = False, tolerance: float = FINE_IN
    ) -> None:
        self.model, self.rule, self.tolerance = model, scene.rules.movement, tolerance
        self.base = scene.base(model)
        if pivots and not self.base.is_round:
            self.base = Base(model.x, model.y, self.base.inner_radius, self.base.inner_radius)
        self.gait, self._terrain = gait, scene.rules.terrain
        # One that is rising has had its whole move shortened already.
        unslowed = gait.airborne or model.has_any(self.rule.ignores_difficult) or is_rising(scene, model)
        self.slowdown = 1.0 if unslowed else self.rule.difficult
        self.whole_legs = self.rule.rounding == "legs"
        self.climbs_walls = self.rule.climb_walls or gait.over_walls
        self.climbs = not self.rule.climbers or model.has_any(self.rule.climbers)
        self.goes_upstairs = not self._terrain.upstairs or model.has_any(self._terrain.upstairs)
        self._outline: Array | None = None
        if not self.base.is_round:
            self._outline = shapely.get_coordinates(self.base.core.convex_hull.simplify(tolerance)) - self.base.centre

    def breaches(self, piece: Terrain) -> bool:
        if category := self._terrain.category_of(piece):
            # The category overrules the kind's own traits, but not those that the players gave.
            allowed = not category.crossed_by or self.model.has_any(category.crossed_by)
            return (allowed or piece.height <= category.crossed_up_to) and "impassable" not in (piece.traits or ())
        return self.model.has_any(self._terrain.breachers) and piece.has("breachable") and not piece.has("impassable")

    def passes_through(self, enemy: Miniature) -> bool:
        flight, tramplers = self.rule.flight, self.rule.tramplers
        if self.gait.airborne or (flight and not flight.penalty and self.model.has_any(flight.keywords)):
            return True
        return self.gait.trampling and self.model.has_any(tramplers) and not enemy.has_any(tramplers)

    def is_free(self, height: float, *, wall: bool = False) -> bool:
        """Whether a step of this height, up or down, costs nothing."""
        low = height < self.rule.free_under - 1e-9 or height <= (1e-9 if wall else self.rule.steps_over + 1e-9)
        return low or self.gait.airborne

    def effort(self, rise: float) -> float:
        """What it costs to go up, or down if `rise` is negative, were it allowed."""
        if self.is_free(abs(rise)):
            return 0.0
        return max(rise, self.rule.least_climb) if rise > 0 else max(-rise - self.rule.free_drop, 0.0)

    def step_cost(self, rise: float, *, ladder: bool = False) -> float:
        """The effort, or infinity if it can't be done."""
        if self.is_free(abs(rise)):
            return 0.0
        too_far = not ladder and abs(rise) > (self.rule.longest_climb or math.inf) + 1e-9
        too_high = not ladder and rise > (self.rule.highest_climb or math.inf) + 1e-9
        return math.inf if too_far or too_high or (rise > 0 and not self.climbs) else self.effort(rise)

    def meeting(self, shape: Geometry, within: float = 0) -> Geometry:
        """Where the centre is when the base touches a shape, or comes within some inches of it."""
        if shapely.get_num_coordinates(shape) > 8:
            shape = shape.simplify(self.tolerance)
        if self._outline is None:
            return self._grown(shape, self.base.long + within)
        return self._grown(_swept(shape, -self._outline), within)

    def meeting_base(self, other: Base, within: float = 0) -> Geometry:
        return self.meeting(other.core, other.padding + within)

    def covering(self, centres: Geometry, within: float = 0) -> Geometry:
        """All that the base covers, or comes within some inches of, while its centre is in a region."""
        if self._outline is None:
            return self._grown(centres, self.base.long + within)
        return self._grown(_swept(centres, self._outline), within)

    def _grown(self, shape: Geometry, by: float) -> Geometry:
        if abs(by) < self.tolerance:
            return shape.buffer(by, join_style="mitre") if by else shape
        # Rounded, so that two rings a hair apart have their corners side by side and never cross.
        sag = min(1.0, self.tolerance / max(round(by, 2), 0.01))
        return shape.buffer(by, quad_segs=math.ceil(math.pi / 4 / math.acos(1 - sag)))


def _swept(shape: Geometry, convex: Array) -> Geometry:
    """The Minkowski sum of any shape and a convex polygon."""
    if shape.is_empty:
        return shape
    if shape.geom_type in ("Point", "Polygon") and shape.convex_hull.area <= shape.area + 1e-9:
        return shapely.multipoints((shapely.get_coordinates(shape)[:, None] + convex).reshape(-1, 2)).convex_hull
    edges = segments(shape.boundary if shape.area else shape)
    strokes = shapely.convex_hull(shapely.linestrings((edges[:, :, None] + convex).reshape(len(edges), -1, 2)))
    return shapely.union_all([*strokes, shapely.transform(shape, lambda points: points + convex[0])])
