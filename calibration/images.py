"""Operations on whole pictures: resizing, masking the table, and resampling through the camera model."""

from collections.abc import Callable
from operator import attrgetter

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.geometry import OUTWARDS

_MESH_PX = 8  # the lens is worked out this often, and interpolated between
_VIEWPOINT = attrgetter("image_size_px", "lens", "rotation", "translation_in")


def grey(picture: Picture) -> Picture:
    return picture if picture.ndim == 2 else np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), dtype=np.uint8)


def halved(picture: Picture, times: int) -> Picture:
    """Pixel (x, y) of the result is pixel (x, y) * 2 ** times of the picture."""
    for _ in range(times):
        picture = np.asarray(cv2.pyrDown(picture), dtype=np.uint8)
    return picture


def shrunk(picture: Picture, factor: float) -> Picture:
    """Smaller by this factor, but never to nothing."""
    share = 1 / min(factor, *picture.shape[:2])
    return np.asarray(cv2.resize(picture, None, fx=share, fy=share, interpolation=cv2.INTER_AREA), np.uint8)


def local_contrast(picture: Picture) -> Picture:
    """With the same contrast everywhere, or every feature would be on the brightest terrain and none on the mat."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (3, 3), 0)
    detail = smooth - cv2.blur(smooth, (15, 15))
    contrast = cv2.blur(np.abs(detail), (31, 31)) + 0.015 * float(picture.mean()) + 0.1
    return np.asarray((128 + 30 * detail / contrast).clip(0, 255), dtype=np.uint8)


def outline_px(camera: Calibration, beyond_in: float) -> Floats:
    """The table's edge, pushed outwards, with enough points to follow the lens's bend."""
    corners = camera.corners_in + beyond_in * OUTWARDS
    return camera.pixels_from_table(np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1))


def table_mask(camera: Calibration, beyond_in: float, shape: tuple[int, ...], scale: int = 1) -> Picture:
    """1 inside that outline, for a picture of this shape that is `scale` times smaller than the camera's."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [(outline_px(camera, beyond_in) / scale).clip(-1e5, 1e5).round().astype(np.int32)], 1)
    return mask


def sampled(picture: Picture, x_px: np.ndarray, y_px: np.ndarray) -> Picture:
    """The picture at these places. Its edge is repeated beyond it."""
    x, y = (np.ascontiguousarray(each, np.float32) for each in (x_px, y_px))
    return np.asarray(cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def warped(picture: Picture, source_px: Callable[[Floats], Floats], size_px: tuple[int, int]) -> Picture:
    """A picture of this size. `source_px` says where each of its pixels (N, 2) lies in the given one."""
    across, down = (np.arange(-1, side // _MESH_PX + 2) * _MESH_PX + (_MESH_PX - 1) / 2 for side in size_px)
    mesh = np.stack(np.meshgrid(across, down), axis=2)
    sources = np.nan_to_num(source_px(mesh.reshape(-1, 2))).clip(-1e4, 3e4).reshape(mesh.shape).astype(np.float32)
    fine = cv2.resize(sources, None, fx=_MESH_PX, fy=_MESH_PX)[_MESH_PX:, _MESH_PX:]
    return sampled(picture, *cv2.split(fine[: size_px[1], : size_px[0]]))


def seen_from(now: Calibration, picture: Picture, then: Calibration) -> Picture:
    """A picture as another pose would show it. It is true for the mat, and less so the higher a thing stands."""
    then = then.for_picture(picture)
    if _VIEWPOINT(then) == _VIEWPOINT(now):
        return picture
    return warped(picture, lambda pixels: then.pixels_from_table(now.table_from_pixels(pixels)), now.image_size_px)
