"""Between the game and the tracker: priors go one way, and actions come back. Identity stays with the game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rules_core import Miniature
from rules_core.game import Action, Game
from rules_core.game.actions import Destination, Edit, Move, Note, SetStatus
from rules_core.game.game import SCOUTING
from rules_core.questions.allowance import allowance
from rules_core.scene import Scene
from rules_core.state import Status
from rules_core.text import say
from service.errors import ConflictError, ServiceError
from service.live.offer_groups import answer_in_words, identify_arrivals
from service.setup.terrain_edits import terrain_change
from vision.evidence import Evidence
from vision.layout import Layout
from vision.tracking import Answer, Offer, OfferKind, Priors, TrackedMiniature, Tracker, Update

# Averaging sharpens a still miniature's place. A change below both of these is not worth an event.
WORTH_LOGGING_IN = 0.02
WORTH_LOGGING_SIGMA_SHARE = 0.25
SAME_PLACE_IN = 0.3
ANSWERED = say("that question has been answered already", "cette question a déjà reçu une réponse")
_STATUS: dict[Answer, Status] = {Answer.CASUALTY: "dead", Answer.RESERVE: "reserve", Answer.EMBARKED: "embarked"}
_PLACE, _BASE = ("id", "x", "y", "z", "sigma", "px", "other_place"), ("base_mm", "base_shape")

Cause = Literal["shot", "pinning", "melee", "other"]


@dataclass(frozen=True)
class OfferReply:
    """One answer to offers of one kind. `model` or `unit` says who has arrived."""

    offer_ids: Sequence[str]
    answer: Answer
    cause: Cause = "other"
    model: str | None = None
    unit: str | None = None


@dataclass
class ActionPlan:
    """What the game is to do, and what the tracker is told once it has."""

    actions: list[Action] = field(default_factory=list)
    answers: list[tuple[str, Answer, str | None]] = field(default_factory=list)  # the arguments of `Tracker.resolve`
    records: Update | None = None


class Bridge:
    """Call it under the game's lock."""

    def __init__(self, tracker: Tracker, game: Game) -> None:
        self.tracker = tracker
        self.has_news = False  # the tracker may show something that the game lacks
        self._game, self._layout = game, layout_of(game)
        self._moved: set[str] = set()
        self._lying: dict[str, bool] = {}

    def expect(self, game: Game, plan: ActionPlan | None = None) -> None:
        """Tell the tracker of the game, and of the plan that has led to it."""
        for offer_id, answer, as_id in plan.answers if plan else ():
            if any(offer.id == offer_id for offer in self.tracker.current().offers):  # one answer may close another
                self.tracker.resolve(offer_id, answer, as_id)
        self.has_news = not (plan and plan.records)
        if plan and plan.records:
            self._moved, self._lying = set(), {track.id: track.sighting.lying for track in plan.records.miniatures}
        if game is not self._game:
            if (layout := layout_of(game)) != self._layout:
                self._note(self.tracker.set_layout(layout))
            self._note(self.tracker.expect(priors_of(game)))
            self._game, self._layout = game, layout

    def associate(self, evidence: Evidence) -> Update | None:
        if update := self.tracker.associate(evidence):
            self._note(update)
        return update

    def plan_recording(self, sharpen: bool = False) -> ActionPlan:
        """Record what the camera has seen. `sharpen` includes changes that only averaging has made."""
        game, update = self._game, self.tracker.current()
        plan, models = ActionPlan(records=update), {model.id: model for model in game.table.models}
        if game.stage == "over":
            return plan
        offered = {offer.miniature_id for offer in update.offers if offer.kind is OfferKind.ARRIVED}
        moves, edits, remove = [], [], []
        for track in (track for track in update.miniatures if track.on_table):
            if (model := models.get(track.id)) is None:
                edits += [] if track.id in offered else [newcomer(track, game)]
            elif model.on_table:
                edit, apart_in = self._suggestions(model, track), _apart_in(model, track)
                moved = track.id in self._moved and apart_in > WORTH_LOGGING_IN
                if moved and game.stage == "playing":
                    moves.append(_destination(track, model))
                    edit |= {"other_place": other} if (other := _place(track, model)["other_place"]) else {}
                elif moved or apart_in > SAME_PLACE_IN or (sharpen and _sharper(model, track)):
                    edit |= _place(track, model)
                edits += [edit | {"id": model.id}] if edit else []
        # Before the game, a nameless miniature that leaves the table needs no question.
        for offer in update.offers if game.stage == "setup" else ():
            if offer.kind is OfferKind.GONE and _nameless(models.get(offer.miniature_id or "")):
                remove.append(offer.miniature_id or "")
                plan.answers.append((offer.id, Answer.CASUALTY, None))
        if moves:
            plan.actions.append(Move(models=tuple(moves), camera=True))
        if edits or remove:
            plan.actions.append(Edit(models=tuple(edits), remove=tuple(remove), camera=True))
        return plan

    def plan_answer(self, reply: OfferReply) -> ActionPlan:
        """However many offers it answers, one Undo takes it back."""
        game, update, answer = self._game, self.tracker.current(), reply.answer
        offers = [offer for offer in update.offers if offer.id in reply.offer_ids]
        if len(offers) < len(set(reply.offer_ids)):
            raise ConflictError(ANSWERED)
        kind, plan = offers[0].kind, ActionPlan(answers=[(offer.id, answer, None) for offer in offers])
        if len(offers) > 1 and {offer.kind for offer in offers} not in ({OfferKind.GONE}, {OfferKind.ARRIVED}):
            raise ServiceError(
                "only models that have all gone, or all arrived, can be answered for together",
                "on ne répond d'un coup que pour des figurines toutes parties, ou toutes arrivées",
            )
        if refusing := next((offer for offer in offers if answer not in offer.answers), None):
            raise ServiceError(
                "answer this offer with one of: {answers}",
                "répondez à cette question par : {answers}",
                answers=", ".join(refusing.answers),
            )
        if answer in _STATUS:
            gone = tuple(offer.miniature_id or "" for offer in offers)
            plan.actions = [SetStatus(models=gone, status=_STATUS[answer], cause=reply.cause)]
        elif answer is Answer.UNDER_ROOF:
            roofs = [(offer.miniature_id, at) for offer in offers if (at := offer.roof_place)]
            if len(roofs) < len(offers):
                raise ServiceError(
                    "the layout has no roof to be under", "le décor n'a aucun toit sous lequel se trouver"
                )
            plan.actions = [Edit(models=tuple({"id": i, "x": at.x_in, "y": at.y_in, "z": at.z_in} for i, at in roofs))]
        elif answer is Answer.SWAP:
            plan.actions = [_swap(game, update, offers[0])]
        elif answer is Answer.ACCEPT and kind is OfferKind.ARRIVED:
            plan = _arrivals(game, update, offers, reply)
        elif answer is Answer.ACCEPT and kind is not OfferKind.MIXED:
            plan.actions = [terrain_change(game.table, offers[0])]
        plan.actions = plan.actions or [Note(text=answer_in_words(game.table, offers))]
        return plan

    def _note(self, update: Update) -> None:
        self._moved |= {move.miniature_id for move in update.moves}
        self.has_news = True

    def _suggestions(self, model: Miniature, track: TrackedMiniature) -> dict[str, Any]:
        edit: dict[str, Any] = {}
        if self._game.stage == "setup" and _nameless(model):
            # The tracker gives back what the players chose, so this only mends its own guesses.
            if not track.assigned and track.side != model.side and track.side in self._game.table.side_ids:
                edit["side"] = track.side
            base = model.base_mm, "rectangle" if model.corners else None
            if not (model.hull or track.sighting.hull_in) and base != track.sighting.base:
                edit["base_mm"], edit["base_shape"] = track.sighting.base
        # Only a change counts, so that a player who says otherwise has the last word.
        lying = track.sighting.lying
        if self._lying.get(track.id, lying) != lying and model.status == ("active" if lying else "knocked_down"):
            edit["status"] = "knocked_down" if lying else "active"
        return edit


def layout_of(game: Game) -> Layout:
    standing = tuple(piece for piece in game.table.terrain if not piece.destroyed)
    return Layout.from_state(game.table.but(models=(), units=(), terrain=standing).to_json())


def priors_of(game: Game) -> Priors:
    state, moves = game.table.to_json(), game.rules.turns.moves
    if game.stage != "playing":
        return Priors.from_state(state, phase="setup" if game.stage == "setup" else "unknown")
    scene = Scene(game.table, game.rules)
    if game.phase == SCOUTING:
        scouting = {model.id: allowance(scene, model, "scout") for model in scene.on_table}
        return Priors.from_state(state, phase="moving", reach_in=scouting)
    mode = moves.get(game.phase or "")
    # In any other phase that allows a move, such as an assault or an activation, models fall too.
    phase = "moving" if game.phase in ("movement", "charge") else "unknown" if mode or not moves else "fighting"
    reach_in = {model.id: allowance(scene, model, mode) for model in scene.on_table} if mode else None
    return Priors.from_state(state, active_side=game.side, phase=phase, reach_in=reach_in)


def newcomer(track: TrackedMiniature, game: Game) -> dict[str, Any]:
    """A miniature that the game has never listed, as an edit gives it."""
    seen = _seen(track).but(side=track.side if track.side in game.table.side_ids else None, keywords=("vehicle",))
    return _place(track) | seen.model_dump(include={"side", "keywords"} if seen.hull else {"side", *_BASE})


def _seen(track: TrackedMiniature) -> Miniature:
    return Miniature.model_validate(track.as_state())


def _place(track: TrackedMiniature, model: Miniature | None = None) -> dict[str, Any]:
    """Where the camera sees it. A listed base is never exchanged for a hull."""
    seen = _seen(track).but(id=model.id if model else track.id)
    heading = ["angle"] if not seen.hull else ["hull"] if model is None or model.hull else []
    return seen.model_dump(mode="json", include={*_PLACE, *heading})


def _destination(track: TrackedMiniature, model: Miniature) -> Destination:
    return Destination(**{key: value for key, value in _place(track, model).items() if key in Destination.model_fields})


def _arrivals(game: Game, update: Update, offers: list[Offer], reply: OfferReply) -> ActionPlan:
    tracks, plan = {track.id: track for track in update.miniatures}, ActionPlan()
    listed = identify_arrivals(game.table, update, offers, reply.model, reply.unit)
    moves, waiting, new = [], {}, []
    for offer in offers:
        found, model = tracks[offer.miniature_id or ""], listed.get(offer.id)
        if model is None:
            new.append(newcomer(found, game))
        elif model.on_table:
            moves.append(_destination(found, model))
        else:
            seen = _seen(found)
            base = seen.model_dump(include={*_BASE}) if model.base_guessed and seen.base_mm else {}
            waiting[model.id] = _place(found, model) | base
        # A hidden model takes over the find as it would if it were dragged there, by the next priors.
        hidden, as_id = model and model.on_table and tracks[model.id].on_table, model.id if model else None
        plan.answers.append((offer.id, Answer.DISMISS, None) if hidden else (offer.id, Answer.ACCEPT, as_id))
    # Undo passes over what is marked as the camera's, which leaves the last action as the players' one step.
    plan.actions += [Move(models=tuple(moves), camera=bool(waiting))] if moves else []
    if waiting:
        plan.actions += [Edit(models=(*waiting.values(),), camera=True), SetStatus(models=(*waiting,), status="active")]
    plan.actions += [Edit(models=tuple(new))] if new else []
    return plan


def _swap(game: Game, update: Update, offer: Offer) -> Action:
    """Moves of this phase are measured again. Older ones are only corrected."""
    seen = {track.id: _place(track) for track in update.miniatures}
    other = dict(offer.swaps) | {b: a for a, b in offer.swaps}
    listed = (model.id for model in game.table.models if model.id in other)
    places = [{key: seen[other[name]][key] for key in ("x", "y", "z", "sigma")} | {"id": name} for name in listed]
    if places and all(place["id"] in game.moved for place in places):
        return Move(models=tuple(Destination(**place) for place in places))
    return Edit(models=tuple(places))


def _nameless(model: Miniature | None) -> bool:
    return model is not None and not (model.unit or model.name)


def _apart_in(model: Miniature, track: TrackedMiniature) -> float:
    seen = track.sighting
    return math.dist((model.x, model.y, model.z), (seen.x_in, seen.y_in, seen.z_in))


def _sharper(model: Miniature, track: TrackedMiniature) -> bool:
    sigma_in = track.sighting.sigma_in
    return not track.by_hand and (
        _apart_in(model, track) > WORTH_LOGGING_IN
        or abs(model.sigma - sigma_in) > WORTH_LOGGING_SIGMA_SHARE * sigma_in + 1e-3
    )
