"""A list of IDs that was written as part of a sentence, and not after = or in quotes."""

import re

from bot.commands import language
from bot.commands.sentences import needs_counts
from bot.commands.text import QUOTE_MARKS
from bot.errors import Refusal
from bot.phrases import quoted

_QUESTION = re.compile(
    rf"(?is)(?:[.,;!?]\s+|\s)(?:(?:so|maka|jadi|then),? )?(?:{'|'.join(language.ASKING)})\b.*"
    r"|[.!;]\s+[^\W\d][^.!;,]*\?\s*$"
)
_AND = re.compile(r"(?i),? (?:and|dan|serta|&) ")
_LOOKED_AT = 400
"""Language stands at a list's two ends, so no more of a long one is searched."""


def without_language(typed: str) -> tuple[str, str]:
    """The list without what is surely language, and then also without what may be."""
    start, end = typed[:-_LOOKED_AT], typed[-_LOOKED_AT:]
    question = _QUESTION.search(end)
    if (
        question
        and not any(mark in question[0] for mark in QUOTE_MARKS.replace("'", ""))
        and re.search(r"(?i)\?|precision|presisi|recall|f1", question[0])
    ):
        end = end[: question.start()]
    typed = re.sub(r"(?<=[\w\])}\"”])[.?!]$", "", (start + end).rstrip())
    if start:
        return typed, typed
    parts = re.split(r"(\s+)", typed)
    has_digits = re.search(r"\d", typed)
    while has_digits and parts[0].lower().rstrip(":") in language.FILLING:
        del parts[:2]
    while has_digits and parts[-1].lower() in language.FILLING:
        del parts[-2:]
    bare = "".join(parts).rstrip(",;.")
    if (
        re.fullmatch(r"\d+(?: (?!and |dan )[^\W\d]+\b.*)?", bare) and not typed.isdecimal()
    ):  # "10 documents"
        raise needs_counts()
    if any(mark in bare for mark in QUOTE_MARKS + "[{("):
        return bare, bare
    sure = _AND.sub(", " if "," in bare else "; " if ";" in bare else " ", bare)
    return sure, _without_words(sure)


def _without_words(typed: str) -> str:
    """Where every ID has a digit, a word that hangs on by a space may be none."""
    words = re.findall(r"[^\s,;]+", typed)
    plain = [word for word in words if word.isalpha()]
    if not plain or len(plain) == len(words) or "\n" in typed:
        return typed
    if weighty := [
        word
        for word in plain
        if word.lower()
        in (
            "not",
            "tidak",
            "bukan",
            "irrelevant",
            "nonrelevant",
            "except",
            "kecuali",
            "to",
            "through",
            "sampai",
            "hingga",
        )
    ]:
        raise Refusal(
            f"I can't follow {quoted(weighty[0])} in a list. Give what was retrieved and what is "
            "relevant.",
            "retrieved=d1,d2,d3 relevant=d1,d3",
        )
    items = re.split(r"[,;]", typed)
    if len(items) > 1 and not all(re.search(r"\d", item) for item in items[:-1]):
        return typed
    if len(items) > 1 and all(len(item.split()) > 1 for item in items):  # "doc 1, doc 2"
        return typed
    if len(items) > 1 and len(items[-1].split()) == 1 and len(plain) == items[-1].strip().isalpha():
        return typed
    return ", ".join(word for word in words if not word.isalpha())
