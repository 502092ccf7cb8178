"""Armies kept from one game for the next: their units and profiles, without the marks of a game."""

import hashlib
import time

from pydantic import BaseModel

from rules_core import Miniature, TableState
from rules_core.game.actions import Edit
from service.errors import NotFoundError, ServiceError
from service.setup.armies import PROFILE, fielded, listed_base
from service.setup.ids import check_side
from service.storage.library import Library
from service.storage.shelves import ARMY_VERSION, SavedArmy


class ArmySummary(BaseModel):
    id: str
    name: str
    models: int
    points: float


def army_of(state: TableState, side_id: str) -> SavedArmy | None:
    """None if the side has no units. It is named for its player and faction."""
    check_side(state, side_id)
    units = {unit.id: unit.but(side=None) for unit in state.units if unit.side == side_id}
    side = next((side for side in state.sides if side.id == side_id), None)
    models = [
        Miniature(**model.model_dump(include=PROFILE - {"side"}) | listed_base(model), id=model.id, x=0, y=0)
        for model in state.models
        if model.unit in units
    ]
    if not (models and side):
        return None
    return SavedArmy(
        name=" · ".join(filter(None, (side.name or side.id, side.faction))),
        saved_at=time.time(),
        faction=side.faction,
        source=side.source,
        units=tuple(units.values()),
        models=tuple(models),
    )


def id_of(army: SavedArmy) -> str:
    """The same list has the same id, so a later game brings it up to date, and another list never replaces it."""
    counts = sorted((unit.name or "", sum(model.unit == unit.id for model in army.models)) for unit in army.units)
    return hashlib.sha256(repr((army.faction, counts)).encode()).hexdigest()[:16]


def save(library: Library, army: SavedArmy, name: str | None = None) -> None:
    """Without a name, it keeps the one that it was saved under before."""
    before = library.get("armies", id_of(army)) or {}
    if before.get("version", ARMY_VERSION) <= ARMY_VERSION:
        named = army.but(name=name or before.get("name", army.name))
        library.put("armies", id_of(army), named.model_dump(mode="json", exclude_none=True))


def summaries(library: Library) -> list[ArmySummary]:
    """Newest first. One saved by a newer Tapeless is passed over."""
    stored = {name: library.get("armies", name) for name in library.names("armies")}
    armies = {name: SavedArmy(**kept) for name, kept in stored.items() if kept and kept["version"] <= ARMY_VERSION}
    return [
        ArmySummary(id=name, name=army.name, models=len(army.models), points=sum(u.points or 0 for u in army.units))
        for name, army in sorted(armies.items(), key=lambda each: -each[1].saved_at)
    ]


def recalled_army(library: Library, army_id: str) -> SavedArmy:
    if (kept := library.get("armies", army_id)) is None:
        raise NotFoundError("there is no such saved army", "cette armée enregistrée n'existe pas")
    if kept["version"] > ARMY_VERSION:
        raise ServiceError(
            "that army was saved by a newer Tapeless: upgrade this one",
            "cette armée a été enregistrée par un Tapeless plus récent : mettez celui-ci à jour",
        )
    return SavedArmy(**kept)


def reenlisted(state: TableState, side: str, army: SavedArmy) -> Edit:
    """In place of the side's army."""
    units = [unit.model_dump() for unit in army.units]
    models = [model.model_dump(exclude_defaults=True) for model in army.models]
    return fielded(state, side, units, models, faction=army.faction, source=army.source, replace=True)
