"""The names that `rules_core` offers to other programs."""

from rules_core.answer import Answer, Doubt, Shape, Verdict
from rules_core.asking import ask
from rules_core.errors import RulesError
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
from rules_core.rulebook.loading import list_rules, load_rules
from rules_core.rulebook.rule_set import RuleSet
from rules_core.setting_up import set_up
from rules_core.state import (
    BASE_SIZES_MM,
    RECTANGLE_SIZES_MM,
    Miniature,
    Objective,
    Side,
    Table,
    TableState,
    Unit,
    parse_state,
)
from rules_core.terrain import Terrain
from rules_core.text import Text

__all__ = [
    "BASE_SIZES_MM",
    "RECTANGLE_SIZES_MM",
    "Answer",
    "Doubt",
    "Miniature",
    "Objective",
    "RuleSet",
    "RulesError",
    "Shape",
    "Side",
    "Table",
    "TableState",
    "Terrain",
    "Text",
    "Unit",
    "Verdict",
    "arcs",
    "area",
    "arrival",
    "ask",
    "battle_shock",
    "charge",
    "checks",
    "coherency",
    "control",
    "cover",
    "disembark",
    "distance",
    "embark",
    "garrison",
    "hide",
    "landing",
    "list_rules",
    "load_rules",
    "melee",
    "parse_state",
    "placement",
    "result",
    "rout",
    "route",
    "score",
    "set_up",
    "suppression",
    "targets",
    "template",
    "threat",
    "view",
    "within",
]
