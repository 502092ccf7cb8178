"""`track` and `bench`."""

import importlib
import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from service.bench import Trial
from service.cli.common import (
    AsJson,
    CommandError,
    EmptyPicture,
    LayoutFile,
    TerrainPicture,
    check_table_size,
    progress,
    warn_if_cut_short,
)

if TYPE_CHECKING:
    from vision.tracking import Tracker, Update

commands = typer.Typer()

Deployment = Annotated[
    Path | None, typer.Option(help="A table state with each model's id, side, unit, base and place, and the reserves.")
]
CALIBRATION_HELP = "From `tapeless calibrate`."
_OFFERS = {
    "gone": "{model} has left the table",
    "arrived": "{model} has arrived",
    "mixed": "these may be each other: {pairs}",
    "terrain_nudged": "{terrain} has been nudged",
    "terrain_removed": "{terrain} has been removed",
    "terrain_added": "something large has been put down: new terrain?",
}
_CAMERA = {
    "bumped": "the camera was bumped",
    "recovered": "the camera's pose is recovered",
    "lost": "the camera's pose cannot be recovered: calibrate again for the rest of the video",
}


@commands.command()
def track(
    video: Annotated[Path, typer.Argument(help="A fixed camera's recording, or a folder of hand-held photographs.")],
    calibration: Annotated[Path, typer.Option(help=CALIBRATION_HELP)],
    empty: EmptyPicture = None,
    terrain: TerrainPicture = None,
    layout: LayoutFile = None,
    deployment: Deployment = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one table state a line, and nothing else.")] = False,
) -> None:
    """Follow the miniatures through a video or photographs, and report each position that the table settles into."""
    import cv2

    from vision.sources import VideoFile
    from vision.tracking.playback import positions

    cv2.setNumThreads(1)  # on pictures this small, more threads only add to the CPU time
    make_tracker, fixed = tracker_from_files(calibration, empty, terrain, layout, deployment)
    if video.is_dir():
        _track_photographs(video, make_tracker(), fixed, as_json)
        return
    before = None
    with VideoFile(video, sparse=True) as file, progress("Tracking", file.duration_s) as (on_frame, say):
        for update in positions(file, make_tracker(), on_frame):
            say(json.dumps(_state(update, fixed)) if as_json else _in_words(update, before))
            before = update
    if before is None:
        raise CommandError(f"every frame of {video} is blank")
    warn_if_cut_short(file)


def _track_photographs(folder: Path, tracker: "Tracker", fixed: dict[str, Any], as_json: bool) -> None:
    """One line for each. A photograph that is refused leaves the table as it was, and says why."""
    from calibration.messages import MessageError
    from vision.pictures import looks_like_picture, read_picture

    files = [path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]
    photographs = sorted(filter(looks_like_picture, files), key=_name_order)
    if not photographs:
        raise CommandError(f"{folder} has no photographs in it")
    before = None
    with progress("Tracking", len(photographs)) as (on_photograph, say):
        for number, path in enumerate(photographs):
            try:
                update, refused = tracker.snap(read_picture(path), number), {}
            except MessageError as error:
                update, refused = tracker.current(), {"refused": str(error)}
            words = refused.get("refused") or _news(update, before) or "no change"
            state = _state(update, fixed) | {"photo": path.name} | refused
            say(json.dumps(state) if as_json else f"{path.name}  {words}")
            before = update
            on_photograph(number + 1)


def _name_order(path: Path) -> list[str]:
    """As people sort them: 2 comes before 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.name.casefold())]


@commands.command()
def bench(
    video: Annotated[Path | None, typer.Argument(help="Your own recording, in place of a simulated game.")] = None,
    trial: Annotated[Trial, typer.Option(help="What to measure.")] = Trial.STAGES,
    seconds: Annotated[float | None, typer.Option(min=1, max=86_400, help="The length of the simulated game.")] = None,
    calibration: Annotated[Path | None, typer.Option(help=CALIBRATION_HELP)] = None,
    empty: EmptyPicture = None,
    terrain: TerrainPicture = None,
    layout: LayoutFile = None,
    deployment: Deployment = None,
    as_json: AsJson = False,
) -> None:
    """Measure speed, memory and accuracy on this machine."""
    if video is None and any((calibration, empty, terrain, layout, deployment)):
        raise CommandError(
            "--calibration, --empty, --terrain, --layout and --deployment describe a video: name the video too"
        )
    if video is not None and (trial is not Trial.STAGES or seconds is not None):
        raise CommandError("--trial and --seconds are for the simulated game: leave them out, or leave out the video")
    if video is not None and calibration is None:
        raise CommandError("a video needs its --calibration")
    if seconds is not None and math.isnan(seconds):
        raise CommandError("--seconds must be a number")
    import cv2

    cv2.setNumThreads(1)
    module = importlib.import_module(f"service.bench.{trial.name.lower()}")
    with progress("Measuring", 1) as (on_progress, _):
        if video and calibration:
            report = module.of_video(
                video, tracker_from_files(calibration, empty, terrain, layout, deployment)[0], on_progress
            )
        else:
            report = module.measure(seconds or module.USUAL_S, on_progress)
    lines = [*module.in_words(report), *([] if video else ["The game is simulated."])]
    print(json.dumps(report | {"simulated": video is None}) if as_json else "\n".join(lines))


def tracker_from_files(
    calibration_file: Path, empty: Path | None, terrain: Path | None, layout_file: Path | None, deployment: Path | None
) -> tuple[Callable[[], "Tracker"], dict[str, Any]]:
    """A maker of trackers, and the part of a table state that the camera does not change."""
    from calibration import Calibration
    from vision.layout import Layout
    from vision.pictures import read_picture
    from vision.tracking import Priors, Tracker

    calibration = Calibration.load(calibration_file)
    width, depth = calibration.table_in
    fixed: dict[str, Any] = {"table": {"width": width, "depth": depth}}
    layout, armies = (_state_for(path, calibration.table_in) if path else {} for path in (layout_file, deployment))
    fixed |= {key: layout[key] for key in ("sides", "terrain", "objectives") if layout.get(key)}
    mat, scenery = (None if path is None else read_picture(path) for path in (empty, terrain))
    pieces, priors = Layout.from_state(fixed), Priors.from_state(armies)
    return lambda: Tracker(calibration, empty=mat, terrain=scenery, layout=pieces, priors=priors), fixed


def _state_for(path: Path, table_in: tuple[float, float]) -> dict[str, Any]:
    from service.files import read_state

    state = read_state(path)
    check_table_size(path, state.table, table_in)
    return state.to_json()


def _state(update: "Update", fixed: dict[str, Any]) -> dict[str, Any]:
    news = {"moves": [move.as_json() for move in update.moves], "offers": [offer.as_json() for offer in update.offers]}
    return {"t": round(update.t_s, 3), **fixed, "models": update.models(), **news, "camera": update.camera.value}


def _in_words(update: "Update", before: "Update | None") -> str:
    minutes, seconds = divmod(round(update.t_s, 1), 60)
    return (news := _news(update, before)) and f"{minutes:.0f}:{seconds:04.1f}  {news}"


def _news(update: "Update", before: "Update | None") -> str:
    news = [f"{move.miniature_id} moved {move.distance_in:.1f} in" for move in update.moves]
    known = {offer.id for offer in before.offers} if before else set()
    fresh = [offer.as_json() for offer in update.offers if offer.id not in known]
    news += [_OFFERS[o["kind"]].format(**o, pairs=", ".join(map(" and ".join, o.get("swaps", ())))) for o in fresh]
    news += [_CAMERA[update.camera]] if update.camera in _CAMERA else []
    count = len(update.models())
    if before and not news and count == len(before.models()):
        return ""
    return f"{count} on the table" + "".join(f"; {item}" for item in news)
