"""What an audience is told in place of the ids that things are given, which mean nothing to it."""

import re
from collections import Counter
from collections.abc import Sequence

from rules_core import Miniature, TableState, Text
from rules_core.text import listed, say
from service.drawing.table import TERRAIN_KINDS

_MOST_KINDS_NAMED = 2
# The camera's ids and those of models added by hand, as `listed` joins them. Stored news is finished sentences.
_IDS = re.compile(r"\b[mh]\d+\b(?:(?:, | and | et )[mh]\d+\b)*")
_WORD = re.compile(r"[\w-]+")


def named(models: Sequence[Miniature], state: TableState) -> Text:
    """By their own names or their units', or else by their number."""
    units = {unit.id: unit.name for unit in state.units}
    names = Counter(model.name or units.get(model.unit_id) or "" for model in models)
    if "" not in names and len(names) <= _MOST_KINDS_NAMED:
        alone = {model.name for model in models}
        return listed(name if count == 1 and name in alone else f"{count} × {name}" for name, count in names.items())
    return _counted(len(models))


def without_ids(text: Text, state: TableState) -> Text:
    """So that “m4: Battle-shocked” becomes “A model (Cyan): Battle-shocked”."""

    def who(found: re.Match[str], language: str) -> str:
        if found[0] in names:
            return found[0]
        ids = re.findall(r"[mh]\d+", found[0])
        models = [model for model in state.models if model.id in ids]
        words = named(models, state) if len(models) == len(ids) else _counted(len(ids))
        if len(sides := {model.side for model in models}) == 1 and (side := sides.pop()):
            words = say("{who} ({side})", "{who} ({side})", who=words, side=state.side_name(side))
        said: str = getattr(words, language)
        return said if found.start() else said[0].upper() + said[1:]

    def worded(language: str) -> str:
        sentence = _WORD.sub(lambda word: getattr(others.get(word[0]), language, word[0]), getattr(text, language))
        return _IDS.sub(lambda found: who(found, language), sentence)

    names = "\n".join(each.name or "" for group in (state.sides, state.units, state.models) for each in group)
    others = _units_and_terrain(state, taken=set(_WORD.findall(names)))
    return Text(en=worded("en"), fr=worded("fr"), cm=text.cm and without_ids(text.cm, state))


def _units_and_terrain(state: TableState, taken: set[str]) -> dict[str, Text]:
    """By id, except an id that could be a plain word, a number or one of the words `taken` by names."""
    things = {u.id: listed([u.name]) if u.name else say("the unit", "l’unité") for u in state.units}
    things |= {piece.id: TERRAIN_KINDS[piece.kind] for piece in state.terrain if not piece.name}
    return {key: words for key, words in things.items() if not (key.isalpha() or key.isdigit() or key in taken)}


def _counted(count: int) -> Text:
    return say("a model", "une figurine") if count == 1 else say("{n} models", "{n} figurines", n=count)
