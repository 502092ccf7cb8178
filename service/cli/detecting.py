"""`detect`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from service.cli.common import AsJson, CommandError, EmptyPicture, LayoutFile, TerrainPicture

commands = typer.Typer()


def _summary(state: dict[str, Any]) -> str:
    counts = (
        f"{name}: {len(state[key])}"
        for key, name in (("models", "Miniatures"), ("terrain", "Terrain pieces"), ("objectives", "Objectives"))
    )
    lines = [". ".join(counts) + "."]
    for model in state["models"]:
        base = "hull" if "hull" in model else " x ".join(f"{side:g}" for side in model["base_mm"]) + " mm"
        base += " rectangle" * (model.get("base_shape") == "rectangle")
        where = f"{model['x']:6.2f}, {model['y']:6.2f} in (± {2 * model['sigma']:.2f})"
        upstairs = f", {model['z']:g} in up" if model["z"] > 0.5 else ""
        lines.append(f"{model['id']:>5}  {where}  side {model['side']}, {base}{upstairs}")
    return "\n".join(lines)


@commands.command()
def detect(
    image: Annotated[Path, typer.Argument(help="A picture of the table.")],
    calibration_file: Annotated[Path | None, typer.Option("--calibration", help="From `tapeless calibrate`.")] = None,
    px_per_inch: Annotated[float | None, typer.Option(help="A rough scale, instead of a calibration.")] = None,
    empty: EmptyPicture = None,
    terrain: TerrainPicture = None,
    layout: LayoutFile = None,
    bases: Annotated[str, typer.Option(help='The base sizes in play, in mm: "25 32 90x52.5".')] = "",
    annotate: Annotated[Path | None, typer.Option(help="Write the picture here, with the finds drawn on it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the miniatures, terrain and objective markers in a picture."""
    if (calibration_file is None) == (px_per_inch is None):
        raise CommandError("give either --calibration or --px-per-inch")
    if px_per_inch is not None and (layout or bases):
        raise CommandError("--layout and --bases need --calibration: a rough scale cannot place or size them")

    from calibration import Calibration
    from service.files import read_state
    from vision.drawing import annotated
    from vision.pictures import read_picture, write_picture
    from vision.stills import parse_bases_mm, snapshot_state, table_state

    picture = read_picture(image)
    empty_picture, terrain_picture = (read_picture(path) if path else None for path in (empty, terrain))
    if calibration_file:
        calibration = Calibration.load(calibration_file).for_picture(picture)
        confirmed = read_state(layout).model_dump(mode="json", exclude_none=True) if layout else None
        state = table_state(picture, calibration, empty_picture, terrain_picture, confirmed, parse_bases_mm(bases))
        drawn = annotated(picture, state, calibration.pixels_from_table) if annotate else picture
    else:
        assert px_per_inch is not None
        state = snapshot_state(picture, px_per_inch, terrain_picture if terrain else empty_picture)
        drawn = annotated(picture, state, lambda points, _: points * px_per_inch - 0.5) if annotate else picture
    if annotate:
        write_picture(annotate, drawn)
    for warning in state["warnings"]:
        typer.echo(f"Note: {warning}", err=True)
    print(json.dumps(state) if as_json else _summary(state))
