"""Whole games through the tracker: filmed, or from scripted evidence that has a real observer's kinds of error."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from calibration import Calibration
from models.sim import Album, Battle, Footage
from models.sim.camera import overhead_camera
from models.sim.hands import Arm
from service.bench.scoring import Score, score_game
from vision import params
from vision.evidence import Evidence, Interval, MissMap, Observation
from vision.layout import Layout
from vision.observer.blind import blind_places
from vision.sighting import Sighting
from vision.tracking import Priors, Tracker

Model = Mapping[str, Any]  # as in a table state, with `visible`; one with no side is a die

STEP_S = 0.2
ARM_IN = 2.5  # with its shadow
_BINS = 12
_SIZE_PX = (1920, 1080)


class ScriptedObserver:
    """Sees what no arm covers, misses what terrain hides, misreads paint and size, and half believes some dice."""

    def __init__(self, calibration: Calibration, layout: Layout, seed: int) -> None:
        self._calibration, self._blind = calibration, blind_places(layout, calibration)
        ratios = np.full(np.ceil(calibration.table_in[::-1]).astype(int), params.MISSED_ON_BARE_MAT, np.float32)
        ratios[*self._blind[:, 1::-1].astype(int).T] = self._blind[:, 2]
        self._miss_map = MissMap(ratios)
        self._rng, self._keys = np.random.default_rng(seed), itertools.count(1)
        self._paints = {side: self._rng.dirichlet(np.full(_BINS, 0.5)) for side in ("a", "b", None)}
        self._seen: dict[tuple[str, float, float], Observation | None] = {}
        self._arms: list[tuple[float, shapely.Geometry]] = []
        self._emptied: dict[int, Interval] = {}

    def evidence(self, t_s: float, standing: Sequence[Model], arm: Arm | None) -> Evidence:
        first = not self._arms
        self._arms = [*self._arms[-99:], (t_s, shapely.LineString(arm or ()))]
        now = {(model["id"], model["x"], model["y"]): model for model in standing}
        places = list({**self._seen, **now})
        covered = shapely.dwithin(
            self._arms[-1][1], shapely.points(np.reshape([p[1:] for p in places], (-1, 2))), ARM_IN
        )
        for place, under_arm in zip(places, covered, strict=True):
            observation = self._seen.get(place)
            if place in self._seen and place not in now and not under_arm:
                self._emptied |= {observation.key: self._when(place)} if observation else {}
                del self._seen[place]
            elif place not in self._seen and not under_arm:
                self._seen[place] = self._detect(now[place], Interval(by_s=t_s) if first else self._when(place))
            elif observation and under_arm != (observation.covered_s is not None):
                self._seen[place] = replace(observation, covered_s=t_s if under_arm else None)
        observations = tuple(filter(None, self._seen.values()))
        evidence = Evidence(t_s, t_s + STEP_S, self._calibration, observations, dict(self._emptied), blind=self._blind)
        return replace(evidence, busy=arm is not None, missed=self._miss_map if first else None)

    def photograph(self, t_s: float, standing: Sequence[Model]) -> Evidence:
        """One picture, with nothing known of what happened since the last."""
        observations = tuple(filter(None, (self._detect(model, Interval(by_s=t_s)) for model in standing)))
        return Evidence(t_s, t_s, self._calibration, observations, blind=self._blind, missed=self._miss_map)

    def _when(self, place: tuple[str, float, float]) -> Interval:
        times_s, arms = zip(*self._arms, strict=True)
        in_view = np.flatnonzero(~shapely.dwithin(arms[:-1], shapely.Point(place[1:]), ARM_IN))
        return Interval(times_s[in_view[-1] if len(in_view) else 0] + STEP_S, times_s[-1] + STEP_S)

    def _detect(self, model: Model, when: Interval) -> Observation | None:
        rng, visible, side = self._rng, model.get("visible", 1.0), model.get("side")
        if rng.random() > (np.interp(visible, (0.2, 0.6), (0, 1)) if side else 0.15):
            return None
        x, y = rng.normal((model["x"], model["y"]), 0.03).tolist()
        measured_mm = np.array(model["base_mm"])[[0, -1]] * (1 + 0.03 * rng.standard_t(4))
        reading = {"x": x, "y": y, "sigma": 0.04, "measured_mm": measured_mm.tolist()}
        colours = rng.dirichlet(1e-3 + 150 * self._paints[side]).tolist()
        sighting = Sighting.from_state({**model, **reading, "colours": colours})
        return Observation(next(self._keys), sighting, rng.normal(9 * visible - 3 if side else -3, 2), when)


def calibration_of(battle: Battle) -> Calibration:
    camera = overhead_camera(battle.table_in, _SIZE_PX, battle.tilt_deg, wide_angle=False)
    return Calibration.from_opencv(*camera, _SIZE_PX, battle.table_in)


def evidence_of(battle: Battle) -> Iterator[Evidence]:
    observer = ScriptedObserver(calibration_of(battle), Layout.from_state(battle.layout), battle.seed)
    models = {model["id"]: model for model in battle.deployment["models"]}
    standing = {model["id"]: model for model in battle.pauses[0].models}
    changes: list[tuple[float, str, Any]] = [(h.lifted_s, h.model_id, None) for h in battle.handlings if h.lifted_s]
    changes += [(h.placed_s, h.model_id, h) for h in battle.handlings if h.placed_s]
    changes.sort(key=lambda change: -change[0])
    for t_s in np.arange(0, battle.duration_s, STEP_S).tolist():
        while changes and changes[-1][0] <= t_s:
            _, name, put = changes.pop()
            standing.pop(name, None)
            if put:
                standing[name] = models[name] | dict(zip("xyz", put.to_in, strict=True)) | {"visible": put.visible}
        dice = [{"id": "die", "x": x, "y": y, "base_mm": [22]} for x, y, _ in battle.dice_at(t_s)]
        yield observer.evidence(t_s, [*standing.values(), *dice], battle.arm_at(t_s))


def scored(battle: Battle, tracker: Tracker, evidence: Iterator[Evidence]) -> Score:
    """What the players would correct at the pauses, if they answered no question."""
    shown: list[list[dict[str, Any]]] = []
    for each in evidence:
        if len(shown) < len(battle.pauses) and each.t_s > battle.pauses[len(shown)].to_s:
            shown.append(tracker.current().models())
        with tracker.stopwatch.stage("matching"):
            tracker.associate(each)
    shown += [tracker.current().models()] * (len(battle.pauses) - len(shown))
    return score_game([pause.models for pause in battle.pauses], shown)


def replayed(battle: Battle) -> Score:
    layout, priors = Layout.from_state(battle.layout), Priors.from_state(battle.deployment)
    return scored(battle, Tracker(calibration_of(battle), layout=layout, priors=priors), evidence_of(battle))


def photographed(battle: Battle) -> Score:
    """The same from a hand-held photograph at each pause, through the network. The tracker is not told the phase."""
    album, layout, priors = Album(battle), Layout.from_state(battle.layout), Priors.from_state(battle.deployment)
    calibration = Calibration.from_opencv(*album.camera, album.size_px, battle.table_in)
    tracker = Tracker(calibration, empty=album.empty, terrain=album.terrain, layout=layout, priors=priors)
    pauses = [(pause.models, tracker.snap(picture).models()) for picture, pause in album.photographs()]
    return score_game(*zip(*pauses, strict=True))


def filmed(battle: Battle, on_frame: Callable[[float], object]) -> Score:
    """The same with pictures, the real observer and the network."""
    footage, priors = Footage(battle), Priors.from_state(battle.deployment)
    empty, terrain, layout = footage.empty_picture(), footage.terrain_picture(), Layout.from_state(battle.layout)
    tracker = Tracker(calibration_of(battle), empty=empty, terrain=terrain, layout=layout, priors=priors)

    def observed() -> Iterator[Evidence]:
        for t_s in filter(tracker.wants, np.arange(0, battle.duration_s, STEP_S).tolist()):
            on_frame(t_s)
            yield from filter(None, [tracker.observe(footage.frame(t_s), t_s)])

    return scored(battle, tracker, observed())
