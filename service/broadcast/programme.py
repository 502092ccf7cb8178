"""All that is on air at one moment, decided but not yet drawn.

Places are in table inches, and times are on the game's clock, in seconds.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from calibration import Calibration
from rules_core import Shape, TableState, Text
from rules_core.game import Game
from service.drawing.projection import XYZ
from service.drawing.table import ObjectiveZone

REPLAY_S = 5.0
MOST_STROKE_POINTS = 500
FARTHEST_IN = 1000

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$", examples=["#56b4e9"])]
CoordinateIn = Annotated[float, Field(ge=-FARTHEST_IN, le=FARTHEST_IN, allow_inf_nan=False)]


@dataclass(frozen=True)
class Callout:
    """Words on a plate, about the spot `at`."""

    at: XYZ
    middle: XYZ
    headline: Text
    detail: Text | None


@dataclass(frozen=True)
class RaisedShape:
    """A rules shape, with its points at the heights at which the camera sees them."""

    shape: Shape
    points: tuple[XYZ, ...]


@dataclass(frozen=True)
class Measurement:
    shapes: tuple[RaisedShape, ...]
    kinds: dict[str, Literal["picked", "lit", "doubtful"]]
    callout: Callout | None
    caption: Text | None  # for an answer that has no length to write on the table


@dataclass(frozen=True)
class MoveTrail:
    model: str
    side: str | None
    path: tuple[XYZ, ...]
    callout: Callout | None  # only the latest few have one
    too_far: bool
    until: float  # when it leaves the picture; it stays on the map for the whole phase


@dataclass(frozen=True)
class TickerLine:
    key: str
    at: float
    kind: Literal["casualty", "score", "objective", "news"]
    side: str | None
    text: Text


@dataclass(frozen=True)
class SummaryRow:
    title: Text
    values: dict[str, float]
    changes: dict[str, float]


@dataclass(frozen=True)
class Summary:
    heading: Text
    detail: Text
    rows: tuple[SummaryRow, ...]
    until: float | None  # None at the end of the game, when it stays


class Stroke(BaseModel):
    model_config = ConfigDict(frozen=True)

    points: tuple[tuple[CoordinateIn, CoordinateIn], ...] = Field(min_length=2, max_length=MOST_STROKE_POINTS)
    colour: Colour = "#f5e663"
    arrow: bool = False


@dataclass(frozen=True)
class Cues:
    """What the producer does, which is shown at once whatever the delay."""

    strokes: tuple[Stroke, ...] = ()
    replay: tuple[MoveTrail, ...] = ()
    replay_at: float = 0
    replay_age_s: float = 0  # how old the move was by then
    summary_until: float = 0

    def replaying(self, now: float) -> bool:
        return bool(self.replay) and now < self.replay_at + REPLAY_S


@dataclass(frozen=True)
class Programme:
    time: float
    game: Game
    state: TableState  # its scored table
    calibration: Calibration | None
    paused: bool  # the camera has moved, so nothing may be drawn on its picture
    faded: tuple[str, ...]  # the models that have been out of sight for a while
    scores: dict[str, float]  # in what the mission is won by
    zones: tuple[ObjectiveZone, ...]
    measurement: Measurement | None
    area: Measurement | None  # three inches round the model that has just moved
    trails: tuple[MoveTrail, ...]
    ticker: tuple[TickerLine, ...]
    summary: Summary | None
    off_camera: bool = False  # a saved game, which the table under the camera may have nothing to do with

    @property
    def fits_picture(self) -> bool:
        return not (self.paused or self.off_camera)
