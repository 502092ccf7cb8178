"""What the players find out about objectives: which cache is the device, and what each building is."""

from rules_core.answer import some
from rules_core.game.actions import Reply
from rules_core.game.ending import LAST_STEPS
from rules_core.game.game import Prompt
from rules_core.game.referee import D6, Referee
from rules_core.questions.campaign import DEVICE, device_of
from rules_core.questions.control import control
from rules_core.scene import Scene
from rules_core.state import Objective
from rules_core.text import say

NOT_ROLLED = "not-rolled"


def plan_searches(referee: Referee) -> None:
    if referee.rules.mission.objectives.search:
        referee.then(*(f"search:{objective.id}" for objective in referee.table.objectives))


def search(referee: Referee, name: str) -> None:
    """A cache that the side whose turn is ending has a model near. The last one needs no roll."""
    rule, scene = referee.rules.mission.objectives.search, Scene(referee.game.judged_table, referee.rules)
    cache = next((o for o in referee.scene.objectives if o.id == name and not o.revealed), None)
    if rule is None or cache is None:
        return
    near = some(scene.within(model, cache, rule.within) for model in scene.deployed(referee.game.side))
    if referee.needs_ruling(scene.take_doubts(near == "too_close")) or near != "yes":
        return
    if device_of(referee.table) is cache:
        _found(referee, cache)
        return
    text = say(
        "Search {o}: it is the device on {n}+.",
        "Fouillez {o} : c'est le dispositif sur {n}+.",
        o=cache,
        n=rule.finds_on,
    )
    shapes = scene.base(cache).drawn("area", rule.within)
    referee.ask("cache", text, side=referee.game.side, shapes=shapes, dice=D6, subject=cache.id, number=rule.finds_on)


def answer_cache(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    cache = referee.scene.objective(prompt.subject)
    if (reply.roll or 0) >= prompt.number:
        _found(referee, cache)
        return
    referee.set_objective(cache.id, destroyed=True)
    referee.tell("{o} is empty.", "{o} est vide.", o=cache)
    if last := device_of(referee.table):
        referee.tell("So the device is {o}.", "Le dispositif est donc {o}.", o=last)


def _found(referee: Referee, device: Objective) -> None:
    scene, mission, finder = referee.scene, referee.rules.mission, referee.game.side or ""
    reach = mission.objectives.search.within if mission.objectives.search else 0
    present = {finder} | {m.side for m in scene.on_table if m.side and scene.within(m, device, reach) == "yes"}
    objectives = (o.but(revealed=DEVICE) if o is device else o.but(destroyed=True) for o in referee.table.objectives)
    referee.set_table(objectives=tuple(objectives))
    referee.tell(
        "{s} finds the device at {o}.", "{s} trouve le dispositif en {o}.", s=referee.table.side_name(finder), o=device
    )
    if rule := mission.campaign:
        points = rule.finder if len(present) == 1 else rule.shared_find
        for side in sorted(present):
            referee.award(side, "campaign", points, say("finding the device", "découverte du dispositif"))


def ask_about_device(referee: Referee) -> None:
    """At the start of any turn in which one side has the device to itself."""
    rule, device = referee.rules.mission.objectives.search, device_of(referee.table)
    if rule is None or device is None:
        return
    held = next((held for held in control(referee.table, referee.rules).objectives if held.id == device.id), None)
    if held and not referee.needs_ruling(held.doubts) and held.holder in referee.scene.sides:
        text = say(
            "{s} has the device: the game ends on {n}+.",
            "{s} tient le dispositif : la partie finit sur {n}+.",
            s=referee.table.side_name(held.holder),
            n=rule.ends_on,
        )
        referee.ask("device", text, reasons=(held.reason,), side=held.holder, dice=D6, number=rule.ends_on)


def answer_device(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    if (reply.roll or 0) >= prompt.number:
        referee.then(*LAST_STEPS)


def ask_about_buildings(referee: Referee) -> None:
    """Each building that somebody has just been the first to enter."""
    if not referee.rules.mission.objectives.discoveries:
        return
    asked = {prompt.subject for prompt in referee.open_prompts("discovery")}
    entered = {held.id: held for held in control(referee.table, referee.rules).objectives if held.models}
    for objective in referee.table.objectives:
        if objective.id in entered and objective.id not in asked and not objective.revealed:
            text = say(
                "{o} has been entered: roll for what it is.", "On entre dans {o} : tirez sa nature.", o=objective
            )
            referee.ask("discovery", text, shapes=entered[objective.id].shapes, dice=D6, subject=objective.id)


def answer_discovery(referee: Referee, prompt: Prompt, reply: Reply) -> None:
    objective = referee.scene.objective(prompt.subject)
    referee.set_objective(objective.id, revealed=NOT_ROLLED)
    for name, discovery in referee.rules.mission.objectives.discoveries.items():
        if reply.roll in discovery.rolls:
            referee.set_objective(objective.id, revealed=name)
            terrain = (
                t.but(save=discovery.save or t.save) if t.id == objective.terrain else t for t in referee.table.terrain
            )
            referee.set_table(terrain=tuple(terrain))
            referee.tell("{o} is {what}.", "{o} est {what}.", o=objective, what=discovery.title)
