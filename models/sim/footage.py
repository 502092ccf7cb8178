"""A simulated battle as a webcam films it, with what a webcam does wrong."""

import math
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from models.sim import clutter
from models.sim import paint as p
from models.sim.battle import Battle
from models.sim.camera import SimCamera, overhead_camera
from models.sim.figures import Scheme, painted_scheme
from models.sim.kit import Kit, Mesh, turn
from models.sim.miniatures import Build, miniature
from models.sim.players import Player
from models.sim.script import Place
from models.sim.shapes import Array
from models.sim.stage import Stage
from models.sim.table import mat_film, set_up_mesh
from models.sim.truth import CORNERS, EDGE_POINTS

_HUNT_S, _LEAN_S = 1.0, 3.5
_HUNT_SIGMA_PX = 3.0  # at 1080p
_DIMMED = 0.8  # the light that is left at the end of the game


class _Cue(NamedTuple):
    t_s: float
    name: str
    at_in: Place | None  # None takes the thing off the table
    heading_rad: float = 0.0


def _posed(kit: Kit, at_in: Place, heading_rad: float) -> Mesh:
    posed = Kit()
    posed.attach(kit, at_in, turn(heading_rad))
    return posed.mesh()


class Footage:
    """With `faults`, players lean in, the lens hunts for focus and the light dims. `colours` is each army's paint."""

    def __init__(
        self,
        battle: Battle,
        size_px: tuple[int, int] = (1920, 1080),
        faults: bool = True,
        colours: tuple[p.Colour, p.Colour] | None = None,
    ) -> None:
        self.battle, self.size_px, self.table_in, self._faults = battle, size_px, battle.table_in, faults
        self.camera = overhead_camera(battle.table_in, size_px, battle.tilt_deg, wide_angle=False)
        self.camera_height_in = self.camera.position_in[2]
        self.corners_px = self.camera.pixels(CORNERS * self.table_in)
        self.edge_points_px = self.camera.pixels(EDGE_POINTS * self.table_in)
        self._rng = rng = np.random.default_rng([battle.seed, 1])
        self._film = film = mat_film(rng, self.camera, battle.table_in)
        self.move_to(self.camera)
        self._noise = rng.integers(0, 5, (size_px[1] + 64, size_px[0], 3), np.uint8)
        self._kits = self._paint_armies(film.ground, colours) | self._make_dice()
        self._players = {side: Player(rng, self.camera) for side in "ab"}
        self._hunts_s, self._leans = self._times_s(_HUNT_S), self._times_s(_LEAN_S)
        self._cues = self._list_cues()

    def move_to(self, camera: SimCamera) -> None:
        """Take the pictures that follow from somewhere else."""
        self.camera, self._next_cue, film = camera, 0, self._film.seen_from(camera.position_in)
        self._stage = Stage(film, film.maps(camera.plane_in(self.size_px)), set_up_mesh(self.battle.field.scene))

    def _paint_armies(self, ground: Array, colours: tuple[p.Colour, p.Colour] | None) -> dict[str, Kit]:
        rng, hue = self._rng, self._rng.random()
        height, width = ground.shape[:2]
        blue, green, red = ground[height // 3 : -height // 3, width // 3 : -width // 3].mean((0, 1)) / 255
        schemes: dict[str, Scheme] = {}
        for index, side in enumerate("ab"):
            colour = p.hsv(hue + index * rng.uniform(0.2, 0.5), rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.85))
            if side in self.battle.dull_sides:
                colour = p.shade((blue, green, red), rng.uniform(0.8, 1.25))
            schemes[side] = painted_scheme(rng, colours[index] if colours else colour)
        kits: dict[str, Kit] = {}
        for unit in self.battle.units:
            size_mm = unit.sheet.base_mm[0], unit.sheet.base_mm[-1]
            # Units on one base size are built alike, as well as painted alike.
            seed = int(np.random.default_rng([self.battle.seed, ord(unit.side), int(size_mm[0])]).integers(1 << 30))
            build = Build(schemes[unit.side], size_mm, "figure", seed)
            kits |= {model_id: miniature(rng, build) for model_id in unit.model_ids}
        return kits

    def _make_dice(self) -> dict[str, Kit]:
        rng, colour = self._rng, p.any_colour(self._rng)
        most = max((len(throw.dice_in) for throw in self.battle.throws), default=0)
        kits = {f"die {number}": clutter.die(rng, colour, 0.3) for number in range(most)}
        for number, thing in enumerate(self.battle.litter):
            kit = clutter.disc(rng, 0.5, p.any_colour(rng)) if thing.kind == "token" else clutter.card(rng)
            scale = min(1, thing.radius_in / np.linalg.norm(kit.mesh().corners, axis=2).max())
            kits[f"litter {number}"] = fitted = Kit()
            fitted.attach(kit, pose=np.eye(3) * scale)
        return kits

    def _list_cues(self) -> list[_Cue]:
        battle, rng = self.battle, self._rng
        cues = [_Cue(-math.inf, f"litter {n}", thing.at_in, rng.uniform(0, 7)) for n, thing in enumerate(battle.litter)]
        for model in battle.pauses[0].models:
            at_in = model["x"], model["y"], model["z"]
            cues.append(_Cue(-math.inf, model["id"], at_in, battle.headings_rad[model["id"]]))
        for handling in battle.handlings:
            if handling.lifted_s is not None:
                cues.append(_Cue(handling.lifted_s, handling.model_id, None))
            if handling.placed_s is not None:
                cues.append(_Cue(handling.placed_s, handling.model_id, handling.to_in, handling.heading_rad))
        for throw in battle.throws:
            for number, at_in in enumerate(throw.dice_in):
                cues.append(_Cue(throw.thrown_s, f"die {number}", at_in, rng.uniform(0, 7)))
                cues.append(_Cue(throw.gathered_s, f"die {number}", None))
        return sorted(cues, key=lambda cue: cue.t_s)

    def _times_s(self, lasting_s: float) -> list[tuple[float, float]]:
        """A start and a draw from 0 to 1, for something that happens in about half of the phases."""
        pauses, rng = self.battle.pauses, self._rng
        phases = [(before.to_s, after.from_s - lasting_s) for before, after in pairwise(pauses)]
        chosen = [(start, end) for start, end in phases if self._faults and end > start and rng.random() < 0.5]
        return [(rng.uniform(start, end), rng.random()) for start, end in chosen]

    def _exposed(self, frame: Array, light: float = 1.0) -> Array:
        row = self._rng.integers(64)
        return cv2.addWeighted(frame, light, self._noise[row : row + len(frame)], 1, -2)

    def empty_picture(self) -> Array:
        return self._exposed(self._stage.empty_frame())

    def terrain_picture(self) -> Array:
        return self._exposed(self._stage.set_up_frame())

    def frame(self, t_s: float) -> Array:
        """Going forward is cheap. Going back draws the whole table again."""
        if self._next_cue and t_s < self._cues[self._next_cue - 1].t_s:
            self._stage.clear()
            self._next_cue = 0
        due: dict[str, _Cue] = {}
        while self._next_cue < len(self._cues) and (cue := self._cues[self._next_cue]).t_s <= t_s:
            due[cue.name] = cue
            self._next_cue += 1
        for cue in due.values():
            self._stage.set(cue.name, _posed(self._kits[cue.name], cue.at_in, cue.heading_rad) if cue.at_in else None)
        light = 1 - (1 - _DIMMED) * min(1, t_s / self.battle.duration_s) if self._faults else 1
        return self._exposed(self._out_of_focus(self._with_players(self._stage.frame(), t_s), t_s), light)

    def _with_players(self, frame: Array, t_s: float) -> Array:
        width, depth = self.table_in
        if arm := self.battle.arm_at(t_s):
            frame = self._players["a" if arm.shoulder_in[1] < 0 else "b"].with_arm(frame, arm)
        for start_s, draw in self._leans:
            if 0 < (share := (t_s - start_s) / _LEAN_S) < 1:
                side, x_in = "ab"[draw < 0.5], width * (0.15 + 0.7 * (2 * draw % 1))
                over_in = 24 * min(1, 4 * share, 4 * (1 - share)) - 12
                ends_in = (-30, over_in) if side == "a" else (depth + 30, depth - over_in)
                frame = self._players[side].with_body(frame, (x_in, ends_in[0]), (x_in, ends_in[1]))
        return frame

    def _out_of_focus(self, frame: Array, t_s: float) -> Array:
        for start_s, _ in self._hunts_s:
            if 0 < (share := (t_s - start_s) / _HUNT_S) < 1:
                sigma_px = _HUNT_SIGMA_PX * math.sin(math.pi * share) * self.size_px[1] / 1080
                return cv2.GaussianBlur(frame, (0, 0), sigma_px + 0.1)
        return frame
