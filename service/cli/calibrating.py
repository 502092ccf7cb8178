"""`calibrate`, `locate` and `markers`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from service.cli.common import AsJson, CommandError

commands = typer.Typer()

_REPORT = """\
Camera: {camera_height_in:.0f} in up, {tilt_deg:.0f} degrees off vertical, {px_per_inch:.0f} pixels per inch
Expected error: {expected_error_in:.2f} in on the mat, {expected_error_3in_up:.2f} in on a floor 3 in up, \
{distance_error_in:.2f} in over a 12 in distance"""


@commands.command()
def calibrate(
    image: Annotated[Path, typer.Argument(help="A picture of the whole table.")],
    table: Annotated[str, typer.Option(help="Width x depth: 60x44, 152x112cm, 6x4ft or a preset such as kill-team.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The calibration file to write.")],
    corners: Annotated[
        str | None,
        typer.Option(help='"X,Y X,Y X,Y X,Y" in pixels, clockwise. Leave out to use the printed marker sheets.'),
    ] = None,
    find_corners: Annotated[
        bool, typer.Option("--find-corners", help="Find the mat's corners and edges in the picture, or refuse.")
    ] = False,
    edge_points: Annotated[str, typer.Option(help='"X,Y ..." anywhere on the four edges; they reveal the lens.')] = "",
    camera_height: Annotated[str | None, typer.Option(help="From the mat to the lens: 62 (inches) or 157cm.")] = None,
    grid: Annotated[Path | None, typer.Option(help="Also write the picture with an inch grid on it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Work out the camera's place and lens from the table's corners, or from the marker sheets."""
    from calibration import fit_calibration, fit_from_markers
    from calibration.accuracy import summary
    from calibration.clicks import parse_points
    from calibration.grid import with_grid
    from calibration.outline import find_outline
    from calibration.tables import parse_length_in, parse_table_in
    from vision.pictures import exif_focal_px, read_picture, write_picture

    table_in = parse_table_in(table)
    height_in = None if camera_height is None else parse_length_in(camera_height, "camera height")
    picture = read_picture(image)
    focal_px = exif_focal_px(image.read_bytes()) if image.is_file() else None
    if len({path.resolve() for path in (image, output, grid) if path}) < 2 + bool(grid):
        raise CommandError("the picture, --output and --grid must be different files")
    size_px, points = (picture.shape[1], picture.shape[0]), None
    if find_corners:
        if corners is not None or edge_points:
            raise CommandError("--find-corners takes the place of --corners and --edge-points: give one or the other")
        outline = find_outline(picture, table_in, height_in, focal_px)
        if outline.sideways:
            width, depth = table_in
            raise CommandError(
                f"the mat is {depth:g} in from left to right in the picture: use --table {depth:g}x{width:g}"
            )
        points = outline.corners_px, outline.edge_points_px
    elif corners is not None:
        points = parse_points(corners, "corners"), parse_points(edge_points, "edge points")
    elif edge_points:
        raise CommandError("--edge-points needs --corners too")
    if points:
        calibration = fit_calibration(size_px, table_in, *points, height_in, picture=picture, focal_px=focal_px)
    else:
        calibration = fit_from_markers(picture, table_in, height_in, focal_px=focal_px)
    if grid:
        write_picture(grid, with_grid(picture, calibration))
    calibration.save(output)
    figures = summary(calibration)
    if as_json:
        print(json.dumps({"file": str(output), **figures}))
        return
    print(f"Saved {output}", _REPORT.format(**figures), *calibration.warnings, sep="\n")


# A point left of the picture starts with a minus sign, and is not an option.
@commands.command(context_settings={"ignore_unknown_options": True})
def locate(
    calibration_file: Annotated[Path, typer.Argument(metavar="CALIBRATION", help="From `tapeless calibrate`.")],
    points: Annotated[str, typer.Argument(help='"X,Y X,Y ..." in pixels.')],
    height: Annotated[str, typer.Option(help="Of the points above the mat: 3 (inches) or 7.5cm.")] = "0",
    as_json: AsJson = False,
) -> None:
    """Turn pixels into inches on the table."""
    import numpy as np

    from calibration import Calibration
    from calibration.accuracy import place_sigma_in
    from calibration.clicks import parse_points
    from calibration.tables import parse_length_in

    calibration = Calibration.load(calibration_file)
    pixels, height_in = parse_points(points), parse_length_in(height, "height")
    if not len(pixels):
        raise CommandError('no points were given: write them like "640,360 700,410"')
    if height_in >= (camera_in := calibration.camera_position_in[2]):
        raise CommandError(f"a height of {height_in:g} in is not below the camera, which is {camera_in:.0f} in up")
    places = calibration.table_from_pixels(pixels, height_in)
    for u, v in pixels[np.isnan(places[:, 0])]:
        raise CommandError(f"the pixel {u:g},{v:g} is above the horizon, so it shows no place on the table")
    sigmas = place_sigma_in(calibration, places, height_in)
    if as_json:
        print(json.dumps({"points": places.round(4).tolist(), "sigmas": sigmas.round(4).tolist()}))
        return
    for (u, v), (x, y), sigma in zip(pixels, places, sigmas, strict=True):
        print(f"{u:g},{v:g} px is at {x:.2f}, {y:.2f} in (± {2 * sigma:.2f})")


@commands.command()
def markers(
    output: Annotated[Path, typer.Option("--output", "-o", help="The PDF to write.")] = Path("tapeless-markers.pdf"),
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    as_json: AsJson = False,
) -> None:
    """Write the marker sheets, which calibrate the camera with no clicks."""
    from calibration.sheets import SHEETS, marker_pdf

    if output.suffix.lower() != ".pdf":
        raise CommandError(f"the sheets are a PDF, so {output} must end in .pdf")
    output.write_bytes(marker_pdf(paper))
    if as_json:
        print(json.dumps({"file": str(output), "pages": SHEETS}))
        return
    print(f"Saved {output}. Print its {SHEETS} pages one-sided at 100%; each says where it goes.")
