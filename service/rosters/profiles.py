"""Completing a list's units. The file comes first, then what the players have answered, then 40k's datasheets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from rules_core.text import Text, listed, say
from service.kdc import datasheets
from service.kdc.credit import CREDIT
from service.kdc.datasheets import Datasheet, Profile
from service.rosters.flags import flag
from service.rosters.games import GameSystem
from service.rosters.names import folded, is_named_after
from service.rosters.roster import KINDS, STATS, ModelGroup, Roster, RosterUnit, most_common, plain_keywords

if TYPE_CHECKING:  # It loads the table state and its geometry, which the command does without.
    from service.rosters.answers import UnitAnswer

_NEEDED = {"move": say("Move", "Mouvement"), "oc": say("OC", "CO"), "base_mm": say("base size", "socle")}
_ASKED = _NEEDED | {"keywords": say("kind of unit", "type d’unité")}
_LOADOUT = re.compile(r" (?:w/|with |\().*")


def with_profiles(
    roster: Roster, answers: "Mapping[str, UnitAnswer] | None" = None, playing: GameSystem | None = None
) -> Roster:
    """`answers` are by unit name. `playing` is the game on the table, which a list that shows none is taken to be."""
    is_40k = (roster.game or playing or "other") != "other"
    units = [_answered(unit, answers[unit.name]) if answers and unit.name in answers else unit for unit in roster.units]
    names = [unit.answer.get("datasheet") or (unit.name if is_40k else None) for unit in units]
    found = _of_the_faction([datasheets.datasheets_named(name) if name else [] for name in names], roster.faction)
    for index, sheets in enumerate(found):
        if sheets:
            units[index] = replace(_looked_up(units[index], sheets), can_lead=_bodyguards(sheets, found))
        if names[index] or playing:
            units[index] = _with_misses(units[index], names[index])
    flags = list(roster.flags)
    if any(found) and "40k-10e" in (roster.game, playing):
        warning = say(
            "What the list leaves unsaid comes from the 11th edition’s datasheets, not the 10th’s: check it.",
            "Ce que la liste ne dit pas vient des fiches de la 11e édition, et non de la 10e : vérifiez-le.",
        )
        flags.append(flag("other_edition", warning))
    if playing and not is_40k:
        warning = say(
            "This list seems to be for another game or an older edition, so 40k’s datasheets were not searched.",
            "Cette liste semble d’un autre jeu ou d’une ancienne édition : les fiches de 40k n’ont pas été consultées.",
        )
        flags.append(flag("other_game", warning))
    is_used = any(found) or any(unit.suggestions for unit in units)
    return replace(roster, units=units, flags=flags, credit=CREDIT if is_used else None)


def _of_the_faction(found: list[list[Datasheet]], title: str | None) -> list[list[Datasheet]]:
    """Several factions may have a unit of one name. The list names its own, or else its other units show it."""
    if not any(found):
        return found
    votes = Counter(sheets[0].faction for sheets in found if len(sheets) == 1)
    factions = datasheets.factions_named(title or "") or [faction for faction, _ in votes.most_common(1)]
    return [[sheet for sheet in sheets if sheet.faction in factions] or sheets for sheets in found]


def _bodyguards(sheets: list[Datasheet], found: list[list[Datasheet]]) -> list[int]:
    return [index for index, others in enumerate(found) if any(s.can_lead(other) for s in sheets for other in others)]


def _answered(unit: RosterUnit, answer: "UnitAnswer") -> RosterUnit:
    groups = [_filled(group, answer) for group in unit.groups]
    return replace(
        _completed(unit, groups, answer.keywords or (), answer.capacity),
        base_shape=None if unit.base_mm else answer.base_shape,
        answer=answer.model_dump(mode="json", exclude_none=True),
    )


def _looked_up(unit: RosterUnit, sheets: list[Datasheet]) -> RosterUnit:
    """Where a model could have several profiles that differ, the likeliest is taken and flagged."""
    choices = [
        [_filled(group, profile) for sheet in sheets for profile in _profiles_for(group, unit, sheet)]
        for group in unit.groups
    ]
    unsure = [stat for stat in _NEEDED if any(len({getattr(g, stat) for g in groups}) > 1 for groups in choices)]
    warning = say(
        "Several profiles could fit these models. Check their {stats}.",
        "Plusieurs profils peuvent convenir à ces figurines. Vérifiez : {stats}.",
        stats=_named(unsure),
    )
    flags = [flag("profile_guessed", warning)] if unsure else []
    keywords = () if "keywords" in unit.answer else frozenset.intersection(*(sheet.keywords for sheet in sheets))
    unit = _completed(unit, [groups[0] for groups in choices], keywords, sheets[0].capacity)
    return replace(unit, datasheet=sheets[0].name, unsure=unsure, flags=unit.flags + flags)


def _profiles_for(group: ModelGroup, unit: RosterUnit, sheet: Datasheet) -> list[Profile]:
    if len(unit.groups) == 1 and group.name == unit.name:
        return list(sheet.profiles)  # The list gives a count, and does not say of what.
    same = [profile for profile in sheet.profiles if folded(profile.name) == folded(group.name)]
    bare = _LOADOUT.sub("", folded(group.name)).removesuffix("s")
    unarmed = [profile for profile in sheet.profiles if folded(profile.name).removesuffix("s") == bare]
    alike = [profile for profile in sheet.profiles if is_named_after(group.name, profile.name)]
    return same or unarmed or alike or list(sheet.profiles)


def _filled(group: ModelGroup, source: "Profile | UnitAnswer") -> ModelGroup:
    return replace(group, **{stat: getattr(source, stat) for stat in STATS if getattr(group, stat) is None})


def _completed(unit: RosterUnit, groups: list[ModelGroup], keywords: Iterable[str], capacity: int | None) -> RosterUnit:
    more = plain_keywords(keywords)
    if not KINDS.intersection(unit.keywords) <= more:
        more -= KINDS
    return replace(
        unit,
        groups=groups,
        keywords=sorted(more.union(unit.keywords)),
        capacity=capacity if unit.capacity is None else unit.capacity,
        **most_common(groups),
    )


def _with_misses(unit: RosterUnit, sought: str | None) -> RosterUnit:
    missing = [stat for stat in _NEEDED if any(getattr(group, stat) is None for group in unit.groups)]
    if KINDS.isdisjoint(unit.keywords):
        missing.append("keywords")
    if not missing:
        return unit
    unit = replace(unit, unsure=[stat for stat in _ASKED if stat in missing + unit.unsure])
    unknown = say("Not known: {stats}.", "À indiquer : {stats}.", stats=_named(missing))
    if unit.datasheet or not sought:
        return replace(unit, flags=[*unit.flags, flag("profile_missing", unknown)])
    near = datasheets.similar_names(sought)
    hint = say(" The nearest is “{name}”.", " La plus proche est « {name} ».", name=near[0]) if near else ""
    warning = say(
        "No datasheet is named “{name}”.{hint} {unknown}",
        "Aucune fiche technique ne s’appelle « {name} ».{hint} {unknown}",
        name=sought,
        hint=hint,
        unknown=unknown,
    )
    return replace(unit, flags=[*unit.flags, flag("datasheet_missing", warning)], suggestions=near)


def _named(stats: list[str]) -> Text:
    return listed(_ASKED[stat] for stat in stats)
