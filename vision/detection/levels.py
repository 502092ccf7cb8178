"""Which level a base stands on. One camera cannot see height, so it comes from the layout."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.detection.network import Array
from vision.layout import Layout, Outline
from vision.sighting import Place, behind_in

PLATE_IN = 0.1
_SOLID = ("container", "building", "bunker", "fortification")
_HILLSIDE_IN = 0.4  # a hill's top is at least this much smaller than its footprint
_OUTLINE_ERROR_IN = 0.12


def _inside_in(outline: Array, point: Array) -> float:
    """How far inside an outline a point is; negative outside."""
    return cv2.pointPolygonTest(outline, (float(point[0]), float(point[1])), True)


def _polygon(outline: Outline) -> Array:
    return np.array(outline, np.float32)


@dataclass(frozen=True)
class Reading:
    place: Place
    other_place: Place | None = None
    other_chance: float = 0.0


class Levels:
    def __init__(self, layout: Layout, camera_in: tuple[float, float, float]) -> None:
        self._foot, self._camera_height_in = np.array(camera_in[:2]), camera_in[2]
        self._plates = [_polygon(p.footprint_in) for p in layout.pieces if p.plate or p.kind == "crater"]
        tops = [(f.height_in, _polygon(f.outline_in), 0.0) for piece in layout.pieces for f in piece.floors]
        tops += [
            (piece.height_in, _polygon(piece.footprint_in), _HILLSIDE_IN if piece.kind == "hill" else 0.0)
            for piece in layout.pieces
            if piece.kind in ("hill", *_SOLID) and not piece.floors
        ]
        self._tops = sorted((top for top in tops if 0 < top[0] < camera_in[2] / 2), key=lambda top: -top[0])

    def shrink(self, z_in: float) -> float:
        """True lengths at a height, over how they appear on the table's plane."""
        return 1 - z_in / self._camera_height_in

    def at_height(self, appears_in: Array, z_in: float) -> Array:
        return np.asarray(self._foot + (appears_in - self._foot) * self.shrink(z_in))

    def appears_in(self, place: Place) -> Array:
        return np.array(behind_in(place, (*self._foot, self._camera_height_in)))

    def _place(self, appears_in: Array, z_in: float) -> Place:
        x, y = self.at_height(appears_in, z_in).tolist()
        return Place(x, y, z_in)

    def read(self, appears_in: Array, radius_in: float, size_fit: Callable[[float], float]) -> Reading:
        """A floor hides what is under it, so a base seen well inside one stands on it.

        Near the floor's edge, `size_fit` breaks the tie: a base that is nearer the camera looks too large.
        """
        on_plate = any(_inside_in(plate, appears_in) > 0 for plate in self._plates)
        reading = Reading(self._place(appears_in, PLATE_IN * on_plate))
        for height_in, outline, inset_in in reversed(self._tops):
            inside_in = _inside_in(outline, self.at_height(appears_in, height_in)) - inset_in
            if inside_in < -radius_in - inset_in:
                continue
            below, above = reading.place, self._place(appears_in, height_in)
            by_size = size_fit(self.shrink(height_in)) - size_fit(self.shrink(below.z_in))
            odds = (inside_in - 0.2 * radius_in) / _OUTLINE_ERROR_IN + float(np.clip(by_size, -2, 2))
            chance = 1 / (1 + float(np.exp(min(abs(odds), 30))))
            reading = Reading(above, below, chance) if odds > 0 else Reading(below, above, chance)
        return reading
