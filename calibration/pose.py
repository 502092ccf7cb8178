"""A camera's new pose from features of the mat that were seen again, the lens being known."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.arrays import Floats
from calibration.camera import FOCAL, PARAMETERS, POSE, Calibration

_RIVAL_SHARE = 0.5
_SHARED_ERROR = 2.0  # neighbouring features err alike, through light and relief, so they count for less


def ransac_pose(
    start: Calibration, points_in: Floats, found_px: Floats, tolerance_px: float, rival_in: ArrayLike, fewest: int
) -> tuple[Calibration, NDArray[np.intp]] | None:
    """The pose that most matches agree on, and which those are. None if they are too few, or if there is a rival.

    On a mat that repeats, a second pose explains many of the matches that the first misses by over `rival_in`.
    """
    rays, tolerance = np.column_stack(start.lens.rays_from_pixels(*found_px.T)), tolerance_px / start.lens.focal_px[0]
    inliers = _inliers(points_in, rays, tolerance)
    if len(np.unique(points_in[inliers], axis=0)) < fewest:
        return None
    world = np.column_stack([points_in[inliers], np.zeros(len(inliers))])
    _, rvec, tvec = cv2.solvePnP(world, rays[inliers], np.eye(3), np.zeros(5))
    camera = replace(start, rotation=tuple(rvec.ravel().tolist()), translation_in=tuple(tvec.ravel().tolist()))
    others = ~np.less(np.linalg.norm(camera.table_from_pixels(found_px) - points_in, axis=1), rival_in)
    has_rival = len(_inliers(points_in[others], rays[others], tolerance)) > _RIVAL_SHARE * len(inliers)
    return (camera, inliers) if camera.camera_position_in[2] > 0 and not has_rival else None


def _inliers(points_in: Floats, rays: Floats, tolerance: float) -> NDArray[np.intp]:
    """The matches that one homography explains."""
    if len(rays) < 6 or not np.isfinite(points_in).all():
        return np.zeros(0, np.intp)
    homography, agreeing = cv2.findHomography(points_in, rays, cv2.RANSAC, tolerance, maxIters=1000)
    return np.zeros(0, np.intp) if homography is None else np.flatnonzero(agreeing)


def robust_pose(
    camera: Calibration, points_in: Floats, found_px: Floats, sigmas_px: Floats, free: slice = POSE
) -> tuple[Calibration, Floats]:
    """Gauss and Newton with a narrowing Tukey weight, which sheds moved models and what stands above the mat."""
    change = np.zeros(PARAMETERS)
    for reach in (60, 30, 15, 8, 5, 4, 3, 3):
        misses = found_px - camera.pixels_from_table(points_in)
        share = np.linalg.norm(misses, axis=1) / (reach * sigmas_px)
        weights = np.fmax(1 - share**2, 0) / sigmas_px  # none for a point that has fallen behind the camera
        slope = np.nan_to_num(camera.slopes(points_in)[0][..., free] * weights[:, None, None]).reshape(-1, free.stop)
        change[free] = np.linalg.lstsq(slope, np.nan_to_num(misses * weights[:, None]).ravel())[0]
        # From straight above the zoom is all but free, and a full step along it would overflow.
        camera = camera.adjusted(change / max(1, abs(change[FOCAL])))
    return camera, weights


def with_covariance(
    before: Calibration,
    after: Calibration,
    points_in: Floats,
    weights: Floats,
    over_in: Floats,
    largest_error_in: float,
    free: slice = POSE,
) -> Calibration | None:
    """The new pose inherits the old one's errors, since the features were placed by it, and adds its own.

    None if its own are too large at any of `over_in`.
    """
    old_by_parameter, old_by_place = before.slopes(points_in)
    by_parameter, by_place = after.slopes(points_in)
    slope = (by_parameter[..., free] * weights[:, None, None]).reshape(-1, free.stop)
    if np.linalg.matrix_rank(slope) < free.stop:
        return None
    own = np.zeros((PARAMETERS, PARAMETERS))
    own[free, free] = _SHARED_ERROR**2 * np.linalg.inv(slope.T @ slope)
    if not replace(after, covariance=own).sigma_in(over_in).max() < largest_error_in:
        return None
    misses = by_place @ np.linalg.solve(old_by_place, old_by_parameter)
    misses[..., free.stop :] -= by_parameter[..., free.stop :]
    carry = np.eye(PARAMETERS)
    carry[free] = np.linalg.lstsq(slope, (misses * weights[:, None, None]).reshape(-1, PARAMETERS))[0]
    return replace(after, covariance=carry @ before.covariance @ carry.T + own)
