"""`render`."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import (
    CommandError,
    EmptyPicture,
    LayoutFile,
    TerrainPicture,
    check_table_size,
    progress,
    warn_if_cut_short,
)
from service.cli.tracking import tracker_from_files

if TYPE_CHECKING:
    from service.broadcast.rendering.timelines import Timeline
    from service.broadcast.settings import OverlaySettings
    from vision.sources import VideoFile

commands = typer.Typer()

_TIME = re.compile(r"(-?)(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d+)?)")


@commands.command()
def render(
    video: Annotated[Path, typer.Argument(help="A recording of the game.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new video: .mp4, .mkv or .mov.")],
    game: Annotated[Path | None, typer.Option(help="The game, exported from the app. It gives the score.")] = None,
    begins_at: Annotated[
        str | None, typer.Option(help="When the game was started, in the video: 83 or 1:23. Negative if before it.")
    ] = None,
    calibration: Annotated[
        Path | None, typer.Option(help="The camera's, at the start of the video. Without it there are no rings.")
    ] = None,
    cues: Annotated[
        Path | None, typer.Option(help="The game's cue sheet. It gives the measurements, drawings and replays.")
    ] = None,
    empty: EmptyPicture = None,
    terrain: TerrainPicture = None,
    layout: LayoutFile = None,
    rules: Annotated[
        str | None, typer.Option(help="Without --game: the rules for objectives. Usually 40k-10e.")
    ] = None,
    show: Annotated[
        str | None, typer.Option(help="What to draw, such as bases,score,map. Usually all but map and area.")
    ] = None,
    theme: Annotated[str, typer.Option(help="night, day or brass.")] = "night",
    colours: Annotated[str | None, typer.Option(help="The sides' colours, such as '#56b4e9,#f0a020'.")] = None,
    language: Annotated[str, typer.Option(help="en or fr.")] = "en",
    metric: Annotated[bool, typer.Option("--cm", help="Lengths in centimetres.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")] = False,
) -> None:
    """Burn the overlay into a recorded video. The sound is kept if ffmpeg is installed.

    With --game it shows the game as it was refereed. Without, the models are tracked in the video, with no score.
    """
    if game is None and calibration is None:
        raise CommandError("there is nothing to draw: give --game for the score, --calibration for the rings, or both")
    if game and any((empty, terrain, layout, rules)):
        raise CommandError("--empty, --terrain, --layout and --rules are for tracking: leave them out with --game")
    if game is None and begins_at is not None:
        raise CommandError("--begins-at lines the video up with a --game: name the game too")
    if game is None and cues:
        raise CommandError("--cues belongs to a --game: name the game too")
    from service.broadcast.cues import parse_cues
    from service.broadcast.rendering.render import check_destination, render
    from service.files import read_text
    from vision.sources import VideoFile

    settings = _settings(show, theme, colours, language, metric)
    check_destination(output, video, overwrite)
    cue_sheet = parse_cues(read_text(cues), str(cues)) if cues else []
    with VideoFile(video, threads=0) as file:
        if game:
            timeline = _played(file, game, None if begins_at is None else _seconds(begins_at), calibration)
        else:
            assert calibration
            timeline = _tracked(file, calibration, empty, terrain, layout, rules)
            settings = settings.showing("score", False)
        with _exiting_on_signals(), progress("Rendering", file.duration_s) as (on_progress, say):
            render(file, timeline, cue_sheet, settings, output, say, on_progress)
    warn_if_cut_short(file)
    print(f"Wrote {output}")


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """A kill or a closed terminal then unwinds as Ctrl+C does, which stops ffmpeg and deletes the unfinished file."""
    numbers = [n for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP") and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _settings(show: str | None, theme: str, colours: str | None, language: str, metric: bool) -> "OverlaySettings":
    from pydantic import ValidationError

    from service.broadcast.overlay import LAYERS
    from service.broadcast.settings import ELEMENTS, OverlaySettings

    usual = [each for each in ELEMENTS if LAYERS[each].usual and each not in OverlaySettings().hidden]
    wanted = usual if show is None else show.replace(",", " ").split()
    if not wanted or set(wanted) - set(ELEMENTS):
        raise CommandError(f"--show takes some of {', '.join(sorted(ELEMENTS))}, and not {show!r}")
    given: dict[str, object] = {"theme": theme, "language": language, "unit": "cm" if metric else "in"}
    if colours is not None:
        given["colours"] = ["#" + colour.removeprefix("#") for colour in colours.replace(",", " ").split()]
    try:
        return OverlaySettings.model_validate(given | {"hidden": [each for each in ELEMENTS if each not in wanted]})
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"][0] == "colours":
            raise CommandError(f"--colours takes up to four like '#56b4e9,#f0a020', and not {colours!r}") from None
        option = "--language" if fault["loc"][0] == "language" else "--theme"
        raise CommandError(f"{fault['msg'].replace('Input', option)}, not {fault['input']!r}") from None


def _seconds(typed: str) -> float:
    if not (parts := _TIME.fullmatch(typed.strip())):
        raise CommandError(f"--begins-at takes a time such as 83, 1:23 or -0:05, and not {typed!r}")
    sign, hours, minutes, seconds = parts.groups()
    return (-1 if sign else 1) * (int(hours or 0) * 3600 + int(minutes or 0) * 60 + float(seconds.replace(",", ".")))


def _played(video: "VideoFile", path: Path, begins_at_s: float | None, calibration_file: Path | None) -> "Timeline":
    from calibration import Calibration
    from service.broadcast.rendering.timelines import PlayedTimeline, game_clock_at_start
    from service.files import read_text
    from service.storage.exports import imported

    game = imported(read_text(path).encode())
    starts_at = game_clock_at_start(video.path, game.events, begins_at_s)
    ends_at = starts_at + (video.duration_s or float("inf"))
    # A clock that was left running is stopped as of the export, which may be days after the last move.
    last_played_at = max(event.at for event in game.events if event.action.get("type") != "clock")
    if begins_at_s is None and (starts_at > last_played_at or ends_at < game.events[0].at):
        raise CommandError(f"by its name, {video.path.name} was not recorded during that game: give --begins-at")
    calibration = Calibration.load(calibration_file).for_size(*video.size_px) if calibration_file else None
    if calibration:
        check_table_size(path, game.table.table, calibration.table_in)
    return PlayedTimeline(game.events, starts_at, calibration)


def _tracked(
    video: "VideoFile",
    calibration: Path,
    empty: Path | None,
    terrain: Path | None,
    layout: Path | None,
    rules: str | None,
) -> "Timeline":
    from calibration import Calibration
    from rules_core import parse_state
    from service.broadcast.rendering.timelines import TrackedTimeline
    from service.files import read_rules
    from service.live.game_session import FIRST_RULES
    from service.setup.layout import SIDES

    Calibration.load(calibration).for_size(*video.size_px)  # another shape is refused before anything is written
    make_tracker, fixed = tracker_from_files(calibration, empty, terrain, layout, None)
    return TrackedTimeline(make_tracker(), read_rules(rules or FIRST_RULES), parse_state({"sides": SIDES, **fixed}))
