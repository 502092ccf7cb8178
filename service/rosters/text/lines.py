"""Taking a line apart: its indentation, its bullet, its decoration and what it says."""

import re
from dataclasses import dataclass

from service.rosters.names import folded

_MAX_LINE_CHARACTERS = 1000

_SPACES = re.compile(r"[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\u2060\x1a]|\*\*|__|`|\[/?(?:b|i|u|code|spoiler)\]")
# Bullets that went through the wrong encoding. Windows-1252 has no hollow one and writes "?".
_MANGLED = {"â€¢": "•", "â—¦": "◦", "â€™": "’"}
_BULLET = re.compile(r"(?:([•●▪■‣∙·◦○└├↳➤])[─ ]*|([-*–]) +|((?:\. ?)+) |([?o]) +(?=\d+ ?x ))")
_DECORATION = re.compile(r"(?:#+ *)?(?:\++|-{2,}|={2,}|─+|━+)|#+")
_ORNAMENTS = "#+-=─━ "


@dataclass(frozen=True)
class TextLine:
    text: str
    key: str
    """The text in lower case with no accents, for matching words."""
    indent: int
    bullet: str
    decoration: str
    """The ornament that opens a heading, such as "##" or "++"."""
    after_blank: bool

    @property
    def is_plain(self) -> bool:
        return not self.bullet and not self.decoration

    @property
    def has_hollow_bullet(self) -> bool:
        return self.bullet in ("◦", "○")


def split_lines(raw_lines: list[str]) -> list[TextLine]:
    lines, after_blank = [], True
    for raw in raw_lines:
        line = _line(raw[:_MAX_LINE_CHARACTERS], after_blank)
        if line.text:
            lines.append(line)
        after_blank = not line.text
    return lines


def _line(raw: str, after_blank: bool) -> TextLine:
    for mangled, meant in _MANGLED.items():
        raw = raw.replace(mangled, meant)
    spaced = re.sub(r"^(?:> ?)+", "", _INVISIBLE.sub("", _SPACES.sub(" ", raw))).expandtabs(4)
    indent = len(spaced) - len(spaced.lstrip())
    text, bullet, decoration = " ".join(spaced.split()), "", ""
    if found := _BULLET.match(text):
        text, bullet = text[found.end() :], "◦" if found[4] else found[1] or found[2] or "."
        indent += (found[3] or "").count(".")
    elif found := _DECORATION.match(text):
        text, decoration = text.strip(_ORNAMENTS), found[0]
    return TextLine(text, folded(text), indent, bullet, decoration, after_blank)
