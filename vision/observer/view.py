"""The table through one pose of the camera."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from calibration import Calibration
from vision import params
from vision.detection.portraits import embeddings
from vision.detection.views import Plane
from vision.evidence import Embedding
from vision.layout import Layout
from vision.observer.comparing import Floats
from vision.observer.patches import PATCH_PX_PER_IN, Patch
from vision.observer.plan import Box, Plan, Region, level_of
from vision.pictures import Picture
from vision.sighting import Sighting
from vision.stopwatch import Stopwatch

HAND_SHARE = 0.6


class Sighted(Protocol):
    @property
    def sightings(self) -> Sequence[Sighting]: ...

    @property
    def faint(self) -> Sequence[Sighting]: ...

    def hand_share(self, x_in: float, y_in: float, radius_in: float) -> float: ...


class Finder(Protocol):
    """As much of `vision.detector.Detector` as tracking uses."""

    def look(self, picture: Picture, region_in: Region | None = None, *, careful: bool = True) -> Sighted: ...

    def measure(self, picture: Picture, sightings: Sequence[Sighting]) -> list[Sighting]: ...

    def moved(self, calibration: Calibration) -> "Finder": ...


MakeFinder = Callable[[Calibration, Layout], Finder]


@dataclass(frozen=True)
class Backdrop:
    """A set-up picture, with no miniature in it, and the pose from which it was taken."""

    picture: Picture
    calibration: Calibration

    @cached_property
    def plan(self) -> Picture:
        return Plan(self.calibration).of(self.picture)

    @cached_property
    def level(self) -> float:
        return level_of(self.plan)


class Viewpoint:
    def __init__(
        self, calibration: Calibration, finder: Finder, backdrops: list[Backdrop], stopwatch: Stopwatch
    ) -> None:
        self.calibration = calibration
        self.plan = Plan(calibration)
        self.finder = finder
        self.backdrops = backdrops  # the fullest first
        self._stopwatch = stopwatch
        self._looks: list[tuple[Box, Sighted]] = []

    def scan(self, picture: Picture, boxes: list[Box], *, careful: bool = False) -> list[Sighting]:
        """Run the network on boxes that do not overlap. Detections on a hand are left out."""
        with self._stopwatch.stage("network"):
            self._looks = [(box, self.finder.look(picture, box.region_in, careful=careful)) for box in boxes]
        return [
            candidate
            for box, look in self._looks
            for candidate in (*look.sightings, *look.faint)
            if box.holds(self.plan.silhouette(candidate).base_px) and not self.under_hand(candidate)
        ]

    def under_hand(self, sighting: Sighting) -> bool:
        """By the last scan."""
        at_px, (x_in, y_in) = self.plan.silhouette(sighting).base_px, self.plan.ground_in(sighting)
        return any(box.holds(at_px) and look.hand_share(x_in, y_in, 1.0) > HAND_SHARE for box, look in self._looks)

    def hands(self) -> Floats:
        """By the last scan: the share of each part of the table that a hand covers, in rows and columns."""
        across, down = (np.linspace(1, side - 1, round(side / 2)) for side in self.calibration.table_in)
        looks = [look for _, look in self._looks]
        return np.array([[max(look.hand_share(x, y, 1.0) for look in looks) for x in across] for y in down], np.float32)

    def measure(self, picture: Picture, sightings: Sequence[Sighting]) -> list[Sighting]:
        """A close look at each, which costs as much as a small scan."""
        with self._stopwatch.stage("measuring"):
            return self.finder.measure(picture, sightings) if sightings else []

    def embeddings(self, picture: Picture, sightings: Sequence[Sighting]) -> list[Embedding]:
        barest = self.backdrops[-1] if self.backdrops else None
        empty = Plane(barest.picture, barest.calibration.pixels_from_table) if barest else None
        with self._stopwatch.stage("measuring"):
            return embeddings(picture, self.calibration, empty, sightings)

    def patch(self, picture: Picture, sighting: Sighting) -> Patch:
        return Patch.cut(picture, self.calibration, sighting)

    def foreground(self, picture: Picture, sighting: Sighting, table_level: float) -> tuple[Floats, Floats]:
        """The pixels (N, 3) over a base, and from 0 to 1 how far each is from the mat under it or the tree over it."""
        pixels = self.patch(picture, sighting).pixels.astype(np.float32)
        from_middle_in = np.hypot(*(np.indices(pixels.shape[:2]) - len(pixels) // 2)) / PATCH_PX_PER_IN
        on_base, own = from_middle_in < 0.85 * sighting.radius_in + 0.05, np.ones(pixels.shape[:2], np.float32)
        for backdrop in self.backdrops:
            bare = Patch.cut(backdrop.picture, backdrop.calibration, sighting).pixels * (table_level / backdrop.level)
            own = np.minimum(np.abs(pixels - bare).max(axis=2) / params.FOREGROUND_LEVELS, own)
        return pixels[on_base], own[on_base]

    def bareness(self, patch: Patch) -> float:
        """How like a set-up picture a patch is; 0 if there is none. The empty mat shows where a marker was taken."""
        scores = (Patch.cut(each.picture, each.calibration, patch.of).likeness(patch).score for each in self.backdrops)
        return max(scores, default=0.0)
