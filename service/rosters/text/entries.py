"""Reading a unit's own line, once its price is off: its labels, its name and its count."""

import math
import re
from dataclasses import dataclass

from service.rosters.names import folded

# "(40)" after a name is more likely a price than a count if it would make the models this cheap.
_CHEAPEST_MODEL_POINTS = 3

_MODELS = r"(?:models?|figurines?|modelle?)"
_LABELS = re.compile(
    r"(?:(?P<joins>\| ?)|(?P<led>Leads|Unit[ée] men[ée]e?) ?: )?"
    rf"(?:(?P<slot>[^\W\d_][^\d:,()\[\]]{{0,24}}?) ?\d{{1,3}} ?: ?(?=[\w\[])(?!\d+ {_MODELS}\b))?"
    r"(?:\[[^\W\d_][^\d\]]{0,19}\] |\d{1,2}[.)] )?"
)
_TAG = re.compile(r" \[[A-Z ]{2,20}\]| \[[^\]]{0,20}\b(?:PL|CP|EP)\b[^\]]{0,20}\]")
# "Reeve (80), pistol (10)": each thing has its own price, and the first is the unit.
_ITEMISED = re.compile(r" \(\d{1,4}\),.*\(\d{1,4}\)$")
# Army Forge: copies, name, the size of each, then quality and defence.
_COPIES = re.compile(r"(?:([1-9]\d{0,8})[x×] )?(.+) \[(\d{1,9})\] Q\d\+ D\d")
_COUNT_BEFORE = re.compile(r"(\d{1,9})(?: ?[x×] |[x×](?=[A-Z])| (?=\D))", re.ASCII)
_COUNT_AFTER = re.compile(
    rf" (?:[x×] ?(\d{{1,9}})|(\d{{1,9}})[x×]|[(\[][x×]?(\d{{1,3}})(?: {_MODELS})?[)\]])$", re.IGNORECASE
)
_BARE_NUMBER = re.compile(r" [(\[]\d+[)\]]")
_COUNT_APART = re.compile(rf"\b(\d{{1,9}}) {_MODELS}\b|^[ –-]*[x×] ?(\d{{1,9}})(?=$|[:,])", re.IGNORECASE)


@dataclass(frozen=True)
class ListEntry:
    """A line that may be a unit's."""

    name: str
    points: float | None
    count: int | None
    is_count_sure: bool
    tail: str
    """What follows the price."""
    slot: str
    """The role in a numbered label such as "Char1:" or "Véhicules 2 :", folded."""
    is_led: bool
    """Written under its leader."""
    joins_above: bool
    """Written under its bodyguard."""
    copies: int
    """How many such units the line stands for. The count and the points are those of each."""

    @property
    def key(self) -> str:
        return folded(self.name)

    @property
    def cost(self) -> float:
        """For sums, in which a line with no price counts for nothing."""
        return self.points or 0


ListEntries = dict[int, ListEntry]
"""By the index of their line."""


def read_entry(text: str, points: float | None, tail: str, beside_price: str) -> ListEntry:
    labels = _LABELS.match(text)
    assert labels  # Each of its parts is optional.
    name = _ITEMISED.sub("", _TAG.sub("", text[labels.end() :]).strip(" -–—:|,+"))
    copied = _COPIES.match(name)
    name, counts, is_sure = (copied[2], [int(copied[3])], True) if copied else _counts_round(name, points)
    if not counts and (apart := _COUNT_APART.search(f"{beside_price} {tail[:16]}")):
        counts = [int(apart[1] or apart[2])]
    # "2x 5 Riders" is two units, but "5x Riders (5)" says one thing twice.
    count = math.prod(set(counts)) if counts else None
    return ListEntry(
        name=name,
        points=points,
        count=count or None,
        is_count_sure=is_sure and len(counts) < 2,
        tail=tail,
        slot=folded(labels["slot"] or ""),
        is_led=bool(labels["led"]),
        joins_above=bool(labels["joins"] and labels["slot"]),
        copies=int(copied[1] or 1) if copied else 1,
    )


def _counts_round(name: str, points: float | None) -> tuple[str, list[int], bool]:
    """The name alone, the counts before and after it, and whether they are surely counts."""
    counts: list[int] = []
    while len(counts) < 2 and (before := _COUNT_BEFORE.match(name)):
        name = name[before.end() :]
        counts.append(int(before[1]))
    if not (after := _COUNT_AFTER.search(name)):
        return name, counts, True
    name, number = name[: after.start()], int(after[1] or after[2] or after[3])
    if not (points and _BARE_NUMBER.fullmatch(after[0])):
        return name, [*counts, number], True
    may_be_a_price = points < _CHEAPEST_MODEL_POINTS * number * math.prod(set(counts) - {number})
    if number == points or (may_be_a_price and counts):
        return name, counts, True
    return name, [*counts, number], not may_be_a_price
