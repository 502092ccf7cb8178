"""Where models and objectives are, in a card's terms: in some ground, near the centre, near an edge."""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial

import numpy as np
import shapely

from rules_core.answer import Verdict, every, some
from rules_core.geometry import Geometry, depths_in, union
from rules_core.landmarks import objective_as_measured, table_centre
from rules_core.regions import grid, inside, is_near
from rules_core.rulebook.cards import PartName
from rules_core.scene import Scene, margin_of
from rules_core.setting_up import zones_of
from rules_core.state import Miniature, Objective, ids_of
from rules_core.territory import no_mans_land, standings, territories
from rules_core.text import Text, say

# By quarter turns from +x, so opposite edges are two apart.
EDGES = range(4)
_HAIR_IN = 0.001
_OFF_THE_TABLE_IN = 20
_CENTRE, _EDGE = say("the centre", "le centre"), say("the table's edge", "le bord de table")


class TablePart:
    """A named part of the table. Most bases are so far in or out that their centres tell, and those go in one batch."""

    def __init__(self, locations: "Locations", name: Text, shape: Geometry) -> None:
        self.scene, self._locations, self.name, self.shape = locations.scene, locations, name, shape

    @cached_property
    def _overhanging(self) -> Geometry:
        """A base that hangs over the table's edge has not left for another part."""
        top = self.scene.table_top
        return self.shape | (top.buffer(_OFF_THE_TABLE_IN, join_style="mitre") - top)

    @cached_property
    def _depths(self) -> dict[str, float]:
        centres = np.array([model.xy for model in self.scene.on_table]).reshape(-1, 2)
        return dict(zip(ids_of(self.scene.on_table), depths_in(self.shape, centres).tolist(), strict=True))

    def holds(self, models: Sequence[Miniature], wholly: bool) -> Verdict:
        """Whether any part of these models is in it, or all of them."""
        if self.shape.is_empty:
            return "no"
        decisive: Verdict = "no" if wholly else "yes"
        near = []
        for model in models:
            depth = self._depths[model.id]
            if (-depth if wholly else depth) > margin_of(model):
                return decisive
            if abs(depth) <= self._locations.reaches[model.id]:
                near.append(model)
        if wholly:
            return every(inside(self.scene, model, self._overhanging, self.name, "wholly") for model in near)
        return some(inside(self.scene, model, self.shape, self.name, "base") for model in near)

    def holds_objective(self, objective: Objective, wholly: bool) -> bool:
        """By its terrain area, or else its marker."""
        shape = self.scene.base(objective_as_measured(self.scene, objective)).grown()
        return bool(self._overhanging.covers(shape) if wholly else self.shape.intersects(shape))


class Locations:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.ground, self.standings = cache(self._ground), cache(partial(standings, scene.state))

    @cached_property
    def reaches(self) -> dict[str, float]:
        """How far from its centre any part of each base could be."""
        return {m.id: self.scene.base(m).outer_radius + margin_of(m) + _HAIR_IN for m in self.scene.on_table}

    def _ground(self, ground: PartName, side: str) -> TablePart:
        state = self.scene.state
        if ground == "no-mans-land":
            return TablePart(self, say("no man's land", "le no man's land"), no_mans_land(state))
        is_zone = ground.endswith("zone")
        shapes = zones_of(state.sides) if is_zone else territories(state)
        owners = [owner for owner in shapes if (owner == side) == ground.startswith("own")]
        names = ", ".join(map(state.side_name, owners))
        zone = say("the zone of {s}", "la zone de {s}", s=names)
        territory = say("the territory of {s}", "le territoire de {s}", s=names)
        return TablePart(self, zone if is_zone else territory, union(shapes[owner] for owner in owners))

    @cached_property
    def quarters(self) -> dict[str, TablePart]:
        return {
            name: TablePart(self, say("quarter {q}", "le quart {q}", q=name), shapely.box(*bounds))
            for name, bounds in grid(self.scene.state.table, "quarters").items()
        }

    def near_centre(self, models: Sequence[Miniature], inches: float) -> Verdict:
        centre = table_centre(self.scene)
        return some(
            is_near(self.scene, model, self.scene.gap(model, centre).inches, inches, "centre", _CENTRE)
            for model in models
            if math.dist(model.xy, centre.xy) <= inches + self.reaches[model.id]
        )

    def near_edge(self, models: Sequence[Miniature], inches: float, edges: Iterable[int] = EDGES) -> Verdict:
        table, verdicts = self.scene.state.table, []
        for edge, model in itertools.product(edges, models):
            gap = (table.width - model.x, table.depth - model.y, model.x, model.y)[edge]
            if gap <= inches + self.reaches[model.id]:
                gap -= self.scene.base(model).extent(edge * math.pi / 2)
                verdicts.append(is_near(self.scene, model, gap, inches, f"edge-{edge}", _EDGE))
        return some(verdicts)
