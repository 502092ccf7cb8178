"""The tracker that programs use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calibration import Calibration
from vision.errors import VisionError
from vision.evidence import CameraStatus, Evidence, Hints
from vision.layout import Layout
from vision.observer.front_end import FrontEnd
from vision.observer.view import Finder, MakeFinder
from vision.pictures import Picture
from vision.sighting import Place, Sighting, checked_base, checked_place
from vision.stopwatch import Stopwatch
from vision.tracking import corrections, persistence
from vision.tracking.association import Associator
from vision.tracking.priors import Listed, Priors, Status
from vision.tracking.track import UNCHECKED
from vision.tracking.track_store import TrackStore
from vision.tracking.updates import Answer, Presence, Update

_NO_LAYOUT = Layout()


class Tracker:
    """Follows the miniatures on one table. It has no clock and no thread.

    `observe` is slow, and may run on one thread while another calls the rest, which are quick.
    `calibration` is for the first frame. `resume` is a `snapshot()` or a table state. `make_finder` stands in for
    the network. Every correction returns the table as it then is.
    """

    def __init__(
        self,
        calibration: Calibration,
        *,
        empty: Picture | None = None,
        terrain: Picture | None = None,
        layout: Layout = _NO_LAYOUT,
        base_sizes_mm: Sequence[tuple[float, ...]] | None = None,
        resume: Mapping[str, Any] | None = None,
        make_finder: MakeFinder | None = None,
        priors: Priors | None = None,
    ) -> None:
        self.stopwatch = Stopwatch()
        self._base_sizes_mm = base_sizes_mm or ()
        self._front_end = FrontEnd(Hints(calibration, layout), empty, terrain, make_finder, self.stopwatch)
        self._store = TrackStore(layout, Evidence(0.0, 0.0, calibration))
        self._associator = Associator(self._store)
        self._last: Update | None = None
        if resume is not None:
            persistence.restore(self._store, resume)
        self.expect(priors or Priors())

    @property
    def offer_arrivals(self) -> bool:
        """Whether a new miniature raises an offer. Deployment is quieter without."""
        return self._store.offer_arrivals

    @offer_arrivals.setter
    def offer_arrivals(self, wanted: bool) -> None:
        self._store.offer_arrivals = wanted

    @property
    def calibration(self) -> Calibration:
        return self._store.evidence.calibration

    def wants(self, t_s: float) -> bool:
        """False if `feed` would skip a frame of this time, which then need not be decoded."""
        return self._front_end.wants(t_s)

    def feed(self, picture: Picture, t_s: float) -> Update | None:
        """Take the next frame of a video, and give the table if anything about it has changed."""
        evidence = self.observe(picture, t_s)
        with self.stopwatch.stage("matching"):
            return self.associate(evidence) if evidence else None

    def photo(self, picture: Picture, t_s: float = 0.0) -> Update:
        """Take a still picture, and give the table at once. Miniatures keep their ids from one to the next."""
        evidence = self.observe(picture, t_s, still=True)
        return (self.associate(evidence) if evidence else None) or self.current()

    def observe(self, picture: Picture, t_s: float, still: bool = False) -> Evidence | None:
        """The first half of `feed`, or of `photo`: what the camera sees. None for a frame that is skipped."""
        return self._front_end.observe(picture, t_s, still)

    def snap(self, picture: Picture, t_s: float = 0.0) -> Update:
        """Take a hand-held photograph, from anywhere. What is out of its view stays as it was."""
        return self.associate(self.observe_snap(picture, t_s)) or self.current()

    def observe_snap(self, picture: Picture, t_s: float, pose: Calibration | None = None) -> Evidence:
        """The first half of `snap`. A photograph that is blurred, or of something else, is refused and changes nothing.

        The calibration is that of the set-up pictures or, with none, of the first photograph. `pose` is this
        photograph's own, if it has been found already.
        """
        return self._front_end.observe_snap(picture, t_s, pose)

    def associate(self, evidence: Evidence) -> Update | None:
        """The second half: who is who. It needs no picture, so evidence that was kept can be replayed."""
        self._associator.take(evidence)
        before, update = self._last, self._report()
        same = before and not update.moves and replace(before, t_s=update.t_s, moves=()) == update
        return None if same and not evidence.final else update

    def expect(self, priors: Priors) -> Update:
        """Take the game as it now is. What differs from the last priors and from the camera is a correction."""
        corrections.expect(self._store, priors)
        return self._corrected()

    def current(self) -> Update:
        store, now = self._store, self._store.evidence
        miniatures = tuple(track.report(now.calibration) for track in store.tracks if track.shown)
        return Update(now.t_s, miniatures, (), store.offers(), now.camera, now.calibration, now.busy)

    def new_finder(self) -> Finder:
        """A network set up as this tracker's is."""
        return self._front_end.finder(self._front_end.hints.calibration)

    def snapshot(self) -> dict[str, Any]:
        """JSON from which a new tracker can resume."""
        return persistence.snapshot(self._store)

    def place(self, miniature_id: str, place: Place) -> Update:
        corrections.put(self._store, self._store.playing(miniature_id), checked_place(place))
        return self._corrected()

    def add(
        self,
        miniature_id: str,
        place: Place,
        base_mm: tuple[float, ...] = (32,),
        side: str | None = None,
        unit: str | None = None,
    ) -> Update:
        """Put down a miniature that the camera has missed, or bring back one that was taken off."""
        sighting = Sighting.from_state({"x": place.x_in, "y": place.y_in, "z": place.z_in, "base_mm": base_mm})
        if not miniature_id:
            raise VisionError("a miniature needs an id", "il faut un identifiant à chaque figurine")
        if (known := self._store.known(miniature_id)) and known.shown and known.on_table:
            raise VisionError(
                "a miniature called {id!r} is on the table already",
                "une figurine nommée « {id} » est déjà sur la table",
                id=miniature_id,
            )
        listed = known.listed if known else Listed(miniature_id, sighting)
        track = corrections.amend(self._store, replace(listed, sighting=sighting, status=Status.PLAYING))
        track.sized = True
        corrections.put(self._store, track, place)
        return self.assign(miniature_id, side=side, unit=unit)

    def dismiss(self, miniature_id: str) -> Update:
        """It is no miniature. Whatever it is, it is not found again, even if it is moved."""
        corrections.amend(self._store, replace(self._store.playing(miniature_id).listed, status=Status.DEAD))
        return self._corrected()

    def remove(self, miniature_id: str) -> Update:
        """It has left the game, although it may still be standing on the table."""
        return self.dismiss(miniature_id)

    def assign(self, miniature_id: str, *, side: str | None = None, unit: str | None = None) -> Update:
        listed = self._store.playing(miniature_id).listed
        track = corrections.amend(self._store, replace(listed, side=side or listed.side, unit=unit or listed.unit))
        track.assigned = track.assigned or bool(side or unit)
        return self._corrected()

    def set_base(self, miniature_id: str, base_mm: tuple[float, ...]) -> Update:
        listed = self._store.playing(miniature_id).listed
        sighting = listed.sighting.on_base((checked_base(base_mm), None))
        corrections.amend(self._store, replace(listed, sighting=sighting)).sized = True
        return self._corrected()

    def flip(self, miniature_id: str) -> Update:
        """Swap between upstairs and beside the ruin."""
        if (other := self._store.playing(miniature_id).sighting.other_place) is None:
            raise VisionError(
                "{id} can only be where it is shown: no floor is in line with it",
                "{id} ne peut être que là où elle est montrée : aucun étage n'est dans son axe",
                id=miniature_id,
            )
        return self.place(miniature_id, other)

    def resolve(self, offer_id: str, answer: Answer, as_id: str | None = None) -> Update:
        """Answer an offer. An accepted arrival takes `as_id`, with the side, unit and base that went with that id."""
        corrections.resolve(self._store, offer_id, answer, as_id)
        return self._corrected()

    def set_layout(self, layout: Layout) -> Update:
        store = self._store
        if layout.pieces != store.layout.pieces:  # the next frame says which changes of terrain still stand
            store.evidence = replace(store.evidence, terrain=())
        store.layout = layout
        return self._corrected()

    def recalibrate(self, calibration: Calibration) -> Update:
        """Go on with a new calibration. The next frame is looked at whole, and ids are kept."""
        self._front_end.recalibrate(calibration)
        store, old = self._store, self._store.evidence
        if old.camera not in (CameraStatus.BUMPED, CameraStatus.LOST):
            for stay in [track.stay for track in store.tracks if track.stay.key is not None]:
                stay.sighting = stay.sighting.moved_to(_reread(stay.sighting, old.calibration, calibration))
        store.evidence = Evidence(old.t_s, old.clock_s, calibration, blind=old.blind)
        return self._corrected()

    def _corrected(self) -> Update:
        for track in self._store.tracks:
            self._associator.set_presence(track)
        return self._report()

    def _report(self) -> Update:
        """Also tells the observer, in one assignment, since it may be at work on another thread."""
        store = self._store
        told = [t for t in store.tracks if t.stay.told and not t.stay.left and t.listed.status is Status.PLAYING]
        confirmed = (t.stay.sighting for t in told if t.stay.key == UNCHECKED or t.presence is Presence.SEEN)
        given = {t.listed.sighting.base_mm for t in store.tracks if t.assigned and t.sized and t.listed.unit}
        sizes_mm = tuple(sorted(given | set(map(tuple, self._base_sizes_mm))))
        pose = self._front_end.hints.calibration
        self._front_end.hints = Hints(pose, store.layout, sizes_mm, tuple(confirmed), store.answered)
        self._last, store.moves = replace(self.current(), moves=tuple(store.moves)), []
        return self._last


def _reread(seen: Sighting, old: Calibration, new: Calibration) -> Place:
    """Where the same pixel lies by a better calibration of the same pose."""
    scale = new.image_size_px[0] / old.image_size_px[0]
    pixel = (old.pixels_from_table(np.array([(seen.x_in, seen.y_in)]), seen.z_in) + 0.5) * scale - 0.5
    x_in, y_in = np.nan_to_num(new.table_from_pixels(pixel, seen.z_in))[0]
    return Place(float(x_in), float(y_in), seen.z_in)
