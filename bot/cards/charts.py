"""What every chart of measures over time shares."""

import datetime as dt
from collections.abc import Mapping, Sequence

from bot.cards import dates, numbers
from bot.cards.card import Chart, Figure
from bot.metrics.measures import measure
from bot.translation import say

ONSET = "▼"


def axis_labels(
    times: Sequence[dt.datetime], ids: Sequence[int | None], onset: int | None
) -> list[str]:
    """Days, or IDs where a day has several. `onset` is the place where a drop began."""
    labels = [dates.short_date(at) for at in times]
    if len(set(labels)) < len(labels):
        labels = [f"#{number}" for number in ids]
    return with_onset(labels, onset)


def with_onset(labels: Sequence[str], onset: int | None) -> list[str]:
    return [f"{ONSET} {label}" if place == onset else label for place, label in enumerate(labels)]


def line_chart(
    title: str, labels: Sequence[str], lines: Mapping[str, Sequence[float]], tag: str = ""
) -> Chart:
    """`lines` are measures that share a scale: all percentages, or all decimals."""
    scale, y_label = (1, say("Score")) if all(map(numbers.is_decimal, lines)) else (100, "%")
    named = {
        f"{numbers.title(name)} {tag}".strip(): [scale * value for value in values]
        for name, values in lines.items()
    }
    marked = any(label.startswith(ONSET) for label in labels)
    x_label = say("{onset} the change began", onset=ONSET) if marked else say("When")
    return Chart(title, labels, named, x_label, y_label)


def by_scale(names: Sequence[str]) -> list[list[str]]:
    """Percentages and decimals never share an axis, and each of a team's own scores has its own."""
    groups: dict[str | bool, list[str]] = {}
    for name in names:
        scale = name if measure(name).is_own else numbers.is_decimal(name)
        groups.setdefault(scale, []).append(name)
    return [*groups.values()]


def recent_figure(
    name: str, points: Sequence[tuple[int, dt.datetime, float]], onset: int | None = None
) -> Figure:
    """One measure, from each evaluation's ID, time and value. `onset` is an ID."""
    ids, times, values = zip(*points, strict=True)
    labels = axis_labels(times, ids, ids.index(onset) if onset in ids else None)
    spark = (
        say(
            "{sparkline}  {name}, the last {values} evaluations",
            sparkline=numbers.sparkline(values),
            name=name,
            values=len(values),
        ),
    )
    return Figure([line_chart(numbers.title(name), labels, {name: values})], "", [spark])
