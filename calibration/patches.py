"""Small textured patches of a reference picture, and how far each has slid in a later one."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.images import grey, halved, sampled, table_mask

Singles = NDArray[np.float32]

_SIDE, _RIM = 32, 4  # samples; the rim is spoilt by filtering across neighbouring patches
_CELLS = 400
_BEYOND_EDGE_IN = 0.5  # far enough to take in the mat's own corners
_FAINTEST = 0.25  # grey levels per sample, in the patch's weakest direction
_OVER_NOISE = 0.16  # white noise alone gives about 0.08


@dataclass(frozen=True, eq=False)
class Patches:
    centres_px: Floats  # (N, 2)
    step_px: int
    templates: Singles  # (N, P), of unit length
    solvers: Singles  # (N, 2, P): one step of Lucas and Kanade, blind to gain
    sensitivity: Floats  # (N,): samples of shift per unit of mismatch

    def __len__(self) -> int:
        return len(self.centres_px)

    def subset(self, which: NDArray[np.intp]) -> "Patches":
        return Patches(
            self.centres_px[which], self.step_px, self.templates[which], self.solvers[which], self.sensitivity[which]
        )

    def compare(self, picture: Picture, where: Singles) -> tuple[Floats, Floats]:
        """Each patch's correlation (N,) with the picture sampled at `where`, and its shift there in pixels (N, 2).

        The shift is right only up to a pixel or two.
        """
        seen = _inner(_band_passed(picture, where))
        along = np.einsum("np,np->n", seen, self.templates)
        correlation = along / (np.sqrt(np.einsum("np,np->n", seen, seen)) + 1e-6)
        shifts = (self.solvers @ seen[..., None])[..., 0] / np.maximum(along, 1e-3)[:, None]
        return correlation.astype(np.float64), shifts.astype(np.float64) * self.step_px


def sampling_map(centres_px: Floats, step_px: int, warps: Floats | None = None) -> Singles:
    """The x and y maps for `cv2.remap` that put the patches one below another. Each may have a (2, 2) warp."""
    line = (np.arange(_SIDE, dtype=np.float32) - _SIDE // 2) * step_px
    offsets = np.stack(np.meshgrid(line, line)).reshape(1, 2, -1)
    if warps is not None:
        offsets = warps.astype(np.float32) @ offsets
    where = offsets + centres_px.astype(np.float32)[..., None]
    return np.ascontiguousarray(where.transpose(1, 0, 2)).reshape(2, -1, _SIDE)


def choose_patches(picture: Picture, calibration: Calibration) -> Patches:
    """The best-textured spot in each cell of a grid over the table, unless even that is only noise."""
    doublings = max(0, round(np.log2(max(picture.shape) / 1920)))
    step_px = 2**doublings
    # With a step of two, sampling between pixels averages all four and so skips none.
    centres = _best_spots(halved(picture, doublings + 1), 2 * step_px, calibration) + (step_px > 1) / 2
    if not len(centres):
        return Patches(centres, step_px, np.zeros((0, 0), np.float32), np.zeros((0, 2, 0), np.float32), np.zeros(0))
    where = sampling_map(centres, step_px)
    band = _band_passed(picture, where)
    templates = _inner(band)
    slopes = np.stack([_inner(np.gradient(band, axis=axis)) for axis in (2, 1)], axis=1)
    lengths = np.linalg.norm(templates, axis=1) + 1e-6
    templates /= lengths[:, None]
    slopes -= (slopes @ templates[..., None]) * templates[:, None]
    structure = slopes @ slopes.transpose(0, 2, 1) + 1e-6 * np.eye(2, dtype=np.float32)
    weakest = np.sqrt(np.maximum(np.linalg.eigvalsh(structure)[:, 0], 1e-6))
    solvers = -np.linalg.pinv(structure) @ slopes * lengths[:, None, None]
    least = max(_FAINTEST, _OVER_NOISE * _noise(picture, where)) * np.sqrt(templates.shape[1])
    patches = Patches(centres, step_px, templates, solvers, (lengths / weakest).astype(np.float64))
    return patches.subset(np.flatnonzero(weakest > least))


def _best_spots(small: Picture, scale: int, calibration: Calibration) -> Floats:
    rim = _SIDE // 4 + 1
    mask = table_mask(calibration, _BEYOND_EDGE_IN, small.shape, scale)
    mask[:rim] = mask[-rim:] = mask[:, :rim] = mask[:, -rim:] = 0
    cell = max(_SIDE // 3, round(np.sqrt(np.count_nonzero(mask) / _CELLS)))
    strength = cv2.cornerMinEigenVal(small, 7) * mask
    rows, columns = small.shape[0] // cell, small.shape[1] // cell
    cells = strength[: rows * cell, : columns * cell].reshape(rows, cell, columns, cell).transpose(0, 2, 1, 3)
    row, column = np.nonzero(cells.max(axis=(2, 3)) > 0)
    down, across = np.divmod(cells[row, column].reshape(-1, cell * cell).argmax(axis=1), cell)
    return np.column_stack([column * cell + across, row * cell + down]).astype(np.float64) * scale


def _mosaic(picture: Picture, where: Singles) -> Singles:
    return grey(sampled(picture, *where)).astype(np.float32)


def _band_passed(picture: Picture, where: Singles) -> Singles:
    """Without the sensor's noise or the slow change of shadows, (N, side, side)."""
    mosaic = _mosaic(picture, where)
    band = cv2.GaussianBlur(mosaic, (7, 7), 1.2) - cv2.blur(mosaic, (2 * _RIM + 1,) * 2)
    return np.asarray(band, dtype=np.float32).reshape(-1, _SIDE, _SIDE)


def _inner(patches: Singles) -> Singles:
    return patches[:, _RIM:-_RIM, _RIM:-_RIM].reshape(len(patches), -1)


def _noise(picture: Picture, where: Singles) -> float:
    """The sensor's noise in grey levels, from the finest detail of the plainer patches."""
    mosaic = _mosaic(picture, where).reshape(-1, _SIDE, _SIDE)
    finest = np.diff(np.diff(mosaic, 2, axis=1), 2, axis=2) / 6
    return float(np.quantile(finest.std(axis=(1, 2)), 0.2))
