"""Limits on what one request may carry."""

import json
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Message, Receive

from rules_core.text import Text, say
from service.errors import TooLargeError
from service.nesting import json_excess

_MB = 1_000_000
_QUICK_BYTES = 65_536


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 64 * _MB
    json_bytes: int = 32 * _MB
    json_depth: int = 64
    json_containers: int = 2_000_000
    message_bytes: int = 1 * _MB
    """For one WebSocket message. The ASGI server enforces it."""


LIMITS = Limits()


async def checked_body(request: Request, limits: Limits) -> Receive:
    """Read the whole body within the limits, and return a `receive` that hands it on."""
    says_json = "json" in request.headers.get("content-type", "").lower()
    body = await _read(request, limits.json_bytes if says_json else limits.upload_bytes)
    if says_json or body[:4096].lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")[:1] in (b"{", b"["):
        excess = _excess(body, limits) if len(body) < _QUICK_BYTES else await run_in_threadpool(_excess, body, limits)
        if excess:
            raise TooLargeError("The upload was refused: {excess}.", "Le fichier est refusé : {excess}.", excess=excess)
    waiting: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await request.receive()

    return replay


async def _read(request: Request, max_bytes: int) -> bytes:
    too_large = TooLargeError(
        "The upload is larger than the limit of {amount} MB.",
        "Le fichier dépasse la limite de {amount} Mo.",
        amount=max_bytes / _MB,
    )
    declared, body = request.headers.get("content-length", ""), bytearray()
    if declared.isdecimal() and (len(declared) > 18 or int(declared) > max_bytes):
        raise too_large
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def _excess(body: bytes, limits: Limits) -> Text | None:
    if len(body) > limits.json_bytes:
        return say(
            "JSON may be at most {most} MB", "un JSON ne peut pas dépasser {most} Mo", most=limits.json_bytes / _MB
        )
    text = body.decode(json.detect_encoding(body), "replace")
    return json_excess(text, max_depth=limits.json_depth, max_containers=limits.json_containers)
