"""Every message that a page can show is written in both languages, with the same placeholders."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

ROOT = Path(__file__).parents[1]
# What only the command line or a programmer can meet may be English alone: whole paths, or path::function.
ENGLISH_ONLY = (
    "calibration/camera.py::from_opencv",
    "calibration/clicks.py::parse_points",
    "calibration/sheets.py",
    "calibration/stored.py",
    "calibration/tables.py::parse_",
    "service/access/devices.py",
    "service/bench",
    "service/broadcast/rendering/",
    "service/cli/",
    "service/files.py::read_text",
    "service/live/runtime.py::use_calibration_file",
    "service/server.py",
    "vision/pictures.py::encode_picture",
    "vision/pictures.py::write_picture",
    "vision/snapshots.py",
    "vision/stills.py",
    "vision/observer/front_end.py::_check_frame",
)
WORDING = re.compile(r"say|tell|Message")
REFUSING = re.compile(
    r"(Calibration|Conflict|DamagedFile|NotFound|Roster|Rules|Service|Storage|Unwritable|Value|Vision)Error"
    r"|(Forbidden|TooLarge|Unpaired)Error|BlurredError|FeedLost|HTTPException"
)


def is_literal(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def faults_in(source, path, english_constants=()):
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    inside = {node: function.name for function in functions for node in ast.walk(function)}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
        function, args = call.func, call.args
        if filled_later := ast.unparse(function) == "partial":
            function, *args = args
        name = ast.unparse(function).rpartition(".")[2]
        if not (WORDING.fullmatch(name) or REFUSING.fullmatch(name)):
            continue
        if name == "HTTPException":
            args = args[1:]
        where, given = f"{path}:{call.lineno}", {keyword.arg for keyword in call.keywords}
        if len(args) == 2 and all(map(is_literal, args)):
            en, fr = (placeholders(arg.value) for arg in args)
            if en != fr or not (filled_later or None in given or given == en):
                yield f"{where}: the placeholders differ"
            elif bool(args[0].value) != bool(args[1].value):
                yield f"{where}: a language is missing"
        elif len(args) == 1 and not f"{path}::{inside.get(call)}".startswith(ENGLISH_ONLY):
            bare = is_literal(args[0]) or isinstance(args[0], ast.JoinedStr)
            if bare or ast.unparse(args[0]) in english_constants or ast.unparse(args[0]).startswith("str("):
                yield f"{where}: a language is missing"


def test_the_server_says_everything_in_both_languages():
    packages = ("calibration", "rules_core", "service", "vision")
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for package in packages
        for path in (ROOT / package).rglob("*.py")
    }
    constants = set(re.findall(r'^([A-Z_]+) = \(?\s*f?"', "\n".join(sources.values()), re.MULTILINE))
    assert [fault for path, source in sources.items() for fault in faults_in(source, path, constants)] == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('raise RulesError("no")', "a language is missing"),
        ('raise ServiceError(f"no {name}")', "a language is missing"),
        ("raise ConflictError(GONE)", "a language is missing"),
        ('say("yes", "")', "a language is missing"),
        ('say("{a} wins", "{b} gagne", a=1, b=2)', "the placeholders differ"),
        ('Message("{a} wins", "{a} gagne")', "the placeholders differ"),
    ],
)
def test_a_faulty_message_is_found(source, fault):
    assert list(faults_in(source, "service/x.py", {"GONE"})) == [f"service/x.py:1: {fault}"]


def test_the_pages_say_everything_in_both_languages():
    literal = r"""("(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+')"""
    scripts = [path for path in (ROOT / "service/web").rglob("*.js") if "vendor" not in path.parts]
    calls = [
        (path.name, *found)
        for path in scripts
        for found in re.findall(rf"\bsay\((?:\s*{literal},\s*{literal})?", path.read_text(encoding="utf-8"))
    ]
    assert len(calls) > 300
    assert [call for call in calls if not call[2] or placeholders(call[1]) != placeholders(call[2])] == []
