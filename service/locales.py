"""A reader's language and unit of length, for what the server writes out itself: the overlays and the report."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from rules_core import Table
from rules_core.text import CM_PER_INCH, Text, joined, length, say

Language = Literal["en", "fr"]
LengthUnit = Literal["in", "cm"]

_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
}


@dataclass(frozen=True)
class Locale:
    language: Language
    length_unit: LengthUnit

    def say(self, en: str, fr: str, **values: object) -> str:
        return self.text(say(en, fr, **values))

    def text(self, text: Text) -> str:
        shown = text.metric() if self.length_unit == "cm" else text
        return shown.fr if self.language == "fr" else shown.en

    def number(self, value: float) -> str:
        return self.text(joined([value]))

    def table_size(self, size: Table) -> str:
        if self.length_unit == "cm":
            return f"{size.width * CM_PER_INCH:.0f}\u00a0×\u00a0{size.depth * CM_PER_INCH:.0f}\u00a0cm"
        return f"{self.number(size.width)}\u00a0×\u00a0{self.text(length(size.depth))}"

    def duration(self, seconds: float) -> str:
        hours, minutes = divmod(round(seconds / 60), 60)
        return f"{hours}\u00a0h\u00a0{minutes:02}" if hours else f"{minutes}\u00a0min"

    def day(self, day: date) -> str:
        ordinal = "er" if self.language == "fr" and day.day == 1 else ""
        return f"{day.day}{ordinal} {_MONTHS[self.language].split()[day.month - 1]} {day.year}"
