"""Reading a video file as fast as it decodes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.pictures import Picture, check_size
from vision.sources import ffmpeg
from vision.sources.frames import Frame

_USUAL_FPS = 30.0
_MOST_DAMAGED_IN_A_ROW = 100


class VideoFile(AbstractContextManager["VideoFile"]):
    """`grab` decodes the next frame, and `picture` converts its colours, which unwanted frames can do without.

    One thread costs the least CPU; 0 uses every core. With `sparse`, frames that no other depends on are not
    even decoded, which in most H.264 files is about half of them.
    """

    def __init__(self, path: str | PathLike[str], *, threads: int = 1, sparse: bool = False) -> None:
        self.path = Path(path)
        _check_file(self.path)
        self._capture = ffmpeg.open_file(str(self.path.resolve()), threads, sparse)
        try:
            self.size_px = int(self._property(cv2.CAP_PROP_FRAME_WIDTH)), int(self._property(cv2.CAP_PROP_FRAME_HEIGHT))
            if not (self._capture.isOpened() and min(self.size_px)):
                raise self._unreadable()
            check_size(*self.size_px, str(path))
            self.fps = fps if 0 < (fps := self._property(cv2.CAP_PROP_FPS)) < 1000 else _USUAL_FPS
            self.frame_count = max(0, int(self._property(cv2.CAP_PROP_FRAME_COUNT)))  # 0 where the file does not say
            self.number = 0
            self._t_s = self._shift_s = 0.0
            self._ahead = self._decode()
            if not self._ahead:
                raise self._unreadable()
        except VisionError:
            self.close()
            raise

    @property
    def duration_s(self) -> float:
        return self.frame_count / self.fps

    @property
    def missing_s(self) -> float:
        """After the last frame: how much shorter the video was than it claims. Seconds here mean a damaged file."""
        return max(0.0, self.duration_s - self._t_s - 1 / self.fps)

    def grab(self) -> float | None:
        """Move to the next frame and give its time in seconds, or None at the end."""
        if not self._ahead and not self._decode():
            return None
        self._ahead = False
        t_s = self._property(cv2.CAP_PROP_POS_MSEC) / 1000 + self._shift_s
        if not self.number and not 0 <= t_s < 1:
            self._shift_s, t_s = -t_s, 0.0
        elif self.number and t_s <= self._t_s:  # no timestamps, or recordings joined end to end
            self._shift_s, t_s = self._shift_s + self._t_s + 1 / self.fps - t_s, self._t_s + 1 / self.fps
        self._t_s, self.number = t_s, self.number + 1
        return t_s

    def picture(self) -> Picture:
        """The frame last grabbed, turned upright if the file says so."""
        done, picture = self._capture.retrieve()
        if not done:
            raise VisionError(
                "{path} is damaged at {seconds} s",
                "{path} est abîmé à {seconds} s",
                path=self.path,
                seconds=round(self._t_s, 1),
            )
        return np.asarray(picture, dtype=np.uint8)

    def frames(self, every_s: float = 0.0) -> Iterator[Frame]:
        """The rest of the video, or only frames at least `every_s` apart."""
        due_s = 0.0
        while (t_s := self.grab()) is not None:
            if t_s >= due_s - 1e-3:
                due_s = t_s + every_s
                yield Frame(self.picture(), t_s, self.number)

    def close(self) -> None:
        self._capture.release()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decode(self) -> bool:
        # OpenCV reports a damaged frame just as it does the end, but carries on if asked again.
        return any(self._capture.grab() for _ in range(_MOST_DAMAGED_IN_A_ROW))

    def _property(self, which: int) -> float:
        return float(np.nan_to_num(self._capture.get(which), posinf=0, neginf=0))

    def _unreadable(self) -> VisionError:
        if not ffmpeg.is_included():
            return VisionError(
                "{path} cannot be read. OpenCV has no FFmpeg on this computer, so save the video as an H.264 MP4",
                "{path} est illisible. OpenCV n'a pas FFmpeg sur cet ordinateur : enregistrez la vidéo en MP4 H.264",
                path=self.path,
            )
        return VisionError(
            "{path} is not a video, or is damaged or cut short: no frame of it can be read",
            "{path} n'est pas une vidéo, ou le fichier est abîmé : aucune image n'est lisible",
            path=self.path,
        )


def _check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise VisionError(
            "cannot read the video {path}: {why}",
            "impossible de lire la vidéo {path} ({why})",
            path=path,
            why=error.strerror,
        ) from error
    if not start:
        raise VisionError("{path} is empty", "{path} est vide", path=path)
    # FFmpeg would draw a text file as a film, or follow it as a playlist.
    if not any(byte < 9 for byte in start) and not start.startswith(b"YUV4MPEG"):
        raise VisionError(
            "{path} is text, not a video or a picture", "{path} est du texte, pas une vidéo ni une image", path=path
        )
