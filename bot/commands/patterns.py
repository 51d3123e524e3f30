"""A pattern stands for several suites: shop-* for those whose names start so, or all."""

from fnmatch import fnmatchcase

EVERY_SUITE = "all"


def is_a_pattern(name: str) -> bool:
    return name.casefold() == EVERY_SUITE or "*" in name


def fits(name: str, pattern: str) -> bool:
    return pattern.casefold() == EVERY_SUITE or fnmatchcase(name.casefold(), pattern.casefold())
