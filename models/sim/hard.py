"""A square of table with what real games add to a crowded one: ranks, melees, models under cover, and decoys."""

import numpy as np

from models.bases import MM_PER_IN
from models.sim import clutter, decoys
from models.sim import paint as p
from models.sim.basing import HardBuild, drab_scheme, hard_miniature
from models.sim.crowded import SIDE_IN, add_arm
from models.sim.figures import random_scheme
from models.sim.kit import Kit, turn
from models.sim.miniatures import Build
from models.sim.ornaments import any_ornament
from models.sim.paint import Rng
from models.sim.scene import SimScene, Standing
from models.sim.scenery import any_scenery
from models.sim.shapes import Array

_PLATE_IN = 0.1
_TOUCHING_IN = 0.015


def _stand(scene: SimScene, build: HardBuild, at_in: Array, angle_rad: float, level_in: float | None = None) -> bool:
    size_in = build.size_mm[0] / MM_PER_IN, build.size_mm[1] / MM_PER_IN
    model = Standing(Kit(), "rectangle" if build.rectangular else "figure", size_in, np.append(at_in, 0), angle_rad)
    if not scene.has_room_for(model, level_in):
        return False
    model.kit = hard_miniature(scene.rng, build)
    scene.standing.append(model)
    return True


def _stand_anywhere(scene: SimScene, build: HardBuild) -> bool:
    return any(_stand(scene, build, scene.anywhere(1.5), scene.rng.uniform(0, 7)) for _ in range(12))


def _add_trays(scene: SimScene) -> None:
    """They go down first, while there is room. Some have charged, and meet the one before squarely."""
    rng, last = scene.rng, None
    for _ in range(rng.integers(1, 6)):
        build = HardBuild.random(rng, "tray")
        if last and rng.random() < 0.4:
            apart_in = (last.size_in[1] + build.size_mm[1] / MM_PER_IN) / 2 + _TOUCHING_IN + rng.exponential(0.15)
            at_in = last.at_in[:2] + turn(last.angle_rad)[:2, :2] @ (rng.normal(0, 1.2), apart_in)
            placed = _stand(scene, build, at_in, last.angle_rad + np.pi)
        else:
            placed = _stand_anywhere(scene, build)
        last = scene.standing[-1] if placed else last


def _add_ranks(scene: SimScene, build: HardBuild, near_in: Array) -> None:
    """Rows in base contact. Squares that touch would be a regiment, which is one piece, so those stand apart."""
    rng = scene.rng
    angle_rad, gap_in = rng.uniform(0, 7), _TOUCHING_IN + rng.exponential(0.08) + 0.4 * build.rectangular
    for place in np.ndindex(*rng.integers((1, 2), (4, 5))):
        offset = rng.normal(np.multiply(place, np.divide(build.size_mm, MM_PER_IN) + gap_in), gap_in / 4)
        _stand(scene, build, near_in + turn(angle_rad)[:2, :2] @ offset, angle_rad + rng.normal(0, gap_in / 2))


def _add_melee(scene: SimScene, build: HardBuild, count: int) -> None:
    """Each model walks in until it touches one of the last to be placed."""
    rng, foes = scene.rng, scene.standing[-4:]
    for _ in range(count):
        foe, out, angle_rad = foes[rng.integers(len(foes))], turn(rng.uniform(0, 7))[:2, 0], rng.uniform(0, 7)
        least_in = (foe.size_in[1] + build.size_mm[1] / MM_PER_IN) / 2 + _TOUCHING_IN
        any(_stand(scene, build, foe.at_in[:2] + out * (least_in + more), angle_rad) for more in (0, 0.2, 0.5, 0.9))


def _add_under_cover(scene: SimScene, build: HardBuild) -> None:
    """Along the edge of a floor, or among trees."""
    rng, covers = scene.rng, [piece for piece in scene.pieces if piece.floors or (piece.kind == "wood" and piece.plate)]
    for piece in covers[:2]:
        middle = piece.footprint_in.mean(0)
        spots = piece.floors[0][1][3:-2] if piece.floors else middle + (piece.footprint_in - middle) * 0.6
        for at_in in rng.normal(spots[rng.integers(len(spots), size=3)], 0.25):
            _stand(scene, build, at_in, rng.uniform(0, 7), _PLATE_IN * piece.plate)


def _add_hard_unit(scene: SimScene) -> None:
    rng, build = scene.rng, HardBuild.random(scene.rng)
    draw, small = rng.random(), build.size_mm[1] < 45
    if draw < 0.3 and scene.standing:
        _add_melee(scene, build, int(rng.integers(2, 8)) if small else 1)
    elif small and draw < 0.42:
        _add_under_cover(scene, build)
    elif small and draw < 0.75:
        _add_ranks(scene, build, scene.anywhere(2))
    else:
        _stand_anywhere(scene, build)


def _add_decoys(scene: SimScene) -> list[Array]:
    rng, places_in = scene.rng, []
    for _ in range(rng.integers(1, 4)):
        places_in.append(scene.anywhere(1))
        scene.add_clutter(decoys.token_pile(rng), places_in[-1], 0.9)
    for _ in range(rng.integers(2, 5)):
        places_in.append(scene.anywhere(1))
        colour, half_in = p.hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.04, 0.2)), rng.uniform(0.24, 0.36)
        for at_in in rng.normal(places_in[-1], rng.uniform(0.4, 1.5), (rng.choice([1, 3, 9]), 2)):
            scene.add_clutter(clutter.die(rng, colour, half_in), at_in, half_in * 1.15)
    return places_in


def hard_scene(rng: Rng) -> tuple[SimScene, list[Array]]:
    """The scene, and where its decoys are."""
    scene = SimScene(rng, (SIDE_IN, SIDE_IN))
    for _ in range(rng.integers(2, 7)):
        scene.add_scenery(any_ornament(rng) if rng.random() < 0.3 else any_scenery(rng))
    for _ in range(rng.integers(2, 6)):
        scene.add_scenery(decoys.based_tree(rng) if rng.random() < 0.55 else decoys.ruin_corner(rng))
    decoys_in = [piece.footprint_in.mean(0) for piece in scene.pieces]
    for _ in range(rng.integers(1, 4)):
        colour = (0.9, 0.9, 0.88) if rng.random() < 0.35 else p.any_colour(rng)
        scene.add_disc(rng.choice([0.787, 0.787, rng.uniform(0.6, 1)]), colour, scene.anywhere(), marker=True)
    for make, radius_in in ((clutter.tape_measure, 1.3), (clutter.drink, 1.5), (clutter.card, 1.5)):
        if rng.random() < 0.4:
            scene.add_clutter(make(rng), scene.anywhere(), radius_in)
    _add_trays(scene)
    for _ in range(rng.integers(18, 26)):
        if rng.random() < 0.55:
            _add_hard_unit(scene)
            continue
        build = Build.random(rng, random_scheme(rng) if rng.random() < 0.7 else drab_scheme(rng))
        count = int(rng.choice([1, 2, 4, 6, 10])) if build.size_mm[0] < 45 else 1
        scene.add_unit(build, count, scene.anywhere(), rng.choice([0.02, 0.15, 0.6]), lying=0.03)
    decoys_in += _add_decoys(scene)
    for _ in range(rng.integers(1, 4)):
        scene.throw_dice(scene.anywhere(), rng.choice([2, 5, 9, 20]))
    for _ in range(rng.integers(5, 14)):
        scene.add_disc(rng.uniform(0.35, 0.65), p.any_colour(rng), scene.anywhere(), marker=False)
    if rng.random() < 0.25:
        add_arm(scene)
    return scene, decoys_in
