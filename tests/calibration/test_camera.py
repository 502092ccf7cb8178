from dataclasses import replace

import numpy as np
import pytest

from calibration import Calibration, CalibrationError
from calibration.accuracy import summary, tape_check
from calibration.grid import with_grid
from calibration.images import seen_from
from tests.calibration.scenes import random_camera

# 60 in above the middle of a 60x44 table: 1200 / 60 = 20 px per inch.
OVERHEAD = Calibration.from_opencv(
    [[1200, 0, 959.5], [0, 1200, 539.5], [0, 0, 1]], (), (0, 0, 0), (-30, -22, 60), (1920, 1080), (60, 44)
)


def test_a_raised_point_is_nearer_the_camera_than_it_looks():
    assert OVERHEAD.camera_position_in == pytest.approx((30, 22, 60))
    pixels = [(1559.5, 539.5)] * 2
    assert OVERHEAD.table_from_pixels(pixels, [0, 3]) == pytest.approx(np.array([(60, 22), (58.5, 22)]))
    assert OVERHEAD.px_per_inch([(5, 5)]) == pytest.approx(20)


@pytest.mark.parametrize("lens", ["plain", "moulded", "wide"])
def test_agrees_with_opencv_both_ways(lens):
    rng = np.random.default_rng(1)
    for _ in range(5):
        camera = random_camera(rng, lens)
        points, heights = rng.uniform(0, 1, (200, 2)) * camera.table_in, rng.uniform(0, 3, 200)
        pixels = camera.project(points, heights)
        assert np.abs(camera.calibration.pixels_from_table(points, heights) - pixels).max() < 1e-6
        assert np.abs(camera.calibration.table_from_pixels(pixels, heights) - points).max() < 1e-4


def test_many_points_keep_their_own_heights_and_none_is_fine():
    heights = np.linspace(0, 30, 40_000)
    located = OVERHEAD.table_from_pixels(np.tile((1559.5, 539.5), (len(heights), 1)), heights)
    assert np.allclose(located[:, 0], 60 - heights / 2)
    assert OVERHEAD.table_from_pixels([]).shape == (0, 2)
    assert OVERHEAD.local_sigma_in([]).shape == (0,)


def test_a_strong_lens_never_folds_the_room_back_into_the_picture():
    lens = OVERHEAD.adjusted(np.eye(15)[9] * -0.3)
    pixels = lens.pixels_from_table([(x, 22) for x in range(30, 400)])
    assert (np.diff(pixels[:, 0]) > 0).all()


def test_nothing_is_located_above_the_horizon_or_the_camera():
    level = Calibration.from_opencv(OVERHEAD.lens.matrix, (), (-1.4, 0, 0), (0, 60, 10), (1920, 1080), (60, 44))
    assert np.isnan(level.table_from_pixels([(960, 0), (960, 1079)])[:, 0]).sum() == 1
    assert np.isnan(OVERHEAD.table_from_pixels([(0, 0)], 61)).all()


def test_another_resolution_of_the_same_shape_sees_the_same_places():
    # The corner of the top-left pixel is at -0.5 in both.
    large = OVERHEAD.for_size(3840, 2160)
    assert large.table_from_pixels([(-0.5, -0.5)]) == pytest.approx(OVERHEAD.table_from_pixels([(-0.5, -0.5)]))
    assert large.pixels_from_table([(30, 22)]) == pytest.approx(np.array([(1919.5, 1079.5)]))
    with pytest.raises(CalibrationError, match=r"640x480.*1920x1080"):
        OVERHEAD.for_size(640, 480)


def test_sigmas_match_cameras_drawn_from_the_covariance():
    rng = np.random.default_rng(2)
    fitted = replace(random_camera(rng, table_in=(60, 44)).clicked(rng), warp=0)
    points = np.array([(5.0, 5), (9, 8)])
    pixels = fitted.pixels_from_table(points, 3)
    changes = rng.multivariate_normal(np.zeros(15), fitted.covariance, 600) / 10  # small, to stay linear
    located = np.array([fitted.adjusted(change).table_from_pixels(pixels, 3) for change in changes])
    assert fitted.sigma_in(points, 3) == pytest.approx(10 * np.sqrt(located.var(axis=0).mean(axis=1)), rel=0.1)
    distance_sigma = fitted.distance_sigma_in(points[:1], points[1:], 3, 3)[0]
    assert distance_sigma == pytest.approx(10 * np.linalg.norm(located[:, 0] - located[:, 1], axis=1).std(), rel=0.1)
    assert distance_sigma < fitted.sigma_in(points, 3).min() / 2
    assert fitted.for_size(3840, 2160).sigma_in(points) == pytest.approx(fitted.sigma_in(points))


def test_the_grid_has_a_line_for_each_inch():
    drawn = with_grid(np.zeros((1080, 1920, 3), np.uint8), OVERHEAD)
    for crossing, first_px, inches in ((drawn[110], 359.5, 60), (drawn[:, 370], 99.5, 44)):
        at_in = (np.arange(len(crossing)) - first_px) / 20
        lit, orange = crossing[:, 2] > 50, crossing[:, 2] > crossing[:, 0] + 50
        assert np.abs(at_in - at_in.round())[lit].max() < 0.1
        assert set(at_in[lit].round()) == set(range(inches + 1))
        assert set(at_in[orange].round()) == {*range(0, inches, 6), inches}


def test_a_picture_follows_a_camera_that_slid_without_turning():
    picture = np.zeros((1080, 1920), np.uint8)
    picture[500, 900] = 255
    slid = replace(OVERHEAD, translation_in=(-28, -23, 60))
    assert np.argwhere(seen_from(slid, picture, OVERHEAD) > 128).tolist() == [[480, 940]]
    assert seen_from(OVERHEAD.tied_to("camera:Webcam"), picture, OVERHEAD) is picture


def test_the_tape_check_gives_the_difference():
    check = tape_check(OVERHEAD, (500, 300), (740, 620), known_in=19.5)
    assert (check.measured_in, check.difference_in, check.agrees) == (pytest.approx(20), pytest.approx(0.5), False)
    assert tape_check(OVERHEAD, (500, 300), (740, 620), known_in=20.05).agrees
    with pytest.raises(CalibrationError, match="above zero"):
        tape_check(OVERHEAD, (0, 0), (1, 1), known_in=float("nan"))


def test_the_summary_describes_the_camera():
    figures = summary(OVERHEAD)
    assert (figures["px_per_inch"], figures["camera_height_in"], figures["tilt_deg"]) == (20, 60, 0)
