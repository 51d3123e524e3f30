"""When something happened, as a person would say it."""

import datetime as dt

from bot.commands.periods import Days
from bot.translation import date_as, say

_DAYS_WITHOUT_YEAR = 300


def days_ago(moment: dt.datetime) -> int:
    """`moment` is in the reader's time zone."""
    return (dt.datetime.now(moment.tzinfo).date() - moment.date()).days


def day(moment: dt.datetime) -> str:
    """today, yesterday, Tuesday or 3 Dec."""
    ago = days_ago(moment)
    if ago <= 1:
        return say("yesterday") if ago == 1 else say("today")
    if ago < 7:
        return date_as(moment, "EEEE")
    if ago < _DAYS_WITHOUT_YEAR:
        return short_date(moment)
    return full_date(moment)


def on_day(moment: dt.datetime) -> str:
    return day(moment) if days_ago(moment) <= 1 else say("on {day}", day=day(moment))


def since(start: dt.datetime, now: dt.datetime) -> str:
    return on_day(start) if start.date() == now.date() else say("since {day}", day=day(start))


def full_date(moment: dt.datetime) -> str:
    return date_as(moment, "d MMM y")


def short_date(moment: dt.datetime) -> str:
    return date_as(moment, "d MMM")


def stretch(days: Days) -> str:
    """Such as 1–31 Dec. The year is given once it is not plain."""
    first, last = days.first, days.last
    if last is None:
        return say("all time")
    is_long_ago = (dt.datetime.now(dt.UTC).date() - (first or last)).days >= _DAYS_WITHOUT_YEAR
    pattern = "d MMM y" if is_long_ago else "d MMM"
    if first is None:
        return say("until {day}", day=date_as(last, pattern))
    if first == last:
        return date_as(last, pattern)
    is_of_one_month = first.replace(day=1) == last.replace(day=1)
    return f"{date_as(first, 'd' if is_of_one_month else pattern)}–{date_as(last, pattern)}"
