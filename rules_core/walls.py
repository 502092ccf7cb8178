"""Where the walls of a hollow piece run, and where they are pierced."""

import math

import numpy as np
import shapely

from rules_core.geometry import Geometry, bearing, polygon, segments, stepped, union
from rules_core.terrain import Door, Terrain

STOREY_IN = 1.0  # two heights closer than this are on the same storey
THICKEST_WALL_IN = 2.0
THIN_WALL_IN = 0.1


def wall_lines(piece: Terrain) -> Geometry | None:
    """The walls that the players drew, or else a building's outline. None when we can't know, as for most ruins."""
    if piece.walls:
        return shapely.MultiLineString(piece.walls)
    if piece.kind != "ruin" or piece.doors:
        return polygon(piece.footprint).boundary
    return None


def body(piece: Terrain) -> Geometry:
    """The plan of a solid piece: all of its footprint, unless that is a flat plate with walls drawn on it."""
    if piece.plate and piece.walls and piece.form in ("block", "wall"):
        return shapely.MultiLineString(piece.walls).buffer(THIN_WALL_IN / 2, cap_style="square", join_style="bevel")
    return polygon(piece.footprint)


def opening(walls: Geometry, door: Door) -> Geometry:
    """What a door takes out of the nearest wall: a disc from a thin one, a passage square through a thick one."""
    spot = shapely.Point(door.x, door.y)
    if not walls.area:
        return shapely.get_point(shapely.shortest_line(walls, spot), 0).buffer(door.width / 2)
    faces = segments(walls.boundary)
    start, end = faces[np.argmin(shapely.distance(shapely.linestrings(faces), spot))]
    through = [stepped((door.x, door.y), bearing(start, end) + math.pi / 2, way * THICKEST_WALL_IN) for way in (-1, 1)]
    return shapely.LineString(through).buffer(door.width / 2, cap_style="flat")


def pierced(walls: Geometry, doors: list[Door]) -> Geometry:
    return walls.difference(union(opening(walls, door) for door in doors)) if doors else walls


def barrier(piece: Terrain, z: float) -> Geometry | None:
    """What of a piece stands in the way on the storey at height `z`, whatever the piece's own height."""
    if piece.form in ("ground", "foliage", "slope"):
        return None
    walls = wall_lines(piece) if piece.form == "shell" else body(piece)
    if walls is None:
        return None
    return pierced(walls, [door for door in piece.doors if abs(door.z - z) < STOREY_IN])


def tall_barrier(piece: Terrain, z: float) -> Geometry | None:
    """The same, only if the piece rises a storey or more above that height."""
    return barrier(piece, z) if piece.height - z >= STOREY_IN else None
