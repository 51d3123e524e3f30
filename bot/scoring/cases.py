"""Scores of cases that came with their own answers or scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bot.cases.areas import Area, sweep_of
from bot.cases.cases import Cases
from bot.cases.from_items import Classified
from bot.cases.measuring import intervals_of, values_of, worths_of
from bot.cases.rates import can_give
from bot.cases.slices import slice_scores
from bot.cases.slopes import Totals
from bot.cases.tallies import FN, Tallies
from bot.errors import Refusal
from bot.metrics.classes import MOST_CURVE_POINTS
from bot.metrics.counts import Counts
from bot.metrics.measures import OF_SCORES, measure
from bot.metrics.units import Pooling
from bot.phrases import counted_cases, quoted
from bot.scoring.counts import SET_MEASURES
from bot.translation import say
from bot.values.scores import (
    HEADLINE_MEASURES,
    CaseSummary,
    ClassDetails,
    Conventions,
    Kind,
    Scores,
)

_RATES = ("precision", "recall", "f1")
_MOST_MISTAKES = 200


def score_cases(cases: Cases, kind: Kind, conventions: Conventions) -> Scores:
    rates = _rates_of(cases.tallies)
    names = list(dict.fromkeys((*rates, *cases.values, *conventions.measures)))
    measures = values_of(cases, [name for name in names if name not in _areas_of(cases)])
    classes = None
    if isinstance(cases.source, Classified):
        classes, areas = _of_a_classifier(cases, cases.source.positive)
        measures |= areas
    else:
        _check_has_the_counts(cases, conventions.measures)

    usual = [name for name in HEADLINE_MEASURES if name in rates]
    if cases.classes:
        usual.append("accuracy")
    if measures.get("roc_auc") is not None:
        usual.append("roc_auc")
    summary = _summary(
        cases, [*measures], tuple(dict.fromkeys((*usual, *cases.values))), conventions
    )
    counts = Counts(0)
    if cases.tallies:
        counts = _rounded(Totals.of(cases).pooled, summary.trials)
        summary = _with_both_means(summary, cases, cases.tallies, names)
    return Scores(
        kind,
        conventions,
        counts,
        measures,
        intervals_of(cases, names),
        warnings=tuple(_blank_warnings(summary)),
        classes=classes,
        cases=summary,
    )


def _rates_of(tallies: Tallies | None) -> list[str]:
    if tallies is None:
        return []
    has_two_classes = tallies.one_class_each and not tallies.has_several_classes
    names = SET_MEASURES if has_two_classes else (*_RATES, "accuracy")
    return [name for name in names if can_give(tallies, name)]


def _areas_of(cases: Cases) -> Sequence[str]:
    return () if cases.confidence is None else OF_SCORES


def _check_has_the_counts(cases: Cases, names: Sequence[str]) -> None:
    for name in names:
        is_given = name in cases.values or (cases.tallies and can_give(cases.tallies, name))
        if not (is_given or measure(name).family.ranked):
            raise Refusal(
                say("These cases lack a count that {name} needs.", name=quoted(name)),
                "help measures",
            )


def _summary(
    cases: Cases, names: Sequence[str], usual: tuple[str, ...], conventions: Conventions
) -> CaseSummary:
    return CaseSummary(
        unit=cases.unit,
        size=cases.how_many,
        usual=usual,
        trials=int(cases.trials_of_each.max()),
        is_weighted=cases.weights is not None and not cases.weights_are_counts,
        blank={name: int(np.isnan(column).sum()) for name, column in cases.values.items()},
        slices=slice_scores(cases, names, conventions.measures or usual),
        worths=worths_of(cases, names),
    )


def _with_both_means(
    summary: CaseSummary, cases: Cases, tallies: Tallies, names: Sequence[str]
) -> CaseSummary:
    """In a table of counts, the macro mean is over its rows. Elsewhere it is over the labels."""
    totals, summary = Totals.of(cases), replace(summary, pooling=tallies.pooling)
    if tallies.one_class_each and not tallies.has_several_classes:
        return summary
    wanted = names if tallies.one_class_each else _RATES
    rates = [name for name in wanted if name != "accuracy" and can_give(tallies, name)]
    micro = {name: totals.rate(name, Pooling.MICRO) for name in rates}
    if tallies.pooling is Pooling.MEAN:
        return replace(summary, micro=micro, macro=values_of(cases, rates))
    return replace(
        summary,
        micro=micro,
        macro={name: totals.rate(name, Pooling.MACRO) for name in rates},
        labels={label: _rounded(each, summary.trials) for label, each in totals.labels.items()},
    )


def _rounded(counts: Counts, trials: int) -> Counts:
    """A case's counts are means over its trials, and are shown as if added up."""
    cells = vars(counts).items()
    return Counts(**{cell: round(count * trials) for cell, count in cells if count is not None})


def _of_a_classifier(
    cases: Cases, positive: str | None
) -> tuple[ClassDetails, dict[str, float | None]]:
    """Also its areas, which come from the same sort as its curve."""
    if positive is None:
        return ClassDetails(None, mistakes=_mistakes(cases)), {}
    sweep = sweep_of(cases)
    if sweep is None:
        return ClassDetails(positive), dict.fromkeys(_areas_of(cases))
    details = ClassDetails(positive, sweep.points(MOST_CURVE_POINTS), sweep.best_f1())
    return details, {name: Area(name).of_sweep(sweep) for name in OF_SCORES}


def _mistakes(cases: Cases) -> tuple[tuple[str, str, int], ...]:
    """A mistake's entry for the class that was missed is followed by that for the one given."""
    tallies = cases.tallies
    assert tallies is not None
    missed = np.flatnonzero(tallies.entry_counts[:, FN])
    trials = cases.trials_of_each.max()
    weights = cases.outcome_weights[tallies.entry_outcomes[missed]]
    found: Counter[tuple[str, str]] = Counter()
    for entry, times in zip(
        missed, weights * tallies.entry_counts[missed, FN] * trials, strict=True
    ):
        actual, called = tallies.entry_labels[entry : entry + 2]
        found[tallies.labels[actual], tallies.labels[called]] += times
    return tuple((*pair, round(times)) for pair, times in (+found).most_common(_MOST_MISTAKES))


def _blank_warnings(summary: CaseSummary) -> Iterator[str]:
    for name, lacking in summary.blank.items():
        if lacking:
            yield say(
                "{name} leaves out {things} with no such score.",
                name=name,
                things=counted_cases(lacking, summary.unit),
            )
