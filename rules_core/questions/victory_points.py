"""The tournament's second result: the points of enemy units destroyed, and a bonus for where the rest stand."""

import shapely

from rules_core.answer import Doubt, Verdict, distinct, verdict_of
from rules_core.geometry import union
from rules_core.landmarks import table_centre
from rules_core.questions.control import region_holdings, unit_worth
from rules_core.regions import grid, inside, unit_counts
from rules_core.rulebook.mission import ControlRule, PointsVictory
from rules_core.scene import Scene
from rules_core.setting_up import default_sides, zone_of, zones_of
from rules_core.state import Side, survivors
from rules_core.tally import Tally

# A quarter is a deployment quarter if it holds this much of a zone, so a zone drawn a little over the line is not.
ZONE_SHARE_IN_HOME_QUARTER = 0.2
_OPPOSITE = {"q1": "q4", "q2": "q3", "q3": "q2", "q4": "q1"}


def victory_point_tallies(scene: Scene, rule: PointsVictory) -> tuple[dict[str, Tally], tuple[Doubt, ...]]:
    sides = default_sides(scene.state, scene.rules)
    tallies = {side: Tally() for side in scene.sides}
    doubts: list[Doubt] = []
    for unit in scene.units.values():
        if unit.side is None:
            continue
        if not survivors(scene.members[unit.id]):
            for side in set(tallies) - {unit.side}:
                tallies[side].add(unit.points or 0)
        elif worth := unit_worth(scene, unit.id, rule.non_scoring):
            verdict = _earns_bonus(scene, rule, unit.id, [side for side in sides if side.id != unit.side])
            tallies[unit.side].add(worth, verdict)
            doubts += scene.take_doubts(verdict == "too_close")
    if rule.bonus == "quarters":
        doubts += _add_quarters(scene, rule, sides, tallies)
    return tallies, distinct(doubts)


def _earns_bonus(scene: Scene, rule: PointsVictory, unit: str, enemies: list[Side]) -> Verdict:
    models = scene.standing(unit)
    if rule.bonus == "enemy-zone" and any(side.zones for side in enemies):
        zone = union(zone_of(side) for side in enemies)
        name = f"zone {'+'.join(side.id for side in enemies)}"
        return unit_counts([inside(scene, model, zone, name, "wholly") for model in models], "wholly")
    if rule.bonus == "centre":
        centre = table_centre(scene)
        return unit_counts([scene.within(model, centre, rule.centre_within, wholly=True) for model in models], "wholly")
    return verdict_of(rule.bonus == "survivors")


def _add_quarters(scene: Scene, rule: PointsVictory, sides: tuple[Side, ...], tallies: dict[str, Tally]) -> list[Doubt]:
    zones = zones_of(sides)
    cells = grid(scene.state.table, "quarters")
    by_lead = ControlRule(
        weight="points", lead=rule.quarter_lead, counts="majority", regions="quarters", non_scoring=rule.non_scoring
    )
    doubts: list[Doubt] = []
    homes = {
        side: {
            name
            for name, bounds in cells.items()
            if zone.intersection(shapely.box(*bounds)).area > ZONE_SHARE_IN_HOME_QUARTER * zone.area
        }
        for side, zone in zones.items()
    }
    for holding in region_holdings(scene, by_lead):
        for side, claim in holding.claims.items():
            own = homes.get(side, set())
            at_home = {
                "own-side": holding.id in own,
                "either-side": any(holding.id in quarters for quarters in homes.values()),
                "not-adjacent": holding.id in own or own == {_OPPOSITE[holding.id]},
            }[rule.home]
            tallies[side].add(rule.home_quarter if at_home else rule.other_quarter, claim)
        doubts += holding.doubts
    return doubts
