"""The figures that stand on bases. Each faces +x with its feet at z 0, at the size that suits a 32 mm base."""

from dataclasses import dataclass

import numpy as np

from models.sim import paint as p
from models.sim.kit import Kit, turn
from models.sim.paint import Paint, Rng
from models.sim.shapes import BALL, BEAD, BLOCK, BOX, CONE, DRUM, ROBE, ROD, Array, Primitive, circle, stack


@dataclass(frozen=True)
class Scheme:
    """How one army is painted."""

    armour: Paint
    cloth: Paint
    trim: Paint
    metal: Paint
    skin: Paint
    base_top: Paint
    base_rim: Paint
    scenic: bool  # rocks and tufts on the base

    def any(self, rng: Rng) -> Paint:
        return (self.armour, self.armour, self.cloth, self.trim, self.metal, self.skin)[rng.integers(6)]


def painted_scheme(rng: Rng, main: p.Colour | None = None) -> Scheme:
    depth, dull = rng.uniform(0.0, 0.8), rng.choice([1, 1, 0.75, 0.55])
    surfaces = (p.GRAIN, p.BLOTCH, p.CELLS, p.PANELS, p.PANELS, p.STRIPES)
    skin = p.hsv(rng.choice([0.06, 0.06, 0.28, rng.random()]), rng.uniform(0.2, 0.6), rng.uniform(0.4, 0.9))
    metal = p.hsv(0.12, rng.choice([0.05, 0.05, 0.6]), rng.uniform(0.2, 0.7))
    others = (p.shade(c, dull) for c in (p.any_colour(rng), p.any_colour(rng), metal, skin))
    armour, cloth, trim, steel, flesh = (
        p.weathered(rng, colour, surfaces, 1.1, depth)._replace(gloss=rng.uniform(0.05, 0.6))
        for colour in (main or p.shade(p.any_colour(rng), dull), *others)
    )
    top = p.weathered(rng, p.ground_colour(rng), (p.GRAIN, p.BLOTCH, p.BLOTCH, p.CELLS), 1.8, 0.7)
    black = p.hsv(0, 0, rng.uniform(0.05, 0.16))
    rim = p.plain((black, black, black, p.ground_colour(rng), p.any_colour(rng), armour.colour)[rng.integers(6)])
    if rng.random() < 0.15:  # the basing runs over the rim
        rim = top
    bare = rng.random() < 0.15
    return Scheme(armour, cloth, trim, steel._replace(gloss=0.7), flesh, p.plain(black) if bare else top, rim, not bare)


def random_scheme(rng: Rng) -> Scheme:
    if rng.random() < 0.62:
        return painted_scheme(rng)
    # Bare plastic or primer: on a black base, or moulded in one piece with it.
    grey = p.hsv(rng.random(), rng.uniform(0, 0.22), rng.uniform(0.3, 0.7))
    colour = (grey, grey, grey, p.hsv(0, 0, rng.uniform(0.08, 0.2)), p.any_colour(rng))[rng.integers(5)]
    coat = p.weathered(rng, colour, (p.BLOTCH, p.CELLS, p.PANELS), 1.2, 0.15)._replace(gloss=rng.uniform(0.05, 0.45))
    base = p.plain(colour if rng.random() < 0.6 else p.hsv(0, 0, rng.uniform(0.06, 0.18)))
    return Scheme(coat, coat, coat, coat, coat, base, base, False)


def _direction(rng: Rng, mean: tuple[float, float, float], spread: float) -> Array:
    vector = rng.normal(mean, spread)
    return np.asarray(vector / np.linalg.norm(vector))


def _jointed(kit: Kit, rng: Rng, start: Array, end: Array, radius: float, paint: Paint, bend: Array) -> None:
    joint = (start + end) / 2 + bend + rng.normal(0, 0.03, 3)
    kit.limb(start, joint, radius, paint)
    kit.limb(joint, end, radius * rng.uniform(0.8, 1.25), paint)
    kit.add(BEAD, radius * 1.15, joint, paint)


def greeble(kit: Kit, rng: Rng, scheme: Scheme, centre: Array, reach: Array, count: int, size: float) -> None:
    """Pouches, spikes, skulls and vents on the surface of an ellipsoid."""
    shapes: tuple[Primitive, ...] = (BOX, BEAD, BEAD, CONE, ROD)
    for _ in range(count):
        at = centre + _direction(rng, (0, 0, 0.5), 1) * reach
        half = size * rng.uniform(0.5, 1.4, 3) * (1, 1, rng.choice([1, 2.2]))
        kit.add(shapes[rng.integers(5)], half, at, scheme.any(rng), turn(*rng.normal(0, 0.8, 3)))


def _weapon(kit: Kit, rng: Rng, scheme: Scheme, hand: Array) -> None:
    kind = rng.choice(["gun", "blade", "pole", "shield", "banner", "none"], p=[0.33, 0.25, 0.13, 0.08, 0.02, 0.19])
    if kind == "gun":
        aim = _direction(rng, (1, -hand[1] * 2, 0.1), 0.35) * rng.uniform(0.25, 0.6)
        kit.limb(hand - aim * 0.3, hand + aim * 0.7, rng.uniform(0.035, 0.07), scheme.any(rng), BOX, 1.6)
        kit.limb(hand, hand + aim * 1.3, rng.uniform(0.02, 0.05), scheme.metal)
    elif kind == "blade":
        tip = hand + _direction(rng, (0.4, hand[1], 0.6), 0.6) * rng.uniform(0.4, 0.85)
        kit.limb(hand, tip, rng.uniform(0.04, 0.08), scheme.metal, CONE if rng.random() < 0.6 else BOX, 0.4)
    elif kind == "shield":
        size = (rng.uniform(0.2, 0.4), rng.uniform(0.17, 0.26), 0.03)
        kit.add(BALL if rng.random() < 0.6 else BLOCK, size, hand, scheme.any(rng), turn(rng.normal(0, 0.7), 1.3))
    elif kind != "none":
        shaft = _direction(rng, (0.2, 0, 1), 0.4 if kind == "pole" else 0.08) * rng.uniform(0.6, 1.2)
        kit.limb(hand - shaft * 0.45, hand + shaft, 0.022, scheme.cloth)
        head = (0.02, 0.25, 0.33) if kind == "banner" else rng.uniform(0.03, 0.14, 3)
        kit.add(BOX if kind == "banner" else CONE, head, hand + shaft, scheme.any(rng), turn(rng.uniform(0, 6)))


def _wings(kit: Kit, rng: Rng, scheme: Scheme, root: Array) -> None:
    span, lift, paint = rng.uniform(0.5, 1.25), rng.uniform(0.1, 1.0), scheme.any(rng)
    for side in (-1, 1):
        for sweep in np.linspace(0.1, 1.2, 5):
            tip = np.array([-np.sin(sweep), side * np.cos(sweep), lift - 0.7 * sweep])
            kit.limb(root, root + span * tip / np.linalg.norm(tip), 0.1, paint, BALL, 0.25)


def humanoid(rng: Rng, scheme: Scheme, build: Rng) -> Kit:
    """`build` draws what a unit has in common, and `rng` each model's pose."""
    kit = Kit()
    bulk, tall, hunch = build.uniform(0.65, 1.75), build.uniform(0.85, 1.15), build.choice([0, 0.03, 0.1, 0.2])
    robed, padded, packed, caped, winged = build.random(5) < (0.22, 0.55, 0.5, 0.25, 0.09)
    legs, arms, head = scheme.any(build), scheme.any(build), scheme.any(build)
    hips = np.array([*rng.normal(0, 0.04, 2), 0.6 * tall])
    chest = hips + np.array([hunch + rng.normal(0, 0.04), rng.normal(0, 0.04), 0.32 * tall - hunch / 2])
    stride, twist = rng.normal(0, 0.15), turn(rng.normal(0, 0.35))
    for side in (-1, 1):
        foot = np.array([side * stride, side * rng.uniform(0.1, 0.3), 0.04])
        _jointed(kit, rng, hips + np.array([0, side * 0.08, 0]), foot, 0.075 * bulk, legs, np.array([0.07, 0, 0]))
        kit.add(BEAD, (0.13, 0.08 * bulk, 0.07), foot + np.array([0.04, 0, 0]), legs, turn(side * 0.4))
        shoulder = chest + twist @ (0, side * (0.1 + 0.11 * bulk), 0.1)
        hand = shoulder + _direction(rng, (0.7, side * 0.25, -0.4), 0.5) * rng.uniform(0.28, 0.5)
        _jointed(kit, rng, shoulder, hand, 0.055 * bulk, arms, np.array([-0.04, side * 0.07, -0.06]))
        kit.add(BEAD, 0.06 * bulk, hand, scheme.skin)
        if padded:
            kit.add(BALL, np.array([0.125, 0.11, 0.1]) * bulk, shoulder, scheme.armour, twist)
            kit.add(BALL, np.array([0.14, 0.12, 0.04]) * bulk, shoulder - (0, 0, 0.02), scheme.trim, twist)
        _weapon(kit, rng, scheme, hand)
    kit.add(BALL, (0.14 * bulk, 0.18 * bulk, 0.24), chest - (0, 0, 0.03), scheme.armour, twist @ turn(0, 2 * hunch))
    kit.add(BALL, (0.11 * bulk, 0.15 * bulk, 0.13), hips, scheme.cloth)
    skull = chest + np.array([0.03 + hunch * 0.7, 0, 0.29 - hunch / 2])
    kit.add(BALL, build.uniform(0.08, 0.125, 3), skull, head)
    greeble(kit, rng, scheme, skull, np.full(3, 0.09), int(build.integers(0, 4)), 0.035)
    if robed:
        kit.limb((*rng.normal(0, 0.05, 2), 0), chest, build.uniform(0.24, 0.42), scheme.cloth, ROBE)
    if packed:
        pack = chest + twist @ (-0.19 * bulk, 0, 0.1)
        kit.add(BLOCK, build.uniform((0.06, 0.1, 0.1), (0.11, 0.19, 0.2)), pack, scheme.any(build), twist)
        greeble(kit, rng, scheme, pack, np.array([0.08, 0.2, 0.16]), 4, 0.05)
    if caped:
        hem = (-rng.uniform(0.25, 0.55), rng.normal(0, 0.15), rng.uniform(0.05, 0.4))
        kit.limb(hem, chest + np.array([-0.1, 0, 0.18]), build.uniform(0.25, 0.42), scheme.cloth, ROBE, 0.4)
    if winged:
        _wings(kit, rng, scheme, chest)
    greeble(kit, rng, scheme, (chest + hips) / 2, np.array([0.16, 0.2, 0.3]) * bulk, int(build.integers(2, 16)), 0.04)
    return kit


def beast(rng: Rng, scheme: Scheme, build: Rng, length: float) -> Kit:
    """A mount, a monster or a walker, `length` times as long as its base is wide."""
    kit = Kit()
    girth, high, pairs = build.uniform(0.13, 0.3), build.uniform(0.3, 0.7), build.integers(1, 4)
    body = BLOCK if build.random() < 0.25 else BALL
    spine = [np.array([x * length, rng.normal(0, 0.03), high + rng.normal(0, 0.04)]) for x in (-0.25, 0, 0.25)]
    for joint in spine:
        kit.add(body, np.array([0.22 * length, girth, girth]) * rng.uniform(0.75, 1.1), joint, scheme.any(build))
        greeble(kit, rng, scheme, joint, np.array([0.2, girth, girth]), int(build.integers(2, 10)), 0.04)
    for x in np.linspace(-0.25, 0.25, pairs) * length if pairs > 1 else [0.0]:
        for side in (-1, 1):
            foot = np.array([x * 1.2 + rng.normal(0, 0.08), side * rng.uniform(0.15, 0.45), 0])
            hip, bend = np.array([x, side * girth * 0.8, high]), np.array([0.05, side * 0.1, 0.1])
            _jointed(kit, rng, hip, foot, girth * 0.3, scheme.skin, bend)
    head = spine[2] + (0.28 * length, rng.normal(0, 0.1), rng.uniform(0, 0.35))
    kit.limb(spine[2], head, girth * 0.5, scheme.skin)
    kit.add(body, (0.16, 0.09, 0.09), head, scheme.armour, turn(rng.normal(0, 0.4), 0.4))
    if build.random() < 0.6:
        kit.limb(spine[0], spine[0] + _direction(rng, (-1, 0, 0.2), 0.4) * 0.7, girth * 0.5, scheme.skin, CONE)
    extra = build.random()
    if extra < 0.35:
        kit.attach(humanoid(rng, scheme, build), (0, 0, high - 0.25), np.eye(3) * 0.7)
    elif extra < 0.5:
        _wings(kit, rng, scheme, spine[1] + (0, 0, girth))
    elif extra < 0.8:
        for side in (-1, 1):
            _weapon(kit, rng, scheme, spine[2] + (0, side * (girth + 0.08), 0.1))
    return kit


def bike(rng: Rng, scheme: Scheme, build: Rng, length: float) -> Kit:
    """A bike or a skimmer with its rider."""
    kit, half, wide = Kit(), 0.55 * length, build.uniform(0.12, 0.35)
    for end in (-0.65, 0.65):
        kit.add(DRUM, (0.25, 0.25, wide * 0.6), (end * half, 0, 0.25), scheme.metal, turn(0, 0, 1.57))
        kit.add(
            BALL if build.random() < 0.5 else BLOCK, (0.4 * half, wide, 0.13), (end * half * 0.8, 0, 0.5), scheme.armour
        )
    greeble(kit, rng, scheme, np.array([0, 0, 0.4]), np.array([half * 0.8, wide, 0.2]), 14, 0.06)
    kit.attach(humanoid(rng, scheme, build), (-0.1, 0, 0.1), np.eye(3) * 0.8)
    return kit


def pawn(rng: Rng, paint: Paint) -> Kit:
    """A turned playing piece of foot radius 1, as players use for proxies."""
    kit = Kit()
    tall, neck, head = rng.uniform(2, 5), rng.uniform(0.25, 0.5), rng.uniform(0.35, 0.72)
    profile = [(1, 0), (1, 0.25), (0.85, 0.45), (0.7, 0.55), (0.72, 0.7), (neck * 1.2, tall * 0.4), (neck, tall * 0.7)]
    profile += [(head, tall * 0.74), (head, tall * 0.77), (neck, tall * 0.8), (0, tall * 0.8)]
    kit.add(stack(circle(24), profile, smooth=True), 1, (0, 0, 0), paint)
    top = (BALL, BALL, DRUM, BLOCK)[rng.integers(4)]
    size = (head * 1.4, head * 0.6, head) if top is BLOCK else (head, head, head * rng.uniform(0.8, 1.4))
    kit.add(top, size, (0, 0, tall * 0.8 + head * 0.7), paint)
    if rng.random() < 0.4:
        kit.add(BALL, 0.18, (0, 0, tall * 0.8 + head * 2), paint)
    return kit


def vehicle(rng: Rng, scheme: Scheme, long_in: float, short_in: float) -> Kit:
    """A tank or a truck that fills a rectangle and has no base."""
    kit = Kit()
    x, y, high = long_in / 2, short_in / 2, short_in * rng.uniform(0.17, 0.3)
    plates = scheme.armour._replace(pattern=p.PANELS + 8 * int(rng.integers(p.VARIANTS)), tile_in=rng.uniform(2, 5))
    tracks = scheme.metal._replace(pattern=p.STRIPES, tile_in=1.3, under=p.shade(scheme.metal.colour, 0.3))
    kit.add(BLOCK, (x * 0.95, y * 0.72, high), (0, 0, high + 0.1), plates)
    wheeled = rng.random() < 0.3
    for side in (-1, 1):
        if wheeled:
            for along in np.linspace(-0.72, 0.72, rng.integers(2, 4)):
                kit.add(
                    DRUM, (x * 0.25, x * 0.25, y * 0.15), (along * x, side * y * 0.85, x / 4), tracks, turn(0, 0, 1.57)
                )
        else:
            kit.add(BLOCK, (x, y * 0.2, high * 0.85), (0, side * y * 0.8, high * 0.85), tracks)
            kit.add(BLOCK, (x * rng.uniform(0.3, 0.8), y * 0.2, high), (0, side * y * 0.8, high), plates)
    turret = np.array([rng.uniform(-0.4, 0.2) * x, 0, 2.3 * high])
    kit.add(DRUM if rng.random() < 0.4 else BLOCK, (y * 0.5, y * 0.45, high * 0.4), turret, plates)
    aim = turn(rng.normal(0, 0.5))
    for offset in ([0], [-0.15, 0.15])[rng.integers(2)]:
        kit.limb(turret, turret + aim @ (x * rng.uniform(0.6, 1), offset, 0.1), rng.uniform(0.06, 0.15), scheme.metal)
    greeble(kit, rng, scheme, np.array([0, 0, high * 1.6]), np.array([x * 0.9, y * 0.8, high * 0.6]), 26, 0.12)
    return kit
