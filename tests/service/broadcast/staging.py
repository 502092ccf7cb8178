"""A small game, and an exactly known camera over a plain table, for tests that need no tracking."""

import cv2
import numpy as np

from calibration import Calibration
from rules_core import load_rules, parse_state
from rules_core.game import play, start_game
from service.broadcast.director import Director, GameMoment
from service.drawing.primitives import ItemGroup, Label
from service.live.history import recent_moves
from service.live.measuring import Answers, Question
from tests.service.running import wait_until
from vision.sources import photo_source

CYAN_BGR = (0xE9, 0xB4, 0x56)
TABLE = {
    "table": {"width": 44, "depth": 30},
    "sides": [{"id": "a", "name": "North", "faction": "Wardens"}, {"id": "b", "name": "South"}],
    "units": [{"id": "guard", "side": "b", "name": "Guard"}],
    "objectives": [{"id": "o1", "x": 22, "y": 15, "diameter_mm": 40}],
}
MODELS = [
    {"id": "a1", "side": "a", "x": 22, "y": 9, "base_mm": [50.8], "move": 6},
    {"id": "a2", "side": "a", "x": 18, "y": 8, "base_mm": [50.8], "move": 6},
    {"id": "b1", "side": "b", "unit": "guard", "x": 32, "y": 9, "base_mm": [50.8]},
    {"id": "b2", "side": "b", "unit": "guard", "x": 36, "y": 24, "base_mm": [50.8]},
]
TO_THE_OBJECTIVE = {"type": "move", "models": [{"id": "a1", "x": 22, "y": 13}]}


def begun(rules="40k-10e", mission=None, at=0):
    game = start_game(load_rules(rules, mission), parse_state(TABLE | {"models": MODELS}), at=at)
    return play(game, {"type": "begin", "first": "a"}, at=at)


def onward(game):
    """The action that gets a game further, accepting any score."""
    if not game.prompts:
        return {"type": "next"}
    prompt = game.prompts[0]
    if prompt.choices:
        return {"type": "answer", "prompt": prompt.id, "choice": prompt.choices[0].id}
    return {"type": "dismiss", "prompt": prompt.id}


def played_until(game, done, at=0):
    while not done(game):
        game = play(game, onward(game), at=at)
    return game


def on_air(game, now=0, director=None, asking=(), with_area=False, **seen):
    answers = Answers()
    focus = [answers.get(game, Question(question=question, args=args)) for question, args in asking]
    moment = GameMoment(game, now, recent_moves(game), focus=focus, **seen)
    return (director or Director("g", answers)).programme(moment, with_area)


def words_in(item):
    if isinstance(item, ItemGroup):
        return [text for each in item.items for text in words_in(each)]
    return [item.text.replace("\u00a0", " ")] if isinstance(item, Label) and item.text else []


def begin_on(server):
    """The same game on a server, in its first movement phase."""
    session = server.runtime.session
    session.act({"type": "edit", **TABLE, "models": MODELS}, {"type": "begin", "first": "a"})
    play_on(server, lambda game: game.phase == "movement")


def play_on(server, done):
    while not done(server.game):
        server.runtime.session.act(onward(server.game))


def give_points(server, side, amount, note="Test"):
    server.runtime.session.act({"type": "points", "side": side, "kind": "victory", "amount": amount, "note": note})


def camera(size_px=(960, 540), above_in=(22, 15, 60)):
    """Straight down from that place, with barrel distortion."""
    width, height = size_px
    matrix = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1.0]])
    distortion, rvec, tvec = np.array([-0.2, 0.04, 0.002, -0.001, 0]), np.zeros(3), np.multiply(above_in, (-1.0, -1, 1))
    return Calibration.from_opencv(matrix, distortion, rvec, tvec, size_px, (44, 30))


def grey_mat(size_px=(960, 540)):
    return np.full((size_px[1], size_px[0], 3), 90, np.uint8)


def show_photo(server, picture, calibration):
    """The tracker is stopped, so that the models stay as they were given."""
    server.runtime.vision.stop()
    server.runtime.camera.use(photo_source(picture))
    wait_until(lambda: server.runtime.camera.source.latest(), "a frame")
    server.runtime.calibrate(calibration)


def ring_px(calibration, x, y, radius_in=1.0):
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    return calibration.pixels_from_table(np.stack([x + radius_in * np.cos(turns), y + radius_in * np.sin(turns)], 1))


def has_ring(picture, points_px, colour=CYAN_BGR):
    """Whether nearly every point has that colour within a pixel of it."""
    alike = (np.abs(picture[..., :3].astype(int) - colour).max(axis=2) < 70).astype(np.uint8)
    near = cv2.dilate(alike, np.ones((3, 3), np.uint8))
    columns, rows = np.round(points_px).astype(int).T
    return near[rows, columns].mean() > 0.8
