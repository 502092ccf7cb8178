"""The value types that states, rule sets and actions share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetCoreSchemaHandler, model_validator
from pydantic_core import CoreSchema, PydanticKnownError, core_schema

LONGEST_IN = 2000


@dataclass(frozen=True)
class Entries:
    """How many entries a list or a table may have. They are counted before any is read, and reading ends at the
    first bad one: pydantic's own limit would make an error for each of a million."""

    most: int
    least: int = 0

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        limits = {"max_length": self.most, "fail_fast": True} | ({"min_length": self.least} if self.least else {})
        return core_schema.no_info_before_validator_function(self.counted, {**handler(source), **limits})

    def counted(self, given: Any) -> Any:
        if isinstance(given, list | tuple | dict) and len(given) > self.most:
            context = {"field_type": "List", "max_length": self.most, "actual_length": len(given)}
            raise PydanticKnownError("too_long", context)
        return given


def between(least: float, most: float) -> Any:
    """The limits of a number, which may not be given as text."""
    return Field(strict=True, ge=least, le=most)


def _spelt_one_way(word: str) -> str:
    return re.sub(r"[\s_]+", "-", word.strip().lower())


Id = Annotated[str, Field(strict=True, min_length=1, max_length=200)]
Name = Annotated[str, Field(strict=True, max_length=500)]
Word = Annotated[str, Field(strict=True, min_length=1, max_length=200), AfterValidator(_spelt_one_way)]
Flag = Annotated[bool, Field(strict=True)]
Coordinate = Annotated[float, between(-LONGEST_IN, LONGEST_IN)]
Inches = Annotated[float, between(0, LONGEST_IN)]
Points = Annotated[float, between(0, 1e6)]
Count = Annotated[int, between(0, 1000)]
Share = Annotated[float, between(0, 1)]
Point = tuple[Coordinate, Coordinate]
Position = Annotated[tuple[Coordinate, ...], Entries(3, least=2)]
Waypoints = Annotated[tuple[Position, ...], Entries(20)]
Document = dict[str, Any]


class Frozen(BaseModel):
    """An immutable value. Its validator is built on first use, which keeps the command line's start short."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        extra="forbid",
        json_schema_serialization_defaults_required=True,
    )

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The new values are not checked."""
        return self.model_copy(update=changes)


class Tolerant(Frozen):
    """A value that other programs write: unknown keys are ignored, and null is the same as absent."""

    model_config = ConfigDict(extra="ignore", json_schema_serialization_defaults_required=False)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return cls._completed({key: value for key, value in given.items() if value is not None})

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Fill in the defaults that depend on other keys."""
        return given
