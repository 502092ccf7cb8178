"""A capture thread that keeps only the newest frame, and reconnects for as long as it is open."""

import atexit
import logging
import threading
import time
import weakref
from collections import deque
from contextlib import AbstractContextManager
from dataclasses import dataclass

from calibration.messages import Message
from vision.errors import VisionError
from vision.pictures import Picture
from vision.sources import health
from vision.sources.addresses import without_password
from vision.sources.feed import Feed, FeedLost
from vision.sources.frames import Frame, SourceState, SourceStatus

_log = logging.getLogger(__name__)
_RATE_WINDOW_S = 3.0
_MOST_DAMAGED_IN_A_ROW = 30


@dataclass(frozen=True)
class Patience:
    first_retry_s: float = 0.25
    longest_retry_s: float = 4.0
    network_s: float = 6.0  # to connect, and for each read
    fault_s: float = 20.0  # of black or frozen frames, before connecting afresh
    unread_frame_s: float = 0.1  # a frame that nobody took is replaced only this often, which spares decoding


class Source(AbstractContextManager["Source"]):
    """Starts at once and opens in the background. Any thread may read it."""

    def __init__(self, feed: Feed, patience: Patience = Patience()) -> None:
        self.kind, self.name = feed.kind, feed.name
        self._feed, self._patience = feed, patience
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._taken = False
        self._state, self._message = SourceState.OPENING, ""
        self._size_px: tuple[int, int] | None = None
        self._started_at = self._published_at = self._decoded_at = time.monotonic()
        self._arrivals: deque[float] = deque(maxlen=512)
        self._count = 0
        self._freeze = health.FreezeWatch()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        _running.add(self)
        self._thread.start()

    @property
    def identity(self) -> str:
        """The same for the same camera on another day, and free of passwords."""
        return self._feed.identity

    @property
    def paused(self) -> bool:
        """A paused video repeats its frame, as a camera over a still table would."""
        return self._feed.paused

    @paused.setter
    def paused(self, wanted: bool) -> None:
        self._feed.paused = wanted

    def latest(self) -> Frame | None:
        with self._changed:
            self._taken = True
            return self._frame

    def wait(self, after: int = 0, timeout_s: float = 1.0) -> Frame | None:
        """The newest frame once its number is above `after`, or None if none comes in time."""
        with self._changed:
            self._taken = True
            self._changed.wait_for(lambda: self._has_newer(after) or self._state is SourceState.CLOSED, timeout_s)
            return self.latest() if self._has_newer(after) else None

    def status(self) -> SourceStatus:
        with self._changed:
            now, state, message = time.monotonic(), self._state, self._message
            age_s = None if self._frame is None else now - self._published_at
            recent = [at for at in self._arrivals if now - at < _RATE_WINDOW_S]
            fps = (len(recent) - 1) / (recent[-1] - recent[0]) if len(recent) > 1 and recent[-1] > recent[0] else None
            limit_s = self._feed.stalled_after_s
            if state is SourceState.LIVE and limit_s is not None and age_s is not None and age_s > limit_s:
                state, message = (
                    SourceState.STALLED,
                    Message("{name} has stopped sending pictures", "{name} n'envoie plus d'images", name=self.name),
                )
            return SourceStatus(state, message, age_s, self._size_px, fps)

    def close(self, timeout_s: float = 2.0) -> None:
        """Let go of the camera. A read that is stuck ends by itself a few seconds later."""
        self._feed.interrupt()
        self._set(SourceState.CLOSED, "")
        if threading.current_thread() is not self._thread:
            self._thread.join(timeout_s)

    def __exit__(self, *_: object) -> None:
        self.close()

    def _has_newer(self, number: int) -> bool:
        return self._frame is not None and self._frame.number > number

    def _run(self) -> None:
        retry_s = self._patience.first_retry_s
        while not self._feed.stopping.is_set():
            before = self._frame
            try:
                self._connect_and_read()
                self._set(SourceState.ENDED, Message("{name} has ended", "{name} : lecture terminée", name=self.name))
                return
            except _LastingFault:
                pass
            except (FeedLost, VisionError) as error:
                self._set(SourceState.RECONNECTING, error.message)
            except Exception as error:  # a driver may raise anything, and the game must outlive it
                self._set(
                    SourceState.RECONNECTING,
                    Message(
                        "{name} failed: {why}",
                        "{name} est en panne ({why})",
                        name=self.name,
                        why=f"{type(error).__name__}: {error}",
                    ),
                )
            if self._frame is not before:
                retry_s = self._patience.first_retry_s
            self._feed.stopping.wait(retry_s)
            retry_s = min(2 * retry_s, self._patience.longest_retry_s)

    def _connect_and_read(self) -> None:
        try:
            self._feed.connect()
            good_at, damaged = time.monotonic(), 0
            while not self._feed.stopping.is_set() and self._feed.grab():
                now = time.monotonic()
                with self._changed:
                    self._arrivals.append(now)
                    self._count += 1
                    if not self._taken and now - self._decoded_at < self._patience.unread_frame_s and self._frame:
                        continue
                picture, self._decoded_at = self._feed.picture(), now
                damaged = damaged + 1 if picture is None else 0
                if damaged > _MOST_DAMAGED_IN_A_ROW:
                    raise FeedLost("{name} sends damaged pictures", "{name} envoie des images abîmées", name=self.name)
                if picture is not None and self._publish(picture, now):
                    good_at = now
                elif self._feed.frozen_after_s is not None and now - good_at > self._patience.fault_s:
                    raise _LastingFault
        finally:
            self._feed.disconnect()

    def _publish(self, picture: Picture, now: float) -> bool:
        self._size_px = picture.shape[1], picture.shape[0]
        pixels, limit_s = health.sample(picture), self._feed.frozen_after_s
        if self._feed.can_be_black and health.is_blank(pixels):
            self._set(
                SourceState.BLACK,
                Message(
                    "{name} shows a blank picture: check its cover and the lights",
                    "{name} montre une image vide : vérifiez son cache et l'éclairage",
                    name=self.name,
                ),
            )
            return False
        if limit_s is not None and self._freeze.unchanged_for_s(pixels, now) > limit_s:
            self._set(
                SourceState.FROZEN,
                Message(
                    "{name} is frozen: it sends the same picture again and again",
                    "{name} envoie toujours la même image",
                    name=self.name,
                ),
            )
            return False
        own_s = self._feed.time_s()
        with self._changed:
            self._frame = Frame(picture, now - self._started_at if own_s is None else own_s, self._count)
            self._published_at, self._taken = now, False
            self._set(SourceState.LIVE, "")
        return True

    def _set(self, state: SourceState, message: str) -> None:
        message = without_password(message)
        with self._changed:
            if self._state is SourceState.CLOSED:
                return
            if (state, message) != (self._state, self._message):
                _log.info("%s", message or f"{self.name} is {state}")
            self._state, self._message = state, message
            self._changed.notify_all()


class _LastingFault(Exception):  # noqa: N818
    """Black or frozen for so long that connecting afresh is worth a try. The state stays as it is meanwhile."""


_running: weakref.WeakSet[Source] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    # A thread that is still inside OpenCV when Python ends aborts the process.
    for source in list(_running):
        source.close(timeout_s=15)
