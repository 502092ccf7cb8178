"""What a list says of itself. Its title and battle size are priced exactly as units are."""

import re
from dataclasses import dataclass

from service.rosters.numbers import NUMBER, parse_number
from service.rosters.text import words
from service.rosters.text.entries import ListEntries, ListEntry
from service.rosters.text.lines import TextLine

_SMALLEST_ARMY_POINTS = 500
# A title or a battle size costs at least this share of the army.
_NEARLY = 0.8
_TOTAL = re.compile(
    rf"{words.TOTAL.pattern}[ :=\[(-]*(?:[^\[\]]{{0,30}}?, )??({NUMBER})(?: ?(?:{words.POINTS}|/)|\)?$)"
)
_SPENT_OF = re.compile(rf"(.*?)\(?({NUMBER}) ?/ ?{NUMBER}(?: ?{words.POINTS}|\))", re.IGNORECASE)
_UNITS = re.compile(r"^number of units: (\d{1,4})$|(?:·|figurines -) (\d{1,4}) unite?s\b")
_MODELS = re.compile(r"\b(\d{1,4}) (?:models|figurines|modelle)\b")
_FACTION = re.compile(r"(?:factions?(?: keyword| used| utilisées?)?|allegiance) ?: (.+)", re.IGNORECASE)
_COUNTED = re.compile(r"\d+ ?(?:[x×]|with) ")


@dataclass(frozen=True)
class ListHeading:
    name: str
    faction: str
    points: float | None
    units: int | None
    models: int | None
    first_body_line: int


def is_total(line: TextLine) -> bool:
    return bool(_TOTAL.match(line.key) or (not line.bullet and _SPENT_OF.match(line.text[:200])))


def read_heading(lines: list[TextLine], entries: ListEntries) -> ListHeading:
    totals = [parse_number(found[1]) for line in lines if not line.bullet and (found := _TOTAL.match(line.key))]
    ends = [line for line in lines[:10] + lines[-5:] if not line.bullet]
    spent = next(filter(None, (_SPENT_OF.match(line.text[:200]) for line in ends)), None)
    stated = totals[-1] if totals else parse_number(spent[2]) if spent else None
    entries = {index: entry for index, entry in entries.items() if not is_total(lines[index])}
    summaries = _summaries(lines, entries, stated)
    titles = [index for index in summaries if not words.BATTLE_SIZE.fullmatch(entries[index].key)]
    title = summaries[0] if len(summaries) > 1 else titles[0] if titles else None
    if stated is None:
        stated = _sum_of_headings(lines, entries) if title is None else entries[title].points
    units = next(filter(None, (_UNITS.search(line.key) for line in lines)), None)
    models = [found for line in lines if not line.bullet and is_total(line) and (found := _MODELS.search(line.key))]
    return ListHeading(
        name=_name(lines[title], entries[title]) if title is not None else spent[1].strip() if spent else "",
        faction=_faction(lines, title, summaries),
        points=stated,
        units=int(units[1] or units[2]) if units else None,
        models=int(models[-1][1]) if models else None,
        first_body_line=summaries[-1] + 1 if summaries else 0,
    )


def _summaries(lines: list[TextLine], entries: ListEntries, stated: float | None) -> list[int]:
    """The leading priced lines that price the whole army."""
    plain = [index for index in entries if lines[index].is_plain]
    leading = [index for index in entries if not lines[index].bullet][:3]
    summaries = []
    for index in leading:
        if index + 1 < len(lines) and _COUNTED.match(lines[index + 1].key) and index + 1 not in entries:
            break  # It has wargear or models.
        if _opens_section(lines, index):
            break
        if words.BATTLE_SIZE.fullmatch(entries[index].key) or lines[index].key.startswith("battle size"):
            summaries = [earlier for earlier in leading if earlier <= index]
        elif lines[index].is_plain and summaries == leading[: leading.index(index)]:
            later = [entries[i].cost for i in plain if i > index]
            later = later or [entry.cost for i, entry in entries.items() if i > index and lines[i].bullet]
            stands_apart = index + 1 not in entries or lines[index + 1].after_blank or not lines[index + 1].is_plain
            is_title = index == leading[0] and _is_title(leading, lines, entries, stated)
            if is_title or _prices_the_army(entries[index], later, stated, stands_apart):
                summaries.append(index)
                stated = stated or entries[index].points
    return summaries


def _opens_section(lines: list[TextLine], index: int) -> bool:
    return index > 0 and lines[index - 1].is_plain and bool(words.SECTION.fullmatch(lines[index - 1].key))


def _prices_the_army(entry: ListEntry, later: list[float], stated: float | None, stands_apart: bool) -> bool:
    points = entry.cost
    if not later or entry.tail.startswith(":") or words.SECTION.fullmatch(entry.key):
        return False
    if points == stated or not entry.name:
        return True
    if stated and (points + sum(later) == stated or points < _NEARLY * stated):
        return False
    if points == sum(later) and len(later) > 1:
        return (stands_apart and entry.count is None) or points >= _SMALLEST_ARMY_POINTS
    return entry.count is None and points >= max(_SMALLEST_ARMY_POINTS, 0.6 * sum(later), 1.5 * max(later))


def _is_title(leading: list[int], lines: list[TextLine], entries: ListEntries, stated: float | None) -> bool:
    """Whether the first priced line stands above every heading, or above a battle size in a language not known here."""
    if len(leading) < 2:
        return False
    title, points = entries[leading[0]], entries[leading[1]].cost
    if lines[leading[1]].decoration:
        return not any(line.decoration for line in lines[: leading[0]]) and title.cost >= points
    if _opens_section(lines, leading[1]) and stated is None:
        return title.count is None and title.cost > max(points, _SMALLEST_ARMY_POINTS)
    return points >= 1000 and points % 500 == 0 and points >= _NEARLY * title.cost


def _sum_of_headings(lines: list[TextLine], entries: ListEntries) -> float | None:
    """The sum of the outermost priced headings: an army's detachments, or its sections."""
    headings = [i for i in entries if lines[i].decoration and not words.ATTACHED_GROUP.match(lines[i].key)]
    if not headings:
        return None
    return sum(entries[i].cost for i in headings if lines[i].decoration == lines[headings[0]].decoration)


def _name(line: TextLine, entry: ListEntry) -> str:
    """What would be a unit's count or label is part of a title."""
    return line.text[: line.text.find(entry.name) + len(entry.name)] if entry.count or entry.slot else entry.name


def _faction(lines: list[TextLine], title: int | None, summaries: list[int]) -> str:
    if named := next(filter(None, (_FACTION.fullmatch(line.text) for line in lines[:20] if not line.bullet)), None):
        return named[1]
    if not summaries or summaries[-1] == title:
        return ""
    # The official app opens the paragraph that holds the battle size with the faction.
    start = max(index for index in range(summaries[-1] + 1) if lines[index].after_blank)
    return "" if start in summaries else lines[start].text
