"""The demo's simulated players, without a camera. `test_serving.py` runs the whole demo."""

from contextlib import closing
from dataclasses import replace

import pytest

from models.sim import Battle, demo_footage
from service.demo.answering import OpenQuestions
from service.demo.players import READING_S, RESULT_S, Players
from service.demo.setting_up import begun_game
from service.live.bridge import OfferReply
from service.live.runtime import Runtime
from vision.sighting import Sighting
from vision.tracking import Answer, CameraStatus, Offer, OfferKind, TrackedMiniature, Update

QUIET = Update(0, (), (), (), CameraStatus.OK, None, busy=False)


@pytest.fixture(scope="module")
def battle():
    return Battle(1, per_side=24, table_in=(44, 30), turns=2, in_view=True)


@pytest.fixture
def runtime(tmp_path):
    with closing(Runtime(tmp_path)) as runtime:
        runtime.vision.update = QUIET
        runtime.session.on_switch = lambda: None
        yield runtime


class Clock:
    def __init__(self, runtime, battle):
        self.players, self.now_s, self.battle_s = Players(runtime, battle), 0.0, 0.0
        self.players.start_game()

    def run(self, seconds=400, until=lambda: False):
        for _ in range(round(seconds * 4)):
            if until():
                break
            self.now_s += 0.25
            self.battle_s = self.players.play(self.now_s)
        return until()


def test_the_demo_has_an_early_melee_reserves_and_losses_on_both_sides():
    battle = demo_footage().battle
    charge = next(call for call in battle.calls if (call.side, call.step) == ("b", "charge"))
    assert charge.models != battle.calls[battle.calls.index(charge) + 1].models
    assert {h.model_id[0] for h in battle.handlings if h.placed_s is None} == {"a", "b"}
    assert {h.model_id[0] for h in battle.handlings if h.lifted_s is None} == {"a", "b"}
    assert min(h.visible for h in battle.handlings if h.to_in) > 0.9


def test_the_players_keep_the_phases_in_step_show_the_result_and_start_again(runtime, battle):
    clock, session = Clock(runtime, battle), runtime.session
    for pause in battle.pauses[1:]:
        assert clock.run(until=lambda pause=pause: clock.battle_s > pause.from_s)
        assert (session.game.side, session.game.phase) == (
            pause.side,
            "movement" if pause.phase == "moving" else "fight",
        )
    for _ in range(3):
        assert clock.run(until=lambda: session.game.result)
        ended_s = clock.now_s
        assert clock.run(until=lambda: session.game.stage == "playing")
        assert clock.now_s - ended_s == pytest.approx(RESULT_S, abs=2)
        assert (clock.battle_s, session.game.round) == (0, 1)
    assert len(runtime.library.game_ids()) == 3  # the empty one that a new folder starts with, and the last two


def test_a_card_waits_for_whoever_is_watching(runtime, battle):
    clock, answered = Clock(runtime, battle), []
    runtime.vision.answer = answered.append
    clock.run(3)
    runtime.vision.update = replace(QUIET, offers=(Offer("q1", OfferKind.TERRAIN_ADDED, 0),))
    clock.run(READING_S - 0.5)
    assert (answered, clock.battle_s) == ([], battle.calls[0].t_s)
    clock.run(1)
    assert answered == [OfferReply(["q1"], Answer.DISMISS)]
    assert clock.run(until=lambda: clock.battle_s > battle.calls[0].t_s), "a card that will not go is passed over"


def test_the_players_let_whoever_is_watching_tap_ahead_or_open_another_game(runtime, battle):
    clock, session = Clock(runtime, battle), runtime.session
    session.act(*[{"type": "next"}] * 3)
    clock.run(until=lambda: clock.battle_s > battle.calls[1].t_s)
    assert (session.game.side, session.game.phase) == ("a", "charge")
    runtime.new_game(keep_terrain=True)
    theirs = session.game
    clock.run()
    assert session.game is theirs


def answer_to(battle, real, *offers, found=()):
    game = begun_game(battle)
    shown = [*battle.pauses[0].models, *found]
    tracks = tuple(TrackedMiniature(model["id"], Sighting.from_state(model)) for model in shown)
    return OpenQuestions(game, replace(QUIET, miniatures=tracks, offers=offers), real).next_answer()


def test_cards_are_answered_from_what_is_really_on_the_table(battle):
    everyone = first, second, *others = battle.pauses[0].models
    gone = [Offer(f"q{n}", OfferKind.GONE, 0, model["id"]) for n, model in enumerate((first, second))]
    assert answer_to(battle, everyone) is None
    assert answer_to(battle, [first, *others], *gone) == OfferReply(["q1"], Answer.CASUALTY)
    assert answer_to(battle, everyone, gone[0]) == OfferReply(["q0"], Answer.DISMISS)
    [dragged] = answer_to(battle, [first | {"x": 22, "y": 15}, second, *others], gone[0]).models
    assert (dragged["id"], dragged["x"], dragged["y"]) == (first["id"], 22, 15)

    reserve = next(model for model in battle.deployment["models"] if "status" in model) | {"x": 22, "y": 15}
    arrived, found = Offer("q2", OfferKind.ARRIVED, 0, "new"), [reserve | {"id": "new"}]
    accepted = OfferReply(["q2"], Answer.ACCEPT, unit=reserve["unit"])
    assert answer_to(battle, [*everyone, reserve], arrived, found=found) == accepted
    assert answer_to(battle, everyone, arrived, found=found) == OfferReply(["q2"], Answer.DISMISS)

    other = next(model for model in others if model["unit"] != first["unit"])
    mixed = Offer("q3", OfferKind.MIXED, 0, swaps=((first["id"], other["id"]),))
    assert answer_to(battle, everyone, mixed).answer is Answer.ACCEPT
    assert answer_to(battle, [first | {"unit": other["unit"]}, second, *others], mixed).answer is Answer.SWAP
