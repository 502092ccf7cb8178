"""What an event did, in words. What its news leaves out is read from its changes, so this serves old games too."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rules_core.game.game import SCOUTING, Game
from rules_core.game.record import Change, Event
from rules_core.text import Text, joined, length, listed, say, titled

_PLACE = ("x", "y", "z", "angle", "hull")
_NOT_WORTH_TELLING = ("sigma", "px", "other_place")
_PARTS = {
    "sides": say("the sides", "les camps"),
    "units": say("the units", "les unités"),
    "terrain": say("the terrain", "le décor"),
    "objectives": say("the objectives", "les objectifs"),
    "models": say("the models", "les figurines"),
}
_DETAILS = {
    "name": say("name", "nom"),
    "unit": say("unit", "unité"),
    "status": say("status", "état"),
    "markers": say("markers", "marqueurs"),
    "keywords": say("keywords", "mots-clés"),
    "points": say("points", "points"),
    "height": say("height", "hauteur"),
    "kind": say("kind", "type"),
    "floors": say("floors", "étages"),
    "footprint": say("outline", "contour"),
    "destroyed": say("destroyed or not", "détruit ou non"),
    "secured_by": say("who has secured it", "qui l'a sécurisé"),
    **dict.fromkeys(("base_mm", "base_shape"), say("base", "socle")),
    **dict.fromkeys(("zone", "more_zones"), say("zone", "zone")),
}
_OTHER_DETAILS = say("details", "détails")


def tells_of_a_move(line: Text) -> bool:
    """A move that waited for a score is told among the news of the answer."""
    return re.search(r" moves [\d.]+\u00a0in", line.en) is not None


class Narrator:
    """Things are called by the names that they have in this game now."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._names = {(part, thing.id): thing.name for part in _PARTS for thing in getattr(game.table, part)}

    def lines(self, event: Event) -> list[Text]:
        """The first is what was done. A player's event always has one."""
        lines = list(event.news)
        # An import checks what its events lead to, and not their actions or the values that they replaced.
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            lines[:0] = self._action(event)
            if event.kind == "edit" or not lines:
                lines[:0] = self._edits(event)
        if not lines and event.by_players and event.number > 1:
            return [say("Nothing changes.", "Rien ne change.")]
        return lines

    def _action(self, event: Event) -> Iterator[Text]:
        if event.kind == "next" and event.action.get("turn"):
            yield say("End of the turn.", "Fin du tour.")
        elif event.kind == "next":
            yield self._phase_end(event)
        elif event.kind == "end" and not event.action.get("winner"):
            yield say("The players end the game.", "Les joueurs mettent fin à la partie.")
        elif event.kind == "clock":
            yield from self._clock(event)
        elif event.kind == "settings":
            yield from self._settings(event)
        if event.kind in ("answer", "dismiss", "next", "end"):
            yield from self._prompts(event)

    def _phase_end(self, event: Event) -> Text:
        events = self._game.events
        changes = (events[index].change_to("phase") for index in reversed(range(event.number - 1)))
        phase = next((change.after for change in changes if change), SCOUTING)
        title = self._game.rules.turns.phases.get(str(phase)) or say("Scouts", "Éclaireurs")
        return say("End of phase: {title}.", "Fin de phase : {title}.", title=title)

    def _prompts(self, event: Event) -> Iterator[Text]:
        action = event.action
        named = {action.get("prompt"), *action.get("also", ())}
        closed = [c.before for c in event.changes if c.path[0] == "prompts" and c.index is not None and c.before]
        for prompt in reversed(closed):
            text, points = Text.model_validate(prompt["text"]), prompt.get("points")
            if prompt["id"] not in named:
                if prompt["kind"] != "notice":
                    yield say("Left unanswered: {text}", "Resté sans réponse : {text}", text=text)
            elif event.kind == "dismiss":
                yield say("Skipped: {text}", "Passé : {text}", text=text)
            elif "points" in action and action["points"] != points:
                yield say("Changed by hand: {text}", "Modifié à la main : {text}", text=text)
            elif not event.news or prompt["kind"] == "ruling" or (points and not any(points.values())):
                chosen = (each["label"] for each in prompt["choices"] if action.get("choice") in (None, each["id"]))
                yield joined([text, *(Text(**label) + "." for label in chosen)])

    def _clock(self, event: Event) -> Iterator[Text]:
        added, running = event.action.get("add_s") or {}, event.action.get("running")
        for side, seconds in added.items():
            minutes, rest = divmod(round(abs(seconds)), 60)
            yield say(
                "The clock of {s} is corrected by {time}.",
                "La pendule de {s} est corrigée de {time}.",
                s=self._name("sides", side),
                time=f"{'-' if seconds < 0 else '+'}{minutes}:{rest:02}",
            )
        if added and not event.change_to("clock", "running"):
            return
        if running:
            yield say("The clock runs for {s}.", "La pendule tourne pour {s}.", s=self._name("sides", running))
        elif event.by_players:
            yield say("The clock is paused.", "La pendule est arrêtée.")
        else:
            yield say("The clock stops while the game is closed.", "La pendule s'arrête : la partie est fermée.")

    def _settings(self, event: Event) -> Iterator[Text]:
        if rules := event.change_to("rules"):
            titles = {"book": Text(**rules.after["title"]), "mission": Text(**rules.after["mission"]["title"])}
            yield say("The rules are set: {book}, {mission}.", "Règles choisies : {book}, {mission}.", **titles)
        if (auto := event.change_to("auto_score")) and auto.after:
            yield say("Points are scored without asking.", "Les points sont marqués sans demander.")
        elif auto:
            yield say("Points wait to be confirmed.", "Les points attendent une confirmation.")

    def _edits(self, event: Event) -> Iterator[Text]:
        """Things that changed in the same way share a line."""
        alike: dict[Text, dict[str, Text | str]] = defaultdict(dict)
        for change in event.changes if event.number > 1 else ():
            part, key, detail = (*change.path[1:], "", "", "")[:3]
            if change.path[0] != "table" or (detail and not event.by_players):  # the camera's sharpening is no news
                continue
            if part == "table":
                size = {"width": say("width", "largeur"), "depth": say("depth", "profondeur")}[key]
                yield say(
                    "The table's {size} is {n}.", "La {size} de la table est de {n}.", size=size, n=length(change.after)
                )
            elif part in _PARTS and detail not in _NOT_WORTH_TELLING:
                name = self._name(part, key, change.before if detail == "" else None) if key else _PARTS[part]
                alike[self._what(event, change, detail)][f"{part}/{key}"] = name
        for what, names in alike.items():
            yield titled(what, listed(names.values())) + "."

    def _what(self, event: Event, change: Change, detail: str) -> Text:
        by_players = event.by_players
        if change.index is not None and not detail:
            if change.after is None:
                return say("Deleted", "Suppression") if by_players else say("No longer seen", "Disparition")
            return say("Added", "Ajout") if by_players else say("Seen by the camera", "Vu par la caméra")
        if detail in _PLACE:
            return say("Moved", "Déplacement") if event.kind == "move" else say("Place corrected", "Position corrigée")
        if detail == "side" and change.after:
            return say("Given to {s}", "Passage chez {s}", s=self._name("sides", change.after))
        return say("Changed ({what})", "Modification ({what})", what=_DETAILS.get(detail, _OTHER_DETAILS))

    def _name(self, part: str, key: str, gone: Any = None) -> str:
        return self._names.get((part, key)) or (gone or {}).get("name") or key
