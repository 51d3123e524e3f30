"""Text of any length, which waits on disk until it has been sent."""

import shutil
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.scratch import new_folder, when_full

_PIECE = 2**18


class Spool:
    """Its file goes when it does. Pickling hands the file over, so a child can answer with one."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._take_a_folder()
        try:
            with when_full(), self._path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
        except BaseException:
            self._remove()
            raise

    def _take_a_folder(self) -> None:
        folder = new_folder()
        self._path = folder / "text"
        self._remove = weakref.finalize(self, shutil.rmtree, folder, True)

    def __iter__(self) -> Iterator[str]:
        with self._path.open(encoding="utf-8", newline="") as file:
            while piece := file.read(_PIECE):
                yield piece

    @property
    def size(self) -> int:
        """In bytes."""
        return self._path.stat().st_size

    def __getstate__(self) -> Path:
        self._remove.detach()
        return self._path

    def __setstate__(self, theirs: Path) -> None:
        """The other process's folder would be swept once that has ended."""
        self._take_a_folder()
        theirs.rename(self._path)
        theirs.parent.rmdir()
