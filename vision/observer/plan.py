"""A small picture of the table from straight above, in which changes are cheap to find."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration import Calibration
from models.bases import MM_PER_IN
from vision.pictures import Picture
from vision.sighting import Place, Sighting, behind_in

PX_PER_IN = 6
CELL_PX = 2 * PX_PER_IN  # the plan is a whole number of cells, in which the light is measured
MARGIN_IN = 4.0  # tall things lean out over the edge, and arms come in across it
SPECK_PX = 3
FAR_IN = 6.0
TALLEST_IN = 4.0  # of the floors at the table's very edge

Mask = NDArray[np.uint8]  # 0 or 255
Region = tuple[float, float, float, float]  # x0, y0, x1, y1 in inches, on the plane of the table


@dataclass(frozen=True)
class Box:
    """A rectangle of plan pixels, without its right and bottom edges."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, centre_px: tuple[int, int], reach_px: int) -> "Box":
        x, y = centre_px
        return cls(x - reach_px, y - reach_px, x + reach_px + 1, y + reach_px + 1)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    @property
    def region_in(self) -> Region:
        x0, y0, x1, y1 = (edge / PX_PER_IN - MARGIN_IN for edge in (self.left, self.top, self.right, self.bottom))
        return x0, y0, x1, y1

    def grown(self, by_px: int) -> "Box":
        return Box(self.left - by_px, self.top - by_px, self.right + by_px, self.bottom + by_px)

    def joined(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def cut_to(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def within(self, outer: "Box") -> "Box":
        """The same box, counted from the corner of another."""
        return Box(self.left - outer.left, self.top - outer.top, self.right - outer.left, self.bottom - outer.top)

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, point_px: tuple[int, int]) -> bool:
        return self.left <= point_px[0] < self.right and self.top <= point_px[1] < self.bottom


def without_overlaps(boxes: list[Box]) -> list[Box]:
    """Boxes that cover the given ones, with any that met joined into one."""
    apart: list[Box] = []
    for box in boxes:
        while met := next((other for other in apart if other.meets(box)), None):
            apart.remove(met)
            box = box.joined(met)
        apart.append(box)
    return apart


def disc(radius_in: float) -> Mask:
    side = 2 * round(radius_in * PX_PER_IN) + 1
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)), np.uint8)


def boxes_round(mask: Mask, within: Box) -> list[Box]:
    """Round each part of a mask that is more than a speck. A base may be an inch from the part of it that shows."""
    outlines, _ = cv2.findContours(cv2.dilate(mask, disc(1.0)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines)]
    return [box for box in boxes if np.count_nonzero(mask[box.cut_to(within).slices]) > SPECK_PX]


def level_of(plan: Picture) -> float:
    """How bright the table is."""
    margin_px = round(MARGIN_IN * PX_PER_IN)
    return float(np.median(plan[margin_px:-margin_px:8, margin_px:-margin_px:8].mean(axis=2))) + 1


def plan_px(x_in: float, y_in: float) -> tuple[int, int]:
    return math.floor((x_in + MARGIN_IN) * PX_PER_IN), math.floor((y_in + MARGIN_IN) * PX_PER_IN)


@dataclass(frozen=True)
class Silhouette:
    """Roughly what a miniature covers in the plan: its base, and a figure that leans away from the camera."""

    base_px: tuple[int, int]
    head_px: tuple[int, int]
    radius_px: int

    @cached_property
    def box(self) -> Box:
        return Box.around(self.base_px, self.radius_px).joined(Box.around(self.head_px, self.radius_px))

    def share(self, mask: Mask) -> float:
        """How much of it the mask holds."""
        box = self.box
        part = mask[box.slices]
        if not part.any():
            return 0.0
        own = np.zeros_like(part)
        left, top = max(box.left, 0), max(box.top, 0)
        base, head = ((x - left, y - top) for x, y in (self.base_px, self.head_px))
        cv2.line(own, base, head, 255, 2 * self.radius_px)
        return cv2.countNonZero(own & part) / max(cv2.countNonZero(own), 1)


class Plan:
    """Turns a camera's pictures into plans. A plan is in inches, so it outlives a bump or a change of resolution."""

    def __init__(self, calibration: Calibration) -> None:
        self._camera_in = tuple(float(value) for value in calibration.camera_position_in)
        self._silhouettes = lru_cache(2000)(self._silhouette)
        width, height = (
            math.ceil((side + 2 * MARGIN_IN) * PX_PER_IN / CELL_PX) * CELL_PX for side in calibration.table_in
        )
        self.shape = height, width
        self.box = Box(0, 0, width, height)
        self.table_box = Box(*plan_px(0, 0), *plan_px(*calibration.table_in))
        width_in, depth_in = calibration.table_in
        leaning = [self.ground_in(Place(x, y, z)) for x, y in ((0, 0), (width_in, depth_in)) for z in (0, TALLEST_IN)]
        xs, ys = zip(*(plan_px(*point) for point in leaning), strict=True)
        self.play_box = Box(min(xs), min(ys), max(xs), max(ys)).grown(2)  # where a miniature's base can appear

        rows, columns = np.indices(self.shape)
        points_in = (np.column_stack([columns.ravel(), rows.ravel()]) + 0.5) / PX_PER_IN - MARGIN_IN
        pixels = np.nan_to_num(calibration.pixels_from_table(points_in), nan=-1).reshape(height, width, 2)
        size_px = np.array(calibration.image_size_px)
        self.in_view: Mask = ((pixels >= 0) & (pixels <= size_px - 1)).all(axis=2).astype(np.uint8) * np.uint8(255)
        inner = cv2.erode(self.in_view, np.ones((5, 5), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0)
        self.rim: Mask = self.in_view & ~np.asarray(inner, np.uint8)

        # Halving averages the noise away, and is several times faster than any other reduction.
        px_per_in = float(np.median(np.linalg.norm(np.diff(pixels[height // 2], axis=0), axis=1))) * PX_PER_IN
        self._halvings = int(np.clip(round(math.log2(max(px_per_in, 1) / PX_PER_IN) - 0.3), 0, 4))
        step = 2**self._halvings
        pixels = np.clip(pixels, 0, size_px - 1)
        first = np.minimum(pixels.min(axis=(0, 1)).astype(int) // step, size_px // step - 1) * step
        last = np.minimum(pixels.max(axis=(0, 1)).astype(int) // step + 1, size_px // step) * step
        self._crop = slice(first[1], last[1]), slice(first[0], last[0])
        reduced = ((pixels - first + 0.5) / step - 0.5).astype(np.float32)
        self._maps = cv2.convertMaps(reduced[..., 0].copy(), reduced[..., 1].copy(), cv2.CV_16SC2)

    def of(self, picture: Picture) -> Picture:
        small: cv2.typing.MatLike = picture[self._crop]
        for _ in range(self._halvings):
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        whole, parts = self._maps
        return np.asarray(cv2.remap(small, whole, parts, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)

    def tiles(self, side_in: float) -> list[Box]:
        """Boxes of at most this side that share out where a base can appear."""

        def cuts(start: int, end: int) -> list[tuple[int, int]]:
            count = math.ceil((end - start) / PX_PER_IN / side_in)
            return list(pairwise(start + (end - start) * i // count for i in range(count + 1)))

        rows, columns = cuts(self.play_box.top, self.play_box.bottom), cuts(self.play_box.left, self.play_box.right)
        return [Box(left, top, right, bottom) for top, bottom in rows for left, right in columns]

    def blank(self) -> Mask:
        return np.zeros(self.shape, np.uint8)

    def covered_by(self, sightings: Iterable[Sighting], grow_px: int = 0) -> Mask:
        mask = self.blank()
        for shape in map(self.silhouette, sightings):
            cv2.line(mask, shape.base_px, shape.head_px, 255, 2 * (shape.radius_px + grow_px))
        return mask

    def ground_in(self, place: Place | Sighting, up_in: float = 0.0) -> tuple[float, float]:
        return behind_in(place, self._camera_in, up_in)

    def apart_in(self, a: Sighting, b: Sighting) -> float:
        """How far apart two bases look, whichever floors they were taken to be on."""
        return math.dist(self.ground_in(a), self.ground_in(b))

    def crowds(self, a: Sighting, b: Sighting) -> bool:
        """Whether two bases look too close to be two."""
        return abs(a.x_in - b.x_in) < FAR_IN > abs(a.y_in - b.y_in) and self.apart_in(a, b) < 0.6 * (
            a.radius_in + b.radius_in
        )

    def core(self, sighting: Sighting) -> Box:
        """The part of a miniature that a neighbour does not reach."""
        reach_px = max(round(0.7 * sighting.radius_in * PX_PER_IN), 2)
        return Box.around(plan_px(*self.ground_in(sighting, sighting.radius_in / 2)), reach_px)

    def silhouette(self, sighting: Sighting) -> Silhouette:
        long_mm = max(sighting.measured_mm if sighting.hull_in else sighting.base_mm)
        return self._silhouettes(sighting.x_in, sighting.y_in, sighting.z_in, long_mm / MM_PER_IN)

    def _silhouette(self, x_in: float, y_in: float, z_in: float, long_in: float) -> Silhouette:
        base, head = (self.ground_in(Place(x_in, y_in, z_in), up_in) for up_in in (0, min(1.2 * long_in, 3.0)))
        return Silhouette(plan_px(*base), plan_px(*head), max(round(long_in / 2 * PX_PER_IN), 2))
