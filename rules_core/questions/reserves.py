"""Where and when reserves may arrive."""

from collections.abc import Iterator

import shapely
from pydantic import Field

from rules_core.answer import XY, Ruled
from rules_core.geometry import Geometry, drawn, gap_to, overhang, union
from rules_core.landmarks import edges
from rules_core.questions.placement import placement_problems, places_round, standing_room
from rules_core.questions.problems import Checked, CheckName, Problem, excess, fault, misplaced, report, too_near
from rules_core.rulebook.mission import Ingress
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.schema import Count, Position
from rules_core.setting_up import default_sides, zones_of
from rules_core.state import Miniature, TableState, survivors
from rules_core.text import percent, say
from rules_core.validation import as_position

# A zone that was drawn this far short of an edge still lies on it.
ON_EDGE_IN = 1.0


class Landing(Ruled):
    """Shapes of role `area` are open to the unit, and those of role `zone` only by a rule such as Deep Strike."""

    share: float
    places: dict[str, XY] = Field(default_factory=dict)


class Arrival:
    """What the rules ask of one model that arrives in some round, if that is known."""

    def __init__(self, scene: Scene, model: Miniature, round_number: int | None, from_edge: bool = False) -> None:
        self.scene, self.model, self.round = scene, model, round_number
        self.rule = scene.rules.reserves
        self.ingress: Ingress | None = scene.rules.mission.ingress or self.rule.ingress
        if self.ingress and model.has_any(self.ingress.anywhere) and not from_edge:
            self.ingress = None
        self.trusted = bool(self.ingress and self.ingress.on_trust and not from_edge)
        zones = zones_of(default_sides(scene.state, scene.rules))
        self.own_zone: Geometry | None = zones.pop(model.side or "", None)
        self.enemy_zone = union(zones.values())

    def too_early(self, first_round: int) -> Iterator[Problem]:
        if self.round is not None and self.round < first_round and not self.model.has_any(self.rule.early):
            reason = say(
                "{m} may not arrive before round {n}.",
                "{m} ne peut pas arriver avant le round {n}.",
                m=self.model,
                n=first_round,
            )
            yield fault("reserves", self.model, reason)

    def strip(self, ingress: Ingress) -> Geometry:
        """Along the edges that it may come on by."""
        every = edges(self.scene.state.table)
        names = set(every)
        if ingress.edges != "any" and self.own_zone is not None:
            flanks = ingress.edges == "own-and-flanks" or self.model.has_any(ingress.outflankers)
            own = self._edges_of(self.own_zone)
            names = own | (names - self._edges_of(self.enemy_zone)) if flanks else own or names
        move = self.scene.rules.movement.move if self.model.move is None else self.model.move
        depth = move if ingress.within is None else ingress.within
        return union(every[name].buffer(depth, cap_style="square") for name in sorted(names))

    def _edges_of(self, zone: Geometry) -> set[str]:
        """Those along which a zone runs the farthest."""
        wider = zone.buffer(ON_EDGE_IN, join_style="mitre")
        lengths = {name: edge.intersection(wider).length for name, edge in edges(self.scene.state.table).items()}
        return {name for name, along in lengths.items() if along > 0.9 * max(lengths.values())}

    def shuns_enemy_zone(self, ingress: Ingress) -> bool:
        return self.round is not None and self.round < ingress.enemy_zone_from and not self.enemy_zone.is_empty

    def edge_problems(self) -> Iterator[Problem]:
        if (ingress := self.ingress) is None:
            return
        model, base, strip = self.model, self.scene.base(self.model), self.strip(ingress)
        yield from self.too_early(ingress.first_round)
        what = say("{m} is too far from its edge of arrival", "{m} est trop loin de son bord d'arrivée", m=model)
        shapes = (*base.drawn("fault"), *drawn("zone", strip & self.scene.table_top))
        yield from excess("reserves", [model.id], overhang(strip, base), what, margin_of(model), shapes)
        if self.shuns_enemy_zone(ingress):
            what = say("{m} is in the enemy's zone", "{m} est dans la zone ennemie", m=model)
            yield from misplaced(self.scene, "reserves", model, -gap_to(self.enemy_zone, base), what)

    def problems(self) -> Iterator[Problem]:
        scene, model, base = self.scene, self.model, self.scene.base(self.model)
        too_early = list(self.too_early(self.rule.first_round))
        yield from too_early
        yield from enemies_too_near(scene, model, self.rule.clear_of_enemies, "reserves")
        if self.rule.in_zone and self.own_zone is not None:
            what = say("{m} is outside its side's zone", "{m} sort de la zone de son camp", m=model)
            yield from misplaced(scene, "reserves", model, overhang(self.own_zone, base), what)
        if not self.trusted:
            yield from (problem for problem in self.edge_problems() if problem not in too_early)
        yield from placement_problems(scene, model)


def enemies_too_near(scene: Scene, model: Miniature, clear: float, check: CheckName) -> Iterator[Problem]:
    """A problem for each enemy that is not more than `clear` away, across the table."""
    for enemy in scene.enemies_near(model, clear) if clear else ():
        short = clear - scene.gap(model, enemy).inches
        what = too_near(model, clear, enemy)
        ring = scene.base(enemy).drawn("fault", clear)
        yield from excess(check, [model.id, enemy.id], short, what, margin_of(model, enemy), ring, strict=True)


def arrival(
    state: TableState, rules: RuleSet, model: str, round: Count | None = None, *, from_edge: bool = False
) -> Checked:
    """Whether a model may arrive from reserve where it stands, and in this round if one is given.

    With `from_edge` it comes on by a table edge, whatever other way it might have.
    """
    scene = Scene(state, rules)
    arriving = Arrival(scene, scene.model(model, anywhere=True), round, from_edge)
    all_clear = say("{m} may arrive there.", "{m} peut arriver là.", m=arriving.model)
    if arriving.trusted and any(arriving.edge_problems()):
        all_clear = say(
            "{m} may arrive there only by a rule such as Deep Strike.",
            "{m} ne peut arriver là que par une règle comme Frappe en Profondeur.",
            m=arriving.model,
        )
    return report(arriving.problems(), all_clear)


def landing(
    state: TableState,
    rules: RuleSet,
    unit: str,
    round: Count | None = None,
    *,
    from_edge: bool = False,
    at: Position | None = None,
) -> Landing:
    """The region that the bases of a unit, or of one model, must be wholly in when it arrives from reserve.

    With a point `at` in it, also `places` round that point for its models in reserve.
    """
    scene = Scene(state, rules)
    models = survivors(scene.party(unit)) or scene.party(unit)
    # A unit drops in only if all of it can.
    arriving = max((Arrival(scene, model, round, from_edge) for model in models), key=lambda each: bool(each.ingress))
    model, rule, ingress = arriving.model, arriving.rule, arriving.ingress
    if early := next(arriving.too_early(rule.first_round), None):
        return Landing(verdict="no", share=0, reason=early.reason)
    rings = [scene.base(enemy).grown(rule.clear_of_enemies) for enemy in scene.enemies_of(model)]
    clear = scene.table_top - union(rings)
    if rule.in_zone and arriving.own_zone is not None:
        clear &= arriving.own_zone
    region = clear
    if ingress:
        region = shapely.Polygon() if any(arriving.too_early(ingress.first_round)) else clear & arriving.strip(ingress)
        region = region - arriving.enemy_zone if arriving.shuns_enemy_zone(ingress) else region
    region = standing_room(scene, region, models)
    besides = standing_room(scene, clear, models) - region.buffer(0.01) if arriving.trusted else shapely.Polygon()
    share, more = (part.area / scene.table_top.area for part in (region, besides))
    reason = say(
        "{u} may arrive on {share} of the table.",
        "{u} peut arriver sur {share} de la table.",
        u=scene.party_name(unit),
        share=percent(share),
    )
    if more:
        reason += say(
            " A rule such as Deep Strike opens {more} more.",
            " Une règle comme Frappe en Profondeur en ouvre {more} de plus.",
            more=percent(more),
        )
    places: dict[str, XY] = {}
    if at is not None:
        spot, waiting = as_position(at)[:2], [each for each in models if each.status == "reserve"]
        places = places_round(scene, region, waiting, spot) or places_round(
            scene, region | besides.buffer(0.02), waiting, spot
        )
    return Landing(
        verdict="yes" if share or more else "no",
        share=share,
        places=places,
        reason=reason,
        shapes=(*drawn("area", region), *drawn("zone", besides)),
    )
