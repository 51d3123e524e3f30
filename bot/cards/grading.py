"""Asking whether a document is relevant."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from bot.cards.card import Bold, Buttons, Line, as_line, button, headed, link_to
from bot.commands.requests import Grade
from bot.metrics.text import DocumentText
from bot.phrases import clipped
from bot.translation import figure, say

_MOSTLY_JUDGED = 0.5


def question_lines(document: str, about: DocumentText) -> Iterator[Line]:
    name = f"“{clipped(about.title, 150)}”" if about.title else document
    link = headed(" ", link_to(about.link, say("open ↗")))
    yield say("Is {document} relevant?", document=name), *link
    yield as_line(about.snippet)


def grade_buttons(request: Grade, scale: Mapping[float, str | None]) -> Buttons:
    best = max(scale)
    labels: dict[float | None, str] = {}
    for grade, word in scale.items():
        if word:
            labels[grade] = word
        elif grade == best:
            labels[grade] = (
                say("Relevant") if len(scale) == 2 else say("{grade:g}, the best", grade=grade)
            )
        elif grade == 0:
            labels[grade] = say("Not relevant")
        else:
            labels[grade] = figure(grade, "g")
    labels[None] = say("Skip")
    return Buttons(
        [
            button(label, replace(request, grade=grade), replaces=True)
            for grade, label in labels.items()
        ]
    )


def unjudged_lines(runs: Iterable[Mapping[str, float | None]]) -> Iterator[Line]:
    """From each run's measures."""
    judged = min(
        (share for each in runs if (share := each.get("Judged@10")) is not None), default=1
    )
    if judged < _MOSTLY_JUDGED:
        yield (
            Bold(say("Much is unjudged: ")),
            say(
                "{share} of the top 10 has no grade, and counts as not relevant.",
                share=figure(1 - judged, ".0%"),
            ),
        )
