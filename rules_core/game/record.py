"""Events: what was done, and exactly what it changed.

An event records its outcome and not only its cause. So replaying a game measures nothing, and no later change to the
rules core can rewrite an old score.
"""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from rules_core.errors import RulesError
from rules_core.schema import Document, Entries, Frozen
from rules_core.text import Text, say
from rules_core.validation import checked

VERSION = 2


class Change(Frozen):
    """One value of the game's JSON. In a path, the items of a list go by their id. Null is the same as absent."""

    path: Annotated[tuple[str, ...], Entries(50)]
    before: Any = None
    after: Any = None
    index: int | None = None

    def reversed(self) -> "Change":
        return self.but(before=self.after, after=self.before)


class Event(Frozen):
    """`at` is in seconds, on the caller's clock. `news` is for a ticker or a report."""

    version: Literal[1, 2] = 2
    number: int
    at: float
    action: dict[str, Any]
    news: Annotated[tuple[Text, ...], Entries(100_000)] = ()
    changes: Annotated[tuple[Change, ...], Entries(500_000)] = ()
    undoes: int | None = None

    @property
    def kind(self) -> str:
        return str(self.action.get("type"))

    @property
    def by_players(self) -> bool:
        return not (self.action.get("camera") or self.action.get("automatic"))

    def change_to(self, *path: str) -> Change | None:
        return next((change for change in self.changes if change.path == path), None)


def events_in_force(events: Sequence[Event]) -> Iterator[Event]:
    """Newest first, without what was undone."""
    undone = set()
    for event in reversed(events):
        if event.undoes is not None:
            undone.add(event.undoes)
        elif event.number not in undone:
            yield event


def parse_event(given: Event | Mapping[str, Any] | str | bytes) -> Event:
    if isinstance(given, Event):
        return given
    if isinstance(given, str | bytes):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError) as error:
            raise RulesError(
                "an event of the game is not JSON: {error}",
                "un événement de la partie n'est pas du JSON ({error})",
                error=error,
            ) from None
    if isinstance(given, Mapping) and isinstance(version := given.get("version"), int) and version > VERSION:
        raise RulesError(
            "the game has version {version} events, and this Tapeless reads up to {newest}: upgrade it",
            "les événements de la partie sont en version {version}, et ce Tapeless lit jusqu'à la {newest} : "
            "mettez-le à jour",
            version=version,
            newest=VERSION,
        )
    return checked(Event, given, say("an event of the game", "un événement de la partie"))


def differences(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and path != ("rules",):
        for key in {**before, **after}:
            yield from differences(before.get(key), after.get(key), (*path, key))
    elif (old := _by_id(before)) is not None and (new := _by_id(after)) is not None and _same_order(old, new):
        gone = [
            Change(path=(*path, key), before=item, index=i)
            for i, (key, item) in enumerate(old.items())
            if key not in new
        ]
        yield from reversed(gone)
        for index, (key, item) in enumerate(new.items()):
            if key in old:
                yield from differences(old[key], item, (*path, key))
            else:
                yield Change(path=(*path, key), after=item, index=index)
    else:
        yield Change(path=path, before=before, after=after)


def _id_of(item: Any) -> str | None:
    name = item.get("id", item.get("key")) if isinstance(item, dict) else None
    return name if isinstance(name, str) else None


def _by_id(items: Any) -> dict[str, Any] | None:
    if not isinstance(items, list):
        return None
    found = {name: item for item in items if (name := _id_of(item)) is not None}
    return found if len(found) == len(items) else None


def _same_order(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return [key for key in old if key in new] == [key for key in new if key in old]


class Patcher:
    """Applies changes to a document in place. Each list is indexed once, so a change costs the same on any table."""

    def __init__(self, document: Document) -> None:
        self.document = document
        # By the list's identity. Each entry holds on to its list, so that no other can take that identity.
        self._indexes: dict[int, tuple[list[Any], dict[str | None, Any]]] = {}

    def apply(self, changes: Iterable[Change], *, only_if_unchanged: bool = False) -> None:
        """`only_if_unchanged` leaves alone whatever is no longer as a change expects it."""
        for change in changes:
            holder: Any = self.document
            for step in change.path[:-1]:
                holder = self._child(holder, step)
            if not (change.path and isinstance(holder, dict | list)):
                if only_if_unchanged:
                    continue
                raise RulesError(
                    "it changes {path}, which is not in the game",
                    "il modifie {path}, qui n'est pas dans la partie",
                    path=".".join(change.path),
                )
            key, value = change.path[-1], copy.deepcopy(change.after)
            current = self._child(holder, key)
            # An item that is being taken out again goes whatever has happened to it since.
            if only_if_unchanged and current != change.before and not (change.index is not None and value is None):
                continue
            if isinstance(holder, list):
                self._replace(holder, current, value, max(0, change.index or 0))
            elif value is None:
                holder.pop(key, None)
            else:
                holder[key] = value

    def _replace(self, items: list[Any], old: Any, new: Any, position: int) -> None:
        index = self._index(items)
        if old is not None:
            del items[position if position < len(items) and items[position] is old else items.index(old)]
            index.pop(_id_of(old), None)
        if new is not None:
            items.insert(min(position, len(items)), new)
            index[_id_of(new)] = new

    def _child(self, holder: Any, key: str) -> Any:
        if isinstance(holder, list):
            return self._index(holder).get(key)
        return holder.get(key) if isinstance(holder, dict) else None

    def _index(self, items: list[Any]) -> dict[str | None, Any]:
        if id(items) not in self._indexes:
            self._indexes[id(items)] = items, {_id_of(item): item for item in items}
        return self._indexes[id(items)][1]
