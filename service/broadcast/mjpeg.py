"""The camera's picture as MJPEG, for a program that cannot open the camera while we hold it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from service.broadcast.overlay import canvas_size
from service.broadcast.studio import Studio
from service.drawing.raster import Compositor
from service.live.camera import Camera
from service.live.jpegs import narrowed
from vision.pictures import Picture, encode_picture
from vision.sources import Source

MEDIA_TYPE = "multipart/x-mixed-replace; boundary=frame"
QUALITY = 85
# Without a new frame the last one is sent again this often, so that no player gives up on the stream.
REPEAT_S = 0.5
_BLACK = np.zeros((720, 1280, 3), np.uint8)


class MjpegStream:
    """One version of the picture. Each frame is encoded once for all who wait for it, and not at all for nobody."""

    def __init__(self, camera: Camera, studio: Studio, layer: bool, width_px: int) -> None:
        self._camera, self._studio, self._width_px = camera, studio, width_px
        self._compositor = Compositor() if layer else None
        # Its own thread, because it mostly waits, and the shared ones build what the overlays are sent.
        self._thread = ThreadPoolExecutor(1, "sharing")
        self._making: asyncio.Future[bytes] | None = None
        self._read: tuple[Source | None, int] = (None, 0)
        self._encoded: tuple[Picture | None, bytes] = (None, b"")

    async def parts(self, stopping: Callable[[], bool]) -> AsyncIterator[bytes]:
        """A viewer that falls behind rejoins at the next frame: nothing is kept for it."""
        while not stopping():
            if self._making is None or self._making.done():
                self._making = asyncio.get_running_loop().run_in_executor(self._thread, self._next_part)
            yield await asyncio.shield(self._making)

    def _next_part(self) -> bytes:
        picture = self._next_picture()
        if picture is not self._encoded[0] or self._compositor:
            shown = narrowed(picture, self._width_px)
            if self._compositor and picture is not _BLACK and (programme := self._studio.programme()).calibration:
                size, now = canvas_size(shown.shape[1] / shown.shape[0]), time.time()
                # The picture is live, so the rings on it are never delayed.
                scene = replace(self._studio.settings.scene(programme, self._studio.cues, size, now), delay_s=0)
                shown = self._compositor.composite(shown, scene.draw(["table"]), now)
            jpeg = encode_picture(shown, quality=QUALITY)
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self._encoded = picture, b"".join((head.encode(), jpeg, b"\r\n"))
        return self._encoded[1]

    def _next_picture(self) -> Picture:
        if (source := self._camera.source) is None:
            time.sleep(REPEAT_S)
            return _BLACK
        frame = source.wait(self._read[1] if source is self._read[0] else 0, REPEAT_S) or source.latest()
        if frame is None:
            return _BLACK
        self._read = source, frame.number
        return frame.picture
