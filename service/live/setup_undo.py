"""Undo for the parts of a set-up that are not in the game's record: the camera, its pictures, and what is saved."""

import itertools
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel

from rules_core.text import Text, say
from service.errors import ConflictError
from service.live.game_session import GameSession

MOST_KEPT = 20  # each may hold a photograph


class SetupChange(BaseModel):
    id: int
    what: Text
    operator_only: bool


@dataclass(frozen=True)
class _Entry:
    shown: SetupChange
    after_event: int
    undo: Callable[[], None]


class SetupUndo:
    """They take turns with the game's own Undo, newest first, and last until Tapeless stops or the game is left."""

    def __init__(self, session: GameSession, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._session, self._ids, self._lock = session, itertools.count(1), threading.Lock()
        self._stack: deque[_Entry] = deque(maxlen=MOST_KEPT)

    def add(self, what: Text, undo: Callable[[], None], operator_only: bool = False) -> None:
        shown = SetupChange(id=next(self._ids), what=what, operator_only=operator_only)
        self._stack.append(_Entry(shown, self._session.game.undoable or 0, undo))
        self._on_change()

    def newest(self) -> SetupChange | None:
        """None if there is none, or if an action of the game is newer."""
        last = next(reversed(self._stack.copy()), None)
        return last.shown if last and last.after_event >= (self._session.game.undoable or 0) else None

    def undo(self, change_id: int) -> Text:
        with self._lock:
            if (newest := self.newest()) is None or newest.id != change_id:
                raise ConflictError(
                    "that is no longer the last change to the set-up",
                    "ce n'est plus la dernière modification de la préparation",
                )
            last = self._stack.pop()
            try:
                last.undo()
            except BaseException:
                self._stack.append(last)
                raise
        self._on_change()
        return say("Undone: {what}", "Annulé : {what}", what=newest.what)

    def clear(self) -> None:
        self._stack.clear()
