"""What goes through the broker. Version 1 may gain keys and topics, and never loses or changes one."""

from typing import Annotated, ClassVar, Literal
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from rules_core import Text

LONGEST_NAME = 60
MOST_CALLS, MOST_RESULTS = 8, 20
LATEST_TIME = 3e10  # Windows has no date much beyond it

TableName = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Key = Annotated[str, Field(max_length=200)]
Words = Annotated[str, AfterValidator(lambda words: words[:100])]
Seconds = Annotated[float, Field(ge=-LATEST_TIME, le=LATEST_TIME)]
Time = Annotated[float, Field(ge=0, le=LATEST_TIME, description="Seconds since 1970, on the sender's clock.")]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Stage = Literal["setup", "playing", "over"]


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, json_schema_serialization_defaults_required=True)


class HallMessage(Payload):
    TOPIC: ClassVar[str]

    version: Literal[1] = 1
    time: Time

    @classmethod
    def topic_of(cls, table: str | None) -> str:
        """For the table of this name, or for every table. What means something else in a topic is percent-encoded."""
        level = "".join(
            quote(letter, safe="") if letter in "/+#%" or not letter.isprintable() else letter for letter in table or ""
        )
        return "tapeless/v1/" + cls.TOPIC.format(level or "+")

    @property
    def topic(self) -> str:
        return self.topic_of(getattr(self, "name", None))


class TableMessage(HallMessage):
    name: TableName
    run: Key = Field(description="New each time that Tapeless starts. It tells two tables with one name apart.")


class Contender(Payload):
    id: Key
    name: Words
    faction: Words = ""


class Scoresheet(Payload):
    sides: tuple[Contender, ...] = Field(max_length=16)
    scores: dict[Key, Annotated[float, Field(ge=-1e12, le=1e12)]] = Field(max_length=16)
    winner: Key | None = None


class ClockReading(Payload):
    used_s: dict[Key, Seconds] = Field(default={}, max_length=16)
    running: Key | None = None


class CallNotice(Payload):
    id: str = Field(pattern=r"^[0-9a-z]{1,32}$")
    at: Time
    note: Words = ""
    measurement: Text | None = None


class TableReport(TableMessage, Scoresheet):
    TOPIC = "tables/{}/state"

    # The hall makes a link of it, so it can be nothing but a server's address.
    url: str = Field(pattern=r"^http://[0-9.]{7,15}:[0-9]{1,5}/$")
    stage: Stage
    round: Count
    rounds: int = Field(ge=1, le=1_000_000)
    side: Key | None = None
    phase: Key | None = None
    clock: ClockReading = ClockReading()
    control: dict[Key, Key | None] | None = None
    calls: tuple[CallNotice, ...] = Field(default=(), max_length=MOST_CALLS)


class Attendance(TableMessage):
    TOPIC = "tables/{}/attendance"

    online: bool


class GameResult(Scoresheet):
    """One with no winner is withdrawn: the players have undone the game's end."""

    game: Key
    event: Count = Field(description="The game's last. Of two accounts of one game, the later is right.")
    begun_at: Time
    finished_at: Time


class RecentResults(TableMessage):
    TOPIC = "tables/{}/results"

    results: tuple[GameResult, ...] = Field(max_length=MOST_RESULTS)


class RoundTimer(HallMessage):
    """The event's round, as it stood at `time`. `left_s` is negative once time is up."""

    TOPIC = "timer"

    round: Count
    length_s: Seconds = Field(gt=0)
    left_s: Seconds
    running: bool

    def after(self, seconds: float) -> "RoundTimer":
        return self.model_copy(update={"time": self.time + seconds, "left_s": self.left_s - seconds * self.running})
