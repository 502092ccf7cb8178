"""Reading clicked points, and refusing corners that cannot be a table's."""

import re

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats
from calibration.errors import CalibrationError
from calibration.geometry import turn_sines
from calibration.messages import Message

_FLATTEST_CORNER_DEG = 8
_SHORTEST_SIDE_PX = 20
_OUTSIDE_SHARE = 0.1  # a corner just out of view can still be estimated
_ORDER = Message(
    "give them clockwise as the picture shows them, such as top left, top right, bottom right, bottom left",
    "donnez-les dans le sens horaire sur l'image : en haut à gauche, en haut à droite, en bas à droite,"
    " en bas à gauche",
)


def parse_points(text: str, what: str = "points") -> Floats:
    """`X,Y X,Y ...` as an (N, 2) array."""
    points = []
    for word in re.sub(r"\s*,\s*", ",", re.sub(r"\)\s*,|[;()]", " ", text)).split():
        try:
            x, y = map(float, word.split(","))
        except ValueError:
            raise CalibrationError(
                f'"{word}" in the {what} is not a point: write X,Y with a dot for decimals, and a space between points'
            ) from None
        points.append((x, y))
    return checked_points(points, what)


def checked_points(points_px: ArrayLike, what: str) -> Floats:
    not_pairs = CalibrationError(
        "the {what} must be pairs of numbers", "les {what} doivent être des paires de nombres", what=what
    )
    try:
        points = np.asarray(points_px, dtype=np.float64)
    except (TypeError, ValueError):
        raise not_pairs from None
    if points.size == 0:
        return np.zeros((0, 2))
    if points.ndim != 2 or points.shape[1] != 2:
        raise not_pairs
    if not (np.abs(points) < 1e6).all():
        raise CalibrationError(
            "the {what} must be finite pixel positions", "les {what} doivent être des pixels de l'image", what=what
        )
    return points


def check_in_picture(points_px: Floats, image_size_px: tuple[int, int], what: str) -> None:
    size = np.array(image_size_px)
    for number, point in enumerate(points_px, 1):
        if (np.abs(point - size / 2) > size * (0.5 + _OUTSIDE_SHARE)).any():
            raise CalibrationError(
                "{what} {number} at {x},{y} is outside the {width}x{height} picture",
                "{what} {number}, en {x},{y}, est hors de l'image de {width}x{height}",
                what=what,
                number=number,
                x=point[0],
                y=point[1],
                width=size[0],
                height=size[1],
            )


def checked_corners(corners_px: ArrayLike, image_size_px: tuple[int, int]) -> Floats:
    corners = checked_points(corners_px, Message("corners", "coins"))
    if len(corners) != 4:
        amount = Message("too few", "pas assez") if len(corners) < 4 else Message("too many", "trop")
        raise CalibrationError(
            "{amount} corners: a table has four, and {count} were given",
            "{amount} de coins : une table en a quatre, et non {count}",
            amount=amount,
            count=len(corners),
        )
    check_in_picture(corners, image_size_px, Message("corner", "le coin"))
    for first, second in zip(*np.triu_indices(4, 1), strict=True):
        if np.linalg.norm(corners[first] - corners[second]) < _SHORTEST_SIDE_PX:
            raise CalibrationError(
                "corners {a} and {b} are at the same place, or nearly",
                "les coins {a} et {b} sont au même endroit, ou presque",
                a=first + 1,
                b=second + 1,
            )
    turns = turn_sines(corners)
    if np.abs(turns).min() < np.sin(np.radians(_FLATTEST_CORNER_DEG)):
        middle = int(np.abs(turns).argmin())
        a, b, c = sorted((middle + step) % 4 + 1 for step in (-1, 0, 1))
        raise CalibrationError(
            "corners {a}, {b} and {c} are in a line: click the table's four corners",
            "les coins {a}, {b} et {c} sont alignés : touchez les quatre coins de la table",
            a=a,
            b=b,
            c=c,
        )
    clockwise = int((turns > 0).sum())
    if clockwise == 0:
        raise CalibrationError(
            "the corners run anticlockwise, which would make a mirrored table: {order}",
            "les coins tournent dans le sens antihoraire, ce qui inverserait la table : {order}",
            order=_ORDER,
        )
    if clockwise == 2:
        raise CalibrationError("the corners are crossed: {order}", "les coins sont croisés : {order}", order=_ORDER)
    if clockwise != 4:
        inner = int(turns.argmin() if clockwise == 3 else turns.argmax())
        raise CalibrationError(
            "corner {number} is inside the other three: click the table's four corners",
            "le coin {number} est à l'intérieur des trois autres : touchez les quatre coins de la table",
            number=inner + 1,
        )
    return corners
