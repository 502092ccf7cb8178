"""Unit solids, as triangles with corner normals, from which everything on the table is built."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Primitive:
    corners: Array  # (F, 3, 3), wound so that the cross product points outwards
    normals: Array  # (F, 3, 3)


def _solid(corners: Array, normals: Array) -> Primitive:
    flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    inward = (flat * normals.sum(1)).sum(1) < 0
    corners[inward], normals[inward] = corners[inward, ::-1], normals[inward, ::-1]
    keep = np.abs(flat).sum(1) > 1e-9
    return Primitive(corners[keep].astype(np.float32), normals[keep].astype(np.float32))


def loft(rings: Array, smooth: bool = True, faceted: bool = False) -> Primitive:
    """Skin (R, N, 3) rings that run from +x towards +y, bottom first. `smooth` rounds the joins between rings."""
    following = np.roll(rings, -1, 1)
    around = following - np.roll(rings, 1, 1)
    rise = np.gradient(rings, axis=0)
    low, high = (rise[:-1], rise[1:]) if smooth else (np.diff(rings, axis=0),) * 2
    girth = around[:-1] + around[1:]
    below, above = np.cross(girth, low), np.cross(girth, high)

    def triangles(a: Array, b: Array, c: Array, d: Array) -> Array:
        return np.concatenate([np.stack(three, 2).reshape(-1, 3, 3) for three in ((a, b, c), (a, c, d))])

    corners = triangles(rings[:-1], following[:-1], following[1:], rings[1:])
    normals = triangles(below, np.roll(below, -1, 1), np.roll(above, -1, 1), above)
    if faceted:
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None].repeat(3, 1)
    return _solid(corners, normals / (np.linalg.norm(normals, axis=2, keepdims=True) + 1e-12))


def circle(sides: int) -> Array:
    turn = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([np.cos(turn), np.sin(turn)], 1)


def stack(outline: Array, profile: ArrayLike, smooth: bool = False, faceted: bool = False) -> Primitive:
    """An outline round the origin, repeated at each (scale, z) of a profile."""
    rings = [np.column_stack([outline * scale, np.full(len(outline), z)]) for scale, z in np.asarray(profile, float)]
    return loft(np.array(rings), smooth, faceted)


def slab(outline: Array) -> Primitive:
    """Any simple polygon, from z 0 to 1."""
    polygon = shapely.orient_polygons(shapely.Polygon(outline))
    sides = stack(np.array(polygon.exterior.coords[:-1]), [(1, 0), (1, 1)], faceted=True)
    flat = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon)).reshape(-1, 4, 2)[:, :3]
    corners = np.concatenate([flat, np.ones((len(flat), 3, 1))], 2)
    top = _solid(corners, np.zeros_like(corners) + np.array([0, 0, 1]))
    return Primitive(np.concatenate([sides.corners, top.corners]), np.concatenate([sides.normals, top.normals]))


def _ball(sides: int, bands: int) -> Primitive:
    turn = np.linspace(0, np.pi, bands + 1)
    corners = stack(circle(sides), np.stack([np.sin(turn), -np.cos(turn)], 1)).corners
    return Primitive(corners, corners)


# Each of these spans -1 to 1 on every axis.
_SQUARE = circle(4) * np.sqrt(2)
_CAPPED = [(0, -1), (1, -1), (1, 1), (0, 1)]
BALL, FINE_BALL, BEAD = _ball(8, 5), _ball(16, 10), _ball(5, 3)
BOX = stack(_SQUARE, _CAPPED, faceted=True)
BLOCK = stack(_SQUARE, [(0, -1), (1, -1), (1, 0.6), (0.75, 1), (0, 1)], faceted=True)
ROD = stack(circle(6), [(0, -1), (1, -1), (0.8, 1), (0, 1)])
DRUM = stack(circle(28), _CAPPED)
CONE = stack(circle(6), [(0, -1), (1, -1), (0, 1)])
ROBE = stack(circle(12) * (1 + 0.14 * (np.arange(12) % 2))[:, None], [(0, -1), (0.9, -1), (0.5, 1), (0, 1)])
RING = stack(circle(20), [(1, -1), (1, 1), (0.72, 1), (0.72, -1)])
ROOF = slab(np.array([[-1.0, 0], [1, 0], [0, 1]]))
DIE = stack(
    np.concatenate([corner * 0.78 + 0.22 * circle(12)[3 * i : 3 * i + 3] for i, corner in enumerate(_SQUARE)]),
    [(0, -1), (1, -0.9), (1, 0.78), (0.85, 1), (0, 1)],
)
