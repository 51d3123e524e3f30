"""A language model may answer with a sentence in place of a class, and quote a customer in it."""

from collections.abc import Collection
from dataclasses import replace

from bot.metrics.predictions import Predictions
from bot.metrics.text import LONGEST_PASSAGE
from bot.metrics.text_column import END, TextColumn
from bot.translation import say

A_SENTENCE = "(a sentence)"
_FIELD = "stray_answer"
_FEWEST_WORDS = 5


def set_aside(given: Predictions, known: Collection[str | None]) -> tuple[Predictions, list[str]]:
    """Classes are shown to all, so such an answer is kept as a case's texts are. It stays wrong."""
    actual, predicted = given.columns()
    strays = {
        name: name[:LONGEST_PASSAGE].replace(END, " ")
        for name in {*predicted.names} - {*actual.names, *known}
        if len(name.split()) >= _FEWEST_WORDS
    }
    if not strays:
        return given, []
    texts = TextColumn(
        len(predicted), lambda: "".join(strays.get(name, "") + END for name in predicted).encode()
    )
    names = {name: A_SENTENCE if name in strays else name for name in predicted.names}
    kept = replace(
        given, predicted=predicted.renamed(names), fields={**given.fields, _FIELD: texts}
    )
    return kept, [say("Some predictions are sentences, and no class. Inspect shows each.")]
