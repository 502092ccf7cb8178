"""Who is who in a photograph or a first frame. No move was seen, so whole units are weighed against each other."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from vision import params
from vision.evidence import Interval, MissMap, Observation
from vision.sighting import Place, distance_in
from vision.tracking.appearance import Floats
from vision.tracking.belief import Hypotheses, believe
from vision.tracking.conduct import LastKnown, Outcomes, SquadMoves, Turn
from vision.tracking.fusion import Overhang, doubt_in, fused
from vision.tracking.individuals import joined, likeness
from vision.tracking.likelihoods import apparent, exchanges, normal, places_of, reach_of, unlisted_cost
from vision.tracking.priors import Phase, Status
from vision.tracking.track import Stay, Track
from vision.tracking.track_store import TrackStore

_SAME_LEVEL_IN = 1.0


class Unwatched:
    """The rows are the miniatures that no detection holds, a unit at a time, and the columns the free detections."""

    def __init__(self, store: TrackStore, miss_map: MissMap) -> None:
        self._store, self._miss_map = store, miss_map
        units: dict[object, list[Track]] = {}
        for track in store.tracks:
            dead, too_early = track.listed.status is Status.DEAD, store.priors.phase is Phase.SETUP
            if not (track.home.standing or (dead and not track.on_table) or (track.home.waiting and too_early)):
                units.setdefault(track if dead else track.listed.unit or track, []).append(track)
        self._units, self._rows = list(units.values()), [track for unit in units.values() for track in unit]
        taken = {track.home.key for track in store.tracks}
        self._columns = [each for each in store.evidence.observations if each.key not in taken]
        self._found = found = [each.sighting for each in self._columns]
        self._doubts_in = np.array(list(map(doubt_in, found)))
        self._to, self._apparent = places_of(found), apparent(found, store.evidence.calibration)

    def follow(self) -> list[Observation]:
        """Bring the tracks up to date, and give the detections that are none of them."""
        if not self._rows:
            return self._columns
        stays = np.array([self._stay_density(track.home) for track in self._rows])
        unit_of = np.repeat(np.arange(len(self._units)), list(map(len, self._units)))
        outcomes = self._outcomes(stays, unit_of)
        phases, turns = self._phases()
        hypotheses = [
            Hypotheses(each.chances[:, turns[unit[0].listed.side]], each.paired, each.unseen.sum(axis=2))
            for unit, each in zip(self._units, outcomes, strict=True)
        ]
        beliefs = believe(hypotheses, phases)
        pairs = np.vstack([belief.pairs for belief in beliefs])
        # Which of a unit's miniatures is which matters little, so the units are settled first.
        of_unit = (unit_of[:, None] == unit_of) @ pairs
        gains = (pairs + of_unit * pairs.sum(axis=1, keepdims=True)) * (pairs.sum(axis=0) > 0.5)
        chosen = {i: j for i, j in zip(*linear_sum_assignment(gains, maximize=True), strict=True) if gains[i, j] > 0.05}
        for i, j in chosen.items():
            self._found_at(self._rows[i], self._columns[j], stays[i, j] > params.STAYED_DENSITY, pairs[i, j])
        seen = {self._rows[i] for i in chosen}
        for unit, each, (_, unpaired) in zip(self._units, outcomes, beliefs, strict=True):
            fates = (unpaired[..., None] + 1e-200) * each.unseen / each.unseen.sum(axis=2, keepdims=True)
            for i, track in enumerate(unit):
                if track not in seen and not track.home.waiting:
                    stayed, hidden, _ = fates[:, i].sum(axis=0) / fates[:, i].sum()
                    self._unseen(track, stayed, hidden, np.average(each.ends[:, i], weights=fates[:, i, 1] + 1e-300))
        self._ask(chosen, of_unit)
        return [each for j, each in enumerate(self._columns) if j not in chosen.values()]

    def _phases(self) -> tuple[Floats, dict[str | None, list[Turn]]]:
        """What may have gone on since the last picture: the chance of each, and what each is to each side.

        The game's phase is only a hint, since the players may have let some go by with no photograph.
        """
        priors, sides = self._store.priors, list(dict.fromkeys(track.listed.side for track in self._rows))
        moves = [0.4 / len(sides) * (1 if priors.active_side in (None, side) else 0.05) for side in sides]
        turns = {
            side: [Turn.IDLE, Turn.FIGHTING, Turn.ANY, *(Turn.MOVING if side == s else Turn.IDLE for s in sides)]
            for side in sides
        }
        return np.array([0.05, 0.04 if priors.phase is Phase.MOVING else 0.4, 0.1, *moves]), turns

    def _outcomes(self, stays: Floats, unit_of: NDArray[np.intp]) -> list[Outcomes]:
        store, rows = self._store, self._rows
        most = params.ARRIVAL + unlisted_cost(store.priors)  # beyond that, it is rather a miniature that nobody listed
        odds = np.clip([each.log_odds for each in self._columns], params.LEAST_PHOTO_ODDS, most)
        looks = np.exp(params.PHOTO_CLUTTER + odds) * likeness(rows, self._columns, store.tracks)
        squads = [self._squad(unit, stays[unit_of == n], looks[unit_of == n]) for n, unit in enumerate(self._units)]
        held = np.array([(squad.exact * squad.exists) @ squad.stays for squad in squads])
        free = 1 / (1 + 5 * (held.sum(axis=0) - held))
        return [
            SquadMoves(squad, self._to, free_for_it, self._miss_map).outcomes()
            for squad, free_for_it in zip(squads, free, strict=True)
        ]

    def _squad(self, unit: list[Track], stays: Floats, looks: Floats) -> LastKnown:
        homes = [track.home for track in unit]
        in_reserve = all(home.waiting for home in homes)
        starts = places_of(home.sighting for home in homes)
        lost = np.array([home.waiting or home.given_up for home in homes])
        if not lost.all():  # they would be with the rest
            starts[lost] = starts[~lost].mean()
        exists, exact = np.array([(1.0, 0.0) if in_reserve else _last_known(home) for home in homes]).T
        missed = np.array([self._missed(home) for home in homes])
        radius_in, reach_in = unit[0].listed.sighting.radius_in, max(map(reach_of, unit))
        return LastKnown(starts, exists, exact, missed, stays, looks, radius_in, reach_in, in_reserve)

    def _stay_density(self, home: Stay) -> Floats:
        """Of each detection, if it has not moved. The last picture may have taken it for another floor."""
        seen, calibration = home.sighting, self._store.evidence.calibration
        both_in = np.hypot(self._doubts_in, max(doubt_in(seen), params.BY_HAND_SPREAD_IN * home.told))
        spread_in = np.hypot(params.PHOTO_STAY_SPREAD_IN * max(1, 2 * seen.radius_in), both_in.clip(max=0.3))
        readings = [seen.place, *filter(None, [home.given or seen.other_place])]
        apart_in = abs(apparent(readings, calibration)[:, None] - self._apparent)
        densities = 0.9 * normal(apart_in, spread_in) + 0.1 * normal(apart_in, 3 * spread_in)
        return np.asarray(np.array([1, 0.3])[: len(readings)] @ densities)

    def _missed(self, home: Stay) -> float:
        """The miss map at its place, with what that cannot know."""
        place, radius_in = home.place, home.sighting.radius_in
        ratio = float(self._miss_map.at(apparent([place], self._store.evidence.calibration))[0])
        taken = any(
            each.log_odds > params.SURE
            and distance_in(each.sighting, place) < 0.7 * (each.sighting.radius_in + radius_in)
            and abs(each.sighting.z_in - place.z_in) < _SAME_LEVEL_IN
            for each in self._columns
        )
        if taken or (home.left and not home.given_up):
            return params.MISSED_ON_BARE_MAT
        if home.told:  # the network has missed this one before
            return min(1.0, params.MISSED_AGAIN * ratio)
        upstairs = place.z_in > params.HIDING_HEIGHT_IN and ratio < 1
        return min(ratio, params.MISSED_UPSTAIRS) if upstairs else ratio

    def _found_at(self, track: Track, observation: Observation, stayed: bool, chance: float) -> None:
        home, stay = track.home, Stay.at(observation)
        stay.embedding = joined(home.embedding, stay.embedding, chance)
        stayed &= not (home.guessed or home.waiting)
        if home.told:
            track.overhang = Overhang()
        before = replace(home.sighting, sigma_in=max(home.sighting.sigma_in, 0.1 * home.told)) if stayed else None
        seen = track.overhang.corrected(stay.sighting, self._store.evidence.calibration, before)
        stay.sighting = fused(before, seen) if before else seen
        self._store.move(track, stay)
        if stayed:
            track.settle()

    def _unseen(self, track: Track, stayed: float, hidden: float, end_in: complex) -> None:
        """Keep it where it was, guess where it went, or else let the players be asked."""
        home, now_s, chance = track.home, self._store.evidence.clock_s, stayed + hidden
        out_of_view = self._miss_map.at(places_of([home.place]))[0] == 1
        if not home.given_up and stayed > hidden and (chance > params.WORTH_KEEPING or out_of_view):
            home.key = home.left = None
        elif chance < params.WORTH_GUESSING or track.listed.status is Status.DEAD:
            home.left, home.given_up = home.left or Interval(by_s=now_s), True
        elif not home.guessed or abs(end_in - places_of([home.place])[0]) > home.sighting.sigma_in:
            others = places_of(each.stay.place for each in self._store.tracks if each.moved or each.home.standing)
            at_in, sigma_in = self._miss_map.hiding_place(end_in, others)
            guess = replace(home.sighting.moved_to(Place(at_in.real, at_in.imag)), sigma_in=sigma_in, other_place=None)
            track.moved = Stay(guess, None, now_s, guessed=True, embedding=home.embedding)
        track.stay.hidden_chance = max(chance, 1e-6)

    def _ask(self, chosen: dict[int, int], of_unit: Floats) -> None:
        """Raise the exchanges between two units that are nearly as likely as what is shown."""
        tracks, costs = [self._rows[i] for i in chosen], -np.log(of_unit + 1e-9) / 2
        groups = exchanges(tracks, costs[np.ix_(list(chosen), list(chosen.values()))], params.CLOSE_CALL)
        self._store.doubt([[(tracks[i], tracks[k]) for i, k in swaps] for swaps in groups])


def _last_known(home: Stay) -> tuple[float, float]:
    """The chances that it was still on the table, and that it stood just at that place."""
    if home.waiting:  # the rest of its unit has arrived
        return params.ARRIVED_UNSEEN, 0.0
    if home.given_up:
        return max(home.hidden_chance, params.COMES_BACK), params.NEVER_LEFT
    return home.hidden_chance or 1.0, float(not home.guessed)
