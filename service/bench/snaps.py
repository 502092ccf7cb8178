"""How often the players would correct a game that is followed by one photograph a phase."""

from collections.abc import Iterator

from service.bench import Progress, Report
from service.bench.games import battles_lasting, corrections_in_words, tally
from service.bench.replay import photographed
from service.bench.scoring import Score

USUAL_S = 1080


def measure(seconds: float, progress: Progress) -> Report:
    """50 miniatures on a 48 x 36 in mat. In every other game the players keep no formation."""
    battles, total = battles_lasting(seconds, per_side=25, table_in=(48, 36), untidy_too=True), Score()
    for index, battle in enumerate(battles):
        progress(index / len(battles))
        total += photographed(battle)
    return tally(total, sum(battle.turns for battle in battles))


def in_words(report: Report) -> Iterator[str]:
    yield f"Photographed games of 50 miniatures: {corrections_in_words(report)}"
