"""What the camera gave each model and what the players did, read from the game's record."""

from collections.abc import Iterator
from typing import Any

from rules_core.game import Game


def camera_bases(game: Game) -> dict[str, dict[str, Any]]:
    """The last base that the camera gave each model."""
    return {
        given["id"]: {"base_mm": given["base_mm"], "base_shape": given.get("base_shape")}
        for given, by_players in _model_edits(game)
        if given.get("base_mm") and not by_players
    }


def sized_by_camera(game: Game) -> set[str]:
    """The models whose base or hull was last given by the camera, and not by a player or a list."""
    sized_by_players = {
        given["id"]: by_players
        for given, by_players in _model_edits(game)
        # The camera also repeats a hull that the players drew, as it follows the model.
        if given.get("base_mm") or (given.get("hull") and (by_players or "keywords" in given))
    }
    return {name for name, by_players in sized_by_players.items() if not by_players}


def unclaimed(game: Game) -> set[str]:
    """The models that the camera found, and that no player has changed."""
    touched = {given["id"] for given, by_players in _model_edits(game) if by_players}
    return {model.id for model in game.table.models} & sized_by_camera(game) - touched


def _model_edits(game: Game) -> Iterator[tuple[dict[str, Any], bool]]:
    """What each edit that stands gave a model, and whether the players made it. Oldest first."""
    undone = {event.undoes for event in game.events}
    for event in game.events:
        if event.kind == "edit" and event.number not in undone:
            yield from ((given, event.by_players) for given in event.action.get("models", ()))
