"""Terrain that the camera has seen change."""

from rules_core import parse_state
from service.setup.terrain_edits import terrain_change
from vision.tracking import Offer, OfferKind


def test_floors_and_doors_turn_with_a_nudged_piece():
    square, turned = ((0, 0), (4, 0), (4, 2), (0, 2)), ((10, 10), (10, 14), (8, 14), (8, 10))
    parts = {
        "floors": [{"height": 3, "outline": square[:3]}],
        "ladders": [[2, 1]],
        "doors": [{"x": 2, "y": 0, "width": 1}],
    }
    ruin = {"id": "t1", "kind": "ruin", "height": 5, "footprint": square, **parts}
    state = parse_state({"table": {"width": 30, "depth": 22}, "terrain": [ruin]})
    (nudged,) = terrain_change(
        state, Offer("q1", OfferKind.TERRAIN_NUDGED, 0, piece_id="t1", outline_in=turned)
    ).terrain
    assert nudged.floors[0].outline == turned[:3]
    assert (nudged.doors[0].x, nudged.doors[0].y, nudged.ladders) == (10, 12, ((9, 12),))


def test_a_new_piece_takes_no_id_that_a_model_has():
    models = [{"id": "t1", "x": 5, "y": 5, "base_mm": [40]}]
    state = parse_state({"table": {"width": 30, "depth": 22}, "models": models})
    added = Offer("q1", OfferKind.TERRAIN_ADDED, 0, outline_in=((0, 0), (4, 0), (4, 2)))
    assert [piece.id for piece in terrain_change(state, added).terrain] == ["t2"]
