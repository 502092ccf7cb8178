"""The names that `rules_core` offers to other programs."""

from rules_core.answer import Answer, Doubt, Shape, Verdict
from rules_core.asking import ask
from rules_core.errors import RulesError
from rules_core.questions import catalogue
from rules_core.questions.catalogue import *  # noqa: F403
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
    "ask",
    "list_rules",
    "load_rules",
    "parse_state",
    "set_up",
]
__all__ += catalogue.__all__
