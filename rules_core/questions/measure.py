"""The tape measure."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import shapely

from rules_core.answer import Answer, Ruled, Shape, Verdict, at_most, some, sure_and_doubtful
from rules_core.geometry import drawn, farthest_gap, line, union
from rules_core.landmarks import things_called
from rules_core.regions import models_needed, unit_counts
from rules_core.rulebook.mission import Counts
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Landmark, Scene, margin_of, rise_between
from rules_core.schema import Inches, Share
from rules_core.state import TableState, Thing
from rules_core.text import length, measured, say, verdict_word
from rules_core.validation import checked_inches, in_range

A = TypeVar("A", bound=Thing)
B = TypeVar("B", bound=Thing)


class Distance(Answer):
    inches: float
    margin: float


class Within(Ruled):
    """Asked of a unit, it gives the `models` that are within, `of` how many."""

    inches: float
    margin: float
    models: tuple[str, ...] = ()
    too_close: tuple[str, ...] = ()
    of: int = 1


def distance(state: TableState, rules: RuleSet, a: str, b: str) -> Distance:
    """The distance between the closest points of two models, units, objectives, pieces, table edges or x,y points."""
    scene = Scene(state, rules)
    first, second = closest_pair(scene, things_called(scene, a), things_called(scene, b))
    inches, margin = scene.inches(first, second), margin_of(first, second)
    reason = say(
        "{a} is {inches} from {b}.",
        "{a} est à {inches} de {b}.",
        a=_named(scene, a, first),
        b=_named(scene, b, second),
        inches=measured(inches, margin),
    )
    return Distance(inches=inches, margin=margin, reason=reason, shapes=(_tape(scene, first, second),))


def within(
    state: TableState,
    rules: RuleSet,
    a: str,
    b: str,
    inches: Inches,
    *,
    wholly: bool = False,
    majority: bool = False,
    share: Share | None = None,
) -> Within:
    """Whether one thing is within some inches of another, of the kinds that `distance` takes.

    A unit is within if any of its models is, and `wholly` within if all of them wholly are. With `majority` or
    a `share`, that many of its models on the table must be.
    """
    scene = Scene(state, rules)
    things, targets = things_called(scene, a), things_called(scene, b)
    limit = checked_inches(inches)
    if isinstance(things[0], Landmark):
        things = closest_pair(scene, things, targets)[:1]
    nearest = {thing.id: closest_pair(scene, [thing], targets)[1] for thing in things}
    reaches = {t.id: _far_edge(scene, t, targets) if wholly else scene.inches(t, nearest[t.id]) for t in things}
    verdicts = {t.id: _is_within(scene, t, targets, reaches[t.id], limit, wholly) for t in things}
    counts: Counts = "majority" if majority else "share" if share is not None else "wholly" if wholly else "any"
    verdict = unit_counts(list(verdicts.values()), counts, in_range(say("share", "la proportion"), share or 0, most=1))

    # The model that decides it is the nearest, the farthest, or the last of those that are needed.
    decider = sorted(things, key=lambda thing: reaches[thing.id])[models_needed(len(things), counts, share or 0) - 1]
    target = nearest[decider.id]
    found, margin = reaches[decider.id], margin_of(decider, target)
    reason = say(
        "{verdict}: {part}{a} is {found} from {b}, against a limit of {limit}.",
        "{verdict} : {part}{a} est à {found} de {b}, pour une limite de {limit}.",
        verdict=verdict_word(verdict),
        part=say("the far edge of ", "le bord opposé de ") if wholly else "",
        a=decider,
        b=_named(scene, b, target),
        found=measured(found, margin, against=limit),
        limit=length(limit),
    )
    answer = Within(
        verdict=verdict,
        inches=found,
        margin=margin,
        reason=reason,
        shapes=(_tape(scene, decider, target), *_range_of(scene, targets, limit)),
        doubts=scene.take_doubts(verdict == "too_close"),
    )
    return _counted(answer, verdicts, limit) if _is_unit(scene, a) and decider.id in scene.models else answer


def closest_pair(scene: Scene, firsts: Sequence[A], seconds: Sequence[B]) -> tuple[A, B]:
    def at_least(a: Thing, b: Thing) -> float:
        return math.dist(a.xy, b.xy) - scene.base(a).outer_radius - scene.base(b).outer_radius

    pairs = sorted(((a, b) for a in firsts for b in seconds), key=lambda pair: at_least(*pair))
    best, least = pairs[0], math.inf
    for pair in pairs:
        if at_least(*pair) >= least:
            break
        if (inches := scene.inches(*pair)) < least:
            best, least = pair, inches
    return best


def _counted(answer: Within, verdicts: dict[str, Verdict], limit: float) -> Within:
    sure, doubtful = sure_and_doubtful(verdicts)
    tally = say(
        " {n} of {of} are within {r}",
        " {n} sur {of} sont à {r} ou moins",
        n=len(sure),
        of=len(verdicts),
        r=length(limit),
    )
    more = say(", and {n} too close to call.", ", et {n} trop juste pour trancher.", n=len(doubtful))
    reason = answer.reason + tally + (more if doubtful else ".")
    return answer.but(models=sure, too_close=doubtful, of=len(verdicts), reason=reason)


def _is_unit(scene: Scene, name: str) -> bool:
    return name in scene.members and name not in scene.models


def _named(scene: Scene, name: str, thing: Thing) -> str:
    return scene.party_name(name) if _is_unit(scene, name) else thing.label


def _tape(scene: Scene, a: Thing, b: Thing) -> Shape:
    gap = scene.gap(a, b)
    return line("measure", (gap.start, gap.end))


def _range_of(scene: Scene, targets: Sequence[Thing], limit: float) -> tuple[Shape, ...]:
    if len(targets) == 1 and not isinstance(targets[0], Landmark):
        return scene.base(targets[0]).drawn("area", limit)
    region = union(scene.base(target).grown(limit) for target in targets)
    return drawn("area", region.intersection(scene.table_top).simplify(0.005))


def _is_within(
    scene: Scene, thing: Thing, targets: Sequence[Thing], reach: float, limit: float, wholly: bool
) -> Verdict:
    if len(targets) == 1:
        return scene.within(thing, targets[0], limit, wholly=wholly)
    verdict = at_most(reach, limit, max(margin_of(thing, target) for target in targets))
    if verdict != "too_close":
        return verdict
    if not wholly:
        return some(scene.within(thing, target, limit) for target in targets)
    question = say("Is {m} wholly within {r}?", "{m} est-il entièrement à {r} ou moins ?", m=thing, r=length(limit))
    return scene.judge(verdict, f"wholly within|{limit:g}|{thing.id}|{targets[0].id}+", (thing, *targets), question)


def _far_edge(scene: Scene, thing: Thing, targets: Sequence[Thing]) -> float:
    """How far the farthest point of a base is from whichever target is nearest to that point."""
    base = scene.base(thing)
    by_one = min(math.hypot(farthest_gap(base, scene.base(t)), rise_between(thing, t)) for t in targets)
    if len(targets) == 1:
        return by_one
    rim = shapely.points(base.edge_points())
    gaps = [
        np.hypot(
            np.maximum(shapely.distance(rim, scene.base(t).core) - scene.base(t).padding, 0), rise_between(thing, t)
        )
        for t in targets
    ]
    return min(by_one, float(np.min(gaps, axis=0).max()))
