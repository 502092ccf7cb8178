"""The producer's actions as plain HTTP, the shared camera, and the two WebSockets."""

import json
import time
from functools import cache, partial
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response, WebSocket
from fastapi.responses import StreamingResponse
from pydantic import Field, FiniteFloat

from service.access import player_only
from service.api.common import Body, Running, attachment, from_app, gives, send_until_closed
from service.broadcast import feed, mjpeg, pages
from service.broadcast.overlay import FULL_HD
from service.broadcast.programme import FARTHEST_IN, MOST_STROKE_POINTS, Stroke
from service.broadcast.screens import ScreenOptions, Screens
from service.broadcast.settings import Colours, Delay, Element, OverlaySettings, ThemeName
from service.broadcast.studio import Studio
from service.live.jpegs import WIDTHS_PX
from service.live.runtime import Runtime
from service.locales import Language, LengthUnit

router = APIRouter(prefix="/api", tags=["broadcast"])


def mount(app: FastAPI, runtime: Runtime) -> None:
    app.state.studio = Studio(runtime)
    app.state.mjpeg_stream = cache(partial(mjpeg.MjpegStream, runtime.camera, app.state.studio))
    app.state.screens = Screens(app.state.studio, runtime.camera)
    for each in (router, pages.router, pages.addresses_router):
        app.include_router(each)


OnAir = Annotated[Studio, from_app("studio")]


class PreviewStroke(Stroke):
    points: tuple[tuple[FiniteFloat, FiniteFloat], ...] = Field(min_length=2, max_length=MOST_STROKE_POINTS)


class SettingsChanges(Body):
    hidden: tuple[Element, ...] | None = None
    theme: ThemeName | None = None
    colours: Colours | None = None
    delay_s: Delay | None = None
    language: Language | None = None
    unit: LengthUnit | None = None


@router.get("/broadcast")
async def settings(studio: OnAir) -> OverlaySettings:
    return studio.settings


@router.patch("/broadcast")
def change(changes: SettingsChanges, studio: OnAir) -> OverlaySettings:
    """Change the settings that are given, and keep the rest. They outlast a restart."""
    given = changes.model_dump(exclude_none=True)
    if changes.hidden:
        given["hidden"] = tuple(dict.fromkeys(changes.hidden))
    return studio.change(lambda old: old.model_copy(update=given))


@router.post("/broadcast/show/{element}")
def show(element: Element, studio: OnAir) -> OverlaySettings:
    return studio.change(lambda old: old.showing(element, True))


@router.post("/broadcast/hide/{element}")
def hide(element: Element, studio: OnAir) -> OverlaySettings:
    return studio.change(lambda old: old.showing(element, False))


@router.post("/broadcast/toggle/{element}")
def toggle(element: Element, studio: OnAir) -> OverlaySettings:
    return studio.change(lambda old: old.showing(element, element in old.hidden))


@router.post("/broadcast/replay", status_code=204)
def replay(studio: OnAir) -> None:
    """Run the last move again along its route, on the picture and on the map."""
    studio.cue("replay")


@router.post("/broadcast/summary", status_code=204)
def recall_summary(studio: OnAir) -> None:
    """Show the last round's summary again."""
    studio.cue("summary")


@router.post("/broadcast/drawing", status_code=204)
def draw(stroke: Stroke, studio: OnAir) -> None:
    """Draw a line on the table, through points in inches."""
    studio.cue("draw", stroke)


@router.post("/broadcast/drawing/preview", status_code=204)
def draw_on_preview(stroke: PreviewStroke, studio: OnAir) -> None:
    """Draw a line on the table, through pixels of the overlay at 1080p."""
    view = studio.settings.scene(studio.programme(), studio.cues, FULL_HD, time.time()).view
    places = [(x, y) for x, y in view.projection.places(stroke.points) if max(abs(x), abs(y)) < FARTHEST_IN]
    if len(places) > 1:
        draw(Stroke(points=tuple(places), colour=stroke.colour, arrow=stroke.arrow), studio)


@router.post("/broadcast/drawing/undo", status_code=204)
def undo_stroke(studio: OnAir) -> None:
    studio.cue("undo")


@router.post("/broadcast/drawing/clear", status_code=204)
def clear_drawing(studio: OnAir) -> None:
    studio.cue("clear")


@router.get("/broadcast/cues.jsonl", dependencies=[Depends(player_only)], **gives("application/jsonl"))
def cue_sheet(studio: OnAir) -> Response:
    """What was measured, drawn and replayed in this game, as the file that `tapeless render --cues` takes."""
    path = studio.cue_sheet
    return attachment(path.read_text("utf-8", "replace") if path.exists() else "", "application/jsonl", "cues.jsonl")


@router.get("/broadcast/calibration.json", dependencies=[Depends(player_only)], **gives("application/json"))
def calibration_file(runtime: Running) -> Response:
    """The calibration in use, as the file that `tapeless render` takes."""
    return attachment(json.dumps(runtime.calibration().to_json()), "application/json", "calibration.json")


# Not in the schema: the reply never ends, so "try it out" would hang the documentation page.
@router.get("/broadcast/camera.mjpg", include_in_schema=False)
async def camera(request: Request, layer: bool = False, width: Annotated[int, Query(ge=1)] = 1920) -> Response:
    state = request.app.state
    # Widths are rounded up to a few, so that viewers share a stream.
    width_px = next((each for each in WIDTHS_PX if each >= width), WIDTHS_PX[-1])
    parts = state.mjpeg_stream(layer, width_px).parts(getattr(state, "stopping", lambda: False))
    return StreamingResponse(parts, media_type=mjpeg.MEDIA_TYPE, headers={"cache-control": "no-store"})


@router.websocket("/broadcast/live")
async def screen(socket: WebSocket, options: Annotated[ScreenOptions, Query()]) -> None:
    """For our own pages, which are upgraded with the server. Other tools have `/api/feed/v1`."""
    await send_until_closed(socket, socket.app.state.screens.updates(options))


@router.websocket("/feed/v1")
async def feed_v1(
    socket: WebSocket, studio: OnAir, game: str | None = None, after: Annotated[int | None, Query(ge=0)] = None
) -> None:
    await send_until_closed(socket, feed.messages(studio.feed, game, after))
