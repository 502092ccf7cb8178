"""Telling a unit's models from its wargear.

Structure decides where there is any: what has wargear under it is a model. Names decide the rest, and a count that
rests on a doubtful name is flagged.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from rules_core.text import say
from service.rosters import names
from service.rosters.flags import COUNT_MISSING, Flag, count_guessed, flag
from service.rosters.roster import ModelGroup
from service.rosters.text.outline import Item

# That one model is likely to carry.
_MOST_OF_ONE_WEAPON = 4


@dataclass(frozen=True)
class ListStyle:
    """How the list as a whole is written."""

    nests_strictly: bool
    """As the official app does: every model has its wargear under it, and nothing else has anything."""
    omits_gear: bool
    """Some model has no wargear listed."""
    is_flattened: bool
    """Models and their wargear are on one level."""


@dataclass(frozen=True)
class CountedModels:
    groups: list[ModelGroup]
    is_sure: bool

    @property
    def models(self) -> int:
        return sum(group.models for group in self.groups)


def count_listed(items: list[Item], unit_name: str, style: ListStyle) -> CountedModels:
    """The models named under a unit. None, if only wargear is."""
    is_nested = any(item.has_parts for item in items)
    count = (_count_nested if is_nested else _count_flat)(items, unit_name, style)
    if not count.groups or any(names.is_named_after(group.name, unit_name) for group in count.groups):
        return count
    # Some exports name only the models that stand out, and leave the rank and file unsaid.
    if all(names.is_command(group.name) for group in count.groups):
        return CountedModels([], is_sure=False)
    is_whole = count.models > 1 if is_nested else any(group.models > 2 for group in count.groups)
    return CountedModels(count.groups, count.is_sure and is_whole)


def _count_nested(items: list[Item], unit_name: str, style: ListStyle) -> CountedModels:
    sure: list[ModelGroup] = []
    likely: list[ModelGroup] = []
    is_sure = True
    for item in items:
        group = ModelGroup(item.name, item.count or 1)
        is_model, is_gear = names.sounds_like_model(item.name, unit_name), names.sounds_like_gear(item.name, unit_name)
        if style.nests_strictly and item.count and item.parts:
            sure.append(group)
        elif (inner := _count_within(item, unit_name, style)).groups:
            sure += inner.groups
            is_sure &= inner.is_sure
        elif is_gear:
            is_sure &= not (item.count and item.has_parts)
        elif item.has_parts:
            (sure if is_model or item.count else likely).append(group)
        elif is_model and (style.omits_gear or not style.nests_strictly):
            sure.append(group)
        elif is_model or (style.omits_gear and item.count):
            likely += [group] if style.omits_gear else []
            is_sure = False
    if not sure and len(likely) < 2:
        return CountedModels([], is_sure)
    return CountedModels(sure + likely, is_sure and not likely) if sure else CountedModels([], is_sure=False)


def _count_within(item: Item, unit_name: str, style: ListStyle) -> CountedModels:
    """The models under an entry that only groups them, such as a choice of squad size."""
    holds_models = any(names.sounds_like_model(part.name, unit_name) and part.count for part in item.parts)
    if holds_models and (item.count or 1) == 1 and any(part.has_parts for part in item.parts):
        return _count_nested(item.parts, unit_name, style)
    return CountedModels([], is_sure=True)


def _count_flat(items: list[Item], unit_name: str, style: ListStyle) -> CountedModels:
    models = [item for item in items if names.sounds_like_model(item.name, unit_name)]
    gear = [item for item in items if names.sounds_like_gear(item.name, unit_name)]
    unknown = [item for item in items if item not in models and item not in gear]
    if not any(item.count for item in models):
        return CountedModels([], is_sure=not (style.is_flattened and (unknown or models)))
    if style.nests_strictly and not (style.omits_gear or style.is_flattened) and (gear or unknown):
        return CountedModels([], is_sure=all(item.count == 1 for item in models))
    if not gear:
        counted = [item for item in unknown if item.count]
        return CountedModels(groups_of([i for i in items if i in models + counted]), is_sure=not counted)
    if not style.is_flattened and all((item.count or 1) == 1 for item in models):
        return CountedModels([], is_sure=True)  # One model, with a piece of wargear that sounds like another.
    # A unit's lines open with a model, however oddly it is named.
    leader = [items[0]] if items[0] in unknown and len(items) > 1 and items[1] in gear else []
    return CountedModels(groups_of(leader + models), is_sure=False)


def looks_flattened(items: list[Item], unit_name: str) -> bool:
    """Several models, then as many weapons, with nothing to show which is under which."""
    return any(
        (first.count or 1) > 1
        and not first.has_parts
        and names.sounds_like_model(first.name, unit_name)
        and names.sounds_like_gear(second.name, unit_name)
        and (second.count or 1) > 1
        for first, second in pairwise(items)
    )


def lists_unarmed_model(items: list[Item], unit_name: str) -> bool:
    """Beside another model: a unit of one kind of unarmed model, such as mines, shows nothing of the list's style."""
    models = [item for item in items if item.count and (item.parts or names.sounds_like_model(item.name, unit_name))]
    return len(models) > 1 and any(not item.has_parts for item in models) and any((m.count or 1) > 1 for m in models)


def unit_models(
    unit_name: str,
    stated: int | None,
    listed: CountedModels,
    gear: list[Item],
    *,
    implies_one: bool,
    is_character: bool,
) -> tuple[list[ModelGroup], Flag | None]:
    """The unit's models, from the count on its own line and those listed under it.

    `implies_one`: the list counts its squads and details this unit, so no count is its way to write one model.
    """
    if stated is not None:
        whole = [ModelGroup(unit_name, stated)]
        if listed.models == stated:
            return listed.groups, None
        if not listed.groups or not listed.is_sure:
            return whole, None
        conflict = say(
            "The unit’s line says {stated}, but the models under it add up to {found}.",
            "La ligne de l’unité indique {stated}, mais ses figurines font un total de {found}.",
            stated=stated,
            found=listed.models,
        )
        return listed.groups if stated == 1 else whole, flag("count_conflict", conflict)
    if listed.groups:
        return listed.groups, None if listed.is_sure else count_guessed(listed.models)
    repeats = [item.count for item in gear if item.count and item.count > 1]
    shared, most = math.gcd(*repeats), max(repeats, default=1)
    is_squads_gear = most > _MOST_OF_ONE_WEAPON or (len(repeats) > 1 and shared > 2)
    is_several = not is_character and (names.sounds_like_several(unit_name) or is_squads_gear)
    models = (shared if shared > 1 else most) if is_several else 1
    groups = [ModelGroup(unit_name, models)]
    if models > 1 or not listed.is_sure:
        return groups, count_guessed(models)
    return groups, None if implies_one and not is_several else COUNT_MISSING


def groups_of(items: list[Item]) -> list[ModelGroup]:
    return [ModelGroup(item.name, item.count or 1) for item in items]
