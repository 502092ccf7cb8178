"""Turns, prompts, moves and rulings."""

import pytest
from pytest import approx

from rules_core import RulesError, control
from tests.rules_core.build import (
    CRUSADE,
    FORMATIONS,
    TACTICAL,
    TENTH,
    THOR,
    floor,
    model,
    objective,
    piece,
    rectangle,
    rules,
)
from tests.rules_core.game.players import Players

DOOMSDAY = rules("kill-team-thor", "doomsday")


def duel(book=THOR, *more, a=None, **parts):
    return Players(book, {**model("a1", 10, 5), **(a or {})}, model("b1", 10, 40), *more, **parts)


def test_phases_turns_rounds_and_the_clock():
    players = duel(first="b")
    seen = [(players.game.round, players.game.side, players.game.phase)]
    seen += [(game.round, game.side, game.phase) for game in (players.do("next") for _ in range(8))]
    assert seen[::4] == [(1, "b", "movement"), (1, "a", "movement"), (2, "b", "movement")]
    assert [phase for _, _, phase in seen[:4]] == ["movement", "psychic", "shooting", "assault"]
    assert players.do("clock", running=None).clock.used_s == {"a": 40, "b": 50}


def test_a_second_phone_cannot_do_it_twice():
    players = duel(TENTH, model("a2", 30, 22))
    step = players.game.step
    players.do("next", step=step)
    with pytest.raises(RulesError, match="already moved on"):
        players.do("next", step=step)
    prompt = players.play_to_prompt("score")
    with pytest.raises(RulesError, match="answer or dismiss this first"):
        players.do("next")
    players.do("answer", prompt=prompt.id)
    with pytest.raises(RulesError, match="not open"):
        players.do("answer", prompt=prompt.id)
    assert players.points() == {"a": 5, "b": 0}


def test_a_score_can_be_overridden_dismissed_or_automatic():
    players = duel(TENTH, model("a2", 30, 22))
    players.play_to_prompt("score")
    players.answer("score", "confirm", points={"a": 7})
    players.play_until(lambda game: game.round == 3 and "score" in players.asked)
    players.dismiss("score")
    players.do("settings", auto_score=True)
    while players.game.stage == "playing":
        players.do("next")
    assert (players.points()["a"], players.game.result.winner) == (17, "a")


def test_a_correction_redoes_a_waiting_score_and_the_camera_does_not():
    players = duel(TENTH, model("a2", 30, 22))
    players.play_to_prompt("score")
    players.do("move", models=[{"id": "a2", "x": 30, "y": 28}], camera=True)
    assert players.prompt("score").points == {"a": 5}
    players.do("edit", models=[{"id": "a2", "x": 30, "y": 29}])
    assert (players.asked, players.prompt("score").points) == (["score"], {"a": 0})


def on_the_edge_of_the_centre():
    return duel(TENTH, model("a2", 34, 22, sigma=0.03), objectives=[objective(30, 22, diameter_mm=25.4)])


def test_too_close_asks_for_a_ruling_which_lasts_until_the_model_moves():
    players = on_the_edge_of_the_centre()
    assert players.play_to_prompt("ruling").models == ("a2", "o1")
    players.answer("ruling", "yes")
    players.answer("score")
    players.move("a1", 10, 7)
    players.do("edit", models=[{"id": "a2", "x": 34.01}], camera=True)
    assert (players.points()["a"], control(players.game.table, TENTH).control) == (5, {"o1": "a"})
    players.move("a2", 30, 26)
    assert control(players.game.table, TENTH).control == {"o1": "too_close"}


def test_without_a_ruling_only_what_is_sure_scores():
    players = on_the_edge_of_the_centre()
    players.do("dismiss", prompt=players.play_to_prompt("ruling").id)
    assert players.prompt("score").points == {"a": 0}


def test_a_move_is_measured_by_its_route_from_the_start_of_the_phase():
    players = duel(terrain=[piece("marsh", 0, 6, 48, 8)])
    moved = players.move("a1", 10, 9.4).moved["a1"]
    assert (moved.inches, moved.allowed, moved.too_far) == (approx(6.4, abs=0.001), 6, True)
    assert "6.4\u00a0in of 6\u00a0in" in players.prompt("too-far").reasons[0].en
    assert (players.move("a1", 10, 9).moved["a1"].too_far, players.asked) == (False, [])
    players.move("a1", 10, 20)
    players.answer("too-far", "put-back")
    assert (players.model("a1").y, players.game.moved) == (5, {})


def test_several_prompts_take_one_answer_and_one_undo():
    players = duel()
    players.move("a1", 10, 20)
    players.do("edit", models=[{"id": "a9", "side": "a", "x": 30, "y": 5, "base_mm": [32]}])
    first, second = (prompt.id for prompt in players.move("a9", 30, 20).prompts)
    with pytest.raises(RulesError, match="not open"):
        players.do("answer", prompt=first, also=["0.0"], choice="put-back")
    players.do("answer", prompt=first, also=[second], choice="put-back")
    assert (players.model("a1").y, players.model("a9").y, players.asked) == (5, 5, [])
    players.do("undo")
    assert (players.model("a1").y, players.model("a9").y, players.asked) == (20, 20, ["too-far"] * 2)

    # A corrected place is no move, so there is nothing left to ask about it.
    players.do("edit", models=[{"id": "a9", "y": 8}], camera=True)
    assert players.prompt("too-far").models == ("a1",)
    assert players.asked == ["too-far"]


def test_an_advance_has_its_own_limit_and_a_move_out_of_turn_none():
    players = duel(TENTH)
    players.do("next")
    assert [players.move("a1", 10, y).moved["a1"].allowed for y in (11, 14)] == [6, 12]
    assert (players.move("b1", 30, 40).moved["b1"].allowed, players.asked) == (None, [])


def test_scouts_move_before_the_first_turn():
    players = duel(CRUSADE, model("a2", 20, 5), a={"scouts": 9})
    assert (players.game.round, players.game.phase_title.en) == (0, "Scouts")
    players.move("a1", 10, 14)
    players.move("a2", 20, 7)
    assert [prompt.models for prompt in players.game.prompts] == [("a2",)]
    assert (players.do("next").round, players.asked) == (1, [])


def firing_line(**more):
    players = duel(THOR, *(model(f"b{i}", 8 + 2 * i, 40, **more) for i in range(2, 7)))
    players.play_until(lambda game: game.phase == "shooting")
    return players


def test_nerve_tests_follow_a_shot_once_a_phase():
    players = firing_line()
    players.kill("b1")
    assert [prompt.models for prompt in players.game.prompts] == [("b2",), ("b3",)]
    players.answer("nerve", "failed")
    players.answer("nerve", "passed")
    players.kill("b4")
    assert [prompt.models for prompt in players.game.prompts] == [("b5",), ("b6",)]
    players.play_until(lambda game: game.phase == "assault")
    assert (players.model("b2").markers, players.model("b3").markers) == (("pinned",), ())
    players.kill("b5")
    assert players.asked == []


def test_a_nerve_test_takes_dice_when_leadership_is_known_and_a_leader_inspires():
    players = firing_line(leadership=7)
    players.do("edit", models=[{"id": "b5", "keywords": ["leader"], "leadership": 9}])
    players.kill("b1", cause="pinning")
    with pytest.raises(RulesError, match="a roll from 3 to 18 or a choice of passed, failed"):
        players.answer("nerve", 2)
    players.answer("nerve", 9)
    players.answer("nerve", 10)
    assert ["pinned" in players.model(name).markers for name in ("b2", "b3")] == [False, True]


def test_a_failed_rout_test_loses_the_game():
    players = duel(THOR, model("b2", 30, 40, points=1), model("a2", 30, 5, points=99), model("a3", 40, 5))
    players.kill("b2", "a2")
    assert players.play_to_prompt("rout").side == "b"
    assert players.answer("rout", "failed").result.winner == "a"


def test_fire_burns_and_spreads_and_the_stunned_come_round():
    players = duel(THOR, model("b2", 11, 40), model("b3", 30, 40, status="stunned"))
    players.do("mark", models=["b1"], marker="flames")
    players.play_to_prompt("flames")
    players.answer("flames", "passed")
    players.answer("flames", "failed")
    players.answer("recover", "yes")
    assert (players.model("b1").markers, players.model("b2").markers, players.model("b3").status) == (
        (),
        ("flames",),
        "knocked_down",
    )


def test_hiding_is_lost_when_an_enemy_comes_round_the_wall():
    players = duel(terrain=[piece("wall", 5, 6, 15, 6.5)])
    players.do("mark", models=["a1"], marker="hidden")
    players.move("b1", 10, 30)
    assert players.model("a1").markers == ("hidden",)
    players.move("b1", 40, 5)
    assert players.model("a1").markers == ()


def test_reserves_are_called_for_and_their_arrival_checked():
    players = duel(CRUSADE, model("a2", 10, 33, status="reserve"))
    assert players.play_to_prompt("notice").models == ("a2",)
    assert players.game.round == 2
    players.do("status", models=["a2"], status="active")
    assert players.prompt("notice").reasons[0].en == "a2 is inside 9\u00a0in of b1, by 3\u00a0in."


def test_terrain_changes_in_play():
    houses = [
        piece("building", 20 * i, 20, 20 * i + 6, 26, f"t{i}", floors=[floor(3, 20 * i, 20, 20 * i + 6, 26)])
        for i in (1, 2)
    ]
    players = duel(TACTICAL, terrain=[*houses, piece("wood", 1, 20, 6, 26, "t3")])
    players.do("status", models=["a1"], status="embarked", inside="t1")
    assert not players.model("a1").on_table
    for change, name in ("wreck", "t1"), ("explode", "t2"), ("destroy", "t3"):
        players.do("terrain", change=change, terrain=name)
    terrain = players.do("terrain", change="crater", x=30, y=10, diameter=4).table.terrain
    assert [(t.kind, len(t.floors), t.destroyed) for t in terrain] == [
        ("ruin", 1, False),
        ("ruin", 0, False),
        ("wood", 0, True),
        ("crater", 0, False),
    ]
    assert (players.model("a1").on_table, max(x for x, _ in terrain[3].footprint)) == (True, 32)
    with pytest.raises(RulesError, match="at most 6 in across"):
        players.do("terrain", change="crater", x=30, y=10, diameter=7)


def test_formations_activate_by_role_and_earn_command_points():
    roles = {
        "a1": "troops",
        "a2": "flyer",
        "a3": "transport",
        "a4": "flyer",
        "a5": "flyer",
        "b1": "lord-of-war",
        "b2": "fast-attack",
        "b3": "flyer",
    }
    units = [{"id": name, "role": role} for name, role in roles.items()]
    units[0]["formation"] = units[1]["formation"] = "mixed"
    units[2]["detached"] = True
    models = [model(name, 18 if name[0] == "a" else 88, 16 + 2 * int(name[1])) for name in roles]
    players = Players(FORMATIONS, *models, units=units, sides=[{"id": "a", "players": 2}, {"id": "b"}], first=None)
    players.answer("initiative", "b")
    assert [(prompt.dice.count, prompt.dice.sides) for prompt in players.game.prompts] == [(2, 3), (1, 3)]
    players.answer("command", 5)
    players.answer("command", 1)
    order = [players.game.active, *(players.do("next").active for _ in range(5))]
    assert order == [("b3",), ("a4", "a5"), ("b2",), ("mixed",), ("b1",), ("a3",)]
    players.do("next")
    players.answer("command", 3)
    assert (players.points("command"), players.asked) == ({"a": 5 + 1 + 3, "b": 1}, ["initiative"])
    with pytest.raises(RulesError, match="has only 1 command points"):
        players.do("points", side="b", kind="command", amount=-2)


def test_three_secured_objectives_are_a_flat_10():
    players = Players(FORMATIONS, model("a1", 18, 22), model("a2", 45, 22), model("a3", 72, 22), model("b1", 1, 1))
    players.play_until(lambda game: game.round == 2)
    assert players.points("command") == {"a": 11, "b": 1}


def test_the_players_may_end_it_overrule_the_result_or_play_on():
    assert duel().do("end", winner="b").result.winner == "b"
    players = duel()
    players.do("end")
    overrule = next(choice for choice in players.prompt("result").choices if choice.label.en == "b wins")
    assert players.answer("result", overrule.id).result.winner == "b"
    players.do("undo")
    game = players.dismiss("result")
    assert (game.stage, game.round, game.phase) == ("playing", 1, "movement")
    players.do("end")
    assert (players.answer("result", "play-on").stage, players.asked) == ("playing", [])
    players = duel(TENTH)
    with pytest.raises(RulesError, match="no round left"):
        players.do("dismiss", prompt=players.play_to_prompt("result").id)
    assert (players.game.round, players.asked) == (5, ["result"])
    assert "play-on" not in [choice.id for choice in players.prompt("result").choices]


def test_an_edit_merges_adds_and_takes_references_with_it():
    players = duel(rules("kill-team-thor", "possession"), a={"hull": rectangle(9, 4, 11, 6)})
    players.do("carry", model="a1", objective="o1")
    game = players.do("edit", models=[{"id": "a1", "x": 20}, model("a2", 1, 1)], remove=["b1"], objectives=[])
    assert [m.id for m in game.table.models] == ["a1", "a2"]
    assert (players.model("a1").hull[0], players.model("a1").carrying) == ((19, 4), None)


@pytest.mark.parametrize(
    ("action", "details", "message"),
    [
        ("begin", {}, "already begun"),
        ("jump", {}, "no action 'jump'"),
        ("settings", {"rules": TENTH}, "can't be changed once the game has begun"),
        ("move", {"models": [{"id": "a1", "x": float("inf"), "y": 1}]}, "x must be a finite number"),
        ("move", {"models": [{"id": "zz", "x": 1, "y": 1}]}, "no model 'zz'"),
        ("edit", {"models": [{"id": "new"}]}, "model 'new': x is missing"),
        ("edit", {"models": [{"id": "a1", "carrying": "o9"}]}, "not an objective"),
        ("points", {"side": "c", "amount": 1}, "no side 'c'"),
        ("objective", {"objective": "o1", "secured_by": "a"}, "can't be marked secured"),
    ],
)
def test_a_bad_action_is_refused_with_its_cause(action, details, message):
    with pytest.raises(RulesError, match=message):
        duel(DOOMSDAY).do(action, **details)
