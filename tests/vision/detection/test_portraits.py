"""The shipped individuals network, on rendered photographs."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from calibration import Calibration
from models.sim import Battle
from models.sim.camera import hand_held_camera
from models.sim.footage import Footage
from vision.detection.portraits import embeddings
from vision.detection.views import Plane
from vision.sighting import Sighting

SIZE_PX = (1280, 960)


@cache
def photographed(seed):
    battle = Battle(seed, per_side=15, table_in=(30, 22), turns=0, in_view=True)
    footage, rng, views = Footage(battle, SIZE_PX, faults=False), np.random.default_rng(0), []
    for side in "aab":
        footage.move_to(camera := hand_held_camera(rng, battle.table_in, SIZE_PX, side))
        pose = Calibration.from_opencv(*camera, SIZE_PX, battle.table_in)
        views.append((footage.frame(1), pose, Plane(footage.empty_picture(), pose.pixels_from_table)))
    return battle.pauses[0].models, views


def embedded(models, picture, pose, empty):
    return embeddings(picture, pose, empty, [Sighting.from_state(model) for model in models])


@pytest.mark.parametrize("with_empty", [True, False])
@pytest.mark.parametrize(("second", "least"), [(1, 0.9), (2, 0.56)], ids=["same edge", "front against back"])
def test_a_miniature_is_more_like_itself_than_like_its_twins(with_empty, second, least):
    twins, enemies = [], []
    for models, views in map(photographed, (5, 6, 7)):
        pair = views[0], views[second]
        apart = cdist(
            *(embedded(models, picture, pose, empty if with_empty else None) for picture, pose, empty in pair)
        )
        sides, nearer = np.array([model["side"] for model in models]), apart.diagonal()[:, None] < apart
        twins += nearer[(sides[:, None] == sides) & ~np.eye(len(sides), dtype=bool)].tolist()
        enemies += nearer[sides[:, None] != sides].tolist()
    assert np.mean(twins) > least
    assert np.mean(enemies) > 0.97


def test_exposure_and_white_balance_change_an_embedding_little():
    models, ((picture, pose, empty), *_) = photographed(5)
    warm = (picture * (0.6, 0.75, 0.9)).astype(np.uint8)
    apart = cdist(*(embedded(models, each, pose, empty) for each in (picture, warm)))
    assert (apart.argmin(axis=1) == np.arange(len(models))).mean() > 0.95
