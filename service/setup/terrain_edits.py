"""What a change of terrain must respect, and what it settles."""

from collections.abc import Sequence

from rules_core import Terrain
from rules_core.game import Game
from rules_core.game.actions import Edit
from rules_core.geometry import polygon
from rules_core.questions.layout import floor_problems
from service.errors import ServiceError
from service.setup.resizing import measured_bases

# A hull that the camera found is the piece itself when this share of it lies on the piece.
ON_THE_PIECE_SHARE = 0.6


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
    measured = measured_bases(game)
    hulls = {m.id: polygon(m.hull) for m in game.table.models if m.hull and m.id in measured and not (m.unit or m.name)}
    return [
        name
        for name, hull in hulls.items()
        if any(hull.intersection(piece).area >= ON_THE_PIECE_SHARE * hull.area for piece in solid)
    ]
