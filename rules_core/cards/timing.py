"""Which of a card's awards are due at a moment, and the caps on them."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from rules_core.rulebook.cards import Payout
from rules_core.rulebook.mission import Mission
from rules_core.rulebook.rule_set import RuleSet

Period = Literal["scoring", "round", "game"]

FOR_EVERYBODY = ("round", "game")


@dataclass(frozen=True)
class Checkpoint:
    """The end of a phase, a "turn", a "round" or the "game". `turn_of` is the side that is playing."""

    at: str
    round: int
    turn_of: str | None
    is_last_turn: bool = False


@dataclass(frozen=True)
class Cap:
    """The most that some cards give together: at one scoring, in a round or in the game."""

    points: float
    cards: Collection[str]
    per: Period


def is_tactical(mission: Mission, side: str, name: str) -> bool:
    return name in mission.card_rules.secondaries and side not in mission.card_rules.fixed


def awards_due(rules: RuleSet, side: str, name: str, now: Checkpoint) -> list[Payout]:
    mission = rules.mission
    waits = mission.card_rules.last_round_waits and now.round >= rules.turns.rounds
    mode = "tactical" if is_tactical(mission, side, name) else "fixed"
    is_own = now.turn_of == side
    whose = {"own": is_own, "enemy": not is_own, "either": True, "enemy-or-last": not is_own or now.is_last_turn}
    return [
        award
        for award in mission.every_card[name].awards
        if now.at == ("turn" if waits and award.at in rules.turns.phases and name not in mission.scoring else award.at)
        and award.from_round <= now.round <= (math.inf if award.to_round is None else award.to_round)
        and award.mode in (None, mode)
        and (now.at in FOR_EVERYBODY or whose[award.whose])
    ]


def caps_on(mission: Mission, side: str, name: str) -> Iterator[Cap]:
    card, deck = mission.every_card[name], mission.card_rules
    limits: list[tuple[float | None, Collection[str], Period]] = [
        (card.round_cap, [name], "round"),
        (card.game_cap, [name], "game"),
    ]
    if name in deck.secondaries:
        limits += [(deck.round_cap, deck.secondaries, "round"), (deck.game_cap, deck.secondaries, "game")]
        tactical = is_tactical(mission, side, name)
        limits.append((deck.tactical_cap, [name], "scoring") if tactical else (deck.fixed_cap, [name], "game"))
    return (Cap(points, cards, per) for points, cards, per in limits if points is not None)
