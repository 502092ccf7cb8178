"""How soon a change at one of many tables reaches the hall's page, and the hall's memory.

Mosquitto and `tapeless hall` run in processes of their own. Each simulated table has its own connection, and scores as
often as a real one repeats itself. The time runs from just before it publishes until the page's WebSocket has it.
"""

import contextlib
import json
import re
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from shutil import which

from websockets.sync.client import ClientConnection, connect

from service.bench import Progress, Report
from service.bench.servers import PATIENCE_S, delays_in_words, running, tapeless_server
from service.errors import ServiceError
from service.hall import broker
from service.hall.topics import Attendance, Contender, RecentResults, TableReport

USUAL_S = 30
TABLES = 200
_SIDES = (Contender(id="a", name="North", faction="Wardens"), Contender(id="b", name="South", faction="Raiders"))


class SimulatedTable:
    def __init__(self, address: broker.BrokerAddress, name: str) -> None:
        self.name = name
        self.scored_at: list[float] = []
        self.link = broker.Broker(address, self.tell)

    def tell(self) -> None:
        report = TableReport(
            time=time.time(),
            name=self.name,
            run="simulated",
            url="http://127.0.0.1:8044/",
            sides=_SIDES,
            scores={"a": len(self.scored_at), "b": 0},
            stage="playing",
            round=2,
            rounds=5,
            control={f"o{n}": "a" for n in range(5)},
        )
        header = report.model_dump(include={"time", "name", "run"})
        self.link.publish(Attendance(**header, online=True), report, RecentResults(**header, results=()))


def _peak_mb(pid: int) -> float | None:
    """Only Linux tells it."""
    status = Path(f"/proc/{pid}/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) * 1024 / 1e6 if found else None


def _play(tables: list[SimulatedTable], changes: int, progress: Progress) -> None:
    began = time.perf_counter()
    for change in range(changes):
        time.sleep(max(0, began + change * broker.REPEAT_S / len(tables) - time.perf_counter()))
        table = tables[change % len(tables)]
        table.scored_at.append(time.perf_counter())
        table.tell()
        progress(change / changes)


def _delays_ms(page: ClientConnection, tables: list[SimulatedTable], changes: int) -> list[float]:
    scored_at, seen = {table.name: table.scored_at for table in tables}, {table.name: 0 for table in tables}
    delays_ms: list[float] = []
    while len(delays_ms) < changes:
        rows = json.loads(page.recv(PATIENCE_S))["tables"]
        now = time.perf_counter()
        for row in rows:
            name, score = row["name"], int(row["scores"]["a"])
            delays_ms += [1000 * (now - at) for at in scored_at[name][seen[name] : score]]
            seen[name] = score
    return delays_ms


def measure(seconds: float, progress: Progress) -> Report:
    if not (mosquitto := which("mosquitto") or which("mosquitto", path="/usr/sbin")):
        raise ServiceError("this trial needs Mosquitto: install it, with `sudo apt install mosquitto` on Debian")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = broker.BrokerAddress(*free.getsockname())
    changes = round(seconds * TABLES / broker.REPEAT_S)
    with contextlib.ExitStack() as stack:
        stack.enter_context(running(mosquitto, "-p", str(address.port), quiet=True))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        hall = tapeless_server("hall", "--broker", str(address), "--data-dir", folder, quiet=True)
        port, pid = stack.enter_context(hall)
        tables = [SimulatedTable(address, f"T{n + 1}") for n in range(TABLES)]
        for table in tables:
            table.link.start()
            stack.callback(table.link.close)
        page = stack.enter_context(connect(f"ws://127.0.0.1:{port}/api/live", open_timeout=PATIENCE_S))
        deadline = time.monotonic() + PATIENCE_S
        while len(json.loads(page.recv(PATIENCE_S))["tables"]) < TABLES:
            if time.monotonic() > deadline:
                raise ServiceError("not every table could join: is the limit on open files under 1024?")
        threading.Thread(target=_play, args=(tables, changes, progress), daemon=True).start()
        return {"tables": TABLES, "delays_ms": _delays_ms(page, tables, changes), "peak_mb": _peak_mb(pid)}


def in_words(report: Report) -> Iterator[str]:
    yield f"{len(report['delays_ms'])} changes at {report['tables']} tables, to the hall's page:"
    yield "  " + delays_in_words(report["delays_ms"])
    yield (
        f"The hall's memory peaked at {report['peak_mb']:.0f} MB"
        if report["peak_mb"]
        else "Memory is measured on Linux only"
    )
