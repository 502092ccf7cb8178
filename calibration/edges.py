"""Learning how the lens bends from the mat's own edges, where the picture shows them plainly.

They count as straight lines of the right direction, and no more. Where they lie is left to the given points, because
the line found may be a shadow, the mat's side or a printed border.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.correspondences import Correspondences, sliding
from calibration.geometry import left_of, side_vectors, unit
from calibration.profiles import edge_strength, subpixel_peaks
from calibration.solver import Solution, solve

_STATIONS = 12  # along each side
_STATION_IN = 1.0
_ROUNDS = 5
_SEARCH_SIGMAS, _NARROWEST_PX, _WIDEST_PX = 3.5, 3.5, 28.0
_FAINTEST = 4.5  # grey levels
_HALF_WIDTH = 2  # of the edge filter, in samples
_RIVAL_SHARE = 0.6
_FINEST_PX = 0.3
_ROUGHEST_PX = 3.0  # a folding board is far from flat
_SIDE_BIAS_IN = 0.15
_LEAST_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class _Stations:
    side: NDArray[np.intp]
    points_in: Floats
    along: Floats

    def matches(self, pixels: Floats, which: NDArray[np.bool_], noise_px: float) -> Correspondences:
        along = self.along[which]
        bias = _SIDE_BIAS_IN * along[:, ::-1, None] * np.eye(4)[self.side[which]][:, None, :]
        return Correspondences.of(
            pixels[which], self.points_in[which], noise_px, sliding(along), guessed=False
        ).with_slack(bias)

    def on_whole_sides(self, which: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return which & (np.bincount(self.side[which], minlength=4) >= _LEAST_SHARE * _STATIONS)[self.side]


def refined_by_edges(solution: Solution, picture: Picture) -> Solution | None:
    """The fit with the edges added. None unless most of each of three sides is found, and agrees with the rest.

    The search starts where the fit is sure, near the given points, and spreads as the lens becomes known.
    """
    stations = _stations(solution.camera)
    scale = max(1.0, max(picture.shape) / 1920)
    better, noise_px, used = solution, 2 * _FINEST_PX * scale, np.zeros(len(stations.side), bool)
    outliers = used.copy()
    for round_number in range(1, _ROUNDS + 1):
        pixels = _find_edges(picture, better.camera, stations, scale)
        found = np.isfinite(pixels[:, 0]) & ~outliers
        last = round_number == _ROUNDS or np.array_equal(found, used)
        used = stations.on_whole_sides(found) if last else found
        if used.sum() < 4 or (last and len(set(stations.side[used])) < 3):
            return None
        better = solve(solution.matches + stations.matches(pixels, used, noise_px), solution.setting, better.camera)
        if last:
            break
        misses_px = better.misses_px[len(solution.matches) :]
        noise_px = max(_FINEST_PX * scale, 2 * float(np.median(misses_px)))
        outliers[used] = misses_px > 3 * noise_px
    agrees = better.noise_scale <= 1.5 * max(solution.noise_scale, 1.5)
    if not agrees or noise_px > _ROUGHEST_PX * scale:
        return None
    return replace(better, camera=replace(better.camera, warnings=solution.camera.warnings))


def _stations(camera: Calibration) -> _Stations:
    side = np.repeat(np.arange(4), _STATIONS)
    runs = side_vectors(camera.corners_in)[side]
    shares = np.tile((np.arange(_STATIONS) + 0.5) / _STATIONS, 4)[:, None]
    return _Stations(side, camera.corners_in[side] + shares * runs, unit(runs))


def _find_edges(picture: Picture, camera: Calibration, stations: _Stations, scale: float) -> Floats:
    """The edge's pixel at each station, or NaN."""
    by_parameter, by_place = camera.slopes(stations.points_in)
    normals = left_of(unit(np.einsum("nij,nj->ni", by_place, stations.along)))
    across = np.einsum("ni,nip->np", normals, by_parameter)
    sigmas_px = np.sqrt(np.maximum(((across @ camera.covariance) * across).sum(axis=1), 0))
    reaches_px = np.maximum(_SEARCH_SIGMAS * sigmas_px, _NARROWEST_PX * scale)
    lengths_in = np.linspace(-0.5, 0.5, 17)[:, None] * _STATION_IN
    pixels = np.full((len(normals), 2), np.nan)
    for index in np.flatnonzero(reaches_px <= _WIDEST_PX * scale):
        line = camera.pixels_from_table(stations.points_in[index] + lengths_in * stations.along[index])
        offset_px = _edge_offset_px(picture, line, normals[index], float(reaches_px[index]), scale)
        pixels[index] = line[len(line) // 2] + offset_px * normals[index]
    return pixels


def _edge_offset_px(picture: Picture, line: Floats, normal: Floats, reach_px: float, scale: float) -> float:
    """How far from the line the one clear edge within reach is. NaN if there is none, or more than one."""
    step_px = scale / 2
    count = int(reach_px / step_px) + 5
    where = line[:, None] + np.arange(-count, count + 1)[:, None] * step_px * normal
    if where.min() < 0 or (where.max(axis=(0, 1)) > np.array(picture.shape[1::-1]) - 1).any():
        return np.nan
    strength = edge_strength(picture, where[None], _HALF_WIDTH)[0, _HALF_WIDTH:-_HALF_WIDTH]
    (is_peak, peaks_at), top = subpixel_peaks(strength), int(strength.argmax())
    alone = np.count_nonzero(strength[is_peak] > _RIVAL_SHARE * strength[top]) == 1
    if not (alone and 3 <= top < len(strength) - 3 and strength[top] >= _FAINTEST):
        return np.nan
    return float((peaks_at[top] + _HALF_WIDTH - count) * step_px)
