"""The cue sheet: what the producer did and the players measured, which a game does not store and `render` needs."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from rules_core.game import Event, Game, replay
from rules_core.game.record import events_in_force
from service.broadcast.callouts import trails_of
from service.broadcast.programme import Cues, Stroke
from service.broadcast.round_summary import SUMMARY_SHOWN_S
from service.errors import ServiceError
from service.live.history import recent_moves
from service.live.measuring import Question

MOST_STROKES = 40

CueType = Literal["measure", "draw", "undo", "clear", "replay", "summary"]


class Cue(BaseModel):
    version: Literal[1] = 1
    at: float
    type: CueType
    questions: tuple[Question, ...] = ()
    stroke: Stroke | None = None


def last_move(game: Game) -> Event | None:
    moves = (event for event in events_in_force(game.events) if event.kind == "move")
    return next((event for event in moves if any(change.path[0] == "moved" for change in event.changes)), None)


def apply_cue(cues: Cues, cue: Cue, game: Game) -> Cues:
    match cue.type:
        case "draw" if cue.stroke:
            return replace(cues, strokes=(*cues.strokes, cue.stroke)[-MOST_STROKES:])
        case "undo" | "clear":
            return replace(cues, strokes=cues.strokes[:-1] if cue.type == "undo" else ())
        case "replay" if event := last_move(game):
            then = replay(game.events[: event.number])
            moves = [move for move in recent_moves(then) if move.event == event.number]
            age_s = max(0, cue.at - event.at)
            return replace(cues, replay=trails_of(moves, then.table), replay_at=cue.at, replay_age_s=age_s)
        case "summary":
            return replace(cues, summary_until=cue.at + SUMMARY_SHOWN_S)
    return cues


def append_cue(path: Path, cue: Cue) -> None:
    # A full disk must not stop the players measuring. A line that it cuts short is ended by the next one's newline.
    with contextlib.suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" + cue.model_dump_json(exclude_none=True))


def parse_cues(text: str, source: str) -> list[Cue]:
    """In order of time, without any line that was cut short."""
    cues = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            cues += [Cue.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            if error.errors()[0]["type"] != "json_invalid" or not '{"v'.startswith(line[:3]):
                raise ServiceError(
                    "line {n} of {file} is not a cue that this Tapeless can read",
                    "la ligne {n} de {file} n’est pas une conduite que ce Tapeless sait lire",
                    n=number,
                    file=source,
                ) from None
    return sorted(cues, key=lambda cue: cue.at)
