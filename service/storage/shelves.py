"""What each shelf of the library holds, as far as its readers take it on trust. Anything else is damage."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, TypeAdapter, model_validator

from rules_core import Miniature, Table, Text, Unit
from rules_core.schema import Name, Tolerant, Word

ARMY_VERSION = 1

Shelf = Literal["settings", "calibrations", "layouts", "armies", "pictures", "games"]


class _ChosenSource(BaseModel):
    source: str
    size_px: tuple[int, int] | None = None


class _ChosenPhoto(BaseModel):
    photo: str
    id: str
    pose: dict[str, Any] | None = None


class _ChosenPhone(BaseModel):
    phone: str
    name: str


class _KnownMats(BaseModel):
    version: int
    photos: list[str]


class _Versioned(BaseModel):
    version: int = 1


class _KeptLayout(BaseModel):
    table: Table


class SavedArmy(Tolerant):
    """Its units and models are as in a table state, with no side and no place."""

    version: int = ARMY_VERSION
    name: str
    saved_at: float
    faction: Name | None = None
    source: Word | None = None
    units: tuple[Unit, ...]
    models: tuple[Miniature, ...]


class _KeptArmy(BaseModel, extra="allow"):
    version: int

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.version <= ARMY_VERSION:
            SavedArmy.model_validate(self.model_dump())
        return self


class GameSummary(BaseModel):
    started_at: float | None = None
    imported_at: float | None = None
    rules: Text | None = None
    players: list[str | None] = []
    stage: str | None = None
    round: int | None = None


_SHAPES: dict[str, TypeAdapter[Any]] = {
    "settings/game": TypeAdapter(str),
    "settings/camera": TypeAdapter(_ChosenSource | _ChosenPhoto | _ChosenPhone),
    "settings/mats": TypeAdapter(_KnownMats),
    "settings": TypeAdapter(_Versioned),
    "calibrations": TypeAdapter(list[dict[str, Any]]),
    "layouts": TypeAdapter(_KeptLayout),
    "armies": TypeAdapter(_KeptArmy),
    "games": TypeAdapter(GameSummary),
}


def unpacked(shelf: Shelf, name: str, stored: bytes) -> Any:
    """A picture's bytes, or else a JSON value. Raises ValueError if it is damaged."""
    if shelf == "pictures":
        return stored
    if shape := _SHAPES.get(f"{shelf}/{name}") or _SHAPES.get(shelf):
        shape.validate_json(stored, strict=True)
    return json.loads(stored)
