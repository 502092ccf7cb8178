"""Finding the mat in a picture, with no clicks and no markers.

A mat on a table on a floor makes several rectangles. The mat is the innermost, if it has the shape given; any doubt of
that is a refusal, because a wrong outline would spoil every distance.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.errors import CalibrationError
from calibration.fitting import clicked
from calibration.geometry import UNIT_SQUARE
from calibration.lines import DivisionLens, Lines, find_lines
from calibration.messages import Inches
from calibration.plausibility import checked_setting
from calibration.prints import without_blocks
from calibration.quads import Quad, extends, find_quads, frames_something
from calibration.solver import Setting, Solution, solve
from calibration.tables import TABLE_PRESETS, TablePreset
from calibration.tracing import traced

_LARGEST_SIDE_PX = 2048
_MOST_TRIED = 6
_ROUGHLY_THE_SHAPE, _THE_SHAPE, _AS_GOOD_A_SHAPE = 0.05, 0.015, 0.004  # logarithmic
_MOST_OFF_CENTRE, _WORST_FIT = 0.04, 0.001  # of the picture's longer side
_WIDEST_BORDER_IN = 1.5  # a narrower band round a rectangle may be printed on the mat
_SAME_AREA = 1.01
_LEAST_OF_OUTER = 0.45  # of its area: a smaller rectangle may be a board or a print on the mat


@dataclass(frozen=True, eq=False)
class MatOutline:
    corners_px: Floats  # clockwise from the one nearest the picture's top left
    edge_points_px: Floats
    sideways: bool  # the table's width runs down the picture, from the second corner to the third

    @property
    def corners_from_origin_px(self) -> Floats:
        """In the order that a calibration takes: the width runs from the first to the second."""
        return np.roll(self.corners_px, -int(self.sideways), axis=0)


@dataclass(frozen=True, eq=False)
class _Match:
    quad: Quad
    outline: MatOutline
    fit: Solution

    @property
    def misshape(self) -> float:
        return abs(self.fit.camera.lens.squeeze)


def find_outline(
    picture: Picture,
    table_in: tuple[float, float],
    camera_height_in: float | None = None,
    focal_px: float | None = None,
) -> MatOutline:
    setting = checked_setting((picture.shape[1], picture.shape[0]), table_in, camera_height_in, focal_px)
    lines = find_lines(picture)
    return _mat(_smoothed(picture), lines, without_blocks(picture, lines, find_quads(lines)), setting).outline


def find_usual_mat(picture: Picture, focal_px: float | None = None) -> dict[TablePreset, MatOutline]:
    """The innermost outline that has the shape of a usual table, with each size that it could be. Empty if unsure."""
    lines, found = find_lines(picture), {}
    smoothed, quads = _smoothed(picture), without_blocks(picture, lines, find_quads(lines))
    for preset in TABLE_PRESETS:
        setting = checked_setting(
            (picture.shape[1], picture.shape[0]), (preset.width_in, preset.depth_in), None, focal_px
        )
        with suppress(CalibrationError):
            found[preset] = _mat(smoothed, lines, quads, setting)
    # One that crosses the clearest is made of the table's edges and the mat's together.
    clearest = min((match.quad for match in found.values()), key=quads.index, default=None)
    areas = {preset: match.quad.area for preset, match in found.items() if clearest and _nested(match.quad, clearest)}
    inner = {
        _shape(preset): found[preset].outline for preset in areas if areas[preset] < _SAME_AREA * min(areas.values())
    }
    # A picture has no scale, so one size must never be offered without the others of its shape.
    return {preset: inner[_shape(preset)] for preset in TABLE_PRESETS if _shape(preset) in inner}


def _nested(one: Quad, other: Quad) -> bool:
    shared, _ = cv2.intersectConvexConvex(one.corners.astype(np.float32), other.corners.astype(np.float32))
    return bool(_SAME_AREA * shared > min(one.area, other.area))


def _shape(preset: TablePreset) -> float:
    return preset.width_in / preset.depth_in


def _smoothed(picture: Picture) -> Picture:
    """Or the tracing would see only the weave."""
    shrink = max(picture.shape) / _LARGEST_SIDE_PX
    return np.asarray(cv2.blur(picture, (int(shrink) | 1,) * 2), np.uint8) if shrink > 1 else picture


def _mat(picture: Picture, lines: Lines, quads: list[Quad], setting: Setting) -> _Match:
    likely = [(quad, ways) for quad in quads if (ways := _ways_round(quad, lines.lens, setting))]
    matches = [
        match for quad, ways in likely[:_MOST_TRIED] if (match := _match(quad, ways, picture, lines.lens, setting))
    ]
    if not matches:
        raise CalibrationError(
            "no mat of {size} was found: check its size, and that all four edges are in view and stand out, or give "
            "the corners yourself",
            "aucun tapis de {size} n'a été trouvé : vérifiez sa taille, et que ses quatre bords sont bien visibles, "
            "ou donnez les coins vous-même",
            size=Inches(*setting.table_in),
        )
    inner, *others = sorted(matches, key=lambda match: match.quad.area)
    if frames_something(lines, inner.quad) or any(_rivals(lines, m, inner) for m in others):
        raise CalibrationError(
            "more than one outline in the picture could be the mat's: give its corners yourself",
            "plusieurs contours de l'image pourraient être celui du tapis : donnez ses coins vous-même",
        )
    return inner


def _from_top_left(quad: Quad, lens: DivisionLens) -> Floats:
    return np.roll(quad.corners, -int(np.linalg.norm(lens.pixels(quad.corners), axis=1).argmin()), axis=0)


def _ways_round(quad: Quad, lens: DivisionLens, setting: Setting) -> list[bool]:
    """Whether it could be the table as given (False) or sideways (True), to a camera of any usual focal length."""
    flat = cv2.getPerspectiveTransform(UNIT_SQUARE.astype(np.float32), _from_top_left(quad, lens).astype(np.float32))
    focals = max(lens.size_px) / lens.scale * np.geomspace(0.3, 5, 200)[:, None]
    across, down = (flat[:, axis] * focals ** np.array([0, 0, 1]) for axis in (0, 1))
    width, depth = np.linalg.norm(across, axis=1), np.linalg.norm(down, axis=1)
    skew, shape = (across * down).sum(axis=1) / (width * depth), np.log(setting.table_in[0] / setting.table_in[1])
    misfits = [np.hypot(np.log(width / depth) - way * shape, skew).min() for way in (1, -1)]
    return [bool(way) for way in range(1 + bool(shape)) if misfits[way] < _ROUGHLY_THE_SHAPE]


def _match(quad: Quad, ways: list[bool], picture: Picture, lens: DivisionLens, setting: Setting) -> _Match | None:
    if (points := traced(picture, lens, _from_top_left(quad, lens), setting.table_in)) is None:
        return None
    tables = {sideways: setting.table_in[::-1] if sideways else setting.table_in for sideways in ways}
    fits = {way: solve(clicked(*points, table), replace(setting, table_in=table)) for way, table in tables.items()}
    sideways = max(fits, key=lambda way: fits[way].log_evidence)
    match, size = _Match(quad, MatOutline(*points, sideways), fits[sideways]), np.array(setting.image_size_px)
    off_centre = np.linalg.norm(match.fit.camera.lens.centre_px - size / 2) / size.max()
    close = match.fit.camera.fit_error_px < _WORST_FIT * size.max()
    return match if close and match.misshape < _THE_SHAPE and off_centre < _MOST_OFF_CENTRE else None


def _rivals(lines: Lines, outer: _Match, inner: _Match) -> bool:
    camera = inner.fit.camera
    border_in = np.abs(camera.table_from_pixels(outer.outline.corners_px) - camera.corners_in).max()
    if border_in < 0.2:
        return False
    if inner.quad.area < _LEAST_OF_OUTER * outer.quad.area or extends(lines, inner.quad, outer.quad):
        return True
    return not border_in > _WIDEST_BORDER_IN and outer.misshape < inner.misshape + _AS_GOOD_A_SHAPE
