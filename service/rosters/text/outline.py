"""The lines under a unit, as a tree of models and wargear."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from service.rosters import names
from service.rosters.text import words
from service.rosters.text.lines import TextLine

_MAX_LEVELS = 8
_COUNTED = re.compile(r"(\d{1,9}) ?[x×](?: |(?=[A-Z]))(.+)")
_NUMBERED = re.compile(r"(\d{1,3}) (\D.*)")
_LOADOUT = re.compile(r"\d{1,3} with ")
_PRICE = re.compile(rf" ?[(\[][^()\[\]]{{0,30}}\d ?(?:{words.POINTS}|PL|CP)[^()\[\]]{{0,20}}[)\]]", re.IGNORECASE)
_SURCHARGE = re.compile(r"[(\[]\+\d")


@dataclass(eq=False)
class Item:
    name: str
    count: int | None
    line: TextLine
    parts: list["Item"] = field(default_factory=list)
    has_gear_inline: bool = False
    """As in "Sergeant: pistol, sword"."""

    @property
    def has_parts(self) -> bool:
        return bool(self.parts) or self.has_gear_inline


def is_item(line: TextLine) -> bool:
    return bool(line.bullet or _COUNTED.match(line.text) or _NUMBERED.match(line.text))


def items_of(body: list[TextLine], unit_name: str) -> list[Item]:
    """In the order written, with no nesting yet."""
    items: list[Item] = []
    for line in body:
        if _LOADOUT.match(line.key):
            if items:
                items[-1].has_gear_inline = True
        elif words.DETAIL.match(line.key):
            continue
        elif is_item(line) or names.sounds_like_model(line.text, unit_name):
            item = _item(line.text, line, unit_name)
            if item.count is not None or not _SURCHARGE.search(line.text):
                items.append(item)
    return items


def inline_items(tail: str, line: TextLine, unit_name: str) -> list[Item]:
    """Those listed on the unit's own line, after a colon."""
    listed = re.sub(r"\([^()]*\)", "", _PRICE.sub("", tail[1:])) if tail.startswith(":") else ""
    texts = (text.strip() for text in listed.split(","))
    return [_item(text, line, unit_name) for text in texts if text and not _LOADOUT.match(text)]


def _item(text: str, line: TextLine, unit_name: str) -> Item:
    name, _, gear = _PRICE.sub("", text).partition(":")
    if counted := _COUNTED.match(name):
        return Item(counted[2].strip(), int(counted[1]), line, has_gear_inline=bool(gear))
    # A bare number counts models in "3 Troopers with rifles", but is part of the name in "2 heavy cannons".
    if (numbered := _NUMBERED.match(name)) and names.sounds_like_model(numbered[2], unit_name):
        kind, _, armed = numbered[2].partition(" with ")
        return Item(kind.strip(), int(numbered[1]), line, has_gear_inline=bool(gear or armed))
    return Item(name.strip(), None, line, has_gear_inline=bool(gear))


def has_run_on_gear(items: list[Item]) -> bool:
    """The Android app bullets only the first piece of each model's wargear."""
    return any(a.line.bullet and a.count and not b.line.bullet and b.count for a, b in pairwise(items))


def nested(items: list[Item]) -> list[Item]:
    """By indentation, or by hollow bullets where the indentation is lost."""
    roots: list[Item] = []
    path: list[tuple[tuple[bool, int], Item]] = []
    for item in items:
        if item.line.bullet or not path or not path[-1][1].line.bullet:
            level = (item.line.has_hollow_bullet, item.line.indent)
        else:
            level = path[-1][0]  # A line that runs on is a sibling of its bullet, however far it is indented.
            item.line = path[-1][1].line
        while path and (path[-1][0] >= level or len(path) > _MAX_LEVELS):
            path.pop()
        (path[-1][1].parts if path else roots).append(item)
        path.append((level, item))
    return roots


def nested_by_runs(items: list[Item], unit_name: str) -> list[Item]:
    """The Android app's text with its indentation lost: a model's bullet, then one bullet for all its wargear.

    Read from the end, since only the unit's own wargear, which comes first, has no model before it.
    """
    runs: list[list[Item]] = []
    for item in items:
        if item.line.bullet or not runs:
            runs.append([])
        runs[-1].append(item)
    roots: list[Item] = []
    while runs:
        gear = runs.pop()
        owner = runs[-1][0] if runs and len(runs[-1]) == 1 else None
        if owner and owner.count and gear[0].count and not _is_unarmed_model(gear, owner, unit_name):
            owner.parts = gear
            gear = runs.pop()
        roots[:0] = gear
    return roots


def _is_unarmed_model(run: list[Item], previous: Item, unit_name: str) -> bool:
    return (
        len(run) == 1
        and names.sounds_like_model(run[0].name, unit_name)
        and not names.sounds_like_model(previous.name, unit_name)
    )
