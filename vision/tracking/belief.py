"""Loopy belief propagation over what each unit did, and which detections are its miniatures.

A hypothesis is one thing that one unit may have done. Given it, pairing miniatures with detections is a bipartite
matching, summed over by the messages of Williams and Lau (2014). Units compete for detections, and agree on a phase.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp, softmax

from vision.tracking.appearance import Floats

_ROUNDS, _SHUNNING_ROUNDS, _MATCHING_ROUNDS = 30, 10, 2
_DAMPING = 0.3  # the share of a new message that is taken: units that all gave way at once would oscillate
_NEGLIGIBLE = 2e-2  # of a pair, against leaving its miniature unpaired
_WISH = 0.05  # the chance of taking another unit's detection that makes the two rivals
_MOST_EDGES = 1_000_000  # over one group's fresh starts, or a horde of look-alikes would take minutes
_CERTAIN = 1e-9
_TINY = 1e-300


class Hypotheses(NamedTuple):
    """Those of one unit. Weights are likelihood ratios against every detection's being something else."""

    priors: Floats  # (hypotheses, phases)
    paired: Floats  # (hypotheses, miniatures, detections)
    unpaired: Floats  # (hypotheses, miniatures)


class Belief(NamedTuple):
    """About one unit."""

    pairs: Floats  # (miniatures, detections): the chance of each
    unpaired: Floats  # (hypotheses, miniatures): the chance that it holds, and that one is none of the detections


class _Mode(NamedTuple):
    """A fixed point of the messages."""

    log_weight: float  # Bethe's estimate
    beliefs: list[Belief]
    taken: Floats  # (units, detections): the chance that it is that unit's
    wished: Floats  # the most that this was in any round
    claims: Floats  # and the odds, if no other unit wanted it
    log_phases: Floats  # (units, phases)


def believe(units: Sequence[Hypotheses], phases: Floats) -> list[Belief]:
    """`phases` is the prior chance of each.

    Look-alike units hold each other in whichever places they first took. So each in turn is kept out of its own for a
    while, and the different ways in which they settle are averaged by their weights.
    """
    first = _Graph(units, phases).settle()
    beliefs, contests = first.beliefs, (first.wished > _WISH) @ (first.taken > 0.5).T
    count, labels = connected_components(contests, directed=False)
    for rivals in (labels == label for label in range(count)):
        if rivals.sum() > 1:
            free, members = 1 / (1 + first.claims[~rivals].sum(axis=0)), np.flatnonzero(rivals).tolist()
            graph = _Graph(
                [units[k]._replace(paired=units[k].paired * free) for k in members],
                softmax(np.log(phases) + first.log_phases[~rivals].sum(axis=0)) + _TINY,
            )
            modes = [graph.settle()]
            contested = np.argsort(-(first.wished - first.taken)[rivals].sum(axis=1))
            for k in contested[: _MOST_EDGES // max(graph.edges, 1)].tolist():
                mode = graph.settle(shunned=(np.arange(len(members)) == k)[:, None] * modes[0].taken)
                modes += [mode] if all(abs(mode.taken - other.taken).max() > 0.5 for other in modes) else []
            weights = softmax([mode.log_weight for mode in modes])
            for k, versions in zip(members, zip(*(mode.beliefs for mode in modes), strict=True), strict=True):
                beliefs[k] = Belief(*(np.tensordot(weights, parts, 1) for parts in zip(*versions, strict=True)))
    return beliefs


class _Graph:
    """A row is a miniature under one hypothesis, a column a detection under one, and an edge joins the two."""

    def __init__(self, units: Sequence[Hypotheses], phases: Floats) -> None:
        self._log_phases, self._priors = np.log(phases), np.vstack([unit.priors for unit in units])
        self._shapes, self._width = np.array([unit.unpaired.shape for unit in units]), units[0].paired.shape[2]
        counts, sizes = self._shapes.T
        self._unit_of, self._firsts = np.repeat(np.arange(len(units)), counts), np.cumsum(counts) - counts
        self._of_row = np.repeat(np.arange(counts.sum()), sizes[self._unit_of])  # its hypothesis
        self._unpaired = np.concatenate([unit.unpaired.ravel() for unit in units])
        ratios = np.vstack([unit.paired.reshape(unit.unpaired.size, self._width) for unit in units])
        ratios /= self._unpaired[:, None]
        self._row, self._detection = np.nonzero(ratios > _NEGLIGIBLE * np.sqrt(1 + ratios.sum(axis=1, keepdims=True)))
        self._ratios, self._of_edge = ratios[self._row, self._detection], self._of_row[self._row]
        self.edges = len(self._row)
        self._claim = self._unit_of[self._of_edge] * self._width + self._detection  # its place in a flat (units, width)
        keys = self._of_edge * self._width + self._detection
        _, self._edge_of_column, self._column = np.unique(keys, return_index=True, return_inverse=True)

    def settle(self, shunned: Floats | float = 0.0) -> _Mode:
        """`shunned` is, for each unit and detection, how far it keeps away at first."""
        row, column, unit_of, firsts = self._row, self._column, self._unit_of, self._firsts
        of_column, rows = self._of_edge[self._edge_of_column], len(self._of_row)
        log_claims, log_phases = np.zeros((len(firsts), self._width)), np.zeros((len(firsts), len(self._log_phases)))
        free: Floats = np.ones(len(row))
        wished: Floats = np.zeros(log_claims.shape)
        for number in range(_ROUNDS):
            claims = np.exp(log_claims)
            rivals = 1 + (claims.sum(axis=0) - claims).clip(0)
            prices = rivals / _CERTAIN ** (shunned * (number < _SHUNNING_ROUNDS))
            weights = self._ratios / prices.ravel()[self._claim]
            for _ in range(_MATCHING_ROUNDS):
                by_row = 1 + np.bincount(row, offered := weights * free, rows)
                wanted = weights / np.maximum(by_row[row] - offered, 1)
                by_column = 1 + np.bincount(column, wanted)
                free = 1 / np.maximum(by_column[column] - wanted, 1)
            by_row = 1 + np.bincount(row, weights * free, rows)
            log_sums = np.bincount(self._of_row, np.log(by_row * self._unpaired))  # over each hypothesis's matchings
            log_sums += np.bincount(of_column, np.log(by_column), len(unit_of))
            log_sums -= np.bincount(self._of_edge, np.log1p(wanted * free), len(unit_of))
            log_best = np.maximum.reduceat(log_sums, firsts)
            joint = self._priors * np.exp(log_sums - log_best[unit_of])[:, None]
            log_phases += _DAMPING * (np.log(np.add.reduceat(joint, firsts) + _TINY) - log_phases)
            phase = softmax(self._log_phases + log_phases.sum(axis=0) - log_phases, axis=1)
            chances = (joint * phase[unit_of]).sum(axis=1) + _TINY
            chances /= np.add.reduceat(chances, firsts)[unit_of]
            shares = chances[of_column] * (1 - 1 / by_column)
            taken = np.bincount(self._claim[self._edge_of_column], shares, claims.size).reshape(claims.shape)
            taken, wished = taken.clip(_CERTAIN, 1 - _CERTAIN), np.maximum(wished, taken)
            log_claims += _DAMPING * (np.log(taken / (1 - taken) * rivals) - log_claims)

        log_weight = log_best.sum() + logsumexp(self._log_phases + log_phases.sum(axis=0))
        log_weight += np.log1p(claims.sum(axis=0)).sum() - np.log1p(claims / rivals).sum()
        pairs = np.zeros((rows, self._width))
        pairs[row, self._detection] = chances[self._of_edge] * weights * free / by_row[row]
        ends = self._shapes.prod(axis=1).cumsum()[:-1]
        parts = zip(np.split(pairs, ends), np.split(chances[self._of_row] / by_row, ends), self._shapes, strict=True)
        beliefs = [Belief(p.reshape(*shape, self._width).sum(axis=0), u.reshape(shape)) for p, u, shape in parts]
        return _Mode(float(log_weight), beliefs, np.asarray(taken, float), wished, claims, log_phases)
