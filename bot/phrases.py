"""Small pieces of wording that messages, warnings and cards share."""

from collections.abc import Iterable, Sequence
from functools import reduce

from bot.translation import Phrase, figure, say, say_counting, together


def clipped(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def shortened(text: str, most: int) -> str:
    """Like `clipped`, at the end of a word where one is near."""
    if len(text) <= most:
        return text
    words = text[:most].rpartition(" ")[0]
    return f"{words.rstrip()}…" if len(words) > 0.8 * most else clipped(text, most)


def quoted(text: str, most: int = 60) -> str:
    """A piece of someone's input, short enough to name in a message."""
    return f"“{clipped(text, most)}”"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many were left out."""
    short = [name if isinstance(name, Phrase) else clipped(name) for name in names[:most]]
    return some_of(short, len(names))


def some_of(shown: Sequence[str], total: int, separator: str = ", ") -> str:
    """Those that are shown, and how many of the total are not."""
    words = together(shown, separator)
    if total <= len(shown):
        return words
    return say("{shown} and {others:,} more", shown=words, others=total - len(shown))


def all_of(names: Iterable[str]) -> str:
    return reduce(
        lambda one, other: say("{one} and {other}", one=one, other=other), [*names] or [""]
    )


def one_of(names: Iterable[str]) -> str:
    return reduce(
        lambda one, other: say("{one} or {other}", one=one, other=other), [*names] or [""]
    )


def labelled(label: str, text: str) -> str:
    return say("{label}: {text}", label=label, text=text)


def counted(number: int, one: str, many: str) -> str:
    return together([figure(number), say_counting(one, many, number)], " ")


def percent(value: float) -> str:
    """A share to one decimal. Only all is 100% and only none is 0%, however close the rest come."""
    if 0.9995 <= value < 1:
        return together([">", figure(0.999, ".1%")], "")
    if 0 < value < 0.0005:
        return together(["<", figure(0.001, ".1%")], "")
    return figure(value, ".1%")


def counted_cases(number: int, unit: str) -> str:
    if unit == "query":
        return counted(number, "query", "queries")
    if unit == "item":
        return counted(number, "item", "items")
    if unit == "sentence":
        return counted(number, "sentence", "sentences")
    return counted(number, "case", "cases")
