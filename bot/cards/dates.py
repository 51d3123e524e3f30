"""When something happened, as a person would say it."""

import datetime as dt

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
