"""Finding a hand-held photograph's pose from the mat."""

import cv2
import numpy as np
import pytest

from calibration import CalibrationError
from calibration.relocation import MatMap
from tests.handheld import TABLE_IN, Mat, phone

FIRST = phone((15, -4, 34))


@pytest.fixture(scope="module")
def mat():
    return Mat(seed=3)


@pytest.fixture(scope="module")
def mat_map(mat):
    return MatMap(FIRST, mat.photograph(FIRST))


@pytest.mark.parametrize(
    "camera",
    [
        pytest.param(phone((17, 30, 28)), id="from the other side"),
        pytest.param(phone((-10, 8, 26)), id="low, from one end"),
        pytest.param(phone((12, -5, 36), size_px=(900, 1200)), id="held upright"),
        pytest.param(phone((20, 30, 40), zoom=1.4), id="zoomed"),
        pytest.param(phone((9, 3, 9), looking_at_in=(10, 7)), id="a close-up"),
    ],
)
def test_the_pose_is_found_from_anywhere(mat, mat_map, camera):
    found = mat_map.locate(mat.photograph(camera, light=0.7))
    points_in = np.random.default_rng(0).uniform(0, TABLE_IN, (400, 2))
    pixels = camera.pixels_from_table(points_in, 1)
    shown = ((pixels > 0) & (pixels < camera.image_size_px)).all(axis=1)
    errors_in = np.linalg.norm(found.table_from_pixels(pixels, 1) - points_in, axis=1)
    assert errors_in[shown].max() < 0.05


@pytest.mark.parametrize("smear_px", [(7, 7), (9, 1)], ids=["out of focus", "shaken"])
def test_a_blurred_photograph_is_refused(mat, mat_map, smear_px):
    with pytest.raises(CalibrationError, match="blurred"):
        mat_map.locate(cv2.blur(mat.photograph(phone((17, 30, 28))), smear_px))


def test_bold_smooth_terrain_does_not_make_a_sharp_photograph_seem_blurred(mat, mat_map):
    camera = phone((17, 30, 28))
    picture = mat.photograph(camera)
    hills = np.zeros(picture.shape[:2], np.float32)
    for at_px in camera.pixels_from_table(np.random.default_rng(0).uniform(2, np.subtract(TABLE_IN, 2), (25, 2))):
        cv2.circle(hills, at_px.astype(int).tolist(), 22, 1, -1)
    hills = cv2.GaussianBlur(hills, (0, 0), 6)[..., None]
    found = mat_map.locate((picture * (1 - hills) + 250 * hills).astype(np.uint8))
    assert found.camera_position_in == pytest.approx(camera.camera_position_in, abs=0.2)


@pytest.mark.parametrize("what", ["another mat", "a blank", "a speck", "a strip"])
def test_a_photograph_of_something_else_is_refused(mat_map, what):
    blank = np.zeros({"a speck": (3, 4), "a strip": (16, 32_000)}.get(what, (900, 1200)), np.uint8)
    with pytest.raises(CalibrationError, match="not recognised"):
        mat_map.locate(Mat(seed=4).photograph(FIRST) if what == "another mat" else blank)


def test_a_mat_that_is_the_same_both_ways_round_is_not_guessed_at():
    mat = Mat(seed=3)
    half = len(mat.print) // 2
    mat.print[-half:] = mat.print[:half][::-1, ::-1]
    mat_map, camera = MatMap(FIRST, mat.photograph(FIRST)), phone((17, 30, 28))
    with pytest.raises(CalibrationError, match="not recognised"):
        mat_map.locate(mat.photograph(camera))
