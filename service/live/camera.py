"""The chosen source of pictures, and the calibrations saved for it."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from calibration import Calibration, CalibrationError
from calibration.bump import BumpWatch
from rules_core.text import Text, say
from service.errors import ConflictError
from service.live.mats import Mats
from service.messages import text_of
from service.storage.library import Library
from service.storage.shelves import Shelf
from vision.errors import VisionError
from vision.pictures import Picture, decode_picture, exif_focal_px
from vision.sources import Frame, Source, open_source, photo_source
from vision.sources.pushed import PushedSource

# A photo or a video always shows the pose that it was calibrated in.
MOVABLE = ("camera", "stream", "phone", "generated")
_CHOICE: tuple[Shelf, str] = ("settings", "camera")
_PHOTO: tuple[Shelf, str] = ("pictures", "photo")


class Camera:
    def __init__(self, library: Library, on_change: Callable[[], None]) -> None:
        self.source: Source | None = None
        self.problem: Text | None = None  # why the remembered source could not be opened
        self.doubted = False
        self.source_count = 0
        self.focal_px: float | None = None  # where a photo states it
        self.snap_pose: Calibration | None = None  # of a photo that was not taken from where its mat was calibrated
        self.mats = Mats(library)
        self._library, self._on_change = library, on_change
        self._lock = threading.RLock()
        self._choosing = threading.Lock()  # closing the old source may be slow, so that is not done under `_lock`
        self.pose_checked = False
        self._photo_id: str | None = None
        self._saved: tuple[str, list[Calibration]] = ("", [])

    @property
    def identity(self) -> str:
        return self._photo_id or (source.identity if (source := self.source) else "")

    @property
    def _choice(self) -> dict[str, Any]:
        """The source as it is stored, to be opened again after a restart."""
        return self._library.get(*_CHOICE) or {}

    @property
    def asked_size_px(self) -> tuple[int, int] | None:
        """What the USB camera is asked for, by choice or since it was calibrated. With None, the feed chooses."""
        size_px = self._choice.get("size_px")
        return tuple(size_px) if size_px else None

    def connect(self, spec: str) -> None:
        """Switch to a camera, an address or a file. If that is refused, the old source carries on."""
        self._open(spec, self.asked_size_px if self._choice.get("source") == spec else None)

    def ask_for_size(self, size_px: tuple[int, int] | None) -> None:
        if not (source := self.source) or source.kind != "camera":
            raise ConflictError(
                "only a USB camera can be asked for another size of picture",
                "seule une caméra USB peut donner une autre taille d'image",
            )
        self._open(self._choice.get("source", source.identity), size_px, True)

    def _open(self, spec: str, size_px: tuple[int, int] | None, wait_for_camera: bool = False) -> None:
        source = open_source(spec, size_px=size_px, wait_for_camera=wait_for_camera)
        if source.kind in ("video", "photo"):
            spec = str(Path(spec.strip().strip('"')).expanduser().resolve())
        with self._choosing:
            try:
                self._library.put(*_CHOICE, {"source": spec, "size_px": size_px} if size_px else {"source": spec})
            except BaseException:
                source.close()
                raise
            self._use_opened(source, spec)

    def show_photo(self, data: bytes, name: str, same_position: bool = False) -> None:
        """Switch to an uploaded photo. One taken from the same position keeps the calibration."""
        picture = decode_picture(data, name)
        with self._choosing:
            photo_id, pose = (self._photo_id, self.snap_pose) if same_position else (None, None)
            self._show(data, picture, name, photo_id or _photo_id(data), pose)

    def show_snap(self, data: bytes, picture: Picture, pose: Calibration | None) -> None:
        """Switch to a hand-held photograph of the mat that `pose` is tied to or, with no pose, of a new mat."""
        with self._choosing:
            self._show(data, picture, "photo", (pose and pose.camera_id) or _photo_id(data), pose)
            if pose:
                self.mats.put_first(self.identity)

    def _show(self, data: bytes, picture: Picture, name: str, photo_id: str, pose: Calibration | None) -> None:
        self._library.put(*_PHOTO, data)
        self._library.put(*_CHOICE, {"photo": name, "id": photo_id, "pose": pose and pose.to_json()})
        source = photo_source(picture, name)
        source.wait()  # a source with no frame has no calibration, which would cost the tracker
        self.use(source, photo_id, exif_focal_px(data), pose)

    def listen_to_phone(self, device_id: str, name: str) -> None:
        with self._choosing:
            self._library.put(*_CHOICE, {"phone": device_id, "name": name})
            self.resume()

    def disconnect(self) -> None:
        self._library.put(*_CHOICE, None)
        self.use(None)

    def resume(self) -> None:
        """Open the source that was in use last time."""
        choice = self._choice
        try:
            if "photo" in choice:
                data, name = self._library.get(*_PHOTO) or b"", choice["photo"]
                pose = Calibration.from_json(choice["pose"]) if choice.get("pose") else None
                self.use(photo_source(decode_picture(data, name), name), choice["id"], exif_focal_px(data), pose)
            elif "phone" in choice:
                self.use(PushedSource(choice["name"], phone_identity(choice["phone"])))
            elif "source" in choice:
                source = open_source(choice["source"], size_px=self.asked_size_px, wait_for_camera=True)
                self._use_opened(source, choice["source"])
        except (CalibrationError, VisionError) as error:
            self.problem = text_of(error)

    def use(
        self,
        source: Source | None,
        photo_id: str | None = None,
        focal_px: float | None = None,
        snap_pose: Calibration | None = None,
    ) -> None:
        with self._lock:
            old, self.source, self._photo_id, self.problem = self.source, source, photo_id, None
            self.focal_px, self.snap_pose = focal_px, snap_pose
            self.source_count += 1
            self.doubted, self.pose_checked = False, snap_pose is not None
        if old:
            old.close()
        self._on_change()

    def showing(self) -> tuple[Source | None, Calibration | None]:
        """The source and `snap_pose`, as they are at one moment."""
        with self._lock:
            return self.source, self.snap_pose

    def frame(self, patience_s: float = 5.0) -> Frame:
        if not (source := self.source):
            raise ConflictError(
                "there is no picture: choose a camera or upload a photo first",
                "il n'y a pas d'image : choisissez d'abord une caméra ou envoyez une photo",
            )
        if not (frame := source.wait(0, patience_s)):
            silent = say("{name} has not sent a picture yet", "{name} n'a pas encore envoyé d'image", name=source.name)
            raise ConflictError(text_of(source.status().message or silent))
        return frame

    def calibration(self) -> Calibration | None:
        """The calibration for the frames now arriving. Raises CalibrationError if the saved ones are another shape."""
        with self._lock:
            size_px = self.source.status().size_px if self.source else None
            saved = [self.snap_pose] if self.snap_pose else self.saved_calibrations(self.identity)
        if not size_px or not saved:
            return None
        return next((c for c in saved if _fits(c, size_px)), saved[0]).for_size(*size_px)

    def fixed_calibration(self) -> Calibration | None:
        """The same, except that it stays put while hand-held photographs come and go."""
        with self._lock:
            return next(iter(self.saved_calibrations(self.identity)), None) if self.snap_pose else self.calibration()

    def saved_calibrations(self, identity: str) -> list[Calibration]:
        """One for each shape of picture, the newest first."""
        with self._lock:
            if self._saved[0] != identity:
                self._saved = (identity, [])
                for document in self._library.get("calibrations", identity) or []:
                    with suppress(CalibrationError):  # a damaged one must not stop the players from making another
                        self._saved[1].append(Calibration.from_json(document))
            return self._saved[1]

    def calibration_or_none(self) -> Calibration | None:
        try:
            return self.calibration()
        except CalibrationError:
            return None

    def save_calibration(self, calibration: Calibration, jpeg: bytes | None) -> None:
        """`jpeg` is a picture that it fits."""
        with self._lock:
            others = [c for c in self.saved_calibrations(self.identity) if not _fits(c, calibration.image_size_px)]
            kept = [calibration.tied_to(self.identity), *others]
            self._library.put("calibrations", self.identity, [c.to_json() for c in kept])
            self._saved = (self.identity, kept)
            if self.source and self.source.kind == "camera":  # next time, ask it for this resolution again
                choice = self._choice or {"source": self.identity}
                self._library.put(*_CHOICE, choice | {"size_px": calibration.image_size_px})
            self._set_snap_pose(None)
            self.confirm_pose(jpeg)

    def source_restorer(self) -> Callable[[], None]:
        """A function that brings back the source that is chosen now."""
        restore_stored = self._library.restorer(_CHOICE, _PHOTO)

        def restore() -> None:
            with self._choosing:
                restore_stored()
                self.use(None)
                self.resume()

        return restore

    def calibration_restorer(self) -> Callable[[], None]:
        """A function that brings back this source's calibrations as they are now, to be checked against the table."""
        snap_pose = self.snap_pose
        restore_stored = self._library.restorer(("calibrations", self.identity), ("pictures", self.identity))

        def restore() -> None:
            with self._lock:
                restore_stored()
                self._saved, self.doubted, self.pose_checked = ("", []), False, False
                self._set_snap_pose(snap_pose)

        return restore

    def confirm_pose(self, jpeg: bytes | None) -> None:
        """Keep a picture that the calibration is known to fit, to know the table by on another day."""
        with self._lock:
            kind = self.source.kind if self.source and not self.snap_pose else None
            if kind in (*MOVABLE, "photo"):
                self._library.put("pictures", self.identity, jpeg)
            if kind == "photo":
                self.mats.put_first(self.identity)
            self.doubted, self.pose_checked = False, True
        self._on_change()

    def doubt(self) -> None:
        """Another mat looks the same to us as another pose, so the players are asked."""
        self.doubted = self.pose_checked = True
        self._on_change()

    def find_pose(self, calibration: Calibration, picture: Picture) -> Calibration | None:
        """The camera may have moved while nobody was watching. None if the table is not recognised. This is slow."""
        checked = self.pose_checked and not self.doubted
        if checked or self._photo_id or (jpeg := self._library.get("pictures", self.identity)) is None:
            return calibration
        try:
            then = decode_picture(jpeg)
        except VisionError:
            return None
        if not _fits(calibration, (then.shape[1], then.shape[0])):
            return calibration
        watch = BumpWatch(calibration, then)
        return watch.recover(picture) if watch.moved(picture) else calibration

    def _use_opened(self, source: Source, spec: str) -> None:
        if source.kind != "photo":
            self.use(source)
            return
        # A photo is known by its content: another one under the same name was taken from somewhere else.
        data = Path(spec).read_bytes()
        self.use(source, _photo_id(data), exif_focal_px(data))

    def _set_snap_pose(self, pose: Calibration | None) -> None:
        if pose != self.snap_pose:
            self._library.put(*_CHOICE, self._choice | {"pose": pose and pose.to_json()})
            self.snap_pose = pose


def phone_identity(device_id: str) -> str:
    return f"phone:{device_id}"


def _photo_id(data: bytes) -> str:
    return f"photo:{hashlib.sha256(data).hexdigest()[:16]}"


def _fits(calibration: Calibration, size_px: tuple[int, int]) -> bool:
    try:
        calibration.for_size(*size_px)
    except CalibrationError:
        return False
    return True
