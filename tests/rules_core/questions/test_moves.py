import math

import pytest
from pytest import approx

from rules_core import RulesError, charge, cover, melee, placement, route, threat
from rules_core.questions.moves import route_between
from rules_core.scene import Scene
from tests.rules_core.build import (
    CRUSADE,
    ELEVENTH,
    KILL_TEAM,
    SIGMAR,
    TACTICAL,
    TENTH,
    THOR,
    floor,
    holds,
    model,
    objective,
    piece,
    rules,
    shaded,
    state,
)
from tests.rules_core.paths.test_routes import A1, across, charged

FLYER, VEHICLE = {"keywords": ["vehicle", "fly"], "move": 12}, {"keywords": ["vehicle"]}


def went(book, to, *others, terrain=(), mode="move", objectives=(), **changes):
    table = state({**A1, **changes}, *others, terrain=list(terrain), objectives=list(objectives))
    return route(table, book, "a1", to, mode=mode)


@pytest.mark.parametrize(
    ("obstacle", "changes", "inches"),
    [
        (across("container", 12, 14), {}, 6),
        (across("container", 12, 14, traits=["impassable"]), {}, None),
        (across("container", 12, 14), VEHICLE, None),
        (across("container", 12, 14, height=2), VEHICLE, 6),
        (across("wall", 12, 14), VEHICLE, 6),
        (across("wall", 12, 14, height=3), VEHICLE, None),
        (across("wall", 12, 14, height=3), {}, 6),
        (across("wood", 12, 14), VEHICLE, None),
        (across("wood", 12, 14), {}, 6),
        (across("barricade", 12, 14, height=3), VEHICLE, 6),
        (across("container", 12, 14), FLYER, 8),
    ],
)
def test_who_crosses_11th_edition_terrain(obstacle, changes, inches):
    assert went(ELEVENTH, (16, 24), terrain=[obstacle], **changes).inches == (inches and approx(inches))


def test_nobody_ends_inside_what_they_may_cross():
    assert "can't end inside t1" in went(ELEVENTH, (13, 24), terrain=[across("container", 12, 14)]).reason.en


TOWER = piece("ruin", 14, 20, 22, 28, height=6, floors=[floor(6, 14, 20, 22, 28)])


@pytest.mark.parametrize(("book", "inches"), [(TENTH, 10), (ELEVENTH, 10), (SIGMAR, 8)])
def test_flying_up_to_a_floor(book, inches):
    found = went(book, (18, 24, 6), terrain=[TOWER], **FLYER)
    assert (found.inches, found.airborne, found.verdict) == (approx(inches), True, "yes")


def test_a_10th_edition_flight_clears_the_wall_and_is_only_to_or_from_terrain():
    walled = {**TOWER, "walls": [[[14, 20], [14, 28]]]}
    assert went(TENTH, (18, 24, 6), terrain=[walled], **FLYER).inches == approx(math.hypot(4, 6) + 4)
    assert went(TENTH, (16, 24), terrain=[across("wall", 12, 13, height=3)], **FLYER).inches is None


@pytest.mark.parametrize(
    ("book", "changes", "straight"),
    [(TENTH, FLYER, True), (TENTH, VEHICLE, False), (ELEVENTH, VEHICLE, True), (ELEVENTH, {}, False)],
)
def test_who_passes_through_enemies(book, changes, straight):
    assert (went(book, (20, 24), model("b1", 15, 24), **changes).inches == approx(10)) == straight


def test_a_flyer_takes_to_the_air_only_where_that_gains():
    wall = across("wall", 13, 14, height=4)
    assert [charged(*terrain, book=ELEVENTH, a=FLYER).roll for terrain in ([], [wall])] == [6, 8]
    reach = shaded(threat(state({**A1, **FLYER}, terrain=[wall]), ELEVENTH, "a1"))
    assert holds(reach, (20.4, 24), (20.6, 24), (10, 36.4)) == [True, False, True]


@pytest.mark.parametrize(("start", "end", "inches"), [(0, 1, 5), (0, 3, 6), (0, 4, None), (2, 0, 3), (4, 0, 5)])
def test_kill_team_climbs_cost_2_at_least_and_drops_2_less(start, end, inches):
    block = piece("fortification", *((6, 0, 10.5, 48) if start else (12.5, 0, 20, 48)), height=start or end)
    assert went(KILL_TEAM, (13, 24, end), terrain=[block], z=start).inches == inches


def test_kill_team_has_its_free_drop_only_once():
    stairs = [across("fortification", 6, 10.5, height=4), across("fortification", 10.5, 12.5, height=2, name="t2")]
    assert went(KILL_TEAM, (14, 24), terrain=stairs, z=4).inches == 4 + 2


@pytest.mark.parametrize(
    ("mode", "enemy_x", "to", "verdict"),
    [
        ("move", 20, 16, "yes"),
        ("move", 18, 16, "no"),
        ("advance", 30, 22, "yes"),
        ("advance", 30, 22.1, "no"),
        ("move", 12, 6, "no"),
        ("advance", 12, 6, "no"),
        ("fall-back", 12, 4, "yes"),
        ("fall-back", 12, 3.9, "no"),
        ("fall-back", 11, 9.5, "no"),
        ("fall-back", 20, 6, "no"),
    ],
)
def test_only_a_fall_back_leaves_a_fight_and_no_move_ends_in_one(mode, enemy_x, to, verdict):
    assert went(TENTH, (to, 24), model("b1", enemy_x, 24), mode=mode).verdict == verdict


@pytest.mark.parametrize(
    ("book", "mode", "enemy_x", "to", "verdict"),
    [
        (TENTH, "pile-in", 15, (13, 24), "yes"),
        (TENTH, "pile-in", 15, (13.1, 24), "no"),
        (TENTH, "pile-in", 12, (10, 25), "no"),
        (TENTH, "pile-in", 11, (11, 25), "no"),
        (SIGMAR, "pile-in", 11, (11, 25), "yes"),
        (TENTH, "consolidate", 14, (12, 24), "yes"),
        (TENTH, "consolidate", 14, (8, 24), "no"),
        (TENTH, "consolidate", 20, (8, 24), "yes"),
        (TENTH, "consolidate", 20, (12, 24), "no"),
        (ELEVENTH, "consolidate", 20, (8, 24), "no"),
        (THOR, "consolidate", 20, (10, 30), "yes"),
        (THOR, "consolidate", 20, (10, 30.1), "no"),
    ],
)
def test_piling_in_and_consolidating(book, mode, enemy_x, to, verdict):
    assert went(book, to, model("b1", enemy_x, 24), mode=mode, objectives=[objective(5, 24)]).verdict == verdict


def test_a_move_that_the_rules_lack_is_refused():
    with pytest.raises(RulesError, match="has no pile-in move"):
        went(THOR, (11, 24), mode="pile-in")


def test_scouts_move_as_a_whole_unit_and_keep_their_distance():
    assert [went(CRUSADE, (x, 24), mode="scout", scouts=9).verdict for x in (19, 19.1)] == ["yes", "no"]
    assert went(CRUSADE, (19, 24), model("b1", 29, 24), mode="scout", scouts=9).verdict == "no"
    assert went(CRUSADE, (11, 24), model("a2", 8, 24, unit="u"), mode="scout", scouts=9, unit="u").allowed == 0
    rider = model("a2", 8, 24, status="embarked", inside="a1", scouts=7)
    assert went(CRUSADE, (11, 24), rider, mode="scout", keywords=["Dedicated Transport"]).allowed == 7


def test_a_hidden_model_may_move_but_not_sprint():
    assert [went(THOR, (12, 24), mode=mode, markers=["hidden"]).verdict for mode in ("move", "sprint")] == ["yes", "no"]


def test_the_knocked_down_crawl_only_from_an_enemy_that_is_busy():
    enemy, friend = model("b1", 11, 24), model("a2", 12, 24)
    assert [went(THOR, (8, 24), *near, status="knocked_down").verdict for near in ([enemy], [enemy, friend])] == [
        "no",
        "yes",
    ]


def test_standing_up_slows_once_and_bars_a_charge():
    risen = {"markers": ["stood-up"]}
    assert [went(THOR, (x, 24), terrain=[across("marsh", 5, 20)], **risen).verdict for x in (13, 13.1)] == ["yes", "no"]
    assert went(THOR, (16, 24), keywords=["move-through-cover"], **risen).verdict == "yes"
    assert charged(a=risen).roll is None


def test_the_downed_attack_nobody_and_are_attacked_last():
    table = state(A1, model("b1", 11, 24, status="stunned"), model("b2", 9, 24), model("a2", 12, 24))
    assert melee(table, THOR).fights[0].targets == {"a1": ("b2",), "a2": ("b1",), "b1": (), "b2": ("a1",)}


def test_the_climb_over_a_wall_is_offered_beside_the_way_round():
    wall = across("wall", 12, 12.3, height=1.2)
    found = charged(wall)
    assert (found.roll, found.by_climbing.roll, found.by_climbing.tests) == (None, 9, 2)
    assert "Over the wall: a1 needs 9+" in found.reason.en
    assert charged(piece("wall", 12, 23.5, 12.3, 24.5, height=1.2)).by_climbing is None
    assert charged(wall, a=VEHICLE).by_climbing is None
    scene = Scene(state(A1, terrain=[wall]), THOR)
    assert route_between(scene, scene.models["a1"], (13.5, 24, 0), (), 6).inches == approx(5.9)


def test_a_support_and_a_building_are_charged():
    raid = state(A1, objectives=[objective(17, 24, diameter_mm=25.4)])
    assert charge(raid, rules("kill-team-thor", "raid"), "a1", "o1").inches == approx(6)
    with pytest.raises(RulesError, match="not something that can be charged"):
        charge(raid, THOR, "a1", "o1")
    held = state(A1, model("b1", 1, 1, status="embarked", inside="t1"), terrain=[piece("bunker", 17.5, 20, 24, 28)])
    assert [charge(held, TACTICAL, "a1", name).roll for name in ("t1", "b1")] == [7, 7]


def test_a_unit_charges_with_the_model_that_needs_the_least():
    unit = [model("a1", 10, 24, unit="ua"), model("a2", 17, 32, unit="ua")]
    enemies = [model("b1", 17, 24, unit="ub"), model("b2", 19, 24, unit="ub")]
    for terrain, charger, roll in ([], "a1", 5), ([across("wall", 13, 14)], "a2", 6):
        found = charge(state(*unit, *enemies, terrain=terrain), TENTH, "ua", "ub")
        assert (found.charger, found.target, found.roll) == (charger, "b1", roll)


def test_a_leader_charges_with_its_unit():
    table = state(
        model("a1", 5, 24, unit="u"), model("a2", 10, 24), model("b1", 17, 24), units=[{"id": "a2", "leads": "u"}]
    )
    assert charge(table, TENTH, "u", "b1").charger == "a2"


@pytest.mark.parametrize(
    ("book", "how"),
    [
        (TENTH, {"a": {"markers": ["advanced"]}}),
        (KILL_TEAM, {"a": {"markers": ["conceal"]}}),
        (TENTH, {"others": [model("b2", 8.5, 24)]}),
    ],
)
def test_who_may_not_charge(book, how):
    assert (charged(book=book).verdict, charged(book=book, **how).verdict) == ("yes", "no")


def test_an_age_of_sigmar_charge_ends_within_half_an_inch():
    assert [charged(book=SIGMAR, gap=gap).roll for gap in (7.5, 7.6, 12.5, 12.6)] == [7, 8, 12, None]


def test_a_barricade_on_a_plate_is_solid_only_along_its_walls():
    plate = piece("barricade", 10, 10, 20, 16, plate=True, walls=[[[10, 10], [20, 10]]], height=1.2)
    models = model("a1", 15, 13), model("a2", 12, 19), model("b1", 15, 5), model("b2", 5, 14)
    table, solid = (state(*models, terrain=[each]) for each in (plate, {**plate, "plate": False}))
    assert [placement(each, ELEVENTH, "a1").verdict for each in (table, solid)] == ["yes", "no"]
    onto, over = (route(table, THOR, name, to) for name, to in (("a2", (12, 14)), ("a1", (15, 8))))
    assert (onto.verdict, onto.inches, onto.steps) == ("yes", approx(5), ())
    assert [step.kind for step in over.steps] == ["climb", "drop"]
    assert [cover(table, TENTH, name, "a1").cover for name in ("b1", "b2")] == [True, False]


@pytest.mark.parametrize(("height", "inches"), [(0.5, 8), (5, 8), (8, 2 + 2 * math.hypot(3, 3))])
def test_a_flight_between_two_perches_rises_only_over_what_is_higher(height, inches):
    table = state(model("a1", 10, 10, z=5, **FLYER), terrain=[piece("container", 13, 0, 15, 48, height=height)])
    assert route(table, TENTH, "a1", (18, 10, 5)).inches == approx(inches)
