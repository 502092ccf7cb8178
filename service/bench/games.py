"""How often the players would correct the tracker in whole games."""

from collections.abc import Iterator
from dataclasses import asdict

from models.sim import Battle
from service.bench import Progress, Report
from service.bench.replay import filmed
from service.bench.scoring import Score

USUAL_S = 810
FIRST_GAME_SEED = 1000  # no threshold was fitted on a game with a seed this high
TURN_S, TURNS_A_GAME = 45.0, 6


def battles_lasting(
    seconds: float, per_side: int = 50, table_in: tuple[float, float] = (60, 44), untidy_too: bool = False
) -> list[Battle]:
    turns = max(1, round(seconds / TURN_S))
    lengths = [min(TURNS_A_GAME, turns - played) for played in range(0, turns, TURNS_A_GAME)]
    return [
        Battle(FIRST_GAME_SEED + index, per_side, table_in, length, untidy=untidy_too and index % 2 == 1)
        for index, length in enumerate(lengths)
    ]


def measure(seconds: float, progress: Progress) -> Report:
    """Filmed 100-model battles, through the network. The players confirm the deployment and then answer nothing."""
    battles = battles_lasting(seconds)
    total, played_s, whole_s = Score(), 0.0, sum(battle.duration_s for battle in battles)

    def on_frame(t_s: float) -> None:
        progress((played_s + t_s) / whole_s)

    for battle in battles:
        total, played_s = total + filmed(battle, on_frame), played_s + battle.duration_s
    return tally(total, sum(battle.turns for battle in battles)) | {"games": len(battles)}


def tally(score: Score, turns: int) -> Report:
    return asdict(score) | {"turns": turns, "corrections_a_turn": score.corrections / turns}


def corrections_in_words(report: Report) -> str:
    counts = "{missed} missed, {ghosts} ghosts, {wrong_unit} in the wrong unit".format(**report)
    share = report["in_place"] / max(report["expected"], 1)
    return (
        "{corrections_a_turn:.2f} corrections a turn over {turns} turns".format(**report)
        + f" ({counts}); {share:.1%} in place"
    )


def in_words(report: Report) -> Iterator[str]:
    yield f"Whole games of 100 miniatures: {corrections_in_words(report)}"
