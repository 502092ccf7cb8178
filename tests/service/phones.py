"""A server that phones can join, all on loopback."""

from service.access import Access, Role
from tests.service.running import Server


def phone_server(folder):
    access = Access({Role.PLAYER: "p" * 22, Role.VIEWER: "v" * 22}, ("127.0.0.1",))
    return Server(folder, access, https=True)


def elsewhere(number=7):
    """A proxy's header puts a request at another address, so it is not the operator's."""
    return {"x-forwarded-for": f"192.0.2.{number}"}
