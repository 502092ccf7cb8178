"""Keeping the calibration true when the camera is knocked."""

import math

import cv2

from calibration import Calibration
from calibration.bump import BumpWatch
from vision.evidence import CameraStatus
from vision.pictures import Picture

CHECK_S = 0.23
REFRESH_S = 60.0
RETRY_S = 0.4
GIVE_UP_S = 4.0
RETRY_WHEN_LOST_S = 2.0
TREMBLE_S = 0.35  # a camera that is back in place this soon was not bumped
SWING_S = 1.0
CALM_SHARE = 0.003  # of the plan in motion
SHAKING_SHARE = 0.15
BLURRED_SHARE = 0.6  # of the usual sharpness
LONGEST_HUNT_S = 3.0  # a blur that lasts longer is how the camera is


def pose_of(picture: Picture, like: Picture, calibration: Calibration) -> Calibration:
    """The pose from which a picture was taken, given another and its pose. If that cannot be told, the same pose."""
    watch = BumpWatch(calibration, like)
    found = watch.recover(picture) if watch.moved(picture) else None
    return found or calibration.for_picture(picture)


def _sharpness(picture: Picture) -> float:
    """The energy of the edges along a sample of rows, whatever the exposure."""
    rows = picture[::16, :, 1].copy()
    return float(cv2.norm(rows[:, 2:], rows[:, :-2], cv2.NORM_L2SQR) / rows.size / (cv2.mean(rows)[0] + 1) ** 2)


class Pose:
    def __init__(self, calibration: Calibration, picture: Picture, now_s: float) -> None:
        self.status = CameraStatus.OK
        self._watch = BumpWatch(calibration, picture)
        self._checked_s = self._tried_s = self._bumped_s = -math.inf
        self._refreshed_s = now_s
        self._doubts = 0  # checks in a row that found it moved
        self._shape, self._sharpness, self._sharp_s = picture.shape, _sharpness(picture), now_s

    @property
    def trusted(self) -> bool:
        return self.status in (CameraStatus.OK, CameraStatus.RECOVERED) and not self._doubts

    def is_blurred(self, picture: Picture, now_s: float) -> bool:
        """Whether the lens is hunting for focus."""
        sharpness = _sharpness(picture)
        if picture.shape != self._shape:
            self._shape, self._sharpness = picture.shape, sharpness
        if sharpness >= BLURRED_SHARE * self._sharpness:
            self._sharp_s = now_s
        elif now_s - self._sharp_s < LONGEST_HUNT_S:
            return True
        self._sharpness += 0.05 * (sharpness - self._sharpness)
        return False

    def step(self, picture: Picture, now_s: float, *, moving_share: float, urgent: bool) -> Calibration | None:
        """Give the new calibration if this picture brought one. `urgent` checks now, without waiting its turn."""
        if self.status in (CameraStatus.OK, CameraStatus.RECOVERED):
            self.status = CameraStatus.OK
            if urgent or self._doubts or now_s - self._checked_s >= CHECK_S:
                self._checked_s = now_s
                self._doubts = self._doubts + 1 if self._watch.moved(picture) else 0
                self._bumped_s = now_s if self._doubts == 1 else self._bumped_s
            if self._doubts > 1 and now_s - self._bumped_s >= TREMBLE_S:
                self.status, self._doubts = CameraStatus.BUMPED, 0
            return None
        if now_s - self._bumped_s >= GIVE_UP_S:
            self.status = CameraStatus.LOST
        wait_s = RETRY_WHEN_LOST_S if self.status is CameraStatus.LOST else RETRY_S
        # A mount swings for a moment. Motion that goes on longer is more likely an arm.
        calm_share = CALM_SHARE if now_s - self._bumped_s < SWING_S else SHAKING_SHARE
        if moving_share > calm_share or now_s - self._tried_s < wait_s:
            return None
        self._tried_s = now_s
        return self.recover(picture)

    def recover(self, picture: Picture) -> Calibration | None:
        """Settle the status by this picture alone, if it can be."""
        self._doubts = 0
        if not self._watch.moved(picture):
            self.status = CameraStatus.OK
            return None
        if (calibration := self._watch.recover(picture)) is not None:
            self.status = CameraStatus.RECOVERED
        return calibration

    def at_rest(self, picture: Picture, now_s: float) -> None:
        """Follow a table that changes over the hours."""
        if now_s - self._refreshed_s >= REFRESH_S:
            self._refreshed_s = now_s
            self._watch.refresh(picture)
