"""Changes to the table that are not moves: set-up, corrections, markers, objectives, terrain and rulings."""

import math
from collections.abc import Iterable
from typing import Any

from rules_core.errors import RulesError
from rules_core.game.actions import Carry, ChangeTerrain, Edit, Mark, Rule, SetObjective, Settings
from rules_core.game.markers import bearers
from rules_core.game.referee import Referee
from rules_core.game.securing import secure
from rules_core.geometry import stepped
from rules_core.questions.hiding import hide
from rules_core.state import Miniature, Place, Ruling, TableState, ids_of
from rules_core.terrain import Terrain
from rules_core.text import length, listed, say
from rules_core.validation import checked

BATTLE_SHOCKED = "battle-shocked"
# The camera refines a still model's position by less than this, which is no reason to reopen a ruling.
REFINEMENT_IN = 0.15
_REPLACED_WHOLE = ("table", "sides", "units", "terrain", "objectives")


def settings(referee: Referee, action: Settings) -> None:
    if action.rules and action.rules != referee.rules:
        if referee.game.stage != "setup":
            raise RulesError(
                "the rules can't be changed once the game has begun",
                "les règles ne changent plus une fois la partie commencée",
            )
        referee.set(rules=action.rules)
    if action.auto_score is not None:
        referee.set(auto_score=action.auto_score)


def edit(referee: Referee, action: Edit) -> None:
    old = referee.table
    for name in action.remove:
        referee.scene.model(name, anywhere=True)
    models = {model.id: model for model in old.models if model.id not in action.remove}
    for given in action.models:
        if not isinstance(given.get("id"), str):
            raise RulesError(
                "each model of an edit needs its id", "chaque figurine modifiée doit avoir son identifiant"
            )
        models[given["id"]] = _merged(models.get(given["id"]), given)
    lists = {key: value for key, value in action if key in _REPLACED_WHOLE and value is not None}
    parts = _without_dangling({**dict(old), **lists, "models": list(models.values())}, old)
    referee.set(table=checked(TableState, parts, say("the edit", "la modification")))

    now = {thing.id: thing.xyz for thing in referee.table.models + referee.table.objectives}
    things = old.models + old.objectives
    shifted = {t.id for t in things if t.id not in now or math.dist(now[t.id], t.xyz) > REFINEMENT_IN}
    end_rulings(referee, shifted)
    gone = {thing.id for thing in things} - now.keys()
    referee.withdraw(lambda prompt: prompt.raised_by is None and bool(gone & {prompt.subject, *prompt.models}))
    referee.withdraw(lambda prompt: prompt.kind == "too-far" and prompt.models[0] in shifted)
    referee.set(moved={name: move for name, move in referee.game.moved.items() if name not in shifted})
    if (held := referee.game.held) and not action.camera:
        referee.set(held={name: place for name, place in held.items() if name not in shifted})


def _merged(model: Miniature | None, given: dict[str, Any]) -> Miniature:
    source = say("model {id}", "la figurine {id}", id=repr(given["id"]))
    if model and (given.get("base_mm") or given.get("hull")):
        model = model.but(base_guessed=None)
    if model and model.hull and given.get("base_mm"):
        model = model.but(hull=None)
    elif model and model.hull:
        # A hull goes where its model is dragged.
        place = checked(Place, {"x": model.x, "y": model.y, **given}, source)
        model = model.moved_to(place.x, place.y)
    return checked(Miniature, {**dict(model or {}), **given}, source)


def _without_dangling(parts: dict[str, Any], old: TableState) -> dict[str, Any]:
    """Deleting something ends what referred to it. A reference to what never was is still an error."""
    pieces = {piece.id for piece in old.terrain} - {piece.id for piece in parts["terrain"]}
    shelters = pieces | ({m.id for m in old.models} - {m.id for m in parts["models"]})
    objectives = {o.id for o in old.objectives} - {o.id for o in parts["objectives"]}
    models = [m.but(carrying=None) if m.carrying in objectives else m for m in parts["models"]]
    return {
        **parts,
        "models": [m.but(inside=None, status="active") if m.inside in shelters else m for m in models],
        "objectives": [o.but(terrain=None) if o.terrain in pieces else o for o in parts["objectives"]],
    }


def end_rulings(referee: Referee, moved: Iterable[str]) -> None:
    names = set(moved)
    referee.set_table(rulings=tuple(ruling for ruling in referee.table.rulings if names.isdisjoint(ruling.models)))


def rule(referee: Referee, action: Rule) -> None:
    ruling = Ruling(key=action.key, choice=action.choice, models=action.models)
    referee.set_table(rulings=(*(other for other in referee.table.rulings if other.key != action.key), ruling))
    who = listed(referee.scene.named(name for name in action.models if name in referee.scene.models))
    referee.news.append(action.note or say("A ruling on {who}.", "Un arbitrage sur {who}.", who=who))


def mark(referee: Referee, action: Mark) -> None:
    models = [referee.scene.model(name, anywhere=True) for name in action.models]
    if action.marker == BATTLE_SHOCKED:
        referee.put(
            *(model.but(battle_shocked=action.on, shock_lapses=action.on and action.lapses) for model in models)
        )
    else:
        models = bearers(referee.scene, models, action.marker)
        referee.mark(models, action.marker, action.on)
    referee.tell_of_marker(listed(referee.scene.in_short(models)), action.marker, action.on)
    for model in models if action.marker == "hidden" and action.on and referee.rules.hiding else ():
        if model.on_table and (answer := hide(referee.table, referee.rules, model.id)).verdict == "no":
            text = say("May {m} hide?", "{m} peut-il se cacher ?", m=model)
            referee.notice(text, reasons=(answer.reason,), models=(model.id,), shapes=answer.shapes)


def carry(referee: Referee, action: Carry) -> None:
    model = referee.scene.model(action.model)
    if action.objective is None:
        drop(referee, model)
        return
    objective = referee.scene.objective(action.objective)
    if model.carrying:
        raise RulesError(
            "model {model!r} already carries {carrying!r}",
            "la figurine « {model} » porte déjà « {carrying} »",
            model=model.id,
            carrying=model.carrying,
        )
    if objective.destroyed or any(other.carrying == objective.id for other in referee.table.models):
        raise RulesError(
            "objective {objective!r} is not there to be picked up",
            "l'objectif « {objective} » ne peut pas être ramassé",
            objective=objective.id,
        )
    referee.put(model.but(carrying=objective.id))
    referee.place_objective(objective.id, model)
    referee.withdraw(lambda p: p.kind == "pick-up" and (p.subject == objective.id or model.id in p.models))
    referee.tell("{m} picks up {o}.", "{m} ramasse {o}.", m=model, o=objective)


def drop(referee: Referee, model: Miniature) -> None:
    if model.carrying:
        referee.place_objective(model.carrying, model)
        referee.put(model.but(carrying=None))
        referee.tell("{m} drops {o}.", "{m} lâche {o}.", m=model, o=referee.scene.objective(model.carrying))


def set_objective(referee: Referee, action: SetObjective) -> None:
    objective = referee.scene.objective(action.objective)
    if action.destroyed is not None:
        referee.set_objective(objective.id, destroyed=action.destroyed)
        if action.destroyed:
            referee.put(*(model.but(carrying=None) for model in referee.table.models if model.carrying == objective.id))
            referee.tell("{o} is destroyed.", "{o} est détruit.", o=objective)
    if action.secured_by == "":
        referee.set_objective(objective.id, secured_by=None)
    elif action.secured_by:
        if not referee.rules.mission.control.securing:
            raise RulesError(
                "objectives can't be marked secured in {rules}",
                "on ne sécurise pas d'objectif dans {rules}",
                rules=referee.rules.name,
            )
        secure(referee, objective, referee.scene.side(action.secured_by))


def change_terrain(referee: Referee, action: ChangeTerrain) -> None:
    if action.change == "crater":
        _add_crater(referee, action)
        return
    if action.terrain is None:
        raise RulesError(
            "say which terrain piece to {change}",
            "précisez l'élément de décor concerné ({change})",
            change=action.change,
        )
    piece = referee.scene.piece(action.terrain)
    if action.change == "destroy":
        changed = piece.but(destroyed=True)
        referee.tell("{t} is destroyed.", "{t} est détruit.", t=piece)
    elif piece.kind in ("building", "bunker"):
        floors = piece.floors if action.change == "wreck" else ()
        changed = piece.but(
            kind="ruin", traits=None, plate=True, floors=floors, doors=(), armour=None, fire_points=None, save=None
        )
        referee.tell("{t} is now a ruin.", "{t} n'est plus qu'une ruine.", t=piece)
    else:
        raise RulesError(
            "only a building or a bunker can be wrecked or explode, and {piece!r} is a {kind}",
            "seul un bâtiment ou un bunker peut s'effondrer ou exploser, et « {piece} » est de type {kind}",
            piece=piece.id,
            kind=piece.kind,
        )
    referee.set_table(terrain=tuple(changed if other is piece else other for other in referee.table.terrain))
    if garrison := [model for model in referee.table.models if model.inside == piece.id]:
        referee.put(*(model.but(inside=None, status="active") for model in garrison))
        text = say("Put back on the table: {who}.", "Reposez sur la table : {who}.", who=listed(garrison))
        referee.notice(text, models=ids_of(garrison))


def _add_crater(referee: Referee, action: ChangeTerrain) -> None:
    widest = referee.rules.terrain.widest_crater
    if action.x is None or action.y is None:
        raise RulesError("a crater needs its x and y", "il faut la position du cratère")
    if (diameter := action.diameter or widest) > widest:
        raise RulesError(
            "a crater is at most {widest} across, not {given}",
            "un cratère fait au plus {widest} de diamètre, et non {given}",
            widest=length(widest),
            given=length(diameter),
        )
    taken = {piece.id for piece in referee.table.terrain}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"crater-{number}") not in taken)
    rim = [stepped((action.x, action.y), turn * math.pi / 16, diameter / 2) for turn in range(32)]
    crater = checked(Terrain, {"id": name, "kind": "crater", "footprint": rim}, say("the crater", "le cratère"))
    referee.set_table(terrain=(*referee.table.terrain, crater))
    referee.tell("A shell leaves a crater.", "Un obus creuse un cratère.")
