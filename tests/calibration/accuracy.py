"""Monte Carlo figures for docs/accuracy.md: `python -m tests.calibration.accuracy`."""

import time
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.accuracy import summary
from calibration.bump import BumpWatch
from tests.calibration.scenes import mat_plan, noisy, random_camera


@dataclass
class Figures:
    p95_in: float
    p95_3in_up: float
    distance_p95_in: float
    inside_expected: float
    distances_inside_margin: float
    distances_inside_local_margin: float


def measure(cameras, lens, with_picture=False, warped=False, **clicking):
    rng, rows = np.random.default_rng(0), []
    for _ in range(cameras):
        camera, picture = random_camera(rng, lens), None
        if warped:
            camera = camera.warped(rng)
        if with_picture:
            picture = noisy(camera.photograph(mat_plan(rng, camera.table_in, 24, 3), 24, 3), rng)
        fitted = camera.clicked(rng, picture=picture, **clicking)
        if not warped:  # the allowance for warp would hide a fault in the camera's own error
            fitted = replace(fitted, warp=0)
        a = camera.samples_in
        b = np.clip(rng.normal(a, 5), 0, camera.table_in)
        seen_a, seen_b = (fitted.table_from_pixels(camera.project(points)) for points in (a, b))
        gap_errors = np.abs(np.linalg.norm(seen_a - seen_b, axis=1) - np.linalg.norm(a - b, axis=1))
        errors = camera.errors_in(fitted)
        inside = [
            errors <= summary(fitted)["expected_error_in"],
            gap_errors <= 2 * fitted.distance_sigma_in(a, b),
            gap_errors <= 2 * np.hypot(fitted.local_sigma_in(a), fitted.local_sigma_in(b)),
        ]
        rows.append([errors, camera.errors_in(fitted, 3), gap_errors, *inside])
    columns = np.concatenate(rows, axis=1)
    return Figures(*np.quantile(columns[:3], 0.95, axis=1), *columns[3:].mean(axis=1))


def measure_bumps(cameras):
    """Worst error after recovery, and median CPU time of a check and of a recovery."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(cameras):
        camera = random_camera(rng)
        plan, after = mat_plan(rng, camera.table_in, 24, 3), camera.bumped(rng.normal(0, 1, 3), rng.normal(0, 0.3, 3))
        watch = BumpWatch(camera.calibration, noisy(camera.photograph(plan, 24, 3), rng))
        picture = noisy(after.photograph(plan, 24, 3), rng, gain=0.6)
        started = time.process_time()
        assert watch.moved(picture)
        checked = time.process_time()
        recovered = watch.recover(picture)
        rows.append([checked - started, time.process_time() - checked, after.errors_in(recovered).max()])
    check_ms, recover_ms, _ = 1000 * np.median(rows, axis=0)
    return f"bumps: worst {np.max(rows, axis=0)[2]:.4f} in, check {check_ms:.1f} ms, recovery {recover_ms:.0f} ms"


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(measure_bumps(10))
    ways = {
        "corners, edge points, visible edges": {"with_picture": True},
        "corners, visible edges": {"with_picture": True, "edges": False},
        "corners, edge points": {},
        "corners, edge points, a warped mat": {"warped": True},
        "corners alone": {"edges": False},
    }
    for way, options in ways.items():
        for lens in ("plain", "moulded", "wide"):
            figures = vars(measure(30, lens, **options))
            print(
                f"{way}, {lens} lens:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True
            )
