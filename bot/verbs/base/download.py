"""A result that is a file. No door holds the whole of a large one."""

import gzip
import io
import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from bot.cards.card import Card
from bot.spool import Spool
from bot.translation import say
from bot.verbs.base.json import Answer
from bot.verbs.base.views import card_of, json_of

_MOST_UNPACKED_BYTES = 32 * 2**20
"""Slack's library holds the whole of what it uploads. This is about half a million rows."""


@dataclass(frozen=True)
class Download:
    kind: Literal["export", "qrels"]
    filename: str
    summary: str
    content: Spool

    @property
    def attachment_name(self) -> str:
        return f"{self.filename}.gz" if self._is_large else self.filename

    def attachment(self) -> bytes:
        """For Slack. A large one is gzipped."""
        if not self._is_large:
            return "".join(self.content).encode()
        packed = io.BytesIO()
        with gzip.open(packed, "wb", compresslevel=3) as file:
            file.writelines(piece.encode() for piece in self.content)
        return packed.getvalue()

    @property
    def _is_large(self) -> bool:
        return self.content.size > _MOST_UNPACKED_BYTES

    def within_json(self, write: Callable[["Download"], str]) -> Iterator[str]:
        """What `write` would make of it, piece by piece. `write` sees only a stand-in's content."""
        stand_in = uuid.uuid4().hex
        first, *others = write(replace(self, content=Spool([stand_in]))).split(stand_in)
        yield first
        for following in others:
            yield from (json.dumps(piece)[1:-1] for piece in self.content)
            yield following


@card_of.register
def download_card(download: Download) -> Card:
    return Card(
        say(
            "I sent you {filename} in a direct message: {summary}.",
            filename=download.attachment_name,
            summary=download.summary,
        )
    )


class DownloadJson(Answer):
    kind: Literal["export", "qrels"]
    filename: str
    content: str


@json_of.register
def download_json(download: Download) -> DownloadJson:
    content = "".join(download.content)
    return DownloadJson(kind=download.kind, filename=download.filename, content=content)
