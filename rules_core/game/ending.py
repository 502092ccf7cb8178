"""How a game ends: by its length, suddenly, or because the players say so."""

from rules_core.answer import TOO_CLOSE, Choice
from rules_core.errors import RulesError
from rules_core.game.actions import End, Reply
from rules_core.game.game import Game, Outcome, Prompt
from rules_core.game.referee import D6, Referee, choice
from rules_core.questions.campaign import campaign_points, destroyed_objectives
from rules_core.questions.control import control
from rules_core.questions.result import DRAW, outcome_sentence, outcome_text, result
from rules_core.scene import Scene
from rules_core.text import Text, say

CONFIRM = choice("confirm", "Confirm", "Confirmer")
_PLAY_ON = choice("play-on", "Play on", "Continuer à jouer")
_BY_THE_PLAYERS = say("by the players' word", "sur décision des joueurs")
# What follows these on the agenda happens only if the players choose to play on. "round" never does.
LAST_STEPS = ("score:game", "finish")
# Version 1 kept no `declared`, and ended the reason of such a result with one of these.
_DECLARED_IN_VERSION_1 = ("(by the players' word).", " has fled the field).")


def end(referee: Referee, action: End) -> None:
    referee.refuse_unless_at(action.step)
    if action.winner:
        winner = DRAW if action.winner == DRAW else referee.scene.side(action.winner)
        conclude(referee, winner, _BY_THE_PLAYERS)
    else:
        referee.refuse_while_blocked()
        referee.then(*LAST_STEPS)


def check_length(referee: Referee) -> None:
    turns = referee.rules.turns
    extra = referee.game.round - turns.rounds
    if extra < 0:
        referee.then("round")
    elif extra >= len(turns.goes_on):
        referee.then(*LAST_STEPS, "round")
    else:
        text = say(
            "Roll for the game's length: another round on {n}+.",
            "Tirez la durée de la partie : un round de plus sur {n}+.",
            n=turns.goes_on[extra],
        )
        referee.ask("length", text, dice=D6, number=turns.goes_on[extra])


def answer_length(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    referee.then(*(LAST_STEPS if reply.roll and reply.roll < prompt.number else ()), "round")


def is_won_at_once(scene: Scene) -> bool:
    victory = scene.rules.mission.victory
    if victory.by == "destruction":
        destroyed, total = destroyed_objectives(scene)
        return destroyed == total > 0
    return victory.holding_all_wins == "at-once" and _one_side_holds(
        set(control(scene.state, scene.rules).control.values())
    )


def _one_side_holds(holders: set[str | None]) -> bool:
    return len(holders) == 1 and not holders & {None, TOO_CLOSE}


def check_sudden_end(referee: Referee, moment: str) -> None:
    """At the end of a round, or at once."""
    if moment == "now":
        if is_won_at_once(referee.scene):
            finish(referee)
    elif referee.rules.mission.victory.holding_all_wins != "never":
        found = control(referee.game.judged_table, referee.rules)
        holders = set(found.control.values())
        could_be = None not in holders and len(holders - {TOO_CLOSE}) <= 1
        if could_be and not referee.needs_ruling(found.doubts) and _one_side_holds(holders):
            finish(referee)


def finish(referee: Referee) -> None:
    found = result(referee.game.judged_table, referee.rules)
    if referee.needs_ruling(found.doubts):
        return
    if referee.game.auto_score and found.winner != TOO_CLOSE:
        conclude(referee, found.winner)
        return
    others = [
        Choice(id=f"winner:{i}", label=outcome_text(referee.table, name))
        for i, name in enumerate(_winners(referee))
        if name != found.winner
    ]
    others += [_PLAY_ON] if _can_play_on(referee) else []
    text = say("The game is over. {who}.", "La partie est finie. {who}.", who=outcome_text(referee.table, found.winner))
    referee.ask(
        "result",
        text,
        reasons=(found.reason,),
        choices=(*([] if found.winner == TOO_CLOSE else [CONFIRM]), *others),
        subject=found.winner,
        raised_by=referee.doing,
    )
    # Kept from now, since the players will be packing up while they confirm.
    referee.set(proposed=_outcome(referee, found.winner))


def _winners(referee: Referee) -> list[str]:
    return [*referee.scene.sides, DRAW]


def _can_play_on(referee: Referee) -> bool:
    return referee.game.agenda[:1] != ("round",)


def answer_result(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    """Dismissing it plays on, if there is anything left to play."""
    if reply.choice is None and not _can_play_on(referee):
        raise RulesError(
            "there is no round left to play: confirm the result, name another, or undo",
            "il ne reste aucun round à jouer : confirmez le résultat, choisissez-en un autre, ou annulez",
        )
    proposed = referee.game.proposed
    referee.set(proposed=None)
    if reply.choice == CONFIRM.id and proposed:
        _record(referee, proposed)
    elif reply.choice and reply.choice != _PLAY_ON.id:
        winners = _winners(referee)
        winner = winners[min(int(reply.choice.partition(":")[2]), len(winners) - 1)]
        conclude(referee, winner, _BY_THE_PLAYERS)


def _outcome(referee: Referee, winner: str, why: Text | None = None) -> Outcome:
    """By the table, unless there is another reason why."""
    campaign = campaign_points(Scene(referee.game.judged_table, referee.rules), winner)
    if why is None:
        found = result(referee.game.judged_table, referee.rules)
        return Outcome(winner=winner, points_winner=found.points_winner, reason=found.reason, campaign_points=campaign)
    reason = outcome_sentence(referee.scene, winner, why)
    points_winner = winner if referee.rules.mission.points_victory else None
    return Outcome(winner=winner, points_winner=points_winner, reason=reason, campaign_points=campaign, declared=why)


def conclude(referee: Referee, winner: str, why: Text | None = None) -> None:
    _record(referee, _outcome(referee, winner, why))


def _record(referee: Referee, outcome: Outcome) -> None:
    referee.news.append(outcome.reason)
    for side, points in outcome.campaign_points.items():
        referee.award(side, "campaign", points, referee.rules.mission.title)
    clock = referee.game.clock.switched(None, referee.at)
    referee.set(stage="over", result=outcome, proposed=None, agenda=(), prompts=(), clock=clock)


def judge_again(referee: Referee, before: Game) -> None:
    """The players have corrected a game that is over, and its result follows."""
    old = before.result
    if old is None or (old.declared is None and old.reason.en.endswith(_DECLARED_IN_VERSION_1)):
        return
    winner = old.winner
    if old.declared is None:
        was, now = (result(game.judged_table, game.rules) for game in (before, referee.game))
        # Other code, or a table since packed up, gave the stored result. Only a correction that bears on it changes it.
        if was.winner == now.winner != old.winner and was.scores == now.scores:
            return
        winner = now.winner
    new = None if winner == TOO_CLOSE else _outcome(referee, winner, old.declared)
    if new == old:
        return
    for side, points in old.campaign_points.items():
        due = new.campaign_points.get(side, 0) if new else 0
        if side in referee.scene.sides:
            referee.award(side, "campaign", due - points, referee.rules.mission.title)
    referee.set(result=new)
    if new is None:
        referee.set(stage="playing", agenda=("finish", "round"))
    elif (new.winner, new.points_winner) != (old.winner, old.points_winner):
        referee.tell("The result changes. {result}", "Le résultat change. {result}", result=new.reason)
