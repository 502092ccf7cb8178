"""Checking input, with plain messages for what does not fit."""

import difflib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules_core.errors import RulesError
from rules_core.field_names import Path, field_name, steps
from rules_core.schema import LONGEST_IN
from rules_core.text import OR, SEMICOLON, Text, as_text, joined, say, titled

MOST_ERRORS_SHOWN = 5
MOST_ERRORS_READ = 20_000

Model = TypeVar("Model", bound=BaseModel)


def checked(kind: type[Model], given: Any, source: Text | str, at: str = "", more_keys: Sequence[str] = ()) -> Model:
    """Validate, or raise a RulesError that names the source, the key and what is allowed there.

    `source` is a file's name, or a Text for what came from a form: players are then not shown keys and paths.
    `at` is where `given` lies in its file, and `more_keys` are top-level keys that the caller has already taken out.
    """
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        if (count := error.error_count()) > MOST_ERRORS_READ:
            faults = say("it has {count} faults", "il contient {count} erreurs", count=count)
            raise RulesError(titled(source, faults)) from None
        details = _innermost(error.errors(include_url=False))

    def by_key(detail: ErrorDetails) -> Text:
        path = detail["loc"]
        if detail["type"] != "extra_forbidden":
            return _problem(_key_path(at, path, given), detail)
        allowed = [*_keys_at(kind, path[:-1]), *(more_keys if len(path) == 1 else ())]
        return titled(_key_path(at, path, given), unknown(say("key", "clé"), str(path[-1]), allowed))

    refusal = RulesError(titled(source, _first_few(details, by_key)))
    if isinstance(source, Text):
        refusal.text = titled(source, in_players_words(details, given))
    raise refusal


def in_players_words(details: Sequence[ErrorDetails], given: Any) -> Text:
    """What is wrong with a form's values: "terrain “t7”, floor 1, height is missing". The values are not repeated."""
    return _first_few(_innermost(details), lambda detail: _problem(field_name(detail["loc"], given), detail, False))


def _innermost(details: Sequence[ErrorDetails]) -> list[ErrorDetails]:
    """A list whose items failed is also reported as too short, which would only mislead."""
    parents = {detail["loc"][:depth] for detail in details for depth in range(len(detail["loc"]))}
    return [detail for detail in details if detail["loc"] not in parents]


def _first_few(details: Sequence[ErrorDetails], worded: Callable[[ErrorDetails], Text]) -> Text:
    problems = [worded(detail) for detail in details[:MOST_ERRORS_SHOWN]]
    if more := len(details) - len(problems):
        problems.append(say("and {more} more", "et {more} de plus", more=more))
    return joined(problems, SEMICOLON)


def _keys_at(kind: Any, path: Sequence[int | str]) -> list[str]:
    """The keys that a type allows at a path, looking through its optionals, lists and named tables."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return _keys_at(kind.model_fields[str(path[0])].annotation, path[1:]) if path else list(kind.model_fields)
    rest = path[1:] if get_origin(kind) in (dict, tuple, list) else path
    return [key for inner in get_args(kind) for key in _keys_at(inner, rest)]


def in_range(name: Text, value: float, most: float = LONGEST_IN) -> float:
    if not 0 <= value <= most:
        raise RulesError(
            "{name} must be a number from 0 to {most}, not {value}",
            "{name} doit être un nombre de 0 à {most}, et non {value}",
            name=name,
            most=most,
            value=repr(value),
        )
    return value


def checked_inches(inches: float, most: float = LONGEST_IN) -> float:
    return in_range(say("inches", "la distance en pouces"), inches, most)


def as_position(point: Sequence[float]) -> tuple[float, float, float]:
    """x, y and z, which is 0 unless it is given."""
    if len(point) not in (2, 3) or not all(abs(value) <= LONGEST_IN for value in point):
        raise RulesError(
            "a position must be x, y or x, y, z in inches, not {point}",
            "une position s'écrit x, y ou x, y, z en pouces, et non {point}",
            point=repr(point),
        )
    return float(point[0]), float(point[1]), float(point[2]) if len(point) == 3 else 0.0


def unknown(what: Text, name: str, known: Iterable[str]) -> RulesError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    text = say("there is no {what} {name}.", "{name} ({what}) n'existe pas.", what=what, name=_short(name))
    if near := difflib.get_close_matches(name, names, n=1, cutoff=0.75):
        text += say(" Did you mean {near!r}?", " Vouliez-vous dire « {near} » ?", near=near[0])
    listed = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    choices = say(" Choose from: {names}", " Choisissez parmi : {names}", names=listed)
    return RulesError(text + (choices if names else say(" There are none.", " Il n'y en a pas.")))


# By pydantic's type of error, or its first word. The {names} are those of the error's context.
_EXPECTED: dict[str, Callable[..., Text]] = {
    "bool": partial(say, "must be true or false", "doit être vrai ou faux"),
    "dict": partial(say, "must be a table of keys and values", "doit être une table de clés et de valeurs"),
    "extra": partial(say, "is not expected here", "n'a pas sa place ici"),
    "finite": partial(say, "must be a finite number", "doit être un nombre fini"),
    "float": partial(say, "must be a number", "doit être un nombre"),
    "greater_than": partial(say, "must be greater than {gt}", "doit dépasser {gt}"),
    "greater_than_equal": partial(say, "must be greater than or equal to {ge}", "doit valoir au moins {ge}"),
    "int": partial(say, "must be a whole number", "doit être un nombre entier"),
    "less_than": partial(say, "must be less than {lt}", "doit valoir moins de {lt}"),
    "less_than_equal": partial(say, "must be less than or equal to {le}", "doit valoir au plus {le}"),
    "model": partial(say, "must be an object with keys", "doit être un objet avec des clés"),
    "string_too_long": partial(say, "must have at most {max_length} characters", "dépasse {max_length} caractères"),
    "string_too_short": partial(say, "must be filled in", "ne peut pas être vide"),
    "string_type": partial(say, "must be text", "doit être du texte"),
    "too_long": partial(say, "must have at most {max_length} entries", "dépasse {max_length} éléments"),
    "too_short": partial(say, "must have at least {min_length} entries", "demande au moins {min_length} éléments"),
    **dict.fromkeys(("list", "tuple"), partial(say, "must be a list", "doit être une liste")),
    **dict.fromkeys(("literal", "enum"), partial(say, "must be {expected}", "doit être {expected}")),
}
_INVALID = partial(say, "must be valid", "doit être valide")


def _problem(where: Text | str, detail: ErrorDetails, quoting: bool = True) -> Text:
    kind, context = detail["type"], dict(detail.get("ctx", {}))
    if kind == "value_error":
        return titled(where, context["error"]) if where else as_text(context["error"])
    where = where or say("it", "le contenu")
    if kind == "missing":
        return say("{where} is missing", "{where} manque", where=where)
    if "expected" in context:
        context["expected"] = joined(context["expected"].rsplit(" or ", 1), OR)
    problem = joined([where, (_EXPECTED.get(kind) or _EXPECTED.get(kind.split("_")[0], _INVALID))(**context)])
    if quoting and not kind.startswith("too_"):
        problem += say(", not {given}", ", et non {given}", given=_short(detail["input"]))
    return problem


def _key_path(text: str, path: Path, given: Any) -> str:
    """The path to a value, with list items named by their id where they have one: models['a1'].x"""
    for step, item_id in steps(path, given):
        if isinstance(step, str):
            text += f".{step}" if text else step
        else:
            text += f"[{step if item_id is None else _short(item_id)}]"
    return text


def _short(value: Any) -> Text | str:
    if isinstance(value, Mapping | list | tuple):
        return say("an object", "un objet") if isinstance(value, Mapping) else say("a list", "une liste")
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
