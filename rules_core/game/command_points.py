"""Command points: those of each turn, and those for objectives."""

from rules_core.game.actions import Reply
from rules_core.game.game import Dice, Prompt
from rules_core.game.referee import Referee
from rules_core.questions.control import control
from rules_core.rulebook.mission import OBJECTIVES_HELD
from rules_core.text import say

_NEW_TURN = say("a new turn", "nouveau tour")
_SECOND = say("a new turn, without the initiative", "nouveau tour, sans l'initiative")


def give_turn_command_points(referee: Referee) -> None:
    """Every side gains them, whoever's turn it is."""
    rule = referee.rules.command
    for side in referee.table.sides:
        if rule.without_initiative is not None and referee.game.round > 1 and side.id != referee.game.order[0]:
            referee.award(side.id, "command", rule.without_initiative, _SECOND)
        else:
            referee.award(side.id, "command", rule.each_turn, _NEW_TURN)
        if rule.d3_each_player:
            text = say(
                "{s} rolls {n}D3 for command points.", "{s} lance {n}D3 points de commandement.", s=side, n=side.players
            )
            referee.ask("command", text, side=side.id, dice=Dice(count=side.players, sides=3))


def give_objective_command_points(referee: Referee) -> None:
    rule = referee.rules.command
    if not rule.for_objectives:
        return
    found = control(referee.game.judged_table, referee.rules)
    if referee.needs_ruling(found.doubts):
        return
    for side in referee.scene.sides:
        held = list(found.control.values()).count(side)
        if held >= rule.flat_from:
            referee.award(side, "command", rule.flat, OBJECTIVES_HELD)
        elif held:
            text = say(
                "{s} has secured {n}: roll {n}D3, and we add {n}.",
                "{s} en a sécurisé {n} : lancez {n}D3, nous ajoutons {n}.",
                s=referee.table.side_name(side),
                n=held,
            )
            referee.ask(
                "command", text, reasons=(found.reason,), side=side, dice=Dice(count=held, sides=3), number=held
            )


def answer_command(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if prompt.side:
        referee.award(
            prompt.side, "command", (reply.roll or 0) + prompt.number, OBJECTIVES_HELD if prompt.number else _NEW_TURN
        )
