"""What the routes share."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, model_validator
from starlette.requests import HTTPConnection

from rules_core.schema import Entries
from service.access import Access, Role, role_of
from service.live.runtime import Runtime


def from_app(name: str) -> Any:
    """A dependency on one of the things in `app.state`."""

    async def get(connection: HTTPConnection) -> Any:
        return getattr(connection.app.state, name)

    return Depends(get)


async def _upload(request: Request) -> bytes:
    return await request.body()


Running = Annotated[Runtime, from_app("runtime")]
ServerAccess = Annotated[Access, from_app("access")]
CallersRole = Annotated[Role, Depends(role_of)]
Upload = Annotated[bytes, Depends(_upload)]

# For `openapi_extra`, on a route that takes `Upload`.
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, given: Any) -> Any:
        """Each unknown key makes an error, and a million of those would fill the memory."""
        return Entries(100).counted(given) if isinstance(given, dict) else given


def gives(media_type: str) -> dict[str, Any]:
    """The route options that declare a reply which is not JSON."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def attachment(content: bytes | str, media_type: str, name: str) -> Response:
    safe = "".join(letter if letter.isascii() and (letter.isalnum() or letter in ".-") else "-" for letter in name)
    return Response(content, media_type=media_type, headers={"content-disposition": f'attachment; filename="{safe}"'})


async def send_until_closed(socket: WebSocket, messages: AsyncIterator[str]) -> None:
    async def send() -> None:
        with contextlib.suppress(WebSocketDisconnect):
            async for message in messages:
                await socket.send_text(message)  # waits while this viewer's buffer is full

    await socket.accept()
    async with asyncio.TaskGroup() as tasks:
        sending = tasks.create_task(send())
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
        sending.cancel()
