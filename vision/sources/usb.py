"""A camera plugged into this computer."""

import os
import threading
import time
from collections import defaultdict
from contextlib import ExitStack

import cv2
import numpy as np

from calibration.messages import Message
from vision.pictures import Picture
from vision.sources import devices, macos
from vision.sources.controls import Controls
from vision.sources.feed import Feed, FeedLost

USUAL_SIZES_PX = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_SLOWEST_FPS = 4.0  # on a table, pixels are worth more than frames
_TIMED_FRAMES = 2
_WAKING_TRIES = 5
_HANDOVER_S = 3.0

# DirectShow has one table of devices for the whole process, so closing an old capture would stop a new one too.
_in_use: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


class UsbFeed(Feed):
    kind = "camera"
    frozen_after_s = 5.0

    def __init__(self, wanted: str, camera: devices.CameraInfo | None, size_px: tuple[int, int] | None) -> None:
        super().__init__()
        self.identity = camera.identity if camera else wanted
        self.name = camera.name if camera else f"camera {wanted.removeprefix('camera:')}"
        self._size_px = size_px
        self._holding = ExitStack()
        self._capture = cv2.VideoCapture()
        self._controls = Controls()
        self._held: Picture | None = None

    def connect(self) -> None:
        camera = devices.find_camera(self.identity)  # its number may have changed on being plugged in again
        if camera is None:
            raise FeedLost(devices.missing_message(self.identity))
        self.identity = camera.identity
        if not _in_use[camera.index].acquire(timeout=_HANDOVER_S):
            raise FeedLost(_why_not(camera))
        self._holding.callback(_in_use[camera.index].release)
        self._capture = cv2.VideoCapture(camera.index, devices.BACKEND)
        self._holding.callback(self._capture.release)
        if not self._capture.isOpened():
            raise FeedLost(_why_not(camera))
        too_slow = set()
        for size_px in self._sizes_to_try(camera):
            self._ask_for(size_px)  # a driver answers with the nearest size that it has, in any format
            if not any(self._next() or self.stopping.wait(0.1) for _ in range(_WAKING_TRIES)):
                raise FeedLost(_why_not(camera))
            if self.stopping.is_set() or (self._size_now() not in too_slow and self._is_fast_enough()):
                break
            too_slow.add(self._size_now())
        self._controls.begin(self._capture, time.monotonic())
        self._holding.callback(self._controls.end)

    def grab(self) -> bool:
        if not self._next():
            raise FeedLost(
                "{name} has stopped sending pictures: check its cable",
                "{name} n'envoie plus d'images : vérifiez son câble",
                name=self.name,
            )
        return True

    def picture(self) -> Picture | None:
        picture = self._retrieve() if self._held is None else self._held
        if picture is not None:
            self._controls.watch(picture, time.monotonic())
        return picture

    def disconnect(self) -> None:
        self._holding.close()

    def _sizes_to_try(self, camera: devices.CameraInfo) -> tuple[tuple[int, int], ...]:
        if self._size_px:
            return (self._size_px,)
        # OBS's camera opens at the size of its canvas, and would stretch that to any other.
        return (self._size_now(),) if "virtual" in camera.name.casefold() else USUAL_SIZES_PX

    def _ask_for(self, size_px: tuple[int, int]) -> None:
        # V4L2 wants the format before the size, and DirectShow forgets it whenever the size or the rate is set.
        if devices.BACKEND != cv2.CAP_DSHOW:
            self._capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
        self._capture.set(cv2.CAP_PROP_FPS, 30)
        self._capture.set(cv2.CAP_PROP_FOURCC, _MJPG)

    def _size_now(self) -> tuple[int, int]:
        return int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def _is_fast_enough(self) -> bool:
        """Large uncompressed frames crawl over USB 2. They are timed, as DirectShow reports the rate that was asked."""
        if self._capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            return True
        started = time.monotonic()
        arrived = sum(self._next() for _ in range(_TIMED_FRAMES))
        return arrived >= _SLOWEST_FPS * (time.monotonic() - started)

    def _next(self) -> bool:
        if not self._capture.grab():
            return False
        if devices.BACKEND != cv2.CAP_DSHOW:
            return True
        self._held = self._retrieve()  # DirectShow's grab returns at once: only retrieving waits for a frame
        return self._held is not None

    def _retrieve(self) -> Picture | None:
        done, picture = self._capture.retrieve()
        return np.asarray(picture, dtype=np.uint8) if done else None


def _why_not(camera: devices.CameraInfo) -> str:
    if devices.BACKEND == cv2.CAP_AVFOUNDATION and (problem := macos.permission_problem()):
        return problem
    if camera.device and os.path.exists(camera.device) and not os.access(camera.device, os.R_OK | os.W_OK):  # noqa: PTH110
        return Message(
            "you may not use {name} ({device}): run `sudo usermod -aG video $USER`, then log in again",
            "vous n'avez pas accès à {name} ({device}) : lancez `sudo usermod -aG video $USER`, puis rouvrez "
            "votre session",
            name=camera.name,
            device=camera.device,
        )
    privacy = (
        ""
        if devices.BACKEND != cv2.CAP_DSHOW
        else Message(
            " Also check that the system's privacy settings allow the camera.",
            " Vérifiez aussi que les réglages de confidentialité du système autorisent la caméra.",
        )
    )
    return Message(
        "{name} is busy: another program, such as OBS, is using it. Close that program and give OBS "
        "Tapeless's own feed, or start OBS's virtual camera and choose that here.{privacy}",
        "{name} sert déjà à un autre programme, comme OBS. Fermez-le et donnez à OBS le flux de Tapeless, "
        "ou lancez la caméra virtuelle d'OBS et choisissez-la ici.{privacy}",
        name=camera.name,
        privacy=privacy,
    )
