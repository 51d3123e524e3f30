"""Bringing a classifier's two columns to one set of names, less the items with no true label."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from bot.commands.inputs import Graded
from bot.commands.requests import Record
from bot.commands.write import choice
from bot.errors import Question, Refusal
from bot.metrics.arrays import Flags
from bot.metrics.predictions import Predictions, class_named, plain_positive
from bot.phrases import all_of, counted, listed, quoted
from bot.translation import say
from bot.values.scores import Conventions

_NOT_YET = (
    *("", "?", "-100", "nan", "null", "<na>", "#n/a", "n/a"),
    *("pending", "unlabelled", "unlabeled", "tbd", "todo"),
)
_PERHAPS_NOT_YET = re.compile(
    r"-1?|na|none|unknown|unsure|skip(?:ped)?|(?:not[ _]|un|belum ).*(?:ed|label|nilai)"
)
"""Each may also be a class that the model never finds."""
_CODINGS = ({"0", "1"}, {"-1", "1"})


def recoded(given: Predictions, request: Record, grades: Graded) -> tuple[Predictions, list[str]]:
    """Where one side has 0 and 1, and the other -1 and 1. Outlier detectors flag with -1."""
    actual, predicted = given.columns()
    true = {class_named(name) for name in actual.names if name.lower() not in _NOT_YET}
    guessed = {*map(class_named, predicted.names)}
    other = next((coding for coding in _CODINGS if coding != true), set())
    if true not in _CODINGS or not guessed <= other or guessed <= true:
        return given, []
    meant = {class_named(name): f"{grade:g}" for name, grade in grades}
    if meant.keys() >= guessed and {*meant.values()} <= true:
        names = {name: meant[class_named(name)] for name in predicted.names}
        said = listed(
            [say("{name} for {meant}", name=name, meant=meant[name]) for name in sorted(guessed)]
        )
        return replace(given, predicted=predicted.renamed(names)), [
            say("The predictions have {said}.", said=said)
        ]
    odd, low = min(other), float(min(true))
    raise Question(
        say(
            "The true classes are {true}, and the predictions have {odd}. Which class is that?",
            true=all_of(sorted(true)),
            odd=odd,
        ),
        [
            choice(
                say("{odd} is {low:g}, and 1 is 1", odd=odd, low=low),
                request,
                grades=((odd, low), ("1", 1.0)),
            ),
            choice(
                say("{odd} is 1, and 1 is {low:g}", odd=odd, low=low),
                request,
                grades=((odd, 1.0), ("1", low)),
            ),
        ],
    )


def which_are_labelled(
    given: Predictions, request: Record, chosen: Conventions, are_lists: bool
) -> Flags:
    """In lists, a blank is an item with no labels."""
    named = chosen.unlabelled
    actual, predicted = given.columns()
    guessed = {class_named(name).casefold() for name in (*predicted.names, *chosen.classes)} - {""}
    words = {*_NOT_YET} - guessed - ({""} if are_lists else set())
    words |= {name.casefold() for name in named or ()}
    is_a_mark = np.array([class_named(name).casefold() in words for name in actual.names], bool)
    if named is None and not are_lists and (~is_a_mark).sum() > 2:
        true = [class_named(name) for name in compress(actual.names, ~is_a_mark)]
        _ask_about_doubtful_labels(request, true, guessed)
    if len(is_a_mark) and is_a_mark.all():
        raise Refusal(say("No item has a true label yet, so there is nothing to evaluate."))
    return np.asarray(~is_a_mark[actual.codes])


def only_labelled(given: Predictions, is_labelled: Flags) -> tuple[Predictions, list[str]]:
    if is_labelled.all():
        return given, []
    kept = given.rows(np.flatnonzero(is_labelled))
    marks = given.columns()[0].at(np.flatnonzero(~is_labelled)).names
    said = say(
        "Left out: {items} with no true label ({said}).",
        items=counted(given.size - kept.size, "item", "items"),
        said=listed([quoted(name) if name else say("a blank") for name in sorted(marks)]),
    )
    return kept, [said]


def _ask_about_doubtful_labels(request: Record, true: Sequence[str], guessed: set[str]) -> None:
    for name in true:
        is_odd_one_out = not name.isdecimal() and plain_positive({*true} - {name}) is not None
        is_doubtful = is_odd_one_out or _PERHAPS_NOT_YET.fullmatch(name.casefold())
        if is_doubtful and name.casefold() not in guessed:
            raise _is_it_a_class(request, name)


def doubt_a_third_label(
    given: Predictions, request: Record, chosen: Conventions, positives: Collection[str]
) -> list[str]:
    """Beside a positive class and one other, a label that is never predicted may mean "not looked
    at yet". A suite that has scored these items, and kept no list of their classes, is only told:
    its nightly job must not stop. `positives` are those that it has evaluations of."""
    true, guessed = ({*map(class_named, column.names)} for column in given.columns())
    positive = class_named(request.positive or chosen.positive or "")
    is_answered = chosen.unlabelled is not None
    unseen = [name for name in true - guessed - {positive} if not name.isdecimal()]
    if is_answered or len(true) != 3 or positive not in true or len(unseen) != 1 or not guessed:
        return []
    [name] = unseen
    if name in chosen.classes:
        return []
    if chosen.classes or positive not in positives:
        raise _is_it_a_class(request, name)
    return [
        say(
            "{name} is never predicted, and counts as a class. If it means that nobody has looked "
            "yet, name it with unlabelled=.",
            name=quoted(name),
        )
    ]


def _is_it_a_class(request: Record, name: str) -> Question:
    return Question(
        say(
            "Some true labels are {name}, which is never predicted. Is it a class?",
            name=quoted(name),
        ),
        [
            choice(say("No: leave those items out"), request, unlabelled=(name,)),
            choice(say("Yes, it is a class"), request, unlabelled=()),
        ],
    )


def respelt(given: Predictions, known: Collection[str | None]) -> tuple[Predictions, list[str]]:
    """A language model answers "Neutral." for neutral, and one person types Spam for spam. A class
    takes the spelling that is `known`, or else its commonest among the true labels."""
    actual, predicted = given.columns()
    sizes = actual.sizes()
    best_last = sorted(actual.names, key=lambda name: (name in known, sizes[name]))
    meant = {plain_label(name): name for name in best_last}
    names = {name: meant.get(plain_label(name), name) for name in (*actual.names, *predicted.names)}
    changed = [name for name in names if class_named(name) != class_named(names[name])]
    if not changed:
        return given, []
    said = listed(
        [
            say("{name} as {names}", name=quoted(name), names=quoted(names[name]))
            for name in changed
        ],
        3,
    )
    renamed = replace(given, actual=actual.renamed(names), predicted=predicted.renamed(names))
    return renamed, [say("Read {said}.", said=said)]


def plain_label(name: str) -> str:
    """Without case, or the marks around a word. A+ and C# keep theirs."""
    if not re.search(r"[^\W\d]{2}", name):
        return name if len(name) == 1 else name.casefold()
    return name.casefold().strip(" .,:;!*_`'\"“”‘’()[]")
