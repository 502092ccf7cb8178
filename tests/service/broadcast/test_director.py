import pytest

from rules_core.game import play
from service.broadcast.director import PATIENCE_S, Director
from service.broadcast.overlay import FULL_HD
from service.broadcast.programme import Cues
from service.broadcast.settings import OverlaySettings
from service.drawing.svg import svg_image
from service.live.measuring import Answers
from tests.service.broadcast.staging import TO_THE_OBJECTIVE, begun, on_air, played_until


@pytest.fixture(scope="module")
def game():
    return played_until(begun(), lambda game: game.phase == "movement")


def plain(text):
    return text.en.replace("\u00a0", " ")


def test_control_does_not_flicker_under_a_hand_but_a_resting_arm_does_not_freeze_it(game):
    director, taken = Director("g", Answers()), play(game, TO_THE_OBJECTIVE, at=0)

    def holder(game, now, busy=True):
        return on_air(game, now, director, busy=busy).zones[0].holder

    assert [holder(game, 0), holder(taken, 1), holder(game, 2), holder(taken, 3)] == [None] * 4
    assert holder(taken, 3 + PATIENCE_S - 0.1) is None
    assert holder(taken, 3 + PATIENCE_S) == "a"
    assert holder(game, 7, busy=False) is None
    captures = [line.text.en for line in on_air(game, 7, director).ticker if line.kind == "objective"]
    assert captures == ["North takes objective 1"]


def test_a_model_fades_only_after_being_out_of_sight_for_a_while(game):
    director = Director("g", Answers())
    moments = [(0, ["a1"]), (2, []), (3, ["a1"]), (5, ["a1", "a2"]), (3 + PATIENCE_S, ["a1", "a2"]), (7, [])]
    assert [on_air(game, now, director, unseen=ids).faded for now, ids in moments] == [(), (), (), (), ("a1",), ()]


def test_a_measurement_says_the_gap_and_the_odds_and_its_plate_is_clear_of_the_line(game):
    both = {"a": "a1", "b": "b1"}
    measurement = on_air(game, asking=[("distance", both), ("charge", both)]).measurement
    # Centres 10 apart, less two radii. Ending within 1 in needs a 7, which 21 throws of 36 reach.
    assert (plain(measurement.callout.headline), plain(measurement.callout.detail)) == ("8 in", "Charge 7+ · 58%")
    assert measurement.kinds == {"a1": "picked", "b1": "picked"}
    assert measurement.callout.at == (27, 9, 0)
    assert abs(measurement.callout.middle[1] - 9) > 1.5


def test_a_line_to_a_model_upstairs_ends_at_its_height(game):
    game = play(game, {"type": "edit", "models": [{"id": "b1", "z": 3}]}, at=0)
    line = on_air(game, asking=[("distance", {"a": "a1", "b": "b1"})]).measurement.shapes[0]
    assert sorted((round(x), z) for x, _, z in line.points) == [(23, 0), (31, 3)]


def test_an_area_lights_who_is_inside(game):
    measurement = on_air(game, asking=[("area", {"name": "3", "model": "a1"})]).measurement
    assert measurement.kinds == {"a1": "picked", "a2": "lit"}
    assert (measurement.shapes[0].points, measurement.shapes[0].shape.radius) == (((22, 9, 0),), pytest.approx(4))
    assert plain(measurement.callout.detail) == "1 inside"


def test_only_the_longest_move_of_a_squad_is_written_out(game):
    squad = [{"id": "a1", "x": 22, "y": 12}, {"id": "a2", "x": 18, "y": 20.04}]
    first, second = on_air(play(game, {"type": "move", "models": squad}, at=0)).trails
    assert first.callout is None
    assert (plain(second.callout.headline), plain(second.callout.detail)) == ("12.04 in", "moved, of 12 in"), (
        "a move of 6, and an advance"
    )


def test_the_area_round_the_last_mover_is_off_until_it_is_asked_for(game):
    moved = play(game, {"type": "move", "models": [{"id": "a1", "x": 21, "y": 9}]}, at=0)
    assert on_air(moved).area is None
    assert on_air(moved, with_area=True).area.kinds == {"a1": "picked", "a2": "lit"}


def test_the_ticker_names_casualties_and_scores_and_drops_what_is_undone(game):
    game = play(game, {"type": "status", "models": ["b1", "b2", "a2"], "status": "dead"}, at=5)
    game = play(game, {"type": "points", "side": "a", "kind": "victory", "amount": 4, "note": "Raid"}, at=6)
    lines = [(line.kind, line.side, line.text.en) for line in on_air(game).ticker if line.at > 0]
    assert lines == [
        ("casualty", "a", "North loses a model"),
        ("casualty", "b", "South loses 2 × Guard"),
        ("score", "a", "North +4 VP · Raid"),
    ]
    assert on_air(play(game, {"type": "undo"}, at=7)).ticker[-1].kind == "casualty"


def test_the_summary_is_of_the_round_that_has_just_ended(game):
    assert on_air(game).summary is None
    game = play(game, {"type": "points", "side": "b", "kind": "victory", "amount": 3}, at=0)
    game = play(game, {"type": "status", "models": ["a2"], "status": "dead"}, at=0)
    game = played_until(game, lambda game: game.round == 2, at=100)
    summary = on_air(play(game, {"type": "status", "models": ["b1"], "status": "dead"}, at=101)).summary
    rows = {row.title.en: (row.values, row.changes) for row in summary.rows}
    assert (summary.heading.en, summary.until) == ("End of round 1", 112)
    assert rows["Victory points"] == ({"a": 0, "b": 3}, {"a": 0, "b": 3})
    assert rows["Models left"] == ({"a": 1, "b": 2}, {"a": -1, "b": 0})
    final = on_air(play(game, {"type": "end", "winner": "b"}, at=200)).summary
    assert (final.heading.en, final.detail.en, final.until) == ("Game over", "South wins", None)


def test_the_summary_gives_way_when_play_resumes(game):
    director, asking = Director("g", Answers()), [("distance", {"a": "a1", "b": "b1"})]
    on_air(game, 90, director, asking=asking)
    game = played_until(game, lambda game: game.round == 2, at=100)
    assert on_air(game, 101, director, asking=asking).summary.until == 112, "that was asked before the round ended"
    assert on_air(game, 107, director, asking=[("area", {"name": "3", "model": "a1"})]).summary.until == 107
    assert on_air(play(game, TO_THE_OBJECTIVE, at=101), 101).summary.until == 104


def test_a_mission_won_by_objectives_shows_those_as_its_score():
    game = play(begun("tournament"), {"type": "edit", "models": [{"id": "a1", "y": 13, "points": 250}]}, at=0)
    programme = on_air(game)
    assert programme.scores == {"a": 1, "b": 0}
    assert ">HELD<" in svg_image(OverlaySettings().scene(programme, Cues(), FULL_HD, 0).draw(["score"]))


def test_a_capture_leaves_the_ticker_with_its_undo(game):
    director, taken = Director("g", Answers()), play(game, TO_THE_OBJECTIVE, at=0)

    def captures(game, now):
        return [line.text.en for line in on_air(game, now, director).ticker if line.kind == "objective"]

    assert (captures(game, 0), captures(taken, 1)) == ([], ["North takes objective 1"])
    assert captures(play(taken, {"type": "undo"}, at=2), 2) == []


def test_a_summary_on_air_follows_a_correction_its_undo_and_a_new_name(game):
    director = Director("g", Answers())

    def after(action):
        nonlocal game
        game = play(game, action, at=101)
        summary = on_air(game, 101, director).summary
        return summary.detail.en, summary.rows[0].values

    game = played_until(game, lambda game: game.round == 2, at=100)
    assert after({"type": "clock"})[1] == {"a": 0, "b": 0}
    assert after({"type": "points", "side": "b", "amount": 3})[1] == {"a": 0, "b": 3}
    assert after({"type": "undo"})[1] == {"a": 0, "b": 0}
    after({"type": "points", "side": "b", "amount": 3})
    after({"type": "settings", "auto_score": True})
    assert after({"type": "end"}) == ("South wins", {"a": 0, "b": 3})
    assert after({"type": "points", "side": "a", "amount": 4}) == ("North wins", {"a": 4, "b": 3})
    sides = [side.but(name="Zoé") if side.id == "a" else side for side in game.table.sides]
    assert after({"type": "edit", "sides": sides})[0] == "Zoé wins"


@pytest.mark.parametrize(
    ("models", "en", "fr"),
    [
        (["m4"], "A model (North): Battle-shocked", "Une figurine (North)"),
        (["m5", "h1"], "2 × Guard (South): Battle-shocked", "2 × Guard (South)"),
        (["m4", "m5", "h1"], "3 models: Battle-shocked", "3 figurines"),
    ],
)
def test_the_cameras_ids_do_not_go_on_air(game, models, en, fr):
    owners = {"m4": {"side": "a"}, "m5": {"side": "b", "unit": "guard"}, "h1": {"side": "b", "unit": "guard"}}
    found = [{"id": name, "x": 2, "y": 2, "base_mm": [32], **owner} for name, owner in owners.items()]
    game = play(game, {"type": "edit", "models": found}, at=0)
    line = on_air(play(game, {"type": "mark", "models": models, "marker": "battle-shocked"}, at=1)).ticker[-1]
    assert (line.text.en, line.text.fr.partition(" :")[0]) == (en, fr)


def test_a_move_that_waited_for_a_score_is_drawn_and_not_told(game):
    game = played_until(game, lambda game: any(prompt.kind == "score" for prompt in game.prompts))
    game = played_until(play(game, TO_THE_OBJECTIVE, at=0), lambda game: not game.prompts)
    programme = on_air(game)
    assert [trail.model for trail in programme.trails] == ["a1"]
    assert not any("moves" in line.text.en for line in programme.ticker)
