"""The checks before a game: armies, deployment, reserves, objectives and the spacing of terrain."""

import itertools
from collections.abc import Iterator
from typing import Literal

from rules_core.geometry import Geometry, drawn, farthest_gap, gap_between, gap_to, overhang, polygon
from rules_core.landmarks import table_centre
from rules_core.questions.layout import objective_problems, terrain_problems
from rules_core.questions.placement import placement_problems
from rules_core.questions.problems import Checked, Problem, fault, misplaced, report
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.setting_up import default_sides, zone_of
from rules_core.state import Miniature, Side, TableState
from rules_core.text import length, say


def checks(
    state: TableState, rules: RuleSet, only: Literal["armies", "deployment", "objectives", "terrain"] | None = None
) -> Checked:
    """Whether the table is ready for a game, naming each thing that is wrong and by how much."""
    scene = Scene(state, rules)
    parts = {
        "armies": _armies,
        "deployment": _deployment,
        "objectives": objective_problems,
        "terrain": terrain_problems,
    }
    problems = (problem for name, check in parts.items() if only in (None, name) for problem in check(scene))
    return report(problems, say("The set-up is legal.", "La mise en place est conforme."))


def _armies(scene: Scene) -> Iterator[Problem]:
    for side in default_sides(scene.state, scene.rules):
        if not any(model.status != "reserve" for model in scene.army(side.id)):
            reason = say(
                "{s} has no models on the table.",
                "{s} n'a aucune figurine sur la table.",
                s=scene.state.side_name(side.id),
            )
            yield fault("deployment", side, reason)


def _deployment(scene: Scene) -> Iterator[Problem]:
    for side in default_sides(scene.state, scene.rules):
        zone = zone_of(side) if side.zones else None
        for model in scene.deployed(side.id):
            yield from itertools.islice(_out_of_zone(scene, side, zone, model), 1)
            yield from placement_problems(scene, model)
        yield from _empty_zones(scene, side)
        yield from _reserves(scene, side)
    for model in scene.deployed(None):
        yield fault("deployment", model, say("{m} has no side.", "{m} n'a pas de camp.", m=model))


def _out_of_zone(scene: Scene, side: Side, zone: Geometry | None, model: Miniature) -> Iterator[Problem]:
    rule, base, centre = scene.rules.mission.deployment, scene.base(model), scene.base(table_centre(scene))
    faults = []
    if rule.zones == "centre" and side.role == "defender":
        what = say(
            "{m} is beyond {r} of the centre",
            "{m} sort des {r} autour du centre",
            m=model,
            r=length(rule.defender_within),
        )
        faults.append((farthest_gap(base, centre) - rule.defender_within, what, False))
    elif rule.clear_of_centre:
        what = say(
            "{m} is inside {r} of the centre",
            "{m} empiète sur les {r} autour du centre",
            m=model,
            r=length(rule.clear_of_centre),
        )
        faults.append((rule.clear_of_centre - gap_between(base, centre).inches, what, True))
    if zone is not None:
        faults.append((overhang(zone, base), say("{m} is outside its zone", "{m} sort de sa zone", m=model), False))
    for inches, what, strict in sorted(faults, key=lambda each: -each[0]):
        yield from misplaced(scene, "deployment", model, inches, what, strict=strict)


def _empty_zones(scene: Scene, side: Side) -> Iterator[Problem]:
    bases = [scene.base(model) for model in scene.deployed(side.id)]
    for zone in map(polygon, side.zones) if bases and scene.rules.mission.deployment.unit_in_each_zone else ():
        if all(gap_to(zone, base) > 0 for base in bases):
            reason = say(
                "{s} needs a unit in each of its zones.",
                "{s} doit avoir une unité dans chacune de ses zones.",
                s=scene.state.side_name(side.id),
            )
            yield Problem(check="deployment", ids=(side.id,), reason=reason, shapes=drawn("fault", zone))


def _reserves(scene: Scene, side: Side) -> Iterator[Problem]:
    rule, name = scene.rules.mission.deployment, scene.state.side_name(side.id)
    team = scene.army(side.id)
    held = [model for model in team if model.status == "reserve"]

    def problem(en: str, fr: str, **numbers: float) -> Problem:
        return fault("reserves", side, say(en, fr, s=name, **numbers))

    if rule.half_in_reserve in ("everybody", side.role) and abs(2 * len(held) - len(team)) > 1:
        yield problem(
            "{s} must keep half in reserve, not {n} of {of}.",
            "{s} doit garder la moitié en réserve, et non {n} sur {of}.",
            n=len(held),
            of=len(team),
        )
    if team and (units := len({model.unit_id for model in held})) < rule.fewest_units_in_reserve:
        yield problem(
            "{s} must keep {least} units in reserve, not {n}.",
            "{s} doit garder {least} unités en réserve, et non {n}.",
            least=rule.fewest_units_in_reserve,
            n=units,
        )
    if scene.rules.reserves.at_most_half:
        waiting, deployed = (
            {scene.units[m.unit_id].formation or m.unit_id for m in team if (m.status == "reserve") == in_reserve}
            for in_reserve in (True, False)
        )
        if len(waiting - deployed) > len(deployed):
            yield problem(
                "{s} has {n} formations in reserve and only {of} deployed.",
                "{s} a {n} formations en réserve pour {of} déployées.",
                n=len(waiting - deployed),
                of=len(deployed),
            )
