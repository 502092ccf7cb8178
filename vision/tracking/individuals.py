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
    before = [track.home.embedding for track in rows if track.home.embedding]
    squares = cdist(before, [each.embedding for each in columns], "sqeuclidean")
    # Distances grow with poor light and with real paint, so they are judged by this picture's usual one.
    closest = squares.min(axis=0)[[each.log_odds > params.SURE for each in columns]]
    usual = np.median([*closest, *[params.USUAL_EMBEDDING_SQUARE] * params.USUAL_EMBEDDING_VOTES])
    odd = params.ODD_EMBEDDING * usual + 0.1  # never 0, even for the same picture twice

    # Is it like any of that miniature's look-alikes? One alone is too easily caught from a bad side.
    nearest = np.array([squares[alike].min(axis=0) for alike in cdist(before, before, "sqeuclidean") < odd])
    paint[known] *= params.PAINT_BESIDE_EMBEDDING
    paint[known] += params.ODD_EMBEDDING_COST * np.log(np.hypot(1, nearest / odd))
    ratios = np.exp(-paint - size)

    # Which of them? This only shares the detection out.
    logs = -squares / 2 / max(usual / params.USUAL_EMBEDDING_SQUARE, 1)
    logs -= logsumexp(logs, axis=0, b=ratios[known] / ratios[known].sum(axis=0))
    ratios[known] *= params.EMBEDDING_OUTLIERS + (1 - params.EMBEDDING_OUTLIERS) * np.exp(logs)
    return np.asarray(ratios)


def joined(before: Embedding, now: Embedding, chance: float) -> Embedding:
    """What is known of the miniature that is seen `now`, given the chance that it is the one seen `before`."""
    if not (before and now):
        return now or before
    return tuple((now + chance * params.EMBEDDING_KEPT * np.subtract(before, now)).tolist())
