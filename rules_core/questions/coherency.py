"""Whether the models of a unit, and the units of a formation, keep together."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

from rules_core.answer import Ruled, Shape, Verdict, at_least, doubts_of, every, shapes_of, some, verdict_of
from rules_core.geometry import line
from rules_core.questions.engagement import connected_groups
from rules_core.questions.formation_shape import BENEFITS, FormationShape, shape_of
from rules_core.rulebook.rule_set import CoherencyRule, Formations, RuleSet
from rules_core.scene import Scene
from rules_core.state import Miniature, TableState, ids_of
from rules_core.text import Text, joined, length, listed, say, verdict_word
from rules_core.validation import unknown

Links = dict[tuple[str, str], Verdict]

_IN_ORDER = say("Every unit keeps together.", "Toutes les unités sont en cohésion.")


class Coherency(Ruled):
    """`strays` are the models, or a formation's units, that are out. `groups` has the verdict of each group asked."""

    shape: FormationShape | None = None
    strays: tuple[str, ...] = ()
    groups: dict[str, Verdict]


def coherency(state: TableState, rules: RuleSet, group: str | None = None) -> Coherency:
    """Whether a unit or a formation keeps together, and a formation's shape. With no group, the whole table."""
    scene = Scene(state, rules)
    formations = formations_of(scene)
    if group is None:
        return _whole_table(scene, formations)
    if group in formations:
        return _formation(scene, group, formations[group])
    if group in scene.members or group in scene.models:
        return _unit(scene, scene.host(group if group in scene.members else scene.models[group].unit_id))
    raise unknown(
        say("unit or formation with models called", "unité ou formation"), group, [*formations, *scene.members]
    )


def _whole_table(scene: Scene, formations: dict[str, list[str]]) -> Coherency:
    parts = [_unit(scene, unit, brief=True) for unit, models in scene.attached.items() if len(models) > 1]
    parts += [_formation(scene, name, units) for name, units in formations.items() if scene.rules.formations]
    faulty = [part for part in parts if part.verdict != "yes"]
    return Coherency(
        verdict=every(part.verdict for part in parts),
        groups={name: verdict for part in parts for name, verdict in part.groups.items()},
        strays=tuple(stray for part in faulty for stray in part.strays),
        reason=joined(part.reason for part in faulty) if faulty else _IN_ORDER,
        shapes=shapes_of(faulty),
        doubts=doubts_of(faulty),
    )


def formations_of(scene: Scene) -> dict[str, list[str]]:
    """Each formation's units, less those that have split from it."""
    formations = defaultdict(list)
    for unit in scene.state.units:
        if unit.formation and not unit.detached and unit.id in scene.members:
            formations[unit.formation].append(unit.id)
    return dict(formations)


def formation_of(scene: Scene, model: Miniature) -> Coherency | None:
    """How a model's formation stands, where the rule set has formations and the model is in one."""
    for name, units in formations_of(scene).items() if scene.rules.formations else ():
        if model.unit_id in units:
            return _formation(scene, name, units)
    return None


def _unit(scene: Scene, unit: str, *, brief: bool = False) -> Coherency:
    """If `brief`, only what is wrong is drawn or explained."""
    rule, models = scene.rules.coherency, scene.together(unit)
    if rule is None or len(models) < 2:
        reason = say(
            "Yes: no coherency rule binds {u}.", "Oui : aucune règle de cohésion ne lie {u}.", u=scene.unit_name(unit)
        )
        return Coherency(verdict="yes", groups={unit: "yes"}, reason=reason)

    needed = 2 if len(models) >= (rule.two_neighbours_from or math.inf) else 1
    links: Links = {}
    neighbours: dict[str, list[Verdict]] = {model.id: [] for model in models}
    for a, b in _close_pairs(scene, models, rule.within):
        if brief and not rule.connected and min(neighbours[a.id].count("yes"), neighbours[b.id].count("yes")) >= needed:
            continue
        links[a.id, b.id] = link = scene.within(a, b, rule.within, up=rule.up)
        neighbours[a.id].append(link)
        neighbours[b.id].append(link)
    verdicts = {name: at_least(min(needed, len(models) - 1), found) for name, found in neighbours.items()}
    if rule.span is not None:
        for first, second in itertools.combinations(models, 2):
            if math.dist(first.xy, second.xy) + 2 * (first.sigma + second.sigma) > rule.span or first.z != second.z:
                near = scene.within(first, second, rule.span, up=rule.up)
                verdicts.update({m.id: every([verdicts[m.id], near]) for m in (first, second)})
    if rule.connected:
        verdicts = {
            name: every([verdicts[name], joins]) for name, joins in _in_main_group(list(verdicts), links).items()
        }

    verdict = every(verdicts.values())
    if brief and verdict == "yes":
        return Coherency(verdict=verdict, groups={unit: verdict}, reason=_IN_ORDER, doubts=scene.take_doubts(False))
    strays = [model for model in models if verdicts[model.id] == verdict != "yes"]
    shapes = [shape for model in strays for shape in scene.base(model).drawn("fault")]
    if not brief:
        shapes += [line("link", (m.xy for m in scene.named(pair))) for pair, link in links.items() if link == "yes"]
    return Coherency(
        verdict=verdict,
        groups={unit: verdict},
        strays=ids_of(strays),
        reason=_unit_reason(scene.unit_name(unit), rule, needed, verdict, strays),
        shapes=tuple(shapes),
        doubts=scene.take_doubts(verdict == "too_close"),
    )


def _close_pairs(scene: Scene, models: list[Miniature], inches: float) -> Iterator[tuple[Miniature, Miniature]]:
    """The pairs that may be within some inches, by a sweep along x."""
    discs = sorted(((m.x, m.y, scene.base(m).outer_radius + 2 * m.sigma, m) for m in models), key=lambda disc: disc[0])
    widest = max(disc[2] for disc in discs)
    for index, (x, y, radius, model) in enumerate(discs):
        for other_x, other_y, other_radius, other in itertools.islice(discs, index + 1, None):
            if other_x - x > inches + radius + widest + 0.001:
                break
            if math.hypot(other_x - x, other_y - y) <= inches + radius + other_radius + 0.001:
                yield model, other


def _in_main_group(names: list[str], links: Links) -> dict[str, Verdict]:
    """Whether each is linked, at any remove, to the largest group."""
    sure = max(connected_groups(names, (pair for pair, link in links.items() if link == "yes")), key=len)
    groups = connected_groups(names, (pair for pair, link in links.items() if link != "no"))
    possible = next(group for group in groups if sure <= group)
    return {name: verdict_of(name in sure, name in possible) for name in names}


def _unit_reason(unit: str, rule: CoherencyRule, needed: int, verdict: Verdict, strays: list[Miniature]) -> Text:
    others = say("two others", "de deux autres") if needed == 2 else say("another", "d'une autre")
    need = say("within {r} of {others}", "à {r} ou moins {others}", r=length(rule.within), others=others)
    if rule.span is not None:
        need += say(" and {r} of all", " et à {r} ou moins de toutes", r=length(rule.span))
    if rule.connected:
        need += say(", in one group", ", en un seul groupe")
    if verdict == "yes":
        return say("Yes: each model of {u} is {need}.", "Oui : chaque figurine de {u} est {need}.", u=unit, need=need)
    return say(
        "{verdict}: each model of {u} must be {need}. Look at {who}.",
        "{verdict} : chaque figurine de {u} doit être {need}. Voyez {who}.",
        verdict=verdict_word(verdict),
        u=unit,
        need=need,
        who=listed(strays),
    )


def _formation(scene: Scene, name: str, units: list[str]) -> Coherency:
    rule = scene.rules.formations or Formations()
    units = [unit for unit in units if scene.standing(unit)]
    if len(units) < 2:
        reason = say(
            "Yes: {f} has at most one unit on the table.", "Oui : {f} a au plus une unité sur la table.", f=name
        )
        return Coherency(verdict="yes", groups={name: "yes"}, reason=reason)

    links: Links = {}
    shapes: dict[tuple[str, str], Shape] = {}
    for a, b in _close_pairs(scene, [model for unit in units for model in scene.standing(unit)], rule.gap):
        pair = (min(a.unit_id, b.unit_id), max(a.unit_id, b.unit_id))
        if a.unit_id != b.unit_id and links.get(pair) != "yes":
            links[pair] = some([links.get(pair, "no"), scene.within(a, b, rule.gap)])
            shapes[pair] = line("link", (a.xy, b.xy))
    if rule.connected:
        verdicts = _in_main_group(units, links)
    else:
        verdicts = {unit: some(link for pair, link in links.items() if unit in pair) for unit in units}
    verdict = every(verdicts.values())
    strays = [unit for unit in units if verdicts[unit] == verdict != "yes"]
    shape = shape_of(scene, rule, units) if verdict != "no" else None
    reason = say(
        "{verdict}: the units of {f} must be linked by gaps of {r} or less.",
        "{verdict} : les unités de {f} doivent être reliées par des écarts de {r} au plus.",
        verdict=verdict_word(verdict),
        f=name,
        r=length(rule.gap),
    )
    if strays:
        reason += say(" Look at {who}.", " Voyez {who}.", who=listed(scene.unit_name(unit) for unit in strays))
    if verdict == "no":
        reason += say(
            " It can't charge, and fires only overwatch.", " Elle ne charge pas et ne tire qu'en état d'alerte."
        )
    return Coherency(
        verdict=verdict,
        groups={name: verdict},
        shape=shape,
        strays=tuple(strays),
        reason=joined([reason, BENEFITS[shape]]) if shape else reason,
        shapes=tuple(shapes[pair] for pair, link in links.items() if link == "yes"),
        doubts=scene.take_doubts(verdict == "too_close"),
    )
