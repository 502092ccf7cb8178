"""The manual's examples run, its links lead somewhere, and the reference that it points to has what it promises."""

import re
import shlex
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
import typer
from pydantic import BaseModel

from rules_core import RuleSet, TableState, Text, charge, load_rules, parse_state
from rules_core.asking import QUESTIONS
from rules_core.game.actions import AnyAction
from service.cli import app
from tests.rules_core.build import THOR, club_rules
from vision.pictures import encode_picture

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*MANUAL, *(ROOT / name for name in ("README.md", "CONTRIBUTING.md", "NOTICE.md", "models/weights/README.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def page(name):
    return read(ROOT / "docs" / f"{name}.md")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def links(path):
    """Each local link's file and anchor."""
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', read(path)):
        file, _, anchor = target.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


def anchors(path):
    headings = re.findall(r"^#+ (.+)", read(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def models_in(kind):
    if isinstance(kind, type) and issubclass(kind, BaseModel) and kind is not Text:
        return {kind}.union(*(models_in(field.annotation) for field in kind.model_fields.values()))
    return set().union(*map(models_in, get_args(kind)))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(path):
    for file, anchor in links(path):
        assert file.exists()
        assert not anchor or anchor in anchors(file)


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(MANUAL) <= {file for file, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/images/*")) <= {file for path in PAGES for file, _ in links(path)}


def test_the_commands_shown_have_those_options():
    commands = typer.main.get_command(app).commands
    shown = [line for path in PAGES for line in re.findall(r"\btapeless ([a-z]+\b[^`#>\n]*)", read(path))]
    assert len(shown) > 20
    for name, *words in map(shlex.split, shown):
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in words if word.startswith("-")} <= options, name


def test_the_python_examples_run(tmp_path, monkeypatch):
    (tmp_path / "game.json").write_text(examples("formats", "json")[0])
    (tmp_path / "table.jpg").write_bytes(encode_picture(np.full((1080, 1920, 3), 128, np.uint8)))
    monkeypatch.chdir(tmp_path)
    game, camera = examples("scripting", "python")
    exec(game, {})
    exec(camera, {})


def test_the_reason_shown_is_the_one_given():
    reason = charge(parse_state(examples("formats", "json")[0]), THOR, "a1", "b1").reason
    assert reason.en.replace("\u00a0", " ") in page("scripting")


def test_the_toml_examples_load():
    club, mission, cards = examples("writing-rules", "toml")
    assert len(club_rules(club, "long-raid").mission.objectives.at) == 4
    assert load_rules("40k-10e", "hill.toml", read=lambda _: mission).mission.scoring["hill"].each == 10
    assert load_rules("40k-11e", "cards.toml", read=lambda _: cards).mission.cards.primary("a", "defender") == "dig-in"


def test_the_api_reference_leaves_out_no_key_action_or_question(server):
    reference = server.http.get("/openapi.json").json()
    schemas = reference["components"]["schemas"].values()
    keys = {schema["title"]: set(schema.get("properties", ())) for schema in schemas}
    for model in models_in(RuleSet | TableState | AnyAction):
        assert set(model.model_fields) <= keys[model.__name__]
    for name in QUESTIONS:
        assert reference["paths"][f"/api/ask/{name}"]["get"]["description"]
