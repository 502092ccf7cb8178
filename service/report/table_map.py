"""The table from above, as a round left it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules_core import Miniature, TableState
from rules_core.text import CM_PER_INCH, length
from service.drawing import table
from service.drawing.fonts import label
from service.drawing.primitives import DisplayList, ItemGroup, Polyline, line
from service.drawing.projection import Projection
from service.drawing.svg import svg_image
from service.drawing.table import ObjectiveZone, Palette, TableView
from service.locales import Locale
from service.markup import Markup
from service.report.chapters import Chapter

_LONG_SIDE, _MARGIN, _SCALE_BAR_HEIGHT = 900, 9, 45
# Shorter than this is a nudge, or the camera settling.
_SHORTEST_TRAIL_IN = 0.75
# report.css sets these, for light and dark screens and for print.
_PALETTE = Palette(
    panel="var(--paper)",
    raised="var(--mat)",
    ink="var(--ink)",
    soft="var(--soft)",
    accent="var(--ink)",
    sides=tuple(f"var(--side-{index})" for index in range(4)),
    on_sides=("var(--mat)",) * 4,
)


def table_map(chapter: Chapter, before: TableState | None, locale: Locale) -> Markup:
    """With `before`, moves since then leave trails and those who fell leave crosses."""
    state = chapter.table
    width, depth = state.table.width, state.table.depth
    scale = _LONG_SIDE / max(width, depth)
    view = TableView(Projection((_MARGIN, _MARGIN), scale), replace(_PALETTE, side_ids=state.side_ids), 0.9)
    step_in = (12 if locale.length_unit == "in" else 30 / CM_PER_INCH) / (1 if max(width, depth) > 36 else 2)
    earlier = {model.id: model for model in before.models if model.on_table} if before else {}
    fallen = [model for model in state.models if model.status == "dead" and model.id in earlier]
    standing = sorted((model for model in state.models if model.on_table), key=lambda model: model.z)
    groups = (
        table.mat(view, state, step_in),
        *([] if before else [table.deployment_zones(view, state)]),
        *(table.terrain(view, piece) for piece in state.terrain),
        *_objectives(view, chapter, locale),
        *(_trail(view, earlier[m.id], m) for m in (*fallen, *standing) if _has_moved(earlier.get(m.id, m), m)),
        *(_cross(view, model) for model in fallen),
        *(replace(table.base(view, model), key=f"base/{model.id}", tooltip=model.label) for model in standing),
        _scale_bar(view, step_in * scale, depth * scale + 40, locale.text(length(step_in))),
    )
    size = width * scale + 2 * _MARGIN, depth * scale + 2 * _MARGIN + _SCALE_BAR_HEIGHT
    return svg_image(DisplayList(size, groups), role="img", aria_label=locale.text(chapter.title), class_="map")


def _objectives(view: TableView, chapter: Chapter, locale: Locale) -> Iterator[ItemGroup]:
    state, holdings = chapter.table, chapter.holdings
    for zone in table.objective_zones(state, holdings.values()):
        yield replace(table.objective(view, zone), tooltip=locale.text(holdings[zone.id].reason))
    for marker in state.objectives:
        if marker.id not in holdings:
            zone = ObjectiveZone(marker.id, "", marker.xyz, None, marker.destroyed, ())
            yield replace(table.objective(view, zone), tooltip=marker.label)


def _has_moved(start: Miniature, end: Miniature) -> bool:
    return math.dist(start.xy, end.xy) >= _SHORTEST_TRAIL_IN


def _trail(view: TableView, start: Miniature, end: Miniature) -> ItemGroup:
    drawn = view.line([start.xy, end.xy], view.palette.side(end.side), 2)
    return ItemGroup(f"trail/{end.id}", drawn, opacity=0.4)


def _cross(view: TableView, model: Miniature) -> ItemGroup:
    arms = Polyline((((-7, -7), (7, 7)), ((-7, 7), (7, -7))), view.stroke(view.palette.side(model.side), 3.5))
    return ItemGroup(f"fallen/{model.id}", (arms,), view.projection.point(model.xy), tooltip=model.label)


def _scale_bar(view: TableView, width: float, y: float, words: str) -> ItemGroup:
    bar = line(view.stroke(view.palette.soft, 1.5), (0, -9), (0, 0), (width, 0), (width, -9))
    return ItemGroup("scale", (bar, label(words, (width + 9, -4), 22, view.palette.soft, 400, "start")), (_MARGIN, y))
