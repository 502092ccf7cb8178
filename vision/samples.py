"""Saving a frame with the players' corrections, as a sample that the detector can be fine-tuned on."""

import io
import json
import math
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np

from calibration import Calibration
from models.bases import MM_PER_IN
from vision.detection.alignment import aligned
from vision.detection.levels import Levels
from vision.detection.network import Array
from vision.detection.views import Plane, View
from vision.layout import Layout
from vision.pictures import encode_picture
from vision.sighting import Place

_VERSION = 1
_PX_PER_IN = 40


def _thing(model: Mapping[str, Any], levels: Levels) -> dict[str, Any]:
    if model.get("hull"):
        (x, y), size_in, degrees = cv2.minAreaRect(np.array(model["hull"], np.float32))
        kind = "hull"
    else:
        x, y, degrees = model["x"], model["y"], model.get("angle") or 0
        size_in = model["base_mm"][0] / MM_PER_IN, model["base_mm"][-1] / MM_PER_IN
        kind = "lying" if model.get("status") in ("knocked_down", "stunned") else "figure"
        if kind == "figure" and model.get("base_shape") == "rectangle":
            kind = "rectangle"
    z_in = model.get("z") or 0
    return {
        "kind": kind,
        "at_in": levels.appears_in(Place(x, y, z_in)).tolist(),
        "size_in": [side / levels.shrink(z_in) for side in size_in],
        "angle_rad": math.radians(degrees),
        # Training neither rewards nor punishes a detection on a model that is this little visible.
        "visible": 1.0 if model.get("presence", "seen") == "seen" else 0.1,
    }


def sample_zip(
    picture: Array, calibration: Calibration, models: Sequence[Mapping[str, Any]], reference: Array | None = None
) -> bytes:
    """`models` are a table state's. Only the table is kept, seen square on, and nothing of the room round it."""
    calibration = calibration.for_picture(picture)
    width, height = (16 * math.ceil(side * _PX_PER_IN / 16) for side in calibration.table_in)
    view = View(np.array([width, height]) / _PX_PER_IN / 2, (width, height), _PX_PER_IN)
    now, levels = Plane(picture, calibration.pixels_from_table), Levels(Layout(), calibration.camera_position_in)
    before = None if reference is None else aligned(reference, now, calibration.table_in)
    labels = {
        "version": _VERSION,
        "px_per_in": _PX_PER_IN,
        "camera_in": list(calibration.camera_position_in),
        "things": [_thing(model, levels) for model in models if model.get("status") not in ("dead", "reserve")],
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("labels.json", json.dumps(labels))
        for name, plane in (("table.jpg", now), ("reference.jpg", before)):
            if plane:
                archive.writestr(name, encode_picture(view.cut(plane.picture, plane.to_pixels), ".jpg", 95))
    return data.getvalue()
