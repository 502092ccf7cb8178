"""Reserves: who may arrive this turn, and who has come too late."""

from rules_core.game.actions import Reply, SetStatus
from rules_core.game.casualties import set_status
from rules_core.game.game import Prompt
from rules_core.game.referee import Referee, choice
from rules_core.state import ids_of
from rules_core.text import say

_DESTROYED = choice("destroyed", "Destroyed", "Détruite")


def remind(referee: Referee, side: str) -> None:
    rule = referee.rules.reserves
    waiting = [model for model in referee.scene.army(side) if model.status == "reserve"]
    if due := [model for model in waiting if referee.game.round >= rule.first_round or model.has_any(rule.early)]:
        text = say(
            "{s} has {n} in reserve who may arrive.",
            "{s} en a {n} en réserve qui peuvent arriver.",
            s=referee.table.side_name(side),
            n=len(due),
        )
        if referee.game.round == rule.last_round:
            text += say(" This round is their last chance.", " Ce round est leur dernière chance.")
        referee.notice(text, due)


def ask_about_the_overdue(referee: Referee) -> None:
    """It is asked, since a unit that went back into reserve, or has a rule of its own, may wait longer."""
    scene = referee.scene
    for unit, models in scene.attached.items() if referee.game.round == referee.rules.reserves.last_round else ():
        if late := [model for model in models if model.status == "reserve"]:
            text = say(
                "{u} is still in reserve at the end of round {n}.",
                "{u} est encore en réserve à la fin du round {n}.",
                u=scene.party_name(unit),
                n=referee.game.round,
            )
            choices = _DESTROYED, choice("waits", "It may still arrive", "Elle peut encore arriver")
            referee.ask("overdue", text, late, choices=choices)


def answer_overdue(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    scene = referee.scene
    late = [model for model in scene.named(prompt.models) if model.status == "reserve"]
    if late and reply.choice == _DESTROYED.id:
        lost = (*late, *(rider for model in late for rider in scene.occupants(model)))
        set_status(referee, SetStatus(models=ids_of(lost), status="dead", cause="other"))
