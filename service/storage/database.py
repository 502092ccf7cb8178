"""Opening an SQLite file of ours safely, and writing to it all or nothing."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from service.errors import DamagedFileError, StorageError, UnwritableError

_MAGIC = b"SQLite format 3\x00"
_HEADER_BYTES = 100


@dataclass(frozen=True)
class Format:
    """A kind of file. Script N takes it from version N to N + 1, so a released script never changes."""

    name: str
    application_id: int
    scripts: Sequence[str]

    @property
    def version(self) -> int:
        return len(self.scripts)


class Database:
    """One connection that any thread may use. A write is on the disk when it returns."""

    def __init__(self, path: Path, form: Format) -> None:
        """Open or create the file, and hold it against other processes."""
        self._name, self._lock = str(path), threading.RLock()
        with _explained(self._name):
            if not path.exists():
                _create(path, form)
            _check_header(path, form)
            connection = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
            try:
                connection.execute("PRAGMA synchronous = FULL")
                connection.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the drive's cache
                if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(verdict.replace("\n", " "))
                _migrate(connection, form)
                connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            except BaseException:
                connection.close()
                raise
        self._connection = connection

    def read(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, _explained(self._name):
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, _explained(self._name):
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _create(path: Path, form: Format) -> None:
    """Build the file aside and rename it, so that a crash never leaves half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        draft.touch(mode=0o600)  # a camera's address may hold a password
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.execute(f"PRAGMA application_id = {form.application_id}")
            _migrate(connection, form)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _check_header(path: Path, form: Format) -> None:
    """Read the bytes ourselves: SQLite might write to a file while opening it."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if len(header) < _HEADER_BYTES or not header.startswith(_MAGIC):
        raise DamagedFileError(
            "{path} is damaged: it is not an SQLite file. It was left untouched.",
            "{path} est abîmé : ce n'est pas un fichier SQLite. Il n'a pas été modifié.",
            path=path,
        )
    if int.from_bytes(header[68:72]) != form.application_id:
        raise StorageError(
            "{path} is not a Tapeless {kind}. It was left untouched.",
            "{path} n'est pas un fichier Tapeless de ce type ({kind}). Il n'a pas été modifié.",
            path=path,
            kind=form.name,
        )
    if (version := int.from_bytes(header[60:64])) > form.version:
        raise StorageError(
            "{path} was saved by a newer Tapeless (format {version}; this one reads up to {newest}). It was "
            "left untouched: upgrade Tapeless to open it.",
            "{path} vient d'un Tapeless plus récent (format {version} ; celui-ci lit jusqu'au {newest}). Il "
            "n'a pas été modifié : mettez Tapeless à jour pour l'ouvrir.",
            path=path,
            version=version,
            newest=form.version,
        )


def _migrate(connection: sqlite3.Connection, form: Format) -> None:
    for version in range(connection.execute("PRAGMA user_version").fetchone()[0], form.version):
        connection.executescript(f"BEGIN; {form.scripts[version]}; PRAGMA user_version = {version + 1}; COMMIT")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            "{name} cannot be used: {why}", "{name} est inutilisable ({why})", name=name, why=error.strerror or error
        ) from error
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            raise UnwritableError(
                "{name} could not be saved because the disk is full. Nothing was changed: free some space and try "
                "again.",
                "{name} n'a pas pu être enregistré, car le disque est plein. Rien n'a changé : libérez de la place "
                "et réessayez.",
                name=name,
            ) from error
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise StorageError(
                "{name} is in use by another Tapeless. Close that one, or give this one its own --data-dir.",
                "{name} est utilisé par un autre Tapeless. Fermez-le, ou donnez à celui-ci son propre --data-dir.",
                name=name,
            ) from error
        if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            raise UnwritableError(
                "{name} could not be written ({error}). Nothing was changed: is the disk full or read-only?",
                "{name} n'a pas pu être écrit ({error}). Rien n'a changé : le disque est-il plein ou en lecture "
                "seule ?",
                name=name,
                error=error,
            ) from error
        raise DamagedFileError(
            "{name} is damaged ({error}). It was left untouched.",
            "{name} est abîmé ({error}). Il n'a pas été modifié.",
            name=name,
            error=error,
        ) from error
