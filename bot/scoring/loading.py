"""A recording command's input, read into memory and ready to be scored."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from bot.commands.inputs import (
    NO_COLUMN,
    CasesFile,
    Classes,
    FileKind,
    Input,
    Lists,
    PastedTable,
    PredictionsFile,
    Queries,
    RunFiles,
    grades_of,
)
from bot.commands.requests import Describe, ListJudgments, Record
from bot.commands.write import choice
from bot.errors import Question, Refusal
from bot.files.hints import Answers, Hints, Reading
from bot.files.reader import Reader
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.metrics.predictions import Predictions
from bot.metrics.run import run_of
from bot.metrics.score_table import ScoreTable
from bot.metrics.text import Texts
from bot.phrases import listed, quoted
from bot.scoring.chunks import with_chunks, without_chunks
from bot.scoring.in_force import in_force
from bot.scoring.lists import with_unlisted
from bot.scoring.loaded import JudgedRun, Loaded, LoadedInput
from bot.scoring.matching import as_documents, document_of, matched
from bot.scoring.passages import by_passage
from bot.translation import say, together
from bot.values.scores import Conventions, Kind

_Read: TypeAlias = Counts | Lists | JudgedRun | Predictions | ScoreTable


def hints_of(request: Record | ListJudgments | Describe) -> Hints:
    """As far as the request itself gives them."""
    hints = Hints(Answers(request.columns, () if isinstance(request, Describe) else request.grades))
    if not isinstance(request, Record):
        return hints
    return replace(
        hints,
        only=request.only,
        positive=request.positive,
        tag=request.tag,
        is_unjudged=request.unjudged,
    )


def load(
    request: Record, reader: Reader, hints: Hints | None = None, usual: Conventions = Conventions()
) -> Loaded:
    """`usual` are the suite's conventions for this kind of input."""
    chosen = in_force(request, usual)
    hints = replace(hints or hints_of(request), own_scores=chosen.own_scores)
    with asking(request):
        read, readings = _read(request.input, reader, hints)
    texts = Texts(dict(request.input.texts)) if isinstance(request.input, Queries) else Texts()
    for each in reversed(readings):
        texts |= each.texts
    if chosen.chunks:
        texts = without_chunks(texts, chosen.chunks)
    remarks: list[str] = []
    unlabelled = 0
    given: LoadedInput
    match read:
        case Predictions():
            from bot.scoring.classifying import classified  # with NumPy, as are all cases

            given, unlabelled, remarks = classified(
                read, request, kind_of(request.input), chosen, readings, hints.positives
            )
        case ScoreTable():
            from bot.scoring.adapting import of_a_table

            given = of_a_table(read)
            remarks = _missing_scores(request, chosen.own_scores, read.scores, readings)
        case JudgedRun():
            given, remarks = _matched_run(read, request, chosen, hints, readings)
        case Lists():
            given, remarks = _lists_by_document(read, request, usual)
        case Counts():
            given = read
    files = request.input
    has_files_of_text = isinstance(files, RunFiles) and (files.queries or files.documents)
    if not has_files_of_text:  # Those are read later, and may have the columns that were named.
        check_all_applied(hints, readings)
    to_keep = tuple(replace(each, texts=Texts(), passages={}) for each in readings)
    return Loaded(given, to_keep, tuple(remarks), texts, unlabelled)


def _matched_run(
    given: JudgedRun,
    request: Record,
    chosen: Conventions,
    hints: Hints,
    readings: Sequence[Reading],
) -> tuple[JudgedRun, list[str]]:
    """With its IDs brought into line with the judgments'. Also says what was done."""
    run = given.run
    remarks: list[str] = []
    if chosen.chunks:
        chunks = {name: text for each in readings for name, text in each.texts.documents.items()}
        run, said = with_chunks(run, chunks, hints.passages)
        run = as_documents(run, chosen.chunks, chosen.k)
        remarks += [_scored_as_documents(chosen.k), *said]
    remarks += _missing_scores(request, hints.own_scores, run.own, readings)
    if request.unjudged:
        return JudgedRun(run, {query: {} for query in run.results}), remarks
    judgments = given.judgments or hints.judgments()
    if judgments:
        run, said = matched(run, judgments, request.match == "loose")
        remarks += said
    if judgments and request.match != "exact":
        passages = {name: text for each in readings for name, text in each.passages.items()}
        run, said = by_passage(run, judgments, passages, hints.passages)
        remarks += said
    return replace(given, run=replace(run, doubted_order=given.run.doubted_order)), remarks


def _lists_by_document(
    given: Lists, request: Record, usual: Conventions
) -> tuple[Lists, list[str]]:
    chosen = in_force(request, usual if given.relevant is None else Conventions())
    if chosen.chunks is None:
        return given, []
    documents = (document_of(chunk, chosen.chunks) for chunk in given.retrieved[: chosen.k])
    by_document = replace(given, retrieved=tuple(dict.fromkeys(documents)))
    return by_document, [_scored_as_documents(chosen.k)]


def _scored_as_documents(k: int | None) -> str:
    chunks = say("The top {k} chunks", k=k) if k else say("Chunks")
    return say("{chunks} were scored as their documents, each once.", chunks=chunks)


def _missing_scores(
    request: Record, wanted: Sequence[str], own: Collection[str], readings: Sequence[Reading]
) -> list[str]:
    found = {measure(name).name for name in own}
    missing = [name for name in wanted if measure(name).name not in found]
    unknown = [
        name
        for name in request.measures or ()
        if measure(name).is_own and name not in (*own, *wanted)
    ]
    if unknown:
        raise Refusal(
            say(
                "{unknown} is not a measure. help measures lists them, and scores= names a "
                "column of your own.",
                unknown=quoted(unknown[0]),
            )
        )
    if missing and request.scores:
        names = [name for each in readings[:1] for _, name in each.columns]
        names += [name for each in readings[:1] for name in each.ignored]
        said = say("There is no column {missing}, which scores= names.", missing=quoted(missing[0]))
        there_are = [say("There are {names}.", names=listed(names, 20))] if names else []
        raise Refusal(together([said, *there_are], " "))
    return [say("This run lacks {missing}.", missing=listed(missing))] if missing else []


@contextmanager
def asking(request: Record | ListJudgments | Describe) -> Iterator[None]:
    """Gives the choices of a question about a file their commands."""
    try:
        yield
    except Question as question:
        raise question.with_choices(
            choice(each.label, request, **each.answers) for each in question.choices
        ) from None


def check_all_applied(hints: Hints, readings: Sequence[Reading]) -> None:
    applied = {pair for each in readings for pair in (*each.answers.columns, *each.columns)}
    for role, name in (*hints.given.columns, *(("only", name) for name, _ in hints.only)):
        if (role, name) not in applied and name != NO_COLUMN:
            names = [
                name for each in readings for name in (*(n for _, n in each.columns), *each.ignored)
            ]
            raise Refusal(
                say(
                    "No file has a column {name} to use as {role}. There are {names}.",
                    name=quoted(name),
                    role=role,
                    names=listed([*dict.fromkeys(names)], 12),
                )
            )


def _read(given: Input, reader: Reader, hints: Hints) -> tuple[_Read, list[Reading]]:
    match given:
        case Classes():
            return Predictions(
                given.actual, given.predicted, given.scores, given.ids, given.texts, given.times
            ), []
        case PredictionsFile():
            predictions, reading = reader.predictions(given.predictions, hints)
            return predictions, [reading]
        case CasesFile():
            table, reading = reader.cases(given.cases, hints)
            return table, [reading]
        case PastedTable():
            with reader.pasted(given.text) as pasted:
                return _read(given.as_input(pasted), reader, hints)
        case RunFiles(_, None):
            run, included, reading = reader.run(given.run, hints)
            return run if isinstance(run, ScoreTable) else JudgedRun(run, included), [reading]
        case RunFiles(_, file) if file:
            judgments, of_judgments = reader.judgments(file, hints)
            run, _, reading = reader.run(
                given.run, replace(hints, judgments=lambda: judgments, has_judgments_file=True)
            )
            if isinstance(run, ScoreTable):
                return run, [reading]
            return JudgedRun(run, judgments), [reading, of_judgments]
        case Queries():
            return _judged_run(given), []
        case Counts() | Lists():
            return given, []
    raise TypeError("attached files are sorted before they are loaded")


def kind_of(given: Input) -> Kind:
    if isinstance(given, PastedTable):
        return Kind(given.kind.value)
    if isinstance(given, RunFiles | Queries):
        return Kind.RUN
    if isinstance(given, CasesFile):
        return Kind.CASES
    return Kind.PREDICTIONS if isinstance(given, PredictionsFile) else Kind.TYPED


def may_need_judgments(given: Input) -> bool:
    """Like `needs_judgments`, before any file has been opened."""
    if isinstance(given, Queries):
        return all(each.relevant is None for _, each in given.lists)
    if isinstance(given, RunFiles):
        return given.judgments is None
    if isinstance(given, PastedTable):
        return given.kind is FileKind.RUN
    return isinstance(given, Lists) and given.relevant is None


def needs_judgments(loaded: LoadedInput) -> bool:
    """Whether only the suite's saved judgments can score it."""
    if isinstance(loaded, Lists):
        return loaded.relevant is None
    return isinstance(loaded, JudgedRun) and loaded.judgments is None


def _judged_run(given: Queries) -> JudgedRun:
    times = Counter(query for query, _ in given.lists)
    if twice := [query for query in times if times[query] > 1]:
        raise Refusal(say("The query {twice} is given twice.", twice=quoted(twice[0])))
    own: dict[str, dict[str, float]] = {}
    for query, scores in given.scores:
        for name, value in scores:
            own.setdefault(name, {})[query] = value
    run = replace(run_of({query: lists.retrieved for query, lists in given.lists}), own=own)
    judgments = {
        q: with_unlisted(grades_of(each.relevant), each.unlisted)
        for q, each in given.lists
        if each.relevant is not None
    }
    return JudgedRun(run, judgments or None)
