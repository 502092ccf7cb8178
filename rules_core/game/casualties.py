"""Casualties, reserves and embarking, and the tests of nerve, rout and fire."""

from rules_core.answer import YES_OR_NO
from rules_core.errors import RulesError
from rules_core.game import passengers
from rules_core.game.actions import Reply, SetStatus
from rules_core.game.editing import drop, end_rulings
from rules_core.game.ending import conclude
from rules_core.game.game import Dice, Prompt
from rules_core.game.referee import FAILED, PASSED, Referee, choice
from rules_core.paths.mover import STOOD_UP
from rules_core.questions.areas import area, used_marker
from rules_core.questions.garrison import garrison
from rules_core.questions.morale import rout
from rules_core.questions.reserves import arrival_problems
from rules_core.state import STATUS_NAMES, Miniature
from rules_core.text import Text, listed, say

NERVE, FLAMES, PINNED, FIRE_SPREADS = "nerve", "flames", "pinned", "fire-spreads"

_OUT_OF_RANGE = choice("out-of-range", "Out of range", "Hors de portée")


def set_status(referee: Referee, action: SetStatus) -> None:
    if action.inside and action.status != "embarked":
        raise RulesError(
            "only an embarked model is inside a piece of terrain or a transport",
            "seule une figurine embarquée peut être dans un élément de décor ou un transport",
        )
    named = [referee.scene.model(name, anywhere=True) for name in dict.fromkeys(action.models)]
    inside = passengers.container_called(referee.scene, action.inside, named) if action.inside else None
    models = [model for model in named if (model.status, model.inside) != (action.status, inside)]
    if not models:
        return
    carriers = passengers.likely_transports(referee, models) if action.status == "embarked" and not inside else []
    inside = carriers[0].id if len(carriers) == 1 else inside
    passengers.refuse_if_laden(referee.scene, models if inside else ())
    faults = passengers.boarding_faults(referee, models, inside)
    for model in models if action.status not in ("active", "knocked_down", "stunned") else ():
        drop(referee, model)
    referee.put(*(referee.scene.models[model.id].but(status=action.status, inside=inside) for model in models))
    referee.tell(
        "{who}: {status}.", "{who} : {status}.", who=listed(m.label for m in models), status=STATUS_NAMES[action.status]
    )

    crossed = {model.id for model in models if model.on_table != referee.scene.models[model.id].on_table}
    end_rulings(referee, crossed)
    referee.set(moved={name: moved for name, moved in referee.game.moved.items() if name not in crossed})
    referee.withdraw(
        lambda prompt: prompt.raised_by is None and len(prompt.models) == 1 and prompt.models[0] in crossed
    )
    if len(carriers) > 1:
        passengers.ask_which_transport(referee, models, carriers)
    elif inside:
        _settle_in(referee, inside, faults)
    if referee.game.stage != "playing":
        return
    if action.status == "active":
        passengers.check_getting_out(referee, [model for model in models if model.status == "embarked"])
    cause = action.cause or ("shot" if referee.game.phase == "shooting" else "other")
    for model in models:
        if model.status == "reserve" and action.status == "active":
            _check_arrival(referee, referee.scene.models[model.id])
        elif (
            model.on_table and action.status == "dead" and cause in ("shot", "pinning") and NERVE in referee.rules.areas
        ):
            _ask_for_nerve(referee, model, Dice(count=3 if cause == "pinning" else 2, sides=6))


def _settle_in(referee: Referee, inside: str, faults: tuple[Text, ...]) -> None:
    if carrier := referee.scene.models.get(inside):
        passengers.carry_along(referee, carrier)
        if faults:
            text = say("Check who got into {t}.", "Vérifiez qui a embarqué dans {t}.", t=carrier.label)
            referee.notice(text, reasons=faults, side=carrier.side, models=(carrier.id,))
    elif referee.rules.terrain.garrison and (held := garrison(referee.table, referee.rules, inside)).problems:
        referee.notice(held.reason, models=held.models)


def answer_transport(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    aboard = tuple(name for name in prompt.models if referee.scene.models[name].status == "embarked")
    if reply and aboard:
        set_status(referee, SetStatus(models=aboard, status="embarked", inside=reply.choice))


def answer_wreck(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    """Dismissing it sets them down too: nobody stays in a wreck."""
    lost = reply is not None and reply.choice == passengers.LOST_WITH_IT.id
    if not lost:
        riders = [referee.scene.models[name] for name in prompt.models]
        passengers.set_down(referee, riders, referee.scene.models[prompt.subject])
    set_status(referee, SetStatus(models=prompt.models, status="dead" if lost else "active", cause="other"))


def _check_arrival(referee: Referee, model: Miniature) -> None:
    if problems := list(arrival_problems(referee.scene, model, referee.game.round)):
        referee.notice(
            say("Check the arrival of {m}.", "Vérifiez l'arrivée de {m}.", m=model.label),
            reasons=tuple(problem.reason for problem in problems),
            models=(model.id,),
            shapes=tuple(shape for problem in problems for shape in problem.shapes),
        )


def _ask_for_nerve(referee: Referee, fallen: Miniature, dice: Dice) -> None:
    found = area(referee.table, referee.rules, NERVE, fallen.id)
    waiting = {prompt.models[0] for prompt in referee.game.prompts if prompt.kind == NERVE}
    for model in [referee.scene.models[name] for name in (*found.models, *found.too_close) if name not in waiting]:
        leadership = _leadership(referee, model)
        referee.ask(
            Prompt(
                kind="nerve",
                text=say(
                    "{m} takes a nerve test on {n}D6{ld}.",
                    "{m} teste sa nervosité sur {n}D6{ld}.",
                    m=model.label,
                    n=dice.count,
                    ld=_against(leadership),
                ),
                reasons=(found.reason,),
                side=model.side,
                models=(model.id,),
                shapes=found.shapes,
                dice=dice if leadership else None,
                choices=(PASSED, FAILED, _OUT_OF_RANGE) if model.id in found.too_close else (PASSED, FAILED),
                number=leadership or 0,
            )
        )


def _leadership(referee: Referee, model: Miniature) -> int | None:
    """Its own, or that of an inspiring leader nearby. None unless the players gave them all."""
    nearby = (
        area(referee.table, referee.rules, "inspiring-presence", model.id).models
        if "inspiring-presence" in referee.rules.areas
        else ()
    )
    leaders = [
        other for name in nearby if (other := referee.scene.models[name]).has_any(("leader", "inspiring-presence"))
    ]
    values = [known for other in (model, *leaders) if (known := other.leadership)]
    return max(values) if len(values) == 1 + len(leaders) else None


def _against(leadership: int | None) -> Text:
    return say(", needing {n} or less", ", pour {n} ou moins", n=leadership) if leadership else say("", "")


def _passed(prompt: Prompt, reply: Reply) -> bool:
    return reply.choice == PASSED.id if reply.roll is None else reply.roll <= prompt.number


def answer_nerve(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    if reply is None or reply.choice == _OUT_OF_RANGE.id:
        return
    model = referee.scene.models[prompt.models[0]]
    referee.mark([model], used_marker(NERVE), True)
    if _passed(prompt, reply):
        referee.tell("{m} keeps its nerve.", "{m} garde son sang-froid.", m=model.label)
    else:
        referee.mark([model], PINNED, True)
        referee.tell("{m} is pinned.", "{m} est bloqué.", m=model.label)


def ask_for_rout(referee: Referee, side: str) -> None:
    morale = rout(referee.table, referee.rules).sides.get(side) if referee.rules.rout else None
    if morale and morale.must_test:
        referee.ask(
            Prompt(
                kind="rout",
                text=say(
                    "{s} takes a rout test on 2D6{ld}.",
                    "{s} teste la déroute sur 2D6{ld}.",
                    s=referee.scene.side_name(side),
                    ld=_against(morale.leadership),
                ),
                reasons=(morale.reason,),
                side=side,
                dice=Dice(count=2, sides=6) if morale.leadership else None,
                choices=(PASSED, FAILED, choice("withdraw", "Withdraw", "Se retirer")),
                number=morale.leadership or 0,
            )
        )


def answer_rout(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    if reply is None:
        return
    name = referee.scene.side_name(prompt.side or "")
    if _passed(prompt, reply):
        referee.tell("{s} holds its ground.", "{s} tient bon.", s=name)
        return
    others = [side for side in referee.scene.sides if side != prompt.side]
    conclude(
        referee,
        others[0] if len(others) == 1 else "draw",
        say("{s} has fled the field", "{s} a quitté le terrain", s=name),
    )


def ask_about_the_hurt(referee: Referee, side: str) -> None:
    """At the start of a side's turn: fire burns on or spreads, and those who are down may get up."""
    own = [model for model in referee.scene.on_table if model.side == side]
    burning = [model for model in referee.scene.on_table if FLAMES in model.markers]
    spreads = FIRE_SPREADS in referee.rules.areas
    scorched = {
        name
        for model in burning
        if spreads
        for name in area(referee.table, referee.rules, FIRE_SPREADS, model.id).models
    }
    for model in own:
        if model in burning or model.id in scorched:
            en, fr = (
                ("is on fire", "brûle")
                if model in burning
                else ("touches a model on fire", "touche une figurine en feu")
            )
            text = say(
                f"{{m}} {en}: take an Initiative test.", f"{{m}} {fr} : faites un test d'Initiative.", m=model.label
            )
            referee.ask(Prompt(kind="flames", text=text, side=side, models=(model.id,), choices=(PASSED, FAILED)))
        if model.status in ("knocked_down", "stunned"):
            en, fr = (
                ("Does {m} stand up?", "{m} se relève-t-il ?")
                if model.status == "knocked_down"
                else ("Does {m} come round, still knocked down?", "{m} revient-il à lui, toujours à terre ?")
            )
            referee.ask(
                Prompt(
                    kind="recover",
                    text=say(en, fr, m=model.label),
                    side=side,
                    models=(model.id,),
                    choices=YES_OR_NO,
                    blocking=False,
                    subject=model.status,
                )
            )


def answer_flames(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    if reply is None:
        return
    model, passed = referee.scene.models[prompt.models[0]], _passed(prompt, reply)
    referee.mark([model], FLAMES, not passed)
    if FLAMES in model.markers and not passed:
        referee.tell(
            "{m} burns, and takes a Strength 3 hit.", "{m} brûle et subit une touche de Force 3.", m=model.label
        )
    elif not passed:
        referee.tell("{m} catches fire.", "{m} prend feu.", m=model.label)


def answer_recover(referee: Referee, prompt: Prompt, reply: Reply | None) -> None:
    """The camera may have seen the model stand before the player answers."""
    model = referee.scene.models[prompt.models[0]]
    was = prompt.subject or model.status
    if not (reply and reply.choice == "yes" and was in ("knocked_down", "stunned")):
        return
    if model.status == was:
        set_status(referee, SetStatus(models=(model.id,), status="knocked_down" if was == "stunned" else "active"))
    if was == "knocked_down" and STOOD_UP in referee.rules.markers:
        referee.mark([model], STOOD_UP, True)
