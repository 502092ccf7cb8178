"""What may be charged, and who may not charge."""

from rules_core.errors import RulesError
from rules_core.landmarks import garrisoned, landmark_of, marker_of
from rules_core.questions.coherency import formation_of
from rules_core.questions.move_limits import charge_forgone, unit_is_engaged
from rules_core.scene import Scene, are_friends
from rules_core.state import Miniature, ids_of
from rules_core.text import Text, say


def charge_targets(scene: Scene, name: str) -> list[Miniature]:
    """A model, a unit, a standing support or a building that can be held. A garrison stands for its building."""
    if name in scene.models or name in scene.members:
        building = garrisoned(scene, name)
        return [landmark_of(scene, building).but(side=scene.party(name)[0].side)] if building else scene.present(name)
    supports = scene.objectives if scene.rules.mission.objectives.impassable else ()
    held = rule.armour if (rule := scene.rules.terrain.garrison) else {}
    found: list[Miniature] = [
        *(marker_of(support) for support in supports if support.id == name),
        *(landmark_of(scene, piece) for piece in scene.terrain if piece.id == name and piece.kind in held),
    ]
    if not found and name in ids_of(scene.state.objectives + scene.state.terrain):
        raise RulesError(
            "{name!r} is not something that can be charged", "« {name} » ne peut pas être chargé", name=name
        )
    return found[:1] or scene.present(name)


def charge_barred(scene: Scene, charger: Miniature, target: Miniature) -> Text | None:
    """Why no roll would do, whatever the distance."""
    names = {"a": charger, "b": target}
    if are_friends(charger, target):
        return say("{a} and {b} are on the same side.", "{a} et {b} sont du même camp.", **names)
    if charger.status in ("knocked_down", "stunned", "fleeing"):
        return say("{a} is in no state to charge.", "{a} n'est pas en état de charger.", **names)
    for model in (target, charger):
        if "hidden" in model.markers:
            return say("No charge: {m} is hiding.", "Pas de charge : {m} se cache.", m=model)
    if forgone := charge_forgone(scene, charger):
        return forgone
    aimed_at = scene.together(target.unit_id) if target.id in scene.models else []
    if scene.rules.movement.fall_back and unit_is_engaged(scene, charger, apart_from=aimed_at) == "yes":
        return say("No charge: {a} is already engaged.", "Pas de charge : {a} est déjà engagé.", a=charger)
    if (formation := formation_of(scene, charger)) and formation.verdict == "no":
        return say(
            "No charge: the formation of {a} is out of cohesion.",
            "Pas de charge : la formation de {a} n'est plus en cohésion.",
            **names,
        )
    return None
