"""Proposing terrain pieces and objective markers from the set-up pictures, for the players to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration import Calibration
from models import channels as ch
from models.bases import MM_PER_IN
from vision.detection.alignment import aligned
from vision.detection.detections import suppress_overlaps
from vision.detection.network import Array, network, sigmoid
from vision.detection.plausibility import is_scenery
from vision.detection.scanning import look_closer, scan
from vision.detection.views import Plane, Shot, View, tiles
from vision.layout import Piece
from vision.sighting import Sighting

# One camera cannot measure these: they are a start for the players to correct.
USUAL_HEIGHT_IN = {"ruin": 5, "wood": 4, "hill": 1.5, "crater": 0.5, "container": 2.5, "barricade": 1, "building": 3}
_SMALLEST_SQUARE_IN = 0.9
_MARKER_MM = (35, 55)  # smaller discs are tokens
_TURNS = (np.eye(2), -np.eye(2), np.diag([1.0, -1.0]), np.diag([-1.0, 1.0]))


@dataclass(frozen=True)
class Marker:
    id: str
    x_in: float
    y_in: float
    diameter_mm: float


@dataclass(frozen=True)
class TerrainProposal:
    pieces: list[Piece]
    objectives: list[Marker]

    def as_state(self) -> dict[str, list[dict[str, Any]]]:
        """The `terrain` and `objectives` of a table state."""
        return {
            "terrain": [
                {"id": p.id, "kind": p.kind, "footprint": [list(at) for at in p.footprint_in], "height": p.height_in}
                for p in self.pieces
            ],
            "objectives": [
                {"id": m.id, "x": m.x_in, "y": m.y_in, "diameter_mm": m.diameter_mm} for m in self.objectives
            ],
        }


def _cells(shot: Shot, view: View) -> Array:
    """The network's logits, averaged over mirrored views."""
    runs = [network("terrain").run(*shot.inputs(View(view.centre_in, view.size_px, view.px_per_in, t))) for t in _TURNS]
    return np.asarray(
        np.mean([run[:, :: int(t[1, 1]), :: int(t[0, 0])] for run, t in zip(runs, _TURNS, strict=True)], 0)
    )


def _mostly_on(places_in: Array, miniature: Sighting) -> bool:
    reach_in = 1.2 * max(miniature.measured_mm) / MM_PER_IN / 2
    return bool((np.linalg.norm(places_in - (miniature.x_in, miniature.y_in), axis=1) < reach_in).mean() > 0.6)


def _pieces(shot: Shot, miniatures: Sequence[Sighting]) -> list[Piece]:
    [(view, _)] = tiles((0, 0, *shot.size_in), ch.TERRAIN_PX_PER_IN, halo_px=32, most_px=1 << 16)
    cells = _cells(shot, view)
    chance = sigmoid(cv2.resize(cells[0], view.size_px))
    on_table = (np.abs(view.grid_in(1) - view.centre_in) <= np.divide(shot.size_in, 2)).all(2)
    mask = cv2.morphologyEx(((chance > 0.5) & on_table).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    count, labels = cv2.connectedComponents(mask, connectivity=4)
    pieces: list[Piece] = []
    for label in range(1, count):
        rows, columns = np.nonzero(labels == label)
        if len(rows) < _SMALLEST_SQUARE_IN * view.px_per_in**2 or chance[rows, columns].mean() < 0.75:
            continue
        kind = ch.TERRAIN_KINDS[
            cells[1:, rows // ch.TERRAIN_STRIDE_PX, columns // ch.TERRAIN_STRIDE_PX].sum(1).argmax()
        ]
        # Each pixel's corners, so that a thin wall keeps its width.
        points = (np.stack([columns, rows], 1)[:, None] + [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]) * 1.0
        hull = cv2.convexHull(points.reshape(-1, 2).astype(np.float32))
        box = cv2.boxPoints(cv2.minAreaRect(hull))
        boxy = kind in ("container", "barricade") or (
            kind != "crater" and cv2.contourArea(hull) > 0.9 * cv2.contourArea(box)
        )
        if boxy:
            outline = box.mean(0) + (box - box.mean(0)) * np.sqrt(min(1, 1.05 * len(rows) / cv2.contourArea(box)))
        else:
            outline = cv2.approxPolyDP(hull, 0.8, closed=True)[:, 0]
        footprint = tuple((round(x, 2), round(y, 2)) for x, y in view.inches(outline.astype(float)).tolist())
        piece = Piece(f"t{len(pieces) + 1}", kind, footprint, USUAL_HEIGHT_IN.get(kind, 1))
        places_in = view.inches(np.stack([columns, rows], 1))
        if not any(_mostly_on(places_in, model) and not is_scenery(model, [piece]) for model in miniatures):
            pieces.append(piece)
    return pieces


def _markers(shot: Shot) -> list[Marker]:
    low, high = (size / MM_PER_IN / 2 for size in _MARKER_MM)
    discs = [disc for disc in suppress_overlaps(scan(shot, (0, 0, *shot.size_in)).discs) if disc.radius_in > 0.85 * low]
    markers: list[Marker] = []
    for disc in suppress_overlaps([look_closer(shot, disc, 4, ch.DISC) for disc in discs]):
        if disc.score >= 0.5 and low <= disc.radius_in <= high:
            (x, y), diameter_mm = disc.at_in.tolist(), 2 * MM_PER_IN * disc.radius_in
            diameter_mm = 40 if abs(diameter_mm - 40) < 3 else round(diameter_mm)
            markers.append(Marker(f"o{len(markers) + 1}", round(x, 3), round(y, 3), diameter_mm))
    return markers


def propose_terrain(
    picture: Array,
    calibration: Calibration,
    empty: Array | None = None,
    terrain: Array | None = None,
    miniatures: Sequence[Sighting] = (),
) -> TerrainProposal:
    """Without a picture of the empty mat, terrain that is only printed on it may be proposed too.

    `terrain`, the table before any model was on it, is read in place of `picture` when the two line up.
    Otherwise `miniatures` keeps a large model from being proposed as a piece.
    """
    calibration = calibration.for_picture(picture)
    now = Plane(picture, calibration.pixels_from_table)
    mat, set_up = (
        None if before is None else aligned(before, now, calibration.table_in) for before in (empty, terrain)
    )
    shot = Shot(set_up or now, calibration.table_in, calibration.camera_position_in, mat)
    return TerrainProposal(_pieces(shot, () if set_up else miniatures), _markers(shot))
