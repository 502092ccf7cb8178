"""Whether the objectives and the terrain are placed as the rules ask."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules_core.geometry import Geometry, bearing, drawn, line, norm, overhang, polygon, segments, stepped
from rules_core.landmarks import terrain_of
from rules_core.questions.problems import CheckName, Problem, excess, fault, misplaced, too_near
from rules_core.scene import Scene, margin_of
from rules_core.setting_up import default_sides, zone_of
from rules_core.state import Objective
from rules_core.terrain import Terrain
from rules_core.text import length, say

# An outline traced with a finger may stray this far over an edge.
TRACING_SLACK_IN = 0.3


def objective_problems(scene: Scene) -> Iterator[Problem]:
    rule, table, objectives = scene.rules.mission.objectives, scene.state.table, scene.state.objectives
    if (wanted := len(rule.at) + len(rule.at_edge)) and len(objectives) != wanted:
        reason = say(
            "The mission needs {n} objectives, not {have}.",
            "La mission demande {n} objectifs, et non {have}.",
            n=wanted,
            have=len(objectives),
        )
        yield Problem(check="objectives", ids=(), reason=reason)
    # Each is a shape and a radius, so that markers stay true circles.
    shapes: dict[str, tuple[Geometry, float]] = {}
    for objective in objectives:
        building = terrain_of(scene, scene.rules.mission.control, objective) if rule.building_sides else None
        base = scene.base(objective)
        shapes[objective.id] = (scene.footprint(building), 0) if building else (base.core, base.padding)
        yield from _off_the_table(scene, "objectives", objective, shapely.Point(objective.xy))
        yield from _building(scene, objective, building)
        yield from _in_defender_zone(scene, objective)
        (x0, y0, x1, y1), radius = shapes[objective.id][0].bounds, shapes[objective.id][1]
        if rule.from_edge and not objective.edge:
            room = min(x0, y0, table.width - x1, table.depth - y1) - radius
            what = say(
                "{o} is inside {r} of the table's edge",
                "{o} empiète sur les {r} du bord de la table",
                o=objective,
                r=length(rule.from_edge),
            )
            yield from misplaced(scene, "objectives", objective, rule.from_edge - room, what)
    for a, b in itertools.combinations(objectives, 2) if rule.spacing else ():
        (first, first_radius), (second, second_radius) = shapes[a.id], shapes[b.id]
        gap = first.distance(second) - first_radius - second_radius
        what = too_near(a, rule.spacing, b)
        link = line("fault", shapely.shortest_line(first, second).coords)
        yield from excess("objectives", [a.id, b.id], rule.spacing - gap, what, margin_of(a, b), [link])


def _building(scene: Scene, objective: Objective, building: Terrain | None) -> Iterator[Problem]:
    if (sides := scene.rules.mission.objectives.building_sides) is None:
        return
    if building is None:
        yield fault("objectives", objective, say("{o} must be a building.", "{o} doit être un bâtiment.", o=objective))
        return
    footprint = scene.footprint(building)
    short, long = sorted(norm(np.diff(shapely.get_coordinates(footprint.oriented_envelope)[:3], axis=0)).tolist())
    for inches, en, fr, limit in (
        (sides[0] - short, "narrower", "plus étroit", sides[0]),
        (long - sides[1], "longer", "plus long", sides[1]),
    ):
        what = say(f"{{t}} is {en} than {{r}}", f"{{t}} est {fr} que {{r}}", t=building, r=length(limit))
        yield from excess("objectives", [objective.id], inches, what, shapes=drawn("fault", footprint))


def _in_defender_zone(scene: Scene, objective: Objective) -> Iterator[Problem]:
    for side in default_sides(scene.state, scene.rules) if scene.rules.mission.objectives.in_defender_zone else ():
        if side.role == "defender" and side.zones:
            what = say("{o} is outside the defender's zone", "{o} sort de la zone du défenseur", o=objective)
            yield from misplaced(scene, "objectives", objective, overhang(zone_of(side), scene.base(objective)), what)


def terrain_problems(scene: Scene) -> Iterator[Problem]:
    for piece in scene.terrain:
        yield from _off_the_table(scene, "terrain", piece, scene.footprint(piece))
        yield from floor_problems(piece)
    yield from _spacing(scene)


def floor_problems(piece: Terrain) -> Iterator[Problem]:
    for floor in piece.floors:
        outline, names = polygon(floor.outline), {"t": piece, "z": length(floor.height)}
        above = say("The floor at {z} is above the top of {t}", "L'étage à {z} est plus haut que {t}", **names)
        yield from excess("terrain", [piece.id], floor.height - piece.height, above, shapes=drawn("fault", outline))
        if (inches := _beyond(polygon(piece.footprint), outline)) > TRACING_SLACK_IN:
            outside = say("The floor at {z} reaches outside {t}", "L'étage à {z} dépasse de {t}", **names)
            yield from excess("terrain", [piece.id], inches, outside, shapes=drawn("fault", outline))


def _off_the_table(scene: Scene, check: CheckName, thing: Terrain | Objective, shape: Geometry) -> Iterator[Problem]:
    """A piece may hang over the edge, so long as its middle is on the table."""
    if (inches := scene.table_top.distance(shape.centroid)) > TRACING_SLACK_IN:
        what = say("{t} is off the table", "{t} est hors de la table", t=thing)
        yield from excess(check, [thing.id], inches, what)


def _beyond(area: Geometry, shape: Geometry) -> float:
    """How far the shape's outline strays from the area."""
    points = shapely.get_coordinates(shape.segmentize(max(TRACING_SLACK_IN, shape.length / 500)))
    return float(shapely.distance(area, shapely.points(points)).max(initial=0))


def _spacing(scene: Scene) -> Iterator[Problem]:
    if (rule := scene.rules.terrain.spacing) is None:
        return
    for a, b in itertools.combinations(scene.terrain, 2):
        first, second = scene.footprint(a), scene.footprint(b)
        if (gap := first.distance(second)) < rule.gap:
            link = line("fault", shapely.shortest_line(first, second).coords)
            yield from excess("terrain", [a.id, b.id], rule.gap - gap, too_near(a, rule.gap, b), shapes=[link])
    for piece in scene.terrain:
        footprint = scene.footprint(piece)
        others = [scene.footprint(other) for other in scene.terrain if other is not piece]
        rooms = sorted(
            _room_on_each_side(footprint, [o for o in others if o.dwithin(footprint, rule.clear)], rule.clear)
        )
        needed = math.ceil(rule.clear_share * len(rooms))
        what = say(
            "{t} lacks {r} clear on {n} of its 4 sides",
            "{t} n'a pas {r} de libre sur {n} de ses 4 côtés",
            t=piece,
            r=length(rule.clear),
            n=needed,
        )
        if needed:
            yield from excess(
                "terrain", [piece.id], rule.clear - rooms[-needed], what, shapes=drawn("fault", footprint)
            )


def _room_on_each_side(footprint: Geometry, others: list[Geometry], depth: float) -> Iterator[float]:
    """How far it is straight out from each side of the piece's bounding rectangle to another piece, up to `depth`."""
    for start, end in segments(shapely.orient_polygons(footprint.oriented_envelope).exterior):
        outwards = bearing(start, end) - math.pi / 2
        strip = shapely.Polygon([start, end, stepped(end, outwards, depth), stepped(start, outwards, depth)])
        intruders = [part for other in others if (part := other.intersection(strip)).area > 1e-9]
        yield min((part.distance(shapely.LineString([start, end])) for part in intruders), default=depth)
