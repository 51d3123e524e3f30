"""A measure's value and interval, for any cases."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bot.cases.areas import Area
from bot.cases.cases import Cases
from bot.cases.means import Mean
from bot.cases.method import Method
from bot.cases.rates import Rate
from bot.metrics.arrays import Floats
from bot.metrics.intervals import Interval
from bot.metrics.measures import OF_SCORES, measure
from bot.metrics.units import Pooling


def method_for(cases: Cases, name: str) -> Method:
    if name in cases.values or cases.tallies is None or cases.tallies.pooling is Pooling.MEAN:
        return Mean(name)
    return Area(name) if name in OF_SCORES else Rate(name)


def value_of(cases: Cases, name: str) -> float | None:
    """None where it is undefined, or the cases lack what it needs."""
    percentile = measure(name).percentile
    if percentile is None:
        return method_for(cases, name).value(cases) if cases.size else None
    values = own_values(cases, measure(name).score)
    known = cases.where(~np.isnan(values))
    if not known.size:
        return None
    method: Any = "linear" if known.weights is None else "inverted_cdf"
    values = own_values(known, measure(name).score)
    return float(np.percentile(values, percentile, method=method, weights=known.weights))


def values_of(cases: Cases, names: Iterable[str]) -> dict[str, float | None]:
    return {name: value_of(cases, name) for name in names}


def intervals_of(cases: Cases, names: Iterable[str]) -> dict[str, Interval]:
    intervals = {name: method_for(cases, name).interval(cases) for name in names if cases.size}
    return {name: interval for name, interval in intervals.items() if interval}


def worths_of(cases: Cases, names: Iterable[str]) -> dict[str, float]:
    """See `Estimate.worth`."""
    worths = {name: method_for(cases, name).worth(cases) for name in names}
    return {name: round(worth, 3) for name, worth in worths.items() if worth}


def own_values(cases: Cases, name: str) -> Floats:
    return method_for(cases, name).own_values(cases)


def by_case(cases: Cases, names: Iterable[str]) -> dict[str, dict[str, float | None]]:
    """Each case's own values, by its ID."""
    columns = {name: own_values(cases, name) for name in names}
    cells = {name: np.where(np.isnan(each), None, each).tolist() for name, each in columns.items()}  # type: ignore[call-overload]
    return {
        case: {name: column[place] for name, column in cells.items()}
        for place, case in enumerate(cases.ids)
    }
