"""A game followed by hand-held photographs."""

from dataclasses import replace

import cv2
import pytest

from calibration import Calibration, CalibrationError
from service.bench.replay import ScriptedObserver
from tests.vision.tracking.stage import HEIGHT_IN, TABLE_IN, Figure, Stage
from tests.vision.tracking.test_replay import CAMERA, squad
from vision.layout import Layout
from vision.tracking import OfferKind, Priors, Tracker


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


def test_a_refused_photograph_changes_nothing(stage):
    before = stage.tracker.snapshot()
    stage.figures.clear()
    with pytest.raises(CalibrationError, match="still"):
        stage.tracker.snap(cv2.blur(stage.picture(), (9, 9)))
    assert stage.tracker.snapshot() == before


def test_look_alike_squads_that_both_went_sideways_are_not_mixed():
    before = [*squad("a1", 10, 10, count=10), *squad("a2", 18.5, 10, count=10)]
    after = [model | {"x": model["x"] + 4, "y": model["y"] + 4} for model in before]
    tracker, observer = (
        Tracker(CAMERA, priors=Priors.from_state({"models": before})),
        ScriptedObserver(CAMERA, Layout(), 1),
    )
    for t_s, models in ((60, before), (120, after)):
        tracker.associate(observer.photograph(t_s, models))
    assert [model["unit"] for model in sorted(tracker.current().models(), key=lambda m: m["x"])] == ["a1"] * 10 + [
        "a2"
    ] * 10


@pytest.mark.parametrize(("sigma_in", "shown"), [(0.1, 1), (0.7, 0)])
def test_a_detection_with_no_clear_centre_makes_no_new_miniature(sigma_in, shown):
    evidence = ScriptedObserver(CAMERA, Layout(), 1).photograph(0, squad("a1", 10, 10, count=1))
    (seen,) = evidence.observations
    smudge = replace(seen, sighting=replace(seen.sighting, sigma_in=sigma_in))
    assert len(Tracker(CAMERA).associate(replace(evidence, observations=(smudge,))).miniatures) == shown
