"""The hall's own server. It is guarded as a table's is."""

import asyncio
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, Response, WebSocket
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from service.access import Access, Guard, Role, device_of, judge_only
from service.access.routes import router as devices_router
from service.api import pages
from service.api.app import explain_refusals
from service.api.common import Body, CallersRole, attachment, from_app, gives, send_until_closed
from service.hall.organiser import HallView, Organiser
from service.hall.store import ResultRow, results_csv
from service.hall.tables import TableRow
from service.hall.topics import TableName

_LEAST_GAP_S = 0.2
_DAY_S = 24 * 3600

router = APIRouter(prefix="/api", tags=["hall"])
_JUDGE = [Depends(judge_only)]


def create_hall_app(organiser: Organiser, access: Access) -> FastAPI:
    app = FastAPI(title="Tapeless hall", version=version("tapeless"), docs_url=None, redoc_url=None)
    app.state.organiser, app.state.access = organiser, access
    app.include_router(router)
    app.include_router(devices_router)
    app.add_api_route("/", hall_page, include_in_schema=False)
    app.add_api_route("/docs", pages.api_page, include_in_schema=False)
    app.mount("/web", pages.WebFiles(directory=pages.WEB))
    explain_refusals(app)
    app.add_middleware(Guard, access=access)
    return app


def hall_page() -> HTMLResponse:
    return pages.page("hall/index.html")


Organising = Annotated[Organiser, from_app("organiser")]


class CallerRole(BaseModel):
    role: Role


class NewRound(Body):
    round: int = Field(ge=1, le=1000)
    length_s: float = Field(ge=1, le=_DAY_S)


class TimerChanges(Body):
    running: bool | None = None
    add_s: float = Field(default=0, ge=-_DAY_S, le=_DAY_S)


@router.get("/role")
async def role(caller: CallersRole) -> CallerRole:
    return CallerRole(role=caller)


@router.get("/overview")
def overview(organiser: Organising) -> HallView:
    """The WebSocket `/api/live` sends the same, as it changes."""
    return organiser.view()


@router.websocket("/live")
async def live(socket: WebSocket, organiser: Organising) -> None:
    async def editions() -> AsyncIterator[str]:
        async for edition in organiser.hub.follow():
            yield edition.json
            await asyncio.sleep(_LEAST_GAP_S)  # in a large hall something is always changing

    await send_until_closed(socket, editions())


@router.get("/tables")
def tables(organiser: Organising) -> list[TableRow]:
    return organiser.view().tables


@router.delete("/tables", status_code=204, dependencies=_JUDGE)
def remove_table(name: TableName, organiser: Organising) -> None:
    """Take a table that is offline off the list, and off the broker. Its results stay."""
    organiser.remove_table(name)


@router.put("/timer", status_code=204, dependencies=_JUDGE)
def start_round(wanted: NewRound, organiser: Organising) -> None:
    organiser.start_round(wanted.round, wanted.length_s)


@router.patch("/timer", status_code=204, dependencies=_JUDGE)
def change_timer(changes: TimerChanges, organiser: Organising) -> None:
    organiser.change_timer(changes.running, changes.add_s)


@router.post("/calls/{call_id}/take", status_code=204, dependencies=_JUDGE)
def take_call(call_id: str, request: Request, organiser: Organising) -> None:
    """Tell the other judges that this device's is on the way. The organiser's own has no name."""
    organiser.take_call(call_id, device.name if (device := device_of(request)) else "")


@router.get("/results")
def results(organiser: Organising) -> list[ResultRow]:
    return organiser.store.results()


@router.get("/results.csv", **gives("text/csv"))
def results_file(organiser: Organising) -> Response:
    return attachment(results_csv(organiser.store.results()), "text/csv", "results.csv")
