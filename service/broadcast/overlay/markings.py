"""The layers that lie on the table, on the camera's picture or on a map."""

import cmath
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from rules_core.text import say
from service.broadcast.overlay.layout import MARGIN, TOP
from service.broadcast.overlay.scene import OverlayScene, layer
from service.broadcast.overlay.widgets import GLASS, caption
from service.broadcast.programme import Callout, Measurement, MoveTrail, Stroke
from service.drawing import table
from service.drawing.fonts import label, text_width
from service.drawing.primitives import LIGHT, Circle, ItemGroup, Polyline, Style, box, cased, line
from service.drawing.table import DOUBT, FAULT, TableView

# A replay waits, travels, and then holds the end for the rest of its time.
REPLAY_WAITS_S, REPLAY_TRAVELS_S = 0.6, 2.4
_ROLE_COLOURS = {"route": "#4ee0b5", "link": "#4ee0b5", "template": DOUBT, "fault": FAULT}
_HALO_IN = 0.2
_BARB = 26


@layer("ground", None, "table")
def ground(scene: OverlayScene) -> Iterator[ItemGroup]:
    view, state = scene.view, scene.programme.state
    if view.on_map:
        # The large map lies over somebody else's picture, so it is not filled.
        yield table.mat(view, state, filled=bool(scene.inset))
        yield table.deployment_zones(view, state, filled=bool(scene.inset))
        yield from (
            table.terrain(view, piece, piece.name or scene.said(table.TERRAIN_KINDS[piece.kind]))
            for piece in state.terrain
        )


@layer("zones", say("Objective zones", "Zones d’objectif"), "table")
def zones(scene: OverlayScene) -> Iterator[ItemGroup]:
    return (table.objective(scene.view, zone) for zone in scene.programme.zones)


@layer("area", say("Area round the last model moved", "Zone autour de la figurine déplacée"), "table")
def area(scene: OverlayScene) -> Iterator[ItemGroup]:
    programme = scene.programme
    if programme.area and not scene.inset and scene.game_time < programme.trails[-1].until:
        yield from _measured(scene, programme.area)


@layer("bases", say("Bases", "Socles"), "table")
def bases(scene: OverlayScene) -> Iterator[ItemGroup]:
    view, programme = scene.view, scene.programme
    models = sorted((model for model in programme.state.models if model.on_table), key=lambda model: model.z)
    return (table.base(view, model, model.id in programme.faded) for model in models)


@layer("moves", say("Distance moved", "Distance parcourue"), "table")
def moves(scene: OverlayScene) -> Iterator[ItemGroup]:
    if not scene.replaying:
        trails = [trail for trail in scene.programme.trails if scene.inset or scene.game_time < trail.until]
        yield from (_route(scene.view, trail, 3) for trail in trails)
        yield from _distances(scene, trails)


@layer("replay", None, "table")
def replay(scene: OverlayScene) -> Iterator[ItemGroup]:
    if not scene.replaying:
        return
    view, palette, models = scene.view, scene.palette, {model.id: model for model in scene.programme.state.models}
    share = min(1, max(0, (scene.now - scene.cues.replay_at - REPLAY_WAITS_S) / REPLAY_TRAVELS_S))
    for trail in scene.cues.replay:
        part = _travelled(trail, share * share * (3 - 2 * share))
        yield _route(view, part, 5)
        if model := models.get(trail.model):
            style = Style(palette.side(trail.side), 0.55, LIGHT, width=3 * view.pen)
            yield ItemGroup(f"ghost/{model.id}", (view.base_outline(model.moved_to(*part.path[-1]), style),))
    yield from _distances(scene, list(scene.cues.replay))
    if not scene.inset:
        badge = box(0, 0, 140, 46, palette.accent, radii=(6,)), label("REPLAY", (70, 23), 22, palette.panel, 850)
        yield ItemGroup("badge", badge, (MARGIN, TOP))


@layer("measurement", say("What the players measure", "Ce que mesurent les joueurs"), "table")
def measurement(scene: OverlayScene) -> Iterator[ItemGroup]:
    if measured := scene.programme.measurement:
        yield from _measured(scene, measured)
        if measured.callout and not scene.inset:
            yield _plate(scene, "plate", measured.callout, scene.palette.accent)
        if measured.caption and not scene.inset:
            yield caption(scene, scene.said(measured.caption))


@layer("drawing", say("Your drawing", "Votre dessin"), "table")
def drawing(scene: OverlayScene) -> Iterator[ItemGroup]:
    return (ItemGroup(str(index), _pen_line(scene.view, stroke)) for index, stroke in enumerate(scene.cues.strokes))


def _measured(scene: OverlayScene, measured: Measurement) -> Iterator[ItemGroup]:
    view = scene.view
    plain = scene.palette.ink if scene.inset and view.on_map else LIGHT
    for index, raised in enumerate(measured.shapes):
        shape, colour = raised.shape, _ROLE_COLOURS.get(raised.shape.role, plain)
        if shape.kind == "line":
            items = view.line(raised.points, colour, 3, dashed=shape.role in ("sight", "fault"))
        else:
            items = (view.shape(shape, view.stroke(colour, 2), 0.12 if view.on_map else 0.22, raised.points[0][2]),)
        yield ItemGroup(f"{shape.role}/{index}", items)
    for model in scene.programme.state.models:
        if (kind := measured.kinds.get(model.id)) and model.on_table:
            style = view.stroke(DOUBT, 2.5, dashed=True) if kind == "doubtful" else view.stroke(plain, 2.5)
            style = replace(style, fill=plain, fill_opacity=0.25) if kind == "lit" else style
            yield ItemGroup(f"{kind}/{model.id}", (view.base_outline(model, style, _HALO_IN),), effect="glide")


@lru_cache(1024)
def _route(view: TableView, trail: MoveTrail, width: float) -> ItemGroup:
    colour = view.palette.side(trail.side)
    start = Circle(view.projection.point(trail.path[0]), 6 * view.pen, Style(colour))
    return ItemGroup(f"route/{trail.model}", (*view.line(trail.path, colour, width), start))


def _travelled(trail: MoveTrail, share: float) -> MoveTrail:
    places = np.array(trail.path, np.float64)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(places, axis=0), axis=1))])
    x, y, z = (float(np.interp(along[-1] * share, along, axis)) for axis in places.T)
    return replace(trail, path=(*trail.path[: max(1, int((along < along[-1] * share).sum()))], (x, y, z)))


def _distances(scene: OverlayScene, trails: list[MoveTrail]) -> Iterator[ItemGroup]:
    for trail in trails:
        if trail.callout and not scene.inset:
            colour = FAULT if trail.too_far else scene.palette.side(trail.side)
            yield _plate(scene, f"plate/{trail.model}", trail.callout, colour)


def _plate(scene: OverlayScene, key: str, callout: Callout, colour: str) -> ItemGroup:
    """Words joined to a spot on the table, and kept inside the canvas."""
    palette, (at, middle) = scene.palette, scene.view.projection.points([callout.at, callout.middle])
    headline, detail = scene.said(callout.headline), scene.said(callout.detail) if callout.detail else ""
    width, height = max(text_width(headline, 24, 750), text_width(detail, 17, 600)) + 28, 66 if detail else 40
    left = min(max(middle[0] - width / 2, 0), scene.size[0] - width)
    top = min(max(middle[1] - height / 2, 0), scene.size[1] - height)
    x, y = at[0] - left, at[1] - top
    items = (
        line(Style(stroke=colour, width=2), (x, y), (min(max(x, 0), width), min(max(y, 0), height))),
        box(0, 0, width, height, palette.panel, GLASS),
        box(0, height, width, 3, colour),
        label(headline, (width / 2, 20), 24, palette.ink, 750),
        label(detail, (width / 2, 48), 17, palette.accent, 600),
    )
    return ItemGroup(key, items, (left, top))


@lru_cache(256)
def _pen_line(view: TableView, stroke: Stroke) -> tuple[Polyline | Circle, ...]:
    drawn = view.projection.polyline([stroke.points], view.stroke(stroke.colour, 6))
    if stroke.arrow:
        size, (*behind, tip) = _BARB * view.pen, (complex(*point) for point in drawn.lines[0])
        back = next((point for point in reversed(behind) if abs(point - tip) >= size), [*behind, tip][0]) - tip
        left, right = (tip + cmath.rect(size, cmath.phase(back) + turn) for turn in (0.5, -0.5))
        drawn = replace(drawn, lines=(*drawn.lines, tuple((point.real, point.imag) for point in (left, tip, right))))
    return cased(drawn)
