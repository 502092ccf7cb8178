"""Acting on the game, and looking back over it."""

from typing import Annotated

from fastapi import APIRouter, Body, Header, Response
from pydantic import BaseModel

from calibration import Calibration
from rules_core import Text
from rules_core.game import Action, Game
from service.api.common import Running, gives
from service.errors import NotFoundError
from service.live.history import HistoryEntry, history
from service.live.optics import Optics
from service.live.snapshot import CONTROL, GameView, standings_of
from service.setup.terrain_edits import reviewed

router = APIRouter(prefix="/api", tags=["game"])

MeantFor = Annotated[str, Header(description="A `game_id`. The action is refused if another game is open.")]


class Acknowledgement(BaseModel):
    event: int
    news: list[Text]


class Moment(GameView):
    optics: Optics | None


@router.post("/actions")
def act(action: Annotated[Action, Body()], runtime: Running, tapeless_game: MeantFor = "") -> Acknowledgement:
    """Do one thing to the game. By the time this answers, it is on the disk."""
    # These would score a table that the camera has lost sight of.
    if action.type == "next" or (action.type == "end" and not action.winner):
        runtime.refuse_if_paused()

    def in_its_game(game: Game) -> list[Action]:
        runtime.session.refuse_unless_open(tapeless_game)
        return [reviewed(game, action) if action.type == "edit" else action]

    event = runtime.session.change(in_its_game).events[-1]
    return Acknowledgement(event=event.number, news=list(event.news))


@router.get("/history")
def entries(runtime: Running) -> list[HistoryEntry]:
    """The moments that are worth rewinding to, oldest first."""
    return history(runtime.session.game)


@router.get("/history/{event}")
def moment(event: int, runtime: Running) -> Moment:
    """The game as it was after an event. `optics` is null if there is no picture of it."""
    game, stored = runtime.session.moment(event)
    return Moment(
        event=event,
        state=game.table,
        game=game,
        standings=standings_of(game, runtime.answers),
        control=runtime.answers.get(game, CONTROL).answer,
        optics=Optics.of(Calibration.from_json(stored.calibration)) if stored else None,
    )


@router.get("/history/{event}/picture.jpg", **gives("image/jpeg"))
def picture(event: int, runtime: Running) -> Response:
    if not (stored := runtime.session.picture(event)):
        raise NotFoundError(
            "there is no picture of event {event}", "il n'y a pas d'image de l'événement {event}", event=event
        )
    return Response(stored.jpeg, media_type="image/jpeg")
