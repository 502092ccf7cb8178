"""What was happening at each frame of a recording: from the game's own file, or by tracking the video."""

import datetime
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from calibration import Calibration
from calibration.bump import BumpWatch
from rules_core import RuleSet, TableState
from rules_core.game import Event, apply, play, replay, start_game
from service.broadcast.callouts import MOVE_SHOWN_S
from service.broadcast.director import GameMoment
from service.broadcast.rendering.alignment import AlignmentCheck
from service.errors import ServiceError
from service.live.bridge import Bridge, priors_of
from service.live.history import RecentMove, recent_moves
from vision.pictures import Picture
from vision.tracking import CameraStatus, Presence, Tracker, Update

CHECK_EVERY_S = 0.25
_OBS_NAME = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ _](\d\d)-(\d\d)-(\d\d)")


def game_clock_at_start(video: Path, events: Sequence[Event], begins_at_s: float | None) -> float:
    """What the game's clock read at the video's first frame."""
    if begins_at_s is not None:
        begun = next((event for event in reversed(events) if event.kind == "begin"), None)
        if begun is None:
            raise ServiceError("that game was never started, so --begins-at has nothing to line up with")
        return begun.at - begins_at_s
    if stamp := _OBS_NAME.search(video.name):
        try:
            return datetime.datetime.strptime("".join(stamp.groups()), "%Y%m%d%H%M%S").timestamp()
        except (ValueError, OSError, OverflowError):
            pass
    raise ServiceError(
        "say when the game was started in the video, such as --begins-at 1:23. "
        "Only a name that OBS gave, like '2025-03-01 19-30-00.mkv', tells that by itself"
    )


class PlayedTimeline:
    """The game as it was refereed. A bump of the camera is followed in the video."""

    def __init__(self, events: Sequence[Event], starts_at: float, calibration: Calibration | None) -> None:
        self._events, self._starts_at, self._calibration = events, starts_at, calibration
        self._game = replay(events[: max(1, bisect_right([event.at for event in events], starts_at))])
        self._moves = recent_moves(self._game)
        self._watch: BumpWatch | None = None
        self._alignment = AlignmentCheck()
        self._check_at_s, self._paused = 0.0, False

    def moment(self, picture: Picture, t_s: float) -> GameMoment:
        now, before = self._starts_at + t_s, self._game
        while (number := len(self._game.events)) < len(self._events) and self._events[number].at <= now:
            self._game = apply(self._game, self._events[number])
        if self._game is not before:
            self._moves = recent_moves(self._game)
        if self._calibration and t_s >= self._check_at_s:
            self._check_at_s = t_s + CHECK_EVERY_S
            self._follow_camera(self._calibration, picture)
            if not self._paused:
                self._alignment.see(picture, t_s, self._calibration, self._game.table)
        return GameMoment(self._game, now, self._moves, calibration=self._calibration, paused=self._paused)

    def _follow_camera(self, calibration: Calibration, picture: Picture) -> None:
        if self._watch is None or not self._watch.can_tell:  # a recording may fade in from black
            self._watch = BumpWatch(calibration, picture)
        self._paused = self._watch.moved(picture)
        if self._paused and (recovered := self._watch.recover(picture)):
            self._calibration, self._paused = recovered, False
        elif not self._paused:
            self._watch.refresh(picture)


class TrackedTimeline:
    """With no game to go by, the models are found in the video, and there is no score."""

    def __init__(self, tracker: Tracker, rules: RuleSet, table: TableState) -> None:
        self._game = start_game(rules, table, at=0)
        tracker.expect(priors_of(self._game))
        self._bridge = Bridge(tracker, self._game)
        self._moves: list[RecentMove] = []
        self._update: Update | None = None

    def moment(self, picture: Picture, t_s: float) -> GameMoment:
        if (evidence := self._bridge.tracker.observe(picture, t_s)) and (news := self._bridge.associate(evidence)):
            self._take_in(news, t_s)
        if (update := self._update) is None:
            return GameMoment(self._game, t_s, ())
        return GameMoment(
            self._game,
            t_s,
            self._moves,
            calibration=update.calibration,
            paused=update.camera in (CameraStatus.BUMPED, CameraStatus.LOST),
            busy=update.busy,
            unseen=[each.id for each in update.miniatures if each.presence is not Presence.SEEN],
        )

    def _take_in(self, update: Update, t_s: float) -> None:
        plan = self._bridge.plan_recording(sharpen=True)
        for action in plan.actions:
            self._game = play(self._game, action, at=t_s)
        self._bridge.expect(self._game, plan)
        moved = {move.miniature_id for move in update.moves}
        self._moves = [move for move in self._moves if t_s - move.at < MOVE_SHOWN_S and move.model not in moved]
        for move in update.moves:
            start, end = ((place.x_in, place.y_in, place.z_in) for place in (move.start, move.end))
            self._moves.append(
                RecentMove(
                    event=len(self._game.events),
                    at=t_s,
                    model=move.miniature_id,
                    start=start,
                    end=end,
                    path=(start, end),
                    inches=move.distance_in,
                    allowed=None,
                    too_far=False,
                )
            )
        self._update = update


# Either gives the `moment` of each frame. Frames come in order, and `t_s` is the video's time.
Timeline = PlayedTimeline | TrackedTimeline
