"""How far the terrain that the camera sees stands from where the map has it."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import shapely
from pydantic import BaseModel, Field
from scipy.optimize import linear_sum_assignment
from shapely.affinity import rotate, translate

from rules_core import Terrain
from rules_core.answer import XY
from rules_core.geometry import Geometry
from rules_core.text import Text, length, say

# The camera's outlines are rough: below these, a piece is in place.
OUT_IN, TURNED_DEG = 0.5, 15
FARTHEST_IN = 8.0
COVERED_SHARE = 0.6
SAME_SHAPE_OVERLAP = 0.7
TURN_GAIN = 0.06  # in overlap; a round piece fits as well at any turn
AREA_COST_IN = 6.0


class Placing(BaseModel):
    id: str
    verdict: Literal["in_place", "out", "unclear", "unseen"]
    reason: Text
    seen: list[XY] = Field(default=[], description="The outline that the camera has taken for it.")
    middle: XY = Field(description="Where the map has it.")
    shift: XY = Field(default=(0, 0), description="From there to where it stands.")
    turn_deg: float = 0


def placings(terrain: Sequence[Terrain], outlines: Sequence[Sequence[XY]]) -> list[Placing]:
    """One for each piece, the worst first. The camera gives convex outlines, and one for pieces that touch."""
    planned = {piece.id: shapely.Polygon(piece.footprint).convex_hull for piece in terrain}
    seen: list[Geometry] = [shapely.Polygon(outline).convex_hull for outline in outlines]
    pairs: dict[str, tuple[Geometry, Geometry]] = {}
    for blob in list(seen):
        covered = [name for name, shape in planned.items() if (shape & blob).area > COVERED_SHARE * shape.area]
        if len(covered) > 1:
            pairs |= dict.fromkeys(covered, (shapely.union_all([planned[name] for name in covered]).convex_hull, blob))
            seen.remove(blob)
    together, alone = set(pairs), [name for name in planned if name not in pairs]
    costs = np.array([[_cost(planned[name], blob) for blob in seen] for name in alone]).reshape(len(alone), len(seen))
    for row, column in zip(*linear_sum_assignment(np.minimum(costs, FARTHEST_IN)), strict=True):
        if costs[row, column] < FARTHEST_IN:
            pairs[alone[row]] = planned[alone[row]], seen[column]
    found = [_placing(piece, planned[piece.id], pairs.get(piece.id), piece.id in together) for piece in terrain]
    order = ("out", "unseen", "unclear", "in_place")
    return sorted(found, key=lambda each: (order.index(each.verdict), -math.hypot(*each.shift)))


def _cost(planned: Geometry, seen: Geometry) -> float:
    return float(planned.centroid.distance(seen.centroid) + AREA_COST_IN * abs(math.log(seen.area / planned.area)))


def _placing(piece: Terrain, own: Geometry, pair: tuple[Geometry, Geometry] | None, together: bool) -> Placing:
    about = {"id": piece.id, "middle": (own.centroid.x, own.centroid.y)}
    if pair is None:
        reason = say("{t} is not seen near its place.", "{t} n'est pas visible près de sa place.", t=piece.label)
        return Placing(verdict="unseen", reason=reason, **about)
    planned, seen = pair
    shift = round(seen.centroid.x - planned.centroid.x, 2), round(seen.centroid.y - planned.centroid.y, 2)
    turn_deg, overlap = _turn(translate(planned, *shift), seen)
    is_out = math.hypot(*shift) > OUT_IN or abs(turn_deg) >= TURNED_DEG
    about["seen"] = shapely.get_coordinates(seen)[:-1].tolist()
    # A piece that looks larger or smaller than it is, as a tall one does from aside, also looks shifted.
    slack_in = abs(math.sqrt(seen.area) - math.sqrt(planned.area))
    is_surely_out = not together and (math.hypot(*shift) > OUT_IN + slack_in or abs(turn_deg) >= TURNED_DEG)
    if overlap < SAME_SHAPE_OVERLAP or (is_out and not is_surely_out):
        reason = say(
            "{t} cannot be made out: check it by eye.", "{t} se distingue mal : vérifiez à l'œil.", t=piece.label
        )
        return Placing(verdict="unclear", reason=reason, **about)
    if not is_out:
        return Placing(
            verdict="in_place", reason=say("{t} is in place.", "{t} est à sa place.", t=piece.label), **about
        )
    reason = say(
        "{t} is {gap} out{turned}.",
        "{t} est décalé de {gap}{turned}.",
        t=piece.label,
        gap=length(round(math.hypot(*shift), 1)),
        turned=say(", and turned by {n}°", ", et tourné de {n}°", n=abs(turn_deg)) if turn_deg else "",
    )
    return Placing(verdict="out", reason=reason, shift=shift, turn_deg=turn_deg, **about)


def _turn(planned: Geometry, seen: Geometry) -> tuple[int, float]:
    """The least turn that lays the one on the other, and then their intersection over their union."""
    turns = sorted(range(-90, 91, 2), key=abs)
    turned = np.array([rotate(planned, turn, origin="centroid") for turn in turns])
    overlaps = shapely.area(shapely.intersection(turned, seen)) / shapely.area(shapely.union(turned, seen))
    best = int(np.argmax(overlaps - TURN_GAIN * np.abs(turns) / 90))
    best = best if overlaps[best] > overlaps[0] + TURN_GAIN else 0
    return turns[best], float(overlaps[best])
