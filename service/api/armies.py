"""Army lists, saved armies, and which models on the table belong to which unit."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path
from pydantic import Field

from rules_core.schema import Entries, Id, Name
from rules_core.text import say
from service.access import player_only
from service.api.common import FILE_BODY, Body, Running, Upload
from service.errors import ConflictError
from service.kdc.credit import Credit, credit_of
from service.rosters import Roster, limits, read_roster, with_profiles
from service.rosters.answers import UnitAnswer, recalled, remember
from service.rosters.games import game_of_rules
from service.setup import saved_armies
from service.setup.armies import Army, enlisted
from service.setup.deployment import deployed
from service.setup.membership import Release, UnitAssignment, assigned, released
from service.setup.unit_proposals import ProposedSquad, proposed_squads

router = APIRouter(prefix="/api", tags=["set-up"])

ArmyId = Annotated[str, Path(pattern="^[0-9a-f]{16}$")]


class UnitAnswers(Body):
    units: dict[str, UnitAnswer] = Field(max_length=limits.MAX_UNITS, description="By name. An empty one forgets.")


class SideChoice(Body):
    side: Id


class ArmyToSave(SideChoice):
    name: Name | None = None


class Assignments(Body):
    units: Annotated[list[UnitAssignment], Entries(limits.MAX_UNITS, least=1)]


@router.post("/rosters", openapi_extra=FILE_BODY)
def read_army_list(army_list: Upload, runtime: Running) -> Roster:
    """Read an army list of any known kind and complete its profiles, for the player to confirm. Nothing is kept."""
    roster, rules = read_roster(army_list), runtime.session.game.rules.name
    answers = recalled(runtime.library, rules, (unit.name for unit in roster.units))
    return with_profiles(roster, answers, game_of_rules(rules))


@router.put("/rosters/answers", status_code=204)
def remember_answers(answers: UnitAnswers, runtime: Running) -> None:
    """Keep what a player said of some units, for later lists under this game's rules."""
    for name, answer in answers.units.items():
        remember(runtime.library, runtime.session.game.rules.name, name, answer)


@router.get("/game/credit")
def game_credit(runtime: Running) -> Credit | None:
    """The words and link to show with this game, if it uses 40k's data."""
    return credit_of(runtime.session.game.scored_table)


@router.post("/game/armies", status_code=204)
def enlist(army: Army, runtime: Running) -> None:
    """Add a confirmed list to a side. The game makes the ids, and the models wait in reserve."""
    runtime.session.change(lambda game: [enlisted(game.table, army)])


@router.post("/game/units", status_code=204)
def assign(assignment: UnitAssignment, runtime: Running) -> None:
    """Put models that are on the table in a unit, where each takes over from a listed model that is waiting."""
    runtime.session.change(lambda game: [assigned(game, [assignment])])


@router.post("/game/units/release", status_code=204)
def release(wanted: Release, runtime: Running) -> None:
    """Take models on the table out of their units, or delete them. A listed model's place in its unit opens again."""
    runtime.session.change(lambda game: [released(game, wanted)])


@router.get("/game/units/proposal", dependencies=[Depends(player_only)])
def propose_units(runtime: Running) -> list[ProposedSquad]:
    """Which of the listed units the nameless models on the table seem to be. Nothing changes."""
    game = runtime.session.game
    return proposed_squads(game.table, game.rules)


@router.post("/game/units/several", status_code=204)
def assign_several(assignments: Assignments, runtime: Running) -> None:
    """As `game/units`, for several units and with one Undo."""
    runtime.session.change(lambda game: [assigned(game, assignments.units)])


@router.post("/game/deployment", status_code=204)
def deploy(choice: SideChoice, runtime: Running) -> None:
    """Before the game, stand a side's waiting units in its zone."""
    with runtime.session.lock:
        if runtime.session.game.stage != "setup":
            raise ConflictError("the game has begun", "la partie a commencé")
        runtime.session.change(lambda game: [deployed(game.table, game.rules, choice.side)])


@router.get("/armies")
def armies(runtime: Running) -> list[saved_armies.ArmySummary]:
    """The saved armies, newest first. A new game saves those of the last."""
    return saved_armies.summaries(runtime.library)


@router.post("/armies", status_code=204)
def save_army(wanted: ArmyToSave, runtime: Running) -> None:
    if (army := saved_armies.army_of(runtime.session.table, wanted.side)) is None:
        raise ConflictError("that side has no units to save", "ce camp n'a aucune unité à enregistrer")
    saved_armies.save(runtime.library, army, wanted.name)


@router.delete("/armies/{army_id}", status_code=204)
def forget_army(army_id: ArmyId, runtime: Running) -> None:
    name = saved_armies.recalled_army(runtime.library, army_id).name
    what = say("deleting the army {name!r}.", "la suppression de l'armée « {name} ».", name=name)
    runtime.save_with_undo("armies", army_id, None, what)


@router.post("/armies/{army_id}/use", status_code=204)
def use_army(army_id: ArmyId, choice: SideChoice, runtime: Running) -> None:
    """Give a side this army, in place of the one that it has."""
    army = saved_armies.recalled_army(runtime.library, army_id)
    runtime.session.change(lambda game: [saved_armies.reenlisted(game.table, choice.side, army)])
