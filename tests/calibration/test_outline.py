import cv2
import numpy as np
import pytest

from calibration import CalibrationError
from calibration.outline import find_outline, find_usual_mat
from tests.calibration.rooms import phone_photo, px, random_room, room_plan, shot
from tests.calibration.scenes import mat_plan, random_camera
from vision.pictures import decode_picture, exif_focal_px


def room(table_in=(44, 30), lens="plain", most_tilt_deg=20, borders_in=(3, 3, 3, 3), things=3):
    rng = np.random.default_rng(2)
    camera = random_camera(rng, lens, most_tilt_deg, table_in, (960, 640))
    return rng, camera, room_plan(rng, table_in, borders_in, things)


@pytest.mark.parametrize(
    "scene",
    [
        {"lens": "wide", "things": 0},
        {"most_tilt_deg": 50, "lens": "moulded"},
        {"borders_in": (0, 0, 0, 0)},
        {"borders_in": (5, 4, 7, 0)},
        {"table_in": (48, 48), "borders_in": (2, 2, 2, 2)},
    ],
    ids=["barrel", "slanted", "no table shows", "along the table's edge", "on a table of its own shape"],
)
def test_the_mat_is_found(scene):
    rng, camera, plan = room(**scene)
    found = find_outline(shot(rng, camera, plan), camera.table_in)
    assert np.linalg.norm(found.corners_px - camera.corners_px, axis=1).max() < 1.5
    on_edges = camera.calibration.table_from_pixels(found.edge_points_px)
    assert (
        np.abs(np.hstack([on_edges, on_edges - camera.table_in])).min(axis=1).max() < 0.1
    )  # its shadow is 0.06 in wide
    assert not found.sideways


@pytest.mark.parametrize(
    "options",
    [{"borders_in": (3, 3, 3, 3), "streets_at": 0.55}, {"borders_in": (0, 0, 6, 3)}],
    ids=["its streets cut off a block of its own shape", "it lies in a corner of its table"],
)
def test_the_mat_is_told_from_an_outline_that_shares_a_corner_with_it(options):
    rng = np.random.default_rng(1)
    camera = random_camera(rng, "plain", 20, (44, 30), (960, 640))
    found = find_outline(shot(rng, camera, room_plan(rng, (44, 30), things=3, **options)), (44, 30))
    assert found.corners_px == pytest.approx(camera.corners_px, abs=1.5)


def test_a_table_of_the_size_given_is_not_taken_for_the_smaller_mat_on_it():
    rng, camera, plan = room((40, 20), borders_in=(2, 5, 2, 5), things=0)
    with pytest.raises(CalibrationError, match="corners yourself"):
        find_outline(shot(rng, camera.bumped(shift_in=(0, 0, -30)), plan), (44, 30))


def test_a_narrow_band_that_may_be_printed_is_a_doubt():
    rng, camera, plan = room((30, 30), borders_in=(9, 9, 9, 9), things=0)
    cv2.rectangle(plan, px((0.3, 0.3)).tolist(), px((29.7, 29.7)).tolist(), (250, 250, 250), 10)
    with pytest.raises(CalibrationError, match="more than one outline"):
        find_outline(shot(rng, camera, plan), (30, 30))


def test_another_shape_or_a_corner_out_of_view_is_refused():
    rng, camera, plan = room(most_tilt_deg=5)
    picture = shot(rng, camera, plan)
    for seen, table_in in ((picture, (48, 48)), (picture[:, :700].copy(), (44, 30))):
        with pytest.raises(CalibrationError, match="no mat of"):
            find_outline(seen, table_in, round(camera.height_in))


@pytest.mark.parametrize("size_px", [(640, 480), (16, 16), (2000, 16)])
@pytest.mark.parametrize("contrast", [0, 30])
def test_a_picture_of_nothing_is_refused(size_px, contrast):
    with pytest.raises(CalibrationError, match="no mat of"):
        find_outline(mat_plan(np.random.default_rng(0), size_px, 1, 0, contrast), (60, 44))


def test_with_no_size_given_every_usual_size_of_the_mats_shape_is_offered():
    camera, photo = phone_photo((60, 44))
    found = find_usual_mat(decode_picture(photo), exif_focal_px(photo))
    assert [preset.key for preset in found] == ["kill-team", "strike-force"]
    assert all(outline.corners_px == pytest.approx(camera.corners_px, abs=1.5) for outline in found.values())
    assert find_usual_mat(decode_picture(phone_photo((50, 30))[1])) == {}


def test_a_mat_of_48_by_36_is_told_from_the_usual_sizes_of_nearly_its_shape():
    _, photo = phone_photo((48, 36))
    found = find_usual_mat(decode_picture(photo), exif_focal_px(photo))
    assert [(preset.width_in, preset.depth_in) for preset in found] == [(48, 36)]


def test_a_part_of_the_room_beside_the_mat_is_not_offered_for_having_a_usual_shape():
    camera, picture = random_room(38)
    found = find_usual_mat(picture)
    assert found
    assert all(outline.corners_px == pytest.approx(camera.corners_px, abs=3) for outline in found.values())
