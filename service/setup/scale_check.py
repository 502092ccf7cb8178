"""Whether the bases that the camera measures agree with the size that the table was calibrated for."""

from collections.abc import Iterable
from statistics import fmean

from pydantic import BaseModel, Field

from calibration.tables import TABLE_PRESETS
from rules_core import BASE_SIZES_MM
from vision.sighting import Sighting

FEWEST_BASES = 3
# At a wrong scale, bits of terrain have the size of bases. The detector is less sure of those.
SURE_SCORE = 0.8
# Nearly every army's smaller bases are 20 to 40 mm across. These limits leave room for error.
LIKELY_MM = (18, 45)
SAME_SHAPE = 0.1


class SizeDoubt(BaseModel):
    base_mm: float = Field(description="What the smaller bases measure.")
    likely_table_in: tuple[float, float] | None = Field(description="A usual table on which they would be usual.")


def size_doubt(sightings: Iterable[Sighting], table_in: tuple[float, float]) -> SizeDoubt | None:
    widths_mm = sorted(min(each.measured_mm) for each in sightings if each.score >= SURE_SCORE and not each.hull_in)
    if len(widths_mm) < FEWEST_BASES or LIKELY_MM[0] <= (small_mm := widths_mm[len(widths_mm) // 4]) <= LIKELY_MM[1]:
        return None
    width, depth = table_in
    sizes = [
        (across, down)
        for table in TABLE_PRESETS
        for across, down in ((table.width_in, table.depth_in), (table.depth_in, table.width_in))
        if abs(across / down * depth / width - 1) < SAME_SHAPE
        and LIKELY_MM[0] <= small_mm * across / width <= LIKELY_MM[1]
    ]

    def misfit(size: tuple[float, float]) -> float:
        return fmean(min(abs(mm * size[0] / width / usual[-1] - 1) for usual in BASE_SIZES_MM) for mm in widths_mm)

    return SizeDoubt(base_mm=round(small_mm), likely_table_in=min(sizes, key=misfit, default=None))
