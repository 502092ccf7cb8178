"""A table's calls for a judge, and how a ruling enters the game. The broker has no way in here."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence

from pydantic import BaseModel, Field

from rules_core import Text
from rules_core.answer import Doubt, distinct
from rules_core.game import Action, Game
from rules_core.game.actions import Note, Rule
from rules_core.game.editing import REFINEMENT_IN
from rules_core.text import joined, say
from service.errors import ConflictError, NotFoundError, ServiceError
from service.hall.topics import MOST_CALLS, CallNotice
from service.live.measuring import Question
from service.live.runtime import Runtime
from service.storage.settings import read_settings, write_settings

MOST_DOUBTS = 4
_LONGEST_MEASUREMENT = 400


class JudgeCall(CallNotice):
    game: str
    event: int = Field(description="The moment in dispute.")
    questions: tuple[Question, ...]
    doubts: tuple[Doubt, ...] = Field(description="What was too close to call then.")
    ruling: tuple[Text, ...] = Field(default=(), description="Empty while the call waits.")


class _StoredCalls(BaseModel):
    calls: tuple[JudgeCall, ...] = ()


class JudgeCalls:
    """Any thread may use it."""

    def __init__(self, runtime: Runtime, on_change: Callable[[], None]) -> None:
        self._runtime, self._on_change, self._lock = runtime, on_change, threading.Lock()
        what = say("this table's calls", "les appels de cette table")
        self._calls = read_settings(runtime.library, "hall-calls", _StoredCalls, what).calls

    def current(self) -> list[JudgeCall]:
        """Oldest first. One that has been ruled on stays until the players have read it."""
        return [call for call in self._calls if call.game == self._runtime.session.game_id]

    def add(self, questions: Sequence[Question], event: int | None, note: str) -> JudgeCall:
        session = self._runtime.session
        with session.lock:
            game_id, game = session.game_id, session.game
        game = game if event is None else session.rewound(event)
        asked = [] if event is None and self._runtime.vision.paused else questions
        answered = [(each, found) for each in asked if (found := self._runtime.answers.get(game, each).answer)]
        doubts = [doubt for _, answer in answered for doubt in answer.doubts] if answered else _waiting_doubts(game)
        call = JudgeCall(
            id=secrets.token_hex(4),
            at=time.time(),
            note=note,
            measurement=_clipped(answered[0][1].reason) if answered else None,
            game=game_id,
            event=len(game.events),
            questions=tuple(question for question, _ in answered),
            doubts=distinct(doubts)[:MOST_DOUBTS],
        )
        with self._lock:
            waiting = [each for each in self.current() if not each.ruling]
            if len(waiting) >= MOST_CALLS:
                raise ConflictError("a judge has been called already", "un arbitre a déjà été appelé")
            self._store([*waiting, call])
        return call

    def remove(self, call_id: str) -> None:
        with self._lock:
            self._store([call for call in self.current() if call.id != call_id])

    def rule(self, call_id: str, judge: str, choices: Mapping[str, str], words: str) -> None:
        with self._lock:
            call = next((call for call in self.current() if call.id == call_id and not call.ruling), None)
            if call is None:
                raise NotFoundError("that call has been settled or withdrawn", "cet appel a déjà été tranché ou annulé")
            session, then = self._runtime.session, self._runtime.session.rewound(call.event)
            decisions = list(_decisions(call, judge, choices, words))

            def actions(now: Game) -> list[Action]:
                session.refuse_unless_open(call.game)
                return [
                    rule.but(note=text) if rule and _still_stands(rule, then, now) else Note(text=text)
                    for text, rule in decisions
                ]

            session.change(actions)
            ruled = call.model_copy(update={"ruling": tuple(text for text, _ in decisions)})
            self._store([ruled if each is call else each for each in self.current()])

    def _store(self, calls: list[JudgeCall]) -> None:
        write_settings(self._runtime.library, "hall-calls", _StoredCalls(calls=tuple(calls)))
        self._calls = tuple(calls)
        self._on_change()


def _waiting_doubts(game: Game) -> list[Doubt]:
    return [
        Doubt(key=prompt.subject, models=prompt.models, question=prompt.text, choices=prompt.choices)
        for prompt in game.prompts
        if prompt.kind == "ruling"
    ]


def _clipped(text: Text) -> Text:
    en, fr = (
        each if len(each) <= _LONGEST_MEASUREMENT else each[:_LONGEST_MEASUREMENT] + "…" for each in (text.en, text.fr)
    )
    return Text(en=en, fr=fr, cm=text.cm and _clipped(text.cm))


def _decisions(
    call: JudgeCall, judge: str, choices: Mapping[str, str], words: str
) -> Iterator[tuple[Text, Rule | None]]:
    """Each line for the record, with what it settles in the game."""
    offered = {(doubt.key, choice.id): (doubt, choice) for doubt in call.doubts for choice in doubt.choices}
    if not (choices or words) or not offered.keys() >= set(choices.items()):
        raise ServiceError(
            "choose one of the call's answers, or write the ruling",
            "choisissez une des réponses proposées, ou écrivez la décision",
        )
    signed = say("Judge {judge} rules:", "L’arbitre {judge} tranche :", judge=judge)
    for doubt, choice in map(offered.__getitem__, choices.items()):
        line = joined([signed, doubt.question, joined([choice.label, "."], "")])
        yield line, Rule(key=doubt.key, choice=choice.id, models=doubt.models)
    if words:
        about = [] if choices else [each for each in (call.note, call.measurement) if each]
        dispute = [say("(The call: {about})", "(L’appel : {about})", about=joined(about, " · "))] if about else []
        yield joined([signed, words, *dispute]), None


def _still_stands(rule: Rule, then: Game, now: Game) -> bool:
    """A ruling is about where the models stood. If they have moved on, it is recorded and settles nothing."""
    before, after = (
        {t.id: t.xyz for t in table.models + table.objectives if t.id in rule.models}
        for table in (then.table, now.table)
    )
    unmoved = all(name in after and math.dist(place, after[name]) <= REFINEMENT_IN for name, place in before.items())
    return unmoved or any(doubt.key == rule.key for doubt in _waiting_doubts(now))
