"""A phone as the table's camera: the codes that lead it here, and its live frames."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field

from service.access import Role, device_of, player_only
from service.access.pairing import qr_svg
from service.api.common import FILE_BODY, CallersRole, Running, ServerAccess, Upload
from service.api.pages import page
from service.errors import ConflictError, ForbiddenError
from service.live.camera import phone_identity
from vision.pictures import decode_picture
from vision.sources import SourceState
from vision.sources.pushed import PushedSource

router = APIRouter(tags=["camera"], dependencies=[Depends(player_only)])


class PhoneCode(BaseModel):
    url: str
    qr_svg: str = Field(description="The QR code of `url`, as a data URI.")


class PhoneRoutes(BaseModel):
    """All are null without `--lan`. The codes pair a phone as a player, so only the operator gets them."""

    https_port: int | None
    snap: PhoneCode | None = None
    live: PhoneCode | None = None


@router.get("/api/phone")
def phone_routes(request: Request, access: ServerAccess, role: CallersRole) -> PhoneRoutes:
    routes = PhoneRoutes(https_port=request.app.state.https_port)
    if role is Role.OPERATOR and access.lan and access.addresses:
        routes.snap = _code(access.link(Role.PLAYER, request.url.port or 80, "/phone"))
        if routes.https_port:
            live = access.link(Role.PLAYER, routes.https_port, "/phone/camera?start=1")
            routes.live = _code(urlsplit(live)._replace(scheme="https").geturl())
    return routes


@router.put("/api/camera/phone", status_code=204)
def become_the_camera(request: Request, runtime: Running, role: CallersRole) -> None:
    """Make the calling device the source. A player may replace only photos, or a phone that has stopped."""
    (device_id, name), source = _device(request), runtime.camera.source
    if source and source.identity == phone_identity(device_id):
        return
    stopped = isinstance(source, PushedSource) and source.status().state is SourceState.RECONNECTING
    if role is not Role.OPERATOR and source and source.kind != "photo" and not stopped:
        raise ForbiddenError(
            "{name} is this table's camera. Turn it off first, on the computer that runs Tapeless.",
            "{name} est la caméra de cette table. Coupez-la d'abord, sur l'ordinateur où tourne Tapeless.",
            name=source.name,
        )
    with runtime.changing_source(role is Role.OPERATOR):
        runtime.camera.listen_to_phone(device_id, name)


@router.post("/api/camera/phone/frame", status_code=204, openapi_extra=FILE_BODY)
def take_frame(frame: Upload, request: Request, runtime: Running) -> None:
    """The next picture from the device that is the camera. Any other gets 409."""
    source = runtime.camera.source
    if not isinstance(source, PushedSource) or source.identity != phone_identity(_device(request)[0]):
        raise ConflictError("this phone is not the table's camera", "ce téléphone n'est pas la caméra de la table")
    source.push(decode_picture(frame))


@router.get("/phone", include_in_schema=False)
def first_screen() -> RedirectResponse:
    return RedirectResponse("/#start", 303)


@router.get("/phone/camera", include_in_schema=False)
def camera_page() -> HTMLResponse:
    return page("phone/camera.html")


def _code(url: str) -> PhoneCode:
    return PhoneCode(url=url, qr_svg=qr_svg(url))


def _device(request: Request) -> tuple[str, str]:
    """Its id and its name."""
    return (device.id, device.name) if (device := device_of(request)) else ("host", "Tapeless")
