"""Carrying out one action: its own effect, what follows from it, and then the agenda until a prompt blocks it."""

from collections.abc import Callable
from typing import Any

from rules_core.errors import RulesError
from rules_core.game import (
    activation,
    casualties,
    clocks,
    command_points,
    discoveries,
    editing,
    ending,
    hands,
    markers,
    morale,
    moving,
    passengers,
    reserves,
    scoring,
    securing,
    turns,
)
from rules_core.game.actions import Action, Dismiss, Reply, Rule
from rules_core.game.game import Game, Prompt, PromptKind
from rules_core.game.referee import UNRULED, Referee
from rules_core.questions.hiding import hide
from rules_core.scene import Scene
from rules_core.text import OR, joined, say

# An item is "name" or "name:argument". The names are stored with a game.
_AGENDA: dict[str, Callable[..., None]] = {
    "scouts": turns.scouts,
    "round": turns.start_round,
    "turn": turns.start_turn,
    "phase": turns.start_phase,
    "command": command_points.give_turn_command_points,
    "rout": morale.ask_for_rout,
    "device": discoveries.ask_about_device,
    "hurt": casualties.ask_about_the_hurt,
    "reserves": reserves.remind,
    "overdue": reserves.ask_about_the_overdue,
    "shock": morale.ask_for_battle_shock,
    "shooters": markers.ask_who_shoots,
    "take": securing.secure_what_is_held,
    "draw": hands.start_of_turn,
    "discard": hands.end_of_turn,
    "pass": activation.pass_the_turn,
    "pick": activation.pick,
    "phase-end": turns.end_phase,
    "score": scoring.plan_scoring,
    "propose": scoring.propose_score,
    "searches": discoveries.plan_searches,
    "search": discoveries.search,
    "turn-end": turns.end_turn,
    "round-end": turns.end_round,
    "sudden": ending.check_sudden_end,
    "secured": command_points.give_objective_command_points,
    "length": ending.check_length,
    "finish": ending.finish,
}


def _answer_ruling(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if reply.choice:
        editing.rule(referee, Rule(key=prompt.subject, choice=reply.choice, models=prompt.models))
    referee.then(f"{'' if reply.choice else UNRULED}{prompt.raised_by}")


# Dismissing a prompt only closes it, unless the game needs an answer to go on. Then it gets the first choice, or a
# reply with no choice and no roll.
_FIRST_CHOICE_IF_DISMISSED = ("activation", "claim", "initiative", "wreck")
_BLANK_IF_DISMISSED = ("discovery", "length", "result", "ruling")
_ANSWERS: dict[PromptKind, Callable[[Referee, Prompt, Reply], None]] = {
    "activation": activation.answer_activation,
    "battle-shock": morale.answer_battle_shock,
    "cache": discoveries.answer_cache,
    "claim": scoring.answer_claim,
    "command": command_points.answer_command,
    "device": discoveries.answer_device,
    "discard": hands.answer_discard,
    "discovery": discoveries.answer_discovery,
    "draw": hands.answer_draw,
    "flames": casualties.answer_flames,
    "initiative": turns.answer_initiative,
    "length": ending.answer_length,
    "nerve": morale.answer_nerve,
    "notice": lambda *_: None,
    "overdue": reserves.answer_overdue,
    "pick": hands.answer_pick,
    "pick-up": moving.answer_pick_up,
    "recover": casualties.answer_recover,
    "result": ending.answer_result,
    "rout": morale.answer_rout,
    "ruling": _answer_ruling,
    "score": scoring.answer_score,
    "shot": markers.answer_shot,
    "too-far": moving.answer_too_far,
    "transport": casualties.answer_transport,
    "wreck": casualties.answer_wreck,
}


def _answer(referee: Referee, action: Reply | Dismiss) -> None:
    for prompt_id in dict.fromkeys((action.prompt, *(action.also or ()))):
        _answer_one(referee, prompt_id, action)


def _answer_one(referee: Referee, prompt_id: str, action: Reply | Dismiss) -> None:
    prompt = next((prompt for prompt in referee.game.prompts if prompt.id == prompt_id), None)
    if prompt is None:
        raise RulesError(
            "prompt {prompt!r} is not open: somebody may have answered it already",
            "la question « {prompt} » est close : quelqu'un y a peut-être déjà répondu",
            prompt=prompt_id,
        )
    referee.withdraw(lambda other: other is prompt)
    if isinstance(action, Reply):
        reply = _checked_reply(prompt, action)
    elif prompt.kind in _FIRST_CHOICE_IF_DISMISSED:
        reply = Reply(prompt=prompt_id).but(choice=prompt.choices[0].id)
    elif prompt.kind in _BLANK_IF_DISMISSED:
        reply = Reply(prompt=prompt_id)
    else:
        return
    if reply.roll is not None:
        referee.news.append(prompt.text + say(" Rolled: {n}.", " Résultat : {n}.", n=reply.roll))
    _ANSWERS[prompt.kind](referee, prompt, reply)


def _checked_reply(prompt: Prompt, reply: Reply) -> Reply:
    dice, choices = prompt.dice, [option.id for option in prompt.choices]
    if reply.points is not None and prompt.points is None:
        raise RulesError("this prompt proposes no points", "cette question ne propose pas de points")
    if reply.roll is None and reply.choice is None and len(choices) == 1:
        return reply.but(choice=choices[0])
    if reply.roll is None and reply.choice in choices:
        return reply
    ways = []
    if dice:
        least, most = dice.count, dice.count * dice.sides
        if reply.choice is None and least <= (reply.roll or 0) <= most:
            return reply
        ways.append(say("a roll from {least} to {most}", "un jet de {least} à {most}", least=least, most=most))
    ways += [say("a choice of {choices}", "un choix parmi {choices}", choices=", ".join(choices))] if choices else []
    raise RulesError("answer this prompt with {ways}", "répondez à cette question par {ways}", ways=joined(ways, OR))


_ACTIONS: dict[str, Callable[[Referee, Any], None]] = {
    "settings": editing.settings,
    "edit": editing.edit,
    "move": moving.move,
    "begin": turns.begin,
    "next": turns.next_phase,
    "answer": _answer,
    "dismiss": _answer,
    "status": casualties.set_status,
    "mark": editing.mark,
    "carry": editing.carry,
    "objective": editing.set_objective,
    "terrain": editing.change_terrain,
    "rule": editing.rule,
    "points": scoring.give_points,
    "card": hands.play_card,
    "clock": clocks.set_clock,
    "note": lambda referee, note: referee.news.append(note.text),
    "end": ending.end,
}
# A score is for the moment at which it was proposed, and the players move on. So neither a move changes it, nor
# whatever the camera sees.
_NOT_CORRECTIONS = ("answer", "dismiss", "move")
_STAGE_NEEDED = {"begin": "setup", "next": "playing", "end": "playing", "card": "playing"}
_WRONG_STAGE = {
    "setup": say("the game has not begun", "la partie n'a pas commencé"),
    "playing": say("the game has already begun", "la partie a déjà commencé"),
    "over": say("the game is over", "la partie est terminée"),
}


def carry_out(referee: Referee, action: Action) -> None:
    _play_on(referee)  # an undo may have taken back the moment for which moves were held
    before = referee.game
    if _STAGE_NEEDED.get(action.type, before.stage) != before.stage:
        raise RulesError(_WRONG_STAGE[before.stage])
    _ACTIONS[action.type](referee, action)
    if action.type not in _NOT_CORRECTIONS and not getattr(action, "camera", False):
        _follow_correction(referee, before)
    if referee.game.stage == "playing" and (referee.table != before.table or before.stage == "setup"):
        if action.type != "mark":
            _uncover(referee)
        discoveries.ask_about_buildings(referee)
        passengers.ask_about_wrecks(referee)
        if ending.is_won_at_once(referee.scene) and not ending.is_won_at_once(Scene(before.table, before.rules)):
            referee.then("sudden:now")
    while referee.game.agenda and not referee.blocking_prompt:
        referee.doing, *rest = referee.game.agenda
        referee.set(agenda=tuple(rest))
        name, *argument = referee.doing.removeprefix(UNRULED).split(":", 1)
        _AGENDA[name](referee, *argument)
    _play_on(referee)


def _play_on(referee: Referee) -> None:
    if referee.game.stage == "playing" and not referee.blocking_prompt:
        moving.measure_held_moves(referee)


def _follow_correction(referee: Referee, before: Game) -> None:
    """Whatever was worked out from what has changed is worked out again: a result, or a score or ruling that waits."""
    changed = referee.table != before.table or referee.game.drawn != before.drawn
    changed |= [award for award in referee.game.awards if award.rule] != [a for a in before.awards if a.rule]
    if not changed and referee.game.awards == before.awards:
        return
    if before.stage == "over":
        ending.judge_again(referee, before)
        return
    stale = [p for p in referee.game.prompts if p.raised_by and (changed or p.kind == "result")]
    if stale:
        referee.then(*(prompt.raised_by or "" for prompt in stale))
        referee.withdraw(lambda prompt: prompt in stale)
        referee.set(proposed=None)


def _uncover(referee: Referee) -> None:
    for model in referee.scene.on_table if referee.rules.hiding else ():
        if "hidden" in model.markers and (answer := hide(referee.table, referee.rules, model.id)).verdict == "no":
            referee.mark([model], "hidden", False)
            referee.news.append(say("Is {m} still hidden? ", "{m} est-il encore caché ? ", m=model) + answer.reason)
