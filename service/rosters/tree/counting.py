"""Counting the models under one of a force's selections.

Catalogues are written by volunteers, so "model" is a good sign but not the only one: a sergeant may be an "upgrade",
a squad a "model", and ten spearmen one selection named "10 Spearmen".
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from service.rosters import names
from service.rosters.flags import COUNT_MISSING, Flag, count_guessed
from service.rosters.roster import ModelGroup
from service.rosters.tree.selections import Selection, StatLine

_BLOCK = re.compile(r"([1-9]\d{0,2}) ?x? (\D.*)")
_LONE_CATEGORIES = frozenset({"character", "hero", "leader", "epic hero", "hq", "monster", "behemoth", "operative"})
_NOT_ON_THE_TABLE = frozenset({"configuration", "army configuration", "stratagems", "game options", "battalion"})
_RANK_AND_FILE = frozenset({"infantry", "cavalry", "battleline", "troops"})


@dataclass
class _ModelCounter:
    unit: Selection
    stat_lines: list[StatLine]
    has_typed_models: bool
    groups: list[ModelGroup] = field(default_factory=list)
    guessed: bool = False
    has_blocks: bool = False

    def add(self, selection: Selection, *, guessed: bool = False) -> None:
        name, size = selection.name, 1
        if block := _BLOCK.fullmatch(name):
            name, size, self.has_blocks = block[2], int(block[1]), True
        base_mm = selection.base_mm or self.unit.base_mm
        self.groups.append(ModelGroup(name, size * selection.number, base_mm=base_mm, **self._stats(selection, name)))
        self.guessed |= guessed

    def visit(self, selection: Selection) -> None:
        """Add the models at or under a part of the unit. What is under a model is its wargear or its mount."""
        before = len(self.groups)
        if selection.holds_models or (selection.kind != "model" and not selection.stat_lines):
            for part in selection.parts:
                # Beside the riders that an entry holds, another profile is their mount's.
                if not (selection.stat_lines and part.kind == "upgrade" and not part.holds_models):
                    self.visit(part)
        if len(self.groups) > before:
            if selection.kind == "model" and _stands_apart(selection, self.groups[before:]):
                self.add(selection, guessed=True)
            self.guessed |= selection.kind == "model"
        elif selection.kind == "model":
            self.add(selection, guessed=selection.is_weapon and self._is_gear(selection))
        elif self._is_block(selection) or (selection.kind == "unit" and selection.stat_lines):
            self.add(selection)
        elif self._is_mistyped_model(selection):
            self.add(selection, guessed=True)
        elif selection.stat_lines and self.unit.kind != "model":
            self.guessed = True  # Unarmed and oddly named: more likely a mount than a model.

    def _is_gear(self, selection: Selection) -> bool:
        return not selection.stat_lines and names.sounds_like_gear(selection.name, self.unit.name)

    def _is_block(self, selection: Selection) -> bool:
        if not (block := _BLOCK.fullmatch(selection.name)):
            return False
        related = names.sounds_like_model(block[2], self.unit.name) or names.shares_a_word(block[2], self.unit.name)
        return selection.kind == "unit" or (related and not self._is_gear(selection))

    def _is_mistyped_model(self, selection: Selection) -> bool:
        is_armed = any(part.is_weapon for part in selection.descendants())
        is_named = names.sounds_like_model(selection.name, self.unit.name)
        if selection.stat_lines:
            has_no_other_models = not self.has_typed_models and self.unit.kind != "model"
            return is_armed or is_named or selection.is_weapon or has_no_other_models
        has_own_line = any(
            names.folded(line.name) == names.folded(selection.name) for line in self.unit.stat_lines[:50]
        )
        return (has_own_line and not selection.is_weapon) or (is_armed and is_named)

    def _stats(self, selection: Selection, name: str) -> dict[str, Any]:
        """From the model's own profile, or else the unit's profile that is most likely its own."""
        lines, folded = self.stat_lines, names.folded(name)
        same_name = [line for line in lines if names.folded(line.name) == folded]
        same_kind = [line for line in lines if names.is_named_after(name, line.name)]
        own = selection.stat_lines or same_name or same_kind or lines
        values = {stat: {getattr(line, stat) for line in own} for stat in ("oc", "move", "leadership")}
        return {stat: found.pop() for stat, found in values.items() if len(found) == 1}


def unpacked(entry: Selection) -> list[Selection]:
    """A menu that only holds separate units, as a lore holds what it summons, gives itself emptied and then those."""
    if entry.kind != "upgrade" or entry.stat_lines:
        return [entry]
    pieces: list[Selection] = []

    def emptied(menu: Selection) -> Selection:
        parts = []
        for part in menu.parts:
            if part.kind == "upgrade" and not part.stat_lines:
                parts.append(emptied(part))
            else:
                pieces.append(part)
        return replace(menu, parts=parts)

    menu = emptied(entry)
    holds_units = len(pieces) > 1 and all(piece.kind == "unit" and not _BLOCK.fullmatch(piece.name) for piece in pieces)
    is_a_menu = holds_units or "army composition" in entry.categories or entry.name.lower().endswith(" lore")
    return [menu, *pieces] if is_a_menu else [entry]


def count_models(unit: Selection) -> tuple[list[ModelGroup], Flag | None]:
    """The unit's models, and any doubt about their number. No models: it is an option, not a unit."""
    stat_lines = list(dict.fromkeys(line for selection in unit.walk() for line in selection.stat_lines))
    if not stat_lines and not unit.holds_models and not _NOT_ON_THE_TABLE.isdisjoint(unit.categories):
        return [], None
    counter = _ModelCounter(unit, stat_lines[:50], unit.holds_models)
    if unit.kind != "upgrade" or stat_lines or counter.has_typed_models:
        for part in unit.parts:
            counter.visit(part)
    if counter.groups and (unit.kind == "model" or unit.stat_lines):
        _settle_own_model(counter)
    if not counter.groups:
        is_blank = not any(part.is_weapon or any(part.costs.values()) for part in unit.walk())
        if not stat_lines and (unit.kind == "upgrade" or (unit.kind == "unit" and is_blank)):
            return [], None
        counter.add(unit)
        is_alone = not _LONE_CATEGORIES.isdisjoint(unit.categories) or counter.has_blocks or unit.number > 1
        may_be_a_squad = unit.kind != "model" and not (stat_lines and _RANK_AND_FILE.isdisjoint(unit.categories))
        if not is_alone and (may_be_a_squad or names.sounds_like_several(unit.name)):
            return counter.groups, COUNT_MISSING
    if counter.has_blocks and (times := sum(part.number for part in unit.parts if part.name.lower() == "reinforced")):
        # These catalogues leave "10 Spearmen" as it is when the unit is doubled.
        counter.groups = [replace(group, models=group.models * (1 + times)) for group in counter.groups]
        counter.guessed = True
    models = sum(group.models for group in counter.groups)
    return counter.groups, count_guessed(models) if counter.guessed else None


def _settle_own_model(counter: _ModelCounter) -> None:
    """Whether an entry with models under it is a model too: a commander with drones is, a mistyped squad is not."""
    unit = counter.unit
    if _stands_apart(unit, counter.groups):
        if not counter.has_typed_models:
            counter.groups.clear()  # Only upgrades with a profile: its mount, its crew or its damaged states.
        counter.add(unit, guessed=True)
    elif unit.kind == "model" and not counter.has_blocks:
        counter.guessed = True


def _stands_apart(selection: Selection, members: list[ModelGroup]) -> bool:
    if names.sounds_like_several(selection.name) and _LONE_CATEGORIES.isdisjoint(selection.categories):
        return False
    if any(names.is_named_after(member.name, selection.name) for member in members):
        return False
    own_lines = [
        line
        for line in selection.stat_lines
        if names.shares_a_word(line.name, selection.name)
        and not any(names.is_named_after(member.name, line.name) for member in members)
    ]
    is_armed = selection.is_weapon or any(part.is_weapon and part.kind == "upgrade" for part in selection.parts)
    return bool(own_lines) and (selection.kind == "model" or is_armed)
