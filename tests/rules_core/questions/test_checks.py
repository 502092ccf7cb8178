import pytest
from pytest import approx

from rules_core import arrival, checks, garrison, placement, route, set_up
from tests.rules_core.build import (
    CRUSADE,
    ELEVENTH,
    FORMATIONS,
    TACTICAL,
    TENTH,
    THOR,
    floor,
    model,
    objective,
    piece,
    rectangle,
    rules,
    state,
)


def faults(answer):
    return [(*problem.ids, problem.by_inches and approx(problem.by_inches, abs=0.002)) for problem in answer.problems]


@pytest.mark.parametrize(
    ("mission", "placed", "by"),
    [
        ("doomsday", model("a1", 5, 11.5), None),
        ("doomsday", model("a1", 5, 12.25), 0.75),
        ("doomsday", model("b1", 5, 36), 0.5),
        ("possession", model("a1", 20, 18), None),
        ("possession", model("a1", 21, 20), 1.5),
        ("possession", model("b1", 24, 40), 0.5),
        ("last-stand", model("a1", 29.5, 24), None),
        ("last-stand", model("a1", 30, 24), 0.5),
        ("last-stand", model("b1", 3, 3), None),
        ("last-stand", model("b1", 9.6, 4.8), 0.5),
    ],
)
def test_deployment(mission, placed, by):
    found = checks(state(placed, sides=[{"id": "a"}, {"id": "b"}]), rules("kill-team-thor", mission), "deployment")
    assert faults(found) == ([(placed["id"], by)] if by else [])


def test_a_fault_is_told_with_its_size_and_a_doubt_as_one():
    assert (
        checks(state(model("a1", 5, 12.25)), TENTH, "deployment").reason.en
        == "a1 is outside its zone, by 0.75\u00a0in."
    )
    assert checks(state(model("a1", 5, 11.52, sigma=0.02)), TENTH, "deployment").verdict == "too_close"


def test_the_players_own_zones_are_the_ones_checked():
    sides = [{"id": "a", "zone": rectangle(0, 20, 10, 30), "more_zones": [rectangle(38, 20, 48, 30)]}]
    assert faults(
        checks(state(model("a1", 5, 25), model("a2", 40, 25), model("a3", 5, 18), sides=sides), TENTH, "deployment")
    ) == [("a3", 2.5)]


@pytest.mark.parametrize(
    ("book", "team", "held", "legal"),
    [
        (THOR, 11, 5, True),
        (THOR, 11, 6, True),
        (THOR, 11, 4, False),
        (FORMATIONS, 4, 2, True),
        (FORMATIONS, 5, 3, False),
        (rules("tournament"), 4, 1, False),
    ],
)
def test_how_many_start_in_reserve(book, team, held, legal):
    models = [model(f"a{i}", 1 + 2 * i, 2, status="reserve" if i < held else "active") for i in range(team)]
    assert (checks(state(*models), book, "deployment").verdict == "yes") == legal


def test_objectives_keep_6_from_each_other_and_from_the_edge():
    markers = [
        objective(6, 10),
        objective(12, 10, "o2"),
        objective(15, 14, "o3"),
        objective(30, 43, "o4", diameter_mm=25.4),
    ]
    assert faults(checks(state(objectives=markers), rules("kill-team-thor", "possession"), "objectives")) == [
        (None,),
        ("o4", 1.5),
        ("o2", "o3", 1),
    ]


def test_objective_buildings_are_measured_by_their_walls():
    buildings = [piece("building", 6, 6, 19, 12), piece("ruin", 23, 6, 28, 14, "t2")]
    table = state(
        objectives=[objective(10, 9, terrain="t1"), objective(25, 9, "o2"), objective(30, 30, "o3")], terrain=buildings
    )
    found = checks(table, rules("kill-team-thor", "take-and-hold"), "objectives")
    assert faults(found)[1:] == [("o1", 1), ("o2", 1), ("o3", None), ("o1", "o2", 2)]


def test_supports_follow_the_defender_and_must_be_wholly_in_its_zone():
    raid = rules("kill-team-thor", "raid")
    table = set_up(
        state(
            sides=[
                {"id": "a", "zone": rectangle(0, 0, 48, 12)},
                {"id": "b", "role": "defender", "zone": rectangle(0, 36, 48, 48)},
            ]
        ),
        raid,
    )
    assert ([o.y for o in table.objectives], table.sides[0].role) == ([39] * 3, "attacker")
    moved = table.but(objectives=(table.objectives[0].but(y=36, diameter_mm=25.4), *table.objectives[1:]))
    assert faults(checks(moved, raid, "objectives")) == [("o1", 0.5)]


def test_setting_up_again_replaces_only_on_request():
    held = set_up(state(terrain=[piece("wood", 1, 1, 3, 3)]), rules("kill-team-thor", "take-and-hold"))
    assert set_up(held, TENTH) == held
    replaced = set_up(held, TENTH, replace=True)
    assert ([t.id for t in replaced.terrain], replaced.objectives[0].diameter_mm, len(replaced.sides[0].zone)) == (
        ["t1"],
        40,
        4,
    )


@pytest.mark.parametrize(
    ("neighbours", "wrong"),
    [
        ([(27, 20)], []),
        ([(26, 20)], [("t1", "t2", 1)]),
        ([(28, 20), (20, 30)], []),
        ([(28, 20), (20, 29)], [("t1", 1)]),
        ([(27, 27), (13, 13)], []),
    ],
)
def test_crusade_terrain_spacing(neighbours, wrong):
    pieces = [piece("container", x, y, x + 4, y + 4, f"t{i}") for i, (x, y) in enumerate([(20, 20), *neighbours], 1)]
    assert faults(checks(state(terrain=pieces), CRUSADE, "terrain")) == wrong


@pytest.mark.parametrize(
    ("placed", "crusade", "tenth"),
    [
        (model("a1", 22, 22, z=3), [], []),
        (model("a1", 23.75, 22, z=3), [("a1", 0.25)], []),
        (model("a1", 22, 22, z=3, keywords=["vehicle"]), [("a1", None)], []),
        (model("a1", 22, 22, z=3, keywords=["vehicle", "fly"]), [], []),
        (model("a1", 20.2, 26), [("a1", 0.3)], [("a1", 0.3)]),
        (model("a1", 0.25, 26), [("a1", 0.25)], [("a1", 0.25)]),
    ],
)
def test_where_a_model_may_stand(placed, crusade, tenth):
    table = state(
        placed, terrain=[piece("ruin", 20, 20, 28, 28, walls=[[[20, 20], [20, 28]]], floors=[floor(3, 20, 20, 24, 24)])]
    )
    assert [faults(placement(table, book, "a1")) for book in (CRUSADE, TENTH)] == [crusade, tenth]


def test_nobody_stands_on_what_is_unstable():
    for traits, verdict in ([], "yes"), (["unstable"], "no"):
        table = state(model("a1", 22, 22, z=2), terrain=[piece("barrels", 20, 20, 24, 24, height=2, traits=traits)])
        assert placement(table, CRUSADE, "a1").verdict == verdict


@pytest.mark.parametrize(
    ("book", "y", "gap", "round_", "keywords", "verdict"),
    [
        (TENTH, 24, 9, 1, [], "no"),
        (TENTH, 24, 9.01, 1, [], "yes"),
        (ELEVENTH, 24, 8.01, 2, [], "yes"),
        (ELEVENTH, 24, 8.01, 1, [], "no"),
        (ELEVENTH, 24, 8, 2, [], "no"),
        (CRUSADE, 24, 12, 1, [], "no"),
        (CRUSADE, 24, 12, 2, [], "yes"),
        (CRUSADE, 24, 12, 1, ["arrives in round 1"], "yes"),
        (FORMATIONS, 5, 1.01, 1, [], "yes"),
        (FORMATIONS, 5, 1, 1, [], "no"),
        (FORMATIONS, 24, 5, 1, [], "no"),
    ],
)
def test_where_and_when_reserves_arrive(book, y, gap, round_, keywords, verdict):
    table = state(model("a1", 10, y, status="reserve", keywords=keywords), model("b1", 11 + gap, y))
    assert arrival(table, book, "a1", round_).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "armour", "newcomer", "verdict"),
    [
        ("building", 13, {"keywords": ["infantry", "character"]}, "yes"),
        ("bunker", None, {"unit": "u"}, "yes"),
        ("building", 14, {"unit": "u"}, "no"),
        ("building", None, {}, "no"),
        ("building", None, {"unit": "u", "keywords": ["monster"]}, "no"),
        ("building", None, {"unit": "u", "keywords": ["infantry", "jump"]}, "no"),
        ("wood", None, {"unit": "u"}, "no"),
    ],
)
def test_a_building_holds_one_infantry_unit_and_its_characters(kind, armour, newcomer, verdict):
    within = {"status": "embarked", "inside": "t1"}
    models = [*(model(f"a{i}", 1, 1, unit="u", **within) for i in range(4)), model("a9", 1, 1, **within, **newcomer)]
    found = garrison(state(*models, terrain=[piece(kind, 0, 0, 6, 6, armour=armour, fire_points=2)]), TACTICAL, "t1")
    assert (found.verdict, found.firers, found.armour) == (verdict, 4, 14 if kind == "bunker" else armour)


def test_each_side_has_two_zones_in_scenario_4_and_a_unit_in_each():
    book = rules("tournament", "scenario-4")
    assert [len(side.zones) for side in set_up(state(size=(72, 48)), book).sides] == [2, 2]
    first, second = model("a1", 5, 5), model("a2", 67, 43)
    teams = [first, second], [first], [{**first, "status": "reserve"}]
    assert [checks(state(*team, size=(72, 48)), book, "deployment").verdict for team in teams] == ["yes", "no", "yes"]


def test_in_crusade_nobody_gets_on_to_an_impassable_container():
    box = [piece("container", 12, 20, 16, 28)]
    for book, verdict in (CRUSADE, "no"), (TENTH, "yes"):
        assert route(state(model("a1", 11, 24), terrain=box), book, "a1", (13, 24, 2.5)).verdict == verdict
        assert placement(state(model("a1", 13, 24, z=2.5), terrain=box), book, "a1").verdict == verdict
    assert route(state(model("a1", 13, 24, z=2.5), terrain=box), CRUSADE, "a1", (11, 24)).verdict == "yes"


def test_two_models_of_one_name_are_each_kept_out_of_a_building():
    inside = {"name": "Guard", "unit": "u", "status": "embarked", "inside": "t1"}
    models = model("a1", 1, 1, keywords=["beast"], **inside), model("a2", 1, 1, keywords=["infantry", "jump"], **inside)
    found = garrison(state(*models, terrain=[piece("building", 10, 20, 16, 28)]), TACTICAL, "t1")
    assert found.reason.en == "Only infantry may enter, not Guard. Guard may not enter a building."
