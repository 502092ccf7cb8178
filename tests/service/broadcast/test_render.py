import datetime
import json
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from calibration import Calibration
from models.sim import SimTable
from rules_core.game import play
from service.broadcast.rendering.alignment import pattern_offset_in
from service.cli import app
from service.cli.common import CommandError
from service.errors import ServiceError
from service.storage.exports import exported
from tests.service.broadcast.staging import CYAN_BGR, TO_THE_OBJECTIVE, begun, camera, grey_mat, has_ring, ring_px
from tests.service.running import wait_until
from tests.tools import required_tool
from vision.sources import VideoFile

BEGUN_AT = datetime.datetime(2025, 3, 1, 19, 30, 10).timestamp()
SIZE_PX = (960, 540)


def film(path, pictures, fps=5):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path


def render(*arguments):
    result = CliRunner().invoke(app, ["render", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def frames_of(path):
    with VideoFile(path) as video:
        return [frame.picture for frame in video.frames()]


def ffmpeg(*arguments):
    command = [required_tool("ffmpeg"), "-v", "error", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


@pytest.fixture
def files(tmp_path):
    """Two seconds of bare mat, and a game in which a1 moves 11 s after it is begun."""
    game = play(begun(at=BEGUN_AT), TO_THE_OBJECTIVE, at=BEGUN_AT + 11)
    (tmp_path / "partie é.json").write_text(exported(game), encoding="utf-16")
    camera().save(tmp_path / "camera.json")
    video = film(tmp_path / "2025-03-01 19-30-20.avi", [grey_mat()] * 10)
    return video, "--game", tmp_path / "partie é.json", "--calibration", tmp_path / "camera.json"


def assert_a1_moves_half_way_through(path):
    pictures, start, end = frames_of(path), ring_px(camera(), 22, 9), ring_px(camera(), 22, 13)
    assert len(pictures) == 10
    assert (has_ring(pictures[4], start), has_ring(pictures[4], end)) == (True, False)
    assert (has_ring(pictures[7], start), has_ring(pictures[7], end)) == (False, True)
    assert pictures[0][6, 394] == pytest.approx(CYAN_BGR, abs=16), "the first side's score"


def test_the_sound_is_copied_and_the_game_is_in_step(files, tmp_path):
    video, output = tmp_path / "with sound: é.mkv", tmp_path / "résultat.mp4"
    ffmpeg("-i", files[0], "-f", "lavfi", "-i", "sine=d=1.9", "-c:v", "copy", "-c:a", "aac", f"file:{video}")
    said = render(video, *files[1:], "--begins-at", "-0:10", "-o", output)
    assert "The sound is copied unchanged." in said
    assert_a1_moves_half_way_through(output)
    before, after = (ffmpeg("-i", f"file:{path}", "-vn", "-c", "copy", "-f", "adts", "-") for path in (video, output))
    assert before == after != b""


def test_without_ffmpeg_it_says_that_the_result_is_silent_and_the_name_from_obs_gives_the_time(
    files, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    assert "will be silent, because ffmpeg is not installed" in render(*files, "-o", tmp_path / "out.mp4")
    assert_a1_moves_half_way_through(tmp_path / "out.mp4")


def test_uneven_frames_keep_their_times_and_other_sound_is_converted(files, tmp_path):
    video = tmp_path / "phone.mkv"
    gap = ("-vf", r"select=not(between(n\,2\,5)),scale=481:271", "-vsync", "vfr", "-c:v", "ffv1")
    ffmpeg("-i", files[0], "-f", "lavfi", "-i", "sine=d=2", *gap, "-c:a", "flac", video)
    assert "converted to AAC" in render(video, *files[1:3], "--begins-at", "0", "-o", tmp_path / "out.mov")
    with VideoFile(tmp_path / "out.mov") as result:
        assert result.duration_s == pytest.approx(2, abs=0.25)


def test_a_failure_leaves_no_file(files, tmp_path, tmp_path_factory, monkeypatch):
    failing = tmp_path_factory.mktemp("bin") / "ffmpeg"
    failing.write_text("#!/bin/sh\necho No space left on device >&2\nexit 1\n")
    failing.chmod(0o755)
    monkeypatch.setenv("PATH", str(failing.parent))
    before = set(tmp_path.iterdir())
    with pytest.raises(ServiceError, match="No space left"):
        render(*files, "-o", tmp_path / "out.mp4")
    assert set(tmp_path.iterdir()) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a process no notice")
def test_a_kill_leaves_no_file(files, tmp_path):
    video = film(tmp_path / "long.avi", [grey_mat((64, 36))] * 5000)
    before = set(tmp_path.iterdir())
    command = [sys.executable, "-c", "from service.cli import main; main()", "render", video, *files[1:3]]
    with subprocess.Popen([*command, "--begins-at", "0", "-o", tmp_path / "out.mp4"]) as process:
        wait_until(lambda: set(tmp_path.iterdir()) != before, "the unfinished file")
        process.terminate()
    assert (process.returncode, set(tmp_path.iterdir())) == (128 + signal.SIGTERM, before)


def test_only_a_pattern_that_is_whole_and_elsewhere_counts_against_a_calibration():
    rng = np.random.default_rng(0)
    ranks = np.array([(x, y) for x in range(10) for y in range(2)]) * 1.3
    army = np.vstack([ranks, rng.uniform(0, 44, (40, 2))])
    seen = np.vstack([army[:45] + rng.normal(0, 0.04, (45, 2)), rng.uniform(0, 44, (8, 2))])
    turned = seen @ np.array([[1, -0.02], [0.02, 1]]) + (1.5, 0.8)
    assert pattern_offset_in(army, seen) < 0.1
    assert pattern_offset_in(ranks, ranks) == 0
    assert pattern_offset_in(army, turned) == pytest.approx(1.8, abs=0.3)
    for unrelated in (army + rng.normal(0, 1, army.shape), rng.uniform(0, 44, (60, 2)), np.empty(0)):
        assert pattern_offset_in(army, unrelated) is None


def test_the_cue_sheet_gives_the_drawing_the_measurement_and_the_replay(files, tmp_path):
    stroke = {"points": [[4, 22], [14, 22]], "colour": "#ff00ff"}
    cues = [
        {"at": BEGUN_AT + 9, "type": "draw", "stroke": stroke},
        {
            "at": BEGUN_AT + 9,
            "type": "measure",
            "questions": [{"question": "distance", "args": {"a": "b1", "b": "b2"}}],
        },
        {"at": BEGUN_AT + 11, "type": "clear"},
        {"at": BEGUN_AT + 11, "type": "measure"},
        {"at": BEGUN_AT + 11.1, "type": "replay"},
    ]
    (tmp_path / "cues.jsonl").write_text('{"version":1,"at":17\n' + "\n".join(map(json.dumps, cues)))
    render(*files, "--cues", tmp_path / "cues.jsonl", "-o", tmp_path / "out.mp4")
    pictures, white = frames_of(tmp_path / "out.mp4"), (255, 255, 255)
    marks = [
        (camera().pixels_from_table(np.linspace((4, 22), (14, 22))), (255, 0, 255)),
        (ring_px(camera(), 36, 24, 1.2), white),  # the halo round b2
        (ring_px(camera(), 22, 9), white),  # the ghost, waiting where a1 began
    ]
    assert [has_ring(pictures[2], *mark) for mark in marks] == [True, True, False]
    assert [has_ring(pictures[8], *mark) for mark in marks] == [False, False, True]


def test_bad_options_name_their_cause(files, tmp_path):
    video, output, kept = files[0], ("-o", tmp_path / "out.mp4"), tmp_path / "kept.mp4"
    kept.write_bytes(b"precious")
    unnamed, late = (film(tmp_path / name, [grey_mat()]) for name in ("game.avi", "2025-03-02 19-30-20.avi"))
    for arguments, cause in [
        ((video, *output), "nothing to draw"),
        ((*files, "-o", kept), "already exists"),
        ((kept, *files[1:], "-o", kept, "--overwrite"), "the recording itself"),
        ((*files, "-o", tmp_path / "out.gif"), "must end in"),
        ((*files, "-o", tmp_path / "no" / "out.mp4"), "no folder"),
        ((*files, *output, "--show", "score,rings"), "--show takes some of area, bases"),
        ((*files, *output, "--theme", "neon"), "--theme should be 'night'"),
        ((*files, *output, "--colours", "red"), "--colours"),
        ((*files, *output, "--begins-at", "nan"), "--begins-at takes a time"),
        ((*files, *output, "--rules", "tournament"), "for tracking"),
        ((*files, *output, "--cues", files[4]), "line 2 of .* is not a cue"),
        ((unnamed, *files[1:], *output), "say when the game was started"),
        ((late, *files[1:], *output), "not recorded during that game"),
        ((video, "--game", files[4], *output), "not a game exported"),
    ]:
        with pytest.raises((CommandError, ServiceError), match=cause):
            render(*arguments)
    assert kept.read_bytes() == b"precious"
    assert not list(tmp_path.glob("out*"))


def test_rings_come_from_tracking_or_from_the_game_and_follow_a_bump_but_the_calibration_must_be_from_before_it(
    tmp_path,
):
    table = SimTable(7, table_in=(30, 22), size_px=(1280, 720), per_side=3, wide_angle=True)

    def true_camera():
        return Calibration.from_opencv(*table.camera, table.size_px, table.table_in)

    first, before, truth = table.picture(), true_camera(), table.truth()
    table.bump(1.5, 1, 0.5)
    video = film(tmp_path / "video.avi", [first] * 2 + [table.picture()] * 8, fps=4)
    before.save(tmp_path / "camera.json")
    game = play(begun(), {"type": "edit", "table": truth["table"], "remove": ["a1", "a2", "b1", "b2"]}, at=0)
    game = play(game, {"type": "edit", "models": [model | {"unit": None} for model in truth["models"]]}, at=0)
    (tmp_path / "game.json").write_text(exported(game))
    (tmp_path / "layout.json").write_text(json.dumps(truth | {"models": []}))
    round_bases = [model for model in truth["models"] if len(model.get("base_mm") or ()) == 1]

    def ringed(picture, calibration):
        rings = (ring_px(calibration, m["x"], m["y"], m["base_mm"][0] / 50.8) for m in round_bases)
        colours = (255, 0, 255), (255, 255, 0), (0xD4, 0xCA, 0xC3)
        return np.mean([any(has_ring(picture, ring, colour) for colour in colours) for ring in rings])

    true_camera().save(tmp_path / "after.json")
    with pytest.raises(ServiceError, match=r"rings would be \d\.\d in off"):
        render(
            video,
            "--calibration",
            tmp_path / "after.json",
            "--game",
            tmp_path / "game.json",
            "--begins-at",
            0,
            "-o",
            tmp_path / "o.mp4",
        )
    assert not list(tmp_path.glob("o.*"))

    for way in (("--game", tmp_path / "game.json", "--begins-at", 0), ("--layout", tmp_path / "layout.json")):
        look = ("--show", "bases", "--colours", "ff00ff,00ffff")
        render(video, "--calibration", tmp_path / "camera.json", *way, *look, "-o", tmp_path / "o.mp4", "--overwrite")
        pictures = frames_of(tmp_path / "o.mp4")
        assert ringed(pictures[1], before) > 0.6, way
        assert ringed(pictures[-1], true_camera()) > 0.6, way
        assert ringed(pictures[-1], before) < 0.2, way
