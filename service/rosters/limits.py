"""How much an army list may hold. A 2,000-point list is under 2 MB as XML and has about 20 units."""

from rules_core.text import Text, say, thousands
from service.errors import ServiceError

MAX_BYTES = 16_000_000
MAX_ARCHIVE_ENTRIES = 100
MAX_DEPTH = 64
MAX_ELEMENTS = 100_000
MAX_TEXT_CHARACTERS = 500_000
MAX_LINES = 10_000
MAX_UNITS = 500
MAX_MODELS_IN_UNIT = 500
MAX_MODELS = 5_000
MAX_POINTS = 1_000_000
MAX_NAME_CHARACTERS = 120


class RosterError(ServiceError):
    """The army list cannot be read."""


def check_at_most(count: int, limit: int, what: Text) -> None:
    if count > limit:
        raise RosterError(
            "the army list has more than {limit} {what}, which is the limit",
            "la liste d'armée dépasse la limite de {limit} {what}",
            limit=thousands(limit),
            what=what,
        )


def check_entries(count: int) -> None:
    """Of the lines or selections that may be units. Some will turn out to be headings or options."""
    check_at_most(count, 2 * MAX_UNITS, say("entries", "entrées"))
