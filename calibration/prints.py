"""Telling a block that a mat's printed streets cut off from a mat that lies along its table's edges."""

import itertools

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Picture
from calibration.images import shrunk
from calibration.lines import Lines
from calibration.quads import Quad

_LARGEST_BLOCK = 0.85  # of the outline round it: a thinner remainder is mostly blurred edge
_MOST_OUTSIDE = 0.02
_ALIKE = 0.3  # in simulated rooms a mat shares under 0.15 of its looks with its table, and most blocks 0.4 with the mat


def without_blocks(picture: Picture, lines: Lines, quads: list[Quad]) -> list[Quad]:
    """A block lies in a corner of a larger outline, and looks like the rest of it."""
    looks = _looks(shrunk(picture, lines.lens.scale))
    masks, blocks = {quad: _mask(lines, quad, looks.shape) for quad in quads}, set()
    for inner, outer in itertools.permutations(quads, 2):
        if (
            inner not in blocks
            and inner.area < _LARGEST_BLOCK * outer.area
            and len({*inner.sides} & {*outer.sides}) > 1
        ):
            own, rest = masks[inner], masks[outer] & ~masks[inner]
            if masks[outer][own].mean() > 1 - _MOST_OUTSIDE and _shared(looks[own], looks[rest]) > _ALIKE:
                blocks.add(inner)
    return [quad for quad in quads if quad not in blocks]


def _looks(picture: Picture) -> NDArray[np.intp]:
    """A number for each pixel, the same for those of about the same shade, hue and grain."""
    light, a, b = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2LAB).astype(np.float32))
    shade = np.log(light + 8)
    grain = np.log(cv2.blur(np.abs(shade - cv2.blur(shade, (5, 5))), (7, 7)) + 1e-3)
    bins = np.floor(np.dstack([2 * shade, a / 5, b / 5, 2 * grain])) @ 100 ** np.arange(4)
    return np.unique(bins, return_inverse=True)[1].reshape(bins.shape)


def _mask(lines: Lines, quad: Quad, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    outline = np.linspace(quad.corners, np.roll(quad.corners, -1, axis=0), 8, axis=1).reshape(-1, 2)
    points = (lines.lens.pixels(outline) / lines.lens.scale).astype(np.int32)
    return np.asarray(cv2.fillPoly(np.zeros(shape, np.uint8), [points], 1), bool)


def _shared(some: NDArray[np.intp], others: NDArray[np.intp]) -> float:
    """The overlap of their histograms."""
    count = max(some.max(), others.max()) + 1
    return float(np.minimum(*(np.bincount(each, minlength=count) / len(each) for each in (some, others))).sum())
