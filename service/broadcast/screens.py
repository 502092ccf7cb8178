"""What our own pages are sent: display lists as SVG, drawn once for all who look alike, and then only what changes."""

import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import replace
from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rules_core import Text
from service.broadcast.overlay import LAYERS, canvas_size
from service.broadcast.overlay.spectator import spectator_page
from service.broadcast.settings import Delay, Element, OverlaySettings
from service.broadcast.studio import Studio
from service.drawing.svg import svg_group
from service.live.camera import Camera
from service.live.hub import HEARTBEAT_S, Hub
from service.locales import Language, LengthUnit

# How often a screen is drawn again with no change, for its clocks and what runs out, and during a replay.
_TICK_S, _REPLAY_TICK_S = 0.25, 0.04


class ScreenOptions(BaseModel):
    """From the socket's address. What is left out follows the producer's settings."""

    model_config = ConfigDict(frozen=True)

    page: Literal["overlay", "watch", "producer"] = "overlay"
    show: str = Field(default="", max_length=200)
    aspect: float = Field(default=16 / 9, ge=0.1, le=10)
    lang: Language | None = None
    unit: LengthUnit | None = None
    delay: Delay | None = None
    narrow: bool = False
    camera: bool = False


class LayerSwitch(BaseModel):
    name: Element
    title: Text
    on_table: bool


class Desk(BaseModel):
    """For the producer's controls."""

    settings: OverlaySettings
    colours: tuple[str, ...]
    sides: list[str]
    switches: list[LayerSwitch]
    rings_off_air: bool
    has_summary: bool
    has_drawing: bool


class OnAirStatus(BaseModel):
    release: str = Field(description="A page that sees this change loads itself again.")
    source: int = Field(description="Goes up when the camera is changed.")
    calibrated: bool
    desk: Desk | None


class Sheet(BaseModel):
    """A display list, as the keys of its groups."""

    size: tuple[float, float]
    keys: list[str]


class ScreenUpdate(BaseModel):
    """The first on a connection is whole. Later ones hold what has changed."""

    status: OnAirStatus | None
    sheets: dict[str, Sheet]
    groups: dict[str, str] = Field(description="SVG, by key.")

    def since(self, held: "ScreenUpdate") -> "ScreenUpdate":
        return ScreenUpdate(
            status=None if self.status == held.status else self.status,
            sheets={name: sheet for name, sheet in self.sheets.items() if sheet != held.sheets.get(name)},
            groups={key: svg for key, svg in self.groups.items() if svg != held.groups.get(key)},
        )


class Screens:
    def __init__(self, studio: Studio, camera: Camera) -> None:
        self._studio, self._camera, self._release = studio, camera, version("tapeless")
        self._hubs: dict[ScreenOptions, Hub[ScreenUpdate]] = {}
        self._viewers: Counter[ScreenOptions] = Counter()
        studio.on_change.append(self._changed)

    async def updates(self, options: ScreenOptions) -> AsyncIterator[str]:
        hub = self._hubs.setdefault(options, Hub(lambda: self._drawn(options), self._tick_s))
        self._viewers[options] += 1
        held, sent_at = ScreenUpdate(status=None, sheets={}, groups={}), 0.0
        try:
            async for edition in hub.follow():
                if edition.value != held or time.monotonic() - sent_at > HEARTBEAT_S:
                    yield edition.value.since(held).model_dump_json()
                    held, sent_at = edition.value, time.monotonic()
        finally:
            self._viewers[options] -= 1
            if not self._viewers[options]:
                del self._viewers[options], self._hubs[options]

    def _changed(self) -> None:
        for hub in list(self._hubs.values()):  # a copy, since this may be another thread
            hub.changed()

    def _tick_s(self) -> float:
        return _REPLAY_TICK_S if self._studio.cues.replaying(time.time()) else _TICK_S

    def _drawn(self, options: ScreenOptions) -> ScreenUpdate:
        studio, chosen = self._studio, {"language": options.lang, "unit": options.unit, "delay_s": options.delay}
        # The spectator's page has the sides' colours, and nothing else that the producer sets.
        settings = (
            OverlaySettings(colours=studio.settings.colours, hidden=()) if options.page == "watch" else studio.settings
        )
        settings = settings.model_copy(update={key: value for key, value in chosen.items() if value is not None})
        programme = studio.programme(settings.delay_s)
        scene = settings.scene(programme, studio.cues, canvas_size(options.aspect), time.time())
        lists, desk = {}, None
        if options.page == "overlay":
            lists = {"overlay": replace(scene, other_tables=studio.other_tables).draw(_sources(options.show))}
        elif options.page == "watch":
            lists = spectator_page(scene, options.narrow, options.camera)
        else:
            desk = Desk(
                settings=studio.settings,
                colours=scene.palette.sides,
                sides=[side.label for side in programme.state.sides],
                switches=[
                    LayerSwitch(name=name, title=each.title, on_table=each.source == "table")
                    for name, each in LAYERS.items()
                    if each.title
                ],
                rings_off_air=bool(programme.calibration) and not programme.fits_picture,
                has_summary=bool(programme.summary),
                has_drawing=bool(studio.cues.strokes),
            )
        calibrated = bool(programme.calibration)
        return ScreenUpdate(
            status=OnAirStatus(
                release=self._release, source=self._camera.source_count, calibrated=calibrated, desk=desk
            ),
            sheets={
                name: Sheet(size=each.size, keys=[f"{name}/{g.key}" for g in each.groups])
                for name, each in lists.items()
            },
            groups={f"{name}/{g.key}": svg_group(g) for name, each in lists.items() for g in each.groups},
        )


def _sources(show: str) -> set[str]:
    named = set(show.split(",")) - {"", "overlay"}
    return named | {each.source for each in LAYERS.values() if "all" in named or (each.usual and not named)}
