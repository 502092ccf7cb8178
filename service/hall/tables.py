"""The tables that have been heard through the broker: how each stands, which are offline, and which share a name."""

import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import Field

from service.errors import ServiceError
from service.hall.broker import REPEAT_S, Broker, Delivery
from service.hall.topics import Attendance, RoundTimer, TableReport

# A last will is not enough: a table may die while the broker is down.
SILENT_AFTER_S = 4 * REPEAT_S
MOST_TABLES, _MOST_RUNS = 1000, 4


class TableRow(TableReport):
    age_s: float = Field(description="How long ago the table said this.")
    online: bool
    clash: bool = Field(description="Another table has the same name.")
    behind: bool = Field(description="By the round timer, it should have finished the game round that it is in.")


@dataclass
class _TableRun:
    latest: Delivery[TableReport]
    first_heard_at: float


class TableList:
    """Any thread may read it."""

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        self._lock, self._on_change = threading.Lock(), on_change
        self._runs: dict[str, dict[str, _TableRun]] = {}  # by name, then by run, the last one heard last
        self._left: dict[str, tuple[str, ...]] = {}  # by name, the runs that have gone offline

    def follow(self, broker: Broker, table: str | None = None) -> None:
        broker.follow(TableReport, self._hear, self._forget, table)
        broker.follow(Attendance, self._attend, table=table)

    def rows(self, timer: RoundTimer | None = None) -> list[TableRow]:
        """In the order of their names, T2 before T10."""
        with self._lock:
            return [row for name in sorted(self._runs, key=name_order) for row in self._named(name, timer)]

    def _named(self, name: str, timer: RoundTimer | None) -> list[TableRow]:
        runs, now = self._runs[name], time.monotonic()
        left = self._left.get(name, ())
        alive = [
            runs[run] for run in sorted(runs) if run not in left and now - runs[run].latest.heard_at < SILENT_AFTER_S
        ]
        # A run that has said nothing since another appeared may be the same table, before it was restarted.
        alive = [run for run in alive if all(run.latest.heard_at >= other.first_heard_at for other in alive)]
        return [
            TableRow.model_construct(
                **dict(run.latest.message),
                age_s=run.latest.age_s,
                online=bool(alive),
                clash=len(alive) > 1,
                behind=is_behind(run.latest.message, timer),
            )
            for run in alive or [*runs.values()][-1:]
        ]

    def _hear(self, delivery: Delivery[TableReport]) -> None:
        report = delivery.message
        with self._lock:
            self._make_room(report.name)
            runs = self._runs.setdefault(report.name, {})
            if delivery.retained and any(report.time <= run.latest.message.time for run in runs.values()):
                return  # a broker that restarts may bring back an old one
            known = runs.pop(report.run, None)
            runs[report.run] = _TableRun(delivery, known.first_heard_at if known else delivery.heard_at)
            if len(runs) > _MOST_RUNS:
                del runs[next(iter(runs))]
        self._on_change()

    def _attend(self, delivery: Delivery[Attendance]) -> None:
        said = delivery.message
        with self._lock:
            self._make_room(said.name)
            others = tuple(run for run in self._left.get(said.name, ()) if run != said.run)[-_MOST_RUNS:]
            self._left[said.name] = others if said.online else (*others, said.run)
        self._on_change()

    def _forget(self, topic: str) -> None:
        with self._lock:
            for name in [name for name in self._left if TableReport.topic_of(name) == topic]:
                self._runs.pop(name, None)
                del self._left[name]
        self._on_change()

    def _make_room(self, name: str) -> None:
        if name not in self._left and len(self._left) >= MOST_TABLES:
            raise ServiceError("a hall has at most {n} tables", "une salle a au plus {n} tables", n=MOST_TABLES)
        self._left.setdefault(name, ())


def is_behind(table: TableReport, timer: RoundTimer | None) -> bool:
    """Each of the game's rounds has an equal share of the time, and setting up counts towards the first."""
    if timer is None or table.stage == "over":
        return False
    return 1 - timer.left_s / timer.length_s > min(1, max(1, table.round) / table.rounds)


def name_order(name: str) -> list[str | int]:
    return [int(part) if n % 2 else part.casefold() for n, part in enumerate(re.split(r"(\d+)", name))]
