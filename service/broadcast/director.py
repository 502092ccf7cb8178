"""Deciding what is on air, with nobody at the controls. It serves the live game and a recording alike."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from calibration import Calibration
from rules_core.game import Event, Game
from rules_core.questions.control import Control
from service.broadcast import round_summary, ticker
from service.broadcast.callouts import measurement_of, trails_of
from service.broadcast.debounce import Debounce
from service.broadcast.programme import Programme, Summary
from service.drawing.table import ObjectiveZone, objective_zones
from service.live.history import RecentMove
from service.live.measuring import Answered, Answers, Question
from service.live.snapshot import CONTROL, standings_of

# An arm may rest on the table for minutes, so nothing waits for longer than this.
PATIENCE_S = 3.0
LEAST_SUMMARY_S = 4.0
AREA_IN = 3


@dataclass(frozen=True)
class GameMoment:
    game: Game
    time: float
    moves: Sequence[RecentMove]
    calibration: Calibration | None = None
    paused: bool = False
    busy: bool = False
    unseen: Collection[str] = ()
    focus: Sequence[Answered] = ()


class Director:
    """One for each game. It remembers what it has shown, so only one thread at a time may use it."""

    def __init__(self, game_id: str, answers: Answers) -> None:
        self.game_id, self._answers = game_id, answers
        self._holders: Debounce[str | None] = Debounce()
        self._scores: Debounce[float] = Debounce()
        self._unseen_since: dict[str, float] = {}
        self._zones: tuple[ObjectiveZone, ...] = ()
        self._captures = ticker.Captures()
        self._asked: tuple[object, float] = [], 0.0
        self._summary: tuple[Event, Summary] | None = None

    def programme(self, moment: GameMoment, with_area: bool = False) -> Programme:
        game, now, state = moment.game, moment.time, moment.game.scored_table
        patience_s = PATIENCE_S if moment.busy else 0
        self._unseen_since = {name: self._unseen_since.get(name, now) for name in moment.unseen}
        if not moment.paused:
            self._zones = self._zones_now(game, now, patience_s)
            self._captures.see(self._zones, game, now)
        trails = trails_of(moment.moves, state)
        area = None
        if with_area and trails and now < trails[-1].until and not moment.paused:
            question = Question(question="area", args={"name": str(AREA_IN), "model": trails[-1].model})
            area = measurement_of([self._answers.get(game, question)], state)
        lines = sorted([*ticker.news_lines(game), *self._captures.lines(state)], key=lambda line: line.at)
        return Programme(
            time=now,
            game=game,
            state=state,
            calibration=moment.calibration,
            paused=moment.paused,
            faded=tuple(name for name, since in self._unseen_since.items() if now - since >= PATIENCE_S),
            scores=self._scores_now(game, now, patience_s),
            zones=self._zones,
            measurement=measurement_of(moment.focus, state),
            area=area,
            trails=trails,
            ticker=tuple(lines[-ticker.MOST_LINES :]),
            summary=self._summary_now(moment),
        )

    def _zones_now(self, game: Game, now: float, patience_s: float) -> tuple[ObjectiveZone, ...]:
        control = self._answers.get(game, CONTROL).answer
        holdings = control.objectives if isinstance(control, Control) else ()
        holders = self._holders.shown({holding.id: holding.holder for holding in holdings}, now, patience_s)
        return tuple(replace(zone, holder=holders[zone.id]) for zone in objective_zones(game.table, holdings))

    def _scores_now(self, game: Game, now: float, patience_s: float) -> dict[str, float]:
        scores = standings_of(game, self._answers)
        return scores if game.rules.mission.victory.by == "points" else self._scores.shown(scores, now, patience_s)

    def _summary_now(self, moment: GameMoment) -> Summary | None:
        """It covers the table, so it gives way when the players move or measure again."""
        game, asked = moment.game, [(each.question, each.args) for each in moment.focus]
        if asked != self._asked[0]:
            self._asked = asked, moment.time
        if (round_end := round_summary.last_round_end(game)) is None:
            return None
        newest = round_summary.last_correction(game, round_end)
        if self._summary is None or self._summary[0] is not newest:
            self._summary = newest, round_summary.summary_of(game, round_end)
        summary, read_by = self._summary[1], round_end.at + LEAST_SUMMARY_S
        acts = [move.at for move in moment.moves] + ([self._asked[1]] if asked else [])
        if resumed := [max(at, read_by) for at in acts if at > round_end.at]:
            return replace(summary, until=min(*resumed, summary.until or math.inf))
        return summary
