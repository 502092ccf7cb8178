"""Following a roughly known outline in the whole picture, to a fraction of a pixel."""

import numpy as np

from calibration.arrays import Floats, Picture
from calibration.geometry import left_of, side_vectors, unit
from calibration.lines import DivisionLens
from calibration.profiles import edge_strength, subpixel_peaks

_STATIONS, _SAMPLES = 40, 12  # along a side, and averaged within a station
_REACH, _STEP = 3.5, 1 / 6  # across it, in straight coordinates
_HALF_WIDTH = 3  # of the edge filter, in steps
_ON_CURVE = 0.35
_FAINTEST = 4.0  # grey levels
_LEAST_SHARE = 0.4
_THICKEST_IN = 0.3  # as much of a board's side as may show
_POINTS_A_SIDE = 4


def traced(
    picture: Picture, lens: DivisionLens, corners: Floats, table_in: tuple[float, float]
) -> tuple[Floats, Floats] | None:
    """The pixels of the four corners, and of some points on each edge. None if a side cannot be followed."""
    runs = side_vectors(corners)
    outwards = left_of(unit(runs))
    shares, across = (np.arange(_STATIONS * _SAMPLES) + 0.5) / (_STATIONS * _SAMPLES), np.arange(-_REACH, _REACH, _STEP)
    thickest = round(_THICKEST_IN * np.linalg.norm(runs, axis=1).sum() / (2 * sum(table_in)) / _STEP)
    ends, edge_points = [], []
    for corner, run, outward in zip(corners, runs, outwards, strict=True):
        where = lens.pixels(corner + shares.reshape(_STATIONS, _SAMPLES, 1, 1) * run + across[:, None] * outward)
        if (found := _curve(edge_strength(picture, where, _HALF_WIDTH), thickest)) is None:
            return None
        curve, shown = found
        at = np.quantile(shown, (np.arange(_POINTS_A_SIDE) + 1) / (_POINTS_A_SIDE + 1), method="nearest")
        edge_points.append(corner + at[:, None] * run + np.polyval(curve, at)[:, None] * outward)
        ends.append(np.polyval(curve, [0, 1]))
    shifts = np.column_stack([np.roll(ends, 1, axis=0)[:, 1], np.array(ends)[:, 0]])
    moved = np.linalg.solve(np.stack([np.roll(outwards, 1, axis=0), outwards], axis=1), shifts[..., None])[..., 0]
    return lens.pixels(corners + moved), lens.pixels(np.vstack(edge_points))


def _curve(strength: Floats, thickest: int) -> tuple[Floats, Floats] | None:
    """The edge's offset as a polynomial in the share of the side, and the shares at which it shows."""
    shares, columns = (np.arange(_STATIONS) + 0.5) / _STATIONS, np.arange(strength.shape[1])
    rows, relative = np.arange(_STATIONS), strength / (strength.max(axis=1, keepdims=True) + _FAINTEST)
    # Every gentle parabola is tried, so that the things which lie over the edge cannot lead the fit astray.
    knots = np.stack(np.meshgrid(*[columns[6:-6:2]] * 3), axis=-1).reshape(-1, 3)
    paths = np.rint(knots @ (np.vander(shares, 3) @ np.linalg.inv(np.vander([0, 0.5, 1], 3))).T).astype(int)
    path = paths[relative[rows, paths.clip(0, columns[-1])].sum(axis=1).argmax()]
    # A thick board shows its side too, and a mat its shadow: the playing surface ends at the innermost clear edge.
    inwards = np.arange(-thickest - 1, 3)
    typical = np.median(relative[rows, (path + inwards[:, None]).clip(0, columns[-1])], axis=1)
    path = path + next(iter(inwards[subpixel_peaks(typical)[0] & (typical > 0.5 * typical.max())]), 0)

    tops = np.where(np.abs(columns - path[:, None]) <= 3, strength, -1).argmax(axis=1).clip(1, columns[-1] - 1)
    is_peak, peaks_at = subpixel_peaks(strength)
    offsets = peaks_at[rows, tops] * _STEP - _REACH
    used = clear = (is_peak & (strength > _FAINTEST))[rows, tops]
    for _ in range(3):
        if used.mean() < _LEAST_SHARE:
            return None
        curve = np.polyfit(shares[used], offsets[used], 2)
        misses = np.abs(np.polyval(curve, shares) - offsets)
        used = clear & (misses < np.clip(4 * np.median(misses[used]), _ON_CURVE / 3, _ON_CURVE))
    return curve, shares[used]
