"""How soon a change reaches many viewers, while the demo is tracked.

A real `tapeless demo` runs in a process of its own. Each change is a point given over HTTP, and its time runs from just
before the request until a viewer has the message that shows it. So it includes the commit to the disk.
"""

import asyncio
import contextlib
import http.client
import json
import re
import socket
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

import typer
from websockets.asyncio.client import connect

from service.bench import Progress, Report
from service.bench.servers import PATIENCE_S, delays_in_words, tapeless_server

USUAL_S = 24
CHANGE_EVERY_S = 0.25
_FIRST_MOVE_S = 10
_NOTE = re.compile(r"change-(\d+)-")


@dataclass
class ViewerRun:
    viewers: int
    delays_ms: list[float] = field(default_factory=list)
    moves: int = 0
    seconds: float = 0


def _call(port: int, method: str, path: str, body: object = None) -> Any:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
        sent = None if body is None else json.dumps(body)
        connection.request(method, f"/api/{path}", sent, {"content-type": "application/json"})
        reply = connection.getresponse()
        if reply.status >= 400:
            sys.exit(f"{method} {path}: {reply.read().decode()}")
        return json.loads(reply.read() or b"null")


def _stalled_viewer(port: int) -> socket.socket:
    """It asks for the camera's stream, and never reads a byte."""
    stalled = socket.create_connection(("127.0.0.1", port))
    stalled.sendall(f"GET /api/broadcast/camera.mjpg HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
    return stalled


async def _watch(port: int, sent_at: dict[int, float], last: int, run: ViewerRun, ready: asyncio.Barrier) -> None:
    async with connect(f"ws://127.0.0.1:{port}/api/broadcast/live", max_size=None) as viewer:
        await viewer.recv()
        await ready.wait()
        seen = 0
        while seen < last:
            message = str(await viewer.recv())
            arrived_at = time.perf_counter()
            newest = max(map(int, _NOTE.findall(message)), default=0)
            # A change that was skipped counts as arriving with the later one.
            run.delays_ms += [1000 * (arrived_at - sent_at[n]) for n in range(seen + 1, newest + 1) if n in sent_at]
            seen = max(seen, newest)


async def _count_moves(port: int, run: ViewerRun) -> None:
    async with connect(f"ws://127.0.0.1:{port}/api/feed/v1", max_size=None) as feed:
        async for message in feed:
            action = json.loads(message).get("action", {})
            run.moves += len(action["models"]) if action.get("type") == "move" else 0


async def _measure(port: int, viewers: int, numbers: range) -> ViewerRun:
    run, ready = ViewerRun(viewers), asyncio.Barrier(viewers + 1)
    sent_at: dict[int, float] = {}
    async with asyncio.TaskGroup() as tasks:
        for _ in range(viewers):
            tasks.create_task(_watch(port, sent_at, numbers[-1], run, ready))
        await ready.wait()
        began, counting = time.perf_counter(), tasks.create_task(_count_moves(port, run))
        for index, number in enumerate(numbers, start=1):
            point = {"type": "points", "side": "a", "kind": "victory", "amount": 1, "note": f"change-{number}-"}
            sent_at[number] = time.perf_counter()
            await asyncio.to_thread(_call, port, "POST", "actions", point)
            await asyncio.sleep(began + index * CHANGE_EVERY_S - time.perf_counter())
        run.seconds = time.perf_counter() - began
        counting.cancel()
    return run


def measure(seconds: float, progress: Progress, viewers: int = 50) -> Report:
    numbers, runs = range(1, round(seconds / CHANGE_EVERY_S) + 1), []
    for watching, stalled in ((1, False), (viewers, True)):
        with tapeless_server("demo") as (port, _), _stalled_viewer(port) if stalled else contextlib.nullcontext():
            _call(port, "GET", "snapshot")
            time.sleep(_FIRST_MOVE_S)
            runs.append(asdict(asyncio.run(_measure(port, watching, numbers))))
        progress(len(runs) / 2)
    return {"runs": runs}


def in_words(report: Report) -> Iterator[str]:
    for run in report["runs"]:
        delays = delays_in_words(run["delays_ms"])
        yield f"{run['viewers']:3} watching: {delays}; {run['moves']} moves tracked in {run['seconds']:.0f} s"
    yield "Both runs are in the demo's first movement phase. The second also has a stalled viewer."


def main(
    viewers: Annotated[int, typer.Option(min=1)] = 50,
    seconds: Annotated[int, typer.Option(min=1, help="For one viewer, and again for all.")] = USUAL_S,
) -> None:
    """Print how soon a change reaches each viewer."""
    print(*in_words(measure(seconds, float, viewers)), sep="\n")


if __name__ == "__main__":
    typer.run(main)
