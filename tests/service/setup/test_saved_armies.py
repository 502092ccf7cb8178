"""An army outlives its game."""

import pytest

from service.kdc.credit import CREDIT

UNITS = [
    {"name": "Reeve", "models": 1, "points": 80, "oc": 3, "base_mm": [40], "attached_to": 1},
    {"name": "Wardens", "models": 2, "points": 60, "move": 7},
    {"name": "Wagon", "models": 1, "points": 100, "base_mm": [60], "keywords": ["vehicle"], "capacity": 6},
]
# Version 1, as it is stored.
STORED = {
    "version": 1,
    "name": "Old guard",
    "saved_at": 1.0,
    "units": [{"id": "b-u1", "name": "Guard", "points": 50}],
    "models": [{"id": "b1", "name": "Guard", "unit": "b-u1", "x": 0, "y": 0, "base_mm": [25], "oc": 2}],
}


def enlist(server, units=UNITS):
    credit = {"text": CREDIT.text, "url": CREDIT.url}
    server.call("POST", "game/armies", {"side": "a", "faction": "Reeves", "units": units, "credit": credit})


def test_a_new_game_keeps_the_army_whole_and_either_side_can_field_it(server):
    enlist(server)
    hull = [[10, 10], [15, 10], [15, 13], [10, 13]]
    server.act("edit", models=[{"id": "a4", "x": 12, "y": 11, "hull": hull, "status": "active"}])
    server.act("edit", models=[{"id": "a2", "status": "dead", "markers": ["shot"]}])
    server.call("POST", "games", {"keep_terrain": False})
    server.restart()
    [saved] = server.call("GET", "armies")
    assert (saved["name"], saved["models"], saved["points"]) == ("Cyan · Reeves", 4, 240)

    for _ in range(2):
        server.call("POST", f"armies/{saved['id']}/use", {"side": "b"})
    state = server.game.table
    assert [(u.name, u.side, u.leads) for u in state.units[:2]] == [
        ("Reeve", "b", state.units[1].id),
        ("Wardens", "b", None),
    ]
    assert [(m.name, m.oc, m.move, m.base_mm, m.base_guessed) for m in state.models] == [
        ("Reeve", 3, None, (40,), None),
        ("Wardens 1", 1, 7, (32,), True),
        ("Wardens 2", 1, 7, (32,), True),
        ("Wagon", 1, None, (127, 76), None),
    ]
    assert {(m.side, m.status, m.markers) for m in state.models} == {("b", "reserve", ())}
    assert (state.sides[1].faction, server.call("GET", "game/credit")["text"]) == ("Reeves", CREDIT.text)


def test_the_same_list_keeps_its_name_another_replaces_nothing_and_a_deletion_can_be_undone(server):
    enlist(server)
    server.call("POST", "armies", {"side": "a", "name": "League"})
    server.call("POST", "games", {"keep_terrain": False})
    enlist(server, UNITS[1:])
    server.call("POST", "armies", {"side": "a", "name": "League"})
    armies = server.call("GET", "armies")
    assert [(army["name"], army["models"]) for army in armies] == [("League", 3), ("League", 4)]
    server.call("DELETE", f"armies/{armies[0]['id']}")
    assert server.call("GET", "armies") == armies[1:]
    server.undo_setup()
    assert server.call("GET", "armies") == armies


@pytest.mark.parametrize(
    ("changes", "status"), [({}, 204), ({"version": 2, "models": "other"}, 400), ({"models": [{"id": 1}]}, 404)]
)
def test_a_stored_army_opens_unless_it_is_newer_or_damaged(server, changes, status):
    server.runtime.library.put("armies", "0" * 16, STORED | changes)
    assert len(server.call("GET", "armies")) == (status == 204)
    assert server.http.post(f"/api/armies/{'0' * 16}/use", json={"side": "a"}).status_code == status
    assert [model.oc for model in server.game.table.models] == [2] * (status == 204)
