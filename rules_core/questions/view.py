"""The part of the table that a model or a unit can see."""

import math

import numpy as np
import shapely

from rules_core.answer import XY, Answer
from rules_core.geometry import Geometry, drawn, polygons_in, segments, stepped, union
from rules_core.landmarks import shooters_called
from rules_core.obscuring import blocks, concealing
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import LONGEST_IN, Inches
from rules_core.sight import Occluder, model_occluders, terrain_occluders
from rules_core.state import Miniature, TableState
from rules_core.text import length, percent, say
from rules_core.validation import checked_inches
from rules_core.walls import wall_lines

ROUGH_IN = 0.02
# Seen from right against a wall, a shadow is this many times the size of what casts it.
LARGEST_SCALE = 1e5


class FieldOfView(Answer):
    """`share` is that of the table's area."""

    share: float


def view(
    state: TableState, rules: RuleSet, looker: str, *, target: str | None = None, inches: Inches | None = None
) -> FieldOfView:
    """Where a model or a unit would see the top of an infantry model on the ground, or of one like `target`.

    With `inches`, only as far as that.
    """
    scene = Scene(state, rules)
    lookers = shooters_called(scene, looker)
    like = scene.party(target)[0] if target else Miniature(id="-", x=0, y=0, base_mm=(32,))
    # Off the table, so that it is in no terrain, and the pieces give what they would put in anybody's way.
    mark = like.but(id="(mark)", unit=like.unit_id, x=-LONGEST_IN, y=-LONGEST_IN, z=0, hull=None, base_mm=None)
    unseen = scene.table_top
    for model, eyes in _eyes(scene, lookers):
        occluders = _in_the_way(scene, model, mark)
        for eye in eyes:
            shadows = [
                _shadow(occluder, eye, model.z + model.height, mark.height, open_) for occluder, open_ in occluders
            ]
            unseen = shapely.MultiPolygon(polygons_in(unseen & union(shadows)))
    region = scene.table_top - unseen

    def within(reach: float) -> Geometry:
        return union(scene.base(model).grown(reach) for model in lookers)

    if (rule := rules.terrain.sight.concealment) and (pieces := concealing(scene, mark)):
        region -= union(scene.footprint(piece) for piece in pieces) - within(rule.beyond)
    if inches is not None:
        region &= within(checked_inches(inches))
    share = region.area / scene.table_top.area
    reason = say(
        "By our estimate, {u} would see a model {h} tall on {share} of the table.",
        "À l'estime, {u} verrait une figurine haute de {h} sur {share} de la table.",
        u=scene.party_name(looker),
        h=length(mark.height),
        share=percent(share),
    )
    return FieldOfView(share=share, reason=reason, shapes=drawn("area", region.simplify(ROUGH_IN)))


def _eyes(scene: Scene, lookers: list[Miniature]) -> list[tuple[Miniature, list[XY]]]:
    """Each model looks from its centre, and whichever is farthest out in each of eight directions leans that way."""
    eyes = {model.id: [model.xy] for model in lookers}
    for turn in (step * math.pi / 4 for step in range(8)):
        tips = {m.id: stepped(m.xy, turn, 0.98 * scene.base(m).inner_radius) for m in lookers}
        farthest = max(tips, key=lambda name: tips[name][0] * math.cos(turn) + tips[name][1] * math.sin(turn))
        eyes[farthest].append(tips[farthest])
    return [(model, list(dict.fromkeys(eyes[model.id]))) for model in lookers]


def _in_the_way(scene: Scene, looker: Miniature, mark: Miniature) -> list[tuple[Occluder, bool]]:
    """What stops sight, each with whether a model in it or on it is still seen."""
    found = [(occluder, False) for occluder in model_occluders(scene, looker, mark, scene.table_top)]
    for piece in scene.terrain:
        if blocks(scene, piece, looker, mark):
            found.append((Occluder(piece.id, scene.footprint(piece), -math.inf, math.inf), True))
        is_open = piece.form in ("foliage", "slope") or (piece.form == "shell" and wall_lines(piece) is None)
        found += [(o, is_open) for o in terrain_occluders(scene, piece, looker, mark) if o.effect == "solid"]
    return found


def _shadow(occluder: Occluder, eye: XY, eye_z: float, mark_z: float, is_open: bool) -> Geometry:
    """The ground from which the ray to the eye meets an occluder: its plan, scaled about the eye over a range."""
    first, last = 0.0, 1.0  # the shares of the ray's length between which it is level with the occluder
    if abs(mark_z - eye_z) > 1e-9:
        low, high = sorted((z - eye_z) / (mark_z - eye_z) for z in (occluder.bottom, occluder.top))
        first, last = max(first, low), min(last, high)
    elif not occluder.bottom <= eye_z <= occluder.top:
        last = 0
    if last <= first or occluder.plan.is_empty:
        return shapely.Polygon()
    near, far = 1 / last, 1 / max(first, 1 / LARGEST_SCALE)
    plan = occluder.plan
    if plan.area and plan.convex_hull.area <= plan.area + 1e-6:
        faces = shapely.get_coordinates(plan)[None] - eye
    else:
        faces = segments(plan.boundary if plan.area else plan) - eye
    strokes = shapely.convex_hull(shapely.linestrings(np.concatenate([faces * near, faces * far], axis=1) + eye))
    shadow = union(stroke for stroke in strokes if stroke.area)
    return shadow.difference(plan) if is_open and not shadow.is_empty else shadow
