"""What one transaction has decoded or scored already, and need not again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy.orm import Session

T = TypeVar("T")
Sized = tuple[T, int]


@dataclass(frozen=True)
class Room:
    size: int
    fewest: int
    """So many are kept however large they are, since a comparison goes to and fro among them."""


def memo(session: Session, of: str) -> dict[Any, Any]:
    """Only a cache: anything may be dropped from it, and no value is handed over this way."""
    kept: dict[Any, Any] = session.info.setdefault(of, {})
    return kept


def once(session: Session, of: str, key: object, work: Callable[[], T]) -> T:
    """The caller must not change what it gets."""
    kept: dict[object, T] = memo(session, of)
    if key not in kept:
        kept[key] = work()
    return kept[key]


def lately(session: Session, of: str, key: object, work: Callable[[], Sized[T]], room: Room) -> T:
    """As `once`, for what is large. When the sizes pass `room`, the longest unused makes way."""
    kept: dict[object, Sized[T]] = memo(session, of)
    value, size = kept.pop(key) if key in kept else work()
    while len(kept) >= room.fewest and sum(each for _, each in kept.values()) > room.size:
        del kept[next(iter(kept))]
    kept[key] = value, size
    return value
