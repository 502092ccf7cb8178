"""The PDF is rasterised by Poppler, laid on a mat and photographed."""

import subprocess

import cv2
import numpy as np
import pytest

from calibration import CalibrationError, fit_from_markers
from calibration.accuracy import summary
from calibration.sheets import marker_pdf
from tests.calibration.scenes import SQUARE, mat_plan, noisy, random_camera
from tests.tools import required_tool

DPI, PLAN_PX_PER_INCH, MARGIN_IN, FOLD_IN = 100, 25, 2, 0.9


def rasterised(paper, folder):
    (folder / "sheets.pdf").write_bytes(marker_pdf(paper))
    command = [required_tool("pdftoppm"), "-r", str(DPI), "-gray", folder / "sheets.pdf", folder / "page"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    return [cv2.imread(str(path)) for path in sorted(folder.glob("page-*"))]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return rasterised("a4", tmp_path_factory.mktemp("sheets"))


def laid_well(table_in):
    """Each sheet's page, the place of its folds' corner, and its turn."""
    corners = [(page, corner, 90 * page) for page, corner in enumerate(SQUARE * table_in)]
    return [*corners, (4, np.divide(table_in, 2) + np.array([2, -3]), 70)]


def photograph(camera, pages, laying, print_scale=1.0):
    rng, fold = np.random.default_rng(0), round(FOLD_IN * DPI)
    plan = mat_plan(rng, camera.table_in, PLAN_PX_PER_INCH, MARGIN_IN)
    for page, corner_in, degrees in laying:
        shrink = PLAN_PX_PER_INCH / DPI
        sheet = cv2.GaussianBlur(pages[page][fold:, fold:], (0, 0), 0.4 / shrink) // 5 * 4 + 25
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = print_scale * shrink * np.array([[cos, -sin], [sin, cos]])
        shift = (np.add(corner_in, MARGIN_IN)) * PLAN_PX_PER_INCH - 0.5 + turn @ (0.5, 0.5)
        cv2.warpAffine(
            sheet, np.column_stack([turn, shift]), plan.shape[1::-1], plan, borderMode=cv2.BORDER_TRANSPARENT
        )
    return noisy(cv2.GaussianBlur(camera.photograph(plan, PLAN_PX_PER_INCH, MARGIN_IN), (0, 0), 0.6), rng)


@pytest.mark.parametrize(("paper", "size_in"), [("a4", (8.27, 11.69)), ("Letter", (8.5, 11))])
def test_the_sheets_are_true_size(tmp_path, paper, size_in):
    printed = rasterised(paper, tmp_path)
    assert len(printed) == 5
    assert np.divide(printed[0].shape[1::-1], DPI) == pytest.approx(size_in, abs=0.02)
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    corners, ids, _ = detector.detectMarkers(printed[1])
    last = corners[list(ids.ravel()).index(7)].reshape(4, 2)
    assert (last + 0.5) / DPI - FOLD_IN == pytest.approx(3.7 + 2.7 * SQUARE, abs=0.015)
    ink = np.argwhere(printed[0][..., 0] < 200) / DPI
    assert ink.min() > 0.25
    assert (ink.max(axis=0) < np.array(size_in[::-1]) - 0.25).all()


@pytest.mark.parametrize(("lens", "table_in", "sheets"), [("plain", (30, 22), 4), ("wide", (60, 44), 5)])
def test_sheets_calibrate_with_no_clicks(pages, lens, table_in, sheets):
    camera = random_camera(np.random.default_rng(4), lens, 30, table_in)
    fitted = fit_from_markers(
        photograph(camera, pages, laid_well(table_in)[:sheets]), table_in, round(camera.height_in)
    )
    assert camera.errors_in(fitted).max() < 0.03
    assert camera.errors_in(fitted, 3).max() < 0.06
    assert summary(fitted)["expected_error_in"] < 0.07
    assert fitted.warnings == ()


def test_sheets_shrunk_by_the_printer_still_work(pages):
    camera = random_camera(np.random.default_rng(6), "moulded", 20, (44, 30))
    fitted = fit_from_markers(photograph(camera, pages, laid_well((44, 30)), 0.94), (44, 30), camera.height_in)
    assert camera.errors_in(fitted).max() < 0.04
    assert "94%" in fitted.warnings[0]


def test_mistakes_in_laying_are_named(pages):
    camera = random_camera(np.random.default_rng(7), "plain", 10, (44, 30), (960, 540))
    one, two, three, four, middle = laid_well((44, 30))
    for laying, cause in [
        ([], "no marker sheet"),
        ([one, two, four], "sheet 3 was not found"),
        ([one, (3, *two[1:]), three, (1, *four[1:])], "out of order"),
        ([one, (1, (36, 0), 0), three, four], "sheet 2 is the wrong way round"),
        ([one, two, three, four, (0, *middle[1:])], "sheet 1 is in the picture twice"),
    ]:
        with pytest.raises(CalibrationError, match=cause):
            fit_from_markers(photograph(camera, pages, laying), (44, 30))
    picture = photograph(camera, pages, [one, two, three, four])
    with pytest.raises(CalibrationError, match="mirrored"):
        fit_from_markers(cv2.flip(picture, 1), (44, 30))
    with pytest.raises(CalibrationError, match="looks 44 x 30 in"):
        fit_from_markers(picture, (30, 44))
