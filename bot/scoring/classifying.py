"""A classifier's rows as they were read, made ready to be cases."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from bot.commands.readings import preview
from bot.commands.requests import Record
from bot.commands.write import choice
from bot.errors import Question
from bot.files.hints import Reading
from bot.metrics.arrays import Flags
from bot.metrics.class_column import ClassColumn
from bot.metrics.labels import label_lists
from bot.metrics.predictions import Predictions
from bot.phrases import clipped, labelled
from bot.scoring.adapting import of_predictions
from bot.scoring.late_labels import weights_for_the_unlabelled
from bot.scoring.loaded import LoadedCases
from bot.scoring.predictions import WhichClass, remembered_for
from bot.scoring.stray_sentences import with_strays_as_texts
from bot.scoring.thresholds import USUAL_THRESHOLD, with_classes
from bot.scoring.true_labels import (
    doubt_a_third_label,
    only_labelled,
    recoded,
    respelt,
    which_are_labelled,
)
from bot.translation import say
from bot.values.scores import Conventions, Kind

_NEGLIGIBLE_SHARE = 0.01
"""So few items, such as a stray answer's, may all lack their labels and leave the rest known."""


def classified(
    given: Predictions,
    request: Record,
    kind: Kind,
    chosen: Conventions,
    readings: Sequence[Reading],
    positives: Collection[str],
) -> tuple[LoadedCases, int, list[str]]:
    """Also how many items have no true label, and what was done. `chosen` are `in_force`."""
    actual, predicted = given.columns()
    given = replace(given, actual=actual, predicted=predicted)
    is_exact = request.match == "exact"
    are_lists = not is_exact and label_lists(given) is not None
    given, remarks = recoded(
        given, request, readings[0].answers.grades if readings else request.grades
    )

    is_labelled = which_are_labelled(given, request, chosen, are_lists)
    size, lacks_labels = given.size, False
    if not (is_labelled.all() or are_lists or given.times):
        given, lacks_labels, said = _weighted_up(given, is_labelled, chosen.threshold)
        remarks += said
    given, left_out = only_labelled(given, is_labelled)
    remarks += left_out
    if not (is_exact or are_lists):
        given, spellings = respelt(given, [request.positive, *chosen.classes])
        remarks += spellings + doubt_a_third_label(given, request, chosen, positives)
    if not are_lists:
        given = with_strays_as_texts(given)

    known = remembered_for(given, request.positive, chosen)
    told = replace(request, positive=request.positive or known.positive)
    column = next((name for each in readings for role, name in each.columns if role == "score"), "")
    whose = known.scores_for[1] if known.scores_for and known.scores_for[0] == column else None
    given, whose, of_scores = with_classes(
        given, told, chosen.threshold, known.classes, whose, column
    )
    with _asking_which_class(request):
        found = of_predictions(given, kind, told.positive, is_exact, known.classes)
    learnt = replace(found.learnt, scores_for=(column, whose) if whose else known.scores_for)
    found = replace(found, learnt=learnt, lacks_labels=lacks_labels)
    return found, size - given.size, remarks + of_scores


def _weighted_up(
    given: Predictions, is_labelled: Flags, threshold: float | None
) -> tuple[Predictions, bool, list[str]]:
    """Also whether some predicted class has no labels at all, and what to say."""
    called = given.columns()[1]
    if not called:
        cut = USUAL_THRESHOLD if threshold is None else threshold
        called = ClassColumn.chosen(["under", "over"], np.asarray(given.scores) >= cut)
    weights = weights_for_the_unlabelled(called, is_labelled)
    if weights is None:
        return given, False, []
    is_unseen = np.isinf(weights)
    if is_unseen.mean() > _NEGLIGIBLE_SHARE:
        said = say(
            "No item of one predicted class has its true label yet, so only precision is known."
        )
        return given, True, [said]
    weights = np.where(is_unseen, 1, weights) * np.asarray(given.weights or 1.0)
    said = say(
        "More labels have come for one prediction than for another, so each predicted class was "
        "weighted up to its full size."
    )
    return replace(given, weights=weights.tolist()), False, [said]


@contextmanager
def _asking_which_class(request: Record) -> Iterator[None]:
    try:
        yield
    except WhichClass as doubt:
        choices = [
            choice(labelled(clipped(name, 30), preview(counts)), request, positive=name)
            for name, counts in doubt.classes.items()
        ]
        raise Question(
            say("Which class is the positive one? Name it with positive=."), choices
        ) from None
