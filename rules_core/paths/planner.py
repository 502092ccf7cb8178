"""A model's way to a goal as the players need it: by their waypoints, with its climbs, tests and caveats."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rules_core.answer import Ruled
from rules_core.geometry import Base, line
from rules_core.paths.air import through_the_air
from rules_core.paths.ground import Ground, Stance
from rules_core.paths.mover import ON_FOOT, Gait, Mover, rounded_up
from rules_core.paths.routing import CostedPath, Goal, cheapest, to_spot
from rules_core.rulebook.moving import Flight
from rules_core.scene import Scene
from rules_core.schema import Frozen, Position
from rules_core.state import Miniature, ids_of
from rules_core.terrain import Terrain
from rules_core.text import Text, joined, length, listed, say
from rules_core.validation import as_position

# A route that bends is made of straight legs and sampled points, which may put it this far off the true least.
BEND_ERROR_IN = 0.01
# The end of a move may be this far inside something before we say that the base doesn't fit there.
SQUEEZE_IN = 0.15


class Step(Frozen):
    """A climb, a drop or a jump across a gap. A failed `test` on the way down is a hit of `fall_strength`."""

    kind: Literal["climb", "drop", "jump"]
    x: float
    y: float
    inches: float
    test: bool
    fall_strength: int | None = None


class Routed(Ruled):
    """`inches` is null with no route. An `upper_bound` might be beaten, and `unknown_walls` might make it longer."""

    inches: float | None = None
    margin: float = 0
    path: tuple[tuple[float, float, float], ...] = ()
    steps: tuple[Step, ...] = ()
    tests: int = 0
    upper_bound: bool = False
    unknown_walls: tuple[str, ...] = ()
    airborne: bool = False


@dataclass
class RoutePlanner:
    """Routes from where one model stands, by way of a player's waypoints if there are any."""

    scene: Scene
    model: Miniature
    via: Sequence[Position] = ()
    gait: Gait = ON_FOOT

    def __post_init__(self) -> None:
        self.ground = Ground(self.scene, Mover(self.scene, self.model, self.gait, pivots=bool(self.via)))
        self.start = self.ground.start()
        self.waypoints = [self.spot(point) for point in self.via]

    def spot(self, point: Position, sigma: float = 0) -> Stance:
        x, y, z = as_position(point)
        base = Base.of(self.model.moved_to(x, y))
        return Stance((x, y), self.ground.level_at(base, z), SQUEEZE_IN + 2 * sigma)

    @property
    def last_stop(self) -> Stance:
        return self.waypoints[-1] if self.waypoints else self.start

    def to(self, goal: Goal, end_z: float | None, worth: float) -> Routed:
        """The route, with a verdict of yes if there is one. Anything up to `worth` long is sure to be found."""
        spots, cost = [self.start], 0.0
        for start, end in zip([self.start, *self.waypoints], [*map(to_spot, self.waypoints), goal], strict=True):
            leg = cheapest(self.ground, start, end, worth)
            if leg is None:
                return Routed(verdict="no", upper_bound=self._might_be_beaten, reason=self._no_way(worth))
            spots, cost = [*spots, *leg.spots[1:]], cost + leg.cost
        return self._described(CostedPath(spots, cost), end_z)

    @property
    def _might_be_beaten(self) -> bool:
        return bool(self.via) or not self.scene.base(self.model).is_round

    def _no_way(self, worth: float) -> Text:
        reason = say(
            "The base of {m} has no way there within {r}.",
            "Le socle de {m} n'a aucun passage de {r} ou moins.",
            m=self.model,
            r=length(worth),
        )
        if not (self.via or self.scene.base(self.model).is_round):
            reason += say(" If it fits by turning, give waypoints.", " S'il passe en pivotant, donnez des étapes.")
        return reason

    def _described(self, trail: CostedPath, end_z: float | None) -> Routed:
        ground, cost, plan = self.ground, trail.cost, trail.plan
        path = [(*spot.xy, spot.level.z) for spot in trail.spots]
        # Hills are part of the table top, so their height comes in only here, as an even slope.
        path[0] = (*path[0][:2], self.model.z)
        if end_z is not None:
            path[-1] = (*path[-1][:2], end_z)
            if all(spot.level is ground.table for spot in trail.spots) and not ground.mover.is_free(
                abs(end_z - self.model.z)
            ):
                cost = math.hypot(cost, end_z - self.model.z)
        steps = [step for a, b in itertools.pairwise(trail.spots) if (step := self._step(a, b))]
        flight = ground.mover.rule.flight if self.gait.airborne else None
        if flight:
            measured = flight.heights == "measured"
            cost = flight.penalty + (through_the_air(self.scene, plan, path[0][2], path[-1][2]) if measured else cost)
        cost += _drops_paid_for(steps, ground.mover)
        bends = plan.length > math.dist(trail.spots[0].xy, trail.spots[-1].xy) + 1e-6
        whole_legs = ground.mover.whole_legs
        unmapped = [p for p in self.scene.terrain if ground.is_unmapped(p) and self.scene.footprint(p).intersects(plan)]
        upper_bound = bool(self.via) or (bends and (self._might_be_beaten or whole_legs))
        return Routed(
            verdict="yes",
            inches=cost,
            margin=BEND_ERROR_IN if bends and not (self.via or whole_legs) else 0,
            path=tuple(point for point, _ in itertools.groupby(path)),
            steps=tuple(steps),
            tests=sum(step.test for step in steps),
            upper_bound=upper_bound,
            airborne=self.gait.airborne,
            unknown_walls=ids_of(unmapped),
            reason=joined(_remarks(steps, upper_bound, unmapped, flight), ""),
            shapes=(line("route", (spot.xy for spot in trail.spots)),),
        )

    def _step(self, a: Stance, b: Stance) -> Step | None:
        mover, rise, across = self.ground.mover, b.level.z - a.level.z, math.dist(a.xy, b.xy)
        if a.level is b.level or (across < 1e-9 and mover.is_free(abs(rise))):
            return None
        test = mover.rule.tests and (across > 1e-9 or not self.ground.has_ladder(a.xy, a.level, b.level))
        if across > 1e-9:
            kind, inches, fall = "jump", across + 2 * mover.base.inner_radius, a.level.z
        else:
            kind, inches, fall = "climb" if rise > 0 else "drop", abs(rise), -rise
        strength = int(fall + 1e-9) if test and kind != "climb" else None
        return Step(kind=kind, x=a.xy[0], y=a.xy[1], inches=inches, test=test, fall_strength=strength)


def _drops_paid_for(steps: list[Step], mover: Mover) -> float:
    """The search gives every drop its free inches, but a move has them only once."""
    spared = sum(min(step.inches, mover.rule.free_drop) for step in steps if step.kind == "drop")
    owed = max(spared - mover.rule.free_drop, 0)
    return rounded_up(owed) if mover.whole_legs else owed


def _remarks(steps: list[Step], upper_bound: bool, unmapped: list[Terrain], flight: Flight | None) -> Iterator[Text]:
    """What a player should know of a route, as sentences that each start with a space."""
    if flight and flight.penalty:
        yield say(" It flies, which costs {r} of that.", " Il vole, ce qui en coûte {r}.", r=length(flight.penalty))
    elif flight:
        yield say(" It flies.", " Il vole.")
    kinds = {"climb": say("A climb", "Escalade"), "drop": say("A drop", "Saut en bas"), "jump": say("A jump", "Saut")}
    for step in steps:
        told = say(" {kind} of {h}", " {kind} de {h}", kind=kinds[step.kind], h=length(step.inches))
        if step.test:
            told += say(", with an Initiative test", ", avec un test d'Initiative")
        if step.fall_strength:
            told += say(" (a fall is Strength {n})", " (chute : Force {n})", n=step.fall_strength)
        yield told + "."
    if upper_bound:
        yield say(" A shorter way may exist.", " Un chemin plus court peut exister.")
    if unmapped:
        yield say(
            " The walls of {t} aren't drawn, so it may be longer.",
            " Les murs de {t} ne sont pas tracés : ce peut être plus long.",
            t=listed(unmapped),
        )
