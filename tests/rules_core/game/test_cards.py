import pytest

from rules_core import RulesError
from rules_core.game import replay
from tests.rules_core.build import TENTH, model, piece
from tests.rules_core.cards.build import AWAY, CENTRE, HOME, LEFT, RIGHT, primary, with_cards
from tests.rules_core.game.players import Players

DECK = """
[cards]
draw = 2
discard_gains = 1
tactical_cap = 5
fixed_cap = 7
round_cap = 8
game_cap = 12
{more}
[cards.secondaries]
hold = {{ title = "Hold", awards = [{{ points = 3, each = {{ count = "objectives" }} }}] }}
five = {{ title = "Five", awards = [{{ points = 5, mode = "tactical" }}, {{ points = 2, mode = "fixed" }}] }}
never = {{ title = "Never", awards = [{{ points = 5, from_round = 9 }}] }}
last = {{ title = "Last", awards = [{{ points = 5, whose = "enemy-or-last" }}] }}
spot = {{ title = "Spot", pick = "objective", awards = [{{ points = 5, when = [{{ count = "objectives", picked = true }}] }}] }}
hero = {{ title = "Hero", pick = "unit", awards = [{{ points = 5, each = {{ count = "units", picked = true, outside = "own-zone" }} }}] }}
"""  # noqa: E501


def automatic(rules, *models, **more):
    players = Players(rules, *models, begin=False, **more)
    players.do("settings", auto_score=True)
    players.do("begin", first="a")
    return players


def end_turn(players):
    """What each side scored."""
    before = players.points()
    players.do("next", turn=True)
    return {side: points - before[side] for side, points in players.points().items()}


def each(what, whose="own"):
    return primary(f'points = 1, whose = "{whose}", each = {{ {what} }}')


def with_a_deck(*drawn, more=""):
    players = Players(with_cards(DECK.format(more=more)), model("a1", *HOME), model("a2", *LEFT), model("b1", *AWAY))
    for name in drawn:
        players.answer("draw", name)
    return players


def test_each_side_scores_its_own_primary():
    rules = with_cards("""
        cards.primary_of = { a = "hold", b = "flat" }
        cards.primaries.hold = { title = "Hold", awards = [{ points = 2, each = { count = "objectives" } }] }
        cards.primaries.flat = { title = "Flat", awards = [{ points = 7 }] }""")
    players = automatic(rules, model("a1", *HOME), model("a2", *LEFT), model("b1", *AWAY))
    assert (end_turn(players), end_turn(players)) == ({"a": 4, "b": 0}, {"a": 0, "b": 7})
    assert [a.reason.en for a in players.game.awards if a.rule] == ["Hold: 4 for objectives held ×2", "Flat"]
    assert replay(event.model_dump_json() for event in players.game.events) == players.game


def test_the_caps_hold_and_the_end_of_the_game_is_outside_the_last_round():
    awards = 'points = 6, at = "command"', "points = 6", 'points = 9, at = "game"'
    for game_cap, last in ((100, [6, 4, 9]), (47, [6, 1])):
        players = automatic(primary(*awards, more=f"round_cap = 10\ngame_cap = {game_cap}"), model("a1", *HOME))
        players.play_to_end()
        assert [a.amount for a in players.game.awards if a.rule and a.side == "a"] == [6, 4] * 4 + last


def test_the_last_round_can_wait_for_the_end_of_the_turn():
    rules = primary('points = 1, at = "command"')
    rules = rules.but(mission=rules.mission.but(cards=rules.mission.cards.but(last_round_waits=True)))
    players = automatic(rules, model("a1", *HOME))
    players.play_to_end()
    assert [a.at for a in players.game.awards if a.rule and a.side == "a"] == ["command"] * 4 + ["turn"]


def test_an_objective_is_new_only_in_the_turn_that_takes_it():
    players = automatic(each('count = "objectives", newly = true'), model("a1", *HOME), model("a2", 12, 16))
    players.move("a2", *LEFT)
    assert [end_turn(players)["a"] for _ in range(3)] == [1, 0, 0]


def test_a_unit_is_destroyed_with_its_last_model_and_its_leader():
    enemy = [model(f"b{n}", 5 + 2 * n, 40, unit="mob") for n in range(2)] + [model("boss", 10, 40, unit="chief")]
    units = [{"id": "chief", "side": "b", "leads": "mob"}]
    players = automatic(
        each('count = "units-destroyed", strength = 3', "either"), model("a1", *HOME), *enemy, units=units
    )
    players.kill("b0", "b1")
    assert end_turn(players)["a"] == 0
    players.kill("boss")
    assert [end_turn(players)["a"] for _ in range(2)] == [1, 0]


def test_this_turns_kills_against_last_turns_losses():
    lost = '{ count = "units-destroyed", of = "own", turn = "last" }'
    rules = primary(f'points = 5, when = [{{ count = "units-destroyed", more_than = {lost} }}]')
    players = automatic(
        rules, *(model(f"{side}{n}", 5 + 2 * n, y) for side, y in (("a", 5), ("b", 40)) for n in range(4))
    )
    scores = []
    for fallen in (["b0"], ["a0", "a1"], ["b1", "b2"], ["a2"], ["b3"]):
        players.kill(*fallen)
        scores.append(sum(end_turn(players).values()))
    assert scores == [5, 5, 0, 0, 0]


@pytest.mark.parametrize(("started", "count"), [("on-objective", 2), ("on-central", 1), ("in-terrain", 1)])
def test_a_victim_counts_by_where_it_began_the_turn(started, count):
    enemy = model("b1", *CENTRE), model("b2", *RIGHT), model("b3", 5, 40), model("b4", 20, 30)
    players = automatic(
        each(f'count = "units-destroyed", started = "{started}"'),
        model("a1", *HOME),
        *enemy,
        terrain=[piece("wood", 0, 36, 4.6, 44)],
    )
    players.move("b1", 30, 28)
    players.move("b4", *LEFT)
    players.kill("b1", "b2", "b3", "b4")
    assert end_turn(players)["a"] == count


def test_wounds_that_nobody_gave_are_asked_about():
    enemy = model("b1", 5, 40, wounds=12), model("b2", 9, 40, wounds=2), model("b3", 13, 40)
    players = automatic(each('count = "models-destroyed", wounds = 10'), model("a1", *HOME), *enemy)
    players.kill("b1", "b2", "b3")
    players.do("next", turn=True)
    assert [choice.id for choice in players.prompt("claim").choices] == ["1", "2"]
    players.answer("claim", "2")
    assert players.points()["a"] == 2


def test_a_claim_is_one_tap_and_is_asked_afresh_each_turn():
    flags = 'count = "claim", ask = "flags planted", up_to = 3'
    rules = primary(
        'points = 1, each = { count = "objectives" }',
        f'points = 2, tier = "x", when = [{{ {flags} }}]',
        f'points = 6, tier = "x", when = [{{ {flags}, at_least = 3 }}]',
    )
    players = Players(rules, model("a1", *HOME), model("b1", *AWAY))
    players.do("next", turn=True)
    assert players.prompt("claim").text.en == "a, for Main: flags planted: how many?"
    players.answer("claim", "3")
    assert (players.points()["a"], players.game.side, players.asked) == (7, "b", [])
    players.do("undo")
    players.dismiss("claim")
    assert players.points()["a"] == 1
    players.do("next", turn=True)
    assert players.prompt("claim").side == "b"


def test_a_doubt_is_ruled_on_before_the_score():
    players = automatic(each('count = "units", inside = "enemy-zone"'), model("a1", 5, 31.5, sigma=0.05))
    players.do("next", turn=True)
    assert players.prompt("ruling").text.en == "Too close to call. Is any of the base of a1 in the zone of b?"
    players.answer("ruling", "yes")
    assert players.points()["a"] == 1


def test_a_casualty_entered_late_changes_the_score_that_waits():
    players = Players(each('count = "units-destroyed"'), model("a1", *HOME), model("b1", *AWAY))
    players.do("next", turn=True)
    players.kill("b1")
    assert players.prompt("score").points == {"a": 1}


def test_ending_the_turn_from_the_command_phase_scores_that_phase_as_it_was():
    players = Players(TENTH, model("a1", *HOME), model("a2", 12, 16), model("a3", *CENTRE), model("b1", *CENTRE))
    players.play_until(lambda game: game.round == 2)
    players.move("a2", *LEFT)
    players.kill("b1")
    players.do("next", turn=True, step=players.game.step)
    assert players.prompt("score").points == {"a": 5}
    players.answer("score")
    assert (players.game.side, players.game.phase) == ("b", "command")


def test_a_drawn_card_stays_until_it_scores_and_is_then_spent():
    players = with_a_deck("hold", "never")
    players.do("next", turn=True)
    assert players.prompt("score").text.en == "a scores 5 for Hold, up to the cap."
    players.answer("score", "confirm")
    assert [choice.id for choice in players.prompt("discard").choices] == ["(keep)", "never"]
    players.answer("discard", "(keep)")
    assert [(d.card, d.status) for d in players.game.drawn] == [("hold", "scored"), ("never", "held")]
    assert len(players.prompt("draw").choices) == 6
    players.play_until(lambda game: game.round == 2)
    assert {choice.id for choice in players.prompt("draw").choices} == {"five", "last", "spot", "hero"}


def test_a_card_can_be_kept_and_discards_pay_once():
    players = with_a_deck("hold", "never")
    players.do("next", turn=True)
    players.answer("score", "(keep)")
    players.answer("discard", "hold")
    players.answer("discard", "never")
    assert (players.points()["a"], players.points("command")) == (0, {"a": 3, "b": 2})


def test_secondaries_share_their_caps():
    players = with_a_deck("hold", "five")
    players.play_to_end()
    assert [(a.round, a.amount) for a in players.game.awards if a.rule and a.side == "a"] == [(1, 5), (1, 3), (2, 4)]


def test_fixed_cards_score_every_turn_up_to_their_own_cap():
    players = with_a_deck(more='fixed = { a = ["five"], b = [] }')
    players.play_to_end()
    assert [a.amount for a in players.game.awards if a.rule] == [2, 2, 2, 1]
    assert players.game.drawn == ()


def test_the_last_turn_stands_in_for_the_enemys_that_never_comes():
    rules = with_cards(DECK.format(more='fixed = { a = [], b = ["last"] }'))
    cards = rules.mission.cards.but(fixed_cap=None, game_cap=None, round_cap=None)
    players = automatic(rules.but(mission=rules.mission.but(cards=cards)), model("a1", *HOME))
    players.play_to_end()
    assert [a.round for a in players.game.awards if a.rule] == [1, 2, 3, 4, 5, 5]


@pytest.mark.parametrize(
    ("card", "choices", "good", "bad"), [("spot", ["o2", "o3", "o4"], "o2", "o3"), ("hero", ["a1", "a2"], "a2", "a1")]
)
def test_a_card_is_scored_on_what_was_picked_for_it(card, choices, good, bad):
    for pick, asked in ((good, "score"), (bad, "discard"), (None, "claim")):
        players = with_a_deck("never", card)
        assert [choice.id for choice in players.prompt("pick").choices] == choices
        players.answer("pick", pick) if pick else players.dismiss("pick")
        players.do("next", turn=True)
        assert players.asked == [asked]


def test_cards_are_redrawn_discarded_and_claimed_by_hand():
    players = with_a_deck("hold", "never")
    players.do("card", side="a", change="redraw", card="never")
    assert "never" not in [choice.id for choice in players.prompt("draw").choices]
    players.answer("draw", "five")
    players.do("card", side="a", change="draw", card="never")
    players.do("card", side="a", change="discard", card="five")
    players.do("next", turn=True)
    players.do("card", side="a", change="claim", card="hold", points=3)
    assert (players.points()["a"], players.asked) == (3, ["discard"])
    assert players.game.awards[-1].reason.en == "Hold: by hand"


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"change": "draw", "card": "moon"}, "no card 'moon'.*add its points by hand"),
        ({"change": "draw", "card": "hold"}, "Hold is not in the deck of a"),
        ({"change": "discard", "card": "five"}, "Five is not in the hand of a"),
        ({"change": "claim", "card": "hold"}, "for a claim its points"),
        ({"change": "claim", "card": "hold", "points": 6}, "at most 5"),
    ],
)
def test_what_cannot_be_done_with_a_card_is_refused(action, cause):
    players = with_a_deck("hold", "never")
    with pytest.raises(RulesError, match=cause):
        players.do("card", side="a", **action)
