"""Keeping what a run's first chunks said, before they become their documents."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from bot.metrics.run import Run
from bot.metrics.text import LONGEST_PASSAGE, MOST_FIELD_BYTES, DocumentText, Texts
from bot.phrases import clipped
from bot.scoring.matching import document_of
from bot.translation import say

_CHUNKS_KEPT = 5


def without_chunks(texts: Texts, separator: str) -> Texts:
    """What the suite may keep. A chunk's text is its evaluation's, so that a purge erases it."""
    whole = {
        name: each for name, each in texts.documents.items() if document_of(name, separator) == name
    }
    return replace(texts, documents=whole)


def with_chunks(
    run: Run,
    given: Mapping[str, DocumentText],
    described: Callable[[Collection[str]], Mapping[str, str]],
) -> tuple[Run, list[str]]:
    """A field for each rank, since tomorrow the same ID may be of another text. `described` finds
    the texts that the suite has. Also says what was not kept."""
    firsts = {query: run.documents(query, _CHUNKS_KEPT) for query in run.results}
    names = {name for chunks in firsts.values() for name in chunks}
    texts = {name: text for name in names & given.keys() if (text := given[name].snippet)}
    texts |= described(names - texts.keys())
    if not texts:
        return run, []
    fields = {name: dict(each) for name, each in run.fields.items()}
    for query, chunks in firsts.items():
        for rank, name in enumerate(chunks, 1):
            said = f"{name}: {texts[name]}" if name in texts else name
            fields.setdefault(f"chunk {rank}", {})[query] = clipped(said, LONGEST_PASSAGE)
    size = sum(len(text.encode()) for each in fields.values() for text in each.values())
    if size > MOST_FIELD_BYTES:
        megabytes = MOST_FIELD_BYTES // 10**6
        return run, [
            say(
                "The chunks' texts are over {megabytes} MB, and were not kept.", megabytes=megabytes
            )
        ]
    return replace(run, fields=fields), []
