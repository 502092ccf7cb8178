"""Where every model of a simulated battle stands, and where there is room for another."""

import math
from typing import Any

import numpy as np

from models.bases import MM_PER_IN
from models.sim.armies import SimUnit
from models.sim.battlefield import Battlefield
from models.sim.shapes import Array


def _extent_in(radii_in: Array, heading_rad: Array | float, x: Array, y: Array) -> Array:
    """How far ovals reach from their centres along unit vectors."""
    long_in, short_in = radii_in[..., 0], radii_in[..., 1]
    if (long_in == short_in).all():
        return long_in
    lengthwise = x * np.cos(heading_rad) + y * np.sin(heading_rad)
    return np.asarray(np.sqrt(short_in**2 + (long_in**2 - short_in**2) * lengthwise**2))


class Position:
    """Models are numbered in the order of their units, and every array has a row for each."""

    def __init__(self, field: Battlefield, units: list[SimUnit]) -> None:
        self.field = field
        self.ids = [model_id for unit in units for model_id in unit.model_ids]
        self.units = [unit for unit in units for _ in unit.model_ids]
        self.radii_in = np.array([(u.sheet.base_mm[0], u.sheet.base_mm[-1]) for u in self.units]) / MM_PER_IN / 2
        self.at_in = np.zeros((len(self.ids), 3))
        self.heading_rad, self.visible = np.zeros(len(self.ids)), np.zeros(len(self.ids))
        self.standing = np.zeros(len(self.ids), bool)

    def of_unit(self, unit: SimUnit) -> list[int]:
        return [model for model in np.flatnonzero(self.standing).tolist() if self.units[model] is unit]

    def enemies_of(self, side: str) -> list[int]:
        return [model for model in np.flatnonzero(self.standing).tolist() if self.units[model].side != side]

    def centre_in(self, models: list[int]) -> Array:
        return np.asarray(self.at_in[models, :2].mean(0))

    def gaps_in(self, places_in: Array, radii_in: Array, heading_rad: float, others: list[int]) -> Array:
        """(N, M) from a base at each of (N, 2) places to each of the others. It errs short between ovals."""
        x, y = self.at_in[others, 0] - places_in[:, :1], self.at_in[others, 1] - places_in[:, 1:]
        apart_in = np.sqrt(x * x + y * y) + 1e-9
        x, y = x / apart_in, y / apart_in
        theirs_in = _extent_in(self.radii_in[others], self.heading_rad[others], x, y)
        return np.asarray(apart_in - theirs_in - _extent_in(radii_in, heading_rad, x, y))

    def gaps_from_in(self, model: int, others: list[int]) -> Array:
        at_in = self.at_in[model, None, :2]
        return np.asarray(self.gaps_in(at_in, self.radii_in[model], self.heading_rad[model], others)[0])

    def near(self, places_in: Array, within_in: float, enemies_of: str | None = None) -> list[int]:
        """The models that may be within a distance of some of these places."""
        margin_in = within_in + self.radii_in[:, :1]
        low, high = places_in.min(0) - margin_in, places_in.max(0) + margin_in
        near = self.standing & ((self.at_in[:, :2] > low) & (self.at_in[:, :2] < high)).all(1)
        return [model for model in np.flatnonzero(near).tolist() if self.units[model].side != enemies_of]

    def has_room(self, places_in: Array, radii_in: Array, heading_rad: float = 0) -> Array:
        gaps_in = self.gaps_in(places_in, radii_in, heading_rad, self.near(places_in, radii_in[0]))
        return np.asarray((gaps_in > 0).all(1))

    def put(self, model: int, at_in: Array, heading_rad: float) -> None:
        self.at_in[model], self.heading_rad[model], self.standing[model] = at_in.round(3), heading_rad, True
        self.visible[model] = round(self.field.visible(self.at_in[model, None], self.radii_in[model].mean())[0], 3)

    def state(self, model: int) -> dict[str, Any]:
        unit = self.units[model]
        oval = len(unit.sheet.base_mm) > 1
        return {
            "id": self.ids[model],
            "side": unit.side,
            "unit": unit.id,
            **dict(zip("xyz", self.at_in[model].tolist(), strict=True)),
            "base_mm": list(unit.sheet.base_mm),
            "angle": round(math.degrees(self.heading_rad[model]) % 180, 1) if oval else 0,
        }

    def models(self) -> list[dict[str, Any]]:
        """Those on the table, each with how much of it is `visible`."""
        standing = np.flatnonzero(self.standing).tolist()
        return [self.state(model) | {"visible": float(self.visible[model])} for model in standing]
