import pytest
from pytest import approx

from rules_core import RulesError, arcs, battle_shock, coherency, control, disembark, distance, embark, within
from tests.rules_core.build import (
    ELEVENTH,
    SIGMAR,
    TENTH,
    THOR,
    club_rules,
    holds,
    model,
    objective,
    piece,
    shaded,
    squad,
    state,
)

LED = [{"id": "boss", "leads": "u"}]


@pytest.mark.parametrize(
    ("a", "b", "inches"),
    [
        ("1,1", "4,5", 5),
        ("1,1", "1,4,4", 5),
        ("a0", "t1", 9.5),
        ("u", "t1", 4.7),
        ("25,10,3", "t1", 0),
        ("25,10,7", "t1", 2),
        ("t1", "edge-right", 18),
        ("u", "edge-top", 9.5),
        ("u", "edge-bottom", 37.5),
        ("u", "edge-left", 9.5),
        ("47,30", "edge", 1),
        ("u", "ub", 3),
    ],
)
def test_anything_is_measured(a, b, inches):
    enemies = model("b1", 12.4, 14, unit="ub"), model("b2", 30, 30, unit="ub")
    found = distance(state(*squad(5), *enemies, terrain=[piece("ruin", 20, 5, 30, 15)]), TENTH, a, b)
    assert (found.inches, len(found.shapes)) == (approx(inches), 1)


@pytest.mark.parametrize("name", ["1,", "1,nan", "1,2,3,4", "1e9,0", "edges"])
def test_a_bad_point_is_refused(name):
    with pytest.raises(RulesError):
        distance(state(), TENTH, "0,0", name)


def test_a_unit_is_counted_against_a_unit():
    found = within(
        state(*squad(10), model("b1", 38.6, 10, unit="ub"), model("b2", 45, 10, unit="ub")), TENTH, "u", "ub", 24
    )
    assert (len(found.models), found.of) == (7, 10)
    assert "7 of 10 are within 24" in found.reason.en
    assert holds(shaded(found), (14.2, 10), (14, 10)) == [True, False]


def test_a_base_may_be_wholly_within_two_models_together():
    table = state(model("a1", 10, 10), model("b1", 7, 10, unit="u"), model("b2", 13, 10, unit="u"))
    assert [within(table, TENTH, "a1", name, 2.6, wholly=True).verdict for name in ("b1", "u")] == ["no", "yes"]


def test_a_leader_keeps_coherency_with_its_unit_and_counts_towards_seven():
    def verdict(size, x, units=LED):
        spread = [{**each, "x": 10 + 2.5 * i} for i, each in enumerate(squad(size))]
        return coherency(state(*spread, model("a9", x, 10, unit="boss"), units=units), TENTH).verdict

    assert [verdict(5, 8), verdict(5, 5), verdict(6, 8), verdict(6, 5, [])] == ["yes", "no", "no", "yes"]


def test_units_that_lead_each_other_are_one_and_a_lost_unit_is_led_by_nobody():
    models = model("a1", 5, 5, unit="u"), model("a2", 15, 5, unit="boss")
    assert coherency(state(*models, units=[*LED, {"id": "u", "leads": "boss"}]), TENTH, "u").verdict == "no"
    assert coherency(state(*models, units=[{"id": "u", "leads": "gone"}]), TENTH, "u").verdict == "yes"


@pytest.mark.parametrize(
    ("models", "tenth", "eleventh"),
    [
        (squad(10, 4), [], []),
        (squad(10, 5), [], ["u"]),
        (squad(10, 6), ["u"], ["u"]),
        (squad(5, 5), [], []),
        (squad(5, battle_shocked=True), [], ["u"]),
        (squad(1, markers=["half-strength"]), ["u"], ["u"]),
        ([*squad(5, 3), model("a9", 8, 10, unit="boss")], [], ["u"]),
        ([*squad(5, 5), model("a9", 8, 10, unit="boss")], [], ["u"]),
    ],
)
def test_who_tests_for_battle_shock(models, tenth, eleventh):
    table = state(*models, units=LED)
    assert [[test.unit for test in battle_shock(table, book).tests] for book in (TENTH, ELEVENTH)] == [tenth, eleventh]


def test_battle_shock_is_on_the_best_leadership_and_for_one_side():
    table = state(
        *squad(5, 4, leadership=7), model("a9", 8, 10, unit="boss", leadership=6), model("b1", 1, 1), units=LED
    )
    assert (battle_shock(table, TENTH, "a").tests[0].leadership, battle_shock(table, TENTH, "b").tests) == (6, ())
    with pytest.raises(RulesError, match="has no battle-shock"):
        battle_shock(table, THOR)


def truck(**more):
    return model("a-truck", 10, 13, **{"capacity": 4, "keywords": ["vehicle"], **more})


@pytest.mark.parametrize(
    ("models", "verdict"),
    [
        ([*squad(3), truck()], "yes"),
        ([*squad(4), truck()], "no"),
        ([*squad(3, seats=2), truck()], "no"),
        ([*squad(3), truck(), model("a9", 30, 30, unit="boss")], "no"),
        ([*squad(3), truck(capacity=3), model("a8", 1, 1, status="embarked", inside="a-truck")], "no"),
        ([*squad(3), truck(side="b")], "no"),
        ([*squad(3), truck(capacity=None)], "no"),
        ([*squad(3), truck(capacity=None, keywords=["transport"])], "yes"),
        ([*squad(3, keywords=["monster"]), truck()], "no"),
        ([*squad(3), truck(sigma=0.1)], "too_close"),
    ],
)
def test_who_may_embark(models, verdict):
    found = embark(state(*models, units=LED), TENTH, "u", "a-truck")
    assert (found.verdict, bool(found.doubts)) == (verdict, verdict == "too_close")


def test_where_a_unit_may_disembark():
    riders = [{**each, "status": "embarked", "inside": "a-truck"} for each in squad(3)]
    table = state(*riders, truck(), model("b1", 13, 13))
    points = (6.6, 13), (6.4, 13), (10, 13), (11.7, 13)
    assert holds(shaded(disembark(table, TENTH, "u")), *points) == [True, False, False, False]
    assert holds(shaded(disembark(table, TENTH, "u", emergency=True)), (3.6, 13)) == [True]
    assert disembark(state(*riders, truck(markers=["advanced"])), TENTH, "u").verdict == "no"
    ring = [model(f"b{x}{y}", 10 + 2 * x, 13 + 2 * y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    assert "no room" in disembark(state(*riders, truck(), *ring), TENTH, "u").reason.en


@pytest.mark.parametrize(("x", "verdict"), [(7, "yes"), (6.9, "no"), (11.5, "no")])
def test_a_unit_that_has_disembarked_is_checked(x, verdict):
    table = state(model("a1", x, 13), truck(), model("b1", 13, 13))
    assert disembark(table, TENTH, "a1", "a-truck").verdict == verdict


def test_an_age_of_sigmar_unit_contests_one_objective():
    table = {"objectives": [objective(7, 10), objective(13, 10, "o2")]}
    found = control(state(*squad(1), **table), SIGMAR)
    assert (found.control, len(found.doubts)) == ({"o1": "too_close", "o2": "too_close"}, 1)
    ruled = state(*squad(1), rulings=[{"key": found.doubts[0].key, "choice": "o2"}], **table)
    assert control(ruled, SIGMAR).control == {"o1": None, "o2": "a"}


def test_a_unit_is_called_by_its_name_and_a_lone_model_by_its_own():
    lone = state(model("a1", 10, 10, name="Hero"), objectives=[objective(7, 10), objective(13, 10, "o2")])
    assert control(lone, SIGMAR).doubts[0].question.en == "Which objective does Hero contest?"
    assert coherency(lone, SIGMAR, "a1").reason.en == "Yes: no coherency rule binds Hero."
    survivor = state(*squad(2, dead=1), units=[{"id": "u", "name": "Boyz"}])
    assert coherency(survivor, TENTH, "u").reason.en == "Yes: no coherency rule binds Boyz."


def test_age_of_sigmar_coherency():
    assert [coherency(state(*squad(size)), SIGMAR).verdict for size in (6, 7)] == ["yes", "no"]


TRAY = model("b1", 20, 20, base_mm=[101.6, 50.8], base_shape="rectangle", front=90)


@pytest.mark.parametrize(
    ("point", "corners", "diagonals"),
    [
        ("20,30", "front", "front"),
        ("20,10", "rear", "rear"),
        ("30,20", "flank", "flank"),
        ("26,24.5", "flank", "front"),
        ("25,24", "too_close", "front"),
    ],
)
def test_arcs_run_out_from_the_corners(point, corners, diagonals):
    found = [arcs(state(TRAY), book, "b1", point).arc for book in (TENTH, club_rules('arcs = "diagonals"'))]
    assert found == [corners, diagonals]


def test_arcs_turn_with_the_tray_and_a_unit_is_where_most_of_it_is():
    unit = [model(f"a{i}", x, y, unit="u") for i, (x, y) in enumerate([(10, 20), (10, 22), (20, 30)])]
    found = arcs(state({**TRAY, "angle": 90}, *unit), TENTH, "b1", "u")
    assert (found.arc, found.models["a2"], holds(shaded(found), (15, 20), (25, 20))) == (
        "front",
        "flank",
        [True, False],
    )
    with pytest.raises(RulesError, match="whose front is given"):
        arcs(state({**TRAY, "front": None}), TENTH, "b1")
