"""Victory points: by hand, and from the mission's cards. A scoring rule is a card that every side has."""

import json
import math

from rules_core.answer import doubts_of, shapes_of
from rules_core.cards.card_score import CardScore
from rules_core.cards.timing import FOR_EVERYBODY, Checkpoint, awards_due, caps_on, is_tactical
from rules_core.errors import RulesError
from rules_core.game.actions import GivePoints, Reply
from rules_core.game.ending import CONFIRM
from rules_core.game.game import Award, DrawnCard, Game, Prompt
from rules_core.game.referee import POINT_NAMES, Referee, choice
from rules_core.questions.score import primary_of, scores_text
from rules_core.text import Text, as_text, joined, say, titled
from rules_core.turn_record import TurnRecord

KEEP = choice("(keep)", "Keep the card", "Garder la carte")
BY_HAND = say("by hand", "à la main")


def give_points(referee: Referee, action: GivePoints) -> None:
    side = referee.scene.side(action.side)
    if action.amount < 0 and (pool := referee.game.points[side][action.kind]) + action.amount < -1e-9:
        raise RulesError(
            "{s} has only {pool} {kind} points",
            "{s} n'a que {pool} points de {kind}",
            s=referee.table.side_name(side),
            pool=pool,
            kind=POINT_NAMES[action.kind],
        )
    referee.award(side, action.kind, action.amount, as_text(action.note) if action.note else BY_HAND)


def hand_of(game: Game, side: str) -> dict[str, DrawnCard]:
    return {drawn.card: drawn for drawn in game.drawn if (drawn.side, drawn.status) == (side, "held")}


def cards_in_play(game: Game, side: str) -> list[str]:
    """A side's primary, and then its secondaries."""
    cards, primary = game.rules.mission.card_rules, primary_of(game.table, game.rules, side)
    return [*filter(None, [primary]), *cards.fixed.get(side, ()), *hand_of(game, side)]


def plan_scoring(referee: Referee, at: str) -> None:
    """The side whose turn it is scores first."""
    game, now = referee.game, _checkpoint(referee.game, at)
    rules = [
        name for name, rule in game.rules.mission.scoring.items() if rule.at == at and game.round >= rule.from_round
    ]
    cards = [
        json.dumps([at, side, name])
        for side in sorted(referee.scene.sides, key=lambda side: side != game.side)
        for name in cards_in_play(game, side)
        if awards_due(game.rules, side, name, now)
    ]
    referee.then(*(f"propose:{subject}" for subject in (*rules, *cards)))


def _checkpoint(game: Game, at: str) -> Checkpoint:
    is_last_turn = game.round >= game.rules.turns.rounds and game.order[-1:] == (game.side,)
    return Checkpoint(at, game.round, game.side, is_last_turn)


def _subject(referee: Referee, subject: str) -> tuple[str, list[str], str]:
    """The moment, the sides and the card that a proposal is for. The sides of a scoring rule share one prompt."""
    game = referee.game
    if rule := game.rules.mission.scoring.get(subject):
        return rule.at, [s for s in referee.scene.sides if rule.at in FOR_EVERYBODY or s == game.side], subject
    at, side, name = json.loads(subject)
    return at, [side] if name in cards_in_play(game, side) else [], name


def propose_score(referee: Referee, subject: str) -> None:
    game, (at, sides, name) = referee.game, _subject(referee, subject)
    turn = game.turn or TurnRecord()
    # Whoever ends the turn from its first phase has played all of it since that phase really ended.
    rewound = turn.hurried and at == next(iter(game.rules.turns.phases))
    found = {
        side: CardScore(
            referee.counter(rewound),
            side,
            at,
            awards_due(game.rules, side, name, _checkpoint(game, at)),
            room_under_caps(game, side, name, at),
            turn.claims,
            drawn.pick if (drawn := hand_of(game, side).get(name)) else None,
        )
        for side in sides
    }
    if not found or referee.needs_ruling(doubts_of(found.values())):
        return
    for side, each in found.items():
        if each.claims:
            _ask_for_claim(referee, side, name, each)
            return
    if name in game.rules.mission.card_rules.secondaries and not any(each.points for each in found.values()):
        return
    if all(_goes_without_asking(game, side, name, each) for side, each in found.items()):
        for side, each in found.items():
            score_card(
                referee, side, name, at, each.points, None if name in game.rules.mission.scoring else each.summary
            )
    else:
        _ask_to_confirm(referee, name, found, rewound)


def _goes_without_asking(game: Game, side: str, name: str, found: CardScore) -> bool:
    """The answer to a claim is its confirmation. A drawn card is spent once it scores, so it may be kept for more."""
    mission = game.rules.mission
    could_pay_more = is_tactical(mission, side, name) and found.points < (mission.card_rules.tactical_cap or 0)
    return found.is_claimed or (game.auto_score and not could_pay_more)


def _ask_for_claim(referee: Referee, side: str, name: str, found: CardScore) -> None:
    title, claim = referee.rules.mission.every_card[name].title, found.claims[0]
    text = say(
        "{s}, for {title}: {question}",
        "{s}, pour {title} : {question}",
        s=referee.table.side_name(side),
        title=title,
        question=claim.question,
    )
    referee.ask(
        "claim",
        text,
        reasons=tuple(found.reasons),
        side=side,
        choices=claim.choices,
        subject=claim.key,
        raised_by=referee.doing,
    )


def answer_claim(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    turn = referee.game.turn or TurnRecord()
    referee.set(turn=turn.but(claims=turn.claims | {prompt.subject: int(reply.choice or 0)}))
    referee.then(prompt.raised_by or "")


def _ask_to_confirm(referee: Referee, name: str, found: dict[str, CardScore], rewound: bool) -> None:
    mission, (first, *others) = referee.rules.mission, found
    title, holdings = mission.every_card[name].title, found[first].holdings
    reasons = [] if name in mission.scoring else found[first].reasons
    if rewound:
        reasons.append(say("Judged on the table as the turn began.", "Jugé sur la table du début du tour."))
    text = joined(scores_text(referee.scene, s, f.points, title, f.uncapped > f.points) for s, f in found.items())
    referee.ask(
        "score",
        text,
        reasons=(*reasons, *(held.reason for held in holdings)),
        side=None if others else first,
        shapes=shapes_of(holdings),
        choices=(CONFIRM, KEEP) if is_tactical(mission, first, name) else (CONFIRM,),
        points={side: each.points for side, each in found.items()},
        why=None if name in mission.scoring else found[first].summary,
        subject=name,
        raised_by=referee.doing,
    )


def answer_score(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if reply.choice == KEEP.id:
        return
    at, proposed = _subject(referee, (prompt.raised_by or "").partition(":")[2])[0], prompt.points or {}
    for side, amount in (proposed | (reply.points or {})).items():
        why = prompt.why if prompt.why is None or amount == proposed.get(side) else BY_HAND
        score_card(referee, referee.scene.side(side), prompt.subject, at, amount, why)


def room_under_caps(game: Game, side: str, name: str, at: str) -> float:
    """The end of the game is outside its last round."""

    def counts(award: Award, per: str) -> bool:
        in_this_round = award.round == game.round and (award.at == "game") == (at == "game")
        return award.side == side and (per == "game" or (per == "round" and in_this_round))

    rooms = (
        cap.points - sum(award.amount for award in game.awards if award.rule in cap.cards and counts(award, cap.per))
        for cap in caps_on(game.rules.mission, side, name)
    )
    return max(0, min(rooms, default=math.inf))


def score_card(referee: Referee, side: str, name: str, at: str, amount: float, why: Text | None) -> None:
    """A drawn card that scores is spent."""
    if amount < 0:
        raise RulesError("a score cannot be less than 0", "un score ne peut pas être négatif")
    if amount > (room := room_under_caps(referee.game, side, name, at)):
        raise RulesError(
            "the mission's cap leaves {s} at most {room} here, not {amount}. Any other points can be added by hand",
            "la limite de la mission laisse au plus {room} à {s}, et non {amount}. Ajoutez le reste à la main",
            s=referee.table.side_name(side),
            room=room,
            amount=amount,
        )
    title = referee.rules.mission.every_card[name].title
    reason = titled(title, why) if why and why.en else title
    referee.award(side, "victory", amount, reason, rule=name, at=at)
    if amount and (spent := hand_of(referee.game, side).get(name)):
        change_drawn(referee, spent, status="scored")


def change_drawn(referee: Referee, card: DrawnCard, **changes: str) -> None:
    referee.set(drawn=tuple(each.but(**changes) if each.id == card.id else each for each in referee.game.drawn))
    referee.withdraw(lambda prompt: prompt.kind == "pick" and prompt.subject == card.id)
