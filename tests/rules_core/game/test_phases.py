"""What the official games do as their phases and rounds go by, and the markers that say what a unit has done."""

import pytest

from rules_core import charge, control, cover
from tests.rules_core.build import ELEVENTH, KILL_TEAM, SIGMAR, TENTH, THOR, model, objective, piece, squad
from tests.rules_core.game.players import Players


def in_phase(phase, book, *models, **more):
    players = Players(book, *models, **more)
    players.play_until(lambda game: game.phase == phase)
    return players


def marked(players, marker):
    return [each.id for each in players.game.table.models if marker in each.markers]


def shocked(players):
    return [each.id for each in players.game.table.models if each.battle_shocked]


def test_a_failed_shock_test_loses_the_objective_until_the_next_command_phase():
    players = Players(TENTH, *squad(3, dead=2, leadership=7), model("b1", 40, 40), objectives=[objective(12, 12)])
    assert (players.prompt("battle-shock").models, players.points("command")["a"]) == (("a2",), 1)
    players.answer("battle-shock", 7)
    players.play_to_prompt("battle-shock")
    players.answer("battle-shock", 6)
    assert (players.game.round, shocked(players)) == (2, ["a2"])
    assert control(players.game.table, TENTH).control == {"o1": None}
    players.play_until(lambda game: game.side == "b")
    assert (shocked(players), players.points()["a"], players.asked) == (["a2"], 0, [])
    players.play_to_prompt("battle-shock")
    assert (players.game.round, shocked(players)) == (3, [])


def test_in_the_11th_shock_lasts_until_a_test_is_passed():
    players = Players(ELEVENTH, *squad(2, battle_shocked=True), model("b1", 40, 40))
    assert players.prompt("battle-shock").dice is None
    players.dismiss("battle-shock")
    players.play_to_prompt("battle-shock")
    assert shocked(players) == ["a0", "a1"]
    players.answer("battle-shock", "passed")
    assert shocked(players) == []


def test_the_side_without_the_initiative_gains_more_after_the_first_round():
    players = Players(KILL_TEAM, model("a1", 5, 2), model("b1", 5, 20))
    assert players.points("command") == {"a": 1, "b": 1}
    players.play_to_prompt("initiative")
    players.answer("initiative", "b")
    assert players.points("command") == {"a": 3, "b": 2}


def test_a_prompt_that_the_game_cannot_skip_is_dismissed_as_its_first_choice():
    players = Players(KILL_TEAM, model("a1", 5, 2), model("a2", 9, 2), model("b1", 5, 20), first=None)
    assert players.dismiss("initiative").order == ("a", "b")
    assert players.dismiss("activation").active == ("a1",)


def test_the_initiative_may_give_a_double_turn():
    players = Players(SIGMAR, model("a1", 5, 2), model("b1", 5, 40))
    players.play_to_prompt("initiative")
    assert (players.answer("initiative", "b").round, players.game.side) == (2, "b")
    assert players.play_until(lambda game: game.side == "a").round == 2


def test_an_objective_that_is_taken_stays_held_and_changes_hands_only_as_a_turn_ends():
    players = in_phase("movement", SIGMAR, model("a1", 30, 20), model("b1", 30, 29), objectives=[objective(30, 22)])
    assert players.objective("o1").secured_by == "a"
    players.move("a1", 30, 14)
    players.play_until(lambda game: game.side == "b" and game.phase == "movement")
    assert players.points()["a"] == 2
    players.move("b1", 30, 24)
    players.do("next")
    assert players.objective("o1").secured_by == "a"
    players.play_until(lambda game: game.round == 2)
    assert (players.objective("o1").secured_by, players.points()["b"]) == ("b", 2)


def test_reserves_that_never_came_are_lost_with_their_passengers():
    truck = model("a8", 1, 1, status="reserve", capacity=5, keywords=["vehicle"])
    others = model("a7", 1, 1, status="embarked", inside="a8"), model("a9", 1, 1, status="reserve")
    players = Players(ELEVENTH, *squad(1), truck, *others, model("b1", 40, 40))
    players.play_until(lambda game: game.round == 3)
    assert "last chance" in players.prompt("notice").text.en
    assert (players.play_to_prompt("overdue").models, players.game.round) == (("a8",), 3)
    players.answer("overdue", "destroyed")
    players.answer("overdue", "waits")
    assert [players.model(name).status for name in ("a7", "a8", "a9")] == ["dead", "dead", "reserve"]
    assert (players.game.round, "wreck" in players.asked) == (4, False)


@pytest.mark.parametrize("seen_first", [False, True])
def test_standing_up_slows_a_model_for_that_turn(seen_first):
    players = Players(THOR, model("a1", 10, 5, status="knocked_down"), model("b1", 10, 40))
    if seen_first:
        players.do("edit", models=[{"id": "a1", "status": "active"}], camera=True)
    players.answer("recover", "yes")
    assert (players.move("a1", 10, 9).moved["a1"].allowed, players.asked) == (3, ["too-far"])
    players.play_until(lambda game: game.side == "b")
    assert marked(players, "stood-up") == []


def test_a_long_move_is_an_advance_for_the_whole_unit_until_it_is_taken_back():
    players = in_phase("movement", TENTH, *squad(2), model("b1", 10, 25))
    players.move("a0", 10, 16)
    assert marked(players, "advanced") == []
    players.move("a1", 11.2, 18)
    assert (marked(players, "advanced"), players.asked) == (["a0", "a1"], [])
    players.move("a1", 11.2, 16)
    assert marked(players, "advanced") == []
    players.move("a1", 11.2, 23)
    players.answer("too-far", "put-back")
    assert marked(players, "advanced") == []

    players.move("a1", 11.2, 18)
    players.play_until(lambda game: game.phase == "charge")
    assert charge(players.game.table, TENTH, "u", "b1").roll is None
    players.move("a1", 10, 23.5)
    assert [reason.en for reason in players.prompt("too-far").reasons] == ["No charge for a1: Advanced."]
    players.play_until(lambda game: game.side == "b")
    assert marked(players, "advanced") == []


def test_what_a_player_declares_stands_however_the_unit_moves():
    players = in_phase("movement", TENTH, *squad(2), model("b1", 10, 40), units=[{"id": "u", "name": "Boyz"}])
    assert players.do("mark", models=["a0"], marker="advanced").events[-1].news[0].en == "Boyz: Advanced."
    players.move("a0", 10, 18)
    players.move("a0", 10, 12)
    assert marked(players, "advanced") == ["a0", "a1"]

    players.do("mark", models=["a1"], marker="advanced", on=False)
    players.move("a0", 10, 18)
    players.do("mark", models=["a1"], marker="advanced", on=False)
    players.move("a1", 11.2, 18)
    assert marked(players, "advanced") == []


def test_leaving_a_fight_is_a_fall_back_and_a_nudge_is_nothing():
    players = in_phase("movement", TENTH, *squad(2), model("b1", 10, 11.5))
    players.move("a0", 10.1, 10.1)
    assert (marked(players, "fell-back"), players.asked) == ([], [])
    players.move("a0", 9, 10.5)
    assert [reason.en for reason in players.prompt("too-far").reasons] == ["a0 may not end engaged."]
    players.move("a0", 10, 5)
    assert (marked(players, "fell-back"), players.asked) == (["a0", "a1"], [])
    assert players.move("a1", 11.2, 3).moved["a1"].too_far


def test_only_a_sure_fault_is_raised_when_a_move_ends_at_the_edge_of_engagement():
    players = in_phase("movement", TENTH, model("a1", 10, 10), model("b1", 10, 16, sigma=0.05))
    players.move("a1", 10, 14.02)
    assert players.asked == []
    players.move("a1", 10, 14.5)
    assert players.asked == ["too-far"]


def test_an_operative_that_ends_in_a_fight_has_charged():
    players = Players(KILL_TEAM, model("a1", 5, 2, markers=["conceal"]), model("b1", 5, 11))
    assert players.move("a1", 5, 9.5).moved["a1"].allowed == 8
    assert [reason.en for reason in players.prompt("too-far").reasons] == ["No charge for a1: Conceal order."]
    players.do("mark", models=["a1"], marker="conceal", on=False)
    players.move("a1", 5, 9.6)
    assert players.asked == []


def test_both_sides_pile_in_and_consolidate():
    players = in_phase("fight", TENTH, model("a1", 10, 10), model("b1", 20, 10))
    assert [players.move("b1", x, 10).moved["b1"].allowed for x in (17, 15)] == [3, 6]
    assert (players.asked, players.move("a1", 10, 17).moved["a1"].too_far) == ([], True)


def test_a_transport_scouts_for_its_passengers_and_keeps_clear_of_the_enemy():
    truck = model("a8", 10, 10, capacity=5, keywords=["vehicle", "dedicated-transport"])
    riders = [{**each, "status": "embarked", "inside": "a8"} for each in squad(2, scouts=6)]
    players = Players(TENTH, truck, *riders, model("b1", 10, 25))
    assert (players.move("a8", 10, 14).moved["a8"].allowed, players.asked) == (6, [])
    players.move("a8", 10, 16)
    assert "inside 9" in players.prompt("too-far").reasons[0].en


def test_a_hidden_unit_that_shoots_is_seen_through_the_enemy_s_turn():
    models = *squad(2), model("a5", 14, 12), model("a6", 30, 5), model("b1", 10, 40)
    players = in_phase("shooting", ELEVENTH, *models, terrain=[piece("wood", 8, 8, 16, 14)])

    def is_seen():
        return cover(players.game.table, ELEVENTH, "b1", "a0").visible

    assert ([choice.id for choice in players.prompt("shot").choices[:-1]], is_seen()) == (["u", "a5"], False)
    players.answer("shot", "u")
    assert [choice.id for choice in players.prompt("shot").choices[:-1]] == ["a5"]
    players.play_until(lambda game: game.side == "b" and game.phase == "shooting")
    assert (marked(players, "shot"), is_seen()) == (["a0", "a1"], True)
    players.play_until(lambda game: game.round == 2)
    assert not is_seen()


def test_shock_marked_by_hand_ends_only_if_it_was_said_to_lapse():
    players = Players(TENTH, model("a1", 5, 5), model("b1", 40, 40), model("b2", 40, 20))
    players.do("mark", models=["b1"], marker="battle-shocked")
    players.do("mark", models=["b2"], marker="battle-shocked", lapses=True)
    players.play_until(lambda game: game.side == "b")
    assert shocked(players) == ["b1"]
