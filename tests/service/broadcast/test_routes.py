import contextlib
import json
import socket

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from calibration import Calibration
from service.access import Access, Role
from service.broadcast import mjpeg
from service.broadcast.cues import parse_cues
from service.broadcast.studio import Studio
from service.errors import StorageError
from tests.service.broadcast.staging import (
    TO_THE_OBJECTIVE,
    begin_on,
    camera,
    give_points,
    grey_mat,
    has_ring,
    ring_px,
    show_photo,
)
from tests.service.running import PATIENCE_S, Server, wait_until
from vision.pictures import decode_picture
from vision.sources import callable_source, open_source

MJPEG = "/api/broadcast/camera.mjpg"
_UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
    + "A" * 22
    + "==\r\n"
)


def listen(server, path):
    return connect(f"ws://127.0.0.1:{server.port}/api/{path}", open_timeout=PATIENCE_S, max_size=None, proxy=None)


def read_until(viewer, done):
    messages = [json.loads(viewer.recv(PATIENCE_S))]
    while not done(messages[-1]):
        messages.append(json.loads(viewer.recv(PATIENCE_S)))
    return messages


@contextlib.contextmanager
def watching(server, query=""):
    """The stream's JPEGs."""

    def jpegs(reply):
        held = b""
        for chunk in reply.iter_raw():
            held += chunk
            head, found, rest = held.partition(b"\r\n\r\n")
            if found and len(rest) >= (size := int(head.rpartition(b": ")[2])) + 2:
                held = rest[size + 2 :]
                yield rest[:size]

    with server.http.stream("GET", MJPEG + query) as reply:
        assert reply.headers["cache-control"] == "no-store"
        yield jpegs(reply)


@contextlib.contextmanager
def stalled(server, path, headers=""):
    """A viewer that never reads. Gives a function for the bytes that the server holds for it."""
    with socket.socket() as viewer:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        viewer.connect(("127.0.0.1", server.port))
        viewer.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n".encode())

        def transport():
            transports = (each.transport for each in list(server._uvicorn.server_state.connections))
            return next((t for t in transports if t and t.get_extra_info("peername") == viewer.getsockname()), None)

        # Otherwise the system would take megabytes before the server noticed.
        theirs = wait_until(transport, "the connection")
        theirs.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2048)
        yield theirs.get_write_buffer_size


def test_the_producers_actions_are_plain_calls_and_outlast_a_restart(server):
    assert server.call("POST", "broadcast/hide/score")["hidden"] == ["area", "score"]
    assert server.call("POST", "broadcast/toggle/area")["hidden"] == ["score"]
    assert server.call("POST", "broadcast/toggle/map")["hidden"] == ["score", "map"]
    server.call("POST", "broadcast/show/score")
    server.call("PATCH", "broadcast", {"theme": "day", "colours": ["#112233"], "delay_s": 1.5})
    server.restart()
    expected = {
        "hidden": ["map"],
        "theme": "day",
        "colours": ["#112233"],
        "delay_s": 1.5,
        "language": "en",
        "unit": "in",
    }
    assert server.call("GET", "broadcast") == expected
    with listen(server, "broadcast/live?page=producer") as producer:
        assert json.loads(producer.recv(PATIENCE_S))["status"]["desk"]["colours"][:2] == ["#112233", "#f0a020"]


def test_bad_calls_are_refused_with_their_cause_and_change_nothing(server):
    before = server.call("GET", "broadcast")
    for method, path, body, status, cause in [
        ("PATCH", "", {"colours": ["red; background: url(x)"]}, 422, "colours"),
        ("PATCH", "", {"delay_s": -1}, 422, "delay_s"),
        ("PATCH", "", {"theme": "neon"}, 422, "'night'"),
        ("PATCH", "", {"dealy_s": 1}, 422, "dealy_s"),
        ("POST", "/hide/scores", None, 422, "'score'"),
        ("POST", "/drawing", {"points": [[1, 1]]}, 422, "points"),
        ("POST", "/drawing", {"points": [[1, 1], [1e9, 1]]}, 422, "points"),
        ("POST", "/replay", None, 409, "no model has moved"),
        ("POST", "/summary", None, 409, "no round has ended"),
        ("GET", "/calibration.json", None, 409, "not calibrated"),
    ]:
        reply = server.http.request(method, f"/api/broadcast{path}", json=body)
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text
    assert server.call("GET", "broadcast") == before
    assert server.http.get("/overlay/scores").status_code == 422


def test_settings_from_a_newer_version_are_refused(server):
    server.runtime.library.put("settings", "overlay", {"version": 2})
    with pytest.raises(StorageError, match="newer"):
        Studio(server.runtime)


def test_a_move_can_be_replayed_after_its_phase_and_a_new_game_wipes_the_drawing(server):
    begin_on(server)
    server.call("POST", "actions", TO_THE_OBJECTIVE)
    server.act("next")
    server.call("POST", "broadcast/replay")
    for x in (1, 2):
        server.call("POST", "broadcast/drawing", {"points": [[x, 1], [5, 5]]})
    server.call("POST", "broadcast/drawing/undo")
    cues = server.app.state.studio.cues
    assert [(trail.model, trail.path) for trail in cues.replay] == [("a1", ((22, 9, 0), (22, 13, 0)))]
    assert [stroke.points for stroke in cues.strokes] == [((1, 1), (5, 5))]
    server.call("PUT", "focus", {"questions": [{"question": "control"}]})
    server.restart()
    sheet = parse_cues(server.http.get("/api/broadcast/cues.jsonl").text, "the sheet")
    assert [cue.type for cue in sheet] == ["replay", "draw", "draw", "undo", "measure"]
    server.call("POST", "broadcast/drawing", {"points": [[1, 1], [5, 5]]})
    server.call("POST", "games", {})
    server.app.state.studio.programme()
    cues = server.app.state.studio.cues
    assert (cues.strokes, cues.replay) == ((), ())


def test_a_spectator_may_watch_and_nothing_else(tmp_path):
    access = Access({Role.PLAYER: "p" * 20, Role.VIEWER: "v" * 20}, ("192.0.2.7",))
    with Server(tmp_path, access) as server:
        viewer, player = ({"authorization": f"Bearer {letter * 20}"} for letter in "vp")
        for path in ("/watch", "/overlay", "/overlay/score"):
            assert server.http.get(path, headers=viewer).headers["cache-control"] == "no-store"
        for method, path in [("GET", "/producer"), ("POST", "/api/broadcast/hide/score")]:
            assert server.http.request(method, path, headers=viewer).status_code == 403
        loader = server.http.get("/api/broadcast/loader/score", headers=player).text
        assert f"/overlay/score?token={'v' * 20}" in loader and "p" * 20 not in loader
        assert (
            server.call("GET", "broadcast/addresses")["watch"]
            == f"http://192.0.2.7:{server.port}/watch?token={'v' * 20}"
        )


def test_the_feed_sends_the_whole_state_then_events_and_resumes_where_it_was_left(server):
    begin_on(server)
    with listen(server, "feed/v1") as reader:
        first = json.loads(reader.recv(PATIENCE_S))
        server.call("POST", "actions", TO_THE_OBJECTIVE)
        *_, event, last = read_until(reader, lambda message: message.get("control") == {"o1": "a"})
    # Version 1 is a promise: these may be added to, and never taken from.
    keys = "version type time game event state rules mission stage round side phase points clock control winner"
    assert set(keys.split()) == set(first)
    assert {"version", "type", "game", "event", "time", "action", "news", "undoes"} == set(event)
    assert (first["version"], first["type"], first["phase"], first["side"]) == (1, "state", "movement", "a")
    assert first["state"] == server.call("GET", "state") | {"models": first["state"]["models"]}
    assert (event["type"], event["event"], event["action"]["type"]) == ("event", first["event"] + 1, "move")

    for amount in (1, 2):
        give_points(server, "b", amount)
    with listen(server, f"feed/v1?game={last['game']}&after={last['event']}") as reader:
        *missed, state = read_until(reader, lambda message: message["type"] == "state")
    assert [message["action"]["amount"] for message in missed] == [1, 2]
    assert state["points"]["b"]["victory"] == 3
    with listen(server, "feed/v1?game=another&after=0") as reader:
        assert json.loads(reader.recv(PATIENCE_S))["type"] == "state"
    with pytest.raises(InvalidStatus):
        listen(server, "feed/v2").__enter__()


def test_a_page_is_sent_only_what_changes(server):
    begin_on(server)
    with listen(server, "broadcast/live?show=table") as viewer:
        whole = json.loads(viewer.recv(PATIENCE_S))
        assert set(whole["groups"]) == set(whole["sheets"]["overlay"]["keys"]) > {"overlay/table/bases/b1"}
        server.act("edit", models=[{"id": "b2", "x": 37}])
        change = read_until(viewer, lambda message: message["groups"])[-1]
    assert (list(change["groups"]), change["sheets"], change["status"]) == (["overlay/table/bases/b2"], {}, None)


@pytest.mark.parametrize("path", ["broadcast/live?show=table", "feed/v1"])
def test_a_stalled_viewer_holds_up_nobody_and_is_kept_only_a_little(server, path):
    crowd = [{"id": f"m{n}", "x": 1 + n % 20 * 2, "y": 1 + n // 20 * 2} for n in range(200)]
    server.act("edit", models=[model | {"base_mm": [25]} for model in crowd])
    with stalled(server, f"/api/{path}", _UPGRADE) as held, listen(server, path) as viewer:
        sent = 0
        for n in range(16):
            newcomer = {"id": f"new{n}", "x": 1 + 2 * n, "y": 30, "base_mm": [25]}
            server.act("edit", models=[newcomer, *(model | {"x": model["x"] + n / 10} for model in crowd)])
            last = read_until(viewer, lambda m, n=n: f"new{n}" in json.dumps(m.get("state", m.get("groups"))))[-1]
            sent += len(json.dumps(last))
        assert sent > 500_000
        assert 0 < held() < 200_000


def test_the_shared_camera_is_clean_or_has_the_rings_and_our_own_reader_can_play_it(server):
    begin_on(server)
    show_photo(server, grey_mat(), camera())
    with watching(server) as clean, watching(server, "?layer=true") as drawn:
        assert np.abs(decode_picture(next(clean)).astype(int) - 90).max() <= 1
        assert has_ring(decode_picture(next(drawn)), ring_px(camera(), 22, 9))
        server.call("POST", "actions", TO_THE_OBJECTIVE)
        server.call("POST", "broadcast/hide/zones")
        wait_until(lambda: has_ring(decode_picture(next(drawn)), ring_px(camera(), 22, 13)), "the ring to follow")
    server.call("POST", "broadcast/show/zones")  # or else the reader takes the grey mat for a blank picture
    with open_source(f"{server.url}{MJPEG}?layer=true&width=640") as source:
        assert source.wait(0, PATIENCE_S).picture.shape == (360, 640, 3)
    assert Calibration.from_json(server.call("GET", "broadcast/calibration.json")).table_in == (44, 30)


def test_each_frame_is_encoded_once_and_a_stalled_viewer_is_kept_one_at_most(server, monkeypatch):
    encoded, noise = [], np.random.default_rng(0)

    def counting(picture, encode=mjpeg.encode_picture, **options):
        encoded.append(picture)
        return encode(picture, **options)

    monkeypatch.setattr(mjpeg, "encode_picture", counting)
    server.runtime.camera.use(callable_source(lambda _: noise.integers(0, 255, (240, 320, 3), np.uint8), fps=30))
    with stalled(server, MJPEG) as held, watching(server) as one, watching(server) as other:
        pairs = [(next(one), next(other)) for _ in range(20)]
        assert 0 < held() < 65_536 + 2 * len(pairs[-1][0])
    assert {jpeg for jpeg, _ in pairs} & {jpeg for _, jpeg in pairs}
    assert len({id(picture) for picture in encoded}) == len(encoded)


def test_without_a_camera_the_stream_is_black_and_it_ends_when_the_server_stops(server):
    with watching(server) as jpegs:
        assert decode_picture(next(jpegs)).max() == 0
        server._uvicorn.should_exit = True
        list(jpegs)  # raises if the reply is cut off instead of ended


def test_a_cue_that_a_full_disk_cut_short_anywhere_is_passed_over():
    whole = '{"version":1,"at":17.0,"type":"clear"}'
    for length in range(1, len(whole)):
        assert [cue.type for cue in parse_cues(f"\n{whole[:length]}\n{whole}", "the sheet")] == ["clear"], length
