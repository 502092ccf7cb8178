"""The one writer of the game: play, commit, and only then tell anybody."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from rules_core import RulesError, TableState, load_rules, parse_state
from rules_core.game import Action, Event, Game, play, replay, start_game
from rules_core.text import Text, length, say
from service.errors import ConflictError, NotFoundError, ServiceError, StorageError, UnwritableError
from service.messages import text_of
from service.setup.layout import SIDES, resized
from service.setup.resizing import Recalibration
from service.storage.games import CalibratedPicture, GameFile
from service.storage.library import Library
from service.storage.timekeeping import NOTED_EVERY_S, resumed, stopped

FIRST_RULES = "40k-10e"
FIRST_TABLE = {"table": {"width": 60, "depth": 44}, "sides": SIDES}
SAME_SIZE_IN = 0.01
# After this many conflicts a change is played under the lock, so that it cannot be put off for ever.
UNLOCKED_TRIES = 3
# Half of what an import takes. Bulky changes end here, which leaves ordinary play room for the longest game.
BULKY_UNTIL_BYTES, BULKY_BYTES = 16_000_000, 250_000
_OFF_CAMERA, _LAST_OPEN_AT, _IMPORTED_AT = "off_camera", "last_open_at", "imported_at"

Actions = Iterable[Action | Mapping[str, Any]]
# Wraps the writing of a new game, and gives the notes to write in the same transaction.
Committing = Callable[[Game], AbstractContextManager[Mapping[str, Any]]]

_log = logging.getLogger(__name__)


class GameSession:
    """Any thread may read `game`, which is immutable. `lock` guards the game's file and the tracker too.

    Every tap needs that lock, so nothing slow may be done under it.
    """

    game: Game
    game_id: str
    file: GameFile

    def __init__(self, library: Library, on_change: Callable[[], None]) -> None:
        self.lock = threading.RLock()
        self._opening = threading.Lock()  # a file can be open only once, and replaying it is slow
        self.notice: Text | None = None
        self.game_id = ""
        self.off_camera = False  # the table under the camera may not be this game's, so the camera must not edit it
        self.committing: Committing = lambda _: nullcontext({})
        self.on_switch: Callable[[], None] = lambda: None  # called under the lock, when another game is opened
        self._rewound: Game | None = None
        self._noted_at = 0.0
        self._library, self._on_change = library, on_change
        notice = None
        if (last := library.get("settings", "game")) in library.game_ids():
            try:
                self.open(last, resuming=True)
                return
            except StorageError as error:
                notice = say(
                    "The last game could not be opened, so this is a new one. {error}",
                    "La dernière partie n'a pas pu être ouverte : celle-ci est nouvelle. {error}",
                    error=error,
                )
                _log.warning("%s", notice)
        self.adopt(start_game(load_rules(FIRST_RULES), parse_state(FIRST_TABLE), at=time.time()))
        self.notice = notice

    @property
    def table(self) -> TableState:
        return self.game.table

    def act(self, *actions: Action | Mapping[str, Any]) -> Game:
        """Play all of the actions or none. They are on the disk when this returns."""
        return self.change(lambda _: actions)

    def refuse_unless_open(self, game_id: str) -> None:
        """For a request that names the game that it is meant for."""
        if game_id and game_id != self.game_id:
            raise ConflictError("another game has been opened meanwhile", "une autre partie a été ouverte entre-temps")

    def change(self, plan: Callable[[Game], Actions], committing: Committing | None = None) -> Game:
        """Like `act`, for actions that depend on the game. Both callbacks run under the lock.

        Playing may measure routes, so it is done outside the lock, and again if the game has changed meanwhile.
        """
        conflicts = 0
        while True:
            with self.lock if conflicts >= UNLOCKED_TRIES else nullcontext():
                with self.lock:
                    game = before = self.game
                    actions = list(plan(before))
                for action in actions:
                    game = play(game, action, at=time.time())
                with self.lock:
                    if self.game is before:
                        self._commit(game, committing or self.committing)
                        return game
            conflicts += 1

    def rewound(self, event_number: int) -> Game:
        """The game as it was after that event."""
        return self._rewind(self.game.events, event_number)

    def moment(self, event_number: int) -> tuple[Game, CalibratedPicture | None]:
        """The game after that event, and its picture. Both are of one game, even as another is being opened."""
        with self.lock:
            events, picture = self.game.events, self.picture(event_number)
        return self._rewind(events, event_number), picture

    def picture(self, event_number: int) -> CalibratedPicture | None:
        with self.lock:
            return self.file.moment(event_number) if 1 <= event_number <= len(self.game.events) else None

    def setup_pictures(self) -> dict[str, CalibratedPicture]:
        with self.lock:
            return self.file.setup_pictures()

    def summary(self) -> dict[str, Any]:
        """What the list of games shows for this one."""
        with self.lock:
            game, imported_at = self.game, self.file.note(_IMPORTED_AT)
        return {
            "started_at": game.events[0].at,
            "imported_at": imported_at,
            "rules": game.rules.title.model_dump(),
            "players": [side.name for side in game.table.sides],
            "stage": game.stage,
            "round": game.round,
        }

    def keep_time(self) -> None:
        """Call it often. After a crash, a running clock is taken to have stopped at the last call."""
        if abs(time.time() - self._noted_at) >= NOTED_EVERY_S:
            with self.lock:
                self._note_time()

    def _note_time(self) -> None:
        self._noted_at = time.time()
        if self.game.clock.running:
            with suppress(StorageError):  # a full disk is reported when a player next acts
                self.file.save_note(_LAST_OPEN_AT, self._noted_at)

    def _rewind(self, events: tuple[Event, ...], event_number: int) -> Game:
        if not 1 <= event_number <= len(events):
            raise NotFoundError(
                "there is no event {number}: this game has {count}",
                "l'événement {number} n'existe pas : cette partie en compte {count}",
                number=event_number,
                count=len(events),
            )
        past = self._rewound
        if past is None or past.events[-1] is not events[event_number - 1]:
            past = self._rewound = replay(events[:event_number])
        return past

    def fit_table(
        self, table_in: tuple[float, float], by_camera: bool = True, recalibration: Recalibration | None = None
    ) -> None:
        """Set the table's size, and carry along all that is on it. The game's Undo passes over a calibration's."""
        with self.lock:
            old = self.table.table
            same_size = math.dist(table_in, (old.width, old.depth)) < SAME_SIZE_IN
            if same_size and not (recalibration and recalibration.moves_things):
                return
            if not same_size and self.game.stage != "setup":
                raise ConflictError(
                    "this game is on a table of {old}, not {new}: calibrate for that size, or start a new game",
                    "cette partie se joue sur {old} et non {new} : étalonnez pour cette taille, "
                    "ou commencez une nouvelle partie",
                    old=length(old.width, old.depth),
                    new=length(*table_in),
                )
            self.act(resized(self.game, table_in, recalibration) | {"camera": by_camera})
            self.file.save_note("tracker", None)  # its places are the old table's: it starts again from the game's

    def adopt(self, game: Game, setup_pictures: Mapping[str, CalibratedPicture] = {}, imported: bool = False) -> None:
        """Save a new or imported game in a file of its own, and make it the current one."""
        path = self._library.new_game_path()
        file = GameFile(path)
        try:
            file.append(_as_json(game.events), {_OFF_CAMERA: True, _IMPORTED_AT: time.time()} if imported else {})
            for name, picture in setup_pictures.items():
                file.save_setup_picture(name, picture)
            self._switch(path.stem, file, game)
        except BaseException:
            file.close()
            path.unlink()
            raise

    def open(self, game_id: str, resuming: bool = False) -> None:
        """Unless it is the game that was being played when Tapeless stopped, it opens off camera."""
        with self._opening:
            if game_id == self.game_id:
                return
            path = self._library.game_path(game_id)
            file = GameFile(path)
            try:
                game = _replayed(file.events(), str(path))
                last_open_at = file.note(_LAST_OPEN_AT)
                timed = resumed(game, last_open_at, time.time()) if resuming else stopped(game, last_open_at)
                fresh = _as_json(timed.events[len(game.events) :])
                try:
                    file.append(fresh, {} if resuming else {_OFF_CAMERA: True})
                except UnwritableError as error:  # it can still be read and exported, as it was stored
                    self._switch(game_id, file, game, off_camera=not resuming)
                    self.notice = text_of(error)
                    self._on_change()
                else:
                    self._switch(game_id, file, timed)
            except BaseException:
                file.close()
                raise

    def put_on_camera(self) -> None:
        with self.lock:
            self.file.save_note(_OFF_CAMERA, False)
            self.off_camera = False
        self._on_change()

    def close(self) -> None:
        """Note what the list of games shows for this one, so that listing them opens none."""
        with self.lock:
            self._note_time()
            try:
                self._library.put("games", self.game_id, self.summary())
            except ServiceError as error:
                _log.warning("%s", error)
            self.file.close()

    def _commit(self, game: Game, committing: Committing) -> None:
        fresh = _as_json(game.events[len(self.game.events) :])
        size = sum(map(len, fresh))
        if size > BULKY_BYTES and size + sum(map(len, self.file.events())) > BULKY_UNTIL_BYTES:
            raise ServiceError(
                "this change would make the game too large to be exported and imported again: start a new game",
                "cette modification rendrait la partie trop lourde pour être réimportée : commencez-en une nouvelle",
            )
        with committing(game) as notes:
            if fresh or notes:
                self.file.append(fresh, notes)
            self.game = game
        if fresh:
            self._on_change()

    def _switch(self, game_id: str, file: GameFile, game: Game, off_camera: bool = False) -> None:
        off_camera = off_camera or bool(file.note(_OFF_CAMERA))
        with self.lock:
            self._library.put("settings", "game", game_id)
            if self.game_id:
                self.close()
            self.game_id, self.file, self.game, self.notice = game_id, file, game, None
            self.off_camera = off_camera
            self.on_switch()
        self._on_change()


def _as_json(events: Iterable[Event]) -> list[str]:
    return [event.model_dump_json() for event in events]


def _replayed(events: Iterable[str], name: str) -> Game:
    try:
        return replay(events)
    except RulesError as error:
        raise StorageError(
            "{name} cannot be opened: {error}. It was left untouched.",
            "{name} ne peut pas être ouvert : {error}. Il n'a pas été modifié.",
            name=name,
            error=error,
        ) from error
