"""A list of IDs that was written as part of a sentence, and not after = or in quotes."""

import re

from bot.commands import language
from bot.commands.sentences import needs_counts
from bot.commands.text import QUOTE_MARKS
from bot.errors import Refusal
from bot.phrases import quoted
from bot.translation import say

_ASKS = rf"(?:(?:so|maka|jadi|then),? )?(?:{'|'.join(sorted(language.ASKING))})\b"
_QUESTION = re.compile(
    rf"(?is)(?:[.;!?]\s++|(?<=\d)\s++){_ASKS}[^\"]*(?:precision|presisi|recall|f1|\?)[^\"]*$"
    rf"|(?<![,\s])[,\s]++{_ASKS}[^,]*\?\s*$|[.!;]\s+[^\W\d][^.!;,]*\?\s*$"
)
_SPOKEN_RANGE = re.compile(r"(?i)\b([a-z]*)(\d+) (?:s/d|s\.d\.?|sampai|hingga|through) \1(\d+)\b")
_AND = re.compile(r"(?i)(?:^| )(?:and|dan|serta) ")
_BESIDE_A_LIST = language.LINKING | language.THINGS | {"yang", "ones"}
_LOOKED_AT = 400
"""Language stands at a list's two ends, so no more of a long one is searched."""


def without_a_question(typed: str) -> str:
    typed = typed.rstrip()
    return typed[:-_LOOKED_AT] + _QUESTION.sub("", typed[-_LOOKED_AT:]).rstrip()


def without_language(typed: str, other: str) -> tuple[str, str]:
    """The list without what is surely language, and then also without what may be.

    What stands between commas in the `other` list too is an ID, whatever its words.
    """
    known = {*_items(other[:_LOOKED_AT])}
    start, end = typed[:-_LOOKED_AT], _QUESTION.sub("", typed[-_LOOKED_AT:]).rstrip()
    if _items(end)[-1] not in known or _items(end)[-1] == _items(other[:_LOOKED_AT])[-1]:
        end = re.sub(r"(?<=[\w\])}\"”])[.?]$", "", end)
    if start:
        return start + end, start + end
    bare = _without_filling(_SPOKEN_RANGE.sub(r"\1\2-\1\3", end), known)
    is_a_size = re.fullmatch(r"\d+(?: (?!and |dan )[^\W\d]+\b.*)?", bare)  # "10 documents"
    if is_a_size and not end.isdecimal():
        raise needs_counts()
    if any(mark in bare for mark in QUOTE_MARKS + "[{("):
        return bare, bare
    separator = next((mark for mark in ",;" if mark in bare), "")
    first, _, last = bare.rpartition(separator) if separator else ("", "", bare)
    if not separator or last.strip() not in known or re.search(r"\d", last):
        bare = (separator or " ").join(filter(None, [first, *_AND.split(last.strip())]))
    return bare, _without_words(_stripped(bare, _BESIDE_A_LIST))


def _items(typed: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", typed)]


def _without_filling(typed: str, known: set[str]) -> str:
    """Only among IDs that all have digits, or are capital letters, can a word be told from one."""
    bare = _stripped(typed, language.FILLING)
    ids = {item for item in _items(typed) if item.isalpha()} & known - {*_items(bare)}
    are_letters = re.fullmatch(r"(?:(?:[A-Z]|and|dan)\b[\s,;]*)+", bare) is not None
    have_digits = all(re.search(r"\d", item) for item in _items(bare))
    return bare if (are_letters or have_digits) and not ids else typed


def _stripped(typed: str, words: frozenset[str]) -> str:
    """Without those words at either end. A is an ID, though a is a word."""

    def is_one(part: str) -> bool:
        return part != "A" and part.lower().rstrip(":") in words

    parts = re.split(r"(\s+)", typed)
    while len(parts) > 1 and is_one(parts[0]):
        del parts[:2]
    while len(parts) > 1 and is_one(parts[-1]):
        del parts[-2:]
    has_lost_a_word = len(parts) <= 2 * len(typed.split()) - 3
    return "".join(parts).rstrip(",;.") if has_lost_a_word else typed


def _without_words(typed: str) -> str:
    """Where every ID has a digit, a word that hangs on by a space may be none."""
    words, items = re.findall(r"[^\s,;]+", typed), _items(typed)
    plain = [word for word in words if word.isalpha()]
    if not plain or "\n" in typed or not all(re.search(r"\d", item) for item in items):
        return typed
    if len(items) > 1 and all(" " in item for item in items):  # "doc 1, doc 2"
        return typed
    if unclear := [word for word in plain if word.lower() in language.NEGATING | language.RANGING]:
        raise Refusal(
            say(
                "I can't follow {unclear} in a list. Write out each ID that was retrieved, and "
                "each that is relevant.",
                unclear=quoted(unclear[0]),
            ),
            "retrieved=d1,d2,d3 relevant=d1,d3",
        )
    return ", ".join(word for word in words if not word.isalpha())
