"""Running the individuals network on one miniature at a time."""

import math
from collections.abc import Sequence

import numpy as np

from calibration import Calibration
from models import channels as ch
from models.bases import MM_PER_IN
from vision.detection.network import Array, network
from vision.detection.views import Plane, Shot, View
from vision.evidence import Embedding
from vision.sighting import Sighting, behind_in


def embeddings(
    picture: Array, calibration: Calibration, empty: Plane | None, sightings: Sequence[Sighting]
) -> list[Embedding]:
    camera_in, found = calibration.camera_position_in, []
    shot = Shot(Plane(picture, calibration.pixels_from_table), calibration.table_in, camera_in, empty)
    # A phone sets its white balance afresh for each photograph, so all are brought to that of the set-up picture.
    balance = np.cbrt(shot.reference_gain.prod()) / shot.reference_gain if empty else np.ones(3)
    for seen in sightings:
        at_in = np.array(behind_in(seen, camera_in))
        radius_in = math.sqrt(seen.base_mm[0] * seen.base_mm[-1]) / MM_PER_IN / 2
        centre_in, px_per_in, turn = ch.portrait_frame(at_in, radius_in, shot.lean(at_in))
        view = View(centre_in, ch.PORTRAIT_PX, px_per_in, turn)
        portrait, before, hints = shot.inputs(view)
        embedding = network("individuals").run(portrait * balance, before * balance, hints)
        found.append(tuple(embedding.ravel().tolist()))
    return found
