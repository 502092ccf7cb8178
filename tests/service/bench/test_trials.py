"""Each trial runs, on a small table."""

import subprocess
import sys

import pytest

from models.sim import Battle, SimTable
from service.bench import crowd, games, growth, marathon, rehearsal, rules, snaps, ultra_hd


@pytest.mark.parametrize(
    ("trial", "says"), [(ultra_hd, "on two cores"), (crowd, "times what"), (marathon, "Python blocks")]
)
def test_the_trials_of_tracking_check_what_was_tracked(monkeypatch, trial, says):
    for module in (rehearsal, marathon):
        monkeypatch.setattr(module, "SimTable", lambda *_, **__: SimTable(8, (30, 22), (1280, 720), per_side=4))
    monkeypatch.setattr(crowd, "CROWDS", (8, 20))
    text = "\n".join(trial.in_words(trial.measure(1.2, float)))
    assert says in text
    assert "of 8 miniatures in place at the end, 0 in the wrong unit" in text


def skirmish(seed, _per_side, _table_in, turns, untidy):
    return Battle(seed, 6, (30, 22), turns, pace=2, in_view=True, untidy=untidy)


def test_the_games_trial_counts_corrections_through_the_real_network(monkeypatch):
    monkeypatch.setattr(games, "Battle", skirmish)
    report = games.measure(1, float)
    assert report["in_place"] == report["expected"] >= 16
    assert "0.00 corrections a turn over 1 turns" in next(games.in_words(report))


def test_the_snaps_trial_follows_hand_held_photographs_through_the_real_network(monkeypatch):
    monkeypatch.setattr(games, "Battle", skirmish)
    report = snaps.measure(1, float)
    # The detector places one base half an inch out, and scores one in the melee at 0.09.
    assert report["in_place"] >= report["expected"] - 2 >= 16
    assert report["corrections"] <= 2
    assert report["wrong_unit"] == 0


def test_the_rules_are_timed_against_their_baseline(monkeypatch):
    monkeypatch.setattr(rules, "CROWDS", (200,))
    heading, baseline, *jobs = rules.in_words(rules.measure(1, float))
    assert (heading.split()[0], baseline.split()[-1]) == ("200", "1.00")
    assert any(job.startswith("control and coherency") for job in jobs)


@pytest.mark.parametrize(
    ("module", "option"), [("vision.evaluation", "--px-per-inch"), ("service.broadcast.benchmark", "--viewers")]
)
def test_the_released_commands_keep_their_options(module, option):
    assert option in subprocess.check_output([sys.executable, "-m", module, "--help"], text=True)


def test_the_growth_trial_times_each_job_at_two_sizes(monkeypatch):
    monkeypatch.setattr(growth, "CROWDS", (40, 80))
    heading, *jobs = growth.in_words(growth.measure(1, float))
    assert heading.split()[1:3] == ["40", "80"]
    assert [job.split()[0] for job in jobs] == ["baseline:", "reopen", "rewind", "history", "report"]
