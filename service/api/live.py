"""The table as it is now: its state, the snapshot and its feed, and measuring."""

from importlib.metadata import version

from fastapi import APIRouter, Response, WebSocket
from pydantic import BaseModel, Field

from calibration.tables import TABLE_PRESETS, TablePreset
from rules_core import BASE_SIZES_MM, RECTANGLE_SIZES_MM, TableState
from rules_core.terrain import NATURES, TRAITS
from service.access import Role
from service.api.common import Body, CallersRole, Running, gives, send_until_closed
from service.errors import NotFoundError
from service.live.bridge import ANSWERED, Cause, OfferReply
from service.live.measuring import Answered, Question
from service.live.snapshot import Snapshot
from vision.tracking import Answer

router = APIRouter(prefix="/api", tags=["table"])


class Questions(Body):
    questions: list[Question] = Field(max_length=8)


class Measuring(Questions):
    event: int | None = Field(default=None, description="Ask about the table as it was after this event.")


class OfferAnswer(Body):
    answer: Answer
    cause: Cause = "other"
    model: str | None = Field(default=None, description="Which of the models off the table has arrived.")


class GroupAnswer(Body):
    offers: list[str] = Field(min_length=1, max_length=1000)
    answer: Answer
    cause: Cause = "other"
    unit: str | None = Field(default=None, description="Whose they are: its models off the table or out of sight.")


class TerrainKind(BaseModel, from_attributes=True):
    height_in: float
    traits: tuple[str, ...]


class About(BaseModel):
    version: str
    role: Role
    demo: bool
    tables: tuple[TablePreset, ...]
    base_sizes_mm: tuple[tuple[float, ...], ...]
    rectangle_sizes_mm: tuple[tuple[float, ...], ...]
    terrain_kinds: dict[str, TerrainKind]
    traits: tuple[str, ...]


@router.get("/state", response_model_exclude_none=True)
async def state(runtime: Running) -> TableState:
    """The table state, in the form that `tapeless ask` reads."""
    return runtime.session.table


@router.get("/snapshot")
def snapshot(runtime: Running) -> Snapshot:
    """All that a page shows. The WebSocket `/api/live` sends it on connecting, after each change, and every 2 s."""
    return runtime.snapshot()


@router.websocket("/live")
async def live(socket: WebSocket, runtime: Running) -> None:
    await send_until_closed(socket, (edition.json async for edition in runtime.hub.follow()))


@router.post("/measure")
def measure(measuring: Measuring, runtime: Running) -> list[Answered]:
    """Ask several questions about one moment, now or in the past. It changes nothing, so viewers may."""
    if measuring.event is None:
        runtime.refuse_if_paused()
    game = runtime.session.game if measuring.event is None else runtime.session.rewound(measuring.event)
    return [runtime.answers.get(game, question) for question in measuring.questions]


@router.put("/focus", status_code=204)
async def focus(focus: Questions, runtime: Running) -> None:
    """Show these questions on the overlay, answered afresh as the table changes. An empty list clears it."""
    runtime.focus_on(focus.questions)


@router.post("/offers/{offer_id}", status_code=204)
def answer(offer_id: str, given: OfferAnswer, runtime: Running) -> None:
    """Answer one of the snapshot's `offers`: a model that has gone or arrived, or terrain that has changed."""
    runtime.vision.answer(OfferReply([offer_id], given.answer, given.cause, model=given.model))


@router.post("/offers", status_code=204)
def answer_together(given: GroupAnswer, runtime: Running) -> None:
    """Answer one of the snapshot's `offer_groups`, or some of its offers. One undo takes it all back."""
    runtime.vision.answer(OfferReply(given.offers, given.answer, given.cause, unit=given.unit))


@router.get("/offers/{offer_id}/picture.jpg", **gives("image/jpeg"))
def offer_picture(offer_id: str, runtime: Running) -> Response:
    """What an offer is about, ringed. A model that has gone is shown as it was seen there."""
    update = runtime.vision.update
    if not update or not (offer := next((offer for offer in update.offers if offer.id == offer_id), None)):
        raise NotFoundError(ANSWERED)
    crop = runtime.vision.crops.of(offer, update, runtime.session.table, runtime.camera.frame().picture)
    return Response(crop.jpeg(), media_type="image/jpeg", headers={"cache-control": "no-store"})


@router.get("/about")
def about(runtime: Running, role: CallersRole) -> About:
    """This server, the caller's role, and the lists that the forms offer."""
    return About(
        version=version("tapeless"),
        role=role,
        demo=runtime.demo,
        tables=TABLE_PRESETS,
        base_sizes_mm=BASE_SIZES_MM,
        rectangle_sizes_mm=RECTANGLE_SIZES_MM,
        terrain_kinds=NATURES,
        traits=TRAITS,
    )
