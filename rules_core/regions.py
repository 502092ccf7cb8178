"""Whether a model or a unit is in a part of the table."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from rules_core.answer import Verdict, at_least, at_most, choices_of, verdict_of
from rules_core.geometry import Geometry, depth_in, gap_to, overhang
from rules_core.rulebook.mission import Counts
from rules_core.scene import Scene, margin_of
from rules_core.state import Miniature, Table
from rules_core.terrain import Terrain
from rules_core.text import Text, length, say

Part = Literal["centre", "base", "wholly"]
Box = tuple[float, float, float, float]


def inside(scene: Scene, model: Miniature, region: Geometry, name: Text | str, part: Part) -> Verdict:
    """Whether a base's centre, any part of it, or all of it is in a region."""
    base = scene.base(model)
    if part == "centre":
        outside = -depth_in(region, base.centre)
    else:
        outside = gap_to(region, base) if part == "base" else overhang(region, base)
    if (verdict := at_most(outside, 0, margin_of(model))) != "too_close":
        return verdict
    en, fr = {
        "centre": ("Is the centre of {m} in {r}?", "Le centre de {m} est-il dans {r} ?"),
        "base": ("Is any of the base of {m} in {r}?", "Le socle de {m} mord-il sur {r} ?"),
        "wholly": ("Is {m} wholly in {r}?", "{m} est-il entièrement dans {r} ?"),
    }[part]
    return scene.judge(verdict, f"in|{part}|{name}|{model.id}", (model,), say(en, fr, m=model, r=name))


def in_terrain(scene: Scene, model: Miniature, piece: Terrain, part: Part = "base") -> Verdict:
    return inside(scene, model, scene.footprint(piece), piece.label, part)


def is_near(scene: Scene, model: Miniature, gap: float, limit: float, key: str, name: Text | str) -> Verdict:
    """Whether a model's gap to some part of the table is at most `limit`. `key` names that part in a ruling."""
    if (verdict := at_most(gap, limit, margin_of(model))) != "too_close":
        return verdict
    question = say(
        "Is {m} within {r} of {t}?", "Y a-t-il {r} ou moins entre {m} et {t} ?", m=model, r=length(limit), t=name
    )
    return scene.judge(verdict, f"near|{limit:g}|{key}|{model.id}", (model,), question)


def models_needed(on_table: int, counts: Counts, share: float = 0) -> int:
    needed = {"any": 1, "wholly": on_table, "majority": on_table // 2 + 1, "share": math.ceil(share * on_table - 1e-9)}
    return max(1, needed[counts])


def unit_counts(verdicts: Sequence[Verdict], counts: Counts, share: float = 0) -> Verdict:
    """Whether a unit counts, given a verdict for each of its models on the table."""
    return at_least(models_needed(len(verdicts), counts, share), verdicts)


def grid(table: Table, kind: Literal["sixths", "quarters"]) -> dict[str, Box]:
    """s1 to s6 or q1 to q4, row by row from the origin."""
    across = 3 if kind == "sixths" else 2
    width, depth = table.width / across, table.depth / 2
    return {
        f"{kind[0]}{row * across + column + 1}": (column * width, row * depth, (column + 1) * width, (row + 1) * depth)
        for row in range(2)
        for column in range(across)
    }


def cells_of_unit(scene: Scene, unit: str, cells: dict[str, Box], counts: Counts, share: float) -> dict[str, Verdict]:
    """Whether a unit counts in each cell of a grid. One that is split evenly counts where a die says."""
    models = scene.standing(unit)
    homes = [_cells_of_model(scene, model, cells) for model in models]
    found = {
        cell: unit_counts([verdict_of(home == [cell], cell in home) for home in homes], counts, share)
        for cell in dict.fromkeys(cell for home in homes for cell in home)
    }
    if counts != "majority" or "yes" in found.values():
        return found
    if any(len(home) > 1 for home in homes):
        # Until the doubtful models are placed, they might yet make the split an even one.
        return dict.fromkeys(found, "too_close")
    numbers = Counter(home[0] for home in homes)
    if len(set(numbers.values())) != 1:
        return found
    question = say(
        "{u} is split evenly. Roll a die for where it counts.",
        "{u} est partagée à égalité. Tirez au dé où elle compte.",
        u=scene.unit_name(unit),
    )
    split = {cell: cell for cell in sorted(numbers)}
    chosen = scene.ruling(f"split|{'|'.join(split)}|{unit}", models, question, choices_of(split))
    return {chosen: "yes"} if chosen else dict.fromkeys(numbers, "too_close")


def _cells_of_model(scene: Scene, model: Miniature, cells: dict[str, Box]) -> list[str]:
    """The cell that holds the base's centre, or those that might."""
    margin, table = margin_of(model), scene.state.table
    x, y = (min(max(at, 0), size - 1e-9) for at, size in ((model.x, table.width), (model.y, table.depth)))
    homes = [
        name
        for name, (x0, y0, x1, y1) in cells.items()
        if x0 - margin <= x < x1 + margin and y0 - margin <= y < y1 + margin
    ]
    if len(homes) == 1:
        return homes
    question = say("Where is the centre of {m}?", "Où est le centre de {m} ?", m=model)
    choices = choices_of({cell: cell for cell in homes})
    chosen = scene.ruling(f"cell|{'|'.join(homes)}|{model.id}", (model,), question, choices)
    return [chosen] if chosen else homes
