"""The actions that lay the table out for a size, a saved layout, or a mission around what the players placed."""

from typing import Any

from rules_core import Miniature, RuleSet, Table, TableState, set_up
from rules_core.answer import XY
from rules_core.game import Game
from rules_core.state import Side
from rules_core.text import say
from rules_core.validation import checked
from service.setup.provenance import unclaimed
from service.setup.resizing import Recalibration, carried, side_moved
from service.setup.terrain_edits import mistaken_vehicles

# Until the players give theirs, the sides are named for their colours, in words that English and French share.
SIDES = ({"id": "a", "name": "Cyan"}, {"id": "b", "name": "Orange"})

Json = dict[str, Any]


def _layout_edit(state: TableState) -> Json:
    """The action that gives a game this state's table, sides, terrain and objectives."""
    return {"type": "edit"} | state.model_dump(
        mode="json", include={"table", "sides", "terrain", "objectives"}, exclude_none=True
    )


def resized(game: Game, table_in: tuple[float, float], recalibration: Recalibration | None = None) -> Json:
    """Everything is carried to a table of this size. What is still as the mission laid it out is laid out again."""
    table = checked(Table, {"width": table_in[0], "depth": table_in[1]}, say("the table", "la table"))
    state = carried(game, table, recalibration)
    wanted = _following_mission(game, game.rules, state) if _zones(state) and table != game.table.table else state
    if not game.table.objectives:
        wanted = wanted.but(objectives=(), terrain=state.terrain)
    # What the camera found at another scale, and nobody has touched, it will find again if it is there.
    forgotten = unclaimed(game) if recalibration and table != game.table.table else set()
    return _edit_with_models(game, wanted.but(models=state.models), forgotten)


def with_layout(game: Game, layout: TableState, keep_terrain: bool = False) -> Json:
    """The layout's table, zones, objectives and terrain take the place of the game's."""
    state = carried(game, layout.table) if layout.table != game.table.table else game.table
    given = {side.id: side for side in layout.sides if side.zone}
    sides = tuple(
        side.but(**_ground_of(own), source=own.source or side.source) if (own := given.get(side.id)) else side
        for side in state.sides
    )
    wanted = layout.but(sides=sides, terrain=state.terrain if keep_terrain else layout.terrain)
    return _edit_with_models(game, wanted.but(models=state.models), set(mistaken_vehicles(game, layout.terrain)))


def bare_table(state: TableState) -> TableState:
    """The table's size, zones, terrain and objectives, without the players or the marks of a game."""
    ground = {side.id: _ground_of(side) for side in state.sides}
    return TableState(
        table=state.table,
        sides=[side | ground.get(side["id"], {}) for side in SIDES],
        terrain=[piece.but(destroyed=False) for piece in state.terrain],
        objectives=[each.but(destroyed=False, secured_by=None, revealed=None) for each in state.objectives],
    )


def _ground_of(side: Side) -> Json:
    """What belongs to a side's end of the table, and not to its player."""
    return {key: getattr(side, key) for key in ("role", "zone", "more_zones", "territory")}


def quarter_turned(layout: TableState) -> TableState:
    """For a table whose width and depth are the other way round."""

    def turned(x: float, y: float) -> XY:
        return round(layout.table.depth - y, 3), x

    return layout.but(
        table=Table(width=layout.table.depth, depth=layout.table.width),
        sides=tuple(side_moved(side, turned) for side in layout.sides),
        terrain=tuple(piece.moved(turned) for piece in layout.terrain),
        objectives=tuple(o.but(x=turned(o.x, o.y)[0], y=o.x) for o in layout.objectives),
    )


def _edit_with_models(game: Game, wanted: TableState, forgotten: set[str]) -> Json:
    models = [
        _changes(old, new)
        for old, new in zip(game.table.models, wanted.models, strict=True)
        if new != old and new.id not in forgotten
    ]
    return _layout_edit(wanted) | {"models": models, "remove": sorted(forgotten)}


def _changes(old: Miniature, new: Miniature) -> Json:
    """Only what has changed, since an edit that gives a base also says who measured it. A base is given whole."""
    changed = {key for key, value in new if value != getattr(old, key)}
    return new.model_dump(mode="json", include={"id", *changed, *(["base_shape"] if "base_mm" in changed else [])})


def laid_out(game: Game, rules: RuleSet, table: Table | None = None, replace: bool = False) -> Json:
    state = carried(game, table) if table else game.table
    return _layout_edit(_by_mission(state, rules) if replace else _following_mission(game, rules, state))


def _following_mission(game: Game, rules: RuleSet, state: TableState) -> TableState:
    """Zones and objectives follow the mission for as long as nobody has changed them in this game."""
    usual, wanted = set_up(game.table, game.rules, replace=True), _by_mission(state, rules)
    if _zones(game.table) != _zones(usual):
        own = {
            side.id: side.model_dump(include={"zone", "more_zones", "territory"}) for side in state.sides if side.zone
        }
        wanted = wanted.but(sides=tuple(side.but(**own.get(side.id, {})) for side in wanted.sides))
    if state.objectives and _places(game.table) != _places(usual):
        wanted = wanted.but(objectives=state.objectives, terrain=state.terrain)
    return wanted


def _by_mission(state: TableState, rules: RuleSet) -> TableState:
    wanted = set_up(state, rules, replace=True)
    sides = (side.but(role=side.role if rules.mission.roles else None, territory=None) for side in wanted.sides)
    return wanted.but(sides=tuple(sides))


def with_scoring_of(chosen: RuleSet, current: RuleSet) -> RuleSet:
    """The players' own scoring and cards outlive any choice that leaves the game and the mission as they were."""
    if (chosen.name.partition("+")[0], chosen.mission.name) != (current.name.partition("+")[0], current.mission.name):
        return chosen
    mission = chosen.mission.but(**{key: getattr(current.mission, key) for key in ("scoring", "cards", "summary")})
    return chosen.but(mission=mission, turns=chosen.turns.but(rounds=current.turns.rounds))


def _zones(state: TableState) -> set[object]:
    return {side.zones for side in state.sides if side.zones}


def _places(state: TableState) -> list[XY]:
    return [(objective.x, objective.y) for objective in state.objectives]
