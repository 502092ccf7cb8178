"""Frames as JPEG: for pages, and for the game's file."""

import json
import threading

import cv2
import numpy as np

from calibration import Calibration
from calibration.images import seen_from
from service.storage.games import CalibratedPicture
from vision.pictures import Picture, decode_picture, encode_picture
from vision.sources import Frame

# Requests are rounded up to these, so that pages of similar size share one encoding.
WIDTHS_PX = (640, 1280, 1920, 4096, 8192)
MOMENT_WIDTH_PX = 1280


class JpegCache:
    """The newest frame, encoded once at each width for however many pages ask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._frame: Frame | None = None
        self._by_width: dict[int, bytes] = {}

    def get(self, frame: Frame, least_width_px: int) -> bytes:
        width_px = served_width_px(frame.picture, least_width_px)
        with self._lock:
            if frame is not self._frame:
                self._frame, self._by_width = frame, {}
            if width_px not in self._by_width:
                self._by_width[width_px] = encode_picture(narrowed(frame.picture, width_px), quality=82)
            return self._by_width[width_px]


def served_width_px(picture: Picture, least_width_px: int) -> int:
    return min(int(picture.shape[1]), next((w for w in WIDTHS_PX if w >= least_width_px), WIDTHS_PX[-1]))


def encode_moment(picture: Picture, calibration: Calibration) -> CalibratedPicture:
    jpeg = encode_picture(narrowed(picture, MOMENT_WIDTH_PX), quality=72)
    return CalibratedPicture(jpeg, json.dumps(calibration.to_json()))


def encode_setup_picture(picture: Picture, calibration: Calibration) -> CalibratedPicture:
    return CalibratedPicture(encode_picture(picture, quality=96), json.dumps(calibration.to_json()))


def warped_to(now: Calibration, stored: CalibratedPicture | None) -> Picture | None:
    """A set-up picture, moved to where the camera looks now. None if it is of another camera or table."""
    if stored is None:
        return None
    then = Calibration.from_json(stored.calibration)
    if (then.camera_id, then.table_in) != (now.camera_id, now.table_in):
        return None
    return seen_from(now, decode_picture(stored.jpeg), then)


def narrowed(picture: Picture, width_px: int) -> Picture:
    if picture.shape[1] <= width_px:
        return picture
    size = (width_px, max(1, round(picture.shape[0] * width_px / picture.shape[1])))
    smooth = cv2.INTER_AREA if picture.shape[1] >= 2 * width_px else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, size, interpolation=smooth), np.uint8)
