"""How every card names an evaluation and a series, and gives their scores in a few words."""

from bot.cards import numbers
from bot.cards.card import Line
from bot.cards.inputs import lacks_a_count
from bot.metrics.units import Pooling
from bot.phrases import counted, quoted
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.values.scores import Kind, Scores
from bot.values.suites import Series, Suite


def levels(scores: Scores, without: str | None = None) -> str:
    """The leading measures with their values, and for a run how deep they look."""
    if scores.run and scores.run.is_unjudged:
        return say("not judged yet")
    names = dict.fromkeys((*scores.lead, *scores.leading))
    values = ", ".join(_level(scores, name) for name in names if name != without)
    if not scores.run or scores.is_empty_run:
        return values
    if k := scores.conventions.k:
        return say("{values} in the top {k:,}", values=values, k=k)
    results = scores.counts.tp + (scores.counts.fp or 0)
    depth = round(results / (scores.run.queries - scores.run.unanswered))
    return say(
        "{values} in {results} a query", values=values, results=counted(depth, "result", "results")
    )


def _level(scores: Scores, name: str) -> str:
    is_over_labels = scores.cases is not None and scores.cases.pooling is Pooling.MACRO
    value = shown_value(scores, name)
    if is_over_labels and name != "accuracy":
        return say("macro {name} {value}", name=name, value=value)
    return f"{numbers.in_a_sentence(name)} {value}"


def name_of(evaluation: Evaluation) -> str:
    """What its author would call it."""
    if evaluation.series.tag:
        return evaluation.series.tag
    if evaluation.note:
        return quoted(evaluation.note)
    return f"#{evaluation.id}"


def quoted_note(note: str | None, most: int = 60) -> str:
    return quoted(note, most) if note else ""


def variant_name(series: Series) -> str:
    """What sets a series apart from the suite's others."""
    kinds = {
        Kind.TYPED: say("counts and lists"),
        Kind.RUN: say("runs"),
        Kind.PREDICTIONS: say("predictions"),
        Kind.CASES: say("cases"),
    }
    traits = []
    if series.tag:
        traits.append(series.tag)
    if series.query:
        traits.append(say("query {query}", query=series.query))
    if series.k:
        traits.append(say("top {k}", k=series.k))
    return ", ".join(traits) or kinds[series.kind]


def shown_value(scores: Scores, name: str, places: int = 3) -> str:
    missing = say("unknown") if lacks_a_count(scores, name) else say("undefined")
    return numbers.shown(name, scores.measures.get(name), missing, places)


def whose(suite: Suite) -> list[Line]:
    """For the small print."""
    return (
        [(say("{name} is the whole workspace's", name=suite.name),)]
        if suite.may_seem_private
        else []
    )
