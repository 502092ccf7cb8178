"""A whole seeded game as a script: who is picked up and put down, where and when. Nothing is rendered."""

import math
from typing import Any, Literal

import numpy as np

from models.sim.armies import SimUnit, muster
from models.sim.battlefield import Battlefield
from models.sim.camera import overhead_camera
from models.sim.hands import Arm, Hands
from models.sim.manoeuvres import Manoeuvre, cluster_in, put_down
from models.sim.position import Position
from models.sim.script import Call, Handling, Litter, Pause, Place, Step, Throw
from models.sim.shapes import Array

PAUSE_S = 3.0
_ENGAGED_IN, _PILE_IN, _CHARGE_IN, _RANGE_IN, _ARRIVAL_IN = 1.0, 3.0, 8.0, 24.0, 9.2
_DIE_IN = 0.45  # from a die's centre to its corner
_LITTER: tuple[tuple[Literal["token", "card"], float, int], ...] = (("token", 0.55, 5), ("card", 2.2, 2))


def _place(at_in: Array) -> Place:
    x, y, z = at_in.tolist()
    return x, y, z


class Battle:
    """Side `a` has the first of `turns` player turns. A turn lasts about 45 s over `pace`.

    With `in_view`, the players keep their models on open ground, where the camera sees them. With `untidy`,
    they keep no formation, the defenders pile in too, and casualties are taken from the front.
    """

    def __init__(
        self,
        seed: int,
        per_side: int = 50,
        table_in: tuple[float, float] = (60, 44),
        turns: int = 6,
        pace: float = 1.0,
        in_view: bool = False,
        untidy: bool = False,
    ) -> None:
        self.seed, self.table_in, self.turns, self._in_view, self._untidy = seed, table_in, turns, in_view, untidy
        self._rng = rng = np.random.default_rng(seed)
        self.tilt_deg = rng.uniform(0, 16)
        self.dull_sides = tuple(side for side in "ab" if rng.random() < 0.25)  # painted much like the mat
        self.camera_in = overhead_camera(table_in, (1920, 1080), self.tilt_deg, wide_angle=False).position_in
        self.field = Battlefield(rng, table_in, self.camera_in)
        self.units = [unit for side in "ab" for unit in muster(rng, side, per_side)]
        self.layout = self.field.layout()
        self.handlings: list[Handling] = []
        self.throws: list[Throw] = []
        self.pauses: list[Pause] = []
        self.calls: list[Call] = []
        self._position, self._hands = Position(self.field, self.units), Hands(table_in, pace)
        self._vacated_in: list[Array] = []
        self._deploy()
        self.deployment = self._deployment()
        self.headings_rad = dict(zip(self._position.ids, self._position.heading_rad.tolist(), strict=True))
        self.litter = [
            Litter(kind, at_in, radius_in)
            for kind, radius_in, count in _LITTER
            for at_in in self._scatter(rng.uniform(0, table_in, (60, 2)), radius_in, count)
        ]
        self._pause("deployment", None, "moving")
        for turn in range(turns):
            self._play_turn(turn // 2 + 1, "ab"[turn % 2])
        self.duration_s = self._hands.now_s

    def arm_at(self, t_s: float) -> Arm | None:
        return self._hands.arm_at(t_s)

    def dice_at(self, t_s: float) -> tuple[Place, ...]:
        return next((throw.dice_in for throw in self.throws if throw.thrown_s <= t_s < throw.gathered_s), ())

    def _deploy(self) -> None:
        (width, depth), zone_in = self.table_in, self.field.zone_depth_in
        for side, band_in in (("a", (0.1, zone_in - 0.1)), ("b", (depth - zone_in + 0.1, depth - 0.1))):
            units = [unit for unit in self.units if unit.side == side and unit.arrives_in_round is None]
            for unit, share in zip(units, self._rng.permutation(np.linspace(0.14, 0.86, len(units))), strict=True):
                centre_in = np.array([share * width, np.mean(band_in) + self._rng.uniform(-0.2, 0.2) * zone_in])
                plan = self._plan(unit, band_in=band_in)
                for model, wanted_in in self._knot(unit, centre_in).items():
                    put_down(self._rng, self._position, model, wanted_in, plan)

    def _deployment(self) -> dict[str, Any]:
        models = [
            self._position.state(model)
            | {"move": unit.sheet.move_in, "keywords": [unit.sheet.keyword]}
            | ({} if self._position.standing[model] else {"status": "reserve"})
            for model, unit in enumerate(self._position.units)
        ]
        units = [{"id": unit.id, "side": unit.side, "name": unit.name} for unit in self.units]
        return self.layout | {"units": units, "models": models}

    def _plan(self, unit: SimUnit, **limits: Any) -> Manoeuvre:
        upstairs = unit.sheet.keyword == "infantry" and self._rng.random() < 0.5
        return Manoeuvre(upstairs=upstairs, in_view=self._in_view, **limits)

    def _knot(self, unit: SimUnit, centre_in: Array) -> dict[int, Array]:
        models = [self._position.ids.index(model_id) for model_id in unit.model_ids]
        places_in = cluster_in(self._rng, centre_in, len(models), self._position.radii_in[models[0], 0])
        return dict(zip(models, places_in, strict=True))

    def _scatter(self, places_in: Array, radius_in: float, count: int) -> list[Place]:
        """The first `count` of these places at which flat things lie level, and clear of models and of each other."""
        levels_in = self.field.levels_in(places_in, radius_in, upstairs=True)
        free = np.isfinite(levels_in) & self._position.has_room(places_in, np.full(2, radius_in))
        free &= np.linalg.norm(places_in[:, None] - self.field.objectives_in, axis=2).min(1) > radius_in + 0.8
        kept: list[Place] = []
        for at_in in np.column_stack([places_in, levels_in])[free].round(3):
            if len(kept) < count and all(math.dist(at_in, other) > 2 * radius_in for other in kept):
                kept.append(_place(at_in))
        return kept

    def _pause(self, event: str, side: str | None, phase: Literal["moving", "fighting"]) -> None:
        hands = self._hands
        hands.withdraw()
        self.pauses.append(Pause(event, side, phase, hands.now_s, hands.now_s + PAUSE_S, self._position.models()))
        hands.now_s += PAUSE_S + 0.1

    def _call(self, round_number: int, side: str, step: Step) -> None:
        self._hands.withdraw()
        self.calls.append(Call(self._hands.now_s, round_number, side, step, self._position.models()))

    def _play_turn(self, round_number: int, side: str) -> None:
        army = [unit for unit in self.units if unit.side == side]
        self._vacated_in = []
        self._call(round_number, side, "move")
        for unit in self._front_first(army):
            if self._distance_to_enemy_in(unit) > _ENGAGED_IN and self._rng.random() < 0.9:
                self._advance(unit)
        for unit in army:
            if unit.arrives_in_round == round_number:
                self._arrive(unit)
        self._pause(f"round {round_number}, {side}: movement", side, "moving")
        self._call(round_number, side, "shoot")
        shooters = [u for u in self._front_first(army) if _ENGAGED_IN < self._distance_to_enemy_in(u) < _RANGE_IN]
        for unit in shooters[:1]:
            self._attack(unit)
        self._call(round_number, side, "charge")
        engaged = [unit for unit in army if self._distance_to_enemy_in(unit) <= _ENGAGED_IN]
        for unit in [u for u in shooters if self._distance_to_enemy_in(u) < _CHARGE_IN][:2]:
            self._close_in(unit, _CHARGE_IN + 2)
        self._call(round_number, side, "fight")
        fighting = [u for u in self.units if u.side != side and self._distance_to_enemy_in(u) <= _ENGAGED_IN]
        for unit in engaged[:2] + fighting[: 2 * self._untidy]:
            self._close_in(unit, _PILE_IN - 0.2)
        for unit in [u for u in self._front_first(army) if self._distance_to_enemy_in(u) <= _ENGAGED_IN][:2]:
            self._attack(unit)
        self._pause(f"round {round_number}, {side}: shooting and fighting", side, "fighting")
        self._call(round_number, side, "end")

    def _nearest_enemy(self, unit: SimUnit) -> tuple[float, SimUnit | None]:
        position = self._position
        models, enemies = position.of_unit(unit), position.enemies_of(unit.side)
        if not models or not enemies:
            return math.inf, None
        gaps_in = position.gaps_in(position.at_in[models, :2], position.radii_in[models[0], [1, 1]], 0, enemies).min(0)
        return float(gaps_in.min()), position.units[enemies[gaps_in.argmin()]]

    def _distance_to_enemy_in(self, unit: SimUnit) -> float:
        return self._nearest_enemy(unit)[0]

    def _front_first(self, army: list[SimUnit]) -> list[SimUnit]:
        return sorted((unit for unit in army if self._position.of_unit(unit)), key=self._distance_to_enemy_in)

    def _goal_in(self, unit: SimUnit, centre_in: Array) -> Array:
        """The ground that another unit has just left, cover, the enemy or an objective."""
        draw, (distance_in, enemy) = self._rng.random(), self._nearest_enemy(unit)
        in_reach = [at for at in self._vacated_in if 3 < math.dist(at, centre_in) < unit.sheet.move_in + 2]
        if draw < 0.35 and in_reach:
            return in_reach[-1]
        forwards = 1 if unit.side == "a" else -1
        for piece in self.field.scene.pieces if draw < 0.75 and not self._in_view else ():
            cover_in = (piece.floors[0][1] if piece.floors else piece.footprint_in).mean(0)
            ahead = (cover_in[1] - centre_in[1]) * forwards > 0
            in_range = 2.5 < math.dist(cover_in, centre_in) < unit.sheet.move_in + 2
            if (piece.floors or piece.kind in ("wood", "hill")) and ahead and in_range:
                return np.asarray(cover_in)
        if enemy and (distance_in < 14 or draw > 0.8):
            return self._position.centre_in(self._position.of_unit(enemy))
        objectives = self.field.objectives_in
        behind = (objectives[:, 1] - centre_in[1]) * forwards < 0
        return np.asarray(objectives[(np.linalg.norm(objectives - centre_in, axis=1) + 12 * behind).argmin()])

    def _advance(self, unit: SimUnit) -> None:
        position, rng = self._position, self._rng
        models = position.of_unit(unit)
        centre_in, reach_in = position.centre_in(models), unit.sheet.move_in - 0.3
        way_in = self._goal_in(unit, centre_in) - centre_in
        length_in = max(float(np.linalg.norm(way_in)), 1e-6)
        shift_in = way_in / length_in * np.clip(length_in, 3, reach_in * rng.uniform(0.85, 1))
        models.sort(key=lambda model: -position.at_in[model, :2] @ way_in)
        drawn_in = (position.at_in[models, :2] - centre_in) * rng.uniform(0.6, 1.05)
        if self._untidy:
            drawn_in = cluster_in(rng, np.zeros(2), len(models), position.radii_in[models[0], 0])
            drawn_in = drawn_in[np.argsort(-drawn_in @ way_in)]
        wanted_in = centre_in + shift_in + drawn_in + rng.normal(0, 0.5, drawn_in.shape)
        self._carry(unit, dict(zip(models, wanted_in, strict=True)), self._plan(unit, reach_in=reach_in))
        self._vacated_in.append(centre_in)

    def _arrive(self, unit: SimUnit) -> None:
        position = self._position
        places_in = self._rng.uniform(3, np.subtract(self.table_in, 3), (40, 2))
        gaps_in = position.gaps_in(places_in, np.zeros(2), 0, position.enemies_of(unit.side)).min(1, initial=99)
        hindered = ~np.isfinite(self.field.levels_in(places_in, 2.0))
        centre_in = places_in[(np.abs(gaps_in - _ARRIVAL_IN - 3) + 3 * hindered).argmin()]
        self._carry(unit, self._knot(unit, centre_in), self._plan(unit, clear_of_enemy_in=_ARRIVAL_IN))

    def _close_in(self, unit: SimUnit, reach_in: float) -> None:
        """A charge or a pile-in. Models that already touch an enemy stay."""
        position = self._position
        if (enemy := self._nearest_enemy(unit)[1]) is None:
            return
        foes = position.of_unit(enemy)
        gaps_in = {model: position.gaps_from_in(model, foes) for model in position.of_unit(unit)}
        plan = self._plan(unit, reach_in=reach_in, foes=foes, placed=[m for m in gaps_in if gaps_in[m].min() < 0.3])
        wanted_in = {}
        for model in sorted(gaps_in.keys() - plan.placed, key=lambda model: gaps_in[model].min()):
            way_in = position.at_in[foes[gaps_in[model].argmin()], :2] - position.at_in[model, :2]
            stride_in = min(reach_in, gaps_in[model].min())
            wanted_in[model] = position.at_in[model, :2] + way_in / np.linalg.norm(way_in) * stride_in
        self._carry(unit, wanted_in, plan)

    def _handfuls(self, models: list[int]) -> list[list[int]]:
        handfuls = []
        while models:
            radius_in = self._position.radii_in[models[0], 0]
            size = int(self._rng.choice([1, 2, 3, 4, 5], p=[0.05, 0.15, 0.3, 0.25, 0.25]))
            size = min(size, 5 if radius_in < 0.7 else 3 if radius_in < 1 else 2)
            handfuls.append(models[:size])
            models = models[size:]
        return handfuls

    def _touch(self, side: str, models: list[int]) -> list[float]:
        """The hand goes to each model in turn."""
        places_in = self._position.at_in[models]
        return [self._hands.reach(side, at_in, 0.14 if index else 0.5) for index, at_in in enumerate(places_in)]

    def _let_go(self) -> None:
        if self._rng.random() < 0.55:
            self._hands.withdraw()
            self._hands.wait(self._rng.uniform(0.1, 1.0))

    def _carry(self, unit: SimUnit, wanted_in: dict[int, Array], plan: Manoeuvre) -> None:
        position = self._position
        for handful in self._handfuls(list(wanted_in)):
            lifted_s = self._touch(unit.side, handful) if position.standing[handful[0]] else [None] * len(handful)
            position.standing[handful] = False
            for model in handful:
                put_down(self._rng, position, model, wanted_in[model], plan)
            for model, up_s, down_s in zip(handful, lifted_s, self._touch(unit.side, handful), strict=True):
                to_in, visible = _place(position.at_in[model]), float(position.visible[model])
                heading_rad = float(position.heading_rad[model])
                self.handlings.append(Handling(position.ids[model], up_s, down_s, to_in, visible, heading_rad))
            self._let_go()

    def _attack(self, unit: SimUnit) -> None:
        """Dice are thrown by the target, its owner takes off the slain, and the dice are picked up."""
        position, hands, rng = self._position, self._hands, self._rng
        if (target := self._nearest_enemy(unit)[1]) is None:
            return
        models = position.of_unit(target)
        centre_in = position.centre_in(models)
        tray_in = (centre_in + rng.normal(0, 3, 2)).clip(2, np.subtract(self.table_in, 2))
        dice_in = self._scatter(
            rng.normal(tray_in, np.linspace(1, 5, 120)[:, None], (120, 2)), _DIE_IN, int(rng.integers(5, 16))
        )
        thrown_s = hands.reach(unit.side, tray_in, 0.4)
        hands.withdraw()
        hands.wait(rng.uniform(0.6, 1.6))
        # From the outside in, which keeps the rest coherent.
        away_in = 2 * centre_in - position.centre_in(position.of_unit(unit)) if self._untidy else centre_in
        models.sort(key=lambda model: -math.dist(position.at_in[model, :2], away_in))
        slain = models[: rng.binomial(5, 0.5 if position.radii_in[models[0], 0] < 0.7 else 0.15)]
        for handful in self._handfuls(slain):
            for model, lifted_s in zip(handful, self._touch(target.side, handful), strict=True):
                self.handlings.append(Handling(position.ids[model], lifted_s, None, None, 0.0))
            position.standing[handful] = False
            hands.withdraw()
        self.throws.append(Throw(thrown_s, hands.reach(unit.side, tray_in, 0.4), tuple(dice_in)))
        self._let_go()
