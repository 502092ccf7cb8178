"""Calibrating the current camera, from the mat's outline, from clicks or from printed markers."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from calibration import Calibration, CalibrationError, fit_calibration, fit_from_markers
from calibration.accuracy import TapeCheck, summary, tape_check
from calibration.messages import Message
from calibration.outline import MatOutline, find_outline, find_usual_mat
from calibration.sheets import marker_pdf
from calibration.tables import TablePreset
from rules_core.text import Text, say
from service.access import player_only
from service.api.common import Body, Running, attachment, gives
from service.live.optics import Optics
from service.messages import text_of
from vision.pictures import Picture, encode_picture

router = APIRouter(prefix="/api/calibration", tags=["calibration"])

Pixel = tuple[float, float]
_NUMBER = r"-?[0-9]{1,6}(\.[0-9]{1,20})?"
PixelText = Annotated[str, Query(pattern=f"^{_NUMBER},{_NUMBER}$", description="x,y in pixels")]


class Measures(Body):
    table_in: tuple[float, float] = Field(description="Width, from the first corner to the second, and depth.")
    camera_height_in: float | None = None


class Clicks(Measures):
    corners_px: list[Pixel] = Field(max_length=100, description="Four, clockwise in the picture from the origin.")
    edge_points_px: list[Pixel] = Field(default=[], max_length=200)


class FoundOutline(BaseModel):
    """Points to give back as `Clicks`. There are none when Tapeless is unsure."""

    corners_px: list[Pixel]
    edge_points_px: list[Pixel]
    refusal: Text | None = Field(description="Why there are no points.")
    needs_height: bool = Field(description="False for a photo that states its focal length.")


class UsualMat(BaseModel):
    table: TablePreset
    corners_px: list[Pixel]
    edge_points_px: list[Pixel]


class CalibrationAccuracy(BaseModel):
    """Each error is the bound that should hold 19 times in 20."""

    expected_error_in: float
    expected_error_3in_up: float
    distance_error_in: float
    px_per_inch: float
    camera_height_in: float
    tilt_deg: float
    fit_error_px: float
    warnings: list[str]
    warning_texts: list[Text]


class Calibrated(BaseModel):
    optics: Optics
    accuracy: CalibrationAccuracy


def _described(calibration: Calibration) -> Calibrated:
    accuracy = CalibrationAccuracy(
        **summary(calibration), warning_texts=[_warning(each) for each in calibration.warnings]
    )
    return Calibrated(optics=Optics.of(calibration), accuracy=accuracy)


def _warning(warning: str) -> Text:
    """A calibration saved by 0.1.0 has its warnings in English alone."""
    if isinstance(warning, Message):
        return text_of(warning)
    return say("{warning}", "Étalonnez à nouveau pour lire cet avertissement en français : {warning}", warning=warning)


def _points(outline: MatOutline) -> dict[str, list[Pixel]]:
    return {
        "corners_px": outline.corners_from_origin_px.round(2).tolist(),
        "edge_points_px": outline.edge_points_px.round(2).tolist(),
    }


def _fit(clicks: Clicks, picture: Picture, focal_px: float | None) -> Calibration:
    size_px = picture.shape[1], picture.shape[0]
    points = clicks.corners_px, clicks.edge_points_px
    return fit_calibration(
        size_px, clicks.table_in, *points, clicks.camera_height_in, picture=picture, focal_px=focal_px
    )


@router.get("")
def calibration_in_use(runtime: Running) -> Calibrated:
    return _described(runtime.calibration())


@router.post("/outline")
def find_the_mat(measures: Measures, runtime: Running) -> FoundOutline:
    """Propose the mat's corners and edge points from the current frame, and keep nothing."""
    picture, focal_px = runtime.camera.frame().picture, runtime.camera.focal_px
    try:
        points, refusal = _points(find_outline(picture, measures.table_in, measures.camera_height_in, focal_px)), None
    except CalibrationError as error:
        points, refusal = {"corners_px": [], "edge_points_px": []}, text_of(error)
    return FoundOutline(**points, refusal=refusal, needs_height=focal_px is None)


@router.get("/usual-mats", dependencies=[Depends(player_only)])
def usual_mats(runtime: Running) -> list[UsualMat]:
    """Like `outline` with no size given: the usual sizes that the mat in the current frame could be."""
    found = find_usual_mat(runtime.camera.frame().picture, runtime.camera.focal_px)
    return [UsualMat(table=table, **_points(outline)) for table, outline in found.items()]


@router.post("/preview")
def preview(clicks: Clicks, runtime: Running) -> Calibrated:
    """Fit the clicks, and keep nothing."""
    return _described(_fit(clicks, runtime.camera.frame().picture, runtime.camera.focal_px))


@router.put("")
def calibrate(clicks: Clicks, runtime: Running) -> Calibrated:
    """Fit the clicks, and save the result for this camera and shape of picture."""
    picture = runtime.camera.frame().picture
    return _described(runtime.calibrate_with_undo(_fit(clicks, picture, runtime.camera.focal_px), picture))


@router.post("/confirm", status_code=204)
def confirm(runtime: Running) -> None:
    """Say that the saved calibration still fits, when the snapshot's `camera.doubted` asks."""
    runtime.calibration()
    runtime.camera.confirm_pose(encode_picture(runtime.camera.frame().picture))


@router.post("/markers")
def calibrate_from_markers(measures: Measures, runtime: Running) -> Calibrated:
    """Find the printed sheets in the current frame, and save the result."""
    picture = runtime.camera.frame().picture
    fitted = fit_from_markers(picture, measures.table_in, measures.camera_height_in, focal_px=runtime.camera.focal_px)
    return _described(runtime.calibrate_with_undo(fitted, picture))


@router.get("/markers.pdf", **gives("application/pdf"))
def marker_sheets(paper: Literal["a4", "letter"] = "a4") -> Response:
    return attachment(marker_pdf(paper), "application/pdf", f"tapeless-markers-{paper}.pdf")


@router.get("/tape")
def check_against_a_tape(a: PixelText, b: PixelText, known_in: float, runtime: Running) -> TapeCheck:
    """Compare a known length with what the camera makes of its two ends."""
    ax, ay, bx, by = map(float, f"{a},{b}".split(","))
    return tape_check(runtime.calibration(), (ax, ay), (bx, by), known_in)
