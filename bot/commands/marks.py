"""A ranking whose results are marked relevant or not, as a course's exercises give it."""

import re

from bot.commands.inputs import Lists
from bot.commands.readings import Readings
from bot.commands.spoken_lists import without_a_question
from bot.commands.text import Text
from bot.errors import Refusal
from bot.translation import say

MOST_RELEVANT = 100_000
_MARKS = dict.fromkeys(("r", "1", "+", "✓", "✔"), True) | dict.fromkeys(
    ("n", "nr", "tr", "0", "-", "✗", "✘"), False
)
_RELEVANT = r"(?:dokumen )?relevant?(?: (?:documents?|docs|items))?"
_TOTAL = re.compile(
    r"[\s,;.(]+(?:(?:with|dengan|of|dari|and|dan|there are|ada) )?"
    rf"(?:(?P<kind>(?:total|jumlah)[ _]?)?(?P<after>{_RELEVANT})?(?: total)?[\s=:]*(?P<number>\d+)"
    rf"|(?P<first>\d+) (?:total )?{_RELEVANT}(?: in (?:total|all|the collection))?)[\s.)?]*$"
)
_LEAD = re.compile(r"\s*(?:(?:ranking|results|hasil|peringkat|retrieved)\s*:)?[\s\[]*")
_GAP = re.compile(r"[\s,;.(]+")
_LONGEST_TOTAL = 60
_FEWEST_LETTERS, _FEWEST_OTHERWISE = 3, 5


def read_marks(text: Text) -> Lists | None:
    folded = without_a_question(text.folded)
    start = len(text.folded) - len(_LEAD.sub("", text.folded, count=1))
    total = _total_in(folded, start)
    end = total.start() if total else len(folded)
    marks = text.typed[start:end].strip()
    found = _marked(marks.strip(" \n.?]"), has_total=total is not None)
    if found is None:
        return None
    ids, hits = found
    relevant = tuple((name, 1.0) for name in hits)
    if total is None and 1 < len(marks.split("\n")) < len(ids):
        raise Readings(
            say(
                "Is this one ranking? For several queries, give each line its total, as in R N R "
                "total relevant 4."
            ),
            [(say("One ranking"), Lists(ids, relevant, unlisted=None))],
        )
    if total is None:
        return Lists(ids, relevant, unlisted=None)
    number = int(total["first"] or total["number"][:9])
    if not len(hits) <= number <= MOST_RELEVANT:
        raise Refusal(
            say(
                "{hits:,} are marked relevant, so the number that are relevant is from that up "
                "to {most_relevant:,}.",
                hits=len(hits),
                most_relevant=MOST_RELEVANT,
            ),
            "R N R R N total relevant 5",
        )
    counted = Lists(ids, relevant, unlisted=number - len(hits))
    if total["first"] or total["after"] or number < len(ids):
        return counted
    raise Readings(
        say(
            "Is {number:,} the number of relevant documents, or the size of the collection?",
            number=number,
        ),
        [
            (say("Relevant documents"), counted),
            (say("The collection"), Lists(ids, relevant, unlisted=None)),
        ],
    )


def _total_in(folded: str, start: int) -> re.Match[str] | None:
    """Such as "total relevant 5", if that ends the marks which begin at `start`."""
    for gap in _GAP.finditer(folded, max(0, len(folded) - _LONGEST_TOTAL)):
        total = _TOTAL.match(folded, gap.start())
        if total and total.start() > start and (total["first"] or total["kind"] or total["after"]):
            return total
    return None


def _marked(typed: str, has_total: bool) -> tuple[tuple[str, ...], list[str]] | None:
    """Every result's ID, and those of the relevant. Where a result has none, its rank stands in."""
    if "*" not in typed and not re.match(r"(?i)(?:nr|tr|[rn01+✓✔✗✘-])(?:[\s,;RN01]|$)", typed):
        return None  # without splitting what may be a long list
    words = re.split(r"[\s,;]+", typed)
    if len(words) == 1 and re.fullmatch(r"[RN]{5,}|[01]{5,}" if has_total else "[RN]{5,}", typed):
        words = list(typed)
    if all(word.lower() in _MARKS for word in words):
        is_sure = has_total or all(word.isalpha() for word in words)
        if len(words) < (_FEWEST_LETTERS if is_sure else _FEWEST_OTHERWISE):
            return None
        ranks = tuple(map(str, range(1, len(words) + 1)))
        return ranks, [
            rank for rank, word in zip(ranks, words, strict=True) if _MARKS[word.lower()]
        ]
    if (
        len(words) > 1
        and "*" in typed
        and all(re.fullmatch(r"[^\W\d]*[-_]?\d[\w.-]*\*?|[A-Z]\*?", word) for word in words)
    ):
        return tuple(word.rstrip("*") for word in words), list(
            dict.fromkeys(word[:-1] for word in words if word.endswith("*"))
        )
    return None
