"""Moves: how far each went, whether that was too far, and what it ended."""

import math
from collections.abc import Iterator, Sequence

from rules_core.answer import YES_OR_NO, shapes_of
from rules_core.game.actions import Carry, Destination, Move, Reply
from rules_core.game.editing import carry, end_rulings
from rules_core.game.game import Moved, Prompt
from rules_core.game.markers import follow_moves
from rules_core.game.move_kinds import kinds_of_move
from rules_core.game.passengers import carry_along
from rules_core.game.referee import Referee, choice
from rules_core.questions.allowance import Mode, move_barred
from rules_core.questions.move_limits import move_problems
from rules_core.questions.moves import Route, route_between
from rules_core.questions.placement import placement_problems
from rules_core.questions.problems import Problem, fault
from rules_core.scene import Scene, margin_of
from rules_core.state import Miniature, Place, TableState
from rules_core.text import length, measured, say
from rules_core.validation import checked

# An artefact is picked up in base contact, but its marker's size is seldom given, so we offer it from a little farther.
PICK_UP_IN = 0.75
# A model that has gone no farther than this was only straightened or knocked, which is no kind of move.
NUDGE_IN = 0.25

_PUT_BACK = choice("put-back", "Put it back", "La remettre")


def move(referee: Referee, action: Move) -> None:
    before = referee.table
    for destination in action.models:
        model = referee.scene.model(destination.id, anywhere=True)
        _place(referee, _arrived(model, destination))
    if referee.game.stage != "playing":
        return
    if (held := referee.game.held) is None:
        _measure_all(referee, before, action.models)
        return
    movers = {destination.id for destination in action.models}
    referee.set(held={m.id: Place(x=m.x, y=m.y, z=m.z) for m in before.models if m.id in movers} | held)


def measure_held_moves(referee: Referee) -> None:
    """Moves made while a score waited belong to the phase that follows it."""
    held = referee.game.held
    referee.set(held=None)
    if held:
        movers = [Destination(id=m.id, x=m.x, y=m.y) for m in referee.table.models if m.id in held]
        _measure_all(referee, referee.table.with_models_at(held), movers)


def _measure_all(referee: Referee, before: TableState, destinations: Sequence[Destination]) -> None:
    # Everybody is measured from where they began the phase, so second thoughts cost nothing.
    earlier = referee.game.moved
    starts = {name: moved.start for name, moved in earlier.items()}
    movers = {destination.id for destination in destinations}
    opening = Scene(_put_back(before, starts, movers), referee.rules)
    referee.withdraw(lambda prompt: prompt.kind in ("too-far", "pick-up") and prompt.models[0] in movers)
    for destination in destinations:
        if (model := referee.scene.models[destination.id]).on_table:
            _measure(referee, opening, model, destination)
            _offer_artefact(referee, model)
    follow_moves(referee, earlier)


def _arrived(model: Miniature, to: Destination) -> Miniature:
    changes = {key: value for key in ("angle", "sigma", "hull") if (value := getattr(to, key)) is not None}
    return checked(
        Miniature,
        {**dict(model.moved_to(to.x, to.y, to.z)), **changes},
        say("model {model!r}", "la figurine « {model} »", model=model.id),
    )


def _place(referee: Referee, model: Miniature) -> None:
    referee.put(model)
    carry_along(referee, model)
    end_rulings(referee, [model.id, model.carrying or model.id])
    if model.carrying:
        referee.place_objective(model.carrying, model)


def _put_back(table: TableState, starts: dict[str, Place], movers: set[str]) -> TableState:
    """The table with the movers, and their friends, where they began the phase."""
    sides = {model.side for model in table.models if model.id in movers}
    return table.with_models_at({m.id: starts[m.id] for m in table.models if m.id in starts and m.side in sides})


def _broken_rules(opening: Scene, origin: Miniature, mode: Mode, end: tuple[float, float, float]) -> Iterator[Problem]:
    if barred := move_barred(opening, origin, mode):
        yield fault("move", origin, barred)
    # Whom a model had to close in on depends on who had died by then, and casualties are often confirmed later.
    elif mode not in ("pile-in", "consolidate"):
        yield from (problem for problem in move_problems(opening, origin, mode, end) if problem.verdict == "no")


def _measure(referee: Referee, opening: Scene, model: Miniature, destination: Destination) -> None:
    origin = opening.models[model.id]
    start, end = origin.xyz, model.xyz
    kinds = kinds_of_move(referee, opening, origin)
    moved = Moved(
        start=Place(x=origin.x, y=origin.y, z=origin.z),
        inches=math.dist(start, end),
        margin=margin_of(origin, model),
        path=(start, end),
    )
    remarks: list[Problem | Route] = list(placement_problems(referee.scene, model))
    if kinds:
        nudged = moved.inches - moved.margin <= NUDGE_IN
        route = route_between(opening, origin, end, destination.via, kinds[-1].inches, model.sigma, kinds[-1].mode)
        if route.inches is not None:
            moved = moved.but(inches=route.inches, margin=route.margin, path=route.path)
        kind = next((kind for kind in kinds if moved.inches - moved.margin <= kind.inches + 1e-6), kinds[-1])
        moved = moved.but(allowed=kind.inches, too_far=route.verdict == "no", shows=None if nudged else kind.shows)
        remarks[:0] = () if nudged else _broken_rules(opening, origin, kind.mode, end)
        if moved.too_far or route.tests:
            remarks.insert(0, route)
        if kind.mode == "charge" and "charged" in referee.rules.markers:
            referee.mark([model], "charged", True)
    referee.set(moved={**referee.game.moved, model.id: moved})
    limit = "" if moved.allowed is None else say(" of {r}", " sur {r}", r=length(moved.allowed))
    referee.tell("{m} moves {d}{limit}.", "{m} parcourt {d}{limit}.", m=model, d=measured(moved.inches, 0), limit=limit)
    if remarks:
        if moved.too_far:
            text = say("{m} went too far.", "{m} est allé trop loin.", m=model)
        else:
            text = say("Check the move of {m}.", "Vérifiez le déplacement de {m}.", m=model)
        choices = (choice("allow", "Let it stand", "L'accepter"), _PUT_BACK)
        reasons, shapes = tuple(remark.reason for remark in remarks), shapes_of(remarks)
        referee.ask("too-far", text, [model], reasons=reasons, shapes=shapes, choices=choices, blocking=False)


def answer_too_far(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    model, moves = referee.scene.models[prompt.models[0]], dict(referee.game.moved)
    if (moved := moves.pop(model.id, None)) is None:
        return
    if reply.choice == _PUT_BACK.id:
        _place(referee, model.moved_to(moved.start.x, moved.start.y, moved.start.z))
        referee.withdraw(lambda other: other.kind == "pick-up" and model.id in other.models)
        referee.set(moved=moves)
        referee.tell("{m} goes back.", "{m} est remis à sa place.", m=model)
        follow_moves(referee, {**moves, model.id: moved})
    else:
        referee.set(moved={**moves, model.id: moved.but(too_far=False)})


def _offer_artefact(referee: Referee, model: Miniature) -> None:
    if not referee.rules.mission.objectives.carried or model.carrying:
        return
    carried = {other.carrying for other in referee.table.models}
    for objective in referee.scene.objectives:
        if objective.id not in carried and referee.scene.inches(model, objective) <= PICK_UP_IN:
            text = say("Does {m} pick up {o}?", "{m} ramasse-t-il {o} ?", m=model, o=objective)
            referee.ask("pick-up", text, [model], choices=YES_OR_NO, blocking=False, subject=objective.id)


def answer_pick_up(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if reply.choice == "yes":
        carry(referee, Carry(model=prompt.models[0], objective=prompt.subject))
