"""Small parts of the camera's picture that show what a question is about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration import Calibration
from calibration.arrays import Floats
from rules_core import TableState
from service.errors import NotFoundError
from vision.drawing import base_outline_in
from vision.pictures import Picture, encode_picture
from vision.sighting import Sighting
from vision.tracking import Offer, Presence, Update

MARGIN_IN = 0.8
RING_GAP_MM = 3
_PICTURED_WITHIN_IN = 0.3
PLACES_KEPT = 4  # the tracker may take a move back
LONG_SIDE_PX = (240, 720)  # the least and the most
RING_COLOURS_BGR = ((99, 230, 245), (255, 120, 255))  # the page's legend has the same

Outline = tuple[Floats, float]  # in inches, and its height


@dataclass(frozen=True)
class Crop:
    picture: Picture
    rings_px: list[Floats]

    def jpeg(self) -> bytes:
        """The rings take the two colours in turn."""
        long_px = max(self.picture.shape[:2])
        scale = float(np.clip(long_px, *LONG_SIDE_PX)) / long_px
        size_px = [max(1, round(side * scale)) for side in self.picture.shape[1::-1]]
        shown = cv2.resize(self.picture, size_px, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
        for index, ring in enumerate(self.rings_px):
            points = [np.round(((ring + 0.5) * scale - 0.5) * 16).astype(np.int32)]
            for colour, width_px in (((0, 0, 0), 7), (RING_COLOURS_BGR[index % 2], 4)):
                cv2.polylines(shown, points, True, colour, width_px, cv2.LINE_AA, shift=4)
        return encode_picture(np.asarray(shown, np.uint8), quality=85)


class Crops:
    """Each miniature as it was seen in its place: by the time that it has gone, the picture no longer shows it."""

    def __init__(self) -> None:
        self._known: dict[str, list[tuple[tuple[float, float], Crop]]] = {}  # newest first

    def remember(self, update: Update, picture: Picture) -> None:
        known = {track.id: self._known.get(track.id, []) for track in update.miniatures}
        for track in update.miniatures:
            seen, crops = track.sighting, known[track.id]
            wanted = track.presence is Presence.SEEN and _at(crops[:1], seen) is None
            if wanted and (crop := _cut(picture, update.calibration, [_outline(seen)])):
                known[track.id] = [((seen.x_in, seen.y_in), crop), *crops][:PLACES_KEPT]
        self._known = known

    def of(self, offer: Offer, update: Update, state: TableState, picture: Picture) -> Crop:
        """`picture` is the camera's newest, for what has no crop of its own."""
        seen = {track.id: track.sighting for track in update.miniatures}
        if offer.miniature_id in seen and (crops := self._known.get(offer.miniature_id)):
            return _at(crops, seen[offer.miniature_id]) or crops[0][1]
        names = [name for pair in offer.swaps for name in pair] or [offer.miniature_id or ""]
        outlines = [_outline(seen[name]) for name in names if name in seen]
        footprint = offer.outline_in or next((t.footprint for t in state.terrain if t.id == offer.piece_id), None)
        if footprint and not outlines:
            outlines = [(np.array(footprint, float), 0.0)]
        if crop := _cut(picture, update.calibration, outlines):
            return crop
        raise NotFoundError("that is outside the camera's picture", "c'est hors du champ de la caméra")


def _at(crops: Sequence[tuple[tuple[float, float], Crop]], seen: Sighting) -> Crop | None:
    return next((crop for place, crop in crops if math.dist(place, (seen.x_in, seen.y_in)) < _PICTURED_WITHIN_IN), None)


def _outline(seen: Sighting) -> Outline:
    """Its hull, or a ring a little outside its base."""
    ring_mm = [side_mm + 2 * RING_GAP_MM for side_mm in seen.base_mm]
    return base_outline_in(seen.as_state("") | {"base_mm": ring_mm}), seen.z_in


def _cut(picture: Picture, calibration: Calibration, outlines: Sequence[Outline]) -> Crop | None:
    calibration = calibration.for_picture(picture)
    rings = [calibration.pixels_from_table(points, z_in) for points, z_in in outlines]
    if not rings or not np.isfinite(points_px := np.concatenate(rings)).all():
        return None
    margin_px = MARGIN_IN * np.ptp(rings[0], axis=0).max() / np.ptp(outlines[0][0], axis=0).max()
    corners = [points_px.min(axis=0) - margin_px, points_px.max(axis=0) + margin_px]
    (left, top), (right, bottom) = np.clip(corners, 0, picture.shape[1::-1]).astype(int)
    if left == right or top == bottom:
        return None
    return Crop(picture[top:bottom, left:right].copy(), [ring - (left, top) for ring in rings])
