"""The things that stand on the table, each with a close-up that pins it to its place."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from vision import params
from vision.evidence import Embedding, Interval, Observation
from vision.observer.guided_search import PlanTemplate
from vision.observer.patches import Patch
from vision.pictures import Picture
from vision.sighting import Place, Sighting, distance_in

_keys = itertools.count(1)  # no two observers give the same key


def same_size(a: Sighting, b: Sighting) -> bool:
    return all(
        abs(math.log(one / other)) < params.SAME_SIZE for one, other in zip(a.measured_mm, b.measured_mm, strict=True)
    )


def _logit(score: float) -> float:
    return math.log((score + params.LEAST_SCORE) / (1 + params.LEAST_SCORE - score))


class CloseUp(NamedTuple):
    patch: Patch  # tells whether it is still there
    core: Picture  # of the plan, which tells when it left
    template: PlanTemplate  # finds it again


@dataclass(eq=False)
class Spot:
    sighting: Sighting
    close_up: CloseUp
    put_down: Interval
    measured_s: float
    compared_s: float  # with its close-up
    context: float  # what the table adds to the network's log odds
    looks: list[Sighting]  # none if the network did not place it, and so cannot refine it
    looks_due: int = 0
    under_arm_s: float | None = None
    hidden_s: float | None = None  # behind something that has come to rest
    embedding: Embedding = ()
    key: int = field(default_factory=lambda: next(_keys))
    logits: list[float] = field(default_factory=list)  # of the network's scores

    def __post_init__(self) -> None:
        self.logits = [_logit(self.sighting.score)]

    @property
    def log_odds(self) -> float:
        return self.context + params.ODDS_PER_LOGIT * sum(self.logits) / len(self.logits)

    def observation(self) -> Observation:
        covered_s = self.under_arm_s if self.hidden_s is None else self.hidden_s
        checked = not self.looks_due
        return Observation(self.key, self.sighting, self.log_odds, self.put_down, checked, covered_s, self.embedding)

    def add_look(self, look: Sighting, now_s: float) -> None:
        """The place follows the mean after 2, 4, 8 and 16 looks."""
        self.measured_s, self.looks_due = now_s, max(self.looks_due - 1, 0)
        same = distance_in(look, self.sighting) < params.SAME_PLACE_IN * max(1, self.sighting.radius_in)
        self.logits.append(_logit(look.score if same else 0.0))
        self.looks += [look] if same and look.score else []
        if self.looks[-1] is look and len(self.looks).bit_count() == 1:
            places_in = np.array([(each.x_in, each.y_in) for each in self.looks])
            scatter, one_look = places_in.var(axis=0).mean(), np.mean([each.sigma_in**2 for each in self.looks])
            variance = max(one_look - scatter, params.LEAST_SIGMA_SHARE**2 * one_look, scatter / len(self.looks))
            mean = Place(float(places_in[:, 0].mean()), float(places_in[:, 1].mean()), self.sighting.z_in)
            mean = mean if distance_in(mean, self.sighting) >= params.WORTH_SHOWING_IN else self.sighting.place
            sizes = [each.base_mm for each in self.looks]
            usual = max(self.looks, key=lambda each: sizes.count(each.base_mm))
            self.sighting = replace(usual.moved_to(mean), sigma_in=math.sqrt(variance), colours=self.sighting.colours)


class Spots:
    def __init__(self, now_s: float) -> None:
        self.now_s = now_s
        self.emptied: list[tuple[Spot, Interval]] = []
        self._standing: list[Spot] = []
        self._in_hand: list[Spot] = []  # likely miniatures that were lifted, and that no new spot accounts for

    def __iter__(self) -> Iterator[Spot]:
        return iter(tuple(self._standing))

    def add(self, spot: Spot) -> None:
        """A sure one needs no second look if its like was just lifted. One that came unnoticed needs two."""
        lifted = next((each for each in self.missing([]) if same_size(each.sighting, spot.sighting)), None)
        if lifted and spot.log_odds > 0:
            self._in_hand.remove(lifted)
        if spot.looks and spot.log_odds > params.HOPELESS / 2 and not (lifted and spot.log_odds > params.SURE):
            spot.looks_due = 1 if spot.put_down.after_s > -math.inf else 2
        self._standing.append(spot)

    def remove(self, spot: Spot, when: Interval) -> None:
        self._standing.remove(spot)
        spot.measured_s, since_s = self.now_s, self.now_s - params.LONGEST_LIFT_S
        self.emptied = [*(each for each in self.emptied if each[0].measured_s > since_s), (spot, when)]
        if spot.log_odds > 0 and when.by_s > since_s:
            self._in_hand.append(spot)

    def army(self) -> list[Sighting]:
        """Those that are very likely miniatures, on the table or lately lifted."""
        spots = self._standing + [spot for spot, _ in self.emptied]
        return [spot.sighting for spot in spots if spot.log_odds > params.SURE]

    def missing(self, disturbed: list[Spot]) -> list[Spot]:
        """Those in a hand and the likely ones of these, the largest first."""
        self._in_hand = [spot for spot in self._in_hand if self.now_s - spot.measured_s < params.LONGEST_LIFT_S]
        missing = self._in_hand + [spot for spot in disturbed if spot.log_odds > 0]
        return sorted(missing, key=lambda spot: -spot.sighting.radius_in)
