"""Setting a table: terrain, markers, units and clutter, each where it could really stand."""

from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from models.bases import MM_PER_IN
from models.sim import clutter
from models.sim import paint as p
from models.sim.kit import Kit, turn
from models.sim.miniatures import Build, miniature
from models.sim.paint import Rng
from models.sim.render import Window, height_map
from models.sim.scenery import Scenery
from models.sim.shapes import Array, circle

_HEIGHT_PX_PER_IN = 8
_FEELERS = np.vstack([circle(12), circle(6) * 0.5, (0, 0)])
_CIRCLE = circle(20)


@dataclass
class Standing:
    """A miniature or a flat disc, and where it is."""

    kit: Kit
    kind: str  # figure, pawn, hull, rectangle (a square base or a tray), lying or disc
    size_in: tuple[float, float]
    at_in: Array  # (3,)
    angle_rad: float

    def outline_in(self) -> Array:
        unit = circle(4) * np.sqrt(2) if self.kind in ("hull", "rectangle") else _CIRCLE
        return np.asarray(unit * self.size_in / 2 @ turn(self.angle_rad)[:2, :2].T + self.at_in[:2])

    def attach_to(self, kit: Kit, owner: int) -> None:
        pose, at = turn(self.angle_rad), self.at_in
        if self.kind == "lying":
            radius = self.size_in[1] / 2
            at, pose = at + pose @ (-radius * 0.6, 0, radius * 0.96), pose @ turn(0, 1.8)
        kit.attach(self.kit, at, pose, owner)


@dataclass
class SimScene:
    rng: Rng
    size_in: tuple[float, float]
    pieces: list[Scenery] = field(default_factory=list)  # their outlines in the table's frame
    scenery: Kit = field(default_factory=Kit)
    clutter: Kit = field(default_factory=Kit)
    markers: list[Standing] = field(default_factory=list)
    standing: list[Standing] = field(default_factory=list)
    _taken: list[shapely.Polygon] = field(default_factory=list)
    _heights: Array | None = None

    def anywhere(self, border_in: float = 0.5) -> Array:
        return self.rng.uniform(border_in, np.subtract(self.size_in, border_in))

    def add_scenery(self, piece: Scenery, border_in: float = 1.0, gap_in: float = 0.7, at: Array | None = None) -> bool:
        for _ in range(12):
            centre, pose = self.anywhere(border_in) if at is None else at, turn(self.rng.uniform(0, 2 * np.pi))
            footprint = piece.footprint_in @ pose[:2, :2].T + centre
            outline = shapely.Polygon(footprint)
            if all(outline.distance(shapely.Polygon(other.footprint_in)) > gap_in for other in self.pieces):
                floors = tuple((height, floor @ pose[:2, :2].T + centre) for height, floor in piece.floors)
                placed = Kit()
                placed.attach(piece.kit, (*centre, 0), pose)
                self.pieces.append(replace(piece, kit=placed, footprint_in=footprint, floors=floors))
                self.scenery.attach(placed)
                self._heights = None
                return True
        return False

    def keep_off_scenery(self, clear_in: float = 0.6) -> None:
        self._taken += [shapely.Polygon(piece.footprint_in).buffer(clear_in) for piece in self.pieces]

    def level_at(self, at_in: Array, radius_in: float) -> float | None:
        """The height at which a base would rest here, or None where it would topple or leave the table."""
        if self._heights is None:
            width, depth = (int(side * _HEIGHT_PX_PER_IN) for side in self.size_in)
            self._heights = height_map(self.scenery.mesh(), Window((0, 0), (width, depth), _HEIGHT_PX_PER_IN))
        cells = np.floor((at_in + _FEELERS * radius_in) * _HEIGHT_PX_PER_IN).astype(int)
        if (cells < 0).any() or (cells >= self._heights.shape[::-1]).any():
            return None
        heights = self._heights[cells[:, 1], cells[:, 0]]
        return float(heights.max()) if np.ptp(heights) < 0.12 else None

    def _claim(self, thing: Standing) -> bool:
        outline = shapely.Polygon(thing.outline_in())
        if shapely.intersects(outline, self._taken).any():
            return False
        if (level := self.level_at(thing.at_in[:2], sum(thing.size_in) / 4)) is None:
            return False
        thing.at_in[2] = level
        self._taken.append(outline)
        return True

    def has_room_for(self, thing: Standing, level_in: float | None = None) -> bool:
        """Reserve its ground if that is free. With `level_in` it stands at that height, whatever is over it."""
        if level_in is None:
            return self._claim(thing)
        outline = shapely.Polygon(thing.outline_in())
        if shapely.intersects(outline, self._taken).any() or not shapely.box(0, 0, *self.size_in).contains(outline):
            return False
        thing.at_in[2] = level_in
        self._taken.append(outline)
        return True

    def add_disc(self, radius_in: float, colour: p.Colour, at_in: Array, marker: bool) -> None:
        kit = clutter.disc(self.rng, radius_in, colour)
        disc = Standing(kit, "disc", (2 * radius_in,) * 2, np.append(at_in, 0), self.rng.uniform(0, 7))
        if self._claim(disc):
            (self.markers if marker else self.standing).append(disc)

    def add_unit(self, build: Build, count: int, near_in: Array, gap_in: float, lying: float = 0) -> list[Standing]:
        rng, unit = self.rng, list[Standing]()
        size = build.size_mm[0] / MM_PER_IN, build.size_mm[1] / MM_PER_IN
        for _ in range(count * 10):
            beside = unit[rng.integers(len(unit))].at_in[:2] if unit else near_in
            step = size[1] + rng.exponential(gap_in) + rng.random() * (size[0] - size[1])
            at = np.append(beside + turn(rng.uniform(0, 7))[:2, 0] * step * rng.choice([1, 1 if unit else 0]), 0)
            fallen = build.kind == "figure" and size[0] < 1.7 and rng.random() < lying
            model = Standing(Kit(), "lying" if fallen else build.kind, size, at, rng.uniform(0, 2 * np.pi))
            if self._claim(model):
                model.kit = miniature(rng, build)
                unit.append(model)
                if len(unit) == count:
                    break
        self.standing += unit
        return unit

    def add_clutter(self, kit: Kit, at_in: Array, radius_in: float) -> None:
        thing = Standing(kit, "clutter", (2 * radius_in,) * 2, np.append(at_in, 0), self.rng.uniform(0, 7))
        if self._claim(thing):
            thing.attach_to(self.clutter, 0)

    def throw_dice(self, near_in: Array, count: int) -> None:
        colour, half = p.any_colour(self.rng), self.rng.uniform(0.22, 0.36)
        mixed = self.rng.random() < 0.3
        for at in self.rng.normal(near_in, self.rng.uniform(0.5, 1.8), (count, 2)):
            colour = p.any_colour(self.rng) if mixed else colour
            self.add_clutter(clutter.die(self.rng, colour, half), at, half * 1.2)
