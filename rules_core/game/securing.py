"""Objectives that stay held with nobody on them, until the enemy takes them."""

from rules_core.game.referee import Referee
from rules_core.questions.control import control
from rules_core.state import Objective


def unsecure_what_was_taken(referee: Referee) -> None:
    """At the end of a phase. Where taking secures, an objective changes hands only at the end of a turn."""
    if referee.rules.mission.control.taking_secures or not any(o.secured_by for o in referee.table.objectives):
        return
    holders = control(referee.table, referee.rules).control
    for objective in referee.table.objectives:
        if objective.secured_by and holders.get(objective.id) in set(referee.scene.sides) - {objective.secured_by}:
            referee.set_objective(objective.id, secured_by=None)
            referee.tell("{o} is no longer secured.", "{o} n'est plus sécurisé.", o=objective)


def secure_what_is_held(referee: Referee) -> None:
    """As the first round starts, and at the end of each turn."""
    if not referee.rules.mission.control.taking_secures:
        return
    found = control(referee.game.judged_table, referee.rules)
    if referee.needs_ruling(found.doubts):
        return
    for objective in referee.table.objectives:
        if (side := found.control.get(objective.id)) in referee.scene.sides and side != objective.secured_by:
            secure(referee, objective, side)


def secure(referee: Referee, objective: Objective, side: str) -> None:
    referee.set_objective(objective.id, secured_by=side)
    referee.tell("{s} secures {o}.", "{s} sécurise {o}.", s=referee.table.side_name(side), o=objective)
