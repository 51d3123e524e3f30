"""The lines and tables of slices."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Line, Table, capped, quotation
from bot.metrics.units import Unit
from bot.phrases import counted
from bot.translation import figure, phrase, retold, say
from bot.values.evaluation import Evaluation
from bot.values.slices import Causes, SliceChange

_PLURALS = {
    Unit.QUERY: phrase("queries"),
    Unit.ITEM: phrase("items"),
    Unit.SENTENCE: phrase("sentences"),
    Unit.CASE: phrase("cases"),
}
_HEADINGS = {Unit.QUERY: phrase("Slice (queries)"), Unit.ITEM: phrase("Slice (items)")}
_MOST_NAMED = 3
_MOST_ROWS = 25
_ALMOST_ALL = 0.85


def where_lines(causes: Causes, said: str | None = None) -> Iterator[Line]:
    """The slices that fell, or failing those, the word. `said` is one that the headline has."""
    worse = causes.worse
    things, is_alone = _PLURALS[causes.unit], len(worse) == 1

    def line_of(each: SliceChange) -> Line:
        if each.is_class:
            return _class_line(each, said)
        return _cases_line(each, things, said, is_alone)

    yield from capped(worse, _MOST_NAMED, line_of, _fell_too)
    word = causes.word
    if word and not worse:
        yield (
            numbers.sentence(say("{things} that mention ", things=things)),
            quotation(f"‘{word.name}’", causes.may_be_quoted, say("a certain word")),
            say(" ({size:,} of {of:,}): ", size=word.size, of=word.of),
            f"{numbers.movement(word.measure, word.before, word.after)}.{_the_others(word)}",
        )


def _fell_too(number: int) -> str:
    return say("{slices} fell too.", slices=counted(number, "more slice", "more slices"))


def _class_line(each: SliceChange, said: str | None) -> Line:
    if each.name != said:
        moved = numbers.movement("recall", each.before, each.after)
        mostly = say(", mostly to {mostly_to}", mostly_to=each.mostly_to) if each.mostly_to else ""
        return Bold(say("{name}'s ", name=each.name)), f"{moved}{mostly}."
    if each.mostly_to:
        return (say("It lost its items mostly to {mostly_to}.", mostly_to=each.mostly_to),)
    return ()


def _cases_line(each: SliceChange, things: str, said: str | None, is_alone: bool) -> Line:
    if each.name == said:
        return say(
            "That is {size:,} of the {of:,} {things}.", size=each.size, of=each.of, things=things
        ), _the_others(each)
    # Some languages put the noun before the slice's name, and some after it.
    where = Bold(say("{slice} {things}", slice=each.name, things=things))
    size = say(" ({size:,} of {of:,})", size=each.size, of=each.of)
    if is_alone and _share_of_the_loss(each) >= _ALMOST_ALL and each.others_held:
        change = numbers.from_to(each.measure, each.before, each.after)
        return (
            say("Almost all of it is in "),
            where,
            f"{size}: {each.measure} {change}.",
            _the_others(each),
        )
    moved = numbers.movement(each.measure, each.before, each.after)
    others = _the_others(each) if is_alone else ""
    return say("In "), where, f"{size}, {moved}.", others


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
        return say(" The others held.")
    return say(" The others: {change}.", change=numbers.from_to(each.measure, *each.others))


def changes_table(causes: Causes) -> Iterator[Table]:
    if causes.slices:
        rows = [
            (
                f"{each.name} ({figure(each.size)})",
                numbers.from_to(each.measure, each.before, each.after),
                numbers.p_value(each.p),
            )
            for each in causes.slices[:_MOST_ROWS]
        ]
        yield Table(
            (say("Slice"), numbers.title(causes.slices[0].measure), say("p, corrected")),
            rows,
            small=True,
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
