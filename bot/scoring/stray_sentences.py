"""A language model may answer with a sentence in place of a class."""

from dataclasses import replace

from bot.case_ids import is_a_sentence
from bot.metrics.predictions import Predictions
from bot.metrics.text import LONGEST_PASSAGE
from bot.metrics.text_column import END, TextColumn
from bot.phrases import clipped

_FIELD = "stray_answer"


def with_strays_as_texts(given: Predictions) -> Predictions:
    """No card names such an answer, so it is also kept as a text, for `inspect` to show."""
    actual, predicted = given.columns()
    strays = {
        name: clipped(name, LONGEST_PASSAGE).replace(END, " ")
        for name in {*predicted.names} - {*actual.names}
        if is_a_sentence(name)
    }
    if not strays:
        return given
    texts = TextColumn(
        len(predicted), lambda: "".join(strays.get(name, "") + END for name in predicted).encode()
    )
    return replace(given, fields={**given.fields, _FIELD: texts})
