"""What kind of move a model may be making. The players seldom say, so it is read from the phase and the table."""

from typing import NamedTuple

from rules_core.game.game import SCOUTING
from rules_core.game.markers import ADVANCED, FELL_BACK, is_declared
from rules_core.game.referee import Referee
from rules_core.questions.allowance import Mode, allowance
from rules_core.questions.engagement import is_engaged
from rules_core.questions.move_limits import unit_is_engaged
from rules_core.scene import Scene
from rules_core.state import Miniature


class MoveKind(NamedTuple):
    """`shows` is the marker that such a move earns."""

    mode: Mode
    inches: float
    shows: str | None = None


def kinds_of_move(referee: Referee, opening: Scene, origin: Miniature) -> list[MoveKind]:
    """Shortest first, for a model where it began the phase. None are known for a move out of turn."""
    game, rules = referee.game, referee.rules

    def kind(mode: Mode, marker: str | None = None) -> MoveKind:
        earned = marker in rules.markers and not is_declared(referee, origin, marker or "")
        return MoveKind(mode, allowance(opening, origin, mode), marker if earned else None)

    if game.phase == SCOUTING:
        return [kind("scout")]
    mode = rules.turns.moves.get(game.phase or "")
    if mode is None:
        return _in_a_fight(opening, origin) if game.phase == rules.fight_moves.phase else []
    if origin.side != game.side:
        return []
    if mode != "charge" and rules.movement.fall_back:
        # With no phase for charges, one activation holds them all: a charge, or a fall back and then a dash.
        all_in_one = "charge" not in rules.turns.moves.values()
        if is_declared(referee, origin, FELL_BACK) or unit_is_engaged(opening, origin) == "yes":
            retreat = kind("fall-back", FELL_BACK)
            return [retreat, retreat._replace(inches=allowance(opening, origin, mode))] if all_in_one else [retreat]
        if all_in_one and is_engaged(referee.scene, referee.scene.models[origin.id]) == "yes":
            return [kind("charge")]
    if mode == "sprint" and rules.movement.sprint_adds_to_move:
        return [kind("move"), kind(mode, ADVANCED)]
    return [kind(mode)]


def _in_a_fight(opening: Scene, origin: Miniature) -> list[MoveKind]:
    """Both sides pile in and then consolidate, and a move is measured from the start of the phase."""
    rule = opening.rules.fight_moves
    steps: tuple[tuple[Mode, float | None], ...] = (("pile-in", rule.pile_in), ("consolidate", rule.consolidate))
    kinds: list[MoveKind] = []
    for mode in (mode for mode, inches in steps if inches is not None):
        kinds.append(MoveKind(mode, allowance(opening, origin, mode) + (kinds[-1].inches if kinds else 0)))
    return kinds
