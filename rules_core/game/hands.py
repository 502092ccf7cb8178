"""A side's hand of secondaries: drawing, picking for a card, discarding, and claiming by hand."""

from rules_core.answer import Choice, choices_of
from rules_core.errors import RulesError
from rules_core.game.actions import PlayCard, Reply
from rules_core.game.game import DrawnCard, Game, Prompt
from rules_core.game.referee import Referee
from rules_core.game.scoring import BY_HAND, KEEP, cards_in_play, change_drawn, hand_of, score_card
from rules_core.questions.score import primary_of
from rules_core.rulebook.cards import MissionCard, unknown_card
from rules_core.territory import standings
from rules_core.text import Text, say

_PAID = "paid"


def tell_of_missions(referee: Referee) -> None:
    cards = referee.rules.mission.card_rules
    for side in referee.scene.sides if cards.primaries or cards.source else ():
        name = referee.table.side_name(side)
        if primary := primary_of(referee.table, referee.rules, side):
            referee.tell("{s} plays {card}.", "{s} joue {card}.", s=name, card=_title(referee, primary))
            continue
        text = say(
            "{s} has no primary mission: add its points by hand.",
            "{s} n'a pas de mission principale : ajoutez ses points à la main.",
            s=name,
        )
        referee.notice(text, side=side)


def deck_of(game: Game, side: str) -> dict[str, MissionCard]:
    """What a side may still draw."""
    cards, gone = game.rules.mission.card_rules, {drawn.card for drawn in game.drawn if drawn.side == side}
    return {} if side in cards.fixed else {name: c for name, c in cards.secondaries.items() if name not in gone}


def _title(referee: Referee, name: str) -> Text:
    return referee.rules.mission.every_card[name].title


def start_of_turn(referee: Referee, side: str) -> None:
    _ask_to_draw(referee, side, referee.rules.mission.card_rules.draw)


def _ask_to_draw(referee: Referee, side: str, count: int) -> None:
    """We shuffle nothing. The players say what they drew, or their screen picks among the choices."""
    deck = sorted(deck_of(referee.game, side).items(), key=lambda item: item[1].title.en)
    count += sum(prompt.number for prompt in referee.open_prompts("draw") if prompt.side == side)
    referee.withdraw(lambda prompt: (prompt.kind, prompt.side) == ("draw", side))
    if not (count := min(count, len(deck))):
        return
    name = referee.table.side_name(side)
    one = say("{s} draws a secondary.", "{s} pioche une secondaire.", s=name)
    several = say("{s} draws {n} secondaries.", "{s} pioche {n} secondaires.", s=name, n=count)
    choices = choices_of({card_name: card.title for card_name, card in deck})
    referee.ask("draw", several if count > 1 else one, side=side, choices=choices, number=count)


def answer_draw(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if reply.choice and prompt.side:
        _draw(referee, prompt.side, reply.choice)
        _ask_to_draw(referee, prompt.side, prompt.number - 1)


def _draw(referee: Referee, side: str, name: str) -> None:
    game, who, title = referee.game, referee.table.side_name(side), _title(referee, name)
    if (card := deck_of(game, side).get(name)) is None:
        raise RulesError(
            "{card} is not in the deck of {s}", "{card} n'est pas dans la pioche de {s}", card=title, s=who
        )
    drawn = DrawnCard(id=f"{side}/{name}", side=side, card=name, round=game.round)
    referee.set(drawn=(*game.drawn, drawn))
    referee.tell("{s} draws {card}.", "{s} pioche {card}.", s=who, card=title)
    if card.pick and (choices := _to_pick_from(referee, side, card.pick)):
        unit = say("{s}, for {card}: which unit?", "{s}, pour {card} : quelle unité ?", s=who, card=title)
        objective = say("{s}, for {card}: which objective?", "{s}, pour {card} : quel objectif ?", s=who, card=title)
        text = unit if card.pick == "unit" else objective
        referee.ask("pick", text, side=side, choices=choices, subject=drawn.id)


def _to_pick_from(referee: Referee, side: str, kind: str) -> tuple[Choice, ...]:
    """Any objective but the homes, or a unit of the side that is on the table or in a transport."""
    scene = referee.scene
    if kind == "objective":
        roles = standings(referee.table, side)
        names = {o.id: o.label for o in scene.objectives if not roles[o.id].endswith("home")}
    else:
        names = {
            unit: scene.unit_name(unit)
            for unit, models in scene.attached.items()
            if scene.units[unit].side == side and any(model.status not in ("dead", "reserve") for model in models)
        }
    return choices_of(names)


def answer_pick(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    """Dismissed, the card is left to a claim."""
    for drawn in referee.game.drawn:
        if drawn.id == prompt.subject and reply.choice:
            change_drawn(referee, drawn, pick=reply.choice)


def end_of_turn(referee: Referee, stage: str = "") -> None:
    """The side whose turn it was may discard. Once it has, it has been paid, and may discard more for nothing."""
    game, side = referee.game, referee.game.side or ""
    if game.round >= game.rules.turns.rounds or not (hand := hand_of(game, side)):
        return
    gain, name = 0 if stage == _PAID else game.rules.mission.card_rules.discard_gains, referee.table.side_name(side)
    plain = say("Does {s} discard a secondary?", "{s} défausse-t-il une secondaire ?", s=name)
    paying = say(
        "Does {s} discard a secondary, for {n} CP?", "{s} défausse-t-il une secondaire, pour {n} PC ?", s=name, n=gain
    )
    choices = choices_of({KEEP.id: say("Keep them", "Tout garder")} | {card: _title(referee, card) for card in hand})
    text = paying if gain else plain
    referee.ask("discard", text, side=side, choices=choices, number=gain, raised_by=referee.doing)


def answer_discard(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if prompt.side and (drawn := hand_of(referee.game, prompt.side).get(reply.choice or "")):
        _discard(referee, drawn)
        referee.award(prompt.side, "command", prompt.number, say("a discard", "défausse"))
        referee.then(f"discard:{_PAID}")


def _discard(referee: Referee, drawn: DrawnCard) -> None:
    change_drawn(referee, drawn, status="discarded")
    name = referee.table.side_name(drawn.side)
    referee.tell("{s} discards {card}.", "{s} défausse {card}.", s=name, card=_title(referee, drawn.card))


def play_card(referee: Referee, action: PlayCard) -> None:
    game, side, name = referee.game, referee.scene.side(action.side), action.card
    who = referee.table.side_name(side)
    if name is not None and name not in game.rules.mission.every_card:
        raise unknown_card(name, game.rules.mission.card_rules.secondaries)
    if action.change == "draw":
        if name:
            _draw(referee, side, name)
        elif not deck_of(game, side):
            raise RulesError("{s} has no secondary to draw", "{s} n'a aucune secondaire à piocher", s=who)
        _ask_to_draw(referee, side, 0 if name else 1)
        return
    if name is None or (action.change == "claim" and action.points is None):
        raise RulesError("name the card, and for a claim its points", "précisez la carte, et les points à déclarer")
    if name not in (cards_in_play(game, side) if action.change == "claim" else hand_of(game, side)):
        raise RulesError(
            "{card} is not in the hand of {s}",
            "{card} n'est pas dans la main de {s}",
            card=_title(referee, name),
            s=who,
        )
    if action.change == "claim":
        score_card(referee, side, name, "turn", action.points or 0, BY_HAND)
    elif action.change == "discard":
        _discard(referee, hand_of(game, side)[name])
    else:
        _redraw(referee, hand_of(game, side)[name])


def _redraw(referee: Referee, drawn: DrawnCard) -> None:
    """The new card is drawn before the old one goes back."""
    _ask_to_draw(referee, drawn.side, 1)
    referee.set(drawn=tuple(each for each in referee.game.drawn if each.id != drawn.id))
    referee.withdraw(lambda prompt: prompt.kind == "pick" and prompt.subject == drawn.id)
    name = referee.table.side_name(drawn.side)
    referee.tell(
        "{s} shuffles {card} back.", "{s} remet {card} dans sa pioche.", s=name, card=_title(referee, drawn.card)
    )
