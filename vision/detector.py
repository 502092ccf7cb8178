"""Finding miniatures in a picture from a calibrated camera."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration import Calibration
from models.channels import STRIDE_PX
from vision.detection.alignment import aligned
from vision.detection.detections import Detection, suppress_duplicates, suppress_overlaps
from vision.detection.margins import widening
from vision.detection.network import Array
from vision.detection.placing import Placer
from vision.detection.plausibility import BELIEVED, doubting_odd_sizes, is_scenery, vouched_for
from vision.detection.scanning import FAINT, look_closer, scan
from vision.detection.sizes import Sizes
from vision.detection.views import Plane, Region, Shot, View
from vision.layout import Layout
from vision.sighting import Place, Sighting

__all__ = ["BELIEVED", "Detected", "Detector"]

_SMALLEST_RADIUS_IN = 0.35  # a little under a 20 mm base


@dataclass(frozen=True)
class Detected:
    sightings: list[Sighting]
    faint: list[Sighting]  # good enough to confirm a known miniature, but not to create one
    _hands: list[tuple[View, Array]] = field(default_factory=list, repr=False)

    def hand_share(self, x_in: float, y_in: float, radius_in: float) -> float:
        """How much of a circle on the table's plane is covered by a hand or an arm."""
        shares = [np.zeros(0)]
        for view, hand in self._hands:
            middle = (np.array([x_in, y_in]) - view.centre_in) * view.px_per_in / STRIDE_PX
            rows, columns = (np.arange(n) - (n - 1) / 2 - at for n, at in zip(hand.shape, middle[::-1], strict=True))
            reach = max(1, radius_in * view.px_per_in / STRIDE_PX)
            down, across = abs(rows) <= reach, abs(columns) <= reach
            shares.append(hand[down][:, across][np.hypot(columns[across], rows[down, None]) <= reach])
        covered = np.concatenate(shares)
        return float(covered.mean()) if covered.size else 0.0


class Detector:
    """The set-up pictures, the layout and the army's base sizes are aids: each helps, and none is needed.

    `looks` is how many closer looks a careful measurement averages, from 1 to 6, and `second_looks` the same for
    `measure`.
    """

    def __init__(
        self,
        calibration: Calibration,
        *,
        empty: Array | None = None,
        terrain: Array | None = None,
        layout: Layout | None = None,
        base_sizes_mm: Sequence[Sequence[float]] | None = None,
        looks: int = 2,
        second_looks: int | None = None,
    ) -> None:
        self._calibration, self._layout, self._looks = calibration, layout or Layout(), looks
        self._second_looks = second_looks or looks
        self._sizes, self._listed_mm = Sizes(base_sizes_mm), base_sizes_mm
        self._placer = Placer(calibration, self._layout, self._sizes)
        self._terrain = terrain
        self._set_up = [picture for picture in (terrain, empty) if picture is not None]
        self._reference: Plane | None = None
        self._tries_to_align = 3  # an arm may be in the way of the first
        self._widening = 1.0  # of every margin, from the last careful look that held enough miniatures to tell

    @property
    def uses_reference(self) -> bool:
        """Whether a set-up picture has been matched to the table."""
        return self._reference is not None

    @property
    def knows_terrain(self) -> bool:
        """Whether that picture is the one with the terrain in it."""
        return self._reference is not None and self._reference.picture is self._terrain

    def moved(self, calibration: Calibration) -> "Detector":
        """The same detector for a camera that was bumped."""
        moved = copy.copy(self)
        moved._calibration, moved._placer = calibration, Placer(calibration, self._layout, self._sizes)
        return moved

    def _shot(self, picture: Array) -> Shot:
        calibration = self._calibration = self._calibration.for_picture(picture)
        plane = Plane(picture, calibration.pixels_from_table)
        if self._reference is None and self._tries_to_align:
            self._tries_to_align -= 1
            matches = (aligned(before, plane, calibration.table_in) for before in self._set_up)
            self._reference = next(filter(None, matches), None)
        return Shot(plane, calibration.table_in, calibration.camera_position_in, self._reference)

    def look(self, picture: Array, region_in: Region | None = None, *, careful: bool = True) -> Detected:
        """The miniatures whose bases appear in a region of the table's plane, or anywhere on the table."""
        shot = self._shot(picture)
        width, depth = shot.size_in
        found = scan(shot, region_in or self._whole_table())
        detections = [detection for detection in found.bases if detection.radius_in >= 0.9 * _SMALLEST_RADIUS_IN]
        if careful:
            detections = [look_closer(shot, detection, self._looks) for detection in suppress_duplicates(detections)]
        # Scenery goes first, or a crater would suppress the miniature that stands in it.
        detections = [d for d in detections if d.radius_in >= _SMALLEST_RADIUS_IN and not self._is_scenery(shot, d)]
        detections = suppress_overlaps(detections)
        if careful:
            self._widening = (
                widening([detection.score for detection in detections if detection.score >= BELIEVED]) or self._widening
            )
        sightings = self._sightings(shot, [detection for detection in detections if detection.score >= FAINT])
        sightings = [s for s in sightings if -0.1 <= s.x_in <= width + 0.1 and -0.1 <= s.y_in <= depth + 0.1]
        if careful:
            sightings = vouched_for(sightings)
        sightings.sort(key=lambda sighting: (sighting.y_in, sighting.x_in))
        faint = [sighting for sighting in sightings if sighting.score < BELIEVED]
        return Detected([sighting for sighting in sightings if sighting.score >= BELIEVED], faint, found.hands)

    def measure(self, picture: Array, sightings: Sequence[Sighting]) -> list[Sighting]:
        """A closer look at each, in order. One that is no longer there comes back with a low score."""
        shot = self._shot(picture)
        detections = [look_closer(shot, self._placer.detection(sighting), self._second_looks) for sighting in sightings]
        measured = self._sightings(shot, detections)
        return [new if new.score else replace(old, score=0.0) for old, new in zip(sightings, measured, strict=True)]

    def _is_scenery(self, shot: Shot, detection: Detection) -> bool:
        large = not self.knows_terrain and detection.radius_in > 1
        return large and is_scenery(self._placer.sightings(shot, [detection])[0], self._layout.pieces)

    def _sightings(self, shot: Shot, detections: list[Detection]) -> list[Sighting]:
        sightings = [replace(s, sigma_in=s.sigma_in * self._widening) for s in self._placer.sightings(shot, detections)]
        return [doubting_odd_sizes(sighting, self._listed_mm, self.knows_terrain) for sighting in sightings]

    def _whole_table(self) -> Region:
        """The table, and where floors near its edge appear to lean out beyond it."""
        width, depth = self._calibration.table_in
        upstairs = [
            self._placer.levels.appears_in(Place(min(max(x, 0), width), min(max(y, 0), depth), floor.height_in))
            for piece in self._layout.pieces
            for floor in piece.floors
            if floor.height_in < self._calibration.camera_position_in[2] / 2
            for x, y in floor.outline_in
        ]
        points = np.array([(0, 0), (width, depth), *upstairs])
        return (*points.min(0).tolist(), *points.max(0).tolist())
