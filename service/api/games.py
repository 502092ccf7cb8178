"""Saved games: listing, starting, opening, and taking one elsewhere."""

import datetime

from fastapi import APIRouter, Response

from service.api.common import FILE_BODY, Body, Running, Upload, attachment, gives
from service.locales import Language, LengthUnit
from service.report import battle_report
from service.storage.exports import exported, imported
from service.storage.shelves import GameSummary

router = APIRouter(prefix="/api", tags=["saved games"])


class SavedGame(GameSummary):
    """A file that was copied into the folder has only its id until it has been opened."""

    id: str


class NewGame(Body):
    keep_terrain: bool = False


@router.get("/games")
def saved_games(runtime: Running) -> list[SavedGame]:
    """Newest first, the current one included."""
    library, session = runtime.library, runtime.session
    return [
        SavedGame(**(session.summary() if name == session.game_id else library.get("games", name) or {}) | {"id": name})
        for name in library.game_ids()
    ]


@router.post("/games", status_code=204)
def new_game(wanted: NewGame, runtime: Running) -> None:
    """Start a new game with the same rules. The current one stays saved."""
    runtime.new_game(wanted.keep_terrain)


@router.post("/games/import", status_code=204, openapi_extra=FILE_BODY)
def import_game(file: Upload, runtime: Running) -> None:
    """Save an exported game as a new one, and open it off camera."""
    runtime.session.adopt(imported(file), imported=True)


@router.post("/games/{game_id}/open", status_code=204)
def open_game(game_id: str, runtime: Running) -> None:
    """Open a saved game off camera: the camera leaves it alone until it is told to follow it."""
    runtime.session.open(game_id)


@router.post("/games/{game_id}/follow", status_code=204)
def follow_game(game_id: str, runtime: Running) -> None:
    """Say that the camera is looking at the open game's table, when the snapshot's `off_camera` asks."""
    runtime.follow_game(game_id)


@router.get("/game/export", **gives("application/json"))
def export_game(runtime: Running) -> Response:
    """Every event of the game, without its pictures."""
    return attachment(exported(runtime.session.game), "application/json", f"tapeless-{runtime.session.game_id}.json")


@router.get("/game/report", **gives("text/html"))
def report(runtime: Running, language: Language = "en", unit: LengthUnit = "in") -> Response:
    """A battle report in one HTML file."""
    events = runtime.session.game.events
    try:
        played_on = datetime.date.fromtimestamp(events[0].at)
    except (OverflowError, OSError, ValueError):  # an imported game may say any time
        played_on = None
    page = battle_report(events, language=language, length_unit=unit, played_on=played_on)
    return attachment(page, "text/html", f"battle-report-{runtime.session.game_id}.html")
