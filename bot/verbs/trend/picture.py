"""A trend as a PNG."""

import datetime as dt
import math

from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot import translation
from bot.cards import numbers
from bot.cards.charts import by_scale
from bot.cards.picture import GREY, RED, colour_of, png, set_titles
from bot.metrics.measures import measure
from bot.phrases import all_of
from bot.translation import date_as, say
from bot.values.points import Point
from bot.verbs.base.views import picture_of
from bot.verbs.trend.labels import (
    PERIODS,
    hidden_newest,
    labels,
    line_name,
    onset_place,
    title_of,
)
from bot.verbs.trend.result import TrendLine, TrendLines
from bot.verbs.trend.summary import summary

_LINE_STYLES = ("-o", "--s", ":^", "-.D")
_MOST_TICKS = 10
_A_YEAR = dt.timedelta(days=365)
_SMALL_MARKERS_FROM = 60
_LEAST_Y_SPAN = 0.1


@picture_of.register
def trend_picture(trend: TrendLines) -> bytes | None:
    if not any(line.points for line in trend.lines):
        return None
    return png(lambda figure: _trend(figure, trend))


def _trend(figure: Figure, trend: TrendLines) -> None:
    groups = by_scale(trend.measures)
    panels = figure.subplots(len(groups), sharex=True, squeeze=False)[:, 0]
    for axes, names in zip(panels, groups, strict=True):
        for line, style in zip(trend.lines, _LINE_STYLES, strict=False):
            for name in names:
                _line(axes, trend, line, name, style)
        _marks(axes, trend, labelled=axes is panels[-1])
        _y_axis(axes, names)
    _ticks(panels[-1], trend)
    figure.legend(loc="outside lower center", ncols=5)
    how = say("Bars are 95% intervals")
    if trend.by:
        how = say(
            "Means by {by}. Bars are ranges, or 95% intervals of lone evaluations",
            by=PERIODS[trend.by],
        )
    what = summary(trend, trend.lines[0])[1] if len(trend.lines) == 1 else say("side by side")
    set_titles(panels[0], ": ".join(filter(None, (title_of(trend), what))), f"{how}.")


def _y_axis(axes: Axes, names: list[str]) -> None:
    low, high = axes.get_ylim()
    if not measure(names[0]).is_own:
        margin = max(0, _LEAST_Y_SPAN - (high - low)) / 2
        lowest = -1.02 if "mcc" in names else -0.02
        axes.set_ylim(max(low - margin, lowest), min(high + margin, 1.02))
    if not numbers.is_decimal(names[0]):
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
        axes.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        axes.yaxis.set_major_formatter(lambda value, _: translation.figure(value, ",.10g"))
    axes.set_ylabel(all_of(map(numbers.title, names[:3])), color=GREY)


def _marks(axes: Axes, trend: TrendLines, labelled: bool) -> None:
    line = trend.lines[0]
    xs = _places(trend, line)
    relabelled = [x for x, point in zip(xs, line.points, strict=True) if point.relabelled]
    for place, x in enumerate(relabelled):
        legend = say("Judgments changed") if labelled and place == 0 else None
        axes.axvline(x, color=GREY, linestyle=":", linewidth=1.2, label=legend)
    onset = onset_place(line, line.points)
    if onset is not None:
        legend = say("The drop began") if labelled else None
        axes.axvline(xs[onset], color=RED, linestyle="--", linewidth=1.2, label=legend)


def _ticks(axes: Axes, trend: TrendLines) -> None:
    points = trend.lines[0].points
    if trend.by is None or (len(trend.lines) == 1 and len(points) <= _MOST_TICKS):
        step = math.ceil(len(points) / _MOST_TICKS)
        axes.set_xticks(_places(trend, trend.lines[0])[::step], labels(points, trend.by)[::step])
    else:
        locator = dates.AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        is_long = bool(points) and points[-1].start - points[0].start > _A_YEAR
        pattern = "MMM y" if is_long else "d MMM"
        axes.xaxis.set_major_formatter(lambda day, _: date_as(dates.num2date(day), pattern))  # type: ignore[no-untyped-call]


def _places(trend: TrendLines, line: TrendLine) -> list[float]:
    if trend.by is None:
        return list(range(len(line.points)))
    return [_day_of(point) for point in line.points]


def _day_of(point: Point) -> float:
    return float(dates.date2num(point.start.date()))  # type: ignore[no-untyped-call]


def _line(axes: Axes, trend: TrendLines, line: TrendLine, name: str, style: str) -> None:
    """It runs on across periods that have no value."""
    colour = colour_of(name, trend.measures)
    placed = list(zip(_places(trend, line), line.points, strict=True))
    if newest := hidden_newest(trend, line):
        placed.append((_day_of(newest), newest))
    placed = [(x, point) for x, point in placed if name in point.measures]
    xs = [x for x, _ in placed]
    ys = [point.like_for_like(name) for _, point in placed]
    spreads = [_spread(point, name) for _, point in placed]
    lows = [low for low, _ in spreads]
    highs = [high for _, high in spreads]
    axes.fill_between(xs, lows, highs, color=colour, alpha=0.10, linewidth=0)
    axes.vlines(xs, lows, highs, color=colour, alpha=0.35, linewidth=1.2)
    size = 5 if len(xs) < _SMALL_MARKERS_FROM else 2
    label = line_name(trend, line, name)
    axes.plot(xs, ys, style, color=colour, markersize=size, label=label, zorder=3)


def _spread(point: Point, name: str) -> tuple[float, float]:
    values = point.measures[name]
    low, high = point.intervals.get(name) or (values.low, values.high)
    shift = point.shifts.get(name, 0)
    return low + shift, high + shift
