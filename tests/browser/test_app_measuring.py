"""From a photo to inches, and editing the table by hand."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from models.sim import SimTable
from tests.browser.hands import caught_up, drag, fill, press, tap, tap_model, use_tool
from tests.service.running import model_at, wait_until
from vision.pictures import encode_picture


def figure(page, name):
    return float(re.search(r"-?[\d.]+", page.locator(f'[data-figure="{name}"] b').inner_text())[0])


def test_calibrate_detect_and_measure_a_photo(server, open_page):
    table = SimTable(7, table_in=(30, 22), per_side=3)
    page = open_page(f"{server.url}/#setup")
    upload = page.get_by_label("Upload a photo")
    upload.set_input_files({"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a picture"})
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg is not a picture")
    upload.set_input_files({"name": "été.jpg", "mimeType": "image/jpeg", "buffer": encode_picture(table.picture())})
    press(page, "Continue")

    page.get_by_label("Table size").select_option(label="Kill Team (30 × 22\u00a0in)")
    fill(page, "Height of the lens", f"{table.camera_height_in:.1f}".replace(".", ","))
    expect(page.locator(".aim")).to_contain_text("Here is the mat")
    press(page, "Start again")
    for index in (0, 2, 1, 3):
        tap(page, table.corners_px[index])
    expect(page.locator(".warning")).to_contain_text("cross")
    press(page, "Start again")
    for point in (*table.corners_px, *table.edge_points_px):
        tap(page, point)
    expect(page.locator(".loupe")).to_be_visible()
    expect(page.locator(".grid.on-picture")).to_be_attached()
    press(page, "Save calibration")

    expect(page.get_by_role("heading", name="Tape check")).to_be_visible()
    for end in table.camera.pixels(np.array([(9, 11), (21, 11)])):
        tap(page, end)
    assert abs(figure(page, "difference")) < 0.15

    page.get_by_role("link", name="Just measure").click()
    wait_until(lambda: server.game.table.models, "the models")
    truth = table.truth()["models"]
    found = [(true, model.id) for true in truth if (model := model_at(server, (true["x"], true["y"])))]
    assert len(found) >= len(truth) - 1
    (a, a_id), (b, b_id) = found[0], found[-1]
    tap_model(page, a_id)
    expect(page.locator(".shape.area")).to_be_attached()
    tap_model(page, b_id)
    gap_in = math.dist((a["x"], a["y"]), (b["x"], b["y"])) - (a["base_mm"][0] + b["base_mm"][0]) / 50.8
    assert figure(page, "distance") == pytest.approx(gap_in, abs=0.3)
    expect(page.locator('[data-figure="distance"]')).to_contain_text("±")

    # The ring is drawn by the page's own copy of the lens model, which must agree with the real camera.
    ring = page.locator(f'[data-model="{a_id}"] .base').evaluate("path => path.getBBox().x + path.getBBox().width / 2")
    assert ring == pytest.approx(table.camera.pixels(np.array([(a["x"], a["y"])]))[0][0], abs=4)


def test_models_by_hand_take_objectives(server, open_page):
    server.act("edit", objectives=[{"id": "o1", "x": 30, "y": 20, "diameter_mm": 40}])
    page = open_page(f"{server.url}/#table")
    press(page, "Add a model")
    for count, place in enumerate([(10, 20), (13, 20), (19, 20)], start=1):
        tap(page, place)
        expect(page.locator("[data-model]")).to_have_count(count)
    press(page, "Done")

    tap_model(page, "h1")
    expect(page.locator(".model.lit")).to_have_attribute("data-model", "h2")
    press(page, "Clear")
    tap_model(page, "h3")
    press(page, "Orange")
    expect(page.locator('[data-model="h3"]')).to_have_class(re.compile("side-1"))
    press(page, "Clear")

    # 9 inches between centres, less two half bases and 1 inch of engagement range, needs a 7.
    tap_model(page, "h1")
    tap_model(page, "h3")
    assert figure(page, "distance") == pytest.approx(9 - 32 / 25.4, abs=0.1)
    expect(page.locator('[data-figure="charge"]')).to_contain_text("7+58%")
    press(page, "Sight and cover")
    expect(page.locator('[data-figure="cover"] b')).to_have_text("No")
    press(page, "Clear")

    objective = page.locator('[data-objective="o1"]')
    drag(page, (19, 20), (25, 20), (28, 20))
    expect(objective).to_have_attribute("data-holder", "b")
    tap_model(page, "h3")
    press(page, "Edit")
    press(page, "Delete: it is not a model")
    expect(objective).not_to_have_attribute("data-holder", "b")
    press(page, "Undo")
    expect(objective).to_have_attribute("data-holder", "b")


def test_a_base_becomes_a_tray_of_any_size(server, open_page):
    models = [{"id": name, "x": x, "y": y, "base_mm": [25.4]} for name, x, y in (("a1", 20, 20), ("b1", 26, 25))]
    server.act("edit", models=models)
    page = open_page(f"{server.url}/#table")
    tap_model(page, "a1")
    press(page, "Edit")
    page.get_by_label("Base", exact=True).select_option(label="100 × 80 mm, rectangular")
    fill(page, "Base's length, in mm", 152.4)
    expect(page.get_by_label("Base", exact=True)).to_contain_text("152.4 × 80 mm, rectangular")
    fill(page, "Base's width, in mm", 50.8)
    wait_until(lambda: server.game.table.models[0].base_mm == (152.4, 50.8))
    caught_up(page, server)
    outline = page.locator('[data-model="a1"] .base')
    assert outline.evaluate("path => path.getTotalLength()") == pytest.approx(16, abs=0.05)

    page.get_by_label("Base", exact=True).select_option(label="32 mm")
    wait_until(lambda: server.game.table.models[0].corners is None)


@pytest.mark.parametrize("rules", ["kill-team-thor", "formations"])
def test_every_question_on_offer_is_answered(server, open_page, rules):
    server.call("PUT", "game/rules", {"rules": rules})
    places = {"a1": (20, 20), "a2": (22, 20), "b1": (20, 28)}
    models = [
        {"id": name, "side": name[0], "unit": name[0], "x": x, "y": y, "base_mm": [32]}
        for name, (x, y) in places.items()
    ]
    server.act("edit", models=models, units=[{"id": side, "side": side, "formation": f"f{side}"} for side in "ab"])
    page = open_page(f"{server.url}/#table")
    card = page.locator(".answers")
    asked = set()
    for picked in ([], ["a1"], ["a1", "b1"]):
        for name in picked:
            tap_model(page, name)
        expect(card.get_by_role("heading")).to_contain_text(picked[-1] if picked else "Measure")
        press(page, "More…")
        for chip in card.locator('.tools [aria-pressed="false"]').all_inner_texts():
            if chip == "Ruler":
                continue
            use_tool(page, chip)
            if card.locator(".aim").count():
                tap(page, (24, 24))
            expect(card.locator(".figure, .reason, .reasons li, .warning").first).to_be_visible()
            assert not card.locator(".warning").all_inner_texts(), chip
            asked.add(chip)
        press(page, "Clear")
    assert {"Objectives", "Charge range", "Route to…", "Sight and cover"} < asked


def test_draw_terrain_and_reuse_the_layout(server, open_page):
    page = open_page(f"{server.url}/#setup/terrain")
    press(page, "Terrain")
    drag(page, (10, 10), (15, 13), (20, 16))
    fill(page, "Height", "7,5")
    wait_until(lambda: server.game.table.terrain[0].height == 7.5)
    caught_up(page, server)
    press(page, "Floor")
    drag(page, (10.5, 10.5), (14, 15))
    expect(page.get_by_role("heading", name="then trace it")).to_have_count(0)  # its card has the same field
    expect(page.get_by_label("Floor at a height of")).to_have_value("3")
    press(page, "Door or window")
    tap(page, (17, 16))
    expect(page.get_by_label("Opening's width")).to_be_visible()
    drag(page, (17, 13), (22, 13), (27, 23))
    piece = wait_until(lambda: (piece := server.game.table.terrain[0]).footprint[0][0] > 15 and piece)
    assert piece.footprint[0] == pytest.approx((20, 20), abs=0.2)
    assert piece.floors[0].outline[2] == pytest.approx((24, 25), abs=0.2)
    assert (piece.doors[0].x, piece.doors[0].y) == pytest.approx((27, 26), abs=0.2)

    page.get_by_text("Saved layouts").click()
    fill(page, "Save this one as", "Club night")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_text("The layout is saved.")
    press(page, "Menu")
    press(page, "New game")
    expect(page.get_by_role("heading", name="Camera", exact=True)).to_be_visible()
    assert not server.game.table.terrain
    page.get_by_role("link", name="Terrain and objectives").click()
    page.get_by_text("Saved layouts (1)").click()
    press(page, "Use")
    assert wait_until(lambda: server.game.table.terrain) == (piece,)


def test_the_api_page_works_offline(server, open_page):
    page = open_page(f"{server.url}/docs")
    expect(page.get_by_text("/api/state", exact=True)).to_be_visible()


def test_a_unit_within_a_range_and_a_range_of_ones_own(server, open_page):
    squad = [{"id": f"a{x}", "side": "a", "unit": "u1", "x": x, "y": 20, "base_mm": [25.4]} for x in (10, 24, 27)]
    enemy = {"id": "b1", "side": "b", "x": 30, "y": 20, "base_mm": [25.4]}
    server.act("edit", units=[{"id": "u1", "side": "a"}], models=[*squad, enemy])
    page = open_page(f"{server.url}/#table")
    tap_model(page, "a10")
    use_tool(page, "Other range…")
    fill(page, "Range", 7.5)
    expect(page.locator(".reason")).to_contain_text("up to 7.5")

    tap_model(page, "b1")
    verdict = page.locator(".verdict")
    use_tool(page, "Within…")
    expect(verdict).to_contain_text("No")
    press(page, "By unit")
    for tool, inches, expected in [
        (None, 3, "Yes"),
        ("Mostly within…", 3, "No"),
        (None, 8, "Yes"),
        ("Wholly within…", 8, "No"),
        (None, 21, "Yes"),
    ]:
        if tool:
            use_tool(page, tool)
        fill(page, "Range", inches)
        expect(verdict).to_contain_text(expected)
