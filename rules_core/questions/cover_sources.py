"""Which pieces give a model cover from a shooter, by the rule set's cover rules."""

from functools import cache
from typing import NamedTuple

import shapely

from rules_core.answer import Verdict, at_least, every, opposite, some, verdict_of
from rules_core.geometry import gap_to
from rules_core.regions import in_terrain, is_near
from rules_core.rulebook.terrain import CoverRule, Situation
from rules_core.scene import Scene
from rules_core.sight import Visibility, look
from rules_core.state import Miniature
from rules_core.terrain import Terrain
from rules_core.text import say


class Grant(NamedTuple):
    """Cover that a piece gives under one rule, or may give."""

    piece: Terrain
    rule: CoverRule
    verdict: Verdict


class CoverSources:
    """One unit shooting at another. Models are named by their ids, and each look is taken once."""

    def __init__(self, scene: Scene, shooters: list[Miniature], target_unit: str) -> None:
        self.scene, self.rules = scene, scene.rules.terrain.cover
        self.unit = scene.together(target_unit)
        self.attackers = scene.together(shooters[0].unit_id) or shooters
        self.models = {model.id: model for model in (*self.unit, *self.attackers, *shooters)}
        self.view, self._own, self._is = cache(self._view), cache(self._own_grants), cache(self._situated)
        self._unit_has_cover = cache(self._all_covered)
        # Only what lies among the two units can matter.
        bases = [scene.base(model).grown(2 * model.sigma + 0.05, quarter_steps=4) for model in self.models.values()]
        self._pieces = {p.id: p for p in scene.terrain_touching(shapely.GeometryCollection(bases).convex_hull)}
        self._rules = [(piece, rule) for piece in self._pieces.values() for rule in self._rules_for(piece)]

    def grants(self, shooter: Miniature, target: Miniature) -> list[Grant]:
        allowed = [self._unit_has_cover(shooter.id)] if self.rules.every_model else []
        if self.rules.none_within is not None:
            allowed.append(opposite(self.scene.within(shooter, target, self.rules.none_within)))
        own = [] if "no" in allowed else self._own(shooter.id, target.id)
        return [grant._replace(verdict=every([grant.verdict, *allowed])) for grant in own]

    def save_of(self, piece: Terrain) -> int | None:
        return piece.save or self.rules.saves.get(piece.kind)

    def _view(self, shooter: str, model: str) -> Visibility:
        return look(self.scene, self.models[shooter], self.models[model])

    def _all_covered(self, shooter: str) -> Verdict:
        return every(some(grant.verdict for grant in self._own(shooter, model.id)) for model in self.unit)

    def _rules_for(self, piece: Terrain) -> list[CoverRule]:
        fitting = [
            rule
            for rule in self.rules.rules.values()
            if (not rule.trait or piece.has(rule.trait)) and not (rule.without_trait and piece.has(rule.without_trait))
        ]
        return [rule for rule in fitting if piece.kind in rule.kinds] or [rule for rule in fitting if not rule.kinds]

    def _own_grants(self, shooter: str, target: str) -> list[Grant]:
        found = (Grant(piece, rule, self._covered(piece, rule, shooter, target)) for piece, rule in self._rules)
        return [grant for grant in found if grant.verdict != "no"]

    def _covered(self, piece: Terrain, rule: CoverRule, shooter: str, target: str) -> Verdict:
        aimed_at = self.models[target]
        if (rule.only and not aimed_at.has_any(rule.only)) or aimed_at.has_any(rule.never):
            return "no"
        share = self.rules.unit_share if rule.unit_share is None else rule.unit_share
        shooters = [attacker.id for attacker in self.attackers] if rule.any_attacker else [shooter]
        verdicts = []
        for situation in rule.when:
            judged = [aimed_at] if share is None or situation == "crossed" else self.unit
            # Where a model stands is the same for every shooter.
            lookers = [""] if situation in ("inside", "wholly-inside") else shooters
            found = [some(self._is(situation, piece.id, looker, m.id) for looker in lookers) for m in judged]
            found = [
                v if v == "no" else every([v, self._is_near(piece, m, rule.within)])
                for v, m in zip(found, judged, strict=True)
            ]
            verdicts.append(at_least(max(1, (share or 0) * len(judged)), found))
        return some(verdicts)

    def _situated(self, situation: Situation, piece_id: str, shooter_id: str, model_id: str) -> Verdict:
        piece, model = self._pieces[piece_id], self.models[model_id]
        if situation in ("inside", "wholly-inside"):
            return in_terrain(self.scene, model, piece, self.rules.inside if situation == "inside" else "wholly")
        shooter, footprint = self.models[shooter_id], self.scene.footprint(piece)
        if situation == "partly-hidden":
            return self._is_partly_hidden(piece, shooter, model)
        on_it = situation == "behind" and any(shapely.intersects_xy(footprint, m.x, m.y) for m in (shooter, model))
        crossed = footprint.intersects(shapely.LineString([shooter.xy, model.xy]))
        return verdict_of(crossed and not on_it)

    def _is_partly_hidden(self, piece: Terrain, shooter: Miniature, model: Miniature) -> Verdict:
        view = self.view(shooter.id, model.id)
        if piece.id in view.hidden_by or piece.id not in view.perhaps_hidden_by:
            return verdict_of(piece.id in view.hidden_by)
        question = say(
            "Does {t} hide part of {m} from {s}?",
            "{t} cache-t-il en partie {m} à {s} ?",
            t=piece,
            m=model,
            s=shooter,
        )
        return self.scene.judge(
            "too_close", f"partly-hidden|{piece.id}|{shooter.id}|{model.id}", (shooter, model), question
        )

    def _is_near(self, piece: Terrain, model: Miniature, limit: float | None) -> Verdict:
        if limit is None:
            return "yes"
        gap = gap_to(self.scene.footprint(piece), self.scene.base(model))
        return is_near(self.scene, model, gap, limit, piece.id, piece.label)
