"""Measurements and moves, in the few words that can be read on a stream."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from rules_core import Answer, Miniature, Shape, TableState, Text
from rules_core.questions.areas import Area
from rules_core.questions.charge import Charge
from rules_core.questions.view import FieldOfView
from rules_core.text import joined, length, measured, percent, say, verdict_word
from service.broadcast.naming import without_ids
from service.broadcast.placing import SMALL_PLATE, WIDE_PLATE, room_beside
from service.broadcast.programme import Callout, Measurement, MoveTrail, RaisedShape
from service.drawing.projection import XYZ
from service.live.history import RecentMove
from service.live.measuring import Answered

MOVE_SHOWN_S = 6.0
MOST_MOVES_WORDED = 3


def measurement_of(focus: Sequence[Answered], state: TableState) -> Measurement | None:
    """The first answer is the one drawn. A charge that comes with it adds its odds, and its route if that bends."""
    answers = [each.answer for each in focus if each.answer]
    if not answers:
        return None
    first, named = answers[0], [value for value in focus[0].args.values() if isinstance(value, str)]
    picked = [model for model in state.models if model.id in named]
    charge = next((answer for answer in answers if isinstance(answer, Charge)), None)
    shapes = [_raised(shape, first, picked) for shape in first.shapes]
    if charge and charge is not first and charge.roll is not None and len(charge.path) > 2:
        shapes += [_raised(shape, charge, picked) for shape in charge.shapes if shape.role == "route"]
    kinds: dict[str, Literal["picked", "lit", "doubtful"]] = {}
    kinds.update((name, "lit") for name in getattr(first, "models", ()))
    kinds.update((name, "doubtful") for name in getattr(first, "too_close", ()))
    kinds.update((model.id, "picked") for model in picked)
    callout = _callout(first, charge, shapes, picked, state)
    caption = None if callout else without_ids(first.reason, state)
    return Measurement(shapes=tuple(shapes), kinds=kinds, callout=callout, caption=caption)


def trails_of(moves: Sequence[RecentMove], state: TableState) -> tuple[MoveTrail, ...]:
    """Oldest first. Of a squad that moves together, only the longest move is written out."""
    sides = {model.id: model.side for model in state.models}
    longest = {move.event: move for move in sorted(moves, key=lambda move: move.inches)}
    worded = [longest[event] for event in sorted(longest)[-MOST_MOVES_WORDED:]]
    trails: list[MoveTrail] = []
    for move in moves:
        path, callout = move.path if len(move.path) > 1 else (move.start, move.end), None
        if any(move is each for each in worded):
            taken = [trail.callout.middle for trail in trails if trail.callout]
            middle = room_beside(move.end, SMALL_PLATE, state, [path], taken)
            callout = Callout(move.end, middle, *_move_words(move))
        trails.append(MoveTrail(move.model, sides.get(move.model), path, callout, move.too_far, move.at + MOVE_SHOWN_S))
    return tuple(trails)


def _move_words(move: RecentMove) -> tuple[Text, Text]:
    if move.allowed is None:
        return length(round(move.inches, 1)), say("moved", "parcourus")
    # Enough digits that a move which is too long never reads "6 of 6".
    digits = 2 if move.allowed < move.inches < move.allowed + 0.1 else 1
    detail = say("moved, of {limit}", "parcourus sur {limit}", limit=length(move.allowed))
    return length(round(move.inches, digits)), detail


def _callout(
    answer: Answer, charge: Charge | None, shapes: Sequence[RaisedShape], picked: Sequence[Miniature], state: TableState
) -> Callout | None:
    headline, detail = _words(answer, charge)
    lines = [each.points for each in shapes if each.shape.kind == "line" and len(each.points) > 1]
    if headline and lines:
        a, b = max(pairwise(lines[0]), key=lambda leg: math.dist(*leg))
        at = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2
        middle = room_beside(at, WIDE_PLATE, state, lines)
    elif headline and shapes and picked:
        centre, edge = picked[0].xyz, _edge(shapes[0])
        middle = room_beside(centre, SMALL_PLATE, state, clear_in=min(math.dist(centre, point) for point in edge))
        at = min(edge, key=lambda point: math.dist(point, middle))
    else:
        return None
    return Callout(at=at, middle=middle, headline=headline, detail=detail)


def _words(answer: Answer, charge: Charge | None) -> tuple[Text | None, Text | None]:
    if isinstance(answer, Area):
        inside = say("{n} inside", "{n} dans la zone", n=len(answer.models))
        doubtful = say("{n} too close to call", "{n} trop juste", n=len(answer.too_close))
        return length(answer.radius), joined([inside, doubtful], " · ") if answer.too_close else inside
    if (inches := getattr(answer, "inches", None)) is None:
        return None, None
    verdict = getattr(answer, "verdict", None)
    detail = _odds(charge) if charge else verdict_word(verdict) if verdict else None
    return measured(inches, getattr(answer, "margin", 0)), detail


def _odds(charge: Charge) -> Text:
    if charge.verdict == "too_close":
        rolls = " / ".join(f"{roll}+" for roll in charge.rolls) if len(charge.rolls) > 1 else verdict_word("too_close")
        return say("Charge: {rolls}", "Charge : {rolls}", rolls=rolls)
    if charge.roll:
        return say("Charge {n}+ · {odds}", "Charge {n}+ · {odds}", n=charge.roll, odds=percent(charge.chance))
    return say("In charge range", "À portée de charge") if charge.chance else say("No charge", "Charge impossible")


def _edge(raised: RaisedShape) -> Sequence[XYZ]:
    if raised.shape.kind != "circle":
        return raised.points
    (x, y, z), spokes = raised.points[0], (cmath.rect(raised.shape.radius, n * math.tau / 8) for n in range(8))
    return [(x + spoke.real, y + spoke.imag, z) for spoke in spokes]


def _raised(shape: Shape, answer: Answer, picked: Sequence[Miniature]) -> RaisedShape:
    """The rules draw on the flat, but from the camera a base upstairs is seen inches away from the mat under it."""
    if shape.kind != "line":
        z = picked[0].z if picked and shape.role == "area" and not isinstance(answer, FieldOfView) else 0
        return RaisedShape(shape, tuple((x, y, z) for x, y in shape.points))
    if shape.role == "route" and len(path := getattr(answer, "path", ())) > 1:
        return RaisedShape(shape, tuple(path))
    heights = [min(picked, key=lambda m: math.dist(point, m.xy)).z if picked else 0 for point in shape.points]
    return RaisedShape(shape, tuple((x, y, z) for (x, y), z in zip(shape.points, heights, strict=True)))
