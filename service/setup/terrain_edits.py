"""Changes of terrain: those that the camera offers, what a player's must respect, and what they settle."""

from collections.abc import Sequence
from typing import Any

from rules_core import TableState, Terrain
from rules_core.answer import XY
from rules_core.game import Game
from rules_core.game.actions import ChangeTerrain, Edit
from rules_core.geometry import polygon
from rules_core.questions.layout import floor_problems
from rules_core.text import say
from rules_core.validation import checked
from service.errors import ServiceError
from service.setup.ids import fresh_ids
from service.setup.provenance import sized_by_camera
from vision.tracking import Offer, OfferKind

# A hull that the camera found is the piece itself when this share of it lies on the piece.
ON_THE_PIECE_SHARE = 0.6
NEW_TERRAIN_KIND = "debris"


def reviewed(game: Game, edit: Edit) -> Edit:
    """A player's edit. A stored piece may have a stray floor, which the set-up check names, but none can gain one."""
    before = {piece.id: piece for piece in game.table.terrain}
    for piece in edit.terrain or ():
        if (old := before.get(piece.id)) and old != piece:
            problems = list(floor_problems(piece))
            if len(problems) > len(list(floor_problems(old))):
                raise ServiceError(problems[-1].reason)
    if mistaken := mistaken_vehicles(game, edit.terrain or ()):
        return edit.but(remove=tuple(dict.fromkeys((*edit.remove, *mistaken))))
    return edit


def mistaken_vehicles(game: Game, terrain: Sequence[Terrain]) -> list[str]:
    """The nameless hulls that the camera found before the game, where solid terrain now turns out to be."""
    known = {piece.footprint for piece in game.table.terrain}
    solid = [polygon(t.footprint) for t in terrain if t.footprint not in known and t.form in ("block", "shell", "wall")]
    if game.stage != "setup" or not solid:
        return []
    measured = sized_by_camera(game)
    hulls = {m.id: polygon(m.hull) for m in game.table.models if m.hull and m.id in measured and not (m.unit or m.name)}
    return [
        name
        for name, hull in hulls.items()
        if any(hull.intersection(piece).area >= ON_THE_PIECE_SHARE * hull.area for piece in solid)
    ]


def terrain_change(state: TableState, offer: Offer) -> ChangeTerrain | Edit:
    if offer.kind is OfferKind.TERRAIN_REMOVED:
        return ChangeTerrain(change="destroy", terrain=offer.piece_id)
    terrain: list[Terrain | dict[str, Any]]
    outline = offer.outline_in or ()
    if offer.kind is OfferKind.TERRAIN_ADDED:
        terrain = [*state.terrain, {"id": next(fresh_ids(state, "t")), "kind": NEW_TERRAIN_KIND, "footprint": outline}]
    else:
        terrain = [_nudged(piece, outline) if piece.id == offer.piece_id else piece for piece in state.terrain]
    return checked(Edit, {"terrain": terrain}, say("the terrain", "le décor"))


def _nudged(piece: Terrain, outline: tuple[XY, ...]) -> dict[str, Any]:
    """Floors, walls, doors and ladders follow the footprint. As complex numbers, a turn is a product."""
    old, new = ([complex(*point) for point in points] for points in (piece.footprint, outline))
    old_middle, new_middle = sum(old) / len(old), sum(new) / len(new)
    turn = 1 + 0j
    if len(old) == len(new):
        turn = sum((b - new_middle) * (a - old_middle).conjugate() for a, b in zip(old, new, strict=True)) or turn

    def moved(x: float, y: float) -> XY:
        point = new_middle + (complex(x, y) - old_middle) * turn / abs(turn)
        return round(point.real, 3), round(point.imag, 3)

    return piece.moved(moved).model_dump() | {"footprint": outline}
