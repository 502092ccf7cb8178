"""The campaign points that a finished table is worth."""

from collections import Counter

from rules_core.answer import some
from rules_core.questions.control import holdings
from rules_core.scene import Scene
from rules_core.state import Objective, TableState

DEVICE = "device"


def device_of(state: TableState) -> Objective | None:
    """The cache that was found to be the device, or the only one left."""
    left = [objective for objective in state.objectives if not objective.destroyed]
    return next((objective for objective in left if objective.revealed == DEVICE), left[0] if len(left) == 1 else None)


def destroyed_objectives(scene: Scene) -> tuple[int, int]:
    """How many, and of how many. A state may leave out some that the mission has."""
    listed_in_state = len(scene.state.objectives)
    return listed_in_state - len(scene.objectives), max(listed_in_state, len(scene.rules.mission.objectives.at))


def campaign_points(scene: Scene, winner: str) -> dict[str, int]:
    """All but the points for finding the device, which are given when it is found."""
    rule, mission = scene.rules.mission.campaign, scene.rules.mission
    if rule is None:
        return {}
    held = Counter(holding.holder for holding in holdings(scene)) if rule.each_held else Counter()
    destroyed, of = destroyed_objectives(scene)
    device = device_of(scene.state) if rule.near_device else None
    points = {}
    for side in scene.sides:
        own = scene.deployed(side)
        slain = [model for model in scene.state.models if model.status == "dead" and model.side not in (side, None)]
        total = rule.win * (winner == side) + rule.draw * (winner == "draw") + rule.each_held * held[side]
        total += rule.each_carried * sum(bool(model.carrying) for model in own)
        total += sum(worth for model in slain for word, worth in rule.each_killed.items() if word in model.keywords)
        if device and some(scene.within(model, device, mission.control.within) for model in own) == "yes":
            total += rule.near_device
        if rule.each_destroyed or rule.each_intact:
            attacks = side == scene.side_with_role("attacker")
            total += rule.each_destroyed * destroyed if attacks else rule.each_intact * (of - destroyed)
        points[side] = total
    return points
