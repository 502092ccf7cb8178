"""Who may reach the server, what each may do, and how much they may send."""

from service.access.bodies import LIMITS
from service.access.callers import device_of
from service.access.guard import Guard
from service.access.pairing import Access
from service.access.roles import Role, judge_only, operator_only, player_only, role_of

__all__ = [
    "LIMITS",
    "Access",
    "Guard",
    "Role",
    "device_of",
    "judge_only",
    "operator_only",
    "player_only",
    "role_of",
]
