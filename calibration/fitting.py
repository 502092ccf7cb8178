"""Calibrating from the table's clicked corners and edges."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.clicks import check_in_picture, checked_corners, checked_points
from calibration.correspondences import FREE_IN, Correspondences, sliding
from calibration.edges import refined_by_edges
from calibration.errors import CalibrationError
from calibration.geometry import UNIT_SQUARE
from calibration.messages import Message
from calibration.plausibility import CONVINCING, check_fit, checked_setting, solve_checked, warned, with_advice
from calibration.solver import Setting, solve

_MOST_EDGE_POINTS = 200
_USUAL_CLICK_PX = 0.7
_FARTHEST_SHARE = 0.2  # of the table: more than even a fisheye bows an edge
_MOST_OUTLIERS = 2
_ENOUGH_FOR_LENS = 3


def fit_calibration(
    image_size_px: tuple[int, int],
    table_in: tuple[float, float],
    corners_px: ArrayLike,
    edge_points_px: ArrayLike = (),
    camera_height_in: float | None = None,
    *,
    picture: Picture | None = None,
    focal_px: float | None = None,
) -> Calibration:
    """Fit the camera to four corners, clockwise from the origin, and to any points on the edges between them.

    Given the `picture` that was clicked, the mat's edges are also used wherever they show plainly. A `focal_px`
    that is good to a few percent, as from a photo's EXIF, stands in for the camera's height.
    """
    setting = checked_setting(image_size_px, table_in, camera_height_in, focal_px)
    if picture is not None and picture.shape[1::-1] != setting.image_size_px:
        raise CalibrationError("the picture is not of the size given", "l'image n'a pas la taille indiquée")
    corners = checked_corners(corners_px, setting.image_size_px)
    edge_points = _checked_edge_points(edge_points_px, corners, setting)
    outliers = _outliers(corners, edge_points, setting)
    edge_points = np.delete(edge_points, outliers, axis=0)
    solution = solve_checked(lambda table: clicked(corners, edge_points, table), setting)
    check_fit(solution, Message("corners", "coins"))
    for index in outliers:
        solution = warned(
            solution,
            Message(
                "Edge point {number} is not on the table's edge, so it was left out.",
                "Le point de bord {number} n'est pas sur le bord de la table : il est ignoré.",
                number=index + 1,
            ),
        )
    better = None if picture is None else refined_by_edges(solution, picture)
    return with_advice(better or solution, lens_seen=better is not None or len(edge_points) >= _ENOUGH_FOR_LENS)


def _checked_edge_points(edge_points_px: ArrayLike, corners: Floats, setting: Setting) -> Floats:
    points = checked_points(edge_points_px, Message("edge points", "points de bord"))
    if len(points) > _MOST_EDGE_POINTS:
        raise CalibrationError(
            "{count} edge points are too many: the limit is {most}",
            "{count} points de bord, c'est trop : la limite est de {most}",
            count=len(points),
            most=_MOST_EDGE_POINTS,
        )
    check_in_picture(points, setting.image_size_px, Message("edge point", "le point de bord"))
    off_edge = np.abs(np.abs(_shares(corners, points) - 0.5).max(axis=1) - 0.5)
    for index in np.flatnonzero(~(off_edge <= _FARTHEST_SHARE)):
        x, y = points[index]
        raise CalibrationError(
            "edge point {number} at {x},{y} is far from every edge of the table",
            "le point de bord {number}, en {x},{y}, est loin de tous les bords de la table",
            number=index + 1,
            x=x,
            y=y,
        )
    return points


def _shares(corners: Floats, pixels: Floats) -> Floats:
    """Roughly where pixels are on the table, as shares of its width and depth."""
    flat = cv2.getPerspectiveTransform(corners.astype(np.float32), UNIT_SQUARE.astype(np.float32))
    mapped = np.column_stack([pixels, np.ones(len(pixels))]) @ flat.T
    return np.asarray(mapped[:, :2] / np.where(mapped[:, 2:] == 0, np.nan, mapped[:, 2:]), dtype=np.float64)


def clicked(corners: Floats, edge_points: Floats, table_in: tuple[float, float]) -> Correspondences:
    """An edge point belongs to the nearest edge, and may slide along it."""
    shares = _shares(corners, edge_points)
    across = np.eye(2)[np.abs(shares - 0.5).argmax(axis=1)]
    on_edge = np.where(across, shares > 0.5, shares)
    on_edges = Correspondences.of(edge_points, on_edge * table_in, _USUAL_CLICK_PX, sliding(1 - across))
    return Correspondences.of(corners, UNIT_SQUARE * table_in, _USUAL_CLICK_PX) + on_edges


def _outliers(corners: Floats, edge_points: Floats, setting: Setting) -> list[int]:
    """Slips of the finger: edge points without which all the others fit much better."""
    outliers: list[int] = []
    if len(edge_points) <= _ENOUGH_FOR_LENS:
        return outliers
    solution = solve(clicked(corners, edge_points, setting.table_in), setting)
    while len(outliers) < _MOST_OUTLIERS and solution.noise_scale > 1:
        matches, worst = solution.matches, int(solution.misses_px[4:].argmax())
        basis = np.zeros((len(matches), 2, 1))
        basis[4 + worst, :, 0] = FREE_IN * (matches.slack_basis_in[4 + worst, :, worst] == 0)
        freed = solve(matches.with_slack(basis), setting, solution.camera)
        if freed.log_evidence < solution.log_evidence + CONVINCING / 2:
            break
        solution = freed
        outliers.append(worst)
    return sorted(outliers)
