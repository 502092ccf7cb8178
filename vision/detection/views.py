"""Cutting a picture into what the networks take: the table seen square on, at a chosen scale."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from models.channels import STRIDE_PX, exposure_gain
from vision.detection.network import Array

Region = tuple[float, float, float, float]  # x0, y0, x1, y1 on the table's plane
ToPixels = Callable[[Array], Array]  # (N, 2) inches on the table's plane to pixels of a picture
_GRID_PX = 16  # the lens is worked out this often and interpolated between


@dataclass(frozen=True)
class View:
    centre_in: Array
    size_px: tuple[int, int]  # both divisible by 16
    px_per_in: float
    turn: Array = field(default_factory=lambda: np.eye(2))  # from the table's axes to the view's; may mirror

    def inches(self, points_px: Array) -> Array:
        return np.asarray((points_px - np.subtract(self.size_px, 1) / 2) @ self.turn / self.px_per_in + self.centre_in)

    def grid_in(self, step_px: int, border: int = 0) -> Array:
        """(rows, columns, 2): the centre of each square of `step_px`, with `border` more squares all round."""
        across, down = (np.arange(-border, side // step_px + border) * step_px for side in self.size_px)
        return self.inches(np.stack(np.meshgrid(across, down), 2) + (step_px - 1) / 2)

    def cut(self, picture: Array, to_pixels: ToPixels) -> Array:
        grid = self.grid_in(_GRID_PX, border=1)
        height, width = picture.shape[:2]
        source = np.nan_to_num(to_pixels(grid.reshape(-1, 2)), nan=-1e4).reshape(grid.shape)
        low = np.floor(source.min((0, 1))).clip(0, (width - 1, height - 1)).astype(int)
        high = np.ceil(source.max((0, 1))).clip(low + 1, (width, height)).astype(int)
        part, source = picture[low[1] : high[1], low[0] : high[0]], source - low
        # Interpolation alone would alias where the camera has many more pixels than the view.
        shrink = min(float(np.median(np.linalg.norm(np.diff(source, axis=axis), axis=2))) for axis in (0, 1)) / _GRID_PX
        if shrink > 1.3:
            size = np.maximum(1, np.rint((high - low) / shrink * 1.1)).astype(int)
            part = cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA)
            source = (source + 0.5) * size / (high - low) - 0.5
        fine = cv2.resize(source.astype(np.float32), None, fx=_GRID_PX, fy=_GRID_PX)
        fine = fine[_GRID_PX:-_GRID_PX, _GRID_PX:-_GRID_PX]
        return cv2.remap(
            part, fine, np.empty(0), cv2.INTER_CUBIC, borderMode=cv2.BORDER_CONSTANT, borderValue=(90,) * 3
        )


def tiles(region_in: Region, px_per_in: float, halo_px: int, most_px: int = 768) -> list[tuple[View, Region]]:
    """Views that cover a region with context all round, each with the part that it answers for."""
    low, high = np.array(region_in[:2], float), np.array(region_in[2:], float)
    counts = np.maximum(1, np.ceil((high - low) * px_per_in / (most_px - 2 * halo_px))).astype(int)
    step = (high - low) / counts
    width, height = (np.ceil((step * px_per_in + 2 * halo_px) / 16).astype(int) * 16).tolist()
    corners = [low + step * index for index in np.ndindex(*counts)]
    return [(View(at + step / 2, (width, height), px_per_in), (*at.tolist(), *(at + step).tolist())) for at in corners]


@dataclass(frozen=True)
class Plane:
    """A picture, and where the table's plane lies in it."""

    picture: Array
    to_pixels: ToPixels

    def levels(self, size_in: tuple[float, float]) -> Array:
        """(N, 3) colours at a fixed spread of places on the table."""
        spread = np.stack(np.meshgrid(*[np.linspace(0.02, 0.98, 24)] * 2), 2).reshape(-1, 2) * size_in
        last = np.subtract(self.picture.shape[1::-1], 1)
        column, row = np.nan_to_num(self.to_pixels(spread)).clip(0, last).astype(int).T
        return np.asarray(self.picture[row, column], float)


class Shot:
    """One picture with its reference, both brought to the exposure that the networks were trained on."""

    def __init__(
        self,
        plane: Plane,
        size_in: tuple[float, float],
        camera_in: tuple[float, float, float] | None,
        reference: Plane | None = None,
    ) -> None:
        self.plane, self.size_in, self.reference, self._camera_in = plane, size_in, reference, camera_in
        levels = plane.levels(size_in)
        self.mean_level = float(levels.mean())
        if reference:
            self.reference_gain = np.median((levels + 2) / (reference.levels(size_in) + 2), axis=0)

    @property
    def rectified(self) -> bool:
        return self._camera_in is not None

    def lean(self, points_in: Array) -> Array:
        """How far, per inch of height, a thing at each point appears to lean."""
        if self._camera_in is None:
            return np.zeros_like(points_in)
        return np.asarray((points_in - self._camera_in[:2]) / self._camera_in[2])

    def inputs(self, view: View) -> tuple[Array, Array, Array]:
        """The picture, the reference and the hints, as `Network.run` takes them."""
        picture = view.cut(self.plane.picture, self.plane.to_pixels)
        # Each view has its own exposure, so that a black base in a ruin's shadow is lifted.
        gain = exposure_gain(sum(cv2.mean(picture)[:3]) / 3)
        picture = before = cv2.convertScaleAbs(picture, alpha=gain)
        if self.reference:
            before = view.cut(self.reference.picture, self.reference.to_pixels)
            before = cv2.transform(before, np.diag(gain * self.reference_gain))
        lean = self.lean(view.grid_in(STRIDE_PX)) @ view.turn.T
        flags = np.ones((*lean.shape[:2], 1))
        return picture, before, np.concatenate([flags * bool(self.reference), lean, flags * self.rectified], 2)
