"""The camera and the players, each changing the same game."""

import io
import json
import math
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely.affinity import translate

from models.sim.kit import Kit, Mesh
from models.sim.paint import plain
from models.sim.shapes import BOX
from tests.service.running import Filmed, model_at, wait_until
from vision.pictures import encode_picture
from vision.sources import callable_source


def offer(server, kind):
    return wait_until(lambda: next((o for o in server.snapshot()["offers"] if o["kind"] == kind), None), kind)


def move(server, filmed, name, near_in):
    spot = filmed.clear_spot(near_in)
    filmed.handle("move", name, *spot)
    return wait_until(lambda: model_at(server, spot), "the move")


def two_found(server, filmed):
    found = filmed.found(server)
    return [next((name, model_id) for name, model_id in found.items() if name[0] == side) for side in "ab"]


def test_a_casualty_a_return_and_a_move(server, filmed):
    (name, model_id), _ = two_found(server, filmed)
    server.act("edit", models=[{"id": model_id, "side": "a", "name": "Scout"}])
    server.act("begin", first="a")
    server.act("next")

    filmed.handle("remove", name)
    gone = offer(server, "gone")
    assert (gone["model"], server.snapshot()["presence"]) == (model_id, {model_id: "gone"})
    assert server.http.post(f"/api/offers/{gone['id']}", json={"answer": "accept"}).status_code == 400
    server.call("POST", f"offers/{gone['id']}", {"answer": "reserve"})
    assert server.http.post(f"/api/offers/{gone['id']}", json={"answer": "casualty"}).status_code == 409

    spot = filmed.clear_spot((15, 11))
    filmed.handle("move", name, *spot)
    arrived = offer(server, "arrived")
    assert model_at(server, spot) is None
    server.call("POST", f"offers/{arrived['id']}", {"answer": "accept", "model": model_id})
    assert model_at(server, spot).name == "Scout"

    moved = move(server, filmed, name, (spot[0] - 4, spot[1]))
    (shown,) = server.snapshot()["moves"]
    assert (moved.id, shown["model"], shown["allowed"]) == (model_id, model_id, 6)
    assert shown["inches"] == pytest.approx(math.dist(spot, filmed.place_of(name)), abs=0.3)


def test_corrections_stick_through_a_restart(server, filmed):
    (_, dragged), (deleted_name, deleted) = two_found(server, filmed)
    mover = next(name for name, model_id in filmed.found(server).items() if model_id not in (dragged, deleted))
    x = next(model.x for model in server.game.table.models if model.id == dragged) + 0.25
    server.act("edit", models=[{"id": dragged, "x": x, "side": "b", "base_mm": [50]}], remove=[deleted])
    move(server, filmed, mover, (15, 11))

    server.restart()
    filmed.plug_into(server)
    wait_until(lambda: server.runtime.vision.update, "the first look")
    move(server, filmed, mover, (9, 11))
    kept = next(model for model in server.game.table.models if model.id == dragged)
    assert (kept.x, kept.side, kept.base_mm) == (pytest.approx(x, abs=1e-3), "b", (50,))
    assert model_at(server, filmed.place_of(deleted_name)) is None

    with zipfile.ZipFile(
        io.BytesIO(wait_until(lambda: (r := server.http.get("/api/sample.zip")).is_success and r).content)
    ) as sample:
        sizes = [thing["size_in"][0] for thing in json.loads(sample.read("labels.json"))["things"]]
    assert len(sizes) == len(server.game.table.models)
    assert pytest.approx(50 / 25.4, abs=0.01) in sizes


def test_a_model_under_an_arm_is_stale_and_keeps_its_place(server, filmed):
    (name, model_id), _ = two_found(server, filmed)
    filmed.hand_at_in = filmed.place_of(name)
    wait_until(lambda: server.snapshot()["presence"].get(model_id) == "hidden", "it to be hidden")
    assert model_at(server, filmed.place_of(name)).id == model_id
    filmed.hand_at_in = None
    wait_until(lambda: not server.snapshot()["presence"], "it to be seen again")


def test_a_bump_is_recovered_from_in_play_and_while_closed(server, filmed):
    def error_px():
        calibration = server.runtime.camera.calibration()
        return np.abs(calibration.pixels_from_table(calibration.corners_in) - filmed.table.corners_px).max()

    filmed.handle("bump")
    assert error_px() > 8
    wait_until(lambda: error_px() < 2.5, "the recovery")
    wait_until(lambda: not server.snapshot()["paused"], "verdicts to resume")

    server.restart()
    filmed.handle("bump")
    filmed.plug_into(server)
    wait_until(lambda: server.runtime.vision.update, "the first look")
    assert error_px() < 3
    name, model_id = next(iter(filmed.found(server).items()))
    assert move(server, filmed, name, (15, 11)).id == model_id


def test_verdicts_pause_while_the_table_is_lost(server, filmed):
    server.act("begin", first="a")
    elsewhere = Filmed(seed=3)
    with filmed.lock:
        filmed.table = elsewhere.table
    snapshot = wait_until(lambda: (now := server.snapshot())["paused"] and now, "the pause")
    assert snapshot["control"] is None
    refusals = [
        server.http.get("/api/ask/control"),
        server.http.post("/api/measure", json={"questions": [{"question": "control"}]}),
        server.http.post("/api/actions", json={"type": "next"}),
    ]
    assert [reply.status_code for reply in refusals] == [409] * 3
    assert server.call("POST", "measure", {"questions": [{"question": "control"}], "event": 1})[0]["answer"]

    # Starting afresh is no way round it. The same sight may then just be another mat, so the players are asked.
    server.call("POST", "games", {})
    wait_until(lambda: server.snapshot()["camera"]["doubted"], "the doubt")
    assert server.http.get("/api/ask/control").status_code == 409
    assert not server.game.table.models
    server.call("DELETE", "camera")
    assert server.http.get("/api/ask/control").is_success

    server.restart()
    filmed.plug_into(server)
    wait_until(lambda: server.snapshot()["camera"]["doubted"], "the doubt")
    server.call("POST", "calibration/confirm")
    wait_until(lambda: server.snapshot()["camera"]["tracking"] == "ok", "tracking")
    assert server.http.get("/api/ask/control").is_success


@pytest.mark.parametrize("imported", [False, True])
def test_the_camera_leaves_a_saved_game_alone_until_told_that_this_is_its_table(server, filmed, imported):
    def watch_a_while():
        """The test takes the vision thread's turns, to know that they have been taken."""
        server.runtime.vision.stop()
        for _ in range(4):
            filmed.show(server, None)
            server.runtime.vision.step()

    name, model_id = next(iter(filmed.found(server).items()))
    old_id, export = server.runtime.session.game_id, server.http.get("/api/game/export").content
    server.call("POST", "games", {"keep_terrain": True})
    wait_until(lambda: filmed.found(server), "the new game's models")
    moved = move(server, filmed, name, (15, 11))

    if imported:
        server.call("POST", "games/import", export)
    else:
        server.call("POST", f"games/{old_id}/open")
    saved = server.game.events
    watch_a_while()
    server.restart()
    filmed.plug_into(server)
    watch_a_while()
    snapshot = server.snapshot()
    assert (server.game.events, snapshot["off_camera"], snapshot["camera"]["tracking"]) == (saved, True, "off")
    assert model_at(server, (moved.x, moved.y)) is None
    assert server.http.get("/api/sample.zip").status_code == 409
    assert server.http.post("/api/games/another/follow").status_code == 409

    server.call("POST", f"games/{snapshot['game_id']}/follow")
    followed = wait_until(lambda: watch_a_while() or model_at(server, (moved.x, moved.y)), "the camera to follow")
    assert followed.id == model_id
    server.restart()
    assert not server.snapshot()["off_camera"]


def test_a_calibration_belongs_to_its_camera_and_shape_of_picture(server, filmed):
    picture = filmed.table.terrain_picture()

    def show(frame, name):
        server.runtime.camera.use(callable_source(lambda _: frame, name))
        return wait_until(lambda: (camera := server.snapshot()["camera"])["frame_age_s"] is not None and camera)

    assert show(picture, "another camera")["optics"] is None
    assert show(picture[::2, ::2].copy(), "test table")["optics"]["size_px"] == [640, 360]
    assert show(picture[:, :960].copy(), "test table")["optics"] is None
    wait_until(lambda: "another shape" in server.snapshot()["camera"]["message"], "the reason")


def test_only_a_photo_from_the_same_position_keeps_the_calibration(server):
    filmed = Filmed()
    filmed.photograph(server)
    filmed.click_corners(server)
    name, model_id = next(iter(filmed.found(server).items()))
    spot = filmed.clear_spot((15, 11))
    filmed.handle("move", name, *spot)
    later = encode_picture(filmed.table.picture())
    server.call("POST", "camera/photo", later, same_position=True)
    assert wait_until(lambda: model_at(server, spot), "the move").id == model_id

    server.restart()
    wait_until(lambda: server.snapshot()["camera"]["tracking"] == "ok", "the photo to come back")
    server.call("POST", "camera/photo", later)
    assert server.http.get("/api/calibration").status_code == 409


def test_terrain_that_is_taken_away_is_offered_as_a_change(server, filmed):
    filmed.show(server, filmed.table.empty_picture())
    removed = offer(server, "terrain_removed")
    server.call("POST", f"offers/{removed['id']}", {"answer": "accept"})
    assert [piece.id for piece in server.game.table.terrain if piece.destroyed] == [removed["terrain"]]
    # Before the game, nameless models that leave raise no question.
    wait_until(lambda: not filmed.found(server), "the models to go")
    assert "gone" not in [each["kind"] for each in server.snapshot()["offers"]]


def test_terrain_that_is_nudged_or_added_goes_on_the_map_where_it_lies(server, filmed):
    table, known = filmed.table, len(server.game.table.terrain)
    ruin = shapely.Polygon(server.game.table.terrain[0].footprint)

    def accept(kind, set_up):
        filmed.handle("rearrange", set_up)
        server.call("POST", f"offers/{offer(server, kind)['id']}", {"answer": "accept"})
        return [shapely.Polygon(piece.footprint) for piece in server.game.table.terrain]

    of_ruin = shapely.contains_xy(ruin.buffer(0.5), table.set_up.corners.mean(1)[:, :2])
    shifted = table.set_up.corners + of_ruin[:, None, None] * np.float32([1, 0, 0])
    nudged = accept("terrain_nudged", replace(table.set_up, corners=shifted))[0]
    assert nudged.hausdorff_distance(translate(ruin, 1, 0)) < 0.25

    (x, y), book = filmed.clear_spot((15, 11), room_in=3.2), Kit()
    book.add(BOX, (2.5, 1.75, 0.25), (x, y, 0.25), plain((0.8, 0.3, 0.1)))
    (added,) = accept("terrain_added", Mesh.join([table.set_up, book.mesh()]))[known:]
    assert added.hausdorff_distance(shapely.box(x - 2.5, y - 1.75, x + 2.5, y + 1.75)) < 0.7
    assert not server.snapshot()["offers"]
