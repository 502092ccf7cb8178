"""Sight in 2.5D: terrain is extruded to its height, and a model is a cylinder.

Rays run from an eye to a grid of spots over the target's silhouette, and the hidden share is that of the spots.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.answer import EPSILON_IN, XY
from rules_core.geometry import Array, Base, Geometry, bearing, gap_to, polygon, stepped
from rules_core.obscuring import blocks, is_seen_over, surely_blocks, undetected
from rules_core.regions import in_terrain
from rules_core.scene import Scene, is_down
from rules_core.state import Miniature, Thing
from rules_core.terrain import Terrain
from rules_core.walls import STOREY_IN, body, pierced, wall_lines

COLUMNS, ROWS = 16, 24
MARKER_HEIGHT_IN = 0.1
OPENING_HEIGHTS_IN = {"door": (0.0, 2.0), "window": (0.75, 1.75)}

# solid: stops sight. screen: hides, but can be shot through. unsure: the target is among it, so we can't tell.
Effect = Literal["solid", "screen", "unsure"]


@dataclass(frozen=True)
class Occluder:
    owner: str
    plan: Geometry
    bottom: float
    top: float
    effect: Effect = "solid"


@dataclass(frozen=True)
class Visibility:
    """What one model sees of another. Shares are from the top of the looker, above its centre."""

    visible: bool
    hidden_share: float
    most_hidden_share: float
    hidden_by: frozenset[str]
    estimate: bool
    perhaps_hidden_by: frozenset[str] = frozenset()
    undetected: bool = False
    # Whether a base is so near the edge of a footprint, or of detection range, that `visible` might be wrong.
    too_close: bool = False


def look(scene: Scene, looker: Miniature, target: Thing, *, past_models: bool = False) -> Visibility:
    eye_base, target_base = scene.base(looker), scene.base(target)
    corridor = shapely.MultiPoint(
        np.vstack([_flanks(eye_base, target_base), _flanks(target_base, eye_base)])
    ).convex_hull
    pieces = scene.terrain_touching(corridor)
    others = [] if past_models else list(model_occluders(scene, looker, target, corridor))

    def view(walled: Callable[[Terrain], bool]) -> Visibility:
        occluders = [
            occluder
            for piece in pieces
            for occluder in (
                [Occluder(piece.id, scene.footprint(piece), -math.inf, math.inf)]
                if walled(piece)
                else terrain_occluders(scene, piece, looker, target)
            )
        ]
        return _through(scene, looker, target, [o for o in (*occluders, *others) if o.plan.intersects(corridor)])

    verdicts = {piece.id: surely_blocks(scene, piece, looker, target) for piece in pieces}
    found = view(
        lambda p: blocks(scene, p, looker, target) if verdicts[p.id] == "too_close" else verdicts[p.id] == "yes"
    )
    if "too_close" in verdicts.values():
        at_worst, at_best = view(lambda p: verdicts[p.id] != "no"), view(lambda p: verdicts[p.id] == "yes")
        found = replace(found, too_close=at_worst.visible != at_best.visible)
    unseen = undetected(scene, looker, target) if found.visible or found.too_close else "no"
    if unseen == "yes":
        return replace(found, visible=False, undetected=True, too_close=False, estimate=False)
    return replace(found, too_close=found.too_close or unseen == "too_close")


def _through(scene: Scene, looker: Miniature, target: Thing, occluders: list[Occluder]) -> Visibility:
    if not occluders:
        return Visibility(True, 0.0, 0.0, frozenset(), estimate=False)
    eye_base, target_base = scene.base(looker), scene.base(target)
    left, right = _flanks(target_base, eye_base)
    columns = left + (right - left) * ((np.arange(COLUMNS) + 0.5) / COLUMNS)[:, None]
    tall = target.height if isinstance(target, Miniature) else MARKER_HEIGHT_IN
    rows = target.z + tall * (np.arange(ROWS) + 0.5) / ROWS
    eye_z = looker.z + looker.height

    hidden = _hidden(eye_base.centre, eye_z, columns, rows, occluders)
    effects = np.array([occluder.effect for occluder in occluders])
    solids = [occluder for occluder in occluders if occluder.effect == "solid"]
    visible = not hidden[effects == "solid"].any(axis=0).all() or any(
        not _hidden(eye, eye_z, columns, rows, solids).any(axis=0).all() for eye in _leaning(eye_base, target_base)
    )
    hiding = [occluder for occluder, spots in zip(occluders, hidden, strict=True) if spots.any()]
    return Visibility(
        visible=visible,
        hidden_share=float(hidden[effects != "unsure"].any(axis=0).mean()),
        most_hidden_share=float(hidden.any(axis=0).mean()),
        hidden_by=frozenset(occluder.owner for occluder in hiding if occluder.effect != "unsure"),
        estimate=any(math.isfinite(occluder.top) for occluder in hiding),
        perhaps_hidden_by=frozenset(occluder.owner for occluder in hiding if occluder.effect == "unsure"),
    )


def _flanks(base: Base, other: Base) -> Array:
    """The two edges of a base's silhouette, as seen from the other."""
    sideways = bearing(other.centre, base.centre) + math.pi / 2
    return np.array([stepped(base.centre, turn, base.extent(turn)) for turn in (sideways, sideways + math.pi)])


def _leaning(base: Base, other: Base) -> list[XY]:
    """Any part of a model may see: so its two sides and its front get a look too."""
    ahead = bearing(base.centre, other.centre)
    return [
        stepped(base.centre, turn, 0.98 * base.extent(turn))
        for turn in (ahead - math.pi / 2, ahead + math.pi / 2, ahead)
    ]


def _hidden(eye: XY, eye_z: float, columns: Array, rows: Array, occluders: list[Occluder]) -> NDArray[np.bool_]:
    """Which spots each occluder hides: (occluders, columns, rows)."""
    rays = shapely.linestrings(np.stack([np.broadcast_to(eye, columns.shape), columns], axis=1))
    plans = np.array([occluder.plan for occluder in occluders], dtype=object)
    crossings, pair = shapely.get_coordinates(shapely.intersection(plans[:, None], rays).ravel(), return_index=True)
    lengths = np.maximum(np.hypot(*(columns - eye).T), EPSILON_IN)
    along = np.hypot(*(crossings - eye).T) / lengths[pair % len(columns)]
    enters, leaves = np.full((2, len(plans) * len(columns)), np.nan)
    np.fmin.at(enters, pair, along)
    np.fmax.at(leaves, pair, along)
    at_entry, at_exit = (eye_z + share.reshape(len(plans), -1, 1) * (rows - eye_z) for share in (enters, leaves))
    bottoms, tops = np.array([(occluder.bottom, occluder.top) for occluder in occluders]).T[:, :, None, None]
    hidden: NDArray[np.bool_] = (np.maximum(at_entry, at_exit) >= bottoms) & (np.minimum(at_entry, at_exit) <= tops)
    return hidden


def model_occluders(scene: Scene, looker: Miniature, target: Thing, corridor: Geometry) -> Iterator[Occluder]:
    if not scene.rules.models_block_sight:
        return
    ignored = {looker.unit_id, target.unit_id if isinstance(target, Miniature) else None}
    for model in scene.around_shape(corridor):
        base = scene.base(model)
        if not is_down(model) and model.unit_id not in ignored and corridor.dwithin(base.core, base.padding):
            yield Occluder(model.id, base.grown(quarter_steps=8), model.z, model.z + model.height)


def terrain_occluders(scene: Scene, piece: Terrain, looker: Miniature, target: Thing) -> Iterator[Occluder]:
    footprint = scene.footprint(piece)
    if piece.form == "ground":
        return
    for floor in piece.floors:
        yield Occluder(piece.id, polygon(floor.outline), floor.height - 0.2, floor.height - 0.1)
    if piece.form == "shell" and (walls := wall_lines(piece)) is not None:
        yield from _wall_occluders(scene, piece, walls)
        return
    looker_among, target_among = (_is_among(scene, piece, thing) for thing in (looker, target))
    if target_among and piece.form in ("shell", "foliage"):
        yield Occluder(piece.id, footprint, 0, piece.height, "unsure")
    elif looker_among or target_among:
        return
    elif _is_see_through(scene, piece, looker, target):
        yield Occluder(piece.id, footprint, 0, piece.height, "screen")
    else:
        yield from _wall_occluders(scene, piece, body(piece))


def _is_among(scene: Scene, piece: Terrain, thing: Thing) -> bool:
    if thing.z >= piece.height - 0.1:
        return False
    if piece.form not in ("shell", "foliage"):
        return bool(shapely.intersects_xy(body(piece), thing.x, thing.y))
    if isinstance(thing, Miniature) and scene.rules.terrain.category_of(piece):
        return in_terrain(scene, thing, piece) != "no"
    return gap_to(scene.footprint(piece), scene.base(thing)) < 0


def _is_see_through(scene: Scene, piece: Terrain, looker: Miniature, target: Thing) -> bool:
    """Leaves are, unless the players say not. So is a ruin of unknown walls, for those that its rule exempts."""
    if piece.form == "foliage":
        return not piece.has("obscuring")
    return piece.form == "shell" and is_seen_over(scene, looker, target)


def _wall_occluders(scene: Scene, piece: Terrain, walls: Geometry) -> Iterator[Occluder]:
    category = scene.rules.terrain.category_of(piece)
    obscuring = category.obscures if category else piece.has("obscuring")
    shuttered = scene.rules.terrain.sight.ground_openings_closed and obscuring
    doors = [door for door in piece.doors if not (shuttered and door.z < STOREY_IN)]
    if not doors:
        yield Occluder(piece.id, walls, 0, piece.height)
        return
    # Slice the walls at every sill and lintel, so that openings above one another each stay open.
    spans = [tuple(door.z + height for height in OPENING_HEIGHTS_IN[door.kind]) for door in doors]
    cuts = sorted({0.0, piece.height, *(z for span in spans for z in span if z < piece.height)})
    for bottom, top in pairwise(cuts):
        here = [door for door, (sill, lintel) in zip(doors, spans, strict=True) if sill <= bottom < lintel]
        yield Occluder(piece.id, pierced(walls, here), bottom, top)
