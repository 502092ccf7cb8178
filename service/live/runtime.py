"""Everything that one running Tapeless holds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from calibration import Calibration
from rules_core import TableState
from rules_core.game import start_game
from rules_core.text import Text, say
from service.errors import ConflictError, ServiceError
from service.live.camera import Camera
from service.live.game_session import GameSession
from service.live.handheld import HandheldPhotos
from service.live.hub import Hub
from service.live.jpegs import JpegCache, encode_setup_picture, warped_to
from service.live.measuring import Answers, Question
from service.live.setup_undo import SetupUndo
from service.live.snapshot import Snapshot, take_snapshot
from service.live.vision_worker import VisionWorker
from service.setup import saved_armies
from service.setup.layout import bare_table
from service.setup.resizing import Recalibration
from service.storage.games import CalibratedPicture
from service.storage.library import Library
from service.storage.shelves import Shelf
from vision.pictures import Picture, encode_picture

# What a player is measuring leaves the overlay after this long, in case the phone has gone to sleep.
FOCUS_LASTS_S = 120.0
FIRST_FRAME_S = 15.0
PAUSED = say(
    "the camera may have moved, so verdicts are paused until its calibration holds again or it is turned off",
    "la caméra a peut-être bougé : les verdicts sont suspendus jusqu'à ce qu'elle soit réétalonnée ou coupée",
)


class Runtime:
    def __init__(self, folder: Path) -> None:
        self.demo = False
        self.hub = Hub(self.snapshot)
        self.answers = Answers()
        self.jpegs = JpegCache()
        self.library = Library(folder)
        try:
            self.session = GameSession(self.library, self.hub.changed)
        except BaseException:
            self.library.close()
            raise
        self.camera = Camera(self.library, self.hub.changed)
        self.vision = VisionWorker(self.session, self.camera, self.hub.changed)
        self.handheld = HandheldPhotos(self.session, self.camera, self.vision, self.hub.changed)
        self.setup_undo = SetupUndo(self.session, self.hub.changed)
        self.session.on_switch = self._forget_last_game
        self.on_focus: Callable[[tuple[Question, ...]], None] = lambda _: None
        self._focus: tuple[list[Question], float] = ([], 0.0)

    def start(self) -> None:
        self.vision.start()

    def close(self) -> None:
        self.vision.stop()
        self.camera.use(None)
        self.session.close()
        self.library.close()

    def snapshot(self) -> Snapshot:
        questions, since = self._focus
        focus = questions if time.monotonic() - since < FOCUS_LASTS_S else []
        snap = self.handheld.progress()  # first, so that a photograph is never done before the game shows it
        return take_snapshot(
            self.session, self.camera, self.vision, self.answers, focus, snap, self.setup_undo.newest()
        )

    def focus_on(self, questions: list[Question]) -> None:
        self._focus = questions, time.monotonic()
        self.on_focus(tuple(questions))
        self.hub.changed()

    def refuse_if_paused(self) -> None:
        if self.vision.paused:
            raise ConflictError(PAUSED)

    @contextmanager
    def changing_source(self, by_operator: bool = True) -> Iterator[None]:
        """A change of source that is made in this block can be undone."""
        restore = self.camera.source_restorer()
        yield
        self.setup_undo.add(say("the choice of camera.", "le choix de la caméra."), restore, by_operator)

    def calibration(self) -> Calibration:
        if calibration := self.camera.calibration():
            return calibration
        raise ConflictError("the camera is not calibrated yet", "la caméra n'est pas encore étalonnée")

    def calibrate(self, calibration: Calibration, picture: Picture | None = None) -> Calibration:
        """Save a calibration, made on this picture, for the current camera. The game is carried along with it."""
        jpeg = None if picture is None else encode_picture(picture)
        calibration = calibration.tied_to(self.camera.identity)
        self._recalibrate(
            self._trusted_calibration(), calibration, lambda: self.camera.save_calibration(calibration, jpeg)
        )
        return calibration

    def calibrate_with_undo(self, calibration: Calibration, picture: Picture) -> Calibration:
        old, table = self._trusted_calibration(), self.session.table.table
        restore = self.camera.calibration_restorer()
        calibration = self.calibrate(calibration, picture)

        def undo() -> None:
            if old:
                self._recalibrate(calibration, old, restore)
                return
            with self.session.lock:
                self.vision.reset()
                self.session.fit_table((table.width, table.depth))
                restore()

        self.setup_undo.add(say("the calibration.", "l'étalonnage."), undo)
        return calibration

    def _trusted_calibration(self) -> Calibration | None:
        """The one in use, if the camera is known to be where it was made, and to be looking at this game."""
        trusted = self.camera.pose_checked and not (self.vision.paused or self.session.off_camera)
        return self.camera.calibration_or_none() if trusted else None

    def _recalibrate(self, old: Calibration | None, new: Calibration, save: Callable[[], None]) -> None:
        """With `old`, the camera has not moved: the set-up pictures still hold, and each thing stays at its pixel."""
        with self.session.lock:
            file, stored = self.session.file, self.session.setup_pictures()
        warped = {name: warped_to(old, each) for name, each in stored.items()} if old else {}
        stored = {name: encode_setup_picture(each, new) for name, each in warped.items() if each is not None}
        with self.session.lock:
            measured_mm = {name: each.measured_mm for name, each in self.vision.sightings().items() if not each.hull_in}
            recalibration = Recalibration(old, new, measured_mm) if old else None
            self.vision.reset()
            self.session.fit_table(new.table_in, recalibration=recalibration)
            for name, picture in stored.items() if file is self.session.file else ():
                file.save_setup_picture(name, picture)
            save()

    def use_calibration_file(self, calibration: Calibration) -> None:
        if not (source := self.camera.source):
            raise ServiceError("--calibration needs a --source to belong to")
        if source.kind in ("photo", "video") and (frame := source.wait(0, FIRST_FRAME_S)):
            calibration.for_picture(frame.picture)  # another shape is refused now
        try:
            self.calibrate(calibration)
        except ConflictError:  # the last game was on a table of another size; it stays in the list
            self.new_game(keep_terrain=False)
            self.calibrate(calibration)

    def save_setup_picture(self, name: str, picture: CalibratedPicture | None) -> None:
        with self.session.lock:
            self.session.file.save_setup_picture(name, picture)
            self.vision.reset()
        self.hub.changed()

    def save_setup_picture_with_undo(self, name: str, picture: CalibratedPicture | None) -> None:
        with self.session.lock:
            old = self.session.setup_pictures().get(name)
            self.save_setup_picture(name, picture)
            what = say("the change of set-up picture.", "le changement d'image de référence.")
            self.setup_undo.add(what, lambda: self.save_setup_picture(name, old))

    def save_with_undo(self, shelf: Shelf, name: str, value: Any, what: Text) -> None:
        restore = self.library.restorer((shelf, name))
        self.library.put(shelf, name, value)
        self.setup_undo.add(what, restore)

    def new_game(self, keep_terrain: bool) -> None:
        """Start again with the same rules, size of table and set-up pictures. The old game and its armies are kept."""
        old = self.session.game
        for army in filter(None, (saved_armies.army_of(old.table, side.id) for side in old.table.sides)):
            saved_armies.save(self.library, army)
        table = bare_table(old.table if keep_terrain else TableState(table=old.table.table))
        self.session.adopt(start_game(old.rules, table, at=time.time()), self.session.setup_pictures())

    def follow_game(self, game_id: str) -> None:
        """A player says that the table under the camera is this game's."""
        with self.session.lock:
            if game_id != self.session.game_id:
                raise ConflictError("that game is not the open one", "cette partie n'est pas celle qui est ouverte")
            if self.session.off_camera:
                self.camera.pose_checked = False  # nobody was watching for a bump meanwhile
                self.session.put_on_camera()

    def _forget_last_game(self) -> None:
        self.vision.reset()
        self.setup_undo.clear()
        self.focus_on([])
