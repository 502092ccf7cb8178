"""Holding one picture against the spots, in the parts of the table that may have changed."""

import math
from dataclasses import replace

import cv2

from vision import params
from vision.detection.colours import histogram
from vision.evidence import Interval
from vision.observer.gate import Gate
from vision.observer.guided_search import PlanTemplate
from vision.observer.odds import context_odds, features
from vision.observer.patches import Likeness
from vision.observer.plan import PX_PER_IN, Mask, boxes_round, level_of, without_overlaps
from vision.observer.spots import CloseUp, Spot, Spots, same_size
from vision.observer.view import Viewpoint
from vision.pictures import Picture
from vision.sighting import Sighting, appearance_distance, colour_distance


def _has_turned(before: Sighting, after: Sighting) -> bool:
    """On the spot, or on to its side."""
    turn_deg = abs((after.angle_deg - before.angle_deg + 90) % 180 - 90)
    ovals = len(before.base_mm) == len(after.base_mm) == 2
    return before.lying != after.lying or (ovals and turn_deg > params.LEAST_TURN_DEG)


class Examination:
    """The network's silence removes nothing: a place must look different too."""

    def __init__(self, spots: Spots, view: Viewpoint, gate: Gate, picture: Picture) -> None:
        self._spots, self._view, self._gate, self._picture, self._plan = spots, view, gate, picture, view.plan
        self._level = level_of(gate.now)
        self._disturbed: list[Spot] = []  # they look different, and have not been found again
        self._fresh: list[Spot] = []

    def run(
        self, touched: list[Spot], searched: Mask, candidates: list[Sighting] | None = None, *, thorough: bool = False
    ) -> None:
        """Check these spots, and look for new ones in a mask, unless a careful scan's `candidates` are given."""
        plan = self._plan
        self._disturbed, self._fresh = [spot for spot in touched if not self._settles(spot)], []
        shown = self._gate.foreground(searched) if self._view.backdrops and searched.any() else searched
        boxes = [plan.silhouette(spot.sighting).box.grown(PX_PER_IN // 2) for spot in self._disturbed]
        boxes += boxes_round(shown & ~plan.covered_by((s.sighting for s in self._standing()), grow_px=1), plan.play_box)
        found = self._view.scan(self._picture, without_overlaps(boxes)) if candidates is None else candidates
        found = [candidate for candidate in found if self._is_promising(candidate, searched)]
        looks = [candidate for candidate in found if candidates and candidate.score > params.CERTAIN_SCORE]
        looks += self._view.measure(self._picture, [candidate for candidate in found if candidate not in looks])
        looks = [self._painted(look) for look in looks if look.score >= params.LEAST_SCORE]
        for look in sorted(looks, key=lambda look: -look.score):
            self._take_in(look, looks)
        # A small one that is missing is most likely in a hand, so it is searched for only when they have left.
        in_vain: list[Sighting] = []
        for spot in self._spots.missing(self._disturbed) if boxes else ():
            due = thorough or (self._fresh and spot.sighting.measured_mm[0] > params.LARGE_MM)
            tried = any(appearance_distance(spot.sighting, other) < params.ALIKE for other in in_vain)
            if due and not tried and not self._search_for(spot, shown):
                in_vain.append(spot.sighting)
        for spot in self._disturbed:
            self._judge(spot)

    def measure_again(self, spots: list[Spot]) -> None:
        spots = [spot for spot in spots if self._gate.is_calm(spot.sighting)]
        for spot, look in zip(spots, self._view.measure(self._picture, [s.sighting for s in spots]), strict=True):
            if spot.looks_due and not look.score:  # a passing mistake
                self._spots.remove(spot, Interval(by_s=-math.inf))
            else:
                spot.add_look(look, self._spots.now_s)

    def confirm(self, given: Sighting, *, unless_seen_bare: bool) -> bool:
        """Take the players' word that a miniature stands here, and learn how it looks. False if the place is bare."""
        apart_in = {spot: self._plan.apart_in(spot.sighting, given) for spot in self._spots}
        near = [spot for spot in sorted(apart_in, key=apart_in.__getitem__) if apart_in[spot] < given.radius_in]
        agrees = (s for s in near if apart_in[s] < params.SAME_PLACE_IN and abs(s.sighting.z_in - given.z_in) < 0.5)
        if spot := next((spot for spot in agrees if same_size(spot.sighting, given)), None):
            spot.context, spot.looks_due = params.CONFIRMED, 0
            return True
        if not near and self._view.bareness(self._view.patch(self._picture, given)) > params.NOTHING_THERE:
            return False
        if near or unless_seen_bare or self._view.backdrops:
            for spot in near:
                self._spots.remove(spot, Interval(by_s=-math.inf))
            self._spots.add(self._spot(self._painted(given), params.CONFIRMED, measured=False))
        return True

    def _standing(self) -> list[Spot]:
        return [spot for spot in self._spots if spot.hidden_s is None and spot not in self._disturbed]

    def _rivals(self, candidate: Sighting) -> list[Spot]:
        return [spot for spot in self._standing() if self._plan.crowds(spot.sighting, candidate)]

    def _painted(self, look: Sighting) -> Sighting:
        pixels, own = self._view.foreground(self._picture, look, self._level)
        return replace(look, colours=histogram(pixels, own.clip(0.2) ** 2, self._level))

    def _close_up(self, sighting: Sighting) -> CloseUp:
        template = PlanTemplate.cut(self._plan, self._gate.now, self._gate.bare.relit(self._gate.now), sighting)
        return CloseUp(self._view.patch(self._picture, sighting), self._gate.crop(sighting), template)

    def _spot(self, sighting: Sighting, context: float, *, measured: bool) -> Spot:
        put_down, now_s = self._gate.changed_at(sighting), self._spots.now_s
        return Spot(sighting, self._close_up(sighting), put_down, now_s, now_s, context, [sighting] if measured else [])

    def _compared(self, spot: Spot) -> tuple[Likeness, float]:
        """How like its close-up its place is now, and how far from a set-up picture by comparison."""
        now = self._view.patch(self._picture, spot.close_up.patch.of)
        like = spot.close_up.patch.likeness(now)
        bareness = 0.0 if like.score > params.UNCHANGED else self._view.bareness(now)
        return like, (1 - bareness) / max(1 - like.score, 1e-3) if bareness > params.RESEMBLES else math.inf

    def _settles(self, spot: Spot) -> bool:
        """Whether its place tells, without the network, that it is still there or has gone."""
        (like, unlike_bare), spot.compared_s = self._compared(spot), self._spots.now_s
        if unlike_bare < params.BARER:
            self._empty(spot)
            return True
        if pinned := like.score >= params.PINNED and like.in_place and unlike_bare > 1:
            spot.hidden_s = None
        return pinned

    def _empty(self, spot: Spot) -> None:
        self._spots.remove(spot, self._last_seen(spot))

    def _last_seen(self, spot: Spot) -> Interval:
        when = self._gate.changed_at(spot.close_up.patch.of, spot.close_up.core)
        after_s = max(when.after_s, spot.put_down.by_s) if spot.hidden_s is None else spot.hidden_s
        return Interval(after_s, when.by_s if when.by_s > after_s else self._spots.now_s)

    def _is_promising(self, candidate: Sighting, searched: Mask) -> bool:
        plan = self._plan
        if any(
            s.log_odds > 0 or plan.apart_in(s.sighting, candidate) < params.SAME_PLACE_IN
            for s in self._rivals(candidate)
        ):
            return False
        is_new = plan.silhouette(candidate).share(searched) > params.NEW_SHARE
        return (is_new or any(plan.crowds(s.sighting, candidate) for s in self._disturbed)) and self._gate.is_calm(
            candidate
        )

    def _take_in(self, look: Sighting, peers: list[Sighting], *, measured: bool = True) -> Spot | None:
        """A look finds a disturbed spot again, or makes a new one if it is likelier than those in its way."""
        if old := next((spot for spot in self._disturbed if self._is_still(spot, look)), None):
            old.close_up, old.hidden_s = self._close_up(old.sighting), None
            self._disturbed.remove(old)
            return old
        bareness = self._view.bareness(self._view.patch(self._picture, look))
        filled = float(self._view.foreground(self._picture, look, self._level)[1].mean())
        standing = [spot.sighting for spot in self._standing() if spot.log_odds > params.SURE]
        # Detections of the same picture count, so that a whole unit which the network doubts can vouch for itself.
        army = self._spots.army() + [p for p in peers if p.score > params.PEER_SCORE and not self._plan.crowds(p, look)]
        context = context_odds(features(look, bareness, filled, standing, army, self._plan))
        spot = self._spot(look, context, measured=measured)
        if spot.log_odds <= max([params.HOPELESS, *(rival.log_odds for rival in self._rivals(look))]):
            return None
        for rival in self._rivals(look):
            self._empty(rival)
        self._spots.add(spot)
        self._fresh.append(spot)
        return spot

    def _is_still(self, spot: Spot, look: Sighting) -> bool:
        if not self._plan.crowds(before := spot.sighting, look) or _has_turned(before, look):
            return False
        like, unlike_bare = self._compared(spot)
        if like.score >= params.RELIT and like.in_place and unlike_bare > 1:  # then any shift is the network's error
            return True
        shifted = self._plan.apart_in(before, look) > max(params.LEAST_SHIFT_IN, 2.5 * look.sigma_in)
        return not shifted and colour_distance(before, look) < params.SAME_PAINT

    def _search_for(self, missing: Spot, shown: Mask) -> bool:
        """The network may see nothing of a miniature, or take a vehicle's turret for a small one."""
        plan, gate, template = self._plan, self._gate, missing.close_up.template

        def is_doubtful(spot: Spot) -> bool:
            smaller = template.of.measured_mm[0] > max(spot.sighting.measured_mm[0], params.LARGE_MM) and not same_size(
                spot.sighting, template.of
            )
            return spot.log_odds < 0 or (spot in self._fresh and smaller and spot.log_odds < params.PART_OF_ANOTHER)

        unexplained = shown & ~plan.covered_by((s.sighting for s in self._standing() if not is_doubtful(s)), grow_px=1)
        least_px = params.LEAST_UNEXPLAINED * math.pi * (template.of.radius_in * PX_PER_IN) ** 2
        boxes = [
            box
            for box in boxes_round(unexplained, plan.play_box)
            if cv2.countNonZero(unexplained[box.slices]) > least_px
        ]
        candidates = filter(
            None, (template.find(plan, gate.now, gate.bare.relit(gate.now), unexplained, box) for box in boxes)
        )
        if not (guess := max(candidates, key=lambda candidate: candidate.score, default=None)) or not gate.is_calm(
            guess
        ):
            return False
        (look,) = self._view.measure(self._picture, [guess])
        measured = look.score > params.PEER_SCORE and same_size(look, guess)
        plain = (
            missing.looks and missing.sighting.score > params.CERTAIN_SCORE and guess.measured_mm[0] < params.LARGE_MM
        )
        if plain and not measured:  # the network would know this one, so it is only a die of the same colour
            return False
        covered = plan.covered_by([guess])
        for spot in [spot for spot in self._standing() if is_doubtful(spot)]:
            if plan.silhouette(spot.sighting).share(covered) > params.BEHIND_SHARE:
                self._spots.remove(spot, Interval(by_s=-math.inf))
        if found := self._take_in(self._painted(look if measured else guess), [], measured=measured):
            found.close_up = found.close_up._replace(template=template)  # a copy of a copy would drift
        return found is not None

    def _judge(self, spot: Spot) -> None:
        """Why it was not found where it stood: taken away, only missed, or hidden. The surest reasons come first."""
        plan, seen, (like, unlike_bare) = self._plan, spot.sighting, self._compared(spot)
        fresh = [each.sighting for each in self._fresh if each.log_odds > 0]
        replaced = any(abs(other.z_in - seen.z_in) < 1 and plan.crowds(other, seen) for other in fresh)
        if replaced or spot.log_odds < params.HOPELESS / 2 or unlike_bare < 1:
            self._empty(spot)
        elif like.score > params.RESEMBLES:
            spot.hidden_s = None
        elif (
            self._view.under_hand(seen)
            or plan.silhouette(seen).share(plan.covered_by(fresh)) > params.BEHIND_SHARE
            or self._is_covered(seen, fresh + [other.sighting for other in self._disturbed])
        ):
            spot.hidden_s = self._last_seen(spot).after_s
        else:
            self._empty(spot)

    def _is_covered(self, seen: Sighting, explained: list[Sighting]) -> bool:
        """Taking a miniature away leaves the table round it as it was. An arm, a book or a roof does not."""
        plan = self._plan
        ring = plan.covered_by([seen], grow_px=PX_PER_IN) & plan.in_view & ~plan.covered_by(explained, grow_px=1)
        foreign = self._gate.foreign(plan.silhouette(seen).box.grown(2 * PX_PER_IN))
        return cv2.countNonZero(ring & foreign) > params.COVERED_SHARE * max(cv2.countNonZero(ring), PX_PER_IN)
