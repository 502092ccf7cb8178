"""How a player who can see the table answers the camera's questions."""

import math
from collections import Counter
from typing import Any

from rules_core.game import Game
from rules_core.game.actions import Edit
from service.demo.setting_up import placed_by_hand
from service.live.bridge import Cause, OfferReply
from service.live.offer_groups import OfferGroup, group_offers
from vision.tracking import Answer, OfferKind, Update

Model = dict[str, Any]

_SAME_MODEL_IN = 0.5
_CAUSES: dict[str | None, Cause] = {"shooting": "shot", "fight": "melee"}


def _standing_at(models: list[Model], x_in: float, y_in: float) -> Model | None:
    return next((model for model in models if math.dist((model["x"], model["y"]), (x_in, y_in)) < _SAME_MODEL_IN), None)


class OpenQuestions:
    """The open questions, beside the `real` models on the table."""

    def __init__(self, game: Game, update: Update, real: list[Model]) -> None:
        self._table = game.table
        self._cause = _CAUSES.get(game.phase, "other")
        self._update, self._real = update, real
        self._listed = {model.id: model for model in game.table.models}
        self._about = {offer.id: offer.miniature_id or "" for offer in update.offers}
        self._really_at = {
            track.id: _standing_at(real, track.sighting.x_in, track.sighting.y_in) for track in update.miniatures
        }

    def next_answer(self) -> OfferReply | Edit | None:
        """Casualties first, as the app shows them. A model that is only lost waits, since an arrival may be it."""
        groups = group_offers(self._table, self._update)
        for kind, answer in (
            (OfferKind.GONE, self._casualties),
            (OfferKind.ARRIVED, self._arrivals),
            (OfferKind.GONE, self._lost),
            (OfferKind.MIXED, self._mixed),
        ):
            for group in groups:
                if group.kind is kind and (reply := answer(group)):
                    return reply
        return OfferReply(groups[0].offers, Answer.DISMISS) if groups else None

    def _unit_at(self, track_id: str) -> str | None:
        return model["unit"] if (model := self._really_at.get(track_id)) else None

    def _casualties(self, group: OfferGroup) -> OfferReply | None:
        surplus = Counter(model.unit for model in self._table.models if model.on_table)
        surplus.subtract(model["unit"] for model in self._real)
        unit = group.units[0] if group.units else None
        gone = [offer for offer in group.offers if self._unit_at(self._about[offer]) != unit]
        slain = gone[: max(0, surplus[unit])]
        return OfferReply(slain, Answer.CASUALTY, self._cause) if slain else None

    def _arrivals(self, group: OfferGroup) -> OfferReply | Edit:
        unit = self._unit_at(self._about[group.offers[0]])
        offers = [offer for offer in group.offers if self._unit_at(self._about[offer]) == unit]
        lost = {offer.miniature_id for offer in self._update.offers if offer.kind is OfferKind.GONE}
        room = sum(m.unit == unit and (m.status == "reserve" or m.id in lost) for m in self._table.models)
        if room:
            return OfferReply(offers[:room], Answer.ACCEPT, unit=unit)
        # Its unit is all on the map, so one of them is shown in the wrong place.
        astray = [m for m in self._table.models if m.on_table and m.unit == unit and self._unit_at(m.id) != unit]
        if astray and (real := self._really_at[self._about[offers[0]]]):
            return Edit(models=({"id": astray[0].id} | placed_by_hand(real),))
        return OfferReply(offers, Answer.DISMISS)

    def _lost(self, group: OfferGroup) -> OfferReply | Edit:
        """It is still alive: say that it has not moved, or drag it to where it is."""
        model = self._listed.get(self._about[group.offers[0]])
        shown = [{"x": other.x, "y": other.y} for other in self._table.models if other.on_table]
        if model and self._unit_at(model.id) != model.unit:
            for real in self._real:
                if real["unit"] == model.unit and not _standing_at(shown, real["x"], real["y"]):
                    return Edit(models=({"id": model.id} | placed_by_hand(real),))
        return OfferReply(group.offers[:1], Answer.DISMISS)

    def _mixed(self, group: OfferGroup) -> OfferReply:
        swapped = sum(self._unit_at(one) == group.units[1] for one, _ in group.swaps)
        return OfferReply(group.offers, Answer.SWAP if 2 * swapped > len(group.swaps) else Answer.ACCEPT)
