"""An army list as read, and the checks that every format shares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from rules_core.text import say, thousands
from service.kdc.credit import Credit
from service.rosters import limits
from service.rosters.flags import Flag, flag
from service.rosters.games import GameSystem
from service.rosters.limits import RosterError, check_at_most
from service.rosters.names import tidy

ListFormat = Literal["battlescribe", "new-recruit-json", "text", "csv"]
# A unit with none of these keywords is taken to be infantry.
KINDS = frozenset({"infantry", "vehicle", "monster", "beast", "mounted", "swarm", "aircraft", "fortification"})
STATS = ("oc", "move", "leadership", "base_mm", "wounds")


@dataclass(frozen=True)
class ModelGroup:
    """Models of one kind within a unit."""

    name: str
    models: int
    oc: int | None = None
    move: float | None = None
    leadership: int | None = None
    base_mm: tuple[float, ...] | None = None
    wounds: int | None = None


@dataclass(frozen=True)
class RosterUnit:
    name: str
    models: int
    points: int | float | None
    oc: int | None
    """That of most of its models, as are `move`, `leadership`, `base_mm` and `wounds`."""
    move: float | None
    leadership: int | None
    base_mm: list[float] | None
    wounds: int | None
    capacity: int | None
    """How many models it can transport."""
    keywords: list[str]
    attached_to: int | None
    """For a leader, the index of the unit that it joins."""
    groups: list[ModelGroup]
    guessed: bool
    """Whether its number of models needs checking."""
    flags: list[Flag]
    base_shape: Literal["rectangle"] | None = None
    unsure: list[str] = field(default_factory=list)
    """Which of `move`, `oc`, `base_mm` and `keywords` to ask the player about."""
    answer: dict[str, Any] = field(default_factory=dict)
    """What a player said of it for an earlier list."""
    datasheet: str | None = None
    """The name of the one that completed it."""
    suggestions: list[str] = field(default_factory=list)
    """Datasheets with a similar name, where none has this one."""
    can_lead: list[int] = field(default_factory=list)
    """The indices of the units that its datasheet lets it join."""


@dataclass(frozen=True)
class Roster:
    name: str | None
    faction: str | None
    format: ListFormat
    points: int | float | None
    """The sum of what was read, with entries that cost points but have no models."""
    stated_points: int | float | None
    models: int
    units: list[RosterUnit]
    flags: list[Flag]
    game: GameSystem | None = None
    """None if the list does not show it."""
    credit: Credit | None = None
    """To be shown with the list, where 40k's datasheets were used."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def make_unit(
    name: str,
    groups: Sequence[ModelGroup],
    points: float | None,
    *,
    doubt: Flag | None = None,
    keywords: Iterable[str] = (),
    capacity: int | None = None,
    attached_to: int | None = None,
) -> RosterUnit:
    merged: Counter[ModelGroup] = Counter()
    for group in groups:
        merged[replace(group, name=tidy(group.name), models=0)] += group.models
    name = tidy(name) or "?"
    check_at_most(
        merged.total(),
        limits.MAX_MODELS_IN_UNIT,
        say("models in the unit “{name}”", "figurines dans l'unité « {name} »", name=name),
    )
    return RosterUnit(
        name=name,
        models=merged.total(),
        points=_plain(points),
        **most_common(groups),
        capacity=capacity,
        keywords=sorted(plain_keywords(keywords)),
        attached_to=attached_to,
        groups=[replace(kind, models=models) for kind, models in merged.items()],
        guessed=doubt is not None,
        flags=[doubt] if doubt else [],
    )


def plain_keywords(keywords: Iterable[str]) -> set[str]:
    """As the rules spell them. Datasheets have both "Beast" and "Beasts"."""
    words = {tidy(keyword).lower() for keyword in keywords} - {""}
    return {singular if (singular := word.removesuffix("s")) in KINDS else word for word in words}


def most_common(groups: Sequence[ModelGroup]) -> dict[str, Any]:
    """A unit's own values: for each, that of most of its models."""
    values = {}
    for stat in STATS:
        models: Counter[Any] = Counter()
        for group in groups:
            models[getattr(group, stat)] += group.models
        values[stat] = models.most_common(1)[0][0]
    return values | {"base_mm": values["base_mm"] and list(values["base_mm"])}


def make_roster(
    source_format: ListFormat,
    units: list[RosterUnit],
    *,
    name: str = "",
    faction: str = "",
    game: GameSystem | None = None,
    stated_points: float | None = None,
    stated_units: int | None = None,
    stated_models: int | None = None,
    other_points: float = 0,
    left_out: Sequence[str] = (),
    flags: Iterable[Flag] = (),
) -> Roster:
    if not units:
        raise RosterError("the army list has no units", "la liste d'armée n'a aucune unité")
    models = sum(unit.models for unit in units)
    check_at_most(len(units), limits.MAX_UNITS, say("units", "unités"))
    check_at_most(models, limits.MAX_MODELS, say("models", "figurines"))
    priced = [unit.points for unit in units if unit.points is not None]
    points, stated = _plain(sum(priced) + other_points if priced else None), _plain(stated_points)
    flags = list(flags)
    if stated is not None and stated != points:
        warning = say(
            "The list says {stated} points, but what was read adds up to {found}. A unit may be missing or misread.",
            "La liste indique {stated} points, mais le total lu est de {found}. Une unité manque ou a été mal lue.",
            stated=stated,
            found=points or 0,
        )
        flags.append(flag("total_mismatch", warning))
    # Some builders count a leader and its bodyguard as one unit.
    if stated_units not in (None, len(units), sum(unit.attached_to is None for unit in units)):
        warning = say(
            "The list says {stated} units, but {found} were read.",
            "La liste indique {stated} unités, mais {found} ont été lues.",
            stated=stated_units,
            found=len(units),
        )
        flags.append(flag("units_mismatch", warning))
    if stated_models not in (None, models):
        warning = say(
            "The list says {stated} models, but {found} were read. Check every count.",
            "La liste indique {stated} figurines, mais {found} ont été lues. Vérifiez chaque effectif.",
            stated=stated_models,
            found=models,
        )
        flags.append(flag("models_mismatch", warning))
    if 0 < len(priced) < len(units):
        warning = say(
            "The total leaves out units with no points: {names}.",
            "Le total ne compte pas les unités sans points : {names}.",
            names=_listed([unit.name for unit in units if unit.points is None]),
        )
        flags.append(flag("points_missing", warning))
    if left_out:
        warning = say("Not read as a unit: {names}.", "Non lu comme une unité : {names}.", names=_listed(left_out))
        flags.append(flag("left_out", warning))
    return Roster(tidy(name) or None, tidy(faction) or None, source_format, points, stated, models, units, flags, game)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(tidy, names[:8])) + ("…" if names[8:] else "")


def _plain(points: float | None) -> int | float | None:
    if points is None:
        return None
    if not abs(points) <= limits.MAX_POINTS:
        raise RosterError(
            "a cost of {points} points is past the limit of {most}",
            "un coût de {points} points dépasse la limite de {most}",
            points=points,
            most=thousands(limits.MAX_POINTS),
        )
    rounded = round(points, 2)
    return int(rounded) if rounded == int(rounded) else rounded
