"""A classifier's classes: which is the positive one, and whatever in them may be a mistake."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from bot.case_ids import public_answer, public_id
from bot.commands.typos import typos_of_name
from bot.errors import Refusal
from bot.metrics.classes import per_class
from bot.metrics.counts import Counts
from bot.metrics.predictions import Predictions, class_named, plain_positive
from bot.phrases import listed, quoted
from bot.scoring.true_labels import plain_label
from bot.translation import say
from bot.values.scores import Conventions
from bot.values.suites import SEVERAL_CLASSES

MOST_CLASSES = 1_000
_MISSING = ("nan", "null", "<na>", "#n/a")


class WhichClass(Exception):
    """There are two classes, and nothing says which is the positive one."""

    def __init__(self, classes: Mapping[str, Counts]) -> None:
        self.classes = classes


def remembered_for(given: Predictions, named: str | None, usual: Conventions) -> Conventions:
    """What the suite knows of its classes, if these items are of those. Otherwise nothing."""
    true = {*spelt_alike(given).columns()[0].names}
    if named and class_named(named) != usual.positive:
        return Conventions()
    may_gain_a_class = usual.positive == SEVERAL_CLASSES or usual.positive in true
    is_of_those = true <= {*usual.classes} or (
        may_gain_a_class and not true.isdisjoint(usual.classes)
    )
    return usual if is_of_those else Conventions()


def classes_and_positive(
    confusions: Counter[tuple[str, str]], named: str | None, known: Collection[str]
) -> tuple[dict[str, Counts], str | None]:
    """The positive one is None if there are several. Those that are `known` may have no items."""
    classes = per_class(confusions)
    _check_classes(confusions, classes, known)
    if named == SEVERAL_CLASSES:
        return classes, None
    positive = class_named(named) if named else _positive_among(classes)
    if positive is None and len(classes) <= 2:
        raise WhichClass(classes)
    if positive is not None and positive not in (*classes, *known, plain_positive(classes)):
        raise no_such_class(positive, classes)
    return classes, positive


def no_such_class(positive: str, classes: Collection[str]) -> Refusal:
    return Refusal(
        say(
            "No item has the class {positive}. There are {classes}.",
            positive=quoted(positive),
            classes=listed([*classes]),
        )
    )


def _positive_among(classes: Mapping[str, Counts]) -> str | None:
    """A model that starts to answer ERROR is still a model of the same two classes."""
    true = [name for name, counts in classes.items() if counts.tp or counts.fn]
    has_a_number_besides = any(name.isdecimal() for name in classes.keys() - true)
    if len(true) == 2 and not has_a_number_besides:
        return plain_positive(true)
    return plain_positive(classes)


def spelt_alike(given: Predictions) -> Predictions:
    """With one name for each class. `score > 0.5` gives True and False, for labels of 1 and 0."""
    actual, predicted = given.columns()
    names = {label: class_named(label) for label in (*actual.names, *predicted.names)}
    digits, found = {"true": "1", "false": "0", "1": "1", "0": "0"}, set(names.values())
    if found <= digits.keys() and found & {"0", "1"}:
        names = {label: digits[name] for label, name in names.items()}
    return replace(given, actual=actual.renamed(names), predicted=predicted.renamed(names))


def _check_classes(
    confusions: Counter[tuple[str, str]], classes: Mapping[str, Counts], known: Collection[str]
) -> None:
    actual, predicted = ({pair[side] for pair in confusions} for side in (0, 1))
    if not confusions:
        raise Refusal(say("Every count is 0, so there is nothing to evaluate."))
    if any(re.fullmatch(r"0?[.,]\d+", name) for name in predicted - actual):
        raise Refusal(say("The predictions look like scores. Give classes, and scores as score."))
    if "" in predicted:
        raise Refusal(
            say("Some items have no prediction. Fill them in, with a word for no answer.")
        )
    if missing := [name for name in predicted ^ actual if name.lower() in _MISSING]:
        raise Refusal(
            say(
                "Some items have {missing} for a class. Fill them in or remove them.",
                missing=quoted(missing[0]),
            )
        )
    if len(classes) > MOST_CLASSES:
        raise Refusal(
            say(
                "There are {classes:,} classes, and the limit is {most_classes:,}.",
                classes=len(classes),
                most_classes=MOST_CLASSES,
            )
        )
    if actual.isdisjoint(predicted) and len(classes) > 2 and not known:
        raise Refusal(
            say(
                "The actual classes ({actual}) and the predicted ones ({predicted}) have none in "
                "common. Use the same names for both.",
                actual=listed(sorted(actual), 3),
                predicted=listed(sorted(predicted), 3),
            )
        )


def has_a_threshold(given: Predictions, positive: str) -> bool:
    """Whether some cut in the scores gives the predicted classes."""
    scores, flagged = np.asarray(given.scores), given.columns()[1].is_of(positive)
    lowest_flagged = scores[flagged].min(initial=math.inf)
    return not (~flagged & (scores > lowest_flagged)).any()


def repeated_ids(given: Predictions) -> Iterator[str]:
    if given.ids and not given.ids_are_distinct and len(set(given.ids)) < len(given.ids):
        repeated = [name for name, times in Counter(given.ids).items() if times > 1]
        yield say(
            "These item IDs repeat, and each row counts as an item: {repeated}.",
            repeated=listed([*dict.fromkeys(map(public_id, repeated))]),
        )


def class_warnings(
    given: Predictions, classes: Mapping[str, Counts], positive: str | None
) -> Iterator[str]:
    yield from _name_warnings(classes)
    if given.times and given.scores:
        yield say("The score column was not used, since a row stands for many items.")
    elif positive and given.scores and not has_a_threshold(given, positive):
        yield say(
            "No threshold on the scores gives these predictions. AP and the curve take a "
            "score as the confidence in {positive}, not in whichever class was predicted.",
            positive=quoted(positive),
        )
    strays = [name for name, counts in classes.items() if not (counts.tp or counts.fn)]
    never_true = [*dict.fromkeys(public_answer(name, classes=()) for name in strays)]
    if positive:
        if never_true and len(classes) > 2:
            yield say(
                "Never the truth, so taken as not positive: {never_true}.",
                never_true=listed(never_true),
            )
        return
    if given.scores is not None:
        yield say(
            "The score column was not used: it needs one positive class. Name it with positive=."
        )
    never_predicted = [name for name, counts in classes.items() if not (counts.tp or counts.fp)]
    if never_predicted:
        yield say(
            "Never predicted, so 0 in macro precision: {never_predicted}.",
            never_predicted=listed(never_predicted),
        )
    if never_true:
        yield say(
            "Never the truth, so a wrong answer and no class: {never_true}.",
            never_true=listed(never_true),
        )


def _name_warnings(classes: Mapping[str, Counts]) -> Iterator[str]:
    plain = {name: plain_label(name) for name in classes}
    spellings = Counter(plain.values())
    alike = [name for name in classes if spellings[plain[name]] > 1]
    actual = [name for name, counts in classes.items() if counts.tp or counts.fn]
    for name in [name for name in classes if name not in actual and len(name) > 3][:20]:
        if near := typos_of_name(name, actual):
            alike += [name, *near]
    if alike:
        yield (
            say(
                "Classes must match exactly, so these count as different: {classes}.",
                classes=listed([*map(quoted, dict.fromkeys(alike))]),
            )
        )
