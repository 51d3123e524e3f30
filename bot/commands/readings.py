"""Input with more than one reading, on its way to becoming a question."""

from collections.abc import Sequence

from bot.commands.inputs import Classes, Lists
from bot.metrics.classes import of_classes, per_class
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.phrases import percent
from bot.translation import say, together


class Readings(Exception):
    """Each reading has a description and the input that it would be."""

    def __init__(
        self,
        message: str,
        readings: Sequence[tuple[str, Counts | Lists | Classes]],
        otherwise: tuple[str, str] | None = None,
    ) -> None:
        self.message, self.readings = message, readings
        self.otherwise = otherwise
        """The label and help topic of a reading that lacks something, and so is no command."""


def preview(
    reading: Counts | Lists | Classes, k: int | None = None, level: float | None = None
) -> str:
    """What a reading would give, for the label of its button."""
    if isinstance(reading, Classes):
        pairs = zip(reading.actual, reading.predicted, strict=True)
        classes = per_class(dict(zip(pairs, reading.times or (), strict=True))).values()
        return say(
            "macro precision {value}",
            value=percent(of_classes(measure("precision"), [*classes]) or 0),
        )
    if isinstance(reading, Lists):
        if reading.relevant is None:
            return say("{retrieved:,} retrieved", retrieved=len(reading.retrieved))
        retrieved = set(list(dict.fromkeys(reading.retrieved))[: k or None])
        relevant = {name for name, grade in reading.relevant if grade >= (level or 1)}
        tp = len(retrieved & relevant)
        reading = Counts(
            tp,
            len(retrieved) - tp,
            None if reading.unlisted is None else len(relevant) - tp + reading.unlisted,
        )
    values = {name: measure(name).of(reading) for name in ("precision", "recall")}
    known = {name: value for name, value in values.items() if value is not None}
    return together(together([name, percent(value)], " ") for name, value in known.items())
