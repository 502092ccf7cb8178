import re
from datetime import date
from xml.etree import ElementTree

import pytest

from rules_core import Text, list_rules, load_rules, parse_state
from rules_core.game import apply, play, start_game
from service.report import battle_report

HOSTILE = '<img src=x onerror="alert(1)">{n}</style>&amp;'
RULES = load_rules(
    "club.toml",
    read=lambda _: (
        'name = "club"\ntitle = "Club"\n[turns]\nrounds = 2\n[missions.hill]\ntitle = "The hill"\n'
        'victory = { by = "points" }\nscoring = { held = { at = "round", each = 5 } }\n'
    ),
)


def table(name=None):
    """a1 holds the objective, and b1 and b2 are far from it."""
    spots = {"a1": (24, 22), "b1": (10, 40), "b2": (12, 40)}
    return parse_state(
        {
            "table": {"width": 48, "depth": 48},
            "sides": [{"id": "a", "name": name or "Maëlle", "faction": name}, {"id": "b", "name": "Tom"}],
            "units": [{"id": "u", "side": "b", "name": name or "Riders", "points": 40}],
            "models": [
                {"id": key, "name": name, "side": key[0], "x": x, "y": y, "base_mm": [32], "points": 20}
                | ({"unit": "u"} if key[0] == "b" else {})
                for key, (x, y) in spots.items()
            ],
            "terrain": [{"id": "t", "name": name, "kind": "wood", "footprint": [[1, 20], [5, 20], [5, 25]]}],
            "objectives": [{"id": "o", "name": name, "x": 24, "y": 24, "diameter_mm": 40}],
        }
    )


NEXT = {"type": "next"}
CONFIRM = "answer every blocking prompt"


def played(*actions, rules=RULES, name=None):
    game = start_game(rules, table(name), at=0)
    for action in ({"type": "begin", "first": "a"}, *actions):
        if action is not CONFIRM:
            game = play(game, action, at=len(game.events) * 60)
        while action is CONFIRM and (prompt := next((p for p in game.prompts if p.blocking), None)):
            reply = {"roll": prompt.dice.count} if prompt.dice else {"choice": prompt.choices[0].id}
            game = play(game, {"type": "answer", "prompt": prompt.id, **reply}, at=len(game.events) * 60)
    return game


def move(model, x, y):
    return {"type": "move", "models": [{"id": model, "x": x, "y": y}]}


def dead(model):
    return {"type": "status", "models": [model], "status": "dead"}


def page(game, **options):
    """Parsed strictly, which also shows that every tag is closed."""
    html = battle_report(game.events, **options).removeprefix("<!doctype html>")
    return ElementTree.fromstring(re.sub(r"<meta [^>]*>", "", html))


def having(element, style):
    return [child for child in element.iter() if set(style.split()) <= set(child.get("class", "").split())]


def on_map(chapter, kind):
    """The groups of one kind, by the id of what they show."""
    groups = having(chapter, "map")[0].findall("g")
    return {g.get("data-key").partition("/")[2]: g for g in groups if g.get("data-key").startswith(f"{kind}/")}


def bases_in(chapter):
    """Each base's centre and radius in inches, from a map of a 48 in table, 900 wide inside a margin of 9."""
    discs = {name: group.find("circle") for name, group in on_map(chapter, "base").items()}
    return {
        name: tuple(round((float(disc.get(key)) - 9 * (key != "r")) * 48 / 900, 2) for key in ("cx", "cy", "r"))
        for name, disc in discs.items()
    }


def words(element):
    return " ".join(element.itertext()).replace("\u00a0", " ")


def charts(report):
    return [svg.get("aria-label") for chart in having(report, "chart") for svg in chart.iter("svg")]


ROUND = (NEXT, NEXT, CONFIRM)
WHOLE_GAME = (move("b1", 10, 35), *ROUND, dead("b2"), move("a1", 24, 12), move("b1", 24, 26), *ROUND)


def test_the_result_and_the_score_round_by_round():
    report = page(played(*WHOLE_GAME[:4], dead("b2"), *ROUND), played_on=date(2026, 3, 1))
    assert [card.findtext("p/b") for card in having(report, "side")] == ["10", "0"]
    assert [len(having(card, "badge")) for card in having(report, "side")] == [1, 0]
    assert "Club · 48 × 48 in · 1 March 2026" in words(report)
    assert charts(report) == [
        "Victory points. Maëlle: 0, 5, 10; Tom: 0, 0, 0",
        "Objectives held. Maëlle: 1, 1, 1; Tom: 0, 0, 0",
        "Models left. Maëlle: 1, 1, 1; Tom: 2, 2, 1",
    ]
    assert [[cell.text for cell in row] for row in report.findall(".//tbody/tr")][-1] == ["Riders", "1 / 2", "40"]


def test_each_map_shows_the_table_as_its_round_left_it():
    rounds = having(page(played(*WHOLE_GAME)), "round")
    assert [chapter.findtext("div/h2") for chapter in rounds] == ["Deployment", "Round 1", "Round 2"]
    assert [bases_in(chapter) for chapter in rounds] == [
        {"a1": (24, 22, 0.63), "b1": (10, 40, 0.63), "b2": (12, 40, 0.63)},
        {"a1": (24, 22, 0.63), "b1": (10, 35, 0.63), "b2": (12, 40, 0.63)},
        {"a1": (24, 12, 0.63), "b1": (24, 26, 0.63)},
    ]
    assert [list(on_map(r, "trail")) for r in rounds] == [[], ["b1"], ["a1", "b1"]]
    assert [list(on_map(r, "fallen")) for r in rounds] == [[], [], ["b2"]]
    zones = [r.find(".//g[@data-key='o']/g/circle").get("fill") for r in rounds]
    assert zones == ["var(--side-0)", "var(--side-0)", "var(--side-1)"]


def test_a_score_is_told_in_the_round_that_earned_it():
    _, first, second = (words(having(r, "story")[0]) for r in having(page(played(*WHOLE_GAME)), "round"))
    assert ("Maëlle: +5" in first, "Maëlle: +5" in second, "Tom: +5" in second) == (True, False, True)


def test_what_was_undone_never_happened():
    undo = {"type": "undo"}
    report = page(played(dead("b2"), undo, *ROUND, undo, move("b1", 10, 35), CONFIRM))
    assert charts(report)[0] == "Victory points. Maëlle: 0, 5, 5; Tom: 0, 0, 0"
    assert (words(report).count("Maëlle: +5"), on_map(having(report, "round")[1], "fallen")) == (1, {})
    assert "Undone" not in words(report)
    assert "Unfinished, in round 2." in words(report)


def test_packing_up_does_not_change_the_last_map():
    game = played(*ROUND, {"type": "end"}, move("a1", 2, 2), CONFIRM)
    assert game.stage == "over"
    assert bases_in(having(page(game), "round")[-1])["a1"][:2] == (24, 22)


def test_french_and_centimetres():
    report = page(played(*WHOLE_GAME), language="fr", length_unit="cm", played_on=date(2026, 8, 1))
    assert report.get("lang") == "fr"
    for expected in ("Rapport de bataille", "122 × 122 cm · 1er août 2026", "Déploiement", "12,7 cm", "30 cm"):
        assert expected in words(report)
    assert not re.search(r"\d (in|ps)\b", words(report))


def test_names_stay_text_and_nothing_is_loaded():
    rules = RULES.but(mission=RULES.mission.but(title=Text(en=HOSTILE, fr=HOSTILE)))
    game = played(*WHOLE_GAME, name=HOSTILE, rules=rules)
    report = page(game)
    assert report.findtext(".//h1") == report.findtext(".//g[@data-key='base/a1']/title") == HOSTILE
    assert HOSTILE in charts(report)[0]
    assert not {"img", "script", "link", "a"} & {element.tag for element in report.iter()}
    assert not re.search(r"url\(|@import|https?:", battle_report(game.events))


def test_a_game_that_has_not_begun_on_a_bare_table():
    report = page(start_game(RULES, parse_state({"table": {"width": 30, "depth": 22}}), at=0))
    assert "The game has not begun." in words(report)
    assert len(having(report, "map")) == 1


def test_a_mission_won_by_losses_is_charted_by_them():
    report = page(played(dead("b2"), rules=load_rules("kill-team-thor")))
    assert charts(report)[0] == "Enemy points removed. Maëlle: 0, 20; Tom: 0, 0"


def test_a_penalty_is_charted_below_zero():
    """As games that were stored before scores were checked may have."""
    game = played()
    award = {"id": "3.1", "round": 1, "side": "b", "kind": "victory", "amount": -7.5, "reason": "by hand"}
    change = {"path": ["awards", "3.1"], "after": award, "index": 0}
    game = apply(game, {"version": 1, "number": 3, "at": 180, "action": {"type": "points"}, "changes": [change]})
    chart = having(page(game), "chart")[0]
    assert [text.text for text in chart.findall("svg/text")] == ["-8", "-6", "-4", "-2", "0", "Start", "R1"]


@pytest.mark.parametrize(
    ("rules", "mission"), [(rules.name, mission.name) for rules in list_rules() for mission in rules.missions]
)
def test_every_mission_has_a_report(rules, mission):
    game = played(CONFIRM, {"type": "end", "winner": "b"}, rules=load_rules(rules, mission=mission))
    report = page(game)
    assert len(having(report, "map")) == game.round + 1
    assert [len(having(card, "badge")) for card in having(report, "side")] == [0, 1]


def test_a_correction_after_the_end_changes_the_winner_and_the_armies():
    game = played(*ROUND, *ROUND, {"type": "points", "side": "b", "amount": 12}, dead("b2"))
    report = page(game)
    assert [card.findtext("p/b") for card in having(report, "side")] == ["10", "12"]
    assert [len(having(card, "badge")) for card in having(report, "side")] == [0, 1]
    assert charts(report)[-1] == "Models left. Maëlle: 1, 1, 1; Tom: 2, 2, 1"


def test_distances_moved_are_shown_without_a_click_and_so_are_printed():
    (moves,) = page(played(move("b1", 10, 35))).iter("details")
    assert (moves.get("open"), "b1 moves 5 in" in words(moves)) == ("", True)
