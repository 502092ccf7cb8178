"""The live broadcast: the producer's settings and cues, and the programme now and for the last minute."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rules_core.text import say
from service.broadcast.cues import Cue, CueType, append_cue, apply_cue, last_move
from service.broadcast.director import Director, GameMoment
from service.broadcast.feed import FeedState, feed_state_of
from service.broadcast.programme import Cues, Programme, Stroke
from service.broadcast.round_summary import last_round_end
from service.broadcast.settings import LONGEST_DELAY_S, OverlaySettings
from service.errors import ConflictError
from service.hall.tables import TableRow
from service.live.history import recent_moves
from service.live.hub import Hub
from service.live.runtime import Runtime
from service.storage.settings import read_settings, write_settings

_FRESH_S = 1.0
# A longer gap between two programmes is a time when no source was open.
_GAP_S = 3.0


class Studio:
    """Any thread may use it."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._lock = runtime, threading.RLock()
        what = say("the overlay's settings", "les réglages de l’habillage")
        self.settings, self.cues = read_settings(runtime.library, "overlay", OverlaySettings, what), Cues()
        self._director = Director(runtime.session.game_id, runtime.answers)
        self._history: deque[Programme] = deque()
        self._recalled = lru_cache(16)(self._recall)
        self._stale = True
        self.on_change: list[Callable[[], None]] = []
        self.other_tables: Callable[[], Sequence[TableRow]] = tuple
        self.feed: Hub[FeedState] = Hub(lambda: feed_state_of(runtime.snapshot()))
        runtime.hub.subscribers += [self._changed, self.feed.changed]
        runtime.on_focus = lambda asked: append_cue(
            self.cue_sheet, Cue(at=time.time(), type="measure", questions=asked)
        )

    @property
    def cue_sheet(self) -> Path:
        return self._runtime.library.folder / "cues" / f"{self._runtime.session.game_id}.jsonl"

    def programme(self, delay_s: float = 0) -> Programme:
        """As it was that long ago. Cheap enough to ask for at every frame."""
        with self._lock:
            history = self._history
            if self._stale or not history or not 0 <= time.time() - history[-1].time < _FRESH_S:
                history.append(self._directed())
                while history[0].time < history[-1].time - LONGEST_DELAY_S - _GAP_S:
                    history.popleft()
            newest, due = history[-1], time.time() - delay_s
            kept = next((each for each in reversed(history) if each.time <= due), None)
            if kept and (kept is newest or due - kept.time < _GAP_S):
                return kept
            recalled = self._recalled(self._director.game_id, self._events_until(due))
            return replace(recalled, calibration=newest.calibration, paused=newest.paused, off_camera=newest.off_camera)

    def change(self, changed: Callable[[OverlaySettings], OverlaySettings]) -> OverlaySettings:
        with self._lock:
            settings = changed(self.settings)
            write_settings(self._runtime.library, "overlay", settings)
            self.settings = settings
        self._changed()
        return settings

    def cue(self, kind: CueType, stroke: Stroke | None = None) -> None:
        """It is about the game as the audience has it, which the delay holds back."""
        cue = Cue(at=time.time(), type=kind, stroke=stroke)
        session, delay_s = self._runtime.session, self.settings.delay_s
        with self._lock:
            self._follow_game(session.game_id)
            looks_back = delay_s and kind in ("replay", "summary")
            game = session.rewound(self._events_until(cue.at - delay_s)) if looks_back else session.game
            if kind == "replay" and last_move(game) is None:
                raise ConflictError(
                    "no model has moved on air yet, so there is nothing to replay",
                    "aucune figurine n’a encore bougé à l’antenne : rien à revoir",
                )
            if kind == "summary" and last_round_end(game) is None:
                raise ConflictError(
                    "no round has ended yet, so there is no summary", "aucun round n’est fini : pas encore de bilan"
                )
            self.cues = apply_cue(self.cues, cue, game)
            append_cue(self.cue_sheet, cue)
        self._changed()

    def _directed(self) -> Programme:
        self._stale = False
        live = self._runtime.snapshot()
        self._follow_game(live.game_id)
        moment = GameMoment(
            live.game,
            live.time,
            live.moves,
            calibration=self._runtime.camera.calibration_or_none(),
            paused=live.paused,
            busy=live.camera.busy,
            unseen=live.presence,
            focus=live.focus,
        )
        programme = self._director.programme(moment, with_area="area" not in self.settings.hidden)
        return replace(programme, off_camera=live.off_camera)

    def _events_until(self, moment: float) -> int:
        return next((event.number for event in reversed(self._runtime.session.game.events) if event.at <= moment), 1)

    def _recall(self, game_id: str, event_number: int) -> Programme:
        """From the game's record, for a moment at which nobody was watching."""
        game = self._runtime.session.rewound(event_number)
        return Director(game_id, self._runtime.answers).programme(
            GameMoment(game, game.events[-1].at, recent_moves(game))
        )

    def _follow_game(self, game_id: str) -> None:
        if game_id != self._director.game_id:
            self._director, self.cues = Director(game_id, self._runtime.answers), Cues()

    def _changed(self) -> None:
        # No lock: the game's writer calls this while it holds its own, which `programme` takes after ours.
        self._stale = True
        for listener in self.on_change:
            listener()
