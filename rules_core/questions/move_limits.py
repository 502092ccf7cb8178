"""What a kind of move asks besides its length: who may make it, and where it may end."""

from collections.abc import Iterator, Sequence

import shapely

from rules_core.answer import Verdict, at_most, opposite, some
from rules_core.landmarks import objective_as_measured
from rules_core.questions.allowance import Mode
from rules_core.questions.engagement import foes_of, is_engaged, touching
from rules_core.questions.measure import closest_pair
from rules_core.questions.problems import Problem, fault_if
from rules_core.questions.reserves import enemies_too_near
from rules_core.scene import Scene, margin_of
from rules_core.state import Miniature, Thing
from rules_core.text import Text, say
from rules_core.walls import tall_barrier

# Whether each rule is broken, and its wording.
Breaches = Iterator[tuple[Verdict, Text]]


def unit_is_engaged(scene: Scene, model: Miniature, *, apart_from: Sequence[Miniature] = ()) -> Verdict:
    ignored = {enemy.id for enemy in apart_from}
    foes = (foes_of(scene, member) for member in scene.together(model.unit_id))
    return some(verdict for found in foes for name, verdict in found.items() if name not in ignored)


def charge_forgone(scene: Scene, model: Miniature) -> Text | None:
    """Why a model may not charge, if its unit bears a marker that bars it."""
    marked = {marker for member in scene.together(model.unit_id) for marker in member.markers}
    for marker in scene.rules.charge.barred_by:
        if marker in marked:
            why = scene.rules.markers.get(marker, marker)
            return say("No charge for {a}: {why}.", "Pas de charge pour {a} : {why}.", a=model, why=why)
    return None


def move_problems(scene: Scene, model: Miniature, mode: Mode, end: tuple[float, float, float]) -> Iterator[Problem]:
    """What is wrong with a move to `end`, from the table as it was before."""
    moved = model.moved_to(*end)
    after = scene.supposing(moved)
    for broken, reason in _rules_of_a_move(scene, after, model, moved, mode):
        yield from fault_if(broken, "move", model, reason)
    if mode == "scout":
        yield from enemies_too_near(after, moved, scene.rules.movement.scouts_clear, "move")


def _rules_of_a_move(before: Scene, after: Scene, model: Miniature, moved: Miniature, mode: Mode) -> Breaches:
    for piece in before.terrain_touching(spot := shapely.Point(moved.xy)):
        if (solid := tall_barrier(piece, moved.z)) is not None and solid.intersects(spot):
            yield "yes", say("{m} can't end inside {t}.", "{m} ne peut pas finir dans {t}.", m=model, t=piece)
    if mode in ("pile-in", "consolidate"):
        yield from _closing_in(before, after, model, moved, mode)
    elif mode == "charge":
        if forgone := charge_forgone(before, model):
            yield "yes", forgone
    elif mode != "scout" and before.rules.movement.fall_back:
        engaged = unit_is_engaged(before, model)
        if mode != "fall-back":
            reason = say(
                "{m} is engaged, so it can only fall back.",
                "{m} est engagé, et ne peut que battre en retraite.",
                m=model,
            )
            yield engaged, reason
        elif engaged == "no":
            reason = say(
                "{m} is not engaged, so it can't fall back.",
                "{m} n'est pas engagé, et ne peut pas battre en retraite.",
                m=model,
            )
            yield "yes", reason
        yield is_engaged(after, moved), say("{m} may not end engaged.", "{m} ne peut pas finir engagé.", m=model)


def _closing_in(before: Scene, after: Scene, model: Miniature, moved: Miniature, mode: Mode) -> Breaches:
    rule = before.rules.fight_moves
    near = before.enemies_near(model, before.rules.engagement.contact) if rule.contact_holds else []
    reason = say("{m} is in base contact, and stays where it is.", "{m} est au contact, et reste à sa place.", m=model)
    yield some(touching(before, model, enemy) for enemy in near), reason
    if rule.towards == "anywhere":
        return
    if not (goals := _goals(before, model, mode)):
        yield "yes", say("{m} has nothing to close in on.", "{m} n'a rien dont se rapprocher.", m=model)
        return
    closer = []
    for goal in goals:
        was = before.inches(*closest_pair(before, [model], goal))
        now = after.inches(*closest_pair(after, [moved], goal))
        closer.append(at_most(now, was, margin_of(model) if now else 0))
    nearest = closest_pair(before, [model], [thing for goal in goals for thing in goal])[1]
    reason = say("{m} must end closer to {e}.", "{m} doit finir plus près de {e}.", m=model, e=nearest)
    yield opposite(some(closer)), reason


def _goals(scene: Scene, model: Miniature, mode: Mode) -> list[Sequence[Thing]]:
    """What a model may close in on: each enemy that may be the nearest, or failing those an objective."""
    rule, unit = scene.rules.fight_moves, scene.together(model.unit_id)
    enemies = scene.enemies_of(model)
    if mode == "consolidate" and rule.seeks_within is not None:
        reach = rule.seeks_within
        if all(scene.within(m, enemy, reach) == "no" for m in unit for enemy in scene.enemies_near(m, reach)):
            objectives = [objective_as_measured(scene, o) for o in scene.objectives]
            # As far as an enemy is sought, or as far as brings a marker into range.
            control = scene.rules.mission.control
            reach = reach if control.in_terrain == "base" else (rule.consolidate or 0) + control.within
            return [[o] for o in objectives if any(scene.within(m, o, reach) != "no" for m in unit)]
    if not enemies:
        return []
    least = scene.inches(*closest_pair(scene, [model], enemies))
    near = scene.enemies_near(model, least + 2 * margin_of(model))
    nearest = [enemy for enemy in near if at_most(scene.inches(model, enemy), least, margin_of(model, enemy)) != "no"]
    return [scene.together(enemy.unit_id) if rule.towards == "nearest-unit" else [enemy] for enemy in nearest]
