"""Checking the ids that a request gives, and making new ones."""

import itertools
from collections.abc import Iterator

from rules_core import TableState
from rules_core.text import say
from rules_core.validation import unknown


def check_side(state: TableState, side: str) -> None:
    if side not in state.side_ids:
        raise unknown(say("side", "camp"), side, state.side_ids)


def fresh_ids(state: TableState, prefix: str) -> Iterator[str]:
    """Questions name models, units, objectives and terrain alike, so an id is fresh among them all."""
    taken = {thing.id for things in (state.models, state.units, state.objectives, state.terrain) for thing in things}
    return (name for serial in itertools.count(1) if (name := f"{prefix}{serial}") not in taken)
