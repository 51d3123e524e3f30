"""Scores of one query's ID lists, with warnings of whatever may have been a mistake."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.metrics.ranking import Grades, Ranking
from bot.phrases import listed, quoted
from bot.scoring.counts import score_counts
from bot.scoring.matching import PADDING
from bot.translation import say
from bot.values.scores import Conventions, ListDetails, Scores


def score_lists(
    retrieved: Sequence[str],
    grades: Grades,
    total: int | None,
    conventions: Conventions,
    unlisted: int | None = 0,
) -> Scores:
    padded = PADDING not in grades and PADDING in retrieved[-1:]
    if padded:
        retrieved = [name for name in retrieved if name != PADDING]
    ranked, k = list(dict.fromkeys(retrieved)), conventions.k
    if not ranked and not grades:
        raise Refusal(say("Both lists are empty, so there is nothing to evaluate."))
    judged = [(rank, grades[name]) for rank, name in enumerate(ranked, 1) if name in grades]
    ranking = Ranking(
        len(ranked), judged, with_unlisted(grades, unlisted).values(), conventions.level
    )
    counts = ranking.counts(k)
    relevant = {name: None for name, grade in grades.items() if grade >= conventions.level}
    if total is not None:
        if total < (named := len({*ranked, *relevant})):
            raise Refusal(
                say(
                    "total is {total:,}, but the lists name {named:,} different documents.",
                    total=total,
                    named=named,
                )
            )
        counts = replace(counts, tn=total - len({*ranked[:k], *relevant}))

    cut = [f"{name}@{k}" for name in ("P", "R", "nDCG", "AP", "RR")] if k else []
    kept = set(ranked[:k])
    scores = score_counts(
        counts if unlisted is not None else replace(counts, fn=None),
        conventions,
        ranking,
        [*cut, "AP", "nDCG", "RR", "Rprec"],
    )
    if unlisted is None:
        unknown = [
            name
            for name in scores.measures
            if measure(name).family.ranked
            and measure(name).family.name not in ("P", "RR", "Success")
        ]
        scores = replace(scores, measures={**scores.measures, **dict.fromkeys(unknown)})
    return replace(
        scores,
        warnings=(
            *([say("-1 pads the results, and was left out.")] if padded else []),
            *repeats("retrieved", retrieved),
            *_near_matches(ranked, relevant),
            *_ranges(ranked),
            *_ranges([*grades]),
        ),
        lists=ListDetails(
            given=len(ranked),
            hits=tuple(ranking.hits[: counts.tp]),
            found=tuple(name for name in ranked[:k] if name in relevant),
            wrong=tuple(name for name in ranked[:k] if name not in relevant),
            missed=tuple(name for name in relevant if name not in kept),
        ),
    )


def with_unlisted(grades: Grades, unlisted: int | None) -> Grades:
    """A marked ranking counts the relevant documents that it missed, and does not name them."""
    return {
        **grades,
        **{f"unlisted {number}": 1.0 for number in range(1, (unlisted or 0) + 1)},
    }


def _ranges(ids: Sequence[str]) -> Iterator[str]:
    for name in ids[:20]:
        found = re.fullmatch(r"([^\W\d]*)(\d{1,4}) ?(?:[-–]|s/?d|to|sampai) ?(\1)?(\d{1,4})", name)
        if found and int(found[4]) > int(found[2]) and (len(ids) == 1 or found[3]):
            yield say(
                "{name} was read as one ID. If it is a range, write each ID out.", name=quoted(name)
            )


def repeats(label: str, ids: Iterable[str]) -> Iterator[str]:
    if repeated := [name for name, times in Counter(ids).items() if times > 1]:
        yield say(
            "Repeated in {label}, and counted once, at the first place: {repeated}.",
            label=label,
            repeated=listed(repeated),
        )


def _near_matches(ranked: list[str], relevant: dict[str, None]) -> Iterator[str]:
    retrieved = set(ranked)
    missed = {
        form: name for name in relevant if name not in retrieved for form in _loose_forms(name)
    }
    pairs = {
        say("{name} and {missed}", name=name, missed=missed[form]): None
        for name in ranked
        if name not in relevant
        for form in _loose_forms(name)
        if form in missed and (" " not in name or " " not in missed[form] or " " in form)
    }
    if pairs:
        yield say(
            "IDs are exact, so these near matches count as different: {pairs}.",
            pairs=listed([*pairs]),
        )


def _loose_forms(name: str) -> list[str]:
    """An ID without what tools tend to change, and its words, in case a comma was forgotten."""
    plain = unicodedata.normalize("NFKC", name).casefold().strip(" .'\"*_/()[]")
    plain = re.sub(r"(?<!\d)0+(?=\d)|(?<=\d)\.0$", "", plain)
    return [plain, *plain.split()] if " " in plain else [plain]
