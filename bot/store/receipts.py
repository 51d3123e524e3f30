"""Receipts, by which a command that is delivered twice takes effect once."""

from sqlalchemy import delete

from bot.store.database import Database
from models import ReceiptRow


def give_back(database: Database, receipt: str) -> None:
    """Lets a command be tried again, after what it was cleared to do has failed."""
    with database.writing() as session:
        session.execute(delete(ReceiptRow).filter_by(key=receipt))
