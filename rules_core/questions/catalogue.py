"""Every question, in the order of the help. One that is listed here is offered in Python, by `ask` and over HTTP."""

from rules_core.questions.arcs import arcs
from rules_core.questions.areas import area, suppression
from rules_core.questions.battle_shock import battle_shock
from rules_core.questions.charge import charge
from rules_core.questions.checks import checks
from rules_core.questions.coherency import coherency
from rules_core.questions.control import control
from rules_core.questions.cover import cover
from rules_core.questions.engagement import melee
from rules_core.questions.garrison import garrison
from rules_core.questions.hiding import hide
from rules_core.questions.measure import distance, within
from rules_core.questions.morale import rout
from rules_core.questions.moves import route
from rules_core.questions.placement import placement
from rules_core.questions.reserves import arrival, landing
from rules_core.questions.result import result
from rules_core.questions.score import score
from rules_core.questions.targets import targets
from rules_core.questions.templates import template
from rules_core.questions.threat import threat
from rules_core.questions.transports import disembark, embark
from rules_core.questions.view import view

__all__ = [  # noqa: RUF022
    "distance",
    "within",
    "arcs",
    "area",
    "suppression",
    "template",
    "route",
    "charge",
    "threat",
    "melee",
    "cover",
    "targets",
    "view",
    "hide",
    "coherency",
    "control",
    "rout",
    "battle_shock",
    "score",
    "result",
    "checks",
    "placement",
    "arrival",
    "landing",
    "garrison",
    "embark",
    "disembark",
]
