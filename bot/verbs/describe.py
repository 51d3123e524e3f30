"""`describe`: giving a suite its queries' and documents' text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from sqlalchemy.orm import Session

from bot.commands.inputs import FileKind
from bot.commands.requests import Describe
from bot.errors import Refusal
from bot.files.hints import Reading
from bot.metrics.text import QueryText, Texts
from bot.phrases import all_of, counted, listed
from bot.scoring.loading import asking, check_all_applied
from bot.store.access import open_suite
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.hints import hints_for
from bot.store.journal import note_change
from bot.store.main_series import main_series, role_beside
from bot.store.texts import query_texts, save_documents, save_queries, slices_of
from bot.store.versions import judgments_in, newest_version
from bot.translation import say, together
from bot.values.suites import SeriesRole
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.notice import Notice, NoticeJson
from models import SuiteRow

_SLICES_NAMED = 8


class DescribedJson(NoticeJson):
    kind: Literal["described"]
    suite: str
    queries: int
    documents: int
    slices: Mapping[str, int]
    warnings: Sequence[str]


@action(Describe, ANYONE)
def describe(request: Describe, context: Context) -> Notice[DescribedJson]:
    """Describing twice does no harm, so it takes no receipt."""
    kept = keep_texts(request, context)
    with context.database.reading() as session:
        suite = session.get_one(SuiteRow, kept.suite_id)
        slices = slices_of(session, suite.id)
        warnings = []
        if kept.queries and _has_no_text_for_judged_queries(session, suite):
            warnings.append(say("None of these queries is judged. Do both files use the same IDs?"))
    sizes = []
    if request.queries:
        sizes.append(counted(kept.queries, "query", "queries"))
    if request.documents:
        sizes.append(counted(kept.documents, "document", "documents"))
    sentences = [say("{suite} now has the text of {sizes}.", suite=suite.name, sizes=all_of(sizes))]
    if slices:
        sentences.append(say("Its slices: {slices}.", slices=listed([*slices], _SLICES_NAMED)))
    said = DescribedJson(
        kind="described",
        message=together([*sentences, *warnings], " "),
        suite=suite.name,
        queries=kept.queries,
        documents=kept.documents,
        slices={name: len(queries) for name, queries in slices.items()},
        warnings=warnings,
    )
    return Notice(said, readings=kept.readings)


@dataclass(frozen=True)
class KeptTexts:
    suite_id: int
    queries: int
    documents: int
    readings: tuple[Reading, ...]
    held: Texts


def keep_texts(
    request: Describe,
    context: Context,
    beside: Sequence[Reading] = (),
    tag: str | None = None,
    on_trial: bool = False,
) -> KeptTexts:
    """`beside` are the readings of other files that came with the same `columns=`. With the `tag`
    of a variant, text is only added. For what is `on_trial` in a gate, titles are only added, and
    the queries are held back for its recording."""
    named = {FileKind.QUERIES: request.queries, FileKind.DOCUMENTS: request.documents}
    files = {kind: file for kind, file in named.items() if file}
    if not files:
        raise Refusal(
            say("Give queries=FILE, documents=FILE or both. In Slack, use upload."),
            "describe search queries=queries.csv",
        )
    hints = hints_for(request, context)
    kept: Counter[str] = Counter()
    held: dict[str, QueryText] = {}

    @cache
    def opened() -> tuple[int, SeriesRole]:
        """Not until a file has been read, so that a bad one makes no suite."""
        with context.writing() as session:
            suite = open_suite(session, context.asker, request)
            note_change(session, suite, say("described its queries or documents"))
            return suite.id, role_beside(main_series(session, suite), tag)

    def keep(texts: Texts) -> None:
        suite_id, role = opened()
        replaces = role.teaches_the_suite and not on_trial
        if on_trial:
            held.update(texts.queries)
        else:
            with context.writing() as session:
                save_queries(session, suite_id, texts, overwrite=replaces)
        save_documents(context, suite_id, texts, overwrite=replaces)
        kept.update(queries=len(texts.queries), documents=len(texts.documents))

    def check(readings: Sequence[Reading]) -> None:
        check_all_applied(hints, [*beside, *readings])

    with asking(request):
        readings = context.reader.texts(files, hints, keep, check)
    suite_id, role = opened()
    if not on_trial:
        with context.writing() as session:
            suite = open_suite(session, context.asker, request)
            remember_answers(suite, readings, None if role.teaches_the_suite else tag)
    return KeptTexts(suite_id, kept["queries"], kept["documents"], tuple(readings), Texts(held))


def _has_no_text_for_judged_queries(session: Session, suite: SuiteRow) -> bool:
    version = newest_version(session, suite)
    if version is None:
        return False
    return query_texts(session, suite.id).keys().isdisjoint(judgments_in(session, version.id))
