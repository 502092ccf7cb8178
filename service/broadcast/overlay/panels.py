"""The layers that lie on the screen. Sizes are pixels at 1080p."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from rules_core import Table
from rules_core.text import say
from service.broadcast.overlay import widgets
from service.broadcast.overlay.scene import OverlayScene, layer
from service.broadcast.overlay.widgets import BAR_HEIGHT, BAR_WIDTH, GLASS, MARGIN, STATUS_HEIGHT, TOP
from service.drawing.fonts import label, text_width
from service.drawing.primitives import ItemGroup, Style, box
from service.drawing.projection import Projection
from service.drawing.table import TableView
from service.kdc.credit import credit_of

MOST_LINES_SHOWN, LINE_SHOWN_S = 3, 20.0
_TABLES_A_PAGE, _PAGE_S = 6, 8
_SMALLEST_BAR = 0.7
_MAP_ROOM, _MAP_FRAME = (444, 404), 8
_TICKER_WIDTH, _SUMMARY_WIDTH = 608, 896
# It fits between the score bar and the mini-map.
_HALL_TOP, _HALL_WIDTH, _HALL_HEADING, _HALL_ROW = 150, 460, 48, 66


@layer("score", say("Score bar", "Bandeau de score"))
def score(scene: OverlayScene) -> Iterator[ItemGroup]:
    top, scale, _ = _bar_layout(scene.view.projection, scene.programme.state.table)
    at = (scene.size[0] - BAR_WIDTH * scale) / 2, top
    yield ItemGroup("bar", tuple(widgets.score_bar(scene)), at, scale, effect="shadow")


@layer("objectives", say("Objective status", "État des objectifs"))
def objectives(scene: OverlayScene) -> Iterator[ItemGroup]:
    top, scale, room_below = _bar_layout(scene.view.projection, scene.programme.state.table)
    beside = (scene.size[0] - BAR_WIDTH * scale) / 2 - 2 * MARGIN
    items, width = widgets.objective_status(scene, BAR_WIDTH if room_below else beside)
    at = ((scene.size[0] - width) / 2, top + BAR_HEIGHT) if room_below else (scene.size[0] - MARGIN - width, 0)
    yield ItemGroup("status", items, at)


@layer("map", say("Mini-map (its own source)", "Mini-carte (source à part)"), usual=False)
def mini_map(scene: OverlayScene) -> Iterator[ItemGroup]:
    table = scene.programme.state.table
    scale = min(_MAP_ROOM[0] / table.width, _MAP_ROOM[1] / table.depth)
    width, height = table.width * scale + 2 * _MAP_FRAME, table.depth * scale + 2 * _MAP_FRAME
    left, top = scene.size[0] - MARGIN - width, scene.size[1] - MARGIN - height
    yield ItemGroup("frame", (box(left, top, width, height, scene.palette.panel, GLASS, (8,)),), effect="shadow")
    view = TableView(Projection((left + _MAP_FRAME, top + _MAP_FRAME), scale), scene.palette, pen=0.6)
    # What is switched off on the picture stays on the map, except the producer's own drawing.
    yield from replace(scene, inset=view, hidden={"drawing"} & set(scene.hidden)).groups(["table"])


@layer("hall", say("Around the hall (its own source)", "Dans la salle (source à part)"), usual=False)
def around_the_hall(scene: OverlayScene) -> Iterator[ItemGroup]:
    """The other tables, a few at a time."""
    tables = [table for table in scene.other_tables() if table.online or table.stage == "over"]
    if not tables:
        return
    pages, palette = math.ceil(len(tables) / _TABLES_A_PAGE), scene.palette
    page = int(scene.now / _PAGE_S) % pages
    shown = tables[page * _TABLES_A_PAGE :][:_TABLES_A_PAGE]
    title = scene.said(say("Around the hall", "Dans la salle")).upper()
    rows = (
        ItemGroup(str(n), tuple(widgets.table_score(scene, table, _HALL_WIDTH)), (0, _HALL_HEADING + n * _HALL_ROW))
        for n, table in enumerate(shown)
    )
    items = (
        box(0, 0, _HALL_WIDTH, _HALL_HEADING + _HALL_ROW * len(shown) + 6, palette.panel, GLASS, (8,)),
        label(title, (16, _HALL_HEADING / 2), 19, palette.accent, 800, "start"),
        label(
            f"{page + 1} / {pages}" if pages > 1 else "",
            (_HALL_WIDTH - 16, _HALL_HEADING / 2),
            15,
            palette.soft,
            650,
            "end",
        ),
        ItemGroup(f"page {page}", tuple(rows), effect="roll"),
    )
    yield ItemGroup("tables", items, (scene.size[0] - MARGIN - _HALL_WIDTH, _HALL_TOP), effect="shadow")


@layer("ticker", say("Ticker", "Fil d’actualité"))
def ticker(scene: OverlayScene) -> Iterator[ItemGroup]:
    bottom = scene.size[1] - MARGIN
    fresh = [each for each in scene.programme.ticker if scene.game_time < each.at + LINE_SHOWN_S]
    for news in reversed(fresh[-MOST_LINES_SHOWN:]):
        items, height = widgets.news_line(scene, news, _TICKER_WIDTH)
        yield ItemGroup(news.key, items, (MARGIN, bottom - height), effect="shadow")
        bottom -= height + 6


@layer("summary", say("Round summary", "Bilan du round"))
def summary(scene: OverlayScene) -> Iterator[ItemGroup]:
    shown = scene.programme.summary
    if shown and (shown.until is None or scene.game_time < shown.until or scene.now < scene.cues.summary_until):
        items, height = widgets.standings(scene, shown, _SUMMARY_WIDTH)
        at = (scene.size[0] - _SUMMARY_WIDTH) / 2, (scene.size[1] - height) / 2
        yield ItemGroup("standings", items, at, effect="shadow")


@layer("credit", None, source="score")
def credit(scene: OverlayScene) -> Iterator[ItemGroup]:
    """It has no switch, since the data's makers ask that it be shown. Nobody can follow a link, so it is spelt out."""
    if owed := credit_of(scene.programme.state):
        words = f"{owed.text} · {owed.url.removeprefix('https://')}"
        width = text_width(words, 15, 450) + 20
        plate = box(0, 0, width, 24, scene.palette.panel, GLASS, (6,))
        text = label(words, (10, 12), 15, scene.palette.soft, 450, "start")
        yield ItemGroup("line", (plate, text), (scene.size[0] - MARGIN - width, scene.size[1] - 28))


@layer("map-credit", None, source="table")
def map_credit(scene: OverlayScene) -> Iterator[ItemGroup]:
    """The mini-map and the spectator's page draw the table without the score bar."""
    yield from credit(scene) if scene.inset else ()


@lru_cache(32)
def _bar_layout(projection: Projection, table: Table) -> tuple[float, float, bool]:
    """The bar's top and scale, and whether the objectives fit under it. It moves up and shrinks to clear the table."""
    corners = [(0, 0), (table.width, 0), (table.width, table.depth), (0, table.depth)]
    edge = projection.polyline([corners], Style(), closed=True).lines[0]
    # Rounded down, so that a camera's tremor does not move the bar.
    room = min(y for _, y in edge) // 4 * 4
    if room >= BAR_HEIGHT + STATUS_HEIGHT:
        return min(TOP, room - BAR_HEIGHT - STATUS_HEIGHT), 1, True
    return 0, min(1, max(_SMALLEST_BAR, room / BAR_HEIGHT)), False
