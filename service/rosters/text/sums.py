"""What each price is for: a unit, a part of one, an extra, or several units. Layout proposes, and the sums decide."""

from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from service.rosters import limits
from service.rosters.names import is_named_after
from service.rosters.text import words
from service.rosters.text.entries import ListEntries, ListEntry
from service.rosters.text.heading import ListHeading, is_total
from service.rosters.text.lines import TextLine

_CHEAPEST_LONE_UNIT_POINTS = 50


def unit_entries(lines: list[TextLine], entries: ListEntries, heading: ListHeading) -> ListEntries:
    """The outermost priced lines, with whatever is priced under them and is no part of their price."""
    found = {
        index: entry
        for index, entry in entries.items()
        if index >= heading.first_body_line
        and entry.name
        and not (is_total(lines[index]) or words.NOTE.match(lines[index].key) or words.GEAR_LIST.match(entry.key))
        and not (words.BATTLE_SIZE.fullmatch(entry.key) or words.FOOTER.match(entry.key))
    }
    bulleted = [index for index in found if lines[index].bullet]
    outermost = min((lines[index].indent for index in bulleted), default=0)
    outer = {index: entry for index, entry in found.items() if lines[index].is_plain or entry.is_led}
    outer = outer or {index: found[index] for index in bulleted if lines[index].indent == outermost}
    limits.check_entries(len(outer))
    inner = {
        above: {i: found[i] for i in range(above + 1, below) if i in found and lines[i].bullet}
        for above, below in pairwise([*outer, len(lines)])
    }
    return _with_extras(outer, inner) if _are_extras(outer, inner, heading.points) else _without_models(lines, outer)


def _sum(entries: ListEntries) -> float:
    return sum(entry.cost * entry.copies for entry in entries.values())


def _are_extras(outer: ListEntries, inner: dict[int, ListEntries], stated: float | None) -> bool:
    """Whether inner prices come on top: the list's total needs them, or they could not fit in the price above."""
    if stated == _sum(outer):
        return False
    return stated == _sum(outer) + sum(map(_sum, inner.values())) or any(
        _sum(under) > outer[above].cost and any(entry.count for entry in under.values())
        for above, under in inner.items()
    )


def _with_extras(outer: ListEntries, inner: dict[int, ListEntries]) -> ListEntries:
    """Extras are the units of a hero's regiment where the list counts them, or else upgrades to the line above."""

    def is_costly(entry: ListEntry) -> bool:
        return entry.cost >= _CHEAPEST_LONE_UNIT_POINTS

    has_units = any(e.count and (e.count > 1 or is_costly(e)) for under in inner.values() for e in under.values())
    units: ListEntries = {}
    for last, under in inner.items():
        units[last] = outer[last]
        for index, entry in under.items():
            if has_units and (entry.count or is_costly(entry)):
                units[last := index] = entry
            else:
                units[last] = replace(units[last], points=units[last].cost + entry.cost)
    limits.check_entries(len(units))
    return units


def _adds_up(index: int, lines: list[TextLine], candidates: ListEntries) -> list[int]:
    """The priced lines indented under this one, if its price is their sum."""
    later = (other for other in candidates if other > index)
    under = list(takewhile(lambda other: lines[other].indent > lines[index].indent, later))
    outermost = [other for other in under if lines[other].indent == lines[under[0]].indent]
    points = candidates[index].points
    return under if points and points == sum(candidates[other].cost for other in outermost) else []


def _without_models(lines: list[TextLine], candidates: ListEntries) -> ListEntries:
    """With no bullets, only their names tell a unit's priced models from the units under a subtotal."""
    models: set[int] = set()
    for index, entry in candidates.items():
        under = [] if " + " in entry.name else _adds_up(index, lines, candidates)
        if any(candidates[other].count and is_named_after(candidates[other].name, entry.name) for other in under):
            models.update(under)
    return {index: entry for index, entry in candidates.items() if index not in models}


def subtotals(lines: list[TextLine], candidates: ListEntries) -> dict[int, int]:
    """Lines such as "Chief + Guards (200 pts)" or "Troops (300 pts)", with the last line that each adds up."""
    indices, last_lines = list(candidates), {}
    for position, (index, entry) in enumerate(candidates.items()):
        if " + " in entry.name or words.SECTION.fullmatch(entry.key):
            later = indices[position + 1 :]
            sums = list(accumulate(candidates[i].cost for i in later))
            if entry.points in sums and not (" + " in entry.name and entry.points == sums[0]):
                last_lines[index] = later[sums.index(entry.cost)]
        elif entry.count is None and (under := _adds_up(index, lines, candidates)):
            last_lines[index] = under[-1]
    return last_lines
