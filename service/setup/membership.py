"""The actions that say which models on the table belong to which unit."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field
from scipy.optimize import linear_sum_assignment

from rules_core import Miniature, TableState, Unit
from rules_core.game import Game
from rules_core.game.actions import Edit, Ids
from rules_core.schema import Id, Name
from rules_core.text import say
from rules_core.validation import checked, unknown
from service.errors import ServiceError
from service.setup.armies import IN_RESERVE, PROFILE, USUAL_BASE_MM, in_place_of, listed_base, nameless
from service.setup.ids import check_side, fresh_ids
from service.setup.provenance import camera_bases


class UnitAssignment(BaseModel, extra="forbid"):
    models: Ids
    unit: Id | None = Field(default=None, description="Without it they form a new unit, with this `side` and `name`.")
    side: Id | None = None
    name: Name | None = None


class Release(BaseModel, extra="forbid"):
    models: Ids
    side: Id | None = Field(default=None, description="The side that they have afterwards.")
    delete: bool = Field(default=False, description="They are not models at all.")


def assigned(game: Game, assignments: Sequence[UnitAssignment]) -> Edit:
    """The models keep their ids and places. One that leaves a listed unit leaves its place there open."""
    state, seen = game.table, camera_bases(game)
    models: list[dict[str, Any]] = []
    taken: list[str] = []
    movers: dict[str, Miniature] = {}
    for assignment in assignments:
        if (unit := _unit_for(state, assignment)) not in state.units:
            state = state.but(units=(*state.units, unit))
        members = [model for model in state.models if model.unit == unit.id]
        waiting = [model for model in members if model.status == "reserve" and model.id not in taken]
        joining = [model for model in _standing(state, assignment.models) if model.unit != unit.id]
        if twice := next((model for model in joining if model.id in movers), None):
            raise ServiceError("{m} can join only one unit", "{m} ne peut rejoindre qu'une unité", m=twice.label)
        if len(joining) > len(waiting) and any(model.name for model in members):
            raise ServiceError(
                "{unit} has room for {room} more, not {count}: select fewer models, or make a new unit",
                "{unit} a de la place pour {room} de plus, et non {count} : sélectionnez moins de figurines, "
                "ou créez une unité",
                unit=unit.name or unit.id,
                room=len(waiting),
                count=len(joining),
            )
        places = _places_by_base(joining, waiting)
        for model in joining:
            place = places.get(model.id)
            membership = in_place_of(model, place) if place else {"side": unit.side, "unit": unit.id, "name": None}
            models.append(_unlisted(model, seen) | membership)
        taken += [place.id for place in places.values()]
        movers |= {model.id: model for model in joining}
    units = None if state.units == game.table.units else state.units
    return Edit(units=units, models=(*models, *_reopened(state, list(movers.values()))), remove=tuple(taken))


def released(game: Game, release: Release) -> Edit:
    state, seen = game.table, camera_bases(game)
    leaving = _standing(state, release.models)
    if release.delete:
        return Edit(models=_reopened(state, leaving), remove=tuple(model.id for model in leaving))
    if release.side:
        check_side(state, release.side)
    strays = (_unlisted(model, seen) | {"side": release.side, "unit": None} for model in leaving)
    return Edit(models=(*strays, *_reopened(state, leaving)))


def _standing(state: TableState, ids: Sequence[str]) -> list[Miniature]:
    standing, wanted = {model.id: model for model in state.models if model.on_table}, set(ids)
    for name in wanted - standing.keys():
        raise unknown(say("model on the table", "figurine sur la table"), name, standing)
    return [model for model in standing.values() if model.id in wanted]


def _is_listed(model: Miniature) -> bool:
    return bool(model.unit and model.name)


def _unlisted(model: Miniature, seen: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """The model without what its list gave it, its base included."""
    if not _is_listed(model):
        return {"id": model.id}
    return nameless(model) | ({} if model.hull else seen.get(model.id, {}))


def _reopened(state: TableState, leaving: Sequence[Miniature]) -> tuple[dict[str, Any], ...]:
    """A model in reserve for each listed one that leaves its unit, with its name and profile."""
    ids = {side: fresh_ids(state, side or "h") for side in {model.side for model in leaving}}
    return tuple(
        model.model_dump(include=PROFILE) | listed_base(model) | IN_RESERVE | {"id": next(ids[model.side])}
        for model in filter(_is_listed, leaving)
    )


def _unit_for(state: TableState, assignment: UnitAssignment) -> Unit:
    if assignment.unit:
        units = {unit.id: unit for unit in state.units}
        if assignment.unit not in units:
            raise unknown(say("unit", "unité"), assignment.unit, units)
        return units[assignment.unit]
    if assignment.side is None:
        raise ServiceError(
            "give the unit that the models join, or the side of a new one",
            "indiquez l'unité que ces figurines rejoignent, ou le camp d'une nouvelle unité",
        )
    check_side(state, assignment.side)
    unit_id = next(fresh_ids(state, f"{assignment.side}-u"))
    return checked(Unit, {"id": unit_id, "side": assignment.side, "name": assignment.name}, say("the unit", "l'unité"))


def _places_by_base(joining: list[Miniature], waiting: list[Miniature]) -> dict[str, Miniature]:
    """The listed model that each takes over from: the nearest in size, so that a sergeant keeps the larger base."""
    if not (joining and waiting):
        return {}
    found_mm, listed_mm = ([max(m.base_mm or USUAL_BASE_MM) for m in models] for models in (joining, waiting))
    misfit = [[(found - listed) ** 2 for listed in listed_mm] for found in found_mm]
    return {joining[row].id: waiting[column] for row, column in zip(*linear_sum_assignment(misfit), strict=True)}
