"""The tracks, what the players have said of them, and the questions that they raise."""

from dataclasses import replace

from vision import params
from vision.errors import VisionError
from vision.evidence import Evidence, Observation
from vision.layout import Layout
from vision.sighting import appearance_distance, distance_in
from vision.tracking.priors import Listed, Phase, Priors, Status
from vision.tracking.roofs import nearest_roof
from vision.tracking.track import UNCHECKED, Stay, Track
from vision.tracking.updates import Move, Offer, OfferKind, Presence

Pairs = list[tuple[Track, Track]]


class TrackStore:
    def __init__(self, layout: Layout, evidence: Evidence) -> None:
        self.layout, self.evidence = layout, evidence
        self.priors = Priors()
        self.tracks: list[Track] = []
        self.moves: list[Move] = []  # not yet reported
        self.mixed: dict[frozenset[str | None], Pairs] = {}  # by their two units
        self.answered: frozenset[int] = frozenset()  # changes of terrain
        self.offer_arrivals = True
        self._reported = False  # any miniature
        self.ids_given = self.offers_made = 0
        self._offers: dict[object, Offer] = {}  # by what they are about
        self._keys: dict[object, int | None] = {}  # the detection behind each offer of an arrival

    def known(self, miniature_id: str) -> Track | None:
        return next((track for track in self.tracks if track.id == miniature_id), None)

    def playing(self, miniature_id: str) -> Track:
        if (track := self.known(miniature_id)) is None or not track.shown:
            raise VisionError(
                "no miniature called {id!r} is being tracked",
                "aucune figurine nommée « {id} » n'est suivie",
                id=miniature_id,
            )
        return track

    def fresh_id(self) -> str:
        self.ids_given += 1
        return self.fresh_id() if self.known(f"m{self.ids_given}") else f"m{self.ids_given}"

    def enrol(self, observation: Observation) -> Track:
        """Begin to follow a miniature that nobody knew of."""
        at_once = self.priors.phase is Phase.SETUP or not self.offer_arrivals
        first = self.evidence.final and not self._reported
        stay = Stay.at(observation)
        self.tracks.append(track := Track(Listed(self.fresh_id(), stay.sighting), stay, vouched=at_once or first))
        track.see(stay.sighting)
        track.settle()
        return track

    def ignore(self, stay: Stay) -> None:
        """Follow what stands here in silence, so that it is not found again."""
        if stay.standing:
            self.tracks.append(Track(Listed(self.fresh_id(), stay.sighting, status=Status.DEAD), stay))

    def release(self, track: Track) -> None:
        """It is not what it was taken for. One that the game has listed is off the table again."""
        track.home, track.moved = Stay(track.home.sighting, waiting=track.listed.status is Status.WAITING), None
        if not track.home.waiting:
            self.forget(track)

    def forget(self, track: Track) -> None:
        """One that the game lists is kept, since an Undo may bring it back."""
        if all(listed.id != track.id for listed in self.priors.miniatures):
            self.tracks.remove(track)

    def move(self, track: Track, stay: Stay) -> None:
        """The camera finds it here. Less than a move keeps a player's correction of its place."""
        home, now, track.moved = track.home, self.evidence, stay
        track.see(stay.sighting)
        stay.arrived, stay.embedding = home.waiting, stay.embedding or home.embedding
        if home.waiting or home.guessed or track.listed.status is Status.DEAD:
            return
        as_told = home.told and (home.key == UNCHECKED or stay.since_s <= home.since_s)
        if distance_in(home.sighting, stay.sighting) < (home.sighting.radius_in if as_told else params.LEAST_MOVE_IN):
            stay.given = home.given
            if home.key in (None, UNCHECKED):
                track.settle()
            return
        lost_s = (home.left.after_s if home.left else home.covered_s) or now.clock_s
        self.moves = [move for move in self.moves if move.miniature_id != track.id]
        self.moves.append(Move(track.id, home.place, stay.place, now.t_s - now.clock_s + max(lost_s, 0), now.t_s))

    def doubt(self, groups: list[Pairs]) -> None:
        """Keep these close calls, and those that can no longer be revised, until the players answer."""
        self.mixed = {units: pairs for units, pairs in self.mixed.items() if not any(a.moved for a, _ in pairs)}
        for pairs in filter(None, groups):
            self.mixed.setdefault(frozenset(track.listed.unit for track in pairs[0]), pairs)

    def offers(self) -> tuple[Offer, ...]:
        """They follow from the tracks, so the table or an Undo opens and closes them. One that holds keeps its id."""
        self._reported = bool(self.tracks)
        now_s, found, keys = self.evidence.t_s, dict[object, Offer](), dict[object, int | None]()
        for track in [track for track in self.tracks if track.shown]:
            if track.presence is Presence.GONE:
                found[OfferKind.GONE, track.id] = self._offers.get((OfferKind.GONE, track.id)) or self._gone(track)
            elif track.on_table and (track.listed.status is Status.WAITING or not track.vouched):
                offer = Offer("", OfferKind.ARRIVED, now_s, track.id, likely_id=self._likely_id(track))
                found[offer.kind, track.id] = offer
                if track.stay.standing:
                    keys[offer.kind, track.id] = track.stay.key
        for units, pairs in self.mixed.items():
            if swaps := tuple((a.id, b.id) for a, b in pairs if a.on_table and b.on_table and a.shown and b.shown):
                found[units] = Offer("", OfferKind.MIXED, now_s, swaps=swaps)
        for change in self.evidence.terrain:
            if change.key not in self.answered:
                kind = OfferKind(f"terrain_{change.kind}")
                found[change.key] = Offer("", kind, now_s, piece_id=change.piece_id, outline_in=change.outline_in)
        # A detection that is now taken for another miniature is still the question that a player may be answering.
        renamed = {key: self._offers[about] for about, key in self._keys.items() if about not in found}
        self._keys = keys
        for about, offer in found.items():
            old = self._offers.get(about) or renamed.get(keys.get(about))
            self.offers_made += old is None
            found[about] = replace(offer, id=old.id if old else f"q{self.offers_made}", t_s=(old or offer).t_s)
        self._offers = {about: found[about] for about in {**self._offers, **found} if about in found}
        return tuple(self._offers.values())

    def about(self, offer_id: str) -> tuple[object, Offer]:
        for about, offer in self._offers.items():
            if offer.id == offer_id:
                return about, offer
        raise VisionError("the offer {id!r} is not open", "la question « {id} » est close", id=offer_id)

    def _gone(self, track: Track) -> Offer:
        piece_id, spot = nearest_roof(self.layout, track.stay.place, track.stay.sighting.radius_in) or (None, None)
        return Offer("", OfferKind.GONE, self.evidence.t_s, track.id, piece_id, spot)

    def _likely_id(self, arrival: Track) -> str | None:
        if arrival.listed.status is Status.WAITING:
            return arrival.id
        away = (t for t in self.tracks if t.presence is Presence.GONE and t.listed.status is not Status.DEAD)
        unlike = {track.id: appearance_distance(track.stay.sighting, arrival.stay.sighting) for track in away}
        return min((name for name in unlike if unlike[name] < params.ALIKE), key=unlike.__getitem__, default=None)
