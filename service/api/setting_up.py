"""Before the game: rules, the table's size, Undo, and a labelled sample."""

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from rules_core import RuleSet, Table, load_rules
from rules_core.game import Game
from rules_core.text import Text, say
from service.access import Role, player_only
from service.api.common import FILE_BODY, Body, CallersRole, Running, Upload, attachment, gives
from service.errors import ConflictError, ForbiddenError, ServiceError
from service.files import decode_text
from service.live.game_session import Actions
from service.live.jpegs import warped_to
from service.live.runtime import Runtime
from service.setup.layout import laid_out, with_scoring_of
from vision.samples import sample_zip

router = APIRouter(prefix="/api", tags=["set-up"])

LARGEST_RULES_BYTES = 1_000_000
_UPLOADED_RULES = "club.toml"
_SIZE_CHOSEN = "size_chosen"


class RulesChoice(Body):
    rules: str = Field(max_length=200, description="A name from `/api/rules`. `A+B` is A with the terrain rules of B.")
    mission: str | None = Field(default=None, max_length=200)
    keep_scoring: bool = Field(default=False, description="Keep the players' own scoring, if the mission is the same.")


class UndoChoice(Body):
    id: int = Field(description="That of the snapshot's `setup_undo`.")


class Undone(BaseModel):
    news: list[Text]


class TableSize(Body):
    width: float
    depth: float


def _play_by(runtime: Runtime, chosen: RuleSet, keep_scoring: bool = False) -> None:
    def plan(game: Game) -> Actions:
        rules, state = with_scoring_of(chosen, game.rules) if keep_scoring else chosen, game.table
        # A table that nobody has sized or put anything on takes the size that the rules are written for.
        in_use = state.terrain or any(model.on_table for model in state.models)
        is_free = not (in_use or runtime.camera.calibration_or_none() or runtime.session.file.note(_SIZE_CHOSEN))
        width, depth = rules.table.sizes[0]
        fits = (state.table.width, state.table.depth) in rules.table.sizes
        layout = laid_out(game, rules, Table(width=width, depth=depth) if is_free and not fits else None)
        return layout, {"type": "settings", "rules": rules}

    runtime.session.change(plan)


@router.post("/setup/undo")
def undo_setup(choice: UndoChoice, runtime: Running, role: CallersRole) -> Undone:
    """Take back the last change of camera, calibration, set-up picture, or saved layout or army."""
    if role is not Role.OPERATOR and (newest := runtime.setup_undo.newest()) and newest.operator_only:
        raise ForbiddenError("Only the operator may undo that.", "Seul l'opérateur peut annuler cela.")
    return Undone(news=[runtime.setup_undo.undo(choice.id)])


@router.put("/game/rules", status_code=204)
def choose_rules(choice: RulesChoice, runtime: Running) -> None:
    """Choose a rule set and mission, and lay out its zones and objectives unless the players have placed their own."""
    _play_by(runtime, load_rules(choice.rules, choice.mission), choice.keep_scoring)


@router.put("/game/rules/file", status_code=204, openapi_extra=FILE_BODY)
def upload_rules(toml: Upload, runtime: Running, mission: str | None = None) -> None:
    """Play by a club's own TOML file, which may extend one of ours. The game keeps its own copy."""
    if len(toml) > LARGEST_RULES_BYTES:
        raise ServiceError(
            "the rules file is too large: the limit is {most} MB",
            "le fichier de règles est trop lourd : la limite est de {most} Mo",
            most=LARGEST_RULES_BYTES // 10**6,
        )

    def read(name: str) -> str:
        if name != _UPLOADED_RULES:
            raise ServiceError(
                "an uploaded file can only extend a built-in rule set, not {name!r}",
                "un fichier envoyé ne peut hériter que d'un jeu de règles intégré, et non de « {name} »",
                name=name,
            )
        return decode_text(toml, say("the rules file", "le fichier de règles"))

    _play_by(runtime, load_rules(_UPLOADED_RULES, mission, read=read))


@router.post("/game/mission-layout", status_code=204)
def lay_out_mission(runtime: Running, replace: bool = False) -> None:
    """Give the table the mission's zones and objectives. With `replace`, also where the players placed their own."""
    runtime.session.change(lambda game: [laid_out(game, game.rules, replace=replace)])


@router.put("/game/table", status_code=204)
def resize_table(size: TableSize, runtime: Running) -> None:
    """Set the table's size, in a game without a calibrated camera. All that is on it is carried along."""
    if runtime.camera.calibration_or_none():
        raise ConflictError(
            "the table's size comes from the calibration: calibrate again to change it",
            "la taille de la table vient de l'étalonnage : étalonnez à nouveau pour la changer",
        )
    with runtime.session.lock:
        runtime.session.fit_table((size.width, size.depth), by_camera=False)
        runtime.session.file.save_note(_SIZE_CHOSEN, True)


@router.get("/sample.zip", dependencies=[Depends(player_only)], **gives("application/zip"))
def labelled_sample(runtime: Running) -> Response:
    """The current frame with the models as the players have corrected them, to fine-tune the detector on."""
    calibration, snapshot = runtime.calibration(), runtime.snapshot()
    if snapshot.off_camera:
        raise ConflictError(
            "the camera is not following this saved game, so its models may not be in the picture",
            "la caméra ne suit pas cette partie enregistrée : ses figurines ne sont peut-être pas dans l'image",
        )
    if snapshot.paused or snapshot.camera.busy:
        raise ConflictError(
            "the table is not still: take the sample when the hands have left it",
            "la table n'est pas immobile : prenez l'échantillon quand les mains l'ont quittée",
        )
    stored = runtime.session.setup_pictures()
    reference = warped_to(calibration, stored.get("terrain") or stored.get("empty"))
    models = [
        model.model_dump(exclude_none=True) | {"presence": snapshot.presence.get(model.id, "seen")}
        for model in snapshot.state.models
        if model.on_table
    ]
    data = sample_zip(runtime.camera.frame().picture, calibration, models, reference)
    return attachment(data, "application/zip", f"sample-{snapshot.game_id}-{snapshot.event}.zip")
