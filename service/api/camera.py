"""Choosing a source of pictures, and getting its frames."""

import asyncio
import time
from contextlib import nullcontext
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from rules_core.text import Text
from service.access import Role, operator_only
from service.api.common import FILE_BODY, Body, CallersRole, Running, Upload, gives
from service.errors import ConflictError, ForbiddenError
from service.live.jpegs import encode_setup_picture, served_width_px
from service.messages import text_of
from vision.pictures import LONGEST_SIDE_PX, SHORTEST_SIDE_PX
from vision.sources import list_cameras
from vision.sources.controls import left_to_the_user
from vision.sources.usb import USUAL_SIZES_PX

router = APIRouter(prefix="/api", tags=["camera"])

WAIT_FOR_FRAME_S = 2.0
_POLL_S = 0.02
_FOUR_BY_THREE_PX = ((3264, 2448), (2592, 1944), (1600, 1200))

SidePx = Annotated[int, Field(ge=SHORTEST_SIDE_PX, le=LONGEST_SIDE_PX)]
SetupPicture = Literal["empty", "terrain"]


class PluggedCamera(BaseModel):
    name: str
    source: str


class SourceChoice(Body):
    source: str = Field(max_length=2000, description="A camera's number or name, an address, or a file's path.")


class ModeChoice(Body):
    size_px: tuple[SidePx, SidePx] | None = Field(description="Null takes the largest that is not slow.")


class CameraMode(BaseModel):
    size_px: tuple[int, int] | None = Field(description="What is asked for. The snapshot says what arrives.")
    sizes_px: list[tuple[int, int]] = Field(description="Usual sizes. The camera gives its nearest.")
    note: Text | None = Field(description="What cannot be locked on this system.")


class Playback(Body):
    paused: bool


class SnapReply(BaseModel):
    calibrated: bool = Field(description="False for a mat that is new to Tapeless: calibrate on this photograph.")


@router.get("/cameras", dependencies=[Depends(operator_only)])
def cameras() -> list[PluggedCamera]:
    """The USB cameras that are plugged in."""
    return [PluggedCamera(name=camera.name, source=camera.source) for camera in list_cameras()]


@router.put("/camera", status_code=204, dependencies=[Depends(operator_only)])
def connect(choice: SourceChoice, runtime: Running) -> None:
    """Switch to this source. It opens in the background: the snapshot's `camera` says how that goes."""
    with runtime.changing_source():
        runtime.camera.connect(choice.source)


@router.delete("/camera", status_code=204, dependencies=[Depends(operator_only)])
def disconnect(runtime: Running) -> None:
    """Play on without a camera. The models stay where they were last seen."""
    with runtime.changing_source():
        runtime.camera.disconnect()


@router.get("/camera/mode", dependencies=[Depends(operator_only)])
def camera_mode(runtime: Running) -> CameraMode:
    asked, note = runtime.camera.asked_size_px, left_to_the_user()
    sizes_px = sorted({*USUAL_SIZES_PX, *_FOUR_BY_THREE_PX, *([asked] if asked else [])}, reverse=True)
    return CameraMode(size_px=asked, sizes_px=sizes_px, note=text_of(note) if note else None)


@router.put("/camera/mode", status_code=204, dependencies=[Depends(operator_only)])
def choose_camera_mode(choice: ModeChoice, runtime: Running) -> None:
    """Open the USB camera again at this size, which is remembered."""
    runtime.camera.ask_for_size(choice.size_px)


@router.post("/camera/photo", status_code=204, openapi_extra=FILE_BODY)
def upload_photo(
    photo: Upload,
    runtime: Running,
    role: CallersRole,
    name: Annotated[str, Query(max_length=300)] = "photo",
    same_position: bool = False,
) -> None:
    """Use a photo as the source. One taken from the `same_position` as the last keeps its calibration."""
    if role is not Role.OPERATOR and runtime.camera.source and runtime.camera.source.kind != "photo":
        raise ForbiddenError(
            "Only the operator may replace the camera, on the computer that runs Tapeless.",
            "Seul l'opérateur peut changer de caméra, sur l'ordinateur où tourne Tapeless.",
        )
    with runtime.changing_source(role is Role.OPERATOR):
        runtime.camera.show_photo(photo, name, same_position)


@router.post("/camera/snap", openapi_extra=FILE_BODY)
def snap_the_table(photo: Upload, runtime: Running, any_table: bool = False) -> SnapReply:
    """Take a hand-held photograph, from anywhere. The game has followed it once the snapshot's `snap.stage` is null.

    One that is blurred is refused and changes nothing. So is one of another mat, unless `any_table`.
    """
    with runtime.changing_source(by_operator=False) if any_table else nullcontext():
        return SnapReply(calibrated=runtime.handheld.take(photo, any_table))


@router.put("/camera/playback", status_code=204)
def pause_video(playback: Playback, runtime: Running) -> None:
    """Hold a video at its current frame, or let it play on."""
    if not (source := runtime.camera.source) or source.kind != "video":
        raise ConflictError("only a video can be paused", "seule une vidéo peut être mise en pause")
    source.paused = playback.paused
    runtime.hub.changed()


@router.get("/camera/frame.jpg", **gives("image/jpeg"))
async def frame(runtime: Running, width: Annotated[int, Query(ge=1)] = 8192, after: str = "") -> Response:
    """The newest frame, at least `width` wide if it has the pixels.

    Give the last reply's `X-Frame` header as `after` to wait for a new one. 204 means that none came in two seconds.
    """
    deadline = time.monotonic() + WAIT_FOR_FRAME_S
    while time.monotonic() < deadline:
        source = runtime.camera.source
        if source and (newest := source.latest()):
            number = 0 if source.kind == "photo" else newest.number
            tag = f"{runtime.camera.source_count}-{number}-{served_width_px(newest.picture, width)}"
            if tag != after:
                jpeg = await asyncio.to_thread(runtime.jpegs.get, newest, width)
                return Response(jpeg, media_type="image/jpeg", headers={"x-frame": tag})
        await asyncio.sleep(_POLL_S)
    return Response(status_code=204)


@router.put("/pictures/{name}", status_code=204)
def take_setup_picture(name: SetupPicture, runtime: Running) -> None:
    """Keep the current frame as the bare mat (`empty`), or as the table before any model is on it (`terrain`)."""
    runtime.refuse_if_paused()
    runtime.save_setup_picture_with_undo(
        name, encode_setup_picture(runtime.camera.frame().picture, runtime.calibration())
    )


@router.delete("/pictures/{name}", status_code=204)
def forget_setup_picture(name: SetupPicture, runtime: Running) -> None:
    runtime.save_setup_picture_with_undo(name, None)
