"""The way in to this package. It loads polars only when there is a file to read."""

import shutil
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.commands.inputs import File, FileKind
from bot.files.hints import Hints, Reading
from bot.files.source import Source
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.metrics.score_table import ScoreTable
from bot.metrics.text import Texts
from bot.scratch import scratch_folder, when_full
from bot.translation import say


@dataclass(frozen=True)
class Reader:
    most_bytes: int
    progress: Callable[[str, float], None] = lambda name, share: None

    def run(self, file: File, hints: Hints) -> tuple[Run | ScoreTable, Judgments | None, Reading]:
        from bot.files.read import read_run

        return read_run(self._source(file), hints)

    def judgments(self, file: File, hints: Hints) -> tuple[Judgments, Reading]:
        from bot.files.read import read_judgments

        return read_judgments(self._source(file), hints)

    def predictions(self, file: File, hints: Hints) -> tuple[Predictions | ScoreTable, Reading]:
        from bot.files.read import read_predictions

        return read_predictions(self._source(file), hints)

    def cases(self, file: File, hints: Hints) -> tuple[ScoreTable, Reading]:
        from bot.files.read import read_cases

        return read_cases(self._source(file), hints)

    @contextmanager
    def pasted(self, text: str) -> Iterator[File]:
        with scratch_folder() as folder:
            with when_full():
                (folder / "table").write_text(f"{text}\n", encoding="utf-8")
            yield File(str(folder / "table"), say("The table"))

    def texts(
        self,
        files: Mapping[FileKind, File],
        hints: Hints,
        keep: Callable[[Texts], None],
        check: Callable[[list[Reading]], None],
    ) -> list[Reading]:
        from bot.files.read import read_texts

        return read_texts(
            {kind: self._source(file) for kind, file in files.items()}, hints, keep, check
        )

    def kinds(self, file: File, hints: Hints) -> list[FileKind]:
        from bot.files.read import read_kinds

        return read_kinds(self._source(file), hints)

    def copy(self, file: File, target: Path) -> None:
        """Unpacked, so that what came through a pipe can be read twice."""
        from bot.files.source import unpacked

        with unpacked(self._source(file)) as source, when_full():
            shutil.copyfile(source.path, target)

    def dated_counts(self, file: File) -> Generator[tuple[int, dict[str, str]]]:
        from bot.files.dated_counts import read_dated_counts

        return read_dated_counts(self._source(file))

    def _source(self, file: File) -> Source:
        return Source(file.path, file.name, self.most_bytes, self.progress)
