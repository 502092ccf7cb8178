"""All that a page shows, at one moment."""

import time
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny, WrapSerializer

from rules_core import Answer, Miniature, RulesError, TableState, Text
from rules_core.game import Game
from rules_core.questions.result import Result, result
from rules_core.questions.score import primary_of
from service.kdc.credit import Credit, credit_of
from service.live.bridge import newcomer
from service.live.camera import Camera
from service.live.game_session import GameSession
from service.live.handheld import SnapProgress
from service.live.history import NewsLine, RecentMove, latest_news, recent_moves
from service.live.measuring import Answered, Answers, Question
from service.live.offer_groups import OfferGroup, group_offers
from service.live.optics import Optics
from service.live.setup_undo import SetupChange
from service.live.vision_worker import VisionWorker
from service.messages import text_of
from service.setup.scale_check import SizeDoubt, size_doubt
from vision.tracking import CameraStatus, Offer, OfferKind, Presence, Update

CONTROL = Question(question="control")

Tracking = Literal["off", "starting", "ok", "bumped", "lost"]
_TRACKING: dict[CameraStatus, Tracking] = {CameraStatus.BUMPED: "bumped", CameraStatus.LOST: "lost"}


# Lambdas, because a return annotation would replace the value's schema in OpenAPI.
_WITHOUT_NULLS = WrapSerializer(lambda value, _: value.model_dump(mode="json", exclude_none=True))
_WITHOUT_TABLE = WrapSerializer(lambda game, _: game.model_dump(mode="json", exclude={"table", "turn"}))

State = Annotated[TableState, _WITHOUT_NULLS]


class CameraView(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    state: str = Field(default="none", description="none, opening, live, stalled, reconnecting, black or frozen.")
    kind: str | None = Field(default=None, description="camera, stream, video, photo, phone or generated.")
    source_count: int = Field(default=0, description="It rises with each change of source, and so with each photo.")
    name: str = ""
    message: str = Field(default="", description="What is wrong, if anything, in English.")
    message_text: Text | None = None
    frame_age_s: float | None = None
    fps: float | None = None
    size_px: tuple[int, int] | None = None
    optics: Optics | None = Field(default=None, description="Null until the camera is calibrated.")
    tracking: Tracking = "off"
    doubted: bool = Field(default=False, description="The saved calibration may not fit: confirm it, or calibrate.")
    playback_paused: bool = Field(default=False, description="The video is held at one frame.")
    busy: bool = Field(default=False, description="A hand is over the table.")
    pictures: list[str] = Field(default=[], description="The set-up pictures that have been taken.")


class OpenOffer(BaseModel):
    id: str
    kind: OfferKind
    model: str | None
    terrain: str | None = Field(description="The piece that changed, or the roof nearest to a model that has gone.")
    likely: str | None = Field(description="The model off the table that an arrival looks most like.")
    found: Annotated[Miniature, _WITHOUT_NULLS] | None = Field(description="What has arrived.")
    outline: tuple[tuple[float, float], ...] | None


def standings_of(game: Game, answers: Answers) -> dict[str, float]:
    if game.rules.mission.victory.by == "points":
        return {side: points["victory"] for side, points in game.points.items()}
    if game.held and game.stage == "over":  # the players began to pack up before they confirmed the result
        with suppress(RulesError):
            return result(game.judged_table, game.rules).scores
    found = answers.get(game, Question(question="result")).answer
    return found.scores if isinstance(found, Result) else {}


class GameView(BaseModel):
    """What a page shows of the game itself, now or in the past."""

    event: int = Field(description="The number of the game's last event.")
    state: State
    game: Annotated[Game, _WITHOUT_TABLE] = Field(description="Without `turn`, and its table is given as `state`.")
    standings: dict[str, float] = Field(description="Each side's score, in what the mission is won by.")
    control: SerializeAsAny[Answer] | None = Field(description="The answer of `/api/ask/control`.")


class Snapshot(GameView):
    version: Literal[1] = 1
    time: float = Field(description="The server's clock, in seconds since 1970. Events and the chess clock use it.")
    game_id: str
    paused: bool = Field(description="The camera has moved: `control` is null and `focus` is empty.")
    off_camera: bool = Field(description="The game was opened or imported, and the camera does not follow it yet.")
    focus: list[Answered] = Field(description="What a player is measuring.")
    camera: CameraView
    presence: dict[str, Presence] = Field(description="The models that the camera can't see now.")
    offers: list[OpenOffer]
    offer_groups: list[OfferGroup] = Field(description="The same offers as one question for each unit, in order.")
    moves: list[RecentMove]
    news: list[NewsLine]
    notice: str
    notice_text: Text | None
    snap: SnapProgress = Field(description="Hand-held photographs.")
    primaries: dict[str, str] = Field(description="The name of each side's primary mission card.")
    credit: Credit | None = Field(description="To show with this game, for the data that it uses.")
    setup_undo: SetupChange | None = Field(description="What `POST /api/setup/undo` would take back.")
    size_doubt: SizeDoubt | None = Field(description="The bases contradict the table's size.")


def take_snapshot(
    session: GameSession,
    camera: Camera,
    vision: VisionWorker,
    answers: Answers,
    focus: list[Question],
    snap: SnapProgress,
    setup_undo: SetupChange | None,
) -> Snapshot:
    with session.lock:
        game, game_id, pictures = session.game, session.game_id, session.file.setup_picture_names()
        off_camera, update, paused = session.off_camera, vision.update, vision.paused
    asking = update if game.stage != "over" else None
    answered = [] if paused else [answers.get(game, question) for question in focus]
    view = _camera_view(camera, vision, pictures, off_camera)
    optics = view.optics if game.stage == "setup" else None
    return Snapshot(
        time=time.time(),
        game_id=game_id,
        event=len(game.events),
        state=game.table,
        game=game,
        standings=standings_of(game, answers),
        paused=paused,
        off_camera=off_camera,
        control=None if paused else answers.get(game, CONTROL).answer,
        focus=[each for each in answered if each.answer],
        camera=view,
        presence={m.id: m.presence for m in update.miniatures if m.presence is not Presence.SEEN} if update else {},
        offers=[_offer(offer, asking, game) for offer in asking.offers] if asking else [],
        offer_groups=group_offers(game.table, asking) if asking else [],
        moves=recent_moves(game),
        news=latest_news(game),
        notice=str(session.notice or ""),
        notice_text=session.notice,
        primaries={s.id: name for s in game.table.sides if (name := primary_of(game.table, game.rules, s.id))},
        credit=credit_of(game.scored_table),
        snap=snap,
        setup_undo=setup_undo,
        size_doubt=size_doubt(vision.sightings().values(), optics.table_in) if optics else None,
    )


def _camera_view(camera: Camera, vision: VisionWorker, pictures: list[str], off_camera: bool) -> CameraView:
    if (source := camera.source) is None:
        return CameraView(message=str(camera.problem or ""), message_text=camera.problem)
    status, calibration, update = source.status(), camera.calibration_or_none(), vision.update
    tracking: Tracking = _TRACKING.get(update.camera, "ok") if update else "starting"
    problem = text_of(cause) if (cause := status.message or vision.problem) else None
    return CameraView(
        state=status.state,
        kind=source.kind,
        source_count=camera.source_count,
        name=source.name,
        message=str(problem or ""),
        message_text=problem,
        frame_age_s=status.frame_age_s,
        fps=status.fps,
        size_px=status.size_px,
        optics=Optics.of(calibration) if calibration else None,
        tracking=tracking if calibration and not off_camera else "off",
        doubted=bool(calibration and camera.doubted),
        playback_paused=source.paused,
        busy=bool(update and update.busy),
        pictures=pictures,
    )


def _offer(offer: Offer, update: Update, game: Game) -> OpenOffer:
    arrivals = [m for m in update.miniatures if offer.kind is OfferKind.ARRIVED and m.id == offer.miniature_id]
    return OpenOffer(
        id=offer.id,
        kind=offer.kind,
        model=offer.miniature_id,
        terrain=offer.piece_id,
        likely=offer.likely_id,
        found=Miniature.model_validate(newcomer(arrivals[0], game)) if arrivals else None,
        outline=offer.outline_in,
    )
