"""The ASGI middleware that every request and WebSocket passes first."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rules_core.text import say
from service.access.bodies import LIMITS, Limits, checked_body
from service.access.callers import DEVICE_KEY, Caller, identify, is_overlay, opens_page
from service.access.pairing import Access
from service.access.refusal_page import refusals_as_pages
from service.access.roles import READ_ONLY, SCOPE_KEY, Role
from service.errors import ForbiddenError, ServiceError
from service.refusals import Refusal

_READING = ("GET", "HEAD", "OPTIONS")
_REPLY_STARTS = ("http.response.start", "websocket.accept")
_CHANGED = say("The host has just changed this device’s access.", "L’hôte vient de modifier l’accès de cet appareil.")


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access
    limits: Limits = LIMITS
    read_only_posts: tuple[str, ...] = ()
    """Path prefixes at which a POST changes nothing, so that viewers may send it."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        reply = _Reply(connection, receive, refusals_as_pages(connection, send))
        try:
            self._check_site(connection)
            caller = identify(connection, self.access.register)
            scope[SCOPE_KEY], scope[DEVICE_KEY], reply.cookie = caller.role, caller.device, caller.cookie
            await self._serve_while_admitted(caller, connection, receive, reply)
        except ServiceError as error:
            await reply.refuse(error)
        except ClientDisconnect:
            pass

    async def _serve_while_admitted(
        self, caller: Caller, connection: HTTPConnection, receive: Receive, send: Send
    ) -> None:
        """A WebSocket or a stream lasts for hours, so the host's decision cannot wait for the next request."""
        if caller.device is None:
            return await self._serve(caller.role, connection, receive, send)
        limit = asyncio.timeout(None)

        def cut() -> None:
            if not limit.expired():
                limit.reschedule(0)

        try:
            async with limit:
                with self.access.register.connection(caller.device, cut):
                    await self._serve(caller.role, connection, receive, send)
        except TimeoutError:
            if not limit.expired():
                raise
            raise ForbiddenError(_CHANGED) from None

    async def _serve(self, role: Role, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        scope, responder = connection.scope, self.app
        if scope["type"] == "http" and scope["method"] not in _READING:
            if not (role.may_write or (scope["method"] == "POST" and scope["path"].startswith(self.read_only_posts))):
                raise ForbiddenError(READ_ONLY)
            receive = await checked_body(Request(scope, receive), self.limits)
        if opens_page(connection) and "token" in connection.query_params:
            # In the address bar the code would end up on stream, or in a shared link.
            responder = RedirectResponse(
                connection.url.remove_query_params("token"), 303, {"cache-control": "no-store"}
            )
        await responder(scope, receive, send)

    def _check_site(self, connection: HTTPConnection) -> None:
        host = connection.headers.get("host", "")
        if not self.access.serves(host):
            raise ForbiddenError(
                "The Host header does not name this computer. Open Tapeless by its IP address.",
                "L'en-tête Host ne désigne pas cet ordinateur. Ouvrez Tapeless par son adresse IP.",
            )
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}"):
            raise ForbiddenError(
                "The request comes from another site's page (its Origin is not this server).",
                "La requête vient de la page d'un autre site (son Origin n'est pas ce serveur).",
            )


class _Reply:
    """A `send` that adds our headers, and can end the reply at whatever point it has reached."""

    def __init__(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        self._connection, self._receive, self._send = connection, receive, send
        self._started = False
        self.cookie: str | None = None

    async def __call__(self, message: Message) -> None:
        if message["type"] in _REPLY_STARTS:
            self._started = True
            message.setdefault("headers", [])
            headers = MutableHeaders(scope=message)
            headers.setdefault("x-content-type-options", "nosniff")
            headers.setdefault("referrer-policy", "same-origin")
            # Streaming software frames the overlays. Framing any other page could trick a click out of a player.
            if not is_overlay(self._connection):
                headers.setdefault("x-frame-options", "SAMEORIGIN")
            if self.cookie:
                headers.append("set-cookie", self.cookie)
        await self._send(message)

    async def refuse(self, error: ServiceError) -> None:
        scope = self._connection.scope
        if scope["type"] == "websocket":
            with suppress(RuntimeError, OSError):  # it has just closed
                await self({"type": "websocket.close", "code": 1008})
        elif self._started:
            await self({"type": "http.response.body"})
        else:
            status = error.http_status
            headers = {"cache-control": "no-store"} | ({"www-authenticate": "Bearer"} if status == 401 else {})
            await Refusal(detail=str(error), text=error.text).response(status, headers)(scope, self._receive, self)
