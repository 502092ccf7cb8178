"""Whether a model may hide, or stay hidden."""

from collections.abc import Iterator

from rules_core.answer import Ruled, Verdict, opposite, verdict_of
from rules_core.geometry import line
from rules_core.obscuring import concealed
from rules_core.rulebook.rule_set import HidingRule, RuleSet
from rules_core.scene import Scene, margin_of
from rules_core.sight import look
from rules_core.state import Miniature, TableState
from rules_core.text import Text, length, listed, measured, percent, say, titled, verdict_word

# With measured positions and a cylinder for a model, a share this near the limit is for the players to look at.
SHARE_MARGIN = 0.1


class Hiding(Ruled):
    """`enemy` is one that finds the model, or might."""

    enemy: str | None = None


def hide(state: TableState, rules: RuleSet, model: str) -> Hiding:
    """Whether a model, with all of its Squad, is far enough and hidden enough from every enemy.

    Where terrain conceals instead, whether it is hidden from afar.
    """
    scene = Scene(state, rules)
    hider, rule = scene.model(model), rules.hiding
    if rule is None and (concealment := rules.terrain.sight.concealment):
        return _hidden_from_afar(scene, hider, concealment.beyond)
    if rule is None:
        raise rules.lacks(say("rule for hiding", "règle pour se cacher"))
    area = scene.base(hider).drawn("area", rule.clear_within)
    doubtful = None
    for verdict, member, enemy, why in _threats(scene, rule, scene.standing(hider.unit_id)):
        found = Hiding(
            verdict=verdict,
            enemy=enemy.id,
            reason=titled(verdict_word(verdict), why) + ".",
            shapes=(*area, line("sight", (enemy.xy, member.xy))),
        )
        if verdict == "no":
            return found
        doubtful = doubtful or found
    if doubtful:
        return doubtful.but(doubts=scene.take_doubts())
    reason = say(
        "Yes: by our estimate {m} is at least {share} hidden from every enemy, and none is within {r}.",
        "Oui : à l'estime, {m} est masqué à {share} au moins pour tout ennemi, et aucun n'est à {r} ou moins.",
        m=hider,
        share=percent(rule.share),
        r=length(rule.clear_within),
    )
    return Hiding(verdict="yes", reason=reason, shapes=area)


def _hidden_from_afar(scene: Scene, hider: Miniature, beyond: float) -> Hiding:
    verdict = concealed(scene, hider)
    doubts = scene.take_doubts(verdict == "too_close")
    if verdict == "no":
        return Hiding(verdict="no", reason=say("No: {m} is not hidden.", "Non : {m} n'est pas caché.", m=hider))
    finders = [enemy for enemy in scene.enemies_near(hider, beyond) if scene.within(hider, enemy, beyond) != "no"]
    reason = say(
        "{verdict}: in this terrain {m} is seen only from within {r}. Near enough: {who}.",
        "{verdict} : dans ce décor, {m} n'est vu qu'à {r} ou moins. Assez près : {who}.",
        verdict=verdict_word(verdict),
        m=hider,
        r=length(beyond),
        who=listed(finders),
    )
    shapes = scene.base(hider).drawn("area", beyond)
    return Hiding(
        verdict=verdict, enemy=finders[0].id if finders else None, reason=reason, shapes=shapes, doubts=doubts
    )


def _threats(
    scene: Scene, rule: HidingRule, squad: list[Miniature]
) -> Iterator[tuple[Verdict, Miniature, Miniature, Text]]:
    """Each enemy that does or may find a member: the near ones first, since they are quicker to tell."""
    pairs = [(member, enemy) for member in squad for enemy in scene.enemies_of(member)]
    for member, enemy in pairs:
        if (verdict := opposite(scene.within(member, enemy, rule.clear_within))) != "yes":
            gap = measured(scene.inches(member, enemy), margin_of(member, enemy), against=rule.clear_within)
            why = say(
                "{e} is {gap} from {m}, and must be beyond {r}",
                "{e} est à {gap} de {m}, et doit être à plus de {r}",
                e=enemy,
                m=member,
                gap=gap,
                r=length(rule.clear_within),
            )
            yield verdict, member, enemy, why
    for member, enemy in pairs:
        verdict, why = _concealed(scene, rule, member, enemy)
        if verdict != "yes":
            yield verdict, member, enemy, why


def _concealed(scene: Scene, rule: HidingRule, member: Miniature, enemy: Miniature) -> tuple[Verdict, Text]:
    view = look(scene, enemy, member, past_models=True)
    margin = SHARE_MARGIN if margin_of(member, enemy) else 0
    names = {"m": member, "e": enemy, "needed": percent(rule.share)}
    verdict = verdict_of(view.hidden_share - margin >= rule.share, view.most_hidden_share + margin >= rule.share)
    question = say(
        "Is {m} at least {needed} hidden from {e}?", "{m} est-il masqué à {needed} au moins pour {e} ?", **names
    )
    verdict = scene.judge(verdict, f"hidden|{member.id}|{enemy.id}", (member, enemy), question)
    if view.most_hidden_share > view.hidden_share and verdict == "too_close":
        return verdict, say(
            "{m} stands among terrain, so look from {e}", "{m} est au milieu du décor : regardez depuis {e}", **names
        )
    return verdict, say(
        "{m} is about {share} hidden from {e}, and needs {needed}",
        "{m} est masqué à {share} environ pour {e}, et il faut {needed}",
        share=percent(view.hidden_share),
        **names,
    )
