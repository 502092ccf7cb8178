"""A crowded square of table as a tilted camera photographs it, with the truth, for measuring the detector."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from models.sim.camera import SimCamera, overhead_camera
from models.sim.crowded import SIDE_IN, crowded_scene, render_scene
from models.sim.decoys import print_objective_mat
from models.sim.hard import hard_scene
from models.sim.mats import printed_mat
from models.sim.render import Lighting, Window
from models.sim.shapes import Array
from models.sim.truth import layout_state, model_state

_BORDER_IN = 4
_FIRST_SEED = 1 << 40  # no training scene has a seed this high


@dataclass(frozen=True)
class HeldOut:
    camera: SimCamera
    empty: Array
    terrain: Array
    game: Array
    truth: dict[str, Any]  # a table state whose models also have `visible`, from 0 to 1


def held_out(number: int, px_per_in: float, tilt_deg: float, hard: bool = False) -> HeldOut:
    """`px_per_in` is about 21 for 1080p over a 60 x 44 table, and 42 for 4K. `hard` adds trays, monsters and decoys."""
    rng = np.random.default_rng(_FIRST_SEED + number)
    scene, side_px = hard_scene(rng)[0] if hard else crowded_scene(rng), round(SIDE_IN * px_per_in / 0.85)
    camera = overhead_camera((SIDE_IN, SIDE_IN), (side_px, side_px), tilt_deg, wide_angle=False)
    scale = round(px_per_in * 1.3)
    window = Window((-_BORDER_IN, -_BORDER_IN), ((SIDE_IN + 2 * _BORDER_IN) * scale,) * 2, scale)
    shown = render_scene(scene, camera.position_in, Lighting.random(rng), window)
    mat = printed_mat(rng, (SIDE_IN * scale,) * 2, scale)
    if hard:
        print_objective_mat(mat, rng, scale)
    border = _BORDER_IN * scale
    ground = cv2.copyMakeBorder(mat, border, border, border, border, cv2.BORDER_CONSTANT, value=(60, 85, 120))
    across, down = window.pixels(*camera.plane_in((side_px, side_px)).transpose(2, 0, 1))

    def photographed(plane: Array) -> Array:
        seen = cv2.remap(plane, across, down, cv2.INTER_LINEAR) * rng.uniform(0.85, 1.1)
        noisy = (seen + rng.normal(0, 2, seen.shape)).clip(0, 255).astype(np.uint8)
        return np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)
        )

    models = [
        model_state(thing, camera) | {"id": f"m{index}", "visible": visible}
        for index, (thing, visible) in enumerate(shown.things)
        if thing.kind != "disc"
    ]
    empty, terrain, game = map(photographed, (ground, shown.terrain.over(ground), shown.game.over(ground)))
    return HeldOut(camera, empty, terrain, game, layout_state(scene) | {"models": models})
