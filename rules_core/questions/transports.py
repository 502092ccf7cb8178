"""Whether a unit may get into a transport or out of it, and where."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rules_core.answer import XY, Shape
from rules_core.errors import RulesError
from rules_core.geometry import drawn, farthest_gap, union
from rules_core.questions.engagement import is_engaged
from rules_core.questions.placement import placement_problems, places_round, standing_room
from rules_core.questions.problems import Checked, Problem, excess, fault, fault_if, report
from rules_core.rulebook.moving import Transports
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, are_friends, margin_of
from rules_core.schema import Position
from rules_core.state import Miniature, TableState, ids_of, survivors
from rules_core.text import length, say
from rules_core.validation import as_position


class Boarding(Checked):
    """`models` are the unit's, with its leaders'. `seats_left` is before they get in or out, where it is known."""

    models: tuple[str, ...]
    transport: str
    seats_left: int | None


class Disembarking(Boarding):
    places: dict[str, XY]


def embark(state: TableState, rules: RuleSet, unit: str, transport: str) -> Boarding:
    """Whether a unit, with its leaders, may embark from where it stands."""
    scene, rule = Scene(state, rules), _rule(rules)
    models, carrier = scene.together(scene.present(unit)[0].unit_id), scene.present(transport)[0]
    all_clear = say("{u} may embark in {t}.", "{u} peut embarquer dans {t}.", u=scene.party_name(unit), t=carrier)
    if carrier.capacity is None:
        all_clear += say(" Its capacity is not known.", " Sa capacité n'est pas connue.")
    found = report(boarding_problems(scene, models, carrier, {model.id: 0 for model in models}), all_clear)
    return _boarding(scene, found, models, carrier, scene.base(carrier).drawn("area", rule.embark_within))


def is_transport(model: Miniature) -> bool:
    return "transport" in model.keywords if model.capacity is None else model.capacity > 0


def boarding_problems(
    scene: Scene, models: Sequence[Miniature], carrier: Miniature, walks: Mapping[str, float]
) -> Iterator[Problem]:
    """Range is asked only of the models in `walks`, each of which may first move that far."""
    rule = _rule(scene.rules)
    if not is_transport(carrier) or carrier in models or not are_friends(carrier, models[0]):
        reason = say("{t} is not a transport for this unit.", "{t} n'est pas un transport pour cette unité.", t=carrier)
        yield fault("transport", carrier, reason)
        return
    needed, left = sum(model.seats for model in models), _seats_left(scene, carrier)
    if left is not None and needed > left:
        reason = say(
            "{t} has {left} seats left, and {n} are needed.",
            "Il reste {left} places dans {t}, et il en faut {n}.",
            t=carrier,
            left=left,
            n=needed,
        )
        yield fault("transport", carrier, reason)
    for model in models:
        reach = rule.embark_within + walks.get(model.id, 0)
        if model.has_any(rule.never_ride):
            yield fault("transport", model, say("{m} can't be carried.", "{m} ne peut pas être transporté.", m=model))
        elif model.id in walks and (verdict := scene.within(model, carrier, reach)) != "yes":
            what = say("{m} is beyond {r} of {t}", "{m} est à plus de {r} de {t}", m=model, r=length(reach), t=carrier)
            over, margin = scene.inches(model, carrier) - reach, margin_of(model, carrier)
            if verdict == "no":  # perhaps by the players' ruling
                over, margin = max(over, 0.01), 0
            yield from excess("transport", [model.id], over, what, margin, scene.base(model).drawn("fault"))


def disembark(
    state: TableState,
    rules: RuleSet,
    unit: str,
    transport: str | None = None,
    *,
    emergency: bool = False,
    at: Position | None = None,
) -> Disembarking:
    """Whether an embarked unit may get out, and the region that its bases must be wholly in.

    Once it is on the table, name its `transport` to check where it was put. An `emergency` reaches farther.
    With a point `at` in the region, it gives `places` round that point for those still aboard.
    """
    scene, rule = Scene(state, rules), _rule(rules)
    models = survivors(scene.with_leaders(scene.party(unit)[0].unit_id))
    name = transport or next((model.inside for model in models if model.inside in scene.models), None)
    if name is None or not models:
        raise RulesError(
            "{u} is in no transport: name the one that it left",
            "{u} n'est dans aucun transport : indiquez celui qu'elle a quitté",
            u=scene.party_name(unit),
        )
    carrier = scene.model_or_casualty(scene.party(name)[0].id)
    reach, engagement = rule.emergency_within if emergency else rule.disembark_within, rules.engagement
    enemies = [
        e
        for e in scene.enemies_near(carrier, reach + engagement.across)
        if abs(e.z - carrier.z) <= (engagement.up or engagement.across)
    ]
    ring = scene.base(carrier).grown(reach) - union(scene.base(e).grown(engagement.across) for e in enemies)
    room = standing_room(scene, ring, models)

    problems = [
        problem for model in models if model.on_table for problem in _set_down_problems(scene, model, carrier, reach)
    ]
    for marker in rule.shut_by if carrier.on_table and not emergency else ():
        if marker in carrier.markers:
            reason = say(
                "Nobody leaves {t} this turn: {why}.",
                "Personne ne sort de {t} à ce tour : {why}.",
                t=carrier,
                why=rules.markers.get(marker, marker),
            )
            problems.append(fault("transport", carrier, reason))
    if room.area < sum(scene.base(model).grown().area for model in models) and not any(m.on_table for m in models):
        reason = say(
            "There is no room for all of them within {r} of {t}.",
            "La place manque pour tous à {r} ou moins de {t}.",
            r=length(reach),
            t=carrier,
        )
        problems.append(fault("transport", carrier, reason))
    all_clear = say(
        "{u} may disembark wholly within {r} of {t}, clear of enemies.",
        "{u} peut débarquer entièrement à {r} ou moins de {t}, à l'écart des ennemis.",
        u=scene.party_name(unit),
        r=length(reach),
        t=carrier,
    )
    found = _boarding(scene, report(problems, all_clear), models, carrier, drawn("area", room))
    aboard = [model for model in models if model.status == "embarked"]
    return Disembarking(
        **dict(found), places={} if at is None else places_round(scene, room, aboard, as_position(at)[:2])
    )


def _set_down_problems(scene: Scene, model: Miniature, carrier: Miniature, reach: float) -> Iterator[Problem]:
    base = scene.base(model)
    over = math.hypot(farthest_gap(base, scene.base(carrier)), model.z - carrier.z) - reach
    what = say(
        "{m} is not wholly within {r} of {t}",
        "{m} n'est pas entièrement à {r} de {t}",
        m=model,
        r=length(reach),
        t=carrier,
    )
    yield from excess("transport", [model.id], over, what, margin_of(model, carrier), base.drawn("fault"))
    reason = say("{m} may not be set down engaged.", "{m} ne peut pas débarquer au combat.", m=model)
    yield from fault_if(is_engaged(scene, model), "transport", model, reason)
    yield from placement_problems(scene, model)


def _rule(rules: RuleSet) -> Transports:
    if rules.transports is None:
        raise rules.lacks(say("rule for transports", "règle pour les transports"))
    return rules.transports


def _seats_left(scene: Scene, carrier: Miniature) -> int | None:
    return None if carrier.capacity is None else carrier.capacity - sum(m.seats for m in scene.occupants(carrier))


def _boarding(
    scene: Scene, found: Checked, models: list[Miniature], carrier: Miniature, area: tuple[Shape, ...]
) -> Boarding:
    return Boarding(
        **dict(found.but(shapes=area + found.shapes, doubts=scene.take_doubts(found.verdict == "too_close"))),
        models=ids_of(models),
        transport=carrier.id,
        seats_left=_seats_left(scene, carrier),
    )
