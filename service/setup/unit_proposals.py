"""After deployment, which bases are which unit. Units that the table cannot tell apart are left to the players."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from pydantic import BaseModel, Field
from scipy.optimize import linear_sum_assignment

from calibration.arrays import Floats
from rules_core import Miniature, RuleSet, TableState
from rules_core.setting_up import default_sides, zone_of
from rules_core.state_index import StateIndex
from service.setup.armies import PROFILE
from service.setup.membership import UnitAssignment
from service.setup.squad_search import Bases, Size, Squad, UnitShape, shared_out, size_of

MOST_BASES = 400
OTHER_ZONE_COST, OTHER_COLOURS_COST = 4.0, 1.5
ZONE_SLACK_IN = 1.0
DOUBT_COST = 2.5  # another answer that costs less than this more is offered too
LIKE_COST = 2.0  # a base that misfits by less is like the listed one
# A like base that is this little farther than a squad's own may be one of them.
NEARLY_AS_NEAR_IN = 0.2
_IMPOSSIBLE = 1e6


class ProposedSquad(BaseModel):
    models: list[str]
    side: str | None
    choices: list[list[UnitAssignment]] = Field(description="Who they may be, best first. A leader joins its unit.")
    unseen: int = Field(description="How many models of the first choice were not found.")
    sure: bool = Field(description="There is one choice, it is whole, and no like base stands as near as its own.")


@dataclass(frozen=True)
class _Party:
    """A unit with its leaders, since they stand together."""

    shape: UnitShape
    waiting: tuple[Miniature, ...]
    likeness: tuple[object, ...]  # the same for parties that nobody needs told apart


def proposed_squads(state: TableState, rules: RuleSet) -> list[ProposedSquad]:
    standing = [model for model in state.models if model.on_table]
    loose = [index for index, model in enumerate(standing) if not model.unit]
    parties = _parties(state, rules, standing)
    if not (loose and parties and len(standing) <= MOST_BASES):
        return []
    bases = Bases(standing, _side_costs(state, rules, standing))
    shapes = Counter(party.shape for party in parties)
    squads = sorted(shared_out(bases, loose, shapes), key=lambda squad: (-len(squad.bases), min(squad.bases)))
    costs = np.array([_costs_as_each(bases, squad, parties) for squad in squads]).reshape(len(squads), len(parties))
    proposals = []
    for squad, columns in zip(squads, _choices(costs, parties), strict=True):
        first, members = parties[columns[0]], sorted(squad.bases)
        unseen = len(first.waiting) - len(members)
        proposals.append(
            ProposedSquad(
                models=[standing[index].id for index in members],
                side=first.shape.side,
                choices=[_assignments(bases, members, standing, parties[column]) for column in columns],
                unseen=unseen,
                sure=len(columns) == 1 and not unseen and _stands_out(bases, squad, loose),
            )
        )
    return proposals


def _parties(state: TableState, rules: RuleSet, standing: Sequence[Miniature]) -> list[_Party]:
    host = StateIndex(state, rules).host
    party_of = {unit.id: host(unit.id) for unit in state.units}
    waiting, found = defaultdict(list), defaultdict(list)
    for model in state.models:
        if model.status == "reserve" and model.unit in party_of:
            waiting[party_of[model.unit]].append(model)
    for index, model in enumerate(standing):
        found[party_of.get(model.unit or "")].append(index)
    return [
        _Party(
            UnitShape(models[0].side, tuple(sorted(map(_listed_size, models), key=str)), tuple(found[party])),
            tuple(models),
            (*found[party], *(model.model_dump_json(include=PROFILE - {"unit"}) for model in models)),
        )
        for party, models in waiting.items()
    ]


def _listed_size(model: Miniature) -> Size:
    return None if model.base_guessed else size_of(model)


def _side_costs(state: TableState, rules: RuleSet, standing: Sequence[Miniature]) -> dict[str | None, Floats]:
    """A base in a zone is that side's. Outside them all, the camera's guess from its colours counts."""
    places = shapely.points([(model.x, model.y) for model in standing])
    sides = default_sides(state, rules)
    within = {side.id: shapely.dwithin(zone_of(side), places, ZONE_SLACK_IN) for side in sides}
    in_a_zone = np.any(list(within.values()), axis=0)
    return {
        side: np.where(
            in_a_zone, OTHER_ZONE_COST * ~inside, [OTHER_COLOURS_COST * (m.side not in (side, None)) for m in standing]
        )
        for side, inside in within.items()
    }


def _costs_as_each(bases: Bases, squad: Squad, parties: Sequence[_Party]) -> list[float]:
    by_shape = {squad.shape: squad.cost}
    for shape in {party.shape for party in parties} - {squad.shape}:
        found = bases.candidates(shape, sorted(squad.bases)) if len(shape.sizes) >= len(squad.bases) else ()
        by_shape[shape] = min((each.cost for each in found if each.bases == squad.bases), default=_IMPOSSIBLE)
    return [by_shape[party.shape] for party in parties]


def _choices(costs: Floats, parties: Sequence[_Party]) -> list[list[int]]:
    """For each squad, its party in the best matching, then those that it has in a matching nearly as good."""
    rows, columns = linear_sum_assignment(costs)
    best = costs[rows, columns].sum()

    def regret(row: int, column: int) -> float:
        rest = np.delete(np.delete(costs, row, axis=0), column, axis=1)
        return float(costs[row, column] + rest[linear_sum_assignment(rest)].sum() - best)

    choices = []
    for row, first in enumerate(columns.tolist()):
        regrets = {column: regret(row, column) for column in np.flatnonzero(costs[row] < _IMPOSSIBLE).tolist()}
        distinct = {parties[first].likeness: first}
        for column in sorted(regrets, key=lambda column: round(regrets[column], 3)):
            if regrets[column] < DOUBT_COST:
                distinct.setdefault(parties[column].likeness, column)
        choices.append(list(distinct.values()))
    return choices


def _stands_out(bases: Bases, squad: Squad, loose: Sequence[int]) -> bool:
    """Its bases are of the listed size, and no like one stands as near as its own."""
    members, others = [*squad.bases, *squad.shape.standing], [index for index in loose if index not in squad.bases]
    misfits = np.min([bases.misfits(size, squad.shape.side) for size in set(squad.shape.sizes)], axis=0)
    own = float(misfits[[*squad.bases]].mean())
    rivals = [index for index in others if misfits[index] < own + LIKE_COST]
    if own > LIKE_COST or len(members) < 2 or not rivals:
        return own <= LIKE_COST
    widest_in = np.sort(bases.gaps_in[np.ix_(members, members)], axis=1)[:, 1].max()
    return bool(bases.gaps_in[np.ix_(members, rivals)].min() > widest_in + NEARLY_AS_NEAR_IN)


def _assignments(
    bases: Bases, members: list[int], standing: Sequence[Miniature], party: _Party
) -> list[UnitAssignment]:
    """Within a party, a leader is known by its base."""
    misfits = np.array([bases.misfits(_listed_size(model), None)[members] for model in party.waiting])
    units = defaultdict(list)
    for place, member in zip(*linear_sum_assignment(misfits), strict=True):
        units[party.waiting[place].unit].append(standing[members[member]].id)
    return [
        UnitAssignment(unit=unit, models=tuple(ids)) for unit, ids in sorted(units.items(), key=lambda u: -len(u[1]))
    ]
