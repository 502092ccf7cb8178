"""The `[terrain]` table of a rule set. It can be lent whole to another set: "tournament+tactical-warfare"."""

from typing import Annotated, Literal

from pydantic import Field

from rules_core.schema import Count, Flag, Frozen, Inches, Share, Word, between
from rules_core.terrain import Kind, Terrain
from rules_core.text import Text, say

Save = Annotated[int, between(2, 6)]
Situation = Literal["inside", "wholly-inside", "crossed", "partly-hidden", "behind"]


class CoverRule(Frozen):
    """When a piece gives cover. A rule that names the piece's kind replaces those that name none.

    Any one of `when` will do. `only` and `never` are the target's keywords. With `any_attacker`, it is enough that this
    holds against one model of the shooter's unit.
    """

    when: tuple[Situation, ...]
    kinds: tuple[Kind, ...] = ()
    trait: Word | None = None
    without_trait: Word | None = None
    within: Inches | None = None
    only: tuple[Word, ...] = ()
    never: tuple[Word, ...] = ()
    go_to_ground: Count | None = None
    unit_share: Share | None = None
    any_attacker: Flag = False


class CoverRules(Frozen):
    """Each model is judged alone, unless a `unit_share` or `every_model` of its unit must have cover.

    There is `none_within` some inches of the shooter.
    """

    rules: dict[Word, CoverRule] = Field(default_factory=dict)
    saves: dict[Kind, Save] = Field(default_factory=dict)
    unit_share: Share | None = None
    every_model: Flag = False
    none_within: Inches | None = None
    inside: Literal["centre", "base"] = "centre"
    go_to_ground: Count = 0


class Category(Frozen):
    """A piece is of the category whose `trait` it has, or else that admits it as `low` enough, or else of its kind.

    Anyone crosses it, or with `crossed_by` only those keywords once it is over `crossed_up_to` high.
    """

    kinds: tuple[Kind, ...] = ()
    low: dict[Kind, Inches] = Field(default_factory=dict)
    trait: Word | None = None
    crossed_by: tuple[Word, ...] = ()
    crossed_up_to: Inches = 0
    obscures: Flag = False
    conceals: Flag = False


class Concealment(Frozen):
    """In terrain that conceals, these keywords are unseen from `beyond`, unless their unit has the marker."""

    keywords: tuple[Word, ...]
    beyond: Inches
    unless_marked: Word = "shot"


class Plunging(Frozen):
    """What `plunging_above` asks besides the height, and what it gives. `tall_within` keywords need no height."""

    inclusive: Flag = False
    targets_on_ground: Literal["none", "any", "all"] = "none"
    tall_within: dict[Word, Inches] = Field(default_factory=dict)
    never: tuple[Word, ...] = ()
    gives: Text = Field(default_factory=lambda: say("-1 AP", "-1 en PA"))


class Sight(Frozen):
    """Nobody sees across a kind whose `footprint_blocks`, except to or from the keywords that are `seen_over` it.

    A model sees out from wholly inside, or with a `sees_out` keyword from partly inside.
    """

    footprint_blocks: tuple[Kind, ...] = ()
    seen_over: tuple[Word, ...] = ()
    sees_out: tuple[Word, ...] = ()
    ground_openings_closed: Flag = False
    plunging_above: Inches | None = None
    plunging: Plunging = Field(default_factory=Plunging)
    concealment: Concealment | None = None


class Spacing(Frozen):
    gap: Inches
    clear: Inches
    clear_share: Share


class GarrisonRule(Frozen):
    armour: dict[Kind, tuple[Count, Count]]
    keyword: Word = "infantry"
    never_enter: tuple[Word, ...] = ()
    joiners: Word = "character"
    firers_per_point: Count = 2


class TerrainRules(Frozen):
    """`breachers` are the keywords that cross breachable walls, and `upstairs` those that may stand on a floor.

    `close_ruins` gives a ruin with no plate its convex hull. With `categories`, any piece may be an objective's area.
    """

    cover: CoverRules = Field(default_factory=CoverRules)
    sight: Sight = Field(default_factory=Sight)
    categories: dict[Word, Category] = Field(default_factory=dict)
    spacing: Spacing | None = None
    garrison: GarrisonRule | None = None
    close_ruins: Flag = False
    breachers: tuple[Word, ...] = ()
    upstairs: tuple[Word, ...] = ()
    overhang: Flag = True
    stand_on_impassable: Flag = True
    barricade_engagement: Inches | None = None
    widest_crater: Inches = 6

    def category_of(self, piece: Terrain) -> Category | None:
        every = self.categories.values()
        fitting = (
            *(category for category in every if category.trait and piece.has(category.trait)),
            *(category for category in every if piece.height <= category.low.get(piece.kind, -1)),
            *(category for category in every if piece.kind in category.kinds),
        )
        return fitting[0] if fitting else None
