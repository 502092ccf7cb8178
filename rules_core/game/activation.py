"""Alternating activation: the sides take turns to act with one formation, or unit, for each of their players."""

from collections import defaultdict
from dataclasses import dataclass

from rules_core.answer import choices_of
from rules_core.game.actions import Reply
from rules_core.game.game import Prompt
from rules_core.game.referee import Referee
from rules_core.state import Unit
from rules_core.text import listed, say


@dataclass(frozen=True)
class Group:
    id: str
    name: str
    side: str
    rank: int


def waiting(referee: Referee) -> list[Group]:
    """Those yet to act this round that are of the earliest role. A mixed formation goes in its latest."""
    scene, order = referee.scene, referee.rules.formations.order if referee.rules.formations else ()

    def rank(unit: Unit) -> int:
        role = next((i for i, roles in enumerate(order) if unit.role in roles), len(order))
        return len(order) + 1 if unit.detached else role

    members: dict[str, list[Unit]] = defaultdict(list)
    for unit in scene.units.values():
        if unit.side in referee.game.order and any(m.status not in ("dead", "reserve") for m in scene.members[unit.id]):
            members[unit.id if unit.detached or not unit.formation else unit.formation].append(unit)
    groups = [
        Group(name, scene.unit_name(name) if units[0].id == name else name, units[0].side or "", max(map(rank, units)))
        for name, units in members.items()
        if name not in referee.game.activated
    ]
    earliest = min((group.rank for group in groups), default=0)
    return [group for group in groups if group.rank == earliest]


def pass_the_turn(referee: Referee) -> None:
    """To the next side that has something to activate. When none has, the round is over."""
    game, ready = referee.game, {group.side for group in waiting(referee)}
    after = game.order.index(game.side) + 1 if game.activated and game.side in game.order else 0
    side = next((side for side in (*game.order[after:], *game.order[:after]) if side in ready), None)
    referee.set(active=())
    if side is None:
        referee.then("round-end")
        return
    referee.set(side=side, clock=game.clock.switched(side, referee.at))
    referee.then(f"phase:{next(iter(referee.rules.turns.phases))}", "pick")


def pick(referee: Referee) -> None:
    game = referee.game
    players = next((side.players for side in referee.table.sides if side.id == game.side), 1)
    options = [group for group in waiting(referee) if group.side == game.side]
    if len(options) <= players - len(game.active):
        _activate(referee, options)
    elif len(game.active) < players:
        text = say("What does {s} activate?", "Qu'active {s} ?", s=referee.table.side_name(game.side))
        choices = choices_of({group.id: group.name for group in options})
        referee.ask("activation", text, side=game.side, choices=choices)


def answer_activation(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    options = [group for group in waiting(referee) if group.side == prompt.side]
    _activate(referee, [group for group in options if group.id == reply.choice])
    # A team's other players choose next, but only among formations of the same role.
    if options and any(group.rank == options[0].rank for group in waiting(referee)):
        referee.then("pick")


def _activate(referee: Referee, groups: list[Group]) -> None:
    names = [group.id for group in groups]
    referee.set(active=(*referee.game.active, *names), activated=(*referee.game.activated, *names))
    if groups:
        referee.tell(
            "{s} activates {who}.",
            "{s} active {who}.",
            s=referee.table.side_name(groups[0].side),
            who=listed(g.name for g in groups),
        )
