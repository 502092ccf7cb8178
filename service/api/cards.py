"""Choosing each side's mission cards, before the game."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from rules_core import Text
from rules_core.game import Game
from rules_core.game.actions import Settings
from rules_core.rulebook.cards import CardRules, MissionCard, unknown_card
from rules_core.schema import Entries, Flag, Id, Word
from rules_core.text import say
from rules_core.validation import checked
from service.api.common import Body, Running
from service.errors import ServiceError
from service.kdc import cards as package
from service.kdc.credit import CREDIT, SOURCE, Credit
from service.setup.ids import check_side

router = APIRouter(prefix="/api", tags=["set-up"])


class OfferedCard(BaseModel):
    name: str
    title: Text
    summary: Text


class CardOffer(BaseModel):
    primaries: list[OfferedCard]
    fixed: list[OfferedCard] = Field(description="The secondaries that can be kept for the whole game.")
    credit: Credit | None


class CardChoice(Body):
    """What is left out stays as it is."""

    side: Id
    primary: Word | None = Field(default=None, description="Null to score it by hand.")
    fixed: Annotated[tuple[Word, ...], Entries(20)] | None = Field(default=None, description="Null to draw instead.")
    last_round_waits: Flag | None = Field(default=None, description="For both sides.")


def _all_on_offer(game: Game) -> CardRules:
    if (cards := game.rules.mission.cards) is None:
        raise ServiceError(
            "this mission has no cards: choose one that has, such as “cards” in 40k-11e",
            "cette mission n'a pas de cartes : choisissez-en une qui en a, comme « cards » dans 40k-11e",
        )
    return package.with_the_package_cards(cards, package.every_card().primaries) if cards.source == SOURCE else cards


def _listed(cards: dict[str, MissionCard]) -> list[OfferedCard]:
    offered = (OfferedCard(name=name, title=card.title, summary=card.summary) for name, card in cards.items())
    return sorted(offered, key=lambda card: card.title.en)


@router.get("/game/cards")
def cards_on_offer(runtime: Running) -> CardOffer:
    """The cards to choose from in this game's mission."""
    cards = _all_on_offer(runtime.session.game)
    made_for_it = {name: c for name, c in cards.secondaries.items() if any(a.mode == "fixed" for a in c.awards)}
    return CardOffer(
        primaries=_listed(cards.primaries),
        fixed=_listed(made_for_it or cards.secondaries),
        credit=CREDIT if cards.source == SOURCE else None,
    )


@router.patch("/game/cards", status_code=204)
def choose_cards(choice: CardChoice, runtime: Running) -> None:
    """The game keeps a copy of the cards. A side that has no primary yet gets the one that is played against this."""
    _all_on_offer(runtime.session.game)  # the package takes a while to load, which must not happen under the lock
    runtime.session.change(lambda game: [_chosen(game, choice)])


def _chosen(game: Game, choice: CardChoice) -> Settings:
    offered, sides = _all_on_offer(game), game.table.side_ids
    check_side(game.table, choice.side)
    primary_of = {side.id: offered.primary(side.id, side.role) for side in game.table.sides}
    if "primary" in choice.model_fields_set:
        if choice.primary and choice.primary not in offered.primaries:
            raise unknown_card(choice.primary, offered.primaries)
        opposing = package.opposing_primaries().get(choice.primary or "") if offered.source == SOURCE else None
        primary_of = {side: primary_of.get(side) or opposing for side in sides} | {choice.side: choice.primary}
    fixed = offered.fixed | ({choice.side: choice.fixed} if "fixed" in choice.model_fields_set else {})
    cards = game.rules.mission.cards or offered
    if cards.source == SOURCE:
        cards = package.with_the_package_cards(cards, set(filter(None, primary_of.values())))
    changes = {
        "primary_of": {side: name for side, name in primary_of.items() if name},
        "fixed": {side: names for side, names in fixed.items() if names is not None},
        "last_round_waits": cards.last_round_waits if choice.last_round_waits is None else choice.last_round_waits,
    }
    mission = dict(game.rules.mission) | {"cards": dict(cards) | changes}
    return checked(Settings, {"rules": dict(game.rules) | {"mission": mission}}, say("the cards", "les cartes"))
