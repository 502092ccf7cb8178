"""A game as the hall is told it."""

from typing import Any

from rules_core.game import Game
from service.hall.topics import Contender, GameResult
from service.live.measuring import Answers
from service.live.snapshot import standings_of


def scoresheet_of(game: Game, answers: Answers) -> dict[str, Any]:
    """The fields of a `Scoresheet`."""
    scores = standings_of(game, answers)
    sides = [Contender(id=side.id, name=side.label, faction=side.faction or "") for side in game.table.sides]
    return {
        "sides": sides,
        "scores": {side.id: scores.get(side.id, 0) for side in sides},
        "winner": game.result.winner if game.result else None,
    }


def result_of(game: Game, answers: Answers) -> GameResult | None:
    """None for a game that has never ended."""
    stages = [(change.after, event.at) for event in game.events if (change := event.change_to("stage"))]
    begun, ended = ([at for stage, at in stages if stage == wanted] for wanted in ("playing", "over"))
    if not (begun and ended):
        return None
    # Not the game's id, which changes when it is imported, and is shared by laptops copied from one.
    key = f"{game.events[0].at:.6f}-{begun[0]:.6f}"
    sheet = scoresheet_of(game, answers)
    return GameResult(game=key, event=len(game.events), begun_at=begun[0], finished_at=ended[-1], **sheet)
