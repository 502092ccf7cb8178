"""With no camera, putting a whole army down in its zone, for the players to drag from there."""

import math

import numpy as np
import shapely

from rules_core import Miniature, RuleSet, TableState
from rules_core.answer import XY
from rules_core.game.actions import Edit
from rules_core.geometry import Base, Geometry, polygon
from rules_core.setting_up import default_sides, zone_of
from rules_core.state_index import StateIndex
from service.errors import ServiceError
from service.setup.ids import check_side

GAP_IN = 0.25
BETWEEN_UNITS_IN = 0.6
FILES = 5
STEP_IN, MOST_STEPS = 0.5, 150


def deployed(state: TableState, rules: RuleSet, side: str) -> Edit:
    """Each unit that is wholly in reserve stands in a block with its leaders. One that finds no room stays there."""
    check_side(state, side)
    sides = default_sides(state, rules)
    zone = zone_of(next(each for each in sides if each.id == side))
    solid = [polygon(t.footprint) for t in state.terrain if t.form in ("block", "wall") and not t.plate]
    walls = [shapely.LineString(wall) for piece in state.terrain for wall in piece.walls]
    ground = zone.difference(shapely.union_all(shapely.buffer([*solid, *walls], GAP_IN)))
    taken = [_block((m.x, m.y), (_width_in(m),) * 2) for m in state.models if m.on_table]
    parties = StateIndex(state, rules).attached.values()
    waiting = [models for models in parties if all((m.side, m.status) == (side, "reserve") for m in models)]
    places = []
    for models in sorted(waiting, key=lambda models: -sum(_width_in(model) ** 2 for model in models)):
        for offsets, size in _formations(models):
            if middle := _spot(ground, taken, size):
                taken.append(_block(middle, size))
                spots = (offsets + middle).round(3).tolist()
                places += [model.moved_to(x, y, 0) for model, (x, y) in zip(models, spots, strict=True)]
                break
    if not places:
        raise ServiceError(
            "no unit that is still in reserve finds room in its zone: place it by hand",
            "aucune unité encore en réserve ne trouve de place dans sa zone : placez-la à la main",
        )
    edits = (m.model_dump(include={"id", "x", "y", "z", "hull"}) | {"sigma": 0, "status": "active"} for m in places)
    return Edit(sides=sides, models=tuple(edits))


def _width_in(model: Miniature) -> float:
    """Enough at any heading."""
    return 2 * Base.of(model).outer_radius


def _formations(models: list[Miniature]) -> list[tuple[np.ndarray, XY]]:
    """Ranks across the table, then down it: each model's place from the block's middle, and the block's size."""
    widths = np.array([_width_in(model) + GAP_IN for model in models])
    ranks = np.array_split(widths, math.ceil(len(models) / FILES))
    depths = np.array([rank.max() for rank in ranks])
    downs = depths.cumsum() - depths / 2 - depths.sum() / 2
    offsets = np.array(
        [(x, y) for rank, y in zip(ranks, downs, strict=True) for x in rank.cumsum() - rank / 2 - rank.sum() / 2]
    )
    size = float(max(rank.sum() for rank in ranks)), float(depths.sum())
    return [(offsets, size), (offsets[:, ::-1], (size[1], size[0]))]


def _block(middle: XY, size: XY) -> Geometry:
    return shapely.box(*np.subtract(middle, np.divide(size, 2)), *np.add(middle, np.divide(size, 2)))


def _spot(ground: Geometry, taken: list[Geometry], size: XY) -> XY | None:
    """The first free place along the zone, which packs it well."""
    if ground.is_empty:
        return None
    left, top, right, bottom = ground.bounds
    step_in = max(STEP_IN, (right - left) / MOST_STEPS, (bottom - top) / MOST_STEPS)
    xs, ys = (each.ravel() for each in np.meshgrid(np.arange(left, right, step_in), np.arange(top, bottom, step_in)))
    free = ground.difference(shapely.union_all(shapely.buffer(taken, BETWEEN_UNITS_IN, join_style="mitre")))
    shapely.prepare(free)
    fits = np.flatnonzero(shapely.covers(free, shapely.box(xs, ys, xs + size[0], ys + size[1])))
    return (float(xs[fits[0]] + size[0] / 2), float(ys[fits[0]] + size[1] / 2)) if len(fits) else None
