"""What one transaction has decoded or scored already, and need not again."""

from typing import Any

from sqlalchemy.orm import Session


def memo(session: Session, of: str) -> dict[Any, Any]:
    """Only a cache: anything may be dropped from it, and no value is handed over this way."""
    kept: dict[Any, Any] = session.info.setdefault(of, {})
    return kept
