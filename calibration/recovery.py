"""Finding a fixed camera's pose again after a bump: quickly, because the view has changed little."""

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.images import halved, local_contrast, table_mask
from calibration.patches import Patches, sampling_map
from calibration.pose import ransac_pose, robust_pose, with_covariance

LEAST_CORRELATION = 0.7
_FEATURES = 1000
_FEWEST_MATCHES = 12
_CLEAR_LEAD_BITS = 12  # over the second-best match: on a repeating board, noise alone decides closer calls
_FEWEST_PATCHES, _LEAST_SHARE = 10, 0.2
_LARGEST_ERROR_IN = 0.03  # one standard deviation, at the table's worst corner


def overview(picture: Picture) -> Picture:
    return halved(picture, _halvings(picture.shape))


def rough_pose(before: Calibration, then: Picture, now: Picture) -> Calibration | None:
    """From two overviews, to a pixel or two. None if too little matches, or if two poses explain the match."""
    scale = 2 ** _halvings(before.image_size_px)
    old_px, new_px = _orb_matches(then, table_mask(before, 1.0, then.shape, scale), now) * scale
    points_in = before.table_from_pixels(old_px)
    rival_in = 6 * scale / before.px_per_inch(points_in)
    found = ransac_pose(before, points_in, new_px, 2 * scale, rival_in, _FEWEST_MATCHES)
    return found[0] if found else None


def exact_pose(before: Calibration, patches: Patches, picture: Picture, guess: Calibration) -> Calibration | None:
    """Refine a pose by sliding each patch into place. None unless enough of them agree, all over the table."""
    if len(patches) < _FEWEST_PATCHES:
        return None
    points_in = before.table_from_pixels(patches.centres_px)
    to_table = np.linalg.inv(before.slopes(points_in)[1])
    camera = guess
    for _ in range(2):
        warps = camera.slopes(points_in)[1] @ to_table
        found_px = camera.pixels_from_table(points_in)
        for _ in range(3):
            correlation, shifts = patches.compare(picture, sampling_map(found_px, patches.step_px, warps))
            found_px += (warps @ shifts.clip(-2 * patches.step_px, 2 * patches.step_px)[..., None])[..., 0]
        alike = correlation > LEAST_CORRELATION
        if alike.sum() < _FEWEST_PATCHES:
            return None
        mismatch = np.sqrt(np.maximum(1 - correlation[alike] ** 2, 0))
        sigmas_px = patches.step_px * np.hypot(0.05, 0.15 * mismatch * patches.sensitivity[alike])
        camera, weights = robust_pose(camera, points_in[alike], found_px[alike], sigmas_px)
    if np.count_nonzero(weights) < max(_FEWEST_PATCHES, _LEAST_SHARE * len(patches)):
        return None
    return with_covariance(before, camera, points_in[alike], weights, camera.corners_in, _LARGEST_ERROR_IN)


def _halvings(size: tuple[int, ...]) -> int:
    return max(0, round(np.log2(max(size) / 900)))


def _orb_matches(then: Picture, mask: Picture, now: Picture) -> Floats:
    """(2, N, 2): where each feature was, and where it is."""
    orb = cv2.ORB.create(_FEATURES, nlevels=3, edgeThreshold=19, fastThreshold=12)
    old, old_bits = orb.detectAndCompute(local_contrast(then), mask * 255)
    new, new_bits = orb.detectAndCompute(local_contrast(now), None)
    pairs = []
    if len(old) and len(new) > 1:
        for best, second in cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(old_bits, new_bits, k=2):
            if second.distance - best.distance >= _CLEAR_LEAD_BITS:
                pairs.append((old[best.queryIdx].pt, new[best.trainIdx].pt))
    return np.reshape(pairs, (-1, 2, 2)).swapaxes(0, 1)
