"""One game's file: its events, only ever added to, and the pictures that go with them."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from service.storage.database import Database, Format

FORMAT = Format(
    "game",
    application_id=0x54504C47,
    scripts=(
        """
        CREATE TABLE events (position INTEGER PRIMARY KEY, event TEXT NOT NULL);
        CREATE TABLE moments (event_number INTEGER PRIMARY KEY, jpeg BLOB NOT NULL, calibration TEXT NOT NULL);
        CREATE TABLE setup_pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL, calibration TEXT NOT NULL);
        CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)
        """,
    ),
)
MOST_MOMENTS = 3000


class CalibratedPicture(NamedTuple):
    """A picture with the calibration it was taken under, so that it still fits the table after a bump."""

    jpeg: bytes
    calibration: str


class GameFile:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, FORMAT)

    def events(self) -> list[str]:
        return [event for (event,) in self._database.read("SELECT event FROM events ORDER BY position")]

    def append(self, events: Iterable[str], notes: Mapping[str, Any] | None = None) -> None:
        """The events and the notes that go with them are written together, or not at all."""
        rows = [(name, json.dumps(value)) for name, value in (notes or {}).items()]
        with self._database.writing() as connection:
            connection.executemany("INSERT INTO events (event) VALUES (?)", ((event,) for event in events))
            connection.executemany("REPLACE INTO notes VALUES (?, ?)", rows)

    def moment(self, event_number: int) -> CalibratedPicture | None:
        """The last picture taken up to that event."""
        sql = "SELECT jpeg, calibration FROM moments WHERE event_number <= ? ORDER BY event_number DESC LIMIT 1"
        return next((CalibratedPicture(*row) for row in self._database.read(sql, event_number)), None)

    def save_moment(self, event_number: int, picture: CalibratedPicture) -> None:
        with self._database.writing() as connection:
            connection.execute("REPLACE INTO moments VALUES (?, ?, ?)", (event_number, *picture))
            oldest_kept = "SELECT event_number FROM moments ORDER BY event_number DESC LIMIT 1 OFFSET ?"
            connection.execute(f"DELETE FROM moments WHERE event_number < ({oldest_kept})", (MOST_MOMENTS - 1,))

    def setup_pictures(self) -> dict[str, CalibratedPicture]:
        rows = self._database.read("SELECT name, jpeg, calibration FROM setup_pictures")
        return {name: CalibratedPicture(jpeg, calibration) for name, jpeg, calibration in rows}

    def setup_picture_names(self) -> list[str]:
        return [name for (name,) in self._database.read("SELECT name FROM setup_pictures")]

    def save_setup_picture(self, name: str, picture: CalibratedPicture | None) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM setup_pictures WHERE name = ?", (name,))
            if picture:
                connection.execute("INSERT INTO setup_pictures VALUES (?, ?, ?)", (name, *picture))

    def note(self, name: str) -> Any:
        rows = self._database.read("SELECT value FROM notes WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def save_note(self, name: str, value: Any) -> None:
        self.append((), {name: value})

    def close(self) -> None:
        self._database.close()
