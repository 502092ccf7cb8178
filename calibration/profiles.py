"""Placing an edge to a fraction of a pixel, from profiles of the picture's colour across it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Picture
from calibration.images import sampled


def edge_strength(picture: Picture, where_px: Floats, half_width: int) -> Floats:
    """(stations, across): by how many grey levels the `half_width` samples to each side of a place differ.

    `where_px` is (stations, along, across, 2), and a station's samples along the edge are averaged.
    """
    strip = sampled(picture, *where_px.reshape(-1, *where_px.shape[2:]).transpose(2, 0, 1))
    profiles = strip.reshape(*where_px.shape[:3], -1).mean(axis=1)
    kernel = np.sign(np.arange(-half_width, half_width + 1))[None] / half_width
    change = cv2.filter2D(profiles, -1, kernel, borderType=cv2.BORDER_REPLICATE).reshape(profiles.shape)
    return np.asarray(np.sqrt((change**2).mean(axis=2)))


def subpixel_peaks(values: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Along the last axis: which samples are peaks, and the index at which a parabola puts the top of each."""
    before, after = np.roll(values, 1, axis=-1), np.roll(values, -1, axis=-1)
    is_peak = (values >= before) & (values > after)
    is_peak[..., [0, -1]] = False
    shifts = (after - before) / np.where(is_peak, 2 * (2 * values - before - after), np.inf)
    return is_peak, np.arange(values.shape[-1]) + shifts
