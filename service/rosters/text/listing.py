"""From lines of text to a roster."""

from rules_core.text import say
from service.rosters.flags import count_guessed, flag
from service.rosters.games import game_of_text
from service.rosters.limits import RosterError
from service.rosters.names import sounds_like_model, tidy
from service.rosters.roster import Roster, RosterUnit, make_roster, make_unit
from service.rosters.text import counting, outline, words
from service.rosters.text.blocks import Block, split_into_blocks
from service.rosters.text.counting import CountedModels, ListStyle
from service.rosters.text.heading import read_heading
from service.rosters.text.lines import split_lines
from service.rosters.text.outline import Item
from service.rosters.text.prices import priced_entries

_NO_UNITS = say(
    "no units were found. Expected a .ros or .rosz file, New Recruit JSON, a table with name and models"
    " columns, or text with lines such as “10x Spearmen (120 points)”",
    "aucune unité n'a été trouvée. Il faut un fichier .ros ou .rosz, un JSON de New Recruit, un tableau"
    " avec des colonnes nom et figurines, ou du texte avec des lignes comme « 10x Lanciers (120 points)"
    " »",
)


def read_listing(raw_lines: list[str]) -> Roster:
    lines = split_lines(raw_lines)
    entries = priced_entries(lines)
    heading = read_heading(lines, entries)
    blocks = split_into_blocks(lines, entries, heading)
    if not blocks.units:
        raise RosterError(_NO_UNITS)
    is_official = any(words.OFFICIAL_APP.match(line.key) for line in lines)
    trees, style = _outlines(blocks.units, is_official=is_official)
    leaders = _attachments(blocks.units)
    counts = [counting.count_listed(trees[i], block.entry.name, style) for i, block in enumerate(blocks.units)]
    counts_squads = any(count.is_sure and count.models > 1 for count in counts)
    gives_counts = is_official or counts_squads or any(block.entry.count for block in blocks.units)
    units = [_unit(block, trees[i], counts[i], gives_counts, leaders.get(i)) for i, block in enumerate(blocks.units)]
    paid = [option for option in blocks.paid_options if option.points]
    flags = []
    for name in blocks.bundles:
        warning = say(
            "{name} is one price for several units. It is shown on the first of them.",
            "{name} a un seul coût pour plusieurs unités. Il figure sur la première.",
            name=tidy(name),
        )
        flags.append(flag("shared_price", warning))
    if style.is_flattened and any(unit.guessed for unit in units):
        warning = say(
            "The text has lost its indentation, so models were told from wargear by name. Check every count.",
            "Le texte a perdu ses retraits : figurines et équipement ont été distingués par leur nom. "
            "Vérifiez chaque effectif.",
        )
        flags.append(flag("layout_lost", warning))
    return make_roster(
        "text",
        units,
        name=heading.name,
        faction=heading.faction,
        game=game_of_text([line.key for line in lines]),
        stated_points=heading.points,
        stated_units=heading.units,
        stated_models=heading.models,
        other_points=sum(option.cost for option in paid),
        left_out=[option.name for option in paid] + blocks.unread,
        flags=flags,
    )


def _outlines(blocks: list[Block], *, is_official: bool) -> tuple[list[list[Item]], ListStyle]:
    names = [block.entry.name for block in blocks]
    flat = [outline.items_of(block.body, block.entry.name) for block in blocks]
    runs_on = any(map(outline.has_run_on_gear, flat))
    is_hollow = any(item.line.has_hollow_bullet for items in flat for item in items)
    is_indented = any(len({item.line.indent for item in items if item.line.bullet}) > 1 for items in flat)
    if runs_on and not is_hollow and not is_indented:
        trees = list(map(outline.nested_by_runs, flat, names))
    else:
        trees = list(map(outline.nested, flat))
    return trees, ListStyle(
        nests_strictly=runs_on or is_hollow,
        omits_gear=not (is_official or runs_on) and any(map(counting.lists_unarmed_model, trees, names)),
        is_flattened=any(map(counting.looks_flattened, trees, names)),
    )


def _unit(
    block: Block, tree: list[Item], listed: CountedModels, gives_counts: bool, attached_to: int | None
) -> RosterUnit:
    entry = block.entry
    inline = outline.inline_items(entry.tail, block.line, entry.name)
    if squads := [item for item in inline if item.count and sounds_like_model(item.name, entry.name)]:
        listed = CountedModels(listed.groups + counting.groups_of(squads), is_sure=False)
    is_character = any(map(words.CHARACTER_SECTION.fullmatch, (block.section, entry.slot))) or attached_to is not None
    is_reinforced = any(line.key == "reinforced" for line in block.body)
    implies_one = gives_counts and bool(block.body or entry.tail or is_character) and not is_reinforced
    groups, doubt = counting.unit_models(
        entry.name, entry.count, listed, tree + inline, implies_one=implies_one, is_character=is_character
    )
    if doubt is None and not entry.is_count_sure and listed.models != entry.count:
        doubt = count_guessed(entry.count)
    keyword = words.KEYWORD_SECTION.fullmatch(block.section)
    keywords = [keyword[1]] if keyword else []
    return make_unit(entry.name, groups, entry.points, doubt=doubt, keywords=keywords, attached_to=attached_to)


def _attachments(blocks: list[Block]) -> dict[int, int]:
    """The index of each leader's bodyguard."""
    attached: dict[int, int] = {}
    for group in {block.group for block in blocks} - {None}:
        members = [index for index, block in enumerate(blocks) if block.group == group]
        marked = [i for i in members if any(words.BODYGUARD.match(line.key) for line in blocks[i].body)]
        bodyguard = (marked or members)[-1]
        attached |= {index: bodyguard for index in members if index < bodyguard or _says_attached(blocks[index])}
        attached.pop(bodyguard, None)
    keys = [block.entry.key for block in blocks]
    said = [{line.key for line in block.body} for block in blocks]
    for index, block in enumerate(blocks):
        if block.entry.is_led and index:
            attached[index - 1] = index
        elif block.entry.joins_above and index:
            attached[index] = attached.get(index - 1, index - 1)
        elif leading := next(filter(None, (words.LEADING.fullmatch(line.key) for line in block.body)), None):
            named = [i for i, key in enumerate(keys) if key == leading[1] and i != index]
            says_so = [i for i in named if f"attached to {keys[index]}" in said[i]]
            taken = set(attached.values())
            free = [i for i in says_so if i not in taken] or says_so or (named if len(named) == 1 else [])
            if free:
                attached[index] = free[0]
    return attached


def _says_attached(block: Block) -> bool:
    return any(line.key.startswith(("attache", "angeschlossen")) for line in block.body)
