"""Belief propagation, against counting every case."""

import itertools

import numpy as np
import pytest

from vision.tracking.belief import Hypotheses, believe


def counted(units, phases, width):
    """The chance of each miniature's being each detection."""
    rows = [(k, i) for k, unit in enumerate(units) for i in range(unit.unpaired.shape[1])]
    pairs = np.zeros((len(rows), width + 1))
    for choice in itertools.product(range(width + 1), repeat=len(rows)):
        if all(choice.count(j) <= 1 for j in range(width)):
            by_phase = phases
            for k, unit in enumerate(units):
                weights = np.dstack([unit.paired, unit.unpaired])
                own = [weights[:, i, j] for (owner, i), j in zip(rows, choice, strict=True) if owner == k]
                by_phase = by_phase * (np.prod(own, axis=0) @ unit.priors)
            pairs[np.arange(len(rows)), choice] += by_phase.sum()
    return pairs[:, :width] / pairs.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(5))
def test_small_cases_come_out_near_their_exact_chances(seed):
    rng, phases = np.random.default_rng(seed), np.array([0.3, 0.7])
    units = [Hypotheses(rng.random((3, 2)), rng.exponential(size=(3, 2, 4)), 0.5 + rng.random((3, 2))) for _ in "ab"]
    found = np.vstack([belief.pairs for belief in believe(units, phases)])
    assert found == pytest.approx(counted(units, phases, 4), abs=0.04)


def test_two_units_that_lock_each_other_in_place_still_share_the_chances():
    places = np.stack([np.eye(6)[:3], np.eye(6)[3:]]) * 1e4
    units = [Hypotheses(np.array([[odds], [1.0]]), places, np.full((2, 3), 0.1)) for odds in (2.0, 1.0)]
    assert believe(units, np.ones(1))[0].pairs.diagonal() == pytest.approx(2 / 3, abs=0.03)
