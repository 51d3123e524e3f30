"""The lines and tables of slices."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Line, Table, quotation
from bot.metrics.units import Unit
from bot.phrases import counted
from bot.translation import figure, phrase, retold
from bot.values.evaluation import Evaluation
from bot.values.slices import Causes, SliceChange

_PLURALS = {
    Unit.QUERY: "queries",
    Unit.ITEM: "items",
    Unit.SENTENCE: "sentences",
    Unit.CASE: "cases",
}
_HEADINGS = {Unit.QUERY: phrase("Slice (queries)"), Unit.ITEM: phrase("Slice (items)")}
_MOST_NAMED = 3
_MOST_ROWS = 25
_ALMOST_ALL = 0.85


def where_lines(causes: Causes, said: str | None = None) -> Iterator[Line]:
    """The slices that fell, or failing those, the word. `said` is one that the headline has."""
    worse = causes.worse
    for each in worse[:_MOST_NAMED]:
        if each.is_class:
            yield from _class_lines(each, said)
        else:
            yield _cases_line(each, _PLURALS[causes.unit], said, is_alone=len(worse) == 1)
    if len(worse) > _MOST_NAMED:
        yield (f"{counted(len(worse) - _MOST_NAMED, 'more slice', 'more slices')} fell too.",)
    word = causes.word
    if word and not worse:
        yield (
            f"{_PLURALS[causes.unit].capitalize()} that mention ",
            quotation(f"‘{word.name}’", causes.may_be_quoted, "a certain word"),
            f" ({word.size:,} of {word.of:,}): "
            f"{numbers.movement(word.measure, word.before, word.after)}.{_the_others(word)}",
        )


def _class_lines(each: SliceChange, said: str | None) -> Iterator[Line]:
    if each.name != said:
        moved = numbers.movement("recall", each.before, each.after)
        mostly = f", mostly to {each.mostly_to}" if each.mostly_to else ""
        yield Bold(f"{each.name}'s "), f"{moved}{mostly}."
    elif each.mostly_to:
        yield (f"It lost its items mostly to {each.mostly_to}.",)


def _cases_line(each: SliceChange, things: str, said: str | None, is_alone: bool) -> Line:
    if each.name == said:
        return (f"That is {each.size:,} of the {each.of:,} {things}.{_the_others(each)}",)
    cases = f"{things} ({each.size:,} of {each.of:,})"
    if is_alone and _share_of_the_loss(each) >= _ALMOST_ALL and each.others_held:
        change = numbers.from_to(each.measure, each.before, each.after)
        return (
            "Almost all of it is in ",
            Bold(each.name),
            f" {cases}: {each.measure} {change}. The others held.",
        )
    moved = numbers.movement(each.measure, each.before, each.after)
    others = _the_others(each) if is_alone else ""
    return "In ", Bold(each.name), f" {cases}, {moved}.", others


def _share_of_the_loss(each: SliceChange) -> float:
    if each.others is None:
        return 0
    others_before, others_after = each.others
    own = each.change * each.size
    whole = own + (others_after - others_before) * (each.of - each.size)
    return own / whole if whole else 0


def _the_others(each: SliceChange) -> str:
    if each.others is None:
        return ""
    if each.others_held:
        return " The others held."
    return f" The others: {numbers.from_to(each.measure, *each.others)}."


def changes_table(causes: Causes) -> Iterator[Table]:
    if causes.slices:
        rows = [
            (
                f"{each.name} ({each.size:,})",
                numbers.from_to(each.measure, each.before, each.after),
                numbers.p_value(each.p),
            )
            for each in causes.slices[:_MOST_ROWS]
        ]
        yield Table(
            ("Slice", numbers.title(causes.slices[0].measure), "p, corrected"), rows, small=True
        )


def scores_table(evaluation: Evaluation) -> Iterator[Table]:
    """Worst first. A classifier's classes have a table of their own."""
    scores = evaluation.scores
    classes = scores.cases.labels if scores.cases and scores.several_classes else {}
    slices = {name: each for name, each in evaluation.slices.items() if name not in classes}
    names = ("accuracy",) if classes else scores.leading[:2]
    heading = retold(_HEADINGS.get(scores.unit, phrase("Slice (cases)")))
    if slices and not evaluation.within:
        ordered = sorted(
            slices.items(),
            key=lambda each: evaluation.scores.directions.gain(
                names[0], each[1].measures.get(names[0]) or 0
            ),
        )
        rows = [
            (
                f"{name} ({figure(each.size)})",
                *(numbers.shown(n, each.measures.get(n)) for n in names),
            )
            for name, each in ordered[:_MOST_ROWS]
        ]
        yield Table((heading, *map(numbers.title, names)), rows, small=True)
