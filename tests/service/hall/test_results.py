import csv
import io
import time

import pytest

from service.hall.store import as_text
from tests.service.broadcast.staging import begin_on, give_points
from tests.service.hall.events import report
from tests.service.running import wait_until


def shows(hall, wanted):
    def results():
        return [(r["round"], r["table"], r["winner"], r["scores"]["a"]) for r in hall.call("GET", "results")]

    wait_until(lambda: results() == wanted, f"the results {wanted}")


def test_results_are_kept_across_rounds_corrections_and_restarts(mosquitto, hall, seat):
    table = seat("T1")
    hall.call("PUT", "timer", {"round": 1, "length_s": 600})
    begin_on(table)
    table.act("end", winner="b")
    shows(hall, [(1, "T1", "b", 0)])
    table.act("undo")
    shows(hall, [])
    table.act("end", winner="a")
    hall.call("PUT", "timer", {"round": 2, "length_s": 600})
    give_points(table, "a", 10)
    shows(hall, [(1, "T1", "a", 10)])

    exported = table.http.get("/api/game/export").content
    table.call("POST", "games", {})
    begin_on(table)
    table.act("end", winner="draw")
    both = [(1, "T1", "a", 10), (2, "T1", "draw", 0)]
    shows(hall, both)
    other = seat("T2")
    other.call("POST", "games/import", exported)
    give_points(other, "a", 1)
    shows(hall, both := [(1, "T1", "a", 11), both[1]])
    give_points(table, "a", 2)  # with which it sends its older account of the first game again
    shows(hall, both := [both[0], (2, "T1", "draw", 2)])

    mosquitto.stop()
    hall.restart()
    shows(hall, both)


def test_the_csv_has_a_line_for_each_player_and_names_stay_text(mosquitto, hall):
    sides = [{"id": "a", "name": '=HYPERLINK("x")', "faction": "T’au"}, {"id": "b", "name": 'Zoé "Z",\nII'}]
    result = {"game": "g", "begun_at": time.time(), "finished_at": time.time(), "sides": sides, "winner": "b"}
    results = [result | {"event": 9, "scores": {"a": -2, "b": 7.5}}]
    mosquitto.publish("tables/3-1/results", report("3-1", results=results), retain=True)
    shows(hall, [(None, "3-1", "b", -2)])
    file = hall.call("GET", "results.csv")
    assert file.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(file.decode("utf-8-sig")))) == [
        ["round", "table", "player", "faction", "score", "result", "opponent", "opponent_score"],
        ["", "'3-1", '\'=HYPERLINK("x")', "T’au", "-2", "loss", 'Zoé "Z", II', "7.5"],
        ["", "'3-1", 'Zoé "Z", II', "", "7.5", "win", '\'=HYPERLINK("x")', "-2"],
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "007", "1e5", "1/2", "'q"])
def test_what_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_other_names_are_left_as_they_are():
    assert [as_text(name) for name in ("Léa", "李", "12", "", "Jean-Luc")] == ["Léa", "李", "12", "", "Jean-Luc"]
    assert [as_text(name) for name in ("\t=1", "a;=1")] == ["' =1", "a;'=1"]
