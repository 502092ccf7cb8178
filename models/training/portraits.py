"""Training examples for the individuals network: every portrait in one scene of squads, and whose each is."""

import math

import cv2
import numpy as np

from models import channels as ch
from models.sim.paint import Rng
from models.sim.shapes import Array
from models.training.crops import lean_at
from models.training.store import Stored
from models.training.views import Cut, log_uniform, photograph

_PX_PER_IN = 26
_LEAST_VISIBLE = 0.25
PORTRAITS = 48  # of each scene


def _cut(picture: Array, px_per_in: float, origin_in: Array, centre_in: Array, px_from_in: Array, blend: int) -> Array:
    shift_px = np.subtract(ch.PORTRAIT_PX, 1) / 2 + px_from_in @ (origin_in - centre_in)
    return cv2.warpAffine(picture, np.column_stack([px_from_in / px_per_in, shift_px]), ch.PORTRAIT_PX, flags=blend)


def portrait_examples(rng: Rng, stored: Stored, other: Stored) -> tuple[Array, ...]:
    """Pictures, references and hints; then the share of each cell that is the miniature, and which one it is."""
    side_in = len(stored.game) / stored.px_per_in
    whole = Cut(np.full(2, side_in / 2), np.eye(2) * _PX_PER_IN, round((side_in + 2) * _PX_PER_IN))
    source_px = round((side_in + 2) * log_uniform(rng, 20, 36))
    shots = photograph(rng, stored, other, whole, source_px, "empty" if rng.random() < 0.7 else None)
    owners, origin_in = cv2.extractChannel(stored.ground, 2), whole.inches(np.zeros(2))
    things = stored.labels["things"]
    shown = [i for i, thing in enumerate(things) if thing["kind"] != "disc" and thing["visible"] >= _LEAST_VISIBLE]
    mirror, rows = np.diag([rng.choice([-1, 1]), 1]), []
    for index in np.resize(rng.permutation(shown), PORTRAITS).tolist():
        # The detector is a little out in place and size, and the camera's height may only be a guess.
        radius_in = things[index]["size_in"][0] / 2 * math.exp(rng.normal(0, 0.04))
        at_in = rng.normal(things[index]["at_in"], 0.07 * radius_in)
        lean = lean_at(stored.labels, at_in) * math.exp(rng.normal(0, 0.08)) + rng.normal(0, 0.02, 2)
        centre_in, px_per_in, turn = ch.portrait_frame(at_in, radius_in, lean)
        frame = centre_in, mirror @ turn * px_per_in
        picture, before = (_cut(shot, _PX_PER_IN, origin_in, *frame, cv2.INTER_LINEAR) for shot in shots)
        gain = ch.exposure_gain(sum(cv2.mean(picture)) / 3) * math.exp(rng.normal(0, 0.06))
        gains = np.diag(gain * np.exp(rng.normal(0, 0.02, 3)))
        own = _cut(owners, stored.px_per_in, np.zeros(2), *frame, cv2.INTER_NEAREST) == index + 1
        shares = cv2.blur(own.astype(np.float32), (ch.STRIDE_PX,) * 2)[2 :: ch.STRIDE_PX, 2 :: ch.STRIDE_PX]
        hints = np.ones((4, *shares.shape), np.float32)
        hints[0], hints[1], hints[2] = shots[1] is not shots[0], 0, -math.hypot(*lean)
        picture, before = cv2.transform(picture, gains), cv2.transform(before, gains)
        rows.append((picture, before, hints, shares, things[index]["individual"]))
    return tuple(np.stack(column) for column in zip(*rows, strict=True))
