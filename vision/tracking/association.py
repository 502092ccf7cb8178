"""The one place that decides who is who."""

import math
from dataclasses import replace

import numpy as np

from vision import params
from vision.evidence import Evidence, Interval, MissMap, Observation
from vision.sighting import Place, distance_in
from vision.tracking.assignment import Assignment
from vision.tracking.costs import Costs, squad_of
from vision.tracking.likelihoods import Choice, could_be_new
from vision.tracking.priors import Status
from vision.tracking.roofs import is_roofed
from vision.tracking.sides import suggest
from vision.tracking.track import UNCHECKED, Stay, Track
from vision.tracking.track_store import TrackStore
from vision.tracking.unwatched import Unwatched
from vision.tracking.updates import Presence


class Associator:
    """Each miniature's last move stays open to revision for a while, since the rest of its squad may explain it."""

    def __init__(self, store: TrackStore) -> None:
        self._store = store
        self._hands_left_s = 0.0
        self._solved_for: object = None
        self._solved_s = -math.inf

    def take(self, evidence: Evidence) -> None:
        store, now_s = self._store, evidence.clock_s
        store.evidence = evidence
        self._hands_left_s = now_s if evidence.busy else self._hands_left_s
        observations = {observation.key: observation for observation in evidence.observations}
        for track in store.tracks:
            self._follow(track, observations, evidence)
        self._settle_squads()
        if evidence.missed:
            self._solve_unwatched(evidence.missed)
        elif not evidence.busy or now_s - self._solved_s >= params.SOLVE_EVERY_S:
            self._solve_if_changed(observations)
        for track in store.tracks:
            self.set_presence(track)

    def _settle_squads(self) -> None:
        """A squad's moves explain each other, so they are put beyond revising together."""
        now_s = self._store.evidence.clock_s
        touched_s = {t: t.stay.left.by_s if t.stay.left else t.stay.since_s for t in self._store.tracks}
        moving = {squad_of(track) for track, t_s in touched_s.items() if now_s - t_s < params.REVISABLE_S}
        moving |= {squad_of(track) for track in touched_s if track.stay.waiting and track.listed.unit}
        for track, t_s in touched_s.items():
            if track.moved and squad_of(track) not in moving:
                track.settle()
            elif track.stay.left and now_s - t_s > params.REVISABLE_S:  # it is not in a hand any more
                track.home.waiting, track.home.abandoned = track.listed.status is Status.WAITING, True
                if track.listed.status is Status.DEAD:
                    self._store.forget(track)

    def _solve_unwatched(self, miss_map: MissMap) -> None:
        store, self._solved_s = self._store, self._store.evidence.clock_s
        for track in store.tracks:
            track.settle()
        self._enrol([each for each in Unwatched(store, miss_map).follow() if could_be_new(each, store.priors)])
        for track in store.tracks:  # no later frame can say more of how it got there
            track.settle()

    def _enrol(self, new: list[Observation]) -> None:
        in_order = sorted(new, key=lambda each: (each.sighting.y_in, each.sighting.x_in))
        suggest(self._store, [self._store.enrol(each) for each in in_order])

    def _solve_if_changed(self, observations: dict[int, Observation]) -> None:
        store, evidence = self._store, self._store.evidence
        rows = [track for track in store.tracks if self._may_have_moved(track)]
        taken = {track.home.key for track in store.tracks if not self._is_provisional(track)}
        linked = {track.stay.key for track in store.tracks}
        free = [d for d in evidence.observations if d.key not in taken and (d.covered_s is None or d.key in linked)]
        problem = (
            [
                (track, track.listed.status, track.home.left, self._is_due(track.home))
                for track in rows
                if track.home.key not in observations
            ],
            [(d.key, d.checked, d.log_odds > params.SURE, self._is_patient(d)) for d in free],
            self._is_calm,
        )
        if problem != self._solved_for:
            self._solved_for, self._solved_s = problem, evidence.clock_s
            self._solve(Costs(rows, free, store.tracks, store.priors, evidence))

    def set_presence(self, track: Track) -> None:
        stay = track.stay
        if track.listed.status is not Status.PLAYING and stay.key is None:
            track.presence = Presence.GONE
        elif stay.left:
            track.presence = Presence.GONE if self._is_due(stay) else Presence.LIFTED
        elif stay.key in (None, UNCHECKED):
            hidden = stay.guessed or is_roofed(self._store.layout, stay.place)
            track.presence = Presence.HIDDEN if hidden else Presence.SEEN
        else:
            track.presence = Presence.SEEN if stay.covered_s is None else Presence.HIDDEN

    @property
    def _is_calm(self) -> bool:
        return self._store.evidence.clock_s - self._hands_left_s >= params.GONE_AFTER_HANDS_S

    def _is_due(self, stay: Stay) -> bool:
        """Whether the hands have had time to put down a miniature that left this place. Once due, always due."""
        evidence = self._store.evidence
        if stay.left and not stay.given_up:
            lifted_s, calm_s = (evidence.clock_s - t_s for t_s in (stay.left.by_s, self._hands_left_s))
            calm = min(lifted_s, calm_s) >= params.GONE_AFTER_HANDS_S
            stay.given_up = calm or lifted_s >= params.LONGEST_LIFT_S
        return stay.given_up

    def _is_patient(self, observation: Observation) -> bool:
        """Whether an arm that is still at work may yet uncover the place that it came from."""
        evidence = self._store.evidence
        return evidence.busy and evidence.clock_s - observation.put_down.by_s < params.WAIT_S

    def _is_provisional(self, track: Track) -> bool:
        """An arrival that the players have not accepted may yet turn out to be a miniature that they know."""
        recent = self._store.evidence.clock_s - track.home.since_s < params.REVISABLE_S
        return not track.vouched and recent and track.moved is None

    def _may_have_moved(self, track: Track) -> bool:
        home = track.home
        if track.listed.status is Status.DEAD:
            return home.left is not None and not home.abandoned
        return not (home.standing and (home.covered_s is None or self._is_provisional(track)))

    def _follow(self, track: Track, observations: dict[int, Observation], evidence: Evidence) -> None:
        """Bring its stays up to date, and settle a move if it has been lifted again."""
        home, moved, now_s = track.home, track.moved, evidence.clock_s
        if moved and (own := observations.get(home.key or UNCHECKED)) and own.covered_s is None:
            track.moved = moved = None  # it was only under an arm
        for stay in (home, moved) if moved else (home,):
            if stay.key in observations:
                stay.covered_s = observations[stay.key].covered_s
                if stay is track.stay and stay.sighting is not observations[stay.key].sighting:
                    track.see(observations[stay.key].sighting)
            elif stay.key and stay.key in evidence.emptied:
                stay.left = stay.left or evidence.emptied[stay.key]
            elif stay.left is None and (stay.key is not None or (evidence.final and stay.place in evidence.bare)):
                # It is from before this observer.
                stay.key = UNCHECKED
                stay.left = Interval(by_s=now_s) if stay.place in evidence.bare else None
        if moved and (moved.left or moved.key == UNCHECKED):
            track.settle()

    def _solve(self, costs: Costs) -> None:
        store, rows, columns = self._store, costs.rows, costs.columns
        index: dict[object, int] = {observation.key: j for j, observation in enumerate(columns)}
        before = np.array([index.get(track.moved and track.moved.key, -1) for track in rows], np.intp)
        assignment = Assignment(costs, before, thorough=self._is_calm)
        choice = assignment.choice
        guesses = self._hidden(costs, choice)
        for i, (track, j) in enumerate(zip(rows, choice.tolist(), strict=True)):
            if j < 0 or (track.home.standing and track.moved is None and self._is_patient(columns[j])):
                track.moved = guesses.get(i)
            elif track.moved is None or track.moved.key != columns[j].key:
                store.move(track, Stay.at(columns[j]))
            if track.home.key == UNCHECKED and track.home.left is None:
                track.home.key = None
        claimed = {columns[j].key: track for track, j in zip(rows, choice.tolist(), strict=True) if j >= 0}
        new = {d.key: d for d in columns if d.key not in claimed and could_be_new(d, store.priors)}
        for track in [track for track in store.tracks if self._is_provisional(track)]:
            new.pop(track.home.key or UNCHECKED, None)
            if claimed.get(track.home.key or UNCHECKED, track) is not track or track.home.given_up:
                store.tracks.remove(track)
        self._enrol([each for each in new.values() if each.checked and not self._is_patient(each)])
        if self._is_calm:
            doubts = [[(rows[i], rows[k]) for i, k in swaps] for swaps in assignment.close_calls]
            store.doubt([[(a, b) for a, b in pairs if a.moved and b.moved] for pairs in doubts])

    def _hidden(self, costs: Costs, choice: Choice) -> dict[int, Stay]:
        """For the rows that more likely followed their squads out of sight than left the table, about where."""
        (blind, chances), guesses = costs.hiding(choice), {}
        if recent := [i for i, track in enumerate(costs.rows) if track.home.left and not track.home.abandoned]:
            hidden = np.maximum(chances.sum(axis=1), costs.cover())
            for i in recent:
                costs.rows[i].home.hidden_chance = hidden[i] / (hidden[i] + params.LEAVES[self._store.priors.phase])
        for i in np.flatnonzero((choice < 0) & (chances.sum(axis=1) > costs.leaving(choice))).tolist():
            track, chance = costs.rows[i], chances[i]
            if track.listed.status is not Status.PLAYING or not self._is_due(track.home) or not chance.any():
                continue
            best = blind[chance.argmax()]
            place, apart_in = Place(float(best.real), float(best.imag)), abs(blind - best)
            sigma_in = max(math.sqrt(np.average(apart_in**2, weights=chance) / 2), params.LEAST_GUESS_SIGMA_IN)
            sighting = replace(track.home.sighting.moved_to(place), sigma_in=sigma_in, other_place=None)
            guesses[i] = Stay(sighting, None, (track.home.left or Interval()).by_s, guessed=True)
            if track.moved and track.moved.guessed and distance_in(track.moved.place, place) < sigma_in:
                guesses[i] = track.moved
            chances[:, apart_in < 2 * sighting.radius_in] = 0  # two bases cannot share ground
        return guesses
