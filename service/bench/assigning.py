"""How many gestures it takes to say which bases are which unit, on simulated deployments of 90 models."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from models.sim.battle import Battle
from rules_core import BASE_SIZES_MM, load_rules, parse_state
from rules_core.game import Game, play, start_game
from service.bench import Progress, Report
from service.setup.armies import Army, enlisted
from service.setup.membership import UnitAssignment, assigned
from service.setup.unit_proposals import ProposedSquad, proposed_squads

USUAL_S = 45.0
TARGET = 15
MISSED_SHARE, MISREAD_SHARE = 0.04, 0.15


@dataclass
class Effort:
    gestures: int = 0
    sure: int = 0
    sure_but_wrong: int = 0
    longest_s: float = 0


def deployed(seed: int, per_side: int = 45, careless: bool = False) -> tuple[Game, dict[str, str]]:
    """A game with both lists and nameless bases, and each base's true unit. A `careless` camera misses and misreads."""
    battle, rng = Battle(seed, per_side, turns=0), np.random.default_rng(seed)
    table = parse_state({key: battle.deployment[key] for key in ("table", "sides")})
    game = start_game(load_rules("40k-11e"), table, at=0)
    for side in "ab":
        units = [u for u in battle.units if u.side == side]
        listed = [{"name": u.name, "models": len(u.model_ids), "base_mm": u.sheet.base_mm} for u in units]
        game = play(game, enlisted(game.table, Army.model_validate({"side": side, "units": listed})), at=0)
    found: list[dict[str, Any]] = []
    truth = {}
    for index in rng.permutation(len(battle.deployment["models"])).tolist():
        model = battle.deployment["models"][index]
        if model.get("status") == "reserve" or (careless and rng.random() < MISSED_SHARE):
            continue
        base_mm = tuple(model["base_mm"])
        if careless and rng.random() < MISREAD_SHARE:
            others = (size for size in BASE_SIZES_MM if len(size) == len(base_mm) and size[0] != base_mm[0])
            base_mm = min(others, key=lambda size: abs(size[0] - model["base_mm"][0]))
        found.append({"id": f"m{len(found) + 1}", "x": model["x"], "y": model["y"], "base_mm": base_mm})
        truth[found[-1]["id"]] = model["unit"]
    return play(game, {"type": "edit", "models": found, "camera": True}, at=0), truth


def assign_all(game: Game, truth: dict[str, str]) -> Effort:
    """A player who knows the armies works through the page: a tap is one gesture, and a loop with its Assign two."""
    effort, members = Effort(), defaultdict(list)
    for name, unit in truth.items():
        members[unit].append(name)

    def is_right(choice: list[UnitAssignment]) -> bool:
        return all(truth[name] == each.unit for each in choice for name in each.models)

    def by_loop(squad: ProposedSquad) -> list[UnitAssignment]:
        unit = Counter(truth[name] for name in squad.models).most_common(1)[0][0]
        return [UnitAssignment(unit=unit, models=tuple(members[unit]))]

    while loose := [model.id for model in game.table.models if model.on_table and not model.unit]:
        started = time.process_time()
        squads = proposed_squads(game.table, game.rules)
        effort.longest_s = max(effort.longest_s, time.process_time() - started)
        if asked := next((squad for squad in squads if not squad.sure), None):
            answer, gestures = next(((c, 1) for c in asked.choices if is_right(c)), (by_loop(asked), 2))
        elif wrong := next((squad for squad in squads if not is_right(squad.choices[0])), None):
            answer, gestures = by_loop(wrong), 2
            effort.sure_but_wrong += 1
        elif squads:
            answer, gestures = [each for squad in squads for each in squad.choices[0]], 1
            effort.sure += len(squads)
        else:
            answer, gestures = [UnitAssignment(unit=truth[loose[0]], models=tuple(members[truth[loose[0]]]))], 2
        game = play(game, assigned(game, answer), at=0)
        effort.gestures += gestures
    return effort


def measure(seconds: float, progress: Progress) -> Report:
    games, report = max(1, round(seconds / 3)), {}
    for done, (name, careless) in enumerate((("exact", False), ("careless", True))):
        efforts, by_hand = [], []
        for seed in range(100, 100 + games):
            game, truth = deployed(seed, careless=careless)
            efforts.append(assign_all(game, truth))
            by_hand.append(2 * len(set(truth.values())) + 1)  # and one tap to change sides
            progress((done + len(efforts) / games) / 2)
        report[name] = {
            "games": games,
            "gestures": round(fmean(effort.gestures for effort in efforts), 1),
            "most_gestures": max(effort.gestures for effort in efforts),
            "under_target": sum(effort.gestures < TARGET for effort in efforts),
            "gestures_by_hand": round(fmean(by_hand), 1),
            "sure": sum(effort.sure + effort.sure_but_wrong for effort in efforts),
            "sure_but_wrong": sum(effort.sure_but_wrong for effort in efforts),
            "longest_s": round(max(effort.longest_s for effort in efforts), 2),
        }
    return report


def in_words(report: Report) -> list[str]:
    return [
        f"{name} camera: {each['gestures']} gestures (at most {each['most_gestures']}; under {TARGET} in "
        f"{each['under_target']} of {each['games']} games) against {each['gestures_by_hand']} by hand. "
        f"{each['sure_but_wrong']} of {each['sure']} sure units were wrong. Slowest proposal: {each['longest_s']} s."
        for name, each in report.items()
    ]
