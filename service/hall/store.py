"""The tournament's rounds and results, in one SQLite file."""

import csv
import io
import re
import time
from collections.abc import Iterable
from pathlib import Path

from service.errors import ServiceError
from service.hall.broker import Delivery
from service.hall.tables import name_order
from service.hall.topics import GameResult, RecentResults, RoundTimer, Scoresheet
from service.storage.database import Database, Format

FORMAT = Format(
    "hall",
    application_id=0x54504C48,
    scripts=(
        "CREATE TABLE rounds (number INTEGER PRIMARY KEY, started_at REAL NOT NULL, timer TEXT NOT NULL);"
        "CREATE TABLE results (game TEXT PRIMARY KEY, name TEXT NOT NULL, played_at REAL NOT NULL, "
        "result TEXT NOT NULL)",
    ),
)
MOST_GAMES = 20_000
_COLUMNS = ("round", "table", "player", "faction", "score", "result", "opponent", "opponent_score")


class ResultRow(Scoresheet):
    round: int | None
    table: str


class TournamentStore:
    """Only the broker's thread adds results."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "hall.sqlite", FORMAT)
        self.revision = 0  # goes up when `results` may have changed
        stored = self._database.read("SELECT game, result FROM results")
        self._last_event = {game: GameResult.model_validate_json(result).event for game, result in stored}
        last = self._database.read("SELECT timer FROM rounds ORDER BY number DESC LIMIT 1")
        self._timer = RoundTimer.model_validate_json(last[0][0]) if last else None

    def close(self) -> None:
        self._database.close()

    def timer(self) -> RoundTimer | None:
        """As it stands now. It runs on while the hall is stopped, as the tables' copies do."""
        return self._timer and self._timer.after(time.time() - self._timer.time)

    def set_timer(self, timer: RoundTimer) -> None:
        """Going back to a round takes back those after it, and keeps the time at which it first began."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM rounds WHERE number > ?", (timer.round,))
            connection.execute(
                "INSERT INTO rounds VALUES (?, ?, ?) ON CONFLICT (number) DO UPDATE SET timer = excluded.timer",
                (timer.round, timer.time, timer.model_dump_json()),
            )
        self._timer, self.revision = timer, self.revision + 1

    def add(self, delivery: Delivery[RecentResults]) -> None:
        """A game that is told again is corrected, and keeps its table and its round."""
        told = delivery.message
        if not (news := [result for result in told.results if result.event > self._last_event.get(result.game, -1)]):
            return
        if len(self._last_event.keys() | {result.game for result in news}) > MOST_GAMES:
            raise ServiceError("an event has at most {n} games", "un tournoi a au plus {n} parties", n=MOST_GAMES)
        slow_by_s = time.time() - delivery.age_s - told.time  # the table's clock
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT INTO results VALUES (?, ?, ?, ?) ON CONFLICT (game) DO UPDATE SET result = excluded.result",
                [(r.game, told.name, (r.begun_at + r.finished_at) / 2 + slow_by_s, r.model_dump_json()) for r in news],
            )
        self._last_event |= {result.game: result.event for result in news}
        self.revision += 1

    def results(self) -> list[ResultRow]:
        """A game belongs to the round that was on half-way through it, since it may begin early and end late."""
        stored = self._database.read(
            "SELECT (SELECT max(number) FROM rounds WHERE started_at <= played_at), name, result "
            "FROM results ORDER BY played_at"
        )
        rows = [ResultRow(round=n, table=name, **dict(GameResult.model_validate_json(r))) for n, name, r in stored]
        return sorted((row for row in rows if row.winner), key=lambda row: (row.round or 0, name_order(row.table)))


def results_csv(results: Iterable[ResultRow]) -> bytes:
    """A line for each player of each game. Without the byte-order mark, Excel garbles accents."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for game in results:
        scores = {side: int(score) if score == int(score) else score for side, score in game.scores.items()}
        for side in game.sides:
            others = [other for other in game.sides if other is not side]
            outcome = "win" if game.winner == side.id else "draw" if game.winner == "draw" else "loss"
            who = map(as_text, (game.table, side.name, side.faction))
            against = as_text(", ".join(o.name for o in others)), max((scores.get(o.id, 0) for o in others), default=0)
            writer.writerow((game.round, *who, scores.get(side.id, 0), outcome, *against))
    return out.getvalue().encode("utf-8-sig")


def as_text(name: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a formula, a date or another number."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    name = re.sub(r';(?=[\s"]*[-=+@])', ";'", name)  # where Excel splits at semicolons, it splits inside quotes too
    return name if re.match(r"[^\W\d]|[1-9][0-9]{0,8}$|$", name) else f"'{name}"
