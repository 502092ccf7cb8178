"""Messages for the players. Each is written once, where it is used, in English and French.

say("{m} is {gap} away.", "{m} est à {gap}.", m=model, gap=length(3))
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Field, model_validator

from rules_core.schema import Frozen

Value = TypeVar("Value", bound=Frozen)
CM_PER_INCH = 2.54
MOST_NAMES_LISTED = 12


class Text(Frozen):
    """A message in both languages, with its lengths in inches. One that has lengths holds its metric wording too."""

    en: Annotated[str, Field(strict=True)]
    fr: Annotated[str, Field(strict=True)]
    cm: "Text | None" = Field(default=None, exclude_if=lambda cm: cm is None)

    @model_validator(mode="before")
    @classmethod
    def _one_language_serves_both(cls, given: Any) -> Any:
        return {"en": given, "fr": given} if isinstance(given, str) else given

    def __add__(self, other: "Text | str") -> "Text":
        return joined([self, other], "")

    def __str__(self) -> str:
        """The English, for a terminal, a log or a program."""
        return self.en.replace("\u00a0", " ")

    def metric(self) -> "Text":
        """The same words with their lengths in centimetres."""
        return self.cm or self

    def without_full_stop(self) -> "Text":
        cm = self.cm and self.cm.without_full_stop()
        return Text(en=self.en.removesuffix("."), fr=self.fr.removesuffix("."), cm=cm)


def say(en: str, fr: str, /, **values: object) -> Text:
    """Fill the {names} of a sentence and of its translation. Users' words go in as values, never as the sentence."""

    def fill(template: str) -> Callable[[list[str]], str]:
        return lambda words: template.format_map(dict(zip(values, words, strict=True)))

    return _composed(fill(en), fill(fr), values.values())


def joined(parts: Iterable[object], between: Text | str = " ") -> Text:
    gap = _in_words(between)
    return _composed(gap.en.join, gap.fr.join, parts)


def as_text(value: object) -> Text:
    return joined([value])


def titled(title: object, body: object) -> Text:
    """With each language's own colon: "Nerve: a1"."""
    return say("{title}: {body}", "{title} : {body}", title=title, body=body)


def bracketed(text: object, aside: object) -> Text:
    """The aside follows in brackets, unless there is none."""
    return joined([text, " (", aside, ")"], "") if aside else as_text(text)


class _PlainWords(NamedTuple):
    """A part of a message that has no length in it. It is far quicker to make than a Text."""

    en: str
    fr: str
    cm: None = None


def _composed(en: Callable[[list[str]], str], fr: Callable[[list[str]], str], parts: Iterable[object]) -> Text:
    def put_together(texts: list[Text | _PlainWords], cm: Text | None = None) -> Text:
        return Text.model_construct(en=en([text.en for text in texts]), fr=fr([text.fr for text in texts]), cm=cm)

    texts = [_in_words(part) for part in parts]
    metric = put_together([text.cm or text for text in texts]) if any(text.cm for text in texts) else None
    return put_together(texts, metric)


def _in_words(part: object) -> Text | _PlainWords:
    """A thing goes by its `label` and an error of ours by its `text`. A number gets each language's decimal mark."""
    if isinstance(part, Text):
        return part
    part = getattr(part, "label", part)
    if isinstance(text := getattr(part, "text", part), Text):
        return text
    if isinstance(part, Real) and not isinstance(part, Integral):
        digits = f"{float(part) + 0.0:.2f}".rstrip("0").rstrip(".")
        return _PlainWords(digits, digits.replace(".", ","))
    return _PlainWords(str(part), str(part))


@lru_cache(1024)
def length(*inches: float) -> Text:
    """A length, or the sides of a rectangle: "3 in", "60 x 44 in"."""
    imperial = joined(inches, " x ")
    metric = joined((round(round(side, 2) * CM_PER_INCH, 1) for side in inches), " x ")
    return Text(en=f"{imperial.en}\u00a0in", fr=f"{imperial.fr}\u00a0ps", cm=joined([metric, "cm"], "\u00a0"))


def measured(inches: float, margin: float, against: float | None = None) -> Text:
    """A length and its margin. One that would round to the limit that it misses is shown a hundredth off it."""
    if against is not None and not margin and 1e-6 < inches - against < 0.01:
        inches = against + 0.01
    return joined([length(inches), "±", length(max(margin, 0.01))]) if margin else length(inches)


def verdict_word(verdict: str) -> Text:
    return {"yes": YES, "no": NO}.get(verdict, TOO_CLOSE_TO_CALL)


def thousands(count: int) -> Text:
    return Text(en=f"{count:,}", fr=f"{count:,}".replace(",", "\u00a0"))


def percent(share: float) -> Text:
    return Text(en=f"{share:.0%}", fr=f"{share * 100:.0f}\u00a0%")


def listed(names: Iterable[object]) -> Text:
    """Names as in a sentence: "a1, a2 and a3", or "nobody"."""
    items = list(names)
    if not items:
        return Text(en="nobody", fr="personne")
    if len(items) > MOST_NAMES_LISTED + 1:
        items[MOST_NAMES_LISTED:] = [say("{n} others", "{n} autres", n=len(items) - MOST_NAMES_LISTED)]
    if len(items) == 1:
        return as_text(items[0])
    return say("{most} and {last}", "{most} et {last}", most=joined(items[:-1], ", "), last=items[-1])


def in_centimetres(answer: Value) -> Value:
    """A copy of an answer with every Text in it made metric. Its numbers stay in inches."""
    converted: Value = _metric(answer)
    return converted


def _metric(value: Any) -> Any:
    if isinstance(value, Text):
        return value.metric()
    if isinstance(value, Frozen):
        return value.but(**{name: _metric(inner) for name, inner in value if name != "shapes"})
    if isinstance(value, dict):
        return {key: _metric(inner) for key, inner in value.items()}
    return tuple(map(_metric, value)) if isinstance(value, tuple) else value


YES, NO = say("Yes", "Oui"), say("No", "Non")
TOO_CLOSE_TO_CALL = say("Too close to call", "Trop juste pour trancher")
SEMICOLON, OR = say("; ", " ; "), say(" or ", " ou ")
