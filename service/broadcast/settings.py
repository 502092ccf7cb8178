"""What the producer chooses."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from service.broadcast.colours import SIDE_COLOURS, readable_on, side_colours
from service.broadcast.overlay import LAYERS, OverlayScene
from service.broadcast.programme import Colour, Cues, Programme
from service.drawing.primitives import XY
from service.drawing.table import Palette
from service.locales import Language, LengthUnit, Locale

LONGEST_DELAY_S = 60

ELEMENTS = tuple(name for name, each in LAYERS.items() if each.title)
if TYPE_CHECKING:
    Element = str
else:
    Element = Literal[ELEMENTS]

ThemeName = Literal["night", "day", "brass"]
Colours = Annotated[tuple[Colour, ...], Field(min_length=1, max_length=4, description="One for each side, in order.")]
Delay = Annotated[float, Field(ge=0, le=LONGEST_DELAY_S, description="How far the overlays run behind the table.")]

_THEMES: dict[ThemeName, Palette] = {
    "night": Palette(panel="#0d131b", raised="#1c2633", ink="#ffffff", soft="#a9b6c7", accent="#4ee0b5"),
    "day": Palette(panel="#f7f8fa", raised="#dde2ea", ink="#11161d", soft="#4d5968", accent="#08775a"),
    "brass": Palette(panel="#17110c", raised="#33251a", ink="#f6ead2", soft="#c2ad8a", accent="#e2b457"),
}


class OverlaySettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    hidden: tuple[Element, ...] = ("area",)
    theme: ThemeName = "night"
    colours: Colours = SIDE_COLOURS
    delay_s: Delay = 0
    language: Language = "en"
    unit: LengthUnit = "in"

    def showing(self, element: Element, shown: bool) -> "OverlaySettings":
        hidden = set(self.hidden) - {element} if shown else {*self.hidden, element}
        return self.model_copy(update={"hidden": tuple(each for each in ELEMENTS if each in hidden)})

    def scene(self, programme: Programme, cues: Cues, size: XY, now: float) -> OverlayScene:
        sides = side_colours(self.colours)
        on_sides = tuple(map(readable_on, sides))
        palette = replace(_THEMES[self.theme], sides=sides, on_sides=on_sides, side_ids=programme.state.side_ids)
        return OverlayScene(
            programme, cues, palette, Locale(self.language, self.unit).text, self.hidden, size, now, self.delay_s
        )
