"""Choosing the adapter that makes cases of an input, and refusing what none can take."""

from collections.abc import Mapping, Sequence

from bot.cases.cases import Cases
from bot.cases.from_items import from_items
from bot.cases.from_labels import from_labels
from bot.cases.from_table import from_table
from bot.cases.from_tags import from_listed_tags, from_tokens
from bot.cases.trials import ConflictingTrials
from bot.errors import Refusal, TooLarge
from bot.metrics.labels import are_tags, as_indicated, label_lists
from bot.metrics.predictions import PLAIN_PAIRS, Predictions
from bot.metrics.score_table import MOST_CASES, ScoreTable
from bot.phrases import quoted
from bot.scoring.loaded import LoadedCases
from bot.scoring.predictions import (
    MOST_CLASSES,
    class_warnings,
    classes_and_positive,
    repeated_ids,
    spelt_alike,
)
from bot.translation import say
from bot.values.scores import Conventions, Kind
from bot.values.suites import SEVERAL_CLASSES


def of_a_table(table: ScoreTable) -> LoadedCases:
    return LoadedCases(from_table(table), Kind.CASES, warnings=table.warnings)


def of_predictions(
    given: Predictions,
    kind: Kind,
    positive: str | None = None,
    is_exact: bool = False,
    known: Sequence[str] = (),
) -> LoadedCases:
    """With `is_exact`, a cell is one class whatever it holds."""
    lists = None if is_exact else label_lists(given)
    true_cells = given.columns()[0].names
    try:
        if lists and are_tags({tag for cell in true_cells for tag in lists[cell]}):
            _check_lengths(given, lists)
            return _of_labels(from_listed_tags(given, lists), "(entities)")
        if lists:
            return _of_labels(from_labels(given, as_indicated(lists)), "(several labels)")
        if not is_exact and are_tags(true_cells):
            return _of_labels(from_tokens(given), "(entities)")
        return _of_items(spelt_alike(given), kind, positive, known)
    except ConflictingTrials as conflict:
        raise Refusal(
            say(
                "The ID {name} comes with different true labels, so those rows are no trials "
                "of one case. Give each case its own ID, or add columns=item:none.",
                name=quoted(conflict.name),
            )
        ) from None


def _of_items(
    given: Predictions, kind: Kind, named: str | None, known: Sequence[str]
) -> LoadedCases:
    classes, positive = classes_and_positive(given.confusions(), named, known)
    cases = from_items(given, positive)
    warnings = [*repeated_ids(given)] if cases.trials is None else []
    warnings += class_warnings(given, classes, positive)
    meaning = None if positive in PLAIN_PAIRS else positive or SEVERAL_CLASSES
    every = {*known, *given.columns()[0].names, *filter(None, [positive])}
    learnt = Conventions(classes=tuple(sorted(every)), positive=positive or SEVERAL_CLASSES)
    return LoadedCases(cases, kind, meaning, tuple(warnings), learnt)


def _of_labels(cases: Cases, meaning: str) -> LoadedCases:
    labels = len(cases.tallies.labels) if cases.tallies else 0
    if not labels:
        raise Refusal(say("No case has a label or was given one, so there is nothing to evaluate."))
    if labels > MOST_CLASSES:
        raise Refusal(
            say(
                "There are {value:,} labels, and the limit is {most_classes:,}.",
                value=labels,
                most_classes=MOST_CLASSES,
            )
        )
    if cases.size > MOST_CASES:
        raise TooLarge(
            say(
                "There are more than {most_cases:,} cases. Send a sample of them.",
                most_cases=MOST_CASES,
            )
        )
    return LoadedCases(cases, Kind.CASES, meaning)


def _check_lengths(given: Predictions, lists: Mapping[str, Sequence[str]]) -> None:
    for row, (actual, predicted) in enumerate(zip(given.actual, given.predicted, strict=True), 1):
        true, guessed = len(lists[actual]), len(lists[predicted])
        if true != guessed:
            raise Refusal(
                say(
                    "Sentence {row:,} has {true:,} true tags and {guessed:,} predicted ones. "
                    "Each token needs both.",
                    row=row,
                    true=true,
                    guessed=guessed,
                )
            )
