"""Hand-held photographs. Each is placed on its mat here, and the vision thread then finds the models in it."""

import threading
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from calibration import Calibration, CalibrationError
from calibration.relocation import BlurredError
from service.errors import ConflictError
from service.live.camera import Camera
from service.live.game_session import GameSession
from service.live.vision_worker import VisionWorker
from vision.pictures import Picture, decode_picture, encode_picture


class SnapProgress(BaseModel):
    stage: Literal["locating", "reading"] | None = Field(description="The pose is being found, or the models.")
    due: bool = Field(description="The table may have changed in this phase, and no photograph has been taken in it.")


class HandheldPhotos:
    def __init__(
        self, session: GameSession, camera: Camera, vision: VisionWorker, on_change: Callable[[], None]
    ) -> None:
        self._session, self._camera, self._vision, self._on_change = session, camera, vision, on_change
        self._turn = threading.Lock()  # two players may snap at once
        self._locating = False
        self._taken_in: tuple[str, int] | None = None

    def progress(self) -> SnapProgress:
        locating, game = self._locating, self._session.game  # in this order, no gap shows between the stages
        following = self._mat() is not None and not self._session.off_camera
        reading = following and self._vision.read_source is not self._camera.source and not self._vision.problem
        changing = game.stage == "playing" and game.phase != "command"
        return SnapProgress(
            stage="locating" if locating else "reading" if reading else None,
            due=following and changing and self._taken_in != self._phase(),
        )

    def take(self, data: bytes, any_table: bool = False) -> bool:
        """Make it the picture. False if its mat is new, which leaves it to be calibrated. A refusal changes nothing.

        While a mat is in use, a photograph of any other is refused unless `any_table`.
        """
        with self._turn:
            self._set_locating(True)
            try:
                return self._take(data, any_table)
            finally:
                self._set_locating(False)

    def _take(self, data: bytes, any_table: bool) -> bool:
        camera, source, mat = self._camera, self._camera.source, self._mat()
        if source and source.kind != "photo":
            raise ConflictError(
                "{name} is this table's camera: turn it off in the set-up to play by photographs",
                "{name} est la caméra de cette table : coupez-la dans la préparation pour jouer par photos",
                name=source.name,
            )
        if mat and self._session.off_camera:
            raise ConflictError(
                "the camera is not following this saved game: say first that this is its table",
                "la caméra ne suit pas cette partie enregistrée : dites d'abord que c'est sa table",
            )
        picture = decode_picture(data)
        if mat and not camera.snap_pose and not camera.mats.has_picture(camera.identity):
            camera.confirm_pose(encode_picture(camera.frame().picture))  # its calibration came from a file
        pose = camera.mats.locate(picture, mat) if mat and not any_table else self._recognise(picture)
        if source is not camera.source or mat != self._mat():
            raise ConflictError(
                "the camera or its calibration was changed meanwhile: take the photograph again",
                "la caméra ou son étalonnage a changé entre-temps : reprenez la photo",
            )
        camera.show_snap(data, picture, pose)
        self._taken_in = self._phase()
        return self._mat() is not None

    def _recognise(self, picture: Picture) -> Calibration | None:
        camera, game = self._camera, self._session.game
        for identity in filter(camera.mats.has_picture, camera.mats.identities()):
            for mat in camera.saved_calibrations(identity)[:1]:
                if game.stage == "setup" or mat.table_in == (game.table.table.width, game.table.table.depth):
                    try:
                        return camera.mats.locate(picture, mat)
                    except BlurredError:
                        raise
                    except CalibrationError:
                        continue
        return None

    def _mat(self) -> Calibration | None:
        """The calibrated photograph's calibration, if the table is followed by photographs."""
        camera, source = self._camera, self._camera.source
        saved = camera.saved_calibrations(camera.identity) if source and source.kind == "photo" else []
        return saved[0] if saved else None

    def _phase(self) -> tuple[str, int]:
        return self._session.game_id, self._session.game.step

    def _set_locating(self, locating: bool) -> None:
        self._locating = locating
        self._on_change()
