"""Periods, read on Saturday 2 January 2027. The days were counted on a calendar."""

import datetime as dt

import pytest

from bot.commands.periods import is_a_period, periods_in, read_period

TODAY = dt.date(2027, 1, 2)
PERIODS = {
    "30d|last 30 days|the past 30 days|30 hari terakhir": "2026-12-04 2027-01-02",
    "2w|the last two weeks|dua minggu terakhir": "2026-12-20 2027-01-02",
    "past week|seminggu terakhir|7 days": "2026-12-27 2027-01-02",
    "today|hari ini|Saturday|this morning": "2027-01-02 2027-01-02",
    "yesterday|kemarin|Friday|hari Jumat|1 Jan": "2027-01-01 2027-01-01",
    "last night|semalam": "2027-01-01 2027-01-02",
    "last Saturday|7 days ago|7 hari yang lalu|Sabtu lalu": "2026-12-26 2026-12-26",
    "Sunday|hari Minggu": "2026-12-27 2026-12-27",
    "2026-12-01|December 1|1 Dec|Dec 1st, 2026|the 1st of December|tanggal 1 Desember": (
        "2026-12-01 2026-12-01"
    ),
    "13/12/2026|13 December 2026": "2026-12-13 2026-12-13",
    "January 3": "2026-01-03 2026-01-03",
    "2026-12|December|last month|bulan lalu|bulan Desember|Dec 2026|a month ago": (
        "2026-12-01 2026-12-31"
    ),
    "January|this month|bulan ini": "2027-01-01 2027-01-31",
    "February": "2026-02-01 2026-02-28",
    "Q4|last quarter|2026-Q4|kuartal 4|October..December|from October to December|Oct-Dec": (
        "2026-10-01 2026-12-31"
    ),
    "this week|minggu ini": "2026-12-28 2027-01-03",
    "last week|minggu lalu|pekan kemarin": "2026-12-21 2026-12-27",
    "2026|last year|tahun lalu|tahun 2026": "2026-01-01 2026-12-31",
    "since Monday|sejak Senin|after 27 December": "2026-12-28 None",
    "before December|until November": "None 2026-11-30",
    "December..February": "2025-12-01 2026-02-28",
    "1-15 December|between 1 and 15 December|1 sampai 15 Desember|2026-12-01..2026-12-15": (
        "2026-12-01 2026-12-15"
    ),
    "yesterday..today": "2027-01-01 2027-01-02",
    "all|all time": "None None",
}


@pytest.mark.parametrize(("spellings", "days"), PERIODS.items())
def test_a_period_has_its_days(spellings, days):
    found = {each: read_period(each, TODAY) for each in spellings.split("|")}
    assert {each: f"{it.first} {it.last}" for each, it in found.items()} == dict.fromkeys(
        found, days
    )


@pytest.mark.parametrize(
    "text", ["search", "30x", "0d", "31 February", "2026-13", "01/02/2026", "Q5", "week", "57"]
)
def test_what_has_no_one_reading_is_no_period(text):
    assert not is_a_period(text)


def test_periods_are_found_among_other_words():
    words = [
        "compare",
        "search",
        "this",
        "month",
        "vs",
        "the",
        "last",
        "3",
        "weeks",
        "for",
        "the",
        "team",
    ]
    found = [" ".join(words[start:end]) for start, end in periods_in(words)]
    assert found == ["this month", "the last 3 weeks"]
