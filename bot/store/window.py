"""The stretch of time that a request's period, since= and until= leave."""

import datetime as dt
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select
from sqlalchemy.orm import Session

from bot.commands.periods import Days, day_of, read_period
from bot.commands.requests import Dated
from bot.errors import NotFound, Refusal
from bot.scoring.evaluate import moment
from bot.store.series import measured_between
from bot.translation import say, together
from models import EvaluationRow

_DAY = dt.timedelta(days=1)
_EARLIEST = dt.date(1970, 1, 2)


@dataclass(frozen=True)
class Window:
    days: Days
    """As a card gives them. They stop at today."""
    start: dt.datetime
    end: dt.datetime
    """The first moment after it."""
    reaches_today: bool

    @property
    def is_given(self) -> bool:
        return self.days != Days()

    @property
    def holds(self) -> ColumnElement[bool]:
        return measured_between(self.start, self.end)


def window_of(request: Dated, now: dt.datetime) -> Window:
    """With until=, 30d is the 30 days that end then."""
    today = now.date()
    until = read_period(request.until, today).last if request.until else None
    since = read_period(request.since, today).first if request.since else None
    days = read_period(request.period, day_of(until or today)) if request.period else Days()
    if since and request.period:
        raise Refusal(say("Give a period or since=, not both."), "trend search since=2026-12-01")
    is_cut_short = until and (days.last is None or day_of(until) <= day_of(days.last))
    return window_between(Days(since or days.first, until if is_cut_short else days.last), now)


def window_between(days: Days, now: dt.datetime) -> Window:
    today, zone = now.date(), now.tzinfo
    last = days.last or today
    start = moment(days.first or _EARLIEST, zone)
    end = moment(last if isinstance(last, dt.datetime) else last + _DAY, zone)
    if start >= end or start.date() > today:
        raise Refusal(say("That period ends before it starts, or has not begun."))
    reaches_today = end > now
    if reaches_today:  # A fast clock may have stamped an evaluation tomorrow.
        end = max(end, moment(today + 3 * _DAY, zone))
    if days == Days():
        return Window(days, start, end, reaches_today)
    taken = Days(start.date() if days.first else None, min(day_of(last), today))
    return Window(taken, start, end, reaches_today)


def check_is_not_empty(session: Session, newest: Select[EvaluationRow], window: Window) -> None:
    """`newest` gives one evaluation. The refusal leads to the last before the window."""
    if session.scalar(newest.where(window.holds)):
        return
    first, last = window.days.first or _EARLIEST, window.days.last
    said = say("Nothing was recorded from {first} to {last}.", first=str(first), last=str(last))
    if first == last:
        said = say("Nothing was recorded on {day}.", day=str(first))
    earlier = session.scalar(newest.where(EvaluationRow.at < window.start))
    if earlier is None:
        raise NotFound(said)
    day = str(earlier.at.astimezone(window.start.tzinfo).date())
    hint = say("The last before that is #{id}, of {day}.", id=earlier.id, day=day)
    raise NotFound(together([said, hint], " "), f"show {earlier.id}")
