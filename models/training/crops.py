"""Training examples for the miniature network: a view, and what each cell should say about it."""

import math
from typing import Any

import cv2
import numpy as np

from models import channels as ch
from models.sim.kit import turn
from models.sim.paint import Rng
from models.sim.shapes import Array
from models.training.store import Stored
from models.training.views import Cut, any_turn, log_uniform, photograph

SIDE_PX = 160
CELLS = SIDE_PX // ch.STRIDE_PX
_CELL_PX = np.stack(np.meshgrid(*[np.arange(CELLS) * ch.STRIDE_PX + (ch.STRIDE_PX - 1) / 2] * 2), 2).astype(np.float32)
# Rows of the weights: how much each cell counts for the two heat maps, and for the measurements.
HEAT, DISC_HEAT, MEASURE = range(3)
_TRAY_IN = 2.8
# A tray is one piece, but its ranks look like any crowd: punishing finds on them hard would lose real crowds.
_RANKS_WEIGHT = 0.3


def lean_at(labels: dict[str, Any], points_in: Array) -> Array:
    *foot, height = labels["camera_in"]
    return np.asarray((points_in - foot) / height)


def steepness(stored: Stored) -> float:
    """The lean at the middle of a scene: 0 seen from straight above, 1 from 45 degrees."""
    return math.hypot(*lean_at(stored.labels, np.array(stored.game.shape[1::-1]) / stored.px_per_in / 2))


def _choose_cut(rng: Rng, stored: Stored, rectified: bool) -> tuple[Cut, float]:
    size_in = np.array(stored.game.shape[1::-1]) / stored.px_per_in
    scale, centre = log_uniform(rng, 20, 42), rng.uniform(0, size_in)
    models = [thing for thing in stored.labels["things"] if thing["kind"] != "disc"]
    large = [thing for thing in models if thing["size_in"][0] > 1.8]
    draw = rng.random()
    if draw < 0.27 and large:
        thing = large[rng.integers(len(large))]
        scale = min(log_uniform(rng, 36, 84) / math.sqrt(math.prod(thing["size_in"])), 34)
        centre = rng.normal(thing["at_in"], 20 / scale)
    elif draw < 0.3:
        scale = log_uniform(rng, 12, 20)
    elif draw < 0.42 and (decoys := stored.labels.get("decoys_in")):
        centre = rng.normal(decoys[rng.integers(len(decoys))], 1)
    elif draw < 0.85 and models:
        centre = rng.normal(models[rng.integers(len(models))]["at_in"], 1)
    border = np.minimum(0.45 * SIDE_PX / scale, size_in / 2)
    centre = centre.clip(border, size_in - border)
    if rectified:
        return Cut(centre, any_turn(rng) * scale, SIDE_PX), scale
    # As a photograph shows it: squashed along the lean, which at a low angle points up the picture.
    x, y = lean_at(stored.labels, centre)
    upright = np.diag([rng.choice([-1, 1]), 1 / math.hypot(1, x, y)]) @ turn(-math.pi / 2 - math.atan2(y, x))[:2, :2]
    spin = rng.uniform(0, 7) if math.hypot(x, y) < 0.65 and rng.random() < 0.6 else rng.normal(0, 0.25)
    return Cut(centre, turn(spin)[:2, :2] @ upright * scale * 1.1, SIDE_PX), scale


def _targets(stored: Stored, cut: Cut) -> tuple[Array, Array]:
    target, weight = np.zeros((ch.CHANNELS, CELLS, CELLS), np.float32), np.ones((3, CELLS, CELLS), np.float32)
    weight[MEASURE] = 0
    claim, unsure = np.zeros((CELLS, CELLS), np.float32), np.zeros((2, CELLS, CELLS), bool)
    things = stored.labels["things"]
    centres = cut.pixels(np.array([thing["at_in"] for thing in things]).reshape(-1, 2))
    for index in np.flatnonzero((np.abs(centres - SIDE_PX / 2) < SIDE_PX / 2 + 20).all(1)):
        thing, centre = things[index], centres[index]
        if thing["visible"] < 0.04:
            continue
        half_sides_px = cut.px_from_in @ turn(thing["angle_rad"])[:2, :2] * thing["size_in"] / 2
        axes, (long, short), _ = np.linalg.svd(half_sides_px)
        radius, offset = math.sqrt(long * short), centre.astype(np.float32) - _CELL_PX
        spread = max(2.8, 0.24 * radius)
        bump = np.exp(-(offset[..., 0] ** 2 + offset[..., 1] ** 2) / np.float32(2 * spread**2))
        heat = ch.DISC if thing["kind"] == "disc" else ch.MINIATURE
        inside = (np.abs(centre - SIDE_PX / 2) < SIDE_PX / 2 - 0.35 * radius).all()
        due = thing["visible"] >= 0.22 and inside and ch.RADIUS_RANGE_PX[0] < radius < ch.RADIUS_RANGE_PX[1]
        if thing["kind"] == "rectangle" and thing["size_in"][0] > _TRAY_IN:
            on_tray = (np.abs(offset @ np.linalg.inv(half_sides_px).T) < 1).all(2)
            weight[HEAT][on_tray & (target[ch.MINIATURE] < 0.1)] = _RANKS_WEIGHT * due
        if not due:
            unsure[heat] |= bump > 0.03
            continue
        np.maximum(target[heat], np.minimum(1.35 * bump, 1), out=target[heat])
        weight[heat][bump > 0.05] = max(0.3, 2.8 / spread)
        mine = (bump > 0.25) & (bump > claim)
        claim[mine] = bump[mine]
        weight[MEASURE][mine] = bump[mine] / (bump[mine].sum() + 1e-6) * (0.3 if heat == ch.DISC else 1)
        target[ch.OFFSET_X : ch.OFFSET_Y + 1, mine] = offset[mine].T / ch.STRIDE_PX
        code = ch.ellipse_code(long, short, math.atan2(axes[1, 0], axes[0, 0]))
        target[ch.LOG_RADIUS : ch.OVAL_SIN + 1, mine] = np.array(code)[:, None]
        target[ch.HULL][mine], target[ch.LYING][mine] = thing["kind"] == "hull", thing["kind"] == "lying"
        cornered = thing["kind"] in ("rectangle", "hull")
        target[ch.RECTANGLE][mine] = thing["kind"] == "rectangle"
        target[ch.OVAL][mine] = not cornered and thing["size_in"][0] > 1.1 * thing["size_in"][1]
    weight[:2][unsure & (target[:2] < 0.1)] = 0
    if stored.photographed:  # players do not label tokens
        weight[DISC_HEAT] = 0
    target[ch.HAND] = cut.resized(CELLS).take(stored.ground, stored.px_per_in)[..., 2] / 255
    return target, weight


def lean_hints(rng: Rng, stored: Stored, cut: Cut, cells: int, has_reference: bool) -> Array:
    """(4, cells, cells): whether there is a reference, the lean across and down, and that the lean is known."""
    corners = cut.inches(np.array([[[0.25, 0.25], [0.75, 0.25]], [[0.25, 0.75], [0.75, 0.75]]]) * cut.side_px)
    lean = lean_at(stored.labels, corners) @ cut.px_from_in.T / math.sqrt(abs(np.linalg.det(cut.px_from_in)))
    doubt = rng.choice([0.02, 0.2], p=[0.8, 0.2])  # a calibration without a taped height only guesses the lean
    lean = lean * np.exp(rng.normal(0, 1.5 * doubt)) + rng.normal(0, doubt / 2, 2)
    hints = np.ones((4, cells, cells), np.float32)
    hints[0], hints[1:3] = has_reference, cv2.resize(lean.astype(np.float32), (cells, cells)).transpose(2, 0, 1)
    return hints


def miniature_example(rng: Rng, stored: Stored, other: Stored) -> tuple[Array, ...]:
    """Picture, reference, hints, targets and weights."""
    steep = steepness(stored)
    rectified = stored.photographed or rng.random() > float(np.interp(steep, (0.5, 1, 1.25), (0.2, 0.65, 0.95)))
    cut, scale = _choose_cut(rng, stored, rectified)
    reference = ("terrain", "empty", None)[rng.choice(3, p=[0.42, 0.1, 0.48])] if rectified else None
    source_px = round(SIDE_PX * np.clip(log_uniform(rng, 14.5 if rectified else 22, 52) / scale, 0.45, 1.0))
    picture, before = photograph(rng, stored, other, cut, source_px, reference)
    hints = lean_hints(rng, stored, cut, CELLS, before is not picture) * rectified
    return picture, before, hints, *_targets(stored, cut)
