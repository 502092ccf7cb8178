"""A phone in the hand, over a printed mat."""

import cv2
import numpy as np

from calibration import Calibration
from calibration.images import warped
from models.sim.mats import printed_mat

TABLE_IN = (30, 22)
PRINT_PX_PER_IN = 40


def phone(position_in, looking_at_in=(15, 11), size_px=(1200, 900), zoom=1.0, table_in=TABLE_IN):
    """Held level, as someone standing there would."""
    centre = np.multiply(position_in, (1, 1, -1))
    ahead = np.subtract((*looking_at_in, 0), centre)
    right = np.cross((0, 0, 1), ahead)
    rotation = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(ahead, right), ahead)])
    focal_px = 0.75 * max(size_px) * zoom
    matrix = [[focal_px, 0, (size_px[0] - 1) / 2], [0, focal_px, (size_px[1] - 1) / 2], [0, 0, 1]]
    return Calibration.from_opencv(matrix, [-0.01], cv2.Rodrigues(rotation)[0], -rotation @ centre, size_px, table_in)


class Mat:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.print = printed_mat(self.rng, tuple(side * PRINT_PX_PER_IN for side in TABLE_IN), PRINT_PX_PER_IN)

    def photograph(self, camera, light=1.0):
        on_table = cv2.copyMakeBorder(self.print, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(60, 85, 120))
        seen = warped(on_table, lambda px: camera.table_from_pixels(px) * PRINT_PX_PER_IN + 0.5, camera.image_size_px)
        return cv2.addWeighted(seen, light, self.rng.integers(0, 6, seen.shape, np.uint8), 1, -3)
