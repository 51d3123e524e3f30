"""What a case is called, and how cases' counts become one figure."""

from enum import StrEnum


class Unit(StrEnum):
    """For wording only."""

    QUERY = "query"
    ITEM = "item"
    SENTENCE = "sentence"
    CASE = "case"


class Pooling(StrEnum):
    MEAN = "mean"
    """Each case gets its rate, and those are averaged."""
    MICRO = "micro"
    """The counts are added up first."""
    MACRO = "macro"
    """They are added up for each label, and the labels' rates are averaged."""
