"""From pictures to evidence: which frames are looked at, on what clock, and by which observer."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from calibration import Calibration, CalibrationError
from calibration.images import seen_from
from calibration.relocation import MatMap
from vision import params
from vision.detector import Detector
from vision.errors import VisionError
from vision.evidence import Evidence, Hints
from vision.observer.flat import flat_table
from vision.observer.observer import Observer
from vision.observer.pose import pose_of
from vision.observer.view import Backdrop, Finder, MakeFinder
from vision.pictures import Picture, no_longer_than
from vision.stopwatch import Stopwatch


class FrontEnd:
    def __init__(
        self,
        hints: Hints,
        empty: Picture | None,
        terrain: Picture | None,
        make_finder: MakeFinder | None,
        stopwatch: Stopwatch,
    ) -> None:
        self.hints = hints  # replaced whole, from any thread
        self._set_up, self._make_finder, self._stopwatch = (empty, terrain), make_finder, stopwatch
        self._check_shape(hints.calibration)
        self._set_up_pose = hints.calibration
        self._observer: Observer | None = None
        self._mat: MatMap | None = None
        self._fed_s: float | None = None
        self._clock_s = 0.0

    def recalibrate(self, calibration: Calibration) -> None:
        self._check_shape(calibration)
        self.hints = replace(self.hints, calibration=copy.copy(calibration))  # a new one starts a new observer
        self._set_up_pose, self._mat = calibration, None

    def wants(self, t_s: float) -> bool:
        idle = self._observer and self._observer.idle
        every_s = params.IDLE_FRAME_EVERY_S if idle else params.FRAME_EVERY_S
        return self._fed_s is None or not 0 <= t_s - self._fed_s < every_s

    def observe(self, picture: Picture, t_s: float, still: bool) -> Evidence | None:
        if not (still or self.wants(t_s)):
            return None
        hints, observer = self.hints, self._observer
        if not self._admit(picture, t_s, hints.calibration):
            if still:
                raise VisionError(
                    "the picture is blank: is the lens covered, or the room dark?",
                    "l'image est vide : l'objectif est-il couvert, ou la pièce sombre ?",
                )
            return None
        if observer is None or observer.hints.calibration is not hints.calibration:
            # The camera may have been knocked since the set-up pictures were taken.
            set_up = self._backdrops(lambda before: pose_of(before, picture, hints.calibration))
            self._observer = Observer(hints, self.finder, set_up, picture, self._clock_s, self._stopwatch)
            return self._observer.evidence(t_s, final=True)
        (observer.photo if still else observer.step)(hints, picture, self._clock_s)
        return observer.evidence(t_s, final=still)

    def observe_snap(self, picture: Picture, t_s: float, pose: Calibration | None) -> Evidence:
        _check_frame(picture, t_s)
        picture = no_longer_than(picture, params.LONGEST_SNAP_PX)
        pose = pose.for_picture(picture) if pose else self._locate(picture)
        self._clock_s, self._observer = self._clock_s + params.SNAPS_APART_S, None
        set_up = self._backdrops(lambda before: self._set_up_pose.for_picture(before))
        # The players' word is older than this photograph, so it is weighed like any other last place.
        hints, finder = replace(self.hints, calibration=pose, confirmed=()), partial(self.finder, hand_held=True)
        observer = Observer(hints, finder, set_up, picture, self._clock_s, self._stopwatch)
        return observer.evidence(t_s, final=True)

    def _locate(self, picture: Picture) -> Calibration:
        with self._stopwatch.stage("locating"):
            mat = self._mat or MatMap(self._set_up_pose, next(p for p in (*self._set_up, picture) if p is not None))
            pose, self._mat = mat.locate(picture), mat
        return pose

    def _backdrops(self, pose_for: Callable[[Picture], Calibration]) -> tuple[Backdrop | None, Backdrop | None]:
        empty, terrain = (None if each is None else Backdrop(each, pose_for(each)) for each in self._set_up)
        return empty, terrain

    def finder(self, pose: Calibration, *, hand_held: bool = False) -> Finder:
        hints, (empty, terrain) = self.hints, self._set_up
        if self._make_finder:
            return self._make_finder(pose, hints.layout)
        detector = partial(Detector, pose, layout=hints.layout, base_sizes_mm=hints.base_sizes_mm)
        if not hand_held:
            return detector(empty=empty, terrain=terrain)
        if empty is not None:
            empty = seen_from(pose, flat_table(empty, terrain, self._set_up_pose, hints.layout), self._set_up_pose)
        return detector(empty=empty, second_looks=6)  # no later frame will give a doubtful miniature another

    def _check_shape(self, calibration: Calibration) -> None:
        for name, picture in zip(("empty mat", "terrain"), self._set_up, strict=True):
            try:
                if picture is not None:
                    calibration.for_picture(picture)
            except CalibrationError as error:
                raise VisionError(
                    "the picture of the {name} is not from the calibrated camera: {error}",
                    "l'image de référence ({name}) ne vient pas de la caméra étalonnée : {error}",
                    name=name,
                    error=error,
                ) from error

    def _admit(self, picture: Picture, t_s: float, calibration: Calibration) -> bool:
        """Move our clock on to this frame, unless it is blank: a fault of the camera is never an empty table."""
        _check_frame(picture, t_s)
        if (size := (picture.shape[1], picture.shape[0])) != calibration.image_size_px:
            calibration.for_size(*size)  # refuses another shape before anything is changed
        step_s = params.FRAME_EVERY_S if self._fed_s is None or t_s <= self._fed_s else t_s - self._fed_s
        self._fed_s = t_s
        if cv2.meanStdDev(np.ascontiguousarray(picture[::32, ::32]))[1].max() < params.BLANK_SPREAD:
            return False
        self._clock_s += min(step_s, params.LONGEST_STEP_S)
        return True


def _check_frame(picture: Picture, t_s: float) -> None:
    if picture.ndim != 3 or picture.shape[2] != 3 or picture.dtype != np.uint8 or not picture.size:
        raise VisionError(f"a frame must be 8-bit BGR, and this one is {picture.dtype} of shape {picture.shape}")
    if not math.isfinite(t_s):
        raise VisionError(f"a frame's time must be a number of seconds, not {t_s}")
