"""What a suite remembers."""

from dataclasses import dataclass

from bot.results.scores import Conventions
from bot.results.suites import Series, Suite


@dataclass(frozen=True)
class Configuration:
    suite: Suite
    conventions: Conventions
    """For the kind of input that its main series has."""
    deciding: tuple[str, ...]
    main: Series | None
    pinned: bool
    others: tuple[Series, ...]
    changed: bool
