"""`roster`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import AsJson, Language

if TYPE_CHECKING:
    from service.rosters import Roster

commands = typer.Typer()


_HEADINGS = {
    "en": ("Unit", "Models", "Points", "Move", "OC", "Base"),
    "fr": ("Unité", "Figurines", "Points", "Mouv.", "CO", "Socle"),
}


@commands.command()
def roster(
    file: Annotated[Path, typer.Argument(help="A .ros, .rosz, JSON, text or CSV army list, or - for standard input.")],
    as_json: AsJson = False,
    language: Language = "en",
    assume_40k: Annotated[
        bool, typer.Option("--40k", help="Take a list that does not show its game as 40k's.")
    ] = False,
) -> None:
    """Read an army list, give 40k's units their profiles, and flag whatever is guessed or missing."""
    from service.rosters import RosterError, read_roster, with_profiles
    from service.rosters.limits import MAX_BYTES

    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        army = with_profiles(read_roster(data), playing="40k" if assume_40k else None)
    except RosterError as error:
        raise RosterError(f"{file}: {error}") from error
    if as_json:
        print(json.dumps(army.as_json()))
    else:
        _show(army, language)


def _show(army: "Roster", language: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    def cell(number: float | None) -> str:
        return "" if number is None else f"{number:.10g}"

    name, *figures = _HEADINGS[language]
    totals = (cell(army.models), cell(army.points), "", "", "")
    columns = (Column(heading, total, justify="right") for heading, total in zip(figures, totals, strict=True))
    table = Table(Column(name, "Total"), *columns, box=box.SIMPLE, show_footer=True)
    for unit in army.units:
        models = f"{unit.models}?" if unit.guessed else f"{unit.models} "
        profile = (cell(unit.move), cell(unit.oc), "x".join(map(cell, unit.base_mm or ())))
        table.add_row(unit.name, models, cell(unit.points), *profile, style="yellow" if unit.flags else None)
    # Names are the user's text, so brackets and colons in them are not markup.
    console = Console(markup=False, emoji=False, highlight=False)
    if title := " · ".join(filter(None, (army.name, army.faction))):
        console.print(title, style="bold")
    console.print(table)
    for unit in army.units:
        for flag in unit.flags:
            console.print(f"? {unit.name}: {getattr(flag, language)}", style="yellow")
    for flag in army.flags:
        console.print(f"! {getattr(flag, language)}", style="yellow")
    if army.credit:
        console.print(f"{army.credit.text}: {army.credit.url}")
