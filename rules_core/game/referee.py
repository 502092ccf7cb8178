"""The working copy of a game while one action is being carried out."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rules_core.answer import Choice, Doubt
from rules_core.cards.counting import CardCounter
from rules_core.errors import RulesError
from rules_core.game.game import Award, Dice, Game, PointsKind, Prompt, PromptKind
from rules_core.rulebook.rule_set import RuleSet
from rules_core.scene import Scene
from rules_core.state import Miniature, TableState, ids_of
from rules_core.text import Text, say, titled

D6 = Dice(count=1, sides=6)
# On an agenda item, this means that the players declined to rule, so only what is sure counts.
UNRULED = "!"

POINT_NAMES = {
    "victory": say("victory", "victoire"),
    "command": say("command", "commandement"),
    "campaign": say("campaign", "campagne"),
}


def choice(name: str, en: str, fr: str) -> Choice:
    return Choice(id=name, label=Text(en=en, fr=fr))


PASSED, FAILED = choice("passed", "Passed", "Réussi"), choice("failed", "Failed", "Raté")


class Referee:
    def __init__(self, game: Game, at: float) -> None:
        self.game, self.at = game, at
        self.news: list[Text] = []
        self.doing = ""  # the agenda item in hand
        self._made = 0
        self._scene = Scene(game.table, game.rules)
        self._counter: tuple[object, CardCounter] | None = None

    @property
    def table(self) -> TableState:
        return self.game.table

    @property
    def rules(self) -> RuleSet:
        return self.game.rules

    @property
    def scene(self) -> Scene:
        if self._scene.state is not self.table or self._scene.rules is not self.rules:
            self._scene = Scene(self.table, self.rules)
        return self._scene

    def counter(self, as_the_turn_began: bool = False) -> CardCounter:
        """Of the table that is being judged. It is kept, since one tap may score a dozen cards on it."""
        game = self.game
        basis = game.table, game.held or {}, game.turn, as_the_turn_began
        if self._counter is None or self._counter[0] != basis:
            table = game.judged_table.as_the_turn_began() if as_the_turn_began else game.judged_table
            self._counter = basis, CardCounter(Scene(table, game.rules))
        return self._counter[1]

    def set(self, **changes: Any) -> None:
        self.game = self.game.but(**changes)

    def set_table(self, **changes: Any) -> None:
        self.set(table=self.table.but(**changes))

    def put(self, *models: Miniature) -> None:
        """Put in changed copies of some models."""
        changed = {model.id: model for model in models}
        self.set_table(models=tuple(changed.get(model.id, model) for model in self.table.models))

    def mark(self, models: Iterable[Miniature], marker: str, on: bool) -> None:
        current = (self.scene.models[model.id] for model in models)
        self.put(
            *(
                model.but(markers=(*model.markers, marker) if on else tuple(m for m in model.markers if m != marker))
                for model in current
                if (marker in model.markers) != on
            )
        )

    def tell_of_marker(self, who: Text | str, marker: str, on: bool) -> None:
        off = "" if on else say(", no longer", ", c'est fini")
        self.news.append(titled(who, self.rules.markers.get(marker, marker)) + off + ".")

    def set_objective(self, name: str, **changes: Any) -> None:
        self.set_table(objectives=tuple(o.but(**changes) if o.id == name else o for o in self.table.objectives))

    def place_objective(self, name: str, carrier: Miniature) -> None:
        self.set_objective(name, x=carrier.x, y=carrier.y, z=carrier.z)

    def tell(self, en: str, fr: str, **values: object) -> None:
        self.news.append(say(en, fr, **values))

    def _fresh_id(self) -> str:
        """From the event's number, so that no id is ever used twice, even after an undo."""
        self._made += 1
        return f"{len(self.game.events) + 1}.{self._made}"

    def ask(self, kind: PromptKind, text: Text, about: Sequence[Miniature] = (), **details: Any) -> None:
        """A prompt `about` some models is put to their side. `details` are its other fields."""
        if about:
            details |= {"side": about[0].side, "models": ids_of(about)}
        prompt = Prompt(id=self._fresh_id(), kind=kind, text=text, **details)
        self.set(prompts=(*self.game.prompts, prompt))
        if prompt.raised_by:
            self.hold_table()

    def open_prompts(self, kind: PromptKind) -> list[Prompt]:
        return [prompt for prompt in self.game.prompts if prompt.kind == kind]

    @property
    def blocking_prompt(self) -> Prompt | None:
        return next((prompt for prompt in self.game.prompts if prompt.blocking), None)

    def hold_table(self) -> None:
        """What is judged from here on is judged on the table as it is now, although the players may move on."""
        self.set(held=self.game.held or {})

    def notice(self, text: Text, about: Sequence[Miniature] = (), **details: Any) -> None:
        self.ask("notice", text, about, choices=(choice("ok", "OK", "OK"),), blocking=False, **details)

    def withdraw(self, unwanted: Callable[[Prompt], bool]) -> None:
        self.set(prompts=tuple(prompt for prompt in self.game.prompts if not unwanted(prompt)))

    def refuse_unless_at(self, step: int | None) -> None:
        if step not in (None, self.game.step):
            raise RulesError("the game has already moved on", "la partie a déjà avancé")

    def refuse_while_blocked(self) -> None:
        if prompt := self.blocking_prompt:
            raise RulesError(
                "answer or dismiss this first: {prompt}",
                "répondez d'abord à ceci, ou écartez-le : {prompt}",
                prompt=prompt.text,
            )

    def then(self, *items: str) -> None:
        """Do these next, before the rest of the agenda."""
        self.set(agenda=(*items, *self.game.agenda))

    def needs_ruling(self, doubts: tuple[Doubt, ...]) -> bool:
        """Ask about the first doubt, whose answer may make the others moot, and come back to the item in hand."""
        if not doubts or self.doing.startswith(UNRULED):
            return False
        doubt = doubts[0]
        text = say("Too close to call. {q}", "Trop juste pour trancher. {q}", q=doubt.question)
        self.ask("ruling", text, models=doubt.models, choices=doubt.choices, subject=doubt.key, raised_by=self.doing)
        return True

    def award(self, side: str, kind: PointsKind, amount: float, reason: Text, **origin: str) -> None:
        if not amount:
            return
        award = Award(
            id=self._fresh_id(), round=self.game.round, side=side, kind=kind, amount=amount, reason=reason, **origin
        )
        self.set(awards=(*self.game.awards, award))
        self.tell(
            "{s}: {sign}{n} {kind} ({why}).",
            "{s} : {sign}{n} en {kind} ({why}).",
            s=self.table.side_name(side),
            sign="+" if amount > 0 else "",
            n=amount,
            kind=POINT_NAMES[kind],
            why=reason,
        )
