"""The data folder: what outlives a game, and where the games are."""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from service.errors import DamagedFileError, NotFoundError, UnwritableError
from service.storage.database import Database, Format
from service.storage.shelves import Shelf, unpacked

FORMAT = Format(
    "library",
    application_id=0x54504C4C,
    scripts=("CREATE TABLE kept (shelf TEXT, name TEXT, value BLOB NOT NULL, PRIMARY KEY (shelf, name))",),
)

_log = logging.getLogger(__name__)


class Library:
    """The games do not depend on it, so neither its damage nor a full disk may stand between a player and them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._unsaved: dict[tuple[Shelf, str], str | bytes | None] = {}
        path = folder / "library.sqlite"
        try:
            self._database = Database(path, FORMAT)
        except DamagedFileError:
            aside = path.rename(path.with_name(f"library-damaged-{_unique_time()}.sqlite"))
            _log.warning("%s is damaged, and is now %s. Calibrations and layouts start afresh.", path, aside.name)
            self._database = Database(path, FORMAT)

    def names(self, shelf: Shelf) -> list[str]:
        rows = self._database.read("SELECT name FROM kept WHERE shelf = ? ORDER BY name", shelf)
        return [name for (name,) in rows if self.get(shelf, name) is not None]

    def get(self, shelf: Shelf, name: str) -> Any:
        """A JSON value or bytes, as it was put. None when there is none, or it is damaged."""
        with self._lock:
            rows = self._database.read("SELECT CAST(value AS BLOB) FROM kept WHERE shelf = ? AND name = ?", shelf, name)
            stored = self._unsaved.get((shelf, name), rows[0][0] if rows else None)
        if stored is None:
            return None
        try:
            return unpacked(shelf, name, stored.encode() if isinstance(stored, str) else stored)
        except ValueError:
            _log.warning("%s/%s in library.sqlite is damaged, and is ignored", shelf, name)
            return None

    def put(self, shelf: Shelf, name: str, value: Any) -> None:
        """Keep a JSON value or bytes. None forgets the name. A setting that the disk refuses waits in memory."""
        stored = value if value is None or isinstance(value, bytes) else json.dumps(value)
        with self._lock:
            changes = self._unsaved | {(shelf, name): stored}
            try:
                self._write(changes)
            except UnwritableError as error:
                if shelf != "settings":
                    raise
                self._unsaved = changes
                _log.warning("%s", error)

    def restorer(self, *keys: tuple[Shelf, str]) -> Callable[[], None]:
        """A function that gives each of these, by shelf and name, the value that it has now."""
        values = {key: self.get(*key) for key in keys}

        def restore() -> None:
            for key, value in values.items():
                self.put(*key, value)

        return restore

    def game_ids(self) -> list[str]:
        """Newest first. The folder is the list, so a game file copied into it is found."""
        return sorted((path.stem for path in (self.folder / "games").glob("*.sqlite")), reverse=True)

    def new_game_path(self) -> Path:
        return self.folder / "games" / f"{_unique_time()}.sqlite"

    def game_path(self, game_id: str) -> Path:
        if game_id not in self.game_ids():
            raise NotFoundError(
                "there is no saved game {game!r}", "il n'y a pas de partie enregistrée « {game} »", game=game_id[:80]
            )
        return self.folder / "games" / f"{game_id}.sqlite"

    def close(self) -> None:
        with self._lock, suppress(UnwritableError):
            if self._unsaved:
                self._write(self._unsaved)
        self._database.close()

    def _write(self, changes: dict[tuple[Shelf, str], str | bytes | None]) -> None:
        with self._database.writing() as connection:
            for key, stored in changes.items():
                connection.execute("DELETE FROM kept WHERE shelf = ? AND name = ?", key)
                if stored is not None:
                    connection.execute("INSERT INTO kept VALUES (?, ?, ?)", (*key, stored))
        self._unsaved = {}


def _unique_time() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}"
