"""An ID or a text for each item, kept as bytes, since millions of strings are slow to make."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

END = "\0"
"""It follows each cell, and no cell holds one."""


class TextColumn(Sequence[str]):
    def __init__(self, size: int, pack: Callable[[], bytes]) -> None:
        """`pack` gives the cells as UTF-8. Scoring never asks for them."""
        self._size = size
        self._pack = pack

    @cached_property
    def packed(self) -> bytes:
        return self._pack()

    @cached_property
    def _strings(self) -> list[str]:
        return self.packed.decode().split(END)[:-1]

    def at(self, rows: Sequence[int]) -> "TextColumn":
        return TextColumn(len(rows), lambda: "".join(self[row] + END for row in rows).encode())

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, row: Any) -> Any:
        return self._strings[row]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)
