"""Keeping a rendered picture of the table's plane up to date as things move on it."""

import cv2
import numpy as np

from models.sim.kit import Mesh
from models.sim.render import Layer, Lighting, Window, lay_over, on_plane, render
from models.sim.shapes import Array

_PAD_IN = 2.0  # rendered round a patch and thrown away, since soft shadows reach in from outside


class Film:
    def __init__(
        self, window: Window, ground: Array, camera_in: tuple[float, float, float], lighting: Lighting
    ) -> None:
        self.window, self.ground, self._camera_in, self._lighting = window, ground, camera_in, lighting

    def seen_from(self, camera_in: tuple[float, float, float]) -> "Film":
        return Film(self.window, self.ground, camera_in, self._lighting)

    def _reach_in(self, corners: Array) -> Array:
        """(N, 2) points that bound where these corners, and their shadows, appear."""
        points = corners.reshape(-1, 3)
        shadows = [points[:, :2] - points[:, 2:] * lamp.slant for lamp in self._lighting.lamps]
        return np.vstack([points[:, :2], on_plane(points, self._camera_in), *shadows])

    def _patch(self, mesh: Mesh, pad_in: float) -> tuple[Array, Array]:
        reach = self._reach_in(mesh.corners[:, 0])
        ends = np.array([reach.min(0) - pad_in, reach.max(0) + pad_in])
        low, high = np.rint((ends - self.window.origin_in) * self.window.px_per_in).astype(int)
        return low, high

    def _render(self, mesh: Mesh, low: Array, high: Array) -> Layer:
        x, y = (low / self.window.px_per_in + self.window.origin_in).tolist()
        width, height = (high - low).tolist()
        return render(mesh, self._camera_in, self._lighting, Window((x, y), (width, height), self.window.px_per_in))

    def whole(self, mesh: Mesh) -> Array:
        return render(mesh, self._camera_in, self._lighting, self.window).over(self.ground)

    def retouch(self, plane: Array, everything: Mesh, changed: Mesh) -> None:
        """Draw again the part of `plane` where `changed` is, or was."""
        low, high = self._patch(changed, 0.7)
        # On even pixels, a patch is oversampled on the same grid as the whole, and what has not moved keeps still.
        low, high = ((end // 2 * 2).clip(0, self.window.size_px) for end in (low, high + 1))
        if (high <= low).any():
            return
        pad = 2 * round(_PAD_IN * self.window.px_per_in / 2)
        x, y, z = everything.corners.transpose(2, 0, 1)
        (left, top), (right, bottom) = np.array([low, high]) / self.window.px_per_in + self.window.origin_in
        reach = _PAD_IN + 1.5 * z
        away = (
            (x < left - reach).all(1)
            | (x > right + reach).all(1)
            | (y < top - reach).all(1)
            | (y > bottom + reach).all(1)
        )
        layer = self._render(everything.only(~away), low - pad, high + pad)
        part, inner = np.s_[low[1] : high[1], low[0] : high[0]], np.s_[pad:-pad, pad:-pad]
        plane[part] = lay_over(layer.things[inner], layer.light[inner], self.ground[part])

    def sprite(self, mesh: Mesh) -> tuple[Layer, Array]:
        """A thing alone, and the pixel of its top-left corner."""
        low, high = self._patch(mesh, 2.5)
        return self._render(mesh, low, high), low

    def paste(self, plane: Array, layer: Layer, corner_px: Array) -> None:
        low = corner_px.clip(0, self.window.size_px)
        high = (corner_px + layer.light.shape[::-1]).clip(0, self.window.size_px)
        if (high > low).all():
            (x0, y0), (x1, y1) = low - corner_px, high - corner_px
            part = np.s_[low[1] : high[1], low[0] : high[0]]
            plane[part] = lay_over(layer.things[y0:y1, x0:x1], layer.light[y0:y1, x0:x1], plane[part])

    def maps(self, plane_in: Array) -> tuple[Array, Array]:
        """For `cv2.remap` from the plane to a camera that sees these points."""
        return cv2.convertMaps(*self.window.pixels(plane_in[..., 0], plane_in[..., 1]), cv2.CV_16SC2)
