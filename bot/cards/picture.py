"""A trend, or a precision-recall curve, drawn as a PNG."""

import io
import math
import warnings

import matplotlib
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from bot.cards import numbers
from bot.cards.evaluation import headline
from bot.cards.trend import label, line_name, summary
from bot.errors import Refusal
from bot.phrases import clipped
from bot.results.evaluation import Evaluation
from bot.results.result import Result
from bot.results.trend import Line, Point, TrendLines

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")  # Okabe and Ito's
_GREY = "#5f6368"
_MOST_TICKS = 10
_STYLE = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c4c7c5",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e8eaed",
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "ytick.left": False,
    "legend.frameon": False,
}


def picture(result: Result) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(
            figsize=(9, 4.8), dpi=130, layout=ConstrainedLayoutEngine(h_pad=0.12, w_pad=0.15)
        )
        if isinstance(result, TrendLines) and any(line.points for line in result.lines):
            _trend(figure.subplots(), result)
        elif (
            isinstance(result, Evaluation) and result.scores.classes and result.scores.classes.best
        ):
            _curve(figure.subplots(), result)
        else:
            raise Refusal("--chart draws a trend that has points, or predictions with scores.")
        figure.savefig(png := io.BytesIO(), format="png")
    return png.getvalue()


def _titles(axes: Axes, title: str, subtitle: str) -> None:
    axes.set_title(clipped(title, 95), loc="left", fontsize=12, fontweight="bold", pad=24)
    axes.text(0, 1.035, subtitle, transform=axes.transAxes, color=_GREY)


def _trend(axes: Axes, trend: TrendLines) -> None:
    drawn = [(line, name) for line in trend.lines for name in trend.measures]
    for place, (line, name) in enumerate(drawn):
        _line(axes, trend, line, name, _COLOURS[place % len(_COLOURS)])
    points = trend.lines[0].points
    marks = [
        x
        for x, point in zip(_places(trend, trend.lines[0]), points, strict=True)
        if point.relabelled
    ]
    for place, x in enumerate(marks):
        legend = None if place else "Judgments changed"
        axes.axvline(x, color=_GREY, linestyle=":", linewidth=1.2, label=legend)

    if trend.by is None or (len(trend.lines) == 1 and len(points) <= _MOST_TICKS):
        step = math.ceil(len(points) / _MOST_TICKS)
        labels = [label(point, trend.by).replace(" ", "\n", 1) for point in points]
        axes.set_xticks(_places(trend, trend.lines[0])[::step], labels[::step])
    else:
        locator = dates.AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    low, high = axes.get_ylim()
    margin = max(0, 0.1 - (high - low)) / 2
    axes.set_ylim(
        max(low - margin, -1.02 if "mcc" in trend.measures else -0.02), min(high + margin, 1.02)
    )
    if not all(map(numbers.is_decimal, trend.measures)):
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.figure.legend(loc="outside lower center", ncols=5)
    bars = "Bars are 95% intervals"
    how = (
        f"Means by {trend.by}. Bars are ranges, or 95% intervals of lone evaluations"
        if trend.by
        else bars
    )
    what = summary(trend, trend.lines[0]) if len(trend.lines) == 1 else "side by side"
    _titles(axes, f"{trend.suite.title}: {what}", f"{how}.")


def _places(trend: TrendLines, line: Line) -> list[float]:
    if trend.by is None:
        return list(range(len(line.points)))
    return [float(dates.date2num(point.start.date())) for point in line.points]  # type: ignore[no-untyped-call]


def _line(axes: Axes, trend: TrendLines, line: Line, name: str, colour: str) -> None:
    xs = _places(trend, line)
    ys = [math.nan if (value := point.value(name)) is None else value for point in line.points]
    lows, highs = (
        zip(*(_spread(point, name) for point in line.points), strict=True) if xs else ((), ())
    )
    axes.fill_between(xs, lows, highs, color=colour, alpha=0.10, linewidth=0)
    axes.vlines(xs, lows, highs, color=colour, alpha=0.35, linewidth=1.2)
    size = 5 if len(xs) < 60 else 2
    axes.plot(xs, ys, "-o", color=colour, markersize=size, label=line_name(trend, line, name))


def _spread(point: Point, name: str) -> tuple[float, float]:
    values = point.measures.get(name)
    return point.intervals.get(name) or (
        (values.low, values.high) if values else (math.nan, math.nan)
    )


def _curve(axes: Axes, evaluation: Evaluation) -> None:
    details = evaluation.scores.classes
    assert details is not None
    assert details.best is not None
    recalls = [0, *(point.recall for point in details.curve)]
    precisions = [details.curve[0].precision, *(point.precision for point in details.curve)]
    axes.step(recalls, precisions, where="pre", color=_COLOURS[0])
    best = details.best
    name = f"Best F1, {numbers.shown('f1', best.f1)}, at {best.score:g}"
    axes.plot(best.recall, best.precision, "o", color=_COLOURS[1], label=name)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.01), ylim=(0, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ticker.PercentFormatter(1))
    axes.legend(loc="lower left")
    average = numbers.shown("AP", evaluation.scores.measures["AP"])
    _titles(axes, headline(evaluation), f"Average precision {average}.")
