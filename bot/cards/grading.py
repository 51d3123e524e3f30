"""Asking whether a document is relevant."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.cards.card import Bold, Buttons, Line, Link, button
from bot.commands.requests import Grade
from bot.metrics.text import DocumentText
from bot.phrases import clipped
from bot.translation import figure, say


def question_lines(query: str, document: str, about: DocumentText) -> Iterator[Line]:
    name = f"“{clipped(about.title, 150)}”" if about.title else document
    link = (" ", Link(about.link, say("open ↗"))) if about.link else ()
    yield say("For "), Bold(query), say(", is "), Bold(name), say(" relevant?"), *link
    if about.snippet:
        yield (about.snippet,)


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
