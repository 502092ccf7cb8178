"""The ground of a simulated battle: where a base can stand on it, and how much of a model the camera sees there."""

import math
from typing import Any

import cv2
import numpy as np

from models.bases import MM_PER_IN
from models.sim import scenery
from models.sim.paint import Rng
from models.sim.raster import rasterise
from models.sim.render import Window, height_map, on_plane
from models.sim.scene import SimScene
from models.sim.shapes import Array, circle
from models.sim.truth import layout_state

_PX_PER_IN = 8
_FEELERS = np.vstack([circle(12), circle(6) * 0.5, (0, 0)])
_LEVEL_IN = 0.12  # a base topples on ground more uneven than this
_PLATE_IN, _HEADROOM_IN = 0.3, 1.0
_ZONE_SHARE = 0.27
_OBJECTIVES = ((0.5, 0.5), (0.2, 0.42), (0.8, 0.58), (0.66, 0.24), (0.34, 0.76))
_PIECES = (
    *(scenery.ruin, scenery.wood, scenery.ruin, scenery.hill, scenery.ruin),
    *(scenery.wood, scenery.container, scenery.barricade, scenery.crater),
)
_SQUARE_IN_A_PIECE = 240


class Battlefield:
    def __init__(self, rng: Rng, table_in: tuple[float, float], camera_in: tuple[float, float, float]) -> None:
        self.size_in, self._camera_in = np.array(table_in, float), camera_in
        self.scene = SimScene(rng, table_in)
        self.zone_depth_in = round(table_in[1] * _ZONE_SHARE)
        for share in _OBJECTIVES:
            self.scene.add_disc(20 / MM_PER_IN, (0.9, 0.9, 0.88), self.size_in * share, marker=True)
        self.objectives_in = np.array([marker.at_in[:2] for marker in self.scene.markers])
        self._lay_terrain(rng)
        self._window = Window((0, 0), (int(table_in[0] * _PX_PER_IN), int(table_in[1] * _PX_PER_IN)), _PX_PER_IN)
        self._survey()

    def _lay_terrain(self, rng: Rng) -> None:
        for index in range(round(self.size_in.prod() / _SQUARE_IN_A_PIECE)):
            piece = _PIECES[index % len(_PIECES)](rng)
            while piece.kind == "ruin" and not piece.floors and rng.random() < 0.8:
                piece = scenery.ruin(rng)
            radius_in = float(np.linalg.norm(piece.footprint_in, axis=1).max())
            for _ in range(40):
                at = self.scene.anywhere(min(radius_in + 0.3, self.size_in.min() / 2))
                clear = all(math.dist(at, objective) > radius_in + 1.2 for objective in self.objectives_in)
                if clear and self.scene.add_scenery(piece, at=at, gap_in=2.0):
                    break

    def _survey(self) -> None:
        mesh, window = self.scene.scenery.mesh(), self._window
        heights = mesh.corners[..., 2]
        self._tops_in = height_map(mesh, window)
        self.look_from(self._camera_in)
        # Under floors and tree tops a model stands on the plate, clear of whatever rises past its shoulders.
        sheltered = np.zeros(self._tops_in.shape, np.uint8)
        for piece in self.scene.pieces:
            if piece.kind in ("ruin", "wood"):
                cv2.fillPoly(sheltered, [(piece.footprint_in * _PX_PER_IN).astype(np.int32)], 1)
        upright = (heights.max(1) > _PLATE_IN) & (heights.min(1) < _HEADROOM_IN)
        cv2.polylines(sheltered, list((mesh.corners[upright, :, :2] * _PX_PER_IN).astype(np.int32)), True, 0)
        plates_in = height_map(mesh.only(heights.max(1) <= _PLATE_IN), window)
        self._ground_in = np.where(sheltered, plates_in, self._tops_in)

    def look_from(self, camera_in: tuple[float, float, float]) -> None:
        """Move the camera for which `visible` answers."""
        self._camera_in, corners = camera_in, self.scene.scenery.mesh().corners
        seen_at = self._window.pixels(*on_plane(corners, camera_in).transpose(2, 0, 1))
        self._nearest_camera_in = rasterise(*seen_at, corners[..., 2], self._window.size_px)[1]

    def _read(self, heights_in: Array, points_in: Array) -> Array:
        cells = (points_in * _PX_PER_IN).astype(int).clip(0, np.subtract(self._window.size_px, 1))
        return np.asarray(heights_in[cells[..., 1], cells[..., 0]])

    def levels_in(self, places_in: Array, radius_in: float, upstairs: bool = False) -> Array:
        """The height at which a base rests at each of (N, 2) places, or NaN where it cannot stand."""
        under = self._read(self._tops_in if upstairs else self._ground_in, places_in[:, None] + _FEELERS * radius_in)
        top = under.max(1)
        on_table = ((places_in > radius_in + 0.2) & (places_in < self.size_in - radius_in - 0.2)).all(1)
        return np.where(on_table & (top - under.min(1) < _LEVEL_IN) & (top < 3.1), top, np.nan)

    def visible(self, places_in: Array, radius_in: float) -> Array:
        """The share of a base at each of (N, 3) places that terrain does not hide from the camera."""
        points = places_in[:, None] + np.column_stack([_FEELERS * radius_in * 0.8, np.full(len(_FEELERS), 0.3)])
        nearest_in = self._read(self._nearest_camera_in, on_plane(points, self._camera_in))
        return np.asarray((nearest_in <= points[..., 2]).mean(1))

    def layout(self) -> dict[str, Any]:
        """A table state without models. Side `a` deploys along y = 0."""
        width, depth = self.size_in.tolist()
        bands = {"a": (0, self.zone_depth_in), "b": (depth - self.zone_depth_in, depth)}
        sides = [
            {"id": side, "zone": [[0, near], [width, near], [width, far], [0, far]]}
            for side, (near, far) in bands.items()
        ]
        return layout_state(self.scene) | {"sides": sides}
