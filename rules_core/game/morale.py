"""Tests against Leadership: nerve, rout and battle-shock."""

from collections.abc import Iterable
from typing import Any

from rules_core.answer import Choice
from rules_core.game.actions import Reply
from rules_core.game.ending import conclude
from rules_core.game.game import Dice, Prompt
from rules_core.game.referee import FAILED, PASSED, Referee, choice
from rules_core.questions.areas import area, used_marker
from rules_core.questions.battle_shock import battle_shock
from rules_core.questions.morale import rout
from rules_core.state import Miniature, survivors
from rules_core.text import Text, say

NERVE, PINNED, INSPIRING = "nerve", "pinned", "inspiring-presence"

_OUT_OF_RANGE = choice("out-of-range", "Out of range", "Hors de portée")


def _test(leadership: int | None, *other_choices: Choice, dice: int = 2) -> dict[str, Any]:
    """A prompt's details. Where Leadership is not known there is no roll to give, only how it went."""
    roll = Dice(count=dice, sides=6) if leadership else None
    return {"dice": roll, "number": leadership or 0, "choices": (PASSED, FAILED, *other_choices)}


def ask_for_nerve(referee: Referee, fallen: Miniature, dice: int) -> None:
    if NERVE not in referee.rules.areas:
        return
    found = area(referee.table, referee.rules, NERVE, fallen.id)
    waiting = {prompt.models[0] for prompt in referee.open_prompts("nerve")}
    for model in referee.scene.named(name for name in found.models + found.too_close if name not in waiting):
        leadership = _leadership(referee, model)
        text = say(
            "{m} takes a nerve test on {n}D6{ld}.",
            "{m} teste sa nervosité sur {n}D6{ld}.",
            m=model,
            n=dice,
            ld=_against(leadership),
        )
        test = _test(leadership, *([_OUT_OF_RANGE] if model.id in found.too_close else []), dice=dice)
        referee.ask("nerve", text, [model], reasons=(found.reason,), shapes=found.shapes, **test)


def _leadership(referee: Referee, model: Miniature) -> int | None:
    """Its own, or that of an inspiring leader nearby. None unless the players gave them all."""
    nearby = area(referee.table, referee.rules, INSPIRING, model.id).models if INSPIRING in referee.rules.areas else ()
    leaders = [other for other in referee.scene.named(nearby) if other.has_any(("leader", INSPIRING))]
    values = [known for other in (model, *leaders) if (known := other.leadership)]
    return max(values) if len(values) == 1 + len(leaders) else None


def _against(leadership: int | None) -> Text | str:
    return say(", needing {n} or less", ", pour {n} ou moins", n=leadership) if leadership else ""


def _passed(prompt: Prompt, reply: Reply) -> bool:
    return reply.choice == PASSED.id if reply.roll is None else reply.roll <= prompt.number


def answer_nerve(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if reply.choice == _OUT_OF_RANGE.id:
        return
    model = referee.scene.models[prompt.models[0]]
    referee.mark([model], used_marker(NERVE), True)
    if _passed(prompt, reply):
        referee.tell("{m} keeps its nerve.", "{m} garde son sang-froid.", m=model)
    else:
        referee.mark([model], PINNED, True)
        referee.tell("{m} is pinned.", "{m} est bloqué.", m=model)


def ask_for_rout(referee: Referee, side: str) -> None:
    morale = rout(referee.table, referee.rules).sides.get(side) if referee.rules.rout else None
    if morale and morale.must_test:
        text = say(
            "{s} takes a rout test on 2D6{ld}.",
            "{s} teste la déroute sur 2D6{ld}.",
            s=referee.table.side_name(side),
            ld=_against(morale.leadership),
        )
        test = _test(morale.leadership, choice("withdraw", "Withdraw", "Se retirer"))
        referee.ask("rout", text, reasons=(morale.reason,), side=side, **test)


def answer_rout(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    name = referee.table.side_name(prompt.side)
    if _passed(prompt, reply):
        referee.tell("{s} holds its ground.", "{s} tient bon.", s=name)
        return
    others = [side for side in referee.scene.sides if side != prompt.side]
    conclude(
        referee,
        others[0] if len(others) == 1 else "draw",
        say("{s} has fled the field", "{s} a quitté le terrain", s=name),
    )


def ask_for_battle_shock(referee: Referee) -> None:
    """They hold nothing up, so a program that only ends phases is never refused for one."""
    rule, side = referee.rules.battle_shock, referee.game.side
    if rule is None or referee.game.phase != rule.phase:
        return
    if rule.ends == "next-phase":
        shocked = [model for model in referee.scene.army(side) if model.shock_lapses]
        _set_shocked(referee, shocked, False)
        for unit in dict.fromkeys(referee.scene.host(model.unit_id) for model in survivors(shocked)):
            referee.tell(
                "{u} is no longer battle-shocked.", "{u} : fin de l'ébranlement.", u=referee.scene.party_name(unit)
            )
    for test in battle_shock(referee.table, referee.rules, side).tests:
        text = say("Battle-shock: {test}", "Ébranlement : {test}", test=test.reason)
        referee.ask("battle-shock", text, side=side, models=test.models, blocking=False, **_test(test.leadership))


def answer_battle_shock(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    passed = reply.choice == PASSED.id if reply.roll is None else reply.roll >= prompt.number
    models = referee.scene.named(prompt.models)
    unit = referee.scene.party_name(models[0].unit_id)
    _set_shocked(referee, models, not passed)
    if passed:
        referee.tell("{u} passes its battle-shock test.", "{u} réussit son test d'ébranlement.", u=unit)
    else:
        referee.tell("{u} is battle-shocked.", "{u} rate son test d'ébranlement.", u=unit)


def _set_shocked(referee: Referee, models: Iterable[Miniature], shocked: bool) -> None:
    referee.put(*(model.but(battle_shocked=shocked, shock_lapses=shocked) for model in models))
