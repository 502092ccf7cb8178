"""Calibrating from the printed sheets, with no clicks."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration import sheets
from calibration.arrays import Floats, Picture
from calibration.camera import Calibration
from calibration.correspondences import FREE_IN, Correspondences
from calibration.edges import refined_by_edges
from calibration.errors import CalibrationError
from calibration.geometry import OUTWARDS, UNIT_SQUARE, side_vectors, turn_sines, unit
from calibration.images import grey
from calibration.messages import Inches, Message
from calibration.plausibility import check_fit, checked_setting, solve_checked, warned, with_advice

_USUAL_NOISE_PX = 0.4
_LAYING_IN, _LAYING_RADIANS = 0.025, 0.005  # how well a person lays a fold on an edge
_PRINT_SCALE = 0.03  # "fit to page" shrinks by a few hundredths
_BLEED_IN = 0.03  # blur and glare move every marker's outline in or out alike
_WORST_TURN_DEG = 40
_SMALLEST_TABLE_IN = 19  # two sheets side by side


@dataclass(frozen=True, eq=False)
class _Sheet:
    number: int  # from 0
    pixels: Floats
    own_in: Floats  # the same points in the sheet's frame

    @property
    def outwards(self) -> Floats:
        return np.tile(OUTWARDS, (len(self.pixels) // 4, 1))


def fit_from_markers(
    picture: Picture,
    table_in: tuple[float, float],
    camera_height_in: float | None = None,
    *,
    focal_px: float | None = None,
) -> Calibration:
    """Fit the camera to a picture of the sheets from `marker_pdf`, laid on the mat's corners."""
    setting = checked_setting((picture.shape[1], picture.shape[0]), table_in, camera_height_in, focal_px)
    if min(setting.table_in) < _SMALLEST_TABLE_IN:
        raise CalibrationError(
            "the sheets need a table of {least} or more: click its corners instead",
            "les feuilles demandent une table d'au moins {least} : touchez plutôt ses coins",
            least=Inches(_SMALLEST_TABLE_IN),
        )
    found = _find_sheets(picture)
    _check_laying(found[: sheets.CORNER_SHEETS])
    solution = solve_checked(lambda table: _matches(found, table), setting)
    check_fit(
        solution, Message("sheets, which must lie flat in the corners", "feuilles, à poser à plat dans les coins")
    )
    if abs(misprint := _PRINT_SCALE * solution.slack[-2]) > 0.025:
        solution = warned(
            solution,
            Message(
                "The sheets seem printed at {amount}%. That is allowed for; but if their rulers are right, the "
                "table is not the size given.",
                "Les feuilles semblent imprimées à {amount} %. C'est pris en compte ; mais si leurs règles sont "
                "justes, la table n'a pas la taille donnée.",
                amount=round(100 * (1 + misprint)),
            ),
        )
    return with_advice(refined_by_edges(solution, picture) or solution, lens_seen=True)


def _find_sheets(picture: Picture) -> list[_Sheet]:
    seen = grey(picture)
    markers = _find_markers(seen)
    if len(markers) < 3 * sheets.MARKERS_PER_SHEET and len(_find_markers(seen[:, ::-1].copy())) > len(markers):
        raise CalibrationError(
            "the picture is mirrored: turn mirroring off in the camera's settings",
            "l'image est inversée : désactivez le miroir dans les réglages de la caméra",
        )
    if not markers:
        raise CalibrationError(
            "no marker sheet is in the picture: print them with `tapeless markers`, or give the corners instead",
            "aucune feuille de repère n'est dans l'image : imprimez-les avec `tapeless markers`, ou donnez les coins",
        )
    found, missing = [], []
    for number in range(sheets.SHEETS):
        ids = [marker_id for marker_id in markers if marker_id // sheets.MARKERS_PER_SHEET == number]
        if ids:
            own_in = np.vstack([sheets.marker_corners_in(marker_id) for marker_id in ids])
            found.append(_Sheet(number, np.vstack([markers[marker_id] for marker_id in ids]), own_in))
        elif number < sheets.CORNER_SHEETS:
            missing.append(str(number + 1))
    if missing:
        raise CalibrationError(
            "marker {which} not found: each must be in view, uncovered and free of glare",
            "{which} : chacune doit être visible, dégagée et sans reflet",
            which=Message("sheet {n} was", "la feuille {n} est introuvable", n=missing[0])
            if len(missing) == 1
            else Message("sheets {n} were", "les feuilles {n} sont introuvables", n=", ".join(missing)),
        )
    return found


def _find_markers(seen: Picture) -> dict[int, Floats]:
    """The corners of each marker of a sheet that shows at least two, since a busy mat can mimic a single one."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    parameters.minMarkerDistanceRate = 0.05  # or a marker is taken for the same outline as its neighbour
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(sheets.DICTIONARY), parameters)
    corners, ids, _ = detector.detectMarkers(seen)
    outlines = np.array(corners, dtype=np.float64).reshape(-1, 4, 2)
    numbers = np.ravel(ids if len(outlines) else []).astype(int)
    sheet, centres = numbers // sheets.MARKERS_PER_SHEET, outlines.mean(axis=1)
    sides = np.linalg.norm(outlines[:, 0] - outlines[:, 2], axis=1)
    near = np.linalg.norm(centres[:, None] - centres[None], axis=2) < 2 * sides
    paired = (near & (sheet[:, None] == sheet) & (numbers[:, None] != numbers)).any(axis=1) & (sheet < sheets.SHEETS)
    markers: dict[int, Floats] = {}
    for index in np.flatnonzero(paired):
        if numbers[index] in markers:
            raise CalibrationError(
                "marker sheet {number} is in the picture twice: take one copy away",
                "la feuille {number} est deux fois dans l'image : retirez un exemplaire",
                number=sheet[index] + 1,
            )
        markers[int(numbers[index])] = outlines[index]
    return markers


def _check_laying(corner_sheets: list[_Sheet]) -> None:
    centres = np.array([sheet.pixels.mean(axis=0) for sheet in corner_sheets])
    if not (turn_sines(centres) > 0).all():
        raise CalibrationError(
            "the marker sheets are out of order: lay 1, 2, 3 and 4 clockwise round the corners",
            "les feuilles sont dans le désordre : posez 1, 2, 3 et 4 aux coins, dans le sens horaire",
        )
    for sheet, onwards in zip(corner_sheets, unit(side_vectors(centres)), strict=True):
        if unit(_affine(sheet.own_in, sheet.pixels)[0]) @ onwards < np.cos(np.radians(_WORST_TURN_DEG)):
            raise CalibrationError(
                "marker sheet {number} is the wrong way round: both its folds must lie on the mat's edges",
                "la feuille {number} est mal tournée : ses deux plis doivent suivre les bords du tapis",
                number=sheet.number + 1,
            )


def _affine(source: Floats, target: Floats) -> Floats:
    """Rows for x, y and 1."""
    return np.asarray(np.linalg.lstsq(np.column_stack([source, np.ones(len(source))]), target)[0], dtype=np.float64)


def _turned(points: Floats, radians: float) -> Floats:
    cos, sin = np.cos(radians), np.sin(radians)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]), dtype=np.float64)


def _matches(found: list[_Sheet], table_in: tuple[float, float]) -> Correspondences:
    """Each sheet may shift and turn a little. The last two slacks, the print's scale and the bleed, are shared."""
    matches, shared = Correspondences.of(np.zeros((0, 2)), np.zeros((0, 2)), 0), []
    for sheet in found:
        if sheet.number < sheets.CORNER_SHEETS:
            origin, radians = UNIT_SQUARE[sheet.number] * table_in, sheet.number * np.pi / 2
            shift_in, turn = _LAYING_IN, _LAYING_RADIANS
        else:
            origin, radians = _rough_place(sheet, matches)
            shift_in, turn = FREE_IN, 0.1
        arms = _turned(sheet.own_in, radians)
        shifts = np.broadcast_to(shift_in * np.eye(2), (len(arms), 2, 2))
        basis = np.concatenate([shifts, turn * _turned(arms, np.pi / 2)[..., None]], axis=2)
        matches += Correspondences.of(sheet.pixels, origin + arms, _USUAL_NOISE_PX, basis)
        shared.append(np.stack([_PRINT_SCALE * arms, _BLEED_IN * _turned(sheet.outwards, radians)], axis=2))
    return matches.with_slack(np.concatenate(shared))


def _rough_place(sheet: _Sheet, corner_matches: Correspondences) -> tuple[Floats, float]:
    flat = cv2.findHomography(corner_matches.pixels, corner_matches.points_in)[0]
    places = np.asarray(cv2.perspectiveTransform(sheet.pixels[None], flat)[0], dtype=np.float64)
    across, down, origin = _affine(sheet.own_in, places)
    return origin, float(np.arctan2(across[1] - down[0], across[0] + down[1]))
