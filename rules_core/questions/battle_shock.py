"""Which units must take a battle-shock test."""

from rules_core.answer import Answer
from rules_core.rulebook.rule_set import BattleShockRule, RuleSet
from rules_core.scene import Scene
from rules_core.schema import Frozen
from rules_core.state import Miniature, TableState, ids_of, survivors
from rules_core.text import Text, joined, say

# Wounds are not tracked, so the players mark a lone model that has lost enough of them.
HALF_STRENGTH = "half-strength"


class ShockTest(Frozen):
    """A unit with its leaders. It passes on `leadership` or more on 2D6, if the state gives that."""

    unit: str
    side: str | None
    models: tuple[str, ...]
    starting_strength: int
    leadership: int | None
    reason: Text


class BattleShock(Answer):
    tests: tuple[ShockTest, ...]


def battle_shock(state: TableState, rules: RuleSet, side: str | None = None) -> BattleShock:
    """The units, of one side or of all, that must take a battle-shock test in their next Command phase."""
    scene, rule = Scene(state, rules), rules.battle_shock
    if rule is None:
        raise rules.lacks(say("battle-shock", "test d'ébranlement"))
    if side is not None:
        scene.side(side)
    units: dict[str, list[Miniature]] = {}
    for host, models in scene.attached.items():
        alive = {model.unit_id for model in survivors(models)}
        parted = rule.leaders_split and (host not in alive or alive == {host})
        units |= {unit: scene.members[unit] for unit in sorted(alive)} if parted else {host: models}
    tests = [
        test
        for unit, models in units.items()
        if side in (None, scene.units[unit].side) and (test := _test(scene, rule, unit, models))
    ]
    tested = scene.named(name for test in tests for name in test.models)
    nobody = say("No unit tests for battle-shock.", "Aucune unité ne teste l'ébranlement.")
    return BattleShock(
        tests=tuple(tests),
        reason=joined(test.reason for test in tests) if tests else nobody,
        shapes=tuple(shape for model in tested if model.on_table for shape in scene.base(model).drawn("fault")),
    )


def _test(scene: Scene, rule: BattleShockRule, unit: str, models: list[Miniature]) -> ShockTest | None:
    alive = survivors(models)
    if not any(model.on_table or rule.off_table for model in alive):
        return None
    if 2 * len(alive) < len(models) + rule.at_half:
        why = say("{n} of {of} left", "il en reste {n} sur {of}", n=len(alive), of=len(models))
    elif len(models) == 1 and HALF_STRENGTH in alive[0].markers:
        why = say("by its wounds", "pour ses blessures")
    elif rule.ends == "when-passed" and any(model.battle_shocked for model in alive):
        why = say("still battle-shocked", "toujours ébranlée")
    else:
        return None
    known = [model.leadership for model in alive if model.leadership]
    best = min(known) if len(known) == len(alive) else None
    needing = say(", needing {n}+", ", sur {n}+", n=best) if best else ""
    name = scene.unit_name(unit)
    return ShockTest(
        unit=unit,
        side=scene.units[unit].side,
        models=ids_of(alive),
        starting_strength=len(models),
        leadership=best,
        reason=say("{u} tests ({why}){needing}.", "{u} teste ({why}){needing}.", u=name, why=why, needing=needing),
    )
