"""The part of an evaluation's card that shows how its input was read, and what that means."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Chart, Figure, Part, Table
from bot.metrics.classes import Threshold
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.phrases import clipped, counted, listed, percent
from bot.results.scores import ClassDetails, ListDetails, Scores

_IDS_SHOWN = 10
_CLASSES_SHOWN = 40
_CURVE_STEPS = 10


def why_missing(scores: Scores, name: str) -> str:
    """A measure with no value is unknown if a count that it needs was not given."""
    cells = vars(scores.counts).items()
    stand_in = Counts(**{cell: None if count is None else 1 for cell, count in cells})  # type: ignore[arg-type]
    lacks_count = not measure(name).family.ranked and measure(name).of(stand_in) is None
    return "unknown" if lacks_count else "undefined"


def meaning(scores: Scores, name: str) -> str:
    """Precision and recall in plain words."""
    if name not in ("precision", "recall"):
        return ""
    tp, other = scores.counts.tp, scores.counts.fp if name == "precision" else scores.counts.fn
    if scores.run or scores.several_classes:
        quality = "useful" if name == "precision" else "complete"
        return f"how {quality}, for the average {'query' if scores.run else 'class'}"
    if other is None:
        return f"{'fp' if name == 'precision' else 'fn'} was not given"
    if tp + other == 0:
        return "nothing was retrieved" if name == "precision" else "nothing is relevant"
    if name == "precision":
        return f"{tp:,} of {counted(tp + other, 'result')} {_were(tp, tp + other)} relevant"
    return f"{other:,} of {counted(tp + other, 'relevant item')} {_were(other, tp + other)} missed"


def _were(part: int, whole: int) -> str:
    return "was" if 1 in (part, whole) else "were"


def input_parts(scores: Scores) -> Iterator[Part]:
    if scores.run:
        counts, judged = scores.counts, numbers.shown("Judged@10", scores.measures["Judged@10"])
        yield (
            f"Means over {counted(scores.run.queries, 'query', 'queries')}, with "
            f"{counted(counts.tp + (counts.fp or 0), 'result')}. {judged} of the top 10 are "
            "judged; unjudged documents count as not relevant.",
        )
    elif scores.classes and scores.several_classes:
        yield from _class_table(scores.classes)
    else:
        yield _matrix(scores.counts)
        if scores.lists:
            yield from _lists(scores, scores.lists)
        if scores.classes:
            yield from _binary(scores.classes)


def _matrix(counts: Counts) -> Table:
    tp, fp, fn, tn = (
        f"{cell.upper()} {'unknown' if count is None else format(count, ',')}"
        for cell, count in vars(counts).items()
    )
    rows = [("retrieved", tp, fp), ("not retrieved", fn, tn)]
    return Table(("", "relevant", "not relevant"), rows, small=True)


def _lists(scores: Scores, lists: ListDetails) -> Iterator[Part]:
    k, kept = scores.conventions.k, len(lists.found) + len(lists.wrong)
    cut = f", cut to the top {k}" if lists.given > kept else ""
    relevant = len(lists.found) + len(lists.missed)
    yield (f"Read {lists.given:,} retrieved{cut}, and {relevant:,} relevant.",)
    for label, ids in (("Found", lists.found), ("Missed", lists.missed), ("Wrong", lists.wrong)):
        if ids:
            names = [f"“{name}”" if " " in name or "," in name else name for name in ids]
            yield Bold(f"{label}: "), listed(names, _IDS_SHOWN)
    ranked = [name for name in scores.measures if measure(name).family.ranked]
    yield Bold("Ranking: "), numbers.named(scores.measures, ranked)
    if k and 0 < kept < k and lists.found:
        yield (f"Precision divides by the {kept:,} retrieved; P@{k} divides by {k}.",)


def _binary(details: ClassDetails) -> Iterator[Part]:
    positive = clipped(details.positive or "")
    yield (f"Read {counted(details.items, 'item')}. Retrieved means predicted as “{positive}”.",)
    if not (best := details.best):
        return
    yield (
        Bold("Best threshold: "),
        f"scores of {best.score:g} and up give F1 {percent(best.f1)} (precision "
        f"{percent(best.precision)}, recall {percent(best.recall)}). It was picked on these same "
        "items, so expect a little less on new ones.",
    )
    steps = {step / _CURVE_STEPS: None for step in range(1, _CURVE_STEPS + 1)}
    reached = {recall: _best_reaching(details.curve, recall) for recall in steps}
    rows = [(f"{r:.0%}", percent(at.precision), f"{at.score:g}") for r, at in reached.items()]
    precisions = [100 * at.precision for at in reached.values()]
    chart = Chart(
        "Precision against recall",
        [row[0] for row in rows],
        {"Precision": precisions},
        "Recall",
        "%",
    )
    table = Table(("Recall of", "Precision", "Threshold"), rows, small=True)
    yield Figure([chart], "The best precision that reaches each recall.", [table])


def _best_reaching(curve: tuple[Threshold, ...], recall: float) -> Threshold:
    return max((point for point in curve if point.recall >= recall), key=lambda p: p.precision)


def _class_table(details: ClassDetails) -> Iterator[Part]:
    names = ("precision", "recall", "f1")
    sizes = {name: counts.tp + (counts.fn or 0) for name, counts in details.classes.items()}
    largest = set(sorted(sizes, key=sizes.__getitem__, reverse=True)[:_CLASSES_SHOWN])
    means = (("macro mean", details.macro), ("micro mean", details.micro))
    rows = [
        (label, *(numbers.shown(n, of[n]) for n in names), f"{details.items:,}")
        for label, of in means
    ]
    rows += [
        (label, *(numbers.shown(n, measure(n).of(counts)) for n in names), f"{sizes[label]:,}")
        for label, counts in details.classes.items()
        if label in largest
    ]
    yield Table(("Class", "Precision", "Recall", "F1", "Items"), rows)
    if len(sizes) > _CLASSES_SHOWN:
        yield (f"These are the largest {_CLASSES_SHOWN} of {len(sizes):,} classes.",)
