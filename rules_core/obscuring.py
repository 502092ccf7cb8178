"""What the rules let a model see, whatever true sight would show: whole footprints that block, and concealment."""

import shapely

from rules_core.answer import EPSILON_IN, Verdict, every, opposite, some, verdict_of
from rules_core.geometry import gap_to, overhang
from rules_core.regions import Part, in_terrain
from rules_core.scene import Scene
from rules_core.state import Miniature, Thing
from rules_core.terrain import Terrain


def is_seen_over(scene: Scene, *things: Thing) -> bool:
    keywords = scene.rules.terrain.sight.seen_over
    return any(isinstance(thing, Miniature) and thing.has_any(keywords) for thing in things)


def _sees_out_by(scene: Scene, piece: Terrain, looker: Miniature, target: Thing) -> Part | None:
    """How much of the looker must be in a piece to see out. None if its footprint does not block these two."""
    sight, category = scene.rules.terrain.sight, scene.rules.terrain.category_of(piece)
    if is_seen_over(scene, looker, target):
        return None
    if category and category.obscures:
        return "base"
    if piece.kind in sight.footprint_blocks:
        return "base" if looker.has_any(sight.sees_out) else "wholly"
    return None


def blocks(scene: Scene, piece: Terrain, looker: Miniature, target: Thing) -> bool:
    """Whether the whole footprint is a wall of endless height between these two, where they seem to stand."""
    if (part := _sees_out_by(scene, piece, looker, target)) is None:
        return False
    footprint = scene.footprint(piece)
    outside = (gap_to if part == "base" else overhang)(footprint, scene.base(looker))
    return min(outside, gap_to(footprint, scene.base(target))) > EPSILON_IN


def surely_blocks(scene: Scene, piece: Terrain, looker: Miniature, target: Thing) -> Verdict:
    """The same, allowing for the error of their positions and for the players' rulings."""
    part = _sees_out_by(scene, piece, looker, target)
    if part is None or not isinstance(target, Miniature):
        return verdict_of(blocks(scene, piece, looker, target))
    return opposite(some([in_terrain(scene, looker, piece, part), in_terrain(scene, target, piece)]))


def concealing(scene: Scene, model: Miniature) -> list[Terrain]:
    """The pieces in which a model would be hidden from afar."""
    terrain, rule = scene.rules.terrain, scene.rules.terrain.sight.concealment
    if rule is None or not model.has_any(rule.keywords):
        return []
    if model.unit_id in scene.members and any(
        rule.unless_marked in m.markers for m in scene.with_leaders(model.unit_id)
    ):
        return []
    return [piece for piece in scene.terrain if (category := terrain.category_of(piece)) and category.conceals]


def concealed(scene: Scene, model: Miniature) -> Verdict:
    spot, reach = shapely.Point(model.xy), scene.base(model).outer_radius + 2 * model.sigma + 0.01
    near = [piece for piece in concealing(scene, model) if scene.footprint(piece).dwithin(spot, reach)]
    return some(in_terrain(scene, model, piece) for piece in near)


def undetected(scene: Scene, looker: Miniature, target: Thing) -> Verdict:
    """Whether a target is concealed, and the looker too far away to find it."""
    rule = scene.rules.terrain.sight.concealment
    if rule is None or not isinstance(target, Miniature):
        return "no"
    far = opposite(scene.within(looker, target, rule.beyond))
    return "no" if far == "no" else every([far, concealed(scene, target)])
