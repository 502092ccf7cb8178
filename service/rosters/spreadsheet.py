"""A table with a row for each unit, as spreadsheets save it or as it is copied from one."""

import csv
import re
from collections.abc import Iterable

from rules_core.text import say
from service.rosters import limits
from service.rosters.flags import COUNT_MISSING, Flag, flag
from service.rosters.limits import RosterError, check_at_most
from service.rosters.names import folded, tidy
from service.rosters.numbers import parse_base, parse_move, parse_number
from service.rosters.roster import ModelGroup, Roster, RosterUnit, make_roster, make_unit

Rows = list[tuple[int, list[str]]]

_DELIMITERS = (";", "\t", ",", "|")
_MODELS = r"(?:models?|miniatures?|minis|figures?|figurines?|modelle?)"
_POINTS = r"(?:points?|pts|cost|cout|punkte|kosten)"
# A column's headings in English, French and German, the likeliest first.
_HEADINGS = {
    "name": (r"units?|unit ?name|unites?|nom de l unite|einheit(?:en)?|datasheet|squad", "name|nom", _MODELS),
    "models": (
        rf"(?:(?:number|no|num|nb|nombre|anzahl) (?:of |de |der )?)?{_MODELS}(?: ?count)?",
        r"count|quantity|qty|number|(?:unit )?size|effectifs?|nombre|nb|quantite|qte|anzahl|menge",
    ),
    "points": (rf"total {_POINTS}|{_POINTS} total|total", rf"(?:unit )?{_POINTS}(?: {_POINTS}| value)?"),
    "each": (rf"{_POINTS} (?:each|(?:per |par |pro )?{_MODELS})|ppm",),
    "oc": ("oc|co|mk|apl|objective control|controle d objectif",),
    "move": ("move(?:ment)?|mouvement|bewegung|mv?",),
    "capacity": ("(?:transport )?capacity|capacite(?: de transport)?",),
    "base": (r"(?:bases?|socles?)(?: size)?(?: mm)?",),
    "keywords": ("keywords?|mots? cles?|schlusselworter",),
}
_TOTAL = re.compile(r"(?:grand |army )?(?:totals?|totaux|sum|somme|summe|gesamt)(?: points| pts| general)?\W*")
_SUBTOTAL = re.compile(r"(?:sub|sous)\W?total|zwischensumme")
_BLANK = ("", "-", "–", "—", "n/a", "na", "null", "none", "?")
_MEASURE = re.compile(r"^[x×'] ?| ?(?:[x×]|pts?\.?|points?|punkte|mm|models?|figurines?)$", re.IGNORECASE)


def read_csv(lines: list[str]) -> Roster | None:
    """None if the text is not a table."""
    tables = [rows for delimiter in _DELIMITERS if (rows := _rows(lines, delimiter))]
    for rows in tables:
        for index, (_, cells) in enumerate(rows[:20]):
            if columns := _columns(cells):
                title = next(filter(None, rows[0][1])) if index else ""
                _check_widths(rows[index:])
                return _read([row for row in rows[index + 1 :] if _columns(row[1]) != columns], columns, title)
    for rows in tables:
        if columns := _guessed_columns(rows):
            warning = say(
                "The table has no headings. Its columns were read as name, then the smaller numbers as models.",
                "Le tableau n’a pas d’en-têtes. Ses colonnes ont été lues comme le nom, puis les plus petits nombres "
                "comme l’effectif.",
            )
            return _read(rows, columns, "", [flag("columns_guessed", warning)])
    return None


def _rows(lines: list[str], delimiter: str) -> Rows:
    if not any(delimiter in line for line in lines):
        return []
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in cells[:100]]) for cells in reader]
    except csv.Error:
        return []
    return [(number, cells) for number, cells in rows if "".join(cells).strip("-: ") and cells[0] != "sep="]


def _check_widths(rows: Rows) -> None:
    """An unquoted comma, as in 1,250, would shift every number after it into the wrong column."""
    width = len(rows[0][1])
    for line, cells in rows:
        if any(re.search(r"\d", cell) for cell in cells[width:]):
            raise RosterError(
                "line {line} has more cells than the headings: put quotes round a cell with a comma",
                "la ligne {line} a plus de cellules que les titres : mettez entre guillemets celle qui contient une"
                " virgule",
                line=line,
            )


def _columns(cells: list[str]) -> dict[str, int]:
    headings = [" ".join(re.findall(r"[a-z0-9]+", folded(cell[:60]))) for cell in cells]
    columns: dict[str, int] = {}
    for column, patterns in _HEADINGS.items():
        for pattern in patterns:
            free = [i for i, text in enumerate(headings) if re.fullmatch(pattern, text) and i not in columns.values()]
            # Beside a count, "Model" heads the names of the models.
            if column == "models" and free and headings[free[0]] in ("model", "figurine", "modell"):
                free = free[1:] if any(re.fullmatch(patterns[1], text) for text in headings) else free
            if free:
                columns.setdefault(column, free[0])
    return columns if "name" in columns and columns.keys() & {"models", "points", "each"} else {}


def _guessed_columns(rows: Rows) -> dict[str, int]:
    """A table with no headings is taken only in its plainest form: a name and two numbers."""
    numbers = [[parse_number(cell) for cell in cells[1:]] for _, cells in rows]
    if any(len(row) != 2 or None in row for row in numbers):
        return {}
    first, second = (sum(filter(None, column)) for column in zip(*numbers, strict=True))
    return {"name": 0, "models": 1, "points": 2} if first <= second else {"name": 0, "models": 2, "points": 1}


def _read(rows: Rows, columns: dict[str, int], title: str, flags: Iterable[Flag] = ()) -> Roster:
    check_at_most(len(rows), 2 * limits.MAX_UNITS, say("rows", "lignes"))
    units, left_out, stated_points, stated_models = [], [], None, None
    for line, cells in rows:
        row = _Row(line, cells, columns)
        name = folded(row["name"])
        if _TOTAL.fullmatch(name) or (not name and line == rows[-1][0]):
            stated_points = row.number("points") or stated_points
            if row["models"].isdecimal():
                stated_models = row.count("models")
        elif _SUBTOTAL.match(name):
            continue
        elif not (row["models"] or row["points"] or row["each"]):
            left_out += [row["name"]] if name else []
        elif not name or (parse_number(name) is not None and "models" not in columns):
            raise RosterError("line {line} has no unit name", "la ligne {line} n'a pas de nom d'unité", line=line)
        elif row.number("models") == 0:
            left_out.append(row["name"])
        else:
            units.append(row.unit())
    return make_roster(
        "csv",
        units,
        name=title,
        stated_points=stated_points,
        stated_models=stated_models,
        left_out=left_out,
        flags=flags,
    )


class _Row:
    """A line's cells by their column's name. One that is missing or blank is empty."""

    def __init__(self, line: int, cells: list[str], columns: dict[str, int]) -> None:
        self.line = line
        self._cells = {column: cells[index] for column, index in columns.items() if index < len(cells)}

    def __getitem__(self, column: str) -> str:
        cell = self._cells.get(column, "")
        return "" if cell.lower() in _BLANK else cell

    def unit(self) -> RosterUnit:
        models, oc, points, each = self.count("models"), self.count("oc"), self.number("points"), self.number("each")
        return make_unit(
            self["name"],
            [ModelGroup(self["name"], models or 1, oc, _move(self["move"]), base_mm=self.base_mm())],
            each * (models or 1) if points is None and each is not None else points,
            doubt=None if models else COUNT_MISSING,
            keywords=re.split(r"[,;/]", self["keywords"]),
            capacity=self.count("capacity"),
        )

    def number(self, column: str) -> float | None:
        number = parse_number(_MEASURE.sub("", folded(self[column][:40])))
        if number is None and self[column]:
            raise RosterError(
                "line {line}: “{cell}” under {column} is not a number",
                "ligne {line} : « {cell} » sous {column} n'est pas un nombre",
                line=self.line,
                cell=tidy(self[column]),
                column=column,
            )
        return number

    def count(self, column: str) -> int | None:
        if (number := self.number(column)) is None:
            return None
        if not number.is_integer():
            raise RosterError(
                "line {line}: “{cell}” under {column} is not a whole number",
                "ligne {line} : « {cell} » sous {column} n'est pas un nombre entier",
                line=self.line,
                cell=self[column],
                column=column,
            )
        return int(number)

    def base_mm(self) -> tuple[float, ...] | None:
        sizes = parse_base(self["base"])
        if not sizes and re.search(r"\d", self["base"]):  # a word such as "hull" is no fault
            raise RosterError(
                "line {line}: “{cell}” is not a base size in millimetres, such as 32 or 60x35",
                "ligne {line} : « {cell} » n'est pas une taille de socle en millimètres, comme 32 ou 60x35",
                line=self.line,
                cell=tidy(self["base"]),
            )
        return sizes


def _move(cell: str) -> float | None:
    """A bare number, however a spreadsheet writes it, or a length as a profile gives it."""
    inches = parse_number(folded(cell))
    return parse_move(cell) if inches is None else inches
