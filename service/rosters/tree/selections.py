"""One entry of a roster: a unit, a model or an upgrade, with whatever was chosen under it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from service.rosters.limits import RosterError
from service.rosters.numbers import parse_base, parse_move
from service.rosters.tree.documents import Node, children, text_of

# A profile with two of these describes a model, whatever its game calls that kind of profile.
_MODEL_STATS = frozenset(
    {"t", "toughness", "w", "wounds", "health", "hp", "sv", "save", "front", "rear", "defence", "defense", "quality"}
)
_MODEL_PROFILES = frozenset({"unit", "model", "operative"})


@dataclass(frozen=True)
class StatLine:
    name: str
    oc: int | None
    """Or what the game contests objectives with: Control, or Kill Team's APL."""
    move: float | None
    leadership: int | None


@dataclass(frozen=True)
class Selection:
    id: str
    name: str
    kind: str
    """What the catalogue calls it: "unit", "model" or "upgrade". Catalogues often get this wrong."""
    number: int
    """In the whole unit: already multiplied by its parents' numbers. So are the costs."""
    costs: dict[str, float]
    categories: list[str]
    stat_lines: list[StatLine]
    base_mm: tuple[float, ...] | None
    capacity: int | None
    is_weapon: bool
    parts: list["Selection"]
    joins: str | None
    """For a leader in New Recruit, the id of its bodyguard."""

    def walk(self) -> list["Selection"]:
        return [self, *self.descendants()]

    def descendants(self) -> Iterator["Selection"]:
        for part in self.parts:
            yield part
            yield from part.descendants()

    @property
    def holds_models(self) -> bool:
        return any(part.kind == "model" for part in self.descendants())

    def cost(self, currency: str) -> float:
        return sum(selection.costs.get(currency, 0) for selection in self.walk())


def selections_of(node: Node) -> list[Selection]:
    return [selection for child in children(node, "selections") if (selection := _selection(child)).number]


def costs_of(node: Node) -> dict[str, float]:
    return {text_of(cost, "name").lower(): _number(cost, "value", 0, node) for cost in children(node, "costs")}


def _selection(node: Node) -> Selection:
    number = _number(node, "number", 1, node)
    if number < 0 or number != int(number):
        raise RosterError(
            "“{name}” has a number of {number}, which is not a count",
            "« {name} » a une quantité de {number}, ce qui n'est pas un effectif",
            name=text_of(node, "name"),
            number=number,
        )
    profiles = [(text_of(each, "typeName", "profileTypeName").lower(), each) for each in children(node, "profiles")]
    stats = {name: value for _, profile in profiles for name, value in _stats(profile).items()}
    attachments = [link for link in children(node, "associations") if text_of(link, "action") == "group"]
    return Selection(
        id=text_of(node, "id"),
        name=text_of(node, "name"),
        kind=text_of(node, "type").lower(),
        number=int(number),
        costs=costs_of(node),
        categories=[text_of(category, "name").lower() for category in children(node, "categories")],
        stat_lines=[line for kind, profile in profiles if (line := _stat_line(kind, profile))],
        base_mm=parse_base(_first(stats, "base", "base size")),
        capacity=_whole(r"(?:.*?capacity of )?(\d{1,3})\b.*", _first(stats, "capacity", "transport capacity")),
        is_weapon=any("weapon" in kind for kind, _ in profiles),
        parts=selections_of(node),
        joins=next(filter(None, (text_of(link, "to") for link in attachments)), None),
    )


def _stats(profile: Node) -> dict[str, str]:
    return {text_of(s, "name").lower(): text_of(s, "value", "$text") for s in children(profile, "characteristics")}


def _first(stats: dict[str, str], *names: str) -> str:
    return next(filter(None, map(stats.get, names)), "")


def _whole(pattern: str, text: str) -> int | None:
    found = re.fullmatch(pattern, text, re.DOTALL)
    return int(found[1]) if found else None


def _stat_line(kind: str, profile: Node) -> StatLine | None:
    stats = _stats(profile)
    is_damage_table = "track" in kind or "damage" in kind
    if is_damage_table or (kind not in _MODEL_PROFILES and "oc" not in stats and len(_MODEL_STATS & stats.keys()) < 2):
        return None
    move = _first(stats, "m", "mv", "move", "movement")
    return StatLine(
        name=text_of(profile, "name"),
        oc=_whole(r"(\d{1,3})", _first(stats, "oc", "control", "apl")),
        move=0 if move == "-" else parse_move(move),
        # With no plus sign it is a number to roll under, as in older games.
        leadership=_whole(r"([2-9]|1[0-2])\+", _first(stats, "ld", "leadership")),
    )


def _number(node: Node, key: str, default: float, owner: Node) -> float:
    if node.get(key) is None:
        return default
    try:
        number = float(text_of(node, key))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise RosterError(
            "“{name}” has “{found}” where a number should be",
            "« {name} » a « {found} » à la place d'un nombre",
            name=text_of(owner, "name"),
            found=text_of(node, key)[:20],
        )
    return number
