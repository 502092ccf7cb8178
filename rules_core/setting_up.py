"""A mission's default sides, zones and objectives, for a table of any size."""

import itertools
import math
from collections.abc import Iterable

import shapely

from rules_core.geometry import Geometry, polygon, polygons_in, union
from rules_core.rulebook.mission import Deployment, Objectives
from rules_core.rulebook.rule_set import RuleSet
from rules_core.state import Objective, Side, Table, TableState
from rules_core.terrain import Outline, Terrain

DEFAULT_SIDES = ("a", "b")
_QUARTER_STEPS = 32


def set_up(state: TableState, rules: RuleSet, *, replace: bool = False) -> TableState:
    """Give a state the sides, roles, zones and objectives that its mission needs and it lacks.

    With `replace`, the mission's zones and objectives take the place of those that are there.
    """
    state = state.but(sides=default_sides(state, rules, replace=replace))
    if state.objectives and not replace:
        return state
    # Only an objective that brought its own building takes it away again.
    stale = {f"{o.id}-building" for o in state.objectives} - {model.inside for model in state.models}
    objectives, terrain = _objectives(state, rules.mission.objectives, [t for t in state.terrain if t.id not in stale])
    models = tuple(model.but(carrying=None) for model in state.models)
    return state.but(objectives=objectives, terrain=terrain, models=models)


def default_sides(state: TableState, rules: RuleSet, *, replace: bool = False) -> tuple[Side, ...]:
    known = {side.id: side for side in state.sides}
    names = [*state.side_ids, *(name for name in DEFAULT_SIDES if name not in state.side_ids)]
    sides = [known.get(name) or Side(id=name) for name in names[: max(2, len(state.side_ids))]]
    defender = 0
    if rules.mission.roles:
        roles = [side.role for side in sides[:2]]
        defender = roles.index("defender") if "defender" in roles else int(roles[0] == "attacker")
        sides[:2] = [side.but(role="defender" if i == defender else "attacker") for i, side in enumerate(sides[:2])]
    for index, zones in zip((defender, 1 - defender), _zones(state.table, rules.mission.deployment), strict=True):
        if zones and (replace or not sides[index].zones):
            sides[index] = sides[index].but(zone=zones[0], more_zones=zones[1:])
    return tuple(sides)


def _zones(table: Table, deployment: Deployment) -> list[tuple[Outline, ...]]:
    """The defender's or first side's zones, and the other's."""
    width, depth = table.width, table.depth
    centre = shapely.Point(width / 2, depth / 2)
    # Circles are drawn a hair generous. The deployment check holds models to the true ones.
    hole = centre.buffer(deployment.clear_of_centre, quad_segs=_QUARTER_STEPS)
    if deployment.zones == "centre":
        ring = deployment.defender_within / math.cos(math.pi / 4 / _QUARTER_STEPS)
        halves = (shapely.box(0, 0, width / 2, depth), shapely.box(width / 2, 0, width, depth))
        corners = tuple(outline for half in halves for outline in _outlines(half.difference(hole)))
        return [_outlines(centre.buffer(ring, quad_segs=_QUARTER_STEPS)), corners]
    if deployment.zones == "quarters":
        areas = [shapely.box(0, 0, width / 2, depth / 2), shapely.box(width / 2, depth / 2, width, depth)]
    elif deployment.zones == "corners":
        across, down = min(2 * deployment.depth, 0.4 * width), min(deployment.depth, 0.4 * depth)
        boxes = [shapely.box(x, y, x + across, y + down) for y in (0, depth - down) for x in (0, width - across)]
        areas = [boxes[0].union(boxes[3]), boxes[1].union(boxes[2])]
    else:
        strip = min(deployment.depth, depth / 2)
        areas = [shapely.box(0, 0, width, strip), shapely.box(0, depth - strip, width, depth)]
    return [_outlines(area.difference(hole)) for area in areas]


def _outlines(region: Geometry) -> tuple[Outline, ...]:
    parts = [part for part in polygons_in(region) if part.area > 0.5]
    return tuple(tuple((round(x, 4), round(y, 4)) for x, y in part.exterior.coords[:-1]) for part in parts)


def zone_of(side: Side) -> Geometry:
    return union(polygon(zone) for zone in side.zones)


def zones_of(sides: Iterable[Side]) -> dict[str, Geometry]:
    return {side.id: zone_of(side) for side in sides if side.zones}


def _objectives(
    state: TableState, rule: Objectives, terrain: list[Terrain]
) -> tuple[tuple[Objective, ...], tuple[Terrain, ...]]:
    table = state.table
    spots = [(x * table.width, y * table.depth) for x, y in (*rule.at, *rule.at_edge)]
    defender = next((side for side in state.sides if side.role == "defender" and side.zones), None)
    if rule.in_defender_zone and defender and zone_of(defender).centroid.y > table.depth / 2:
        spots = [(x, table.depth - y) for x, y in spots]
    taken = {model.id for model in state.models}
    names = (name for number in itertools.count(1) if (name := f"o{number}") not in taken)
    objectives = []
    for index, (name, (x, y)) in enumerate(zip(names, spots, strict=False)):
        objective = Objective(id=name, x=x, y=y, diameter_mm=rule.diameter_mm, edge=index >= len(rule.at))
        if rule.building_sides:
            objective = objective.but(terrain=_building_at(objective, rule.building_sides[0], terrain))
        objectives.append(objective)
    return tuple(objectives), tuple(terrain)


def _building_at(objective: Objective, side: float, terrain: list[Terrain]) -> str:
    """The building under an objective, added to the terrain if there is none."""
    x, y, half = objective.x, objective.y, side / 2
    name = f"{objective.id}-building"
    for piece in terrain:
        if piece.id == name or (piece.form == "shell" and shapely.intersects_xy(polygon(piece.footprint), x, y)):
            return piece.id
    footprint = ((x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half))
    terrain.append(Terrain(id=name, kind="ruin", footprint=footprint, plate=True))
    return name
