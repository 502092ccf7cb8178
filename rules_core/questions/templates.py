"""Who is under a blast or a flame."""

import math

import numpy as np
import shapely

from rules_core.answer import XY, Answer, Shape, Verdict, at_most, sure_and_doubtful
from rules_core.errors import RulesError
from rules_core.geometry import (
    Base,
    Geometry,
    bearing,
    circle,
    drawn,
    gap_between,
    gap_to,
    line,
    norm,
    segments,
    stepped,
)
from rules_core.questions.areas import who_is_caught
from rules_core.rulebook.rule_set import RuleSet, TemplateRule
from rules_core.scene import Scene, margin_of
from rules_core.schema import Inches, Position
from rules_core.state import Angle, Miniature, TableState
from rules_core.text import say
from rules_core.validation import as_position, in_range, unknown
from rules_core.walls import tall_barrier

NOZZLE_RADIUS_IN = 0.125
SHORT_OF_WALL_IN = 0.01


class Template(Answer):
    """`x, y` is where a blast came down, or a flame's narrow end."""

    models: tuple[str, ...]
    too_close: tuple[str, ...]
    x: float
    y: float
    stopped_by_wall: bool


def template(
    state: TableState,
    rules: RuleSet,
    name: str,
    model: str | None = None,
    *,
    at: Position | None = None,
    towards: str | None = None,
    scatter: Inches = 0,
    angle: Angle = 0,
) -> Template:
    """Who is under a template.

    A blast is centred on `model` or `at` a point, and scatters some inches at `angle` degrees. A flame leaves the
    base of `model`, `towards` another model, `at` a point or at `angle`.
    """
    scene = Scene(state, rules)
    if (rule := rules.templates.get(name)) is None:
        raise unknown(say("template in {rules} called", "gabarit de {rules}", rules=rules.name), name, rules.templates)
    origin = scene.model_or_casualty(model) if model else None
    if origin is None and (at is None or rule.length):
        or_point = "" if rule.length else say(", or a point to be at", ", ou un point où le poser")
        raise RulesError(
            "the {name} template needs a model{or_point}",
            "le gabarit {name} demande une figurine{or_point}",
            name=name,
            or_point=or_point,
        )
    x, y, z = as_position(at) if at is not None else origin.xyz if origin else (0, 0, 0)
    direction, stopped, shapes = math.radians(angle), False, list[Shape]()

    if origin and rule.length:
        aim = scene.thing(towards).xy if towards else (x, y) if at is not None else None
        direction = direction if aim is None else bearing(origin.xy, aim)
        source, walls = origin.xy, _walls(scene, origin.xy, origin.z)
        centre = _edge_of(scene.base(origin), direction)
        whole = _teardrop(rule, centre, direction)
    else:
        walls = _walls(scene, (x, y), z)
        source, stopped = _scattered(
            (x, y), direction, in_range(say("scatter", "la déviation"), scatter, most=200), walls
        )
        centre, whole = source, shapely.Point(source).buffer(rule.diameter / 2, quad_segs=64)
        shapes += [line("measure", ((x, y), centre))] if scatter else []
    shadow = _shadow(source, walls.intersection(whole.union(shapely.Point(source)).convex_hull), 1000)
    region = whole.difference(shadow) if not shadow.is_empty else whole
    exact = shadow.is_empty and not rule.length
    shapes += [circle("template", centre, rule.diameter / 2)] if exact else drawn("template", region.simplify(0.002))

    verdicts: dict[str, Verdict] = {}
    for other in scene.around(*centre, rule.length or rule.diameter) if not region.is_empty else ():
        if other is not origin or not (rule.length or rule.spares_centre):
            base = scene.base(other)
            gap = gap_between(base, Base(*centre)).inches - rule.diameter / 2 if exact else gap_to(region, base)
            verdicts[other.id] = _under(
                scene, other, origin, gap, f"{name}|{centre[0]:.2f}|{centre[1]:.2f}|{direction:.3f}"
            )
    sure, doubtful = sure_and_doubtful(verdicts)
    reason = who_is_caught(scene, rule.title, sure, doubtful)
    if stopped:
        reason += say(" The scatter stopped at a wall.", " La déviation s'est arrêtée à un mur.")
    return Template(
        models=sure,
        too_close=doubtful,
        x=centre[0],
        y=centre[1],
        stopped_by_wall=stopped,
        reason=reason,
        shapes=tuple(shapes),
        doubts=scene.take_doubts(),
    )


def _under(scene: Scene, model: Miniature, origin: Miniature | None, gap: float, key: str) -> Verdict:
    margin = margin_of(model, origin) if origin and origin is not model else margin_of(model)
    question = say("Is {m} under the template?", "{m} est-il sous le gabarit ?", m=model)
    return scene.judge(at_most(gap, 0, margin), f"template|{key}|{model.id}", (model,), question)


def _walls(scene: Scene, source: XY, z: float) -> Geometry:
    """The faces of all that stands a storey or more above height `z`, but for a solid that the source is in."""
    shapes = [tall_barrier(piece, z) for piece in scene.terrain]
    solids = [shape for shape in shapes if shape is not None and not shapely.intersects_xy(shape, *source)]
    return shapely.union_all([shape.boundary if shape.area else shape for shape in solids])


def _scattered(start: XY, direction: float, inches: float, walls: Geometry) -> tuple[XY, bool]:
    end = stepped(start, direction, inches)
    hits = shapely.get_coordinates(shapely.LineString([start, end]).intersection(walls)) if inches else np.empty((0, 2))
    if not len(hits):
        return end, False
    return stepped(start, direction, max(float(norm(hits - start).min()) - SHORT_OF_WALL_IN, 0)), True


def _shadow(source: XY, walls: Geometry, far: float) -> Geometry:
    """All that lies behind the walls, as seen from a point."""
    faces = segments(walls) - source
    if not len(faces):
        return shapely.Polygon()
    ways = faces / np.maximum(norm(faces), 1e-9)[..., None]
    # A wall right at the source fills nearly half the view, so its shadow needs a far point in the middle too.
    middles = ways.sum(axis=1, keepdims=True)
    middles /= np.maximum(norm(middles), 1e-9)[..., None]
    corners = np.concatenate([faces, far * ways, far * middles], axis=1) + source
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(corners)))


def _edge_of(base: Base, direction: float) -> XY:
    if base.is_round:
        return stepped(base.centre, direction, base.long)
    ray = shapely.LineString([base.centre, stepped(base.centre, direction, base.outer_radius + 1)])
    crossings = shapely.get_coordinates(ray.intersection(base.core))
    return stepped(base.centre, direction, float(norm(crossings - base.centre).max(initial=0)))


def _teardrop(rule: TemplateRule, nozzle: XY, direction: float) -> Geometry:
    radius = rule.diameter / 2
    narrow = shapely.Point(stepped(nozzle, direction, NOZZLE_RADIUS_IN)).buffer(NOZZLE_RADIUS_IN)
    wide = shapely.Point(stepped(nozzle, direction, (rule.length or 0) - radius)).buffer(radius, quad_segs=64)
    return narrow.union(wide).convex_hull
