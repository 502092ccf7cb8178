"""Finding room on the table for a plate of words, so that it hides as little as it can."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from rules_core import TableState
from service.drawing.projection import XYZ

# Half a plate's size, as shares of the table's long side, which is taken to run across the picture and fill most of it.
WIDE_PLATE, SMALL_PLATE = (0.095, 0.028), (0.06, 0.028)
_GAP = 0.022
_POINTS_A_LEG = 13
# Each is as bad as hiding this many models.
_ON_A_LINE, _ON_A_PLATE, _OFF_THE_TABLE = 0.9, 4, 2.5
_WAYS = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))


def room_beside(
    at: XYZ,
    plate: tuple[float, float],
    state: TableState,
    lines: Iterable[Sequence[XYZ]] = (),
    plates: Sequence[XYZ] = (),
    clear_in: float = 0,
) -> XYZ:
    """The plate's middle, at least `clear_in` from `at`."""
    width, depth = state.table.width, state.table.depth
    long = max(width, depth)
    half_x, half_y = (share * long for share in (plate if width >= depth else plate[::-1]))
    things = [*(m.xy for m in state.models if m.on_table), *(o.xy for o in state.objectives)]
    drawn = [point for line in lines for leg in pairwise(line) for point in np.linspace(*leg, _POINTS_A_LEG).tolist()]
    slack = _GAP * long * 0.7

    def spot(way: tuple[int, int]) -> XYZ:
        gap = (_GAP * long + clear_in) / math.hypot(*way)
        return round(at[0] + way[0] * (half_x + gap), 2), round(at[1] + way[1] * (half_y + gap), 2), at[2]

    def cost(middle: XYZ) -> float:
        x, y, _ = middle

        def under(points: Iterable[Sequence[float]], room_x: float = slack, room_y: float = slack) -> int:
            return sum(abs(p[0] - x) < half_x + room_x and abs(p[1] - y) < half_y + room_y for p in points)

        off = not (half_x / 2 < x < width - half_x / 2 and half_y < y < depth - half_y)
        return (
            under(things)
            + _ON_A_LINE * bool(under(drawn))
            + _ON_A_PLATE * under(plates, half_x, half_y)
            + _OFF_THE_TABLE * off
        )

    return min(map(spot, _WAYS), key=cost)
