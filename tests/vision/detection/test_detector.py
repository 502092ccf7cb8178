"""The shipped networks on seeded synthetic scenes. The bounds sit a little below what they reach."""

import math

import cv2
import numpy as np
import pytest
import shapely

from calibration import Calibration
from models.sim import SimTable
from models.sim.held_out import held_out
from service.bench.detector import DetectionScore, clicked_calibration
from vision.detection.detections import Detection
from vision.detection.scanning import FAINT, Scan
from vision.detector import Detector
from vision.layout import Layout, Piece
from vision.terrain import propose_terrain


@pytest.fixture(scope="module")
def table():
    table = SimTable(7, table_in=(30, 22), size_px=(1280, 720), per_side=5)
    table.throw_dice(15, 8)
    table.calibration = Calibration.from_opencv(*table.camera, table.size_px, table.table_in)
    return table


def worst_miss_in(sightings, table):
    truth = table.truth()["models"]
    assert len(sightings) == len(truth)
    return max(min(math.hypot(s.x_in - m["x"], s.y_in - m["y"]) for s in sightings) for m in truth)


def test_accuracy_on_crowded_scenes_does_not_drop():
    aided, alone = DetectionScore(), DetectionScore()
    for number, tilt_deg in enumerate((5, 20, 42)):
        scene = held_out(number, 24, tilt_deg)
        calibration, layout = clicked_calibration(scene), Layout.from_state(scene.truth)
        for tally, terrain in ((aided, scene.terrain), (alone, None)):
            found = Detector(calibration, terrain=terrain, layout=layout).look(scene.game).sightings
            tally.add(scene.truth["models"], [sighting.as_state("m") for sighting in found], calibration)
    figures, single = aided.figures(), alone.figures()
    assert figures["recall"] >= 0.94, figures
    assert figures["precision"] >= 0.96, figures
    assert figures["gap error median"] <= 0.025, figures
    assert figures["inside margin"] >= 0.9, figures
    assert figures["margin median"] <= 0.11, figures
    assert single["recall"] >= 0.93, single
    assert single["precision"] >= 0.91, single


def test_a_shifted_and_differently_lit_reference_is_lined_up(table):
    moved = cv2.warpAffine(table.terrain_picture(), cv2.getRotationMatrix2D((500, 300), 9, 0.9), table.size_px)
    detector = Detector(table.calibration, terrain=cv2.transform(moved, np.diag([0.5, 0.6, 0.7])))
    assert worst_miss_in(detector.look(table.picture()).sightings, table) < 0.08
    assert detector.uses_reference


def test_a_reference_of_another_table_is_left_out(table):
    other = SimTable(8, table_in=(30, 22), size_px=(1280, 720), per_side=1).terrain_picture()
    detector = Detector(table.calibration, terrain=other)
    picture = table.picture()
    assert detector.look(picture).sightings == Detector(table.calibration).look(picture).sightings != []
    assert not detector.uses_reference


def test_a_region_gives_only_its_models_and_a_hand_is_not_one(table):
    model, detector = table.truth()["models"][0], Detector(table.calibration)
    region = model["x"] - 0.4, model["y"] - 0.4, model["x"] + 0.4, model["y"] + 0.4
    look = detector.look(table.picture(), region)
    [sighting] = look.sightings
    assert sighting.base_mm == tuple(model["base_mm"])
    assert look.hand_share(model["x"], model["y"], 0.5) < 0.1

    covered = table.picture(hand_at_in=(model["x"], model["y"]))
    look = detector.look(covered, region)
    assert look.sightings == []
    assert look.hand_share(model["x"], model["y"], 0.5) > 0.5
    assert detector.measure(covered, [sighting])[0].score < FAINT


def test_terrain_and_markers_are_proposed(table):
    truth = table.truth()
    proposal = propose_terrain(table.terrain_picture(), table.calibration, table.empty_picture())
    assert len(proposal.pieces) == len(truth["terrain"])
    found = [shapely.Polygon(piece.footprint_in) for piece in proposal.pieces]
    for piece in truth["terrain"]:
        true = shapely.Polygon(piece["footprint"])
        assert max(true.intersection(f).area / true.union(f).area for f in found) > 0.7
    places = np.array(sorted((marker.x_in, marker.y_in) for marker in proposal.objectives))
    assert places == pytest.approx(np.array(sorted((o["x"], o["y"]) for o in truth["objectives"])), abs=0.05)


def test_a_crater_that_passes_for_a_base_does_not_suppress_the_miniature_in_it(table, monkeypatch):
    crater, miniature = (
        Detection(np.array([15.0, 11]), r_in, np.zeros(2), score) for r_in, score in ((2.5, 0.9), (0.63, 0.7))
    )
    monkeypatch.setattr("vision.detector.scan", lambda shot, region_in: Scan([crater, miniature], [], []))
    layout = Layout((Piece("t1", "crater", ((12.5, 8.5), (17.5, 8.5), (17.5, 13.5), (12.5, 13.5)), 0.5),))
    [sighting] = Detector(table.calibration, layout=layout).look(table.picture(), careful=False).sightings
    assert sighting.base_mm == (32,)
