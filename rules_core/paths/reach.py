"""Everywhere that a base's centre can get to: the union of a fan of straight moves from each bend of the search."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from rules_core.geometry import Array, Geometry, cross, norm, segments
from rules_core.paths.difficult import DifficultGround
from rules_core.paths.graph import VisibilityGraph
from rules_core.paths.ground import Ground, Level, Scope
from rules_core.paths.search import GraphSearch, Indices
from rules_core.paths.search_space import SearchSpace

ROUGH_IN = 0.02
SPACING_IN = 0.75
# Neighbouring fans overlap by this angle, and rays pass this close to either side of a corner.
OVERLAP_RAD, GRAZE_RAD = 0.03, 1e-4
# All the rays of many fans are sorted in one array, by `STRIDE * fan + angle`. It is more than a full turn.
STRIDE = 8.0
FANS_AT_ONCE = 128


@dataclass(frozen=True)
class Fans:
    """From each origin, `budget` inches in the directions from `first` to `first + spread`."""

    origin: Array
    budget: Array
    first: Array
    spread: Array

    def angles(self, fan: Indices, offsets: Array) -> Array:
        """The angles of some offsets, each from the first ray of its fan."""
        return np.asarray((np.arctan2(offsets[:, 1], offsets[:, 0]) - self.first[fan]) % math.tau)


def reachable(ground: Ground, budget: float) -> list[tuple[Level, Geometry]]:
    start = ground.start()
    space = SearchSpace(ground, Scope(start.xy, budget), [start], None)
    search = VisibilityGraph(space, SPACING_IN).search()
    search.run()
    regions = []
    for index, storey in enumerate(space.storeys):
        walls = segments(shapely.orient_polygons(storey.blocked).boundary)
        walls = _cut_to(walls - start.xy, np.full(len(walls), budget + 1))[1] + start.xy
        difficult = space.difficult if index == 0 and len(space.difficult.edges) else None
        nodes = np.flatnonzero((search.nodes.storey == index) & (search.cost < budget - ROUGH_IN))
        shapes = [
            shape
            for first in range(0, len(nodes), FANS_AT_ONCE)
            for shape in _swept(_fans(search, nodes[first : first + FANS_AT_ONCE], difficult), walls, difficult)
        ]
        if shapes:
            # Growing and shrinking closes the slivers between fans.
            region = (
                shapely.union_all(shapes).buffer(ROUGH_IN, join_style="bevel").buffer(-ROUGH_IN, join_style="mitre")
            )
            regions.append((storey.level, region.difference(storey.blocked).simplify(ROUGH_IN / 4)))
    return regions


def _fans(search: GraphSearch, nodes: Indices, difficult: DifficultGround | None) -> Fans:
    """For each node that is of any use, the directions in which it reaches what the node before it can't."""
    known, parents = search.nodes, search.parent[nodes]
    origin, way_in = known.xy[nodes], known.xy[nodes] - known.xy[parents]
    landed = (parents < 0) | (known.storey[parents] != known.storey[nodes])
    corner = known.before[nodes].any(axis=1)
    on_edge = shapely.dwithin(difficult.region, shapely.points(origin), 1e-3) if difficult else np.zeros_like(corner)

    # A corner adds only what lies in its shadow: between straight on and the side that falls away.
    turns = np.array(
        [np.arctan2(cross(way_in, side), np.vecdot(way_in, side)) for side in (known.before[nodes], known.after[nodes])]
    )
    turn = np.where(np.abs(turns[0]) < np.abs(turns[1]), *turns)
    # At the edge of difficult ground, a route may bend either way.
    first = np.where(corner, np.where(turn > 0, -OVERLAP_RAD, turn), -0.6 * math.pi)
    spread = np.where(landed, math.tau, np.where(corner, np.abs(turn) + OVERLAP_RAD, 1.2 * math.pi))
    first += np.arctan2(way_in[:, 1], way_in[:, 0])
    useful = landed | corner | on_edge
    return Fans(origin[useful], search.space.scope.bound - search.cost[nodes[useful]], first[useful], spread[useful])


def _swept(fans: Fans, walls: Array, difficult: DifficultGround | None) -> list[Geometry]:
    """Each fan as a polygon, cut short by walls and slowed by difficult ground."""
    if not len(fans.origin):
        return []
    # Obstacles lie to the left of their edges, so only an edge with the origin on its right can be hit.
    ways = walls[:, 1] - walls[:, 0]
    owner, wall = np.nonzero(cross(walls[:, 0], ways) < fans.origin @ np.stack([ways[:, 1], -ways[:, 0]]))
    kept, faces = _cut_to(walls[wall] - fans.origin[owner, None], fans.budget[owner])
    owner = owner[kept]
    low = fans.angles(owner, faces[:, 1])
    high = low + np.arctan2(-cross(faces[:, 0], faces[:, 1]), np.vecdot(faces[:, 0], faces[:, 1]))

    corners = [(owner, low), (owner, high % math.tau)]
    if difficult:
        offsets = difficult.edges[:, 0] - fans.origin[:, None]
        near = norm(offsets) < fans.budget[:, None]
        corners.append((np.nonzero(near)[0], fans.angles(np.nonzero(near)[0], offsets[near])))
    keys = _ray_keys(fans, corners)
    fan = (keys // STRIDE).astype(int)
    angles = keys % STRIDE + fans.first[fan]
    rays = np.column_stack([np.cos(angles), np.sin(angles)])

    lengths = difficult.reaches(fans.origin[fan], rays, fans.budget[fan]) if difficult else fans.budget[fan]
    for turn in (0, math.tau):
        starts, stops = (np.searchsorted(keys, STRIDE * owner + np.clip(end - turn, -0.5, 7)) for end in (low, high))
        face, step = _counted_out(stops - starts)
        ray = starts[face] + step
        hits = cross(faces[:, 0], faces[:, 1])[face] / np.minimum(
            cross(rays[ray], (faces[:, 1] - faces[:, 0])[face]), -1e-15
        )
        np.minimum.at(lengths, ray, hits)

    tips = fans.origin[fan] + rays * np.maximum(lengths, 1e-6)[:, None]
    partial = np.flatnonzero(fans.spread < math.tau)
    places = np.searchsorted(fan, partial)
    rings = shapely.linearrings(
        np.insert(tips, places, fans.origin[partial], axis=0), indices=np.insert(fan, places, partial)
    )
    shapes = shapely.simplify(shapely.polygons(rings), ROUGH_IN / 8, preserve_topology=False)
    return [shape if valid else shape.buffer(0) for shape, valid in zip(shapes, shapely.is_valid(shapes), strict=True)]


def _ray_keys(fans: Fans, corners: list[tuple[Indices, Array]]) -> Array:
    """Evenly spread rays, and one to either side of each corner so that shadows have sharp edges."""
    steps = np.ceil(fans.spread / (2 * np.arccos(np.maximum(1 - ROUGH_IN / 2 / fans.budget, 0.95)))).astype(int)
    fan, step = _counted_out(steps + 1)
    keys = [STRIDE * fan + fans.spread[fan] * step / steps[fan]]
    for owner, angles in corners:
        for grazing in (angles - GRAZE_RAD, angles + GRAZE_RAD):
            keys.append((STRIDE * owner + grazing)[(grazing > 0) & (grazing < fans.spread[owner])])
    return np.unique(np.concatenate(keys).round(7))


def _counted_out(counts: Indices) -> tuple[Indices, Indices]:
    """[2, 3] gives the owners [0, 0, 1, 1, 1] and the steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _cut_to(edges: Array, radii: Array) -> tuple[Indices, Array]:
    """Which segments pass within their radius of the origin, and the parts of them that do."""
    starts, ways = edges[:, 0], edges[:, 1] - edges[:, 0]
    squares = np.maximum(norm(ways) ** 2, 1e-18)
    middle = -(starts[:, 0] * ways[:, 0] + starts[:, 1] * ways[:, 1]) / squares
    half = np.sqrt(np.maximum(middle**2 - (norm(starts) ** 2 - radii**2) / squares, 0))
    enters, leaves = np.maximum(middle - half, 0), np.minimum(middle + half, 1)
    kept = np.flatnonzero(enters < leaves)
    return kept, starts[kept, None] + np.column_stack([enters[kept], leaves[kept]])[..., None] * ways[kept, None]
