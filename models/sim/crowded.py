"""A square of table with everything on it that makes detection hard, for training and for evaluation."""

from dataclasses import dataclass

import numpy as np

from models.sim import clutter
from models.sim import paint as p
from models.sim.figures import random_scheme
from models.sim.kit import Kit, Mesh, turn
from models.sim.miniatures import Build
from models.sim.ornaments import any_ornament
from models.sim.paint import Rng
from models.sim.render import Layer, Lighting, Window, on_plane, render
from models.sim.scene import SimScene, Standing
from models.sim.scenery import any_scenery
from models.sim.shapes import Array

SIDE_IN = 24
ARM = 30000  # the owner of an arm's pixels


def add_arm(scene: SimScene) -> None:
    """Reaching over the square from any side."""
    rng = scene.rng
    pose = turn(rng.uniform(0, 7))
    scene.clutter.attach(clutter.arm(rng), np.array([12, 12, 0]) + pose[:, 0] * rng.uniform(-2, 7), pose, ARM)


def crowded_scene(rng: Rng) -> SimScene:
    scene = SimScene(rng, (SIDE_IN, SIDE_IN))
    for _ in range(rng.integers(3, 11)):
        scene.add_scenery(any_ornament(rng) if rng.random() < 0.3 else any_scenery(rng))
    for _ in range(rng.integers(1, 5)):
        colour = (0.9, 0.9, 0.88) if rng.random() < 0.35 else p.any_colour(rng)
        scene.add_disc(rng.choice([0.787, 0.787, rng.uniform(0.6, 1)]), colour, scene.anywhere(), marker=True)
    for make, radius_in, odds in (
        (clutter.tape_measure, 1.3, 0.4),
        (clutter.drink, 1.5, 0.3),
        (clutter.card, 1.5, 0.9),
    ):
        if rng.random() < odds:
            scene.add_clutter(make(rng), scene.anywhere(), radius_in)
    for unit in range(rng.integers(16, 26)):
        build = Build.random(rng, random_scheme(rng))
        count = rng.choice([1, 2, 4, 6, 10]) if build.size_mm[0] < 45 else rng.integers(1, 3) if unit % 3 == 0 else 1
        near = scene.anywhere()
        if scene.standing and rng.random() < 0.25:
            near = scene.standing[-1].at_in[:2]
        elif rng.random() < 0.2:
            near = scene.pieces[rng.integers(len(scene.pieces))].footprint_in.mean(0)
        scene.add_unit(build, int(count), near, rng.choice([0.02, 0.15, 0.6]), lying=0.03)
    for _ in range(rng.integers(3, 7)):
        scene.throw_dice(scene.anywhere(), rng.choice([2, 5, 9, 30]))
    for _ in range(rng.integers(8, 22)):
        scene.add_disc(rng.uniform(0.35, 0.65), p.any_colour(rng), scene.anywhere(), marker=False)
    if rng.random() < 0.3:
        add_arm(scene)
    return scene


@dataclass(frozen=True)
class Shown:
    game: Layer
    terrain: Layer  # with the objective markers
    things: list[tuple[Standing, float]]  # each miniature and disc, and the share of it that can be seen


def render_scene(scene: SimScene, camera_in: tuple[float, float, float], lighting: Lighting, window: Window) -> Shown:
    things = scene.markers + scene.standing
    markers, others = Kit(), Kit()
    for owner, thing in enumerate(things, 1):
        thing.attach_to(markers if owner <= len(scene.markers) else others, owner)
    set_up = Mesh.join([scene.scenery.mesh(), markers.mesh()])
    in_play = Mesh.join([set_up, scene.clutter.mesh(), others.mesh()])
    game, terrain = (render(mesh, camera_in, lighting, window) for mesh in (in_play, set_up))

    def showing(points_in: Array, owner: int) -> float:
        pixels = np.rint(window.pixels(*on_plane(points_in, camera_in).T)).astype(int).T
        column, row = pixels.clip(0, np.subtract(window.size_px, 1)).T
        return float((game.owner[row, column] == owner).mean())

    def visible(thing: Standing, owner: int) -> float:
        outline = thing.outline_in()
        rim = np.column_stack([outline, np.full(len(outline), thing.at_in[2] + 0.05)])
        base = np.vstack([thing.at_in + (rim - thing.at_in) * share for share in (0.5, 0.85)])
        return (showing(base, owner) + showing(in_play.corners[in_play.owner == owner][::7].mean(1), owner)) / 2

    return Shown(game, terrain, [(thing, visible(thing, owner)) for owner, thing in enumerate(things, 1)])
