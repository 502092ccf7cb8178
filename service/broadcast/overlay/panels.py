"""The layers that lie on the screen. Sizes are pixels at 1080p."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules_core.text import say
from service.broadcast.overlay import widgets
from service.broadcast.overlay.layout import BAR_WIDTH, MARGIN, panel_layout
from service.broadcast.overlay.scene import OverlayScene, layer
from service.broadcast.overlay.widgets import GLASS
from service.drawing.fonts import label, text_width
from service.drawing.primitives import ItemGroup, box
from service.drawing.projection import Projection
from service.drawing.table import TableView
from service.kdc.credit import credit_of

MOST_LINES_SHOWN, LINE_SHOWN_S = 3, 20.0
_TABLES_A_PAGE, _PAGE_S = 6, 8
_MAP_ROOM, _MAP_FRAME = (444, 404), 8
_TICKER_WIDTH, _SUMMARY_WIDTH = 608, 896
# It fits between the score bar and the mini-map.
_HALL_TOP, _HALL_WIDTH, _HALL_HEADING, _HALL_ROW = 150, 460, 48, 66


@layer("score", say("Score bar", "Bandeau de score"))
def score(scene: OverlayScene) -> Iterator[ItemGroup]:
    layout = panel_layout(scene)
    at = (scene.size[0] - BAR_WIDTH * layout.bar_scale) / 2, layout.bar_top
    yield ItemGroup("bar", tuple(widgets.score_bar(scene)), at, layout.bar_scale, effect="shadow")


@layer("objectives", say("Objective status", "État des objectifs"))
def objectives(scene: OverlayScene) -> Iterator[ItemGroup]:
    layout, canvas = panel_layout(scene), scene.size[0]
    if layout.status_top is None:
        items, width = widgets.objective_status(scene, (canvas - BAR_WIDTH * layout.bar_scale) / 2 - 2 * MARGIN)
        at = canvas - MARGIN - width, layout.bar_top
    else:
        items, width = widgets.objective_status(scene, BAR_WIDTH)
        at = (canvas - width) / 2, layout.status_top
    yield ItemGroup("status", items, at)


@layer("map", say("Mini-map (its own source)", "Mini-carte (source à part)"), usual=False)
def mini_map(scene: OverlayScene) -> Iterator[ItemGroup]:
    table = scene.programme.state.table
    scale = min(_MAP_ROOM[0] / table.width, _MAP_ROOM[1] / table.depth)
    width, height = table.width * scale + 2 * _MAP_FRAME, table.depth * scale + 2 * _MAP_FRAME
    left, top = scene.size[0] - MARGIN - width, panel_layout(scene).foot - height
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
    folio = f"{page + 1} / {pages}" if pages > 1 else ""
    rows = (
        ItemGroup(str(n), tuple(widgets.table_score(scene, table, _HALL_WIDTH)), (0, _HALL_HEADING + n * _HALL_ROW))
        for n, table in enumerate(shown)
    )
    items = (
        box(0, 0, _HALL_WIDTH, _HALL_HEADING + _HALL_ROW * len(shown) + 6, palette.panel, GLASS, (8,)),
        label(title, (16, _HALL_HEADING / 2), 19, palette.accent, 800, "start"),
        label(folio, (_HALL_WIDTH - 16, _HALL_HEADING / 2), 15, palette.soft, 650, "end"),
        ItemGroup(f"page {page}", tuple(rows), effect="roll"),
    )
    yield ItemGroup("tables", items, (scene.size[0] - MARGIN - _HALL_WIDTH, _HALL_TOP), effect="shadow")


@layer("ticker", say("Ticker", "Fil d’actualité"))
def ticker(scene: OverlayScene) -> Iterator[ItemGroup]:
    bottom = panel_layout(scene).foot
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
