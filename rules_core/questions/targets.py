"""Every enemy that a shooter may pick."""

from functools import cache

from rules_core.answer import Answer, Verdict
from rules_core.geometry import line
from rules_core.questions.cover import LineOfFire
from rules_core.questions.cover_sources import CoverSources
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import Inches
from rules_core.state import TableState, ids_of
from rules_core.text import TOO_CLOSE_TO_CALL, joined, listed, say, titled
from rules_core.validation import checked_inches


class Targets(Answer):
    """`models` are the valid targets, nearest first, and `covered` those of them that have cover."""

    models: tuple[str, ...]
    covered: tuple[str, ...]
    too_close: tuple[str, ...]


def targets(state: TableState, rules: RuleSet, shooter: str, *, inches: Inches | None = None) -> Targets:
    """The enemy models that are valid targets for a model: anywhere, or within some inches."""
    scene = Scene(state, rules)
    model = scene.model(shooter)
    limit = None if inches is None else checked_inches(inches)
    enemies = sorted(scene.enemies_of(model), key=lambda m: scene.inches(model, m))
    sources = cache(lambda unit: CoverSources(scene, [model], unit))
    sure, covered, doubtful = [], [], []
    for enemy in enemies:
        reach: Verdict = "yes" if limit is None else scene.within(model, enemy, limit)
        if reach == "no" or (shot := LineOfFire(sources(enemy.unit_id), model, enemy)).may_target == "no":
            continue
        if reach == shot.may_target == "yes":
            sure.append(enemy)
            covered += [enemy] if shot.covered else []
        else:
            doubtful.append(enemy)
    lines = [
        (sure, say("By our estimate, {m} may shoot at", "À l'estime, {m} peut viser", m=model)),
        (covered, say("In cover", "À couvert")),
        (doubtful, TOO_CLOSE_TO_CALL),
    ]
    told = [titled(heading, listed(found)) + "." for found, heading in lines if found]
    nobody = say("By our estimate, {m} has no valid target.", "À l'estime, {m} n'a aucune cible.", m=model)
    return Targets(
        models=ids_of(sure),
        covered=ids_of(covered),
        too_close=ids_of(doubtful),
        reason=joined(told) if told else nobody,
        shapes=(
            *(line("sight", (model.xy, enemy.xy)) for enemy in sure),
            *(scene.base(model).drawn("area", limit) if limit else ()),
        ),
    )
