"""Loading a CSV."""

from pathlib import Path

import pytest


def test_old_history_loads_once(evalbot, database):
    rows = [f"2026-01-{day:02};80;20;20;" for day in range(1, 9)] + ["2026-01-09;60;20;40;'=x"] * 2
    Path("old.csv").write_text(
        "\r\n".join(["\ufeffOur numbers", "Date;TP;FP;FN;Note", *rows[::-1], ";;;;"])
    )
    assert evalbot("load old.csv --suite s")["added"] == 10
    assert evalbot("load old.csv --suite s")["added"] == 0
    found = evalbot("why s")
    assert (found["state"], found["onset_note"]) == ("dropped", "=x")


def test_an_export_loads_elsewhere_and_adds_nothing_here(evalbot, monkeypatch):
    evalbot("s retrieved=a,b relevant=b,c k=5 tag=t note=-x")
    Path("s.csv").write_text(evalbot.run("export s"))
    assert evalbot("load s.csv")["added"] == 0
    before = evalbot("show 1")
    monkeypatch.setenv("EVALBOT_DATABASE_URL", "sqlite:///new.db")
    evalbot("load s.csv")
    kept = ("suite", "at", "note", "tag", "k", "counts", "measures")
    assert [evalbot("show 1")[key] for key in kept] == [before[key] for key in kept]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("03/04/2026,1,1,1,", "year-month-day"),
        ("2026-01-02,x,1,1,", "“x”"),
        ("2026-01-02,1,1,1,0.9", "not those of its counts"),
    ],
)
def test_a_bad_row_loads_nothing(evalbot, row, said):
    Path("old.csv").write_text(f"date,tp,fp,fn,recall\n2026-01-01,1,1,1,0.5\n{row}\n")
    message = evalbot.refusal("load old.csv")
    assert ("line 3" in message, said in message, evalbot("suites")["total"]) == (True, True, 0)


def test_one_date_that_has_one_reading_settles_its_column(evalbot):
    Path("old.csv").write_text("date,tp,fp\n02/01/2026,1 200,1\n13/01/2026,1,1\n14 Jan 2026,1,1\n")
    evalbot("load old.csv")
    days = [each["at"][:10] for each in evalbot("history")["evaluations"]]
    assert days == ["2026-01-14", "2026-01-13", "2026-01-02"]


def test_loading_again_under_another_time_zone_adds_nothing(database, evalbot, monkeypatch):
    Path("old.csv").write_text("date,tp,fp\n2026-01-01,8,2\n2026-01-02,8,2\n2026-01-02T09:10,8,2\n")
    assert evalbot("load old.csv")["added"] == 3
    monkeypatch.setenv("EVALBOT_TIMEZONE", "Asia/Jakarta")
    Path("old.csv").write_text(Path("old.csv").read_text() + "2026-01-03,8,2\n")
    assert evalbot("load old.csv")["added"] == 1


def test_equal_rows_an_hour_apart_are_not_doubled_by_another_zone(evalbot, monkeypatch):
    Path("old.csv").write_text("date,tp,fp\n2026-01-05T09:00,8,2\n2026-01-05T10:00,8,2\n")
    for zone, added in (("Europe/Berlin", 2), ("UTC", 0)):
        monkeypatch.setenv("EVALBOT_TIMEZONE", zone)
        assert evalbot("load old.csv")["added"] == added


def test_a_time_with_a_zone_is_not_taken_for_the_next_days_midnight(evalbot):
    for date in ("2026-01-05T15:00Z", "2026-01-06"):
        Path("old.csv").write_text(f"date,tp,fp\n{date},8,2\n")
        assert evalbot("load old.csv")["added"] == 1


def test_loading_again_judges_what_an_interrupted_load_left(evalbot, monkeypatch):
    rows = [
        f"2026-01-{day:02},{800 + day if day < 20 else 400},100,{200 if day < 20 else 600}"
        for day in range(1, 23)
    ]
    Path("old.csv").write_text("\n".join(["date,tp,fp,fn", *rows]))
    with monkeypatch.context() as interrupted:
        interrupted.setattr("bot.admin.series_load.SeriesLoad.judge", lambda _: None)
        evalbot("load old.csv")
    assert evalbot("load old.csv")["added"] == 0
    assert evalbot("why")["state"] == "dropped"


def test_a_suite_that_cannot_be_made_is_refused_before_any_row_is_added(evalbot):
    Path("old.csv").write_text("date,suite,tp,fp\n2026-01-05,good,8,2\n2026-01-05,C123/nope,8,2\n")
    assert "line 3" in evalbot.refusal("load old.csv")
    assert evalbot("suites")["total"] == 0


def test_it_says_where_the_rows_went_and_what_it_ignored(evalbot):
    Path("old.csv").write_text("Date;TP;FP;FN;Comment\n2026-01-05;8;2;2;first\n")
    assert (
        "to default; 0 were there already. Ignored: comment." in evalbot("load old.csv")["message"]
    )
