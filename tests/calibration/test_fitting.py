import cv2
import numpy as np
import pytest

from calibration import CalibrationError, fit_calibration
from calibration.accuracy import summary
from tests.calibration.accuracy import measure
from tests.calibration.scenes import mat_plan, noisy, random_camera

SIZE = (1920, 1080)
A, B, C, D = (360, 100), (1560, 100), (1560, 980), (360, 980)


@pytest.fixture(scope="module")
def tilted():
    camera = random_camera(np.random.default_rng(4), table_in=(60, 44))
    assert camera.calibration.tilt_deg > 15
    return camera


@pytest.mark.parametrize(("lens", "most_in"), [("plain", 0.065), ("moulded", 0.075), ("wide", 0.075)])
def test_clicks_give_a_close_fit_with_honest_margins(lens, most_in):
    figures = measure(10, lens)
    assert figures.p95_in < most_in
    assert figures.p95_3in_up < most_in + 0.04
    assert figures.distance_p95_in < 0.03
    assert figures.inside_expected > 0.8  # ten cameras are few, and each one's errors go together
    assert figures.distances_inside_margin > 0.85
    assert figures.distances_inside_local_margin > 0.8


def test_the_stated_errors_allow_for_a_warped_mat():
    figures = measure(12, "plain", warped=True, noise_px=0.2)
    assert figures.inside_expected > 0.9
    assert figures.distances_inside_margin > 0.9
    assert figures.distances_inside_local_margin > 0.85


def test_a_stated_focal_length_stands_in_for_the_height_unless_the_perspective_contradicts_it(tilted):
    edge_points = [(960, 100), (1560, 540), (960, 980), (360, 540)]
    fitted = fit_calibration(SIZE, (60, 44), [A, B, C, D], edge_points, focal_px=1200)
    assert (fitted.camera_position_in[2], fitted.warnings) == (pytest.approx(60, abs=0.3), ())
    cropped = fit_calibration(
        SIZE, (60, 44), tilted.corners_px, tilted.edge_points_px, focal_px=tilted.matrix[0, 0] / 2
    )
    assert "EXIF" in cropped.warnings[0]
    assert cropped.camera_position_in[2] == pytest.approx(tilted.height_in, abs=3)


def test_four_corners_alone_say_how_rough_they_are(tilted):
    fitted = tilted.clicked(np.random.default_rng(0), edges=False, height=False)
    assert tilted.errors_in(fitted).max() < summary(fitted)["expected_error_in"] < 1
    assert ["lens" in fitted.warnings[0], "height" in fitted.warnings[1]] == [True, True]


def test_straight_down_the_taped_height_fixes_raised_points():
    fitted = fit_calibration(SIZE, (60, 44), [A, B, C, D], [(960, 100), (1560, 540), (960, 980), (360, 540)], 60)
    assert fitted.table_from_pixels([(1560, 540)], 3)[0] == pytest.approx((58.5, 22), abs=0.02)
    assert fitted.warnings == ()


def test_the_origin_may_be_any_corner():
    fitted = fit_calibration(SIZE, (44, 60), [B, C, D, A], camera_height_in=60)
    assert fitted.table_from_pixels([D])[0] == pytest.approx((44, 60), abs=0.02)


def test_sloppy_clicks_widen_the_expected_error(tilted):
    careful, sloppy = (tilted.clicked(np.random.default_rng(0), noise_px) for noise_px in (0.5, 4))
    assert summary(sloppy)["expected_error_in"] > 3 * summary(careful)["expected_error_in"]
    assert "more exactly" in sloppy.warnings[0]


def test_a_slipped_edge_point_is_left_out(tilted):
    edge_points = tilted.edge_points_px
    edge_points[4] += 12
    fitted = fit_calibration(SIZE, (60, 44), tilted.corners_px, edge_points, tilted.height_in)
    assert fitted.warnings[0].startswith("Edge point 5 ")
    assert tilted.errors_in(fitted).max() < 0.02


def test_a_height_in_centimetres_is_not_believed(tilted):
    fitted = fit_calibration(SIZE, (60, 44), tilted.corners_px, tilted.edge_points_px, 2.54 * tilted.height_in)
    assert "was not used" in fitted.warnings[0]
    assert fitted.camera_position_in[2] == pytest.approx(tilted.height_in, abs=3)


@pytest.mark.parametrize(("table_in", "cause"), [((44, 60), "looks 60 x 44 in"), ((48, 48), "do not fit")])
def test_the_wrong_table_is_refused(tilted, table_in, cause):
    with pytest.raises(CalibrationError, match=cause):
        fit_calibration(SIZE, table_in, tilted.corners_px, tilted.edge_points_px, tilted.height_in)


@pytest.mark.parametrize("width_px", [1440, 2560])
def test_a_squeezed_picture_is_named_as_a_cause(tilted, width_px):
    squeeze = (width_px / SIZE[0], 1)
    points = tilted.corners_px * squeeze, tilted.edge_points_px * squeeze
    with pytest.raises(CalibrationError, match="squeezed"):
        fit_calibration((width_px, SIZE[1]), (60, 44), *points, tilted.height_in)


def test_a_mat_a_little_off_its_stated_shape_is_not_taken_for_a_bent_lens(tilted):
    fitted = fit_calibration(SIZE, (60, 43.2), tilted.corners_px, tilted.edge_points_px, tilted.height_in)
    assert "Measure both its sides" in fitted.warnings[0]
    assert fitted.table_from_pixels(tilted.project([(15, 11)]))[0] == pytest.approx((15, 10.8), abs=0.03)
    assert summary(fitted)["distance_error_in"] > 0.1


def test_a_rival_fit_that_fails_is_no_reason_to_doubt_the_table():
    corners = [(651.1, 147.5), (1544.3, 15.2), (1442.1, 939.1), (530.5, 838.6)]
    assert fit_calibration(SIZE, (44, 30), corners, camera_height_in=71).tilt_deg == pytest.approx(44, abs=1)


def test_wild_clicks_give_a_camera_or_our_own_error():
    rng, refused = np.random.default_rng(0), 0
    for table_in in [(4, 240), (60, 44)] * 2:
        try:
            assert fit_calibration(SIZE, table_in, rng.normal([A, B, C, D], 60), (), 360).camera_position_in[2] > 0
        except CalibrationError:
            refused += 1
    assert refused >= 2


def test_visible_edges_reveal_a_wide_lens_from_four_corners():
    rng = np.random.default_rng(5)
    camera = random_camera(rng, "wide", 20, (72, 48))
    picture = noisy(camera.photograph(mat_plan(rng, (72, 48), 20, 3), 20, 3), rng)
    blind, seeing = (camera.clicked(np.random.default_rng(0), edges=False, picture=p) for p in (None, picture))
    assert camera.errors_in(seeing).max() < 0.06 < camera.errors_in(blind).max() / 2
    assert summary(seeing)["expected_error_in"] < 0.1


def test_a_border_printed_near_the_edge_does_not_pull_the_fit():
    picture = np.full((1080, 1920, 3), 200, np.uint8)
    cv2.rectangle(picture, (358, 98), (1562, 982), (40, 40, 40), -1)
    fitted = fit_calibration(SIZE, (60, 44), [A, B, C, D], camera_height_in=60, picture=picture)
    assert fitted.warnings == ()
    assert np.abs(fitted.pixels_from_table(fitted.corners_in) - [A, B, C, D]).max() < 0.4


def test_a_picture_without_edges_changes_nothing():
    picture = mat_plan(np.random.default_rng(0), SIZE, 1, 0, contrast=30)
    assert fit_calibration(SIZE, (60, 44), [A, B, C, D], picture=picture) == fit_calibration(
        SIZE, (60, 44), [A, B, C, D]
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"corners_px": [A, B, C]}, "too few"),
        ({"corners_px": []}, "too few"),
        ({"corners_px": [A, B, C, D, A]}, "too many"),
        ({"corners_px": [A, B, D, C]}, "crossed"),
        ({"corners_px": [A, C, B, D]}, "crossed"),
        ({"corners_px": [A, D, C, B]}, "mirrored"),
        ({"corners_px": [A, (900, 102), B, C]}, "1, 2 and 3 are in a line"),
        ({"corners_px": [(100, 100), (200, 200), (300, 300), (400, 400)]}, "in a line"),
        ({"corners_px": [A, B, B, D]}, "2 and 3 are at the same place"),
        ({"corners_px": [A, B, (700, 300), D]}, "3 is inside"),
        ({"corners_px": [A, B, (3000, 980), D]}, "corner 3 .* outside"),
        ({"corners_px": [A, B, (np.nan, 980), D]}, "finite"),
        ({"corners_px": [A, B, (1, 2, 3), D]}, "pairs of numbers"),
        ({"edge_points_px": [(960, 540)]}, "edge point 1 .* far from every edge"),
        ({"edge_points_px": [(960, 100)] * 201}, "too many"),
        ({"table_in": (0, 44)}, "above zero"),
        ({"table_in": (60, np.inf)}, "above zero"),
        ({"table_in": (1524, 1118)}, "not plausible"),
        ({"camera_height_in": 0}, "camera height"),
        ({"camera_height_in": np.nan}, "camera height"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(CalibrationError, match=cause):
        fit_calibration(**{"image_size_px": SIZE, "table_in": (60, 44), "corners_px": [A, B, C, D], **change})
