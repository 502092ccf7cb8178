"""Army lists become units and models on the server, which makes their ids."""

import pytest

from service.kdc.credit import CREDIT
from tests.service.rosters.datasheets import LEADER, SQUAD, TRANSPORT, bases_of, stats

LIST = b"Unit;Models;Points;OC;Base;Keywords\nWardens;3;60;2;;\nRiders;2;90;1;60x35;mounted\n"


def enlist(server, side="a", **more):
    server.call("POST", "game/armies", server.call("POST", "rosters", LIST) | {"side": side} | more)


def stand(server, *names):
    found = [{"id": name, "x": 5 + 3 * at, "y": 5, "base_mm": [40]} for at, name in enumerate(names)]
    server.act("edit", models=found, camera=True)


def members(server, unit):
    return {model.id: model for model in server.game.table.models if model.unit == unit}


def test_a_list_waits_in_reserve_under_fresh_ids_and_is_one_undo(server):
    stand(server, "a2")
    before = server.game.table
    enlist(server, faction="Reeves")
    table = server.game.table
    assert [(u.id, u.name, u.points) for u in table.units] == [("a-u1", "Wardens", 60), ("a-u2", "Riders", 90)]
    assert [(m.id, m.name, m.oc, m.points, m.base_mm, m.keywords) for m in table.models[3:5]] == [
        ("a4", "Wardens 3", 2, 20, (32,), ("infantry",)),
        ("a5", "Riders 1", 1, 45, (60, 35), ("mounted",)),
    ]
    assert {(m.side, m.status) for m in table.models[1:]} == {("a", "reserve")}
    assert (table.models[0], [side.faction for side in table.sides]) == (before.models[0], ["Reeves", None])
    server.act("undo")
    assert server.game.table == before


def test_models_that_act_alone_are_a_unit_each(server):
    enlist(server, "b", alone=True)
    table = server.game.table
    assert [(u.id, u.name, u.points) for u in table.units] == [(m.unit, m.name, m.points) for m in table.models]
    assert len(table.units) == 5


@pytest.mark.parametrize(
    ("changes", "expected"), [({}, [3, 1, 1]), ({"oc": 2}, [2] * 3), ({"models": 2}, [1] * 2), ({"models": 0}, [])]
)
def test_a_leaders_own_oc_holds_until_the_player_changes_the_unit(server, changes, expected):
    unit = {"name": "Guard", "models": 3, "oc": 1, "groups": [{"models": 1, "oc": 3}, {"models": 2, "oc": 1}]}
    server.call("POST", "game/armies", {"side": "a", "units": [unit | changes]})
    assert [model.oc for model in server.game.table.models] == expected


def test_models_on_the_table_take_over_from_listed_ones(server):
    enlist(server)
    stand(server, "m1", "m2", "m3")
    server.call("POST", "game/units", {"unit": "a-u1", "models": ["m1", "m2"]})
    wardens = members(server, "a-u1")
    assert {name: model.status for name, model in wardens.items()} == {"a3": "reserve", "m1": "active", "m2": "active"}
    assert (wardens["m2"].name, wardens["m2"].oc, wardens["m2"].x, wardens["m2"].base_mm) == ("Wardens 2", 2, 8, (40,))

    # One was put in the wrong unit: its place there opens again. The riders' list gave their base.
    server.call("POST", "game/units", {"unit": "a-u2", "models": ["m2"]})
    assert sorted(model.name for model in members(server, "a-u1").values()) == [f"Wardens {n}" for n in (1, 2, 3)]
    assert [model.base_mm for model in members(server, "a-u2").values()] == [(60, 35)] * 2

    server.call("POST", "game/units", {"side": "b", "name": "Strays", "models": ["m3"]})
    assert (server.game.table.units[-1].name, members(server, "b-u1")["m3"].side) == ("Strays", "b")


def test_a_unit_takes_no_more_than_its_list_and_a_released_place_opens_again(server):
    enlist(server)
    stand(server, "m1", "m2", "m3")
    reply = server.http.post("/api/game/units", json={"unit": "a-u2", "models": ["m1", "m2", "m3"]})
    assert "Riders has room for 2 more, not 3" in reply.json()["detail"]

    server.call("POST", "game/units", {"unit": "a-u2", "models": ["m1", "m2"]})
    server.call("POST", "game/units/release", {"models": ["m1"], "side": "b"})
    server.call("POST", "game/units/release", {"models": ["m2"], "delete": True})
    riders = members(server, "a-u2").values()
    assert [(m.name, m.status, m.base_mm) for m in riders] == [(f"Riders {n}", "reserve", (60, 35)) for n in (1, 2)]
    standing = [(m.id, m.name, m.side, m.base_mm, m.keywords) for m in server.game.table.models if m.on_table]
    assert standing == [("m1", None, "b", (40,), ("infantry",)), ("m3", None, None, (40,), ("infantry",))]


def test_a_list_given_again_replaces_the_army_and_keeps_who_is_who(server):
    army = {"side": "a", "units": [{"name": "Mob", "models": 2, "oc": 1}] * 2 + [{"name": "Boss", "models": 1}]}
    server.call("POST", "game/armies", army)
    stand(server, "m1", "m2", "m3")
    for unit, model in (("a-u2", "m1"), ("a-u1", "m2"), ("a-u3", "m3")):
        server.call("POST", "game/units", {"unit": unit, "models": [model]})
    server.call("POST", "game/armies", army | {"units": [{"name": "Mob", "models": 2, "oc": 2}] * 2, "replace": True})
    state = server.game.table
    first, second = (unit.id for unit in state.units)
    assert [(m.id, m.unit, m.oc) for m in state.models if m.on_table] == [
        ("m1", second, 2),
        ("m2", first, 2),
        ("m3", None, 1),
    ]
    assert len(state.models) == 5


def test_a_listed_base_of_32_mm_is_no_guess(server):
    server.call("POST", "game/armies", {"side": "a", "units": [{"models": 1, "base_mm": [32]}]})
    stand(server, "m1")
    server.call("POST", "game/units", {"unit": "a-u1", "models": ["m1"]})
    assert server.game.table.models[0].base_mm == (32,)


def test_a_40k_list_brings_its_profiles_and_its_credit_into_the_game(server):
    server.call("PUT", "game/rules", {"rules": "40k-11e"})
    server.call("POST", "game/armies", {"side": "b", "units": [{"models": 1}]})
    assert server.call("GET", "game/credit") is None
    table = f"Unit;Models\nLeft out;1\n{LEADER['name']};1\n{SQUAD['name']};2\n{TRANSPORT['name']};1"
    army = server.call("POST", "rosters", table.encode())
    army["units"][0]["models"], army["units"][1]["attached_to"] = 0, 2
    server.call("POST", "game/armies", army | {"side": "a"})
    stand(server, "m1", "m2")
    server.call("POST", "game/units", {"unit": "a-u2", "models": ["m1"]})
    server.call("POST", "game/units", {"unit": "a-u3", "models": ["m2"]})
    server.restart()
    assert [unit.leads for unit in server.game.table.units if unit.side == "a"] == ["a-u2", None, None]
    squad, [transport] = members(server, "a-u2"), members(server, "a-u3").values()
    assert {(model.move, model.oc, model.leadership) for model in squad.values()} == {stats(SQUAD)}
    assert [model.base_mm for model in squad.values() if not model.on_table] == [(bases_of(SQUAD)[0],)]
    assert (transport.id, transport.capacity) == ("m2", TRANSPORT["transport_capacity"]["capacity"])
    assert (transport.has_any(["vehicle"]), transport.has_any(["infantry"])) == (True, False)
    assert server.call("GET", "game/credit") == {"text": CREDIT.text, "url": CREDIT.url}


def test_an_answer_is_remembered_under_its_rules_until_it_is_forgotten(server):
    def wardens(rules):
        server.call("PUT", "game/rules", {"rules": rules})
        unit = server.call("POST", "rosters", LIST)["units"][0]
        return unit["move"], unit["oc"], unit["base_mm"], unit["base_shape"], unit["unsure"]

    unknown = wardens("40k-11e")
    assert unknown == (None, 2, None, None, ["move", "base_mm", "keywords"])
    answer = {"move": 8, "oc": 5, "base_mm": [120, 70], "base_shape": "rectangle", "keywords": ["vehicle"]}
    server.call("PUT", "rosters/answers", {"units": {"WARDENS": answer}})
    server.restart()
    assert wardens("kill-team-thor") == (None, 2, None, None, [])
    assert wardens("40k-11e") == (8, 2, [120, 70], "rectangle", [])
    server.call("PUT", "rosters/answers", {"units": {"Wardens": {}}})
    assert wardens("40k-11e") == unknown


def test_a_model_takes_over_from_the_listed_one_of_its_size(server):
    groups = [{"models": 1, "oc": 3, "base_mm": [50]}, {"models": 2, "oc": 1, "base_mm": [25]}]
    unit = {"name": "Guard", "models": 3, "oc": 1, "base_mm": [25], "groups": groups}
    server.call("POST", "game/armies", {"side": "a", "units": [unit]})
    found = [{"id": f"m{mm}", "x": mm / 2, "y": 5, "base_mm": [mm]} for mm in (25, 28, 40)]
    server.act("edit", models=found, camera=True)
    server.call("POST", "game/units", {"unit": "a-u1", "models": ["m25", "m28", "m40"]})
    assert [(m.oc, m.base_mm) for m in members(server, "a-u1").values()] == [(1, (25,)), (1, (25,)), (3, (50,))]


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("armies", {"side": "c", "units": [{"models": 1}]}, "no side 'c'"),
        ("armies", {"side": "a", "units": [{"models": 500}] * 11}, "more than 5,000 models"),
        ("armies", {"side": "a", "units": [{"models": 1, "attached_to": 0}]}, "must join another unit"),
        ("armies", {"side": "a", "units": [{"models": 1, "attached_to": -1}]}, "must join another unit"),
        ("units", {"unit": "a-u9", "models": ["m1"]}, "no unit 'a-u9'"),
        ("units", {"unit": "a-u1", "models": ["a1"]}, "no model on the table 'a1'"),
        ("units", {"models": ["m1"]}, "the side of a new one"),
    ],
)
def test_a_refusal_names_its_cause(server, route, body, words):
    enlist(server)
    stand(server, "m1")
    before = server.game
    reply = server.http.post(f"/api/game/{route}", json=body)
    assert (reply.status_code, server.game) == (400, before)
    assert words in reply.json()["detail"]
