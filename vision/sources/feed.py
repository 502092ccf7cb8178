"""What the capture thread needs from each kind of camera."""

import threading
from abc import ABC, abstractmethod

from calibration.messages import MessageError
from vision.pictures import Picture


class FeedLost(MessageError):  # noqa: N818
    """The connection failed or broke, and is worth trying again. The message names the cause for a user."""


class Feed(ABC):
    """Every method but `interrupt` is called from the capture thread alone."""

    kind: str
    name: str
    identity: str
    can_be_black = True
    frozen_after_s: float | None = None  # None where a picture may rightly never change
    stalled_after_s: float | None = 2.0
    paused = False  # only a recording heeds it, and any thread may set it

    def __init__(self) -> None:
        self.stopping = threading.Event()

    def connect(self) -> None:  # noqa: B027
        """Not every feed has something to connect to."""

    @abstractmethod
    def grab(self) -> bool:
        """Wait for the next frame. False at a natural end."""

    @abstractmethod
    def picture(self) -> Picture | None:
        """Decode the grabbed frame. None if this one is damaged."""

    def disconnect(self) -> None:  # noqa: B027
        """Also called after a `connect` that failed."""

    def time_s(self) -> float | None:
        """The grabbed frame's own timestamp, where that is better than the time of its arrival."""
        return None

    def interrupt(self) -> None:
        self.stopping.set()
