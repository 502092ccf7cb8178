"""The length of a flight that is measured through the air."""

import shapely

from rules_core.geometry import Geometry
from rules_core.scene import Scene
from rules_core.walls import body, wall_lines


def through_the_air(scene: Scene, plan: Geometry, start_z: float, end_z: float) -> float:
    """A string pulled taut along a plan, over the solid things under it. Walls that aren't drawn are left out."""
    if not plan.length:
        return abs(end_z - start_z)
    tops = [(0.0, start_z), (plan.length, end_z)]
    for piece in scene.terrain_touching(plan):
        solid = wall_lines(piece) if piece.form == "shell" else body(piece)
        if solid is not None and piece.form in ("block", "wall", "shell"):
            crossings = shapely.points(shapely.get_coordinates(plan.intersection(solid)))
            tops += [(float(along), piece.height) for along in shapely.line_locate_point(plan, crossings)]
    # Seen from the side, the string is the convex hull of it all, less the hull's base and two uprights.
    base_z = min(z for _, z in tops) - 1
    hull = shapely.multipoints([*tops, (0, base_z), (plan.length, base_z)]).convex_hull
    return float(hull.length - plan.length - (start_z - base_z) - (end_z - base_z))
