"""What is really on a simulated table, in the form of a table state."""

import math
from typing import Any

import numpy as np

from models.bases import MM_PER_IN
from models.sim.camera import SimCamera
from models.sim.scene import SimScene, Standing

# Where a player would click to calibrate, as shares of the table's width and depth.
CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
EDGE_POINTS = np.array([point for t in (0.25, 0.5, 0.75) for point in ((t, 0), (1, t), (t, 1), (0, t))])


def model_state(model: Standing, camera: SimCamera) -> dict[str, Any]:
    state: dict[str, Any] = dict(zip("xyz", model.at_in.tolist(), strict=True))
    state["px"] = camera.pixels(model.at_in[None])[0].tolist()
    long_mm, short_mm = (round(float(side) * MM_PER_IN, 1) for side in model.size_in)
    if model.kind == "hull":
        return state | {"hull": model.outline_in().tolist()}
    if model.kind == "rectangle":
        angle = math.degrees(model.angle_rad) % 180
        return state | {"base_mm": [long_mm, short_mm], "base_shape": "rectangle", "angle": angle}
    if model.kind == "lying":
        state["status"] = "knocked_down"
    if long_mm == short_mm:
        return state | {"base_mm": [long_mm]}
    return state | {"base_mm": [long_mm, short_mm], "angle": math.degrees(model.angle_rad) % 180}


def layout_state(scene: SimScene) -> dict[str, Any]:
    terrain = [
        {
            "id": f"t{number}",
            "kind": piece.kind,
            "footprint": piece.footprint_in.tolist(),
            "plate": piece.plate,
            "height": float(piece.kit.mesh().corners[..., 2].max()),
            "floors": [{"height": height, "outline": outline.tolist()} for height, outline in piece.floors],
        }
        for number, piece in enumerate(scene.pieces, 1)
    ]
    objectives = [
        {"id": f"o{number}", "x": x, "y": y, "diameter_mm": round(float(marker.size_in[0]) * MM_PER_IN)}
        for number, marker in enumerate(scene.markers, 1)
        for x, y in [marker.at_in[:2].tolist()]
    ]
    return {
        "table": dict(zip(("width", "depth"), scene.size_in, strict=True)),
        "terrain": terrain,
        "objectives": objectives,
    }
