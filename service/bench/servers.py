"""What the trials of running servers share."""

import contextlib
import re
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

from service.errors import ServiceError

PATIENCE_S = 120


@contextlib.contextmanager
def running(*command: str, quiet: bool) -> Iterator["subprocess.Popen[str]"]:
    stderr = subprocess.DEVNULL if quiet else None
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def tapeless_server(*arguments: str, quiet: bool = False) -> Iterator[tuple[int, int]]:
    """The port and the process id of one of our commands."""
    program = sys.executable, "-c", "from service.cli import main; main()"
    with running(*program, *arguments, "--no-browser", "--port", "0", quiet=quiet) as process:
        for line in process.stdout or ():
            if found := re.search(r"127\.0\.0\.1:(\d+)", line):
                yield int(found[1]), process.pid
                return
        raise ServiceError(f"tapeless {arguments[0]} did not start")


def delays_in_words(delays_ms: list[float]) -> str:
    return "median {:.0f} ms, p95 {:.0f} ms, worst {:.0f} ms".format(*np.percentile(delays_ms, [50, 95, 100]))
