"""From a roster document to its units."""

from collections.abc import Iterator

from service.rosters import limits
from service.rosters.games import game_of_system
from service.rosters.roster import ListFormat, Roster, make_roster, make_unit
from service.rosters.tree.counting import count_models, unpacked
from service.rosters.tree.documents import Node, children, text_of
from service.rosters.tree.selections import Selection, costs_of, selections_of

# What an army is bought with, most usual first. Power level, command and equipment points are not.
_POINTS = ("pts", "points", "point(s)", "pt", "point", "punkte", "pkt", "puntos", "punti")
_CURRENCIES = (*_POINTS, "credits", "ducats", "gc")


def read_document(document: Node, source_format: ListFormat) -> Roster:
    forces = list(_forces(document))
    # BattleScribe 2.00 and older file a force's selections under its categories.
    holders = [holder for force in forces for holder in (force, *children(force, "categories"))]
    selections = [part for holder in holders for entry in selections_of(holder) for part in unpacked(entry)]
    limits.check_entries(len(selections))
    stated = costs_of(document)
    currency = _currency(stated, selections)
    counted = [(selection, *count_models(selection)) for selection in selections]
    fielded = [(selection, groups, doubt) for selection, groups, doubt in counted if groups]
    places: dict[str | None, int] = {selection.id: index for index, (selection, _, _) in enumerate(fielded)}
    units = [
        make_unit(
            selection.name,
            groups,
            selection.cost(currency) if currency else None,
            doubt=doubt,
            keywords=(category for category in selection.categories if not category.startswith("faction:")),
            capacity=next(filter(None, (part.capacity for part in selection.walk())), None),
            attached_to=places.get(selection.joins) if selection.joins != selection.id else None,
        )
        for selection, groups, doubt in fielded
    ]
    options = [(option.name, option.cost(currency)) for option, groups, _ in counted if currency and not groups]
    return make_roster(
        source_format,
        units,
        name=text_of(document, "name"),
        faction=text_of(forces[0], "catalogueName") if forces else "",
        game=game_of_system(text_of(document, "gameSystemName")),
        stated_points=stated.get(currency) if currency else None,
        other_points=sum(points for _, points in options),
        left_out=[name for name, points in options if points],
    )


def _forces(node: Node) -> Iterator[Node]:
    for force in children(node, "forces"):
        yield force
        yield from _forces(force)


def _currency(stated: dict[str, float], selections: list[Selection]) -> str | None:
    all_costs = [stated, *(part.costs for selection in selections for part in selection.walk())]
    spent = {name for costs in all_costs for name, value in costs.items() if value}
    return next((name for name in _CURRENCIES if name in spent), None)
