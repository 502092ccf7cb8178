"""One miniature as the camera saw it in one picture."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import cv2
import numpy as np

from models.bases import MM_PER_IN
from vision.errors import VisionError
from vision.layout import Outline

_COLOUR_SPREAD = 0.3
_SIZE_SPREAD = 0.2
_BY_HAND_SIGMA_IN = 0.1
_OBLONG = 1.15  # a squarer hull may be read either way round
_HEADING_ERROR_DEG = 12
_FURTHEST_IN = 1e6
_BASE_RANGE_MM = (1, 1000)

Base = tuple[tuple[float, ...], Literal["rectangle"] | None]  # its size in mm, and its shape


@dataclass(frozen=True)
class Place:
    """Where a base stands on the table."""

    x_in: float
    y_in: float
    z_in: float = 0.0


@dataclass(frozen=True)
class Sighting:
    x_in: float
    y_in: float
    z_in: float
    px: tuple[float, float]  # the base's centre in the picture
    base_mm: tuple[float, ...]  # (diameter,) or (long, short), snapped to a known size where one fits
    angle_deg: float
    sigma_in: float
    score: float  # 0 to 1: how sure the network is that this is a miniature
    measured_mm: tuple[float, float]  # long and short, before snapping
    colours: tuple[float, ...] = ()  # a histogram that sums to 1, for telling armies and units apart
    hull_in: Outline | None = None  # a vehicle without a base is measured from this
    lying: bool = False
    other_place: Place | None = None  # the less likely reading, where it could be upstairs or beside the ruin
    base_shape: Literal["rectangle"] | None = None  # then `base_mm` is the two sides of a square base or a tray

    @classmethod
    def from_state(cls, model: Mapping[str, Any]) -> "Sighting":
        """From an entry of the `models` of a table state."""
        hull = tuple((float(x), float(y)) for x, y in model.get("hull") or ()) or None
        base_mm, angle_deg = _box_round(hull) if hull else (model.get("base_mm") or (32,), model.get("angle") or 0)
        base_mm = checked_base(tuple(base_mm))
        long_mm, short_mm = model.get("measured_mm") or (base_mm[0], base_mm[-1])
        place = checked_place(Place(float(model["x"]), float(model["y"]), float(model.get("z") or 0)))
        other = model.get("other_place")
        return cls(
            place.x_in,
            place.y_in,
            place.z_in,
            px=(0, 0),
            base_mm=base_mm,
            angle_deg=float(angle_deg),
            sigma_in=float(model.get("sigma") or _BY_HAND_SIGMA_IN),
            score=float(model.get("score") or 1),
            measured_mm=(float(long_mm), float(short_mm)),
            colours=tuple(float(share) for share in model.get("colours") or ()),
            hull_in=hull,
            lying=model.get("status") == "knocked_down",
            other_place=checked_place(Place(other["x"], other["y"], other.get("z", 0))) if other else None,
            base_shape="rectangle" if model.get("base_shape") == "rectangle" else None,
        )

    @property
    def place(self) -> Place:
        return Place(self.x_in, self.y_in, self.z_in)

    @property
    def base(self) -> Base:
        return self.base_mm, self.base_shape

    def on_base(self, base: Base) -> "Sighting":
        return replace(self, base_mm=base[0], base_shape=base[1], hull_in=None)

    @property
    def radius_in(self) -> float:
        """Of the largest circle inside the base."""
        return min(self.measured_mm if self.hull_in else self.base_mm) / MM_PER_IN / 2

    def moved_to(self, place: Place) -> "Sighting":
        dx, dy = place.x_in - self.x_in, place.y_in - self.y_in
        hull = self.hull_in and tuple((x + dx, y + dy) for x, y in self.hull_in)
        return replace(self, x_in=place.x_in, y_in=place.y_in, z_in=place.z_in, hull_in=hull)

    def with_hull_of(self, given: "Sighting") -> "Sighting":
        """The players' outline, brought to this place and heading. A half turn does not show, so the least is taken."""
        period_deg = 180 if given.base_mm[0] > _OBLONG * given.base_mm[-1] else 90
        turn_deg = (self.angle_deg - given.angle_deg + period_deg / 2) % period_deg - period_deg / 2
        # Where it was drawn, the players know its heading better than the camera does.
        as_drawn = distance_in(self, given) < given.radius_in / 4 and abs(turn_deg) < _HEADING_ERROR_DEG
        turn = 1 if as_drawn or len(self.base_mm) == 1 else cmath.rect(1, math.radians(turn_deg))
        spokes = (complex(x - given.x_in, y - given.y_in) * turn for x, y in given.hull_in or ())
        return replace(self, hull_in=tuple((self.x_in + spoke.real, self.y_in + spoke.imag) for spoke in spokes))

    def as_state(self, model_id: str) -> dict[str, Any]:
        """An entry for the `models` of a table state."""
        model: dict[str, Any] = {"id": model_id, "x": round(self.x_in, 3), "y": round(self.y_in, 3)}
        model["z"] = round(self.z_in, 3)
        if self.hull_in:
            model["hull"] = [[round(x, 3), round(y, 3)] for x, y in self.hull_in]
        else:
            model |= {"base_mm": list(self.base_mm), "angle": round(self.angle_deg, 1)}
            if self.base_shape:
                model["base_shape"] = self.base_shape
        model |= {"sigma": round(self.sigma_in, 4), "px": [round(value, 1) for value in self.px]}
        model["score"] = round(self.score, 2)
        if self.lying:
            model["status"] = "knocked_down"
        if other := self.other_place:
            model["other_place"] = {"x": round(other.x_in, 3), "y": round(other.y_in, 3), "z": round(other.z_in, 3)}
        return model


def _box_round(hull_in: Outline) -> tuple[tuple[float, ...], float]:
    """The sides in mm of the least rectangle that holds it, and the heading of the longer."""
    _, sides_in, angle_deg = cv2.minAreaRect(np.array(hull_in, np.float32))
    sides_mm = np.rint(np.multiply(sides_in, MM_PER_IN)).clip(*_BASE_RANGE_MM)
    return tuple(sides_mm.tolist()), (angle_deg + 90 * (sides_in[1] > sides_in[0])) % 180


def checked_place(place: Place) -> Place:
    if not all(abs(value) <= _FURTHEST_IN for value in (place.x_in, place.y_in, place.z_in)):
        raise VisionError(
            "({x}, {y}, {z}) is not a place on a table",
            "({x}, {y}, {z}) n'est pas une position sur une table",
            x=place.x_in,
            y=place.y_in,
            z=place.z_in,
        )
    return place


def checked_base(base_mm: tuple[float, ...]) -> tuple[float, ...]:
    least, most = _BASE_RANGE_MM
    if len(base_mm) not in (1, 2) or not all(least <= size <= most for size in base_mm):
        raise VisionError(
            "a base is one or two sizes from {least} to {most} mm, not {given}",
            "un socle a une ou deux dimensions de {least} à {most} mm, et non {given}",
            least=least,
            most=most,
            given=list(base_mm),
        )
    return tuple(sorted(base_mm, reverse=True))


def distance_in(a: Place | Sighting, b: Place | Sighting) -> float:
    """Over the table, whatever their heights."""
    return math.hypot(a.x_in - b.x_in, a.y_in - b.y_in)


def behind_in(place: Place | Sighting, camera_in: Sequence[float], up_in: float = 0.0) -> tuple[float, float]:
    """The point of the table's plane that lies behind a raised one, as the camera sees it."""
    x_in, y_in, height_in = camera_in
    stretch = height_in / max(height_in - place.z_in - up_in, height_in / 4)
    return x_in + (place.x_in - x_in) * stretch, y_in + (place.y_in - y_in) * stretch


def colour_distance(a: Sighting, b: Sighting) -> float:
    """From 0 for the same paint, or when either has no colours, to 1."""
    if not a.colours or len(a.colours) != len(b.colours):
        return 0.0
    return math.sqrt(max(0.0, 1 - float(np.sqrt(np.multiply(a.colours, b.colours)).sum())))


def appearance_distance(a: Sighting, b: Sighting) -> float:
    """Under 1 for two of one unit, by paint and base size."""
    size = math.log(max(math.prod(a.measured_mm), 1) / max(math.prod(b.measured_mm), 1)) / 2
    if a.lying or b.lying:
        size /= 3
    return (colour_distance(a, b) / _COLOUR_SPREAD) ** 2 + (size / _SIZE_SPREAD) ** 2
