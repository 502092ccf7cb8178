"""Plausibility checks on a fit. A wrong table size or height still fits something, so we try the usual mistakes."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from calibration.accuracy import summary
from calibration.camera import ASPECT, FOCAL, PARAMETERS, Calibration
from calibration.correspondences import Correspondences
from calibration.errors import CalibrationError
from calibration.flatness import USUAL_WARP
from calibration.messages import Inches, Message
from calibration.solver import Setting, Solution, solve
from calibration.tables import checked_table_in

CONVINCING = 5.0  # in log evidence: odds of 150 to 1
_LOWEST_CAMERA_IN, _HIGHEST_CAMERA_IN = 6.0, 360.0
_STRETCHES = (0.67, 0.8, 0.9, 1.11, 1.25, 1.5)
_WORST_FIT_SHARE = 0.01  # of the table's diagonal in the picture
_USELESS_SHARE = 0.08  # of the table's length
_NOTABLE_SQUEEZE = 0.004
_STEEPEST_DEG = 50
_COARSEST_PX_PER_INCH = 12
_ROUGH_IN = 0.1
# Flat points cannot tell this from a table of another shape, so it is named and never assumed.
_SQUEEZED = Message(
    "the picture is squeezed, as when a camera sends a 16:9 view at 640x480: choose its full resolution",
    "l'image est déformée, comme quand une caméra envoie une vue 16:9 en 640x480 : choisissez sa pleine résolution",
)


def checked_setting(
    image_size_px: tuple[int, int],
    table_in: tuple[float, float],
    camera_height_in: float | None,
    focal_px: float | None,
) -> Setting:
    if focal_px is not None and not 0 < focal_px < math.inf:
        raise CalibrationError("the focal length must be above zero", "la focale doit être supérieure à zéro")
    if min(image_size_px) < 1:
        raise CalibrationError("the picture has no size", "l'image est vide")
    if camera_height_in is not None and not _LOWEST_CAMERA_IN <= camera_height_in <= _HIGHEST_CAMERA_IN:
        raise CalibrationError(
            "a camera height of {height} is not plausible: measure from the mat to the lens, which should come "
            "to between {lowest} and {highest}",
            "une hauteur de {height} n'est pas plausible : mesurez du tapis à l'objectif, soit entre {lowest} "
            "et {highest}",
            height=Inches(camera_height_in),
            lowest=Inches(_LOWEST_CAMERA_IN),
            highest=Inches(_HIGHEST_CAMERA_IN),
        )
    size_px = int(image_size_px[0]), int(image_size_px[1])
    return Setting(size_px, checked_table_in(table_in), camera_height_in, focal_px)


def solve_checked(matches_for: Callable[[tuple[float, float]], Correspondences], setting: Setting) -> Solution:
    """Solve, then see whether another height, lens or shape of table explains the picture much better."""
    matches = matches_for(setting.table_in)
    solution, loose = solve(matches, setting), replace(setting, trusted=not setting.has_distance)
    if loose != setting and (other := solve(matches, loose)).log_evidence > solution.log_evidence + CONVINCING:
        solution = warned(other, _contradiction(other))
    width, depth = setting.table_in
    shapes = [(depth, width)] + [(width, depth * stretch) for stretch in _STRETCHES]
    if not _strained(solution):
        shapes = shapes[:1]
    rivals = [solve(matches_for(shape), replace(loose, table_in=shape)).log_evidence for shape in shapes]
    if rivals[0] > max(solution.log_evidence + CONVINCING, max(rivals) - CONVINCING / 2):
        raise CalibrationError(
            "the table looks {looks}, not {given}: the width runs from the first corner to the second, so swap "
            "the two sizes or start from the next corner",
            "la table semble faire {looks} et non {given} : la largeur va du premier coin au deuxième, donc "
            "inversez les dimensions ou partez du coin suivant",
            looks=Inches(depth, width),
            given=Inches(width, depth),
        )
    if max(rivals) > solution.log_evidence + CONVINCING:
        _, looks = shapes[int(np.argmax(rivals))]
        raise CalibrationError(
            "the corners do not fit a table of {given}, but one more like {looks}: check the table's size and "
            "the corners. If they are right, {squeezed}",
            "les coins ne correspondent pas à une table de {given}, plutôt à {looks} : vérifiez sa taille et les "
            "coins. S'ils sont justes, {squeezed}",
            squeezed=_SQUEEZED,
            given=Inches(width, depth),
            looks=Inches(width, round(looks)),
        )
    return solution


def _contradiction(solution: Solution) -> Message:
    if (given_in := solution.setting.camera_height_in) is None:
        return Message(
            "The perspective contradicts the focal length in the photo's EXIF, so that was not used. Give the "
            "camera's height if the photo was cropped, and check the table's size.",
            "La perspective contredit la focale de l'EXIF, qui est donc ignorée. Donnez la hauteur de la "
            "caméra si la photo est recadrée, et vérifiez la taille de la table.",
        )
    return Message(
        "The picture puts the camera about {found} above the mat, not {given}, so that height was not used."
        " Check it and the table's size.",
        "D'après l'image, la caméra est à environ {found} du tapis et non {given} : cette hauteur est "
        "ignorée. Vérifiez-la, ainsi que la taille de la table.",
        found=Inches(round(solution.camera.camera_position_in[2])),
        given=Inches(given_in),
    )


def warned(solution: Solution, warning: str) -> Solution:
    return replace(solution, camera=replace(solution.camera, warnings=(*solution.camera.warnings, warning)))


def check_fit(solution: Solution, what: str) -> None:
    camera = solution.camera
    diagonal_px = math.dist(*camera.pixels_from_table(camera.corners_in[::2]))
    sane = camera.camera_position_in[2] > _LOWEST_CAMERA_IN / 2 and camera.tilt_deg < 85
    close = camera.fit_error_px <= _WORST_FIT_SHARE * diagonal_px
    if not (sane and close and summary(camera)["expected_error_in"] < _USELESS_SHARE * max(camera.table_in)):
        raise CalibrationError(
            "no camera would see a table of {size} like this: check the table's size and the {what}. If they are "
            "right, {squeezed}",
            "aucune caméra ne verrait ainsi une table de {size} : vérifiez sa taille et les {what}. S'ils sont "
            "justes, {squeezed}",
            squeezed=_SQUEEZED,
            size=Inches(*camera.table_in),
            what=what,
        )


def with_advice(solution: Solution, *, lens_seen: bool) -> Calibration:
    camera, advice = replace(solution.camera, warp=USUAL_WARP), []
    if (squeeze := abs(camera.lens.squeeze)) > _NOTABLE_SQUEEZE:
        sigma = np.zeros(PARAMETERS)
        sigma[[FOCAL, ASPECT]] = squeeze / 4, squeeze / 2  # we cannot tell which side is wrong
        camera = replace(camera, covariance=camera.covariance + np.diag(sigma**2))
        advice.append(
            Message(
                "The mat's shape seems {amount}% off the size given, and distances may be off by as much. Measure "
                "both its sides with a tape, and check that the picture is not squeezed.",
                "Le tapis semble s'écarter de {amount} % de la taille donnée, et les distances peuvent être "
                "faussées d'autant. Mesurez ses deux côtés, et vérifiez que l'image n'est pas déformée.",
                amount=round(100 * squeeze, 1),
            )
        )
    figures = summary(camera)
    if not lens_seen:
        advice.append(
            Message(
                "Four corners cannot show how the lens bends. Add two or three points on each edge.",
                "Quatre coins ne montrent pas la déformation de l'objectif. Ajoutez deux ou trois points sur chaque"
                " bord.",
            )
        )
    elif figures["expected_error_in"] > _ROUGH_IN and solution.noise_scale > 2:
        advice.append(
            Message(
                "The points miss the fitted table by about {fit_error_px} px. Place them more exactly, and check "
                "that the mat is flat and of the size given.",
                "Les points s'écartent de la table calculée d'environ {fit_error_px} px. Placez-les mieux, et "
                "vérifiez que le tapis est plat et de la taille donnée.",
                fit_error_px=round(camera.fit_error_px, 1),
            )
        )
    if not solution.setting.has_distance:
        advice.append(
            Message(
                "Without the camera's height, models on upper floors are placed less exactly.",
                "Sans la hauteur de la caméra, les figurines en étage sont placées moins précisément.",
            )
        )
    if camera.tilt_deg > _STEEPEST_DEG:
        advice.append(
            Message(
                "The camera is {tilt_deg} degrees off vertical. Keep it under 45 to see the bases.",
                "La caméra est inclinée de {tilt_deg} degrés. Restez sous 45 pour voir les socles.",
                tilt_deg=round(camera.tilt_deg),
            )
        )
    if figures["least_px_per_inch"] < _COARSEST_PX_PER_INCH:
        advice.append(
            Message(
                "Part of the table has only {least_px_per_inch} pixels per inch. Move the camera closer or raise "
                "its resolution.",
                "Une partie de la table n'a que {least_px_per_inch} pixels par pouce. Rapprochez la caméra ou "
                "augmentez sa résolution.",
                least_px_per_inch=round(figures["least_px_per_inch"]),
            )
        )
    return replace(camera, warnings=(*camera.warnings, *advice))


def _strained(solution: Solution) -> bool:
    """Whether the fit needed noisy points or an odd lens."""
    camera = solution.camera
    off_centre = math.dist(camera.lens.centre_px, np.divide(camera.image_size_px, 2)) / camera.image_size_px[0]
    return solution.noise_scale > 2 or off_centre > 0.03 or abs(camera.lens.squeeze) > 0.03 or bool(camera.warnings)
