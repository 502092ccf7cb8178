"""Cutting a list into units: each one's own line and the lines under it."""

import re
from dataclasses import dataclass, field, replace

from rules_core.text import say
from service.rosters import limits
from service.rosters.limits import check_at_most
from service.rosters.names import sounds_like_gear
from service.rosters.text import sums, words
from service.rosters.text.entries import ListEntries, ListEntry
from service.rosters.text.heading import ListHeading, is_total
from service.rosters.text.lines import TextLine
from service.rosters.text.outline import is_item
from service.rosters.text.prices import unpriced_entry

_MAX_LINES_IN_UNIT = 300
_COUNTED = re.compile(r"\d+ ?[x×] ")


@dataclass
class Block:
    entry: ListEntry
    line: TextLine
    section: str
    group: int | None
    """Shared by a bodyguard and its leaders."""
    body: list[TextLine] = field(default_factory=list)


@dataclass
class Blocks:
    units: list[Block] = field(default_factory=list)
    paid_options: list[ListEntry] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Lines with no price that have models or wargear under them."""
    bundles: list[str] = field(default_factory=list)
    """Lines that give one price for several units."""


def split_into_blocks(lines: list[TextLine], entries: ListEntries, heading: ListHeading) -> Blocks:
    candidates = sums.unit_entries(lines, entries, heading) if entries else _unpriced(lines)
    subtotals, start = sums.subtotals(lines, candidates), heading.first_body_line
    blocks, section, stray = Blocks(), "", ""
    current: Block | None = None
    group, group_ends = None, len(lines)
    for index, line in enumerate(lines[start:], start):
        entry = candidates.get(index)
        if words.ATTACHED_GROUP.match(line.key) or (entry and index in subtotals and " + " in entry.name):
            current, group, group_ends = None, index, subtotals.get(index, len(lines))
        elif entry and index not in subtotals:
            if words.PAID_OPTION.match(entry.key) or words.OPTIONS_SECTION.fullmatch(section):
                blocks.paid_options.append(entry)
                current = None
            else:
                current = Block(entry, line, section, group if index <= group_ends else None)
                check_at_most(len(blocks.units) + entry.copies, limits.MAX_UNITS, say("units", "unités"))
                blocks.units += [current] * entry.copies
        elif entry or _is_heading(line):
            current, group, stray = None, None, ""
            section = re.split(r" ?[\[(:+]", line.key)[0]
        elif _belongs_to_no_unit(line) and not words.BUNDLE_SECTION.fullmatch(section):
            current, stray = None, line.text
        elif current:
            current.body.append(line)
            check_at_most(
                len(current.body),
                _MAX_LINES_IN_UNIT,
                say("lines under “{name}”", "lignes sous « {name} »", name=current.entry.name[:60]),
            )
        elif stray and blocks.units and _COUNTED.match(line.key):
            blocks.unread.append(stray)
            stray = ""
    unpacked = [(block, _members(block)) for block in blocks.units]
    blocks.units = [member for _, members in unpacked for member in members]
    blocks.bundles = [block.entry.name for block, members in unpacked if len(members) > 1]
    return blocks


def _members(block: Block) -> list[Block]:
    """The units that a line pays for: itself, or those named under a bundle, of which the first takes the price."""
    if not words.BUNDLE_SECTION.fullmatch(block.section):
        return [block]
    body = [line for line in block.body if ":" not in line.text and not words.NOTE.match(line.key)]
    are_bulleted = not any(line.is_plain for line in body)
    members: list[Block] = []
    for line in body:
        if line.is_plain or (are_bulleted and not sounds_like_gear(line.text)):
            entry = replace(unpriced_entry(line.text), points=0 if members else block.entry.points)
            members.append(Block(entry, line, block.section, None))
        elif members:
            members[-1].body.append(line)
    return members or [block]


def _unpriced(lines: list[TextLine]) -> ListEntries:
    """A game with no points: BattleScribe's sections, or else lines that mostly give a count."""
    plain = {
        index: unpriced_entry(line.text)
        for index, line in enumerate(lines)
        if line.is_plain and not _is_heading(line) and not words.NOTE.match(line.key)
    }
    limits.check_entries(len(plain))
    sections = [index for index, line in enumerate(lines) if line.decoration == "+"]
    if sections and any(line.decoration == "++" for line in lines):
        return {index: entry for index, entry in plain.items() if index > sections[0]}
    return plain if 2 * sum(entry.count is not None for entry in plain.values()) > len(plain) else {}


def _is_heading(line: TextLine) -> bool:
    if line.bullet or words.FOOTER.match(line.key):
        return not line.bullet
    is_shouted = line.text.isupper() and line.after_blank and not is_item(line)
    return bool(line.decoration or is_shouted or words.SECTION.fullmatch(line.key.rstrip(": ")) or is_total(line))


def _belongs_to_no_unit(line: TextLine) -> bool:
    """A new paragraph with no price. What is under it must not be added to the unit before."""
    return line.after_blank and not (is_item(line) or words.DETAIL.match(line.key))
