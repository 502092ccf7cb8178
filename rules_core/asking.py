"""Every question by name, so that the command line and HTTP offer just what Python does."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from rules_core.answer import Answer
from rules_core.errors import RulesError
from rules_core.questions import catalogue
from rules_core.rulebook.rule_set import RuleSet
from rules_core.state import TableState
from rules_core.text import say
from rules_core.validation import checked, unknown


def _number(text: str) -> float | str:
    """A number, with a decimal comma if need be. Anything else is left for validation to name."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return text
    return int(number) if number.is_integer() else number


def _position(text: str) -> tuple[float | str, ...]:
    return tuple(_number(part) for part in text.split(","))


def _waypoints(text: str) -> tuple[tuple[float | str, ...], ...]:
    return tuple(_position(point) for point in re.sub(r"\s*,\s*", ",", text).split())


# How to read the parameters that are not text, when they are typed on a command line or in an address.
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("inches", "hits", "round", "scatter", "angle", "share"), _number),
    **dict.fromkeys(("to", "at"), _position),
    "via": _waypoints,
}


@dataclass(frozen=True)
class QuestionSpec:
    function: Callable[..., Answer]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Those after the state and the rule set."""
        return list(inspect.signature(self.function).parameters.values())[2:]

    @property
    def usage(self) -> str:
        def spelt(parameter: inspect.Parameter) -> str:
            if parameter.kind is parameter.KEYWORD_ONLY:
                return f"[{parameter.name}=...]"
            return parameter.name.upper() if parameter.default is parameter.empty else f"[{parameter.name.upper()}]"

        return " ".join([self.name, *map(spelt, self.parameters)])

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in self.parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)

    def checked_arguments(self, ordered: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
        names = [p.name for p in self.parameters if p.kind is not p.KEYWORD_ONLY]
        if len(ordered) > len(names) or named.keys() & set(names[: len(ordered)]):
            raise RulesError("too many arguments for: {usage}", "trop d'arguments pour : {usage}", usage=self.usage)
        given = {**dict(zip(names, ordered, strict=False)), **named}
        readers = {p.name: _READERS.get(p.name, str) for p in self.parameters if p.annotation is not str}
        read = {
            name: readers.get(name, str)(value) if isinstance(value, str) else value for name, value in given.items()
        }
        if self.name == "area" and isinstance(read.get("name"), int | float):
            read["name"] = str(read["name"])
        return dict(checked(self._arguments, read, self.usage))


QUESTIONS = {name: QuestionSpec(getattr(catalogue, name)) for name in catalogue.__all__}


def question_called(name: str) -> QuestionSpec:
    if name not in QUESTIONS:
        raise unknown(say("question", "question"), name, QUESTIONS)
    return QUESTIONS[name]


def ask(state: TableState, rules: RuleSet, question: str, /, *ordered: Any, **named: Any) -> Answer:
    """Ask a question by name. Its arguments are checked, and may be text: "3", "10,12" or "10,12 14,12"."""
    asked = question_called(question)
    return asked.function(state, rules, **asked.checked_arguments(ordered, named))
