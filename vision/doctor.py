"""Examining a camera: what it really delivers, how well it shows the table, and what to do about it."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import cv2
import numpy as np

from calibration import Calibration, CalibrationError
from calibration.accuracy import summary
from calibration.arrays import Floats
from calibration.images import outline_px, table_mask
from vision.quality import PictureQuality, measure_quality
from vision.sources import Frame, Source, SourceState
from vision.sources.controls import left_to_the_user

_PATIENCE_S = 15.0  # for the first frame
_LEAST_WIDTH_PX = 1900
_LEAST_FPS = 9.0
_LEAST_PX_PER_INCH = 16.0
_MOST_BLUR_PX = 1.8  # at 1080p
_DARK, _BRIGHT = 50, 215
_MOST_CLIPPED_SHARE = 0.03
_MOST_SWING = 0.08
_FAULTS = (SourceState.RECONNECTING, SourceState.ENDED, SourceState.CLOSED)


@dataclass(frozen=True)
class Report:
    """A figure is None where it could not be measured."""

    source: str
    state: SourceState
    advice: tuple[str, ...]
    size_px: tuple[int, int] | None = None
    fps: float | None = None
    px_per_inch: float | None = None
    least_px_per_inch: float | None = None
    blur_px: float | None = None
    brightness: float | None = None
    clipped_share: float | None = None
    brightness_swing: float | None = None


def examine(source: Source, calibration: Calibration | None = None, seconds: float = 3.0) -> Report:
    """Watch a running source for a while. With a calibration, only the table is judged, not the room around it."""
    first = _first_frame(source)
    if first is None:
        status = source.status()
        return Report(
            source.name, status.state, (status.message or f"{source.name} sends no pictures",), status.size_px
        )
    last, fps, swing = (first, None, None) if source.kind == "photo" else _watch(source, first, seconds)
    status, size_px = source.status(), (last.picture.shape[1], last.picture.shape[0])
    advice = [status.message] if status.state not in (SourceState.LIVE, SourceState.ENDED) else []
    try:
        calibration = calibration and calibration.for_size(*size_px)
    except CalibrationError as error:
        calibration, advice = None, [*advice, str(error)]
    figures = summary(calibration) if calibration else {}
    quality = measure_quality(last.picture, table_mask(calibration, 0.5, last.picture.shape) if calibration else None)
    advice += _on_delivery(source.kind, size_px, fps, figures.get("least_px_per_inch"))
    advice += _on_picture(quality, swing, size_px)
    if source.kind == "camera" and (note := left_to_the_user()):
        advice.append(note)
    if calibration:
        advice += _on_calibration(calibration, source.identity)
    return Report(
        source.name,
        status.state,
        tuple(advice),
        size_px,
        fps,
        figures.get("px_per_inch"),
        figures.get("least_px_per_inch"),
        brightness_swing=swing,
        **asdict(quality),
    )


def _first_frame(source: Source) -> Frame | None:
    started = time.monotonic()
    while (frame := source.wait(timeout_s=0.1)) is None:
        state, waited_s = source.status().state, time.monotonic() - started
        # A webcam's first frames are often black while it wakes.
        if state in _FAULTS or waited_s > (_PATIENCE_S if state is SourceState.OPENING else _PATIENCE_S / 4):
            return source.latest()
    return frame


def _watch(source: Source, frame: Frame, seconds: float) -> tuple[Frame, float, float | None]:
    """The last frame, the rate, and how much the brightness swung as a share of its mean."""
    until, start, seen = time.monotonic() + seconds, _levels(frame), [(frame.number, frame.t_s, 1.0)]
    while (left_s := until - time.monotonic()) > 0 and source.status().state not in _FAULTS:
        if (newer := source.wait(frame.number, min(left_s, 0.2))) is not None:
            frame = newer
            level = float(np.median(_levels(frame) / start))  # a median, so that an arm does not count
            seen.append((frame.number, frame.t_s, level))
    # At first a camera is still finding its exposure, and a stream sends what it had buffered all at once.
    numbers, times_s, levels = np.transpose(seen[len(seen) // 3 :])
    fps = round(float(np.ptp(numbers) / np.ptp(times_s)), 1) if np.ptp(times_s) else 0.0
    return frame, fps, round(float(np.ptp(levels) / np.mean(levels)), 3) if len(levels) > 1 else None


def _levels(frame: Frame) -> Floats:
    return cv2.resize(frame.picture, (64, 48), interpolation=cv2.INTER_NEAREST).astype(np.float64) + 1


def _on_delivery(kind: str, size_px: tuple[int, int], fps: float | None, px_per_inch: float | None) -> Iterator[str]:
    remedy = (
        "Try another --size, plug it straight into a USB 3 port, and close other programs that use it."
        if kind == "camera"
        else "Raise it in the camera's own settings, or end a DroidCam's address with ?1920x1080."
    )
    if px_per_inch is None and max(size_px) < _LEAST_WIDTH_PX:
        yield f"The picture is only {size_px[0]}x{size_px[1]}; a full table needs 1920x1080 or more. {remedy}"
    if px_per_inch is not None and px_per_inch < _LEAST_PX_PER_INCH:
        yield (
            f"Part of the table has only {px_per_inch:.0f} pixels per inch, and {_LEAST_PX_PER_INCH:.0f} are wanted. "
            "Bring the camera closer until the table fills the picture, or use a higher resolution."
        )
    if fps is not None and fps < _LEAST_FPS:
        yield f"The rate is only {fps:g} frames a second, so moves will show late. Dim light lowers it too. {remedy}"


def _on_picture(quality: PictureQuality, swing: float | None, size_px: tuple[int, int]) -> Iterator[str]:
    if quality.blur_px is not None and quality.blur_px > _MOST_BLUR_PX * max(1, max(size_px) / 1920):
        yield "The picture is soft. Focus on the mat, wipe the lens, and turn digital zoom off."
    if quality.brightness < _DARK:
        yield "The picture is dark. Light the table more, or lengthen the exposure."
    if quality.brightness > _BRIGHT or quality.clipped_share > _MOST_CLIPPED_SHARE:
        yield "Part of the picture is burnt out. Shorten the exposure, or move a lamp that the mat reflects."
    if swing is not None and swing > _MOST_SWING:
        yield "The brightness swings. Turn automatic exposure off, and set anti-flicker to the mains' 50 or 60 Hz."


def _on_calibration(calibration: Calibration, identity: str) -> Iterator[str]:
    if calibration.camera_id not in (None, identity):
        yield f"The calibration was made for another source, {calibration.camera_id}. Calibrate again for this one."
    outline = outline_px(calibration, -0.25)
    if (outline < 0).any() or (outline > calibration.image_size_px).any():
        yield "Part of the table is outside the picture. Raise or turn the camera, then calibrate again."
