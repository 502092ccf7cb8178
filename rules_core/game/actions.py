"""All that the players, or the camera, can do to a game."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic_core import to_json

from rules_core.errors import RulesError
from rules_core.game.game import PointsKind
from rules_core.rulebook.rule_set import RuleSet
from rules_core.schema import Coordinate, Entries, Flag, Frozen, Id, Inches, Name, Waypoints, Word, between
from rules_core.state import Angle, Height, Miniature, Objective, Place, Side, Sigma, Status, Table, Unit
from rules_core.terrain import Outline, Terrain
from rules_core.text import Text, say
from rules_core.validation import checked, unknown

Ids = Annotated[tuple[Id, ...], Entries(5000, least=1)]
Amount = Annotated[float, between(-1e5, 1e5)]
Whole = Annotated[int, Field(strict=True)]

LARGEST_VALUE_KB = 500


def _not_huge(given: Any) -> Any:
    if len(to_json(given, fallback=str)) > 1000 * LARGEST_VALUE_KB:
        raise RulesError("it is larger than {most} kB", "cela dépasse {most} ko", most=LARGEST_VALUE_KB)
    return given


def _known_keys(model: dict[str, Any]) -> dict[str, Any]:
    """An action is stored for good, so what a model has no use for is left out."""
    known = {key: model[key] for key in Miniature.model_fields if key in model}
    if isinstance(place := known.get("other_place"), Mapping):
        known["other_place"] = {key: place[key] for key in Place.model_fields if key in place}
    return known


ModelEdit = Annotated[dict[str, Any], Entries(1000), AfterValidator(_known_keys)]


class Given(Frozen):
    """An action, or a part of one."""

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, given: Any) -> Any:
        return Entries(100).counted(given)


class Settings(Given):
    """The rule set can be changed only before the game begins."""

    type: Literal["settings"] = "settings"
    rules: Annotated[RuleSet, BeforeValidator(_not_huge)] | None = None
    auto_score: Flag | None = None


class Edit(Given):
    """Set up or correct the table. A list replaces the one that was there, but `models` are merged by id."""

    type: Literal["edit"] = "edit"
    table: Table | None = None
    sides: Annotated[tuple[Side, ...], Entries(16)] | None = None
    units: Annotated[tuple[Unit, ...], Entries(5000)] | None = None
    terrain: Annotated[tuple[Terrain, ...], Entries(500)] | None = None
    objectives: Annotated[tuple[Objective, ...], Entries(200)] | None = None
    models: Annotated[tuple[ModelEdit, ...], Entries(5000)] = ()
    remove: Annotated[tuple[Id, ...], Entries(5000)] = ()
    camera: Flag = False


class Destination(Given):
    id: Id
    x: Coordinate
    y: Coordinate
    z: Height | None = None
    angle: Angle | None = None
    sigma: Sigma | None = None
    hull: Outline | None = None
    via: Waypoints = ()


class Move(Given):
    type: Literal["move"] = "move"
    models: Annotated[tuple[Destination, ...], Entries(5000, least=1)]
    camera: Flag = False


class Begin(Given):
    type: Literal["begin"] = "begin"
    first: Id | None = None


class Next(Given):
    """End the phase, or the whole `turn`. With the game's `step`, a second tap from another phone is refused."""

    type: Literal["next"] = "next"
    step: Whole | None = None
    turn: Flag | None = None


class Reply(Given):
    """Answer a prompt, and those in `also` in the same way. `points` overrides a proposed score."""

    type: Literal["answer"] = "answer"
    prompt: Id
    also: Ids | None = None
    roll: Whole | None = None
    choice: Id | None = None
    points: Annotated[dict[Id, Amount], Entries(16)] | None = None


class Dismiss(Given):
    type: Literal["dismiss"] = "dismiss"
    prompt: Id
    also: Ids | None = None


class SetStatus(Given):
    """Casualties, reserves and embarking. Without a cause, a death in the shooting phase is by a shot."""

    type: Literal["status"] = "status"
    models: Ids
    status: Status
    cause: Literal["shot", "pinning", "melee", "other"] | None = None
    inside: Id | None = None


class Mark(Given):
    type: Literal["mark"] = "mark"
    models: Ids
    marker: Word
    on: Flag = True
    lapses: Flag = False  # battle-shock ends when the rules say, as after a failed test


class Carry(Given):
    """Pick an objective up or, without one, drop it."""

    type: Literal["carry"] = "carry"
    model: Id
    objective: Id | None = None


class SetObjective(Given):
    """`secured_by` is a side, or "" for nobody."""

    type: Literal["objective"] = "objective"
    objective: Id
    destroyed: Flag | None = None
    secured_by: Name | None = None


class ChangeTerrain(Given):
    """A crater needs x and y, and the other changes a piece."""

    type: Literal["terrain"] = "terrain"
    change: Literal["destroy", "wreck", "explode", "crater"]
    terrain: Id | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    diameter: Annotated[Inches, Field(ge=0.5)] | None = None


class Rule(Given):
    """Settle a doubt, whose key and models are copied from it. `note` is its line in the record."""

    type: Literal["rule"] = "rule"
    key: Annotated[str, Field(strict=True, min_length=1, max_length=1000)]
    choice: Id
    models: Ids
    note: Annotated[Text, BeforeValidator(_not_huge)] | None = None


class GivePoints(Given):
    type: Literal["points"] = "points"
    side: Id
    kind: PointsKind = "victory"
    amount: Amount
    note: Name | None = None


class PlayCard(Given):
    """Without a `card`, a draw asks which. `redraw` shuffles one back for another, and `claim` scores it by hand."""

    type: Literal["card"] = "card"
    side: Id
    change: Literal["draw", "redraw", "discard", "claim"]
    card: Word | None = None
    points: Amount | None = None


class SetClock(Given):
    """`add_s` corrects the time that each side has used. Undo passes over an `automatic` stop or start."""

    type: Literal["clock"] = "clock"
    running: Id | None = None
    add_s: Annotated[dict[Id, Annotated[float, between(-1e9, 1e9)]], Entries(16)] | None = None
    automatic: Flag | None = None


class Note(Given):
    """A line in the record, for a decision that changes nothing in the game."""

    type: Literal["note"] = "note"
    text: Annotated[Text, BeforeValidator(_not_huge)]


class End(Given):
    """End the game now: with this winner, which may be "draw", or else by scoring the table. `step` as in `next`."""

    type: Literal["end"] = "end"
    step: Whole | None = None
    winner: Id | None = None


class Undo(Given):
    """With the game's `undoable`, a second tap from another phone is refused."""

    type: Literal["undo"] = "undo"
    event: Whole | None = None


AnyAction = (
    Settings | Edit | Move | Begin | Next | Reply | Dismiss | SetStatus | Mark | Carry | SetObjective | ChangeTerrain
    | Rule | GivePoints | PlayCard | SetClock | Note | End | Undo
)  # fmt: skip
Action = Annotated[AnyAction, Field(discriminator="type")]
_BY_TYPE: dict[str, type[AnyAction]] = {kind.model_fields["type"].default: kind for kind in get_args(AnyAction)}


def parse_action(given: Action | Mapping[str, Any]) -> Action:
    if isinstance(given, AnyAction):
        return given
    name = given.get("type") if isinstance(given, Mapping) else None
    if not isinstance(name, str):
        raise RulesError(
            "an action is an object with a type, one of: {types}",
            "une action est un objet dont le type est parmi : {types}",
            types=", ".join(_BY_TYPE),
        )
    if name not in _BY_TYPE:
        raise unknown(say("action", "action"), name, _BY_TYPE)
    action: Action = checked(_BY_TYPE[name], given, say("the {name} action", "l'action {name}", name=name))
    return action
