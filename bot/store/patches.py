"""A column of text that is stored as what differs from an earlier one, its base.

A patch has a cell for each of the column's: the text, or where the base has it. Its digest is that
of the whole column, so nothing that refers to it knows how it is stored.
"""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bot.metrics.text_column import END
from bot.store import blobs
from models import BlobRow

_END = END.encode()
_IN_THE_BASE = b"\xff"
"""No UTF-8 holds it. It comes before how many rows further down the base has the text."""
_LONGEST_CHAIN = 30
_MOST_CELLS_READ = 500_000
"""To read a column is to read each base behind it. So many cells take about a tenth of a second."""


def read_column(session: Session, digest: str) -> bytes:
    return _applied(_chain(session, digest))


def as_a_patch(session: Session, whole: blobs.Packed, earlier: str) -> blobs.Packed | None:
    """On that column, or once its chain is long, on the chain's start. None if it is no smaller."""
    content = blobs.unpacked(whole.data)
    longest = min(_LONGEST_CHAIN, _MOST_CELLS_READ // content.count(_END))
    if longest < 2:
        return None
    chain = _chain(session, earlier)
    if len(chain) >= longest:
        chain = chain[:1]
    rows = {cell: row for row, cell in enumerate(_applied(chain).split(_END)) if cell}
    cells = (
        b"%b%d" % (_IN_THE_BASE, rows[cell] - row) if cell in rows else cell
        for row, cell in enumerate(content.split(_END))
    )
    patch = blobs.pack([_END.join(cells)], is_large=False)
    base, _ = chain[-1]
    return (
        blobs.Packed(whole.digest, patch.data, base) if len(patch.data) < len(whole.data) else None
    )


def make_whole(session: Session, digest: str) -> None:
    """Before its base is erased."""
    whole = blobs.pack([read_column(session, digest)])
    session.execute(update(BlobRow).filter_by(digest=digest).values(data=whole.data, base=None))


def _chain(session: Session, digest: str | None) -> list[tuple[str, bytes]]:
    """The digest and data of a whole column, and of each patch from there to this one."""
    chain = []
    while digest:
        stored = select(BlobRow.data, BlobRow.base).filter_by(digest=digest)
        data, base = session.execute(stored).one()
        chain.append((digest, data))
        digest = base
    return chain[::-1]


def _applied(chain: Sequence[tuple[str, bytes]]) -> bytes:
    content, *patches = (blobs.unpacked(data) for _, data in chain)
    for patch in patches:
        base = content.split(_END)
        content = _END.join(
            base[row + int(cell[1:])] if cell.startswith(_IN_THE_BASE) else cell
            for row, cell in enumerate(patch.split(_END))
        )
    return content
