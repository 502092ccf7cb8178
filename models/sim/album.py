"""A simulated battle as its players photograph it: once at each pause, from their own edge of the table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from models.bases import MM_PER_IN
from models.sim.battle import Battle
from models.sim.camera import hand_held_camera
from models.sim.footage import Footage
from models.sim.script import Pause
from models.sim.shapes import Array


class Album:
    """`camera` took the set-up pictures."""

    def __init__(self, battle: Battle, size_px: tuple[int, int] = (2048, 1536)) -> None:
        self.battle, self.size_px, self._rng = battle, size_px, np.random.default_rng([battle.seed, 2])
        self._footage = footage = Footage(battle, size_px, faults=False)
        self.camera = hand_held_camera(self._rng, battle.table_in, size_px, "b")
        footage.move_to(self.camera)
        self.empty, self.terrain = footage.empty_picture(), footage.terrain_picture()

    def photographs(self) -> Iterator[tuple[Array, Pause]]:
        """Each with its pause, which says how much of each model that photograph shows."""
        field = self.battle.field
        for pause in self.battle.pauses:
            camera = hand_held_camera(self._rng, self.battle.table_in, self.size_px, pause.side or "b")
            self._footage.move_to(camera)
            field.look_from(camera.position_in)
            models = []
            for model in pause.models:
                at_in = np.array([[model["x"], model["y"], model["z"]]])
                radius_in = float(np.mean(model["base_mm"])) / MM_PER_IN / 2
                models.append(model | {"visible": float(field.visible(at_in, radius_in)[0])})
            yield self._footage.frame(pause.from_s + 1), replace(pause, models=models)
