"""What the commands share."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from rules_core import Table
    from vision.sources import VideoFile

SAME_TABLE_IN = 0.5
CUT_SHORT_S = 1.0

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Language = Annotated[Literal["en", "fr"], typer.Option(help="The language to answer in.")]
Size = Annotated[str | None, typer.Option(help="What to ask a USB camera for, such as 1920x1080.")]
EmptyPicture = Annotated[Path | None, typer.Option(help="A picture of the bare mat.")]
TerrainPicture = Annotated[Path | None, typer.Option(help="A picture of the table before any model is on it.")]
LayoutFile = Annotated[Path | None, typer.Option(help="A table state with the confirmed terrain and objectives.")]


class CommandError(ValueError):
    """Bad arguments. It is English alone, so that `--help` need not load the rules core for its wording."""


def parse_size_px(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*([1-9][0-9]{1,3})\s*[xX×]\s*([1-9][0-9]{1,3})\s*", text)):
        raise CommandError(f'"{text}" is not a size in pixels: write it like 1920x1080')
    return int(found[1]), int(found[2])


def check_table_size(path: Path, table: "Table", calibrated_in: tuple[float, float]) -> None:
    width, depth = calibrated_in
    if max(abs(table.width - width), abs(table.depth - depth)) > SAME_TABLE_IN:
        raise CommandError(
            f"{path} is for a {table.width:g}x{table.depth:g} table, and the calibration for {width:g}x{depth:g}"
        )


def warn_if_cut_short(video: "VideoFile") -> None:
    if (missing_s := video.missing_s) > CUT_SHORT_S:
        print(
            f"tapeless: {video.path} is damaged or cut short: its last {missing_s:.0f} s are missing", file=sys.stderr
        )


@contextmanager
def progress(label: str, total: float) -> Iterator[tuple[Callable[[float], object], Callable[[str], None]]]:
    """One function to report how much is done, and one to print a line without tearing the bar."""

    def say(line: str) -> None:
        if line:
            print(line, flush=True)

    if not sys.stderr.isatty():
        yield float, say
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty(), refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total or None)
        yield lambda done: bar.update(task, completed=done), say
