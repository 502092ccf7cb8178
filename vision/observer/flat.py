"""The set-up picture that a hand-held photograph is compared with."""

import cv2
import numpy as np

from calibration import Calibration
from vision.layout import Layout
from vision.pictures import Picture

_LOW_IN = 1.0
_MARKER_IN = ((-1.2, -1.2), (1.2, -1.2), (1.2, 1.2), (-1.2, 1.2))
_MARGIN_IN = 0.4


def flat_table(empty: Picture, terrain: Picture | None, pose: Calibration, layout: Layout) -> Picture:
    """The mat with its markers and craters, which pass for bases. What is taller leans another way in each view."""
    if terrain is None or terrain.shape != empty.shape:
        return empty
    pose, shown = pose.for_picture(empty), np.zeros(empty.shape[:2], np.uint8)
    px_per_in = float(np.linalg.norm(np.diff(pose.pixels_from_table(pose.corners_in[:2]), axis=0))) / pose.table_in[0]
    shapes = [(np.add(_MARKER_IN, at_in), 0.0) for at_in in layout.objectives_in]
    shapes += [(np.array(piece.footprint_in), piece.height_in) for piece in layout.pieces]
    for outline_in, height_in in sorted(shapes, key=lambda shape: shape[1]):
        pixels = np.vstack([pose.pixels_from_table(outline_in, z_in) for z_in in (0, height_in)])
        hull, low = cv2.convexHull(np.nan_to_num(pixels).astype(np.int32)), int(height_in < _LOW_IN)
        cv2.fillConvexPoly(shown, hull, low)
        cv2.polylines(shown, [hull], True, low, round(2 * _MARGIN_IN * px_per_in))
    return np.asarray(cv2.copyTo(terrain, shown, empty.copy()), np.uint8)
