"""A game followed by hand-held photographs, through the API."""

import math
import threading

import cv2
import numpy as np
import pytest

from calibration.relocation import MatMap
from service.live import mats
from tests.service.running import wait_until
from tests.service.staged import Staged
from tests.vision.tracking.stage import camera, texture
from tests.vision.tracking.test_snaps import over
from vision.pictures import decode_picture, encode_picture

OPPOSITE = over(13, 10, upside_down=True)


class Snapped(Staged):
    def plug_in(self):
        self.server.call("POST", "camera/snap", encode_picture(self.picture()))

    def send(self, picture, **query):
        return self.server.http.post("/api/camera/snap", content=encode_picture(picture), params=query)

    def snap(self, position, **query):
        self.calibration = position
        reply = self.send(self.picture(), **query)
        assert reply.is_success, reply.text
        self.wait_until_read()
        return reply.json()["calibrated"]

    def wait_until_read(self):
        wait_until(lambda: self.server.snapshot()["snap"]["stage"] is None, "the photograph")
        assert self.server.runtime.vision.problem is None

    def place(self, name):
        return pytest.approx((self.model(name).x, self.model(name).y), abs=0.15)

    def pose_error_in(self):
        return math.dist(self.server.runtime.calibration().camera_position_in, self.calibration.camera_position_in)


@pytest.fixture
def table(server, monkeypatch):
    snapped = Snapped(server, monkeypatch)
    snapped.wait_until_read()
    yield snapped
    snapped.may_look.set()


def test_the_game_the_cards_and_the_picture_follow_a_photograph(table, server, monkeypatch):
    built = []
    monkeypatch.setattr(mats, "MatMap", lambda *args: built.append(1) or MatMap(*args))
    table.shift(["w0"], 0, 4)
    assert table.snap(OPPOSITE)
    assert table.place("w0") == (3, 7)
    assert [move["model"] for move in server.snapshot()["moves"]] == ["w0"]
    assert table.pose_error_in() < 0.5
    assert cv2.PSNR(decode_picture(server.call("GET", "camera/frame.jpg")), table.picture()) > 28

    server.act("next")
    assert server.snapshot()["snap"] == {"stage": None, "due": True}
    table.lift("r0")
    table.snap(over(11, 9, height_in=45))
    assert not server.snapshot()["snap"]["due"]
    (offer,) = table.group("gone")["offers"]
    assert decode_picture(server.call("GET", f"offers/{offer}/picture.jpg")).size
    assert len(built) == 1


def test_a_refused_photograph_says_why_and_changes_nothing(table, server):
    def everything():
        shown = server.snapshot()
        return shown["state"], shown["camera"]["optics"], shown["snap"], server.call("GET", "camera/frame.jpg")

    before = everything()
    table.shift(["w0"], 0, 4)
    foreign = texture(np.random.default_rng(9), (420, 560), (70, 115, 85), 14)
    assert "not recognised" in table.send(foreign).json()["detail"]
    for any_table in (False, True):
        assert "blurred" in table.send(cv2.blur(table.picture(), (6, 6)), any_table=any_table).json()["detail"]
    assert server.http.post("/api/camera/snap", content=b"a shopping list").status_code == 400
    assert everything() == before


def test_the_players_can_act_while_a_photograph_is_read(table, server, monkeypatch):
    locating, may_locate, locate = threading.Event(), threading.Event(), MatMap.locate
    monkeypatch.setattr(MatMap, "locate", lambda *args: (locating.set(), may_locate.wait(90), locate(*args))[-1])
    table.may_look.clear()
    sending = threading.Thread(target=table.send, args=(table.picture(),))
    sending.start()
    for stage, reached, release in (("locating", locating, may_locate), ("reading", table.held_up, table.may_look)):
        assert reached.wait(90)
        wait_until(lambda stage=stage: server.snapshot()["snap"]["stage"] == stage, stage)
        server.act("points", side="a", amount=1)
        release.set()
    sending.join()
    table.wait_until_read()


def test_after_a_restart_a_close_up_is_not_taken_for_the_map_nor_a_correction_undone(table, server):
    table.snap(over(5, 6, height_in=28))
    server.act("move", models=[{"id": "w0", "x": 3, "y": 8}])
    server.restart()
    table.wait_for_first_look()
    assert table.pose_error_in() < 0.5
    assert table.place("w0") == (3, 8)
    table.shift(["w0"], 0, 5)
    table.shift(["s1"], 0, 4)
    table.snap(over(19, 10, height_in=28))
    assert (table.place("s1"), table.place("r0")) == ((19, 7), (3, 15))


def test_a_mat_is_recognised_on_another_day_and_a_new_one_is_left_to_calibrate(table, server):
    table.snap(camera())
    server.call("DELETE", "camera")
    server.call("POST", "games", {})
    server.call("PUT", "game/table", {"width": 60, "depth": 44})
    assert table.snap(OPPOSITE)
    assert (server.game.table.table.width, len(server.game.table.models)) == (24, len(table.figures))

    foreign = texture(np.random.default_rng(9), (420, 560), (70, 115, 85), 14)
    assert table.send(foreign, any_table=True).json() == {"calibrated": False}
    assert server.snapshot()["camera"]["optics"] is None


def test_calibrating_on_a_later_photograph_makes_it_the_map(table, server):
    table.snap(OPPOSITE)
    server.runtime.calibrate_with_undo(OPPOSITE, table.picture())
    table.snap(camera())
    assert table.pose_error_in() < 0.5


def test_a_live_camera_is_not_replaced(staged, server):
    reply = server.http.post("/api/camera/snap", content=encode_picture(staged.picture()))
    assert (reply.status_code, server.runtime.camera.source.kind) == (409, "generated")
