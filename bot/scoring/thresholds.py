"""What a classifier's scores mean: which class they speak for, and where they are cut."""

from array import array
from collections.abc import Collection
from dataclasses import replace
from math import sqrt

import numpy as np

from bot.commands.requests import Record
from bot.commands.write import choice
from bot.errors import Question, Refusal
from bot.files.columns import class_in, key
from bot.metrics.arrays import Floats
from bot.metrics.class_column import ClassColumn
from bot.metrics.classes import Sweep
from bot.metrics.predictions import PLAIN_PAIRS, Predictions, class_named, plain_positive
from bot.phrases import quoted
from bot.scoring.predictions import has_a_threshold, no_such_class, spelt_alike
from bot.translation import say
from bot.values.scores import ScoresFor
from bot.values.suites import SEVERAL_CLASSES

USUAL_THRESHOLD = 0.5
_BACKWARDS = 0.4
"""Under this ROC AUC, scores may be the other class's, and no mere failure."""


def with_classes(
    given: Predictions,
    request: Record,
    chosen: float | None,
    known: Collection[str],
    whose: ScoresFor | None,
    column: str,
) -> tuple[Predictions, ScoresFor | None, list[str]]:
    """Predictions that have classes, and scores for the positive one. Also whose the scores were,
    unless the suite has said, and what was done. `chosen` is the threshold in force, if any is."""
    if given.scores is None:
        if request.threshold is not None:
            raise Refusal(say("threshold= needs a score for each item, and one positive class."))
        return given, None, []
    given = spelt_alike(given)
    classes = sorted({*given.class_names(), *known})
    positive = class_named(request.positive) if request.positive else plain_positive(classes)
    if positive == SEVERAL_CLASSES:
        positive = None
    remarks: list[str] = []
    if positive:
        whose = whose or _whose_by_name(given, column, positive, classes)
        whose = whose or _whose_they_seem(given, positive)
        given, remarks = _turned(given, positive, whose, column)
    scores = np.asarray(given.scores, float)

    if given.predicted and request.threshold is None and (chosen is None or positive is None):
        return given, whose, remarks
    if positive is None or (not request.positive and _run_backwards(given, positive)):
        raise Question(
            say("Which class do the scores speak for? Name it with positive=."),
            [choice(name, request, positive=name) for name in classes[:12]],
        )
    if positive not in classes and positive != plain_positive(classes):
        raise no_such_class(positive, classes)
    if chosen is None and not _are_probabilities(scores):
        lowest, highest = scores.min(), scores.max()
        cuts = [0.0] if lowest < 0 else [50.0] if highest <= 100 else []
        raise Question(
            say(
                "The scores run from {lowest:g} to {highest:g}, so they are no probabilities. "
                "From which is an item positive? Say it with threshold=.",
                lowest=lowest,
                highest=highest,
            ),
            [choice(say("From {cut:g} up", cut=cut), request, threshold=cut) for cut in cuts],
        )
    threshold = USUAL_THRESHOLD if chosen is None else chosen
    others = [name for name in classes if name != positive]
    others = others or list(PLAIN_PAIRS.get(positive, ())[:1])
    negative = others[0] if len(others) == 1 else f"not {positive}"
    remarks.append(
        say(
            "A score of {threshold:g} or more counts as {positive}; threshold= changes that.",
            threshold=threshold,
            positive=quoted(positive),
        )
    )
    predicted = ClassColumn.chosen([negative, positive], scores >= threshold)
    return replace(given, predicted=predicted), whose, remarks


def _whose_by_name(
    given: Predictions, column: str, positive: str, classes: Collection[str]
) -> ScoresFor | None:
    """p_spam is not ham's score, unless the items clearly show that it is."""
    others = {key(name): name for name in classes if key(name) != key(positive)}
    named = others.get(class_in(column, others))
    if named is None or positive not in classes or _run_backwards(given, named):
        return None
    if given.predicted:
        is_the_others = len(others) == 1 and not has_a_threshold(given, positive)
        return ScoresFor.NEGATIVE if is_the_others else None
    scores = np.asarray(given.scores, float)
    if len(others) > 1 or not _are_probabilities(scores):
        raise Refusal(
            say(
                "{column} is the score of {named}, and that of {positive} does not follow from "
                "it. Add a column for that class, or change positive=.",
                column=column,
                named=quoted(named),
                positive=quoted(positive),
            )
        )
    return ScoresFor.NEGATIVE


def _whose_they_seem(given: Predictions, positive: str) -> ScoresFor:
    """Those that some threshold turns into the predictions."""
    if not given.predicted or has_a_threshold(given, positive):
        return ScoresFor.POSITIVE
    scores = np.asarray(given.scores, float)
    if len(given.class_names()) == 2 and 0.5 <= scores.min() <= scores.max() <= 1:
        return ScoresFor.PREDICTED
    is_upside_down = has_a_threshold(_with_scores(given, -scores), positive)
    return ScoresFor.NEGATIVE if is_upside_down else ScoresFor.POSITIVE


def _turned(
    given: Predictions, positive: str, whose: ScoresFor, column: str
) -> tuple[Predictions, list[str]]:
    scores = np.asarray(given.scores, float)
    if whose is ScoresFor.PREDICTED and given.predicted:
        said = say(
            "Each score is the confidence in the class that was predicted, so it was turned "
            "into that in {positive}.",
            positive=quoted(positive),
        )
        is_flagged = given.columns()[1].is_of(positive)
        return _with_scores(given, np.where(is_flagged, scores, 1 - scores)), [said]
    if whose is ScoresFor.NEGATIVE:
        said = say(
            "The lowest scores were predicted as {positive}, so the scores are the other "
            "class's, and were turned round.",
            positive=quoted(positive),
        )
        if not (given.predicted and has_a_threshold(_with_scores(given, -scores), positive)):
            said = say(
                "{column} is the other class's score, so it was turned into that of {positive}.",
                column=column,
                positive=quoted(positive),
            )
        return _with_scores(given, 1 - scores if _are_probabilities(scores) else -scores), [said]
    return given, []


def _are_probabilities(scores: Floats) -> bool:
    return bool(0 <= scores.min() <= scores.max() <= 1)


def _with_scores(given: Predictions, scores: Floats) -> Predictions:
    return replace(given, scores=array("d", scores.tobytes()))


def _run_backwards(given: Predictions, positive: str) -> bool:
    """With no predicted class to go by, that is a broken model or the other class's score."""
    if given.predicted:
        return False
    is_positive = given.columns()[0].is_of(positive)
    sweep = Sweep.of(np.asarray(given.scores, float), is_positive)
    area = sweep.roc_auc() if sweep else None
    if area is None:
        return False
    items, positives = len(is_positive), int(is_positive.sum())
    by_chance = sqrt((items + 1) / (12 * positives * (items - positives)))
    return area < min(_BACKWARDS, 0.5 - 3 * by_chance)
