"""Loopy belief propagation over what each unit did, and which detections are its miniatures.

A hypothesis is one thing that one unit may have done. Given it, pairing miniatures with detections is a bipartite
matching, summed over by the messages of Williams and Lau (2014). Units compete for detections, and agree on a phase.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from vision.tracking.appearance import Floats

_ROUNDS, _MATCHING_ROUNDS = 30, 2
_DAMPING = 0.3  # the share of a new message that is taken: units that all gave way at once would oscillate
_NEGLIGIBLE = 2e-2  # of a pair, against leaving its miniature unpaired
_CERTAIN = 1e-9


class Hypotheses(NamedTuple):
    """Those of one unit. Weights are likelihood ratios against every detection's being something else."""

    priors: Floats  # (hypotheses, phases)
    paired: Floats  # (hypotheses, miniatures, detections)
    unpaired: Floats  # (hypotheses, miniatures)


class Beliefs(NamedTuple):
    pairs: Floats  # (miniatures, detections): the chance of each, with the units' miniatures in order
    unpaired: list[Floats]  # each unit's (hypotheses, miniatures): the chance that it holds and that one is unseen


def believe(units: Sequence[Hypotheses], phases: Floats) -> Beliefs:
    """`phases` is the prior chance of each."""
    count, width = len(units), units[0].paired.shape[2]
    options, sizes = np.array([unit.unpaired.shape for unit in units]).T
    unit_of = np.repeat(np.arange(count), options)  # each hypothesis's
    firsts = np.cumsum(options) - options
    # A row is a miniature under one hypothesis, a column a detection under one, and an edge joins two.
    of_row = np.repeat(np.arange(len(unit_of)), sizes[unit_of])
    miniatures = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
    miniature = np.concatenate(list(map(np.tile, miniatures, options)))
    unpaired = np.concatenate([unit.unpaired.ravel() for unit in units])
    ratios = np.vstack([unit.paired.reshape(unit.unpaired.size, width) for unit in units]) / unpaired[:, None]
    row, detection = np.nonzero(ratios > _NEGLIGIBLE * np.sqrt(1 + ratios.sum(axis=1, keepdims=True)))
    ratios, claim = ratios[row, detection], unit_of[of_row[row]] * width + detection
    _, example, column = np.unique(of_row[row] * width + detection, return_index=True, return_inverse=True)
    of_edge, of_column = of_row[row], of_row[row[example]]
    priors = np.vstack([unit.priors for unit in units])

    log_claims, log_phases = np.zeros((count, width)), np.zeros((count, len(phases)))
    free = np.ones(len(row))
    for _ in range(_ROUNDS):
        claims = np.exp(log_claims)
        rivals = 1 + (claims.sum(axis=0) - claims).clip(0)
        weights = ratios / rivals.ravel()[claim]
        for _ in range(_MATCHING_ROUNDS):
            by_row = 1 + np.bincount(row, offered := weights * free, len(of_row))
            wanted = weights / np.maximum(by_row[row] - offered, 1)
            by_column = 1 + np.bincount(column, wanted, len(of_column))
            free = 1 / np.maximum(by_column[column] - wanted, 1)
        by_row = 1 + np.bincount(row, weights * free, len(of_row))
        # Bethe's estimate of the sum over a hypothesis's matchings.
        log_sums = np.bincount(of_row, np.log(by_row * unpaired)) + np.bincount(
            of_column, np.log(by_column), len(unit_of)
        )
        log_sums -= np.bincount(of_edge, np.log1p(wanted * free), len(unit_of))
        joint = priors * np.exp(log_sums - np.maximum.reduceat(log_sums, firsts)[unit_of])[:, None]
        log_phases += _DAMPING * (np.log(np.add.reduceat(joint, firsts) + 1e-300) - log_phases)
        phase = softmax(np.log(phases) + log_phases.sum(axis=0) - log_phases, axis=1)
        chances = (joint * phase[unit_of]).sum(axis=1) + 1e-300
        chances /= np.add.reduceat(chances, firsts)[unit_of]
        taken = np.bincount(claim[example], chances[of_column] * (1 - 1 / by_column), count * width)
        taken = taken.reshape(count, width).clip(_CERTAIN, 1 - _CERTAIN)
        log_claims += _DAMPING * (np.log(taken / (1 - taken) * rivals) - log_claims)

    pairs = np.zeros((sizes.sum(), width))
    np.add.at(pairs, (miniature[row], detection), chances[of_edge] * weights * free / by_row[row])
    alone = np.split(chances[of_row] / by_row, np.cumsum(options * sizes)[:-1])
    return Beliefs(pairs, [each.reshape(unit.unpaired.shape) for each, unit in zip(alone, units, strict=True)])
