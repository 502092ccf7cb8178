"""Finding squads among loose bases: which knots of them could be a given unit, and the best way to share them out.

Costs are negative log-likelihoods, roughly. Candidates are grown from every base, and an integer programme picks
those that share no base.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csc_array

from calibration.arrays import Floats
from rules_core import Miniature
from rules_core.state import MM_PER_INCH

Size = tuple[float, float] | None  # long and short, in mm; None where the list gave no base

LOOSE_COST = 5.0  # a base that is in no unit
UNIT_COST = 2.0  # a unit could have stood anywhere, so each one that is used explains less
UNSEEN_COST = 2.5  # a model of a deployed unit that the camera has not found
SIZE_ERROR = 0.08  # as a share; the camera often reads a base one size up or down
UNKNOWN_SIZE_COST = 0.7
GAP_COST_PER_IN = 1.0
COHERENCY_IN = 2.0
STRAGGLER_COST_PER_IN = 3.0
SPREAD_COST_PER_IN = 0.15
LEAST_SHARE = 0.5  # of a unit's models, to be taken for that unit
MOST_SOLVING_S = 3.0


@dataclass(frozen=True)
class UnitShape:
    """All that the table can tell of a unit. Several units may have the same."""

    side: str | None
    sizes: tuple[Size, ...]  # of the models that are still to be found
    standing: tuple[int, ...] = ()  # the bases that it has already


@dataclass(frozen=True)
class Squad:
    shape: UnitShape
    bases: frozenset[int]
    cost: float

    @property
    def gain(self) -> float:
        return LOOSE_COST * len(self.bases) - self.cost


def size_of(model: Miniature) -> tuple[float, float]:
    if model.hull:
        box = shapely.get_coordinates(shapely.oriented_envelope(shapely.Polygon(model.hull)))
        sides = [math.dist(box[0], box[1]) * MM_PER_INCH, math.dist(box[1], box[2]) * MM_PER_INCH]
    else:
        sides = list(model.base_mm or ())
    return max(sides), min(sides)


class Bases:
    """The models on the table, by index. `side_costs` says how ill each suits each side."""

    def __init__(self, models: Sequence[Miniature], side_costs: dict[str | None, Floats]) -> None:
        self._side_costs = side_costs
        self._sizes_mm = np.array([size_of(model) for model in models])
        places = np.array([(model.x, model.y) for model in models])
        radii = self._sizes_mm.mean(axis=1) / MM_PER_INCH / 2
        self._apart_in = np.linalg.norm(places[:, None] - places, axis=2)
        self.gaps_in: Floats = np.maximum(0, self._apart_in - radii[:, None] - radii)

    def misfits(self, size: Size, side: str | None) -> Floats:
        costs = np.full(len(self._sizes_mm), UNKNOWN_SIZE_COST)
        if size:
            # Student's t with three degrees of freedom, since some readings are far out.
            costs = 2 * np.log1p(((np.log(self._sizes_mm / size) / SIZE_ERROR) ** 2).mean(axis=1) / 3)
        return np.asarray(costs + self._side_costs.get(side, 0))

    def candidates(self, shape: UnitShape, among: Sequence[int]) -> list[Squad]:
        """Each set of these bases that is likelier to be such a unit than to be nothing."""
        sizes = Counter(shape.sizes)
        misfits = np.full((len(sizes), len(self._sizes_mm)), np.inf)
        misfits[:, among] = [self.misfits(size, shape.side)[list(among)] for size in sizes]
        seeds = [None] if shape.standing else np.flatnonzero(misfits.min(axis=0) < LOOSE_COST).tolist()
        grown = (squad for seed in seeds for squad in self._grown(shape, misfits.copy(), [*sizes.values()], seed))
        cheapest = {squad.bases: squad for squad in sorted(grown, key=lambda squad: -squad.cost)}
        return [squad for squad in cheapest.values() if squad.gain > 0]

    def _grown(self, shape: UnitShape, misfits: Floats, room: list[int], seed: int | None) -> Iterator[Squad]:
        """Add the likeliest next base, one at a time, as for a minimum spanning tree."""
        members, cost = list(shape.standing), 0.0 if shape.standing else UNIT_COST
        for unseen in reversed(range(len(shape.sizes))):
            if members:
                gaps_in = self.gaps_in[members].min(axis=0)
                joining = GAP_COST_PER_IN * gaps_in + STRAGGLER_COST_PER_IN * np.maximum(0, gaps_in - COHERENCY_IN)
                costs = misfits + joining + SPREAD_COST_PER_IN * self._apart_in[members].mean(axis=0)
            else:
                costs = np.where(np.arange(misfits.shape[1]) == seed, misfits, np.inf)
            size, base = divmod(int(costs.argmin()), costs.shape[1])
            if costs[size, base] > LOOSE_COST + UNSEEN_COST * (not shape.standing):
                return
            members.append(base)
            cost += float(costs[size, base])
            room[size] -= 1
            misfits[:, base] = np.inf
            if not room[size]:
                misfits[size] = np.inf
            if shape.standing:
                yield Squad(shape, frozenset(members) - set(shape.standing), cost)
            elif len(members) >= LEAST_SHARE * len(shape.sizes):
                yield Squad(shape, frozenset(members), cost + UNSEEN_COST * unseen)


def shared_out(bases: Bases, loose: Sequence[int], shapes: Counter[UnitShape]) -> list[Squad]:
    """The likeliest squads, with at most as many of each shape as there are units of it."""
    candidates = [squad for shape in shapes for squad in bases.candidates(shape, loose)]
    chosen = _packed(candidates, shapes)
    # Where two squads touch, what one leaves for the other may not have been grown yet.
    left = set(loose).difference(*(squad.bases for squad in chosen))
    for squad in chosen:
        if left and bases.gaps_in[np.ix_([*squad.bases], [*left])].min() < COHERENCY_IN:
            candidates += [each for shape in shapes for each in bases.candidates(shape, sorted(left | squad.bases))]
    return _packed(candidates, shapes) if left else chosen


def _packed(candidates: list[Squad], shapes: Counter[UnitShape]) -> list[Squad]:
    if not candidates:
        return []
    rows: dict[int | UnitShape, int] = {}
    needs: list[list[int | UnitShape]] = [[squad.shape, *squad.bases] for squad in candidates]
    cells = [(rows.setdefault(key, len(rows)), column) for column, keys in enumerate(needs) for key in keys]
    uses = csc_array((np.ones(len(cells)), tuple(np.transpose(cells))))
    limits = LinearConstraint(uses, ub=[shapes[key] if isinstance(key, UnitShape) else 1 for key in rows])
    gains = np.array([squad.gain for squad in candidates])
    found = milp(-gains, constraints=limits, integrality=1, bounds=Bounds(0, 1), options={"time_limit": MOST_SOLVING_S})
    return [] if found.x is None else [squad for squad, x in zip(candidates, found.x, strict=True) if x > 0.5]
