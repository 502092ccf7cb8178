"""Cutting a stored scene into what some camera might have delivered, with a reference picture that may be poor."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from models.channels import exposure_gain
from models.sim.kit import turn
from models.sim.paint import Rng
from models.sim.render import FULL_LIGHT, lay_over
from models.sim.shapes import Array, circle
from models.training.store import Stored

_NOISE = np.random.default_rng(0).standard_normal((1024, 1024, 3), np.float32)


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


@dataclass(frozen=True)
class Cut:
    """A square of `side_px` round a point of the table's plane."""

    centre_in: Array
    px_from_in: Array  # (2, 2)
    side_px: int

    def pixels(self, points_in: Array) -> Array:
        return np.asarray((points_in - self.centre_in) @ self.px_from_in.T + (self.side_px - 1) / 2)

    def inches(self, points_px: Array) -> Array:
        return np.asarray((points_px - (self.side_px - 1) / 2) @ np.linalg.inv(self.px_from_in).T + self.centre_in)

    def resized(self, side_px: int) -> "Cut":
        return Cut(self.centre_in, self.px_from_in * side_px / self.side_px, side_px)

    def take(self, picture: Array, px_per_in: float, outside: tuple[int, ...] | None = (0, 0, 0, 0)) -> Array:
        matrix = np.column_stack([self.px_from_in / px_per_in, self.pixels(np.full(2, 0.5 / px_per_in))])
        border = cv2.BORDER_REFLECT if outside is None else cv2.BORDER_CONSTANT
        return cv2.warpAffine(picture, matrix, (self.side_px,) * 2, borderMode=border, borderValue=outside or (0,))


def any_turn(rng: Rng) -> Array:
    return np.asarray(turn(rng.uniform(0, 2 * np.pi))[:2, :2] * (1, rng.choice([-1, 1])))


def _recolour(rng: Rng, strength: float) -> Array:
    channels = np.eye(3)[rng.permutation(3)] if rng.random() < 0.4 * strength else np.eye(3)
    saturation = 1 + strength * rng.uniform(-0.6, 0.15)
    return np.asarray((channels * saturation + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.15) * strength))


def _shadows(rng: Rng, side_px: int, depth: float) -> Array:
    field = 1 - float(depth) * rng.random((rng.integers(2, 5),) * 2, np.float32) ** 2
    return cv2.resize(field, (side_px, side_px), interpolation=cv2.INTER_CUBIC)


@dataclass(frozen=True)
class Webcam:
    source_px: int  # how many pixels the camera has across the cut
    blur_px: float
    sharpen: float
    noise: float
    quality: int
    gamma: float
    haze: float

    @staticmethod
    def random(rng: Rng, source_px: int) -> "Webcam":
        blur = rng.uniform(0.2, 0.65) if rng.random() < 0.92 else rng.uniform(0.7, 1.2)
        sharpen = rng.uniform(0, 1.2) * (rng.random() < 0.4)
        gamma = (
            log_uniform(rng, 0.55, 0.9) if rng.random() < 0.3 else log_uniform(rng, 0.75, 1.3)
        )  # phones lift shadows
        tone = gamma, rng.uniform(-0.06, 0.07)
        return Webcam(source_px, blur, sharpen, log_uniform(rng, 0.7, 6), int(rng.integers(55, 97)), *tone)

    def shoot(self, rng: Rng, picture: Array, gains: Array, shadows: Array, side_px: int) -> Array:
        size = (self.source_px, self.source_px)
        shot: Array = cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        shot = cv2.GaussianBlur(cv2.transform(shot, np.diag(gains)), (5, 5), self.blur_px)
        shot = cv2.multiply(shot, cv2.cvtColor(cv2.resize(shadows, size), cv2.COLOR_GRAY2BGR))
        row, column = rng.integers(len(_NOISE) - self.source_px, size=2)
        shot = cv2.scaleAdd(_NOISE[row : row + self.source_px, column : column + self.source_px], self.noise, shot)
        if self.sharpen:
            shot = cv2.addWeighted(shot, 1 + self.sharpen, cv2.GaussianBlur(shot, (5, 5), 1.2), -self.sharpen, 0)
        curve = 255 * (self.haze + (1 - self.haze) * np.linspace(0, 1, 256) ** self.gamma).clip(0, 1)
        toned = cv2.LUT(cv2.convertScaleAbs(shot), curve.astype(np.uint8))
        saved = cv2.imdecode(cv2.imencode(".jpg", toned, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1], 1)
        assert saved is not None
        shrinking = self.source_px > side_px
        return cv2.resize(saved, (side_px, side_px), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def _mat(rng: Rng, cut: Cut, stored: Stored) -> Array:
    centre = rng.uniform(0.25, 0.75, 2) * stored.mat.shape[1::-1] / stored.px_per_in
    elsewhere = Cut(centre, cut.px_from_in @ any_turn(rng) * log_uniform(rng, 0.75, 1.3), cut.side_px)
    mat = cv2.transform(elsewhere.take(stored.mat, stored.px_per_in, None), _recolour(rng, 0.8) * rng.uniform(0.7, 1))
    if rng.random() < 0.12:  # the mat's edge
        corners = np.array([[0, -9], [9, -9], [9, 9], [0, 9]]) + np.array([rng.uniform(0.1, 0.45), 0])
        beyond = (corners @ any_turn(rng) + 0.5) * cut.side_px
        cv2.fillConvexPoly(mat, beyond.astype(np.int32), rng.normal(rng.uniform(20, 220), 15, 3).tolist(), cv2.LINE_AA)
    return mat


def _grain(rng: Rng, cut: Cut, stored: Stored) -> Array:
    """The fine detail of some mat, as gains round 128: real paint is never as even as a render's."""
    shrunk = Cut(rng.uniform(6, 18, 2), cut.px_from_in @ any_turn(rng) * rng.uniform(0.4, 0.8), cut.side_px)
    detail = shrunk.take(stored.mat, stored.px_per_in, None)
    detail = cv2.subtract(detail, cv2.blur(detail, (9, 9)), dtype=cv2.CV_32F)
    gains = cv2.convertScaleAbs((detail * (rng.uniform(8, 26) / (detail.std() + 1))).clip(-70, 70), beta=128)
    return cv2.merge([gains, np.full(gains.shape[:2], 128, np.uint8)])


def _basing_colour(rng: Rng, stored: Stored, cut: Cut, in_play: bool) -> Array | None:
    """The colour of the base of some model in the cut or, before the game, of some piece of terrain."""
    things = stored.labels["things"]
    if not in_play:
        things = [{"at_in": np.mean(piece["footprint_in"], 0), "size_in": (4, 4)} for piece in stored.labels["terrain"]]
    places = cut.pixels(np.array([thing["at_in"] for thing in things]).reshape(-1, 2))
    inside = np.flatnonzero(((places > 0) & (places < cut.side_px)).all(1))
    if not len(inside):
        return None
    thing = things[rng.choice(inside)]
    ring = (thing["at_in"] + circle(12) * thing["size_in"][1] * 0.36) * stored.px_per_in
    column, row = ring.clip(0, np.subtract(stored.game.shape[1::-1], 1)).astype(int).T
    return np.asarray(np.median(stored.game[row, column, :3], axis=0))


def photograph(
    rng: Rng, stored: Stored, other: Stored, cut: Cut, source_px: int, reference: str | None, in_play: bool = True
) -> tuple[Array, Array]:
    """The picture and its reference, which is `terrain`, `empty` or None. With None the picture stands for both."""
    # Layers are cut at near their own resolution and shrunk afterwards, which avoids aliasing.
    span_px = cut.side_px / math.sqrt(abs(np.linalg.det(cut.px_from_in))) * stored.px_per_in
    fine = cut.resized(max(source_px, round(span_px * 0.7)))
    mat = _mat(rng, fine, other)
    paint = np.eye(4)
    paint[:3, :3] = _recolour(rng, 0.3 if stored.photographed else 1)
    ground = fine.take(stored.ground, stored.px_per_in, (FULL_LIGHT, FULL_LIGHT, 0))
    contrast = FULL_LIGHT * (np.arange(256) / FULL_LIGHT) ** log_uniform(rng, 0.7, 1.8)
    ground = cv2.LUT(ground, contrast.clip(0, 255).astype(np.uint8))
    if rng.random() < 0.1:
        mat = cv2.convertScaleAbs(mat, alpha=min(1, rng.uniform(35, 70) / (np.mean(cv2.mean(mat)[:3]) + 1)))
    elif rng.random() < 0.35 and (colour := _basing_colour(rng, stored, cut, in_play)) is not None:
        # Players base their armies and terrain to match their mat.
        wanted, detail = paint[:3, :3] @ colour * rng.uniform(0.9, 1.35), rng.uniform(0.2, 0.8)
        mat = cv2.transform(mat, np.column_stack([np.eye(3) * detail, wanted - detail * np.array(cv2.mean(mat)[:3])]))

    grain = _grain(rng, fine, other) if rng.random() < 0.4 and not stored.photographed else None

    def layered(things: Array, light: int) -> Array:
        painted = cv2.transform(fine.take(things, stored.px_per_in), paint)
        if grain is not None:
            painted = cv2.multiply(painted, grain, scale=1 / 128)
        return lay_over(painted, cv2.extractChannel(ground, light), mat)

    scene = layered(stored.game, 0) if in_play or stored.terrain is None else layered(stored.terrain, 1)
    webcam = Webcam.random(rng, source_px)
    exposure = exposure_gain(sum(cv2.mean(scene)[:3]) / 3)
    gains = exposure * log_uniform(rng, 0.68, 1.35) * np.exp(rng.normal(0, 0.06, 3))
    shadows = _shadows(rng, 32, rng.uniform(0, 0.5))
    picture = webcam.shoot(rng, scene, gains, shadows, cut.side_px)
    if reference is None or stored.terrain is None:
        return picture, picture

    before = layered(stored.terrain, 1) if reference == "terrain" or stored.photographed else mat
    stale = rng.random()
    if stale < 0.04:  # some models were already on the table
        rows = rng.integers(fine.side_px)
        before[:rows] = scene[:rows]
    elif stale < 0.1:  # things that have gone since
        gone = Cut(rng.uniform(4, 20, 2), fine.px_from_in, fine.side_px).take(other.game, other.px_per_in)
        gone[rng.integers(fine.side_px) :] = 0
        before = lay_over(gone, np.full(gone.shape[:2], FULL_LIGHT, np.uint8), before)
    slip = rng.normal(0, rng.choice([0.1, 0.5, 2], p=[0.68, 0.27, 0.05]), 2) * fine.side_px / cut.side_px
    before = cv2.warpAffine(before, np.column_stack([np.eye(2), slip]), before.shape[:2], borderMode=cv2.BORDER_REFLECT)
    change = rng.choice([0.1, 1.0], p=[0.65, 0.35])
    gains = gains * np.exp(change * (rng.normal(0, 0.12) + rng.normal(0, 0.04, 3)))
    shadows = shadows * _shadows(rng, 32, 0.4 * change) / _shadows(rng, 32, 0.4 * change)
    return picture, webcam.shoot(rng, before, gains, shadows, cut.side_px)
