"""Everything that one running `tapeless hall` holds."""

import logging
import threading
import time
from pathlib import Path

from pydantic import BaseModel, Field

from service.errors import ConflictError
from service.hall import broker
from service.hall.broker import Broker, BrokerAddress, Delivery
from service.hall.store import TournamentStore
from service.hall.tables import TableList, TableRow
from service.hall.topics import Attendance, CallNotice, RecentResults, RoundTimer, TableReport
from service.live.hub import Hub

_log = logging.getLogger(__name__)


class QueuedCall(CallNotice):
    table: str
    link: str = Field(description="Where a judge opens the moment, on the table's own server.")
    waited_s: float
    taken_by: str | None


class HallView(BaseModel):
    """All that the hall's page shows."""

    connected: bool
    timer: RoundTimer | None
    tables: list[TableRow]
    calls: list[QueuedCall] = Field(description="The one that has waited longest is first.")
    revision: int = Field(description="It changes when the results may have.")


class Organiser:
    def __init__(self, folder: Path, address: BrokerAddress) -> None:
        self.store = TournamentStore(folder)
        self.hub = Hub(self.view)
        self._tables, self._lock = TableList(self.hub.changed), threading.RLock()
        self._taken_by: dict[str, str] = {}
        self._clashes: set[str] = set()
        self._closing = threading.Event()
        self._broker = Broker(address, self._announce)
        self._tables.follow(self._broker)
        self._broker.follow(RecentResults, self._hear_results)
        self._broker.start()
        threading.Thread(target=self._keep_announcing, name="timer", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._broker.close()
        self.store.close()

    def view(self) -> HallView:
        timer = self.store.timer()
        tables = self._tables.rows(timer)
        calls = [
            QueuedCall(
                **dict(call),
                table=table.name,
                link=f"{table.url}#call/{call.id}",
                waited_s=max(0, table.time + table.age_s - call.at),
                taken_by=self._taken_by.get(call.id),
            )
            for table in tables
            for call in table.calls
        ]
        calls.sort(key=lambda call: -call.waited_s)
        return HallView(
            connected=self._broker.connected, timer=timer, tables=tables, calls=calls, revision=self.store.revision
        )

    def start_round(self, number: int, length_s: float) -> None:
        with self._lock:
            self.store.set_timer(
                RoundTimer(time=time.time(), round=number, length_s=length_s, left_s=length_s, running=True)
            )
        self._announce()

    def change_timer(self, running: bool | None, add_s: float) -> None:
        with self._lock:
            if (timer := self.store.timer()) is None:
                raise ConflictError("no round has been started", "aucune ronde n’a commencé")
            if timer.length_s + add_s <= 0:
                raise ConflictError("the round is not that long", "la ronde n’est pas si longue")
            changes = {"length_s": timer.length_s + add_s, "left_s": timer.left_s + add_s}
            self.store.set_timer(timer.model_copy(update=changes | ({} if running is None else {"running": running})))
        self._announce()

    def take_call(self, call_id: str, judge: str) -> None:
        taken = self._taken_by | {call_id: judge}
        self._taken_by = {call.id: taken[call.id] for call in self.view().calls if call.id in taken}
        self.hub.changed()

    def remove_table(self, name: str) -> None:
        if not self._broker.connected:
            raise ConflictError("the broker is not answering", "le serveur MQTT ne répond pas")
        for kind in (Attendance, RecentResults, TableReport):
            self._broker.clear(kind.topic_of(name))

    def _hear_results(self, delivery: Delivery[RecentResults]) -> None:
        self.store.add(delivery)
        self.hub.changed()

    def _announce(self) -> None:
        with self._lock:  # so that an older reading never overtakes a newer
            if timer := self.store.timer():
                self._broker.publish(timer)
        self.hub.changed()

    def _keep_announcing(self) -> None:
        while not self._closing.wait(broker.REPEAT_S):
            self._announce()
            clashes = {row.name for row in self._tables.rows() if row.clash}
            for name in clashes - self._clashes:
                _log.warning("Two tables are called %r. Start one of them with another --table-name.", name)
            self._clashes = clashes
