"""Where a base may stand: on the table, clear of walls, and on a floor that it is allowed on."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from rules_core.answer import XY
from rules_core.geometry import Base, Geometry, gap_to, overhang, polygon, union
from rules_core.questions.problems import Checked, Problem, excess, fault, report
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.state import Miniature, TableState
from rules_core.terrain import Terrain
from rules_core.text import Text, say
from rules_core.walls import STOREY_IN, tall_barrier

# Bases are pushed up against walls and edges all the time, so only more than this is worth a word.
SLACK_IN = 0.05
# A unit is set down on a grid this fine, within this reach of the point asked for, which may be this far out.
GRID_IN, SPREAD_IN, MISS_IN = 0.2, 12.0, 1.0


def placement(state: TableState, rules: RuleSet, model: str) -> Checked:
    """Whether a model may end a move where it stands."""
    scene = Scene(state, rules)
    placed = scene.model(model)
    return report(placement_problems(scene, placed), say("{m} may stand there.", "{m} peut se tenir là.", m=placed))


def placement_problems(scene: Scene, model: Miniature) -> Iterator[Problem]:
    base = scene.base(model)

    def beyond(inches: float, en: str, fr: str, piece: Terrain | None = None) -> Iterator[Problem]:
        if inches > SLACK_IN + margin_of(model):
            what = say(en, fr, m=model, t=piece)
            yield from excess("placement", [model.id], inches, what, shapes=base.drawn("fault"))

    def forbidden(reason: Text) -> Problem:
        return fault("placement", model, reason).but(shapes=base.drawn("fault"))

    yield from beyond(
        overhang(scene.table_top, base), "{m} is over the table's edge", "{m} dépasse du bord de la table"
    )
    for piece in scene.terrain:
        footprint = scene.footprint(piece)
        if (gap := gap_to(footprint, base)) > 1 and not piece.walls:
            continue
        tall, raised = piece.height - model.z >= STOREY_IN, model.z >= STOREY_IN / 2
        solid = tall_barrier(piece, model.z)
        if piece.has("impassable") and not raised and solid is None:
            solid = footprint
        if solid is not None and not solid.is_empty:
            yield from beyond(_overlap(solid, base), "{m} is in a wall of {t}", "{m} est dans un mur de {t}", piece)
        if piece.has("unstable") and raised and gap < 0:
            yield forbidden(say("{t} is too unstable for {m}.", "{t} est trop instable pour {m}.", m=model, t=piece))
        barred = piece.has("impassable") and not (tall or scene.rules.terrain.stand_on_impassable)
        if barred and raised and shapely.intersects_xy(footprint, model.x, model.y):
            yield forbidden(
                say(
                    "{m} may not stand on {t}, which is impassable.",
                    "{m} ne peut pas se tenir sur {t}, infranchissable.",
                    m=model,
                    t=piece,
                )
            )
        floors = [
            polygon(floor.outline)
            for floor in piece.floors
            if model.z >= STOREY_IN and abs(floor.height - model.z) < STOREY_IN / 2
        ]
        if floors and gap_to(floor := union(floors), base) < 0:
            rule = scene.rules.terrain
            if rule.upstairs and not model.has_any(rule.upstairs):
                yield forbidden(say("{m} may not stand upstairs.", "{m} ne peut pas se tenir à l'étage.", m=model))
            elif not rule.overhang:
                yield from beyond(
                    overhang(floor, base), "{m} overhangs a floor of {t}", "{m} dépasse d'un étage de {t}", piece
                )


def standing_room(scene: Scene, region: Geometry, models: Sequence[Miniature]) -> Geometry:
    """The part of a region in which the smallest of some bases fits, clear of walls and of other bases."""
    model = min(models, key=lambda each: scene.base(each).inner_radius)
    taken = [
        scene.base(other).grown(quarter_steps=4)
        for other in scene.on_table
        if other.unit_id != model.unit_id and other.z < STOREY_IN
    ]
    for piece in scene.terrain:
        solid = tall_barrier(piece, 0)
        if solid is not None or piece.has("impassable"):
            taken.append(scene.footprint(piece) if solid is None else solid.buffer(0.01, quad_segs=1))
    free = (region & scene.table_top) - union(taken)
    radius = max(scene.base(model).inner_radius - 0.01, 0)
    return (free.buffer(-radius).buffer(radius) & free).simplify(0.005)


def places_round(scene: Scene, room: Geometry, models: Sequence[Miniature], at: XY) -> dict[str, XY]:
    """Places for all of the models in a region, huddled round a point of it. Empty if they don't all fit."""
    if not room.dwithin(shapely.Point(at), MISS_IN):
        return {}
    steps = np.arange(-SPREAD_IN, SPREAD_IN, GRID_IN)
    spots = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + at
    spots = spots[np.argsort(np.hypot(*(spots - at).T), kind="stable")]
    gaps, places = np.full(len(spots), np.inf), {}
    fits: dict[float, NDArray[np.bool_]] = {}
    for model in sorted(models, key=lambda model: -scene.base(model).outer_radius):
        radius = scene.base(model).outer_radius + SLACK_IN
        if radius not in fits:
            fits[radius] = shapely.contains_xy(room.buffer(-radius), *spots.T)
        if not (free := fits[radius] & (gaps >= radius)).any():
            return {}
        x, y = spots[free.argmax()]
        places[model.id] = round(float(x), 3), round(float(y), 3)
        gaps = np.minimum(gaps, np.hypot(*(spots - (x, y)).T) - radius)
    return places


def _overlap(solid: Geometry, base: Base) -> float:
    return -gap_to(solid if solid.area else solid.buffer(0.001), base)
