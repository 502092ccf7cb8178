"""The vision thread: frames go to the tracker, and what it finds goes into the game.

It has no lock of its own. It takes the game's for the tracker's fast half, and never for anything slow.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rules_core import Text
from rules_core.game import Action, Game
from rules_core.game.actions import Note
from rules_core.text import say
from service.errors import ConflictError
from service.live.bridge import ANSWERED, ActionPlan, Bridge, OfferReply, layout_of, priors_of
from service.live.camera import Camera
from service.live.game_session import GameSession
from service.live.jpegs import encode_moment, warped_to
from service.live.offer_crops import Crops
from service.messages import USER_ERRORS, text_of
from vision.pictures import encode_picture
from vision.sighting import Sighting
from vision.sources import Frame, Source
from vision.tracking import CameraStatus, Presence, Tracker, Update

SHARPEN_EVERY_S = 10.0
PAUSE_AFTER_FAULT_S = 1.0
SEEK_TABLE_EVERY_S = 4.0  # a phone starts filming in the hand, long before it is over the table
_IDLE_S = 0.2
_BEFORE_ANSWER = "tracker_before_"

_log = logging.getLogger(__name__)


class VisionWorker:
    def __init__(self, session: GameSession, camera: Camera, on_change: Callable[[], None]) -> None:
        self.update: Update | None = None  # as of the last commit; None until the table has been looked at
        self.problem: Text | None = None
        self.read_source: Source | None = None  # the last source whose picture is in the game
        self.crops = Crops()
        self._session, self._camera, self._on_change = session, camera, on_change
        self._bridge: Bridge | None = None
        self._built_for, self._resets, self._looked = "", 0, False
        self._seen: tuple[Source | None, int] = (None, 0)
        self._sharpened_at = self._sought_at = 0.0
        self._pictured_step: object = None
        self._shown_status: object = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="vision", daemon=True)
        session.committing = self._committing

    @property
    def paused(self) -> bool:
        """The camera has moved, or may have, so what it last saw can't be trusted."""
        status = update.camera if (update := self.update) else None
        return self._camera.doubted or status in (CameraStatus.BUMPED, CameraStatus.LOST)

    def sightings(self) -> dict[str, Sighting]:
        """Of the miniatures that are in plain view, by id."""
        tracks = update.miniatures if (update := self.update) else ()
        return {track.id: track.sighting for track in tracks if track.presence is Presence.SEEN}

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def reset(self) -> None:
        """Drop the tracker, and whatever is being worked out with it. The next resumes from the stored notes."""
        with self._session.lock:
            self._resets += 1
            if self._bridge:
                if self.paused:  # a new tracker would take the old pose on trust
                    self._camera.pose_checked = False
                self._bridge, self.update, self._looked = None, None, False
                self._on_change()

    def answer(self, reply: OfferReply) -> None:
        if self._commit(self._bridge, lambda bridge: bridge.plan_answer(reply)) is None:
            raise ConflictError(ANSWERED)

    def _commit(self, bridge: Bridge | None, make_plan: Callable[[Bridge], ActionPlan]) -> ActionPlan | None:
        """None if that tracker has been dropped."""
        plan: ActionPlan | None = None

        def actions(_: Game) -> list[Action]:
            nonlocal plan
            plan = make_plan(bridge) if bridge and bridge is self._bridge else None
            return plan.actions if plan else []

        self._session.change(actions, lambda game: self._committing(game, plan if bridge is self._bridge else None))
        return plan

    @contextmanager
    def _committing(self, game: Game, plan: ActionPlan | None = None) -> Iterator[dict[str, Any]]:
        """The tracker learns of every change to the game, whoever made it, and its state is written with it."""
        update, notes = None, {}
        if before := self._before_undone_answer(game):
            yield {"tracker": before}
            self.reset()
            return
        try:
            if bridge := self._bridge:
                # An answer that the game has no part in lives only in the tracker, so Undo needs it as it was.
                if plan and plan.answers and isinstance(plan.actions[-1], Note):
                    notes[f"{_BEFORE_ANSWER}{len(game.events)}"] = bridge.tracker.snapshot()
                bridge.expect(game, plan)
                update = bridge.tracker.current()
                if game is not self._session.game or not self.update or self.update.offers != update.offers:
                    notes["tracker"] = bridge.tracker.snapshot()
        except Exception as error:
            self._fail(error)
        try:
            yield notes
        except Exception:
            self.reset()  # the tracker must not go on knowing what the game never recorded
            raise
        if self._looked and update != self.update:
            self.update = update
            self._on_change()

    def _before_undone_answer(self, game: Game) -> dict[str, Any] | None:
        """The tracker's notes from before the answer that this change undoes. From them it asks its question again."""
        file, undone = self._session.file, game.events[-1].undoes
        if game is self._session.game or not undone or not (before := file.note(f"{_BEFORE_ANSWER}{undone}")):
            return None
        latest = file.note("tracker") or before
        return {**before, **{count: latest[count] for count in ("ids_given", "offers_made")}}  # no id is used twice

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._session.keep_time()  # this thread wakes often, with a camera or without
                self.step()
                self._report(None)
            except Exception as error:
                self._fail(error)
                self._stopping.wait(PAUSE_AFTER_FAULT_S)

    def _fail(self, error: Exception) -> None:
        """The game must outlive anything that the camera side does."""
        if isinstance(error, USER_ERRORS):
            problem = text_of(error)
        elif (problem := say("tracking failed: {error}", "le suivi a échoué ({error})", error=error)) != self.problem:
            _log.exception("tracking failed")
        self._report(problem)
        self.reset()

    def _report(self, problem: Text | None) -> None:
        if problem != self.problem:
            self.problem = problem
            self._on_change()

    def step(self) -> None:
        """One turn of the thread: wait briefly for a frame, and put what it shows into the game."""
        source = self._camera.source
        status = source.status() if source else None
        if (shown := status and (status.state, status.size_px)) != self._shown_status:
            self._shown_status = shown
            self._on_change()
        resting = self._camera.doubted and time.monotonic() - self._sought_at < SEEK_TABLE_EVERY_S
        idle = self._session.off_camera or resting or self._camera.calibration() is None
        if source is None or idle or (self._bridge and self._camera.identity != self._built_for):
            self.reset()
            self._stopping.wait(_IDLE_S)
            return
        frame = source.wait(self._seen[1] if source is self._seen[0] else 0, _IDLE_S)
        if frame and (bridge := self._bridge or self._build(source, frame)):
            self._read(bridge, source, frame)

    def _build(self, source: Source, frame: Frame) -> Bridge | None:
        """None if anything that it was built from has changed meanwhile, or the players must check the pose."""
        session, camera = self._session, self._camera
        with session.lock:
            if source is not camera.source or session.off_camera or (saved := camera.fixed_calibration()) is None:
                return None
            session.fit_table(saved.table_in)
            resets, game, doubted = self._resets, session.game, camera.doubted
            stored, notes = session.setup_pictures(), session.file.note("tracker")
        found = camera.find_pose(saved, frame.picture)
        self._sought_at = time.monotonic()
        if doubted and not found:
            return None
        jpeg = encode_picture(frame.picture) if found and found is not saved else None
        pose = found or saved
        empty, terrain = (warped_to(pose, stored.get(name)) for name in ("empty", "terrain"))
        tracker = Tracker(
            pose, empty=empty, terrain=terrain, layout=layout_of(game), resume=notes, priors=priors_of(game)
        )
        with session.lock:
            if resets != self._resets or source is not camera.source:
                return None
            if found is None:
                camera.doubt()
                return None
            if jpeg:
                camera.save_calibration(found, jpeg)
            camera.pose_checked, camera.doubted = True, False
            self._bridge, self._built_for, self.crops = Bridge(tracker, game), camera.identity, Crops()
            self._bridge.expect(session.game)
            return self._bridge

    def _read(self, bridge: Bridge, source: Source, frame: Frame) -> None:
        (shown, snap_pose), still = self._camera.showing(), source.kind == "photo"
        if shown is not source:
            return
        read_already, self._seen = still and self._looked and source is self._seen[0], (source, frame.number)
        if read_already:
            evidence = None
        elif snap_pose:
            evidence = bridge.tracker.observe_snap(frame.picture, frame.t_s, snap_pose)
        else:
            evidence = bridge.tracker.observe(frame.picture, frame.t_s, still=still)
        with self._session.lock:
            if bridge is not self._bridge or self._camera.identity != self._built_for or not (self._looked or evidence):
                return
            news = bridge.associate(evidence) if evidence else None
            self._looked, update = True, news or self.update or bridge.tracker.current()
        if news and news.camera is CameraStatus.RECOVERED:
            jpeg = encode_picture(frame.picture)
            with self._session.lock:
                if bridge is self._bridge:
                    self._camera.save_calibration(news.calibration, jpeg)
        if news:
            self.crops.remember(news, frame.picture)
        plan = self._commit(bridge, Bridge.plan_recording) if bridge.has_news or self.update is None else None
        game, recorded = self._session.game, len(plan.actions) if plan else 0
        if not self.paused and (recorded or (game.stage, game.step) != self._pictured_step):
            self._pictured_step, moment = (game.stage, game.step), encode_moment(frame.picture, update.calibration)
            with self._session.lock:
                if bridge is self._bridge:
                    self._session.file.save_moment(game.events[-max(1, recorded)].number, moment)
        if self.read_source is not source and bridge is self._bridge:
            self.read_source = source
            self._on_change()
        if not update.busy and time.monotonic() - self._sharpened_at > SHARPEN_EVERY_S:
            self._sharpened_at = time.monotonic()
            self._commit(bridge, lambda bridge: bridge.plan_recording(sharpen=True))
