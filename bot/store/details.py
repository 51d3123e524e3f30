"""The stored form of an evaluation's `details`: what its other columns don't hold of its scores.

These keys are a format. Add one that may be absent, or write a migration; never rename one.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from bot.files.hints import Reading
from bot.metrics.classes import Threshold
from bot.metrics.counts import Counts
from bot.metrics.direction import Direction, Directions
from bot.metrics.units import Pooling, Unit
from bot.stored_phrases import restored, stored
from bot.values.scores import (
    CaseSummary,
    ClassDetails,
    Conventions,
    Kind,
    ListDetails,
    RunDetails,
    Scores,
)
from bot.values.slices import SliceScores

Json = Mapping[str, Any]


class Details(TypedDict, total=False):
    intervals: Mapping[str, Sequence[float]]
    warnings: Sequence[Any]
    remarks: Sequence[Any]
    readings: Sequence[Json]
    directions: Json
    unlabelled: int
    lead: Sequence[str]
    lists: Json | None
    run: Json | None
    cases: Json | None
    classes: Json | None


def details_of(scores: Scores) -> Details:
    return Details(
        intervals={name: [low, high] for name, (low, high) in scores.intervals.items()},
        warnings=[stored(each) for each in scores.warnings],
        remarks=[stored(each) for each in scores.remarks],
        readings=[_stored_reading(each) for each in scores.readings],
        directions={
            "declared": {name: way.value for name, way in scores.directions.declared.items()}
        },
        unlabelled=scores.unlabelled,
        lead=[*scores.lead],
        lists=_stored_lists(scores.lists) if scores.lists else None,
        run=_stored_run(scores.run) if scores.run else None,
        cases=_stored_cases(scores.cases) if scores.cases else None,
        classes=_stored_classes(scores.classes) if scores.classes else None,
    )


def scores_with(
    details: Json,
    kind: Kind,
    conventions: Conventions,
    counts: Counts,
    measures: Mapping[str, float | None],
) -> Scores:
    declared = details.get("directions", {}).get("declared", {})
    return Scores(
        kind,
        conventions,
        counts,
        measures,
        intervals={name: (low, high) for name, (low, high) in details["intervals"].items()},
        warnings=tuple(map(restored, details.get("warnings", ()))),
        remarks=tuple(map(restored, details.get("remarks", ()))),
        readings=tuple(map(_reading, details.get("readings", ()))),
        directions=Directions({name: Direction(way) for name, way in declared.items()}),
        unlabelled=details.get("unlabelled", 0),
        lead=tuple(details.get("lead", ())),
        lists=_lists(details["lists"]) if details.get("lists") else None,
        run=_run(details["run"]) if details.get("run") else None,
        cases=_cases(details["cases"]) if details.get("cases") else None,
        classes=_classes(details["classes"]) if details.get("classes") else None,
    )


def unasked_in(details: Json) -> Sequence[str]:
    return tuple((details.get("run") or {}).get("unasked", ()))


def waiting_in(details: Json) -> Sequence[str]:
    """Of a run."""
    return _run(details["run"]).waiting


def stored_slices(slices: Mapping[str, SliceScores]) -> Json:
    return {
        name: {"size": each.size, "measures": {**each.measures}, "worths": {**each.worths}}
        for name, each in slices.items()
    }


def slices_in(kept: Json) -> dict[str, SliceScores]:
    return {
        name: SliceScores(each["size"], each["measures"], each["worths"])
        for name, each in kept.items()
    }


def _stored_reading(reading: Reading) -> Json:
    return {
        "file": stored(reading.file),
        "text": stored(reading.text),
        "columns": [[role, name] for role, name in reading.columns],
        "ignored": [*reading.ignored],
        "skipped": reading.skipped,
    }


def _reading(kept: Json) -> Reading:
    return Reading(
        file=restored(kept["file"]),
        text=restored(kept["text"]),
        columns=tuple((role, name) for role, name in kept["columns"]),
        ignored=tuple(kept.get("ignored", ())),
        skipped=kept.get("skipped", 0),
    )


def _stored_lists(lists: ListDetails) -> Json:
    return {
        "given": lists.given,
        "found": [*lists.found],
        "wrong": [*lists.wrong],
        "missed": [*lists.missed],
        "hits": [*lists.hits],
    }


def _lists(kept: Json) -> ListDetails:
    return ListDetails(
        given=kept["given"],
        found=tuple(kept["found"]),
        wrong=tuple(kept["wrong"]),
        missed=tuple(kept["missed"]),
        hits=tuple(kept.get("hits", ())),
    )


def _stored_run(run: RunDetails) -> Json:
    return {
        "queries": run.queries,
        "unanswered": run.unanswered,
        "unmatched": run.unmatched,
        "unasked": [*run.unasked],
        "waiting": [*run.waiting],
        "is_unjudged": run.is_unjudged,
        "blank": {**run.blank},
        "working": {**run.working},
        "doubted_order": run.doubted_order,
    }


def _run(kept: Json) -> RunDetails:
    return RunDetails(
        queries=kept["queries"],
        unanswered=kept["unanswered"],
        unmatched=kept.get("unmatched", False),
        unasked=tuple(kept.get("unasked", ())),
        waiting=tuple(kept.get("waiting", ())),
        is_unjudged=kept.get("is_unjudged", False),
        blank=kept.get("blank", {}),
        working=kept.get("working", {}),
        doubted_order=kept.get("doubted_order"),
    )


def _stored_cases(cases: CaseSummary) -> Json:
    return {
        "unit": cases.unit.value,
        "size": cases.size,
        "usual": [*cases.usual],
        "pooling": cases.pooling.value,
        "trials": cases.trials,
        "is_weighted": cases.is_weighted,
        "blank": {**cases.blank},
        "micro": {**cases.micro},
        "macro": {**cases.macro},
        "labels": {name: _stored_counts(each) for name, each in cases.labels.items()},
        "slices": stored_slices(cases.slices),
        "worths": {**cases.worths},
    }


def _cases(kept: Json) -> CaseSummary:
    return CaseSummary(
        unit=Unit(kept["unit"]),
        size=kept["size"],
        usual=tuple(kept["usual"]),
        pooling=Pooling(kept["pooling"]),
        trials=kept["trials"],
        is_weighted=kept["is_weighted"],
        blank=kept["blank"],
        micro=kept["micro"],
        macro=kept["macro"],
        labels={name: _counts(each) for name, each in kept["labels"].items()},
        slices=slices_in(kept["slices"]),
        worths=kept["worths"],
    )


def _stored_counts(counts: Counts) -> Json:
    return {"tp": counts.tp, "fp": counts.fp, "fn": counts.fn, "tn": counts.tn}


def _counts(kept: Json) -> Counts:
    return Counts(kept["tp"], kept["fp"], kept["fn"], kept["tn"])


def _stored_classes(classes: ClassDetails) -> Json:
    return {
        "positive": classes.positive,
        "curve": [_stored_threshold(each) for each in classes.curve],
        "best": _stored_threshold(classes.best) if classes.best else None,
        "mistakes": [[*each] for each in classes.mistakes],
    }


def _classes(kept: Json) -> ClassDetails:
    return ClassDetails(
        positive=kept["positive"],
        curve=tuple(map(_threshold, kept["curve"])),
        best=_threshold(kept["best"]) if kept["best"] else None,
        mistakes=tuple((actual, called, times) for actual, called, times in kept["mistakes"]),
    )


def _stored_threshold(point: Threshold) -> Json:
    return {"score": point.score, "precision": point.precision, "recall": point.recall}


def _threshold(kept: Json) -> Threshold:
    return Threshold(kept["score"], kept["precision"], kept["recall"])
