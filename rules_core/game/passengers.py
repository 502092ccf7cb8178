"""Getting into a transport, riding in it and getting out."""

from collections.abc import Iterable, Iterator, Sequence

from rules_core.answer import choices_of
from rules_core.errors import RulesError
from rules_core.game.referee import Referee, choice
from rules_core.questions.allowance import allowance
from rules_core.questions.problems import Problem
from rules_core.questions.transports import Disembarking, boarding_problems, disembark, is_transport
from rules_core.scene import Scene, are_friends
from rules_core.state import Miniature, ids_of
from rules_core.text import Text, say
from rules_core.validation import unknown

LOST_WITH_IT = choice("lost", "Destroyed with it", "Détruite avec lui")


def container_called(scene: Scene, name: str, models: Sequence[Miniature]) -> str:
    """The id of a piece, or of a model that these can be inside."""
    pieces = ids_of(scene.state.terrain)
    if name in pieces:
        return name
    if (carrier := scene.models.get(name)) is None:
        raise unknown(
            say("terrain piece or transport", "élément de décor ou transport"), name, [*pieces, *scene.models]
        )
    if carrier in models or carrier.status in ("dead", "embarked"):
        raise RulesError("{t} can't take them aboard", "{t} ne peut pas les prendre à bord", t=carrier)
    return name


def refuse_if_laden(scene: Scene, models: Iterable[Miniature]) -> None:
    for model in models:
        if scene.occupants(model):
            raise RulesError(
                "{t} has passengers, who must get out before it embarks",
                "{t} a des passagers, qui doivent sortir avant qu'il n'embarque",
                t=model,
            )


def carry_along(referee: Referee, carrier: Miniature) -> None:
    if riders := referee.scene.occupants(carrier):
        referee.put(*(rider.moved_to(*carrier.xyz) for rider in riders))


def _problems(referee: Referee, models: Sequence[Miniature], carrier: Miniature) -> Iterator[Problem]:
    """Players lift a unit straight off the table, so what is left of its move counts towards the range."""
    game = referee.game
    mode = referee.rules.turns.moves.get(game.phase or "")

    def move_left(model: Miniature) -> float:
        spent = game.moved[model.id].inches if model.id in game.moved else 0
        return max(allowance(referee.scene, model, mode) - spent, 0) if mode and mode != "charge" else 0

    walks = {m.id: move_left(m) for m in models if m.on_table and carrier.on_table and game.stage == "playing"}
    return boarding_problems(referee.scene, models, carrier, walks)


def likely_transports(referee: Referee, models: Sequence[Miniature]) -> list[Miniature]:
    """Those that models could have got into, when nobody has said which."""
    if not (referee.rules.transports and referee.game.stage == "playing" and all(m.on_table for m in models)):
        return []
    friends = (other for other in referee.scene.on_table if is_transport(other) and are_friends(other, models[0]))
    return [carrier for carrier in friends if all(p.verdict != "no" for p in _problems(referee, models, carrier))]


def ask_which_transport(referee: Referee, models: Sequence[Miniature], carriers: Sequence[Miniature]) -> None:
    scene, first = referee.scene, models[0]
    nearest_first = sorted(carriers, key=lambda carrier: scene.inches(first, carrier))
    text = say("Which transport is {u} in?", "Dans quel transport est {u} ?", u=scene.party_name(first.unit_id))
    choices = choices_of({carrier.id: carrier.label for carrier in nearest_first})
    referee.ask("transport", text, models, choices=choices, blocking=False)


def boarding_faults(referee: Referee, models: Sequence[Miniature], inside: str | None) -> tuple[Text, ...]:
    """Ask before they are aboard."""
    if not referee.rules.transports or (carrier := referee.scene.models.get(inside or "")) is None:
        return ()
    return tuple(problem.reason for problem in _problems(referee, models, carrier) if problem.verdict == "no")


def way_out(referee: Referee, rider: Miniature, carrier: Miniature) -> Disembarking | None:
    """None where there is nothing to judge it by: no rule, or a transport that is off the table."""
    if not referee.rules.transports or not (carrier.on_table or carrier.status == "dead"):
        return None
    return disembark(
        referee.table, referee.rules, rider.id, carrier.id, emergency=carrier.status == "dead", at=carrier.xy
    )


def check_getting_out(referee: Referee, riders: Sequence[Miniature]) -> None:
    """`riders` are as they were aboard."""
    scene = referee.scene
    for (_, inside), unit in _by_unit(scene, riders).items():
        found = way_out(referee, unit[0], scene.models[inside]) if inside in scene.models else None
        names = ids_of(unit)
        if found and (faults := [p for p in found.problems if p.verdict == "no" and p.ids[0] in (inside, *names)]):
            text = say(
                "Check how {u} got out.", "Vérifiez le débarquement de {u}.", u=scene.party_name(unit[0].unit_id)
            )
            reasons = tuple(fault.reason for fault in faults)
            referee.notice(text, unit, reasons=reasons, shapes=found.shapes)


def _by_unit(scene: Scene, riders: Iterable[Miniature]) -> dict[tuple[str, str], list[Miniature]]:
    units: dict[tuple[str, str], list[Miniature]] = {}
    for rider in riders:
        units.setdefault((scene.host(rider.unit_id), rider.inside or ""), []).append(rider)
    return units


def ask_about_wrecks(referee: Referee) -> None:
    """The game waits while anybody is in a destroyed transport. Putting them on the table answers it."""
    scene = referee.scene
    wrecks = {model.id for model in referee.table.models if model.status == "dead"}
    trapped = _by_unit(scene, (m for m in referee.table.models if m.status == "embarked" and m.inside in wrecks))
    due = {ids_of(riders): riders for riders in trapped.values()}
    referee.withdraw(lambda prompt: prompt.kind == "wreck" and prompt.models not in due)
    asked = {prompt.models for prompt in referee.open_prompts("wreck")}
    for riders in (due[names] for names in due if names not in asked):
        first, wreck = riders[0], scene.models[riders[0].inside or ""]
        found = way_out(referee, first, wreck)
        text = say(
            "{t} is destroyed: {u} must get out.",
            "{t} est détruit : {u} doit en sortir.",
            t=wreck,
            u=scene.party_name(first.unit_id),
        )
        choices = choice("out", "Set them down", "Les poser"), LOST_WITH_IT
        referee.ask("wreck", text, riders, shapes=found.shapes if found else (), choices=choices, subject=wreck.id)


def set_down(referee: Referee, riders: Sequence[Miniature], wreck: Miniature) -> None:
    """As near to the wreck as there is room. With none, they stand on it for the players to sort out."""
    found = way_out(referee, riders[0], wreck)
    places = found.places if found else {}
    referee.put(*(rider.moved_to(*places.get(rider.id, wreck.xy), wreck.z) for rider in riders))
