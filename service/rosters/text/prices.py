"""Finding the lines that carry a price."""

import re

from service.rosters.numbers import NUMBER, parse_number
from service.rosters.text.entries import ListEntries, ListEntry, read_entry
from service.rosters.text.lines import TextLine
from service.rosters.text.words import POINTS

_PRICE = rf"(?P<points>{NUMBER})"
_OUT_OF = rf"(?: ?/ ?{NUMBER})?"
# "(90 points)", "[5 PL, 90pts, -1CP]". Not "(+10 pts)", which is already in a unit's price.
_BRACKETED = re.compile(
    rf"[(\[](?P<before>[^()\[\]]{{0,30}}?[,;|–-] )? ?{_PRICE}{_OUT_OF} ?{POINTS}"
    r"(?P<after> ?[,;|][^()\[\]]{0,30})?[)\]]",
    re.IGNORECASE,
)
# Looser forms, each taken only in a list that mostly uses it.
_LOOSE = [
    re.compile(rf"(?:(?<= )|^)(?:[-–—:=|] )?{_PRICE}{_OUT_OF} ?{POINTS}(?=$| ?[|:,·(])", re.IGNORECASE),
    re.compile(rf"(?:(?<=[^\d] )|(?<=[^\W\d]))[(\[]{_PRICE}[)\]]\**$"),
    re.compile(rf"^{_PRICE} [-–] "),
    re.compile(rf" [-–] {_PRICE}$"),
]


def priced_entries(lines: list[TextLine]) -> ListEntries:
    def matches(pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        return {index: found for index, line in enumerate(lines) if (found := pattern.search(line.text))}

    bracketed = matches(_BRACKETED)
    loose = max(map(matches, _LOOSE), key=len)
    # Free wargear is written "Lance (0)", and says nothing of how the list prices its units.
    votes = sum(
        index not in bracketed and found["points"] != "0" and not lines[index].decoration
        for index, found in loose.items()
    )
    chosen = loose | bracketed if votes > len(bracketed) else bracketed
    return {index: _entry(chosen[index]) for index in sorted(chosen)}


def unpriced_entry(text: str) -> ListEntry:
    name, colon, tail = text.partition(":")
    return read_entry(name, None, colon + tail, "")


def _entry(found: re.Match[str]) -> ListEntry:
    name, tail = found.string[: found.start()], found.string[found.end() :]
    if found.re is _LOOSE[2]:
        name, _, tail = tail.partition(",")
    elif found.re is _LOOSE[3]:
        name, _, tail = name.partition(",")
    beside = " ".join(filter(None, map(found.groupdict().get, ("before", "after"))))
    return read_entry(name, parse_number(found["points"]), tail.strip(), beside)
