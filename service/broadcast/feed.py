"""The WebSocket feed for other tools. Version 1 may gain keys and types of message, and never loses or changes one."""

from collections.abc import AsyncIterator
from typing import Any, Literal

from pydantic import BaseModel, Field, SkipValidation

from rules_core import Text
from rules_core.game import Event
from rules_core.game.game import PointsKind
from rules_core.questions.control import Control
from service.live.hub import Hub
from service.live.snapshot import Snapshot, State


class FeedClock(BaseModel):
    used_s: dict[str, float]
    running: str | None


class FeedState(BaseModel):
    """The whole position, which replaces the one before."""

    version: Literal[1] = 1
    type: Literal["state"] = "state"
    time: float
    game: str
    event: int
    state: State
    rules: str
    mission: str
    stage: str
    round: int
    side: str | None
    phase: str | None
    points: dict[str, dict[PointsKind, float]]
    clock: FeedClock
    control: dict[str, str | None] | None
    winner: str | None
    log: SkipValidation[tuple[Event, ...]] = Field(exclude=True)


class FeedEvent(BaseModel):
    version: Literal[1] = 1
    type: Literal["event"] = "event"
    game: str
    event: int
    time: float
    action: dict[str, Any]
    news: tuple[Text, ...]
    undoes: int | None


def feed_state_of(live: Snapshot) -> FeedState:
    game = live.game
    clock = game.clock.switched(game.clock.running, live.time)
    return FeedState(
        time=live.time,
        game=live.game_id,
        event=live.event,
        state=game.table,
        rules=game.rules.name,
        mission=game.rules.mission.name,
        stage=game.stage,
        round=game.round,
        side=game.side,
        phase=game.phase,
        points=game.points,
        clock=FeedClock(used_s=clock.used_s, running=clock.running),
        control=live.control.control if isinstance(live.control, Control) else None,
        winner=game.result.winner if game.result else None,
        log=game.events,
    )


async def messages(hub: Hub[FeedState], game_id: str | None, after: int | None) -> AsyncIterator[str]:
    """A slow reader skips states but no event. Those are read from the game's log, so nothing is queued for it."""
    async for edition in hub.follow():
        state = edition.value
        if after is not None and game_id in (None, state.game):
            for event in state.log[after:]:
                yield FeedEvent(
                    game=state.game,
                    event=event.number,
                    time=event.at,
                    action=event.action,
                    news=event.news,
                    undoes=event.undoes,
                ).model_dump_json()
        game_id, after = state.game, state.event
        yield edition.json
