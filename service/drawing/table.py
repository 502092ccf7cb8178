"""The table's parts, for the overlay, the spectator's page and the report alike.

The dearer ones are cached, so a change redraws only what it touched.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from rules_core import Miniature, Shape, TableState, Terrain
from rules_core.answer import TOO_CLOSE
from rules_core.questions.control import Holding
from rules_core.text import say
from service.drawing.fonts import label
from service.drawing.primitives import DARK, LIGHT, XY, Circle, ItemGroup, Items, Polyline, Primitive, Style, box, cased
from service.drawing.projection import XYZ, Places, Projection

DOUBT, FAULT, NOBODY = "#f5e663", "#ff6f61", "#9aa5b4"
TERRAIN_KINDS = {
    "barrels": say("Barrels", "Barils"),
    "barricade": say("Barricade", "Barricade"),
    "building": say("Building", "Bâtiment"),
    "bunker": say("Bunker", "Bunker"),
    "bush": say("Bush", "Buisson"),
    "container": say("Container", "Conteneur"),
    "crater": say("Crater", "Cratère"),
    "debris": say("Debris", "Débris"),
    "field": say("Field", "Champ"),
    "fortification": say("Fortification", "Fortification"),
    "hill": say("Hill", "Colline"),
    "marsh": say("Marsh", "Marais"),
    "palisade": say("Palisade", "Palissade"),
    "river": say("River", "Rivière"),
    "ruin": say("Ruin", "Ruine"),
    "tank-trap": say("Tank trap", "Piège antichar"),
    "wall": say("Wall", "Mur"),
    "wood": say("Wood", "Bois"),
}
_GROUNDS = {
    **dict.fromkeys(("wood", "bush", "field"), "#5fa077"),
    **dict.fromkeys(("river", "marsh"), "#4f8f9c"),
    **dict.fromkeys(("hill", "crater", "debris"), "#9c8c73"),
}
_STATUS_SIGNS = {"knocked_down": "↓", "stunned": "✶", "fleeing": "!"}
_RAILS = ((-5, -9), (-5, 9)), ((5, -9), (5, 9))
_RUNGS = ((-5, -5), (5, -5)), ((-5, 0), (5, 0)), ((-5, 5), (5, 5))
_LADDER = (Polyline((*_RAILS, *_RUNGS), Style(stroke=NOBODY, width=1.6)),)
_UPSTAIRS_IN = 0.9


@dataclass(frozen=True)
class Palette:
    panel: str
    raised: str
    ink: str
    soft: str
    accent: str
    sides: tuple[str, ...] = ()
    on_sides: tuple[str, ...] = ()
    side_ids: tuple[str, ...] = ()

    def side(self, side: str | None) -> str:
        return self.sides[self.side_ids.index(side) % len(self.sides)] if side in self.side_ids else NOBODY

    def on_side(self, side: str | None) -> str:
        return self.on_sides[self.side_ids.index(side) % len(self.sides)] if side in self.side_ids else DARK

    def is_second(self, side: str | None) -> bool:
        """The second side's symbols have another shape, so that colour is never the only sign."""
        return side in self.side_ids[1:2]


@dataclass(frozen=True)
class TableView:
    """`pen` scales lines and symbols, and is 1 on a 1080p stream."""

    projection: Projection
    palette: Palette
    pen: float = 1

    @property
    def on_map(self) -> bool:
        return self.projection.calibration is None

    def stroke(self, colour: str, width: float, dashed: bool = False, opacity: float = 1) -> Style:
        return Style(stroke=colour, stroke_opacity=opacity, width=width * self.pen, dash=7 * self.pen * dashed)

    def line(self, places: Places, colour: str, width: float, dashed: bool = False) -> Items:
        drawn = self.projection.polyline([places], self.stroke(colour, width, dashed))
        return (drawn,) if self.on_map else cased(drawn)

    def area(self, rings: Iterable[Places], edge: Style, fill_opacity: float, z: float = 0) -> Polyline:
        return self.projection.polyline(rings, _filled(edge, fill_opacity), closed=True, z=z)

    def shape(self, shape: Shape, edge: Style, fill_opacity: float, z: float = 0) -> Primitive:
        """A circle or a polygon from the rules."""
        if shape.kind == "circle":
            return self.projection.ellipse((*shape.points[0], z), (shape.radius,) * 2, _filled(edge, fill_opacity))
        return self.area((shape.points, *shape.holes), edge, fill_opacity, z)

    def base_outline(self, model: Miniature, style: Style, grow_in: float = 0) -> Polyline | Circle:
        if model.corners:
            spokes = (complex(x - model.x, y - model.y) for x, y in model.corners)
            grown = (spoke * (1 + grow_in / (abs(spoke) or 1)) for spoke in spokes)
            return self.projection.polyline(
                [[(model.x + s.real, model.y + s.imag) for s in grown]], style, True, model.z
            )
        long, short = (half + grow_in for half in model.half_sides_in)
        return self.projection.ellipse(model.xyz, (long, short), style, model.angle)


@dataclass(frozen=True)
class ObjectiveZone:
    """An objective, and the ground from which it is held. `holder` is a side, None or TOO_CLOSE."""

    id: str
    mark: str
    at: XYZ
    holder: str | None
    destroyed: bool
    shapes: tuple[Shape, ...]

    @property
    def side(self) -> str | None:
        return None if self.holder == TOO_CLOSE else self.holder


def objective_zones(state: TableState, holdings: Iterable[Holding]) -> Iterator[ObjectiveZone]:
    objectives = {objective.id: objective for objective in state.objectives}
    for number, holding in enumerate(holdings, start=1):
        objective = objectives.get(holding.id)  # or else it is a quarter or a sixth of the table
        at = objective.xyz if objective else (*_middle(holding.shapes[0].points), 0)
        mark = short if 0 < len(short := holding.id.removeprefix("o")) <= 2 else str(number)
        yield ObjectiveZone(
            holding.id, mark, at, holding.holder, bool(objective and objective.destroyed), holding.shapes
        )


def mat(view: TableView, state: TableState, step_in: float = 6, filled: bool = True) -> ItemGroup:
    width, depth, palette = state.table.width, state.table.depth, view.palette
    grid = [
        *([(n * step_in, 0), (n * step_in, depth)] for n in range(1, math.ceil(width / step_in))),
        *([(0, n * step_in), (width, n * step_in)] for n in range(1, math.ceil(depth / step_in))),
    ]
    edge = replace(view.stroke(palette.soft, 1.5, opacity=0.6), fill=palette.raised if filled else None)
    outline = view.projection.polyline([[(0, 0), (width, 0), (width, depth), (0, depth)]], edge, closed=True)
    return ItemGroup("mat", (outline, view.projection.polyline(grid, view.stroke(palette.soft, 1.2, opacity=0.14))))


def deployment_zones(view: TableView, state: TableState, filled: bool = True) -> ItemGroup:
    edges = {side.id: view.stroke(view.palette.side(side.id), 1.5, True, 0.5) for side in state.sides}
    areas = (view.area([zone], edges[side.id], 0.07 * filled) for side in state.sides for zone in side.zones)
    return ItemGroup("deployment", tuple(areas))


@lru_cache(512)
def terrain(view: TableView, piece: Terrain, name: str = "") -> ItemGroup:
    """`name` is written on it if there is room."""
    colour = _GROUNDS.get(piece.kind, "#8593a6")
    items: list[Primitive] = [
        footprint := view.area([piece.footprint], view.stroke(colour, 1.5), 0.2),
        *(view.area([floor.outline], view.stroke(colour, 1.2, True), 0.18) for floor in piece.floors),
        *(part for wall in piece.walls for part in view.line(wall, NOBODY, 3.5)),
        *(view.projection.ellipse((d.x, d.y, d.z), (d.width / 2,) * 2, view.stroke(NOBODY, 1.2)) for d in piece.doors),
        *(
            ItemGroup(f"ladder/{n}", _LADDER, at, view.pen)
            for n, at in enumerate(view.projection.points(piece.ladders))
        ),
    ]
    across = [x for x, _ in footprint.lines[0]]
    if name and (room := max(across) - min(across)) > 56 * view.pen:
        items.append(label(name, _middle(footprint.lines[0]), 17 * view.pen, view.palette.soft, 500, room=room - 4))
    return ItemGroup(f"terrain/{piece.id}", tuple(items), opacity=0.35 if piece.destroyed else 1, tooltip=piece.label)


def objective_badge(palette: Palette, zone: ObjectiveZone, at: XY, scale: float) -> ItemGroup:
    doubtful = zone.holder == TOO_CLOSE
    fill = DOUBT if doubtful else palette.side(zone.holder) if zone.holder else palette.raised
    ink = palette.on_side(zone.holder) if zone.holder else palette.ink
    style = Style(fill, stroke=LIGHT if zone.holder else palette.soft, stroke_opacity=0.8, width=1.5)
    square = replace(box(-15, -15, 30, 30, fill, radii=(7,)), style=style)
    sign = label("×" if zone.destroyed else "?" if doubtful else zone.mark, (0, 0), 18, ink, 750)
    items = square if palette.is_second(zone.holder) else Circle((0, 0), 16, style), sign
    return ItemGroup(zone.id, items, at, scale, opacity=0.45 if zone.destroyed else 1)


@lru_cache(256)
def objective(view: TableView, zone: ObjectiveZone) -> ItemGroup:
    unheld = view.palette.soft if view.on_map else LIGHT
    colour = view.palette.side(zone.side) if zone.side else DOUBT if zone.holder else unheld
    edge = view.stroke(colour, 3) if zone.side else view.stroke(colour, 2, dashed=bool(zone.holder), opacity=0.7)
    areas = tuple(view.shape(shape, edge, 0.22 if zone.side else 0.07, zone.at[2]) for shape in zone.shapes)
    reach = ItemGroup(f"held by {zone.holder}", areas, opacity=0.35 if zone.destroyed else 1, effect="flash")
    return ItemGroup(zone.id, (reach, objective_badge(view.palette, zone, view.projection.point(zone.at), view.pen)))


@lru_cache(2048)
def base(view: TableView, model: Miniature, faded: bool = False) -> ItemGroup:
    """A ring on the picture, where the audience has come to see the painted figure, and a disc on a map."""
    colour, (x, y) = view.palette.side(model.side), view.projection.point(model.xyz)
    marks: list[Primitive] = []
    if view.on_map:
        items: Items = (view.base_outline(model, Style(colour, stroke=colour, width=view.pen)),)
        inch, ink = view.projection.scale, view.palette.on_side(model.side)
        if view.palette.is_second(model.side):
            marks.append(box(-0.3 * inch, -0.09 * inch, 0.6 * inch, 0.18 * inch, ink))
        elif model.side:
            marks.append(Circle((0, 0), 0.16 * inch, Style(ink)))
    else:
        items = cased(view.base_outline(model, view.stroke(colour, 3, dashed=faded)))
    signs = "▲" * (model.z > _UPSTAIRS_IN) + _STATUS_SIGNS.get(model.status, "") + "◆" * bool(model.carrying)
    if signs := signs + "•" * bool(model.markers or model.battle_shocked):
        ring = items[0]
        top = min(y for _, y in ring.lines[0]) if isinstance(ring, Polyline) else y - getattr(ring, "radius", 0)
        ink = view.palette.ink if view.on_map else LIGHT
        marks.append(label(signs, (0, top - y - 9 * view.pen), 15 * view.pen, ink))
    items += (ItemGroup("marks", tuple(marks), (x, y)),) if marks else ()
    return ItemGroup(model.id, items, opacity=0.55 if faded else 1, effect="glide")


def _filled(edge: Style, opacity: float) -> Style:
    return replace(edge, fill=edge.stroke, fill_opacity=opacity)


def _middle(points: Iterable[XY]) -> XY:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
