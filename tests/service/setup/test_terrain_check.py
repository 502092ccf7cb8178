"""A tournament layout goes on the table, and the real terrain is checked against it."""

import math

import pytest
import shapely
from shapely.affinity import rotate, translate

from calibration import Calibration
from models.sim import SimTable
from rules_core import Terrain
from service.kdc.credit import CREDIT
from service.kdc.layouts import resolve_layout, tournament_layouts
from service.setup.terrain_check import placings
from vision.pictures import encode_picture

USUAL = next(layout for layout in tournament_layouts() if layout.matchup)


def outline(shape):
    return shapely.get_coordinates(shape)[:-1].tolist()


def test_each_piece_is_in_place_out_unclear_or_unseen():
    boxes = [shapely.box(x, 5, x + 6, 8) for x in (0, 12, 24, 36, 70, 90, 96)]
    terrain = [Terrain(id=f"t{n}", kind="ruin", footprint=outline(box)) for n, box in enumerate(boxes)]
    seen = [translate(boxes[0], 0.2), translate(boxes[1], 1.2, -1.6), rotate(boxes[2], 30), shapely.box(37, 4, 41, 9)]
    seen.append(boxes[5] | boxes[6])
    found = {each.id: each for each in placings(terrain, list(map(outline, seen)))}
    assert [found[f"t{n}"].verdict for n in (0, 1, 2, 4, 5, 6)] == [
        "in_place",
        "out",
        "out",
        "unseen",
        *["in_place"] * 2,
    ]
    assert (found["t1"].reason.en, found["t1"].shift, found["t2"].turn_deg) == ("t1 is 2\u00a0in out.", (1.2, -1.6), 30)
    sliver = shapely.Polygon([(0, 4), (8, 4), (0, 9)])
    assert placings(terrain[:1], [outline(sliver)])[0].verdict == "unclear"


def test_the_camera_names_the_piece_that_is_out(server):
    table = SimTable(7, table_in=(30, 22), size_px=(1280, 720), per_side=3)
    server.call("POST", "camera/photo", encode_picture(table.terrain_picture()))
    server.runtime.calibrate(Calibration.from_opencv(*table.camera, table.size_px, table.table_in))
    shapes = sorted((shapely.Polygon(piece.footprint_in) for piece in table.scene.pieces), key=lambda each: -each.area)
    shapes[0] = translate(shapes[0], 1.5, 0)
    server.act("edit", terrain=[{"id": f"t{n}", "kind": "ruin", "footprint": outline(s)} for n, s in enumerate(shapes)])
    worst, *others = server.call("POST", "terrain/placings")
    assert (worst["id"], worst["verdict"]) == ("t0", "out")
    assert math.dist(worst["shift"], (-1.5, 0)) < 0.5
    assert "out" not in [each["verdict"] for each in others]


def test_a_layout_brings_its_zones_roles_and_credit_and_outlives_a_change_of_rules(server):
    before = server.game.table
    assert len(server.call("GET", "tournament-layouts")["layouts"]) == len(tournament_layouts())
    server.call("POST", "game/tournament-layout", {"layout": USUAL.id})
    server.call("PUT", "game/rules", {"rules": "40k-11e"})
    state, wanted = server.game.table, resolve_layout(USUAL.id)
    assert (state.terrain, state.objectives) == (wanted.terrain, wanted.objectives)
    assert [(s.zone, s.territory) for s in state.sides] == [(s.zone, s.territory) for s in wanted.sides]
    assert ({o.role for o in state.objectives}, state.sides[0].name) == ({"home", "central", "expansion"}, "Cyan")
    assert server.call("GET", "game/credit")["text"] == CREDIT.text

    server.call("POST", "game/tournament-layout", {"deployment": USUAL.deployment.id})
    assert server.game.table.terrain == wanted.terrain
    for _ in range(4):
        server.act("undo")
    assert (server.game.table, server.call("GET", "game/credit")) == (before, None)


@pytest.mark.parametrize(("table_in", "status"), [((44, 60), 204), ((48, 48), 409)])
def test_a_table_in_play_keeps_its_size_but_may_lie_the_other_way_round(server, table_in, status):
    server.call("PUT", "game/table", {"width": table_in[0], "depth": table_in[1]})
    server.act("begin", first="a")
    assert server.http.post("/api/game/tournament-layout", json={"layout": USUAL.id}).status_code == status
    state = server.game.table
    assert (state.table.width, bool(state.terrain)) == (table_in[0], status == 204)
    assert all(shapely.box(0, 0, *table_in).covers(shapely.Polygon(piece.footprint)) for piece in state.terrain)
