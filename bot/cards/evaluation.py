"""The card of one evaluation."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Fact,
    Facts,
    Line,
    Link,
    Once,
    Part,
    Typed,
    button,
    share_button,
)
from bot.cards.drift import drift_line
from bot.cards.inputs import input_parts, meaning, why_missing
from bot.commands.inputs import PredictionsFile, Queries, RunFiles
from bot.commands.requests import (
    Adopt,
    Compare,
    Configure,
    Delete,
    ListQueries,
    Restore,
    Show,
    Trend,
    Why,
)
from bot.commands.write import write
from bot.metrics.measures import measure
from bot.phrases import clipped
from bot.results.evaluation import Evaluation, Saving
from bot.results.scores import HEADLINE_MEASURES, Scores

_RUN_DEFAULTS = ("P@10", "nDCG@10", "AP", "RR")
_UNSAVED = {
    Saving.NOT_WANTED: ("not saved", ""),
    Saving.DELETED: ("deleted", ""),
    Saving.PENDING: (
        "not saved yet",
        "The database is slow. Another message will say how it ends.",
    ),
    Saving.FAILED: ("not saved", ""),
    Saving.IN_DOUBT: ("perhaps not saved", "Look in history. Try again never stores it twice."),
}


def evaluation_card(evaluation: Evaluation) -> Card:
    scores = evaluation.scores
    body: list[Part] = []
    if evaluation.lost or evaluation.saving is Saving.PENDING:
        status, advice = _UNSAVED[evaluation.saving]
        reason = " ".join(filter(None, (evaluation.trouble, advice)))
        body.append((Bold(f"{status.capitalize()}. "), reason))
    body += [Facts([_fact(evaluation, name) for name in _featured(scores)]), *input_parts(scores)]
    if evaluation.begins_suite and not evaluation.suite.own:
        body.append(
            (Bold("New suite: "), f"this is the first evaluation in {evaluation.suite.name}.")
        )
    is_plain = not (evaluation.series.tag or evaluation.series.query or evaluation.suite.own)
    if evaluation.outside and is_plain:
        pin = Configure(evaluation.suite.address, series=evaluation.series.id)
        body.append(
            (
                f"Kept apart from what {evaluation.suite.name} usually gets "
                f"({evaluation.outside.title}), "
                "so its trend and floors leave this out. To follow these instead: ",
                Typed(write(pin)),
            )
        )
    if evaluation.shown_drift and evaluation.saving is Saving.SAVED:
        body.append(drift_line(evaluation.shown_drift))
    if evaluation.previous and evaluation.previous.relabelled:
        body.append(
            (
                f"The judgments changed since #{evaluation.previous.id}, so part of the "
                "change may be theirs. ",
                Typed(write(_comparison(evaluation))),
                " says how much.",
            )
        )
    body += [(Bold("Warning: "), warning) for warning in scores.warnings]
    return Card(headline(evaluation), body, [*_small_print(evaluation)], [*_buttons(evaluation)])


def headline(evaluation: Evaluation) -> str:
    scores = evaluation.scores
    name = evaluation.suite.title + (f" #{evaluation.id}" if evaluation.id else "")
    if evaluation.saving in _UNSAVED:
        name += f" ({_UNSAVED[evaluation.saving][0]})"
    macro = "macro " if scores.several_classes else ""
    values = (f"{macro}{each} {_value(scores, each)}" for each in HEADLINE_MEASURES)
    return f"{name}: {', '.join(values)}"


def _value(scores: Scores, name: str) -> str:
    return numbers.shown(name, scores.measures.get(name), why_missing(scores, name))


def _featured(scores: Scores) -> list[str]:
    chosen = [name for name in scores.conventions.measures if name in scores.measures]
    if scores.run:
        return list(dict.fromkeys((*HEADLINE_MEASURES, *(chosen or _RUN_DEFAULTS))))
    known = [name for name in scores.measures if why_missing(scores, name) != "unknown"]
    if scores.lists:
        known = [name for name in known if not measure(name).family.ranked]
    return list(dict.fromkeys((*HEADLINE_MEASURES, *known, *chosen)))


def _fact(evaluation: Evaluation, name: str) -> Fact:
    scores, previous, change = evaluation.scores, evaluation.previous, ""
    value = scores.measures.get(name)
    if previous and value is not None and (old := previous.measures.get(name)) is not None:
        change = numbers.arrow(name, value - old)
        change += f" since #{previous.id}" if name in HEADLINE_MEASURES else ""
    interval = numbers.interval(name, scores.intervals.get(name))
    return Fact(numbers.title(name), _value(scores, name), interval, change, meaning(scores, name))


def _small_print(evaluation: Evaluation) -> Iterator[Line]:
    series, suite = evaluation.series, evaluation.suite
    details = {
        "tag": series.tag,
        "query": series.query,
        "k": series.k,
        "level": series.level != 1 and f"{series.level:g}",
        "judgments": evaluation.judgments and f"v{evaluation.judgments}",
        "commit": evaluation.commit,
        "note": evaluation.note,
    }
    if evaluation.scores.intervals:
        yield ("95% intervals",)
    yield (f"{evaluation.at:%Y-%m-%d %H:%M %Z}",)
    yield "by ", evaluation.author
    yield from (
        (f"{name}: {clipped(str(value), 500)}",) for name, value in details.items() if value
    )
    if evaluation.link:
        yield (Link(evaluation.link),)
    if suite.private and suite.own:
        yield ("private to this channel",)
    elif suite.private:
        yield "private to its channel; open it with ", Typed(f"publish {suite.address}")


def _comparison(evaluation: Evaluation) -> Compare:
    before = evaluation.previous.id if evaluation.previous else None
    return Compare(evaluation.suite.address, before, evaluation.id)


def _buttons(evaluation: Evaluation) -> Iterator[Button]:
    number, suite, request = evaluation.id, evaluation.suite.address, evaluation.request
    if number is None:
        if request is None or isinstance(request.input, RunFiles | PredictionsFile | Queries):
            return
        if evaluation.saving is Saving.NOT_WANTED:
            yield share_button(request)
            yield button("Save", replace(request, save=True), replaces=True)
        elif evaluation.lost:
            yield Button("Try again", write(request), Once.THE_COMMANDS, replaces=True)
        return
    if evaluation.saving is Saving.DELETED:
        yield button("Restore", Restore(number), replaces=True, in_terminal=True)
        return
    yield share_button(Show(number))
    if evaluation.own_judgments:
        yield button("Adopt these judgments", Adopt(number), in_terminal=True)
    yield button("Trend", Trend(suite, series=evaluation.series.id))
    if evaluation.shown_drift and evaluation.shown_drift.alarming:
        yield button("Why?", Why(suite, series=evaluation.series.id), in_terminal=True)
    if evaluation.previous:
        yield button("Compare", _comparison(evaluation))
    if evaluation.scores.run:
        yield button("Queries, worst first", ListQueries(number), in_terminal=True)
    yield button("Delete", Delete(number), replaces=True)
