"""`cameras` and `doctor`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import AsJson, CommandError, Size, parse_size_px

if TYPE_CHECKING:
    from vision.doctor import Report

commands = typer.Typer()

_LONGEST_S = 600


@commands.command()
def cameras(as_json: AsJson = False) -> None:
    """List the cameras connected to this computer."""
    from vision.sources import list_cameras

    found = list_cameras()
    if as_json:
        print(json.dumps({"cameras": [{"index": c.index, "name": c.name, "source": c.source} for c in found]}))
        return
    for camera in found:
        print(f"{camera.index}  {camera.name}")
    print(
        "Give a number or a name to --source."
        if found
        else "No camera is connected. --source also takes an rtsp:// or http:// address, a video or a photo."
    )


@commands.command()
def doctor(
    source: Annotated[
        str | None, typer.Argument(help="A camera, address, video or photo; else the first camera.")
    ] = None,
    named_source: Annotated[str | None, typer.Option("--source", help="The same, as `serve` takes it.")] = None,
    calibration: Annotated[Path | None, typer.Option(help="To judge the table alone, in pixels per inch.")] = None,
    size: Size = None,
    seconds: Annotated[float, typer.Option(help="How long to watch.")] = 3.0,
    as_json: AsJson = False,
) -> None:
    """Measure what a camera delivers, and say how to improve it."""
    from calibration import Calibration
    from vision.doctor import examine
    from vision.sources import list_cameras, open_source

    if not 0 < seconds <= _LONGEST_S:
        raise CommandError(f"--seconds must be above 0 and at most {_LONGEST_S}")
    if source is not None and named_source is not None:
        raise CommandError("give the source once, with or without --source")
    loaded = Calibration.load(calibration) if calibration else None
    spec = source if source is not None else named_source
    if spec is None:
        if not (found := list_cameras()):
            raise CommandError("no camera is connected to this computer: plug one in, or give an address or a file")
        spec = found[0].source
    size_px = parse_size_px(size) or (loaded.image_size_px if loaded else None)
    with open_source(spec, loop=False, size_px=size_px) as opened:
        report = examine(opened, loaded, seconds)
    if report.brightness is None:
        raise CommandError(report.advice[0])
    print(json.dumps(asdict(report)) if as_json else "\n".join(_lines(report)))


def _lines(report: "Report") -> Iterator[str]:
    scale = f"{report.px_per_inch} pixels per inch, {report.least_px_per_inch} at the worst corner"
    rows = {
        "Source": report.source,
        "Resolution": "x".join(map(str, report.size_px or ())),
        "Rate": "a still picture" if report.fps is None else f"{report.fps:g} frames a second, as delivered",
        "Scale": "unknown without a --calibration that fits" if report.px_per_inch is None else scale,
        "Blur": "unknown: no clear edges" if report.blur_px is None else f"{report.blur_px} px",
        "Exposure": f"median {report.brightness:.0f} of 255, {report.clipped_share:.1%} burnt out",
    }
    yield from (f"{name:<12}{value}" for name, value in rows.items())
    yield ""
    yield from [f"- {advice}" for advice in report.advice] or ["Nothing to improve."]
