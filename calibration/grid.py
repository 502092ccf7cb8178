"""An inch grid drawn on a picture, by which a player can judge a calibration."""

import cv2
import numpy as np

from calibration.arrays import Picture
from calibration.camera import Calibration

_MAJOR_EVERY_IN = 6
_POINTS_PER_LINE = 25  # the lens bends it
_SUBPIXEL_BITS = 4


def with_grid(picture: Picture, calibration: Calibration) -> Picture:
    """Every sixth line and the table's edges are thicker, and orange."""
    camera, drawn = calibration.for_picture(picture), picture.copy()
    minor: list[np.ndarray] = []
    major: list[np.ndarray] = []
    for axis, side_in in enumerate(camera.table_in):
        points_in = np.linspace((0, 0), camera.table_in, _POINTS_PER_LINE)
        for at_in in [*np.arange(side_in - 1e-6), side_in]:
            points_in[:, axis] = at_in
            path = (camera.pixels_from_table(points_in) * 2**_SUBPIXEL_BITS).round().astype(np.int32)
            (major if at_in % _MAJOR_EVERY_IN == 0 or at_in == side_in else minor).append(path)
    width_px = max(1, picture.shape[1] // 1900)
    cv2.polylines(drawn, minor, False, (255, 255, 255), width_px, cv2.LINE_AA, _SUBPIXEL_BITS)
    cv2.polylines(drawn, major, False, (0, 200, 255), width_px + 1, cv2.LINE_AA, _SUBPIXEL_BITS)
    return np.asarray(cv2.addWeighted(drawn, 0.6, picture, 0.4, 0), dtype=np.uint8)
