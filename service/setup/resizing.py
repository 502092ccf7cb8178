"""Carrying all that is on the table along with a change of its size or of the camera's calibration."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import shapely

from calibration import Calibration
from rules_core import BASE_SIZES_MM, RECTANGLE_SIZES_MM, Miniature, Table, TableState, set_up
from rules_core.answer import XY
from rules_core.game import Game
from rules_core.geometry import bearing, stepped
from rules_core.state import Side
from service.setup.provenance import sized_by_camera

Shift = Callable[[float, float], XY]

# A calibration that moves no corner further than this only sharpens the last one.
SAME_CORNER_IN = 0.25
# A rescaled base takes a usual size that is within this share of it.
SNAP_SHARE = 0.12


@dataclass(frozen=True)
class Recalibration:
    """Two calibrations of a camera that has not moved, so that each thing is still at the same pixel."""

    old: Calibration
    new: Calibration
    measured_mm: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # bases as `old` read them, by id

    def place(self, x: float, y: float) -> XY:
        pixel = self.old.for_size(*self.new.image_size_px).pixels_from_table([(x, y)])
        new_x, new_y = np.nan_to_num(self.new.table_from_pixels(pixel))[0].round(3).tolist()
        return new_x, new_y

    def stretched(self, x: float, y: float) -> XY:
        """The same share of the table. The new calibration may start from another corner."""
        corners = self.new.corners_in
        first = int(np.argmin(np.linalg.norm(corners - self.place(0, 0), axis=1)))
        origin, across, down = corners[[first, (first + 1) % 4, first - 1]]
        width, depth = self.old.table_in
        new_x, new_y = (origin + (across - origin) * x / width + (down - origin) * y / depth).round(3).tolist()
        return new_x, new_y

    @property
    def moves_things(self) -> bool:
        return any(math.dist(at, self.place(*at)) > SAME_CORNER_IN for at in self.old.corners_in.tolist())


def carried(game: Game, table: Table, recalibration: Recalibration | None = None) -> TableState:
    """The game's state on another table, with nothing left off it.

    Zones and the mission's objectives stretch with the table. With a recalibration, all else stays at its pixel.
    Without one, each piece and unit keeps its size and shape, at the same share of the table's width and depth.
    """
    state = game.table

    def stretched(x: float, y: float) -> XY:
        if recalibration:
            return recalibration.stretched(x, y)
        return round(x * table.width / state.table.width, 3), round(y * table.depth / state.table.depth, 3)

    def shift_of(points: Sequence[XY]) -> Shift:
        if recalibration:
            return _kept_on(table, recalibration.place, points)
        left, top, right, bottom = shapely.MultiPoint(points).bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        to_x, to_y = stretched(x, y)
        return _kept_on(table, lambda u, v: (u + to_x - x, v + to_y - y), points)

    pieces = {piece.id: shift_of(piece.footprint) for piece in state.terrain}
    standing = sorted((model for model in state.models if model.on_table), key=lambda model: model.unit_id)
    units = {unit: shift_of([(m.x, m.y) for m in models]) for unit, models in groupby(standing, lambda m: m.unit_id)}
    measured = sized_by_camera(game) if recalibration else set()
    by_mission = {(each.x, each.y) for each in set_up(state, game.rules, replace=True).objectives}
    objectives = []
    for objective in state.objectives:
        at = objective.x, objective.y
        x, y = pieces.get(objective.terrain or "", stretched if at in by_mission else shift_of([at]))(*at)
        objectives.append(objective.but(x=x, y=y))
    models = [
        _carried_model(model, units[model.unit_id], recalibration, model.id in measured) if model.on_table else model
        for model in state.models
    ]
    return state.but(
        table=table,
        sides=tuple(side_moved(side, stretched) for side in state.sides),
        terrain=tuple(piece.moved(pieces[piece.id]) for piece in state.terrain),
        objectives=tuple(objectives),
        models=tuple(models),
    )


def side_moved(side: Side, shift: Shift) -> Side:
    return side.but(
        zone=side.zone and _shifted(shift, side.zone),
        more_zones=tuple(_shifted(shift, zone) for zone in side.more_zones),
        territory=side.territory and _shifted(shift, side.territory),
    )


def _carried_model(model: Miniature, shift: Shift, recalibration: Recalibration | None, measured: bool) -> Miniature:
    x, y = shift(model.x, model.y)
    ahead = shift(*stepped((model.x, model.y), math.radians(model.angle), 1))
    angle = round(math.degrees(bearing((x, y), ahead)), 1)
    moved = model.but(x=x, y=y, angle=angle, hull=model.hull and _shifted(shift, model.hull), other_place=None)
    if not (recalibration and measured and model.base_mm):
        return moved
    scale = math.dist((x, y), ahead)
    if abs(scale - 1) < SNAP_SHARE / 2:
        return moved
    long, short = recalibration.measured_mm.get(model.id, (model.base_mm[0], model.base_mm[-1]))
    sides_mm = (long, short) if len(model.base_mm) == 2 else ((long + short) / 2,)
    return moved.but(base_mm=_usual_base_mm([side * scale for side in sides_mm], model.base_shape == "rectangle"))


def _usual_base_mm(sides_mm: Sequence[float], rectangle: bool) -> tuple[float, ...]:
    def misfit(size: Sequence[float]) -> float:
        return max(abs(usual / side - 1) for usual, side in zip(size, sides_mm, strict=True))

    sizes = [size for size in (RECTANGLE_SIZES_MM if rectangle else BASE_SIZES_MM) if len(size) == len(sides_mm)]
    nearest = min(sizes, key=misfit, default=None)
    if nearest and misfit(nearest) <= SNAP_SHARE:
        return tuple(map(float, nearest))
    return tuple(float(min(1000, max(1, round(side)))) for side in sides_mm)


def _kept_on(table: Table, shift: Shift, points: Sequence[XY]) -> Shift:
    """The same shift, and then as little more as brings these points on to the table."""
    left, top, right, bottom = shapely.MultiPoint(_shifted(shift, points)).bounds
    dx, dy = max(-left, min(0, table.width - right)), max(-top, min(0, table.depth - bottom))

    def onto_table(x: float, y: float) -> XY:
        x, y = shift(x, y)
        return round(x + dx, 3), round(y + dy, 3)

    return onto_table


def _shifted(shift: Shift, points: Iterable[XY]) -> tuple[XY, ...]:
    return tuple(shift(x, y) for x, y in points)
