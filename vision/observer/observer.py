"""The stages that one frame goes through, in order."""

from collections.abc import Callable
from itertools import cycle

from calibration import Calibration
from vision import params
from vision.evidence import CameraStatus, Evidence, Hints, MissMap, cover_at
from vision.observer.blind import blind_places, miss_map
from vision.observer.examination import Examination
from vision.observer.gate import ChangedArea, Gate, joined
from vision.observer.plan import PX_PER_IN, Mask
from vision.observer.pose import Pose
from vision.observer.spots import Spot, Spots
from vision.observer.terrain_changes import TerrainWatch
from vision.observer.view import Backdrop, Finder, Viewpoint
from vision.pictures import Picture
from vision.sighting import Sighting
from vision.stopwatch import Stopwatch


class Observer:
    """Holds all that belongs to one camera, and knows nothing of who is who. It begins with a look at everything."""

    def __init__(
        self,
        hints: Hints,
        make_finder: Callable[[Calibration], Finder],
        set_up: tuple[Backdrop | None, Backdrop | None],
        picture: Picture,
        now_s: float,
        stopwatch: Stopwatch,
    ) -> None:
        self.hints, self._make_finder, self._stopwatch = hints, make_finder, stopwatch
        self._spots = Spots(now_s)
        self._confirmed: dict[Sighting, bool] = {}  # whether something stands there
        calibration = hints.calibration.for_picture(picture)
        with stopwatch.stage("setting up"):
            empty, terrain = set_up
            self._empty, backdrops = empty, [backdrop for backdrop in (terrain, empty) if backdrop]
            self._pose = Pose(calibration, picture, now_s)
            self._view = Viewpoint(calibration, make_finder(calibration), backdrops, stopwatch)
            self._blind = blind_places(hints.layout, calibration)
            self._look_at_everything(picture)

    @property
    def idle(self) -> bool:
        return (
            self._gate.quiet
            and self._pose.trusted
            and self._handled is None
            and not any(s.looks_due for s in self._spots)
        )

    def evidence(self, t_s: float, *, final: bool) -> Evidence:
        refuted = (given for given, stands in self._confirmed.items() if not stands and not self._cover(given))
        return Evidence(
            t_s,
            self._spots.now_s,
            self._view.calibration,
            tuple(spot.observation() for spot in self._spots),
            {spot.key: when for spot, when in self._spots.emptied},
            tuple(given.place for given in refuted),
            self._blind,
            self._terrain.changes,
            self._pose.status,
            self._gate.busy or self._pose.status in (CameraStatus.BUMPED, CameraStatus.LOST),
            self._miss_map() if final else None,
        )

    def step(self, hints: Hints, picture: Picture, now_s: float) -> None:
        gate, timed = self._gate, self._stopwatch.stage
        self._catch_up(hints, picture, now_s)
        if self._pose.is_blurred(picture, now_s):
            return
        with timed("change check"):
            changes = gate.step(self._view.plan.of(picture), now_s)
        with timed("bump check"):
            urgent = bool(changes) or gate.moving_share > params.WIDE_MOTION_SHARE
            if moved := self._pose.step(picture, now_s, moving_share=gate.moving_share, urgent=urgent):
                self._turn_to(moved, picture)
        if moved or not self._pose.trusted:
            return
        with timed("pinning"):
            examination = Examination(self._spots, self._view, gate, picture)
            self._mark_arms()
            self._look_again(examination)
            self._examine(examination, changes)
            self._confirm(examination, unless_seen_bare=True)
        with timed("terrain check"):
            self._terrain.step(now_s)
        if not gate.busy:
            with timed("bump check"):
                self._pose.at_rest(picture, now_s)

    def photo(self, hints: Hints, picture: Picture, now_s: float) -> None:
        self._catch_up(hints, picture, now_s)
        self._pose.status = CameraStatus.LOST
        if moved := self._pose.recover(picture):
            self._turn_to(moved, picture)
        if self._pose.trusted:
            self._look_at_everything(picture)

    def _catch_up(self, hints: Hints, picture: Picture, now_s: float) -> None:
        before, self.hints, self._spots.now_s, view = self.hints, hints, now_s, self._view
        if (hints.layout.pieces, hints.base_sizes_mm) != (before.layout.pieces, before.base_sizes_mm):
            view.finder, self._blind = self._make_finder(view.calibration), blind_places(hints.layout, view.calibration)
        self._terrain.follow(hints.layout.pieces, hints.answered)
        if (size := (picture.shape[1], picture.shape[0])) != view.calibration.image_size_px:
            self._turn_to(view.calibration.for_size(*size), picture)

    def _turn_to(self, calibration: Calibration, picture: Picture) -> None:
        self._view = Viewpoint(calibration, self._view.finder.moved(calibration), self._view.backdrops, self._stopwatch)
        self._gate.turn_to(self._view.plan, self._view.plan.of(picture))

    def _look_at_everything(self, picture: Picture) -> None:
        """For a picture with none just before it: the first frame, or a photograph."""
        view, plan, now_s = self._view, self._view.plan, self._spots.now_s
        candidates = view.scan(picture, [plan.play_box], careful=True)
        bareness = [
            view.bareness(view.patch(picture, candidate))
            for candidate in candidates
            if candidate.score > params.CERTAIN_SCORE
        ]
        if sum(share > params.NOTHING_THERE for share in bareness) > max(len(bareness) / 2, 2):
            del view.backdrops[0]  # that picture was taken with the miniatures on the table
        self._gate = Gate(plan, plan.of(picture), view.backdrops[0].plan if view.backdrops else None, now_s)
        self._tiles, self._swept_s, self._busy_s = cycle(plan.tiles(params.TILE_IN)), now_s, now_s
        self._handled: Mask | None = None  # what has changed since the hands were last away
        examination = Examination(self._spots, view, self._gate, picture)
        examination.run(list(self._spots), plan.in_view, candidates, thorough=True)
        self._confirm(examination, unless_seen_bare=False)
        embeddings = view.embeddings(picture, [spot.sighting for spot in self._spots])
        for spot, embedding in zip(self._spots, embeddings, strict=True):
            spot.looks_due, spot.under_arm_s, spot.embedding = 0, None, embedding
        self._terrain = TerrainWatch(
            self._gate, self._spots, self.hints.layout.pieces, self._empty.plan if self._empty else None
        )

    def _cover(self, seen: Sighting) -> float:
        return cover_at(self._blind, seen.x_in, seen.y_in)

    def _miss_map(self) -> MissMap:
        view = self._view
        terrain = next((backdrop for backdrop in view.backdrops if backdrop is not self._empty), None)
        empty = self._empty if any(backdrop is self._empty for backdrop in view.backdrops) else None
        return miss_map(self._blind, view, self._gate.now, empty, terrain)

    def _confirm(self, examination: Examination, *, unless_seen_bare: bool) -> None:
        done = self._confirmed
        self._confirmed = {given: done[given] for given in self.hints.confirmed if given in done}
        for given in self.hints.confirmed:
            if given not in done and self._gate.is_calm(given):
                stands = examination.confirm(given, unless_seen_bare=unless_seen_bare)
                if unless_seen_bare or self._view.backdrops:
                    self._confirmed[given] = stands

    def _mark_arms(self) -> None:
        unsettled, plan = self._gate.unsettled, self._view.plan
        moving = None if unsettled is None else unsettled & self._gate.changed
        for spot in self._spots:
            if moving is None or plan.silhouette(spot.sighting).share(moving) < params.BEHIND_SHARE:
                spot.under_arm_s = None
            elif spot.under_arm_s is None:
                spot.under_arm_s = self._spots.now_s

    def _examine(self, examination: Examination, changes: list[ChangedArea]) -> None:
        if not changes:
            return
        gate, plan = self._gate, self._view.plan
        area, different = joined(changes, plan), gate.different(changes)
        examination.run(self._spots_in(gate.changed & area), different)
        hidden = (spot.sighting for spot in self._spots if spot.hidden_s is not None)
        gate.accept(area, keep_open=plan.covered_by(hidden, grow_px=PX_PER_IN + 1))
        self._handled = area if self._handled is None else self._handled | area
        self._busy_s = self._spots.now_s
        self._terrain.notice(different, self._spots.now_s)

    def _spots_in(self, mask: Mask) -> list[Spot]:
        return [
            spot
            for spot in self._spots
            if self._view.plan.silhouette(spot.sighting).share(mask) > params.TOUCHED_SHARE
            and self._gate.is_calm(spot.sighting)
        ]

    def _look_again(self, examination: Examination) -> None:
        """Once the hands have left: wherever they have been, and slowly over the whole table.

        The gate overlooks a miniature that is painted like the mat, but no miniature moves without a hand.
        """
        gate, spots, plan = self._gate, self._spots, self._view.plan
        self._busy_s = spots.now_s if gate.busy else self._busy_s
        if self._handled is not None and spots.now_s - self._busy_s >= params.LOOK_AGAIN_S:
            examination.run([s for s in spots if gate.moved_s(s.sighting) > s.compared_s], plan.blank())
            if spots.missing([]):
                examination.run([], self._handled | gate.faintly_changed(), thorough=True)
            self._handled = None
        elif gate.busy and self._handled is None:
            self._handled = plan.blank()
        due = [spot for spot in spots if spot.looks_due and spots.now_s - spot.measured_s >= params.CHECK_AFTER_S]
        if spots.now_s - self._swept_s >= params.TILE_EVERY_S and not gate.busy:
            tile, self._swept_s = plan.blank(), spots.now_s
            tile[next(self._tiles).slices] = 255
            examination.run(self._spots_in(tile), tile)
            stale = (s for s in self._spots_in(tile) if spots.now_s - s.measured_s >= params.LOOKS_APART_S)
            due += [
                s for s in stale if s.looks and len(s.logits) < params.ENOUGH_LOOKS and s.log_odds > params.HOPELESS / 2
            ]
        examination.measure_again(due)
