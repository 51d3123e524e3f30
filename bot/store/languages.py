"""The language that each person in Slack chose."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.store.database import Database
from models import LanguageRow


def save_language(session: Session, person: str, language: str) -> None:
    session.merge(LanguageRow(person=person, language=language)).language = language


class Languages:
    """Held in memory, since help and a mistake are answered without the database."""

    def __init__(self, database: Database, default: str) -> None:
        self._database = database
        self._default = default
        self._chosen: dict[str, str] = {}

    def of(self, person: str, written_in: str | None = None) -> str:
        return self._chosen.get(person) or written_in or self._default

    def refresh(self) -> None:
        """Another replica may have been told."""
        with self._database.reading() as session:
            self._chosen = {
                row.person: row.language for row in session.scalars(select(LanguageRow))
            }
