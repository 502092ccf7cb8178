"""Measuring the detector on simulated scenes that it was never trained on."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
import typer
from scipy.optimize import linear_sum_assignment

from calibration import Calibration, fit_calibration
from models.sim.held_out import HeldOut, held_out
from models.sim.truth import CORNERS, EDGE_POINTS
from service.bench import Progress, Report
from vision.drawing import annotated, base_outline_in
from vision.pictures import write_picture
from vision.stills import table_state

Model = Mapping[str, Any]
USUAL_S = 120
_SCENE_S = 10
_MUST_SEE = 0.5  # a model less visible than this is neither a miss nor a false find
_NEAR_IN = 12


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _quantile(values: list[float], share: float) -> float:
    return float(np.quantile(values, share)) if values else math.nan


def _base(model: Model) -> shapely.Polygon:
    return shapely.Polygon(base_outline_in(model))


@dataclass
class DetectionScore:
    due: int = 0
    found: int = 0
    false: int = 0
    gap_errors_in: list[float] = field(default_factory=list)
    margins_in: list[float] = field(default_factory=list)

    def add(self, true: Sequence[Model], found: Sequence[Model], calibration: Calibration) -> None:
        """A find counts when its centre is on the true base, in the picture."""
        bases = [shapely.Polygon(calibration.pixels_from_table(base_outline_in(m), m["z"])) for m in true]
        cost = np.array(
            [
                [math.dist(m["px"], f["px"]) if shapely.contains_xy(base, *f["px"]) else 1e6 for f in found]
                for m, base in zip(true, bases, strict=True)
            ]
        ).reshape(len(true), len(found))
        matches = [(true[i], found[j]) for i, j in zip(*linear_sum_assignment(cost), strict=True) if cost[i, j] < 1e6]
        pairs = [(m, f) for m, f in matches if m["visible"] >= _MUST_SEE]
        self.due += sum(m["visible"] >= _MUST_SEE for m in true)
        self.found += len(pairs)
        self.false += len(found) - len(matches)
        # Knocked-down models have no base on the table, and the layout knows nothing of ledges and barrel tops.
        shaped = [(m, f, _base(m), _base(f)) for m, f in pairs if "status" not in m and (m["z"] < 0.2 or m["z"] == 3)]
        for (m, f, true_a, a), (n, g, true_b, b) in itertools.combinations(shaped, 2):
            if (gap := math.hypot(true_a.distance(true_b), m["z"] - n["z"])) <= _NEAR_IN:
                self.gap_errors_in.append(abs(math.hypot(a.distance(b), f["z"] - g["z"]) - gap))
                self.margins_in.append(2 * math.hypot(f["sigma"], g["sigma"]))

    def figures(self) -> dict[str, float]:
        inside = sum(error <= margin for error, margin in zip(self.gap_errors_in, self.margins_in, strict=True))
        return {
            "recall": _share(self.found, self.due),
            "precision": _share(self.found, self.found + self.false),
            "gap error median": _quantile(self.gap_errors_in, 0.5),
            "gap error p95": _quantile(self.gap_errors_in, 0.95),
            "inside margin": _share(inside, len(self.margins_in)),
            "margin median": _quantile(self.margins_in, 0.5),
        }


def clicked_calibration(scene: HeldOut) -> Calibration:
    """From clicks half a pixel out, and a height taped to the nearest inch."""
    table_in = scene.truth["table"]["width"], scene.truth["table"]["depth"]
    rng = np.random.default_rng(0)
    corners, edges = (rng.normal(scene.camera.pixels(shares * table_in), 0.5) for shares in (CORNERS, EDGE_POINTS))
    size_px = scene.game.shape[1], scene.game.shape[0]
    return fit_calibration(size_px, table_in, corners, edges, round(scene.camera.position_in[2]), picture=scene.empty)


def measure(
    seconds: float,
    progress: Progress,
    px_per_in: float = 21,
    tilt_deg: float = 15,
    hard: bool = False,
    pictures: Path | None = None,
) -> Report:
    aided, alone, scenes = DetectionScore(), DetectionScore(), math.ceil(seconds / _SCENE_S)
    for number in range(scenes):
        scene = held_out(number, px_per_in, tilt_deg, hard)
        calibration = clicked_calibration(scene)
        state = table_state(scene.game, calibration, scene.empty, scene.terrain, scene.truth)
        aided.add(scene.truth["models"], state["models"], calibration)
        single = table_state(scene.game, calibration, confirmed=scene.truth)
        alone.add(scene.truth["models"], single["models"], calibration)
        if pictures:
            pictures.mkdir(parents=True, exist_ok=True)
            write_picture(pictures / f"{number}.jpg", annotated(scene.game, state, calibration.pixels_from_table))
        progress((number + 1) / scenes)
    figures = {"With set-up pictures": aided.figures(), "One picture": alone.figures()}
    return {"models": aided.due, "px_per_in": px_per_in, "tilt_deg": tilt_deg, "figures": figures}


def in_words(report: Report) -> Iterator[str]:
    yield "{models} synthetic models, {px_per_in:g} pixels per inch, {tilt_deg:g} degrees off vertical; inches".format(
        **report
    )
    for name, figures in report["figures"].items():
        yield f"{name}: " + ", ".join(f"{key} {value:.3f}" for key, value in figures.items())


def main(
    scenes: Annotated[int, typer.Option(min=1, help="How many scenes, of about 60 models each.")] = 12,
    px_per_inch: Annotated[float, typer.Option(min=10, max=60, help="21 is 1080p over 60 x 44; 42 is 4K.")] = 21,
    tilt: Annotated[float, typer.Option(min=0, max=50, help="The camera's degrees off vertical.")] = 15,
    hard: Annotated[bool, typer.Option(help="Add trays, monsters, dark armies and decoys.")] = False,
    pictures: Annotated[Path | None, typer.Option(help="A folder for the scenes, with the finds drawn.")] = None,
) -> None:
    """Print the detector's accuracy on synthetic scenes."""
    print(*in_words(measure(scenes * _SCENE_S, float, px_per_inch, tilt, hard, pictures)), sep="\n")


if __name__ == "__main__":
    typer.run(main)
