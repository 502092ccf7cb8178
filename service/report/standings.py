"""How the sides stood after each round."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules_core import RulesError, result
from rules_core.game import Game
from rules_core.text import Text, say
from service.report.chapters import Chapter

# By what wins the mission.
_OWN_MEASURES = {
    "losses": say("Enemy points removed", "Points adverses retirés"),
    "carriers": say("Artefacts carried", "Artefacts portés"),
    "device": say("Device held", "Dispositif tenu"),
    "survival": say("Models on the table", "Figurines sur la table"),
    "destruction": say("Objectives destroyed or saved", "Objectifs détruits ou sauvés"),
}


@dataclass(frozen=True)
class Measure:
    title: Text
    by_side: dict[str, list[float]]
    """A value for each chapter."""


def measures_of(game: Game, chapters: Sequence[Chapter]) -> list[Measure]:
    """Those that this game has. The first is the one that it is won by."""
    sides = game.table.side_ids
    awards = [award for award in game.awards if award.kind == "victory"]
    points = Measure(
        say("Victory points", "Points de victoire"),
        {s: [sum(a.amount for a in awards if a.side == s and a.round <= c.round) for c in chapters] for s in sides},
    )
    held = Measure(
        say("Objectives held", "Objectifs tenus"),
        {s: [sum(holding.holder == s for holding in c.holdings.values()) for c in chapters] for s in sides},
    )
    left = Measure(
        say("Models left", "Figurines restantes"),
        {s: [sum(m.side == s and m.status != "dead" for m in c.table.models) for c in chapters] for s in sides},
    )
    won_by = game.rules.mission.victory.by
    measures = [points] * bool(awards or won_by == "points") + [held] * any(c.holdings for c in chapters) + [left]
    if won_by in _OWN_MEASURES and (own := _own_measure(game, chapters, _OWN_MEASURES[won_by])):
        return [own, *measures]
    return sorted(measures, key=lambda measure: measure is not (points if won_by == "points" else held))


def _own_measure(game: Game, chapters: Sequence[Chapter], title: Text) -> Measure | None:
    try:
        scores = [result(chapter.table, game.rules).scores for chapter in chapters]
    except RulesError:
        return None
    return Measure(title, {side: [found.get(side, 0) for found in scores] for side in game.table.side_ids})
