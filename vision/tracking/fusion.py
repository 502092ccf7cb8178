"""Joining two photographs' readings of a miniature that has not moved between them."""

import math
from dataclasses import dataclass, replace

from calibration import Calibration
from vision import params
from vision.sighting import Place, Sighting, distance_in


def doubt_in(seen: Sighting) -> float:
    """A low score means that the base is mostly hidden, and then the network underrates its error."""
    return math.hypot(seen.sigma_in, params.LOW_SCORE_IN * max(params.CLEAR_SCORE - seen.score, 0))


def _at(place: Place | Sighting) -> complex:
    return complex(place.x_in, place.y_in)


@dataclass
class Overhang:
    """A hull that covers its base is found too far from the camera, since it leans. Two views tell by how much.

    The error is taken as a multiple of the reading's sigma, so that a clear reading is never moved by much.
    """

    _sum: float = 0.0  # these two make a least-squares fit, which starts from none
    _weight: float = 1.0
    _last: tuple[complex, complex] | None = None  # the latest reading, and its error for a multiple of one

    def corrected(self, seen: Sighting, calibration: Calibration, stayed_at: Sighting | None) -> Sighting:
        x_in, y_in, height_in = calibration.camera_position_in
        lean_in = (_at(seen) - complex(x_in, y_in)) / height_in * seen.sigma_in
        if stayed_at:
            before_in, before_lean_in = self._last or (_at(stayed_at), 0j)
            variance = params.OVERHANG_NOISE * (seen.sigma_in**2 + stayed_at.sigma_in**2)
            self._sum += ((_at(seen) - before_in) * (lean_in - before_lean_in).conjugate()).real / variance
            self._weight += abs(lean_in - before_lean_in) ** 2 / variance
        self._last, at_in = (_at(seen), lean_in), _at(seen) - lean_in * max(self._sum / self._weight, 0)
        return seen.moved_to(Place(at_in.real, at_in.imag, seen.z_in))


def fused(before: Sighting, now: Sighting) -> Sighting:
    """They agree on one floor, and the clearer counts for more."""
    readings = [(a, b) for a in (before.place, before.other_place) for b in (now.place, now.other_place) if a and b]
    old, new = min(readings, key=lambda p: distance_in(*p) + abs(p[0].z_in - p[1].z_in) + 0.1 * readings.index(p))
    doubts_in = doubt_in(before), doubt_in(now)
    if distance_in(old, new) > params.STAYED_SIGMAS * math.hypot(*doubts_in):
        return now
    at_in = _at(new) + (_at(old) - _at(new)) * (doubts_in[1] / math.hypot(*doubts_in)) ** 2
    clearer, other_place = min(before, now, key=doubt_in), now.other_place if new == now.place else now.place
    place = Place(at_in.real, at_in.imag, new.z_in)
    return replace(now.moved_to(place), sigma_in=clearer.sigma_in, score=clearer.score, other_place=other_place)
