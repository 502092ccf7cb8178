"""Who holds each objective."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import shapely

from rules_core.answer import (
    TOO_CLOSE,
    Answer,
    Doubt,
    Shape,
    Verdict,
    choices_of,
    distinct,
    doubts_of,
    every,
    opposite,
    shapes_of,
    some,
    verdict_of,
)
from rules_core.geometry import drawn
from rules_core.landmarks import terrain_of
from rules_core.regions import Part, cells_of_unit, grid, in_terrain, unit_counts
from rules_core.rulebook.mission import ControlRule
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import Frozen
from rules_core.sight import look
from rules_core.state import Miniature, Objective, TableState, ids_of
from rules_core.tally import Tally, leads, sure_leader
from rules_core.terrain import Terrain
from rules_core.text import Text, as_text, bracketed, joined, length, say, titled


class Holding(Frozen):
    """One objective. `weights` leave out the doubtful models, and `claims` say whether each side holds it."""

    id: str
    holder: str | None
    claims: dict[str, Verdict]
    weights: dict[str, float]
    models: tuple[str, ...] = ()
    reason: Text
    shapes: tuple[Shape, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Control(Answer):
    control: dict[str, str | None]
    objectives: tuple[Holding, ...]


def control(state: TableState, rules: RuleSet) -> Control:
    """Who holds each objective: a side, nobody, or too close to call if the doubtful models could change it."""
    found = holdings(Scene(state, rules))
    return Control(
        control={holding.id: holding.holder for holding in found},
        objectives=tuple(found),
        reason=joined(holding.reason for holding in found)
        if found
        else say("There are no objectives.", "Il n'y a aucun objectif."),
        shapes=shapes_of(found),
        doubts=doubts_of(found),
    )


def holdings(scene: Scene) -> list[Holding]:
    rule = scene.rules.mission.control
    if rule.regions:
        return region_holdings(scene, rule)
    return [_holding(scene, rule, objective) for objective in scene.state.objectives]


def region_holdings(scene: Scene, rule: ControlRule) -> list[Holding]:
    cells = grid(scene.state.table, rule.regions or "quarters")
    tallies = {cell: {side: Tally() for side in scene.sides} for cell in cells}
    doubts: dict[str, list[Doubt]] = defaultdict(list)
    for unit in scene.units.values():
        weight = _weight(scene, rule, unit.id, scene.standing(unit.id))
        if unit.side and weight:
            verdicts = cells_of_unit(scene, unit.id, cells, rule.counts, rule.share)
            noted = scene.take_doubts()
            for cell, verdict in verdicts.items():
                tallies[cell][unit.side].add(weight, verdict)
                doubts[cell] += noted if verdict == "too_close" else ()
    return [
        _judged(scene, rule, cell, cell, _claims(rule, tallies[cell]), tallies[cell], doubts[cell]).but(
            shapes=drawn("zone", shapely.box(*bounds))
        )
        for cell, bounds in cells.items()
    ]


def _holding(scene: Scene, rule: ControlRule, objective: Objective) -> Holding:
    if settled := _settled(scene, rule, objective):
        return settled
    if objective.edge and rule.edge:
        rule = rule.but(counts=rule.edge.counts, within=rule.edge.within)
    piece = terrain_of(scene, rule, objective)
    tallies = {side: Tally() for side in scene.sides}
    doubts: list[Doubt] = []
    counted: list[str] = []
    for unit, near in _units_near(scene, rule, objective, piece).items():
        side = scene.units[unit].side
        verdicts = {model.id: in_control_range(scene, rule, model, objective, piece) for model in near}
        if rule.one_for_each_unit and set(verdicts.values()) != {"no"}:
            contests = _contests(scene, rule, unit, objective)
            verdicts = {name: every([verdict, contests]) for name, verdict in verdicts.items()}
        weighed: list[tuple[list[Miniature], Verdict]] = [([model], verdicts[model.id]) for model in near]
        if rule.counts != "any" or rule.weight == "points":
            members = scene.standing(unit)
            weighed = [(members, unit_counts([verdicts.get(m.id, "no") for m in members], rule.counts, rule.share))]
        in_doubt = False
        for models, verdict in weighed:
            if side and (weight := _weight(scene, rule, unit, models)):
                tallies[side].add(weight, verdict)
                counted += ids_of(models) if verdict == "yes" else ()
                in_doubt |= verdict == "too_close"
        doubts += scene.take_doubts(in_doubt)

    claims = _claims(rule, tallies)
    note: Text | None = None
    if rule.exclusion is not None:
        claims, note = _unopposed(scene, rule.exclusion, objective, claims)
        doubts += scene.take_doubts()
    if rule.securing and (keeper := objective.secured_by):
        claims[keeper] = opposite(some(claim for side, claim in claims.items() if side != keeper))
        note = say("secured", "sécurisé") if claims[keeper] == "yes" else note
    shapes = drawn("zone", scene.footprint(piece)) if piece else scene.base(objective).drawn("zone", rule.within)
    judged = _judged(scene, rule, objective.id, objective.label, claims, tallies, doubts, note)
    return judged.but(models=tuple(counted), shapes=shapes)


def _settled(scene: Scene, rule: ControlRule, objective: Objective) -> Holding | None:
    """An objective that needs no measuring, being destroyed or carried."""
    carrier = next((m for m in scene.on_table if m.carrying == objective.id), None) if rule.carrier_holds else None
    if objective.destroyed:
        holder, reason = None, say("{o}: gone.", "{o} : disparu.", o=objective)
    elif carrier:
        holder, reason = carrier.side, say("{o}: carried by {m}.", "{o} : porté par {m}.", o=objective, m=carrier)
    else:
        return None
    claims = {side: verdict_of(side == holder) for side in scene.sides}
    return Holding(id=objective.id, holder=holder, claims=claims, weights={}, reason=reason)


def _contests(scene: Scene, rule: ControlRule, unit: str, objective: Objective) -> Verdict:
    """Whether this is the objective that a unit contests. In range of several, its player picks one."""
    models = scene.standing(unit)
    reached = {
        other.id: other.label
        for other, piece in ((o, terrain_of(scene, rule, o)) for o in scene.objectives)
        if any(in_control_range(scene, rule, model, other, piece) != "no" for model in models)
    }
    if len(reached) < 2:
        return "yes"
    question = say("Which objective does {u} contest?", "Quel objectif {u} conteste-t-elle ?", u=scene.unit_name(unit))
    chosen = scene.ruling(f"contests|{unit}", models, question, choices_of(reached))
    return verdict_of(chosen == objective.id, chosen is None)


def _units_near(
    scene: Scene, rule: ControlRule, objective: Objective, piece: Terrain | None
) -> dict[str, list[Miniature]]:
    units = defaultdict(list)
    for model in scene.around_shape(scene.footprint(piece)) if piece else scene.near(objective, rule.within):
        units[model.unit_id].append(model)
    return units


def in_control_range(
    scene: Scene, rule: ControlRule, model: Miniature, objective: Objective, piece: Terrain | None
) -> Verdict:
    wholly = rule.counts == "wholly"
    if piece:
        part: Part = "wholly" if wholly else "centre" if rule.in_terrain == "centre" else "base"
        return in_terrain(scene, model, piece, part)
    verdict = scene.within(model, objective, rule.within, up=rule.up, wholly=wholly)
    return "no" if verdict != "no" and rule.visible and not look(scene, model, objective).visible else verdict


def _weight(scene: Scene, rule: ControlRule, unit: str, models: list[Miniature]) -> float:
    if rule.weight == "points":
        return unit_worth(scene, unit, rule.non_scoring) if models else 0
    if rule.weight == "oc":
        return sum(model.oc for model in models if not model.battle_shocked)
    return len(models)


def unit_worth(scene: Scene, unit: str, non_scoring: float) -> float:
    return (scene.units[unit].points or 0) * (1 if scene.units[unit].scoring else non_scoring)


def _claims(rule: ControlRule, tallies: Mapping[str, Tally]) -> dict[str, Verdict]:
    if rule.weight != "presence":
        return leads(tallies, rule.lead)
    present = {side: verdict_of(tally.least, tally.most) for side, tally in tallies.items()}
    return {
        side: every([here, opposite(some(there for other, there in present.items() if other != side))])
        for side, here in present.items()
    }


def _unopposed(
    scene: Scene, radius: float, objective: Objective, claims: dict[str, Verdict]
) -> tuple[dict[str, Verdict], Text | None]:
    """Strike out the claims of sides that have an enemy within the radius."""
    note = None
    for side in [side for side, claim in claims.items() if claim != "no"]:
        enemies = [model for model in scene.near(objective, radius) if model.side not in (side, None)]
        threatened = some(scene.within(enemy, objective, radius) for enemy in enemies)
        claims[side] = every([claims[side], opposite(threatened)])
        if threatened == "yes":
            note = say("an enemy is within {r}", "un ennemi est à {r} ou moins", r=length(radius))
    return claims, note


def _judged(
    scene: Scene,
    rule: ControlRule,
    name: str,
    label: str,
    claims: dict[str, Verdict],
    tallies: Mapping[str, Tally],
    doubts: Iterable[Doubt],
    note: Text | None = None,
) -> Holding:
    holder = sure_leader(claims)
    if holder == TOO_CLOSE:
        who = say("too close to call", "trop juste pour trancher")
    else:
        who = as_text(scene.state.side_name(holder)) if holder else say("nobody", "personne")
    counts = [joined([scene.state.side_name(side), tally.text]) for side, tally in tallies.items() if tally.most]
    details = [joined([_MEASURES[rule.weight], joined(counts, ", ")])] if counts else []
    if counts and rule.lead > 1:
        details.append(say("a lead of {n} holds", "il faut {n} d'avance", n=rule.lead))
    details += [note] if note else []
    return Holding(
        id=name,
        holder=holder,
        claims=claims,
        weights={side: tally.least for side, tally in tallies.items()},
        reason=titled(label, bracketed(who, details and joined(details, "; "))) + ".",
        doubts=distinct(doubts) if holder == TOO_CLOSE else (),
    )


_MEASURES = {"presence": say("models:", "figurines :"), "oc": say("OC:", "CO :"), "points": say("points:", "points :")}
