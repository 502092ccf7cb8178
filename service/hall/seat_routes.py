"""A table's routes for the hall: the round timer, calling a judge, and the judge's ruling."""

from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, WebSocket
from pydantic import Field, StringConstraints
from starlette.requests import HTTPConnection

from service.access import judge_only
from service.api.common import Body, send_until_closed
from service.errors import ConflictError
from service.hall.calls import MOST_DOUBTS, JudgeCall
from service.hall.seat import Seat, SeatView
from service.live.measuring import Question

router = APIRouter(prefix="/api/hall", tags=["hall"])


def take_seat(app: FastAPI, seat: Seat) -> None:
    app.state.seat, app.state.studio.other_tables = seat, seat.other_tables


async def _seat(connection: HTTPConnection) -> Seat:
    seat: Seat | None = getattr(connection.app.state, "seat", None)
    if seat is None:
        raise ConflictError(
            "this table is not in a hall: start it with --broker",
            "cette table n’est dans aucune salle : lancez-la avec --broker",
        )
    return seat


Seated = Annotated[Seat, Depends(_seat)]


class Dispute(Body):
    questions: list[Question] = Field(default=[], max_length=8, description="The disputed measurement.")
    event: int | None = Field(default=None, description="The moment in dispute, if it is not now.")
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""


class JudgeRuling(Body):
    judge: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    choices: dict[str, str] = Field(default={}, max_length=MOST_DOUBTS, description="A choice for each doubt's key.")
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""


@router.get("")
def hall(request: Request) -> SeatView | None:
    """Null for a table that is in no hall. The WebSocket `/api/hall/live` sends the same, as it changes."""
    seat: Seat | None = getattr(request.app.state, "seat", None)
    return seat.view() if seat else None


@router.websocket("/live")
async def live(socket: WebSocket, seat: Seated) -> None:
    await send_until_closed(socket, (edition.json async for edition in seat.hub.follow()))


@router.post("/calls")
def call_judge(dispute: Dispute, seat: Seated) -> JudgeCall:
    """With no questions, it is about whatever the game is waiting for a ruling on."""
    return seat.calls.add(dispute.questions, dispute.event, dispute.note)


@router.delete("/calls/{call_id}", status_code=204)
def close_call(call_id: str, seat: Seated) -> None:
    """Withdraw a call, or put away its ruling. The game's record keeps that."""
    seat.calls.remove(call_id)


@router.post("/calls/{call_id}/ruling", status_code=204, dependencies=[Depends(judge_only)])
def rule(call_id: str, ruling: JudgeRuling, seat: Seated) -> None:
    """Settle a call, in the game's record and under the judge's name."""
    seat.calls.rule(call_id, ruling.judge, ruling.choices, ruling.text)
