"""A channel that has begun to watch a suite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.analysis.overview import Standing, SuiteSummary
from bot.commands.requests import UNTAGGED, Watch


@dataclass(frozen=True)
class Watching:
    id: int
    """Of the watch, or of the pattern."""
    request: Watch
    suites: Sequence[SuiteSummary]
    replaced: Watch | None
    """The channel's earlier watch, whose place this takes."""

    @property
    def troubles(self) -> Iterator[Standing]:
        """What it watches that is in trouble already."""
        for summary in self.suites:
            every = [each for each in (summary.main, *summary.others_in_trouble) if each]
            watched = [
                each
                for each in every
                if self.request.tag in (None, each.newest.series.tag or UNTAGGED)
            ]
            yield from [each for each in watched if each.is_in_trouble][:1]
