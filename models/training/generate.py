"""Rendering training scenes: crowded squares of table, stored in layers so that any mat can go under them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.sim import squads
from models.sim.crowded import ARM, SIDE_IN, Shown, crowded_scene, render_scene
from models.sim.decoys import print_objective_mat
from models.sim.hard import hard_scene
from models.sim.kit import turn
from models.sim.mats import printed_mat
from models.sim.paint import Rng
from models.sim.render import Lighting, Window, on_plane
from models.sim.scene import SimScene, Standing
from models.sim.shapes import Array
from models.training.dice import scatter_dice
from models.training.store import TrainingError

PX_PER_IN = 40
_PLAIN_SHARE = 0.12
WINDOW = Window((0, 0), (SIDE_IN * PX_PER_IN,) * 2, PX_PER_IN)


def _camera_in(rng: Rng) -> tuple[float, float, float]:
    low, high = ((0, 0.55), (0.5, 1.05), (1.0, 1.8))[rng.choice(3, p=[0.46, 0.33, 0.21])]
    height = rng.uniform(36, 80)
    x, y = (SIDE_IN / 2 + turn(rng.uniform(0, 7))[:2, 0] * rng.uniform(low, high) * height).tolist()
    return x, y, height


def _label(thing: Standing, visible: float, camera_in: tuple[float, float, float]) -> dict[str, Any]:
    nearer = camera_in[2] / (camera_in[2] - thing.at_in[2])
    return {
        "kind": thing.kind,
        "at_in": on_plane(thing.at_in, camera_in).tolist(),
        "size_in": [float(side * nearer) for side in thing.size_in],
        "angle_rad": thing.angle_rad,
        "visible": visible,
    }


def read_textures(folder: Path) -> list[Array]:
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and path.stat().st_size]
    photos = [
        photo for path in files if (photo := cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)) is not None
    ]
    if not photos:
        raise TrainingError(f"{folder} has no pictures in it")
    return photos


def generate_scene(seed: int, folder: Path, photos: Sequence[Array], dice: Sequence[Array] = ()) -> None:
    """Write one scene. Its labels are where things appear on the table's plane."""
    rng = np.random.default_rng(seed)
    scene, decoys_in = (crowded_scene(rng), []) if rng.random() < _PLAIN_SHARE else hard_scene(rng)
    camera_in, lighting = _camera_in(rng), Lighting.random(rng)
    shown = render_scene(scene, camera_in, lighting, WINDOW)
    if dice:
        decoys_in += scatter_dice(rng, shown.game, dice, PX_PER_IN)
    labels = _labels(scene, shown, camera_in) | {"decoys_in": [at.tolist() for at in decoys_in]}
    _write(rng, folder / str(seed), shown, (shown.game.owner == ARM) * np.uint8(255), labels, photos)


def generate_squads(seed: int, folder: Path, photos: Sequence[Array]) -> None:
    """Write one scene of squads. Its mask numbers the things. The camera is low, so each copy leans its own way."""
    rng = np.random.default_rng([seed, 1])
    scene, height_in = squads.squad_scene(rng), rng.uniform(14, 22)
    camera_in = squads.SIDE_IN / 2, squads.SIDE_IN / 2 + rng.uniform(0.1, 0.7) * height_in, height_in
    window = Window((0, 0), (squads.SIDE_IN * PX_PER_IN,) * 2, PX_PER_IN)
    shown = render_scene(scene, camera_in, Lighting.random(rng), window)
    labels, kits = _labels(scene, shown, camera_in), [thing.kit for thing, _ in shown.things]
    for label, kit in zip(labels["things"], kits, strict=True):
        label["individual"] = kits.index(kit)
    _write(rng, folder / str(seed), shown, shown.game.owner.astype(np.uint8), labels, photos)


def _labels(scene: SimScene, shown: Shown, camera_in: tuple[float, float, float]) -> dict[str, Any]:
    return {
        "version": 1,
        "px_per_in": PX_PER_IN,
        "camera_in": camera_in,
        "things": [_label(thing, visible, camera_in) for thing, visible in shown.things],
        "terrain": [{"kind": piece.kind, "footprint_in": piece.footprint_in.tolist()} for piece in scene.pieces],
    }


def _write(rng: Rng, stem: Path, shown: Shown, mask: Array, labels: dict[str, Any], photos: Sequence[Array]) -> None:
    mat = printed_mat(rng, WINDOW.size_px, PX_PER_IN, photos)
    for _ in range(rng.integers(3)):
        print_objective_mat(mat, rng, PX_PER_IN)
    cv2.imencode(".jpg", mat, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tofile(f"{stem}-mat.jpg")
    ground = np.dstack([shown.game.light, shown.terrain.light, mask])
    for name, picture in (("game", shown.game.things), ("terrain", shown.terrain.things), ("ground", ground)):
        cv2.imencode(".png", picture)[1].tofile(f"{stem}-{name}.png")
    # The labels go last: a scene that has them is whole.
    stem.with_suffix(".json").write_text(json.dumps(labels))
