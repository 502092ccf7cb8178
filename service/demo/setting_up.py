"""What the simulated players do before the first turn."""

import time
from typing import Any

from calibration import Calibration, fit_calibration
from models.sim import Battle, Footage, SimTable
from rules_core import load_rules, parse_state
from rules_core.game import Game, play, start_game
from service.live.jpegs import encode_setup_picture
from service.live.runtime import Runtime
from service.setup.layout import SIDES
from vision.pictures import Picture

BY_HAND_IN = 0.05  # how well a player places a base on the screen
_RULES = """
extends = "40k-10e"
default_mission = "demo"
turns.rounds = {rounds}

[missions.demo]
title = {{ en = "Demo", fr = "Démo" }}
summary.en = "5 points for each objective held at the end of your turn."
summary.fr = "5 points par objectif tenu à la fin de votre tour."
scoring.objectives = {{ at = "turn", each = 5 }}
"""


def calibrate(runtime: Runtime, view: Footage | SimTable, empty: Picture, terrain: Picture) -> Calibration:
    """Click the corners and edges to the nearest pixel, tape the camera's height, and keep both set-up pictures."""
    corners_px, edges_px, height_in = view.corners_px.round(), view.edge_points_px.round(), round(view.camera_height_in)
    fitted = fit_calibration(view.size_px, view.table_in, corners_px, edges_px, height_in)
    calibration = runtime.calibrate(fitted, terrain)
    runtime.save_setup_picture("empty", encode_setup_picture(empty, calibration))
    runtime.save_setup_picture("terrain", encode_setup_picture(terrain, calibration))
    return calibration


def placed_by_hand(model: dict[str, Any]) -> dict[str, Any]:
    place = {axis: round(round(model[axis] / BY_HAND_IN) * BY_HAND_IN, 2) for axis in "xy"}
    return place | {"z": model["z"], "angle": model["angle"], "sigma": BY_HAND_IN}


def begun_game(battle: Battle) -> Game:
    """The players have confirmed the terrain and their deployment, and tapped Start."""
    names = {
        model_id: f"{unit.name} {number}" if len(unit.model_ids) > 1 else unit.name
        for unit in battle.units
        for number, model_id in enumerate(unit.model_ids, start=1)
    }
    models = [model | placed_by_hand(model) | {"name": names[model["id"]]} for model in battle.deployment["models"]]
    sides = [side | named for side, named in zip(battle.layout["sides"], SIDES, strict=True)]
    rules = load_rules("demo.toml", read=lambda _: _RULES.format(rounds=battle.turns // 2))
    game = start_game(rules, parse_state(battle.deployment | {"sides": sides, "models": models}), at=time.time())
    game = play(game, {"type": "settings", "auto_score": True}, at=time.time())
    return play(game, {"type": "begin", "first": "a"}, at=time.time())
