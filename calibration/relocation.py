"""Finding where a hand-held photograph was taken from, by the pattern of the mat."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.camera import FOCAL, POSE, Calibration
from calibration.errors import CalibrationError
from calibration.images import grey, local_contrast, shrunk, warped
from calibration.lens import Lens
from calibration.pose import ransac_pose, robust_pose, with_covariance

_PX_PER_IN = 16  # of the plans, which show the mat from straight above
_POSE_AND_ZOOM = slice(0, FOCAL + 1)
_SEARCH_SIDES_PX = (1100, 500)  # the second is for a close-up
_FEATURES, _CORNERS = 4000, 600
_DISTINCT = 0.8  # the best match's distance over the second best's
_FEWEST_MATCHES, _FEWEST_CORNERS = 14, 20
_MATCH_ERROR_IN, _CORNER_ERROR_IN = 0.05, 0.012
_RIVAL_IN = 3
_WINDOW_PX = 21
_LARGEST_ERROR_IN = 0.05
_LEAST_SHARPNESS = 0.75


class BlurredError(CalibrationError):
    """The mat was recognised, but the photograph is not sharp enough to measure on."""


class MatMap:
    """The mat as one calibrated picture shows it. Terrain and miniatures on it do no harm, if enough mat shows."""

    def __init__(self, calibration: Calibration, picture: Picture) -> None:
        self._camera = calibration.for_picture(picture)
        self._plan, self._shown = _plan(grey(picture), self._camera)
        self._even_plan = local_contrast(self._plan)
        pixels, self._descriptors = _features(self._even_plan, self._shown)
        self._points_in = _inches(pixels)

    def locate(self, photograph: Picture) -> Calibration:
        """Its calibration, whatever its angle, its zoom and its way up. A doubtful one is refused with the reason."""
        seen = grey(photograph)
        start = _same_lens(self._camera, (seen.shape[1], seen.shape[0]))
        guesses = (self._rough(start, seen, side_px) for side_px in _SEARCH_SIDES_PX)
        found = next(filter(None, (self._exact(seen, *guess) for guess in guesses if guess)), None)
        if found is None:
            raise CalibrationError(
                "this table's mat was not recognised: hold the phone still and higher, with more of the mat in view",
                "le tapis de cette table n'est pas reconnu : tenez le téléphone immobile, plus haut, et montrez "
                "davantage de tapis",
            )
        if self._sharpness(seen, found) < _LEAST_SHARPNESS:
            raise BlurredError(
                "the photograph is blurred: hold the phone still, let it focus, and take another",
                "la photo est floue : tenez le téléphone immobile, laissez-le faire le point et recommencez",
            )
        return found

    def _rough(self, start: Calibration, seen: Picture, side_px: int) -> tuple[Calibration, slice] | None:
        """A pose from matched features, and the parameters that it takes to explain them."""
        scale = max(1, max(seen.shape) / side_px)
        pixels, descriptors = _features(local_contrast(shrunk(seen, scale)), None)
        if min(len(pixels), len(self._points_in)) < _FEWEST_MATCHES:
            return None
        pairs = cv2.BFMatcher().knnMatch(descriptors, self._descriptors, k=2)
        best = [first for first, second in pairs if first.distance < _DISTINCT * second.distance]
        found_px = (pixels[[match.queryIdx for match in best]] + 0.5) * scale - 0.5
        points_in = self._points_in[[match.trainIdx for match in best]]
        if not (found := ransac_pose(start, points_in, found_px, 3 * scale, _RIVAL_IN, _FEWEST_MATCHES)):
            return None
        camera, inliers = found
        points_in, found_px = points_in[inliers], found_px[inliers]
        sigmas_px = _MATCH_ERROR_IN * camera.px_per_inch(points_in)
        (held, held_weights), (zoomed, zoomed_weights) = (
            robust_pose(camera, points_in, found_px, sigmas_px, free) for free in (POSE, _POSE_AND_ZOOM)
        )
        # From above, zooming looks just like stooping, so the lens is taken to be the same unless it plainly is not.
        return (zoomed, _POSE_AND_ZOOM) if zoomed_weights.sum() > 1.15 * held_weights.sum() else (held, POSE)

    def _exact(self, seen: Picture, camera: Calibration, free: slice) -> Calibration | None:
        """Slide the mat's corners into place between the two plans."""
        for _ in range(2):
            plan, shown = _plan(seen, camera)
            corners = cv2.goodFeaturesToTrack(self._even_plan, _CORNERS, 0.01, _PX_PER_IN / 2, mask=shown & self._shown)
            if corners is None or len(corners) < _FEWEST_CORNERS:
                return None
            window = (_WINDOW_PX, _WINDOW_PX)
            slid, _, _ = cv2.calcOpticalFlowPyrLK(
                self._even_plan, local_contrast(plan), corners, corners.copy(), winSize=window
            )
            points_in, found_px = _inches(corners), camera.pixels_from_table(_inches(slid))
            sigmas_px = _CORNER_ERROR_IN * camera.px_per_inch(points_in)
            camera, weights = robust_pose(camera, points_in, found_px, sigmas_px, free)
        if np.count_nonzero(weights) < max(_FEWEST_CORNERS, len(weights) / 5):
            return None
        return with_covariance(self._camera, camera, points_in, weights, points_in, _LARGEST_ERROR_IN, free)

    def _sharpness(self, seen: Picture, camera: Calibration) -> float:
        """Fine detail over coarse, as a share of the map's, in the worst direction: a shaken hand blurs only one."""
        plan, shown = _plan(seen, camera)
        both = (shown & self._shown) > 0
        # Terrain has detail of its own, so only the half that is most like the map is judged.
        change = np.log((plan + 10.0) / (self._plan + 10.0))
        unlike = cv2.blur(abs(np.subtract(*(cv2.GaussianBlur(change, (0, 0), sigma) for sigma in (2.5, 8)))), (17, 17))
        both &= unlike <= np.median(unlike[both])

        def detail(picture: Picture, step: tuple[int, int]) -> float:
            fine, coarse = (cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma) for sigma in (0.6, 2.5))
            return float(
                np.divide(*(np.abs(each - np.roll(each, step, (0, 1)))[both].mean() for each in (fine, coarse)))
            )

        return min(detail(plan, step) / detail(self._plan, step) for step in ((0, 1), (1, 0), (1, 1), (1, -1)))


def _inches(plan_px: np.ndarray) -> Floats:
    return np.asarray((plan_px.reshape(-1, 2) + 0.5) / _PX_PER_IN, np.float64)


def _plan(seen: Picture, camera: Calibration) -> tuple[Picture, Picture]:
    """The mat from straight above, and the mask of the part that the picture shows."""
    width, height = camera.image_size_px
    size = round(camera.table_in[0] * _PX_PER_IN), round(camera.table_in[1] * _PX_PER_IN)
    frame = np.pad(np.full((height // 8 - 2, width // 8 - 2), 255, np.uint8), 1)
    shown = warped(frame, lambda at: camera.pixels_from_table(_inches(at)) / 8, size) == 255
    rows, columns = (axis[::97] for axis in np.nonzero(shown))
    px_per_in = np.median(camera.px_per_inch(_inches(np.column_stack([columns, rows])))) if len(rows) else 0
    scale = max(1, float(px_per_in) / _PX_PER_IN / 1.3)  # sampling alone would alias
    plan = warped(shrunk(seen, scale), lambda at: (camera.pixels_from_table(_inches(at)) + 0.5) / scale - 0.5, size)
    inner = cv2.erode(shown.astype(np.uint8) * 255, np.ones((_WINDOW_PX,) * 2, np.uint8), borderValue=0)
    return plan, np.asarray(inner, np.uint8)


def _features(picture: Picture, mask: Picture | None) -> tuple[Floats, np.ndarray]:
    keypoints, descriptors = cv2.SIFT.create(_FEATURES).detectAndCompute(picture, mask)
    return np.reshape([keypoint.pt for keypoint in keypoints], (-1, 2)), descriptors


def _same_lens(camera: Calibration, size_px: tuple[int, int]) -> Calibration:
    """For a picture of another shape, such as one held upright, the same field of view along the longer side."""
    try:
        return camera.for_size(*size_px)
    except CalibrationError:
        focal_px = camera.lens.focal_px[0] * max(size_px) / max(camera.image_size_px)
        (k1, k2, _, _, k3), centre_px = camera.lens.distortion, ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
        return replace(camera, image_size_px=size_px, lens=Lens((focal_px, focal_px), centre_px, (k1, k2, 0, 0, k3)))
