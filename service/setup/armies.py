"""The action that gives a side its army, from a confirmed list."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from rules_core import Miniature, TableState, Unit
from rules_core.game.actions import Edit
from rules_core.schema import Count, Id, Name, Points
from rules_core.text import say
from rules_core.validation import checked
from service.errors import ServiceError
from service.kdc.credit import SOURCE, Credit
from service.rosters import limits
from service.rosters.answers import BaseSize, Leadership, MoveInches
from service.rosters.roster import KINDS, STATS
from service.setup.ids import check_side, fresh_ids
from service.setup.squad_search import size_of

# Stands in for a base that the list does not give, until the model is found on the table.
USUAL_BASE_MM = (32.0,)
IN_RESERVE = {"status": "reserve", "x": 0, "y": 0}
PROFILE = {
    *("name", "side", "unit", "points", "keywords", "base_guessed"),
    *("oc", "move", "leadership", "wounds", "scouts", "capacity", "seats", "height"),
}

ModelCount = Annotated[int, Field(ge=0, le=limits.MAX_MODELS_IN_UNIT)]


class ListedGroup(BaseModel):
    models: ModelCount
    oc: Count | None = None
    move: MoveInches | None = None
    leadership: Leadership | None = None
    base_mm: BaseSize | None = None
    wounds: Count | None = None


class ListedUnit(ListedGroup):
    """A unit as `POST /api/rosters` gives it. Other keys are ignored, and with 0 models it is left out."""

    name: str = Field(default="", max_length=200)
    points: Points | None = None
    base_shape: Literal["rectangle"] | None = None
    capacity: Count | None = None
    keywords: list[str] = Field(default=[], max_length=99)
    attached_to: int | None = Field(default=None, description="For a leader, the index of the unit that it joins.")
    groups: list[ListedGroup] = Field(default=[], max_length=limits.MAX_MODELS_IN_UNIT)


class Army(BaseModel):
    side: Id
    units: list[ListedUnit] = Field(max_length=limits.MAX_UNITS)
    faction: Name | None = None
    alone: bool = Field(default=False, description="Each model is a unit of its own.")
    credit: Credit | None = Field(default=None, description="As `POST /api/rosters` gave it.")
    replace: bool = Field(default=False, description="The side's units go. Its models on the table stay there.")


def enlisted(state: TableState, army: Army) -> Edit:
    limits.check_at_most(sum(unit.models for unit in army.units), limits.MAX_MODELS, say("models", "figurines"))
    units: list[dict[str, Any]] = []
    models = []
    present = {place: unit for place, unit in enumerate(army.units) if unit.models}
    for number, (place, listed) in enumerate(present.items(), start=1):
        name = listed.name or f"Unit {number}"
        share = None if listed.points is None else listed.points / listed.models
        if not army.alone:
            units.append({"id": place, "name": name, "points": listed.points, "leads": _bodyguard(army, listed)})
        for index, profile in enumerate(_profiles(listed), start=1):
            title = f"{name} {index}" if listed.models > 1 else name
            if army.alone:
                units.append({"id": len(units), "name": title, "points": share})
            models.append(profile | {"name": title, "unit": units[-1]["id"], "points": share})
    source = SOURCE if army.credit else None
    return fielded(state, army.side, units, models, faction=army.faction, source=source, replace=army.replace)


def fielded(
    state: TableState,
    side: str,
    units: list[dict[str, Any]],
    models: list[dict[str, Any]],
    *,
    faction: str | None,
    source: str | None,
    replace: bool,
) -> Edit:
    """Give a side these units and models, in reserve and under fresh ids. Their own ids only link them."""
    check_side(state, side)
    unit_ids = dict(zip((unit["id"] for unit in units), fresh_ids(state, f"{side}-u"), strict=False))
    units = [
        unit | {"id": unit_ids[unit["id"]], "side": side, "leads": unit_ids.get(unit.get("leads"))} for unit in units
    ]
    models = [
        model | IN_RESERVE | {"id": name, "side": side, "unit": unit_ids.get(model.get("unit"))}
        for model, name in zip(models, fresh_ids(state, side), strict=False)
    ]
    sides = [s.but(faction=faction or s.faction, source=source or s.source) if s.id == side else s for s in state.sides]
    old_units = [unit for unit in state.units if replace and unit.side == side]
    old_ids = {unit.id for unit in old_units}
    old_models = [model for model in state.models if model.unit in old_ids]
    heirs = _namesakes(old_units, units)
    edit = {
        "sides": sides,
        "units": [*(unit for unit in state.units if unit.id not in old_ids), *units],
        "models": _taken_over(models, [model for model in old_models if model.on_table], heirs),
        "remove": [model.id for model in old_models if not model.on_table],
    }
    return checked(Edit, edit, say("the army", "l'armée"))


def in_place_of(model: Miniature, listed: Miniature) -> dict[str, Any]:
    """The edit that gives a model on the table a listed one's profile, and its base unless that is a guess."""
    base = {"base_mm": listed.base_mm, "base_shape": listed.base_shape}
    if model.base_shape == "rectangle" and listed.base_mm and len(listed.base_mm) == 2:
        base["base_shape"] = "rectangle"  # a list's two lengths do not say whether it has corners
    is_traced = model.hull and listed.base_shape == "rectangle"  # the camera's outline is better than a box
    keeps_its_own = is_traced or listed.base_guessed or not listed.base_mm
    return {"id": model.id} | listed.model_dump(include=PROFILE) | ({} if keeps_its_own else base)


def listed_base(model: Miniature) -> dict[str, Any]:
    """The base that a model's place in a list has. A hull counts as the box round it."""
    if model.base_guessed:
        return {"base_mm": USUAL_BASE_MM, "base_guessed": True}
    if model.hull:
        return {
            "base_mm": tuple(min(1000.0, max(1.0, round(mm, 0))) for mm in size_of(model)),
            "base_shape": "rectangle",
        }
    return {"base_mm": model.base_mm, "base_shape": model.base_shape}


def nameless(model: Miniature) -> dict[str, Any]:
    """The edit that takes a model's profile away. It keeps its side."""
    return dict.fromkeys(PROFILE) | {
        "id": model.id,
        "side": model.side,
        "keywords": ["vehicle"] if model.hull else None,
    }


def _namesakes(old: list[Unit], new: list[dict[str, Any]]) -> dict[str | None, str]:
    """The new id of each old unit whose name is in the new list. Units that share a name keep their order."""
    ids: dict[str | None, list[str]] = defaultdict(list)
    for unit in new:
        ids[unit["name"]].append(unit["id"])
    return {unit.id: ids[unit.name].pop(0) for unit in old if ids[unit.name]}


def _taken_over(
    listed: list[dict[str, Any]], standing: list[Miniature], heirs: dict[str | None, str]
) -> list[dict[str, Any]]:
    """A model on the table takes the place that has its name in the new list. Without one it becomes nameless."""
    places = {(entry["unit"], entry["name"]): entry for entry in listed}
    edits = []
    for model in standing:
        entry = places.pop((heirs.get(model.unit), model.name), None)
        edits.append(in_place_of(model, checked(Miniature, entry, model.label)) if entry else nameless(model))
    return [*edits, *places.values()]


def _profiles(unit: ListedUnit) -> Iterator[dict[str, Any]]:
    """One for each model. What is still null takes the state's default."""
    shared = {
        "base_shape": unit.base_shape if unit.base_mm else None,
        "capacity": unit.capacity,
        "keywords": unit.keywords if KINDS.intersection(unit.keywords) else ["infantry", *unit.keywords],
    }
    for values in zip(*(_of_each_model(unit, stat) for stat in STATS), strict=True):
        own = dict(zip(STATS, values, strict=True))
        yield shared | own | {"base_mm": own["base_mm"] or USUAL_BASE_MM, "base_guessed": not own["base_mm"] or None}


def _of_each_model(unit: ListedUnit, stat: str) -> list[Any]:
    """The list's groups hold, unless the player has changed the unit's count or this value."""
    usual = getattr(unit, stat)
    if sum(group.models for group in unit.groups) == unit.models:
        listed = [getattr(group, stat) for group in unit.groups for _ in range(group.models)]
        if Counter(listed).most_common(1)[0][0] in (usual, None):
            return [usual if value is None else value for value in listed]
    return [usual] * unit.models


def _bodyguard(army: Army, leader: ListedUnit) -> int | None:
    place = leader.attached_to
    if place is not None and not (0 <= place < len(army.units) and army.units[place].attached_to is None):
        raise ServiceError(
            "“{name}” must join another unit of the list, and one that has not joined any itself",
            "« {name} » doit rejoindre une autre unité de la liste, qui n'en a elle-même rejoint aucune",
            name=leader.name,
        )
    return place
