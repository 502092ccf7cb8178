"""Which bases are which unit, and putting an army down without a camera."""

import pytest
import shapely

from rules_core import ask
from service.bench import assigning
from service.kdc.layouts import tournament_layouts


def row(prefix, count, x, y=5, mm=32):
    return [{"id": f"{prefix}{n}", "x": x + 1.5 * n, "y": y, "base_mm": [mm]} for n in range(count)]


def unit(name, models, mm=32, **more):
    return {"name": name, "models": models, "base_mm": mm and [mm], **more}


def proposed(server, units, *rows):
    """Each squad's models, whether it is sure, and the names of who it may be."""
    if units:
        server.call("POST", "game/armies", {"side": "a", "units": units})
    server.act("edit", models=[model for each in rows for model in each], camera=True)
    names = {each.id: each.name for each in server.game.table.units}
    return {
        " ".join(squad["models"]): (squad["sure"], {"+".join(names[a["unit"]] for a in c) for c in squad["choices"]})
        for squad in server.call("GET", "game/units/proposal")
    }


def test_look_alikes_are_asked_about_and_one_answer_settles_the_other(server):
    units = [unit("Rangers", 2), unit("Veterans", 2), unit("Guard", 3), unit("Brutes", 2, 50)]
    either = (False, {"Rangers", "Veterans"})
    assert proposed(server, units, row("p", 2, 5), row("q", 2, 15), row("g", 3, 25), row("s", 2, 40, mm=50)) == {
        "p0 p1": either,
        "q0 q1": either,
        "g0 g1 g2": (True, {"Guard"}),
        "s0 s1": (True, {"Brutes"}),
    }
    server.call("POST", "game/units/several", {"units": [{"unit": "a-u2", "models": ["p0", "p1"]}]})
    assert proposed(server, [])["q0 q1"] == (True, {"Rangers"})


def test_twins_need_no_question_and_a_leader_tells_its_unit_from_the_other(server):
    units = [unit("Mob", 3)] * 3 + [unit("Boss", 1, 50, attached_to=1)]
    found = proposed(server, units, row("p", 3, 5), row("q", 3, 15), row("r", 3, 25), row("l", 1, 26, 7, 50))
    assert found == {"p0 p1 p2": (True, {"Mob"}), "q0 q1 q2": (True, {"Mob"}), "r0 r1 r2 l0": (True, {"Mob+Boss"})}


def test_a_short_squad_is_doubtful_a_stray_is_left_out_and_a_late_model_joins_its_unit(server):
    found = proposed(server, [unit("Guard", 4, None)], row("g", 3, 5), row("x", 1, 40))
    assert found == {"g0 g1 g2": (False, {"Guard"})}
    server.call("POST", "game/units", {"unit": "a-u1", "models": ["g0", "g1", "g2"]})
    assert proposed(server, [], row("h", 1, 9.5)) == {"h0": (True, {"Guard"})}


def test_where_two_like_squads_touch_neither_is_sure(server):
    found = proposed(server, [unit("Guard", 4), unit("Scouts", 2)], row("g", 6, 5))
    assert [sure for sure, _ in found.values()] == [False, False]


def test_a_simulated_deployment_of_90_models_takes_under_15_gestures():
    effort = assigning.assign_all(*assigning.deployed(1))
    assert (effort.gestures < 15, effort.sure_but_wrong) == (True, 0)


@pytest.mark.parametrize("layout", [None, next(each.id for each in tournament_layouts() if each.matchup)])
def test_without_a_camera_an_army_is_put_down_legally_in_one_step(server, layout):
    server.call("PUT", "game/rules", {"rules": "40k-11e"})
    if layout:
        server.call("POST", "game/tournament-layout", {"layout": layout})
    tank = unit("Tank", 1) | {"base_mm": [120, 70], "base_shape": "rectangle", "keywords": ["vehicle"]}
    units = [
        unit("Mob", 20),
        unit("Boss", 1, 50, attached_to=0),
        unit("Guard", 10, 25),
        *[unit("Few", 5, 40)] * 2,
        tank,
    ]
    for side in "ab":
        server.call("POST", "game/armies", {"side": side, "units": units})
        server.call("POST", "game/deployment", {"side": side})
    state, rules = server.game.table, server.game.rules
    assert all(model.on_table for model in state.models)
    assert (ask(state, rules, "checks", only="deployment").problems, ask(state, rules, "coherency").verdict) == (
        (),
        "yes",
    )
    bases = [shapely.Point(m.x, m.y).buffer(m.base_mm[0] / 50.8) for m in state.models]
    assert shapely.union_all(bases).area == pytest.approx(sum(base.area for base in bases))
    assert "finds room" in server.http.post("/api/game/deployment", json={"side": "a"}).json()["detail"]
