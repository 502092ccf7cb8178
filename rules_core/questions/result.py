"""Who would win if the game ended now."""

from collections.abc import Callable, Mapping

from rules_core.answer import TOO_CLOSE, Answer, Doubt, distinct, doubts_of
from rules_core.questions.campaign import campaign_points, destroyed_objectives, device_of
from rules_core.questions.control import holdings
from rules_core.questions.victory_points import victory_point_tallies
from rules_core.rulebook.mission import OBJECTIVES_HELD
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.state import TableState
from rules_core.tally import Tally, leads, sure_leader
from rules_core.text import TOO_CLOSE_TO_CALL, Text, bracketed, joined, say, titled

DRAW = "draw"
_VICTORY_POINTS = say("victory points", "points de victoire")


class Result(Answer):
    """A winner is a side, "draw" or "too_close". `scores` are in the mission's own measure."""

    winner: str
    scores: dict[str, float]
    points_winner: str | None = None
    victory_points: dict[str, float] | None = None
    campaign_points: dict[str, int] | None = None


def result(state: TableState, rules: RuleSet) -> Result:
    """Who wins the mission on the table as it stands, and the campaign points that go with it."""
    scene = Scene(state, rules)
    found = _VICTORIES[rules.mission.victory.by](scene)
    if rule := rules.mission.points_victory:
        tallies, doubts = victory_point_tallies(scene, rule)
        second = _by_lead(scene, tallies, _VICTORY_POINTS, doubts, rule.lead)
        found = found.but(
            points_winner=second.winner,
            victory_points=second.scores,
            reason=joined([found.reason, second.reason]),
            doubts=doubts_of([found, second]),
        )
    if rules.mission.campaign:
        points = campaign_points(scene, found.winner)
        found = found.but(campaign_points=points, doubts=distinct([*found.doubts, *scene.take_doubts()]))
    return found


def outcome_text(state: TableState, winner: str) -> Text:
    if winner == TOO_CLOSE:
        return TOO_CLOSE_TO_CALL
    return say("A draw", "Égalité") if winner == DRAW else say("{s} wins", "{s} gagne", s=state.side_name(winner))


def outcome_sentence(scene: Scene, winner: str, why: Text) -> Text:
    return bracketed(outcome_text(scene.state, winner), why) + "."


def _won(scene: Scene, winner: str, scores: dict[str, float], why: Text) -> Result:
    return Result(winner=winner, scores=scores, reason=outcome_sentence(scene, winner, why))


def _by_lead(
    scene: Scene, tallies: Mapping[str, Tally], measure: Text, doubts: tuple[Doubt, ...] = (), lead: float | None = None
) -> Result:
    lead = lead or scene.rules.mission.victory.lead
    winner = sure_leader(leads(tallies, lead)) or DRAW
    totals = joined((joined([scene.state.side_name(side), tally.text]) for side, tally in tallies.items()), ", ")
    why = titled(measure, totals if tallies else "0")
    if lead > 1:
        why += say("; a lead of {n} wins", " ; il faut {n} d'avance", n=lead)
    scores = {side: tally.least for side, tally in tallies.items()}
    return _won(scene, winner, scores, why).but(doubts=doubts if winner == TOO_CLOSE else ())


def _objectives(scene: Scene, only: str | None = None, measure: Text = OBJECTIVES_HELD) -> Result:
    found = [holding for holding in holdings(scene) if only in (None, holding.id)]
    tallies = {side: Tally() for side in scene.sides}
    for holding in found:
        for side, claim in holding.claims.items():
            tallies[side].add(1, claim)
    return _by_lead(scene, tallies, measure, doubts_of(found))


def _points(scene: Scene) -> Result:
    """By the sides' scores. A state that has none is judged by the objectives held."""
    scored = {side.id: side.victory_points for side in scene.state.sides if side.victory_points is not None}
    if not scored:
        return _objectives(scene)
    tallies = {side: Tally(scored.get(side, 0), scored.get(side, 0)) for side in scene.sides}
    return _by_lead(scene, tallies, _VICTORY_POINTS)


def _losses(scene: Scene) -> Result:
    tallies = {side: Tally() for side in scene.sides}
    for model in scene.state.models:
        if model.status == "dead":
            share = (scene.units[model.unit_id].points or 0) / len(scene.members[model.unit_id])
            for side in set(scene.sides) - {model.side} if model.side else ():
                tallies[side].add(share if model.points is None else model.points)
    return _by_lead(scene, tallies, say("enemy points removed", "points adverses retirés"))


def _carriers(scene: Scene) -> Result:
    tallies = {side: Tally() for side in scene.sides}
    for model in scene.on_table:
        if model.carrying and model.side:
            tallies[model.side].add(1)
    return _by_lead(scene, tallies, say("carriers", "porteurs"))


def _device(scene: Scene) -> Result:
    if device := device_of(scene.state):
        return _objectives(scene, device.id, say("alone at the device", "seul près du dispositif"))
    why = say("the device was not found", "le dispositif reste introuvable")
    return _won(scene, DRAW, dict.fromkeys(scene.sides, 0), why)


def _survival(scene: Scene) -> Result:
    rule = scene.rules.mission.victory
    defender, attacker = scene.side_with_role("defender"), scene.side_with_role("attacker")
    left = {side: len(scene.deployed(side)) for side in (defender, attacker)}
    whole = {side: len(scene.army(side)) for side in left}
    holds = {side: left[side] >= rule.surviving_share * whole[side] for side in left}
    if not holds[attacker] and (rule.broken_attacker_draws == "always" or not holds[defender]):
        winner = DRAW
    else:
        winner = defender if holds[defender] else attacker
    counts = [
        say("{s} {n} of {of}", "{s} {n} sur {of}", s=scene.state.side_name(s), n=left[s], of=whole[s]) for s in left
    ]
    why = say("models on the table: {counts}", "figurines sur la table : {counts}", counts=joined(counts, ", "))
    return _won(scene, winner, dict(left), why)


def _destruction(scene: Scene) -> Result:
    """All destroyed is the attacker's win, and all but one a draw."""
    defender, attacker = scene.side_with_role("defender"), scene.side_with_role("attacker")
    destroyed, total = destroyed_objectives(scene)
    winner = defender if not destroyed else {total: attacker, total - 1: DRAW}.get(destroyed, defender)
    why = say("{n} of {of} destroyed", "{n} détruits sur {of}", n=destroyed, of=total)
    return _won(scene, winner, {attacker: destroyed, defender: total - destroyed}, why)


_VICTORIES: dict[str, Callable[[Scene], Result]] = {
    "objectives": _objectives,
    "points": _points,
    "losses": _losses,
    "carriers": _carriers,
    "device": _device,
    "survival": _survival,
    "destruction": _destruction,
}
