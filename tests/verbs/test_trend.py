import datetime as dt
from pathlib import Path

import pytest

from tests.support.runs import timed_run

pytestmark = pytest.mark.usefixtures("database")


def values(trend, name="precision"):
    return [point["measures"][name] for point in trend["points"]]


def test_a_period_is_the_mean_of_defined_values_and_an_empty_one_is_a_gap(evalbot):
    evalbot("s tp=1 fp=1 fn=0 date=2026-03-01")
    evalbot("s tp=900 fp=100 fn=0 date=2026-03-01")
    evalbot("s tp=0 fp=0 fn=5 date=2026-03-01")
    evalbot("s tp=1 fp=3 fn=0 date=2026-03-03")
    trend = evalbot("trend s by=day")
    assert values(trend) == [pytest.approx(0.7), None, 0.25]
    assert [point["evaluations"] for point in trend["points"]] == [3, 0, 1]
    assert trend["points"][0]["ranges"]["precision"] == [0.5, 0.9]


def test_twenty_evaluations_get_a_point_each_and_more_get_periods(evalbot):
    for day in range(1, 21):
        evalbot(f"s {day} 5 5 date=2026-03-{day:02}")
    assert (evalbot("trend s")["by"], len(evalbot("trend s")["points"])) == ("evaluation", 20)
    evalbot("s 1 5 5 date=2026-03-20")
    assert evalbot("trend s")["by"] == "day"
    weeks = evalbot("trend s by=week")["points"]
    assert [(p["start"][:10], p["evaluations"]) for p in weeks[:2]] == [
        ("2026-02-23", 1),
        ("2026-03-02", 7),
    ]


def test_days_begin_in_the_configured_zone_across_a_clock_change(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_TIMEZONE", "Europe/Berlin")
    for at in ("2026-03-28T23:30:00Z", "2026-03-29T21:30:00Z", "2026-03-29T22:30:00Z"):
        evalbot(f"s 1 1 1 date={at}")
    assert [(p["start"], p["evaluations"]) for p in evalbot("trend s by=day")["points"]] == [
        ("2026-03-29T00:00:00+01:00", 2),
        ("2026-03-30T00:00:00+02:00", 1),
    ]


def test_windows(evalbot):
    today = dt.datetime.now(dt.UTC).date()
    for ago in (0, 29, 30, 400):
        evalbot(f"s 1 1 1 date={today - dt.timedelta(days=ago)}")
    sizes = {
        window: len(evalbot(f"trend s {window}")["points"])
        for window in ("30d", "12w", "2y", "all")
    }
    assert sizes == {"30d": 2, "12w": 3, "2y": 4, "all": 4}
    day = today - dt.timedelta(days=30)
    assert len(evalbot(f"trend s since={day} until={day}")["points"]) == 1


def test_the_largest_series_is_shown_and_tags_go_side_by_side(evalbot):
    for words in ("1 1 1 tag=a", "1 1 1 tag=a", "3 1 1 tag=b"):
        evalbot(f"s {words}")
    trend = evalbot("trend s")
    assert (values(trend), trend["others"][0]["tag"]) == ([0.5, 0.5], "b")
    assert [values(line) for line in evalbot("trend s tag=b,a")["lines"]] == [[0.75], [0.5]]


def test_a_measure_that_was_not_stored_can_be_worked_out(evalbot):
    evalbot("s 8 10 12")
    assert "rescore=yes" in evalbot.run("trend s measures=F2")
    assert values(evalbot("trend s measures=F2 rescore=yes"), "F2") == [pytest.approx(40 / 98)]


def test_the_terminal_gets_sparklines_and_a_png(evalbot):
    evalbot("s 1 9 1 'tag=$a_$' date=2026-03-01")
    evalbot("s 9 1 1 'tag=$a_$' date=2026-03-03")
    text = evalbot.run("trend s 'tag=$a_$,$a_$' by=day --chart out.png")
    assert "precision rose from 10.0% to 90.0%" in text
    assert "▁·█" in text
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_chosen_measures_lead_the_charts_too(slack, evalbot):
    for _ in range(2):
        evalbot(f"s {timed_run({'a': [100, 120]})}")
    evalbot("configure s measures=latency_ms,AP")
    charts = slack.command("trend s").message().blocks("data_visualization")
    assert [each["title"] for each in charts] == ["latency_ms", "AP"]
