"""The standings at the end of the last round, or of the game."""

from itertools import takewhile

from rules_core.game import Event, Game
from rules_core.game.record import events_in_force
from rules_core.questions.result import outcome_text
from rules_core.text import say
from service.broadcast.programme import Summary, SummaryRow
from service.report.chapters import chapters_of
from service.report.standings import measures_of

SUMMARY_SHOWN_S = 12.0


def last_round_end(game: Game) -> Event | None:
    for event in events_in_force(game.events) if game.round > 1 or game.result else ():
        for change in event.changes:
            if (change.path == ("round",) and change.before) or (change.path, change.after) == (("stage",), "over"):
                return event
    return None


def last_correction(game: Game, round_end: Event) -> Event:
    """The newest event that can bear on that round's summary."""
    later = _since(game, round_end)
    return next(
        (event for event in later if game.result or (event.kind in ("points", "edit") and event.by_players)), round_end
    )


def summary_of(game: Game, round_end: Event) -> Summary:
    """The standings as that round left them, and how they changed in it."""
    chapters = chapters_of(game.events if game.result else game.events[: round_end.number], game.rules)
    if game.result:
        heading, detail = say("Game over", "Partie terminée"), outcome_text(game.table, game.result.winner)
    else:
        chapters.pop()  # the round that this event began
        game = _with_corrections(game, round_end, chapters[-1].round)
        heading = say("End of round {n}", "Fin du round {n}", n=chapters[-1].round)
        detail = game.rules.mission.title
    rows = (
        SummaryRow(
            title=measure.title,
            values={side: values[-1] for side, values in measure.by_side.items()},
            changes={} if game.result else {s: v[-1] - v[max(0, len(v) - 2)] for s, v in measure.by_side.items()},
        )
        for measure in measures_of(game, chapters)
    )
    until = None if game.result else round_end.at + SUMMARY_SHOWN_S
    return Summary(heading=heading, detail=detail, rows=tuple(rows), until=until)


def _since(game: Game, round_end: Event) -> list[Event]:
    """Newest first."""
    return list(takewhile(lambda event: event is not round_end, events_in_force(game.events)))


def _with_corrections(game: Game, round_end: Event, round_number: int) -> Game:
    """Points that are changed by hand before the next round's first phase has ended correct the round before."""
    straight_after = takewhile(lambda event: event.kind != "next", reversed(_since(game, round_end)))
    ids = {change.path[-1] for event in straight_after if event.kind == "points" for change in event.changes}
    return game.but(awards=tuple(award.but(round=round_number) if award.id in ids else award for award in game.awards))
