"""The cheapest way to pair miniatures with detections, and the runners-up that come close to it."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision import params
from vision.tracking.appearance import Floats
from vision.tracking.costs import Costs
from vision.tracking.likelihoods import Choice, Swaps, exchanges

_ROUNDS = 3
_WORTH_TRYING = 3.0  # what a swap may cost before the squads are taken into account


def _cheapest(gains: Floats) -> Choice:
    """The one assignment. A pair is made only if it costs less than leaving both unmatched."""
    choice, (rows, columns) = np.full(len(gains), -1, np.intp), linear_sum_assignment(np.minimum(gains, 0))
    choice[rows] = np.where(gains[rows, columns] < 0, columns, -1)
    return choice


def _own(gains: Floats, choice: Choice) -> Floats:
    """(rows, rows): each row's gain from the column of each. No column gains nothing."""
    return np.hstack([gains, np.zeros((len(gains), 1))])[:, choice]


class Assignment:
    """A squad's cost depends on where its other models went, so each solution is fed back until it stands.

    Runners-up are tried only when `thorough`, since they cost the most and can wait for the hands to leave.
    """

    def __init__(self, costs: Costs, before: Choice, *, thorough: bool) -> None:
        self._costs = costs
        self._keep = params.KEEP * (before[:, None] == np.arange(len(costs.columns)))
        self._units = np.array([track.listed.unit or "" for track in costs.rows], str)
        apart = costs.given(np.full_like(before, -1))[1] - self._keep
        self._total, self.choice, self._gains = self._refined(_cheapest(apart))
        self.close_calls: list[Swaps] = []
        if thorough:
            for swaps in self._swaps(apart, _WORTH_TRYING):
                self._try(swaps)
            self.close_calls += self._swaps(self._gains, params.CLOSE_CALL)

    def _refined(self, choice: Choice) -> tuple[float, Choice, Floats]:
        tried = []
        for _ in range(_ROUNDS):
            alone, gains = self._costs.given(choice)
            gains -= self._keep
            tried.append((float(_own(gains, choice).trace() + alone.sum()), choice, gains))
            if ((choice := _cheapest(gains)) == tried[-1][1]).all():
                break
        return min(tried, key=lambda each: each[0])

    def _swaps(self, gains: Floats, most: float) -> list[Swaps]:
        own, unlinked = _own(gains, self.choice), self.choice < 0
        pointless = np.outer(unlinked, unlinked) & ~np.eye(len(own), dtype=bool)
        return exchanges(self._costs.rows, np.where(pointless, np.inf, own), most)

    def _try(self, swaps: Swaps) -> None:
        """Whole handfuls hold each other in place, so no single exchange would show that they could be swapped."""
        start = self.choice.copy()
        for i, k in swaps:
            start[[i, k]] = start[[k, i]]
        total, choice, gains = self._refined(start)
        old, new = (dict(zip(each[each >= 0], self._units[each >= 0], strict=True)) for each in (self.choice, choice))
        if old != new and abs(total - self._total) < params.CLOSE_CALL:
            self.close_calls.append(swaps)
        if total < self._total:
            self._total, self.choice, self._gains = total, choice, gains
