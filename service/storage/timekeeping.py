"""Nobody is charged for the time in which a game was closed, or Tapeless was not running."""

from rules_core.game import Game, play

# A game that was away for longer than this was adjourned, and its clock waits for the players.
ADJOURNED_AFTER_S = 30 * 60
# So a crash costs a clock at most this much.
NOTED_EVERY_S = 5.0


def stopped(game: Game, last_open_at: float | None) -> Game:
    """With its clock stopped when it was last known to be open."""
    if not game.clock.running:
        return game
    return play(game, {"type": "clock", "automatic": True}, at=max(game.events[-1].at, last_open_at or 0))


def resumed(game: Game, last_open_at: float | None, now: float) -> Game:
    """After a restart: the clock runs on from where it was."""
    paused = stopped(game, last_open_at)
    if paused is game or now - paused.events[-1].at > ADJOURNED_AFTER_S:
        return paused
    return play(paused, {"type": "clock", "running": game.clock.running, "automatic": True}, at=now)
