"""One database serves one Slack workspace."""

from sqlalchemy import select

from bot.errors import Refusal
from bot.store.database import Database
from models import WorkspaceRow
from models.engine import insert_if_new


def served_workspace(database: Database) -> str | None:
    """Also the cheapest proof that the database answers."""
    with database.reading() as session:
        return session.scalar(select(WorkspaceRow.team))


def check_workspace(served: str | None, team: str) -> None:
    if served not in (None, team):
        raise Refusal(
            f"This database serves the workspace {served}, and SLACK_BOT_TOKEN is for {team}. "
            "Give each workspace a database of its own, with EVALBOT_DATABASE_URL."
        )


def claim_workspace(database: Database, team: str) -> None:
    if served_workspace(database) is None:
        with database.writing() as session:
            insert_if_new(session, WorkspaceRow, id=1, team=team)
    check_workspace(served_workspace(database), team)
