"""Who is in a fight with whom, and what that is worth."""

import math
from collections import defaultdict
from collections.abc import Iterable

import shapely

from rules_core.answer import Answer, Verdict, at_most, some
from rules_core.geometry import line
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, are_enemies, are_friends, is_down, margin_of
from rules_core.schema import Frozen
from rules_core.sight import look
from rules_core.state import Miniature, TableState
from rules_core.text import TOO_CLOSE_TO_CALL, Text, joined, listed, say, titled
from rules_core.walls import body


class Fight(Frozen):
    """`targets` are the engaged enemies that each model may attack, and `supporting` those it reaches past a friend."""

    models: tuple[str, ...]
    targets: dict[str, tuple[str, ...]]
    supporting: dict[str, tuple[str, ...]]
    bonus: dict[str, int]
    reason: Text


class Melee(Answer):
    fights: tuple[Fight, ...]


def touching(scene: Scene, a: Miniature, b: Miniature) -> Verdict:
    """Base contact. No camera can show a gap to be nil, so one that is within half its margin of nil counts."""
    if abs(a.z - b.z) >= max(scene.rules.movement.free_under, 0.5):
        return "no"
    gap, margin = scene.gap(a, b).inches, margin_of(a, b)
    if (verdict := at_most(gap, scene.rules.engagement.contact + 0.75 * margin, 0.25 * margin)) != "too_close":
        return verdict
    question = say("Does {a} touch {b}?", "{a} touche-t-il {b} ?", a=a, b=b)
    return scene.judge(verdict, f"touching|{'|'.join(sorted((a.id, b.id)))}", (a, b), question)


def engaged(scene: Scene, a: Miniature, b: Miniature) -> Verdict:
    rule = scene.rules.engagement
    if not rule.across:
        return touching(scene, a, b)
    reach = rule.across
    if (farther := scene.rules.terrain.barricade_engagement) and _across_a_barricade(scene, a, b):
        reach = max(reach, farther)
    verdict = scene.within(a, b, reach, up=rule.up)
    if verdict != "no" and rule.visible and not (look(scene, a, b).visible or look(scene, b, a).visible):
        return "no"
    return verdict


def engagement_reach(rules: RuleSet) -> float:
    return max(rules.engagement.across, rules.engagement.contact, rules.terrain.barricade_engagement or 0)


def foes_of(scene: Scene, model: Miniature) -> dict[str, Verdict]:
    """The enemies that a model is, or may be, engaged with."""
    near = scene.enemies_near(model, engagement_reach(scene.rules))
    return {enemy.id: verdict for enemy in near if (verdict := engaged(scene, model, enemy)) != "no"}


def is_engaged(scene: Scene, model: Miniature) -> Verdict:
    return some(foes_of(scene, model).values())


def _across_a_barricade(scene: Scene, a: Miniature, b: Miniature) -> bool:
    between = shapely.LineString([a.xy, b.xy])
    return any(piece.kind == "barricade" and body(piece).intersects(between) for piece in scene.terrain)


def melee(state: TableState, rules: RuleSet) -> Melee:
    """Every fight on the table: who is in it, who may make a supporting attack, and each side's bonus."""
    scene = Scene(state, rules)
    targets: dict[str, list[str]] = defaultdict(list)
    for model in scene.on_table:
        for other in scene.near(model, engagement_reach(rules)):
            if model.id < other.id and are_enemies(model, other) and engaged(scene, model, other) == "yes":
                targets[model.id].append(other.id)
                targets[other.id].append(model.id)

    links = [(name, enemy) for name, enemies in targets.items() for enemy in enemies if name < enemy]
    supporting: dict[str, list[str]] = defaultdict(list)
    for name in targets if rules.melee.supporting else ():
        fighter = scene.models[name]
        for friend in scene.near(fighter, rules.engagement.contact):
            if are_friends(fighter, friend) and touching(scene, fighter, friend) == "yes" and friend.id not in targets:
                supporting[friend.id] += targets[name]
                links.append((name, friend.id))

    fights = tuple(_fight(scene, sorted(group), targets, supporting) for group in connected_groups(targets, links))
    reason = joined(fight.reason for fight in fights) if fights else say("Nobody is engaged.", "Personne n'est engagé.")
    doubts = scene.take_doubts()
    if doubts:
        reason = joined([reason, titled(TOO_CLOSE_TO_CALL, joined(doubt.question for doubt in doubts))])
    shapes = tuple(line("link", (model.xy for model in scene.named(sorted(link)))) for link in links)
    return Melee(fights=fights, reason=reason, shapes=shapes, doubts=doubts)


def connected_groups(names: Iterable[str], links: Iterable[tuple[str, str]]) -> list[set[str]]:
    """The groups that the links make, in the order of the first of `names` that each has."""
    group_of = {name: {name} for name in names}
    for link in links:
        smaller, larger = sorted((group_of.setdefault(name, {name}) for name in link), key=len)
        if smaller is not larger:
            larger |= smaller
            group_of.update(dict.fromkeys(smaller, larger))
    return list({id(group): group for group in group_of.values()}.values())


def _attacked(scene: Scene, name: str, enemies: list[str]) -> tuple[str, ...]:
    """The downed attack nobody, and are attacked only when no enemy is left standing."""
    upright = [enemy for enemy in enemies if not is_down(scene.models[enemy])]
    return () if is_down(scene.models[name]) else tuple(dict.fromkeys(upright or enemies))


def _fight(scene: Scene, group: list[str], targets: dict[str, list[str]], supporting: dict[str, list[str]]) -> Fight:
    rule = scene.rules.melee
    teams: dict[str, list[Miniature]] = defaultdict(list)
    for model in scene.named(group):
        teams[model.side or ""].append(model)
    bonus, parts = {}, []
    for side, team in teams.items():
        earned = [
            why for word, why in rule.bonuses.items() if any(word in m.markers or word in m.keywords for m in team)
        ]
        if len(team) >= (rule.outnumber or math.inf) * (len(group) - len(team)):
            earned.append(say("numbers", "le surnombre"))
        bonus[side] = len(earned)
        extra = say(" (+{n} for {why})", " (+{n} pour {why})", n=len(earned), why=listed(earned)) if earned else ""
        parts.append(listed(team) + extra)
    return Fight(
        models=tuple(group),
        targets={name: _attacked(scene, name, targets[name]) for name in group if name in targets},
        supporting={name: _attacked(scene, name, supporting[name]) for name in group if name in supporting},
        bonus=bonus,
        reason=say("{a} against {b}.", "{a} contre {b}.", a=parts[0], b=listed(parts[1:])),
    )
