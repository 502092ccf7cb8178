"""The chess clock. Time stays with the side on whose clock it passed, whatever is undone afterwards."""

from collections.abc import Mapping

from rules_core.errors import RulesError
from rules_core.game.actions import SetClock, parse_action
from rules_core.game.game import Clock, Game
from rules_core.game.record import Event
from rules_core.game.referee import Referee

_SLACK_S = 1.0  # a screen reads a running clock only so well


def set_clock(referee: Referee, action: SetClock) -> None:
    for name in (action.running, *(action.add_s or ())):
        if name:
            referee.scene.side(name)
    clock = referee.game.clock.switched(action.running, referee.at)
    for side, added in (action.add_s or {}).items():
        if clock.used_s.get(side, 0) + added < -_SLACK_S:
            name = referee.table.side_name(side)
            raise RulesError("{s} has not used that much time", "{s} n'a pas utilisé autant de temps", s=name)
    referee.set(clock=_corrected(clock, action.add_s or {}))


def clock_after_undoing(game: Game, target: Event, at: float) -> Clock:
    """From now on it runs as it did before that event, unless it has been stopped since."""
    if (stage := target.change_to("stage")) and stage.before == "setup":
        return Clock()
    clock = game.clock
    if (switch := target.change_to("clock", "running")) and switch.after == clock.running:
        clock = clock.switched(switch.before, at)
    if target.kind == "clock" and isinstance(action := parse_action(target.action), SetClock) and action.add_s:
        clock = _corrected(clock.switched(clock.running, at), {side: -added for side, added in action.add_s.items()})
    return clock


def _corrected(clock: Clock, add_s: Mapping[str, float]) -> Clock:
    used_s = {side: max(0, clock.used_s.get(side, 0) + added) for side, added in add_s.items()}
    return clock.but(used_s=clock.used_s | used_s)
