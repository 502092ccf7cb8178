"""The long straight edges in a picture whose lens is not yet known.

They are sought in a small copy, in "straight" coordinates: its pixels from its centre, with the lens's bend undone.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Picture
from calibration.geometry import cross, left_of, unit

_LONGER_SIDE_PX = 640
_BARRELS = np.arange(-0.06, 0.37, 0.03)  # from a little pincushion to an action camera
_ANGLES, _ANGLE_SPREAD, _OFFSET_PX = 360, 7, 1.5  # the Hough transform's bins, and how many a point votes in each way
_MOST_PEAKS, _MOST_LINES = 120, 20  # each way
_LEAST_VOTES, _SHORTEST_RUN = 15, 5
_PLAIN_CONTRAST = 18.0
_LAB_WEIGHTS = np.array([1, 2.5, 2.5], np.float32)
_NEAR_PX, _ALIGNED = 1.6, np.cos(np.radians(22))
_REACH_PX = 640  # along a line, each way from its point nearest the centre
STEP_PX = 2
_STEPS = 2 * _REACH_PX // STEP_PX


@dataclass(frozen=True)
class DivisionLens:
    """The one-term division model of a lens."""

    size_px: tuple[int, int]  # of the whole picture
    barrel: float

    @property
    def scale(self) -> float:
        return max(self.size_px) / _LONGER_SIDE_PX

    def straight(self, centred: Floats) -> Floats:
        return centred / (1 - self.barrel * _squared_radius(centred))

    def pixels(self, straight: Floats) -> Floats:
        """In the whole picture."""
        root = np.sqrt(np.maximum(1 + 4 * self.barrel * _squared_radius(straight), 0))
        return np.asarray(2 * straight / (1 + root) * self.scale + (np.array(self.size_px) - 1) / 2)


@dataclass(frozen=True, eq=False)
class Lines:
    """Line i holds the points p with `normals[i] @ p == offsets[i]`."""

    lens: DivisionLens
    normals: Floats  # (N, 2)
    offsets: Floats  # (N,)
    shown: Floats  # (N, T, 2): running totals along each, of the steps that show an edge and of their weights

    @cached_property
    def crossings(self) -> Floats:
        """(N, N, 2). Parallel lines cross very far away."""
        homogeneous = np.column_stack([self.normals, -self.offsets])
        points = np.cross(homogeneous[:, None], homogeneous[None])
        return np.asarray(points[..., :2] / np.where(np.abs(points[..., 2:]) < 1e-9, 1e-9, points[..., 2:]))

    @cached_property
    def crossed_at(self) -> Floats:
        """(N, N): how far along line i it is crossed by line j."""
        return cross(self.normals[:, None], self.crossings)

    def support(self, line: NDArray[np.intp], start: Floats, end: Floats, weighted: bool = False) -> Floats:
        """The share of each stretch, given as distances along its line, that shows an edge."""
        a, b = (((at + _REACH_PX) / STEP_PX).clip(0, _STEPS).astype(int) for at in (start, end))
        totals = self.shown[..., int(weighted)]
        return np.asarray(np.abs(totals[line, b] - totals[line, a]) / np.maximum(np.abs(b - a), 1))


@dataclass(frozen=True, eq=False)
class _EdgePoints:
    places: Floats  # (N, 2)
    normals: Floats  # (N, 2)
    weights: Floats  # (N,): near 1 where the colours well to each side differ plainly, and near 0 for grain

    def straightened(self, lens: DivisionLens) -> "_EdgePoints":
        places = lens.straight(self.places)
        along = lens.straight(self.places - left_of(self.normals)) - places
        return _EdgePoints(places, left_of(unit(along)), self.weights)


class _Line(NamedTuple):
    strength: float
    normal: Floats
    offset: float
    shown: Floats


def find_lines(picture: Picture) -> Lines:
    """Under the lens that straightens the most."""
    points = _edge_points(picture)
    plain = points.weights > 0.5
    plainest = _EdgePoints(points.places[plain], points.normals[plain], points.weights[plain])
    lenses = [DivisionLens((picture.shape[1], picture.shape[0]), float(barrel)) for barrel in _BARRELS]
    lens = max(lenses, key=lambda lens: (_peaks(plainest.straightened(lens))[:10, 2] ** 2).sum())
    return _strongest(lens, points.straightened(lens))


def _squared_radius(points: Floats) -> Floats:
    return np.asarray((points**2).sum(axis=-1, keepdims=True) / (_LONGER_SIDE_PX / 2) ** 2)


def _edge_points(picture: Picture) -> _EdgePoints:
    """Where one colour gives way to another. A median hides printed lines, and hue counts for more than shade."""
    size = tuple(max(8, round(side * _LONGER_SIDE_PX / max(picture.shape[:2]))) for side in picture.shape[1::-1])
    small = cv2.cvtColor(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2LAB)
    small = cv2.GaussianBlur(np.asarray(cv2.medianBlur(small, 5), np.float32) * _LAB_WEIGHTS, (0, 0), 1.0)
    dx, dy = (8 * cv2.Sobel(small, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    rows, columns = np.nonzero(cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), 90, 160, L2gradient=True))
    both = np.stack([dx[rows, columns], dy[rows, columns]], axis=-1).astype(np.float64)
    steepest = both[np.arange(len(both)), (both**2).sum(axis=2).argmax(axis=1)]
    places, normals = np.column_stack([columns, rows]), unit(steepest)
    soft = cv2.GaussianBlur(small, (0, 0), 1.2)
    sides = (np.rint(places + way * 3.5 * normals).astype(int).clip(0, np.subtract(size, 1)) for way in (1, -1))
    contrast = (np.subtract(*(soft[at[:, 1], at[:, 0]] for at in sides)) ** 2).sum(axis=1)
    return _EdgePoints(places - (np.array(size) - 1) / 2, normals, contrast / (contrast + _PLAIN_CONTRAST**2))


def _peaks(points: _EdgePoints) -> Floats:
    """The Hough transform's (angle, offset, votes), best first. A point votes only for lines that run its own way."""
    count, angles = int(2 * _REACH_PX / _OFFSET_PX), np.arange(_ANGLES) * np.pi / _ANGLES
    own = np.rint(np.arctan2(points.normals[:, 1], points.normals[:, 0]) * _ANGLES / np.pi).astype(int)
    bins = (own[:, None] + np.arange(-_ANGLE_SPREAD, _ANGLE_SPREAD + 1)) % _ANGLES
    offsets = points.places[:, :1] * np.cos(angles)[bins] + points.places[:, 1:] * np.sin(angles)[bins]
    cells = bins * count + np.rint((offsets + _REACH_PX) / _OFFSET_PX).clip(0, count - 1).astype(int)
    counted = np.bincount(cells.ravel(), np.repeat(points.weights, bins.shape[1]), _ANGLES * count)
    votes = cv2.filter2D(counted.reshape(_ANGLES, count).astype(np.float32), -1, np.array([[0.5, 1, 0.5]]))
    rows, columns = np.nonzero((votes >= cv2.dilate(votes, np.ones((7, 5), np.uint8))) & (votes > _LEAST_VOTES))
    peaks = np.column_stack([angles[rows], columns * _OFFSET_PX - _REACH_PX, votes[rows, columns]])
    return peaks[np.argsort(-peaks[:, 2])]


def _strongest(lens: DivisionLens, points: _EdgePoints) -> Lines:
    """As many that run across the picture as down it, so that floorboards cannot crowd the others out."""
    peaks, free, found = _peaks(points), points.weights.copy(), []
    runs_across = np.sin(peaks[:, 0]) > np.sqrt(0.5)
    for family in (peaks[runs_across], peaks[~runs_across]):
        lines = [line for angle, offset, _ in family[:_MOST_PEAKS] if (line := _line(points, free, angle, offset))]
        found += sorted(lines, key=lambda line: -line.strength)[:_MOST_LINES]
    normals, shown = [line.normal for line in found], [line.shown for line in found]
    offsets = np.array([line.offset for line in found])
    return Lines(lens, np.reshape(normals, (-1, 2)), offsets, np.reshape(shown, (-1, _STEPS + 1, 2)))


def _line(points: _EdgePoints, free: Floats, angle: float, offset: float) -> _Line | None:
    """The line near a Hough peak. It takes its points' weights out of `free`."""
    normal = np.array([np.cos(angle), np.sin(angle)])
    near = np.flatnonzero(np.abs(points.places @ normal - offset) < 4 * _NEAR_PX)
    near = near[np.abs(points.normals[near] @ normal) > _ALIGNED]
    for _ in range(3):
        on = near[np.abs(points.places[near] @ normal - offset) < _NEAR_PX]
        steps = ((cross(normal, points.places[on]) + _REACH_PX) / STEP_PX).clip(0, _STEPS - 1).astype(int)
        met = (np.bincount(steps, minlength=_STEPS) > 0).astype(np.uint8)
        # Any line through a mat's print meets some edge points, but seldom many in a row.
        seen = cv2.morphologyEx(met[None], cv2.MORPH_OPEN, np.ones((1, _SHORTEST_RUN), np.uint8)).ravel()
        on, steps = on[seen[steps] > 0], steps[seen[steps] > 0]
        if (strength := free[on].sum()) < max(_LEAST_VOTES, 0.4 * points.weights[on].sum()):
            return None
        middle = np.average(points.places[on], axis=0, weights=points.weights[on])
        normal = np.linalg.eigh(np.cov(points.places[on].T, aweights=points.weights[on]))[1][:, 0]
        normal *= np.sign(normal @ (np.cos(angle), np.sin(angle)))
        offset = float(normal @ middle)
    free[on] = 0
    shown = np.zeros((_STEPS + 1, 2))
    shown[steps + 1] = np.column_stack([np.ones(len(on)), points.weights[on]])
    return _Line(strength, normal, offset, shown.cumsum(axis=0))
