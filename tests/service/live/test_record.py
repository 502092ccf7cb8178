"""The record through the server: restarts, imports, and requests that cross."""

import json
import threading
import time

import pytest

from rules_core import load_rules, parse_state
from rules_core.game import play, start_game
from service.errors import ServiceError
from service.live import game_session
from service.storage.exports import exported, imported
from service.storage.timekeeping import resumed
from tests.service.running import wait_until

HOUR = 3600


def begun(at=0, book="40k-10e"):
    game = start_game(load_rules(book), parse_state(game_session.FIRST_TABLE), at=at)
    return play(game, {"type": "begin", "first": "a"}, at=at)


def used(game, at):
    return game.clock.switched(None, at).used_s["a"]


def test_the_clock_does_not_run_while_tapeless_is_down():
    after_a_crash = resumed(begun(), last_open_at=53, now=600)
    assert (after_a_crash.clock.running, used(after_a_crash, 610), after_a_crash.undoable) == ("a", 63, 2)
    adjourned = resumed(begun(), last_open_at=53, now=14 * HOUR)
    assert (adjourned.clock.running, used(adjourned, 15 * HOUR), adjourned.undoable) == (None, 53, 2)


def test_a_running_server_notes_the_time_and_a_restart_stops_the_clock_there(server, monkeypatch):
    monkeypatch.setattr(game_session, "NOTED_EVERY_S", 0)
    server.act("begin", first="a")
    wait_until(lambda: server.runtime.session.file.note("last_open_at"), "the time to be noted")
    server.stop()
    down_from = time.time()
    server.start()
    stop, start = server.game.events[-2:]
    assert stop.at <= down_from <= start.at
    assert (server.game.clock.running, server.game.clock.used_s) == ("a", {"a": stop.at - server.game.events[1].at})


def test_an_import_has_the_clock_as_it_read_at_the_export(monkeypatch):
    game = play(begun(), {"type": "points", "side": "a", "amount": 1}, at=10)
    with monkeypatch.context() as patched:
        patched.setattr(time, "time", lambda: 63)
        file = exported(game)
    game = imported(file.encode())
    assert (game.clock.running, used(game, 14 * HOUR)) == (None, 63)
    game = play(game, {"type": "undo"}, at=14 * HOUR)
    assert (game.points["a"]["victory"], used(game, 15 * HOUR)) == (0, 63)


@pytest.mark.parametrize("without", ["", "phases"])
def test_an_export_with_its_keys_sorted_plays_its_phases_in_order(without):
    document = {key: value for key, value in json.loads(exported(begun())).items() if key != without}
    game = imported(json.dumps(document, sort_keys=True).encode())
    assert list(game.rules.turns.phases) == ["command", "movement", "shooting", "charge", "fight"]


def test_an_old_export_of_club_rules_whose_order_is_lost_is_refused():
    document = json.loads(exported(begun()).replace('"fight"', '"brawl"'))
    del document["phases"]
    assert list(imported(json.dumps(document).encode()).rules.turns.phases)[-1] == "brawl"
    with pytest.raises(ServiceError, match="order of its phases is lost"):
        imported(json.dumps(document, sort_keys=True).encode())


def test_new_files_have_a_version_that_the_first_release_refuses_plainly():
    document = json.loads(exported(begun()))
    assert {document["version"], *(event["version"] for event in document["events"])} == {2}


def test_an_import_is_told_from_its_original(server):
    server.call("POST", "games/import", exported(server.game).encode())
    server.call("POST", "games", {})
    assert sorted(bool(game["imported_at"]) for game in server.call("GET", "games")) == [False, False, True]


def test_an_action_meant_for_another_game_is_refused(server):
    old = server.runtime.session.game_id
    server.call("POST", "games", {})
    replies = [
        server.http.post("/api/actions", json={"type": "begin", "first": "a"}, headers={"tapeless-game": game_id})
        for game_id in (old, server.runtime.session.game_id)
    ]
    assert [reply.status_code for reply in replies] == [409, 200]


def test_a_moment_is_read_while_another_game_is_opened(server, monkeypatch):
    session = server.runtime.session
    other = session.game_id
    server.call("POST", "games", {})
    file, opening = session.file, threading.Thread(target=session.open, args=(other,))
    read = file.moment

    def overtaken(number):
        opening.start()
        opening.join(0.5)  # it has closed this file by now, unless the lock holds it back
        return read(number)

    monkeypatch.setattr(file, "moment", overtaken)
    assert server.call("GET", "history/1")["event"] == 1
    opening.join()


def test_history_gives_rounds_and_pauses(server):
    server.act("begin", first="a")
    server.act("clock")
    entries = [(entry["round"], entry["news"][0]["en"]) for entry in server.call("GET", "history")]
    assert entries == [(0, "The game begins: Hold the field."), (1, "The clock is paused.")]


def test_the_standings_are_in_what_the_mission_is_won_by(server):
    server.call("PUT", "game/rules", {"rules": "kill-team-thor", "mission": "skirmish"})
    server.act("edit", models=[{"id": "b1", "side": "b", "x": 5, "y": 5, "base_mm": [32], "points": 25}])
    server.act("status", models=["b1"], status="dead")
    assert server.snapshot()["standings"] == {"a": 25, "b": 0}


def test_a_body_with_very_many_keys_gets_one_error(server):
    reply = server.http.post("/api/games", json=dict.fromkeys(map(str, range(10_000))))
    assert (reply.status_code, "at most 100" in reply.json()["detail"]) == (422, True)


def test_bulky_changes_cannot_make_a_game_outgrow_its_import(server, monkeypatch):
    monkeypatch.setattr(game_session, "BULKY_UNTIL_BYTES", 1_000_000)
    note = {"type": "note", "text": "x" * 200_000}
    assert [server.http.post("/api/actions", json=note).status_code for _ in range(2)] == [200, 400]
    server.act("points", side="a", amount=1)
