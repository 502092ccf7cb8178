"""Every four lines that enclose something table-like, and how much of each side really shows."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.arrays import Floats
from calibration.geometry import cross, side_vectors
from calibration.lines import STEP_PX, Lines

_LEAST_SHARE = 0.1  # of the picture
_SHORTEST_SIDE_PX = 60
_CLEAR_SIDE, _CLEAR_OUTLINE = 0.33, 0.56  # shares that must show
_MOST_QUADS = 200
_RUN_ON_PX, _CORNER_PX = (4, 28), (2, 10)  # stretches just past a corner, and just before it
_MOST_SPLAY = np.cos(np.radians(60))  # between opposite sides


@dataclass(frozen=True, eq=False)
class Quad:
    corners: Floats  # (4, 2) in straight coordinates, clockwise
    area: float
    sides: list[int]  # the lines, in order round it


def find_quads(lines: Lines) -> list[Quad]:
    """Clearest first. Sides that run on past a corner belong to something else, such as the table under the mat."""
    sides = _foursomes(lines)
    corners = lines.crossings[np.roll(sides, 1, axis=1), sides]
    runs = side_vectors(corners)
    areas = cross(corners, runs).sum(axis=1) / 2
    keep = (cross(np.roll(runs, 1, axis=1), runs) * areas[:, None] > 0).all(axis=1)  # convex
    keep &= np.abs(areas) * lines.lens.scale**2 > _LEAST_SHARE * np.prod(lines.lens.size_px)
    keep &= (np.linalg.norm(runs, axis=2) > _SHORTEST_SIDE_PX).all(axis=1)
    sides, corners, areas = sides[keep], corners[keep], areas[keep]

    start, end = ends = _ends(lines, sides)
    support = lines.support(sides, start, end)
    weight = lines.support(sides, start, end, weighted=True) / np.maximum(support, 0.01)
    outwards = np.sign(ends - ends[::-1])
    just_past, further = (ends + outwards * px for px in _RUN_ON_PX)
    runs_on = lines.support(sides, just_past, further, weighted=True) > 0.6 * weight
    stops_short = lines.support(sides, *(ends - outwards * px for px in _CORNER_PX)) < 0.5
    other_stops_short = np.stack([np.roll(stops_short[1], 1, axis=1), np.roll(stops_short[0], -1, axis=1)])
    # Two may run on, where the mat lies along the table's edges, if the sides that meet them come right up to them.
    running_on = runs_on.any(axis=0).sum(axis=1)
    is_whole = (running_on <= 2) & ~(runs_on & other_stops_short).any(axis=(0, 2))
    keep = is_whole & (support.min(axis=1) >= _CLEAR_SIDE) & (support.mean(axis=1) >= _CLEAR_OUTLINE)
    clockwise = np.where(areas[:, None, None] > 0, corners, corners[:, ::-1])
    best = [i for i in np.argsort(-support.mean(axis=1)) if keep[i]][:_MOST_QUADS]
    in_a_corner = {Quad(clockwise[i], abs(areas[i]), sides[i].tolist()): running_on[i] == 2 for i in best}
    # One in a corner is the less sure, so it rules out no other.
    surer = _unmixed(lines, [quad for quad in in_a_corner if not in_a_corner[quad]])
    return surer + [quad for quad in _unmixed(lines, list(in_a_corner)) if in_a_corner[quad]]


def frames_something(lines: Lines, quad: Quad) -> bool:
    """Whether it may be the table under a mat, by the long edges that run inside it."""
    every, lined = np.arange(len(lines.offsets)), 0
    for turn in range(4):
        side, left, facing, right = np.roll(quad.sides, turn)
        # Where each line meets the two sides next to this one, as a share of the way to the side that faces it.
        met_at = lines.crossed_at[[left, right]].T
        depths = (met_at - met_at[side]) / (met_at[facing] - met_at[side])
        start, end = ends = lines.crossed_at[:, [left, right]].T
        support, inwards = lines.support(every, start, end), np.sign(ends[::-1] - ends)
        reaches = lines.support(every, ends + 2 * inwards, ends + 6 * inwards)
        stops_short = reaches < 0.6  # a road goes right to the mat's edges
        inside, deepest, splay = depths.min(axis=1) > 0.01, depths.max(axis=1), np.ptp(depths, axis=1)
        if (inside & (deepest < 0.035) & (splay < 0.01) & (support > _CLEAR_SIDE) & stops_short.any(axis=0)).any():
            return True
        lined += (inside & (deepest < 0.25) & (splay < 0.06) & (support > 0.4) & stops_short.all(axis=0)).any()
    return lined >= 2


def extends(lines: Lines, inner: Quad, outer: Quad) -> bool:
    """Whether the sides that the two share are seen to go on from the corners of one to those of the other."""
    shared, *places = np.intersect1d(inner.sides, outer.sides, return_indices=True)
    near, far = (
        np.sort(_ends(lines, quad.sides)[:, at], axis=0) for quad, at in zip((inner, outer), places, strict=True)
    )
    lengths = np.abs(far - near)
    return bool((lines.support(shared, near, far) * lengths).sum() > 0.35 * lengths.sum())


def _ends(lines: Lines, sides: ArrayLike) -> Floats:
    """(2, ..., 4): how far along its own line each side starts, and ends."""
    return np.stack([lines.crossed_at[np.asarray(sides), np.roll(sides, way, axis=-1)] for way in (1, -1)])


def _unmixed(lines: Lines, quads: list[Quad]) -> list[Quad]:
    """Of two that differ in one side, the right one is where the sides next to it end."""
    wrong: set[Quad] = set()
    for inner, outer in itertools.permutations(quads, 2):
        if inner.area >= outer.area or len(own := set(inner.sides) - set(outer.sides)) != 1:
            continue
        near, far = own.pop(), (set(outer.sides) - set(inner.sides)).pop()
        neighbours = np.roll(inner.sides, -inner.sides.index(near))[[1, 3]]
        start, end = lines.crossed_at[neighbours, near], lines.crossed_at[neighbours, far]
        if np.abs(end - start).min() > 1.5 * STEP_PX:
            bridged = lines.support(neighbours, start, end)
            wrong |= {inner} if bridged.min() > 0.5 else {outer} if bridged.max() < 0.25 else set()
    return [quad for quad in quads if quad not in wrong]


def _foursomes(lines: Lines) -> NDArray[np.intp]:
    """(Q, 4): lines in order round an outline, each of which crosses the next in the picture."""
    size = np.array(lines.lens.size_px)
    in_view = (np.abs(lines.lens.pixels(lines.crossings) - size / 2) < 0.53 * size).all(axis=2)
    alignment = np.abs(lines.normals @ lines.normals.T)
    meet = in_view & (alignment < np.cos(np.radians(25)))
    a, b = np.nonzero(np.triu(alignment > _MOST_SPLAY, 1))
    first, second = np.nonzero(np.triu((meet[a] & meet[b])[:, a] & (meet[a] & meet[b])[:, b], 1))
    return np.column_stack([a[first], a[second], b[first], b[second]])
