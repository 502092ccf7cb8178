"""The parts of the table that missions speak of: zones, territories, no man's land, and the objectives' roles."""

import math

import shapely

from rules_core.geometry import Geometry, polygon, table_top, union
from rules_core.rulebook.cards import Standing
from rules_core.setting_up import zones_of
from rules_core.state import Objective, TableState

# Two objectives that are this near to being as far from the middle are both central.
_LEVEL_IN = 1.0
# One farther out than this share of the table's shorter side is not central, although none is nearer.
_CENTRAL_SHARE = 0.25


def no_mans_land(state: TableState) -> Geometry:
    return table_top(state.table).difference(union(zones_of(state.sides).values()))


def territories(state: TableState) -> dict[str, Geometry]:
    """A side's own, unless its zone has since been drawn outside it. Otherwise all that is nearer its zone's middle."""
    own, table = zones_of(state.sides), table_top(state.table)
    middles = {side: zone.centroid for side, zone in own.items()}
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.MultiPoint(list(middles.values())), extend_to=table))
    found = {side: next((c & table for c in cells if c.covers(at)), own[side]) for side, at in middles.items()}
    for side in state.sides:
        if side.territory and (side.id not in own or polygon(side.territory).buffer(0.1).covers(own[side.id])):
            found[side.id] = polygon(side.territory)
    return found


def standings(state: TableState, side: str) -> dict[str, Standing]:
    """What each objective is to this side. A home objective belongs to the nearest zone."""
    own, size = zones_of(state.sides), state.table

    def gaps(objective: Objective) -> dict[str, float]:
        return {name: zone.distance(shapely.Point(objective.xy)) for name, zone in own.items()}

    homes = {
        o.id: min(to_zones, key=to_zones.__getitem__, default=None)
        for o, to_zones in ((o, gaps(o)) for o in state.objectives)
        if o.role == "home" or (o.role is None and 0 in to_zones.values())
    }
    out = {o.id: math.dist(o.xy, (size.width / 2, size.depth / 2)) for o in state.objectives if o.id not in homes}
    central = min(min(out.values(), default=0) + _LEVEL_IN, _CENTRAL_SHARE * min(size.width, size.depth))

    def standing(objective: Objective) -> Standing:
        if objective.id in homes:
            return "own-home" if homes[objective.id] == side else "enemy-home"
        is_central = objective.role == "central" if objective.role else out[objective.id] <= central
        return "central" if is_central else "expansion"

    return {objective.id: standing(objective) for objective in state.objectives}
