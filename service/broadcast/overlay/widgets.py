"""The parts that panels are made of, on the stream and on the spectator's page. Each has its origin at its top left."""

from collections.abc import Iterator

from rules_core import Side
from rules_core.text import joined, say
from service.broadcast.overlay.layout import BAR_HEIGHT, BAR_WIDTH, ROW_GAP, STATUS_HEIGHT, panel_layout
from service.broadcast.overlay.scene import OverlayScene
from service.broadcast.programme import Summary, SummaryRow, TickerLine
from service.drawing.fonts import label, text_width, wrapped
from service.drawing.primitives import Anchor, ItemGroup, Items, Polyline, Primitive, Style, box
from service.drawing.table import objective_badge
from service.hall.tables import TableRow
from service.report.chapters import stage_title

GLASS, LINE_HEIGHT = 0.95, 24
_PERIOD_WIDTH, _SCORE_WIDTH, _CLOCK_WIDTH = 220, 88, 88
_TABLE_NAME_WIDTH = 116
_MEASURES = {
    "points": say("VP", "PV"),
    "objectives": say("held", "tenus"),
    "losses": say("points", "points"),
    "carriers": say("carried", "portés"),
    "device": say("device", "dispositif"),
    "survival": say("models", "figurines"),
    "destruction": say("objectives", "objectifs"),
}
_ICONS = {
    "casualty": (((15, 15), (25, 25)), ((25, 15), (15, 25))),
    "score": (((20, 26), (20, 14)), ((14.5, 19.5), (20, 14), (25.5, 19.5))),
    "objective": (((15, 27), (15, 13), (25, 13), (22.5, 16.5), (25, 20), (15, 20)),),
    "news": (((18, 15), (23, 20), (18, 25)),),
}


def number(scene: OverlayScene, value: float) -> str:
    return scene.said(joined([round(value, 1)]))


def score_bar(scene: OverlayScene) -> Iterator[ItemGroup]:
    """BAR_WIDTH wide, with a row for each two sides."""
    width = (BAR_WIDTH - _PERIOD_WIDTH) / 2
    yield ItemGroup("period", period(scene, _PERIOD_WIDTH), (width, 0))
    for index, side in enumerate(scene.programme.state.sides):
        row, right = divmod(index, 2)
        items = side_score(scene, side, width, mirrored=not right, radius=8)
        yield ItemGroup(side.id, items, (right * (BAR_WIDTH - width), row * (BAR_HEIGHT + ROW_GAP)))


def period(scene: OverlayScene, width: float, radius: float = 0) -> Items:
    palette, game, room = scene.palette, scene.programme.game, width - 16
    stage = scene.said(stage_title(game.stage, game.round))
    phase = scene.said((game.stage == "playing" and game.phase_title) or game.rules.mission.title)
    heading = label(stage.upper(), (width / 2, 24), 23, palette.ink, 800, room=room)
    detail = label(phase.upper(), (width / 2, 49), 15, palette.accent, 650, room=room)
    plate = box(0, 0, width, BAR_HEIGHT, palette.raised, radii=(radius, radius, 0, 0))
    return plate, ItemGroup(heading.text + detail.text, (heading, detail), effect="roll")


def side_score(scene: OverlayScene, side: Side, width: float, mirrored: bool = False, radius: float = 0) -> Items:
    """The score, the name and the clock, from left to right unless `mirrored`."""
    palette, game, score = scene.palette, scene.programme.game, number(scene, scene.programme.scores.get(side.id, 0))
    colour, on_colour = palette.side(side.id), palette.on_side(side.id)
    active = game.stage == "playing" and game.side == side.id

    def left(offset: float, extent: float = 0) -> float:
        return width - offset - extent if mirrored else offset

    anchor: Anchor = "end" if mirrored else "start"
    tally, name, room = left(_SCORE_WIDTH / 2), left(_SCORE_WIDTH + 16), width - _SCORE_WIDTH - _CLOCK_WIDTH - 24
    clock_x = left(width - _CLOCK_WIDTH, _CLOCK_WIDTH) + 14
    clock = "" if game.stage == "setup" else _clock(game.clock.switched(None, scene.game_time).used_s.get(side.id, 0))
    commands = any(award.kind == "command" for award in game.awards)
    command = scene.said(say("{n} CP", "{n} PC", n=game.points[side.id]["command"])) if commands else ""
    radii = (radius, 0, 0, radius) if mirrored else (0, radius, radius, 0)
    underline = width - _SCORE_WIDTH - radius
    turn = box(left(_SCORE_WIDTH, underline), BAR_HEIGHT - 4, underline, 4, colour)
    return (
        box(0, 0, width, BAR_HEIGHT, palette.panel, GLASS, radii),
        box(left(0, _SCORE_WIDTH), 0, _SCORE_WIDTH, BAR_HEIGHT, colour),
        ItemGroup(f"score {score}", (label(score, (tally, 28), 42, on_colour, 850, room=80),), effect="roll"),
        label(scene.said(_MEASURES[game.rules.mission.victory.by]).upper(), (tally, 55), 12, on_colour, 750, room=80),
        label(side.label.upper(), (name, 24 if side.faction else 34), 24, palette.ink, 780, anchor, room),
        label(side.faction or "", (name, 49), 16, palette.soft, 500, anchor, room),
        label(clock, (clock_x, 24 if command else 34), 18, palette.ink if active else palette.soft, 700, "start"),
        label(command, (clock_x, 48 if clock else 34), 15, palette.soft, 650, "start"),
        ItemGroup("turn", (turn,), opacity=active),
    )


def _clock(used_s: float) -> str:
    minutes, seconds = divmod(int(used_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def objective_status(scene: OverlayScene, room: float) -> tuple[Items, float]:
    """A badge for each objective, and the width of them all."""
    zones, palette = scene.programme.zones, scene.palette
    step = min(36, (room - 16) / max(1, len(zones)))
    badges = (objective_badge(palette, z, (8 + (n + 0.5) * step, 20), step / 41) for n, z in enumerate(zones))
    width = len(zones) * step + 16
    plate = box(0, 0, width, STATUS_HEIGHT, palette.panel, GLASS, (0, 0, 8, 8))
    items = plate, ItemGroup("badges", tuple(badges), opacity=0.45 if scene.programme.paused else 1)
    return items if zones else (), width


def news_line(scene: OverlayScene, news: TickerLine, room: float, stretch: bool = False) -> tuple[Items, float]:
    """An icon and a sentence, and their height."""
    palette, lines = scene.palette, wrapped(scene.said(news.text), 19, 560, room - 70)[:3]
    width = room if stretch else min(room, max(text_width(each, 19, 560) for each in lines) + 70)
    height = 16 + LINE_HEIGHT * len(lines)
    ground, ink = (
        (palette.side(news.side), palette.on_side(news.side)) if news.side else (palette.raised, palette.accent)
    )
    items: Items = (
        box(0, 0, width, height, palette.panel, GLASS, (6,)),
        box(0, 0, 40, height, ground, radii=(6, 0, 0, 6)),
        Polyline(_ICONS[news.kind], Style(stroke=ink, width=2.6)),
        *(label(t, (54, 20 + n * LINE_HEIGHT), 19, palette.ink, 560, "start", room - 69) for n, t in enumerate(lines)),
    )
    return items, height


def caption(scene: OverlayScene, words: str) -> ItemGroup:
    """At the foot of the canvas, between the ticker and the mini-map."""
    palette, lines = scene.palette, wrapped(words, 21, 560, 570)[:6]
    width, height = min(570, max(text_width(each, 21, 560) for each in lines)) + 40, 18 + 28 * len(lines)
    items: Items = (
        box(0, 0, width, height, palette.panel, GLASS, (6, 6, 0, 0)),
        box(0, height, width, 3, palette.accent),
        *(label(each, (width / 2, 23 + 28 * n), 21, palette.ink, 560, room=571) for n, each in enumerate(lines)),
    )
    at = (scene.size[0] - width) / 2, panel_layout(scene).foot - height
    return ItemGroup("caption", items, at, effect="shadow")


def standings(scene: OverlayScene, summary: Summary, width: float) -> tuple[Items, float]:
    """The summary of a round or of the game, and its height."""
    palette, sides = scene.palette, scene.programme.state.sides
    row_height, column = 78 if len(sides) == 2 else 112, width / max(1, len(sides))
    height = 192 + row_height * len(summary.rows)
    items: list[Primitive] = [
        box(0, 0, width, height, palette.panel, GLASS, (12,)),
        label(scene.said(summary.heading).upper(), (width / 2, 46), 38, palette.ink, 850, room=width - 32),
        label(scene.said(summary.detail), (width / 2, 88), 22, palette.accent, 650, room=width - 32),
    ]
    for index, side in enumerate(sides):
        name = label(
            side.label.upper(), ((index + 0.5) * column, 147), 24, palette.on_side(side.id), 800, room=column - 24
        )
        items += box(index * column, 120, column, 54, palette.side(side.id)), name
    for index, row in enumerate(summary.rows):
        items.append(ItemGroup(f"row {index}", tuple(_gauge(scene, row, width)), (0, 184 + index * row_height)))
    return tuple(items), height


def _gauge(scene: OverlayScene, row: SummaryRow, width: float) -> Iterator[Primitive]:
    """Two sides have their figures at either end of it, and more have them underneath."""
    palette, sides = scene.palette, scene.programme.state.sides
    duel = len(sides) == 2
    length = width * (0.52 if duel else 0.9)
    left, total = (width - length) / 2, sum(max(0, value) for value in row.values.values())
    yield label(scene.said(row.title).upper(), (width / 2, 28), 17, palette.soft, 650, room=length)
    yield box(left, 48, length, 10, palette.raised, radii=(5,))
    for index, side in enumerate(sides):
        value = row.values.get(side.id, 0)
        if value > 0:
            yield box(left, 48, length * value / total, 10, palette.side(side.id), radii=(5,))
            left += length * value / total
        x, y = (width * (0.1 + 0.78 * index), 40) if duel else (width * (index + 0.5) / len(sides), 88)
        yield (figure := label(number(scene, value), (x, y), 42, palette.ink, 820))
        if change := row.changes.get(side.id):
            beside = x + text_width(figure.text, 42, 820) / 2 + 8, y + 4
            yield label("−+"[change > 0] + number(scene, abs(change)), beside, 18, palette.soft, 650, "start")


def table_score(scene: OverlayScene, table: TableRow, width: float) -> Iterator[Primitive]:
    """A table of the hall. With more than two sides, the two that lead."""
    palette, scores = scene.palette, table.scores
    stage = stage_title(table.stage, table.round)
    yield box(0, 0, width, 1.5, palette.raised)
    yield label(table.name, (16, 21), 19, palette.ink, 800, "start", _TABLE_NAME_WIDTH - 8)
    yield label(scene.said(stage).upper(), (16, 46), 13, palette.soft, 650, "start", _TABLE_NAME_WIDTH - 8)
    sides = table.sides if len(table.sides) <= 2 else sorted(table.sides, key=lambda side: -scores.get(side.id, 0))
    for y, side in zip((21, 46), sides, strict=False):
        ink = palette.accent if table.winner == side.id else palette.ink
        yield label(side.name, (16 + _TABLE_NAME_WIDTH, y), 19, ink, 560, "start", width - _TABLE_NAME_WIDTH - 100)
        yield label(number(scene, scores.get(side.id, 0)), (width - 16, y), 21, ink, 820, "end", 60)
