"""What one transaction has decoded or scored already, and need not again."""

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy.orm import Session

T = TypeVar("T")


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
