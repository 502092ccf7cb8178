"""What can be measured from and to, by name: models, units, objectives, terrain, table edges and points."""

from collections.abc import Sequence
from typing import Any

import shapely

from rules_core.answer import XY
from rules_core.geometry import Geometry, polygons_in
from rules_core.rulebook.mission import ControlRule
from rules_core.scene import Landmark, Scene
from rules_core.schema import LONGEST_IN
from rules_core.state import Miniature, Objective, Table, Thing, ids_of, survivors
from rules_core.terrain import Terrain
from rules_core.text import say
from rules_core.validation import as_position, unknown

NEAREST_EDGE = "edge"
# A firer stands this far outside its fire point, so that its own wall is behind it.
SILL_IN = 0.05


def edges(table: Table) -> dict[str, Geometry]:
    """The origin is at the top left."""
    corners = [(0, 0), (table.width, 0), (table.width, table.depth), (0, table.depth), (0, 0)]
    names = ("edge-top", "edge-right", "edge-bottom", "edge-left")
    return {name: shapely.LineString(corners[index : index + 2]) for index, name in enumerate(names)}


def things_called(scene: Scene, name: str) -> Sequence[Thing]:
    """A garrison is measured from its building's windows, or without any from its walls."""
    if name in scene.models or name in scene.members:
        if building := garrisoned(scene, name):
            label = scene.party_name(name)
            windows = [_spot(f"{name} {xyz}", label, *xyz) for xyz in _windows(building)]
            return windows or [landmark_of(scene, building).but(name=label)]
        return scene.present(name)
    for objective in scene.state.objectives:
        if objective.id == name:
            return [objective_as_measured(scene, objective)]
    for piece in scene.state.terrain:
        if piece.id == name:
            return [landmark_of(scene, piece)]
    sides = edges(scene.state.table)
    if name in (*sides, NEAREST_EDGE):
        return [
            _outlined(edge, edge, line.buffer(-1, single_sided=True), LONGEST_IN)
            for edge, line in sides.items()
            if name in (edge, NEAREST_EDGE)
        ]
    try:
        point = [float(part) for part in name.split(",")] if "," in name else None
    except ValueError:
        point = None
    if point:
        return [_spot(name, name, *as_position(point))]
    known = [*scene.models, *scene.members, *ids_of(scene.state.objectives), *ids_of(scene.terrain)]
    what = say("model or objective", "figurine ou objectif")
    raise unknown(what, name, dict.fromkeys([*known, NEAREST_EDGE, *sides]))


def landmark_of(scene: Scene, piece: Terrain) -> Landmark:
    return _outlined(f"terrain {piece.id}", piece.label, scene.footprint(piece), piece.height)


def objective_as_measured(scene: Scene, objective: Objective) -> Thing:
    """Its marker, or the terrain area that it is."""
    rule = scene.rules.mission.control
    piece = terrain_of(scene, rule, objective) if rule.in_terrain == "base" else None
    return landmark_of(scene, piece).but(name=objective.label) if piece else objective


def terrain_of(scene: Scene, rule: ControlRule, objective: Objective) -> Terrain | None:
    """The piece that is the objective, where the mission plays it that way."""
    if rule.in_terrain == "no":
        return None
    if objective.terrain:
        return scene.piece(objective.terrain)
    if scene.rules.mission.objectives.building_sides:
        pieces = [piece for piece in scene.terrain if piece.form == "shell"]
    else:
        pieces = scene.terrain if scene.rules.terrain.categories else []
    under = [piece for piece in pieces if shapely.intersects_xy(scene.footprint(piece), objective.x, objective.y)]
    return max(under, key=lambda piece: scene.footprint(piece).area, default=None)


def garrisoned(scene: Scene, name: str) -> Terrain | None:
    """The building that a model is in, or all that is left of a unit."""
    homes = {m.inside if m.status == "embarked" else None for m in survivors(scene.party(name))}
    return next((piece for piece in scene.terrain if homes == {piece.id}), None)


def shooters_called(scene: Scene, name: str, aim: XY | None = None) -> list[Miniature]:
    """The models that look. A garrison does so from its windows, or else its corners and the wall nearest the aim."""
    if not (building := garrisoned(scene, name)):
        return scene.present(name)
    firer = survivors(scene.party(name))[0]
    outline = polygons_in(scene.footprint(building).buffer(SILL_IN, join_style="mitre"))[0].exterior
    spots = _windows(building) or [(x, y, 0.0) for x, y in (*building.footprint, *([aim] if aim else []))]
    posts = [(outline.interpolate(outline.project(shapely.Point(x, y))), z) for x, y, z in spots]
    firer = firer.but(name=scene.party_name(name), base_mm=None, hull=None, sigma=0)
    return [firer.but(id=f"{firer.id} {n}", unit=firer.unit_id, x=at.x, y=at.y, z=z) for n, (at, z) in enumerate(posts)]


def _windows(building: Terrain) -> list[tuple[float, float, float]]:
    return [(door.x, door.y, door.z) for door in building.doors if door.kind == "window"]


def _spot(key: str, label: str, x: float, y: float, z: float, **more: Any) -> Landmark:
    fields: dict[str, Any] = {"id": f"({key})", "name": label, "x": x, "y": y, "z": z, "top": z, **more}
    return Landmark.model_construct(**fields)


def _outlined(key: str, label: str, shape: Geometry, top: float) -> Landmark:
    whole = shape if shape.geom_type == "Polygon" else shape.convex_hull
    middle = whole.representative_point()
    return _spot(key, label, middle.x, middle.y, 0, top=top, hull=tuple(whole.exterior.coords[:-1]))


def marker_of(objective: Objective) -> Landmark:
    size = (objective.diameter_mm,) if objective.diameter_mm else None
    return _spot(objective.id, objective.label, *objective.xyz, base_mm=size, sigma=objective.sigma)


def table_centre(scene: Scene) -> Objective:
    """The middle of the table, as something to measure to."""
    return Objective(id="(centre)", name="centre", x=scene.state.table.width / 2, y=scene.state.table.depth / 2)
