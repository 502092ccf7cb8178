"""Who holds a building, and whether they may."""

from rules_core.questions.problems import Checked, Problem, report
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.state import TableState, ids_of
from rules_core.text import listed, say


class Garrison(Checked):
    models: tuple[str, ...]
    armour: int | None
    firers: int | None


def garrison(state: TableState, rules: RuleSet, terrain: str) -> Garrison:
    """Who is inside a building, whether they may be, and how many of them can fire."""
    scene = Scene(state, rules)
    piece, rule = scene.piece(terrain), rules.terrain.garrison
    if rule is None:
        raise rules.lacks(say("rule for holding buildings", "règle pour occuper les bâtiments"))
    models = scene.occupants(piece)
    faults = []
    least, most = rule.armour.get(piece.kind, (None, None))
    if least is None or most is None or piece.destroyed:
        faults.append(say("{t} can't be garrisoned.", "{t} ne peut pas être occupé.", t=piece))
    elif piece.armour and not least <= piece.armour <= most:
        faults.append(
            say(
                "The armour of {t} must be {a} to {b}.", "Le blindage de {t} va de {a} à {b}.", t=piece, a=least, b=most
            )
        )
    if barred := [model for model in models if rule.keyword not in model.keywords]:
        faults.append(
            say(
                "Only {k} may enter, not {who}.",
                "Seul le type {k} peut entrer, pas {who}.",
                k=rule.keyword,
                who=listed(barred),
            )
        )
    if bulky := [model for model in models if rule.keyword in model.keywords and model.has_any(rule.never_enter)]:
        faults.append(say("{who} may not enter a building.", "{who} : interdit dans un bâtiment.", who=listed(bulky)))
    if (
        len({scene.host(m.unit_id) for m in models if rule.joiners not in m.keywords}) > 1
        or len({m.side for m in models}) > 1
    ):
        faults.append(
            say("{t} holds one unit and its characters.", "{t} n'abrite qu'une unité et ses personnages.", t=piece)
        )
    firers = None if piece.fire_points is None else min(len(models), piece.fire_points * rule.firers_per_point)
    summary = say("Inside {t}: {who}.", "Dans {t} : {who}.", t=piece, who=listed(models))
    if firers is not None:
        summary += say(" {n} may fire.", " {n} peuvent tirer.", n=firers)
    found = report((Problem(check="garrison", ids=(piece.id,), reason=fault) for fault in faults), summary)
    armour = piece.armour or (least if least == most else None)
    return Garrison(**dict(found), models=ids_of(models), armour=armour, firers=firers)
