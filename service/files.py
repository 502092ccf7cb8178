"""Reading users' text files, however their editor saved them, and writing our secrets."""

import io
import os
from contextlib import suppress
from pathlib import Path

import chardet

import rules_core
from rules_core.text import Text
from service.errors import ServiceError

LARGEST_BYTES = 50_000_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")


def decode_text(data: bytes, name: Text | str) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=LARGEST_BYTES)["encoding"]
    with suppress(UnicodeDecodeError):
        if encoding and "\0" not in (text := io.TextIOWrapper(io.BytesIO(data), encoding).read()):
            return text.lstrip("\ufeff")
    raise ServiceError("{name} is not a text file", "{name} n'est pas un fichier texte", name=name)


def read_text(path: Path | str) -> str:
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
    except FileNotFoundError:
        raise ServiceError(f"{path}: no such file") from None
    except OSError as error:
        raise ServiceError(f"{path}: {'it is a folder, not a file' if path.is_dir() else error.strerror}") from None
    if len(data) > LARGEST_BYTES:
        raise ServiceError(f"{path} is too large: the limit is {LARGEST_BYTES // 1_000_000} MB")
    return decode_text(data, str(path))


def read_state(path: Path | str) -> "rules_core.TableState":
    return rules_core.parse_state(read_text(path), str(path))


def read_rules(name_or_path: str, mission: str | None = None) -> "rules_core.RuleSet":
    """Our rule sets and missions by name, or a club's by path. Only for names that the machine's owner typed."""
    from service.kdc.cards import load_rules_or_card

    return load_rules_or_card(name_or_path, mission, read_text)


def write_private(path: Path, data: bytes) -> None:
    """For secrets: only this user can read the file, and a crash never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
    draft.replace(path)
