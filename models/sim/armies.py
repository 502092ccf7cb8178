"""The two armies of a simulated battle. Several units of each share a base size, and look alike."""

from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from models.sim.paint import Rng


class UnitType(NamedTuple):
    names: tuple[str, str]  # in side a's army and in side b's
    size: int
    base_mm: tuple[float, ...]
    move_in: float
    keyword: str = "infantry"


@dataclass(frozen=True)
class SimUnit:
    id: str
    side: str
    name: str
    sheet: UnitType
    model_ids: tuple[str, ...]
    arrives_in_round: int | None  # None for a unit that deploys


def _datasheets(rng: Rng) -> list[UnitType]:
    """In the order of buying, so that a small army has look-alikes too."""
    troops_mm, other_mm = (float(size) for size in rng.choice([25, 28.5, 32, 32], 2, replace=False))
    return [
        UnitType(("Spears", "Raiders"), 10, (troops_mm,), 6),
        UnitType(("Rangers", "Stalkers"), 5, (troops_mm,), 7),
        UnitType(("Captain", "Warlord"), 1, (float(rng.choice([40, 50, 60])),), 6),
        UnitType(("Ironclads", "Brutes"), 3, (40,), 6),
        UnitType(("Veterans", "Reavers"), 5, (troops_mm,), 6),
        UnitType(("Outriders", "Wolf Riders"), 3, (75, 42) if rng.random() < 0.5 else (60, 35), 12, "mounted"),
        UnitType(("Fusiliers", "Marauders"), 10, (other_mm,), 6),
        UnitType(("Crawler", "War Engine"), 1, (105, 70) if rng.random() < 0.5 else (90, 52), 10, "vehicle"),
        UnitType(("Lancers", "Harriers"), 5, (other_mm,), 10),
        UnitType(("Seer", "Shaman"), 1, (40,), 6),
        UnitType(("Wardens", "Maulers"), 3, (40,), 6),
    ]


def muster(rng: Rng, side: str, size: int) -> list[SimUnit]:
    """An army of exactly `size` models. One or two of its smaller units wait in reserve, unless it is tiny."""
    sheets: list[UnitType] = []
    for sheet in cycle(catalogue := _datasheets(rng)):
        if (room := size - sum(bought.size for bought in sheets)) <= 0:
            break
        sheets.append(sheet._replace(size=min(sheet.size, room)))
    small = [number for number, sheet in enumerate(sheets) if 3 <= sheet.size <= 5]
    held_back = rng.permutation(small)[: min(int(rng.integers(1, 3)), len(small) // 2)].tolist()
    units, enlisted = [], 0
    for number, sheet in enumerate(sheets):
        repeat = number // len(catalogue)
        name = sheet.names["ab".index(side)] + (f" {repeat + 1}" if repeat else "")
        model_ids = tuple(f"{side}{enlisted + k + 1}" for k in range(sheet.size))
        arrives = 2 + held_back.index(number) if number in held_back else None
        units.append(SimUnit(f"{side}-u{number + 1}", side, name, sheet, model_ids, arrives))
        enlisted += sheet.size
    return units
