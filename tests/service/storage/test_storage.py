import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from service.errors import StorageError
from service.storage.database import Database, Format
from service.storage.library import Library

FIXTURES = Path(__file__).parent / "fixtures"
KILLS = 60


def score(server, amount=1):
    return server.http.post("/api/actions", json={"type": "points", "side": "a", "amount": amount, "note": "x" * 400})


def game_path(server):
    return server.runtime.library.game_path(server.runtime.session.game_id)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills forked processes")
def test_no_acknowledged_event_is_lost_to_kill_9(tmp_path):
    command = [sys.executable, "-m", "tests.service.storage.killer", str(tmp_path), str(KILLS)]
    lines = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=FIXTURES.parents[3]
    ).stdout.splitlines()
    assert len(lines) == KILLS
    kept_before = 0
    for line in lines:
        acknowledged, cyan, orange, started_afresh = line.split()
        assert max(int(acknowledged), kept_before) <= float(cyan) == float(orange)
        assert started_afresh == "False"
        kept_before = float(cyan)
    assert kept_before >= KILLS * 0.8


def test_a_full_disk_is_reported_and_damages_nothing(server, connections):
    server.restart()
    # SQLite answers a page limit with the same error as a full disk.
    for connection in connections:
        connection.execute("PRAGMA max_page_count = 1")
    replies = [score(server) for _ in range(20)]
    saved = sum(reply.is_success for reply in replies)
    assert replies[-1].status_code == 507
    assert "the disk is full" in replies[-1].json()["detail"]
    assert server.game.points["a"]["victory"] == saved

    for connection in connections:
        connection.execute("PRAGMA max_page_count = 100000")
    assert score(server).is_success
    server.restart()
    assert server.game.points["a"]["victory"] == saved + 1


def change(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


SPOILERS = {
    "newer Tapeless": lambda path: change(path, "PRAGMA user_version = 2"),
    "version 9 events": lambda path: change(path, "UPDATE events SET event = json_set(event, '$.version', 9)"),
    "not an SQLite file": lambda path: path.write_bytes(b""),
    "not a Tapeless game": lambda path: change(path, "PRAGMA application_id = 7"),
    "is damaged": lambda path: overwrite(path, 4096, b"\xff" * 4096),
    "malformed": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "out of order": lambda path: change(path, "DELETE FROM events WHERE position = 2"),
    "is not JSON": lambda path: change(path, "UPDATE events SET event = '{' WHERE position = 2"),
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_newer_or_damaged_game_is_refused_and_left_untouched(server, cause):
    for _ in range(2):
        score(server)
    path = game_path(server)
    server.stop()
    SPOILERS[cause](path)
    spoilt = path.read_bytes()
    server.start()

    assert cause in server.snapshot()["notice"]
    reply = server.http.post(f"/api/games/{path.stem}/open")
    assert reply.is_error
    assert cause in reply.json()["detail"]
    assert score(server).is_success
    assert path.read_bytes() == spoilt


def test_an_older_format_is_migrated_all_or_nothing(tmp_path):
    first = "CREATE TABLE t (x); INSERT INTO t VALUES (1)"
    Database(tmp_path / "file", Format("file", 5, [first])).close()
    with pytest.raises(StorageError):
        Database(tmp_path / "file", Format("file", 5, [first, "UPDATE t SET x = 9; SELECT * FROM missing"]))
    with closing(Database(tmp_path / "file", Format("file", 5, [first, "UPDATE t SET x = x + 1"]))) as database:
        assert database.read("SELECT x FROM t") == [(2,)]
        assert database.read("PRAGMA user_version") == [(2,)]


def test_two_servers_never_share_a_folder(server):
    with pytest.raises(StorageError, match="in use by another Tapeless"):
        Library(server.folder)


def test_the_stored_game_of_format_1_opens(server):
    shutil.copy(FIXTURES / "game-format-1.sqlite", server.folder / "games")
    server.call("POST", "games/game-format-1/open")
    check_the_stored_game(server)
    assert server.call("GET", f"history/{len(server.game.events)}")["optics"]["table_in"] == [30, 22]
    assert server.call("GET", f"history/{len(server.game.events)}/picture.jpg").startswith(b"\xff\xd8")


def test_the_exported_game_of_version_1_opens(server):
    server.call("POST", "games/import", (FIXTURES / "game-export-1.json").read_bytes())
    check_the_stored_game(server)


def check_the_stored_game(server):
    game = server.snapshot()["game"]
    assert (game["rules"]["name"], game["round"], game["side"], game["phase"]) == ("40k-11e", 2, "a", "movement")
    assert game["points"]["a"]["victory"] == 5
    assert [(m.id, m.x, m.status) for m in server.game.table.models] == [("a1", 14, "active"), ("b1", 25, "dead")]
    assert server.game.table.sides[0].name == "Zoé"
    server.act("next")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_imports_as_a_new_game(server, encoding):
    server.act("edit", sides=[{"id": "a", "name": "Zoé"}, {"id": "b"}])
    score(server, 7)
    before, text = server.game, server.http.get("/api/game/export").text
    server.call("POST", "games/import", text.replace("\n", "\r\n").encode(encoding))
    server.restart()
    assert server.game == before
    assert len(server.call("GET", "games")) == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3}, "upgrade Tapeless"),
        ({"format": "other"}, "not a game exported from Tapeless"),
        ({"events": []}, "a list of 1 to"),
        ({"events": [{"number": 1, "at": 0, "action": {}}]}, "damaged"),
    ],
)
def test_a_bad_import_changes_nothing(server, changes, cause):
    document = server.call("GET", "game/export") | changes
    reply = server.http.post("/api/games/import", content=json.dumps(document))
    assert (reply.status_code, len(server.call("GET", "games"))) == (400, 1)
    assert cause in reply.json()["detail"]


def test_phones_acting_at_once_score_once(server):
    server.call("PUT", "game/rules", {"rules": "40k-10e"})
    server.act("edit", models=[{"id": "a1", "side": "a", "x": 30, "y": 22, "base_mm": [32]}])
    server.act("begin", first="a")

    def all_at_once(action):
        with ThreadPoolExecutor(6) as phones:
            replies = phones.map(lambda _: server.http.post("/api/actions", json=action), range(6))
        assert sum(reply.is_success for reply in replies) == 1

    while not server.game.prompts:
        all_at_once({"type": "next", "step": server.game.step})
    all_at_once({"type": "answer", "prompt": server.game.prompts[0].id})
    assert server.game.points["a"]["victory"] == 5
    all_at_once({"type": "undo", "event": server.game.undoable})
    assert server.game.points["a"]["victory"] == 0
