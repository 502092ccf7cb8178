"""The host's list of paired devices. The routes are all async, since the register belongs to the event loop."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field, StringConstraints

from service.access.callers import device_of
from service.access.devices import Device
from service.access.pairing import Link
from service.access.register import Register
from service.access.roles import Role, operator_only
from service.api.common import Body, ServerAccess
from service.errors import ServiceError

router = APIRouter(prefix="/api", tags=["devices"])
_OPERATOR = [Depends(operator_only)]


async def _register(access: ServerAccess) -> Register:
    return access.register


Paired = Annotated[Register, Depends(_register)]


class PairedDevice(BaseModel):
    id: str
    name: str
    role: Role
    address: str
    connected: bool
    seen_at: float = Field(description="Its last request, in seconds since 1970.")


class DeviceChanges(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)] | None = None
    role: Role | None = None


@router.get("/devices", dependencies=_OPERATOR)
async def devices(register: Paired) -> list[PairedDevice]:
    """In the order in which they joined."""
    return [_listed(device, register) for device in register.devices]


@router.get("/device")
async def this_device(request: Request, register: Paired) -> PairedDevice | None:
    """The caller, as the host's list shows it. Null for the operator."""
    return _listed(device, register) if (device := device_of(request)) else None


@router.patch("/devices/{device_id}", dependencies=_OPERATOR)
async def change_device(device_id: str, changes: DeviceChanges, register: Paired) -> PairedDevice:
    """A new role applies at once. A lesser one also replaces the code that the device joined with."""
    device = register.device(device_id)
    register.change(device, changes.name or device.name, _offered(changes.role or device.role, register))
    return _listed(device, register)


@router.delete("/devices/{device_id}", status_code=204, dependencies=_OPERATOR)
async def remove_device(device_id: str, register: Paired) -> None:
    """Close its connections, and replace the code that it joined with. Other devices stay paired."""
    register.remove(register.device(device_id))


@router.get("/links", dependencies=_OPERATOR)
async def links(request: Request, access: ServerAccess) -> list[Link]:
    """The addresses and QR codes for phones. There are none without `--lan`."""
    return access.links(request.url.port or 80)


@router.post("/links/{role}/renew", status_code=204, dependencies=_OPERATOR)
async def renew_link(role: Role, register: Paired) -> None:
    """Replace a code that the wrong people have seen. The devices that have joined stay paired."""
    register.renew_code(_offered(role, register))


def _offered(role: Role, register: Register) -> Role:
    if role not in register.codes:
        raise ServiceError(
            "no device can join as {role} here", "aucun appareil ne peut avoir ici le rôle {role}", role=role.value
        )
    return role


def _listed(device: Device, register: Register) -> PairedDevice:
    return PairedDevice(**device.model_dump(exclude={"token", "code", "home"}), connected=register.is_connected(device))
