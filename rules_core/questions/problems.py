"""The answer to a check: a list of what is wrong, and by how much."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rules_core.answer import Ruled, Shape, Verdict, at_most, every, opposite, shapes_of
from rules_core.scene import Scene, margin_of
from rules_core.schema import Frozen
from rules_core.state import Miniature, Objective, Side, Thing
from rules_core.terrain import Terrain
from rules_core.text import TOO_CLOSE_TO_CALL, Text, joined, length, measured, say, titled

CheckName = Literal["deployment", "reserves", "objectives", "terrain", "placement", "garrison", "transport", "move"]


class Problem(Frozen):
    """`by_inches` is how far it is from legal, where that is a length. It may be too close to call."""

    check: CheckName
    ids: tuple[str, ...]
    reason: Text
    verdict: Verdict = "no"
    by_inches: float | None = None
    shapes: tuple[Shape, ...] = ()


class Checked(Ruled):
    problems: tuple[Problem, ...]


def excess(
    check: CheckName,
    ids: Sequence[str],
    inches: float,
    what: Text,
    margin: float = 0,
    shapes: Iterable[Shape] = (),
    *,
    strict: bool = False,
) -> Iterator[Problem]:
    """A problem, if something is over its limit by `inches`. With `strict`, being on the limit is one too."""
    verdict = at_most(inches + 2e-6 * strict, 0, margin)
    if verdict == "no":
        reason = say("{what}, by {by}.", "{what}, de {by}.", what=what, by=measured(max(inches, 0.01), margin))
    elif verdict == "too_close":
        reason = say("Too close to call whether {what}.", "Trop juste pour dire si {what}.", what=what)
    else:
        return
    yield Problem(
        check=check, ids=tuple(ids), verdict=verdict, by_inches=max(inches, 0), reason=reason, shapes=tuple(shapes)
    )


def misplaced(
    scene: Scene, check: CheckName, thing: Thing, inches: float, what: Text, *, strict: bool = False
) -> Iterator[Problem]:
    """The excess of one model or objective, which is outlined. A marker may be a point, so it gets a ring."""
    outline = scene.base(thing).drawn("fault", 0.5 if isinstance(thing, Objective) else 0)
    return excess(check, [thing.id], inches, what, margin_of(thing), outline, strict=strict)


def too_near(a: Thing | Terrain, limit: float, b: Thing | Terrain) -> Text:
    return say("{a} is inside {r} of {b}", "{a} empiète sur les {r} autour de {b}", a=a, b=b, r=length(limit))


def fault(check: CheckName, thing: Thing | Terrain | Side, reason: Text, verdict: Verdict = "no") -> Problem:
    """A problem that is no matter of length."""
    if verdict == "too_close":
        reason = titled(TOO_CLOSE_TO_CALL, reason)
    return Problem(check=check, ids=(thing.id,), reason=reason, verdict=verdict)


def fault_if(broken: Verdict, check: CheckName, model: Miniature, reason: Text) -> Iterator[Problem]:
    if broken != "no":
        yield fault(check, model, reason, opposite(broken))


def report(found: Iterable[Problem], all_clear: Text) -> Checked:
    problems = tuple(found)
    return Checked(
        verdict=every(problem.verdict for problem in problems),
        problems=problems,
        reason=joined(problem.reason for problem in problems) if problems else all_clear,
        shapes=shapes_of(problems),
    )
