"""The simulator's camera, in OpenCV's terms. The table's frame is left-handed, so z is negated for OpenCV."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from models.sim.kit import turn
from models.sim.shapes import Array


class SimCamera(NamedTuple):
    matrix: Array
    distortion: Array
    rvec: Array
    tvec: Array

    @property
    def position_in(self) -> tuple[float, float, float]:
        x, y, z = (-cv2.Rodrigues(self.rvec)[0].T @ self.tvec).tolist()
        return x, y, -z

    def pixels(self, points_in: Array) -> Array:
        """(N, 2) points on the mat, or (N, 3) with their heights."""
        heights = points_in[:, 2] if points_in.shape[1] == 3 else np.zeros(len(points_in))
        world = np.column_stack([points_in[:, :2], -heights])
        return np.asarray(cv2.projectPoints(world, self.rvec, self.tvec, self.matrix, self.distortion)[0][:, 0])

    def plane_in(self, size_px: tuple[int, int], step_px: int = 8) -> Array:
        """(H, W, 2): the point of the table's plane that each pixel shows."""
        across, down = (np.arange(-1, side // step_px + 2) * step_px + (step_px - 1) / 2 for side in size_px)
        seen = (np.stack(np.meshgrid(across, down), 2) - self.matrix[:2, 2]) / self.matrix[0, 0]
        rays, (k1, k2) = seen, self.distortion[:2]
        for _ in range(30):
            square = (rays**2).sum(2, keepdims=True)
            rays = seen / (1 + k1 * square + k2 * square**2)
        rays = np.dstack([rays, np.ones(rays.shape[:2])]) @ cv2.Rodrigues(self.rvec)[0]
        x, y, height = self.position_in
        coarse = (rays[..., :2] * height / rays[..., 2:].clip(0.05) + (x, y)).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=step_px, fy=step_px)
        return np.asarray(fine[step_px : step_px + size_px[1], step_px : step_px + size_px[0]])

    def turned(self, pan_deg: float, tilt_deg: float, roll_deg: float) -> "SimCamera":
        nudge = turn(*np.radians([roll_deg, pan_deg, tilt_deg]))
        return self._replace(rvec=cv2.Rodrigues(nudge @ cv2.Rodrigues(self.rvec)[0])[0].ravel(), tvec=nudge @ self.tvec)


def overhead_camera(
    table_in: tuple[float, float], size_px: tuple[int, int], tilt_deg: float, wide_angle: bool
) -> SimCamera:
    """A camera aimed at the table's centre and zoomed so that the table nearly fills the picture."""
    width, depth = table_in
    distance_in = max(width, 1.5 * depth, 36) * (0.7 if wide_angle else 1.2)
    rotation = turn(0.015, 0.03, -math.radians(tilt_deg))
    tvec = np.array([0, 0, distance_in]) - rotation @ (width / 2, depth / 2, 0)
    distortion = np.array([-0.2, 0.04, 0, 0, 0] if wide_angle else [-0.04, 0.002, 0, 0, 0])
    camera = SimCamera(np.eye(3), distortion, cv2.Rodrigues(rotation)[0].ravel(), tvec)
    outline = np.array([(x, y) for x in (0, width / 2, width) for y in (0, depth / 2, depth)])
    focal_px = 0.45 * (size_px / np.abs(camera.pixels(outline)).max(0)).min()
    return camera._replace(
        matrix=np.array([[focal_px, 0, size_px[0] / 2 + 3], [0, focal_px, size_px[1] / 2 - 2], [0, 0, 1]])
    )


def hand_held_camera(
    rng: np.random.Generator, table_in: tuple[float, float], size_px: tuple[int, int], side: str
) -> SimCamera:
    """A phone held high at that side's edge of the table, and pointed at its middle."""
    width, depth = table_in
    behind_in = rng.uniform(-2, 0.2 * depth)
    foot_in = width * rng.uniform(0.35, 0.65), -behind_in if side == "a" else depth + behind_in
    place = np.array([*foot_in, -width * rng.uniform(0.82, 1)])
    ahead = np.array([*rng.normal(np.divide(table_in, 2), 1), 0]) - place
    right = np.cross(np.array([rng.normal(0, 0.05), -1 if side == "a" else 1, 0]), ahead)
    rotation = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(ahead, right), ahead)])
    focal_px = 0.72 * size_px[0]
    matrix = np.array([[focal_px, 0, size_px[0] / 2], [0, focal_px, size_px[1] / 2], [0, 0, 1]])
    return SimCamera(matrix, np.array([0.02, -0.01, 0, 0, 0]), cv2.Rodrigues(rotation)[0].ravel(), -rotation @ place)
