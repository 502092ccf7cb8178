"""Small models that the library keeps, so that they outlast a restart."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rules_core.text import Text
from service.errors import StorageError
from service.storage.library import Library

VERSION = 1

Settings = TypeVar("Settings", bound=BaseModel)


def read_settings(library: Library, name: str, kind: type[Settings], what: Text) -> Settings:
    """Damaged ones give way to the defaults: no game depends on them, so they must not stop one being played."""
    stored = library.get("settings", name) or {}
    if stored.get("version", VERSION) > VERSION:
        raise StorageError(
            "{what} were saved by a newer Tapeless: upgrade Tapeless",
            "{what} viennent d’un Tapeless plus récent : mettez Tapeless à jour",
            what=what,
        )
    try:
        return kind.model_validate(stored)
    except ValidationError:
        return kind()


def write_settings(library: Library, name: str, settings: BaseModel) -> None:
    library.put("settings", name, {"version": VERSION, **settings.model_dump(mode="json")})
