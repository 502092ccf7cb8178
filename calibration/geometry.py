"""Plane geometry on arrays of points, whose last axis is (x, y). In a picture y runs down."""

import numpy as np

from calibration.arrays import Floats

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float64)  # clockwise from the origin
OUTWARDS = 2 * UNIT_SQUARE - 1  # from each of those corners


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def left_of(vectors: Floats) -> Floats:
    """Turned a quarter anticlockwise, which on a clockwise outline is outwards."""
    return vectors[..., ::-1] * (1, -1)


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def side_vectors(corners: Floats) -> Floats:
    """From each corner of a polygon to the next."""
    return np.roll(corners, -1, axis=-2) - corners


def turn_sines(corners: Floats) -> Floats:
    """The sine of the turn at each corner of a polygon, positive where it is clockwise."""
    leaving = unit(side_vectors(corners))
    return cross(np.roll(leaving, 1, axis=-2), leaving)
