"""The spectator's page: the stream's own parts, laid out as three display lists for the page to arrange."""

from collections.abc import Iterable
from dataclasses import replace

from rules_core.state import survivors
from rules_core.text import say
from service.broadcast.overlay import widgets
from service.broadcast.overlay.layout import BAR_HEIGHT, BAR_WIDTH, STATUS_HEIGHT
from service.broadcast.overlay.scene import OverlayScene
from service.broadcast.overlay.widgets import LINE_HEIGHT
from service.drawing.fonts import label, text_width, wrapped
from service.drawing.primitives import DisplayList, ItemGroup, Items, box
from service.drawing.projection import Projection
from service.drawing.table import TableView

_COLUMN, _GAP = 470, 9
_TABLE_WIDTH, _TABLE_MARGIN = 720, 10
_STANDINGS_SCALE = 0.72

ItemsAndHeight = tuple[Items, float]


def spectator_page(scene: OverlayScene, narrow: bool, through_camera: bool) -> dict[str, DisplayList]:
    scene = replace(scene, palette=replace(scene.palette, panel="#18202a", raised="#253040"))
    return {
        "score": _score(scene, narrow),
        "table": _table(scene, through_camera, pen=1 if narrow else 0.55),
        "news": _column(_news(scene), _GAP),
    }


def _score(scene: OverlayScene, narrow: bool) -> DisplayList:
    sides, width = scene.programme.state.sides, _COLUMN if narrow else BAR_WIDTH
    if narrow:
        rows = [(side.id, (widgets.side_score(scene, side, width), BAR_HEIGHT)) for side in sides]
        groups = _column([("period", (widgets.period(scene, width, 10), BAR_HEIGHT)), *rows], 0).groups
    else:
        groups = tuple(widgets.score_bar(scene))
    bottom, (items, status_width) = groups[-1].at[1] + BAR_HEIGHT, widgets.objective_status(scene, width)
    status = ItemGroup("objective status", items, ((width - status_width) / 2, bottom))
    return DisplayList((width, bottom + STATUS_HEIGHT * bool(items)), (*groups, status))


def _table(scene: OverlayScene, through_camera: bool, pen: float) -> DisplayList:
    table, calibration = scene.programme.state.table, scene.programme.calibration if through_camera else None
    (width, depth), margin = (
        (calibration.image_size_px, 0) if calibration else ((table.width, table.depth), _TABLE_MARGIN)
    )
    scale = _TABLE_WIDTH / width
    view = TableView(Projection((margin, margin), scale, calibration), scene.palette, pen * (0.7 if calibration else 1))
    return replace(scene, inset=view, size=(_TABLE_WIDTH + 2 * margin, depth * scale + 2 * margin)).draw(["table"])


def _column(blocks: Iterable[tuple[str, ItemsAndHeight]], gap: float) -> DisplayList:
    groups, top = [], 0.0
    for key, (items, height) in blocks:
        groups.append(ItemGroup(key, items, (0, top)))
        top += height + gap
    return DisplayList((_COLUMN, top), tuple(groups))


def _news(scene: OverlayScene) -> list[tuple[str, ItemsAndHeight]]:
    programme = scene.programme
    blocks = [("armies", _armies(scene))]
    blocks += [(f"ticker/{news.key}", widgets.news_line(scene, news, _COLUMN, True)) for news in programme.ticker[::-1]]
    if summary := programme.summary:
        items, height = widgets.standings(scene, summary, _COLUMN / _STANDINGS_SCALE)
        standings = (ItemGroup("scaled", items, scale=_STANDINGS_SCALE),), height * _STANDINGS_SCALE
        blocks.insert(0 if summary.until is None else len(blocks), ("standings", standings))
    return [("readout", _readout(scene)), *blocks]


def _readout(scene: OverlayScene) -> ItemsAndHeight:
    """What is being measured, or else the last move. On the table, a plate of words would hide a phone's map."""
    palette, programme, measured = scene.palette, scene.programme, scene.programme.measurement
    trail = None if measured else next((each for each in reversed(programme.trails) if each.callout), None)
    callout = measured.callout if measured else trail.callout if trail else None
    idle = say("Measurements appear here.", "Les mesures s’affichent ici.")
    detail = callout.detail if callout else (measured and measured.caption) or idle
    words = [scene.said(detail)] if detail else []
    words += [side.label for side in programme.state.sides if trail and side.id == trail.side]
    headline = scene.said(callout.headline) if callout else ""
    left = 20 + text_width(headline, 24) + 11 * bool(headline)
    room = _COLUMN - left - 14
    lines = wrapped(" · ".join(words), 19, 450, room)
    height = 34 + LINE_HEIGHT * len(lines)
    items: Items = (
        box(0, 0, _COLUMN, height, palette.panel, radii=(10,)),
        box(0, 0, 6, height, palette.side(trail.side) if trail else palette.accent, radii=(3,)),
        label(headline, (20, 29), 24, palette.ink, anchor="start"),
        *(
            label(t, (left, 29 + n * LINE_HEIGHT), 19, palette.soft, 450, "start", room + 1)
            for n, t in enumerate(lines)
        ),
    )
    return items, height


def _armies(scene: OverlayScene) -> ItemsAndHeight:
    palette, state = scene.palette, scene.programme.state
    armies = {side.id: army for side in state.sides if (army := [m for m in state.models if m.side == side.id])}
    width, cards = (_COLUMN + _GAP) / max(1, len(armies)) - _GAP, []
    for index, (side, army) in enumerate(armies.items()):
        alive = len(survivors(army))
        left = label(str(alive), (15, 27), 24, palette.ink, anchor="start")
        x = 21 + text_width(left.text, 24)
        of = scene.said(say("of {n} models", "sur {n} figurines", n=len(army)))
        items = (
            box(0, 0, width, 72, palette.panel, radii=(10,)),
            left,
            label(of, (x, 29.5), 17, palette.soft, 450, "start", width - x - 8),
            box(15, 49, width - 30, 8, palette.raised, radii=(4,)),
            box(15, 49, (width - 30) * alive / len(army), 8, palette.side(side), radii=(4,)),
        )
        cards.append(ItemGroup(side, items, (index * (width + _GAP), 0)))
    return tuple(cards), 72 * bool(armies)
