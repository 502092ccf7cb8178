"""Where the score bar goes, so that it clears the table, and what that leaves for the other panels."""

import math
from dataclasses import dataclass
from functools import lru_cache

from rules_core import Table
from service.broadcast.overlay.scene import OverlayScene
from service.drawing.primitives import Style
from service.drawing.projection import Projection

MARGIN, TOP = 32, 20
BAR_WIDTH, BAR_HEIGHT, ROW_GAP, STATUS_HEIGHT = 1240, 68, 8, 40
_SMALLEST_BAR = 0.7


@dataclass(frozen=True)
class PanelLayout:
    bar_top: float
    bar_scale: float
    foot: float  # what the ticker, the caption and the mini-map stand on
    status_top: float | None = None  # None if the objectives do not fit under the bar, and go beside it


def panel_layout(scene: OverlayScene) -> PanelLayout:
    rows = max(1, math.ceil(len(scene.programme.state.sides) / 2))
    height, foot = rows * (BAR_HEIGHT + ROW_GAP) - ROW_GAP, scene.size[1] - MARGIN
    above, table_bottom = _table_span(scene.view.projection, scene.programme.state.table)
    if above >= height + STATUS_HEIGHT:
        top = min(TOP, above - height - STATUS_HEIGHT)
        return PanelLayout(top, 1, foot, top + height)
    if above / height < _SMALLEST_BAR <= (scale := min(1, (foot - table_bottom) / height)):
        top = foot - height * scale
        return PanelLayout(top, scale, top - ROW_GAP)
    return PanelLayout(0, min(1, max(_SMALLEST_BAR, above / height)), foot)


@lru_cache(32)
def _table_span(projection: Projection, table: Table) -> tuple[float, float]:
    """Its top and bottom, rounded outwards so that a camera's tremor does not move the bar."""
    corners = [(0, 0), (table.width, 0), (table.width, table.depth), (0, table.depth)]
    ys = [y for _, y in projection.polyline([corners], Style(), closed=True).lines[0]]
    return min(ys) // 4 * 4, math.ceil(max(ys) / 4) * 4
