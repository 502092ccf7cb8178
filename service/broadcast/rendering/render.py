"""From a recording and what was happening in it, to a new video."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from service.broadcast.cues import Cue, apply_cue
from service.broadcast.director import Director
from service.broadcast.overlay import LAYERS, canvas_size
from service.broadcast.programme import Cues, Programme
from service.broadcast.rendering.timelines import Timeline
from service.broadcast.rendering.writers import CONTAINERS, open_writer
from service.broadcast.settings import OverlaySettings
from service.drawing.raster import Compositor
from service.errors import ServiceError
from service.live.measuring import Answers
from service.live.runtime import FOCUS_LASTS_S
from vision.pictures import Picture
from vision.sources import VideoFile

# While nothing happens the director is still asked this often, for what it holds back until it has lasted.
ASK_EVERY_S = 0.5


def check_destination(output: Path, original: Path, overwrite: bool) -> None:
    if output.suffix.lower() not in CONTAINERS:
        raise ServiceError(f"{output} must end in one of {', '.join(CONTAINERS)}")
    if not output.parent.is_dir():
        raise ServiceError(f"there is no folder {output.parent}")
    if output.is_dir():
        raise ServiceError(f"{output} is a folder, not a file")
    if output.exists() and original.exists() and output.samefile(original):
        raise ServiceError(f"{output} is the recording itself: give the result another name")
    if output.exists() and not overwrite:
        raise ServiceError(f"{output} already exists: give another name, or --overwrite")


def render(
    video: VideoFile,
    timeline: Timeline,
    cue_sheet: Sequence[Cue],
    settings: OverlaySettings,
    output: Path,
    say: Callable[[str], object],
    on_progress: Callable[[float], object],
) -> None:
    """`output` appears only once it is whole."""
    draft = output.resolve().with_name(f"{output.stem}.{os.getpid()}.part{output.suffix}")
    try:
        draft.touch()  # a folder that can't be written to is reported now, and in the system's words
        with closing(open_writer(draft, video.path, video.size_px, video.fps)) as writer:
            say(writer.sound)
            for t_s, picture in _composited(video, timeline, deque(cue_sheet), settings):
                writer.write(picture)
                on_progress(t_s)
            writer.finish()
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def _composited(
    video: VideoFile, timeline: Timeline, waiting: deque[Cue], settings: OverlaySettings
) -> Iterator[tuple[float, Picture]]:
    answers, compositor, size = Answers(), Compositor(), canvas_size(video.size_px[0] / video.size_px[1])
    director, cues, measured = Director("", answers), Cues(), Cue(at=0, type="measure")
    programme: Programme | None = None
    before = None
    for t_s, picture in _at_a_steady_rate(video):
        moment = timeline.moment(picture, t_s)
        game, now = moment.game, moment.time
        while waiting and waiting[0].at <= now:
            cue = waiting.popleft()
            cues = apply_cue(cues, cue, game)
            measured = cue if cue.type == "measure" else measured
        if now - measured.at < FOCUS_LASTS_S and not moment.paused:
            moment = replace(moment, focus=[answers.get(game, question) for question in measured.questions])
        timeless = replace(moment, time=0)
        if programme is None or timeless != before or now - programme.time >= ASK_EVERY_S:
            programme, before = director.programme(moment, with_area="area" not in settings.hidden), timeless
        # Without a calibration the table's layers would be a map over the whole picture.
        sources = {each.source for each in LAYERS.values() if programme.calibration or each.source != "table"}
        yield t_s, compositor.composite(picture, settings.scene(programme, cues, size, now).draw(sources), now)


def _at_a_steady_rate(video: VideoFile) -> Iterator[tuple[float, Picture]]:
    """A phone's frames come unevenly. Repeating and dropping them by their times keeps the sound in step."""
    count, last = 0, None
    for frame in video.frames():
        due = round(frame.t_s * video.fps)
        while count <= due:
            yield count / video.fps, frame.picture if last is None or count == due else last
            count += 1
        last = frame.picture
