"""Scoring files that came with a message or from the form, after working out which is which."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import PurePath

from sqlalchemy import select

from bot.commands.inputs import (
    Attached,
    CasesFile,
    File,
    FileKind,
    Input,
    PredictionsFile,
    RunFiles,
)
from bot.commands.limits import LONGEST_NAME
from bot.commands.record_checks import checked_record
from bot.commands.requests import UNTAGGED, Record, ScoreAttached, score_names
from bot.commands.write import choice
from bot.errors import Question, Refusal, Unavailable
from bot.phrases import clipped, listed
from bot.scoring.evaluate import NoJudgments
from bot.store.access import described, visible
from bot.store.context import Context
from bot.store.hints import hints_for
from bot.store.receipts import Receipt
from bot.translation import phrase, say, together
from bot.values.evaluation import Evaluation
from bot.verbs.record.work import record_evaluation
from bot.verbs.upload.result import Variants
from models import JudgmentsRow, SuiteRow

_MOST_CHOICES = 12
_KIND_NAMES: dict[str, str] = {
    FileKind.JUDGMENTS: phrase("judgments"),
    FileKind.PREDICTIONS: phrase("predictions"),
    FileKind.CASES: phrase("cases"),
    FileKind.QUERIES: phrase("queries"),
    FileKind.DOCUMENTS: phrase("documents"),
}
_ONE_EACH = (FileKind.JUDGMENTS, FileKind.QUERIES, FileKind.DOCUMENTS)


@dataclass(frozen=True)
class SortedFiles:
    inputs: dict[File, Input]
    """Each run or file of predictions, as the input that it makes with the others."""
    judgments: File | None
    queries: File | None
    documents: File | None


def sorted_by_kind(request: ScoreAttached, context: Context) -> SortedFiles:
    attached = request.record.input
    assert isinstance(attached, Attached)
    kinds = _kinds(request, attached.files, context)
    by_kind = dict(zip(kinds, attached.files, strict=True))
    judgments = by_kind.get(FileKind.JUDGMENTS)
    queries = by_kind.get(FileKind.QUERIES)
    documents = by_kind.get(FileKind.DOCUMENTS)
    as_input: dict[str, Callable[[File], Input]] = {
        FileKind.RUN: lambda run: RunFiles(run, judgments, queries, documents),
        FileKind.PREDICTIONS: PredictionsFile,
        FileKind.CASES: CasesFile,
    }
    inputs = {
        file: as_input[kind](file)
        for file, kind in zip(attached.files, kinds, strict=True)
        if kind not in _ONE_EACH
    }
    return SortedFiles(inputs, judgments, queries, documents)


def record_each(
    request: ScoreAttached, inputs: Mapping[File, Input], context: Context
) -> Evaluation | Variants:
    """Several are variants, each tagged with its file's name."""
    template = request.record
    records = [checked_record(replace(template, input=each)) for each in inputs.values()]
    with _asking_for_a_suite(request, context):
        if len(records) == 1:
            return record_evaluation(records[0], context)
        tags = _tags([file.name for file in inputs], template.tag)
        variants = [replace(each, tag=tag) for each, tag in zip(records, tags, strict=True)]
        return _variants(variants, context)


def _kinds(request: ScoreAttached, files: Sequence[File], context: Context) -> Sequence[str]:
    if request.kinds:
        if len(request.kinds) != len(files) or not _go_together(request.kinds):
            raise Refusal(say("Say what each file is, with at most one set of judgments."))
        return request.kinds
    hints = replace(
        hints_for(request.record, context), own_scores=score_names(request.record.scores or ())
    )
    readings = [
        each
        for each in product(*(context.reader.kinds(file, hints) for file in files))
        if _go_together(each)
    ]
    if not readings:
        raise Refusal(
            say("Send runs with at most one file of judgments, or else only predictions.")
        )
    if len(readings) == 1:
        return readings[0]

    doubtful = [place for place in range(len(files)) if len({each[place] for each in readings}) > 1]

    def label(kinds: Sequence[str]) -> str:
        named = [
            say(
                "{name} is the {kinds}",
                name=clipped(files[p].name, 40),
                kinds=_KIND_NAMES[kinds[p]],
            )
            for p in doubtful
            if kinds[p] != FileKind.RUN
        ]
        return together(named) or (say("A run") if len(doubtful) == 1 else say("All are runs"))

    raise Question(
        say(
            "I can't tell what {value} holds. A run is what a system found, judgments say "
            "what is relevant, and cases come with their own scores.",
            value=listed([files[place].name for place in doubtful]),
        ),
        [
            choice(label(kinds), request, kinds=tuple(map(str, kinds)))
            for kinds in readings[:_MOST_CHOICES]
        ],
    )


def _go_together(kinds: Sequence[str]) -> bool:
    if FileKind.PREDICTIONS in kinds or FileKind.CASES in kinds:
        return len(set(kinds)) == 1
    return all(kinds.count(kind) <= 1 for kind in _ONE_EACH)


@contextmanager
def _asking_for_a_suite(request: ScoreAttached, context: Context) -> Iterator[None]:
    """A run that came alone, with no suite's name, needs some suite's judgments."""
    try:
        yield
    except NoJudgments:
        with context.database.reading() as session:
            judged = SuiteRow.id.in_(select(JudgmentsRow.suite_id))
            found = select(SuiteRow).where(judged, visible(context.asker)).order_by(SuiteRow.key)
            suites = [
                described(row, context.asker) for row in session.scalars(found.limit(_MOST_CHOICES))
            ]
        keep = choice(say("Keep it, and judge it here"), request.record, unjudged=True)
        if not suites:
            raise Question(
                say(
                    "A run needs judgments, which say what is relevant. Send both together, or "
                    "keep this and grade its results yourselves."
                ),
                [keep],
            ) from None
        raise Question(
            say(
                "Which suite is this run for? To start a new one, send it again with its judgments."
            ),
            [choice(each.title, request.record, suite=each.address) for each in suites] + [keep],
        ) from None


def _tags(names: Sequence[str], prefix: str | None) -> list[str]:
    """bm25.run.gz is tagged bm25."""
    stems = [PurePath(name.removesuffix(".gz")).stem for name in names]
    words = [re.sub(r"[^\w.+-]+", "-", f"{prefix}-{stem}" if prefix else stem) for stem in stems]
    tags = [word[: LONGEST_NAME - 4] for word in words]
    return [
        tag if tags.count(tag) == 1 and tag != UNTAGGED else f"{tag}-{place}"
        for place, tag in enumerate(tags, 1)
    ]


def _variants(records: Sequence[Record], context: Context) -> Variants:
    """All are tried first, so that a question about the last leaves none of them stored."""
    for each in records:
        record_evaluation(replace(each, save=False), context)
    stored = []
    for place, each in enumerate(records):
        receipt = Receipt(f"{context.receipt.key}:{place}") if context.receipt else None
        stored.append(record_evaluation(each, replace(context, receipt=receipt)))
        if stored[-1].lost:
            raise Unavailable(stored[-1].trouble)
    return Variants(tuple(stored))
