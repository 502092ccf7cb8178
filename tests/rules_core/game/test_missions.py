"""Every mission, played from its default set-up to its end."""

import pytest

from rules_core import checks, control, cover, set_up
from rules_core.game import replay
from tests.rules_core.build import ELEVENTH, FORMATIONS, KILL_TEAM, TACTICAL, model, rules, state
from tests.rules_core.game.players import EVERY_MISSION, Players


def thor(mission, *models, **more):
    return Players(rules("kill-team-thor", mission), *models, **more)


@pytest.mark.parametrize(("name", "mission"), EVERY_MISSION)
def test_the_default_set_up_is_legal_on_every_usual_table(name, mission):
    book = rules(name, mission)
    for size in book.table.sizes:
        table = set_up(state(size=size), book)
        assert [problem.reason.en for problem in checks(table, book).problems] == [
            f"{side} has no models on the table." for side in "ab"
        ]
        assert [len(side.zones) > 0 for side in table.sides] == [True, True]
        assert len(table.objectives) == len(book.mission.objectives.at) + len(book.mission.objectives.at_edge)


@pytest.mark.parametrize(("name", "mission"), EVERY_MISSION)
def test_a_quiet_game_ends_and_replays_from_its_json(name, mission):
    players = Players(rules(name, mission), model("a1", 1, 1), model("b1", 29, 1), first=None)
    result = players.play_to_end()
    assert result.winner == ("a" if mission in ("last-stand", "raid") else "draw")
    assert players.game.round == players.game.rules.turns.rounds
    assert replay(event.model_dump_json() for event in players.game.events) == players.game


def test_skirmish_is_won_on_losses_and_pays_for_specialists_and_leaders():
    team = [
        model(f"b{i}", 5 * i, 40, points=25, keywords=[word])
        for i, word in enumerate(["leader", "specialist", "x", "x", "x"], 1)
    ]
    players = thor("skirmish", model("a1", 5, 5, points=30), *team)
    players.kill("b1", "b2")
    assert players.play_to_end().winner == "a"
    assert players.points("campaign") == {"a": 6, "b": 0}


def test_the_length_roll_gives_a_sixth_round_on_3_and_a_seventh_on_4_and_no_eighth():
    players = thor("skirmish", model("a1", 5, 5), model("b1", 5, 40))
    for last_round, roll in ((5, 3), (6, 4)):
        players.play_to_prompt("length")
        assert players.game.round == last_round
        players.answer("length", roll)
    players.play_to_end()
    assert players.game.round == 7


def test_doomsday_a_6_finds_the_device_and_a_5_ends_the_game():
    players = thor("doomsday", model("a1", 9, 12), model("b1", 40, 45))
    players.move("a1", 9, 16)
    assert players.play_to_prompt("cache").subject == "o1"
    players.answer("cache", 6)
    assert [o.id for o in players.game.table.objectives if not o.destroyed] == ["o1"]
    players.answer("device", 4)
    assert players.game.stage == "playing"
    players.play_to_prompt("device")
    players.answer("device", 5)
    assert players.answer("result", "confirm").result.winner == "a"
    assert players.points("campaign") == {"a": 4, "b": 0}


def test_doomsday_the_last_cache_is_the_device_and_sharing_it_is_a_draw():
    spots = [(9, 18), (24, 18), (39, 18), (9, 30), (24, 30), (39, 30)]
    players = thor("doomsday", *(model(f"a{i}", *spot) for i, spot in enumerate(spots)), model("b1", 41, 30))
    for _ in range(5):
        players.play_to_prompt("cache")
        players.answer("cache", 5)
    assert players.objective("o6").revealed == "device"
    assert players.play_to_end().winner == "draw"
    assert players.points("campaign") == {"a": 3, "b": 3}


def test_take_and_hold_asks_what_a_building_is_once_and_ends_when_all_five_are_held():
    spots = [(10.5, 10.5), (37.5, 10.5), (24, 24), (10.5, 37.5)]
    players = thor(
        "take-and-hold",
        *(model(f"a{i}", *spot) for i, spot in enumerate(spots)),
        model("a9", 37.5, 33),
        model("b1", 24, 45),
    )
    for roll in (6, 1, 3, 5):
        players.answer("discovery", roll)
    assert [o.revealed for o in players.game.table.objectives] == ["bunker", "plain", "munitions", "infirmary", None]
    assert cover(players.game.table, players.game.rules, "b1", "a0").save == 3
    players.move("a0", 11, 11)
    assert players.asked == []
    players.move("a9", 37.5, 37)
    players.answer("discovery", 4)
    game = players.answer("result", "confirm")
    assert (game.round, game.result.winner) == (1, "a")
    assert players.points("campaign") == {"a": 5, "b": 0}


def test_possession_an_artefact_goes_with_its_carrier_and_falls_where_he_dies():
    players = thor("possession", model("a1", 20, 24), model("a2", 2, 2), model("a3", 4, 2), model("b1", 28, 28))
    players.move("a1", 23.5, 24)
    players.answer("pick-up", "yes")
    players.move("a1", 22, 27)
    assert (players.objective("o3").x, players.objective("o3").y) == (22, 27)
    players.kill("a1")
    assert players.model("a1").carrying is None
    players.move("b1", 22.5, 27)
    players.answer("pick-up", "yes")
    assert players.play_to_end().winner == "b"
    assert players.points("campaign") == {"a": 0, "b": 1}


def test_last_stand_the_defender_goes_first_and_loses_below_half():
    sides = [{"id": "a", "role": "attacker"}, {"id": "b", "role": "defender"}]
    players = thor(
        "last-stand", model("a1", 1, 1), *(model(f"b{i}", 22 + 2 * i, 24) for i in range(3)), sides=sides, first=None
    )
    assert players.game.side == "b"
    players.kill("b0", "b1")
    assert players.play_to_end().winner == "a"
    assert players.points("campaign") == {"a": 5, "b": 0}


def test_raid_ends_at_the_third_support():
    players = thor("raid", model("a1", 5, 5), model("b1", 5, 40))
    for name in ("o1", "o2"):
        players.do("objective", objective=name, destroyed=True)
    assert players.asked == []
    players.do("objective", objective="o3", destroyed=True)
    assert players.answer("result", "confirm").result.winner == "b"
    assert players.points("campaign") == {"a": 0, "b": 6}


@pytest.mark.parametrize(("number", "points_winner"), [(1, "draw"), (2, "draw"), (3, "a"), (4, "a"), (5, "a")])
def test_a_tournament_scenario_gives_both_results(number, points_winner):
    book = rules("tournament", f"scenario-{number}")
    spots = [(o.x, o.y) for o in set_up(state(size=(72, 48)), book).objectives[:2]] or [(12, 12), (60, 12)]
    players = Players(
        book,
        *(model(f"a{i}", x - 1, y - 1, points=210) for i, (x, y) in enumerate(spots)),
        model("b1", 70, 46, points=50),
    )
    result = players.play_to_end()
    assert (result.winner, result.points_winner) == ("a", points_winner)


def test_11th_edition_scores_from_round_2_up_to_its_caps():
    holders = [model(f"a{i}", x, y) for i, (x, y) in enumerate([(30, 6.6), (12, 22), (30, 22), (48, 22)])]
    players = Players(ELEVENTH, *holders, model("b1", 30, 37.4))
    proposal = players.play_to_prompt("score")
    assert (players.game.round, proposal.points, len(proposal.reasons)) == (2, {"a": 15}, 5)
    players.do("points", side="b", amount=10, note="painted army")
    assert players.play_to_end().winner == "a"
    assert players.points() == {"a": 50, "b": 30}
    assert players.points("command") == {"a": 10, "b": 10}


def test_a_secured_objective_stays_held_until_the_enemy_takes_it():
    players = Players(ELEVENTH, model("a1", 12, 22), model("b1", 12, 35))
    players.do("objective", objective="o2", secured_by="a")
    players.move("a1", 12, 12)
    assert control(players.game.table, ELEVENTH).control["o2"] == "a"
    players.move("b1", 12, 23)
    players.do("next")
    players.move("b1", 12, 35)
    assert control(players.game.table, ELEVENTH).control["o2"] is None


def test_kill_team_alternates_operatives_and_scores_each_round():
    players = Players(KILL_TEAM, model("a1", 6, 11), model("a2", 2, 2), model("b1", 28, 20))
    players.answer("activation", "a2")
    order = [players.game.active, players.do("next").active, players.do("next").active]
    assert order == [("a2",), ("b1",), ("a1",)]
    assert players.play_to_end().winner == "a"
    assert players.points() == {"a": 3, "b": 0}


def test_tactical_warfare_is_won_on_objectives():
    assert Players(TACTICAL, model("a1", 2, 2), model("b1", 36, 25)).play_to_end().winner == "b"


def test_formations_securing_everything_wins_at_the_end_of_the_round():
    spots = [(45, 5.5), (18, 22), (45, 22), (72, 22), (45, 38.5)]
    players = Players(FORMATIONS, *(model(f"a{i}", *spot) for i, spot in enumerate(spots)), model("b1", 1, 43))
    assert players.play_to_end().winner == "a"
    assert players.game.round == 1
