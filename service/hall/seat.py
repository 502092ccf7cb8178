"""A table's seat in the hall. It tells the broker about the game, and what it hears back is only ever shown."""

import logging
import secrets
import threading
import time
from collections import deque
from typing import Any

from pydantic import BaseModel, Field

from rules_core.game import Game
from rules_core.questions.control import Control
from rules_core.text import say
from service.hall import broker
from service.hall.broker import Broker, BrokerAddress, Delivery
from service.hall.calls import JudgeCall, JudgeCalls
from service.hall.reporting import result_of, scoresheet_of
from service.hall.tables import TableList, TableRow
from service.hall.topics import (
    MOST_RESULTS,
    Attendance,
    CallNotice,
    ClockReading,
    GameResult,
    RecentResults,
    RoundTimer,
    TableReport,
)
from service.live.hub import Hub
from service.live.runtime import Runtime
from service.live.snapshot import CONTROL
from service.storage.settings import read_settings, write_settings

# An older result or timer is another event's.
RECENT_S = 20 * 3600
_LEAST_GAP_S = 0.1

_log = logging.getLogger(__name__)


class SeatView(BaseModel):
    """What a table's pages show of the hall."""

    name: str
    connected: bool
    clash: bool = Field(description="Another table has the same name.")
    timer: RoundTimer | None
    calls: list[JudgeCall]


class _StoredResults(BaseModel):
    results: tuple[GameResult, ...] = ()


class Seat:
    def __init__(self, runtime: Runtime, address: BrokerAddress, name: str, url: str) -> None:
        self._runtime, self._name, self._url, self._run = runtime, name, url, secrets.token_hex(4)
        self._due, self._closing = threading.Event(), threading.Event()
        self.hub = Hub(self.view)
        self.calls = JudgeCalls(runtime, self._changed)
        what = say("this table's results", "les résultats de cette table")
        self._results = read_settings(runtime.library, "hall-results", _StoredResults, what).results
        self._games: deque[Game] = deque([runtime.session.game])  # each may hold a result
        self._last_game = runtime.session.game
        self._timer: Delivery[RoundTimer] | None = None
        self._broker = Broker(address, self._changed)
        self._broker.follow(RoundTimer, self._hear_timer)
        self._same_name, self._clash = TableList(self._check_name), False
        self._same_name.follow(self._broker, name)
        self._others: TableList | None = None
        runtime.hub.subscribers.append(self._notice_game)
        self._broker.start(will=Attendance(**self._header(), online=False))
        self._thread = threading.Thread(target=self._keep_publishing, name="hall", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._due.set()
        self._thread.join()
        self._broker.publish(Attendance(**self._header(), online=False))
        self._broker.close()

    def view(self) -> SeatView:
        heard = self._timer
        return SeatView(
            name=self._name,
            connected=self._broker.connected,
            clash=len(self._same_name.rows()) > 1,
            timer=heard.message.after(heard.age_s) if heard and heard.age_s < RECENT_S else None,
            calls=self.calls.current(),
        )

    def other_tables(self) -> list[TableRow]:
        """They are followed only from the first call: if every table listened to every other, the Wi-Fi would fill."""
        if self._others is None:
            self._others = TableList()
            self._others.follow(self._broker)
        return [row for row in self._others.rows() if row.name != self._name]

    def _changed(self) -> None:
        self._due.set()
        self.hub.changed()

    def _notice_game(self) -> None:
        """On the thread of whatever changed, which may hold the game's lock."""
        if (game := self._runtime.session.game) is not self._last_game:
            self._last_game = game
            self._games.append(game)
            self._due.set()

    def _hear_timer(self, delivery: Delivery[RoundTimer]) -> None:
        self._timer = delivery
        self.hub.changed()

    def _check_name(self) -> None:
        runs = [row.run for row in self._same_name.rows() if row.online]
        if runs and self._run not in runs:
            self._due.set()  # or else the hall would take the newcomer for this table, restarted
        if (clash := len(runs) > 1) and not self._clash:
            _log.warning("Another table is called %s too. Start one of them with another --table-name.", self._name)
        self._clash = clash
        self.hub.changed()

    def _keep_publishing(self) -> None:
        while True:
            self._due.wait(broker.REPEAT_S)
            closing = self._closing.is_set()
            self._due.clear()
            try:
                self._publish()
            except Exception:
                _log.exception("the hall could not be told about this game")
            if closing:
                return
            self._closing.wait(_LEAST_GAP_S)

    def _publish(self) -> None:
        while self._games:
            self._note_result(self._games.popleft())
        if not self._broker.connected:
            return
        recent = tuple(each for each in self._results if time.time() - each.finished_at < RECENT_S)
        self._broker.publish(
            Attendance(**self._header(), online=True),
            self._report(self._runtime.session.game),
            RecentResults(**self._header(), results=recent),
        )

    def _note_result(self, game: Game) -> None:
        result = result_of(game, self._runtime.answers) if game.stage == "over" or game.events[-1].undoes else None
        if result and result not in self._results and abs(time.time() - result.finished_at) < RECENT_S:
            self._results = (*(each for each in self._results if each.game != result.game), result)[-MOST_RESULTS:]
            write_settings(self._runtime.library, "hall-results", _StoredResults(results=self._results))

    def _header(self) -> dict[str, Any]:
        return {"time": time.time(), "name": self._name, "run": self._run}

    def _report(self, game: Game) -> TableReport:
        answers = self._runtime.answers
        control = None if self._runtime.vision.paused else answers.get(game, CONTROL).answer
        clock = game.clock.switched(game.clock.running, time.time())
        return TableReport(
            **self._header(),
            **scoresheet_of(game, answers),
            url=self._url,
            stage=game.stage,
            round=game.round,
            rounds=game.rules.turns.rounds,
            side=game.side,
            phase=game.phase,
            clock=ClockReading(used_s=clock.used_s, running=clock.running),
            control=control.control if isinstance(control, Control) else None,
            calls=tuple(CallNotice(**dict(call)) for call in self.calls.current() if not call.ruling),
        )
