"""How far to trust a calibration: its expected error, and a check against a tape."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from calibration.arrays import Floats
from calibration.camera import Calibration
from calibration.clicks import checked_points
from calibration.errors import CalibrationError
from calibration.flatness import MatWarp
from calibration.messages import Message

_FLOOR_IN = 3.0
_SIGMAS_AT_95 = 2.2  # of a point's error: 1.96 if it is all along one axis, 2.45 if it is round
_CLICK_PX = 1.0
_TAPE_SIGMA_IN = 1 / 64


@dataclass(frozen=True)
class TapeCheck:
    measured_in: float
    difference_in: float  # measured less known
    margin_in: float  # two standard deviations: the calibration, the two clicks and the tape
    agrees: bool


def tape_check(
    calibration: Calibration, a_px: tuple[float, float], b_px: tuple[float, float], known_in: float
) -> TapeCheck:
    """Compare a known length with what the camera makes of its clicked ends."""
    if not (math.isfinite(known_in) and known_in > 0):
        raise CalibrationError(
            "the known length must be a number above zero", "la longueur connue doit être supérieure à zéro"
        )
    ends = calibration.table_from_pixels(
        checked_points([a_px, b_px], Message("ends of the tape", "extrémités du mètre"))
    )
    if not np.isfinite(ends).all():
        raise CalibrationError(
            "an end of the tape is not on the table", "une extrémité du mètre n'est pas sur la table"
        )
    clicks_in = _CLICK_PX / calibration.px_per_inch(ends)
    own_in = calibration.distance_sigma_in(ends[:1], ends[1:])
    measured_in, margin_in = math.dist(*ends), 2 * math.hypot(*clicks_in, *own_in, _TAPE_SIGMA_IN)
    return TapeCheck(measured_in, measured_in - known_in, margin_in, abs(measured_in - known_in) <= margin_in)


def place_sigma_in(calibration: Calibration, points_in: Floats, height_in: float = 0.0) -> Floats:
    """One standard deviation of each located point along an axis, from the camera and the mat's warp together."""
    mat = MatWarp(calibration.warp, calibration.table_in, calibration.camera_position_in)
    return np.sqrt(calibration.sigma_in(points_in, height_in) ** 2 + mat.place_variance(points_in))


def summary(calibration: Calibration) -> dict[str, Any]:
    """Figures for a person, ready for JSON. An error is the bound that should hold 19 times in 20 over the table."""
    shares = (np.arange(9) + 0.5) / 9
    points = np.stack(np.meshgrid(shares, shares), axis=-1).reshape(-1, 2) * calibration.table_in

    def bound(sigmas: Floats, times: float) -> float:
        return round(times * float(np.sqrt(np.mean(sigmas**2))), 3)

    return {
        "expected_error_in": bound(place_sigma_in(calibration, points), _SIGMAS_AT_95),
        "expected_error_3in_up": bound(place_sigma_in(calibration, points, _FLOOR_IN), _SIGMAS_AT_95),
        "distance_error_in": bound(np.sqrt(2) * calibration.local_sigma_in(points, reach_in=12), 2),
        "px_per_inch": round(float(np.median(calibration.px_per_inch(points))), 1),
        "least_px_per_inch": round(float(calibration.px_per_inch(calibration.corners_in).min()), 1),
        "camera_height_in": round(calibration.camera_position_in[2], 1),
        "tilt_deg": round(calibration.tilt_deg, 1),
        "fit_error_px": round(calibration.fit_error_px, 2),
        "warnings": list(calibration.warnings),
    }
