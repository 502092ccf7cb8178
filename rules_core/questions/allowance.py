"""The kinds of move, how far each goes, and the gaits that a model may make it in."""

from typing import Literal

from rules_core.paths.mover import Gait, is_rising
from rules_core.questions.coherency import formation_of
from rules_core.questions.engagement import foes_of
from rules_core.scene import Scene
from rules_core.state import Miniature
from rules_core.text import Text, say
from rules_core.walls import STOREY_IN

# An advance is a sprint by another name.
Mode = Literal["move", "sprint", "advance", "charge", "fall-back", "scout", "pile-in", "consolidate"]

VERBS: dict[Mode, Text] = {
    "move": say("move", "se déplacer"),
    "sprint": say("sprint", "sprinter"),
    "advance": say("advance", "avancer"),
    "charge": say("charge", "charger"),
    "fall-back": say("fall back", "battre en retraite"),
    "scout": say("scout", "partir en éclaireur"),
    "pile-in": say("pile in", "faire un mouvement d'engagement"),
    "consolidate": say("consolidate", "consolider"),
}
DEDICATED_TRANSPORT = "dedicated-transport"


def allowance(scene: Scene, model: Miniature, mode: Mode) -> float:
    """The most that a model can cover, on the best roll."""
    if move_barred(scene, model, mode):
        return 0
    if model.status == "knocked_down":
        return scene.rules.movement.crawl or 0
    return _unhindered(scene, model, mode) / (scene.rules.movement.difficult if is_rising(scene, model) else 1)


def move_barred(scene: Scene, model: Miniature, mode: Mode) -> Text | None:
    """Why a model may not make such a move at all."""
    names = {"m": model, "what": VERBS[mode]}
    if model.status == "stunned" or (model.status == "knocked_down" and mode != "move"):
        return say("{m} is in no state to {what}.", "{m} n'est pas en état de {what}.", **names)
    if scene.rules.hiding and "hidden" in model.markers and mode in ("sprint", "advance", "charge"):
        return say("{m} is hiding, and can't {what}.", "{m} se cache, et ne peut pas {what}.", **names)
    if model.status == "knocked_down" and scene.rules.downed.held_in_melee:
        for foe in scene.named(name for name, verdict in foes_of(scene, model).items() if verdict == "yes"):
            if set(foes_of(scene, foe)) == {model.id}:
                return say(
                    "{m} can't crawl away from {e}, who is fighting nobody else.",
                    "{m} ne peut pas ramper loin de {e}, qui ne combat personne d'autre.",
                    m=model,
                    e=foe,
                )
    return None


def _unhindered(scene: Scene, model: Miniature, mode: Mode) -> float:
    rules, rule = scene.rules, scene.rules.movement
    if mode == "scout":
        return _scouting(scene, model)
    if mode in ("pile-in", "consolidate"):
        if (most := rules.fight_moves.pile_in if mode == "pile-in" else rules.fight_moves.consolidate) is None:
            raise rules.lacks(say("{mode} move", "mouvement « {mode} »", mode=mode))
        return most
    move = rule.move if model.move is None else model.move
    if mode == "charge":
        return 6 * rules.charge.dice + rules.charge.bonus + (0 if rules.charge.dice else move)
    if (formation := formation_of(scene, model)) and formation.shape == "column":
        move *= 2
    if mode in ("sprint", "advance"):
        return move * rule.sprint_adds_to_move + rule.sprint + rule.fleet_bonus * model.has_any(rule.fleet)
    return move


def _scouting(scene: Scene, model: Miniature) -> float:
    """Every model of the unit must be a scout. A dedicated transport may be one by its passengers."""
    riders = scene.occupants(model) if DEDICATED_TRANSPORT in model.keywords else []
    return max(min((m.scouts or 0 for m in group), default=0) for group in (scene.together(model.unit_id), riders))


def gaits(scene: Scene, model: Miniature, mode: Mode, end_z: float | None) -> list[Gait]:
    """On foot, and through the air if it may. `end_z` is the height that it makes for, if it has a goal."""
    found, flight = [Gait(trampling=mode in ("move", "sprint", "advance"))], scene.rules.movement.flight
    if flight and model.has_any(flight.keywords) and mode not in ("pile-in", "consolidate"):
        on_terrain = end_z is not None and max(model.z, end_z) >= STOREY_IN / 2
        found += [Gait(airborne=True)] if flight.heights == "ignored" or on_terrain else []
    return found


def may_be_offered_a_climb(scene: Scene, model: Miniature, inches: float) -> bool:
    """Whether the rule set offers a way over walls beside the way round, and one is near."""
    rule = scene.rules.movement
    near = scene.terrain_touching(scene.base(model).grown(inches, quarter_steps=4)) if rule.offer_wall_climbs else []
    return not rule.climb_walls and any(piece.form == "wall" for piece in near)
