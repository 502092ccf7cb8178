"""What a card counts and needs, in words."""

from collections.abc import Iterator
from functools import lru_cache

from rules_core.rulebook.cards import Condition, Counted
from rules_core.rulebook.mission import OBJECTIVES_HELD
from rules_core.text import Text, as_text, bracketed, joined, length, listed, say

# A side's own, then the enemy's.
_THINGS = {
    "objectives": (
        OBJECTIVES_HELD,
        say("objectives that the enemy holds", "objectifs tenus par l'ennemi"),
    ),
    "units": (say("own units", "unités amies"), say("enemy units", "unités ennemies")),
    "quarters": (
        say("quarters with a unit wholly in them", "quarts où une unité se trouve entièrement"),
        say("quarters with an enemy unit wholly in them", "quarts où une unité ennemie se trouve entièrement"),
    ),
    "flanks": (
        say("opposite edges with a unit at each", "bords opposés avec une unité à chacun"),
        say("opposite edges with an enemy unit at each", "bords opposés avec une unité ennemie à chacun"),
    ),
    "models": (
        say("own models left", "figurines amies restantes"),
        say("enemy models left", "figurines ennemies restantes"),
    ),
    "units-destroyed": (
        say("own units destroyed", "unités amies détruites"),
        say("enemy units destroyed", "unités ennemies détruites"),
    ),
    "models-destroyed": (
        say("own models destroyed", "figurines amies détruites"),
        say("enemy models destroyed", "figurines ennemies détruites"),
    ),
}
_WORDS = {
    "own-home": say("own home", "objectif de son camp"),
    "enemy-home": say("the enemy's home", "objectif du camp adverse"),
    "central": say("central", "central"),
    "expansion": say("expansion", "d'expansion"),
    "own-zone": say("own zone", "sa zone"),
    "enemy-zone": say("the enemy's zone", "la zone adverse"),
    "own-territory": say("own territory", "son territoire"),
    "enemy-territory": say("the enemy's territory", "le territoire adverse"),
    "no-mans-land": say("no man's land", "le no man's land"),
    "this": say("this turn", "à ce tour"),
    "last": say("last turn", "au tour précédent"),
    "any": say("in the game", "dans la partie"),
    "on-objective": say("began the turn on an objective", "sur un objectif au début du tour"),
    "on-central": say("began the turn on a central objective", "sur un objectif central au début du tour"),
    "in-terrain": say("began the turn in terrain", "dans un décor au début du tour"),
}


@lru_cache(512)
def counted_in_words(what: Counted) -> Text:
    if what.ask:
        return what.ask
    things, details = _THINGS[what.count][what.is_of_enemies], list(_details(what))
    return bracketed(things, details and joined(details, ", "))


def _details(what: Counted) -> Iterator[Text | str]:
    yield from what.keywords
    if what.role:
        yield _WORDS[what.role]
    if what.newly:
        yield say("newly taken", "pris à ce tour")
    if what.picked:
        yield say("the one picked", "celui ou celle qui a été désigné")
    if what.inside and what.wholly:
        yield say("wholly in {ground}", "entièrement dans {ground}", ground=_WORDS[what.inside])
    elif what.inside:
        yield say("in {ground}", "dans {ground}", ground=_WORDS[what.inside])
    if what.outside:
        yield say("not in {ground}", "pas dans {ground}", ground=_WORDS[what.outside])
    if what.near_centre is not None:
        yield say("within {n} of the centre", "à {n} ou moins du centre", n=length(what.near_centre))
    if what.clear_of_centre is not None:
        yield say("beyond {n} of the centre", "à plus de {n} du centre", n=length(what.clear_of_centre))
    if what.near_edge is not None:
        yield say("within {n} of an edge", "à {n} ou moins d'un bord", n=length(what.near_edge))
    if what.wounds is not None:
        yield say("{n} wounds or more", "{n} points de vie ou plus", n=what.wounds)
    if what.strength is not None:
        yield say("{n} models or more at first", "{n} figurines ou plus au départ", n=what.strength)
    if what.count.endswith("-destroyed"):
        yield _WORDS[what.turn]
    if what.started:
        yield _WORDS[what.started]
    left_out: list[Text | str] = [*(_WORDS[role] for role in what.but_not), *what.without]
    if left_out:
        yield say("except {these}", "sauf {these}", these=listed(left_out))


def bounds_in_words(condition: Condition) -> Text:
    least, most = condition.fewest, condition.at_most
    if most is None:
        return say("{n} or more", "{n} ou plus", n=least)
    if least == most:
        return as_text(least)
    return say("{least} to {most}", "de {least} à {most}", least=least, most=most)
