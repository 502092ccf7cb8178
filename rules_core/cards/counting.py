"""Counting what a card speaks of. Whatever the table and the turn's record leave open makes the count a range."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from rules_core.answer import TOO_CLOSE, Doubt, Verdict, doubts_of, every, opposite, some, verdict_of
from rules_core.cards.locations import EDGES, Locations
from rules_core.cards.losses import Losses
from rules_core.questions.control import Holding, holdings
from rules_core.rulebook.cards import Counted
from rules_core.scene import Scene
from rules_core.state import Miniature
from rules_core.text import Text, say


@dataclass(frozen=True)
class Candidate:
    """One thing that may count. If it is too close and has no `doubts`, no measurement can settle it."""

    name: Text | str
    verdict: Verdict
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class CountRange:
    least: int
    most: int
    names: tuple[Text | str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.least < self.most


class CardCounter:
    """One for all the cards that are scored on one table, since they share most of their measurements."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self._locations, self._losses = scene, Locations(scene), Losses(scene)
        self._known: dict[tuple[object, ...], CountRange] = {}

    @cached_property
    def holdings(self) -> list[Holding]:
        return holdings(self.scene)

    def count(self, what: Counted, side: str, pick: str | None) -> CountRange:
        if what.count == "claim":
            return CountRange(0, what.up_to)
        key = (side, pick, *(getattr(what, name) for name in Counted.model_fields))
        if key not in self._known:
            found = [each for each in self._candidates(what, side, pick) if each.verdict != "no"]
            self._known[key] = CountRange(
                least=sum(each.verdict == "yes" for each in found),
                most=min(len(found), 1) if what.picked else len(found),
                names=tuple(each.name for each in found),
                doubts=doubts_of(each for each in found if each.verdict == TOO_CLOSE),
            )
        return self._known[key]

    def _candidates(self, what: Counted, side: str, pick: str | None) -> Iterator[Candidate]:
        sides = [other for other in self.scene.sides if (other != side) == what.is_of_enemies]
        if what.count == "objectives":
            return self._objectives(what, side, sides, pick)
        if what.count in ("models", "models-destroyed"):
            theirs = (model for model in self.scene.state.models if model.side in sides)
            counting = ((model, self._losses.of_model(model, what)) for model in theirs)
            return (Candidate(m.label, verdict) for m, verdict in counting if verdict != "no" and _fits([m], what))
        apart = what.count == "units-destroyed" and self.scene.rules.mission.card_rules.leaders_apart
        units = {
            unit: models
            for unit, models in (self.scene.members if apart else self.scene.attached).items()
            if self.scene.units[unit].side in sides
        }
        if what.count == "units-destroyed":
            return (
                Candidate(self.scene.unit_name(unit), self._losses.of_unit(models, what, side))
                for unit, models in units.items()
                if _fits(models, what)
            )
        standing = {unit: models for unit in units if (models := self.scene.together(unit)) and _fits(models, what)}
        if what.picked and pick:
            standing = {unit: models for unit, models in standing.items() if unit == self.scene.host(pick)}
        if what.count == "flanks":
            return self._flanks(what, side, standing)
        placed = {unit: self._placed(unit, models, what, side) for unit, models in standing.items()}
        if what.picked and not pick:
            placed = {unit: _all_of(each.name, [each, _UNKNOWN]) for unit, each in placed.items()}
        return iter(placed.values()) if what.count == "units" else self._quarters(standing, placed)

    def _objectives(self, what: Counted, side: str, sides: list[str], pick: str | None) -> Iterator[Candidate]:
        state = self.scene.state
        roles = self._locations.standings(side) if what.role or what.but_not else {}
        objectives = {objective.id: objective for objective in state.objectives}
        for held in self.holdings:
            role, objective = roles.get(held.id), objectives.get(held.id)
            verdicts = [some(held.claims.get(holder, "no") for holder in sides)]
            if verdicts == ["no"] or what.role not in (None, role) or role in what.but_not:
                continue
            if what.newly:
                was = state.turn.holders.get(held.id) if state.turn else TOO_CLOSE
                verdicts.append("too_close" if was == TOO_CLOSE else verdict_of(was not in sides))
            if what.picked:
                verdicts.append(verdict_of(held.id == pick, not pick))
            for ground, wanted in ((what.inside, True), (what.outside, False)):
                if ground and objective:
                    is_in = self._locations.ground(ground, side).holds_objective(objective, what.wholly and wanted)
                    verdicts.append(verdict_of(is_in == wanted))
            yield Candidate(objective.label if objective else held.id, every(verdicts), held.doubts)

    def _placed(self, unit: str, models: list[Miniature], what: Counted, side: str) -> Candidate:
        """Whether a unit is where a count wants it."""
        locations = self._locations

        def verdicts() -> Iterator[Verdict]:
            if what.near_centre is not None:
                yield locations.near_centre(models, what.near_centre)
            if what.clear_of_centre is not None:
                yield opposite(locations.near_centre(models, what.clear_of_centre))
            if what.near_edge is not None:
                yield locations.near_edge(models, what.near_edge)
            if what.inside:
                yield locations.ground(what.inside, side).holds(models, what.wholly)
            if what.outside:
                yield opposite(locations.ground(what.outside, side).holds(models, wholly=False))

        parts = []
        for verdict in verdicts():
            parts.append(self._measured(verdict))
            if verdict == "no":
                break
        return _all_of(self.scene.unit_name(unit), parts)

    def _quarters(self, units: dict[str, list[Miniature]], placed: dict[str, Candidate]) -> Iterator[Candidate]:
        for name, quarter in self._locations.quarters.items():
            there = []
            for unit, each in placed.items():
                if (
                    each.verdict != "no"
                    and (held := self._measured(quarter.holds(units[unit], wholly=True))).verdict != "no"
                ):
                    there.append(_all_of("", [each, held]))
                    if there[-1].verdict == "yes":
                        break
            yield _any_of(name, there)

    def _flanks(self, what: Counted, side: str, units: dict[str, list[Miniature]]) -> Iterator[Candidate]:
        """Pairs of opposite edges with a unit near each, where one of the two is also as the other keys ask."""
        inches, elsewhere = what.near_edge or 0, what.but(near_edge=None)
        near = [
            {
                unit: found
                for unit, models in units.items()
                if (found := self._measured(self._locations.near_edge(models, inches, [edge]))).verdict != "no"
            }
            for edge in EDGES
        ]
        placed = {unit: self._placed(unit, units[unit], elsewhere, side) for edge in near for unit in edge}
        names = say("left and right", "gauche et droite"), say("top and bottom", "haut et bas")
        for name, first, second in zip(names, near[:2], near[2:], strict=True):
            pairs = (
                _all_of("", [first[one], second[other], _any_of("", [placed[one], placed[other]])])
                for one, other in itertools.product(first, second)
                if one != other
            )
            yield _any_of(name, list(pairs))

    def _measured(self, verdict: Verdict) -> Candidate:
        return Candidate("", verdict, self.scene.take_doubts(verdict == TOO_CLOSE))


_UNKNOWN = Candidate("", "too_close")


def _combined(how: Callable[[Iterable[Verdict]], Verdict], name: Text | str, parts: Sequence[Candidate]) -> Candidate:
    verdict = how(part.verdict for part in parts)
    return Candidate(name, verdict, doubts_of(parts) if verdict == TOO_CLOSE else ())


_all_of, _any_of = partial(_combined, every), partial(_combined, some)


def _fits(models: Sequence[Miniature], what: Counted) -> bool:
    """A unit has the keywords of all its models. To a card, being battle-shocked is one more."""
    if not (what.keywords or what.without):
        return True
    words = {word for model in models for word in (*model.keywords, *["battle-shocked"] * model.battle_shocked)}
    return words.issuperset(what.keywords) and words.isdisjoint(what.without)
