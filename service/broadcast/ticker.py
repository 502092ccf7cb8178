"""The ticker's lines: what the game's events tell, and who has taken an objective."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rules_core import Miniature, TableState, Text
from rules_core.game import Event, Game
from rules_core.game.record import events_in_force
from rules_core.game.wording import tells_of_a_move
from rules_core.text import joined, say
from service.broadcast.naming import named, without_ids
from service.broadcast.programme import TickerLine
from service.drawing.table import ObjectiveZone

MOST_LINES = 12
_EVENTS_READ = 400


def news_lines(game: Game) -> list[TickerLine]:
    """Oldest first. Moves are left out, since they are drawn, and so are notes on what the camera saw."""
    lines: list[TickerLine] = []
    for event in islice(events_in_force(game.events), _EVENTS_READ):
        if event.kind not in ("move", "note"):
            lines[:0] = _lines(event, game.table)
        if len(lines) >= MOST_LINES:
            break
    return lines[-MOST_LINES:]


@dataclass(frozen=True)
class _Capture:
    zone: ObjectiveZone
    at: float
    events: int  # how many the game had then


class Captures:
    """Who has taken which objective. No event says so: it is seen from one moment to the next."""

    def __init__(self) -> None:
        self._holders: dict[str, tuple[str | None, int]] = {}  # each with the count of events when it was first seen
        self._captures: deque[_Capture] = deque(maxlen=MOST_LINES)

    def see(self, zones: Sequence[ObjectiveZone], game: Game, now: float) -> None:
        count = len(game.events)
        for zone in zones:
            holder, since = self._holders.setdefault(zone.id, (zone.side, count))
            if holder == zone.side:
                continue
            self._holders[zone.id] = zone.side, count
            if any(event.undoes and event.undoes <= since for event in game.events[since:]):
                kept = (each for each in self._captures if (each.zone.id, each.events) != (zone.id, since))
                self._captures = deque(kept, maxlen=MOST_LINES)
            elif zone.side and game.stage == "playing":
                self._captures.append(_Capture(zone, now, count))

    def lines(self, state: TableState) -> Iterator[TickerLine]:
        for capture in self._captures:
            zone, at = capture.zone, capture.at
            name = state.side_name(zone.side)
            text = say("{side} takes objective {n}", "{side} prend l’objectif {n}", side=name, n=zone.mark)
            yield TickerLine(f"{zone.id}@{at}", at, "objective", zone.side, text)


def _lines(event: Event, state: TableState) -> Iterator[TickerLine]:
    fallen = _fallen(event, state)
    for side, models in fallen.items():
        text = say("{side} loses {who}", "{side} perd {who}", side=state.side_name(side), who=named(models, state))
        yield TickerLine(f"{event.number}-{side}", event.at, "casualty", side, text)
    told = event.news[1:] if fallen and event.kind == "status" else event.news
    awards = [
        change.after
        for change in event.changes
        if change.path[0] == "awards" and change.index is not None and change.after
    ]
    for index, text in enumerate(line for line in told if not tells_of_a_move(line)):
        key = f"{event.number}.{index}"
        award = next((each for each in awards if f"({each['reason']['en']})" in text.en), None)
        if award is None:
            text = without_ids(text.without_full_stop(), state)
            about = [side.id for side in state.sides if side.name and side.name in text.en]
            yield TickerLine(key, event.at, "news", about[0] if len(about) == 1 else None, text)
            continue
        awards.remove(award)
        if award["kind"] == "victory":  # the score bar is enough for command points
            name, amount, why = state.side_name(award["side"]), award["amount"], Text(**award["reason"])
            gain = joined(["+" * (amount > 0), amount], "")
            text = say("{s} {n} VP · {why}", "{s} {n} PV · {why}", s=name, n=gain, why=why)
            yield TickerLine(key, event.at, "score", award["side"], text)


def _fallen(event: Event, state: TableState) -> dict[str, list[Miniature]]:
    dead = {
        change.path[2]
        for change in event.changes
        if change.after == "dead" and change.path[:2] == ("table", "models") and change.path[3:] == ("status",)
    }
    by_side = defaultdict(list)
    for model in state.models if dead else ():
        if model.id in dead and model.side:
            by_side[model.side].append(model)
    return by_side
