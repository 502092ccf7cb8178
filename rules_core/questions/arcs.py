"""The front, flanks and rear of a rectangular base."""

import math
from collections import Counter
from typing import Literal

import shapely

from rules_core.answer import XY, Answer, Shape, choices_of
from rules_core.errors import RulesError
from rules_core.geometry import drawn, line, stepped
from rules_core.landmarks import things_called
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.state import Miniature, TableState, Thing
from rules_core.text import Text, say

Facing = Literal["front", "flank", "rear"]

FACINGS: dict[Facing, Text] = {
    "front": say("the front", "l'avant"),
    "flank": say("the flank", "le flanc"),
    "rear": say("the rear", "l'arrière"),
}
DRAWN_IN = 12


class Arcs(Answer):
    """`arc` is the one that holds the most of the other party's `models`."""

    arc: Facing | Literal["too_close"] | None = None
    models: dict[str, Facing | Literal["too_close"]]


class _Tray:
    """A rectangle in its own frame, where u runs to the front and v along it."""

    def __init__(self, model: Miniature, rules: RuleSet) -> None:
        if model.base_shape != "rectangle" or not model.base_mm or model.front is None:
            raise RulesError(
                "{m} has no arcs: they need a rectangular base whose front is given",
                "{m} n'a pas d'arcs : il faut un socle rectangulaire dont l'avant est indiqué",
                m=model,
            )
        self.model, self.ahead = model, math.radians(model.angle + model.front)
        self.depth, self.width = model.half_sides_in[::-1] if model.front % 180 else model.half_sides_in
        # How far from straight ahead the line leaves a front corner.
        self.splay = math.pi / 4 if rules.arcs == "corners" else math.atan2(self.width, self.depth)

    def arc_of(self, x: float, y: float) -> tuple[Facing, float]:
        """Front or rear, and how far a point is inside that arc. If that is negative, it is in a flank."""
        dx, dy = x - self.model.x, y - self.model.y
        cos, sin = math.cos(self.ahead), math.sin(self.ahead)
        u, v = dx * cos + dy * sin, dy * cos - dx * sin
        inside = (abs(u) - self.depth) * math.sin(self.splay) - (abs(v) - self.width) * math.cos(self.splay)
        return "front" if u > 0 else "rear", inside

    def ray(self, forwards: int, sideways: int, inches: float) -> tuple[XY, XY]:
        middle = stepped(self.model.xy, self.ahead, forwards * self.depth)
        corner = stepped(middle, self.ahead + math.pi / 2, sideways * self.width)
        turn = math.atan2(sideways * math.sin(self.splay), forwards * math.cos(self.splay))
        return corner, stepped(corner, self.ahead + turn, inches)

    def shapes(self, inches: float) -> tuple[Shape, ...]:
        rays = [self.ray(forwards, sideways, inches) for forwards in (1, -1) for sideways in (1, -1)]
        return (*(line("link", ray) for ray in rays), *drawn("area", shapely.Polygon([*rays[0], *rays[1][::-1]])))


def arcs(state: TableState, rules: RuleSet, model: str, other: str | None = None) -> Arcs:
    """The arcs of a rectangular base, with its front shaded, and which of them another model or unit is in."""
    scene = Scene(state, rules)
    tray = _Tray(scene.model(model), rules)
    if other is None:
        reason = say("The front arc of {m} is shaded.", "L'arc avant de {m} est ombré.", m=tray.model)
        return Arcs(models={}, reason=reason, shapes=tray.shapes(DRAWN_IN))
    things = things_called(scene, other)
    found = {thing.id: _arc(scene, tray, thing) for thing in things}
    counts = Counter(found.values())
    doubtful, most = counts.pop("too_close", 0), max(counts.values(), default=0)
    leading = [arc for arc in FACINGS if counts[arc] + doubtful >= most]
    arc: Facing | Literal["too_close"] = leading[0] if len(leading) == 1 else "too_close"
    names = {"a": scene.party_name(other) if other in scene.members else things[0], "b": tray.model}
    if arc == "too_close":
        reason = say(
            "Too close to call: {a} is on a line between arcs of {b}.",
            "Trop juste pour trancher : {a} est entre deux arcs de {b}.",
            **names,
        )
    else:
        reason = say("{a} is in {arc} of {b}.", "{a} est sur {arc} de {b}.", arc=FACINGS[arc], **names)
    farthest = max(math.dist(thing.xy, tray.model.xy) for thing in things)
    shapes = tray.shapes(max(DRAWN_IN, farthest))
    return Arcs(arc=arc, models=found, reason=reason, shapes=shapes, doubts=scene.take_doubts(arc == "too_close"))


def _arc(scene: Scene, tray: _Tray, thing: Thing) -> Facing | Literal["too_close"]:
    """Most of a base lies on the same side of a line as its centre."""
    end, inside = tray.arc_of(thing.x, thing.y)
    # An error in the tray's corners turns its lines, which tells the more the farther out they run.
    lever = math.dist(thing.xy, tray.model.xy) / math.hypot(tray.depth, tray.width)
    if abs(inside) > math.hypot(margin_of(thing, tray.model), margin_of(tray.model) * lever / 2) + 1e-6:
        return end if inside > 0 else "flank"
    options: tuple[Facing, ...] = (end, "flank")
    question = say("Which arc of {b} is {a} in?", "Dans quel arc de {b} est {a} ?", a=thing, b=tray.model)
    choices = choices_of({option: FACINGS[option] for option in options})
    chosen = scene.ruling(f"arc|{tray.model.id}|{thing.id}", (tray.model, thing), question, choices)
    return next((option for option in options if option == chosen), "too_close")
