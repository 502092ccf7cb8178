"""Whatever has happened to the library, the server starts and the games can be exported."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from calibration import Calibration
from service.storage.database import Database
from service.storage.library import FORMAT
from tests.calibration.test_stored import VERSION_1
from tests.vision.sources.helpers import next_frame, speckled
from vision.pictures import encode_picture


def calibrate(server):
    server.call("POST", "camera/photo", encode_picture(speckled(0, (160, 90))))
    next_frame(server.runtime.camera.source)
    server.runtime.calibrate(Calibration.load(VERSION_1))


def exports(server):
    found = {}
    for game in server.call("GET", "games"):
        server.call("POST", f"games/{game['id']}/open")
        found[game["id"]] = server.call("GET", "game/export")["events"]
    return found


@pytest.mark.parametrize(
    "damage", ["'{\"ta'", "'7'", "'[{}]'", '\'{"table": 3, "photo": 3, "version": []}\'', "CAST(x'ff00' AS TEXT)"]
)
def test_damaged_values_are_ignored_and_can_be_replaced(server, damage):
    calibrate(server)
    server.call("PUT", "layouts", name="Ruins")
    server.runtime.library.put("settings", "overlay", {"version": 1})
    server.call("POST", "games", {})
    before = exports(server)
    server.stop()
    with closing(sqlite3.connect(server.folder / "library.sqlite")) as connection:
        connection.executescript(f"UPDATE kept SET value = {damage}")
    server.start()

    assert server.call("GET", "layouts") == []
    assert before.items() <= exports(server).items()
    calibrate(server)
    assert server.snapshot()["camera"]["optics"]["table_in"] == [60, 44]


def test_a_damaged_file_is_set_aside(server):
    before, path = exports(server), server.folder / "library.sqlite"
    server.stop()
    damaged = path.read_bytes()[:4096] + b"\xff" * 8192
    path.write_bytes(damaged)
    server.start()
    assert before.items() <= exports(server).items()
    assert [aside.read_bytes() for aside in server.folder.glob("library-damaged-*")] == [damaged]


@contextmanager
def full_disk():
    """No file of this process can take another byte."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_on_a_full_disk_the_server_starts_and_exports_and_settings_wait(server):
    before = server.call("GET", "game/export")
    with full_disk():
        server.restart()
        assert server.call("GET", "game/export") == before
        assert server.http.put("/api/layouts", params={"name": "Ruins"}).status_code == 507
        server.runtime.library.put("settings", "overlay", {"version": 1, "scale": 1})
    server.restart()
    assert server.runtime.library.get("settings", "overlay") == {"version": 1, "scale": 1}


def test_on_a_full_disk_every_game_opens_and_exports_though_a_clock_was_running(server):
    server.call("POST", "games", {})
    before = exports(server)
    server.act("begin", first="a")
    before[server.runtime.session.game_id] = server.call("GET", "game/export")["events"]
    with full_disk():
        server.restart()
        assert "full" in server.snapshot()["notice"]
        assert exports(server) == before


def test_macos_is_asked_to_flush_to_the_disk_itself(tmp_path):
    with closing(Database(tmp_path / "library.sqlite", FORMAT)) as database:
        assert database.read("PRAGMA fullfsync") == [(1,)]
