"""The browser sources, the loader that waits for them, and the producer's and spectator's pages."""

import json
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel

from service.access import Access, Role, device_of, player_only
from service.access.pairing import qr_svg
from service.api.common import ServerAccess, attachment
from service.api.pages import WEB, page
from service.broadcast.overlay import LAYERS

if TYPE_CHECKING:
    SourceName = str
else:
    SourceName = Literal[("overlay", "camera", "all", *(each.source for each in LAYERS.values()))]

router = APIRouter(include_in_schema=False)
addresses_router = APIRouter(prefix="/api/broadcast", tags=["broadcast"])


class Addresses(BaseModel):
    """Where OBS and phones find us. Neither is ever given more than a viewer's token."""

    origin: str
    token: str | None
    watch: str
    watch_qr: str | None


class OverlayAddress(BaseModel):
    here: str
    elsewhere: str | None  # for the operator, with --lan


@router.get("/overlay")
def overlay() -> HTMLResponse:
    return page("overlay/index.html")


@router.get("/overlay/{source}")
def overlay_source(source: SourceName) -> HTMLResponse:
    return page("overlay/index.html")


@router.get("/overlay-waiting.js")
def waiting_worker() -> FileResponse:
    """A service worker may only look after addresses in its own folder."""
    return FileResponse(WEB / "overlay" / "waiting.js", headers={"cache-control": "no-cache"})


@router.get("/producer", dependencies=[Depends(player_only)])
def producer() -> HTMLResponse:
    return page("producer/index.html")


@router.get("/watch")
def spectator() -> HTMLResponse:
    return page("watch/index.html")


@addresses_router.get("/addresses", dependencies=[Depends(player_only)])
def addresses(request: Request, access: ServerAccess) -> Addresses:
    watch = access.link(Role.VIEWER, request.url.port or 80, "/watch")
    origin, token = str(request.base_url).rstrip("/"), _token_for_obs(request, access)
    return Addresses(origin=origin, token=token, watch=watch, watch_qr=qr_svg(watch) if access.lan else None)


@addresses_router.get("/overlay-address")
def overlay_address(request: Request, access: ServerAccess) -> OverlayAddress:
    if token := _token_for_obs(request, access):
        return OverlayAddress(here=f"{request.base_url}overlay?token={token}", elsewhere=None)
    elsewhere = access.link(Role.VIEWER, request.url.port or 80, "/overlay") if access.addresses else None
    return OverlayAddress(here=f"{request.base_url}overlay", elsewhere=elsewhere)


@router.get("/api/broadcast/loader/{source}", dependencies=[Depends(player_only)])
def loader(source: SourceName, where: Annotated[Addresses, Depends(addresses)]) -> Response:
    """A file for OBS to open from the disk. OBS gives up on an address that does not answer; this keeps trying."""
    query = f"?token={where.token}" if where.token else ""
    path = "/overlay" if source == "overlay" else f"/overlay/{source}"
    wanted = {"page": f"{where.origin}{path}{query}", "probe": f"{where.origin}/web/icon.svg{query}"}
    text = (WEB / "overlay" / "loader.html").read_text(encoding="utf-8")
    text = text.replace('"ADDRESSES"', json.dumps(wanted).replace("<", "\\u003c"))
    reply = attachment(text, "text/html", f"tapeless-{source}.html")
    reply.headers["cache-control"] = "no-store"
    return reply


def _token_for_obs(request: Request, access: Access) -> str | None:
    """OBS is taken to run on the device that asks. A spectator is not told the code, which may have been replaced."""
    if (device := device_of(request)) is None:
        return None
    return access.register.codes.get(Role.VIEWER) if device.role.may_write else device.token
