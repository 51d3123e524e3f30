"""A recording command to an evaluation that has not been stored."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from bot.commands.inputs import Lists, Queries, grades_of
from bot.commands.periods import read_period
from bot.commands.requests import Record, declared_in
from bot.commands.verbs import Request
from bot.errors import EvalbotError, Refusal
from bot.files.reader import Reader
from bot.metrics.counts import Counts
from bot.metrics.direction import Directions
from bot.metrics.measures import OF_SCORES, measure
from bot.metrics.ranking import Judgments
from bot.metrics.text import members_of
from bot.phrases import listed, quoted
from bot.scoring.by_case import with_its_cases
from bot.scoring.counts import score_counts, working
from bot.scoring.in_force import in_force
from bot.scoring.levels import check_the_level_is_plain
from bot.scoring.lists import repeats, score_lists
from bot.scoring.loaded import JudgedRun, Loaded, LoadedCases, LoadedInput
from bot.scoring.loading import (
    kind_of,
    load,
    may_need_judgments,
    needs_judgments,
)
from bot.scoring.runs import score_run
from bot.translation import say
from bot.values.evaluation import Evaluation, Previous, Saving
from bot.values.people import Asker, Author
from bot.values.scores import Conventions, Kind, QueryScores, Scores
from bot.values.suites import Series, Suite

if TYPE_CHECKING:
    from bot.cases.cases import Cases

CLOCK_SLACK = dt.timedelta(days=1)
"""How far ahead a fast clock or another time zone may put a date. Further ahead is a mistake."""
_UNREMARKABLE = dt.timedelta(minutes=1)


class NoJudgments(Refusal):
    """Nothing says which of the results are relevant."""


@dataclass(frozen=True)
class Scored:
    """An input's scores, and the series and the time that they belong to."""

    series: Series
    scores: Scores
    at: dt.datetime
    query_scores: QueryScores | None
    """A run's."""
    cases: "Callable[[], Cases | None]"
    """A run's are made only if something needs them, since they bring NumPy."""


@dataclass(frozen=True)
class Remembered:
    """What a suite contributes to scoring."""

    conventions: Mapping[Kind, Conventions] = field(default_factory=dict)
    directions: Directions = Directions()
    has_begun: bool = False
    """It has had its first evaluation, after which a recording's `measures=` only adds."""
    retired: frozenset[str] = frozenset()


def evaluate(
    request: Record,
    loaded: Loaded,
    now: dt.datetime,
    remembered: Remembered | None = None,
    judgments: Judgments | None = None,
    waiting: Sequence[str] = (),
) -> Scored:
    """`now` carries the time zone. `judgments` are the suite's, or replace those in `loaded`."""
    remembered = remembered or Remembered()
    usual = _usual(request, loaded.input, remembered.conventions)
    conventions = _conventions(request, loaded.input, usual)
    has_a_level = request.level is not None or Kind.RUN in remembered.conventions
    if isinstance(loaded.input, JudgedRun) and not has_a_level:
        check_the_level_is_plain(request, judgments or loaded.input.judgments or {})
    lead = request.lead or ()
    wanted = replace(conventions, measures=tuple(dict.fromkeys((*conventions.measures, *lead))))
    scores, query_scores = _score(
        request, loaded.input, wanted, judgments, waiting, remembered.retired
    )
    adds_to_the_usual = request.measures == () or (remembered.has_begun and not usual.measures)
    if adds_to_the_usual and conventions.measures:
        chosen = tuple(dict.fromkeys((*conventions.measures, *scores.usual_measures)))
        conventions = replace(conventions, measures=chosen)
    at = _when(request.date, now)
    warnings = [text for reading in loaded.readings for text in reading.warnings]
    warnings += scores.warnings
    if at > now + _UNREMARKABLE:
        warnings.append(
            say(
                "{at} is still to come, so this is dated now. Check the sender's clock.",
                at=at.strftime("%Y-%m-%d %H:%M"),
            )
        )
    run = scores.run
    if run and query_scores and isinstance(request.input, Queries) and request.input.typed:
        run = replace(run, working=_working(query_scores))
    kind = _kind(request, loaded.input)
    scores = replace(
        scores,
        kind=kind,
        conventions=conventions,
        lead=lead,
        run=run,
        warnings=tuple(warnings),
        readings=loaded.readings,
        remarks=(
            *loaded.remarks,
            *working(scores.counts, request.working or ()),
            *_unused(request),
        ),
        unlabelled=loaded.unlabelled,
        directions=Directions({**declared_in(request.scores), **remembered.directions.declared}),
    )
    given = loaded.input
    meaning = given.meaning if isinstance(given, LoadedCases) else None
    series = Series(kind, conventions.k, conventions.level, request.query, request.tag, meaning)
    cases = cache(partial(_cases, given, query_scores, judgments, conventions))
    return Scored(series, scores, min(at, now), query_scores, cases)


def _cases(
    loaded: LoadedInput,
    query_scores: QueryScores | None,
    judgments: Judgments | None,
    conventions: Conventions,
) -> "Cases | None":
    if query_scores is None:
        return loaded.cases if isinstance(loaded, LoadedCases) else None
    from bot.cases.from_run import from_run

    assert isinstance(loaded, JudgedRun)
    return from_run(query_scores, lambda: judgments or loaded.judgments or {}, conventions)


def _kind(request: Record, loaded: LoadedInput) -> Kind:
    return loaded.kind if isinstance(loaded, LoadedCases) else kind_of(request.input)


def _working(query_scores: QueryScores) -> dict[str, dict[str, float]]:
    return {
        query: {name: query_scores.values[name][place] for name in ("precision", "recall", "AP")}
        for place, query in enumerate(query_scores.queries)
    }


def unsaved(
    request: Record,
    loaded: Loaded,
    scored: Scored,
    suite: Suite,
    author: Author,
    *,
    saving: Saving = Saving.NOT_WANTED,
    trouble: str | None = None,
    judgments: int | None = None,
    previous: Previous | None = None,
) -> Evaluation:
    evaluation = Evaluation(
        saving=saving,
        suite=suite,
        series=scored.series,
        scores=scored.scores,
        at=scored.at,
        author=author,
        note=request.note,
        commit=request.commit,
        link=request.link,
        params=dict(request.params),
        judgments=judgments,
        previous=previous,
        request=request,
        trouble=trouble,
    )
    described = members_of(loaded.texts.queries)
    return with_its_cases(evaluation, scored.cases, described, request.display.per_query)


def unstored(
    request: Record,
    loaded: Loaded,
    asker: Asker,
    now: dt.datetime,
    saving: Saving = Saving.NOT_WANTED,
    trouble: str | None = None,
) -> Evaluation:
    """The evaluation as far as it can be had with no database."""
    suite = Suite(request.suite, own=request.suite == asker.channel)
    scored = evaluate(request, loaded, now)
    return unsaved(request, loaded, scored, suite, asker.author, saving=saving, trouble=trouble)


def without_database(
    request: Request,
    reader: Reader,
    asker: Asker,
    now: dt.datetime,
    saving: Saving,
    trouble: str | None = None,
) -> Evaluation | None:
    """The numbers of a request that records, if they can be had with nothing that is stored."""
    record = request.subject
    if not isinstance(record, Record) or may_need_judgments(record.input):
        return None
    try:
        return unstored(record, load(record, reader), asker, now, saving, trouble)
    except EvalbotError:
        return None


def moment(date: dt.date, zone: dt.tzinfo | None) -> dt.datetime:
    """A date's first moment in the zone. A time with no offset is taken to be in the zone."""
    exact = date if isinstance(date, dt.datetime) else dt.datetime.combine(date, dt.time())
    return exact.astimezone(zone) if exact.tzinfo else exact.replace(tzinfo=zone)


def _unused(request: Record) -> list[str]:
    words = quoted(" ".join(request.unused))
    return [say("I did not use {words}.", words=words)] if request.unused else []


def _when(date: dt.date | str | None, now: dt.datetime) -> dt.datetime:
    if isinstance(date, str):
        day = read_period(date, now.date()).first
        date = None if day == now.date() else day
    at = moment(date, now.tzinfo) if date else now
    if at > now + CLOCK_SLACK:
        raise Refusal(
            say("{day} is in the future. Today is {today}.", day=at.date(), today=now.date())
        )
    return at


def _usual(
    request: Record, loaded: LoadedInput, remembered: Mapping[Kind, Conventions]
) -> Conventions:
    usual = remembered.get(_kind(request, loaded), Conventions())
    if isinstance(loaded, Lists) and needs_judgments(loaded):
        return remembered.get(Kind.RUN, usual)
    return usual


def _conventions(request: Record, loaded: LoadedInput, usual: Conventions) -> Conventions:
    named = dict.fromkeys((*usual.measures, *(request.measures or ())))
    measures = tuple(name for name in named if _can_be_of(loaded, name))
    chosen = in_force(request, usual)
    if isinstance(loaded, LoadedCases):
        return Conventions(
            measures=measures,
            own_scores=tuple(dict.fromkeys((*chosen.own_scores, *loaded.cases.values))),
            threshold=chosen.threshold,
            unlabelled=chosen.unlabelled,
        ).with_classes_of(loaded.learnt)
    if not isinstance(loaded, JudgedRun):
        return Conventions(chosen.k, chosen.level, measures)
    own_scores = tuple(dict.fromkeys((*chosen.own_scores, *loaded.run.own)))
    return Conventions(chosen.k, chosen.level, measures, chosen.chunks, own_scores)


def _can_be_of(loaded: LoadedInput, name: str) -> bool:
    """Cases keep a score that they lack tonight, so that its lack is noticed."""
    of = measure(name)
    match loaded:
        case JudgedRun():
            return True
        case LoadedCases(cases):
            may_be_lacking = name in OF_SCORES if cases.truth else of.is_own
            return may_be_lacking or name in cases.values or not of.family.ranked
        case Lists():
            return not of.is_own
        case Counts():
            return not of.family.ranked


def _score(
    request: Record,
    loaded: LoadedInput,
    conventions: Conventions,
    judgments: Judgments | None,
    waiting: Sequence[str],
    retired: frozenset[str],
) -> tuple[Scores, QueryScores | None]:
    if isinstance(loaded, Counts):
        return score_counts(loaded, conventions), None
    if isinstance(loaded, LoadedCases):
        from bot.scoring.cases import score_cases

        scores = score_cases(loaded.cases, loaded.kind, conventions)
        if loaded.lacks_labels:
            scores = _with_precision_alone(scores)
        return replace(scores, warnings=(*loaded.warnings, *scores.warnings)), None
    if needs_judgments(loaded) and judgments is None:
        raise NoJudgments(
            say(
                "{suite} has no saved judgments, and none came with this. Give them once, and "
                "they are kept. Or keep the run with judgments=none, and judge it afterwards.",
                suite=request.suite,
            ),
            f"{request.suite} run=bm25.run judgments=qrels.txt",
        )
    if isinstance(loaded, Lists):
        return _score_lists(request, loaded, conventions, judgments or {}), None
    return score_run(loaded.run, judgments or loaded.judgments or {}, conventions, waiting, retired)


def _with_precision_alone(scores: Scores) -> Scores:
    measures = {
        name: value if name == "precision" else None for name, value in scores.measures.items()
    }
    intervals = {name: each for name, each in scores.intervals.items() if name == "precision"}
    counts = replace(scores.counts, fn=None, tn=None)
    return replace(scores, measures=measures, intervals=intervals, counts=counts)


def _score_lists(
    request: Record, lists: Lists, conventions: Conventions, judgments: Judgments
) -> Scores:
    if lists.relevant is not None:
        scores = score_lists(
            lists.retrieved, grades_of(lists.relevant), lists.total, conventions, lists.unlisted
        )
        repeated = repeats("relevant", (name for name, _ in lists.relevant))
        return replace(scores, warnings=(*scores.warnings, *repeated))
    if (query := request.query or "") not in judgments:
        raise Refusal(
            say(
                "The judgments of {suite} have no query {query}. They have {judgments}.",
                suite=request.suite,
                query=quoted(query),
                judgments=listed([*judgments], 3),
            )
        )
    return score_lists(lists.retrieved, judgments[query], lists.total, conventions)
