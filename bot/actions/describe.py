"""Giving a suite its queries' and documents' text."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from bot.actions.hints import hints_for
from bot.commands.inputs import FileKind
from bot.commands.requests import Describe
from bot.errors import Refusal
from bot.files.hints import Reading
from bot.metrics.text import Texts
from bot.phrases import counted, listed
from bot.results.notice import Notice
from bot.scoring.loading import asking, check_all_applied
from bot.store.access import note_change, open_suite
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.main_series import is_experiment
from bot.store.texts import query_texts, save_documents, save_queries, slices_of
from bot.store.versions import judgments_in, newest_version
from models import SuiteRow


def describe(
    request: Describe, context: Context, beside: Sequence[Reading] = (), tag: str | None = None
) -> Notice:
    """Describing twice does no harm, so it takes no receipt. `beside` are the readings of
    other files that came with the same `columns=`. An experiment's `tag` only adds."""
    files = {FileKind.QUERIES: request.queries, FileKind.DOCUMENTS: request.documents}
    if not any(files.values()):
        raise Refusal(
            "Give queries=FILE, documents=FILE or both. In Slack, use upload.",
            "describe search queries=queries.csv",
        )
    hints, kept = hints_for(request, context), Counter[str]()

    @cache
    def suite_id() -> int:
        with context.database.writing() as session:
            suite = open_suite(session, context.asker, request)
            note_change(session, context, suite, "described its queries or documents")
            return suite.id

    def keep(texts: Texts) -> None:
        number = suite_id()
        with context.database.writing() as session:
            overwrite = not is_experiment(session, session.get_one(SuiteRow, number), tag)
            save_queries(session, number, texts, overwrite)
        save_documents(context.database, number, texts, overwrite)
        kept.update(queries=len(texts.queries), documents=len(texts.documents))

    with asking(request):
        given = {kind: file for kind, file in files.items() if file}
        readings = context.reader.texts(
            given, hints, keep, lambda found: check_all_applied(hints, [*beside, *found])
        )
    number = suite_id()
    with context.database.writing() as session:
        suite = open_suite(session, context.asker, request)
        remember_answers(suite, readings, tag if is_experiment(session, suite, tag) else None)
        slices = slices_of(session, number)
        texts = query_texts(session, number)
        newest = newest_version(session, suite)
        unmatched = (
            newest and kept["queries"] and texts.keys().isdisjoint(judgments_in(session, newest.id))
        )
    sizes = {
        FileKind.QUERIES: counted(kept["queries"], "query", "queries"),
        FileKind.DOCUMENTS: counted(kept["documents"], "document"),
    }
    parts = [sizes[kind] for kind in given]
    message = f"{suite.name} now has the text of {' and '.join(parts)}."
    if slices:
        message += f" Its slices: {listed([*slices], 8)}."
    warnings = (
        ["None of these queries is judged. Do both files use the same IDs?"] if unmatched else []
    )
    facts = {
        "suite": suite.name,
        "queries": kept["queries"],
        "documents": kept["documents"],
        "slices": {name: len(each) for name, each in slices.items()},
        "warnings": warnings,
    }
    return Notice("described", " ".join([message, *warnings]), facts, readings=tuple(readings))
