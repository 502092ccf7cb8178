"""Finding the models, units, sides and pieces of a state by name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from rules_core.errors import RulesError
from rules_core.rulebook.rule_set import RuleSet
from rules_core.state import STATUS_NAMES, Miniature, Objective, TableState, Thing, Unit, ids_of, survivors
from rules_core.terrain import Terrain
from rules_core.text import Text, say
from rules_core.validation import unknown

Named = TypeVar("Named", bound=Thing | Terrain)


class StateIndex:
    def __init__(self, state: TableState, rules: RuleSet) -> None:
        self.state, self.rules = state, rules

    @cached_property
    def models(self) -> dict[str, Miniature]:
        return {model.id: model for model in self.state.models}

    @cached_property
    def members(self) -> dict[str, list[Miniature]]:
        """Each unit's models, on the table or not."""
        members = defaultdict(list)
        for model in self.state.models:
            members[model.unit_id].append(model)
        return dict(members)

    @cached_property
    def _listed(self) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.state.units}

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Every unit that has models, listed in the state or not, with its side and points filled in."""
        units = {}
        for name, models in self.members.items():
            unit = self._listed.get(name) or Unit(id=name)
            side = unit.side or next((model.side for model in models if model.side), None)
            points = sum(model.points or 0 for model in models) if unit.points is None else unit.points
            units[name] = unit if (side, points) == (unit.side, unit.points) else unit.but(side=side, points=points)
        return units

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return self.state.side_ids

    @cached_property
    def objectives(self) -> list[Objective]:
        """Those that are not destroyed."""
        return [objective for objective in self.state.objectives if not objective.destroyed]

    def army(self, side: str | None) -> list[Miniature]:
        return [model for model in self.state.models if model.side == side]

    def deployed(self, side: str | None) -> list[Miniature]:
        return [model for model in self.army(side) if model.on_table]

    def occupants(self, holder: Miniature | Terrain) -> list[Miniature]:
        """Those aboard a transport, or in a building."""
        return [model for model in self.state.models if model.inside == holder.id and model.status == "embarked"]

    def named(self, ids: Iterable[str]) -> list[Miniature]:
        return [self.models[name] for name in ids]

    def side(self, name: str) -> str:
        if name not in self.sides:
            raise unknown(say("side", "camp"), name, self.sides)
        return name

    def model(self, name: str, *, anywhere: bool = False) -> Miniature:
        if (model := self.models.get(name)) is None:
            raise unknown(say("model", "figurine"), name, self.models)
        if not (anywhere or model.on_table):
            raise RulesError(
                "model {name!r} is not on the table: its status is {status}",
                "« {name} » n'est pas sur la table : {status}",
                name=name,
                status=Text(en=repr(model.status), fr=STATUS_NAMES[model.status].fr),
            )
        return model

    def model_or_casualty(self, name: str) -> Miniature:
        """A casualty still has a place on the table, which a model in reserve or in a transport has not."""
        return self.model(name, anywhere=self.model(name, anywhere=True).status == "dead")

    def thing(self, name: str) -> Thing:
        if name in self.models:
            return self.model(name)
        return _found(
            say("model or objective", "figurine ou objectif"), name, self.state.models + self.state.objectives
        )

    def objective(self, name: str) -> Objective:
        return _found(say("objective", "objectif"), name, self.state.objectives)

    def piece(self, name: str) -> Terrain:
        return _found(say("terrain piece", "élément de décor"), name, self.state.terrain)

    def standing(self, unit: str) -> list[Miniature]:
        return [model for model in self.members[unit] if model.on_table]

    @cached_property
    def attached(self) -> dict[str, list[Miniature]]:
        """Each unit's models with those of its leaders, who are not listed apart."""
        attached: dict[str, list[Miniature]] = defaultdict(list)
        for unit, models in self.members.items():
            attached[self.host(unit)] += models
        return dict(attached)

    @cached_property
    def _leads(self) -> dict[str, str]:
        sides = {unit: models[0].side for unit, models in self.members.items()}
        leaders = {unit.id: unit.leads for unit in self.state.units if unit.leads in sides and unit.id in sides}
        return {leader: led for leader, led in leaders.items() if led and sides[led] == sides[leader]}

    def host(self, unit: str) -> str:
        """The unit that this one leads, or else itself."""
        chain = {unit}
        while (led := self._leads.get(unit)) and led not in chain:
            chain.add(unit := led)
        return min(chain) if led else unit

    def with_leaders(self, unit: str) -> list[Miniature]:
        """The models of a unit and of all that is attached to it."""
        return self.attached[self.host(unit)]

    def together(self, unit: str) -> list[Miniature]:
        """Those of them that are on the table."""
        return [model for model in self.with_leaders(unit) if model.on_table]

    def party(self, name: str) -> list[Miniature]:
        """A model, or a unit with its leaders, on the table or not."""
        if name in self.models:
            return [self.models[name]]
        if name not in self.members:
            raise unknown(say("model or unit", "figurine ou unité"), name, {**self.models, **self.members})
        return self.with_leaders(name)

    def present(self, name: str) -> list[Miniature]:
        """A model, or those of a unit, that must be on the table."""
        if name in self.models:
            return [self.model(name)]
        if models := [model for model in self.party(name) if model.on_table]:
            return models
        raise RulesError(
            "unit {unit!r} has no model on the table", "l'unité « {unit} » n'a aucune figurine sur la table", unit=name
        )

    def party_name(self, name: str) -> str:
        return self.models[name].label if name in self.models else self.unit_name(self.host(name))

    def in_short(self, models: Sequence[Miniature]) -> list[str]:
        """Their names, with a unit's own for a whole squad."""
        given = {model.id for model in models}

        def is_whole(unit: str) -> bool:
            alive = {member.id for member in survivors(self.attached[unit])}
            return len(alive) > 1 and alive <= given

        hosts = [self.host(model.unit_id) for model in models]
        names = (unit if is_whole(unit) else model.id for model, unit in zip(models, hosts, strict=True))
        return [self.party_name(name) for name in dict.fromkeys(names)]

    def in_squad(self, model: Miniature) -> bool:
        """A unit's last survivor is alone again."""
        return any(other is not model and other.status != "dead" for other in self.members[model.unit_id])

    def unit_name(self, unit: str) -> str:
        """A model that is a unit of its own gives it its name."""
        named = self._listed.get(unit) or self.models.get(unit)
        return (named and named.name) or unit

    def side_with_role(self, role: str) -> str:
        for side in self.state.sides:
            if side.role == role:
                return side.id
        unassigned = [side for side in self.sides if not any(s.id == side and s.role for s in self.state.sides)]
        if len(self.sides) == 2 and len(unassigned) == 1:
            return unassigned[0]
        raise RulesError(
            "mission {mission!r} needs a side whose role is {role!r}",
            "la mission « {mission} » demande un camp dont le rôle est « {role} »",
            mission=self.rules.mission.name,
            role=role,
        )


def _found(what: Text, name: str, things: Sequence[Named]) -> Named:
    for thing in things:
        if thing.id == name:
            return thing
    raise unknown(what, name, ids_of(things))
