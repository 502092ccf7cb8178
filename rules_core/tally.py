"""Totals that doubt makes into ranges, and who leads them."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules_core.answer import TOO_CLOSE, Verdict, verdict_of
from rules_core.text import Text, as_text, say


@dataclass
class Tally:
    """A side's total if every doubt goes against it, and if every doubt goes its way."""

    least: float = 0
    most: float = 0

    def add(self, amount: float, verdict: Verdict = "yes") -> None:
        self.least += amount if verdict == "yes" else 0
        self.most += amount if verdict != "no" else 0

    @property
    def text(self) -> Text:
        if self.least == self.most:
            return as_text(self.least)
        return say("{a} to {b}", "{a} à {b}", a=self.least, b=self.most)


def leads(tallies: Mapping[str, Tally], lead: float) -> dict[str, Verdict]:
    """For each side, whether it is `lead` or more ahead of every other."""
    verdicts: dict[str, Verdict] = {}
    for side, own in tallies.items():
        others = [tally for other, tally in tallies.items() if other != side]
        least = own.least - max((other.most for other in others), default=0)
        most = own.most - max((other.least for other in others), default=0)
        verdicts[side] = verdict_of(least >= lead - 1e-9, most >= lead - 1e-9)
    return verdicts


def sure_leader(verdicts: Mapping[str, Verdict]) -> str | None:
    """The side that surely leads, None if surely none does, and otherwise "too_close"."""
    for side, verdict in verdicts.items():
        if verdict == "yes":
            return side
    return TOO_CLOSE if "too_close" in verdicts.values() else None
