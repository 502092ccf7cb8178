"""Writing a video: with ffmpeg, which keeps the sound, or else with OpenCV, which cannot."""

import contextlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2

from service.errors import ServiceError
from vision.pictures import Picture

CONTAINERS = (".mp4", ".mkv", ".mov")
_FOR_ANY_PLAYER = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd+bicubic,format=yuv420p"
_HD_COLOURS = ("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709")


def open_writer(path: Path, original: Path, size_px: tuple[int, int], fps: float) -> "_Ffmpeg | _OpenCv":
    """Its `sound` says what happens to the sound, and `close` lets go of the file, finished or not."""
    if ffmpeg := shutil.which("ffmpeg"):
        return _Ffmpeg(ffmpeg, path, original, size_px, fps)
    return _OpenCv(path, size_px, fps)


class _Ffmpeg:
    def __init__(self, ffmpeg: str, path: Path, original: Path, size_px: tuple[int, int], fps: float) -> None:
        source = f"file:{original.resolve()}"
        codecs = re.findall(r"Stream #.*: Audio: (\w+)", _said_by(ffmpeg, "-i", source))
        if not codecs:
            self.sound, sound = "The video has no sound.", []
        elif set(codecs) == {"aac"}:
            self.sound, sound = "The sound is copied unchanged.", ["-c:a", "copy"]
        else:
            self.sound, sound = "The sound is kept, converted to AAC.", ["-c:a", "aac", "-b:a", "192k"]
        has_x264 = " libx264 " in _said_by(ffmpeg, "-encoders")
        command = [
            *(ffmpeg, "-v", "error", "-y"),
            *("-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "{}x{}".format(*size_px), "-r", f"{fps:.6f}", "-i", "-"),
            *(("-i", source, "-map", "0:v", "-map", "1:a", *sound) if codecs else ()),
            *("-vf", _FOR_ANY_PLAYER, *_HD_COLOURS),
            *(("-c:v", "libx264", "-preset", "veryfast", "-crf", "18") if has_x264 else ("-c:v", "mpeg4", "-q:v", "2")),
            f"file:{path}",
        ]
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115  (a pipe could fill up and block it)
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=self._complaints)

    def write(self, picture: Picture) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(picture.data)
        except OSError:
            self._process.wait()
            raise self._failure() from None

    def finish(self) -> None:
        self._process.communicate()
        if self._process.returncode:
            raise self._failure()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            with contextlib.suppress(OSError):
                self._process.stdin.close()
        self._complaints.close()

    def _failure(self) -> ServiceError:
        self._complaints.seek(0)
        said = self._complaints.read().decode(errors="replace").strip().splitlines()
        return ServiceError(f"ffmpeg could not write the video: {'; '.join(said[-3:]) or 'it was stopped'}")


class _OpenCv:
    sound = "The result will be silent, because ffmpeg is not installed. Install it to keep the sound."

    def __init__(self, path: Path, size_px: tuple[int, int], fps: float) -> None:
        self._path, self._count = path, 0
        self._writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), fps, size_px)
        if not self._writer.isOpened():
            raise ServiceError(f"OpenCV cannot write a {path.suffix} video here: install ffmpeg")

    def write(self, picture: Picture) -> None:
        self._writer.write(picture)
        self._count += 1

    def finish(self) -> None:
        # OpenCV says nothing when the disk fills up.
        self._writer.release()
        written = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
        count = written.get(cv2.CAP_PROP_FRAME_COUNT)
        written.release()
        if count < self._count - 1:
            raise ServiceError("the video could not be written to its end: is the disk full?")

    def close(self) -> None:
        self._writer.release()


def _said_by(ffmpeg: str, *arguments: str) -> str:
    done = subprocess.run([ffmpeg, "-hide_banner", *arguments], capture_output=True, stdin=subprocess.DEVNULL)
    return (done.stdout + done.stderr).decode(errors="replace")
