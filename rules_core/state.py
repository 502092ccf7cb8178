"""A table state: everything on the table at one moment. Lengths are inches, and base sizes millimetres."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rules_core.errors import RulesError
from rules_core.schema import Coordinate, Count, Entries, Flag, Id, Inches, Name, Points, Tolerant, Word, between
from rules_core.terrain import Outline, Terrain
from rules_core.text import Text, say
from rules_core.turn_record import TurnRecord
from rules_core.validation import checked

VERSION = 1
STATUS_NAMES = {
    "active": say("in play", "en jeu"),
    "knocked_down": say("knocked down", "à terre"),
    "stunned": say("stunned", "assommé"),
    "fleeing": say("fleeing", "en fuite"),
    "embarked": say("embarked", "embarqué"),
    "reserve": say("in reserve", "en réserve"),
    "dead": say("a casualty", "hors de combat"),
}
BASE_SIZES_MM: tuple[tuple[float, ...], ...] = (
    *((diameter,) for diameter in (25, 28.5, 32, 40, 50, 60, 80, 90, 100, 120, 130, 160)),
    *((60, 35.5), (75, 42), (90, 52.5), (105, 70), (120, 92), (150, 95), (170, 109)),
)
# Square and cavalry bases, then the usual regiment trays.
RECTANGLE_SIZES_MM: tuple[tuple[float, float], ...] = (
    *((side, side) for side in (20, 25, 30, 40, 50, 60)),
    *((50, 25), (60, 30), (60, 40), (75, 50), (100, 50), (100, 60)),
    *((100, 40), (100, 80), (120, 40), (125, 50), (125, 100), (200, 80)),
)
MM_PER_INCH = 25.4

Status = Literal["active", "knocked_down", "stunned", "fleeing", "embarked", "reserve", "dead"]
Role = Literal["flyer", "fast-attack", "transport", "troops", "elite", "support", "lord-of-war"]
ObjectiveRole = Literal["home", "central", "expansion"]
Millimetres = Annotated[float, between(1, 1000)]
Sigma = Annotated[float, between(0, 100)]
Height = Annotated[float, between(-10, 200)]
Angle = Annotated[float, between(-3600, 3600)]
Words = Annotated[tuple[Word, ...], Entries(100)]


class Table(Tolerant):
    width: Annotated[float, between(1, 1000)]
    depth: Annotated[float, between(1, 1000)]


class Side(Tolerant):
    id: Id
    name: Name | None = None
    faction: Name | None = None
    role: Literal["attacker", "defender"] | None = None
    players: Annotated[int, between(1, 20)] = 1
    zone: Outline | None = None
    more_zones: Annotated[tuple[Outline, ...], Entries(20)] = ()
    territory: Outline | None = None
    victory_points: Annotated[float, between(-1e9, 1e9)] | None = None
    source: Word | None = None  # whose data gave its army, its zone or its mission

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def zones(self) -> tuple[Outline, ...]:
        return (self.zone, *self.more_zones) if self.zone else self.more_zones


class Unit(Tolerant):
    id: Id
    name: Name | None = None
    side: Id | None = None
    points: Points | None = None
    scoring: Flag = True
    formation: Id | None = None
    role: Role = "troops"
    detached: Flag = False
    leads: Id | None = None


class Place(Tolerant):
    x: Coordinate
    y: Coordinate
    z: Height = 0


class Miniature(Tolerant):
    id: Id
    name: Name | None = None
    side: Id | None = None
    unit: Id | None = None
    x: Coordinate
    y: Coordinate
    z: Height = 0
    base_mm: Annotated[tuple[Millimetres, ...], Entries(2, least=1)] | None = None
    base_shape: Literal["round", "oval", "rectangle"] | None = None  # only a rectangle needs saying
    base_guessed: Flag | None = None  # its list gave no base, so the camera may measure it on arrival
    angle: Angle = 0
    front: Literal[0, 90, 180, 270] | None = None  # degrees from `angle`, so that it turns with the base
    hull: Outline | None = None
    sigma: Sigma = 0
    height: Annotated[float, Field(strict=True, gt=0, le=200)] = 1.5
    oc: Count = 1
    points: Points | None = None
    move: Annotated[Inches, Field(le=200)] | None = None
    scouts: Annotated[Inches, Field(le=200)] | None = None
    leadership: Annotated[int, between(1, 12)] | None = None
    wounds: Count | None = None
    capacity: Count | None = None
    seats: Count = 1
    keywords: Words = ("infantry",)
    markers: Words = ()
    status: Status = "active"
    battle_shocked: Flag = False
    shock_lapses: Flag = False  # when the rules say; otherwise whoever marked it takes it off
    carrying: Id | None = None
    inside: Id | None = None
    px: tuple[Annotated[float, Field(strict=True)], Annotated[float, Field(strict=True)]] | None = None
    other_place: Place | None = None

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        if self.hull:
            xs, ys = zip(*self.hull, strict=True)
            if not (min(xs) <= self.x <= max(xs) and min(ys) <= self.y <= max(ys)):
                raise RulesError(
                    "x, y is outside its hull, whose points must be table positions in inches",
                    "sa position est hors de sa coque, dont les points sont des positions sur la table, en pouces",
                )
        elif not self.base_mm:
            raise RulesError("it needs base_mm or a hull", "il lui faut un socle ou une coque")
        return self

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def xy(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def xyz(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def half_sides_in(self) -> tuple[float, float]:
        """Half of the base along its `angle`, and half of it across. A hull or a point has none."""
        size_mm = self.base_mm or (0,)
        return size_mm[0] / MM_PER_INCH / 2, size_mm[-1] / MM_PER_INCH / 2

    @property
    def corners(self) -> tuple[tuple[float, float], ...] | None:
        """The outline of a hull or a rectangular base, on the table. A round or oval base has none."""
        if self.hull or not self.base_mm or self.base_shape != "rectangle":
            return self.hull
        along, across = self.half_sides_in
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        spokes = ((along, across), (-along, across), (-along, -across), (along, -across))
        return tuple((self.x + x * cos - y * sin, self.y + x * sin + y * cos) for x, y in spokes)

    @property
    def unit_id(self) -> str:
        return self.unit or self.id

    @property
    def on_table(self) -> bool:
        return self.status not in ("embarked", "reserve", "dead")

    def has_any(self, keywords: Iterable[str]) -> bool:
        return any(keyword in self.keywords for keyword in keywords)

    def moved_to(self, x: float, y: float, z: float | None = None) -> Self:
        """The same miniature somewhere else, hull and all."""
        hull = self.hull and tuple((px + x - self.x, py + y - self.y) for px, py in self.hull)
        return self.but(x=x, y=y, z=self.z if z is None else z, hull=hull, px=None, other_place=None)


class Objective(Tolerant):
    id: Id
    name: Name | None = None
    x: Coordinate
    y: Coordinate
    z: Height = 0
    diameter_mm: Annotated[float, between(0, 1000)] = 0
    sigma: Sigma = 0
    terrain: Id | None = None
    edge: Flag = False
    destroyed: Flag = False
    secured_by: Id | None = None
    revealed: Word | None = None
    role: ObjectiveRole | None = None
    source: Word | None = None  # whose data placed it

    @property
    def xy(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def xyz(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def label(self) -> str:
        """The map shows o1 as 1."""
        return self.name or re.sub(r"^o(?=\d+$)", "#", self.id)


Thing = Miniature | Objective


def ids_of(things: Iterable[Thing | Terrain]) -> tuple[str, ...]:
    return tuple(thing.id for thing in things)


def survivors(models: Iterable[Miniature]) -> list[Miniature]:
    return [model for model in models if model.status != "dead"]


class Ruling(Tolerant):
    """How the players settled a doubt. It stands until one of its models moves."""

    key: Annotated[str, Field(strict=True, min_length=1, max_length=1000)]
    choice: Id
    models: Annotated[tuple[Id, ...], Entries(5000)] = ()


class TableState(Tolerant):
    version: Annotated[int, Field(strict=True, ge=1)] = VERSION
    table: Table
    sides: Annotated[tuple[Side, ...], Entries(16)] = ()
    units: Annotated[tuple[Unit, ...], Entries(5000)] = ()
    models: Annotated[tuple[Miniature, ...], Entries(5000)] = ()
    terrain: Annotated[tuple[Terrain, ...], Entries(500)] = ()
    objectives: Annotated[tuple[Objective, ...], Entries(200)] = ()
    rulings: Annotated[tuple[Ruling, ...], Entries(5000)] = ()
    turn: TurnRecord | None = None

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        if isinstance(version := given.get("version"), int) and version > VERSION:
            raise RulesError(
                "it is a version {version} state, and this Tapeless reads up to {newest}: upgrade it",
                "cet état est en version {version}, et ce Tapeless lit jusqu'à la {newest} : mettez-le à jour",
                version=version,
                newest=VERSION,
            )
        return given

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        _no_repeats(say("side", "camp"), (side.id for side in self.sides))
        _no_repeats(say("unit", "unité"), (unit.id for unit in self.units))
        _no_repeats(say("terrain piece", "élément de décor"), ids_of(self.terrain))
        _no_repeats(say("model or objective", "figurine ou objectif"), ids_of(self.models + self.objectives))
        self._check_references()
        self._check_units()
        return self

    def _check_references(self) -> None:
        pieces, objectives = {piece.id for piece in self.terrain}, {objective.id for objective in self.objectives}
        for objective in self.objectives:
            if objective.terrain and objective.terrain not in pieces:
                raise RulesError(
                    "objective {objective!r} is on terrain {piece!r}, which is not there",
                    "l'objectif « {objective} » est sur le décor « {piece} », qui n'existe pas",
                    objective=objective.id,
                    piece=objective.terrain,
                )
            if objective.secured_by and objective.secured_by not in self.side_ids:
                raise RulesError(
                    "objective {objective!r} is secured by {side!r}, not a side",
                    "l'objectif « {objective} » est sécurisé par « {side} », qui n'est pas un camp",
                    objective=objective.id,
                    side=objective.secured_by,
                )
        shelters = pieces | {model.id for model in self.models if not model.inside}
        for model in self.models:
            if model.carrying and model.carrying not in objectives:
                raise RulesError(
                    "model {model!r} carries {thing!r}, which is not an objective",
                    "la figurine « {model} » porte « {thing} », qui n'est pas un objectif",
                    model=model.id,
                    thing=model.carrying,
                )
            if model.inside and model.inside not in shelters:
                raise RulesError(
                    "model {model!r} is inside {piece!r}, which is not a terrain piece or a transport",
                    "la figurine « {model} » est dans « {piece} », qui n'est ni un décor ni un transport",
                    model=model.id,
                    piece=model.inside,
                )

    def _check_units(self) -> None:
        side_of = {unit.id: unit.side for unit in self.units if unit.side}
        for model in self.models:
            if model.side and (side := side_of.setdefault(model.unit_id, model.side)) != model.side:
                raise RulesError(
                    "model {model!r} is on side {own!r}, but its unit {unit!r} is on side {side!r}",
                    "la figurine « {model} » est du camp « {own} », mais son unité « {unit} » est du camp « {side} »",
                    model=model.id,
                    own=model.side,
                    unit=model.unit_id,
                    side=side,
                )

    @property
    def side_ids(self) -> tuple[str, ...]:
        """The sides that are listed, then any others that a unit or model names."""
        named = [*(s.id for s in self.sides), *(u.side for u in self.units), *(m.side for m in self.models)]
        return tuple(side for side in dict.fromkeys(named) if side)

    def side_name(self, side: str | None) -> str:
        return next((known.label for known in self.sides if known.id == side), side or "")

    def with_models_at(self, places: Mapping[str, Place]) -> Self:
        models = (m.moved_to(at.x, at.y, at.z) if (at := places.get(m.id)) else m for m in self.models)
        return self.but(models=tuple(models))

    def as_the_turn_began(self) -> Self:
        """A model that the turn's record does not know stays as it is."""
        turn = self.turn or TurnRecord()

        def then(model: Miniature) -> Miniature:
            if model.id in turn.places:
                standing = model if model.on_table else model.but(status="active", inside=None)
                return standing.moved_to(*turn.places[model.id])
            return model.but(status=turn.away.get(model.id, model.status))

        return self.but(models=tuple(map(then, self.models)))

    def to_json(self) -> dict[str, Any]:
        """The state as plain JSON values, without the keys that are null."""
        return self.model_dump(mode="json", exclude_none=True)


def _no_repeats(what: Text, ids: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise RulesError(
            "the id {id!r} is repeated: each {what} needs its own",
            "l'identifiant « {id} » est en double : chaque {what} doit avoir le sien",
            id=repeated[0],
            what=what,
        )


def parse_state(given: str | bytes | Mapping[str, Any], source: Text | str = "the state") -> TableState:
    """Check a state given as JSON text, bytes or a dict. A fault raises RulesError, naming `source` and the key."""
    if isinstance(given, str | bytes):
        if not given.strip():
            raise RulesError("{source} is empty", "{source} est vide", source=source)
        try:
            given = json.loads(given.removeprefix("\ufeff") if isinstance(given, str) else given)
        except json.JSONDecodeError as error:
            raise RulesError(
                "{source} is not JSON: {why} (line {line}, column {column})",
                "{source} n'est pas du JSON : {why} (ligne {line}, colonne {column})",
                source=source,
                why=error.msg,
                line=error.lineno,
                column=error.colno,
            ) from None
        except RecursionError:
            raise RulesError(
                "{source} is nested too deeply to be a table state",
                "{source} a trop de niveaux pour être un état de table",
                source=source,
            ) from None
        except ValueError as error:
            raise RulesError(
                "{source} is not JSON: {error}", "{source} n'est pas du JSON ({error})", source=source, error=error
            ) from None
    return checked(TableState, given, source)
