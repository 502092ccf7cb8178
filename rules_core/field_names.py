"""What the players call the fields that the pages' forms fill in."""

from collections.abc import Iterator, Mapping
from typing import Any

from rules_core.text import Text, joined, say, titled

Path = tuple[int | str, ...]

_LISTS = {
    "doors": say("door", "porte"),
    "floors": say("floor", "étage"),
    "ladders": say("ladder", "échelle"),
    "models": say("model", "figurine"),
    "objectives": say("objective", "objectif"),
    "sides": say("side", "camp"),
    "terrain": say("terrain piece", "décor"),
    "units": say("unit", "unité"),
    "walls": say("wall", "mur"),
}
_FIELDS = {
    "angle": say("the angle", "l'angle"),
    "base_mm": say("the base's size", "la taille du socle"),
    "camera_height_in": say("the camera's height", "la hauteur de la caméra"),
    "depth": say("the depth", "la profondeur"),
    "faction": say("the faction", "la faction"),
    "height": say("the height", "la hauteur"),
    "keywords": say("a keyword", "un mot-clé"),
    "leadership": say("Leadership", "le Commandement"),
    "models": say("the number of models", "l'effectif"),
    "oc": say("Objective Control", "le Contrôle d'Objectif"),
    "players": say("the number of players", "le nombre de joueurs"),
    "roll": say("the roll", "le jet"),
    "source": say("the address", "l'adresse"),
    "table_in": say("the table's size", "la taille de la table"),
    "width": say("the width", "la largeur"),
    **dict.fromkeys(("amount", "points"), say("the number of points", "le nombre de points")),
    **dict.fromkeys(("diameter", "diameter_mm"), say("the diameter", "le diamètre")),
    **dict.fromkeys(("footprint", "outline", "hull", "zone"), say("the outline", "le contour")),
    **dict.fromkeys(("inches", "known_in", "move", "scouts"), say("the distance", "la distance")),
    **dict.fromkeys(("name", "note"), say("the name", "le nom")),
    **dict.fromkeys(("x", "y", "z"), say("the position", "la position")),
}


def field_name(path: Path, given: Any) -> Text:
    """The things on the way to a value, then the value: "terrain piece “t7”, floor 1: the height"."""
    things, key = [], ""
    for step, item_id in steps(path, given):
        if isinstance(step, str):
            key = step
        elif key in _LISTS:
            which = step + 1 if item_id is None else say("“{id}”", "« {id} »", id=item_id[:60])
            things.append(joined([_LISTS[key], which]))
            key = ""
    if things and not key:
        return joined(things, ", ")
    field = _FIELDS.get(key, say("a value", "une valeur"))
    return titled(joined(things, ", "), field) if things else field


def steps(path: Path, given: Any) -> Iterator[tuple[int | str, str | None]]:
    """Each step of pydantic's path, with the id of what it leads to. A union's tag is a step that leads nowhere."""
    for step in path:
        if step == "[key]":
            return
        if isinstance(given, Mapping):
            given = given.get(step, given)
        elif isinstance(given, list | tuple) and isinstance(step, int):
            given = given[step] if step < len(given) else None
        item_id = given.get("id") if isinstance(given, Mapping) else None
        yield step, item_id if isinstance(item_id, str) else None
