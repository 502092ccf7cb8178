"""A state and a rule set, indexed for the length of one question."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import shapely

from rules_core.answer import YES_OR_NO, Choice, Doubt, Verdict, at_most, verdict_of
from rules_core.geometry import Array, Base, Gap, Geometry, farthest_gap, gap_between, polygon, table_top
from rules_core.rulebook.rule_set import RuleSet
from rules_core.state import Miniature, TableState, Thing, ids_of
from rules_core.state_index import StateIndex
from rules_core.terrain import Terrain
from rules_core.text import Text, length, say


class Landmark(Miniature):
    """Terrain, an edge or a point, in the guise of a model so that it is measured like one. It rises to `top`."""

    top: float


def rise_between(a: Thing, b: Thing) -> float:
    top_a, top_b = (thing.top if isinstance(thing, Landmark) else thing.z for thing in (a, b))
    return max(0.0, a.z - top_b, b.z - top_a)


def margin_of(*things: Thing) -> float:
    """Two standard deviations of a measurement that depends on where these things are."""
    return 2 * math.hypot(*[thing.sigma for thing in things])


def are_enemies(a: Miniature, b: Miniature) -> bool:
    """A model that has no side yet is nobody's enemy and nobody's friend."""
    return a.side != b.side and a.side is not None and b.side is not None


def are_friends(a: Miniature, b: Miniature) -> bool:
    return a.side == b.side and a.side is not None


def is_down(model: Miniature) -> bool:
    return model.status in ("knocked_down", "stunned")


class Scene(StateIndex):
    def __init__(self, state: TableState, rules: RuleSet) -> None:
        super().__init__(state, rules)
        self.on_table = [model for model in state.models if model.on_table]
        self.terrain = [piece for piece in state.terrain if not piece.destroyed]
        self._rulings = {ruling.key: ruling.choice for ruling in state.rulings}
        self._doubts: dict[str, Doubt] = {}
        self._bases: dict[str, Base] = {}
        self._footprints: dict[str, Geometry] = {}

    def supposing(self, model: Miniature) -> "Scene":
        """The same table with one model changed, and without the rulings on where it was."""
        models = tuple(model if other.id == model.id else other for other in self.state.models)
        rulings = tuple(ruling for ruling in self.state.rulings if model.id not in ruling.key.split("|"))
        return Scene(self.state.but(models=models, rulings=rulings), self.rules)

    # Shapes

    def base(self, thing: Thing) -> Base:
        if (base := self._bases.get(thing.id)) is None:
            base = self._bases[thing.id] = Base.of(thing)
        return base

    @cached_property
    def table_top(self) -> Geometry:
        return table_top(self.state.table)

    def footprint(self, piece: Terrain) -> Geometry:
        if piece.id not in self._footprints:
            shape = polygon(piece.footprint)
            closed = self.rules.terrain.close_ruins and piece.kind == "ruin" and not piece.plate
            self._footprints[piece.id] = shape.convex_hull if closed else shape
        return self._footprints[piece.id]

    @cached_property
    def _plans(self) -> list[Geometry]:
        """Walls may be drawn a little outside their footprint."""
        return [
            self.footprint(piece).union(shapely.MultiLineString(piece.walls)).convex_hull
            if piece.walls
            else self.footprint(piece)
            for piece in self.terrain
        ]

    def terrain_touching(self, shape: Geometry) -> list[Terrain]:
        return [self.terrain[i] for i in np.flatnonzero(shapely.intersects(self._plans, shape))] if self.terrain else []

    @cached_property
    def _discs(self) -> Array:
        """x, y and a radius that covers the base and its margin, for each model on the table."""
        discs = [(m.x, m.y, self.base(m).outer_radius + 2 * m.sigma) for m in self.on_table]
        return np.array(discs, dtype=float).reshape(-1, 3)

    def around(self, x: float, y: float, inches: float) -> list[Miniature]:
        """A cheap superset of the models on the table that may be within `inches` of a point."""
        xs, ys, radii = self._discs.T
        return [self.on_table[i] for i in np.flatnonzero(np.hypot(xs - x, ys - y) - radii <= inches + 0.001)]

    def around_shape(self, shape: Geometry) -> list[Miniature]:
        x0, y0, x1, y1 = shape.bounds
        return self.around((x0 + x1) / 2, (y0 + y1) / 2, math.hypot(x1 - x0, y1 - y0) / 2)

    def enemies_of(self, model: Miniature) -> list[Miniature]:
        return [other for other in self.on_table if are_enemies(model, other)]

    def enemies_near(self, model: Miniature, inches: float) -> list[Miniature]:
        return [other for other in self.near(model, inches) if are_enemies(model, other)]

    def near(self, thing: Thing, inches: float) -> list[Miniature]:
        """A cheap superset of the other models that may be within `inches` of a model or objective."""
        reach = inches + self.base(thing).outer_radius + margin_of(thing)
        return [model for model in self.around(thing.x, thing.y, reach) if model is not thing]

    # Measuring and judging

    def gap(self, a: Thing, b: Thing) -> Gap:
        """Across the table, whatever their heights."""
        return gap_between(self.base(a), self.base(b))

    def inches(self, a: Thing, b: Thing) -> float:
        return math.hypot(self.gap(a, b).inches, rise_between(a, b))

    def within(self, a: Thing, b: Thing, limit: float, *, up: float | None = None, wholly: bool = False) -> Verdict:
        """Whether `a` is within `limit` of `b`: in a straight line, or across the table if `up` limits the height."""
        rise, margin = rise_between(a, b), margin_of(a, b)
        if up is not None:
            if at_most(rise, up, 0) == "no":
                return "no"
            rise = 0
        base_a, base_b = self.base(a), self.base(b)
        across = farthest_gap(base_a, base_b) if wholly else _gap_near(base_a, base_b, limit, margin, rise)
        verdict = at_most(math.hypot(across, rise), limit, margin)
        if verdict != "too_close":
            return verdict
        names = (a.id, b.id) if wholly else sorted((a.id, b.id))
        en, fr = ("wholly within", "entièrement à") if wholly else ("within", "à")
        question = say(
            f"Is {{a}} {en} {{limit}} of {{b}}?",
            f"{{a}} est-il {fr} {{limit}} ou moins de {{b}} ?",
            a=a,
            b=b,
            limit=length(limit),
        )
        return self.judge(verdict, f"{en}|{limit:g}|{'|'.join(names)}", (a, b), question)

    def judge(self, verdict: Verdict, key: str, things: Iterable[Thing], question: Text) -> Verdict:
        """Pass a clear verdict through. A doubtful one is the players' ruling, or else is noted as a doubt."""
        if verdict != "too_close":
            return verdict
        choice = self.ruling(key, things, question)
        return verdict_of(choice == "yes", choice is None)

    def ruling(
        self, key: str, things: Iterable[Thing], question: Text, choices: tuple[Choice, ...] = YES_OR_NO
    ) -> str | None:
        if (choice := self._rulings.get(key)) in [option.id for option in choices]:
            return choice
        self._doubts[key] = Doubt(key=key, models=ids_of(things), question=question, choices=choices)
        return None

    def take_doubts(self, matter: bool = True) -> tuple[Doubt, ...]:
        """The doubts noted since the last call. None, if they could not change the answer."""
        doubts, self._doubts = self._doubts, {}
        return tuple(doubts.values()) if matter else ()


def _gap_near(a: Base, b: Base, limit: float, margin: float, rise: float) -> float:
    """The gap, or a bound on it if that falls on the same side of the limit: ellipses are slow to measure."""
    apart = math.hypot(a.x - b.x, a.y - b.y)
    if a.is_round and b.is_round:
        return max(0.0, apart - a.long - b.long)
    least = max(0.0, apart - a.outer_radius - b.outer_radius)
    if at_most(math.hypot(least, rise), limit, margin) == "no":
        return least
    if not (a.hull or b.hull):
        most = max(0.0, apart - a.inner_radius - b.inner_radius)
        if at_most(math.hypot(most, rise), limit, margin) == "yes":
            return most
    return gap_between(a, b).inches
