"""Feeds with no camera behind them: a video at its own pace, and pictures drawn on demand."""

import time
from collections.abc import Callable
from pathlib import Path

from vision.pictures import Picture
from vision.sources.feed import Feed
from vision.sources.video import VideoFile

_MOST_LAG_S = 0.5
_PAUSED_FRAME_S = 0.1


class VideoFeed(Feed):
    kind = "video"
    stalled_after_s = None  # a variable-rate recording may hold one frame for long

    def __init__(self, path: Path, loop: bool) -> None:
        super().__init__()
        self.name, self.identity = path.name, f"video:{path.resolve()}"
        self._path, self._loop = path, loop
        self._video = VideoFile(path)
        self._played_s = self._t_s = 0.0
        self._zero_at = time.monotonic()

    def connect(self) -> None:
        if self._video.number:
            self._video.close()
            self._video = VideoFile(self._path)
            self._played_s = self._t_s + 1 / self._video.fps

    def grab(self) -> bool:
        if self.paused and self._video.number:
            # Time goes on, so that what is in the frame can settle.
            self._played_s += _PAUSED_FRAME_S
            self._t_s += _PAUSED_FRAME_S
        elif not self._advance():
            return False
        # On a machine that cannot keep up, play slowly; racing afterwards would skip moves.
        self._zero_at = max(self._zero_at, time.monotonic() - self._t_s - _MOST_LAG_S)
        self.stopping.wait(self._zero_at + self._t_s - time.monotonic())
        return True

    def _advance(self) -> bool:
        t_s = self._video.grab()
        if t_s is None and self._loop:
            self.connect()
            t_s = self._video.grab()
        if t_s is None:
            return False
        self._t_s = self._played_s + t_s
        return True

    def picture(self) -> Picture:
        return self._video.picture()

    def time_s(self) -> float:
        return self._t_s

    def disconnect(self) -> None:
        self._video.close()


class DrawnFeed(Feed):
    can_be_black = False
    stalled_after_s = None

    def __init__(self, draw: Callable[[float], Picture], kind: str, name: str, fps: float) -> None:
        super().__init__()
        self.kind, self.name, self.identity = kind, name, f"{kind}:{name}"
        self._draw, self._period_s = draw, 1 / fps
        self._t_s = 0.0
        self._drawn_at: float | None = None

    def grab(self) -> bool:
        if self._drawn_at is None:
            self._drawn_at = time.monotonic()
            return True
        self.stopping.wait(self._drawn_at + self._period_s - time.monotonic())
        now = time.monotonic()
        self._t_s += min(now - self._drawn_at, self._period_s + _MOST_LAG_S)
        self._drawn_at = now
        return True

    def picture(self) -> Picture:
        return self._draw(self._t_s)

    def time_s(self) -> float:
        return self._t_s
