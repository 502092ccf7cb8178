"""Changes of status: casualties, reserves and embarking, and models that burn or are down."""

from rules_core.answer import YES_OR_NO, shapes_of
from rules_core.errors import RulesError
from rules_core.game import passengers
from rules_core.game.actions import Reply, SetStatus
from rules_core.game.editing import drop, end_rulings
from rules_core.game.game import Prompt
from rules_core.game.morale import ask_for_nerve
from rules_core.game.referee import FAILED, PASSED, Referee
from rules_core.paths.mover import STOOD_UP
from rules_core.questions.areas import area
from rules_core.questions.garrison import garrison
from rules_core.questions.reserves import Arrival
from rules_core.scene import is_down
from rules_core.state import STATUS_NAMES, Miniature
from rules_core.text import Text, listed, say, titled

FLAMES, FIRE_SPREADS = "flames", "fire-spreads"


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
    referee.news.append(titled(listed(models), STATUS_NAMES[action.status]) + ".")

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
        elif model.on_table and action.status == "dead" and cause in ("shot", "pinning"):
            ask_for_nerve(referee, model, 3 if cause == "pinning" else 2)


def _settle_in(referee: Referee, inside: str, faults: tuple[Text, ...]) -> None:
    if carrier := referee.scene.models.get(inside):
        passengers.carry_along(referee, carrier)
        if faults:
            text = say("Check who got into {t}.", "Vérifiez qui a embarqué dans {t}.", t=carrier)
            referee.notice(text, [carrier], reasons=faults)
    elif referee.rules.terrain.garrison and (held := garrison(referee.table, referee.rules, inside)).problems:
        referee.notice(held.reason, models=held.models)


def answer_transport(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    aboard = tuple(model.id for model in referee.scene.named(prompt.models) if model.status == "embarked")
    if aboard:
        set_status(referee, SetStatus(models=aboard, status="embarked", inside=reply.choice))


def answer_wreck(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    lost = reply.choice == passengers.LOST_WITH_IT.id
    if not lost:
        passengers.set_down(referee, referee.scene.named(prompt.models), referee.scene.models[prompt.subject])
    set_status(referee, SetStatus(models=prompt.models, status="dead" if lost else "active", cause="other"))


def _check_arrival(referee: Referee, model: Miniature) -> None:
    if problems := list(Arrival(referee.scene, model, referee.game.round).problems()):
        referee.notice(
            say("Check the arrival of {m}.", "Vérifiez l'arrivée de {m}.", m=model),
            reasons=tuple(problem.reason for problem in problems),
            models=(model.id,),
            shapes=shapes_of(problems),
        )


def ask_about_the_hurt(referee: Referee, side: str) -> None:
    """At the start of a side's turn: fire burns on or spreads, and those who are down may get up."""
    burning = [model for model in referee.scene.on_table if FLAMES in model.markers]
    spreading = burning if FIRE_SPREADS in referee.rules.areas else []
    scorched = {name for m in spreading for name in area(referee.table, referee.rules, FIRE_SPREADS, m.id).models}
    for model in referee.scene.deployed(side):
        if model in burning or model.id in scorched:
            alight = say("{m} is on fire", "{m} brûle", m=model)
            touched = say("{m} touches a model on fire", "{m} touche une figurine en feu", m=model)
            test = say("take an Initiative test.", "faites un test d'Initiative.")
            text = titled(alight if model in burning else touched, test)
            referee.ask("flames", text, [model], choices=(PASSED, FAILED))
        if is_down(model):
            stands = say("Does {m} stand up?", "{m} se relève-t-il ?", m=model)
            wakes = say("Does {m} come round, still knocked down?", "{m} revient-il à lui, toujours à terre ?", m=model)
            text = stands if model.status == "knocked_down" else wakes
            referee.ask("recover", text, [model], choices=YES_OR_NO, blocking=False, subject=model.status)


def answer_flames(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    model, passed = referee.scene.models[prompt.models[0]], reply.choice == PASSED.id
    referee.mark([model], FLAMES, not passed)
    if FLAMES in model.markers and not passed:
        referee.tell("{m} burns, and takes a Strength 3 hit.", "{m} brûle et subit une touche de Force 3.", m=model)
    elif not passed:
        referee.tell("{m} catches fire.", "{m} prend feu.", m=model)


def answer_recover(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    """The camera may have seen the model stand before the player answers."""
    model = referee.scene.models[prompt.models[0]]
    was = prompt.subject or model.status
    if reply.choice != "yes" or was not in ("knocked_down", "stunned"):
        return
    if model.status == was:
        set_status(referee, SetStatus(models=(model.id,), status="knocked_down" if was == "stunned" else "active"))
    if was == "knocked_down" and STOOD_UP in referee.rules.markers:
        referee.mark([model], STOOD_UP, True)
