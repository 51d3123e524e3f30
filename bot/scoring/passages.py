"""Matching results to relevant passages that were cut at other places."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from statistics import median

from bot.metrics.ranking import Grades, Judgments
from bot.metrics.run import Run, run_of
from bot.phrases import counted
from bot.translation import say

_USUAL_WORDS = 15
"""Shorter IDs are titles or names, in which one word makes the difference."""
_FEWEST_WORDS = 5
_CUT = re.compile(r"… [0-9a-f]{12}$")


def by_passage(
    run: Run,
    judgments: Judgments,
    texts: Mapping[str, str],
    kept: Callable[[Collection[str]], Mapping[str, str]],
) -> tuple[Run, list[str]]:
    """A result stands for each relevant passage that it is the first to match.

    `texts` has the whole of those passages whose IDs are cut short, and `kept` finds those that
    came in an earlier file.
    """
    if not _are_passages(judgments):
        return run, []
    cut = {name for grades in judgments.values() for name in grades if _CUT.search(name)}
    if cut - texts.keys():
        texts = {**kept(cut - texts.keys()), **texts}
    lists = {query: run.documents(query, -1) for query in run.results}
    matches = 0
    for query in lists.keys() & judgments.keys():
        lists[query], found = _credited(lists[query], judgments[query], texts)
        matches += found
    if not matches:
        return run, []
    remark = say(
        "{passages} matched a result that was cut otherwise: the two share a run of words, "
        "of at least half the shorter. match=exact turns that off.",
        passages=counted(matches, "relevant passage", "relevant passages"),
    )
    return replace(run_of(lists), own=run.own, fields=run.fields), [remark]


def _are_passages(judgments: Judgments) -> bool:
    names = list(islice((name for grades in judgments.values() for name in grades), 200))
    if not names or median(len(name.split()) for name in names) < _USUAL_WORDS:
        return False
    return 2 * sum(bool(re.search(r"[.!?…](?:\s|$)", name)) for name in names) >= len(names)


def _credited(
    results: Sequence[str], grades: Grades, texts: Mapping[str, str]
) -> tuple[list[str], int]:
    waiting = {name: _words(texts.get(name, name)) for name in grades if grades[name] > 0}
    ranked, matches = [], 0
    for result in results:
        if result in grades:
            found = [result] if result not in ranked else [f"{result} (again)"]
        else:
            words = _words(texts.get(result, result)) if waiting else ()
            found = [name for name, passage in waiting.items() if _overlap(words, passage)]
            matches += len(found)
        for name in found:
            waiting.pop(name, None)
        ranked += found or [result]
    return ranked, matches


class _OnlyWords(dict[int, str]):
    """A table for `str.translate`, which is twice as quick as a search for words."""

    def __missing__(self, code: int) -> str:
        self[code] = re.sub(r"\W", " ", chr(code))
        return self[code]


_ONLY_WORDS = _OnlyWords()


@lru_cache(maxsize=4_096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(text.casefold().translate(_ONLY_WORDS).split())


def _overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < _FEWEST_WORDS:
        return False
    text = f" {' '.join(longer)} "

    def has_a_run(length: int, step: int) -> bool:
        starts = range(0, len(shorter) - length + 1, step)
        return any(f" {' '.join(shorter[at : at + length])} " in text for at in starts)

    half = (len(shorter) + 1) // 2
    # Such a run holds one of the quarters whole, and those are far quicker to rule out.
    return has_a_run(half // 2, half // 2) and has_a_run(half, 1)
