"""Calendar periods. Their edges are worked out on dates, so a clock change can't move them."""

import calendar
import datetime as dt

from bot.commands.requests import Period

_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def start_of(day: dt.date, period: Period) -> dt.date:
    if period in _MONTHS:
        return day.replace(month=day.month - (day.month - 1) % _MONTHS[period], day=1)
    return day - dt.timedelta(days=day.weekday() if period == "week" else 0)


def following(start: dt.date, period: Period) -> dt.date:
    if period in _MONTHS:
        return _months_on(start, _MONTHS[period])
    return start + dt.timedelta(days=7 if period == "week" else 1)


def moved(day: dt.date, span: str, direction: int) -> dt.date:
    """The date a span such as 30d, 12w, 6m or 1y later (1) or earlier (-1)."""
    number, unit = int(span[:-1]) * direction, span[-1]
    if unit in "dw":
        return day + dt.timedelta(days=number * (7 if unit == "w" else 1))
    return _months_on(day, number * (12 if unit == "y" else 1))


def _months_on(day: dt.date, months: int) -> dt.date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    year = min(max(year, 1900), 9000)
    return dt.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
