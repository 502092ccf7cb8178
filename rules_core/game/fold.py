"""A game is a fold over its events. `play` makes the next event, and `apply` is the step of the fold."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from rules_core.errors import RulesError
from rules_core.game.actions import Action, Undo, parse_action
from rules_core.game.clocks import clock_after_undoing
from rules_core.game.dispatch import carry_out
from rules_core.game.game import Game
from rules_core.game.record import Change, Event, Patcher, differences, parse_event
from rules_core.game.referee import Referee
from rules_core.game.wording import Narrator
from rules_core.rulebook.rule_set import RuleSet
from rules_core.schema import Document
from rules_core.state import TableState
from rules_core.text import joined, say
from rules_core.validation import checked

Stored = Event | Mapping[str, Any] | str | bytes

_FIELDS = [name for name in Game.model_fields if name != "events"]
_LINES_OF_AN_UNDO = 2


def start_game(rules: RuleSet, table: TableState, *, at: float) -> Game:
    """A game that is being set up. Its one event holds a copy of the rule set, so that it needs nothing else."""
    changes = differences({}, _document(Game(rules=rules, table=table), _FIELDS))
    return replay([Event(number=1, at=_moment(at), action={"type": "start"}, changes=tuple(changes))])


def play(game: Game, action: Action | Mapping[str, Any], *, at: float) -> Game:
    """The game after an action, with one more event. An action that is refused raises RulesError."""
    action = parse_action(action)
    event = Event(number=len(game.events) + 1, at=_moment(at), action=action.model_dump(mode="json", exclude_none=True))
    if isinstance(action, Undo):
        return apply(game, _undoing(game, action, event))
    referee = Referee(game, at)
    carry_out(referee, action)
    changed = [name for name in _FIELDS if getattr(referee.game, name) is not getattr(game, name)]
    changes = differences(_document(game, changed), _document(referee.game, changed))
    return apply(game, event.but(news=tuple(referee.news), changes=tuple(changes)))


def apply(game: Game, event: Stored) -> Game:
    """The game after its next event."""
    event = _numbered(event, len(game.events) + 1)
    touched = _touched(event.changes)
    document = _document(game, touched)
    _patch(Patcher(document), event)
    untouched = {name: getattr(game, name) for name in _FIELDS if name not in touched}
    return checked(Game, {**untouched, **document}, say("the game", "la partie")).but(events=(*game.events, event))


def replay(events: Iterable[Stored]) -> Game:
    """The game after all of these events: the same as applying them one by one, but quicker."""
    patcher = Patcher({})
    log = tuple(_numbered(event, number) for number, event in enumerate(events, start=1))
    if not log:
        raise RulesError(
            "a game needs at least the event that started it",
            "une partie contient au moins l'événement qui la commence",
        )
    for event in log:
        _patch(patcher, event)
    return checked(Game, patcher.document, say("the stored game", "la partie enregistrée")).but(events=log)


def _undoing(game: Game, action: Undo, event: Event) -> Event:
    """The reverse of the players' last action, less whatever the camera has changed since."""
    if game.undoable is None:
        raise RulesError("there is nothing to undo", "il n'y a rien à annuler")
    if action.event not in (None, game.undoable):
        raise RulesError(
            "that is no longer the last action: somebody else has acted or undone it",
            "ce n'est plus la dernière action : quelqu'un d'autre a joué ou l'a annulée",
        )
    target = game.events[game.undoable - 1]
    before, after = (_document(game, {*_touched(target.changes), "clock"}) for _ in range(2))
    Patcher(after).apply((change.reversed() for change in reversed(target.changes)), only_if_unchanged=True)
    after["clock"] = clock_after_undoing(game, target, event.at).model_dump(mode="json", exclude_none=True)
    news = say("Undone: {what}", "Annulé : {what}", what=joined(Narrator(game).lines(target)[:_LINES_OF_AN_UNDO]))
    return event.but(undoes=target.number, news=(news,), changes=tuple(differences(before, after)))


def _touched(changes: Iterable[Change]) -> list[str]:
    return sorted({change.path[0] for change in changes if change.path} & set(_FIELDS))


def _document(game: Game, fields: Iterable[str]) -> Document:
    return game.model_dump(mode="json", include=set(fields), exclude_none=True)


def _patch(patcher: Patcher, event: Event) -> None:
    try:
        patcher.apply(event.changes)
    except RulesError as error:
        raise RulesError(
            "event {number} of the game is damaged: {error}",
            "l'événement {number} de la partie est abîmé : {error}",
            number=event.number,
            error=error,
        ) from None


def _numbered(stored: Stored, number: int) -> Event:
    event = parse_event(stored)
    if event.number != number:
        raise RulesError(
            "the game's events are out of order: number {found} is where {number} should be",
            "les événements de la partie sont dans le désordre : le {found} est à la place du {number}",
            found=event.number,
            number=number,
        )
    return event


def _moment(at: float) -> float:
    if not math.isfinite(at):
        raise RulesError(
            "the time of an event must be a finite number of seconds, not {at}",
            "l'heure d'un événement doit être un nombre fini de secondes, et non {at}",
            at=repr(at),
        )
    return at
