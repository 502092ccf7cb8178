"""Who sent a request: the operator, or a paired device."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

from rules_core.text import say
from service.access.addresses import host_name, is_loopback
from service.access.devices import Device, Visitor
from service.access.register import Register
from service.access.roles import Role
from service.errors import UnpairedError

DEVICE_KEY = "tapeless.device"
_COOKIE = "tapeless_token"
_COOKIE_SECONDS = 365 * 24 * 3600
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_NOT_PAIRED = say(
    "This device is not paired. On the computer that runs Tapeless, open the menu and scan a QR code under Phones.",
    "Cet appareil n’est pas associé. Sur l’ordinateur où tourne Tapeless, ouvrez le menu et scannez un code QR "
    "sous Téléphones.",
)


@dataclass(frozen=True)
class Caller:
    role: Role
    device: Device | None = None
    cookie: str | None = None  # to be set


def identify(connection: HTTPConnection, register: Register) -> Caller:
    headers, address = connection.headers, connection.client.host if connection.client else ""
    visitor = Visitor(address, headers.get("user-agent", ""), opens_page(connection))
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (device := register.admit(bearer.strip(), Visitor(address, visitor.user_agent))):
        return Caller(device.role, device)
    linked, cookies = connection.query_params.get("token", ""), connection.cookies
    if _from_this_machine(connection):
        # A program may ask for a lesser role. The operator who tries a link does not become a device.
        device = None if visitor.in_person else register.admit(linked, visitor)
        return Caller(device.role if device else Role.OPERATOR, device)
    # A browser shares its cookies between a computer's ports, which may be a hall's and two tables'. So each port
    # sets its own, and all are tried, since a server's port can change. The one with no port is the oldest.
    remembered = (cookies[name] for name in sorted(cookies, reverse=True) if name.startswith(_COOKIE))
    known = next(filter(None, (register.admit(token, visitor) for token in remembered)), None)
    if not (device := register.admit(linked, visitor, known)):
        raise UnpairedError(_NOT_PAIRED)
    name = f"{_COOKIE}_{connection.url.port or 80}"
    cookie = f"{name}={device.token}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
    return Caller(device.role, device, cookie if visitor.in_person or cookies.get(name) != device.token else None)


def device_of(connection: HTTPConnection) -> Device | None:
    """None for the operator."""
    device: Device | None = connection.scope.get(DEVICE_KEY)
    return device


def wants_html(connection: HTTPConnection) -> bool:
    return connection.scope.get("method") == "GET" and "text/html" in connection.headers.get("accept", "")


def is_overlay(connection: HTTPConnection) -> bool:
    return bool(connection.scope["path"].startswith("/overlay"))


def opens_page(connection: HTTPConnection) -> bool:
    """A person does, in a browser. The other addresses are kept by programs, which open them again and again."""
    return wants_html(connection) and not connection.scope["path"].startswith(("/overlay", "/api/"))


def _from_this_machine(connection: HTTPConnection) -> bool:
    """A tunnel or proxy connects from loopback too, on behalf of a stranger."""
    return (
        connection.client is not None
        and is_loopback(connection.client.host)
        and is_loopback(host_name(connection.headers["host"]))
        and not any(name in connection.headers for name in _PROXY_HEADERS)
    )
