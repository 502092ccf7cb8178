"""Terrain: what the camera proposes, the club's saved layouts, and 40k's tournament layouts."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from rules_core import Objective, Table, TableState, Terrain, parse_state
from rules_core.text import length, say
from service.api.common import Body, Running
from service.errors import ConflictError, NotFoundError, ServiceError
from service.kdc import layouts as official
from service.kdc.credit import CREDIT, Credit
from service.live.jpegs import warped_to
from service.live.runtime import Runtime
from service.setup.layout import bare_table, quarter_turned, with_layout
from service.setup.terrain_check import Placing, placings
from vision.terrain import TerrainProposal, propose_terrain

router = APIRouter(prefix="/api", tags=["set-up"])

LayoutName = Annotated[str, Query(min_length=1, max_length=100)]


class Proposal(BaseModel):
    terrain: list[Terrain]
    objectives: list[Objective]


class LayoutChoice(Body):
    name: str = Field(max_length=100)


class SavedLayout(BaseModel):
    name: str
    table: Table


class Catalogue(BaseModel):
    layouts: list[official.TournamentLayout]
    deployments: list[official.DeploymentMap]
    credit: Credit


class TournamentChoice(Body):
    layout: str | None = Field(default=None, max_length=200, description="Without it, the terrain stays.")
    deployment: str | None = Field(default=None, max_length=200, description="Without it, the layout's own.")


def _terrain_seen(runtime: Runtime, *, now: bool) -> TerrainProposal:
    """Unless it is wanted as it stands `now`, the picture of the bare terrain is read, where there is one."""
    calibration, picture = runtime.calibration(), runtime.camera.frame().picture
    stored, update = runtime.session.setup_pictures(), runtime.vision.update
    empty = warped_to(calibration, stored.get("empty"))
    if now:
        return propose_terrain(picture, calibration, empty)
    terrain = warped_to(calibration, stored.get("terrain"))
    miniatures = [track.sighting for track in update.miniatures] if update and terrain is None else []
    return propose_terrain(picture, calibration, empty, terrain, miniatures)


def _lay_out(runtime: Runtime, layout: TableState, keep_terrain: bool = False) -> None:
    """A calibrated table keeps its size, but may lie the other way round."""
    with runtime.session.lock:
        game = runtime.session.game
        if layout.table != game.table.table and (runtime.camera.calibration_or_none() or game.stage != "setup"):
            if (turned := quarter_turned(layout)).table != game.table.table:
                raise ConflictError(
                    "that layout is for a table of {size}, which this one is not",
                    "cette disposition est prévue pour une table de {size}, ce que celle-ci n'est pas",
                    size=length(layout.table.width, layout.table.depth),
                )
            layout = turned
        runtime.session.act(with_layout(game, layout, keep_terrain))


@router.post("/terrain/proposals", response_model_exclude_none=True)
def propose(runtime: Running) -> Proposal:
    """Terrain and objective markers that the camera sees. Nothing changes until they are sent in an `edit`."""
    return Proposal.model_validate(_terrain_seen(runtime, now=False).as_state())


@router.post("/terrain/placings")
def check_placing(runtime: Running) -> list[Placing]:
    """How far each piece stands from where the map has it, in the current frame. Nothing changes."""
    runtime.refuse_if_paused()
    seen = _terrain_seen(runtime, now=True)
    return placings(runtime.session.table.terrain, [piece.footprint_in for piece in seen.pieces])


@router.get("/tournament-layouts")
def tournament_layouts() -> Catalogue:
    return Catalogue(layouts=official.tournament_layouts(), deployments=official.deployment_maps(), credit=CREDIT)


@router.post("/game/tournament-layout", status_code=204)
def use_tournament_layout(choice: TournamentChoice, runtime: Running) -> None:
    """Replace the table's zones and objectives with a deployment map's, and its terrain with a layout's."""
    sides = dict(zip(("defender", "attacker"), runtime.session.table.side_ids, strict=False))
    if choice.layout:
        _lay_out(runtime, official.resolve_layout(choice.layout, choice.deployment, **sides))
    elif choice.deployment:
        _lay_out(runtime, official.resolve_deployment(choice.deployment, **sides), keep_terrain=True)
    else:
        raise ServiceError("give a layout or a deployment map", "indiquez une disposition ou une carte de déploiement")


@router.get("/layouts")
def layouts(runtime: Running) -> list[SavedLayout]:
    library = runtime.library
    return [SavedLayout(name=name, table=library.get("layouts", name)["table"]) for name in library.names("layouts")]


@router.put("/layouts", status_code=204)
def save_layout(name: LayoutName, runtime: Running) -> None:
    """Keep the table's terrain, objectives and zones under this name, for other games."""
    what = say("saving the layout {name!r}.", "l'enregistrement de la disposition « {name} ».", name=name)
    runtime.save_with_undo("layouts", name, bare_table(runtime.session.table).to_json(), what)


@router.delete("/layouts", status_code=204)
def forget_layout(name: LayoutName, runtime: Running) -> None:
    what = say("deleting the layout {name!r}.", "la suppression de la disposition « {name} ».", name=name)
    runtime.save_with_undo("layouts", name, None, what)


@router.post("/game/layout", status_code=204)
def use_layout(choice: LayoutChoice, runtime: Running) -> None:
    """Replace the table's terrain, objectives and zones with those of a saved layout."""
    if (document := runtime.library.get("layouts", choice.name)) is None:
        raise NotFoundError(
            "there is no saved layout called {name!r}",
            "aucune disposition enregistrée ne s'appelle « {name} »",
            name=choice.name,
        )
    saved = parse_state(document, say("the layout {name!r}", "la disposition « {name} »", name=choice.name))
    _lay_out(runtime, saved)
