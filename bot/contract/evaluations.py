"""The objects of evaluations, and of the lists and trends made of them."""

from bot.contract.objects import Json, json_for
from bot.metrics.drift import Standing
from bot.metrics.measures import measure
from bot.results.evaluations import Evaluation, HistoryPage, Page, QueriesPage, Saving, SuitesPage
from bot.results.scores import ClassDetails, Scores
from bot.results.suites import Series
from bot.results.trends import Line, TrendLines


@json_for.register
def evaluation_json(evaluation: Evaluation) -> Json:
    scores, sheet, previous = evaluation.scores, evaluation.sheet, evaluation.previous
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
        "counts": vars(scores.counts),
        "measures": dict(scores.measures),
        "intervals": {name: list(bounds) for name, bounds in scores.intervals.items()},
        "warnings": [*scores.warnings, *filter(None, [evaluation.trouble])],
        "drift": drift_json(evaluation.standing),
        "previous": previous and {"id": previous.id, "measures": dict(previous.measures)},
        **_particulars(scores),
    }
    if sheet:
        found["per_query"] = {
            query: {name: values[place] for name, values in sheet.values.items()}
            for place, query in enumerate(sheet.queries)
        }
    return found


def series_json(series: Series) -> Json:
    identity = {"k": series.k, "level": series.level, "query": series.query, "tag": series.tag}
    return {"series": series.id, "input": series.kind.value, **identity}


def drift_json(standing: Standing | None) -> Json:
    episode = standing.episode if standing else None
    sizes = {
        key: episode and getattr(episode, key) for key in ("measure", "usual", "change", "noise")
    }
    return {
        "state": standing and standing.state.value,
        "onset": standing and standing.onset,
        **sizes,
    }


def _particulars(scores: Scores) -> Json:
    if scores.run:
        return vars(scores.run)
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


def _page(page: Page) -> Json:
    return {"total": page.total, "page": page.number, "pages": page.last}


@json_for.register
def _history(history: HistoryPage) -> Json:
    return {
        "kind": "history",
        "suite": history.suite.name,
        **_page(history.page),
        "evaluations": [evaluation_json(each) for each in history.evaluations],
        "changes": [
            {"at": change.at.isoformat(), "author": change.author.name, "what": change.what}
            for change in history.changes
        ],
    }


@json_for.register
def _queries(page: QueriesPage) -> Json:
    queries = [vars(each) | {"missed": list(each.missed)} for each in page.queries]
    return {"kind": "queries", "id": page.request.id, **_page(page.page), "queries": queries}


@json_for.register
def _suites(page: SuitesPage) -> Json:
    suites = [
        {
            "name": each.suite.name,
            "address": each.suite.address,
            "private": each.suite.private,
            "evaluations": each.evaluations,
            "newest": evaluation_json(each.recent[-1]) if each.recent else None,
        }
        for each in page.suites
    ]
    return {"kind": "suites", **_page(page.page), "suites": suites}


@json_for.register
def _trend(trend: TrendLines) -> Json:
    lines = [series_json(line.series) | {"points": _points(trend, line)} for line in trend.lines]
    return {
        "kind": "trend",
        "suite": trend.suite.name,
        "by": trend.by or "evaluation",
        "points": lines[0]["points"],
        "lines": lines,
        "others": [series_json(other) | {"evaluations": other.size} for other in trend.others],
    }


def _points(trend: TrendLines, line: Line) -> list[Json]:
    return [
        {
            "start": point.start.isoformat(),
            "id": point.id,
            "evaluations": point.evaluations,
            "measures": {name: point.value(name) for name in trend.measures},
            "defined": {name: values.count for name, values in point.measures.items()},
            "ranges": {name: [values.low, values.high] for name, values in point.measures.items()},
            "intervals": {name: list(bounds) for name, bounds in point.intervals.items()},
            "judgments_changed": point.relabelled,
        }
        for point in line.points
    ]
