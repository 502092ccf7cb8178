"""What difficult ground adds to a straight move."""

import numpy as np
import shapely

from rules_core.geometry import Array, Geometry, cross, norm, segments
from rules_core.paths.mover import HAIR_IN


class DifficultGround:
    def __init__(self, region: Geometry, slowdown: float) -> None:
        self.region, self.extra = region, slowdown - 1
        shapely.prepare(region)
        # Shrunk, so that walking along its edge is free.
        inner = shapely.orient_polygons(region.buffer(-HAIR_IN, join_style="mitre"))
        self.edges = segments(inner.boundary) if not inner.is_empty else np.empty((0, 2, 2))

    def _crossings(self, starts: Array, directions: Array) -> tuple[Array, Array]:
        """How far along each ray it crosses each edge, and +1 for leaving, -1 for entering or 0: (rays, edges)."""
        normals = np.column_stack([-directions[:, 1], directions[:, 0]])
        own = (normals * starts).sum(axis=1, keepdims=True)
        side_first, side_second = normals @ self.edges[:, 0].T - own, normals @ self.edges[:, 1].T - own
        sign = (side_second > 0).astype(float) - (side_first > 0)
        ways = self.edges[:, 1] - self.edges[:, 0]
        ahead = cross(self.edges[:, 0], ways) - starts @ np.stack([ways[:, 1], -ways[:, 0]])
        return ahead / np.where(sign, side_second - side_first, 1), sign

    def costs(self, starts: Array, ends: Array) -> Array:
        """The cost of going straight from each start to its end."""
        lengths = norm(ends - starts)
        if not len(self.edges):
            return lengths
        at, sign = self._crossings(starts, (ends - starts) / np.maximum(lengths, 1e-12)[:, None])
        return np.asarray(lengths + self.extra * (sign * np.clip(at, 0, lengths[:, None])).sum(axis=1))

    def reaches(self, starts: Array, directions: Array, budgets: Array) -> Array:
        """How far each budget goes from its start along its unit direction."""
        at, sign = self._crossings(starts, directions)
        # From one crossing to the next the cost is straight, so the budget is spent stretch by stretch.
        ahead = (sign != 0) & (at > 0)
        inside = np.where(ahead, sign, 0).sum(axis=1) > 0
        stops = np.sort(np.where(ahead, at, np.inf), axis=1)[:, : ahead.sum(axis=1).max()]
        gone, left = np.zeros(len(starts)), budgets.copy()
        for stop in (*stops.T, np.inf):
            rate = 1 + self.extra * inside
            stretch = np.minimum(stop - gone, left / rate)
            gone, left, inside = gone + stretch, left - stretch * rate, ~inside
        return gone
