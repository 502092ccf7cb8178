"""Who was destroyed, in which turn, and from where. What the record does not say is too close to call."""

from collections.abc import Sequence
from functools import cached_property

from rules_core.answer import Verdict, every, some, verdict_of
from rules_core.landmarks import terrain_of
from rules_core.questions.control import in_control_range
from rules_core.regions import in_terrain
from rules_core.rulebook.cards import Counted
from rules_core.scene import Scene
from rules_core.state import Miniature, survivors
from rules_core.territory import standings


class Losses:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._turn = scene, scene.state.turn

    def of_model(self, model: Miniature, what: Counted) -> Verdict:
        counts = verdict_of(model.status != "dead") if what.count == "models" else self._fell([model], what)
        if what.wounds is None:
            return counts
        return every([counts, "too_close" if model.wounds is None else verdict_of(model.wounds >= what.wounds)])

    def of_unit(self, models: Sequence[Miniature], what: Counted, side: str) -> Verdict:
        if len(models) < (what.strength or 0) or (fell := self._fell(models, what)) == "no":
            return "no"
        return every([fell, self._started(models, what, side)]) if what.started else fell

    def _fell(self, models: Sequence[Miniature], what: Counted) -> Verdict:
        """A unit falls in the turn in which its last model does."""
        if survivors(models):
            return "no"
        if what.turn == "any":
            return "yes"
        if self._turn is None:
            return "too_close"
        earlier = all(self._turn.away.get(model.id) == "dead" for model in models)
        if what.turn == "this":
            return verdict_of(not earlier)
        return verdict_of(earlier and any(model.id in self._turn.lost_last_turn for model in models))

    @cached_property
    def _opening(self) -> Scene:
        """The dead alone, where they began the turn."""
        state = self._scene.state
        dead = tuple(model for model in state.models if model.status == "dead")
        return Scene(state.but(models=dead).as_the_turn_began(), self._scene.rules)

    def _started(self, models: Sequence[Miniature], what: Counted, side: str) -> Verdict:
        if self._turn is None:
            return "too_close"
        scene, rule = self._opening, self._scene.rules.mission.control
        standing = [then for model in models if (then := scene.models[model.id]).on_table]
        if what.started == "in-terrain":
            return some(
                in_terrain(scene, model, piece)
                for model in standing
                for piece in scene.terrain_touching(scene.base(model).grown(2 * model.sigma + 0.01, 4))
            )
        roles = standings(scene.state, side) if what.started == "on-central" else {}
        return some(
            in_control_range(scene, rule, model, objective, piece)
            for objective, piece in ((o, terrain_of(scene, rule, o)) for o in scene.objectives)
            if roles.get(objective.id, "central") == "central"
            for model in standing
        )
