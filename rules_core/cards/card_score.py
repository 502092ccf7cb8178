"""What a card pays a side: the least and the most that it could be, why, and what would settle it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rules_core.answer import Choice, Doubt, Verdict, choices_of, doubts_of, verdict_of
from rules_core.cards.counting import CardCounter, CountRange
from rules_core.cards.phrases import bounds_in_words, counted_in_words
from rules_core.questions.control import Holding
from rules_core.rulebook.cards import Condition, Counted, Payout
from rules_core.schema import Frozen
from rules_core.tally import Tally
from rules_core.text import NO, SEMICOLON, YES, Text, bracketed, joined, listed, say, titled


class Claim(Frozen):
    """What only the players know. Its answer is a number under this key in the turn's `claims`, and a choice's id."""

    key: str
    question: Text
    choices: tuple[Choice, ...]


@dataclass(kw_only=True)
class PayoutRange(Tally):
    """One award of a card. Nothing is counted past a condition that fails. The `unsettled` counts leave it open."""

    award: Payout
    tried: list[Condition] = field(default_factory=list)
    each: Counted | None = None
    unsettled: list[Counted] = field(default_factory=list)


class CardScore:
    """`room` is what the caps leave. `claims` are answers already given, and `pick` is what the card was drawn for."""

    def __init__(
        self,
        counter: CardCounter,
        side: str,
        at: str,
        awards: Sequence[Payout],
        room: float,
        claims: Mapping[str, int],
        pick: str | None = None,
    ) -> None:
        self._counter, self._side, self._at, self._claims, self._pick = counter, side, at, claims, pick
        self.is_claimed = self._counts_objectives = False
        self._payouts = [self._payout(award) for award in awards]
        tiers: dict[object, list[PayoutRange]] = {}
        for index, payout in enumerate(self._payouts):
            tiers.setdefault(payout.award.tier or index, []).append(payout)
        best = {tier: max(payouts, key=lambda each: each.least) for tier, payouts in tiers.items()}
        self._paid = [payout for payout in best.values() if payout.least]
        self.uncapped = sum(payout.least for payout in self._paid)
        self.points = min(room, self.uncapped)
        self.most = min(room, sum(max(each.most for each in payouts) for payouts in tiers.values()))
        self._unsettled = [
            what
            for tier, payouts in tiers.items()
            for payout in payouts
            if self.most > self.points and payout.most > best[tier].least
            for what in payout.unsettled
        ]

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """The measurements that could change the points."""
        return doubts_of(map(self._count, self._unsettled))

    @property
    def claims(self) -> tuple[Claim, ...]:
        found = (self._claim(what) for what in self._unsettled if not self._count(what).doubts)
        return tuple({claim.key: claim for claim in found}.values())

    @property
    def holdings(self) -> list[Holding]:
        return self._counter.holdings if self._counts_objectives else []

    @property
    def reasons(self) -> list[Text]:
        """A line for each award."""
        lines = []
        for payout in self._payouts:
            why = joined(list(self._explanation(payout)) or [say("always", "toujours")], SEMICOLON)
            if payout.least and not any(payout is paid for paid in self._paid):
                why += say(", but only the best of these pays", ", mais seul le meilleur palier compte")
            lines.append(joined(["+", payout.text, " · ", why, "."], ""))
        return lines

    @property
    def summary(self) -> Text:
        """What paid, in a few words."""

        def paid_for(award: Payout) -> Text:
            if award.each:
                return _times(counted_in_words(award.each), self._count(award.each).least)
            return listed(self._in_brief(condition) for condition in award.when)

        told = (payout for payout in self._paid if payout.tried or payout.each)
        lines = [say("{n} for {what}", "{n} pour {what}", n=each.least, what=paid_for(each.award)) for each in told]
        return joined(lines, SEMICOLON)

    def _in_brief(self, condition: Condition) -> Text:
        what, found = counted_in_words(condition), self._count(condition).least
        if condition.more_than:
            other = self._count(condition.more_than).most
            return say("{what}, {n} against {other}", "{what}, {n} contre {other}", n=found, what=what, other=other)
        return what if _is_yes_or_no(condition) else _times(what, found)

    def _payout(self, award: Payout) -> PayoutRange:
        payout, verdicts = PayoutRange(award=award), []
        for condition in award.when:
            payout.tried.append(condition)
            verdicts.append(self._met(condition))
            if verdicts[-1] == "no":
                return payout
        found = self._count(award.each) if award.each else CountRange(1, 1)
        doubtful = [each for each, verdict in zip(award.when, verdicts, strict=True) if verdict == "too_close"]
        counts = [*(what for each in doubtful for what in (each, each.more_than)), award.each]
        payout.each = award.each
        payout.unsettled = [what for what in counts if what and self._count(what).is_open]
        cap = math.inf if award.cap is None else award.cap
        payout.least = 0 if doubtful else min(cap, award.points * found.least)
        payout.most = min(cap, award.points * found.most)
        return payout

    def _met(self, condition: Condition) -> Verdict:
        found, most = self._count(condition), math.inf if condition.at_most is None else condition.at_most
        surely = condition.fewest <= found.least and found.most <= most
        possibly = condition.fewest <= found.most and found.least <= most
        if condition.more_than:
            other = self._count(condition.more_than)
            surely, possibly = surely and found.least > other.most, possibly and found.most > other.least
        return verdict_of(surely, possibly)

    def _explanation(self, payout: PayoutRange) -> Iterator[Text]:
        if payout.each:
            what = self._told(payout.each)
            yield say("{n} each for {what}", "{n} chacun pour {what}", n=payout.award.points, what=what)
        for condition in payout.tried:
            told = self._told(condition)
            if condition.more_than:
                other = self._told(condition.more_than)
                told += say(", needing more than {other}", ", il en faut plus que {other}", other=other)
            elif not _is_yes_or_no(condition):
                told += say(", needing {n}", ", il en faut {n}", n=bounds_in_words(condition))
            yield told

    def _count(self, what: Counted) -> CountRange:
        found = self._counter.count(what, self._side, self._pick)
        self._counts_objectives |= what.count == "objectives"
        if not found.is_open or (claimed := self._claims.get(self._key(what))) is None:
            return found
        self.is_claimed = True
        claimed = min(max(claimed, found.least), found.most)
        return CountRange(claimed, claimed)

    def _told(self, what: Counted) -> Text:
        found = self._count(what)
        number = Tally(found.least, found.most).text
        if what.count == "claim" and found.is_open:
            number = say("to be claimed", "à déclarer")
        elif _is_yes_or_no(what):
            number = say("yes", "oui") if found.least else say("no", "non")
        return titled(counted_in_words(what), bracketed(number, found.names and listed(found.names)))

    def _key(self, what: Counted) -> str:
        return f"{self._side}|{self._at}|{counted_in_words(what)}"

    def _claim(self, what: Counted) -> Claim:
        found, words = self._count(what), counted_in_words(what)
        if _is_yes_or_no(what):
            question, choices = say("{what}?", "{what} ?", what=words), choices_of({"0": NO, "1": YES})
        else:
            question = say("{what}: how many?", "{what} : combien ?", what=words)
            choices = choices_of({str(n): str(n) for n in range(found.least, found.most + 1)})
        return Claim(key=self._key(what), question=question, choices=choices)


def _times(what: Text, count: int) -> Text:
    return joined([what, f"×{count}"])


def _is_yes_or_no(what: Counted) -> bool:
    return what.count == "claim" and what.up_to == 1
