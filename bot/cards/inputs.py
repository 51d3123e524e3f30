"""The part of an evaluation's card that shows how its input was read, and what that means."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.cards import numbers
from bot.cards.card import Bold, Chart, Figure, Part, Table
from bot.case_ids import public_answer
from bot.metrics.classes import Threshold
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.metrics.units import Pooling
from bot.phrases import clipped, counted, counted_cases, listed, percent, quoted
from bot.translation import figure, phrase, say, say_counting, together
from bot.values.scores import CaseSummary, ClassDetails, ListDetails, RunDetails, Scores

_IDS_SHOWN = 10
_WORST_CLASSES = 6
_MISTAKES_SHOWN = 15
_CURVE_STEPS = 10
_UNITS = {"case": phrase("case"), "item": phrase("item"), "sentence": phrase("sentence")}


def lacks_a_count(scores: Scores, name: str) -> bool:
    """Then a measure with no value is unknown. Otherwise it is undefined."""
    cells = vars(scores.counts).items()
    stand_in = Counts(**{cell: None if count is None else 1 for cell, count in cells})  # type: ignore[arg-type]
    return not measure(name).family.ranked and measure(name).of(stand_in) is None


def input_parts(scores: Scores) -> Iterator[Part]:
    if scores.run:
        yield from _queries(scores.run, scores.measures)
    elif scores.cases and not scores.classes:
        yield from _cases(scores.cases)
    elif scores.cases and scores.several_classes:
        yield from _how_counted(scores.cases)
        yield from _worst_classes(scores.cases.labels)
    else:
        yield from _how_counted(scores.cases) if scores.cases else ()
        terms = _of_a_classifier(scores.classes.positive) if scores.classes else _of_a_search()
        yield Bold(say("How useful?  ")), _useful(scores.counts, terms)
        yield Bold(say("How complete?  ")), _complete(scores.counts, terms)
        if (f1 := scores.measures.get("f1")) is not None and "f1" not in scores.leading:
            yield (
                Bold(say("Both in one?  ")),
                say("F1, their harmonic mean, is {f1}", f1=percent(f1)),
            )
        yield _matrix(scores.counts, terms)
        if scores.lists:
            yield from _lists(scores, scores.lists)


def _queries(run: RunDetails, means: Mapping[str, float | None]) -> Iterator[Part]:
    if run.is_unjudged:
        yield (say("It has no scores, and passes no gate, until some of its results are graded."),)
        return
    yield (say("The average of {queries}.", queries=counted(run.queries, "query", "queries")),)
    if run.waiting:
        yield (
            Bold(say("Waiting: ")),
            say(
                "{waiting}, left out until it is both run and graded.", waiting=listed(run.waiting)
            ),
        )
    if run.working:
        yield _working([*run.working.items(), (say("Mean"), means)])


def _cases(table: CaseSummary) -> Iterator[Part]:
    cases = counted_cases(table.size, table.unit)
    said = {
        Pooling.MEAN: say("The average of {cases}.", cases=cases),
        Pooling.MICRO: say("Counted over {cases}.", cases=cases),
        Pooling.MACRO: say(
            "The average of {labels}, in {cases}.",
            labels=counted(len(table.labels), "label", "labels"),
            cases=cases,
        ),
    }[table.pooling]
    if table.unit == "sentence":
        said += say(" An entity is right if its type and both its ends are.")
    yield (together([said, *_trials_and_weights(table)], ""),)
    if len(table.labels) > 1:
        yield from _worst_classes(table.labels)


def _how_counted(items: CaseSummary) -> Iterator[Part]:
    more = list(_trials_and_weights(items))
    if more:
        said = say("Counted over {cases}.", cases=counted_cases(items.size, items.unit))
        yield (together([said, *more], ""),)


def _trials_and_weights(cases: CaseSummary) -> Iterator[str]:
    if cases.trials > 1:
        yield say(
            " Each is the mean of its trials, of which it has up to {trials:,}.",
            trials=cases.trials,
        )
    if cases.is_weighted:
        yield say(" Each counts by its weight.")


def _both_means(table: CaseSummary) -> Iterator[Part]:
    if table.micro and len(table.labels) != 1:
        each = say("label") if table.labels else _UNITS[table.unit]
        yield (
            say(
                "With all counts added up (micro): {named}.",
                named=numbers.named(table.micro, [*table.micro]),
            ),
        )
        yield (
            say(
                "With each {each} alike (macro): {named}.",
                each=each,
                named=numbers.named(table.macro, [*table.macro]),
            ),
        )


def _working(by_query: Sequence[tuple[str, Mapping[str, float | None]]]) -> Table:
    rows = [
        (
            clipped(query, 16),
            f"{percent(each['precision'] or 0)} / {percent(each['recall'] or 0)}",
            numbers.shown("AP", each["AP"] or 0),
        )
        for query, each in by_query
    ]
    return Table((say("Query"), say("Precision / recall"), "AP"), rows, small=True)


def input_details(scores: Scores) -> Iterator[Part]:
    if scores.cases and not scores.classes:
        yield from _both_means(scores.cases)
    elif scores.run:
        yield (
            say(
                "Each measure is a mean over queries. An unjudged document counts as not relevant."
            ),
        )
    elif scores.cases and scores.several_classes:
        yield from _every_class(scores.cases)
        yield from confusion_table(scores)
    elif scores.classes and scores.classes.best:
        yield from _thresholds(scores.classes, scores.classes.best)


@dataclass(frozen=True)
class _Terms:
    """A search retrieves results and finds relevant items. A classifier flags and catches them."""

    relevant: str
    retrieved: str
    found: str
    none_retrieved: str
    results: Callable[[int], str]


def _of_a_search() -> _Terms:
    return _Terms(
        relevant=say("relevant"),
        retrieved=say("retrieved"),
        found=say("found"),
        none_retrieved=say("nothing was retrieved"),
        results=lambda number: counted(number, "result", "results"),
    )


def _of_a_classifier(positive: str | None) -> _Terms:
    return _Terms(
        relevant=_class_name(positive),
        retrieved=say("flagged"),
        found=say("caught"),
        none_retrieved=say("nothing was flagged"),
        results=lambda number: counted(number, "flagged item", "flagged items"),
    )


def _class_name(positive: str | None) -> str:
    if positive is None or positive in ("1", "true", "yes"):
        return say("positive")
    return quoted(positive, 16)


def _useful(counts: Counts, terms: _Terms) -> str:
    if counts.fp is None:
        return say("unknown: fp was not given")
    whole = counts.tp + counts.fp
    if whole == 0:
        return terms.none_retrieved
    return _share(counts.tp, counts.fp, terms.results(whole), terms.relevant)


def _complete(counts: Counts, terms: _Terms) -> str:
    if counts.fn is None:
        return say("unknown: it needs fn, or for a marked ranking, total relevant N")
    whole, kind = counts.tp + counts.fn, terms.relevant
    if whole == 0:
        return say("nothing is {kind}", kind=kind)
    things = say_counting("{number:,} {kind} item", "{number:,} {kind} items", whole, kind=kind)
    return _share(counts.tp, counts.fn, things, terms.found)


def _share(part: int, rest: int, things: str, what: str) -> str:
    return say_counting(
        "{part:,} of the {things} was {what}: {part:,} / ({part:,} + {rest:,})",
        "{part:,} of the {things} were {what}: {part:,} / ({part:,} + {rest:,})",
        1 if part + rest == 1 else part,
        part=part,
        rest=rest,
        things=things,
        what=what,
    )


def _matrix(counts: Counts, terms: _Terms) -> Table:
    def cell(name: str, count: int | None) -> str:
        return say("{name} unknown", name=name) if count is None else f"{name} {figure(count)}"

    did, kind = terms.retrieved, terms.relevant
    rows = [
        (did, cell("TP", counts.tp), cell("FP", counts.fp)),
        (say("not {so}", so=did), cell("FN", counts.fn), cell("TN", counts.tn)),
    ]
    return Table(("", kind, say("not {so}", so=kind)), rows, small=True)


def _lists(scores: Scores, lists: ListDetails) -> Iterator[Part]:
    k = scores.conventions.k
    ids_are_ranks = lists.found == tuple(map(str, lists.hits))
    is_marked = lists.hits and ids_are_ranks and not lists.missed
    is_exercise = not k and not lists.missed and (is_marked or scores.counts.fn)
    if is_marked:
        yield Bold(say("Relevant at ranks: ")), listed(lists.found, _IDS_SHOWN)
    average = scores.measures.get("AP")
    if is_exercise and average and len(lists.hits) <= _IDS_SHOWN:
        terms = " + ".join(f"{found}/{rank}" for found, rank in enumerate(lists.hits, 1))
        relevant = scores.counts.tp + (scores.counts.fn or 0)
        yield (
            Bold(say("How early?  ")),
            say(
                "AP is {average:.3f}: ({terms}) / {relevant}",
                average=average,
                terms=terms,
                relevant=relevant,
            ),
        )
    for label, ids in {
        say("Missed"): lists.missed,
        say("Wrong"): lists.wrong,
        say("Found"): lists.found,
    }.items():
        if ids and not is_marked:
            names = [f"“{name}”" if " " in name or "," in name else name for name in ids]
            yield Bold(f"{label}: "), listed(names, _IDS_SHOWN)
    kept = len(lists.found) + len(lists.wrong)
    if lists.given > kept:
        yield (say("Read {given:,} retrieved, and kept the top {k}.", given=lists.given, k=k),)
    if k and 0 < kept < k and lists.found:
        yield (
            say(
                "Precision divides by the {kept:,} retrieved; P@{k}, in Details, divides by {k}.",
                kept=kept,
                k=k,
            ),
        )


def _thresholds(details: ClassDetails, best: Threshold) -> Iterator[Part]:
    yield (
        Bold(say("Best threshold: ")),
        say(
            "scores of {score:g} and up give F1 {f1} (precision {precision}, recall {recall}). "
            "It was picked on these same items, so expect a little less on new ones.",
            score=best.score,
            f1=percent(best.f1),
            precision=percent(best.precision),
            recall=percent(best.recall),
        ),
    )
    steps = [step / _CURVE_STEPS for step in range(1, _CURVE_STEPS + 1)]
    reached = {recall: _best_reaching(details.curve, recall) for recall in steps}
    rows = [(f"{r:.0%}", percent(at.precision), figure(at.score, "g")) for r, at in reached.items()]
    precisions = [100 * at.precision for at in reached.values()]
    chart = Chart(
        say("Precision against recall"),
        [row[0] for row in rows],
        {say("Precision"): precisions},
        say("Recall"),
        "%",
    )
    table = Table((say("Recall of"), say("Precision"), say("Threshold")), rows, small=True)
    yield Figure([chart], say("The best precision that reaches each recall."), [table])


def _best_reaching(curve: tuple[Threshold, ...], recall: float) -> Threshold:
    return max((point for point in curve if point.recall >= recall), key=lambda p: p.precision)


def _public_names(classes: Mapping[str, Counts]) -> dict[str, str]:
    true = {name for name, counts in classes.items() if counts.tp or counts.fn}
    return {name: public_answer(name, true) for name in classes}


def _by_class(classes: Mapping[str, Counts]) -> list[tuple[str, str, str]]:
    """Worst first. An answer that is never the truth comes last."""

    def standing(counts: Counts) -> tuple[bool, float]:
        return not (counts.tp or counts.fn), measure("f1").of(counts) or 0

    ordered = sorted(classes.items(), key=lambda each: standing(each[1]))
    names = _public_names(classes)
    return [
        (
            f"{clipped(names[label], 30)} ({figure(counts.tp + (counts.fn or 0))})",
            numbers.shown("precision", measure("precision").of(counts)),
            numbers.shown("recall", measure("recall").of(counts)),
        )
        for label, counts in ordered
    ]


def _class_columns() -> tuple[str, ...]:
    return say("Class (items)"), say("Precision"), say("Recall")


def _worst_classes(classes: Mapping[str, Counts]) -> Iterator[Part]:
    yield Table(_class_columns(), _by_class(classes)[:_WORST_CLASSES], small=True)
    if len(classes) > _WORST_CLASSES:
        yield (
            say(
                "These are the worst {shown} of {classes:,} classes.",
                shown=_WORST_CLASSES,
                classes=len(classes),
            ),
        )


def _every_class(details: CaseSummary) -> Iterator[Part]:
    yield (
        say(
            "A macro mean gives each class the same weight. Over all items together (micro): "
            "{named}.",
            named=numbers.named(details.micro, [*details.micro]),
        ),
    )
    yield Table(_class_columns(), _by_class(details.labels)[_WORST_CLASSES:])


def confusion_table(scores: Scores) -> Iterator[Table]:
    """The matrix of a few classes, or the commonest mistakes of many."""
    if not (scores.cases and scores.classes and scores.classes.mistakes):
        return
    wrong = {(actual, predicted): times for actual, predicted, times in scores.classes.mistakes}
    if len(scores.cases.labels) <= _WORST_CLASSES:
        yield _confusion_matrix(scores.cases.labels, wrong)
    else:
        names = _public_names(scores.cases.labels)
        rows = [(true, names[called], figure(times)) for (true, called), times in wrong.items()]
        yield Table(
            (say("True"), say("Taken for"), say("Items")), rows[:_MISTAKES_SHOWN], small=True
        )


def _confusion_matrix(classes: Mapping[str, Counts], wrong: Mapping[tuple[str, str], int]) -> Table:
    rows = []
    names = {name: clipped(shown, 12) for name, shown in _public_names(classes).items()}
    for actual, counts in classes.items():
        row = [names[actual]]
        for predicted in classes:
            times = counts.tp if predicted == actual else wrong.get((actual, predicted), 0)
            row.append(figure(times))
        rows.append(tuple(row))
    return Table((say("True ↓ Predicted →"), *names.values()), rows, small=True)
