"""A game's events, cut into its deployment and its rounds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules_core import RulesError, RuleSet, TableState, parse_state
from rules_core.game import Event
from rules_core.game.record import Patcher, events_in_force
from rules_core.game.wording import tells_of_a_move
from rules_core.questions.control import Holding, control
from rules_core.schema import Document
from rules_core.text import Text, say


@dataclass
class Chapter:
    """Round 0 is the deployment."""

    round: int
    table: TableState
    """As the round left it."""
    rules: RuleSet
    news: list[Text]
    moves: list[Text]

    @property
    def title(self) -> Text:
        return stage_title("playing" if self.round else "setup", self.round)

    @cached_property
    def holdings(self) -> dict[str, Holding]:
        try:
            return {holding.id: holding for holding in control(self.table, self.rules).objectives}
        except RulesError:
            # A table that lacks what its mission needs still has a story and a map.
            return {}


def stage_title(stage: str, round_number: int) -> Text:
    if stage == "playing":
        return say("Round {n}", "Round {n}", n=round_number or 1)
    return say("Deployment", "Déploiement") if stage == "setup" else say("Final", "Terminé")


def chapters_of(events: Sequence[Event], rules: RuleSet) -> list[Chapter]:
    """What was undone is left out, as if it had never happened."""
    in_force = {event.number for event in events_in_force(events)}
    last_on_table = _judged_at([event for event in events if event.number in in_force]) or len(events)
    document: Document = {}
    patcher = Patcher(document)
    chapters: list[Chapter] = []
    news: list[Text] = []
    moves: list[Text] = []
    for event in events:
        if event.number <= last_on_table:
            patcher.apply(event.changes)
        elif event.number in in_force and event.by_players and event.kind != "move":
            with suppress(RulesError):  # a correction to something that the camera found while they packed up
                patcher.apply(event.changes)
        if event.number not in in_force:
            continue
        told = list(event.news)
        if (started := _new_value(event, "round")) and event.number <= last_on_table:
            # One tap scores the old round and starts the new one.
            turning = next((i for i, text in enumerate(told) if text.en == f"Round {started}."), None)
            news += told[: turning or 0]
            chapters.append(Chapter(started - 1, parse_state(document["table"]), rules, news, moves))
            news, moves, told = [], [], told if turning is None else told[turning + 1 :]
        for line in told:
            (moves if event.kind == "move" or tells_of_a_move(line) else news).append(line)
    return [*chapters, Chapter(document["round"], parse_state(document["table"]), rules, news, moves)]


def _judged_at(events: list[Event]) -> int | None:
    """The number of the event at which the table was judged, if it has been. After it, only corrections count."""
    judged = None
    for event in events:
        if _new_value(event, "stage") == "over":
            return judged or event.number
        if event.change_to("proposed"):
            judged = event.number if _new_value(event, "proposed") else None
    return judged


def _new_value(event: Event, name: str) -> Any:
    return change.after if (change := event.change_to(name)) else None
