"""What a unit may have done between two photographs, as hypotheses about where its miniatures now stand."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from vision.evidence import MissMap
from vision.tracking.appearance import Floats
from vision.tracking.likelihoods import Places, normal


class Turn(IntEnum):
    """What went on, as one unit saw it."""

    IDLE = 0  # another side moved, or nobody did
    MOVING = 1
    FIGHTING = 2
    ANY = 3  # several phases passed


class Conduct(NamedTuple):
    """The shares are of the unit's miniatures. The rest move with its formation."""

    chances: tuple[float, float, float, float]  # by `Turn`
    stays: float
    shuffles: float
    strays: float
    leaves: float


# Estimates, checked on simulated games.
_IN_PLACE = (
    Conduct((0.99, 0.2, 0.66, 0.4), 0.99, 0.005, 0.002, 0.003),  # it holds
    Conduct((0.003, 0.003, 0.15, 0.08), 0.8, 0.018, 0.002, 0.18),  # it loses a few
    Conduct((0.001, 0.002, 0.08, 0.05), 0.47, 0.028, 0.002, 0.5),  # or half
    Conduct((0.001, 0.001, 0.02, 0.02), 0.1, 0.01, 0.001, 0.889),  # it is wiped out, or embarks
    Conduct((0.003, 0.05, 0.1, 0.1), 0.29, 0.55, 0.01, 0.15),  # it piles in
    Conduct((0.001, 0.04, 0.01, 0.04), 0.2, 0.2, 0.57, 0.03),  # it scatters
)
_MARCHES = (
    Conduct((0.001, 0.7, 0.02, 0.25), 0.01, 0.01, 0.04, 0.005),
    Conduct((0.0005, 0.005, 0.04, 0.09), 0.01, 0.01, 0.04, 0.15),  # a charge, and the fight after it
)
_WALKS_ALONE = Conduct((0.001, 0.7, 0.06, 0.3), 0, 0, 0.99, 0.01)
_WAITS = Conduct((1, 0.8, 1, 1), 0, 0, 1e-4, 1 - 1e-4)
_ARRIVES = Conduct((0.001, 0.2, 0.002, 0.1), 0, 0, 0.01, 0.01)


class Formation(NamedTuple):
    chance: float
    kept: float  # of each miniature's offset from the unit's centre
    spread_in: float | None  # None for a new knot, which is as wide as the unit needs


_FORMATIONS = (Formation(0.25, 0.9, 0.6), Formation(0.45, 0.65, 1.2), Formation(0.3, 0, None))
_NUDGED = 0.2  # the share that terrain or a neighbour keeps out of their places in it
_SHUFFLE_IN = 1.5
_VAGUE_IN = 2.5  # of a miniature whose last place is only a guess
_HIDES = 0.7  # the miss map also marks walls and trunks, where no base can stand
_PLAINLY_THERE = 2000.0  # the odds of a clear detection that is just where a miniature stood
_MOST_IN_BOUND = 20  # of a unit's miniatures
_MOST_CENTRES = 40  # weighed in full, for each formation


def _full_move(distance_in: Floats, reach_in: float) -> Floats:
    """The density of where it ends. Half of all moves are walks, which go about half as far as a charge may."""

    def within(limit_in: float, edge_in: float) -> Floats:
        return np.asarray(expit((limit_in - distance_in) / edge_in) / (np.pi * (limit_in**2 + 3.3 * edge_in**2)))

    return (within(0.55 * reach_in, 0.8) + within(reach_in, 1.6)) / 2 + 1e-30


class Outcomes(NamedTuple):
    """Some hypotheses about one unit. The first axis counts them, and the second its miniatures."""

    chances: Floats  # (hypotheses, turns)
    paired: Floats  # the weight of being each detection
    unseen: Floats  # and those of having stayed unseen, of having moved out of sight, and of having left
    ends: Places  # about where it would be


class _March(NamedTuple):
    """Some places for a unit's centre, and how its miniatures would show from each."""

    chances: Floats
    ends: Places
    density: Floats | float = 0.0  # at each detection
    hides: Floats | float = 0.0


@dataclass(frozen=True)
class LastKnown:
    """One unit as it was last known, held against a picture's detections. Each array has a row for a miniature."""

    starts: Places
    exists: Floats  # the chance that it was still on the table
    exact: Floats  # and that it stood just there
    missed: Floats  # the miss map at that place
    stays: Floats  # the density of each detection, if it has not moved
    looks: Floats  # the odds that each is a miniature like it, and not something else
    radius_in: float
    reach_in: float
    in_reserve: bool


class SquadMoves:
    """`free` is how far each detection is not just where a miniature of another unit stood, from 0 to 1."""

    def __init__(self, squad: LastKnown, to: Places, free: Floats, miss_map: MissMap) -> None:
        self._squad, self._to, self._free, self._miss_map = squad, to, free, miss_map
        self._centre = complex(np.average(squad.starts, weights=squad.exact * squad.exists + 1e-3))
        self._vague_in = _VAGUE_IN * (squad.exact[:, None] < 1)
        apart_in, exact = abs(squad.starts[:, None] - to), squad.exact[:, None]
        self._stays = exact * squad.stays + (1 - exact) * normal(apart_in, _VAGUE_IN)
        self._shuffles = normal(apart_in, np.hypot(_SHUFFLE_IN, self._vague_in))
        self._strays = self._move_density(apart_in)
        self._hides_near, self._hides_far = (
            _HIDES * miss_map.at(squad.starts, spread_in) * (not squad.in_reserve) for spread_in in (2.0, 6.0)
        )

    def outcomes(self) -> Outcomes:
        return Outcomes(*map(np.concatenate, zip(*self._all(), strict=True)))

    def _all(self) -> Iterator[Outcomes]:
        squad, stand = self._squad, _March(np.ones(1), self._squad.starts[None])
        knot_in = 0.75 * np.sqrt(squad.exists.sum()) * (squad.radius_in + 0.3) + 0.3
        if squad.in_reserve:
            yield self._weighed(_WAITS, stand)
            yield self._weighed(_ARRIVES, self._march(1, 0, 1.3 * knot_in))
            return
        yield from (self._weighed(conduct, stand) for conduct in _IN_PLACE)
        if len(squad.starts) == 1:
            yield self._weighed(_WALKS_ALONE, stand)
            return
        in_place = ((squad.stays * squad.looks).max(axis=1, initial=0) > _PLAINLY_THERE).sum()
        if in_place > max(0.7 * squad.exists.sum(), 1):  # no march would leave so many of its places filled
            return
        for chance, kept, spread_in in _FORMATIONS:
            march = self._march(chance, kept, spread_in or knot_in)
            yield from (self._weighed(conduct, march) for conduct in _MARCHES)

    def _move_density(self, distance_in: Floats) -> Floats:
        if self._squad.in_reserve:
            return np.full(distance_in.shape, 1 / np.prod(self._miss_map.size_in))
        return _full_move(distance_in, self._squad.reach_in)

    def _march(self, chance: float, kept: float, spread_in: float) -> _March:
        """To the likeliest centres on a grid."""
        squad, step_in = self._squad, 1.1 * min(spread_in, 2.0)
        x_in, y_in = np.meshgrid(*(np.arange(step_in / 2, side, step_in) for side in self._miss_map.size_in))
        centres = (x_in + 1j * y_in).ravel()
        chances = chance * step_in**2 * self._move_density(abs(centres - self._centre))
        centres, chances = (each[chances >= 1e-3 * chances.max()] for each in (centres, chances))
        ends = centres[:, None] + kept * (squad.starts - self._centre)
        spreads_in, hides = np.hypot(spread_in, kept * self._vague_in), _HIDES * self._miss_map.at(ends, spread_in)
        # A quick bound, which lets miniatures share a detection, picks the centres that are worth weighing.
        worth = squad.looks * self._free
        near = (worth * self._strays).max(axis=0, initial=0) > 1e-3
        few = slice(None, None, -(-len(worth) // _MOST_IN_BOUND))
        shown = (normal(abs(ends[:, few, None] - self._to[near]), spreads_in[few]) * worth[few][:, near]).sum(axis=2)
        bounds = np.log(chances) + np.log1p(squad.exists[few] * (shown + hides[:, few] - 0.95)).sum(axis=1)
        best = np.argsort(-bounds)[:_MOST_CENTRES]
        apart_in, nudged = abs(ends[best, :, None] - self._to), _NUDGED * bool(kept)
        density = (1 - nudged) * normal(apart_in, spreads_in)
        density += nudged * normal(apart_in, np.hypot(spreads_in, _SHUFFLE_IN))
        return _March(chances[best], ends[best], density, hides[best])

    def _weighed(self, conduct: Conduct, march: _March) -> Outcomes:
        squad, (by_turn, stays, shuffles, strays, leaves), ends = self._squad, conduct, march.ends
        rest = 1 - stays - shuffles - strays - leaves
        density = stays * self._stays + shuffles * self._shuffles + strays * self._strays + rest * march.density
        hidden = (stays * (1 - squad.exact) + shuffles) * self._hides_near + strays * self._hides_far
        unseen = np.empty((*ends.shape, 3))
        unseen[..., 0] = squad.exists * stays * squad.exact * squad.missed
        unseen[..., 1] = squad.exists * (hidden + rest * march.hides)
        unseen[..., 2] = 1 - squad.exists * (1 - leaves)
        paired = np.broadcast_to(density * squad.looks * squad.exists[:, None], (*ends.shape, len(self._to)))
        return Outcomes(np.outer(march.chances, by_turn), paired, unseen, ends)
