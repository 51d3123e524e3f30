"""Telling a typo from a different word."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix


class Typo(Exception):
    """The text from `start` to `end` is probably a misspelling of one of `meant`."""

    def __init__(self, start: int, end: int, meant: Sequence[str]) -> None:
        self.start, self.end, self.meant = start, end, meant


def close_to(word: str, known: Iterable[str]) -> list[str]:
    """The known words that are one edit away; failing that, two edits from a long word."""
    word, known = word.casefold(), list(known)
    for edits in (1, 2) if len(word) >= 7 else (1,):
        if found := [other for other in known if _within(word, other.casefold(), edits)]:
            return found[:4]
    return []


def typos_of_name(name: str, known: Iterable[str]) -> list[str]:
    """Like `close_to`, but for names, which are often alike on purpose: v1 and v2, -en and -de."""
    return close_to(name, (other for other in known if not _siblings(name, other)))


def _siblings(one: str, other: str) -> bool:
    one, other = one.casefold(), other.casefold()
    if max(len(one), len(other)) <= 3:
        return sorted(one) != sorted(other)
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return _stem(one) == _stem(other)
    return _stem(one) == _stem(other) and re.sub(r"[-_.]", "", one) != re.sub(r"[-_.]", "", other)


def _stem(name: str) -> list[str]:
    """A name without its digits, and without parts of one or two letters."""
    return [part for part in re.split(r"[-_.\d]+", name) if len(part) > 2]


def _within(one: str, other: str, edits: int) -> bool:
    """Whether so many insertions, deletions, changes or swaps turn one word into the other."""
    if one == other:
        return True
    if not edits or abs(len(one) - len(other)) > edits:
        return False
    same = len(commonprefix([one, other]))  # noqa: RUF071
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_within(a, b, edits - 1) for a, b in rests)
