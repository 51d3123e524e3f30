"""A trend, or a precision-recall curve, drawn as a PNG."""

import io
import math
import warnings
from collections.abc import Sequence

import matplotlib
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from bot.cards import numbers
from bot.cards.charts import by_scale
from bot.cards.curve import curve_headline
from bot.cards.naming import levels
from bot.cards.trend import labels, line_name, onset_place, summary
from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.phrases import clipped
from bot.results.curve import PrecisionRecall
from bot.results.evaluation import Evaluation
from bot.results.result import Result
from bot.results.trend import Line, Point, TrendLines

_COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#999933",
    "#000000",
)
_OWN_COLOURS = ("precision", "recall", "nDCG@10", "f1", "AP")
_LINE_STYLES = ("-o", "--s", ":^", "-.D")
_GREY, _RED = "#5f6368", "#c5221f"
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
            _trend(figure, result)
        elif isinstance(result, PrecisionRecall):
            _cut_offs(figure.subplots(), result)
        elif (
            isinstance(result, Evaluation) and result.scores.classes and result.scores.classes.best
        ):
            _curve(figure.subplots(), result)
        else:
            raise Refusal(
                "--chart draws a trend that has points, a curve, or predictions with scores."
            )
        figure.savefig(png := io.BytesIO(), format="png")
    return png.getvalue()


def _titles(axes: Axes, title: str, subtitle: str) -> None:
    axes.set_title(clipped(title, 95), loc="left", fontsize=12, fontweight="bold", pad=24)
    axes.text(0, 1.035, subtitle, transform=axes.transAxes, color=_GREY)


def _trend(figure: Figure, trend: TrendLines) -> None:
    groups = by_scale(trend.measures)
    panels = figure.subplots(len(groups), sharex=True, squeeze=False)[:, 0]
    for axes, names in zip(panels, groups, strict=True):
        for line, style in zip(trend.lines, _LINE_STYLES, strict=False):
            for name in names:
                _line(axes, trend, line, name, style)
        _marks(axes, trend, labelled=axes is panels[-1])
        low, high = axes.get_ylim()
        margin = max(0, 0.1 - (high - low)) / 2
        if not measure(names[0]).is_own:
            axes.set_ylim(
                max(low - margin, -1.02 if "mcc" in names else -0.02), min(high + margin, 1.02)
            )
        if not numbers.is_decimal(names[0]):
            axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
            axes.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    _ticks(panels[-1], trend)
    figure.legend(loc="outside lower center", ncols=5)
    how = "Bars are 95% intervals"
    if trend.by:
        how = f"Means by {trend.by}. Bars are ranges, or 95% intervals of lone evaluations"
    what = summary(trend, trend.lines[0])[1] if len(trend.lines) == 1 else "side by side"
    _titles(panels[0], f"{trend.suite.title}: {what}", f"{how}.")


def _marks(axes: Axes, trend: TrendLines, labelled: bool) -> None:
    line = trend.lines[0]
    xs = _places(trend, line)
    relabelled = [x for x, point in zip(xs, line.points, strict=True) if point.relabelled]
    for place, x in enumerate(relabelled):
        legend = "Judgments changed" if labelled and place == 0 else None
        axes.axvline(x, color=_GREY, linestyle=":", linewidth=1.2, label=legend)
    if (onset := onset_place(line, line.points)) is not None:
        legend = "The drop began" if labelled else None
        axes.axvline(xs[onset], color=_RED, linestyle="--", linewidth=1.2, label=legend)


def _ticks(axes: Axes, trend: TrendLines) -> None:
    points = trend.lines[0].points
    if trend.by is None or (len(trend.lines) == 1 and len(points) <= _MOST_TICKS):
        step = math.ceil(len(points) / _MOST_TICKS)
        axes.set_xticks(_places(trend, trend.lines[0])[::step], labels(points, trend.by)[::step])
    else:
        locator = dates.AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def _colour(name: str, among: Sequence[str]) -> str:
    """The usual measures have the same colour in every chart."""
    if name in _OWN_COLOURS:
        return _COLOURS[_OWN_COLOURS.index(name)]
    spare = _COLOURS[len(_OWN_COLOURS) :]
    return spare[[each for each in among if each not in _OWN_COLOURS].index(name) % len(spare)]


def _places(trend: TrendLines, line: Line) -> list[float]:
    if trend.by is None:
        return list(range(len(line.points)))
    return [float(dates.date2num(point.start.date())) for point in line.points]  # type: ignore[no-untyped-call]


def _line(axes: Axes, trend: TrendLines, line: Line, name: str, style: str) -> None:
    xs, colour = _places(trend, line), _colour(name, trend.measures)
    ys = [math.nan if (value := point.value(name)) is None else value for point in line.points]
    lows, highs = (
        zip(*(_spread(point, name) for point in line.points), strict=True) if xs else ((), ())
    )
    axes.fill_between(xs, lows, highs, color=colour, alpha=0.10, linewidth=0)
    axes.vlines(xs, lows, highs, color=colour, alpha=0.35, linewidth=1.2)
    size = 5 if len(xs) < 60 else 2
    axes.plot(xs, ys, style, color=colour, markersize=size, label=line_name(trend, line, name))


def _spread(point: Point, name: str) -> tuple[float, float]:
    values = point.measures.get(name)
    return point.intervals.get(name) or (
        (values.low, values.high) if values else (math.nan, math.nan)
    )


def _cut_offs(axes: Axes, found: PrecisionRecall) -> None:
    cuts = [point.at for point in found.points]
    for name in ("precision", "recall"):
        axes.plot(
            cuts,
            [getattr(point, name) for point in found.points],
            color=_colour(name, ()),
            label=numbers.title(name),
            marker="o" if len(cuts) <= 30 else "",
        )
    if found.chosen:
        axes.axvline(found.chosen.at, color=_GREY, linestyle="--", label="The chosen cut-off")
    axes.set(xlabel="Results kept (k)" if found.by_rank else "Threshold", ylim=(0, 1.02))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=found.by_rank))
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.legend()
    _titles(axes, curve_headline(found), f"{found.evaluation.suite.title} #{found.evaluation.id}")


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
    _titles(
        axes,
        f"{evaluation.suite.title}: {levels(evaluation.scores)}",
        f"Average precision {average}.",
    )
