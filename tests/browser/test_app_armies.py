"""From saved armies and a tournament layout to a table that is ready, and the outlines of odd bases."""

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect
from shapely.affinity import translate

from service.bench.assigning import deployed
from service.kdc.credit import CREDIT
from tests.browser.conftest import PHONE
from tests.browser.hands import caught_up, fill, play, press, tap, tap_model
from tests.browser.test_app_drafts import at_step, leave_and_return, photographed
from tests.service.running import wait_until
from tests.service.setup.test_terrain_check import USUAL, outline


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_90_models_are_assigned_in_under_15_taps(server, open_page):
    game, truth = deployed(2)
    server.runtime.session.adopt(game)
    names = {unit.id: unit.name for unit in game.table.units}
    page = at_step(server, open_page, "armies", **PHONE)
    question, accept, taps = page.locator("[data-squad]"), button(page, "Accept these units"), 0
    expect(question).to_be_visible()
    while doubtful := [squad for squad in server.call("GET", "game/units/proposal") if not squad["sure"]]:
        asked = next((squad for squad in doubtful if squad["side"] == "a"), doubtful[0])
        expect(question).to_have_attribute("data-squad", " ".join(asked["models"]))
        expect(page.locator(".model.asked")).to_have_count(len(asked["models"]))
        play(page, server, button(question, names[truth[asked["models"][0]]]))
        taps += 1
    expect(question).to_have_count(0)
    play(page, server, accept)
    assert {model.id: model.unit for model in server.game.table.models if model.on_table} == truth
    assert taps + 1 < 15


def test_a_saved_army_is_put_down_on_a_tournament_layout_without_a_camera(server, open_page):
    server.call("POST", "game/armies", {"side": "b", "units": [{"name": "Mob", "models": 10}, {"models": 5}]})
    server.call("POST", "games", {"keep_terrain": False})
    page = at_step(server, open_page, "terrain")
    press(page, "Tournament layout (40k)")
    page.get_by_label("Layout", exact=True).select_option(label=USUAL.name)
    leave_and_return(page)
    play(page, server, button(page, "Lay it out"))
    expect(page.locator("[data-terrain]")).to_have_count(len(server.game.table.terrain))
    expect(page.get_by_role("link", name=CREDIT.text)).to_be_visible()

    page.get_by_role("link", name="Armies").click()
    play(page, server, button(page.locator('[data-army="Orange"]'), "Use"))
    play(page, server, button(page, "Put them all in their zone"))
    expect(page.locator(".model.side-0")).to_have_count(15)
    expect(page.get_by_role("link", name=CREDIT.text)).to_be_visible()


def test_a_piece_that_is_out_is_named_and_can_be_left_where_it_stands(server, open_page):
    table = photographed(server, lambda table: table.terrain_picture())
    true = max((shapely.Polygon(piece.footprint_in) for piece in table.scene.pieces), key=lambda each: each.area)
    server.act("edit", terrain=[{"id": "t1", "kind": "ruin", "footprint": outline(translate(true, 2, 0))}])
    page = at_step(server, open_page, "terrain")
    press(page, "Check the placing")
    expect(page.locator('[data-placing="out"]')).to_contain_text("in out")
    play(page, server, button(page, "Leave it there"))
    assert shapely.Polygon(server.game.table.terrain[0].footprint).centroid.distance(true.centroid) < 0.5
    expect(page.locator("[data-placing]")).to_have_count(0)


def test_a_hull_is_drawn_once_on_the_picture_and_follows_its_model(server, staged, open_page):
    page = open_page(f"{server.url}/#table", **PHONE)
    model = staged.model("s1")
    tap_model(page, "s1")
    press(page, "Draw its outline")
    hull = np.array([(-0.9, -0.7), (0.9, -0.7), (1.3, 0), (0.9, 0.7), (-0.9, 0.7)]) + np.array([model.x, model.y])
    for corner in staged.calibration.pixels_from_table(hull, 2):
        tap(page, corner)
    fill(page, "Height of the edge", 2)
    play(page, server, button(page, "Save"))
    assert np.allclose(staged.model("s1").hull, hull, atol=0.06)

    staged.shift(["s1"], 1, 4)
    wait_until(lambda: staged.model("s1").y > model.y + 3, "its move")
    assert np.allclose(staged.model("s1").hull, hull + np.array([1, 4]), atol=0.15)


def test_a_tray_is_drawn_as_a_rectangle_and_its_sides_heading_and_front_can_be_changed(server, open_page):
    server.act("edit", models=[{"id": "a1", "x": 30, "y": 22, "base_mm": [125, 50], "base_shape": "rectangle"}])
    page = open_page(f"{server.url}/#table")
    tap_model(page, "a1")
    play(page, server, button(page, "Mark its front"))
    play(page, server, button(page, "↻ 15°"))
    press(page, "Edit")
    fill(page, "Base's length", 254)
    wait_until(lambda: server.game.table.models[0].base_mm == (254, 50), "the new length")
    caught_up(page, server)
    [tray] = server.game.table.models
    assert (tray.angle, tray.front) == (15, 90)

    def drawn(part):
        path = page.locator(f'[data-model="a1"] .{part}')
        box = path.evaluate("(path) => [path.getBBox()].flatMap((b) => [b.x, b.y, b.x + b.width, b.y + b.height])")
        return pytest.approx(box, abs=0.01)

    assert list(shapely.MultiPoint(tray.corners).bounds) == drawn("base")
    assert list(shapely.MultiPoint(tray.corners[:2]).bounds) == drawn("front")
