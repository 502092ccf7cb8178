"""How like each known miniature each detection in a photograph is, by paint, size and embedding."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from vision import params
from vision.evidence import Embedding, Observation
from vision.tracking.appearance import Floats, paint_costs, size_costs
from vision.tracking.track import Track


def likeness(rows: Sequence[Track], columns: Sequence[Observation], tracks: Sequence[Track]) -> Floats:
    """For each pair, a likelihood ratio that is about 1 for any miniature of the right unit."""
    found = [each.sighting for each in columns]
    paint, size = (params.PHOTO_LOOKS * costs for costs in (paint_costs(rows, found, tracks), size_costs(rows, found)))
    known = np.array([bool(track.home.embedding) for track in rows])
    if not (known.any() and columns and all(each.embedding for each in columns)):
        return np.asarray(np.exp(-paint - size))
    squares = cdist([t.home.embedding for t in rows if t.home.embedding], [c.embedding for c in columns], "sqeuclidean")

    # Whose army? Distances grow with poor light and with real paint, so they are judged by this picture's usual one.
    closest = squares.min(axis=0)[[each.log_odds > params.SURE for each in columns]]
    usual = np.median([*closest, *[params.USUAL_EMBEDDING_SQUARE] * params.USUAL_EMBEDDING_VOTES])
    sides = np.array([track.listed.side or "" for track in rows])[known]
    oddness = np.array([squares[sides == side].min(axis=0) for side in sides]) / (params.ODD_EMBEDDING * usual + 0.1)
    paint[known] *= params.PAINT_BESIDE_EMBEDDING
    paint[known] += params.ODD_EMBEDDING_COST * np.log(np.hypot(1, oddness))
    ratios = np.exp(-paint - size)

    # Which miniature? This only shares a detection out among its look-alikes.
    logs = -squares / 2 - logsumexp(-squares / 2, axis=0, b=ratios[known] / ratios[known].sum(axis=0))
    ratios[known] *= params.EMBEDDING_OUTLIERS + (1 - params.EMBEDDING_OUTLIERS) * np.exp(logs)
    return np.asarray(ratios)


def joined(before: Embedding, now: Embedding, chance: float) -> Embedding:
    """What is known of the miniature that is seen `now`, given the chance that it is the one seen `before`."""
    if not (before and now):
        return now or before
    return tuple((now + chance * params.EMBEDDING_KEPT * np.subtract(before, now)).tolist())
