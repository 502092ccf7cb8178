"""Rounds, turns and phases. Each function here is an item of the agenda, and may put more items on it."""

from rules_core.answer import choices_of
from rules_core.game import markers, securing
from rules_core.game.actions import Begin, Next, Reply
from rules_core.game.game import SCOUTING, Prompt
from rules_core.game.hands import tell_of_missions
from rules_core.game.morale import PINNED
from rules_core.game.moving import measure_held_moves
from rules_core.game.referee import Referee
from rules_core.questions.allowance import allowance
from rules_core.questions.areas import used_marker
from rules_core.setting_up import set_up
from rules_core.text import say
from rules_core.turn_record import TurnRecord

# What a phase may open with. Each item knows whether this phase is its own.
_OPENING = ("shock", "shooters")


def begin(referee: Referee, action: Begin) -> None:
    referee.set(table=set_up(referee.table, referee.rules), stage="playing", prompts=())
    referee.tell("The game begins: {m}.", "La partie commence : {m}.", m=referee.rules.mission.title)
    first = action.first or (referee.scene.side_with_role("defender") if referee.rules.mission.defender_first else None)
    referee.then("scouts")
    tell_of_missions(referee)
    if first:
        _goes_first(referee, referee.scene.side(first))
    elif not referee.rules.turns.alternating:
        _ask_for_initiative(referee)


def _ask_for_initiative(referee: Referee) -> None:
    text = say("Roll for the initiative. Who goes first?", "Tirez l'initiative. Qui commence ?")
    referee.ask(
        "initiative", text, choices=choices_of({side: referee.table.side_name(side) for side in referee.scene.sides})
    )


def answer_initiative(referee: Referee, _: Prompt, reply: Reply) -> None:
    _goes_first(referee, reply.choice or "")


def _goes_first(referee: Referee, first: str) -> None:
    referee.set(order=(first, *(side for side in referee.scene.sides if side != first)))
    referee.tell("{s} goes first.", "{s} commence.", s=referee.table.side_name(first))


def scouts(referee: Referee) -> None:
    any_scout = any(allowance(referee.scene, model, "scout") for model in referee.scene.on_table)
    referee.then(f"phase:{SCOUTING}" if any_scout else "round")


def next_phase(referee: Referee, action: Next) -> None:
    game, phases = referee.game, list(referee.rules.turns.phases)
    referee.refuse_unless_at(action.step)
    referee.refuse_while_blocked()
    referee.set(prompts=())
    referee.hold_table()
    if game.phase not in phases:
        referee.then("round")
        return
    left = phases[phases.index(game.phase) :]
    if len(left) > 1 and not action.turn:
        referee.then("phase-end", f"score:{game.phase}", f"phase:{left[1]}", *_OPENING)
        return
    if game.turn and len(left) == len(phases) > 1 and game.phase not in referee.rules.turns.moves:
        referee.set(turn=game.turn.but(hurried=True))
    referee.then(
        "phase-end", *(f"score:{phase}" for phase in left), "searches", "take", "score:turn", "discard", "turn-end"
    )


def _open_the_record(referee: Referee) -> None:
    """Note what a score may need to know of how the turn began."""
    game, mission = referee.game, referee.rules.mission
    if not mission.every_card:
        return
    models = game.table.with_models_at(game.held or {}).models
    away = {m.id: m.status for m in models if not m.on_table}
    earlier = game.turn.away if game.turn else away
    holdings = referee.counter().holdings if mission.cards else ()
    record = {
        "holders": {held.id: held.holder for held in holdings if held.holder},
        "places": {model.id: model.xyz for model in models if model.on_table},
        "away": away,
        "lost_last_turn": [name for name, status in away.items() if status == "dead" and earlier.get(name) != "dead"],
    }
    referee.set(turn=TurnRecord.model_validate(record))


def start_round(referee: Referee) -> None:
    referee.set(round=referee.game.round + 1, activated=(), active=())
    referee.tell("Round {n}.", "Round {n}.", n=referee.game.round)
    if not referee.rules.turns.alternating:
        if referee.game.round == 1:
            referee.then("take", "turn")
            return
        if referee.rules.turns.initiative_each_round:
            _ask_for_initiative(referee)
        referee.then("turn")
        return
    if referee.game.round > 1 or not referee.game.order:
        _ask_for_initiative(referee)
    _open_the_record(referee)
    referee.then(
        "command",
        "device",
        *(f"{item}:{side}" for item in ("rout", "reserves", "draw") for side in referee.scene.sides),
        "pass",
    )


def start_turn(referee: Referee, side: str = "") -> None:
    side = side or referee.game.order[0]
    referee.set(side=side, clock=referee.game.clock.switched(side, referee.at))
    referee.tell("It is the turn of {s}.", "C'est au tour de {s}.", s=referee.table.side_name(side))
    _open_the_record(referee)
    referee.then(
        f"phase:{next(iter(referee.rules.turns.phases))}",
        "command",
        f"rout:{side}",
        "device",
        f"hurt:{side}",
        f"reserves:{side}",
        f"draw:{side}",
        *_OPENING,
    )


def start_phase(referee: Referee, phase: str) -> None:
    referee.set(phase=phase, step=referee.game.step + 1, moved={})
    measure_held_moves(referee)


def end_phase(referee: Referee) -> None:
    for name, area in referee.rules.areas.items():
        if area.once_a_phase:
            referee.mark(referee.table.models, used_marker(name), False)
    securing.unsecure_what_was_taken(referee)


def end_turn(referee: Referee) -> None:
    game = referee.game
    for marker in referee.rules.melee.bonuses:
        referee.mark(referee.table.models, marker, False)
    referee.mark(referee.scene.army(game.side), PINNED, False)
    markers.lapse(referee)
    if referee.rules.turns.alternating:
        referee.then("pass")
    elif game.side == game.order[-1]:
        referee.then("round-end")
    else:
        referee.then(f"turn:{game.order[game.order.index(game.side or '') + 1]}")


def end_round(referee: Referee) -> None:
    referee.then("overdue", "score:round", "sudden:round", "secured", "length")
