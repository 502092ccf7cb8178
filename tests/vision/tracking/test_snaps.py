"""A game followed by hand-held photographs."""

import itertools
import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import Calibration, CalibrationError
from models.channels import EMBEDDING
from service.bench.replay import ScriptedObserver
from tests.vision.tracking.stage import HEIGHT_IN, TABLE_IN, Figure, Stage
from tests.vision.tracking.test_replay import CAMERA, squad
from vision.layout import Layout, Piece
from vision.observer.flat import flat_table
from vision.sighting import Sighting
from vision.tracking import OfferKind, Priors, Tracker
from vision.tracking.fusion import Overhang

NO_TERRAIN = Layout()
BUILDING = Layout((Piece("t1", "building", ((23, 20), (33, 20), (33, 25), (23, 25)), 3),))


def over(x_in, y_in, height_in=HEIGHT_IN, upside_down=False):
    way = -1 if upside_down else 1
    matrix, turn = [[800, 0, 279.5], [0, 800, 209.5], [0, 0, 1]], [0, 0, 3.14159 * upside_down]
    return Calibration.from_opencv(matrix, [0], turn, [-way * x_in, -way * y_in, height_in], (560, 420), TABLE_IN)


@pytest.fixture
def stage():
    return Stage({"red": Figure(5, 5), "blue": Figure(19, 12, "blue"), "yellow": Figure(7, 13, "yellow")}).start()


def snap(stage, camera):
    stage.calibration = camera
    return stage.tracker.snap(stage.picture())


def places(update):
    return {model["id"]: pytest.approx((model["x"], model["y"]), abs=0.15) for model in update.models()}


def test_from_the_other_side_a_move_keeps_its_id_and_a_casualty_is_asked_about(stage):
    stage.figures["red"].x = 10
    del stage.figures["yellow"]
    update = snap(stage, over(13, 10, upside_down=True))
    assert places(update) == {stage.ids["red"]: (10, 5), stage.ids["blue"]: (19, 12)}
    assert [(offer.kind, offer.miniature_id) for offer in update.offers] == [(OfferKind.GONE, stage.ids["yellow"])]


def test_what_is_out_of_view_stays_as_it_was(stage):
    stage.figures["red"].y = 7
    del stage.figures["blue"]
    update = snap(stage, over(5, 9, height_in=28))
    assert places(update) == {stage.ids["red"]: (5, 7), stage.ids["blue"]: (19, 12), stage.ids["yellow"]: (7, 13)}
    assert update.offers == ()


def test_a_miniature_under_an_arm_stays_as_it_was_and_a_casualty_elsewhere_is_asked_about(stage):
    stage.arm, stage.knows_arms = ((19, 26), (19, 10)), True
    del stage.figures["yellow"]
    update = snap(stage, over(13, 10, upside_down=True))
    assert places(update) == {stage.ids["red"]: (5, 5), stage.ids["blue"]: (19, 12)}
    assert [offer.miniature_id for offer in update.offers] == [stage.ids["yellow"]]


def test_a_refused_photograph_changes_nothing(stage):
    before = stage.tracker.snapshot()
    stage.figures.clear()
    with pytest.raises(CalibrationError, match="still"):
        stage.tracker.snap(cv2.blur(stage.picture(), (9, 9)))
    assert stage.tracker.snapshot() == before


class Game:
    """Scripted photographs of look-alikes, of which the first is the deployment."""

    def __init__(self, models, layout=NO_TERRAIN, reserves=()):
        listed = [*models, *(model | {"x": 0, "y": 0, "status": "reserve"} for model in reserves)]
        self.tracker = Tracker(CAMERA, layout=layout, priors=Priors.from_state({"models": listed}))
        self.observer, self.clock = ScriptedObserver(CAMERA, layout, 1), itertools.count(60, 60)
        self.snap(models)

    def snap(self, models):
        evidence = self.observer.photograph(next(self.clock), models)
        embeddings = [model.get("embedding", ()) for model in models]
        seen = (replace(each, embedding=e) for each, e in zip(evidence.observations, embeddings, strict=True))
        return self.tracker.associate(replace(evidence, observations=tuple(seen)))


def shifted(models, x_in, y_in):
    return [model | {"x": model["x"] + x_in, "y": model["y"] + y_in} for model in models]


def units_at(update, models):
    return [min(update.models(), key=lambda m: math.dist((m["x"], m["y"]), (t["x"], t["y"])))["unit"] for t in models]


def kinds(update):
    return [offer.kind for offer in update.offers]


def test_look_alike_squads_that_both_went_sideways_are_not_mixed():
    before = [*squad("a1", 10, 10, count=10), *squad("a2", 18.5, 10, count=10)]
    update = Game(before).snap(after := shifted(before, 4, 4))
    assert (units_at(update, after), kinds(update)) == (["a1"] * 10 + ["a2"] * 10, [])


def test_squads_of_different_sizes_are_followed_past_each_other():
    small, large = squad("a1", 12, 10, count=3), squad("a2", 19, 10, count=8)
    after = shifted(small, 9, 5) + shifted(large, -7, 5)
    assert units_at(Game(small + large).snap(after), after) == ["a1"] * 3 + ["a2"] * 8


def test_twin_squads_that_could_each_be_either_are_put_to_the_players():
    one, other = squad("a1", 10, 20, count=4), squad("a2", 20, 20, count=4)
    game = Game(one + other)
    (offer,) = game.snap(after := shifted(one, 5, 4) + shifted(other, -5, -4)).offers
    assert (offer.kind, len(offer.swaps)) == (OfferKind.MIXED, 4)
    assert game.snap(after).offers == (offer,)


def individuals(models, first=0):
    return [model | {"embedding": tuple(2 * np.eye(EMBEDDING)[first + i])} for i, model in enumerate(models)]


@pytest.mark.parametrize("way", [1, -1])
def test_twin_squads_are_told_apart_by_their_miniatures(way):
    one, other = individuals(squad("a1", 10, 20, count=4)), individuals(squad("a2", 20, 20, count=4), 4)
    update = Game(one + other).snap(after := shifted(one, 5, 4 * way) + shifted(other, -5, -4 * way))
    assert (units_at(update, after), kinds(update)) == (["a1"] * 4 + ["a2"] * 4, [])


@pytest.mark.parametrize(("change", "asked"), [({}, []), ({"embedding_space": 0}, [OfferKind.MIXED])])
def test_embeddings_outlive_a_restart_unless_another_network_made_them(change, asked):
    one, other = individuals(squad("a1", 10, 20, count=4)), individuals(squad("a2", 20, 20, count=4), 4)
    game = Game(one + other)
    game.tracker = Tracker(CAMERA, resume=json.loads(json.dumps(game.tracker.snapshot())) | change)
    assert kinds(game.snap(shifted(one, 5, 4) + shifted(other, -5, -4))) == asked


def test_embeddings_that_are_all_alike_leave_the_question_open():
    one, other = (
        [m | {"embedding": (1.0, 2.0)} for m in squad(u, x, 20, count=4)] for u, x in (("a1", 10), ("a2", 20))
    )
    assert kinds(Game(one + other).snap(shifted(one, 5, 4) + shifted(other, -5, -4))) == [OfferKind.MIXED]


def test_a_unit_that_has_gone_does_not_become_an_unlike_one_of_its_own_side():
    gone, others = individuals(squad("a1", 10, 10, count=1)), individuals(squad("a2", 14, 10, count=6), 1)
    others = [model | {"embedding": tuple(np.add(model["embedding"], 1))} for model in others]
    stranger = others[0] | {"id": "stranger", "x": 10, "y": 14}
    update = Game(gone + others).snap([*others, stranger])
    assert "a1" not in [model.get("unit") for model in update.models()]


def test_a_change_of_light_that_moves_every_embedding_loses_nobody():
    game = Game(models := individuals(squad("a1", 10, 10, count=10)))
    after = [model | {"embedding": tuple(np.add(model["embedding"], 0.75))} for model in shifted(models, 3, 4)]
    update = game.snap(after)
    assert (places(update), kinds(update)) == ({m["id"]: (m["x"], m["y"]) for m in after}, [])


def test_reserves_arrive_as_a_unit_beside_a_look_alike_that_moved():
    old, new = squad("a1", 10, 10, count=8), squad("a2", 22, 14, count=4)
    after = shifted(old, 3, 4) + new
    assert units_at(Game(old, reserves=new).snap(after), after) == ["a1"] * 8 + ["a2"] * 4


def test_casualties_beside_a_building_are_asked_about_but_those_who_marched_behind_it_are_guessed():
    models = squad("a1", 25, 15, count=7)
    assert kinds(Game(models, BUILDING).snap(models[:5])) == [OfferKind.GONE] * 2
    in_sight = [model for model in shifted(models, 0, 4.4) if model["y"] < 20]
    update = Game(models, BUILDING).snap(in_sight)
    guesses = [model for model in update.models() if model["presence"] == "hidden"]
    assert (kinds(update), len(guesses)) == ([], 2)
    assert all(22 < model["x"] < 34 and 19 < model["y"] < 26 and model["sigma"] > 0.5 for model in guesses)


def test_a_photograph_of_a_cleared_table_asks_about_everybody_and_the_next_takes_it_back():
    game = Game(models := squad("a1", 10, 10, count=8))
    assert kinds(game.snap([])) == [OfferKind.GONE] * 8
    assert (len((update := game.snap(models)).models()), kinds(update)) == (8, [])


@pytest.mark.filterwarnings("error")
def test_a_unit_listed_far_off_the_table_takes_nobody_on_it():
    game, models = Game([]), squad("a1", 10, 10)
    game.tracker.expect(Priors.from_state({"models": shifted(models, 5000, 0)}))
    assert not any(model.get("unit") for model in game.snap(models).models() if model["x"] < 60)


def test_a_poor_reading_does_not_drag_a_miniature_that_has_not_moved():
    game = Game(models := squad("a1", 10, 10, count=4))
    evidence = game.observer.photograph(120, models)
    first, *rest = evidence.observations
    head = replace(first.sighting, y_in=first.sighting.y_in + 0.5, score=0.3)
    update = game.tracker.associate(replace(evidence, observations=(replace(first, sighting=head), *rest)))
    assert places(update) == {model["id"]: (model["x"], model["y"]) for model in models}


def test_two_views_show_how_far_a_hull_leans_and_its_next_place_is_put_right():
    def leaning(x_in, camera_y_in):
        return Sighting.from_state({"x": x_in, "y": 9 + 0.6 * (9 - camera_y_in) / HEIGHT_IN, "sigma": 0.25})

    overhang, near, far = Overhang(), 9 - 0.7 * HEIGHT_IN, 9 + 0.7 * HEIGHT_IN
    first = overhang.corrected(leaning(12, near), over(12, near), None)
    overhang.corrected(leaning(12, far), over(12, far), first)
    assert first.y_in == pytest.approx(9.42)
    assert overhang.corrected(leaning(20, near), over(20, near), None).y_in == pytest.approx(9, abs=0.1)


def test_the_network_is_shown_markers_and_craters_but_nothing_tall():
    pose, square = over(12, 9), np.array([(4, 4), (6, 4), (6, 6), (4, 6)])
    pieces = Piece("low", "crater", square, 0.5), Piece("tall", "ruin", np.add(square, (11, 0)), 4)
    empty, terrain = (np.full((420, 560, 3), level, np.uint8) for level in (0, 255))
    flat = flat_table(empty, terrain, pose, Layout(pieces, objectives_in=((12, 12),)))
    x_px, y_px = pose.pixels_from_table(np.array([(5, 5), (12, 12), (16, 5), (9, 9)])).astype(int).T
    assert flat[y_px, x_px, 0].tolist() == [255, 255, 0, 0]


@pytest.mark.parametrize(("sigma_in", "shown"), [(0.1, 1), (0.7, 0)])
def test_a_detection_with_no_clear_centre_makes_no_new_miniature(sigma_in, shown):
    evidence = ScriptedObserver(CAMERA, Layout(), 1).photograph(0, squad("a1", 10, 10, count=1))
    (seen,) = evidence.observations
    smudge = replace(seen, sighting=replace(seen.sighting, sigma_in=sigma_in))
    assert len(Tracker(CAMERA).associate(replace(evidence, observations=(smudge,))).miniatures) == shown
