"""Which game a list is for. Units' names are no sign of it: several games have Bloodletters, or a Rhino."""

import re
from typing import Literal

from service.rosters.text import words

GameSystem = Literal["40k", "40k-10e", "other"]

_SYSTEM = re.compile(r"(?:warhammer|wh) ?40(?:[,. ]?000|k)(?!.*(?:kill team|epic|apocalypse|\b\d(?:st|nd|rd|th|e)\b))")
_TENTH = re.compile(r"\b10(?:th|e)\b")
_FIRST_APP = re.compile(r"\bv1\.\d")
_OTHER_PHRASES = re.compile(
    r"age of sigmar|horus heresy|old world|middle.earth|kill team \(?20|^general's regiment|^drops:|^\d+ drops"
    r"|\d ?p[lp]\b|\] q\d\+ d\d"
)
_40K_PHRASES = re.compile(
    r"^(?:battle size: )?(?:strike force|incursion|onslaught|combat patrol|force de frappe|einsatzverband)\b"
    r"|^(?:faction keyword|enhancements?|optimisations?|char\d+) ?:|^(?:xenos|imperium) - |^other datasheets"
    rf"|detachment points?\b|points? de detachement|{words.ATTACHED_GROUP.pattern}|{_SYSTEM.pattern}"
)
_RULE_SETS: dict[str, GameSystem] = {"40k-11e": "40k", "40k-10e": "40k-10e", "crusade": "40k-10e"}


def game_of_rules(name: str) -> GameSystem | None:
    """From the name of a rule set. None for one that is not played with 40k's datasheets, or may not be."""
    return _RULE_SETS.get(name.partition("+")[0])


def game_of_system(name: str) -> GameSystem | None:
    """From a roster file's game system. Editions before the 10th are other games, with other profiles."""
    if not _SYSTEM.search(name := name.lower()):
        return "other" if name else None
    return "40k-10e" if _TENTH.search(name) else "40k"


def game_of_text(keys: list[str]) -> GameSystem | None:
    """From the fixed phrases that builders write, in lines that are `folded`."""
    if footer := next(filter(words.OFFICIAL_APP.match, keys), None):
        return "40k-10e" if _FIRST_APP.search(footer) else "40k"
    if any(map(_OTHER_PHRASES.search, keys)):
        return "other"
    return "40k" if any(map(_40K_PHRASES.search, keys)) else None
