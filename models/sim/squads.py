"""Squads in one livery, in which each individual stands several times: for learning to tell them apart."""

import numpy as np

from models.bases import MM_PER_IN
from models.sim import figures
from models.sim import paint as p
from models.sim.basing import drab_scheme
from models.sim.figures import Scheme
from models.sim.kit import Kit, turn
from models.sim.miniatures import Build, miniature
from models.sim.paint import Rng
from models.sim.scene import SimScene, Standing
from models.sim.scenery import any_scenery
from models.sim.shapes import BALL, BLOCK, BOX, CONE, ROBE

SIDE_IN = 16
_INDIVIDUALS, _COPIES = 10, 3  # of an army, and of an individual
_BASES_MM = (25.0, 25.0, 28.5, 32.0, 32.0, 32.0, 40.0, 40.0, 50.0)


def _distinction(rng: Rng, scheme: Scheme) -> Kit:
    """What marks out a sergeant or a specialist, at the size that suits a 32 mm base."""
    kit, side = Kit(), rng.choice([-1, 1])
    paint = scheme.any(rng) if rng.random() < 0.55 else p.plain(p.any_colour(rng), rng.uniform(0.1, 0.6))
    hand = rng.normal((0.25, 0.3 * side, 0.9), 0.08)
    match rng.integers(7):
        case 0 | 1:  # a bare head, or a helmet of rank
            kit.add(BALL, rng.uniform(0.1, 0.15), rng.normal((0.06, 0, 1.38), 0.04), paint)
        case 2:  # a staff, a hammer or a banner
            tip = hand + rng.normal((0, 0, 0.75), 0.2)
            kit.limb(hand, tip, 0.025, scheme.metal)
            kit.add((BALL, BOX, CONE)[rng.integers(3)], rng.uniform(0.04, 0.2, 3), tip, paint, turn(rng.uniform(0, 7)))
        case 3:  # a heavy weapon
            kit.limb(hand, hand + rng.normal((0.45, 0, 0.1), 0.25), rng.uniform(0.04, 0.11), paint, BOX)
        case 4:  # a cloak
            kit.limb(rng.normal((-0.4, 0, 0.3), 0.08), (-0.1, 0, 1.2), rng.uniform(0.2, 0.4), paint, ROBE, 0.4)
        case 5:  # a pack or a shoulder plate
            kit.add(BLOCK, rng.uniform(0.06, 0.17, 3), rng.normal((-0.15, 0.15 * side, 1.15), 0.1), paint)
        case _:  # a rock or a tuft
            at = turn(rng.uniform(0, 7)) @ (0.4, 0, 0.17)
            kit.add(BALL, rng.uniform(0.06, 0.16, 3), at, p.plain(p.ground_colour(rng)))
    return kit


def _army(rng: Rng) -> list[Standing]:
    """Its squads are of one sculpt, or of two."""
    scheme = figures.random_scheme(rng) if rng.random() < 0.3 else drab_scheme(rng)
    size_mm, seeds = float(rng.choice(_BASES_MM)), rng.integers(1 << 30, size=rng.choice([1, 1, 2])).tolist()
    size_in, distinctions = size_mm / MM_PER_IN, rng.uniform(0.1, 1.5)
    army = []
    for number in range(_INDIVIDUALS):
        kit = miniature(rng, Build(scheme, (size_mm, size_mm), "figure", seeds[number % len(seeds)]))
        for _ in range(rng.poisson(distinctions)):
            kit.attach(_distinction(rng, scheme), pose=np.eye(3) * (size_mm / 32) ** 0.8)
        army.append(Standing(kit, "figure", (size_in, size_in), np.zeros(3), 0))
    return army


def squad_scene(rng: Rng) -> SimScene:
    """Copies of one individual share their `kit`."""
    scene = SimScene(rng, (SIDE_IN, SIDE_IN))
    for _ in range(rng.integers(3)):
        scene.add_scenery(any_scenery(rng))
    scene.add_disc(0.787, p.any_colour(rng), scene.anywhere(), marker=True)
    for army in (_army(rng), _army(rng)):
        gap_in, first = rng.choice([0.1, 0.4, 1.0]), len(scene.standing)
        for index in rng.permutation(_INDIVIDUALS * _COPIES):
            model, placed = army[index % _INDIVIDUALS], scene.standing[first:]
            for _ in range(12):
                at_in = scene.anywhere(1)
                if placed and rng.random() < 0.7:
                    step_in = turn(rng.uniform(0, 7))[:2, 0] * (model.size_in[0] + rng.exponential(gap_in))
                    at_in = placed[rng.integers(len(placed))].at_in[:2] + step_in
                copy = Standing(model.kit, model.kind, model.size_in, np.append(at_in, 0), rng.uniform(0, 7))
                if scene.has_room_for(copy):
                    scene.standing.append(copy)
                    break
    return scene
