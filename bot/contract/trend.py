"""The object of `trend`."""

from bot.contract.evaluation import series_json
from bot.contract.objects import Json
from bot.results.trend import Line, TrendLines


def trend_json(trend: TrendLines) -> Json:
    lines = [series_json(line.series) | {"points": _points(trend, line)} for line in trend.lines]
    return {
        "kind": "trend",
        "suite": trend.suite.name,
        "by": trend.by or "evaluation",
        "points": lines[0]["points"],
        "lines": lines,
        "others": [series_json(other) | {"evaluations": other.size} for other in trend.others],
    }


def _points(trend: TrendLines, line: Line) -> list[Json]:
    return [
        {
            "start": point.start.isoformat(),
            "id": point.id,
            "evaluations": point.evaluations,
            "measures": {name: point.value(name) for name in trend.measures},
            "defined": {name: values.count for name, values in point.measures.items()},
            "ranges": {name: [values.low, values.high] for name, values in point.measures.items()},
            "intervals": {name: list(bounds) for name, bounds in point.intervals.items()},
            "judgments_changed": point.relabelled,
        }
        for point in line.points
    ]
