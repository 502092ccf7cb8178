"""What the networks' outputs mean. Training and detection both read it from here."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

STRIDE_PX = 4
# The miniature network, for each cell of STRIDE_PX. The first three, HULL and LYING are logits.
MINIATURE, DISC, HAND, OFFSET_X, OFFSET_Y, LOG_RADIUS, OVAL_COS, OVAL_SIN, LOG_MISS, LOG_EDGE_MISS, HULL, LYING = range(
    12
)
# Logits for a base with corners and for a true oval, which a slanted circle is not.
# A network that was trained without them ends at LYING.
RECTANGLE, OVAL = 12, 13
CHANNELS = 14
UNIT_RADIUS_PX = 16.0  # LOG_RADIUS is relative to this
RADIUS_RANGE_PX = (6.5, 52.0)  # the bases that it is trained to find

TERRAIN_PX_PER_IN = 10
TERRAIN_STRIDE_PX = 2
# The terrain network gives a footprint logit, then one logit for each kind.
TERRAIN_KINDS = ("ruin", "wood", "hill", "crater", "container", "barricade", "building", "debris")

# The individuals network takes one miniature's portrait. It gives an embedding: half the squared distance between
# two is the cost, in nats, of their being one miniature, give or take a constant.
PORTRAIT_PX = (48, 64)
PORTRAIT_RADIUS_PX, PORTRAIT_DROP_PX = 12.5, 10.0  # of the base, and how far below the middle its centre is
EMBEDDING = 64
EMBEDDING_SPACE = 1  # raise it with new weights, so that stored embeddings are dropped


def exposure_gain(mean_level: float) -> float:
    """What brings a picture part of the way to mid grey, as every network expects."""
    return float((125 / (mean_level + 10)) ** 0.55)


def portrait_frame(
    at_in: NDArray[Any], radius_in: float, lean: NDArray[Any]
) -> tuple[NDArray[Any], float, NDArray[Any]]:
    """Its centre on the table's plane, its pixels per inch, and the turn that makes the figure lean upwards."""
    angle_rad, px_per_in = math.atan2(lean[1], lean[0]), PORTRAIT_RADIUS_PX / radius_in
    up = np.array([math.cos(angle_rad), math.sin(angle_rad)])
    return at_in + up * PORTRAIT_DROP_PX / px_per_in, px_per_in, np.array([[-up[1], up[0]], -up])


def ellipse_code(long_px: float, short_px: float, angle_rad: float) -> tuple[float, float, float]:
    """Semi-axes and angle as three numbers that change smoothly, even through a circle."""
    stretch = math.log(long_px / short_px) / 2
    size = math.log(math.sqrt(long_px * short_px) / UNIT_RADIUS_PX)
    return size, stretch * math.cos(2 * angle_rad), stretch * math.sin(2 * angle_rad)


def ellipse_from_code(size: float, cos: float, sin: float) -> tuple[float, float, float]:
    radius_px, stretch = UNIT_RADIUS_PX * math.exp(size), math.exp(math.hypot(cos, sin))
    return radius_px * stretch, radius_px / stretch, math.atan2(sin, cos) / 2
