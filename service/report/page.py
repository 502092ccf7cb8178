"""The report's page: the result, the charts, a chapter for each round, and the armies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib.resources import files

from rules_core import Miniature, TableState
from rules_core.game import Event, Game, replay
from rules_core.questions.result import DRAW
from rules_core.questions.score import primary_of
from rules_core.text import Text
from service.kdc.credit import credit_of
from service.locales import Language, LengthUnit, Locale
from service.markup import Markup, tag
from service.report.chapters import Chapter, chapters_of
from service.report.chart import Series, line_chart
from service.report.standings import Measure, measures_of
from service.report.table_map import table_map

# Nothing may load or run, even if a name were ever to slip through as markup.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A round with more than this may run over a printed page.
_MOST_NEWS_BESIDE_MAP = 30
_SIDE_STYLES = 4


def battle_report(
    events: Iterable[Event], *, language: Language = "en", length_unit: LengthUnit = "in", played_on: date | None = None
) -> str:
    """A game so far, as one HTML page."""
    game = replay(events)
    locale = Locale(language, length_unit)
    chapters = chapters_of(game.events, game.rules)
    measures = measures_of(game, chapters)
    title = locale.text(game.rules.mission.title)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title, " · ", locale.say("Battle report", "Rapport de bataille")),
        tag("style", Markup(files("service.report").joinpath("report.css").read_text("utf-8"))),
    )
    body = tag(
        "body",
        _masthead(game, title, played_on, measures[0], locale),
        _charts(game.table, chapters, measures, locale) if len(chapters) > 1 else None,
        _armies(game, chapters[-1].table, locale),
        (_chapter(game.table, chapters, index, measures[0], locale) for index in range(len(chapters))),
        _footer(game, locale),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang=language)}\n"


def _footer(game: Game, locale: Locale) -> Markup:
    credit = credit_of(game.scored_table)
    link = (" ", tag("a", f"{credit.text} ({credit.url})", href=credit.url)) if credit else None  # spelt out for paper
    return tag("footer", locale.say("Measured and scored with Tapeless.", "Mesuré et arbitré avec Tapeless."), link)


def _masthead(game: Game, title: str, played_on: date | None, score: Measure, locale: Locale) -> Markup:
    facts = [
        locale.text(game.rules.title),
        locale.table_size(game.table.table),
        locale.day(played_on) if played_on else None,
    ]
    if game.result:
        verdict = locale.text(game.result.reason)
    elif game.stage == "playing":
        verdict = locale.say("Unfinished, in round {n}.", "Partie inachevée, au round {n}.", n=max(game.round, 1))
    else:
        verdict = locale.say("The game has not begun.", "La partie n’a pas commencé.")
    return tag(
        "header",
        tag("p", locale.say("Battle report", "Rapport de bataille"), class_="kicker"),
        tag("h1", title),
        tag("p", " · ".join(filter(None, facts)), class_="facts"),
        tag("div", (_side_card(game, side, score, locale) for side in score.by_side), class_="sides"),
        tag("p", verdict, class_="verdict"),
    )


def _side_card(game: Game, side: str, score: Measure, locale: Locale) -> Markup:
    faction = next((known.faction for known in game.table.sides if known.id == side), None)
    used_s = game.clock.switched(None, game.events[-1].at).used_s.get(side, 0)
    campaign = game.points[side]["campaign"]
    primary = primary_of(game.table, game.rules, side)
    facts = [
        faction,
        locale.text(game.rules.mission.every_card[primary].title) if primary else None,
        locale.say("{t} on the clock", "{t} à la pendule", t=locale.duration(used_s)) if used_s >= 60 else None,
        locale.say("campaign points: {n}", "points de campagne : {n}", n=campaign) if campaign else None,
    ]
    badges = {side: locale.say("Winner", "Vainqueur"), DRAW: locale.say("Draw", "Égalité")}
    badge = badges.get(game.result.winner) if game.result else None
    return tag(
        "div",
        tag(
            "div",
            tag("h2", game.table.side_name(side), tag("span", badge, class_="badge") if badge else None),
            tag("p", " · ".join(filter(None, facts))),
        ),
        tag("p", tag("b", locale.number(score.by_side[side][-1])), locale.text(score.title), class_="score"),
        class_=f"side {_side_style(game.table, side)}",
    )


def _charts(table: TableState, chapters: Sequence[Chapter], measures: Sequence[Measure], locale: Locale) -> Markup:
    steps = [f"R{chapter.round}" if chapter.round else locale.say("Start", "Début") for chapter in chapters]
    charts = (
        line_chart(
            locale.text(measure.title),
            steps,
            [Series(table.side_name(s), _side_style(table, s), values) for s, values in measure.by_side.items()],
            locale.number,
        )
        for measure in measures
    )
    heading = tag("h2", locale.say("Round by round", "Round par round"))
    names = (_chip(table, side) for side in table.side_ids)
    return tag("section", tag("div", heading, tag("p", names), class_="heading"), tag("div", charts, class_="charts"))


def _side_style(table: TableState, side: str) -> str:
    return f"side-{table.side_ids.index(side) % _SIDE_STYLES}"


def _chip(table: TableState, side: str, score: str = "") -> Markup:
    text = table.side_name(side) + (score and f" {score}")
    return tag("span", tag("i"), text, class_=f"chip {_side_style(table, side)}")


def _chapter(table: TableState, chapters: Sequence[Chapter], index: int, score: Measure, locale: Locale) -> Markup:
    chapter = chapters[index]
    drawn = table_map(chapter, chapters[index - 1].table if index else None, locale)
    standing = [_chip(table, side, locale.number(values[index])) for side, values in score.by_side.items()]
    scores = tag("p", tag("small", locale.text(score.title)), standing) if chapter.round else None
    moves = tag("summary", locale.say("Moves ({n})", "Déplacements ({n})", n=len(chapter.moves)))
    story = tag(
        "div",
        _key(locale) if index == 0 else None,
        _news(chapter.news, locale),
        tag("details", moves, _news(chapter.moves, locale), open="") if chapter.moves else None,
        class_="story",
    )
    return tag(
        "section",
        tag("div", tag("h2", locale.text(chapter.title)), scores, class_="heading"),
        tag("div", drawn, story, class_="spread"),
        class_="round long" if len(chapter.news) + len(chapter.moves) > _MOST_NEWS_BESIDE_MAP else "round",
    )


def _news(news: Sequence[Text], locale: Locale) -> Markup:
    turn = "It is the turn of "
    return tag(
        "ol", (tag("li", locale.text(text), class_="turn" if text.en.startswith(turn) else None) for text in news)
    )


def _key(locale: Locale) -> Markup:
    meanings = {
        "●": locale.say("a model, at the end of the round", "une figurine, à la fin du round"),
        "—": locale.say("where it came from", "d’où elle vient"),
        "✕": locale.say("a casualty of the round", "une perte du round"),
        "①": locale.say("an objective, in its holder’s colour", "un objectif, à la couleur de qui le tient"),
        "?": locale.say("too close to call", "trop juste pour trancher"),
    }
    return tag("dl", ((tag("dt", symbol), tag("dd", meaning)) for symbol, meaning in meanings.items()), class_="key")


def _armies(game: Game, table: TableState, locale: Locale) -> Markup | None:
    if not any(model.side for model in table.models):
        return None
    headings = tag("th", locale.say("Left", "Restantes")), tag("th", locale.say("Points", "Points"))
    tables = (
        tag(
            "table",
            tag("thead", tag("tr", tag("th", _chip(game.table, side)), headings)),
            tag("tbody", _unit_rows(table, side, locale)),
        )
        for side in game.table.side_ids
    )
    heading = tag("div", tag("h2", locale.say("The armies", "Les armées")), class_="heading")
    return tag("section", heading, tag("div", tables, class_="armies"))


def _unit_rows(table: TableState, side: str, locale: Locale) -> Iterator[Markup]:
    units = {unit.id: unit for unit in table.units}
    members: dict[str, list[Miniature]] = defaultdict(list)
    for model in table.models:
        if model.side == side:
            # Models that nobody named or put in a unit share one row.
            members[model.unit_id if model.unit or model.name else ""].append(model)
    for key, models in members.items():
        unit = units.get(key)
        name = (
            (unit and unit.name) or (key and (models[0].unit or models[0].label)) or locale.say("Models", "Figurines")
        )
        points = (unit and unit.points) or sum(model.points or 0 for model in models)
        left = sum(model.status != "dead" for model in models)
        cells = (name, f"{left} / {len(models)}", locale.number(points) if points else "")
        yield tag("tr", (tag("td", cell) for cell in cells), class_=None if left else "destroyed")
