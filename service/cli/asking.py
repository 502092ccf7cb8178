"""`ask` and `rules`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import AsJson, CommandError, Language

if TYPE_CHECKING:
    from rules_core import Text

commands = typer.Typer()

Mission = Annotated[str | None, typer.Option(help="One of the rule set's missions, or a .toml file.")]


def _words(text: "Text", language: str) -> str:
    return (text.fr if language == "fr" else text.en).replace("\u00a0", " ")


# So that a negative number is an argument, and is refused or used as one.
@commands.command(context_settings={"ignore_unknown_options": True})
def ask(
    state: Annotated[Path, typer.Argument(help="A table state, as `detect` prints it.")],
    question: Annotated[str, typer.Argument(help="distance, within, charge, control... `tapeless rules` lists all.")],
    rules: Annotated[str, typer.Option(help="A rule set or a .toml file. A+B is A with the terrain rules of B.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="In order, or as name=value.")] = None,
    mission: Mission = None,
    language: Language = "en",
    metric: Annotated[bool, typer.Option("--cm", help="Give the reason's lengths in centimetres.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask the referee a question about a table state."""
    from rules_core import ask as answer_to
    from rules_core.asking import question_called
    from rules_core.text import in_centimetres
    from service.files import read_rules, read_state

    names = {parameter.name for parameter in question_called(question).parameters}
    ordered, named = [], {}
    for word in arguments or ():
        name, equals, value = word.partition("=")
        if equals and name in names:
            named[name] = value
        else:
            ordered.append(word)
    answer = answer_to(read_state(state), read_rules(rules, mission), question, *ordered, **named)
    answer = in_centimetres(answer) if metric else answer
    print(json.dumps(answer.model_dump(mode="json")) if as_json else _words(answer.reason, language))


@commands.command("rules")
def show_rules(
    name: Annotated[str | None, typer.Argument(help="One rule set, or a .toml file to check.")] = None,
    mission: Mission = None,
    language: Language = "en",
    as_json: AsJson = False,
) -> None:
    """List the rule sets, their missions and the questions. With a name and --json, print all of its settings."""
    from rules_core import list_rules
    from rules_core.asking import QUESTIONS
    from service.files import read_rules, read_text

    if mission and not name:
        raise CommandError("--mission needs the name of its rule set: tapeless rules NAME --mission MISSION")
    chosen = read_rules(name, mission) if name else None
    summaries = list_rules(*([name] if name else []), read=read_text)
    if as_json:
        listing = {
            "rules": [summary.model_dump(mode="json") for summary in summaries],
            "questions": [question.usage for question in QUESTIONS.values()],
        }
        print(json.dumps(chosen.model_dump(mode="json", exclude_none=True) if chosen else listing))
        return
    for summary in summaries:
        print(f"{summary.name}: {_words(summary.title, language)}. {_words(summary.summary, language)}".rstrip())
        for listed in (chosen.mission,) if chosen and mission else summary.missions:
            print(f"  --mission {listed.name:<16} {_words(listed.summary, language)}".rstrip())
    if chosen:
        for heading, names in (("areas", chosen.areas), ("templates", chosen.templates), ("markers", chosen.markers)):
            if names:
                print(f"  {heading}: {', '.join(names)}")
    else:
        print("\nQuestions: tapeless ask STATE ... --rules NAME")
        print("\n".join(f"  {question.usage}" for question in QUESTIONS.values()))
