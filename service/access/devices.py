"""A paired device, and the file that keeps the devices and the codes."""

import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from service.access.roles import DEVICE_ROLES, Role
from service.errors import ServiceError

_FORMAT_VERSION = 2
# An Android's User-Agent also says Linux, and OBS's says its system, so the order matters.
_KINDS = ("OBS", "iPhone", "iPad", "Android", "Windows", "Mac", "Linux")

Secret = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,128}$")]


def new_secret() -> str:
    return secrets.token_urlsafe(16)


@dataclass(frozen=True)
class Visitor:
    """What a request says of its sender. One that is `in_person` has opened a page, and will keep a cookie."""

    address: str
    user_agent: str = ""
    in_person: bool = False

    @property
    def kind(self) -> str:
        program = re.match(r"[\w-]{1,30}", self.user_agent)
        return next((kind for kind in _KINDS if kind in self.user_agent), program[0] if program else self.address)


class Device(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    token: Secret = Field(default_factory=new_secret, repr=False)
    name: str
    role: Role
    code: Secret = Field(repr=False)  # the one that gave it its role
    # OBS and scripts send that code every time, and may keep no cookie: they are known by where they send it from.
    home: str | None
    address: str
    seen_at: float = Field(default_factory=time.time)


class Pairings(BaseModel):
    version: int = _FORMAT_VERSION
    codes: dict[Role, Secret] = Field(default={}, repr=False)
    devices: list[Device] = []


class _FirstFormat(BaseModel):
    """Its two tokens, which all devices shared, carry on as the codes."""

    version: int
    player: Secret | None = None
    viewer: Secret | None = None


def read_pairings(path: Path) -> Pairings:
    """Empty if there is nothing usable: new codes cost only another scan."""
    with suppress(FileNotFoundError, ValidationError):
        first = _FirstFormat.model_validate_json(text := path.read_bytes())
        if first.version > _FORMAT_VERSION:
            raise ServiceError(
                f"{path} was written by a newer Tapeless. Upgrade, or delete it and pair the phones again."
            )
        if first.version == 1:
            stored = Pairings.model_validate({"codes": first.model_dump(exclude={"version"})})
        else:
            stored = Pairings.model_validate_json(text)
        roles = {*stored.codes, *(device.role for device in stored.devices)}
        if roles <= DEVICE_ROLES.keys() and len(set(stored.codes.values())) == len(stored.codes):
            return stored
    return Pairings()
