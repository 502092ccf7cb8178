"""A whole simulated table under a simulated webcam, with the truth about it, for the demo, tests and benchmarks."""

import math
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from models.bases import MM_PER_IN
from models.sim import clutter, scenery
from models.sim import paint as p
from models.sim.camera import SimCamera, overhead_camera
from models.sim.figures import painted_scheme
from models.sim.film import Film
from models.sim.kit import Kit, Mesh, turn
from models.sim.mats import printed_mat
from models.sim.miniatures import Build
from models.sim.render import Lamp, Layer, Lighting, Window
from models.sim.scene import SimScene, Standing
from models.sim.shapes import Array
from models.sim.truth import CORNERS, EDGE_POINTS, layout_state, model_state

_BORDER_IN = 6
_LIGHTING = Lighting((Lamp((-0.35, -0.25), 0.4, 0.12), Lamp((0.4, -0.1), 0.2, 0.2)))
_ARMIES = {"a": (p.hsv(0.6, 0.8, 0.75), 32.0), "b": (p.hsv(0.02, 0.85, 0.8), 25.0)}
_PIECES = (scenery.ruin, scenery.wood, scenery.container, scenery.hill, scenery.barricade, scenery.crater)
_OBJECTIVES = ((0.5, 0.5), (0.22, 0.42), (0.78, 0.58))
_UNIT_SIZE = 5
# Training wants every colour; a table that people look at wants earthy ones.
_MUTED = (0.35 * np.eye(3) + 0.65 / 3) * np.array([[0.86], [0.98], [1.06]])


def _mesh_of(thing: Standing) -> Mesh:
    kit = Kit()
    thing.attach_to(kit, 0)
    return kit.mesh()


def mat_film(rng: p.Rng, camera: SimCamera, table_in: tuple[float, float]) -> Film:
    """A printed mat on a wooden table, drawn a little finer than the camera sees it."""
    scale = min(48, round(1.1 * camera.matrix[0, 0] / camera.position_in[2]))
    width, depth = (round(side * scale) for side in table_in)
    border = _BORDER_IN * scale
    window = Window((-_BORDER_IN, -_BORDER_IN), (width + 2 * border, depth + 2 * border), scale)
    grain = cv2.resize(p.clouds(rng, (60, window.size_px[1]), 20), window.size_px)
    ground = cv2.merge([cv2.convertScaleAbs(1 + 0.05 * grain, alpha=level) for level in (52, 78, 110)])
    mat = printed_mat(rng, (width, depth), scale, busy=False)
    ground[border:-border, border:-border] = cv2.transform(mat, 0.85 * _MUTED)
    return Film(window, ground, camera.position_in, _LIGHTING)


def set_up_mesh(scene: SimScene) -> Mesh:
    """The terrain and the objective markers."""
    pieces = scene.scenery.mesh()
    pieces.paint[:, :6] = (pieces.paint[:, :6].reshape(-1, 3) @ _MUTED.T).reshape(-1, 6)
    return Mesh.join([pieces, *map(_mesh_of, scene.markers)])


class SimTable:
    """Side `a` starts on the mat along y = 0, and side `b` opposite. The same seed gives the same table."""

    def __init__(
        self,
        seed: int,
        table_in: tuple[float, float] = (44, 30),
        size_px: tuple[int, int] = (1920, 1080),
        per_side: int = 8,
        wide_angle: bool = False,
        tilt_deg: float = 8,
    ) -> None:
        self.table_in, self.size_px, self.light = table_in, size_px, 1.0
        self.camera = overhead_camera(table_in, size_px, tilt_deg, wide_angle)
        self.camera_height_in = self.camera.position_in[2]
        self._rng = np.random.default_rng(seed)
        self._film = mat_film(self._rng, self.camera, table_in)
        self.scene = SimScene(self._rng, table_in)
        self._lay_terrain()
        self.miniatures: dict[str, Standing] = {}
        self._units: dict[str, str] = {}
        self._deploy(per_side)
        self._meshes = {name: _mesh_of(model) for name, model in self.miniatures.items()}
        self._changed: list[Mesh] = []
        self._plane: Array | None = None
        self._frame: Array | None = None
        self._maps = self._film.maps(self.camera.plane_in(size_px))
        self._noise = self._rng.integers(0, 5, (size_px[1] + 64, size_px[0], 3), np.uint8)

    def _lay_terrain(self) -> None:
        scene, size = self.scene, np.array(self.table_in)
        for share in _OBJECTIVES:
            scene.add_disc(20 / MM_PER_IN, (0.9, 0.9, 0.88), size * share, marker=True)
        for index in range(round(size.prod() / 200)):
            piece = _PIECES[index % len(_PIECES)](self._rng)
            radius = float(np.linalg.norm(piece.footprint_in, axis=1).max())
            for _ in range(40):
                at = scene.anywhere(min(radius + 0.3, size.min() / 2))
                clear = all(math.dist(at, marker.at_in[:2]) > radius + 1.5 for marker in scene.markers)
                if clear and scene.add_scenery(piece, at=at, gap_in=1.5):
                    break
        scene.keep_off_scenery()
        self.set_up = set_up_mesh(scene)

    def _deploy(self, per_side: int) -> None:
        deep = min(0.45, max(0.2, per_side * 8 / math.prod(self.table_in)))
        for side, (colour, base_mm) in _ARMIES.items():
            scheme, count, units = painted_scheme(self._rng, colour), 0, 0
            for _ in range(10 * per_side):
                if count == per_side:
                    break
                across, down = self._rng.uniform((0.08, 0.06), (0.92, deep))
                near = np.array([across, down if side == "a" else 1 - down]) * self.table_in
                size_mm = 40.0 if units % 3 == 1 else base_mm
                build = Build(scheme, (size_mm, size_mm), "figure", int(self._rng.integers(1 << 30)))
                unit = self.scene.add_unit(build, min(_UNIT_SIZE, per_side - count), near, 0.7)
                units += bool(unit)
                for model in unit:
                    count += 1
                    self.miniatures[f"{side}{count}"], self._units[f"{side}{count}"] = model, f"{side}-u{units}"

    @property
    def corners_px(self) -> Array:
        return self.camera.pixels(CORNERS * self.table_in)

    @property
    def edge_points_px(self) -> Array:
        return self.camera.pixels(EDGE_POINTS * self.table_in)

    def _replace(self, name: str, mesh: Mesh | None) -> None:
        self._changed += filter(None, (self._meshes.pop(name, None), mesh))
        if mesh:
            self._meshes[name] = mesh

    def move(self, model_id: str, x_in: float, y_in: float, z_in: float = 0) -> None:
        """Also puts back a model that was removed."""
        self.miniatures[model_id].at_in = np.array([x_in, y_in, z_in], float)
        self._replace(model_id, _mesh_of(self.miniatures[model_id]))

    def remove(self, model_id: str) -> None:
        self._replace(model_id, None)

    def rearrange(self, set_up: Mesh) -> None:
        """Put other terrain and markers on the mat. `scene` and `truth` do not follow."""
        self.set_up, self._plane = set_up, None

    def throw_dice(self, x_in: float, y_in: float, count: int = 5) -> None:
        """The dice thrown before are picked up."""
        dice = Kit()
        for index in range(count):
            at = turn(index * 2.4)[:, 0] * 0.8 * math.sqrt(index) + (x_in, y_in, 0)
            dice.attach(clutter.die(self._rng, (0.85, 0.9, 0.9), 0.3), at, turn(self._rng.uniform(0, 7)))
        self._replace("dice", dice.mesh() if count else None)

    def bump(self, pan_deg: float = 0.8, tilt_deg: float = -0.5, roll_deg: float = 0.6) -> None:
        self.camera = self.camera.turned(pan_deg, tilt_deg, roll_deg)
        self._maps, self._frame = self._film.maps(self.camera.plane_in(self.size_px)), None

    def _through_lens(self, plane: Array) -> Array:
        return cv2.remap(plane, *self._maps, cv2.INTER_LINEAR, borderValue=(38, 36, 40))

    def _exposed(self, frame: Array) -> Array:
        row = self._rng.integers(64)
        return cv2.addWeighted(frame, self.light, self._noise[row : row + len(frame)], 1, -2)

    def empty_picture(self) -> Array:
        return self._exposed(self._through_lens(self._film.ground))

    def terrain_picture(self) -> Array:
        return self._exposed(self._through_lens(self._film.whole(self.set_up)))

    @cached_property
    def _arm(self) -> tuple[Layer, Array]:
        kit = Kit()
        kit.attach(clutter.arm(np.random.default_rng(3)), (*self.camera.position_in[:2], 0.8), turn(1.3))
        return self._film.sprite(kit.mesh())

    def picture(self, hand_at_in: tuple[float, float] | None = None) -> Array:
        """The camera's frame. A hand reaches in from the far side of y, and its palm covers the given point."""
        if self._plane is None or self._changed:
            everything = Mesh.join([self.set_up, *self._meshes.values()])
            if self._plane is None or len(self._changed) > 16:
                self._plane = self._film.whole(everything)
            else:
                for mesh in self._changed:
                    self._film.retouch(self._plane, everything, mesh)
            self._changed, self._frame = [], None
        if hand_at_in is None:
            if self._frame is None:
                self._frame = self._through_lens(self._plane)
            return self._exposed(self._frame)
        (layer, corner_px), plane = self._arm, self._plane.copy()
        shift_in = np.subtract(hand_at_in, self.camera.position_in[:2]) - (0.6, 2.0)
        self._film.paste(plane, layer, corner_px + np.rint(shift_in * self._film.window.px_per_in).astype(int))
        return self._exposed(self._through_lens(plane))

    def truth(self) -> dict[str, Any]:
        """A table state."""
        models = [
            model_state(model, self.camera) | {"id": name, "side": name[0], "unit": self._units[name]}
            for name, model in self.miniatures.items()
            if name in self._meshes
        ]
        return layout_state(self.scene) | {"models": models}
