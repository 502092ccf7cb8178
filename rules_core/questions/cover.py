"""Whether a target can be seen and shot at, and what cover it has."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rules_core.answer import EPSILON_IN, Ruled, Verdict, every, opposite, some, verdict_of
from rules_core.errors import RulesError
from rules_core.geometry import drawn, line
from rules_core.landmarks import shooters_called
from rules_core.questions.cover_sources import CoverSources, Grant
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene, is_down
from rules_core.state import Miniature, TableState, ids_of
from rules_core.terrain import Terrain
from rules_core.text import Text, joined, listed, percent, say
from rules_core.walls import STOREY_IN

NO_SAVE = 7


class Cover(Ruled):
    """`verdict` is on cover, of which `cover` and `save` are the sure part. An `estimate` yields to true sight.

    `may_target` is `valid_target` with its doubts. Between units, these keys are those of the best shot, and
    `shooters` have a valid target, `seen` are valid targets, and `covered` are those with cover from all who see them.
    """

    visible: bool
    cover: bool
    save: int | None
    gone_to_ground_save: int | None
    terrain: tuple[str, ...]
    hidden_share: float
    plunging_fire: bool
    estimate: bool
    valid_target: bool
    may_target: Verdict
    shooters: tuple[str, ...]
    seen: tuple[str, ...]
    covered: tuple[str, ...]


@dataclass
class LineOfFire:
    sources: CoverSources
    shooter: Miniature
    target: Miniature

    def __post_init__(self) -> None:
        self.scene, self.rules = self.sources.scene, self.sources.scene.rules
        self.view = self.sources.view(self.shooter.id, self.target.id)
        self.grants = self.sources.grants(self.shooter, self.target)
        self.sure = [grant for grant in self.grants if grant.verdict == "yes"]
        self.pieces: list[Terrain] = list({grant.piece.id: grant.piece for grant in self.sure}.values())
        self.hiding = "hidden" in self.target.markers
        self.lies_low = is_down(self.target) and self.rules.downed.open_save is not None
        self.save = min(self._save(grant) for grant in (None, *self.sure))
        self.covered = bool(self.sure) or self.lies_low

    def _save(self, grant: Grant | None) -> int:
        """From one piece, or in the open."""
        save, downed = (self.sources.save_of(grant.piece) if grant else None), self.rules.downed
        if not is_down(self.target):
            return save or NO_SAVE
        return max(2, save - downed.cover_bonus) if save else downed.open_save or NO_SAVE

    @cached_property
    def verdict(self) -> Verdict:
        doubtful = [grant for grant in self.grants if grant.verdict == "too_close"]
        if any(not self.covered or self._save(grant) < self.save for grant in doubtful):
            return "too_close"
        return verdict_of(self.covered)

    @cached_property
    def concealed(self) -> Verdict:
        """Whether its order and its cover keep it from being picked."""
        orders = self.rules.orders
        if orders is None or orders.concealed not in self.target.markers:
            return "no"
        from_above = self.shooter.z - self.target.z >= (orders.vantage or math.inf) - EPSILON_IN
        return some(grant.verdict for grant in self.grants if not (from_above and grant.piece.kind in orders.light))

    @cached_property
    def may_target(self) -> Verdict:
        seen = "too_close" if self.view.too_close else verdict_of(self.view.visible)
        return "no" if self.hiding else every([seen, opposite(self.concealed)])

    @property
    def valid(self) -> bool:
        return self.view.visible and self.may_target != "no"

    @property
    def rank(self) -> tuple[bool, bool, bool, int, float, float]:
        """The shooter's best shot is the least."""
        apart = math.dist(self.shooter.xy, self.target.xy)
        return not self.valid, self.may_target != "yes", self.covered, -self.save, self.view.hidden_share, apart

    @property
    def gone_to_ground_save(self) -> int | None:
        if not (bonus := self.rules.terrain.cover.go_to_ground):
            return None
        saves = [self._save(g) - (g.rule.go_to_ground or bonus) for g in self.sure if self.sources.save_of(g.piece)]
        return max(2, min([self._save(None) - bonus, *saves]))

    @cached_property
    def plunging(self) -> bool:
        sight, unit = self.rules.terrain.sight, self.sources.unit
        above, rule = sight.plunging_above, sight.plunging
        if above is None or any(model.has_any(rule.never) for model in (self.shooter, *unit)):
            return False
        grounded = [model.z < STOREY_IN / 2 for model in unit]
        if not {"none": True, "any": any(grounded), "all": all(grounded)}[rule.targets_on_ground]:
            return False
        reaches = [reach for keyword, reach in rule.tall_within.items() if keyword in self.shooter.keywords]
        towers = any(self.scene.within(self.shooter, model, reach) == "yes" for reach in reaches for model in unit)
        return towers or self.shooter.z > above + (-EPSILON_IN if rule.inclusive else EPSILON_IN)


def cover(state: TableState, rules: RuleSet, shooter: str, target: str) -> Cover:
    """Whether a shooter sees a target and may pick it, and the target's cover. Either may be a model or a unit."""
    scene = Scene(state, rules)
    targets = scene.present(target)
    shooters = shooters_called(scene, shooter, targets[0].xy)
    if set(ids_of(shooters)) & set(ids_of(targets)):
        raise RulesError(
            "model {model!r} can't be its own target",
            "la figurine « {model} » ne peut pas se prendre pour cible",
            model=shooter,
        )
    sources = CoverSources(scene, shooters, targets[0].unit_id)
    shots = [LineOfFire(sources, one, other) for one in shooters for other in targets]
    best, valid = min(shots, key=lambda shot: shot.rank), [shot for shot in shots if shot.valid]
    seen, exposed = {shot.target.id for shot in valid}, {shot.target.id for shot in valid if not shot.covered}
    able = {shot.shooter.id for shot in valid}
    answer = Cover(
        verdict=best.verdict,
        visible=best.view.visible,
        cover=best.covered,
        save=best.save if best.save < NO_SAVE else None,
        gone_to_ground_save=best.gone_to_ground_save,
        terrain=ids_of(best.pieces),
        hidden_share=best.view.hidden_share,
        plunging_fire=best.plunging,
        estimate=best.view.estimate,
        valid_target=best.valid,
        may_target=best.may_target,
        shooters=tuple(model.id for model in shooters if model.id in able and model.id in scene.models),
        seen=tuple(model.id for model in targets if model.id in seen),
        covered=tuple(model.id for model in targets if model.id in seen - exposed),
        reason=joined([_sight_text(best), *_cover_texts(best), *_remarks(best)]),
        shapes=(
            *(line("sight", (s.shooter.xy, s.target.xy)) for s in _drawn_shots(best, valid)),
            *(shape for piece in best.pieces for shape in drawn("zone", scene.footprint(piece))),
        ),
        doubts=scene.take_doubts("too_close" in (best.verdict, best.may_target)),
    )
    if len(shots) == 1 or shooters[0].id not in scene.models:
        return answer
    tally = say(
        "{n} of {of} have a shot, at {seen} of {targets}, of whom {covered} in cover. The best:",
        "{n} sur {of} peuvent tirer, sur {seen} des {targets}, dont {covered} à couvert. Au mieux :",
        n=len(able),
        of=len(shooters),
        seen=len(seen),
        targets=len(targets),
        covered=len(answer.covered),
    )
    return answer.but(reason=joined([tally, answer.reason]))


def _drawn_shots(best: LineOfFire, valid: list[LineOfFire]) -> list[LineOfFire]:
    """The best of all, then the best of each other shooter."""
    each = {best.shooter.id: best}
    for shot in sorted(valid, key=lambda shot: shot.rank):
        each.setdefault(shot.shooter.id, shot)
    return list(each.values())


def _sight_text(shot: LineOfFire) -> Text:
    view, names = shot.view, {"a": shot.shooter, "b": shot.target}
    if view.too_close:
        return say("Too close to call whether {a} sees {b}.", "Trop juste pour dire si {a} voit {b}.", **names)
    if view.undetected:
        return say(
            "{b} is hidden, and {a} is too far to see it.", "{b} est caché, et {a} trop loin pour le voir.", **names
        )
    if not view.visible:
        return say("{a} can't see {b}.", "{a} ne voit pas {b}.", **names)
    if not view.hidden_share:
        return say("{a} sees {b}.", "{a} voit {b}.", **names)
    share = percent(view.hidden_share)
    return say("{a} sees {b}, about {share} hidden.", "{a} voit {b}, masqué à {share} environ.", share=share, **names)


def _cover_texts(shot: LineOfFire) -> Iterator[Text]:
    if shot.covered:
        sources = [*shot.pieces, say("lying down", "sa position à terre")] if shot.lies_low else shot.pieces
        worth = f" ({shot.save}+)" if shot.save < NO_SAVE else ""
        yield say("Cover from {t}{worth}.", "Couvert de {t}{worth}.", t=listed(sources), worth=worth)
        if shot.verdict == "too_close":
            yield say("More cover is too close to call.", "Un couvert de plus est trop juste pour trancher.")
    elif shot.verdict == "too_close":
        yield say("Cover is too close to call.", "Le couvert est trop juste pour trancher.")
    else:
        yield say("No cover.", "Aucun couvert.")


def _remarks(shot: LineOfFire) -> Iterator[Text]:
    if shot.hiding:
        yield say("It is hiding, and can't be shot at.", "Caché, il ne peut pas être visé.")
    if shot.concealed == "yes":
        yield say("Concealed, it is no valid target.", "Dissimulé, il n'est pas une cible éligible.")
    elif shot.concealed == "too_close":
        yield say("In cover it would be no valid target.", "À couvert, il ne serait pas une cible éligible.")
    if shot.plunging:
        gives = shot.rules.terrain.sight.plunging.gives
        yield say("Plunging fire: {gives}.", "Tir plongeant : {gives}.", gives=gives)
    if shot.view.estimate:
        yield say("Sight is an estimate: check it from the model.", "La vue est estimée : vérifiez depuis la figurine.")
