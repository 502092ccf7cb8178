"""Calibrating again carries the set-up along."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from calibration import fit_calibration
from service.setup.resizing import Recalibration
from service.setup.scale_check import size_doubt
from tests.service.running import Filmed
from tests.vision.tracking.stage import camera


def bases(widths_mm, score=0.95):
    return [SimpleNamespace(measured_mm=(mm, mm), score=score, hull_in=None) for mm in widths_mm]


def test_a_board_calibrated_at_twice_its_size_is_questioned_and_then_put_right(server):
    filmed = Filmed()
    filmed.photograph(server)
    filmed.click_corners(server, (60, 44))
    assert server.snapshot()["size_doubt"]["likely_table_in"] == [30, 22]

    model = min(server.game.table.models, key=lambda each: math.dist((each.x / 2, each.y / 2), filmed.place_of("a1")))
    server.call("POST", "game/armies", {"side": "a", "units": [{"name": "Scout", "models": 1}]})
    server.call("POST", "game/units", {"unit": "a-u1", "models": [model.id]})
    server.act("edit", terrain=[{"id": "t1", "kind": "debris", "footprint": [[52, 36], [58, 36], [58, 42]]}])
    filmed.click_corners(server, (30, 22))
    state = server.game.table
    [scout] = [each for each in state.models if each.name]
    assert (scout.id, filmed.found(server)["a1"]) == (model.id, model.id)
    assert scout.base_mm[0] == pytest.approx(model.base_mm[0] / 2, rel=0.15)
    assert np.allclose(state.terrain[0].footprint, [[26, 18], [29, 18], [29, 21]], atol=0.1)
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a in state.models for b in state.models if a is not b) > 0.5
    assert server.snapshot()["size_doubt"] is None

    server.undo_setup()
    assert server.runtime.calibration().table_in == (60, 44)
    assert np.allclose(server.game.table.terrain[0].footprint, [[52, 36], [58, 36], [58, 42]], atol=0.1)


def test_zones_turn_with_the_origin_and_stay_square_and_set_up_pictures_outlive_the_game(server):
    filmed = Filmed()
    filmed.photograph(server)
    filmed.click_corners(server, (30, 22))
    server.act("edit", sides=[{"id": "a", "zone": [[0, 0], [30, 0], [30, 6], [0, 6]]}, {"id": "b"}])
    filmed.click_corners(server, (30, 22), first_corner=2)
    assert server.game.table.sides[0].zone == ((30, 22), (0, 22), (0, 16), (30, 16))

    server.call("PUT", "pictures/terrain")
    server.call("POST", "games", {"keep_terrain": False})
    assert server.snapshot()["camera"]["pictures"] == ["terrain"]


@pytest.mark.parametrize(
    ("widths_mm", "table_in", "likely"),
    [([60, 62, 64, 80], (60, 44), (30, 22)), ([12.5, 16, 16, 16], (22, 30), (44, 60)), ([90, 90, 90], (100, 20), None)],
)
def test_bases_of_an_unusual_size_name_the_table_that_they_would_suit(widths_mm, table_in, likely):
    assert size_doubt(bases(widths_mm), table_in).likely_table_in == likely


@pytest.mark.parametrize("widths_mm", [[25, 32, 60, 100], [40, 40, 40, 130], [100, 130]])
def test_usual_or_few_bases_raise_no_doubt(widths_mm):
    assert size_doubt(bases(widths_mm) + bases([10] * 9, score=0.3), (60, 44)) is None


@pytest.fixture
def halve_the_table(server):
    """The camera has found a tray, `m1`. This calibrates again, for a table of half the size."""
    old, session = camera(), server.runtime.session
    corners_px = old.pixels_from_table(old.corners_in)
    new = fit_calibration(old.image_size_px, (12, 9), corners_px, camera_height_in=old.camera_position_in[2] / 2)
    session.fit_table(old.table_in)
    tray = {"id": "m1", "x": 12, "y": 9, "base_mm": [200, 80], "base_shape": "rectangle"}
    server.act("edit", models=[tray], camera=True)
    return lambda: session.fit_table(new.table_in, recalibration=Recalibration(old, new))


def test_a_rescaled_tray_is_still_a_rectangle_when_it_leaves_its_unit(server, halve_the_table):
    server.call("POST", "game/armies", {"side": "a", "units": [{"name": "Spears", "models": 1}]})
    server.call("POST", "game/units", {"unit": "a-u1", "models": ["m1"]})
    halve_the_table()
    server.call("POST", "game/units/release", {"models": ["m1"]})
    tray = server.game.table.models[0]
    assert (tray.id, tray.base_mm, tray.base_shape) == ("m1", (100, 40), "rectangle")


@pytest.mark.parametrize(("undone", "kept"), [(False, ["m1"]), (True, [])])
def test_a_find_at_the_wrong_scale_is_kept_only_for_a_change_that_stands(server, halve_the_table, undone, kept):
    server.act("edit", models=[{"id": "m1", "side": "a"}])
    if undone:
        server.act("undo")
    halve_the_table()
    assert [model.id for model in server.game.table.models] == kept
