"""A tap never waits for the camera, and the tracker's state is written with the game's."""

import json
import threading
from contextlib import contextmanager

import pytest

from rules_core.game import moving
from service.live import game_session, vision_worker
from tests.service.running import PATIENCE_S, wait_until


@contextmanager
def holding_up(monkeypatch, module, name):
    """The vision thread stops in that function until the block ends. It gives the event that says that it has."""
    function, reached, released = getattr(module, name), threading.Event(), threading.Event()

    def slow(*args, **options):
        if threading.current_thread().name == "vision":
            reached.set()
            released.wait()
        return function(*args, **options)

    monkeypatch.setattr(module, name, slow)
    try:
        yield reached
    finally:
        released.set()


def stored_roles(server):
    return {track["id"]: track["role"] for track in server.runtime.session.file.note("tracker")["tracks"]}


def test_taps_answers_calibration_and_a_new_game_go_ahead_while_the_network_is_busy(server, staged):
    staged.lift("r0", "r1")
    gone = staged.group("gone", 2)["offers"]
    staged.may_look.clear()
    staged.shift(["w0"], 0, 4)
    wait_until(staged.held_up.is_set, "the finder")

    server.act("points", side="a", amount=1)
    server.act("edit", models=[{"id": "r2", "x": 7.2}])
    server.call("GET", f"offers/{gone[0]}/picture.jpg")
    server.call("POST", "offers", {"offers": gone, "answer": "casualty"})
    assert (staged.having("dead"), server.snapshot()["offers"]) == (["r0", "r1"], [])
    corners_px = staged.calibration.pixels_from_table(staged.calibration.corners_in).tolist()
    server.call("PUT", "calibration", {"table_in": [24, 18], "corners_px": corners_px, "camera_height_in": 50})
    server.call("PUT", "pictures/empty")
    server.call("POST", "games", {})
    assert not server.game.table.models

    # What the old tracker was working on goes nowhere.
    staged.may_look.set()
    wait_until(lambda: len(server.game.table.models) == len(staged.figures), "the new game's models")
    assert not {model.id for model in server.game.table.models} & set(staged.figures)


@pytest.mark.parametrize("slow", ["warped_to", "Tracker", "encode_moment"])
def test_a_tap_goes_ahead_while_a_tracker_is_built_or_a_picture_is_encoded(server, staged, monkeypatch, slow):
    with holding_up(monkeypatch, vision_worker, slow) as reached:
        server.runtime.vision.reset()
        server.act("next")
        wait_until(reached.is_set, slow)
        server.act("status", models=["r0"], status="dead")
    staged.shift(["w0"], 0, 4)
    wait_until(lambda: staged.model("w0").y > 6, "the move")
    assert stored_roles(server).get("r0") != "playing"


def test_a_tap_goes_ahead_while_routes_are_measured_and_both_count(server, staged, monkeypatch):
    squad = [f"w{n}" for n in range(5)]
    with holding_up(monkeypatch, moving, "route_between") as reached:
        staged.shift(squad, 0, 4)
        wait_until(reached.is_set, "the routes")
        server.act("points", side="a", amount=1)
        server.act("edit", models=[{"id": "w0", "name": "Sergeant"}])
        assert not server.game.moved
    wait_until(lambda: sorted(server.game.moved) == squad, "the move")
    assert [staged.model(name).y for name in squad] == pytest.approx([7] * 5, abs=0.1)
    assert (server.game.points["a"]["victory"], staged.model("w0").name) == (1, "Sergeant")


def test_a_change_that_always_meets_another_is_played_under_the_lock_in_the_end(server, monkeypatch):
    writer, play, rivals = server.runtime.session, game_session.play, []

    def interrupted(game, action, at):
        if action["side"] == "a" and len(rivals) < game_session.UNLOCKED_TRIES + 1:
            rivals.append(threading.Thread(target=writer.act, args=({"type": "points", "side": "b", "amount": 1},)))
            rivals[-1].start()
            # The last rival has time to get in first, unless the lock holds it back.
            rivals[-1].join(PATIENCE_S if len(rivals) <= game_session.UNLOCKED_TRIES else 0.5)
        return play(game, action, at=at)

    monkeypatch.setattr(game_session, "play", interrupted)
    writer.act({"type": "points", "side": "a", "amount": 1})
    rivals[-1].join()
    assert "".join(event.action["side"] for event in server.game.events[1:]) == "b" * game_session.UNLOCKED_TRIES + "ab"


@pytest.mark.parametrize("table", ["events", "notes"])
def test_an_answer_and_the_trackers_state_are_written_together_or_not_at_all(connections, server, staged, table):
    staged.lift("r0")
    offers = staged.group("gone")["offers"]
    file, connection = server.runtime.session.file, connections[-1]  # the game's file is opened last
    # SQLite fails the statement after it has begun, as it would on a failing disk.
    failure = f"CREATE TRIGGER failing BEFORE INSERT ON {table} BEGIN SELECT abs(-9223372036854775807 - 1); END"
    connection.execute(failure)
    assert server.http.post("/api/offers", json={"offers": offers, "answer": "casualty"}).status_code == 507
    assert (staged.having("dead"), stored_roles(server)["r0"]) == ([], "playing")
    assert "status" not in [json.loads(event)["action"]["type"] for event in file.events()]

    connection.execute("DROP TRIGGER failing")
    server.call("POST", "offers", {"offers": staged.group("gone")["offers"], "answer": "casualty"})
    assert (staged.having("dead"), stored_roles(server).get("r0")) == (["r0"], None)


def test_an_answer_that_changes_nothing_in_the_game_outlives_a_restart(server, staged):
    staged.bring_reserves()
    server.call("POST", "offers", {"offers": staged.group("arrived", 3)["offers"], "answer": "dismiss"})
    server.restart()
    staged.plug_in()
    staged.wait_for_first_look()
    staged.lift("r0")
    staged.group("gone")
    assert len(server.snapshot()["offers"]) == 1


def test_a_fault_in_the_tracker_does_not_refuse_a_tap(server, staged, monkeypatch, caplog):
    def broken(*_):
        raise RuntimeError("a bug")

    with monkeypatch.context() as patch:
        patch.setattr(vision_worker.Bridge, "expect", broken)
        server.act("points", side="a", amount=1)
        assert "a bug" in wait_until(lambda: server.snapshot()["camera"]["message"], "the reason")
    staged.wait_for_first_look()
    assert server.game.points["a"]["victory"] == 1
    caplog.clear()
