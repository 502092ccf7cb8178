"""What a player should check before confirming a list."""

from dataclasses import dataclass
from typing import Literal

from rules_core.text import Text, say

Code = Literal[
    "count_missing",
    "count_guessed",
    "count_conflict",
    "datasheet_missing",
    "profile_missing",
    "profile_guessed",
    "other_edition",
    "other_game",
    "total_mismatch",
    "units_mismatch",
    "models_mismatch",
    "points_missing",
    "shared_price",
    "layout_lost",
    "columns_guessed",
    "left_out",
]


@dataclass(frozen=True)
class Flag:
    code: Code
    en: str
    fr: str


def flag(code: Code, text: Text) -> Flag:
    return Flag(code, text.en, text.fr)


COUNT_MISSING = Flag(
    "count_missing",
    "The list does not say how many models this unit has: 1 is assumed.",
    "La liste ne donne pas l’effectif de cette unité : 1 figurine est supposée.",
)


def count_guessed(models: int | None) -> Flag:
    warning = say(
        "The list does not say clearly how many models this unit has: {models} is a guess.",
        "La liste ne donne pas clairement l’effectif de cette unité : {models} est une estimation.",
        models=models,
    )
    return flag("count_guessed", warning)
