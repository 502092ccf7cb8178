"""Everything remembered about one miniature."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from operator import is_not

import numpy as np
from numpy.typing import NDArray

from calibration import Calibration
from models.bases import MM_PER_IN
from vision import params
from vision.evidence import Embedding, Interval, Observation
from vision.sighting import Base, Place, Sighting
from vision.tracking.fusion import Overhang
from vision.tracking.priors import Listed, Status
from vision.tracking.updates import Presence, TrackedMiniature

UNCHECKED = -1  # the key of a stay that no camera has looked at yet


@dataclass
class Stay:
    """A miniature's time at one place."""

    sighting: Sighting
    key: int | None = None  # of its detection; None if the camera cannot see it there
    since_s: float = -math.inf
    covered_s: float | None = None
    left: Interval | None = None  # when, if its place has been seen empty
    given_up: bool = False  # and the hands have left without putting it down
    hidden_chance: float = 0.0  # that it is out of sight, and has not left the table; 0 until that is in doubt
    waiting: bool = False  # in reserve or embarked, so that its place means nothing
    arrived: bool = False  # it came here from reserve
    abandoned: bool = False  # it is not in a hand either, by the players' word or by the time that has passed
    told: bool = False  # the players say that it is here, and no camera has agreed yet
    given: Place | None = None  # a player's word for where it is
    guessed: bool = False  # it went out of sight, probably to here
    embedding: Embedding = ()  # of whichever miniature stands here, so it stays true if two are exchanged

    @classmethod
    def at(cls, observation: Observation) -> "Stay":
        since_s, embedding = observation.put_down.by_s, observation.embedding
        return cls(observation.sighting, observation.key, since_s, observation.covered_s, embedding=embedding)

    @property
    def standing(self) -> bool:
        """Whether a detection is holding it."""
        return self.key not in (None, UNCHECKED) and self.left is None

    @property
    def place(self) -> Place:
        return self.given or self.sighting.place


@dataclass(eq=False)
class Track:
    listed: Listed
    home: Stay  # the last stay that is beyond revising
    moved: Stay | None = None  # a later one, which the next assignment may give to another
    presence: Presence = Presence.SEEN
    vouched: bool = True  # the players know of it
    assigned: bool = False  # they gave its side or unit
    sized: bool = False  # and its base
    colours: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # the mean over its stays
    measured_mm: tuple[float, float] | None = None
    votes: Counter[Base] = field(default_factory=Counter)  # on its base, where none was given
    overhang: Overhang = field(default_factory=Overhang)
    _report: tuple[tuple[object, ...], TrackedMiniature] | None = None

    @property
    def id(self) -> str:
        return self.listed.id

    @property
    def stay(self) -> Stay:
        return self.moved or self.home

    @property
    def on_table(self) -> bool:
        return self.presence in (Presence.SEEN, Presence.HIDDEN)

    @property
    def shown(self) -> bool:
        """A casualty or a dismissed detection is followed in silence, so that it is not found again."""
        return self.listed.status is Status.PLAYING or (self.listed.status is Status.WAITING and self.on_table)

    def settle(self) -> None:
        """Put its latest stay beyond revising, and learn from how it looked there."""
        if self.moved is None and self.colours.size:
            return
        self.home, self.moved = self.stay, None
        seen = self.home.sighting
        if seen.colours and not self.home.guessed and not seen.lying:
            share = params.LEARNING_RATE if len(self.colours) == len(seen.colours) else 1.0
            self.colours = np.multiply(seen.colours, share) + (self.colours * (1 - share) if share < 1 else 0)
            sizes_mm = seen.measured_mm, self.measured_mm or seen.measured_mm
            self.measured_mm = tuple(np.average(sizes_mm, axis=0, weights=(share, 1 - share)).tolist())

    def see(self, sighting: Sighting) -> None:
        """Take a reading of its latest stay. A base does not change, so its size is voted on over the whole game."""
        self.stay.sighting = sighting
        self.votes[((), None) if sighting.hull_in else sighting.base] += 1

    @property
    def sighting(self) -> Sighting:
        """With the players' corrections."""
        stay, listed, sighting = self.stay, self.listed, self.stay.sighting
        if stay.given:
            flipped = abs(stay.given.z_in - sighting.z_in) > 0.5 and sighting.other_place
            sighting = replace(sighting.moved_to(stay.given), other_place=sighting.place if flipped else None)
        if self.sized and not listed.sighting.hull_in:
            # A base that was read too small is in part hidden, which pulls its centre to the side that shows.
            unseen_in = max(listed.sighting.base_mm[0] - sighting.measured_mm[0], 0) / MM_PER_IN / 2
            sigma_in = sighting.sigma_in if stay.given else max(sighting.sigma_in, unseen_in)
            sighting = replace(sighting.on_base(listed.sighting.base), sigma_in=sigma_in)
        elif self.sized:
            sighting = sighting.with_hull_of(listed.sighting)
        elif self.votes and 0 < len((base := self.votes.most_common(1)[0][0])[0]) <= len(sighting.base_mm):
            sighting = sighting.on_base(base)
        return sighting

    def report(self, calibration: Calibration) -> TrackedMiniature:
        stay, listed = self.stay, self.listed
        sources = stay.sighting, stay.given, listed, self.sized, self.assigned, self.presence, calibration
        if self._report is None or any(map(is_not, sources, self._report[0])):  # most frames change few miniatures
            seen, by_hand = self.sighting, stay.given is not None
            x, y = np.nan_to_num(calibration.pixels_from_table([(seen.x_in, seen.y_in)], seen.z_in))[0].tolist()
            who = self.presence, listed.side, listed.unit, self.assigned, by_hand
            self._report = sources, TrackedMiniature(self.id, replace(seen, px=(x, y)), *who)
        return self._report[1]
