"""Bases seen from above: circles, ellipses and hulls, and the gaps between them. Everything is in inches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.answer import XY, Shape, ShapeRole
from rules_core.state import MM_PER_INCH, Miniature, Objective, Table

Array = NDArray[np.float64]
Geometry = Any  # shapely publishes no types

# Against a polygon an ellipse has this many sides, which on the largest base is 0.0003 in off.
_TURNS = np.linspace(0, 2 * math.pi, 256, endpoint=False)
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass
class Base:
    """An ellipse with these semi-axes, or `hull` for a vehicle or a rectangle. A point is a circle of no size."""

    x: float
    y: float
    long: float = 0
    short: float = 0
    angle_rad: float = 0
    hull: tuple[XY, ...] | None = None

    @classmethod
    def of(cls, thing: Miniature | Objective) -> Self:
        if isinstance(thing, Objective):
            radius = thing.diameter_mm / MM_PER_INCH / 2
            return cls(thing.x, thing.y, radius, radius)
        if (corners := thing.corners) or not thing.base_mm:
            return cls(thing.x, thing.y, hull=corners)
        return cls(thing.x, thing.y, *thing.half_sides_in, math.radians(thing.angle))

    @property
    def centre(self) -> XY:
        return self.x, self.y

    @property
    def is_round(self) -> bool:
        return self.hull is None and self.long == self.short

    @property
    def padding(self) -> float:
        """The base is `core` grown by this much, which is how circles stay exact."""
        return self.long if self.is_round else 0.0

    @cached_property
    def core(self) -> Geometry:
        if self.is_round:
            return shapely.Point(self.x, self.y)
        return polygon(self.hull) if self.hull else shapely.polygons(self.rim)

    @cached_property
    def rim(self) -> Array:
        """Points of the outline, (N, 2)."""
        if self.hull:
            return np.array(self.hull, dtype=float)
        along, across = self.long * np.cos(_TURNS), self.short * np.sin(_TURNS)
        cos, sin = math.cos(self.angle_rad), math.sin(self.angle_rad)
        return np.column_stack([self.x + along * cos - across * sin, self.y + along * sin + across * cos])

    def edge_points(self, spacing: float = 0.05) -> Array:
        """The rim, with more points along a hull's straight sides."""
        return shapely.get_coordinates(self.core.segmentize(spacing)) if self.hull else self.rim

    @property
    def outer_radius(self) -> float:
        if self.hull:
            return max(math.hypot(x - self.x, y - self.y) for x, y in self.hull)
        return self.long if self.long > self.short else self.short

    @property
    def inner_radius(self) -> float:
        if self.hull:
            return max(0.0, depth_in(self.core, self.centre))
        return min(self.long, self.short)

    def extent(self, direction_rad: float) -> float:
        """How far the base sticks out from its centre, measured along a direction."""
        if self.hull:
            cos, sin = math.cos(direction_rad), math.sin(direction_rad)
            return max((x - self.x) * cos + (y - self.y) * sin for x, y in self.hull)
        turn = direction_rad - self.angle_rad
        return math.hypot(self.long * math.cos(turn), self.short * math.sin(turn))

    def tip(self, direction_rad: float) -> XY:
        """The point of an ellipse that lies farthest in a direction."""
        turn, extent = direction_rad - self.angle_rad, self.extent(direction_rad) or 1.0
        along, across = self.long**2 * math.cos(turn) / extent, self.short**2 * math.sin(turn) / extent
        cos, sin = math.cos(self.angle_rad), math.sin(self.angle_rad)
        return self.x + along * cos - across * sin, self.y + along * sin + across * cos

    def grown(self, by: float = 0, quarter_steps: int = 32) -> Geometry:
        """A polygon just inside everything that is within `by` of the base."""
        radius = self.padding + by
        return self.core.buffer(radius, quad_segs=quarter_steps) if radius > 0 else self.core

    def drawn(self, role: ShapeRole, by: float = 0) -> tuple[Shape, ...]:
        if self.is_round:
            return (circle(role, self.centre, self.long + by),)
        if self.hull:
            return drawn(role, self.grown(by))
        turns = (step * math.pi / (48 if by else 16) for step in range(96 if by else 32))
        return (Shape(kind="polygon", role=role, points=tuple(stepped(self.tip(turn), turn, by) for turn in turns)),)


@dataclass(frozen=True)
class Gap:
    """The shortest line between two bases."""

    inches: float
    start: XY
    end: XY


def gap_between(a: Base, b: Base) -> Gap:
    if a.hull or b.hull:
        start, end = shapely.shortest_line(a.core, b.core).coords
        direction = bearing(start, end)
        inches = math.dist(start, end) - a.padding - b.padding
        start, end = stepped(start, direction, a.padding), stepped(end, direction, -b.padding)
    else:
        direction, inches = _widest_clearance(a, b)
        start, end = a.tip(direction), b.tip(direction + math.pi)
    return Gap(inches, start, end) if inches > 0 else Gap(0.0, start, start)


def _widest_clearance(a: Base, b: Base) -> tuple[float, float]:
    """The gap between convex shapes is that of the widest strip that passes between them: its normal and its width."""
    apart, towards = math.dist(a.centre, b.centre), bearing(a.centre, b.centre)
    if a.is_round and b.is_round:
        return towards, apart - a.long - b.long

    def width(direction: float) -> float:
        return apart * math.cos(direction - towards) - a.extent(direction) - b.extent(direction)

    step = math.pi / 12
    best = max((towards + step * turn for turn in range(-5, 6)), key=width)
    low, high = best - step, best + step
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = width(left), width(right)
    while high - low > 1e-5:
        if at_left > at_right:
            high, right, at_right = right, left, at_left
            at_left = width(left := high - _GOLDEN * (high - low))
        else:
            low, left, at_left = left, right, at_right
            at_right = width(right := low + _GOLDEN * (high - low))
    return left, at_left


def farthest_gap(a: Base, b: Base) -> float:
    """How far the farthest point of `a` is from `b`."""
    if b.is_round:
        if a.is_round:
            return max(0.0, math.dist(a.centre, b.centre) + a.long - b.long)
        return max(0.0, float(np.hypot(*(a.rim - b.centre).T).max()) - b.long)
    # Opposite a hollow in a hull, the farthest point may be in the middle of a side.
    return float(shapely.distance(shapely.points(a.edge_points()), b.core).max())


def depth_in(region: Geometry, point: XY) -> float:
    """How far inside a region a point is. Negative outside."""
    to_edge = float(region.boundary.distance(shapely.Point(point)))
    return to_edge if shapely.intersects_xy(region, *point) else -to_edge


def gap_to(region: Geometry, base: Base) -> float:
    """From a base to a region. Negative, by about the overlap, when part of the base is in it."""
    if base.is_round:
        return -depth_in(region, base.centre) - base.long
    return float(region.distance(base.core)) or -max(
        0.0, float(depths_in(region, base.edge_points(0.1)).max()), depth_in(region, base.centre)
    )


def overhang(region: Geometry, base: Base) -> float:
    """How far a base sticks out of a region. Negative, by the room to spare, when it is wholly inside."""
    if base.is_round:
        return base.long - depth_in(region, base.centre)
    if region.covers(base.core):
        return -float(region.boundary.distance(base.core))
    return max(0.0, -float(depths_in(region, base.edge_points(0.1)).min()))


def depths_in(region: Geometry, points: Array) -> Array:
    to_edge = shapely.distance(shapely.points(points), region.boundary)
    return np.asarray(np.where(shapely.intersects_xy(region, points), to_edge, -to_edge))


def bearing(start: XY, end: XY) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def stepped(point: XY, direction_rad: float, inches: float) -> XY:
    return point[0] + inches * math.cos(direction_rad), point[1] + inches * math.sin(direction_rad)


def polygon(outline: Sequence[XY]) -> Geometry:
    """An outline as a valid polygon, with any pinch in it mended."""
    shape = shapely.Polygon(outline)
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def union(shapes: Iterable[Geometry]) -> Geometry:
    """Of no shapes it is an empty polygon, which unlike an empty collection has a boundary."""
    return shapely.union_all([shapely.Polygon(), *shapes])


def table_top(table: Table) -> Geometry:
    return shapely.box(0, 0, table.width, table.depth)


def polygons_in(geometry: Geometry) -> list[Geometry]:
    return [part for part in shapely.get_parts(geometry) if part.geom_type == "Polygon" and not part.is_empty]


def segments(lines: Geometry) -> Array:
    """The straight pieces of any lines or rings: (N, 2 ends, 2)."""
    points, part = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return np.asarray(np.stack([points[:-1], points[1:]], axis=1)[part[:-1] == part[1:]])


def cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def norm(vectors: Array) -> Array:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def drawn(role: ShapeRole, geometry: Geometry) -> tuple[Shape, ...]:
    def points(ring: Geometry) -> tuple[XY, ...]:
        return tuple(map(tuple, shapely.get_coordinates(ring)[:-1].round(4).tolist()))

    return tuple(
        Shape(kind="polygon", role=role, points=points(part.exterior), holes=tuple(map(points, part.interiors)))
        for part in polygons_in(geometry)
    )


def line(role: ShapeRole, points: Iterable[XY]) -> Shape:
    return Shape(kind="line", role=role, points=tuple(points))


def circle(role: ShapeRole, centre: XY, radius: float) -> Shape:
    return Shape(kind="circle", role=role, points=(centre,), radius=radius)
