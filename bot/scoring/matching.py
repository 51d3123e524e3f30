"""Bringing a run's IDs into line with its judgments', where they name the same things."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from bot.metrics.ranking import Judgments
from bot.metrics.run import Run, run_of
from bot.phrases import counted
from bot.translation import say

PADDING = "-1"
"""What FAISS puts in the places that it has no result for."""


def whole_number(name: str) -> str:
    """pandas writes 288 as 288.0 once a column has had a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", name)


def loosely(name: str) -> str:
    """An ID without what tools change: case, a folder, an extension, a prefix, leading zeros."""
    plain = whole_number(unicodedata.normalize("NFKC", name).casefold().strip("\"' /"))
    plain = re.sub(r"\.[a-z][a-z\d]{1,4}$", "", re.split(r"[/\\]", plain)[-1])
    return re.sub(r"^[a-z]*[-_:]?0*(?=\d+$)", "", plain)


def matched(run: Run, judgments: Judgments, loose: bool) -> tuple[Run, list[str]]:
    """Also says what was done."""
    remarks = []
    padded = [
        q
        for q, line in run.results.items()
        if f"\t{line}"[-4:] == f"\t{PADDING}\t" and PADDING not in judgments.get(q, ())
    ]
    if padded:
        trimmed = {query: run.results[query].removesuffix(f"{PADDING}\t") for query in padded}
        run = replace(
            run,
            results={**run.results, **trimmed},
            ties={q: marks[: -1 if q in trimmed else None] for q, marks in run.ties.items()},
            repeats=0,
        )
        remarks.append(
            say(
                "-1 pads the results of {queries}, and was left out.",
                queries=counted(len(padded), "query", "queries"),
            )
        )
    if loose:
        return _renamed(run, judgments, loosely), [*remarks, say("IDs were matched loosely.")]
    if _accents_differ(run, judgments):
        run = _renamed(run, judgments, _composed)
        remarks.append(say("IDs that differ only in how their accents are encoded were matched."))
    if not shares_a_document(run, judgments) and shares_a_document(
        renamed := _renamed(run, judgments, whole_number), judgments
    ):
        return renamed, [
            *remarks,
            say("Whole numbers that end in .0, such as 288.0, were matched without it."),
        ]
    return run, remarks


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _accents_differ(run: Run, judgments: Judgments) -> bool:
    """macOS stores é as e and an accent, in file names that often become IDs."""
    unanswered = {*map(_composed, judgments.keys() - run.results.keys())}
    if not unanswered.isdisjoint(map(_composed, run.results.keys() - judgments.keys())):
        return True
    for query, grades in judgments.items():
        line = "\t" + run.results.get(query, "")
        if line.isascii():
            continue
        composed = _composed(line)
        for name in grades:
            if f"\t{name}\t" not in line and f"\t{_composed(name)}\t" in composed:
                return True
    return False


def document_of(chunk: str, separator: str) -> str:
    return chunk.rpartition(separator)[0] or chunk


def as_documents(run: Run, separator: str, k: int | None) -> Run:
    """The documents of each query's first k chunks, in the order that they first come."""
    lists = {
        query: [document_of(chunk, separator) for chunk in run.documents(query, k or -1)]
        for query in run.results
    }
    return replace(run_of(lists), repeats=0, own=run.own, fields=run.fields)


def shares_a_document(run: Run, judgments: Judgments) -> bool:
    return any(run.ranks(query, grades) for query, grades in judgments.items())


def likely_mend(run: Run, judgments: Judgments) -> str:
    """For a run that shares no document with its judgments."""
    if shares_a_document(_renamed(run, judgments, loosely, depth=20), judgments):
        return say(
            "They match apart from case, folders, extensions, prefixes or zeros: send it "
            "again with match=loose."
        )
    for separator in ("#", "::", "_chunk", "-chunk", ":", "_", "-", "/"):
        if shares_a_document(as_documents(run, separator, 20), judgments):
            return say(
                "They look like chunks of the judged documents: send it again with "
                "chunks={separator}",
                separator=separator,
            )
    judged = {name for grades in judgments.values() for name in grades}
    if any(name in judged for query in run.results for name in run.documents(query, 20)):
        return say("The IDs are of the same kind, so check that the queries' IDs are not shifted.")
    return say("Check that both use the same IDs. columns=document:NAME picks another column.")


def _renamed(run: Run, judgments: Judgments, form: Callable[[str], str], depth: int = -1) -> Run:
    """A name takes that of the one judged query, or document, which has the same form."""

    def renamer(names: Collection[str]) -> Callable[[str], str]:
        forms = Counter(map(form, names))
        meant = {form(name): name for name in names if forms[form(name)] == 1}
        return lambda name: name if name in names else meant.get(form(name), name)

    query_meant, lists = renamer(judgments), {}
    for query in run.results:
        name = query if (meant := query_meant(query)) in run.results or meant in lists else meant
        lists[name] = list(map(renamer(judgments.get(name, {})), run.documents(query, depth)))
    return replace(
        run_of(lists),
        own={name: {query_meant(q): v for q, v in each.items()} for name, each in run.own.items()},
        fields={
            name: {query_meant(query): text for query, text in each.items()}
            for name, each in run.fields.items()
        },
    )
