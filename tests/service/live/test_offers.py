"""The camera's questions: one for a unit, answered in one step that can be undone."""

import numpy as np
import pytest

from service.live.offer_crops import Crops
from tests.service.running import wait_until
from tests.service.staged import RESERVES
from tests.vision.tracking.stage import Figure, Stage
from vision.pictures import decode_picture
from vision.tracking import Offer, OfferKind


def reply(server, offers, answer, **more):
    return server.http.post("/api/offers", json={"offers": offers, "answer": answer, **more})


def test_a_units_casualties_are_one_question_one_event_and_one_undo(server, staged):
    staged.bring_reserves()
    staged.group("arrived", 3)
    staged.lift("r0", "r1")
    gone = staged.group("gone", 2)
    snapshot = server.snapshot()
    assert ([group["kind"] for group in snapshot["offer_groups"]], len(snapshot["offers"])) == (["gone", "arrived"], 5)
    assert (gone["side"], gone["units"]) == ("b", ["Raiders"])

    assert reply(server, gone["offers"], "casualty").is_success
    assert (staged.having("dead"), server.game.events[server.game.undoable - 1].action["models"]) == (["r0", "r1"],) * 2
    assert reply(server, gone["offers"], "casualty").status_code == 409
    server.act("undo")
    assert not staged.having("dead")

    first, second = staged.group("gone", 2)["offers"]
    assert reply(server, [first], "embarked").is_success
    assert (len(staged.having("embarked")), staged.group("gone")["offers"]) == (1, [second])


def test_an_answer_that_does_not_fit_changes_nothing(server, staged):
    staged.bring_reserves()
    staged.group("arrived", 3)
    staged.lift("r0")
    gone, arrived = staged.group("gone")["offers"], staged.group("arrived", 3)["offers"]
    undoable = server.game.undoable
    refusals = [
        reply(server, gone, "swap"),
        reply(server, gone, "under_roof"),
        reply(server, gone + arrived, "dismiss"),
        reply(server, [*gone, "q0"], "casualty"),
        reply(server, arrived, "accept", unit="Raiders"),
        reply(server, [], "casualty"),
        server.http.get("/api/offers/q0/picture.jpg"),
    ]
    assert [each.status_code for each in refusals] == [400, 400, 400, 409, 409, 422, 404]
    assert (server.game.undoable, len(server.snapshot()["offers"])) == (undoable, 4)


def test_reserves_arrive_together_and_keep_what_their_list_said(server, staged):
    server.act("edit", models=[{"id": name, "base_mm": [38]} for name in RESERVES])
    staged.bring_reserves()
    group = staged.group("arrived", 3)
    assert (group["units"], staged.having("reserve")) == (["Terminators"], list(RESERVES))
    assert reply(server, group["offers"], "accept", unit="Terminators").is_success
    arrived = [staged.model(name) for name in RESERVES]
    assert {(model.status, model.side, model.unit, model.base_mm) for model in arrived} == {
        ("active", "a", "Terminators", (38,))
    }
    assert sorted(model.x for model in arrived) == pytest.approx([10, 12, 14], abs=0.1)
    assert not server.snapshot()["offers"]

    server.act("undo")
    assert staged.having("reserve") == list(RESERVES)
    assert reply(server, staged.group("arrived", 3)["offers"], "accept").is_success
    staged.shift(RESERVES, 0, 3)
    wait_until(lambda: all(staged.model(name).y > 11 for name in RESERVES), "their move")
    assert {(staged.model(name).unit, staged.model(name).base_mm) for name in RESERVES} == {("Terminators", (38,))}


def test_a_reserve_whose_list_gave_no_base_is_measured_as_it_arrives(server, staged):
    server.act("edit", models=[{"id": name, "base_mm": [32], "base_guessed": True} for name in RESERVES])
    staged.bring_reserves()
    assert reply(server, staged.group("arrived", 3)["offers"], "accept", unit="Terminators").is_success
    assert {(staged.model(name).base_mm, staged.model(name).base_guessed) for name in RESERVES} == {((40,), None)}


def test_a_find_can_be_a_new_model_or_one_of_a_unit_that_the_player_names(server, staged):
    staged.lift("r0")
    reply(server, staged.group("gone")["offers"], "casualty")
    server.act("edit", remove=RESERVES)
    staged.put(stray=Figure(14, 12, "yellow", 60))
    group = staged.group("arrived")
    assert reply(server, group["offers"], "accept", unit="Raiders").is_success
    assert (staged.model("r0").status, staged.model("r0").base_mm) == ("active", (32,))
    assert staged.model("r0").x == pytest.approx(14, abs=0.1)

    staged.put(other=Figure(20, 12, "yellow", 50))
    assert reply(server, staged.group("arrived")["offers"], "accept").is_success
    newest = server.game.table.models[-1]
    assert (newest.unit, newest.base_mm, round(newest.x)) == (None, (50,), 20)


def test_a_find_can_be_a_model_that_was_thought_to_be_under_a_roof(server, staged):
    square = [[20, 13], [23, 13], [23, 16], [20, 16]]
    ruin = {"id": "t1", "kind": "ruin", "footprint": square, "floors": [{"height": 3, "outline": square}]}
    server.act("edit", terrain=[ruin], remove=RESERVES)
    staged.lift("w0")
    assert reply(server, staged.group("gone")["offers"], "under_roof").is_success
    assert (staged.model("w0").x > 20, server.snapshot()["presence"]) == (True, {"w0": "hidden"})

    staged.put(repainted=Figure(3, 9, "yellow", 60))
    assert reply(server, staged.group("arrived")["offers"], "accept", unit="Wardens").is_success
    assert (staged.model("w0").x, staged.model("w0").base_mm) == (pytest.approx(3, abs=0.1), (32,))
    assert (server.snapshot()["presence"], server.snapshot()["offers"]) == ({}, [])


def test_a_find_can_be_a_model_that_was_thought_to_be_under_a_card(server, staged):
    server.act("edit", remove=RESERVES)
    with staged.lock:
        staged.covers["card"] = (1.5, 1.5, 2.5, 3)
    wait_until(lambda: server.snapshot()["presence"] == {"w0": "hidden"}, "it to be hidden")
    staged.put(repainted=Figure(3, 9, "yellow", 60))
    assert reply(server, staged.group("arrived")["offers"], "accept", unit="Wardens").is_success
    assert (staged.model("w0").y, server.snapshot()["presence"]) == (pytest.approx(9, abs=0.1), {})


def test_units_that_may_be_mixed_can_be_swapped_and_their_moves_measured_again(server, staged):
    staged.mix_up()
    group = staged.group("mixed")
    assert sorted(group["units"]) == ["Scouts", "Wardens"]
    assert [[staged.model(name).unit for name in pair] for pair in group["swaps"]] == [group["units"]]
    wait_until(lambda: {"w4", "s0"} <= server.game.moved.keys(), "the moves")
    before = staged.model("w4").y, staged.model("s0").y
    assert reply(server, group["offers"], "swap").is_success
    assert (staged.model("s0").y, staged.model("w4").y) == pytest.approx(before, abs=0.05)
    assert server.game.moved["w4"].inches == pytest.approx(np.hypot(3, staged.model("w4").y - 3), abs=0.1)
    assert not server.snapshot()["offers"]
    server.act("undo")
    assert (staged.model("w4").y, staged.model("s0").y) == pytest.approx(before, abs=0.05)


def test_the_picture_of_a_model_that_has_gone_still_shows_it_ringed(server, staged):
    staged.lift("r0")
    (offer,) = staged.group("gone")["offers"]
    picture = decode_picture(server.call("GET", f"offers/{offer}/picture.jpg")).astype(int)
    blue, green, red = picture.transpose(2, 0, 1)
    middle = np.array(picture.shape[:2]) / 2
    paint, ring = np.argwhere(blue > red + 100), np.argwhere((green > 200) & (red > 200) & (blue < 140))
    assert min(len(paint), len(ring)) > 200
    assert np.linalg.norm(paint - middle, axis=1).max() < np.linalg.norm(ring - middle, axis=1).min()


def test_a_move_that_is_taken_back_leaves_the_picture_of_the_old_place():
    stage, crops = Stage({"one": Figure(4, 4)}).start(), Crops()
    first = stage.now
    crops.remember(first, stage.picture())
    offer = Offer("q1", OfferKind.GONE, 0, first.miniatures[0].id)
    before = crops.of(offer, first, None, None)
    stage.move("one", 9, 4)
    crops.remember(stage.now, stage.picture())
    assert crops.of(offer, stage.now, None, None) is not before
    assert crops.of(offer, first, None, None) is before


def test_a_question_keeps_its_id_when_its_find_is_taken_for_another_model(staged):
    staged.bring_reserves()
    asked = staged.group("arrived", 3)["offers"]
    staged.lift("w0", "w1", "w2")
    staged.group("gone", 3)

    assert sorted(staged.group("arrived", 3)["offers"]) == sorted(asked)


@pytest.mark.parametrize(
    ("kind", "answer", "line"),
    [
        ("gone", "dismiss", "Still there: r0."),
        ("arrived", "dismiss", "What the camera found is not a model."),
        ("mixed", "accept", "Right as shown: "),
    ],
)
def test_an_answer_that_leaves_the_game_as_it_is_has_its_line_and_its_undo(server, staged, kind, answer, line):
    server.act("points", side="a", amount=5)
    stray = Figure(14, 12, "yellow", 60)
    {"gone": lambda: staged.lift("r0"), "arrived": lambda: staged.put(stray=stray), "mixed": staged.mix_up}[kind]()
    assert reply(server, staged.group(kind)["offers"], answer).is_success
    assert any(entry["news"][0]["en"].startswith(line) for entry in server.call("GET", "history"))
    assert not server.snapshot()["offers"]

    assert server.act("undo")["news"][0]["en"].startswith(f"Undone: {line}")
    assert server.game.points["a"]["victory"] == 5
    assert reply(server, staged.group(kind)["offers"], answer).is_success
