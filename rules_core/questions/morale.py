"""Which teams have lost enough to test for a rout."""

from rules_core.answer import Answer
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import Frozen
from rules_core.state import TableState
from rules_core.text import Text, joined, say


class Morale(Frozen):
    """`leadership` is what the test is taken on, if the state gives it."""

    must_test: bool
    lost: int
    team: int
    leadership: int | None
    reason: Text


class Rout(Answer):
    sides: dict[str, Morale]


def rout(state: TableState, rules: RuleSet) -> Rout:
    """Which sides must test for a rout at the start of their turn. The dead and the fleeing count, and no others."""
    if rules.rout is None:
        raise rules.lacks(say("rout test", "test de déroute"))
    scene = Scene(state, rules)
    sides = {side: _morale(scene, side, rules.rout.share) for side in scene.sides}
    reason = (
        joined(morale.reason for morale in sides.values())
        if sides
        else say("There are no teams.", "Il n'y a aucune équipe.")
    )
    return Rout(sides=sides, reason=reason)


def _morale(scene: Scene, side: str, share: float) -> Morale:
    team = scene.army(side)
    lost = sum(model.status in ("dead", "fleeing") for model in team)
    must_test = lost > 0 and lost >= share * len(team)
    fit = [model for model in team if model.status in ("active", "embarked", "reserve")]
    leaders = [model for model in fit if "leader" in model.keywords] or fit
    known = bool(leaders) and all(model.leadership for model in leaders)
    reason = say(
        "{s} has {n} of {of} dead or fleeing: {what}.",
        "{s} compte {n} pertes ou fuyards sur {of} : {what}.",
        s=scene.state.side_name(side),
        n=lost,
        of=len(team),
        what=say("a rout test", "test de déroute") if must_test else say("no test", "pas de test"),
    )
    leadership = max(model.leadership or 0 for model in leaders) if known else None
    return Morale(must_test=must_test, lost=lost, team=len(team), leadership=leadership, reason=reason)
