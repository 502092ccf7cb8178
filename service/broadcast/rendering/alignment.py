"""Whether a calibration belongs to a recording. The file holds no picture, so the game's models are the witnesses."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from calibration import Calibration
from calibration.arrays import Floats
from rules_core import TableState
from service.errors import ServiceError
from vision.detector import Detector
from vision.layout import Layout
from vision.pictures import Picture

FEWEST_MODELS = 4
_LOOKS, _LOOK_EVERY_S = 6, 10.0
_SAME_PLACE_IN = 0.25
_FARTHEST_IN, _TURNS_DEG = 8, np.arange(-10, 10.1, 0.5)  # the largest bump that is looked for


class AlignmentCheck:
    """It refuses only on evidence: the bases stand in the game's pattern, and the whole pattern is somewhere else."""

    def __init__(self) -> None:
        self._looks_left, self._look_at_s = _LOOKS, 0.0

    def see(self, picture: Picture, t_s: float, calibration: Calibration, state: TableState) -> None:
        if not self._looks_left or t_s < self._look_at_s:
            return
        if len(placed := [m.xy for m in state.models if m.on_table]) < FEWEST_MODELS:
            return
        self._looks_left, self._look_at_s = self._looks_left - 1, t_s + _LOOK_EVERY_S
        seen = Detector(calibration, layout=Layout.from_state(state.to_json())).look(picture).sightings
        offset_in = pattern_offset_in(np.array(placed), np.array([(each.x_in, each.y_in) for each in seen]))
        if offset_in is None:  # an arm may be in the way
            return
        self._looks_left = 0
        if offset_in > _SAME_PLACE_IN:
            raise ServiceError(
                f"the rings would be {offset_in:.1f} in off their bases: the camera was moved between that calibration "
                "and the start of the video. Run tapeless calibrate on a frame from the start, with the corners in the "
                "same order, or leave out --calibration"
            )


def pattern_offset_in(placed: Floats, seen: Floats) -> float | None:
    """How far a typical point is from its match, or None if most have no match under any one shift and turn."""
    if len(seen) < FEWEST_MODELS:
        return None
    needed = max(FEWEST_MODELS, min(len(placed), len(seen)) / 2)
    gaps_in, _ = KDTree(seen).query(placed)
    # Tried first, since ranks of models also match themselves one place along.
    if (in_place := gaps_in < _SAME_PLACE_IN).sum() >= needed:
        return float(np.median(gaps_in[in_place]))
    pairs = np.argwhere(np.linalg.norm(placed[:, None] - seen, axis=2) < _FARTHEST_IN)
    starts, ends = placed[pairs[:, 0]] @ (1, 1j), seen[pairs[:, 1]] @ (1, 1j)
    matched = max((_commonest(ends - starts * np.exp(1j * np.radians(turn))) for turn in _TURNS_DEG), key=len)
    return float(np.median(abs(ends - starts)[matched])) if len(matched) >= needed else None


def _commonest(shifts: NDArray[np.complex128]) -> list[int]:
    """The indices of the largest group of shifts that agree."""
    points = np.column_stack([shifts.real, shifts.imag])
    return max(KDTree(points).query_ball_point(points, _SAME_PLACE_IN), key=len, default=[])
