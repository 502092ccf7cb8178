"""Reading rule sets and missions from TOML: ours by name, and a club's through a reader that the caller lends."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import PurePath
from typing import Any

from rules_core.errors import RulesError
from rules_core.rulebook.mission import Mission
from rules_core.rulebook.rule_set import VERSION, RuleSet
from rules_core.schema import Document, Frozen
from rules_core.text import Text, say, thousands, titled
from rules_core.validation import checked, unknown

Reader = Callable[[str], str]

BOOKS = (
    "kill-team-thor", "tournament", "tactical-warfare", "crusade", "formations", "40k-10e", "40k-11e", "kill-team-2024",
    "age-of-sigmar", "spearhead",
)  # fmt: skip
DEEPEST_EXTENDS = 16
MOST_CHARACTERS, MOST_VALUES, MOST_MISSIONS, MOST_KEY_PARTS = 1_000_000, 10_000, 100, 16
_FILE_KEYS = ("extends", "default_mission", "missions")
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_KEY_PARTS}}}""")


class MissionSummary(Frozen):
    name: str
    title: Text
    summary: Text


class RuleSetSummary(MissionSummary):
    tables: tuple[tuple[float, float], ...]
    missions: tuple[MissionSummary, ...]


@dataclass(frozen=True)
class _Book:
    """A rule file with all that it extends folded in. `settings["mission"]` is what its missions have in common."""

    settings: Document = field(default_factory=dict)
    missions: Document = field(default_factory=dict)
    default_mission: str = ""

    def mission(self, name: str, source: str, trail: tuple[str, ...] = ()) -> Document:
        if not isinstance(name, str) or name not in self.missions:
            raise RulesError(titled(source, unknown(say("mission", "mission"), str(name), self.missions)))
        if name in trail or len(trail) > DEEPEST_EXTENDS:
            raise RulesError(
                "{source}: missions.{name} extends itself",
                "{source} : missions.{name} hérite d'elle-même",
                source=source,
                name=name,
            )
        return self.completed(name, self.missions[name], source, (*trail, name))

    def completed(self, name: str, given: Document, source: str, trail: tuple[str, ...] = ()) -> Document:
        own = dict(given)
        parent = (
            self.mission(own.pop("extends"), source, trail) if "extends" in own else self.settings.get("mission", {})
        )
        return _merged(parent, {"name": name, "title": name, **own})


def load_rules(name: str, mission: str | None = None, *, read: Reader | None = None) -> RuleSet:
    """A rule set with one of its missions, or its default one.

    "A+B" is A played with the terrain rules of B. Either name may be a path ending in .toml, if `read` is there
    to turn a path into text.
    """
    first, lender = _split(name)
    book = _book(first, read)
    settings = book.settings
    if lender:
        lent = _book(lender, read).settings
        settings = {**settings, "name": f"{settings['name']}+{lent['name']}", "terrain": lent.get("terrain", {})}
    if mission and read and _is_path(mission):
        chosen = book.completed(PurePath(mission).stem, _parsed(read(mission), mission), mission)
        return checked(RuleSet, {**settings, "mission": checked(Mission, chosen, mission)}, mission)
    return checked(RuleSet, {**settings, "mission": book.mission(mission or book.default_mission, name)}, name)


def list_rules(*names: str, read: Reader | None = None) -> tuple[RuleSetSummary, ...]:
    """Our rule sets, or the named ones, each with its missions. The default mission is first."""
    summaries = []
    for name in names or BOOKS:
        book, rules = _book(_split(name)[0], read), load_rules(name, read=read)
        order = dict.fromkeys([book.default_mission, *book.missions])
        missions = [checked(Mission, book.mission(mission, name), name) for mission in order]
        summaries.append(
            RuleSetSummary(
                name=rules.name,
                title=rules.title,
                summary=rules.summary,
                tables=rules.table.sizes,
                missions=tuple(MissionSummary(name=m.name, title=m.title, summary=m.summary) for m in missions),
            )
        )
    return tuple(summaries)


def _split(name: str) -> tuple[str, str]:
    """Split at a plus that follows a whole name, since a path may have one of its own."""
    for index, letter in enumerate(name):
        if letter == "+" and (name[:index] in BOOKS or _is_path(name[:index])):
            return name[:index], name[index + 1 :]
    return name, ""


def _is_path(name: str) -> bool:
    return name.lower().endswith(".toml")


def _book(name: str, read: Reader | None, trail: tuple[str, ...] = ()) -> _Book:
    if name in BOOKS:
        return _our_book(name)
    if not (read and _is_path(name)):
        problem = unknown(say("rule set", "jeu de règles"), name, BOOKS).text
        if read:
            problem += say(", or a .toml file", ", ou un fichier .toml")
        raise RulesError(titled(f"{trail[-1]}: extends", problem) if trail else problem)
    if name in trail or len(trail) > DEEPEST_EXTENDS:
        raise RulesError("{source} extends itself", "{source} hérite de lui-même", source=trail[0])
    book = _folded(_parsed(read(name), name), name, read, (*trail, name))
    # Check all of it now, so that a mistake is blamed on the file that has it.
    for mission in book.missions:
        given = book.mission(mission, name)
        try:
            whole = checked(Mission, given, name, at=f"missions.{mission}")
        except RulesError:
            checked(Mission, book.completed(mission, {}, name), name, at="mission")
            raise
        checked(RuleSet, {**book.settings, "mission": whole}, name, more_keys=_FILE_KEYS)
    return book


@cache
def _our_book(name: str) -> _Book:
    text = (resources.files(__package__) / "books" / f"{name}.toml").read_text(encoding="utf-8")
    return _folded(_parsed(text, name), f"{name}.toml", None, ())


def _folded(document: Document, path: str, read: Reader | None, trail: tuple[str, ...]) -> _Book:
    extends, default, missions = (document.pop(key, None) for key in _FILE_KEYS)
    if not all(isinstance(value, str | None) for value in (extends, default)):
        raise RulesError(
            "{path}: extends and default_mission must be text",
            "{path} : extends et default_mission doivent être du texte",
            path=path,
        )
    if not isinstance(missions or {}, dict) or not isinstance(document.get("mission", {}), dict):
        raise RulesError(
            "{path}: missions must be tables such as [missions.my-mission], and mission a table",
            "{path} : missions doit contenir des tables comme [missions.ma-mission], et mission être une table",
            path=path,
        )
    parent = _Book()
    if extends:
        parent = _book(str(PurePath(path).parent / extends) if _is_path(extends) else extends, read, trail)
    missions = _merged(parent.missions, missions or {}) or {"open": {}}
    if len(missions) > MOST_MISSIONS:
        raise _too_large(path, MOST_MISSIONS, say("missions", "missions"))
    for name, mission in missions.items():
        if not isinstance(mission, dict):
            raise RulesError(
                "{path}: missions.{name} must be a table such as [missions.{name}]",
                "{path} : missions.{name} doit être une table comme [missions.{name}]",
                path=path,
                name=name,
            )
    default = default or (parent.default_mission if parent.default_mission in missions else next(iter(missions)))
    stem = PurePath(path).stem
    return _Book(_merged(parent.settings, {"name": stem, "title": stem, "summary": "", **document}), missions, default)


def _too_large(source: str, most: int, what: Text) -> RulesError:
    return RulesError(
        "{source} is too large: the limit is {most} {what}",
        "{source} est trop gros : la limite est de {most} {what}",
        source=source,
        most=thousands(most),
        what=what,
    )


def _count_values(document: Document) -> int:
    values: list[Any] = [document]
    for value in values:
        values += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return len(values)


def _parsed(text: str, source: str) -> Document:
    if len(text) > MOST_CHARACTERS:
        raise _too_large(source, MOST_CHARACTERS, say("characters", "caractères"))
    if _LONG_KEY.search(text):
        raise _too_large(source, MOST_KEY_PARTS, say("parts to a dotted key", "parties par clé à points"))
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise RulesError(
            "{source} is not valid TOML: {error}",
            "{source} n'est pas du TOML valide ({error})",
            source=source,
            error=error,
        ) from None
    if not document:
        raise RulesError("{source} is empty", "{source} est vide", source=source)
    if _count_values(document) > MOST_VALUES:
        raise _too_large(source, MOST_VALUES, say("values", "valeurs"))
    version = document.pop("version", VERSION)
    if version != VERSION:
        raise RulesError(
            "{source}: version is {version}, and this Tapeless reads {newest}. If it is newer, upgrade",
            "{source} : sa version est {version}, et ce Tapeless lit la {newest}. Si elle est plus récente, "
            "mettez-le à jour",
            source=source,
            version=repr(version),
            newest=VERSION,
        )
    return document


def _merged(parent: Document, child: Document) -> Document:
    """Tables merge key by key and other values replace. `false` takes away a table or value that is inherited."""
    merged = dict(parent)
    for key, value in child.items():
        inherited = merged.get(key)
        if value is False and not isinstance(inherited, bool | None):
            del merged[key]
        elif isinstance(value, dict) and isinstance(inherited, dict):
            merged[key] = _merged(inherited, value)
        else:
            merged[key] = value
    return merged
