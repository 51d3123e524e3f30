"""The card of `why`."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Bold, Button, Card, Line, Part, button, share_button
from bot.cards.cases import case_lines, worst_cases
from bot.cards.drift import drift_line
from bot.commands.requests import Baseline, Judge, Trend
from bot.metrics.departure import NOISE_FLOOR
from bot.metrics.drift import State
from bot.phrases import clipped, counted, listed
from bot.results.evaluation import Evaluation
from bot.results.why import Explanation

_MOST_OF_IT = 0.8
_MOST_QUERIES = 8
_MISTAKES = {"fp": "False positives", "fn": "Misses"}


def explanation_card(found: Explanation) -> Card:
    body: list[Part] = [drift_line(found.drift)]
    body += [
        *_onset(found.onset),
        *_noise(found),
        *_labels(found),
        *_mistakes(found),
        *_queries(found),
        *(worst_cases(found.items) if found.items else ()),
    ]
    series = f"as of #{found.newest.id} · series: {clipped(found.newest.series.title)}"
    return Card(_headline(found), body, [(series,)], [*_buttons(found)])


def _headline(found: Explanation) -> str:
    suite, state, name = found.newest.suite.title, found.drift.state, found.measure
    if found.newest.series.tag:
        suite += f" ({found.newest.series.tag})"
    if state is State.BROKEN and (run := found.newest.scores.run):
        return f"{suite} is broken: {run.unanswered:,} of {run.queries:,} queries have no results"
    if found.onset and found.system is not None:
        moved = (
            f"{name} is {'down' if found.system < 0 else 'up'} {numbers.size(name, found.system)}"
        )
        return f"{suite} {state}: {moved} since #{found.onset.id}"
    return f"{suite} is {state}: {numbers.named(found.newest.scores.measures, [name])}"


def _onset(onset: Evaluation | None) -> Iterator[Line]:
    if onset:
        details = {"note": onset.note and f"“{clipped(onset.note, 200)}”", "commit": onset.commit}
        more = "".join(f", {name} {value}" for name, value in details.items() if value)
        yield (
            Bold("It began "),
            f"with #{onset.id} on {onset.at:%Y-%m-%d}, by ",
            onset.author,
            f"{more}.",
        )


def _noise(found: Explanation) -> Iterator[Line]:
    name = found.measure
    if found.system is None or found.noise is None:
        return
    if found.noise <= NOISE_FLOOR:
        yield (
            Bold("Noise: "),
            f"{name} hardly varied before, and has moved by {numbers.size(name, found.system)}.",
        )
    else:
        times = f"{abs(found.system) / found.noise:.1f} times that"
        yield (
            Bold("Noise: "),
            f"{name} usually varies by {numbers.size(name, found.noise)}. This change is {times}.",
        )


def _labels(found: Explanation) -> Iterator[Line]:
    if found.newest.judgments is None:
        return
    where = listed([f"#{number}" for number in found.relabelled_at])
    if not where:
        text = "the judgments did not change, so none of this is theirs."
    elif found.from_judgments is None:
        text = f"the judgments changed at {where}, by how much is unknown: rankings were purged."
    else:
        parts = ", ".join(
            f"{n} {numbers.signed(n, part)}" for n, part in found.from_judgments.items()
        )
        system = f"{found.measure} {numbers.signed(found.measure, found.system)}"
        text = (
            f"the judgments changed at {where}, which by itself was worth {parts}. That is left "
            f"out above. The system's part is {system}."
        )
    yield Bold("Labels: "), text


def _mistakes(found: Explanation) -> Iterator[Line]:
    for cell, each in found.mistakes.items():
        verb = "grew" if each.grew else "did not clearly grow"
        yield (
            Bold(f"{_MISTAKES[cell]} {verb}: "),
            f"from {each.before:,.1f} to {each.since:,.1f} in each evaluation.",
        )
    if found.mistakes and found.drift.alarming and not found.items:
        yield ("Counts can't say which queries or items failed. A whole run can.",)


def _queries(found: Explanation) -> Iterator[Line]:
    if not found.drift.alarming or not found.queries:
        return
    few, loss = 0, 0.0
    while few < min(len(found.queries), _MOST_QUERIES) and loss / found.total_loss < _MOST_OF_IT:
        loss += found.queries[few].change
        few += 1
    queries = counted(few, "query accounts", "queries account")
    yield (
        Bold(f"{queries} for {loss / found.total_loss:.0%} of the {found.measure} that was lost"),
    )
    yield from case_lines(found.queries[:few], found.measure)


def _buttons(found: Explanation) -> Iterator[Button]:
    request, newest = found.request, found.newest
    yield share_button(request)
    yield button("Trend", Trend(request.suite, series=request.series))
    if newest.scores.run:
        yield button("Judge", Judge(request.suite))
    if found.drift.alarming and newest.id:
        yield button("Accept as the new level", Baseline(newest.id), in_terminal=True)
    for series in found.also_alarming[:3]:
        yield button(
            f"Also down: {clipped(series.title, 40)}",
            replace(request, series=series.id),
            in_terminal=True,
        )
