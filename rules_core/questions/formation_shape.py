"""Whether a formation's unit centres make a column, a line or a wedge."""

import math
from typing import Literal

import numpy as np

from rules_core.answer import EPSILON_IN
from rules_core.geometry import Array
from rules_core.rulebook.rule_set import Formations
from rules_core.scene import Scene
from rules_core.setting_up import zones_of
from rules_core.text import say

FormationShape = Literal["column", "line", "wedge"]

NARROWEST_ARM_DEGREES = 5
BENEFITS = {
    "column": say("It is a column: double move.", "C'est une colonne : mouvement doublé."),
    "line": say("It is a line: vehicles snap-fire on 5+.", "C'est une ligne : les véhicules tirent au jugé sur 5+."),
    "wedge": say(
        "It is a wedge: vehicles re-roll 1s to hit.", "C'est une pointe : les véhicules relancent les 1 pour toucher."
    ),
}


def shape_of(scene: Scene, rule: Formations, units: list[str]) -> FormationShape | None:
    centres = np.array([np.mean([model.xy for model in scene.standing(unit)], axis=0) for unit in units])
    ahead = _towards_enemy(scene, rule, scene.units[units[0]].side, centres.mean(axis=0))
    if ahead is None:
        return None
    centres = centres - centres.mean(axis=0)
    axis, off_line = _best_line(centres)
    if off_line <= rule.slack + EPSILON_IN:
        degrees = abs((math.degrees(axis - ahead) + 90) % 180 - 90)
        if degrees <= rule.degrees + 1e-6:
            return "column"
        return "line" if degrees >= 90 - rule.degrees - 1e-6 else None
    ways = (ahead, ahead + math.pi) if rule.wedge_points == "either-way" else (ahead,)
    is_wedge = len(units) >= rule.wedge_units and any(_is_wedge(centres, way, rule) for way in ways)
    return "wedge" if is_wedge else None


def _towards_enemy(scene: Scene, rule: Formations, side: str | None, centre: Array) -> float | None:
    zones = {name: np.array(zone.centroid.coords[0]) for name, zone in zones_of(scene.state.sides).items()}
    theirs = [middle for name, middle in zones.items() if name != side]
    enemies = [model.xy for model in scene.on_table if model.side not in (side, None)]
    if theirs and (rule.enemy_is == "zone" or not enemies):
        dx, dy = np.mean(theirs, axis=0) - zones.get(side or "", centre)
    elif enemies:
        dx, dy = np.mean(enemies, axis=0) - centre
    else:
        return None
    return math.atan2(dy, dx)


def _best_line(points: Array) -> tuple[float, float]:
    """The direction of the line that fits the points, and how far they stray from it at worst."""
    along, across = np.linalg.svd(points - points.mean(axis=0))[2]
    return math.atan2(along[1], along[0]), float(np.ptp(points @ across)) / 2


def _is_wedge(centres: Array, direction: float, rule: Formations) -> bool:
    """Two straight arms that open evenly from a tip, which is the foremost unit or lies between the foremost two."""
    back = -centres @ (math.cos(direction), math.sin(direction))
    sideways = centres @ (-math.sin(direction), math.cos(direction))
    leaders = sideways[np.argsort(back)]
    for tip in (leaders[0], leaders[:2].mean()):
        arms = [np.column_stack([back, out])[out >= 0] for out in (sideways - tip, tip - sideways)]
        if min(map(len, arms)) < 2:
            continue
        (left, off_left), (right, off_right) = map(_best_line, arms)
        left, right = (math.degrees(angle) % 180 for angle in (left, right))
        straight = max(off_left, off_right) <= rule.slack + EPSILON_IN
        opens = min(left, right) > NARROWEST_ARM_DEGREES and left + right < 180
        if straight and opens and abs(left - right) / 2 <= rule.degrees + 1e-6:
            return True
    return False
