"""The simulated players at the screen. The battle waits between phases while they answer cards and tap End phase."""

import contextlib
import math
from collections import deque

from models.sim import Battle
from models.sim.script import Call
from rules_core import RulesError
from rules_core.game import Game
from service.demo.answering import OpenQuestions
from service.demo.setting_up import begun_game
from service.errors import ServiceError
from service.live.bridge import OfferReply
from service.live.runtime import Runtime

READING_S = 5.0  # a card stays this long, so that whoever is watching can answer it first
RESULT_S = 15.0
_TAP_S = 1.0
_SETTLING_S = 1.5
_PATIENCE_S = 40.0  # at one stop; a camera that is never satisfied must not hold the battle up for good
_PHASES = {"move": "movement", "shoot": "shooting", "charge": "charge", "fight": "fight", "end": None}


def _is_behind(game: Game, call: Call) -> bool:
    """False too when whoever is watching has tapped ahead."""
    phases = [*game.rules.turns.phases, None]
    reached = game.round, game.side or "", phases.index(game.phase)
    return reached < (call.round, call.side, phases.index(_PHASES[call.step]))


class Players:
    def __init__(self, runtime: Runtime, battle: Battle) -> None:
        self._runtime, self._battle = runtime, battle
        self._game_ids: list[str] = []
        self._calls: deque[Call] = deque()
        self._battle_s = self._now_s = self._stopped_s = self._next_tap_s = 0.0
        self._shown_s: dict[str, float] = {}  # when each open card came up
        self._over_s: float | None = None

    def start_game(self) -> None:
        session, library = self._runtime.session, self._runtime.library
        session.adopt(begun_game(self._battle), session.setup_pictures())
        self._calls, self._over_s, self._stopped_s = deque(self._battle.calls), None, self._now_s
        self._game_ids.append(session.game_id)
        if len(self._game_ids) > 2:  # the last one stays, for its report; a demo left running must not fill the disk
            with contextlib.suppress(ServiceError):
                library.game_path(self._game_ids.pop(0)).unlink()

    def play(self, now_s: float) -> float:
        """Do what is due by the camera's clock, and say what time it is in the battle."""
        passed_s, self._now_s = now_s - self._now_s, now_s
        session = self._runtime.session
        if self._game_ids[-1:] != [session.game_id]:  # not yet begun, or whoever is watching has opened another game
            return self._battle_s
        if session.game.stage == "over" or not self._calls:
            self._start_again_soon()
        elif self._battle_s < self._calls[0].t_s:
            self._battle_s, self._stopped_s = min(self._battle_s + passed_s, self._calls[0].t_s), now_s
            self._note_cards()
        elif now_s >= max(self._stopped_s + _SETTLING_S, self._next_tap_s):
            with contextlib.suppress(RulesError, ServiceError):  # whoever is watching got there first
                self._between_phases(self._calls[0])
        return self._battle_s

    def _start_again_soon(self) -> None:
        self._over_s = self._now_s if self._over_s is None else self._over_s
        if self._now_s - self._over_s < RESULT_S:
            return
        if self._battle_s:  # the camera must show the armies deployed before the new game looks
            self._battle_s = 0.0
        else:
            self.start_game()

    def _note_cards(self) -> float:
        """How long the newest card has been up."""
        update, game = self._runtime.vision.update, self._runtime.session.game
        cards = [prompt.id for prompt in game.prompts if prompt.blocking or prompt.kind == "too-far"]
        cards += [offer.id for offer in update.offers] if update else []
        self._shown_s = {card: self._shown_s.get(card, self._now_s) for card in cards}
        return self._now_s - max(self._shown_s.values(), default=-math.inf)

    def _between_phases(self, call: Call) -> None:
        session, vision = self._runtime.session, self._runtime.vision
        game, update, newest_s = session.game, vision.update, self._note_cards()
        patient = self._now_s - self._stopped_s < _PATIENCE_S
        if patient and (update is None or update.busy or newest_s < READING_S):
            return
        self._next_tap_s = self._now_s + _TAP_S
        if patient and update and (answer := OpenQuestions(game, update, call.models).next_answer()):
            if isinstance(answer, OfferReply):
                vision.answer(answer)
            else:
                session.act(answer)
        elif waiting := next((prompt for prompt in game.prompts if prompt.blocking), None):
            confirm = {"type": "answer", "choice": waiting.choices[0].id} if waiting.kind == "result" else {}
            session.act({"type": "dismiss", "prompt": waiting.id} | confirm)
        elif _is_behind(game, call):
            session.act({"type": "next", "step": game.step})
        else:
            self._calls.popleft()
