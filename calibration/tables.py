"""Table sizes and lengths, as people type them."""

import math
import re
from dataclasses import dataclass

from calibration.errors import CalibrationError
from calibration.messages import Inches

SMALLEST_SIDE_IN, LARGEST_SIDE_IN = 4.0, 240.0


@dataclass(frozen=True)
class TablePreset:
    key: str
    name: str
    width_in: float
    depth_in: float


TABLE_PRESETS = (
    TablePreset("kill-team", "Kill Team", 30, 22),
    TablePreset("combat-patrol", "Combat Patrol", 44, 30),
    TablePreset("strike-force", "Strike Force", 60, 44),
    TablePreset("onslaught", "Onslaught", 90, 44),
    TablePreset("3x3ft", "3 × 3 ft", 36, 36),
    TablePreset("4x3ft", "4 × 3 ft", 48, 36),
    TablePreset("4x4ft", "4 × 4 ft", 48, 48),
    TablePreset("6x4ft", "6 × 4 ft", 72, 48),
)

_INCHES = {
    **dict.fromkeys(("in", "inch", "inches", "po", "pouce", "pouces", '"', "”", "″", "''"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "'", "’", "′"), 12.0),
    "mm": 1 / 25.4,
    "cm": 1 / 2.54,
    "m": 100 / 2.54,
}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))\s*(\D*?)\s*")


def parse_length_in(text: str, what: str = "length", default_unit: str = "in") -> float:
    """`60`, `152,4 cm` or `5ft` in inches."""
    match = _LENGTH.fullmatch(text.lower()[:64])
    if not match or (unit := match[2] or default_unit) not in _INCHES:
        raise CalibrationError(f'the {what} "{text.strip()}" is not a length: write it like 60, 152.4cm or 5ft')
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", match[1]) and unit == "mm":
        raise CalibrationError(f'the {what} "{text.strip()}" is ambiguous: leave out the thousands separator')
    return float(match[1].replace(",", ".")) * _INCHES[unit]


def parse_table_in(text: str) -> tuple[float, float]:
    """`60x44`, `152,4 x 111,8 cm`, `6x4ft` or a preset's name, as width and depth in inches."""
    key = re.sub(r"[\s_]+", "-", text.strip().lower())
    for preset in TABLE_PRESETS:
        if key == preset.key:
            return float(preset.width_in), float(preset.depth_in)
    sides = re.split(r"[x×*]|by", text.lower())
    matches = [match for side in sides if (match := _LENGTH.fullmatch(side[:64]))]
    if len(sides) != 2 or len(matches) != 2:
        names = ", ".join(preset.key for preset in TABLE_PRESETS)
        raise CalibrationError(
            f'the table size "{text}" is not understood: write it like 60x44 or 152x112cm, or name one of {names}'
        )
    unit = matches[1][2] or matches[0][2] or "in"
    return checked_table_in(
        (parse_length_in(sides[0], "table's width", unit), parse_length_in(sides[1], "table's depth", unit))
    )


def checked_table_in(table_in: tuple[float, float]) -> tuple[float, float]:
    width, depth = map(float, table_in)
    size = Inches(width, depth)
    if not (math.isfinite(width) and math.isfinite(depth)) or min(width, depth) <= 0:
        raise CalibrationError(
            "the table's width and depth must be numbers above zero, not {size}",
            "la largeur et la profondeur de la table doivent être supérieures à zéro, et non {size}",
            size=size,
        )
    if min(width, depth) < SMALLEST_SIDE_IN or max(width, depth) > LARGEST_SIDE_IN:
        raise CalibrationError(
            "a table of {size} is not plausible: each side must be {least} to {most}. For other units, write it"
            " like 152x112cm or 6x4ft",
            "une table de {size} n'est pas plausible : chaque côté doit mesurer de {least} à {most}. Pour "
            "d'autres unités, écrivez 152x112cm ou 6x4ft",
            size=size,
            least=Inches(SMALLEST_SIDE_IN),
            most=Inches(LARGEST_SIDE_IN),
        )
    return width, depth
