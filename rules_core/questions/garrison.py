"""Who holds a building, and whether they may."""

from collections.abc import Iterator

from rules_core.questions.problems import Checked, fault, report
from rules_core.rulebook.rule_set import RuleSet
from rules_core.rulebook.terrain import GarrisonRule
from rules_core.scene import Scene
from rules_core.state import Miniature, TableState, ids_of
from rules_core.terrain import Terrain
from rules_core.text import Text, listed, say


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
    least, most = rule.armour.get(piece.kind, (None, None))
    firers = None if piece.fire_points is None else min(len(models), piece.fire_points * rule.firers_per_point)
    summary = say("Inside {t}: {who}.", "Dans {t} : {who}.", t=piece, who=listed(models))
    if firers is not None:
        summary += say(" {n} may fire.", " {n} peuvent tirer.", n=firers)
    found = report((fault("garrison", piece, reason) for reason in _faults(scene, rule, piece, models)), summary)
    armour = piece.armour or (least if least == most else None)
    return Garrison(**dict(found), models=ids_of(models), armour=armour, firers=firers)


def _faults(scene: Scene, rule: GarrisonRule, piece: Terrain, models: list[Miniature]) -> Iterator[Text]:
    least, most = rule.armour.get(piece.kind, (0, 0))
    if piece.kind not in rule.armour or piece.destroyed:
        yield say("{t} can't be garrisoned.", "{t} ne peut pas être occupé.", t=piece)
    elif piece.armour and not least <= piece.armour <= most:
        yield say(
            "The armour of {t} must be {a} to {b}.", "Le blindage de {t} va de {a} à {b}.", t=piece, a=least, b=most
        )
    if barred := [model for model in models if rule.keyword not in model.keywords]:
        yield say(
            "Only {k} may enter, not {who}.",
            "Seul le type {k} peut entrer, pas {who}.",
            k=rule.keyword,
            who=listed(barred),
        )
    if bulky := [model for model in models if rule.keyword in model.keywords and model.has_any(rule.never_enter)]:
        yield say("{who} may not enter a building.", "{who} : interdit dans un bâtiment.", who=listed(bulky))
    units = {scene.host(model.unit_id) for model in models if rule.joiners not in model.keywords}
    if len(units) > 1 or len({model.side for model in models}) > 1:
        yield say("{t} holds one unit and its characters.", "{t} n'abrite qu'une unité et ses personnages.", t=piece)
