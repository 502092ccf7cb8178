"""What a camera has seen, in table inches. It names no miniature, and it can be kept and replayed without the video."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration import Calibration
from vision import params
from vision.layout import Layout, Outline
from vision.sighting import Place, Sighting

# What tells one miniature from the rest of its army: its pose, its weapons and its paint. Empty if it is not known.
Embedding = tuple[float, ...]


class CameraStatus(StrEnum):
    OK = "ok"
    BUMPED = "bumped"  # it moved and its pose is being recovered: verdicts should pause
    RECOVERED = "recovered"  # said once, with the new calibration
    LOST = "lost"  # the pose could not be recovered: ask the players to calibrate


@dataclass(frozen=True)
class Interval:
    """When something happened out of sight, on the observer's clock."""

    after_s: float = -math.inf
    by_s: float = math.inf


@dataclass(frozen=True)
class Observation:
    key: int  # the same for as long as it stands there
    sighting: Sighting
    log_odds: float  # that it is a miniature
    put_down: Interval = Interval()
    checked: bool = True  # it has had a second look, or will get none
    covered_s: float | None = None  # since when something has been in the way
    embedding: Embedding = ()  # from a picture that was looked at whole


@dataclass(frozen=True)
class TerrainChange:
    key: int
    kind: str  # nudged, added or removed
    piece_id: str | None = None
    outline_in: Outline | None = None


@dataclass(frozen=True, eq=False)
class MissMap:
    """For each place in one picture: how likely it is to look as it does, with no detection, if a miniature is there.

    It is a ratio to the same for an empty place, so 1 is out of sight and near 0 is bare mat.
    """

    ratios: NDArray[np.float32]  # rows and columns over the table
    px_per_in: float = 1.0
    _blurred: dict[float, cv2.typing.MatLike] = field(default_factory=dict, init=False, repr=False)  # by spread

    @property
    def size_in(self) -> tuple[float, float]:
        return self.ratios.shape[1] / self.px_per_in, self.ratios.shape[0] / self.px_per_in

    def hiding_place(self, near_in: complex, taken_in: NDArray[np.complex128]) -> tuple[complex, float]:
        """The likeliest free place for a miniature that is somewhere here and out of sight, and its sigma."""
        y_in, x_in = (np.indices(self.ratios.shape).reshape(2, -1) + 0.5) / self.px_per_in
        places_in, ratios = x_in + 1j * y_in, self.ratios.ravel()
        near = np.argsort(abs(places_in - near_in))[:1000]
        places_in, free = places_in[near], (abs(places_in[near, None] - taken_in) > 1.2).all(axis=1)
        chances = ratios[near] * np.exp(-0.5 * (abs(places_in - near_in) / params.HIDES_SPREAD_IN) ** 2) * free + 1e-12
        best_in = complex(places_in[chances.argmax()])
        return best_in, math.sqrt(np.average(abs(places_in - best_in) ** 2, weights=chances) / 2)

    def at(self, places_in: NDArray[np.complex128], spread_in: float = 0.0) -> NDArray[np.float64]:
        """At places given as x + iy, or averaged round them."""
        if spread_in not in self._blurred:
            self._blurred[spread_in] = cv2.GaussianBlur(self.ratios, (0, 0), spread_in * self.px_per_in + 0.01)
        ratios = self._blurred[spread_in]
        rows, columns = (
            (along * self.px_per_in).astype(int).clip(0, size - 1)
            for along, size in zip((places_in.imag, places_in.real), ratios.shape, strict=True)
        )
        return np.asarray(ratios[rows, columns], np.float64)


@dataclass(frozen=True, eq=False)
class Evidence:
    t_s: float  # by the source
    clock_s: float  # the same moment on the observer's clock, which never runs backwards or leaps
    calibration: Calibration
    observations: tuple[Observation, ...] = ()  # everything that stands on the table
    emptied: Mapping[int, Interval] = field(default_factory=dict)  # the detections whose places were lately seen empty
    bare: tuple[Place, ...] = ()  # places where the players put a miniature, and the camera sees none
    blind: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 3)))  # x, y, chance of hiding, a sq in
    terrain: tuple[TerrainChange, ...] = ()
    camera: CameraStatus = CameraStatus.OK
    busy: bool = False  # a hand is over the table, or a change has not settled yet
    missed: MissMap | None = None  # of a picture that was looked at whole

    @property
    def final(self) -> bool:
        """A first frame or a photograph: no move was seen, and there is nothing to wait for."""
        return self.missed is not None


def cover_at(blind: NDArray[np.float64], x_in: float, y_in: float) -> float:
    """The chance that a miniature is out of sight, at the worst place within an inch of here."""
    return float(blind[np.hypot(blind[:, 0] - x_in, blind[:, 1] - y_in) < 1, 2].max(initial=0))


@dataclass(frozen=True)
class Hints:
    """All that an observer is told."""

    calibration: Calibration
    layout: Layout
    base_sizes_mm: tuple[tuple[float, ...], ...] = ()
    confirmed: tuple[Sighting, ...] = ()  # where the players say that a miniature stands, and no detection does
    answered: frozenset[int] = frozenset()  # changes of terrain
