"""Everywhere that a model could get to."""

import math

from rules_core.answer import Answer, Shape
from rules_core.geometry import Geometry, drawn, union
from rules_core.paths.ground import Ground, Level
from rules_core.paths.mover import Mover
from rules_core.paths.reach import ROUGH_IN, reachable
from rules_core.questions.allowance import VERBS, Mode, allowance, gaits, move_barred
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import Frozen, Inches
from rules_core.state import TableState
from rules_core.text import length, say
from rules_core.validation import checked_inches


class Reach(Frozen):
    z: float
    centres: tuple[Shape, ...]


class Threat(Answer):
    """`shapes` are all that the base can cover, or engage. `levels` are where its centre can be at each height."""

    inches: float
    levels: tuple[Reach, ...]


def threat(state: TableState, rules: RuleSet, model: str, mode: Mode = "move", inches: Inches | None = None) -> Threat:
    """Everywhere that a model can get to by a kind of move on the best roll, or with a number of inches."""
    scene = Scene(state, rules)
    standing = scene.model(model)
    budget = allowance(scene, standing, mode) if inches is None else checked_inches(inches, most=200)
    regions: list[tuple[Level, Geometry]] = []
    flight = rules.movement.flight
    for gait in gaits(scene, standing, mode, None):
        mover = Mover(scene, standing, gait, tolerance=ROUGH_IN)
        regions += reachable(
            Ground(scene, mover), max(budget - flight.penalty, 0) if flight and gait.airborne else budget
        )
    # Where the target must itself be within the roll, or within 12, engagement range adds nothing at full stretch.
    reach = rules.engagement.across if rules.charge.ends_within is None else rules.charge.ends_within
    beyond = reach if mode == "charge" else 0
    centres = union(region for _, region in regions).simplify(ROUGH_IN)
    covered = mover.covering(centres, beyond) if regions else mover.base.grown(beyond)
    limit = min(rules.charge.declare_within or math.inf, budget if rules.charge.target_within_roll else math.inf)
    if mode == "charge" and math.isfinite(limit):
        covered = covered.intersection(mover.base.grown(limit))
    covered = covered.intersection(scene.table_top)
    reason = say(
        "{m} can {what} up to {r}.",
        "{m} peut {what} jusqu'à {r}.",
        m=mover.model,
        what=VERBS[mode],
        r=length(budget),
    )
    if inches is None and (barred := move_barred(scene, standing, mode)):
        reason = barred
    elif mode in ("pile-in", "consolidate") and rules.fight_moves.towards != "anywhere":
        reason += say(" It must close in as it does.", " Il doit se rapprocher ce faisant.")
    elif mover.whole_legs:
        reason += say(
            " Round corners, whole legs will reach less.",
            " Derrière un angle, l'arrondi des segments porte moins loin.",
        )
    elif not mover.base.is_round:
        reason += say(" By turning, it may reach more.", " En pivotant, il peut aller plus loin.")
    return Threat(
        inches=budget,
        levels=tuple(Reach(z=level.z, centres=drawn("area", region)) for level, region in regions),
        reason=reason,
        shapes=drawn("area", covered.simplify(ROUGH_IN / 4)),
    )
