"""One least-squares fit of the whole camera, for clicks and markers alike."""

import itertools
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Floats
from calibration.camera import FOCAL, PARAMETERS, ROTATION, TRANSLATION, Calibration
from calibration.correspondences import Correspondences
from calibration.lens import Lens
from calibration.priors import ANYTHING, LENS_KINDS, USUAL_FOCAL, LensKind, lens_misfit

_NOISE_SCALES = 2.0 ** np.array([-1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6])  # real noise over usual noise
_NOISE_SCALE_SPREAD = 0.5  # logarithmic
# Of a stated value when it is trusted, and when it is not.
_HEIGHT_SIGMAS_IN = 0.5, 100.0  # the tape, and where in its housing the lens is
_FOCAL_SIGMAS = 0.03, 1.0  # logarithmic: EXIF rounds to a millimetre, and focusing changes the scale
_RIDGE = 1e-12  # keeps an absurd camera's curvature invertible

_Misfit = tuple[Floats, Floats]  # and its slope with the unknowns


@dataclass(frozen=True)
class Setting:
    """What is known beforehand. Of a height and a focal length only the height is used, since no crop can belie it."""

    image_size_px: tuple[int, int]
    table_in: tuple[float, float]
    camera_height_in: float | None
    focal_px: float | None
    trusted: bool = True  # or else that height or focal length may be far out

    @property
    def has_distance(self) -> bool:
        """Whether anything says how far off the camera is."""
        return self.camera_height_in is not None or self.focal_px is not None

    @property
    def sigma(self) -> float:
        trusted, doubted = _FOCAL_SIGMAS if self.camera_height_in is None else _HEIGHT_SIGMAS_IN
        return trusted if self.trusted else doubted

    def misfit(self, camera: Calibration) -> tuple[float, Floats]:
        """How far a camera is from that height or focal length, and the slope of that."""
        slope = np.zeros(PARAMETERS)
        if self.camera_height_in is not None:
            matrix, by_rotation = cv2.Rodrigues(np.array(camera.rotation))
            slope[ROTATION] = by_rotation.reshape(3, 3, 3)[:, :, 2] @ np.array(camera.translation_in)
            slope[TRANSLATION] = matrix[:, 2]
            return camera.camera_position_in[2] - self.camera_height_in, slope
        if self.focal_px is not None:
            slope[FOCAL] = 1
            return np.log(camera.lens.focal_px[0] / self.focal_px), slope
        return 0, slope


@dataclass(frozen=True, eq=False)
class Solution:
    camera: Calibration
    matches: Correspondences
    setting: Setting
    misses_px: Floats  # (N,)
    slack: Floats  # (M,)
    noise_scale: float
    log_evidence: float  # comparable between fits of the same pixels


def solve(matches: Correspondences, setting: Setting, start: Calibration | None = None) -> Solution:
    """Fit under the likeliest kind of lens and amount of noise. The covariance allows for all the others too."""
    problem = _Problem(matches, setting, start or _first_guess(matches, setting))
    unknowns = np.zeros(PARAMETERS + matches.slack_basis_in.shape[2])
    kind, noise_scale = ANYTHING, 2.0
    for _ in range(4):
        unknowns = problem.fit(unknowns, kind, noise_scale)
        options = problem.options(unknowns)
        fitted = next(option for option in options if (option.kind, option.noise_scale) == (kind, noise_scale))
        best = max(options, key=lambda option: option.log_evidence)
        if best is fitted:
            break
        kind, noise_scale = best.kind, best.noise_scale
    weights = np.exp([option.log_evidence - best.log_evidence for option in options])
    misses_px = np.linalg.norm(problem.picture_misfit(unknowns)[0].reshape(-1, 2), axis=1)
    camera = replace(
        problem.start.adjusted(unknowns[:PARAMETERS]),
        covariance=np.average([option.spread for option in options], axis=0, weights=weights),
        fit_error_px=float(np.sqrt(np.mean(misses_px[matches.guessed] ** 2))),
    )
    # Only what the fit reached counts: far from a solution, the linear forecast can promise anything.
    reached = fitted.log_evidence - fitted.promised
    return Solution(camera, matches, setting, misses_px, unknowns[PARAMETERS:], fitted.noise_scale, reached)


@dataclass(frozen=True)
class _Option:
    kind: LensKind
    noise_scale: float
    log_evidence: float
    promised: float  # the part of the evidence that a further step is forecast to gain
    spread: Floats  # second moment of the camera's parameters about the fit


@dataclass(frozen=True)
class _Problem:
    """The unknowns are the change from `start`, then the slack."""

    matches: Correspondences
    setting: Setting
    start: Calibration

    def picture_misfit(self, unknowns: Floats) -> _Misfit:
        camera = self.start.adjusted(unknowns[:PARAMETERS])
        points = self.matches.points_in + self.matches.slack_basis_in @ unknowns[PARAMETERS:]
        by_parameter, by_place = camera.slopes(points)
        slope = np.concatenate([by_parameter, by_place @ self.matches.slack_basis_in], axis=2)
        return (camera.pixels_from_table(points) - self.matches.pixels).ravel(), slope.reshape(-1, len(unknowns))

    def prior_misfit(self, unknowns: Floats, kind: LensKind) -> _Misfit:
        camera = self.start.adjusted(unknowns[:PARAMETERS])
        (lens, lens_slope), (stated, stated_slope) = lens_misfit(camera, kind), self.setting.misfit(camera)
        misfit = np.hstack([lens, stated / self.setting.sigma, unknowns[PARAMETERS:]])
        slope = np.vstack([lens_slope, stated_slope / self.setting.sigma]) @ np.eye(PARAMETERS, len(unknowns))
        return misfit, np.vstack([slope, np.eye(len(unknowns))[PARAMETERS:]])

    def noise_px(self, noise_scale: float) -> Floats:
        return np.repeat(self.matches.noise_px * np.where(self.matches.guessed, noise_scale, 1.0), 2)

    def joined(self, seen: _Misfit, prior: _Misfit, noise_scale: float) -> _Misfit:
        """Both misfits as one, in standard deviations."""
        noise_px = self.noise_px(noise_scale)
        return np.append(seen[0] / noise_px, prior[0]), np.vstack([seen[1] / noise_px[:, None], prior[1]])

    def fit(self, unknowns: Floats, kind: LensKind, noise_scale: float) -> Floats:
        from scipy.optimize import least_squares  # slow to import, and tracking never needs it

        @lru_cache(1)  # SciPy asks for the misfit and for its slope separately
        def whole(*at: float) -> _Misfit:
            return self.joined(self.picture_misfit(np.array(at)), self.prior_misfit(np.array(at), kind), noise_scale)

        misfit, slope = (lambda at: whole(*at)[0]), (lambda at: whole(*at)[1])
        found = least_squares(misfit, unknowns, slope, method="lm", x_scale="jac", ftol=1e-6, max_nfev=100)
        return np.asarray(found.x, dtype=np.float64)

    def options(self, unknowns: Floats) -> list[_Option]:
        """Laplace's approximation of the evidence for each lens and noise, linear about the present fit."""
        seen, options = self.picture_misfit(unknowns), []
        priors = {kind: self.prior_misfit(unknowns, kind) for kind in LENS_KINDS}
        for kind, noise_scale in itertools.product(LENS_KINDS, _NOISE_SCALES):
            misfit, slope = self.joined(seen, priors[kind], noise_scale)
            curvature, gradient = slope.T @ slope, slope.T @ misfit
            curvature += np.diag(_RIDGE * (1 + curvature.diagonal()))
            covariance = np.linalg.inv(curvature)
            step = -covariance @ gradient
            cost = misfit @ misfit + gradient @ step + np.linalg.slogdet(curvature)[1]
            widths = np.log([*self.noise_px(noise_scale), *kind.spreads, self.setting.sigma]).sum()
            # Student's t, because now and then somebody clicks far worse than usual.
            likely = np.log(kind.share) - 2.5 * np.log1p((np.log(noise_scale) / _NOISE_SCALE_SPREAD) ** 2 / 4)
            evidence, promised = float(likely - widths - cost / 2), float(-gradient @ step / 2)
            spread = (covariance + np.outer(step, step))[:PARAMETERS, :PARAMETERS]
            options.append(_Option(kind, float(noise_scale), evidence, promised, spread))
        return options


def _first_guess(matches: Correspondences, setting: Setting) -> Calibration:
    """The best distortion-free camera over a range of focal lengths."""
    known = np.abs(matches.slack_basis_in).max(axis=(1, 2), initial=0) < 1
    points, pixels, size = matches.points_in[known], matches.pixels[known], setting.image_size_px
    world = np.column_stack([points, np.zeros(len(points))])
    guesses = []
    for zoom in np.linspace(-1.2, 1.8, 21):
        focal = float(USUAL_FOCAL * max(size) * np.exp(zoom))
        matrix = Lens((focal, focal), ((size[0] - 1) / 2, (size[1] - 1) / 2)).matrix
        _, rvec, tvec = cv2.solvePnP(world, pixels, matrix, np.zeros(5))
        camera = Calibration.from_opencv(matrix, (), rvec, tvec, size, setting.table_in)
        cost = np.mean((camera.pixels_from_table(points) - pixels) ** 2) / (0.004 * max(size)) ** 2 + zoom**2
        cost += (setting.misfit(camera)[0] / (0.1 * (setting.camera_height_in or 1) + setting.sigma)) ** 2
        guesses.append((float(np.nan_to_num(cost, nan=np.inf)), camera))
    return min(guesses, key=lambda guess: guess[0])[1]
