"""A small scripted table for testing the tracker's reasoning apart from the network.

The pictures are real enough for the change gate, the patches and the bump watch. The finder stands in for the
network: it knows where the miniatures are, sees only those in view, is noisy, and can be told to make mistakes.
"""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration import Calibration
from vision.layout import Layout, Piece
from vision.sighting import Place, Sighting
from vision.tracking import Presence, Tracker

TABLE_IN = (24, 18)
PX_PER_IN = 16
BORDER_IN = 8
HEIGHT_IN = 50
PAINT = {"red": (40, 40, 210), "blue": (210, 90, 30), "yellow": (30, 210, 230)}
SKIN = (120, 150, 205)


def camera(size=(560, 420), turn=0.0, slide_in=0.0):
    focal = 16 * HEIGHT_IN * size[0] / 560
    matrix = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    rvec, tvec = np.array([turn, 0.0, turn]), np.array([slide_in - TABLE_IN[0] / 2, -TABLE_IN[1] / 2, HEIGHT_IN])
    return Calibration.from_opencv(matrix, np.zeros(5), rvec, tvec, size, TABLE_IN)


def texture(rng, shape, colour, contrast):
    grain = sum(cv2.GaussianBlur(rng.normal(size=shape[:2]), (0, 0), sigma) * sigma for sigma in (1.5, 4))
    return (np.array(colour) + contrast * grain[..., None] / grain.std()).clip(0, 255).astype(np.uint8)


def flat_px(x, y):
    return round((x + BORDER_IN) * PX_PER_IN * 16), round((y + BORDER_IN) * PX_PER_IN * 16)


@dataclass
class Figure:
    x: float
    y: float
    paint: str = "red"
    base_mm: float = 32
    z: float = 0.0
    pose: int = 0
    other_place: Place | None = None
    lying: bool = False
    square: bool = False

    @property
    def appears(self):
        stretch = HEIGHT_IN / (HEIGHT_IN - self.z)
        return 12 + (self.x - 12) * stretch, 9 + (self.y - 9) * stretch


@dataclass
class Look:
    sightings: list = field(default_factory=list)
    faint: list = field(default_factory=list)
    is_arm: object = None  # usually the tracker must cope with an arm that the network does not recognise

    def hand_share(self, x_in, y_in, radius_in):
        return float(bool(self.is_arm and self.is_arm(x_in, y_in)))


class Stage:
    def __init__(self, figures, blocks=None, seed=0):
        self.rng = np.random.default_rng(seed)
        self.figures = dict(figures)
        for pose, figure in enumerate(self.figures.values()):
            figure.pose = pose
        self.blocks = dict(blocks or {})  # terrain: name -> (x, y, width, depth)
        self.covers = {}  # things that lie on top of miniatures, likewise
        self.dice = []
        self.arm = None  # from, to
        self.knows_arms = False
        self.light = 1.0
        self.calibration = camera()
        self.missed, self.weak, self.false_finds = set(), set(), []
        self.overlooked = set()
        self.looked_sq_in = 0.0
        self.t_s = 0.0
        self.updates = []
        shape = [(side + 2 * BORDER_IN) * PX_PER_IN for side in TABLE_IN[::-1]]
        self.mat = texture(self.rng, shape, (70, 115, 85), 14)
        self.stone = texture(self.rng, (160, 160), (150, 145, 150), 35)
        self._noise = self.rng.integers(0, 5, (3, 840, 1120, 3), np.uint8)
        self._drawn = None, None

    def start(self, aided=True, layout=None, **options):
        figures, arm, self.figures, self.arm = self.figures, self.arm, {}, None
        terrain, blocks, self.blocks = self.picture(), self.blocks, {}
        aids = {"empty": self.picture(), "terrain": terrain} if aided else {}
        self.figures, self.arm, self.blocks = figures, arm, blocks
        pieces = [Piece(name, "container", rectangle(*block), 0.0) for name, block in blocks.items()]
        layout = layout or Layout(tuple(pieces))
        self.tracker = Tracker(self.calibration, layout=layout, make_finder=lambda *_: self, **aids, **options)
        self.wait(0.1)
        self.ids = {name: self.at(figure.x, figure.y).id for name, figure in figures.items() if self.near(figure)}
        return self

    def picture(self):
        scene = repr((self.figures, self.blocks, self.covers, self.dice, self.arm, self.light)), self.calibration
        if self._drawn[0] != scene:
            self._drawn = scene, self._draw()
        width, height = self.calibration.image_size_px
        return cv2.add(self._drawn[1], self._noise[self.rng.integers(3), :height, :width])

    def _draw(self):
        flat = self.mat.copy()
        for x, y, width, depth in self.blocks.values():
            left, top = (value // 16 for value in flat_px(x, y))
            flat[top : top + depth * 16, left : left + width * 16] = self.stone[: depth * 16, : width * 16]
        for figure in self.figures.values():
            radius, (x, y) = figure.base_mm / 50.8, figure.appears
            cv2.circle(flat, flat_px(x, y), round(radius * 256), (25, 25, 25), -1, cv2.LINE_AA, 4)
            for dx, dy in np.random.default_rng(figure.pose).uniform(-0.5, 0.5, (4, 2)) * radius:
                cv2.circle(flat, flat_px(x + dx, y + dy), round(radius * 80), PAINT[figure.paint], -1, cv2.LINE_AA, 4)
        for x, y, width, depth in [(x, y, 0.6, 0.6) for x, y in self.dice] + list(self.covers.values()):
            cv2.rectangle(flat, flat_px(x, y), flat_px(x + width, y + depth), (230, 230, 235), -1, cv2.LINE_AA, 4)
        if self.arm:
            cv2.line(flat, *(flat_px(*end) for end in self.arm), SKIN, 3 * PX_PER_IN, cv2.LINE_AA, 4)
        corners = np.array([(0, 0), (24, 0), (24, 18), (0, 18)], np.float32)
        seen = self.calibration.pixels_from_table(corners).astype(np.float32)
        warp = cv2.getPerspectiveTransform((corners + BORDER_IN) * PX_PER_IN, seen)
        picture = cv2.warpPerspective(flat, warp, self.calibration.image_size_px, borderMode=cv2.BORDER_REFLECT)
        return cv2.multiply(picture, np.broadcast_to(self.light, picture.shape).astype(np.float32), dtype=cv2.CV_8U)

    # The finder.

    def moved(self, calibration):
        return self

    def measure(self, picture, sightings):
        """Sees even one that the scan overlooks. A guess with nothing near it scores nothing."""

        def closer(sighting):
            at = Figure(sighting.x_in, sighting.y_in, z=sighting.z_in).appears
            near = [(name, figure) for name, figure in self._in_view() if math.dist(at, figure.appears) < 0.4]
            if not near:
                return replace(sighting, score=0)
            return self._sighting(near[0][1], score=0.3 if near[0][0] in self.weak else 0.9)

        return [closer(sighting) for sighting in sightings]

    def _in_view(self):
        figures = [*self.figures.items(), *((None, false) for false in self.false_finds)]
        return [(name, f) for name, f in figures if name not in self.missed and not self._hides(*f.appears)]

    def look(self, picture, region_in=None, careful=True):
        x0, y0, x1, y1 = region_in or (0, 0, *TABLE_IN)
        self.looked_sq_in += (x1 - x0) * (y1 - y0)
        look = Look(is_arm=self._hides if self.knows_arms else None)
        for name, figure in self._in_view():
            x, y = figure.appears
            if x0 <= x <= x1 and y0 <= y <= y1 and name not in self.overlooked:
                if name in self.weak:
                    look.faint.append(self._sighting(figure, score=0.3))
                else:
                    look.sightings.append(self._sighting(figure, score=0.9))
        return look

    def _hides(self, x, y):
        if any(left <= x <= left + w and top <= y <= top + d for left, top, w, d in self.covers.values()):
            return True
        if not self.arm:
            return False
        start, end = np.array(self.arm, float)
        along = np.clip(((x, y) - start) @ (end - start) / max(np.sum((end - start) ** 2), 1e-9), 0, 1)
        return math.dist((x, y), start + along * (end - start)) < 1.8

    def _sighting(self, figure, score):
        x, y = self.rng.normal((figure.x, figure.y), 0.015)
        colours = np.array([paint == figure.paint for paint in PAINT]) + self.rng.uniform(0.05, 0.15, 3)
        px = tuple(self.calibration.pixels_from_table(np.array([(x, y)]), figure.z)[0])
        size = (figure.base_mm + self.rng.normal(0, 0.5),) * 2
        details = {"colours": tuple(colours / colours.sum()), "other_place": figure.other_place, "lying": figure.lying}
        details["base_shape"] = "rectangle" if figure.square else None
        base_mm = (figure.base_mm,) * (1 + figure.square)
        return Sighting(float(x), float(y), figure.z, px, base_mm, 0, 0.025, score, size, **details)

    # The script.

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            if update := self.tracker.feed(self.picture(), self.t_s):
                self.updates.append(update)
            self.t_s += 0.1

    def reach(self, x, y):
        """Bring the hand to a place, from the near edge or from where it is."""
        tip = self.arm[1] if self.arm else (x, 25)
        for step in np.linspace(tip, (x, y), 4)[1:].tolist():
            self.arm = (step[0], 26), tuple(step)
            self.wait(0.1)

    def withdraw(self, then_s=0.5):
        self.reach(self.arm[1][0], 25)
        self.arm = None
        self.wait(then_s)

    def carry(self, name, x, y, z=0.0):
        figure = self.take(name)
        self.reach(x, y)
        self.figures[name] = figure
        figure.x, figure.y, figure.z, figure.pose = x, y, z, figure.pose + 100

    def take(self, name):
        self.reach(*self.figures[name].appears)
        return self.figures.pop(name)

    def move(self, name, x, y, z=0.0):
        self.carry(name, x, y, z)
        self.withdraw()

    # What the tracker says.

    @property
    def now(self):
        return self.tracker.current()

    @property
    def moves(self):
        return [move for update in self.updates for move in update.moves]

    def near(self, at):
        places = ((m, (m.sighting.x_in, m.sighting.y_in)) for m in self.now.miniatures if m.on_table)
        return [miniature for miniature, place in places if math.dist(place, (at.x, at.y)) < 0.15]

    def at(self, x, y):
        (miniature,) = self.near(Figure(x, y))
        return miniature

    def tracked(self, name):
        return next(miniature for miniature in self.now.miniatures if miniature.id == self.ids.get(name, name))

    def assert_true_to_the_table(self):
        assert {name: self.at(f.x, f.y).id for name, f in self.figures.items()} == {
            name: self.ids[name] for name in self.figures
        }
        assert [m.presence for m in self.now.miniatures if m.on_table] == [Presence.SEEN] * len(self.figures)


def rectangle(x, y, width, depth):
    return (x, y), (x + width, y), (x + width, y + depth), (x, y + depth)


def skirmish(**options):
    figures = {
        "red1": Figure(4, 4),
        "red2": Figure(7, 4),
        "red3": Figure(10, 12),
        "blue1": Figure(18, 14, "blue"),
        "blue2": Figure(20, 6, "blue", base_mm=40),
    }
    return Stage(figures, **options)
