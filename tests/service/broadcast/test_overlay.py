"""What the layers draw, and where."""

import re

import numpy as np
import pytest

from rules_core import list_rules, load_rules, parse_state
from rules_core.game import play, start_game
from rules_core.terrain import NATURES
from rules_core.text import say
from service.broadcast.cues import Cue, apply_cue
from service.broadcast.overlay import FULL_HD, LAYERS, canvas_size
from service.broadcast.overlay.scene import layer
from service.broadcast.overlay.spectator import spectator_page
from service.broadcast.programme import Cues
from service.broadcast.settings import OverlaySettings
from service.drawing.primitives import Circle, ItemGroup, Style
from service.drawing.raster import Raster
from service.drawing.table import TERRAIN_KINDS
from tests.service.broadcast.staging import (
    MODELS,
    TABLE,
    TO_THE_OBJECTIVE,
    begun,
    camera,
    grey_mat,
    on_air,
    played_until,
    words_in,
)

SOURCES = {each.source for each in LAYERS.values()}
CAMERA = camera(FULL_HD)


@pytest.fixture(scope="module")
def game():
    return played_until(begun(), lambda game: game.phase == "movement")


def scene_of(programme, cues=None, now=0, size=FULL_HD, **settings):
    return OverlaySettings(**settings).scene(programme, cues or Cues(), size, now)


def drawn(programme, **options):
    return {group.key: group for group in scene_of(programme, **options).groups(SOURCES)}


def centre_in(ring):
    return CAMERA.table_from_pixels([np.mean(ring.lines[0], axis=0) - 0.5])[0]


def covered(scene, sources):
    """The left, top, right and bottom of what is drawn, at 1080p."""
    changed = (Raster(scene.draw(sources), FULL_HD).over(grey_mat(FULL_HD)) != 90).any(axis=2)
    rows, columns = np.nonzero(changed)
    return columns.min(), rows.min(), columns.max(), rows.max()


def test_rings_lie_on_the_bases_unless_hidden_or_bumped_and_the_map_keeps_them(game):
    ring = drawn(on_air(game, calibration=CAMERA))["table/bases/a2"].items[1]
    assert (centre_in(ring), ring.style.stroke) == (pytest.approx((18, 8), abs=0.01), "#56b4e9")
    bumped = drawn(on_air(game, calibration=CAMERA, paused=True))
    for groups in bumped, drawn(on_air(game, calibration=CAMERA), hidden=("bases",)):
        assert [key for key in groups if key.endswith("bases/a2")] == ["map/table/bases/a2"]


def test_on_a_canvas_of_another_shape_the_rings_follow_the_letterboxed_picture(game):
    wide, square = (drawn(on_air(game, calibration=CAMERA), size=canvas_size(aspect)) for aspect in (16 / 9, 1))
    shift = np.subtract(*(groups["table/bases/a2"].items[1].lines[0][0] for groups in (square, wide)))
    assert shift == pytest.approx((0, (1920 - 1080) / 2))


def test_every_kind_of_answer_is_written_out_in_the_chosen_language_and_unit(game):
    one, shot = {"model": "a1"}, {"shooter": "a1", "target": "b1"}
    questions = [("cover", shot), ("threat", one), ("coherency", {}), ("control", {}), ("checks", {}), ("result", {})]
    for question in [*questions, ("route", one | {"to": (22, 12)}), ("within", {"a": "a1", "b": "b1", "inches": 9})]:
        programme = on_air(game, asking=[question], calibration=CAMERA)
        groups, measured = drawn(programme, language="fr", unit="cm"), programme.measurement
        key, text = ("plate", measured.callout.headline) if measured.callout else ("caption", measured.caption)
        shown = " ".join(words_in(groups[f"table/measurement/{key}"]))
        assert shown.startswith(text.metric().fr.replace("\u00a0", " ")), question
    assert shown == "20,3 cm Oui"


def test_a_caption_has_no_ids(game):
    wood = {"id": "t1", "kind": "wood", "footprint": [[2, 20], [8, 20], [8, 26], [2, 26]]}
    places = [("m1", "a", None, 14), ("m2", "b", "b-u1", 5), ("m3", "b", "b-u1", 30)]
    models = [
        {"id": name, "side": side, "unit": unit, "x": x, "y": 23, "base_mm": [32]} for name, side, unit, x in places
    ]
    units = [{"id": "b-u1", "side": "b", "name": "Scouts"}]
    seen = play(game, {"type": "edit", "terrain": [wood], "units": units, "models": models}, at=0)
    for question, words in [
        (("cover", {"shooter": "m1", "target": "m2"}), "Cover from Wood"),
        (("coherency", {"group": "b-u1"}), "each model of Scouts"),
        (("control", {}), "1"),
    ]:
        caption = on_air(seen, asking=[question]).measurement.caption
        assert words in caption.en
        assert not re.search(r"\b[mtuo]\d", caption.en + caption.fr), caption


def test_a_replay_runs_a_ghost_along_the_route_and_then_ends(game):
    moved = play(game, TO_THE_OBJECTIVE, at=0)
    programme, cues = on_air(moved, calibration=CAMERA), apply_cue(Cues(), Cue(at=100, type="replay"), moved)
    ghosts = [drawn(programme, cues=cues, now=now).get("table/replay/ghost/a1") for now in (100, 101.8, 104, 106)]
    places = [centre_in(ghost.items[0]) for ghost in ghosts[:3]]
    assert (np.round(places, 1).tolist(), ghosts[3]) == ([[22, 9], [22, 11], [22, 13]], None)


def test_a_source_with_a_longer_delay_of_its_own_does_not_replay_a_move_from_its_future(game):
    moved = play(game, TO_THE_OBJECTIVE, at=90)
    cues = apply_cue(Cues(), Cue(at=100, type="replay"), moved)
    shown = [drawn(on_air(game), cues=cues, now=101, delay_s=delay_s) for delay_s in (5, 30)]
    assert ["table/replay/ghost/a1" in groups for groups in shown] == [True, False]


@pytest.mark.parametrize(
    ("chosen", "shown"),
    [
        (["#ff0000", "#00ff00"], ("#ff0000", "#00ff00")),
        (["#ff0000", "#F50A00"], ("#ff0000", "#56b4e9")),
        (["#f0a020"], ("#f0a020", "#56b4e9")),
        (["#56b4e9"] * 4, ("#56b4e9", "#f0a020")),
    ],
)
def test_no_two_sides_share_a_colour(game, chosen, shown):
    sides = scene_of(on_air(game), colours=chosen).palette.sides
    assert (sides[:2], len(set(sides))) == (shown, 4)


def test_the_spectators_map_names_the_terrain_and_has_its_ladders(game):
    ruin = {"id": "t1", "kind": "ruin", "footprint": [[2, 2], [8, 2], [8, 8], [2, 8]], "ladders": [[3, 3]]}
    programme = on_air(play(game, {"type": "edit", "terrain": [ruin]}, at=0))
    table = spectator_page(scene_of(programme, language="fr"), True, False)["table"]
    piece = next(group for group in table.groups if group.key.endswith("terrain/t1"))
    assert words_in(piece) == ["Ruine"]
    ladders = [item.at for item in piece.items if isinstance(item, ItemGroup)]
    assert ladders == [pytest.approx((10 + 3 * 720 / 44,) * 2)]
    assert set(TERRAIN_KINDS) == set(NATURES)


def test_the_clock_runs_and_news_runs_out(game):
    programme = on_air(game)
    early, late = drawn(programme, now=5), drawn(programme, now=3725)
    assert ("0:05" in words_in(early["score/bar"]), "1:02:05" in words_in(late["score/bar"])) == (True, True)
    assert [sum(key.startswith("ticker") for key in groups) for groups in (early, late)] == [3, 0]


def test_a_long_name_is_whole_and_any_name_stays_inside_the_bar(game):
    def named(*names):
        sides = [{"id": side, "name": name, "faction": "\u202e%s{0}"} for side, name in zip("ab", names, strict=True)]
        return on_air(play(game, {"type": "edit", "sides": sides}, at=0))

    assert "THE EMPEROR’S IRON WARDENS" in words_in(drawn(named("The Emperor’s Iron Wardens", "B"))["score/bar"])
    hostile = scene_of(named("Łukasz 田中 😀\n" * 12, "W" * 200))
    assert covered(hostile, ["score"]) == pytest.approx((340, 20, 1580, 88), abs=1)


def test_the_score_bar_and_the_objectives_keep_clear_of_the_table(game):
    top_edge = CAMERA.pixels_from_table([[22, 0]])[0, 1]
    assert top_edge < 88, "where the bar would usually end"
    assert covered(scene_of(on_air(game, calibration=CAMERA)), ["score", "objectives"])[3] <= top_edge


def test_the_score_bar_goes_under_a_table_that_reaches_the_top_and_the_other_panels_make_room(game):
    high = camera(FULL_HD, above_in=(22, 17, 62))
    top_edge, bottom_edge = high.pixels_from_table([[22, 0], [22, 30]])[:, 1]
    assert top_edge < 25
    programme = on_air(game, calibration=high, asking=[("control", {})])
    _, top, _, bottom = covered(scene_of(programme), ["score", "objectives"])
    assert bottom_edge <= top < bottom < 1080
    assert covered(scene_of(programme), ["ticker", "map"])[3] < top
    assert drawn(programme)["table/measurement/caption"].at[1] < top - 46


def test_the_bar_of_four_sides_clears_the_table_too(game):
    crowded = play(game, {"type": "edit", "sides": [{"id": "c"}, {"id": "d"}]}, at=0)
    far = camera(FULL_HD, above_in=(22, 15, 75))
    scene = scene_of(on_air(crowded, calibration=far))
    assert len(scene.programme.state.sides) == 4
    assert covered(scene, ["score", "objectives"])[3] <= far.pixels_from_table([[22, 0]])[0, 1]


def test_a_new_layer_is_one_function(game):
    @layer("centre", say("Centre", "Centre"), "table")
    def centre(scene):
        yield ItemGroup("dot", (Circle(scene.view.projection.point((22, 15)), 5, Style("#ff0000")),))

    try:
        groups = drawn(on_air(game, calibration=CAMERA))
    finally:
        del LAYERS["centre"]
    assert groups["table/centre/dot"].items[0].centre == pytest.approx((960, 540))
    assert "map/table/centre/dot" in groups


def test_every_mission_goes_on_air_from_an_empty_table_to_its_end():
    for rules, mission in ((book.name, each.name) for book in list_rules() for each in book.missions):
        empty = start_game(load_rules(rules, mission), parse_state({"table": TABLE["table"]}), at=0)
        assert words_in(drawn(on_air(empty))["score/bar"])[0] == "DEPLOYMENT"
        assert spectator_page(scene_of(on_air(empty)), True, True)["score"].size == (
            470,
            68 + 40 * bool(on_air(empty).zones),
        )
        game = play(empty, {"type": "edit", **TABLE, "models": MODELS}, at=0)
        game = play(play(game, {"type": "begin", "first": "a"}, at=0), {"type": "end", "winner": "draw"}, at=0)
        standings = drawn(on_air(game, calibration=CAMERA))["summary/standings"]
        assert words_in(standings)[:4] == ["GAME OVER", "A draw", "NORTH", "SOUTH"], (rules, mission)
