"""The roles, and the route dependencies that ask for one."""

from collections.abc import Awaitable, Callable
from enum import StrEnum

from starlette.requests import HTTPConnection

from rules_core.text import Text, say
from service.errors import ForbiddenError

SCOPE_KEY = "tapeless.role"


class Role(StrEnum):
    """Each may do all that those below it may."""

    OPERATOR = "operator"
    JUDGE = "judge"
    PLAYER = "player"
    VIEWER = "viewer"

    def outranks(self, other: "Role") -> bool:
        return list(Role).index(self) < list(Role).index(other)

    @property
    def may_write(self) -> bool:
        return not Role.PLAYER.outranks(self)


# The roles that a device can have. Each gets a code and a QR code of its own, and is offered in the host's list.
DEVICE_ROLES = {
    Role.PLAYER: say("Player", "Joueur"),
    Role.VIEWER: say("Spectator", "Spectateur"),
    Role.JUDGE: say("Judge", "Arbitre"),
}


READ_ONLY = say(
    "This device may only watch. To play, scan the players' QR code on the computer that runs Tapeless.",
    "Cet appareil ne peut que regarder. Pour jouer, scannez le code QR des joueurs sur l'ordinateur où "
    "tourne Tapeless.",
)


def role_of(connection: HTTPConnection) -> Role:
    """The role that the guard gave this request or WebSocket. One that passed no guard may only watch."""
    return Role(connection.scope.get(SCOPE_KEY, Role.VIEWER))


def _requiring(least: Role, refusal: Text) -> Callable[[HTTPConnection], Awaitable[None]]:
    async def check(connection: HTTPConnection) -> None:
        if least.outranks(role_of(connection)):
            raise ForbiddenError(refusal)

    return check


operator_only = _requiring(
    Role.OPERATOR,
    say(
        "Only the operator may do this, on the computer that runs Tapeless.",
        "Seul l'opérateur peut le faire, sur l'ordinateur où tourne Tapeless.",
    ),
)
judge_only = _requiring(
    Role.JUDGE,
    say(
        "Only a judge may do this. Scan the judges' QR code on the computer that runs Tapeless.",
        "Seul un arbitre peut le faire. Scannez le code QR des arbitres sur l'ordinateur où tourne Tapeless.",
    ),
)
player_only = _requiring(Role.PLAYER, READ_ONLY)
