"""What every answer has: a reason, the geometry to draw, and the doubts that the players may settle."""

from collections.abc import Iterable, Mapping
from typing import Literal, Protocol

from rules_core.schema import Frozen
from rules_core.text import NO, YES, Text, as_text

Verdict = Literal["yes", "no", "too_close"]
ShapeRole = Literal["measure", "area", "route", "sight", "template", "zone", "fault", "link"]
XY = tuple[float, float]

EPSILON_IN = 1e-6
TOO_CLOSE = "too_close"


class Shape(Frozen):
    """Something to draw, in table inches. A circle's one point is its centre."""

    kind: Literal["line", "circle", "polygon"]
    role: ShapeRole
    points: tuple[XY, ...]
    holes: tuple[tuple[XY, ...], ...] = ()
    radius: float = 0


class Choice(Frozen):
    id: str
    label: Text


def choices_of(labels: Mapping[str, Text | str]) -> tuple[Choice, ...]:
    """From each choice's id to what the players read."""
    return tuple(Choice(id=name, label=as_text(label)) for name, label in labels.items())


YES_OR_NO = (Choice(id="yes", label=YES), Choice(id="no", label=NO))


class Doubt(Frozen):
    """Something that we can't call. A ruling in the state, with this key and one of these choices, settles it."""

    key: str
    models: tuple[str, ...]
    question: Text
    choices: tuple[Choice, ...] = YES_OR_NO


class Answer(Frozen):
    reason: Text
    shapes: tuple[Shape, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Ruled(Answer):
    verdict: Verdict


class _Drawn(Protocol):
    @property
    def shapes(self) -> tuple[Shape, ...]: ...


class _Doubtful(Protocol):
    @property
    def doubts(self) -> tuple[Doubt, ...]: ...


def shapes_of(parts: Iterable[_Drawn]) -> tuple[Shape, ...]:
    return tuple(shape for part in parts for shape in part.shapes)


def doubts_of(parts: Iterable[_Doubtful]) -> tuple[Doubt, ...]:
    return distinct(doubt for part in parts for doubt in part.doubts)


def distinct(doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    return tuple({doubt.key: doubt for doubt in doubts}.values())


def verdict_of(surely: object, possibly: object = False) -> Verdict:
    return "yes" if surely else "too_close" if possibly else "no"


def at_most(inches: float, limit: float, margin: float) -> Verdict:
    return verdict_of(inches + margin <= limit + EPSILON_IN, inches - margin <= limit + EPSILON_IN)


def opposite(verdict: Verdict) -> Verdict:
    return verdict_of(verdict == "no", verdict != "yes")


def every(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return verdict_of(found <= {"yes"}, "no" not in found)


def some(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return verdict_of("yes" in found, "too_close" in found)


def at_least(needed: float, verdicts: Iterable[Verdict]) -> Verdict:
    """Whether `needed` of them are yes, however the doubtful ones fall."""
    found = list(verdicts)
    return verdict_of(found.count("yes") >= needed - 1e-9, len(found) - found.count("no") >= needed - 1e-9)


def sure_and_doubtful(verdicts: Mapping[str, Verdict]) -> list[tuple[str, ...]]:
    return [tuple(name for name in verdicts if verdicts[name] == wanted) for wanted in ("yes", "too_close")]
