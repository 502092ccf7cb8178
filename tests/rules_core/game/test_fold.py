"""Undo, replay and the stored form of a game."""

import contextlib
import functools
import json
import random
from pathlib import Path

import pytest

from rules_core import RulesError
from rules_core.game import apply, replay
from rules_core.game.wording import Narrator
from tests.rules_core.build import TENTH, THOR, model, piece, rules
from tests.rules_core.game.players import EVERY_MISSION, Players


def same(game):
    """Time that has passed stays spent."""
    return game.model_dump(exclude={"undoable": True, "clock": {"used_s", "since"}})


def any_action(dice, game):
    """Anything that a player might tap, sensible or not."""
    table = game.table
    name = dice.choice([m.id for m in table.models] or ["a1"])
    marker = dice.choice(table.objectives) if table.objectives else None
    x, y = (marker.x + dice.choice([0, 0.5, 3.5, 4.29]), marker.y) if marker else (24, 10)
    if game.prompts and dice.random() < 0.6:
        prompt = dice.choice(game.prompts)
        if dice.random() < 0.15:
            return "dismiss", {"prompt": prompt.id}
        if prompt.dice:
            return "answer", {
                "prompt": prompt.id,
                "roll": dice.randint(prompt.dice.count, prompt.dice.count * prompt.dice.sides),
            }
        return "answer", {"prompt": prompt.id, "choice": dice.choice(prompt.choices).id}
    return dice.choice(
        [
            *[("next", {})] * 12,
            *[("move", {"models": [{"id": name, "x": x, "y": y}]})] * 3,
            (
                "status",
                {
                    "models": [name],
                    "status": dice.choice(["dead", "active", "stunned", "reserve", "fleeing"]),
                    "cause": "shot",
                },
            ),
            ("status", {"models": [name], "status": "embarked", "inside": "t1"}),
            ("mark", {"models": [name], "marker": dice.choice(["flames", "hidden", "battle-shocked"])}),
            ("carry", {"model": name, "objective": marker and marker.id}),
            ("objective", {"objective": marker.id if marker else "o1", "destroyed": True}),
            ("terrain", {"change": dice.choice(["wreck", "crater"]), "terrain": "t1", "x": x, "y": y}),
            ("edit", {"remove": [name]}),
            ("edit", {"models": [model(dice.choice(["a7", "b7", "c7"]), x, y, sigma=0.03)]}),
            ("edit", {"objectives": table.objectives[:0:-1], "sides": table.sides[: dice.randint(0, 2)]}),
            ("points", {"side": "a", "amount": 3}),
        ]
    )


def play_at_random(book, seed, actions):
    dice = random.Random(seed)
    models = [
        model(f"{side}{i}", 3 + 2 * i, y, sigma=0.03, points=150) for side, y in (("a", 3), ("b", 20)) for i in range(3)
    ]
    players = Players(book, *models, terrain=[piece("building", 14, 1, 18, 5)], first=None)
    history = [players.game]
    for _ in range(actions):
        action, details = any_action(dice, players.game)
        with contextlib.suppress(RulesError):
            history.append(players.do(action, **details))
    return players, history


@pytest.mark.parametrize(("name", "mission"), EVERY_MISSION)
def test_any_game_replays_and_undoes_step_by_step(name, mission):
    players, history = play_at_random(rules(name, mission), f"{name} {mission}", 60)
    assert len(history) > 20
    stored = [event.model_dump_json() for event in players.game.events]
    assert replay(stored) == players.game
    assert functools.reduce(apply, stored[2:], history[0]) == players.game
    narrator = Narrator(players.game)
    assert all(narrator.lines(event) for event in players.game.events[1:])
    for earlier in reversed(history[:-1]):
        assert same(players.do("undo")) == same(earlier)


def test_undo_is_an_event_and_passes_over_what_the_camera_saw():
    players = Players(TENTH, model("a1", 5, 5), model("b1", 5, 40))
    scored = players.do("points", side="a", amount=5).undoable
    players.do("move", models=[{"id": "a1", "x": 6, "y": 6}], camera=True)
    game = players.do("undo", event=scored)
    assert (players.points()["a"], players.model("a1").x, len(game.events), game.events[-1].undoes) == (0, 6, 5, scored)
    with pytest.raises(RulesError, match="no longer the last action"):
        players.do("undo", event=scored)
    assert players.do("undo").stage == "setup"
    with pytest.raises(RulesError, match="nothing to undo"):
        players.do("undo")


def test_playing_changes_nothing_in_place():
    players = Players(THOR, model("a1", 5, 5), model("b1", 5, 40))
    before, written = players.game, players.game.model_dump_json()
    players.move("a1", 5, 15)
    players.play_to_end()
    assert before.model_dump_json() == written
    assert replay(players.game.events[:2]) == before


def stored_game():
    return [json.loads(line) for line in Path(__file__).with_name("version-1.jsonl").read_text("utf-8").splitlines()]


def test_a_game_stored_by_version_1_still_opens_and_plays_on():
    players = Players(THOR, begin=False)
    players.game = replay(stored_game())
    assert (players.game.round, players.points(), players.asked) == (2, {"a": 5, "b": 0}, ["score"])
    assert players.play_to_end().winner == "a"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda events: [], "at least the event that started it"),
        (lambda events: [events[0], {**events[1], "version": 3}], "version 3 events, and this Tapeless reads up to 2"),
        (lambda events: [events[0], *events[2:]], "number 3 is where 2 should be"),
        (lambda events: [events[0], "{"], "not JSON"),
        (lambda events: [{**events[0], "changes": []}], "the stored game: rules is missing"),
        (
            lambda events: [events[0], {**events[1], "changes": [{"path": ["x", "y"]}]}],
            "event 2 of the game is damaged",
        ),
    ],
)
def test_a_newer_or_damaged_game_is_refused(damage, message):
    with pytest.raises(RulesError, match=message):
        replay(damage(stored_game()))
