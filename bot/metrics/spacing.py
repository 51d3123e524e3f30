"""Thinning a long curve to a few points."""


def evenly_spaced(length: int, most: int) -> list[int]:
    """At most so many places in a sequence, from its first to its last."""
    count = min(most, length)
    return [step * (length - 1) // max(1, count - 1) for step in range(count)]
