"""The object of an evaluation."""

from bot.contract.objects import Json
from bot.contract.reading import readings_json
from bot.metrics.drift import DriftStatus
from bot.metrics.intervals import mean_of
from bot.metrics.measures import measure
from bot.results.evaluation import Evaluation, Saving
from bot.results.scores import ClassDetails, Scores
from bot.results.suites import Series


def evaluation_json(evaluation: Evaluation) -> Json:
    scores, query_scores, previous = evaluation.scores, evaluation.query_scores, evaluation.previous
    found = {
        "kind": "evaluation",
        "id": evaluation.id,
        "saved": evaluation.id is not None,
        "deleted": evaluation.saving is Saving.DELETED,
        "suite": evaluation.suite.name,
        "private": evaluation.suite.private,
        "at": evaluation.at.isoformat(),
        "author": evaluation.author.name,
        "note": evaluation.note,
        "commit": evaluation.commit,
        "link": evaluation.link,
        **series_json(evaluation.series),
        "judgments": evaluation.judgments,
        "own_judgments": evaluation.own_judgments,
        "counts": vars(scores.counts),
        "measures": dict(scores.measures),
        "intervals": {name: list(bounds) for name, bounds in scores.intervals.items()},
        "warnings": [*scores.warnings, *scores.remarks, *filter(None, [evaluation.trouble])],
        "reading": readings_json(scores.readings),
        "drift": drift_json(evaluation.drift),
        "previous": previous and {"id": previous.id, "measures": dict(previous.measures)},
        "reference": evaluation.reference
        and {"id": evaluation.reference.id, "measures": dict(evaluation.reference.measures)},
        "slice": evaluation.within,
        "slices": {
            name: {"size": each.size, "measures": dict(each.measures)}
            for name, each in evaluation.slices.items()
        },
        **_particulars(scores),
    }
    if query_scores:
        found["per_query"] = {
            query: {name: mean_of([values[place]]) for name, values in query_scores.values.items()}
            for place, query in enumerate(query_scores.queries)
        }
    return found


def series_json(series: Series) -> Json:
    identity = {"k": series.k, "level": series.level, "query": series.query, "tag": series.tag}
    return {"series": series.id, "input": series.kind.value, **identity}


def drift_json(drift: DriftStatus | None) -> Json:
    episode = drift.episode if drift else None
    sizes = {
        key: episode and getattr(episode, key) for key in ("measure", "usual", "change", "noise")
    }
    return {
        "state": drift and drift.state.value,
        "onset": drift and drift.onset,
        **sizes,
        "slice": drift and drift.slice,
        "gradual": bool(episode and episode.gradual),
        "unconfirmed": bool(drift and drift.unconfirmed),
    }


def _particulars(scores: Scores) -> Json:
    if scores.run:
        return {key: getattr(scores.run, key) for key in ("queries", "unanswered", "unmatched")}
    if scores.lists:
        return {key: list(getattr(scores.lists, key)) for key in ("found", "missed", "wrong")}
    return _classes(scores.classes) if scores.classes else {}


def _classes(details: ClassDetails) -> Json:
    found: Json = {"items": details.items, "positive": details.positive}
    if details.positive is None:
        found["classes"] = {
            name: {
                "counts": vars(counts),
                **{each: measure(each).of(counts) for each in details.macro},
            }
            for name, counts in details.classes.items()
        }
        found |= {"macro": dict(details.macro), "micro": dict(details.micro)}
    if details.best:
        *curve, best = (
            {"threshold": at.score, "precision": at.precision, "recall": at.recall, "f1": at.f1}
            for at in (*details.curve, details.best)
        )
        found |= {"curve": curve, "best": best}
    return found
