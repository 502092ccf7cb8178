"""Telling an army list's format from its content."""

import io
import re
import zipfile
import zlib

from rules_core.text import Text, say
from service.errors import ServiceError
from service.files import decode_text
from service.rosters import limits
from service.rosters.limits import RosterError, check_at_most
from service.rosters.roster import Roster
from service.rosters.spreadsheet import read_csv
from service.rosters.text.listing import read_listing
from service.rosters.tree.documents import document_from_json, document_from_xml
from service.rosters.tree.forces import read_document

_OTHER_FILES: dict[bytes | tuple[bytes, ...], Text] = {
    b"%PDF": say("this is a PDF: copy its text and paste that", "c'est un PDF : copiez son texte et collez-le"),
    b"{\\rtf": say(
        "this is a rich-text document: copy its text and paste that",
        "c'est un document RTF : copiez son texte et collez-le",
    ),
    b"\xd0\xcf\x11\xe0": say(
        "this is an Office file: save it as CSV or plain text",
        "c'est un fichier Office : enregistrez-le en CSV ou en texte brut",
    ),
    (b"\x89PNG", b"\xff\xd8\xff"): say("this is a picture, not an army list", "c'est une image, pas une liste d'armée"),
}
_XML = re.compile(r"<(?:\?xml|!doctype|!--|html|(?:\w+:)?roster\b|catalogue\b|gameSystem\b)", re.IGNORECASE)
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[\]{"]')
# Lists travel through chat rooms, in code fences and in colour.
_CHAT_MARKUP = re.compile(r"(?m)^```\w{0,10}\r?$|\x1b\[[\d;]{0,20}m")
_COLOUR = re.compile(rb"\x1b\[[\d;]{0,20}m")  # many of these would make the bytes look binary


def read_roster(source: bytes | str) -> Roster:
    """Read a file's bytes or pasted text. Raises `RosterError` with the cause if it is no army list."""
    check_at_most(len(source), limits.MAX_BYTES, say("bytes", "octets"))
    text = source if isinstance(source, str) else _decoded(_unpacked(source) if source[:2] == b"PK" else source)
    text = _CHAT_MARKUP.sub("", text)
    start = text.lstrip("\ufeff \t\r\n")
    if not start:
        raise RosterError("the army list is empty", "la liste d'armée est vide")
    if _XML.match(start):
        return read_document(document_from_xml(start), "battlescribe")
    if _JSON.match(start):
        return read_document(document_from_json(start), "new-recruit-json")
    check_at_most(len(text), limits.MAX_TEXT_CHARACTERS, say("characters of text", "caractères"))
    lines = text.replace("\ufeff", "").splitlines()
    check_at_most(len(lines), limits.MAX_LINES, say("lines", "lignes"))
    return read_csv(lines) or read_listing(lines)


def _decoded(data: bytes) -> str:
    for signature, advice in _OTHER_FILES.items():
        if data.startswith(signature):
            raise RosterError(advice)
    try:
        return decode_text(_COLOUR.sub(b"", data), "this")
    except ServiceError as error:
        raise RosterError(
            "this is neither text nor a zipped roster", "ce n'est ni du texte ni une liste compressée"
        ) from error


def _unpacked(data: bytes) -> bytes:
    if data[2:4] not in (b"\x03\x04", b"\x05\x06"):
        return data  # Text that happens to start with "PK".
    check_at_most(
        data.count(b"PK\x01\x02"), limits.MAX_ARCHIVE_ENTRIES, say("files in its archive", "fichiers dans son archive")
    )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entry = _list_in(archive)
            # Only deflate is unpacked a piece at a time; the other methods could fill memory in one step.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RosterError(
                    "the archive uses an unusual compression: unzip it first",
                    "l'archive utilise une compression inhabituelle : décompressez-la d'abord",
                )
            with archive.open(entry) as file:
                content = file.read(limits.MAX_BYTES + 1)
    except RosterError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError) as error:
        raise RosterError(
            "the archive is damaged, incomplete or has a password",
            "l'archive est abîmée, incomplète ou protégée par un mot de passe",
        ) from error
    check_at_most(len(content), limits.MAX_BYTES, say("bytes when unpacked", "octets une fois décompressée"))
    return content


def _list_in(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise RosterError(
            "this is a spreadsheet or a document: save it as CSV or plain text",
            "c'est un classeur ou un document : enregistrez-le en CSV ou en texte brut",
        )
    files = [e for e in archive.infolist() if not e.filename.endswith("/") and not e.filename.startswith("__MACOSX/")]
    lists = [entry for entry in files if entry.filename.lower().endswith(".ros")] or files
    if len(lists) != 1:
        raise RosterError(
            "the archive holds {count} files where one army list was expected",
            "l'archive contient {count} fichiers au lieu d'une seule liste d'armée",
            count=len(lists),
        )
    return lists[0]
