"""A change of size, rules or layout loses nothing, and can be undone."""

import pytest

RUIN = {"id": "t1", "kind": "ruin", "height": 5, "footprint": [[48, 34], [56, 34], [56, 40], [48, 40]]}
FLOOR = {"height": 3, "outline": [[48, 34], [52, 34], [52, 37], [48, 37]]}
ZONE = [[0, 0], [20, 0], [0, 44]]


def problems(server):
    return [problem["reason"]["en"] for problem in server.call("GET", "ask/checks")["problems"]]


def test_a_smaller_table_keeps_drawn_zones_and_brings_terrain_and_units_with_it(server):
    models = [{"id": f"a{n}", "side": "a", "unit": "u", "x": 55 + 2 * n, "y": 3, "base_mm": [32]} for n in range(3)]
    sides = [{"id": "a", "zone": ZONE}, {"id": "b"}]
    server.act("edit", sides=sides, terrain=[RUIN | {"floors": [FLOOR]}], models=models)
    before = server.game.table
    server.call("PUT", "game/table", {"width": 30, "depth": 22})
    state = server.game.table
    assert state.sides[0].zone == ((0, 0), (10, 0), (0, 22))
    assert state.terrain[0].footprint == ((22, 15.5), (30, 15.5), (30, 21.5), (22, 21.5))
    assert state.terrain[0].floors[0].outline[2] == (26, 18.5)
    assert [(model.x, model.y) for model in state.models] == [(26, 1.5), (28, 1.5), (30, 1.5)]
    server.act("undo")
    assert server.game.table == before


@pytest.mark.parametrize(("chosen", "expected"), [(None, (30, 22)), ((48, 48), (48, 48)), ((60, 44), (60, 44))])
def test_rules_size_only_a_table_that_nobody_has_sized(server, chosen, expected):
    if chosen:
        server.call("PUT", "game/table", {"width": chosen[0], "depth": chosen[1]})
    server.call("PUT", "game/rules", {"rules": "kill-team-2024"})
    assert (server.game.table.table.width, server.game.table.table.depth) == expected


def test_rules_and_then_their_layout_can_be_undone(server):
    before = server.game
    server.call("PUT", "game/rules", {"rules": "kill-team-thor"})
    assert server.act("undo")["news"][0]["en"].startswith("Undone: The rules are set")
    server.act("undo")
    assert (server.game.rules, server.game.table) == (before.rules, before.table)


def test_the_players_scoring_outlives_other_terrain_rules_but_not_another_game(server):
    rules = server.game.rules.model_dump(mode="json", exclude_none=True)
    name = next(iter(rules["mission"]["scoring"]))
    rules["mission"]["scoring"][name]["each"] = 7
    server.act("settings", rules=rules)
    for choice, kept in (("40k-10e", True), ("40k-10e+crusade", True), ("40k-11e", False)):
        server.call("PUT", "game/rules", {"rules": choice, "keep_scoring": True})
        assert any(each.each == 7 for each in server.game.rules.mission.scoring.values()) == kept


def test_the_check_names_an_empty_side_terrain_off_the_table_and_a_stray_floor(server):
    far = RUIN | {"id": "t2", "footprint": [[70, 0], [74, 0], [74, 4], [70, 4]]}
    high = RUIN | {"floors": [FLOOR | {"height": 6}]}
    server.act("edit", terrain=[high, far], models=[{"id": "a1", "side": "a", "x": 5, "y": 5, "base_mm": [32]}])
    found = " ".join(problems(server))
    assert "Orange has no models" in found
    assert "Cyan has no models" not in found
    assert "t2 is off the table" in found
    assert "is above the top of t1" in found


@pytest.mark.parametrize(
    ("floor", "words"),
    [(FLOOR | {"height": 6}, "above the top"), (FLOOR | {"outline": [[46, 34], [52, 34], [52, 37]]}, "outside t1")],
)
def test_a_piece_cannot_gain_a_stray_floor(server, floor, words):
    server.act("edit", terrain=[RUIN])
    reply = server.http.post("/api/actions", json={"type": "edit", "terrain": [RUIN | {"floors": [floor]}]})
    assert (reply.status_code, server.game.table.terrain[0].floors) == (400, ())
    assert words in reply.json()["detail"]


def test_a_layout_that_was_overwritten_or_deleted_comes_back_in_turn_with_the_games_undo(server):
    server.act("edit", terrain=[RUIN])
    server.call("PUT", "layouts", name="Club")
    server.act("edit", terrain=[])
    assert server.snapshot()["setup_undo"] is None
    server.call("PUT", "layouts", name="Club")
    server.call("DELETE", "layouts", name="Club")
    stale = server.snapshot()["setup_undo"]["id"]
    assert server.undo_setup() == "Undone: deleting the layout 'Club'."
    assert server.http.post("/api/setup/undo", json={"id": stale}).status_code == 409
    assert server.undo_setup() == "Undone: saving the layout 'Club'."
    server.call("POST", "game/layout", {"name": "Club"})
    assert [piece.id for piece in server.game.table.terrain] == ["t1"]


@pytest.mark.parametrize("by_layout", [True, False])
def test_a_ruin_that_was_read_as_a_vehicle_goes_when_it_is_known_to_be_terrain(server, by_layout):
    server.act("edit", terrain=[RUIN])
    server.call("PUT", "layouts", name="Club")
    server.call("POST", "games", {"keep_terrain": False})
    hulls = [
        {"id": name, "x": x + 2, "y": 36, "hull": [[x, 34], [x + 7, 34], [x + 7, 40], [x, 40]], "keywords": ["vehicle"]}
        for name, x in (("m1", 48), ("m2", 20))
    ]
    server.act("edit", models=hulls, camera=True)
    server.call("POST", "game/layout", {"name": "Club"}) if by_layout else server.act("edit", terrain=[RUIN])
    assert [model.id for model in server.game.table.models] == ["m2"]
