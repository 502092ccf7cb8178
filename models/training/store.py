"""Reading generated scenes and players' labelled samples into one form."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.sim.render import FULL_LIGHT
from models.sim.shapes import Array

SAMPLE_VERSION = 1


class TrainingError(ValueError):
    """Bad input to a training command."""


@dataclass(frozen=True)
class Stored:
    game: Array  # as `Layer.things`
    terrain: Array | None
    ground: Array  # the light with the game, the light with the terrain, and a mask of arms or, in squads, of things
    mat: Array
    labels: dict[str, Any]
    px_per_in: float
    photographed: bool = False


def _decode(data: bytes) -> Array:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    if picture is None:
        raise ValueError("a picture in it is damaged")
    return picture


def _read_sample(path: Path) -> Stored:
    with zipfile.ZipFile(path) as archive:
        labels = json.loads(archive.read("labels.json"))
        if labels["version"] > SAMPLE_VERSION:
            raise ValueError("a newer Tapeless wrote it")
        game, terrain = (
            cv2.cvtColor(_decode(archive.read(name)), cv2.COLOR_BGR2BGRA) if name in archive.namelist() else None
            for name in ("table.jpg", "reference.jpg")
        )
    if game is None:
        raise ValueError("it has no table.jpg")
    ground = np.full((*game.shape[:2], 3), (FULL_LIGHT, FULL_LIGHT, 0), np.uint8)
    return Stored(game, terrain, ground, game[..., :3].copy(), labels, labels["px_per_in"], photographed=True)


def read_stored(path: Path) -> Stored:
    """Read a scene, given its labels file, or a sample's zip file."""
    try:
        if path.suffix.lower() == ".zip":
            return _read_sample(path)
        labels = json.loads(path.read_bytes())
        game, terrain, ground, mat = (
            _decode(path.with_name(f"{path.stem}-{name}").read_bytes())
            for name in ("game.png", "terrain.png", "ground.png", "mat.jpg")
        )
        return Stored(game, terrain, ground, mat, labels, labels.get("px_per_in", 40))
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise TrainingError(f"{path} cannot be trained on: {error}") from error


def list_stored(folder: Path, suffix: str) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == suffix)
    if not paths:
        raise TrainingError(f"{folder} has no {suffix} files to train on")
    return paths
