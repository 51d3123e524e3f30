"""How numbers are written. Shares are percentages, and ranking measures are decimals."""

from collections.abc import Mapping, Sequence

from bot.metrics.intervals import Interval
from bot.metrics.measures import measure
from bot.phrases import percent
from bot.translation import figure, retold, say

NOTHING = "–"
_LEAST_SPARKLINE_SPAN = 0.05
_BARS = "▁▂▃▄▅▆▇█"


def is_decimal(name: str) -> bool:
    if name in ("mcc", "roc_auc"):
        return True
    return measure(name).family.ranked and not name.startswith("Judged")


def title(name: str) -> str:
    return retold(measure(name).title)


def in_a_sentence(name: str) -> str:
    return title(name) if name == "roc_auc" else name


def shown(name: str, value: float | None, missing: str = NOTHING, places: int = 3) -> str:
    if value is None:
        return missing
    if measure(name).is_own and abs(value) >= 10:
        return figure(value, ",.0f" if abs(value) >= 100 else ".1f")
    return figure(value, f".{places}f") if is_decimal(name) else percent(value)


def exactly(name: str, value: float) -> str:
    """For a check against a limit, where a cost of 0.0004 must not read as nothing."""
    if measure(name).is_own and abs(value) < 1_000:
        return figure(value, "z.4g")
    return shown(name, value)


def _bare(name: str, value: float, sign: str = "") -> str:
    written = (
        figure(value, f"{sign}z.3f") if is_decimal(name) else figure(100 * value, f"{sign}z.1f")
    )
    return written.replace("-", "−")


def interval(name: str, bounds: Interval | None) -> str:
    return f"{_bare(name, bounds[0])}–{shown(name, bounds[1])}" if bounds else ""


def signed(name: str, change: float | None) -> str:
    return NOTHING if change is None else _bare(name, change, "+")


def size(name: str, change: float) -> str:
    """How big a change is, for a sentence."""
    amount = _bare(name, abs(change))
    return amount if is_decimal(name) else say("{amount} points", amount=amount)


def is_visible(name: str, change: float) -> bool:
    return _bare(name, abs(change)) != _bare(name, 0)


def from_to(name: str, before: float | None, after: float | None) -> str:
    return f"{shown(name, before)} → {shown(name, after)}"


def movement(name: str, before: float, after: float) -> str:
    old, new = shown(name, before), shown(name, after)
    name = in_a_sentence(name)
    if old == new:
        return say("{name} held at {new}", name=name, new=new)
    if after > before:
        return say("{name} rose from {old} to {new}", name=name, old=old, new=new)
    return say("{name} fell from {old} to {new}", name=name, old=old, new=new)


def p_value(p: float | None) -> str:
    if p is None:
        return NOTHING
    return "<" + figure(0.0001, ".4f") if p < 0.0001 else figure(p, ".4f")


def named(measures: Mapping[str, float | None], names: Sequence[str]) -> str:
    return ", ".join(f"{in_a_sentence(name)} {shown(name, measures.get(name))}" for name in names)


def sentence(words: str) -> str:
    """With a capital, unless it starts with a name that has capitals of its own, as nDCG does."""
    first = words.partition(" ")[0]
    return words[:1].upper() + words[1:] if first.islower() else words


def sparkline(values: Sequence[float | None]) -> str:
    """Its height spans at least five points, so that a wobble does not look like a cliff."""
    known = [value for value in values if value is not None]
    if not known:
        return NOTHING
    low, high = min(known), max(known)
    middle = (high + low) / 2
    span = max(high - low, _LEAST_SPARKLINE_SPAN)

    def bar(value: float) -> str:
        height = 0.5 + (value - middle) / span
        return _BARS[round(height * (len(_BARS) - 1))]

    return "".join("·" if value is None else bar(value) for value in values)
