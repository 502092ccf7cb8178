"""What a side's mission gives it at one moment."""

import math

from rules_core.answer import Answer, doubts_of, shapes_of
from rules_core.cards.card_score import CardScore, Claim
from rules_core.cards.counting import CardCounter
from rules_core.cards.timing import Checkpoint, awards_due, caps_on
from rules_core.errors import RulesError
from rules_core.rulebook.cards import unknown_card
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.schema import Count
from rules_core.state import TableState
from rules_core.text import Text, joined, say
from rules_core.validation import unknown


class MissionScore(Answer):
    """`points` are sure. They would rise to `most` if every doubt and every claim went the side's way."""

    points: float
    most: float
    awards: tuple[Text, ...]
    claims: tuple[Claim, ...]


def score(
    state: TableState,
    rules: RuleSet,
    side: str,
    round: Count,
    at: str,
    *,
    card: str | None = None,
    turn_of: str | None = None,
    pick: str | None = None,
) -> MissionScore:
    """What a side's primary mission, or another `card`, gives at the end of a phase, "turn", "round" or "battle"."""
    scene, mission = Scene(state, rules), rules.mission
    moments = [*rules.turns.phases, "turn", "round", "battle"]
    if at not in (*moments, "game"):
        raise unknown(say("moment", "moment"), at, moments)
    side, turn_of = scene.side(side), scene.side(turn_of or side)
    if not 1 <= round <= (last := rules.turns.rounds + len(rules.turns.goes_on)):
        raise RulesError(
            "round must be from 1 to {last}, not {n}", "le round va de 1 à {last}, et non {n}", last=last, n=round
        )
    if card and card not in mission.every_card:
        raise unknown_card(card, mission.every_card)
    if not (names := [card] if card else [*mission.scoring, *filter(None, [primary_of(state, rules, side)])]):
        raise RulesError(
            "{s} has no primary mission in {mission!r}",
            "{s} n'a pas de mission principale dans « {mission} »",
            s=scene.state.side_name(side),
            mission=mission.name,
        )
    now = Checkpoint("game" if at == "battle" else at, round, turn_of)
    counter, claims = CardCounter(scene), state.turn.claims if state.turn else {}
    found = [
        CardScore(counter, side, now.at, awards_due(rules, side, name, now), _room(rules, side, name), claims, pick)
        for name in names
    ]
    points, most = sum(each.points for each in found), sum(each.most for each in found)
    awards = [line for each in found for line in each.reasons]
    doubts = doubts_of(found)
    titles = joined((mission.every_card[name].title for name in names), ", ")
    lines = [scores_text(scene, side, points, titles, any(each.uncapped > each.points for each in found))]
    if doubts:
        lines.append(say("Too close to call: it could be {n}.", "Trop juste pour trancher : peut-être {n}.", n=most))
    elif most > points:
        lines.append(say("Claims could make it {n}.", "Des déclarations peuvent porter ce total à {n}.", n=most))
    return MissionScore(
        points=points,
        most=most,
        awards=tuple(awards),
        claims=tuple(claim for each in found for claim in each.claims),
        reason=joined([*lines, *(awards or [say("Nothing is due then.", "Rien n'est dû à ce moment.")])]),
        shapes=shapes_of(next((each.holdings for each in found if each.holdings), [])),
        doubts=doubts,
    )


def primary_of(state: TableState, rules: RuleSet, side: str) -> str | None:
    role = next((known.role for known in state.sides if known.id == side), None)
    return rules.mission.card_rules.primary(side, role)


def scores_text(scene: Scene, side: str, points: float, title: Text, is_capped: bool) -> Text:
    return say(
        "{s} scores {n} for {title}{capped}.",
        "{s} marque {n} pour {title}{capped}.",
        s=scene.state.side_name(side),
        n=points,
        title=title,
        capped=say(", up to the cap", ", dans la limite permise") if is_capped else "",
    )


def _room(rules: RuleSet, side: str, name: str) -> float:
    return min((cap.points for cap in caps_on(rules.mission, side, name)), default=math.inf)
