"""A channel that has begun to watch a suite."""

from dataclasses import dataclass

from bot.commands.requests import Watch
from bot.results.suites import Author, Suite


@dataclass(frozen=True)
class Watching:
    id: int
    request: Watch
    suite: Suite
    author: Author
    has_evaluations: bool
