"""What a layer draws from, and the register of layers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rules_core import Text
from service.broadcast.programme import Cues, Programme
from service.drawing.primitives import XY, DisplayList, ItemGroup
from service.drawing.projection import Projection
from service.drawing.table import Palette, TableView
from service.hall.tables import TableRow

FULL_HD = 1920, 1080
# Without a camera the map takes the picture's place, clear of the score bar.
_MAP_TOP, _MAP_BOTTOM, _MAP_SIDES = 150, 45, 60


def canvas_size(aspect: float) -> XY:
    """A canvas of any shape and resolution, in the pixels of the largest 1080p screen that fits in it."""
    return max(FULL_HD[0], FULL_HD[1] * aspect), max(FULL_HD[1], FULL_HD[0] / aspect)


@dataclass(frozen=True)
class OverlayScene:
    programme: Programme
    cues: Cues
    palette: Palette
    said: Callable[[Text], str]
    hidden: Collection[str]
    size: XY
    now: float  # the time of the cues
    delay_s: float = 0  # how far the programme runs behind that
    inset: TableView | None = None  # a small table, which has the whole phase's trails and no words
    other_tables: Callable[[], Sequence[TableRow]] = tuple  # in the hall

    @property
    def game_time(self) -> float:
        return self.now - self.delay_s

    @property
    def replaying(self) -> bool:
        """Never a move that this source's delay still holds back."""
        return self.cues.replaying(self.now) and self.cues.replay_age_s >= self.delay_s

    @property
    def view(self) -> TableView:
        """Fitted to the canvas as OBS fits the camera's picture, so that the two lie on each other."""
        if self.inset:
            return self.inset
        if calibration := self.programme.calibration:
            return TableView(Projection.fitted(calibration.image_size_px, (0, 0), self.size, calibration), self.palette)
        table, room = self.programme.state.table, (self.size[0] - 2 * _MAP_SIDES, self.size[1] - _MAP_TOP - _MAP_BOTTOM)
        return TableView(Projection.fitted((table.width, table.depth), (_MAP_SIDES, _MAP_TOP), room), self.palette)

    def draw(self, sources: Collection[str]) -> DisplayList:
        return DisplayList(self.size, tuple(self.groups(sources)))

    def groups(self, sources: Collection[str]) -> Iterator[ItemGroup]:
        astray = not (self.programme.fits_picture or self.view.on_map)
        for name, each in LAYERS.items():
            if each.source in sources and name not in self.hidden and not (astray and each.source == "table"):
                path = name if name == each.source else f"{each.source}/{name}"
                yield from (replace(group, key=f"{path}/{group.key}") for group in each.draw(self))


Draw = Callable[[OverlayScene], Iterable[ItemGroup]]


@dataclass(frozen=True)
class OverlayLayer:
    draw: Draw
    source: str
    title: Text | None
    usual: bool


LAYERS: dict[str, OverlayLayer] = {}


def layer(name: str, title: Text | None, source: str | None = None, usual: bool = True) -> Callable[[Draw], Draw]:
    """Register a layer, in front of those before it.

    With a `title` it gets a switch: on the producer's page, in the routes and in `render --show`. It is served at
    `/overlay/SOURCE`, under its own name unless `source` is given, and if it is `usual` at `/overlay` too.
    """

    def register(draw: Draw) -> Draw:
        LAYERS[name] = OverlayLayer(draw, source or name, title, usual)
        return draw

    return register
