"""Large content: rankings, judgments and per-query scores. Identical content is stored once."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import zstandard
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.metrics.run import Run
from bot.store.memo import Room, Sized, lately
from bot.values.scores import QueryScores
from models import BlobRow
from models.engine import insert_if_new

_LINES_AT_ONCE = 100
_JSON_BYTES_KEPT = Room(32 * 2**20, fewest=4)
"""Enough for the nights that drift looks back on, with 10,000 queries each."""


@dataclass(frozen=True)
class Packed:
    """Content ready to store. Packing is slow, so it is done before any lock is taken."""

    digest: str
    data: bytes
    base: str | None = None
    """The digest of what `data` is a patch on."""


def pack_json(content: object) -> Packed:
    return pack(
        [json.dumps(content, separators=(",", ":"), sort_keys=True).encode()], is_large=False
    )


def pack_scores(scores: QueryScores) -> Packed:
    """Nothing is known by their digest, as judgments are, so a quicker writer serves."""
    return pack([to_json(vars(scores), inf_nan_mode="constants")], is_large=False)


def pack_run(run: Run) -> Packed:
    """A line for each query: its ID, then its documents in rank order, each followed by a tab."""
    lines = (f"{query}\t{run.results[query]}\n" for query in sorted(run.results))
    return pack(iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)).encode(), b""))


def pack(pieces: Iterable[bytes | memoryview], is_large: bool = True) -> Packed:
    digest, data = hashlib.sha256(), []
    # With a thread, what is large is compressed while its next piece is made and hashed.
    compressor = zstandard.ZstdCompressor(1, threads=1 if is_large else 0).compressobj()
    for piece in pieces:
        digest.update(piece)
        data.append(compressor.compress(piece))
    return Packed(digest.hexdigest(), b"".join([*data, compressor.flush()]))


def store(session: Session, packed: Packed) -> str:
    if not hold(session, packed.digest):
        insert_if_new(session, BlobRow, **vars(packed))
    return packed.digest


def hold(session: Session, digest: str | None) -> bool:
    """Whether it is stored. If so, no purge removes it while this transaction relies on it."""
    stored = select(BlobRow.digest).filter_by(digest=digest)
    return session.scalar(stored.with_for_update(read=True, key_share=True)) is not None


def read_json(session: Session, digest: str) -> Any:
    """The caller must not change what it gets."""

    def decoded() -> Sized[Any]:
        text = read(session, digest)
        return json.loads(text), len(text)

    return lately(session, "blobs", digest, decoded, _JSON_BYTES_KEPT)


def read_run(session: Session, digest: str) -> Run:
    lines = (line.partition("\t") for line in read(session, digest).decode().split("\n")[:-1])
    return Run({query: results for query, _, results in lines})


def read(session: Session, digest: str) -> bytes:
    return unpacked(session.scalars(select(BlobRow.data).filter_by(digest=digest)).one())


def unpacked(data: bytes) -> bytes:
    return zstandard.ZstdDecompressor().decompressobj().decompress(data)
