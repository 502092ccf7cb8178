"""Telling every listener about changes, at each one's own pace."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

HEARTBEAT_S = 2.0

Value = TypeVar("Value", bound=BaseModel)


@dataclass(frozen=True)
class Edition(Generic[Value]):
    value: Value
    json: str


class Hub(Generic[Value]):
    """Builds the latest value once for all listeners. Nothing is queued: a slow listener just skips ahead."""

    def __init__(self, build: Callable[[], Value], heartbeat_s: Callable[[], float] = lambda: HEARTBEAT_S) -> None:
        self.subscribers: list[Callable[[], None]] = []  # told of each change too, on its thread
        self._build, self._heartbeat_s = build, heartbeat_s
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed = asyncio.Event()
        self._building: asyncio.Task[Edition[Value]] | None = None
        self._built_at = 0.0

    def changed(self) -> None:
        """May be called from any thread."""
        for subscriber in self.subscribers:
            subscriber()
        if self._loop:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._wake)

    async def follow(self) -> AsyncIterator[Edition[Value]]:
        """The value now, then after each change, and at every heartbeat in any case."""
        self._loop = loop = asyncio.get_running_loop()
        while True:
            changed, heartbeat_s = self._changed, self._heartbeat_s()
            if not self._building or (self._building.done() and loop.time() - self._built_at > heartbeat_s / 2):
                self._building, self._built_at = loop.create_task(asyncio.to_thread(self._edition)), loop.time()
            yield await asyncio.shield(self._building)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(heartbeat_s):
                    await changed.wait()

    def _wake(self) -> None:
        self._building = None
        self._changed.set()
        self._changed = asyncio.Event()

    def _edition(self) -> Edition[Value]:
        value = self._build()
        return Edition(value, value.model_dump_json())
