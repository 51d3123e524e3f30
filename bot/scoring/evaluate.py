"""A recording command to an evaluation that has not been stored."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from bot.commands.inputs import Lists, Queries, grades_of
from bot.commands.readings import outcome
from bot.commands.requests import NO_CHUNKS, Record
from bot.commands.verbs import Request
from bot.commands.write import choice
from bot.errors import EvalbotError, Question, Refusal
from bot.files.reader import Reader
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.phrases import clipped, listed, quoted
from bot.results.asker import Asker
from bot.results.evaluation import Evaluation, Saving
from bot.results.scores import Conventions, Kind, QueryScores, Scores
from bot.results.suites import Author, Series, Suite
from bot.scoring.counts import score_counts
from bot.scoring.lists import repeats, score_lists
from bot.scoring.loading import (
    JudgedRun,
    Loaded,
    LoadedInput,
    kind_of,
    load,
    may_need_judgments,
    needs_judgments,
)
from bot.scoring.predictions import WhichClass, score_predictions, series_class
from bot.scoring.runs import score_run
from bot.scoring.slices import members_of, slice_scores

CLOCK_SLACK = dt.timedelta(days=1)
"""How far ahead a fast clock or another time zone may put a date. Further ahead is a mistake."""
_UNREMARKABLE = dt.timedelta(minutes=1)


class NoJudgments(Refusal):
    """Nothing says which of the results are relevant."""


def evaluate(
    request: Record,
    loaded: Loaded,
    suite: Suite,
    author: Author,
    now: dt.datetime,
    remembered: Mapping[Kind, Conventions] | None = None,
    judgments: Judgments | None = None,
) -> Evaluation:
    """`now` carries the time zone. `judgments` are the suite's, or replace those in `loaded`."""
    conventions = _conventions(request, loaded.input, remembered or {})
    scores, query_scores = _score(request, loaded.input, conventions, judgments)
    warnings = (*(text for each in loaded.readings for text in each.warnings), *scores.warnings)
    scores = replace(scores, warnings=warnings, readings=loaded.readings, remarks=loaded.remarks)
    if isinstance(request.input, Queries) and request.input.typed and scores.run and query_scores:
        working = {
            query: {
                name: query_scores.values[name][place] for name in ("precision", "recall", "AP")
            }
            for place, query in enumerate(query_scores.queries)
        }
        scores = replace(scores, run=replace(scores.run, working=working))
    kind = kind_of(request.input)
    at = _when(request.date, now)
    evaluation = Evaluation(
        Saving.NOT_WANTED,
        suite,
        Series(
            kind, conventions.k, conventions.level, request.query, request.tag, series_class(scores)
        ),
        replace(scores, kind=kind),
        min(at, now),
        author,
        request.note,
        request.commit,
        request.link,
        query_scores=query_scores,
        request=request,
        slices=slice_scores(scores, query_scores, members_of(loaded.texts.queries)),
    )
    if at > now + _UNREMARKABLE:
        return evaluation.warned(
            f"{at:%Y-%m-%d %H:%M} is still to come, so this is dated now. Check the sender's clock."
        )
    return evaluation


def unstored(request: Record, loaded: Loaded, asker: Asker, now: dt.datetime) -> Evaluation:
    """The evaluation as far as it can be had with no database."""
    suite = Suite(request.suite, own=request.suite == asker.channel)
    evaluation = evaluate(request, loaded, suite, asker.author, now)
    return evaluation if request.display.per_query else replace(evaluation, query_scores=None)


def without_database(
    request: Request, reader: Reader, asker: Asker, now: dt.datetime
) -> Evaluation | None:
    """The numbers of a request that records, if they can be had with nothing that is stored."""
    record = request.subject
    if not isinstance(record, Record) or may_need_judgments(record.input):
        return None
    try:
        return unstored(record, load(record, reader), asker, now)
    except EvalbotError:
        return None


def moment(date: dt.date, zone: dt.tzinfo | None) -> dt.datetime:
    """A date's first moment in the zone. A time with no offset is taken to be in the zone."""
    exact = date if isinstance(date, dt.datetime) else dt.datetime.combine(date, dt.time())
    return exact.astimezone(zone) if exact.tzinfo else exact.replace(tzinfo=zone)


def _when(date: dt.date | None, now: dt.datetime) -> dt.datetime:
    at = moment(date, now.tzinfo) if date else now
    if at > now + CLOCK_SLACK:
        raise Refusal(f"{at:%Y-%m-%d} is in the future. Today is {now:%Y-%m-%d}.")
    return at


def _conventions(
    request: Record, loaded: LoadedInput, remembered: Mapping[Kind, Conventions]
) -> Conventions:
    usual = remembered.get(kind_of(request.input), Conventions())
    if isinstance(loaded, Lists) and needs_judgments(loaded):
        usual = remembered.get(Kind.RUN, usual)
    measures = usual.measures if request.measures is None else request.measures
    scored = isinstance(loaded, Predictions) and loaded.scores is not None
    if not isinstance(loaded, Lists | JudgedRun):
        measures = tuple(m for m in measures if not measure(m).family.ranked or scored)
    k = usual.k if request.k is None else request.k
    chunks = request.chunks or usual.chunks
    own = usual.own_scores if request.scores is None else request.scores
    if not isinstance(loaded, JudgedRun):
        return Conventions(
            k or None,
            request.level or usual.level,
            tuple(m for m in measures if not measure(m).is_own),
        )
    return Conventions(
        k or None,
        request.level or usual.level,
        measures,
        None if chunks == NO_CHUNKS else chunks,
        tuple(dict.fromkeys((*own, *loaded.run.own))),
    )


def _score(
    request: Record, loaded: LoadedInput, conventions: Conventions, judgments: Judgments | None
) -> tuple[Scores, QueryScores | None]:
    if isinstance(loaded, Counts):
        return score_counts(loaded, conventions), None
    if isinstance(loaded, Predictions):
        try:
            return score_predictions(loaded, request.positive, conventions), None
        except WhichClass as doubt:
            raise _which_class(request, doubt) from None
    if needs_judgments(loaded) and judgments is None:
        raise NoJudgments(
            f"{request.suite} has no saved judgments, and none came with this. Give them once, "
            "and they are kept.",
            f"{request.suite} run=bm25.run judgments=qrels.txt",
        )
    if isinstance(loaded, Lists):
        return _score_lists(request, loaded, conventions, judgments or {}), None
    return score_run(loaded.run, judgments or loaded.judgments or {}, conventions)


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
            f"The judgments of {request.suite} have no query {quoted(query)}. "
            f"They have {listed([*judgments], 3)}."
        )
    return score_lists(lists.retrieved, judgments[query], lists.total, conventions)


def _which_class(request: Record, doubt: WhichClass) -> Question:
    choices = [
        choice(f"{clipped(name, 30)}: {outcome(counts, None, None)}", request, positive=name)
        for name, counts in doubt.classes.items()
    ]
    return Question("Which class is the positive one? Name it with positive=.", choices)
