"""What a suite remembers."""

from dataclasses import dataclass

from bot.metrics.direction import Directions
from bot.values.scores import Conventions
from bot.values.suites import Series, Suite


@dataclass(frozen=True)
class Configuration:
    suite: Suite
    conventions: Conventions
    """For the kind of input that its main series has."""
    deciding: tuple[str, ...]
    main: Series | None
    pinned: bool
    others: tuple[Series, ...]
    directions: Directions
    quotes: bool
    traffic: bool | None
    watches: tuple[str, ...]
    """Each in words. Other channels are not named, since they may be private."""
    changed: bool = False
    no_longer_judged: tuple[str, ...] = ()
