"""Terrain pieces, and what each kind is like when the state says no more."""

import difflib
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, Self

import shapely
from pydantic import AfterValidator, Field

from rules_core.errors import RulesError
from rules_core.schema import Count, Entries, Flag, Id, Inches, Name, Point, Tolerant, Word, between

Kind = Literal[
    "barrels", "barricade", "building", "bunker", "bush", "container", "crater", "debris", "field",
    "fortification", "hill", "marsh", "palisade", "river", "ruin", "tank-trap", "wall", "wood",
]  # fmt: skip

# ground: lies flat. foliage: hides, but stops nobody. block: solid, can be climbed. wall: solid, can't be.
# slope: solid, walked up. shell: hollow, with walls and perhaps floors.
Form = Literal["ground", "foliage", "block", "wall", "slope", "shell"]


class Nature(NamedTuple):
    form: Form
    height_in: float
    traits: tuple[str, ...] = ()


NATURES: dict[Kind, Nature] = {
    "barrels": Nature("block", 1),
    "barricade": Nature("block", 1),
    "building": Nature("shell", 4),
    "bunker": Nature("shell", 3),
    "bush": Nature("foliage", 1, ("area",)),
    "container": Nature("block", 2.5, ("impassable",)),
    "crater": Nature("ground", 0, ("area", "difficult")),
    "debris": Nature("block", 0.8),
    "field": Nature("foliage", 0.5, ("area",)),
    "fortification": Nature("block", 1),
    "hill": Nature("slope", 1.5),
    "marsh": Nature("ground", 0, ("area", "difficult")),
    "palisade": Nature("wall", 2),
    "river": Nature("ground", 0, ("area", "difficult")),
    "ruin": Nature("shell", 5, ("area", "obscuring", "breachable")),
    "tank-trap": Nature("block", 0.8),
    "wall": Nature("wall", 2),
    "wood": Nature("foliage", 4, ("area", "difficult")),
}
TRAITS = ("area", "breachable", "dense-cover", "difficult", "impassable", "light-cover", "obscuring", "unstable")


def _encloses_an_area(points: tuple[Point, ...]) -> tuple[Point, ...]:
    polygon = shapely.Polygon(points)
    if polygon.convex_hull.area < 1e-9:
        raise RulesError(
            "its points lie in a line, so it encloses nothing", "ses points sont alignés et ne délimitent rien"
        )
    # A traced outline may pinch or cross itself by a hair. One that is really twisted has its corners out of order.
    if not polygon.is_valid and abs(shapely.make_valid(polygon).area - polygon.area) > 0.05 * polygon.area:
        raise RulesError(
            "its outline crosses itself; give the corners in order round the shape",
            "son contour se croise : donnez les coins dans l'ordre, en faisant le tour",
        )
    return points


def _not_a_misspelling(trait: str) -> str:
    """A club may invent traits for its own rules, but "impassible" would silently let models through."""
    if trait not in TRAITS and (near := difflib.get_close_matches(trait, TRAITS, n=1, cutoff=0.88)):
        raise RulesError(
            "{trait!r} is not a trait. Did you mean {near!r}?",
            "« {trait} » n'est pas un trait de décor. Vouliez-vous dire « {near} » ?",
            trait=trait,
            near=near[0],
        )
    return trait


Outline = Annotated[tuple[Point, ...], Entries(2000, least=3), AfterValidator(_encloses_an_area)]
Wall = Annotated[tuple[Point, ...], Entries(500, least=2)]
Trait = Annotated[Word, AfterValidator(_not_a_misspelling)]


class Floor(Tolerant):
    height: Inches
    outline: Outline


class Door(Tolerant):
    """A gap in a wall, centred on x, y. A window is one too: a model may stoop through it."""

    x: Inches
    y: Inches
    z: Inches = 0
    width: Annotated[Inches, Field(gt=0)] = 1.5
    kind: Literal["door", "window"] = "door"


class Terrain(Tolerant):
    id: Id
    kind: Kind
    name: Name | None = None
    footprint: Outline
    height: Inches = 0
    traits: Annotated[tuple[Trait, ...], Entries(50)] | None = None
    plate: Flag = False
    floors: Annotated[tuple[Floor, ...], Entries(20)] = ()
    walls: Annotated[tuple[Wall, ...], Entries(100)] = ()
    doors: Annotated[tuple[Door, ...], Entries(100)] = ()
    ladders: Annotated[tuple[Point, ...], Entries(100)] = ()
    save: Annotated[int, between(2, 6)] | None = None
    armour: Annotated[int, between(10, 14)] | None = None
    fire_points: Count | None = None
    destroyed: Flag = False

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        kind: Any = given.get("kind")
        if isinstance(kind, str) and kind in NATURES:
            given.setdefault("height", NATURES[kind].height_in)
        return given

    @property
    def form(self) -> Form:
        return NATURES[self.kind].form

    @property
    def label(self) -> str:
        return self.name or self.id

    def moved(self, shift: Callable[[float, float], tuple[float, float]]) -> Self:
        """The same piece with each of its points shifted: floors, walls, doors and ladders too."""

        def each(points: tuple[Point, ...]) -> tuple[Point, ...]:
            return tuple(shift(x, y) for x, y in points)

        return self.but(
            footprint=each(self.footprint),
            floors=tuple(floor.but(outline=each(floor.outline)) for floor in self.floors),
            walls=tuple(map(each, self.walls)),
            doors=tuple(door.but(**dict(zip("xy", shift(door.x, door.y), strict=True))) for door in self.doors),
            ladders=each(self.ladders),
        )

    def has(self, trait: str) -> bool:
        return trait in (NATURES[self.kind].traits if self.traits is None else self.traits)
