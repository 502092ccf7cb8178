"""The markers that say what a unit has done lately: who bears them, what sets them, and when they lapse."""

from collections.abc import Mapping, Sequence

from rules_core.answer import choices_of
from rules_core.game.actions import Reply
from rules_core.game.game import Moved, Prompt
from rules_core.game.referee import Referee, choice
from rules_core.obscuring import concealed
from rules_core.paths.mover import STOOD_UP
from rules_core.scene import Scene
from rules_core.state import Miniature
from rules_core.text import say

ADVANCED, FELL_BACK = "advanced", "fell-back"

_NO_MORE = choice("(none)", "None of these", "Aucune")


def _shot(scene: Scene) -> str | None:
    rule = scene.rules.terrain.sight.concealment
    return rule.unless_marked if rule else None


def bearers(scene: Scene, models: Sequence[Miniature], marker: str) -> list[Miniature]:
    """A unit advances, falls back and shoots as one, with its leaders."""
    if marker not in (ADVANCED, FELL_BACK, _shot(scene)):
        return list(models)
    hosts = dict.fromkeys(scene.host(model.unit_id) for model in models)
    return [model for host in hosts for model in scene.attached[host] if model.status != "dead" or model in models]


def follow_moves(referee: Referee, earlier: Mapping[str, Moved]) -> None:
    """Mark the units whose moves have come to show an advance or a fall back, and clear those taken back.

    Only a change counts, so that a player who says otherwise has the last word.
    """
    scene = referee.scene

    def shown(moves: Mapping[str, Moved]) -> set[tuple[str, str]]:
        return {(scene.host(scene.models[name].unit_id), move.shows) for name, move in moves.items() if move.shows}

    was, now = shown(earlier), shown(referee.game.moved)
    for unit, marker in sorted(was ^ now):
        on = (unit, marker) in now
        referee.mark(bearers(scene, scene.together(unit), marker), marker, on)
        referee.tell_of_marker(scene.party_name(unit), marker, on)


def is_declared(referee: Referee, model: Miniature, marker: str) -> bool:
    """Whether a model's unit has a marker by its player's word, and not by how it has moved."""
    unit, moves = referee.scene.together(model.unit_id), referee.game.moved
    by_a_move = any(moves[member.id].shows == marker for member in unit if member.id in moves)
    return not by_a_move and any(marker in member.markers for member in unit)


def ask_who_shoots(referee: Referee) -> None:
    """The camera can't see a shot, which matters only to the units that it would give away."""
    scene = referee.scene
    if referee.game.phase != "shooting" or not _shot(scene):
        return
    hidden = (scene.host(m.unit_id) for m in scene.deployed(referee.game.side) if concealed(scene, m) != "no")
    if names := {unit: scene.party_name(unit) for unit in hidden}:
        referee.ask(
            "shot",
            say("Which hidden units shoot?", "Quelles unités cachées tirent ?"),
            side=referee.game.side,
            choices=(*choices_of(names), _NO_MORE),
            blocking=False,
        )


def answer_shot(referee: Referee, _: Prompt, reply: Reply) -> None:
    scene, marker = referee.scene, _shot(referee.scene)
    if marker and reply.choice in scene.attached:
        referee.mark(bearers(scene, scene.together(reply.choice), marker), marker, True)
        referee.tell("{u} shoots.", "{u} tire.", u=scene.party_name(reply.choice))
        ask_who_shoots(referee)


def lapse(referee: Referee) -> None:
    """At the end of a turn. A shot is remembered through the enemy's turn that follows it."""
    for marker in (ADVANCED, FELL_BACK, STOOD_UP):
        referee.mark(referee.table.models, marker, False)
    if shot := _shot(referee.scene):
        referee.mark([model for model in referee.table.models if model.side != referee.game.side], shot, False)
