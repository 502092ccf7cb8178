"""The calibrated camera: table inches at a given height to pixels and back, and how far to trust that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration import stored
from calibration.arrays import Floats, Picture, as_points
from calibration.errors import CalibrationError
from calibration.flatness import MatWarp
from calibration.geometry import UNIT_SQUARE
from calibration.lens import Lens
from calibration.messages import Message

# The order of the covariance. The focal length and the pixels' aspect are logarithmic and the centre is in picture
# widths, so that it holds at any resolution.
ROTATION, TRANSLATION, POSE = slice(0, 3), slice(3, 6), slice(0, 6)
FOCAL, CENTRE_X, CENTRE_Y, K1, K2, P1, P2, K3, ASPECT = range(6, 15)
PARAMETERS = 15

_BLOCK = 16384  # points at a time, to stay in the processor's cache
_NEAREST_IN = 1e-3
_SAME_SHAPE = 0.005  # 1366x768 and 854x480 count as 16:9


@dataclass(frozen=True)
class Calibration:
    """Where the camera is and how its lens bends, for one table and one picture size.

    The table's frame is left-handed (x right, y down, z up), so `rotation` and `translation_in` are OpenCV's
    rvec and tvec for the point (x, y, -z). Points are (N, 2); a height is a scalar or (N,).
    """

    table_in: tuple[float, float]
    image_size_px: tuple[int, int]
    lens: Lens
    rotation: tuple[float, ...]
    translation_in: tuple[float, ...]
    covariance: Floats = field(default_factory=lambda: np.zeros((PARAMETERS,) * 2), repr=False, compare=False)
    camera_id: str | None = None
    fit_error_px: float = 0.0
    warnings: tuple[str, ...] = ()
    warp: float = 0.0  # allowed for in the mat: see `flatness`

    @classmethod
    def from_opencv(
        cls,
        matrix: ArrayLike,
        dist: ArrayLike,
        rvec: ArrayLike,
        tvec: ArrayLike,
        image_size_px: tuple[int, int],
        table_in: tuple[float, float],
    ) -> "Calibration":
        """An exactly known camera, from the arguments that `cv2.projectPoints` takes for (x, y, -z)."""
        (fx, _, cx), (_, fy, cy), _ = np.asarray(matrix, float).tolist()
        k1, k2, p1, p2, k3, *more = _floats(dist) + (0.0,) * 5
        if any(more):
            raise CalibrationError("only the distortion terms k1, k2, p1, p2 and k3 are supported")
        return cls(
            (float(table_in[0]), float(table_in[1])),
            (int(image_size_px[0]), int(image_size_px[1])),
            Lens((fx, fy), (cx, cy), (k1, k2, p1, p2, k3)),
            _floats(rvec),
            _floats(tvec),
        )

    @cached_property
    def rotation_matrix(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array(self.rotation))[0], dtype=np.float64)

    @cached_property
    def camera_position_in(self) -> tuple[float, float, float]:
        x, y, down = (-self.rotation_matrix.T @ np.array(self.translation_in)).tolist()
        return x, y, -down

    @property
    def tilt_deg(self) -> float:
        """The angle between the camera's axis and straight down."""
        return float(np.degrees(np.arccos(np.clip(self.rotation_matrix[2, 2], -1, 1))))

    @property
    def corners_in(self) -> Floats:
        return UNIT_SQUARE * self.table_in

    def pixels_from_table(self, points_in: ArrayLike, height_in: ArrayLike = 0.0) -> Floats:
        """Where points appear. One behind the camera lands far outside the picture."""
        return _in_blocks(self._project, points_in, height_in)

    def table_from_pixels(self, points_px: ArrayLike, height_in: ArrayLike = 0.0) -> Floats:
        """The place on the table under what these pixels show at that height. NaN for a pixel above the horizon."""
        return _in_blocks(self._locate, points_px, height_in)

    def px_per_inch(self, points_in: ArrayLike, height_in: ArrayLike = 0.0) -> Floats:
        """The picture's scale at each point, as the geometric mean over directions."""
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.slopes(points_in, height_in)[1]))))

    def sigma_in(self, points_in: ArrayLike, height_in: ArrayLike = 0.0) -> Floats:
        """One standard deviation of each located point along an axis, from the camera and not the mat's warp."""
        return self._spread(self._drift(points_in, height_in), axes=2)

    def distance_sigma_in(
        self, a_in: ArrayLike, b_in: ArrayLike, a_height_in: ArrayLike = 0.0, b_height_in: ArrayLike = 0.0
    ) -> Floats:
        """One standard deviation of the horizontal distance between each pair, without the error that they share."""
        apart = as_points(b_in) - as_points(a_in)
        angle = np.arctan2(apart[:, 1], apart[:, 0])
        along = np.column_stack([np.cos(angle), np.sin(angle)])
        own = self._spread(along[:, None] @ (self._drift(b_in, b_height_in) - self._drift(a_in, a_height_in)), axes=1)
        mat = MatWarp(self.warp, self.table_in, self.camera_position_in)
        return np.sqrt(np.maximum(own**2 + mat.distance_variance(as_points(a_in), as_points(b_in), along), 0))

    def local_sigma_in(self, points_in: ArrayLike, height_in: ArrayLike = 0.0, reach_in: float = 6.0) -> Floats:
        """A point's own share of the error of a distance to something on the mat about `reach_in` away."""
        points, heights = as_points(points_in), np.asarray(height_in, float)
        variance = np.zeros(len(points))
        for angle in np.arange(6) * np.pi / 3:
            other = np.clip(points + reach_in * np.array([np.cos(angle), np.sin(angle)]), 0, self.table_in)
            flat = self.distance_sigma_in(points, other) ** 2
            # The two ends split what the mat explains; the raised one alone answers for its height.
            variance += np.maximum(self.distance_sigma_in(points, other, heights) ** 2 - flat / 2, flat / 2)
        return np.sqrt(variance / 6)

    def for_size(self, width_px: int, height_px: int) -> "Calibration":
        """The same camera for a picture of another resolution but the same shape."""
        if (width_px, height_px) == self.image_size_px:
            return self
        sx, sy = width_px / self.image_size_px[0], height_px / self.image_size_px[1]
        if min(sx, sy) <= 0 or abs(sx / sy - 1) > _SAME_SHAPE:
            raise CalibrationError(
                "the picture is {width}x{height} but the calibration is for {calibrated}, which"
                " is another shape: set the camera back to that resolution, or calibrate again",
                "l'image fait {width}x{height} mais l'étalonnage est prévu pour {calibrated}, "
                "un autre format : rétablissez cette résolution, ou étalonnez à nouveau",
                width=width_px,
                height=height_px,
                calibrated="{}x{}".format(*self.image_size_px),
            )
        (fx, fy), (cx, cy) = self.lens.focal_px, self.lens.centre_px
        lens = Lens((fx * sx, fy * sy), ((cx + 0.5) * sx - 0.5, (cy + 0.5) * sy - 0.5), self.lens.distortion)
        return replace(self, lens=lens, image_size_px=(width_px, height_px), fit_error_px=self.fit_error_px * sx)

    def for_picture(self, picture: Picture) -> "Calibration":
        return self.for_size(picture.shape[1], picture.shape[0])

    def tied_to(self, camera_id: str | None) -> "Calibration":
        return replace(self, camera_id=camera_id)

    def adjusted(self, change: Floats) -> "Calibration":
        """This camera with `change` added to its parameters, in the order of the covariance."""
        k1, k2, p1, p2, k3 = _floats(self.lens.distortion + change[K1:ASPECT])
        fx, fy = _floats(np.multiply(self.lens.focal_px, np.exp(change[FOCAL] + np.array([0, change[ASPECT]]))))
        cx, cy = _floats(self.lens.centre_px + change[CENTRE_X:K1] * self.image_size_px[0])
        return replace(
            self,
            lens=Lens((fx, fy), (cx, cy), (k1, k2, p1, p2, k3)),
            rotation=_floats(self.rotation + change[ROTATION]),
            translation_in=_floats(self.translation_in + change[TRANSLATION]),
        )

    def slopes(self, points_in: ArrayLike, height_in: ArrayLike = 0.0) -> tuple[Floats, Floats]:
        """How each point's pixel changes with the parameters (N, 2, 15) and with its place on the table (N, 2, 2)."""
        points = as_points(points_in)
        if not len(points):
            return np.zeros((0, 2, PARAMETERS)), np.zeros((0, 2, 2))
        world = np.column_stack([points, -np.broadcast_to(np.asarray(height_in, float), len(points))])
        pose = np.array(self.rotation), np.array(self.translation_in)
        by_opencv = cv2.projectPoints(world, *pose, self.lens.matrix, np.array(self.lens.distortion))[1]
        slope = np.asarray(by_opencv, dtype=np.float64).reshape(len(points), 2, -1)
        focal = slope[..., 6:8] @ np.array(self.lens.focal_px)[:, None]
        aspect = slope[..., 7:8] * self.lens.focal_px[1]
        by_parameter = [slope[..., POSE], focal, slope[..., 8:10] * self.image_size_px[0], slope[..., 10:15], aspect]
        return np.concatenate(by_parameter, axis=2), slope[..., TRANSLATION] @ self.rotation_matrix[:, :2]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": stored.FORMAT,
            "version": stored.VERSION,
            "camera_id": self.camera_id,
            "image_size_px": list(self.image_size_px),
            "table_in": list(self.table_in),
            "focal_px": list(self.lens.focal_px),
            "centre_px": list(self.lens.centre_px),
            "distortion": list(self.lens.distortion),
            "rotation": list(self.rotation),
            "translation_in": list(self.translation_in),
            "fit_error_px": self.fit_error_px,
            "warp": self.warp,
            "warnings": [str(warning) for warning in self.warnings],
            "warning_messages": [stored.message_json(w) for w in self.warnings if isinstance(w, Message)],
            "covariance": self.covariance.tolist(),
        }

    @classmethod
    def from_json(cls, document: Mapping[str, Any] | str | bytes) -> "Calibration":
        return cls(**stored.fields_from(document))

    def save(self, path: str | PathLike[str]) -> None:
        stored.write(path, self.to_json())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Calibration":
        return cls(**stored.read(path))

    def _project(self, x: Floats, y: Floats, height: Floats) -> tuple[Floats, Floats]:
        right, down, ahead = (
            row[0] * x + row[1] * y + (shift - row[2] * height)
            for row, shift in zip(self.rotation_matrix, self.translation_in, strict=True)
        )
        ahead = np.maximum(ahead, _NEAREST_IN)
        return self.lens.pixels_from_rays(right / ahead, down / ahead)

    def _locate(self, u: Floats, v: Floats, height: Floats) -> tuple[Floats, Floats]:
        right, down = self.lens.rays_from_pixels(u, v)
        dx, dy, fall = (row[0] * right + row[1] * down + row[2] for row in self.rotation_matrix.T)
        x, y, z = self.camera_position_in
        reach = (z - height) / np.where((fall > 1e-9) & (height < z), fall, np.nan)
        return x + dx * reach, y + dy * reach

    def _drift(self, points_in: ArrayLike, height_in: ArrayLike) -> Floats:
        """How each located point moves with the parameters, (N, 2, 15)."""
        by_parameter, by_place = self.slopes(points_in, height_in)
        return np.asarray(-np.linalg.solve(by_place, by_parameter), dtype=np.float64)

    def _spread(self, drift: Floats, axes: int) -> Floats:
        variance = ((drift @ self.covariance) * drift).sum(axis=(1, 2)) / axes
        return np.asarray(np.sqrt(np.maximum(variance, 0)))


def _floats(values: ArrayLike) -> tuple[float, ...]:
    return tuple(np.asarray(values, float).ravel().tolist())


def _in_blocks(
    convert: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]], points: ArrayLike, height_in: ArrayLike
) -> Floats:
    given, heights = as_points(points), np.asarray(height_in, dtype=np.float64)
    result = np.empty_like(given)
    for start in range(0, len(given), _BLOCK):
        block = slice(start, start + _BLOCK)
        height = heights[block] if heights.size > 1 else heights
        result[block, 0], result[block, 1] = convert(given[block, 0], given[block, 1], height)
    return result
