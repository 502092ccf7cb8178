"""The cost in a video: the negative log-likelihood of each miniature's fate, and of each detection's cause."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vision import params
from vision.evidence import Evidence, Interval, Observation, cover_at
from vision.tracking.appearance import Floats, paint_costs, size_costs
from vision.tracking.likelihoods import Choice, Places, apparent, normal, places_of, reach_of, unlisted_cost
from vision.tracking.priors import Phase, Priors, Status
from vision.tracking.track import UNCHECKED, Track

_NEVER = 1e-30
_LONG_S = 1e6  # stands for an unknown time, since infinities cannot be subtracted


def _carried_within(time_s: Floats) -> Floats:
    return np.asarray(1 - (1 + np.maximum(time_s, 0) / params.CARRY_S) ** -params.CARRY_TAIL)


def _mistimed(late_s: Floats) -> Floats:
    return np.asarray(params.MISTIMED * np.exp(np.clip(late_s / params.MISTIMED_FADES_S, -6, 0)))


def squad_of(track: Track) -> int:
    """Until the players give units, those of one side and size are taken to move together."""
    return hash(track.listed.unit or (track.listed.side, track.listed.sighting.base_mm))


def _column(values: Iterable[float]) -> Floats:
    return np.array(list(values))[:, None]


class Costs:
    """The rows are the miniatures that may have moved, and the columns the detections that are free to be them."""

    def __init__(
        self, rows: list[Track], columns: list[Observation], tracks: list[Track], priors: Priors, evidence: Evidence
    ) -> None:
        self.rows, self.columns, self._priors, self._evidence = rows, columns, priors, evidence
        homes, found = [track.home for track in rows], [observation.sighting for observation in columns]
        self._from, self.to = places_of(home.sighting for home in homes), places_of(found)
        self._waiting = np.array([home.waiting for home in homes], bool)
        self._lifted = np.array([home.left is not None for home in homes], bool) & ~self._waiting
        self._taken_off = self._lifted[:, None] & (_column(home.hidden_chance for home in homes) < 0.5)
        self._missed = np.array([home.key == UNCHECKED for home in homes], bool)
        self._missed[self._missed] = ~self._by_cover(self._from[self._missed])
        self._in_unit = np.array([track.listed.unit is not None for track in rows], bool)
        self._reach_in = _column(map(reach_of, rows))
        self._doubt_in = _column(max(home.sighting.sigma_in, params.BY_HAND_SPREAD_IN * home.told) for home in homes)
        self._left_s, self._put_s = self._times(h.left for h in homes), self._times(d.put_down for d in columns)

        # The rows come first among the miniatures that a row may stand beside.
        army = rows + [track for track in set(tracks) - set(rows) if track.shown and track.on_table]
        squads = np.array([squad_of(track) for track in army])
        self._mates = (squads[: len(rows), None] == squads) & ~np.eye(len(rows), len(army), dtype=bool)
        self._standing = places_of(track.stay.sighting for track in army[len(rows) :])
        self._radii_in = _column(track.listed.sighting.radius_in for track in army)

        self._looks = paint_costs(rows, found, tracks) + size_costs(rows, found)
        self._rates, self._stays = self._timing(), self._staying()
        self._moves = self._move_density(self.to)
        self._causes = self._unclaimed()

    def _times(self, intervals: Iterable[Interval | None]) -> Floats:
        """(2, N): after and by."""
        ends_s = np.reshape([(each.after_s, each.by_s) if each else (np.inf, np.inf) for each in intervals], (-1, 2))
        return np.asarray(ends_s.T.clip(-_LONG_S, self._evidence.clock_s))

    def _unclaimed(self) -> Floats:
        """The cost of each detection's being no row, but clutter or a new miniature."""
        odds = np.minimum([each.log_odds for each in self.columns], params.MOST_ODDS)
        # Beside cover, a glimpse is all that a miniature would give.
        glimpsed = self._by_cover(self.to) & (self._put_s[0] > -_LONG_S)
        odds = np.where(glimpsed, np.maximum(odds, np.minimum(odds + params.GLIMPSE, 1)), odds)
        return np.asarray(params.CLUTTER + np.minimum(odds, params.ARRIVAL + unlisted_cost(self._priors)))

    def _by_cover(self, places: Places) -> NDArray[np.bool_]:
        return np.array([cover_at(self._evidence.blind, place.real, place.imag) > 0 for place in places], bool)

    def _timing(self) -> Floats:
        """For each pair: the rate, a second, at which that miniature would be put down just then."""
        (left_after_s, left_by_s), (put_after_s, put_by_s) = self._left_s[..., None], self._put_s
        put_by_s = put_by_s + params.TIMING_SLACK_S
        shortest_s, longest_s = put_after_s - left_by_s, put_by_s - left_after_s
        window_s = (longest_s - shortest_s).clip(params.TIMING_SLACK_S, 2 * params.WAIT_S)
        carried = (_carried_within(longest_s) - _carried_within(shortest_s)) / window_s
        sure = np.array([each.log_odds > params.SURE for each in self.columns], bool)
        next_put_s = np.where(sure & (put_by_s > left_by_s), self._put_s[1], np.inf).min(axis=1, initial=np.inf)
        later = self._lifted & (self._left_s[0] > next_put_s[:, None] - params.TIMING_SLACK_S)
        next_lift_s = np.where(later & (self._left_s[0] > left_by_s), self._left_s[0], np.inf).min(
            axis=1, initial=np.inf
        )
        carried = np.where(put_after_s >= next_lift_s[:, None], carried * params.HELD_OVER, carried)
        # With no time to go by, one that left long ago would be as likely as one that has just been lifted.
        carried *= ~np.outer([track.home.abandoned for track in self.rows], put_after_s <= -_LONG_S).astype(bool)
        returns = _column(params.RETURNS + params.UNSEEN_MOVES * track.home.hidden_chance for track in self.rows)
        rates = np.where(longest_s > 0, carried + returns, _mistimed(longest_s))
        active = self._priors.active_side if self._priors.phase is Phase.MOVING else None
        for rate, track in zip(rates, self.rows, strict=True):
            if (home := track.home).left is None:  # its place cannot be seen, and an arm is likelier to move it
                unseen_for_s = put_by_s - (home.since_s if home.covered_s is None else home.covered_s)
                sooner = 0 if home.covered_s is None else 1 / (params.UNDER_ARM_S + 2 * unseen_for_s.clip(0))
                rate[:] = np.where(unseen_for_s > 0, np.maximum(sooner, params.UNSEEN_MOVES), _mistimed(unseen_for_s))
            if track.listed.status is Status.DEAD or (active and track.listed.side not in (active, None)):
                rate *= params.OUT_OF_TURN
        return np.asarray(rates)

    def _staying(self) -> Floats:
        """For each pair: the density of that miniature's having been there all along, on whichever floor."""
        homes, calibration = [track.home for track in self.rows], self._evidence.calibration
        seen_at = apparent([each.sighting for each in self.columns], calibration)
        apart_in = abs(apparent([home.sighting for home in homes], calibration)[:, None] - seen_at)
        spread_in = np.hypot(params.STAY_SPREAD_IN * np.maximum(1, 2 * self._radii_in[: len(homes)]), self._doubt_in)
        chance = _column(1.0 if home.key in (None, UNCHECKED) else params.STAYS for home in homes)
        seen_empty = self._put_s[0] > self._left_s[1][:, None] + params.TIMING_SLACK_S
        return np.asarray(normal(apart_in, spread_in) * chance * ~(seen_empty | self._waiting[:, None]))

    def _move_density(self, to: Places) -> Floats:
        """Of each row's being put down at each place, a square inch, whatever its squad does."""
        distance_in, short = abs(self._from[:, None] - to), params.SHORT_SHARE[self._priors.phase]
        density = short * normal(distance_in, np.hypot(params.SHORT_SPREAD_IN, self._doubt_in))
        density += (1 - short) * normal(np.minimum(distance_in, self._reach_in), params.REACH_SPREAD * self._reach_in)
        return np.asarray(density * self._in_reach(to))

    def _in_reach(self, to: Places) -> Floats:
        return np.asarray(np.exp(-(abs(self._from[:, None] - to) - self._reach_in).clip(0) / params.TOO_FAR_IN))

    def _ends(self, choice: Choice) -> Places:
        return np.where(choice >= 0, np.append(self.to, 0)[choice], self._from)

    def _carried(self, choice: Choice) -> NDArray[np.bool_]:
        """The rows that were seen to be lifted and soon put down. Only they say what a squad is doing."""
        rates = np.hstack([self._rates, np.zeros((len(choice), 1))])[np.arange(len(choice)), choice]
        return np.asarray(self._lifted & (rates > 2 * params.UNSEEN_MOVES))

    def _squad_moves(self, choice: Choice) -> tuple[Places, Floats]:
        """For each row: how its squad has moved at about the same time, and how many moves say so."""
        moves, when_s = self._ends(choice) - self._from, self._left_s[1]
        seen_moving = self._carried(choice) & (abs(moves) > 2 * params.SAME_PLACE_IN)
        weights = self._mates[:, : len(moves)] * seen_moving * np.exp(-abs(when_s[:, None] - when_s) / params.SQUAD_S)
        counts = weights.sum(axis=1)
        return weights @ moves / np.maximum(counts, _NEVER), counts

    def _with_squad(self, density: Floats, to: Places, choice: Choice, bonus: Floats | float) -> Floats:
        """A density of places, given that squads move alike and end in coherency."""
        shift, counts = (each[:, None] for each in self._squad_moves(choice))
        spread_in = np.hypot(params.SQUAD_SPREAD_IN * np.sqrt(1 + 1 / np.maximum(counts, 1)), self._doubt_in)
        share = params.WITH_SQUAD * np.minimum(counts, 1) * ~self._waiting[:, None]
        alike = normal(abs(self._from[:, None] + shift - to), spread_in) * self._in_reach(to)
        density = density + share * (alike - density)

        placed = np.append(
            np.where(self._waiting, choice >= 0, ~self._lifted | self._carried(choice)),
            np.ones(len(self._standing), bool),
        )
        mates = self._mates & placed & self._in_unit[:, None]
        apart_in = abs(np.append(self._ends(choice), self._standing)[:, None] - to)
        near = (apart_in > 0) * np.exp(2 * (params.COHERENCY_IN + self._radii_in - apart_in).clip(-20, 20))
        beside = mates @ near * np.exp(2 * self._radii_in[: len(choice)])
        # A unit of reserves lands in one place, and nothing else tells where.
        together = mates @ ((apart_in > 0) & (apart_in < params.LANDS_WITHIN_IN)).astype(float)
        others = np.maximum(mates.sum(axis=1, keepdims=True) - mates @ (apart_in == 0).astype(float), 1)
        beside = np.where(self._waiting[:, None], together / others, beside / (1 + beside))
        return np.asarray(
            density * np.exp((beside * bonus - (1 - beside) * params.STRAY) * mates.any(1, keepdims=True))
        )

    def hiding(self, choice: Choice) -> tuple[Places, Floats]:
        """Blind places, and each row's chance of having gone to each, with a squad that was seen to move."""
        following = self._lifted & self._in_unit & (self._in_a_handful(choice) > 0.5)
        x_in, y_in, chance = self._evidence.blind.T
        apart_in = abs(self.to[choice[following & (choice >= 0)]][:, None] - (blind := x_in + 1j * y_in))
        near = (apart_in < params.HIDES_WITHIN_IN).any(axis=0)
        near[near] = (abs(np.append(self.to[choice[choice >= 0]], self._standing)[:, None] - blind[near]) > 1).all(
            axis=0
        )
        if not near.any():
            return blind[near], np.zeros((len(choice), 0))
        density = self._with_squad(self._move_density(blind[near]), blind[near], choice, params.COHERENT)
        return blind[near], density * chance[near] * following[:, None]

    def cover(self) -> Floats:
        """Each row's chance of having gone out of sight, whatever its squad did."""
        x_in, y_in, chance = self._evidence.blind.T
        alone = self._mates[:, len(self.rows) :].any(axis=1) & self._in_unit
        return np.asarray(self._move_density(x_in + 1j * y_in) @ chance * np.where(alone, params.HIDES_ALONE, 1))

    def leaving(self, choice: Choice) -> Floats:
        """Each row's chance of having left the table. Casualties are not taken off in a handful that is being moved."""
        return params.LEAVES[self._priors.phase] * params.LEAVES_A_HANDFUL ** self._in_a_handful(choice)

    def _in_a_handful(self, choice: Choice) -> Floats:
        """From 0 to 1: whether each row was lifted at about the same time as some of its squad that were put down."""
        apart_s, carried = abs(self._left_s[1][:, None] - self._left_s[1]), self._carried(choice)
        return np.asarray(
            np.minimum((self._mates[:, : len(choice)] * np.exp(-apart_s / params.HANDFUL_S)) @ carried, 1)
        )

    def _rates_given(self, choice: Choice) -> Floats:
        """The rates of `_timing`, and those of reserves, which arrive a unit at a time."""
        mates = self._mates[:, : len(choice)]
        left_behind = (mates & self._waiting & (choice < 0)).sum(axis=1) / np.maximum(mates.sum(axis=1), 1)
        arrives = params.RESERVE_ARRIVES * params.ARRIVES_ALONE ** (left_behind[:, None] * (choice >= 0).any())
        rates = np.where(self._waiting[:, None], arrives * (self._priors.phase is not Phase.SETUP), self._rates)
        # The parts of a figure pass for faint detections just where a casualty's squad stands.
        faint = (params.UNHERALDED_ODDS - np.array([each.log_odds for each in self.columns])).clip(0)
        unnoticed = self._put_s[0] <= -_LONG_S
        unheralded = self._waiting[:, None] | (rates < params.UNSEEN_MOVES) | unnoticed
        return np.asarray(rates * np.exp(-faint * unheralded) * params.UNNOTICED**unnoticed)

    def given(self, choice: Choice) -> tuple[Floats, Floats]:
        """If the others went as in `choice`: the cost of each row's being none of the columns, and of each pair.

        A pair's is what it costs more than its row and its column would apart. Choosing nothing ignores the squads.
        """
        chance = self.leaving(choice) + self.hiding(choice)[1].sum(axis=1)
        alone = -np.log(np.where(self._lifted, chance, np.where(self._missed, params.MISSED, 1)))
        density = np.where(self._waiting[:, None], 1 / np.prod(self._evidence.calibration.table_in), self._moves)
        if (choice >= 0).any():
            # One that was not seen to go could be anywhere, so being beside its unit says more.
            unseen = self._waiting[:, None] | (self._rates < 2 * params.UNSEEN_MOVES) & ~self._taken_off
            density = self._with_squad(density, self.to, choice, np.where(unseen, params.REJOINS, params.COHERENT))
        pairs = self._looks - np.log(self._rates_given(choice) * density + self._stays + _NEVER)
        return alone, pairs - alone[:, None] - self._causes
