"""Who is caught within a radius of a model: a plain one, or one that the rule set names."""

from collections.abc import Sequence

from rules_core.answer import Answer, Verdict, at_most, sure_and_doubtful
from rules_core.questions.engagement import touching
from rules_core.rulebook.rule_set import AreaRule, RuleSet
from rules_core.scene import Scene, are_enemies, are_friends, margin_of
from rules_core.schema import Count
from rules_core.state import Miniature, TableState
from rules_core.text import TOO_CLOSE_TO_CALL, Text, joined, length, listed, say, titled
from rules_core.validation import in_range, unknown


class Area(Answer):
    """`models` come nearest first, and never include the one at the centre."""

    models: tuple[str, ...]
    too_close: tuple[str, ...]
    radius: float


class Suppression(Area):
    hits: dict[str, int]


def area(state: TableState, rules: RuleSet, name: str, model: str, other: str | None = None) -> Area:
    """Who is in a named area, such as `nerve`, or within a number of inches, round a model that may be dead.

    `other` is the other party, who is left out: the psyker, by whose distance the rest are then sorted, or the
    model that was charged.
    """
    scene = Scene(state, rules)
    rule = _rule(rules, str(name))
    centre = scene.model_or_casualty(model)
    party = scene.model(other) if other else None
    radius = max([rule.radius, *(wider for keyword, wider in rule.radius_with.items() if keyword in centre.keywords)])

    whole_squad = rule.squads == "whole" and scene.in_squad(centre)

    def reaches(m: Miniature) -> Verdict:
        return "yes" if whole_squad else scene.within(centre, m, radius) if radius else touching(scene, centre, m)

    near = scene.standing(centre.unit_id) if whole_squad else scene.near(centre, radius + rules.engagement.contact)
    others = (m for m in near if m is not centre and m is not party)
    verdicts = {m.id: reaches(m) for m in others if _is_affected(scene, rule, name, centre, m)}
    caught = scene.named(name for name, verdict in verdicts.items() if verdict != "no")
    caught.sort(key=lambda candidate: scene.inches(party or centre, candidate))
    if rule.nearest_only and caught:
        caught = _nearest(scene, centre, caught, verdicts)
    sure, doubtful = sure_and_doubtful({model.id: verdicts[model.id] for model in caught})
    return Area(
        models=sure,
        too_close=doubtful,
        radius=radius,
        reason=who_is_caught(scene, joined([rule.title, _where(centre, radius, whole_squad)], ", "), sure, doubtful),
        shapes=() if whole_squad else scene.base(centre).drawn("area", radius),
        doubts=scene.take_doubts(bool(doubtful)),
    )


def suppression(state: TableState, rules: RuleSet, target: str, hits: Count) -> Suppression:
    """Share out suppressing hits: the target first, and then one each before anybody takes a second."""
    found = area(state, rules, "suppression", target)
    scene = Scene(state, rules)
    order = [scene.model(target), *scene.named(found.models)]
    each, spare = divmod(int(in_range(say("hits", "le nombre de touches"), hits)), len(order))
    shares = {model.id: each + (place < spare) for place, model in enumerate(order)}
    taken = [joined([model, shares[model.id]]) for model in order if shares[model.id]]
    reason = joined([found.reason, say("Hits: {taken}.", "Touches : {taken}.", taken=listed(taken))])
    return Suppression(**{**dict(found), "reason": reason}, hits=shares)


def used_marker(area_name: str) -> str:
    """The marker of a model that has had its one turn this phase in a once-a-phase area."""
    return f"{area_name}-used"


def _rule(rules: RuleSet, name: str) -> AreaRule:
    if name in rules.areas:
        return rules.areas[name]
    try:
        radius = float(name.replace(",", "."))
    except ValueError:
        raise unknown(
            say("area in {rules} called", "zone de {rules}", rules=rules.name),
            name,
            [*rules.areas, "a radius in inches"],
        ) from None
    return AreaRule(
        title=say("Area", "Zone"), radius=in_range(say("the radius", "le rayon"), radius, most=200), who="everybody"
    )


def _is_affected(scene: Scene, rule: AreaRule, name: str, centre: Miniature, model: Miniature) -> bool:
    if rule.who != "everybody" and not (are_friends if rule.who == "friends" else are_enemies)(centre, model):
        return False
    if rule.squads == "exempt" and scene.in_squad(model):
        return False
    if rule.once_a_phase and used_marker(name) in model.markers:
        return False
    if "fearless" in rule.exempt and _is_emboldened(scene, model):
        return False
    return not any(word in model.keywords or word in model.markers for word in rule.exempt)


def _is_emboldened(scene: Scene, model: Miniature) -> bool:
    """A defender beside a support that still stands is Fearless."""
    reach = scene.rules.mission.objectives.fearless_within
    if reach is None or not any(side.role for side in scene.state.sides):
        return False
    defends = model.side == scene.side_with_role("defender")
    return defends and any(scene.within(model, support, reach) == "yes" for support in scene.objectives)


def _nearest(scene: Scene, centre: Miniature, caught: list[Miniature], verdicts: dict[str, Verdict]) -> list[Miniature]:
    """The nearest model, or all that the camera can't tell from it, as too close to call."""
    first, least = caught[0], scene.inches(centre, caught[0])
    rivals = [
        m for m in caught[1:] if at_most(scene.inches(centre, m), least, margin_of(centre, first, m)) == "too_close"
    ]
    if not rivals:
        return [first]
    verdicts.update({model.id: "too_close" for model in (first, *rivals)})
    return [first, *rivals]


def _where(centre: Miniature, radius: float, whole_squad: bool) -> Text:
    if whole_squad:
        return say("the Squad of {m}", "l'escouade de {m}", m=centre)
    if radius:
        return say("within {r} of {m}", "à {r} ou moins de {m}", r=length(radius), m=centre)
    return say("touching {m}", "au contact de {m}", m=centre)


def who_is_caught(scene: Scene, title: Text, sure: Sequence[str], doubtful: Sequence[str]) -> Text:
    lines = [(title, sure), (TOO_CLOSE_TO_CALL, doubtful)] if doubtful else [(title, sure)]
    return joined(titled(heading, listed(scene.named(ids))) + "." for heading, ids in lines)
