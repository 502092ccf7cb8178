"""The data side of training needs no torch, so it is tested everywhere."""

import json
import zipfile

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from calibration import Calibration
from models import channels as ch
from models.sim import SimTable
from models.training.crops import MEASURE, miniature_example
from models.training.footprints import shrunk, terrain_example
from models.training.generate import generate_scene, generate_squads
from models.training.portraits import portrait_examples
from models.training.store import TrainingError, list_stored, read_stored
from vision.detection.network import network, sigmoid
from vision.samples import sample_zip


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scènes")
    generate_scene(1 << 33, folder, [])
    return read_stored(*list_stored(folder, ".json"))


def label_errors_px(stored, other):
    """How far the shipped network's answers are from the labels: small only if labels follow every warp."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(12):
        picture, reference, hints, target, weight = miniature_example(rng, stored, other)
        cells, labelled = network("miniatures").run(picture, reference, hints.transpose(1, 2, 0)), weight[MEASURE] > 0.1
        errors += (
            np.hypot(*(cells - target[: len(cells)])[ch.OFFSET_X : ch.OFFSET_Y + 1, labelled]) * ch.STRIDE_PX
        ).tolist()
    assert len(errors) > 20
    return np.median(errors)


def test_miniature_labels_follow_the_picture(scene):
    assert label_errors_px(scene, scene) < 1.5


def test_footprint_labels_follow_the_picture(scene):
    rng, small, both, either = np.random.default_rng(0), shrunk(scene), 0, 0
    for _ in range(8):
        picture, reference, hints, footprint, *_ = terrain_example(rng, small, small)
        found = sigmoid(network("terrain").run(picture, reference, hints.transpose(1, 2, 0))[0]) > 0.5
        both, either = both + (found & (footprint > 0.5)).sum(), either + (found | (footprint > 0.5)).sum()
    assert both / either > 0.55


def test_portraits_show_the_miniature_that_they_are_labelled_with(tmp_path):
    generate_squads(1 << 33, tmp_path, [])
    stored = read_stored(*list_stored(tmp_path, ".json"))
    *inputs, shares, who = portrait_examples(np.random.default_rng(0), stored, stored)
    assert shares[:, 9:12, 5:7].mean() > 0.8 > 0.1 > shares[:, :, 0].mean()  # where the base is, and the left edge
    run = network("individuals").run
    embeddings = [
        run(picture, before, hints.transpose(1, 2, 0)).ravel() for picture, before, hints in zip(*inputs, strict=True)
    ]
    nearest = squareform(pdist(embeddings)).argsort(axis=1)[:, 1]
    assert (who[nearest] == who).mean() > 0.15  # chance within an army is under 0.1


def test_a_players_sample_can_be_trained_on(scene, tmp_path):
    table = SimTable(3, table_in=(16, 12), size_px=(800, 600), per_side=6, tilt_deg=25)
    calibration = Calibration.from_opencv(*table.camera, table.size_px, table.table_in)
    models = [*table.truth()["models"], {"id": "gone", "x": 8, "y": 6, "base_mm": [32], "status": "dead"}]
    (tmp_path / "club.zip").write_bytes(sample_zip(table.picture(), calibration, models, table.terrain_picture()))
    sample = read_stored(tmp_path / "club.zip")
    assert len(sample.labels["things"]) == len(models) - 1
    assert sample.terrain is not None
    assert label_errors_px(sample, scene) < 1.0


def test_damaged_and_newer_samples_are_named(tmp_path):
    (tmp_path / "torn.zip").write_bytes(b"PK")
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("labels.json", json.dumps({"version": 2}))
    with pytest.raises(TrainingError, match=r"torn\.zip cannot be trained on"):
        read_stored(tmp_path / "torn.zip")
    with pytest.raises(TrainingError, match="newer Tapeless"):
        read_stored(tmp_path / "new.zip")
    with pytest.raises(TrainingError, match=r"no \.json files"):
        list_stored(tmp_path, ".json")
