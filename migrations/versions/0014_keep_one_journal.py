"""Keep one journal of what each action changed, and the team's edits as a log over a file."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0014"
down_revision = "0013"

_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _make_the_journal()
    edits = op.create_table(
        "edits",
        sa.Column("id", sa.Integer(), primary_key=True),
        _suite_id(),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("document", sa.Text()),
        sa.Column("grade", sa.Double()),
        sa.Column("filed", sa.Double()),
        sa.Column("ends", sa.Integer()),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_edits_suite_id_id", "edits", ["suite_id", "id"])
    op.add_column(
        "judgments", sa.Column("last_edit", sa.Integer(), nullable=False, server_default="0")
    )
    edited = sa.text("SELECT suite_id FROM grades UNION SELECT suite_id FROM query_edits")
    for suite in sorted(op.get_bind().scalars(edited)):
        _Suite(suite, edits).move_its_edits()
    op.drop_table("grades")
    op.drop_table("query_edits")


def _suite_id(nullable: bool = False) -> sa.Column[int]:
    suite = sa.ForeignKey("suites.id", ondelete="CASCADE")
    return sa.Column("suite_id", sa.Integer(), suite, nullable=nullable)


def _make_the_journal() -> None:
    op.create_table(
        "journal",
        sa.Column("id", sa.Integer(), primary_key=True),
        _suite_id(nullable=True),
        sa.Column("action", sa.Text()),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("what", sa.Text()),
        sa.Column("template", sa.JSON()),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("changes", sa.JSON()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_journal_suite_id_id", "journal", ["suite_id", "id"])
    op.create_index("ix_journal_author_at", "journal", ["author", "at"])
    listed = sa.text("listed")
    op.create_index(
        "ix_journal_listed",
        "journal",
        ["suite_id", "id"],
        sqlite_where=listed,
        postgresql_where=listed,
    )
    op.execute(
        "INSERT INTO journal (suite_id, at, author, place, what, template, listed) "
        "SELECT suite_id, at, author, '', what, template, TRUE FROM changes ORDER BY id"
    )
    op.drop_table("changes")
    op.drop_table("last_changes")


class _Suite:
    """Each old version is a whole copy, and stays one. The newest becomes a file and a log."""

    def __init__(self, suite: int, edits: sa.Table) -> None:
        self.suite, self.edits, self.connection = suite, edits, op.get_bind()
        self.last = 0
        self.grades = self.rows("grades", at=_MOMENT)
        self.queries = [each for each in self.rows("query_edits", filed=sa.JSON) if not each.ended]
        versions = [each for each in self.rows("judgments", at=_MOMENT) if each.version]
        self.versions = sorted(versions, key=lambda each: each.version)

    def rows(self, table: str, **types: Any) -> Sequence[Any]:
        every = sa.text(f"SELECT * FROM {table} WHERE suite_id = :suite ORDER BY id")
        return self.connection.execute(every.columns(**types), {"suite": self.suite}).all()

    def move_its_edits(self) -> None:
        given = [each for each in self.grades if each.grade is not None]
        for version in self.versions:
            for each in given:
                if each.version == version.version:  # Only so that its author is still named.
                    self.log("end", each, ends=self.log_grade(each))
            self.close(version)
        if self.versions:
            self.take_edits_out_of(self.versions[-1], given)
        else:
            self.log_queries(self.grades[-1])
        for each in self.grades:
            if each.grade is None:
                self.log("skip", each, document=each.document)
            elif each.version is None and not each.ended:
                self.log_grade(each)

    def take_edits_out_of(self, version: Any, given: Sequence[Any]) -> None:
        packed = sa.text("SELECT data FROM blobs WHERE digest = :digest")
        data = self.connection.scalar(packed, {"digest": version.blob})
        file = json.loads(zstandard.ZstdDecompressor().decompressobj().decompress(data))
        joined = [each for each in given if each.version is not None and not each.ended]
        newest = {(each.query, each.document): each for each in joined}
        in_force = {
            (query, document): each
            for (query, document), each in newest.items()
            if query not in file or file[query].get(document) == each.grade
        }
        for (query, document), each in in_force.items():
            grades = file.get(query, {})
            grades.pop(document, None)
            if each.filed is not None:
                grades[document] = each.filed
        # A query that judge's waiting grades add was in no version yet.
        waiting = [each for each in self.queries if not each.retires and each.query not in file]
        waiting = [each for each in waiting if not self.is_retired(each.query)]
        for edit in self.queries:
            if not edit.retires and not file.get(edit.query):
                file.pop(edit.query, None)
            elif edit.retires and edit.filed is not None:
                file.setdefault(edit.query, edit.filed)
        self.queries = [each for each in self.queries if each not in waiting]
        self.log_queries(version)
        for each in joined:
            if (each.query, each.document) in in_force:
                self.log_grade(each)
        self.close(version, blob=self.stored(file))
        self.queries = waiting
        self.log_queries(version)

    def is_retired(self, query: str) -> bool:
        return any(each.retires and each.query == query for each in self.queries)

    def log_queries(self, by: Any) -> None:
        for edit in self.queries:
            self.log("retire" if edit.retires else "add", by, query=edit.query)

    def log_grade(self, old: Any) -> int:
        return self.log("grade", old, document=old.document, grade=old.grade, filed=old.filed)

    def log(self, kind: str, by: Any, **values: Any) -> int:
        row = {"query": getattr(by, "query", None), "at": by.at, "author": by.author, **values}
        adding = self.edits.insert().values(suite_id=self.suite, kind=kind, note=by.note, **row)
        self.last = int(self.connection.execute(adding.returning(self.edits.c.id)).scalar_one())
        return self.last

    def close(self, version: Any, blob: str | None = None) -> None:
        self.connection.execute(
            sa.text("UPDATE judgments SET last_edit = :last, blob = :blob WHERE id = :id"),
            {"last": self.last, "blob": blob or version.blob, "id": version.id},
        )

    def stored(self, file: Any) -> str:
        content = json.dumps(file, separators=(",", ":"), sort_keys=True).encode()
        blob = {"digest": hashlib.sha256(content).hexdigest(), "data": zstandard.compress(content)}
        adding = "INSERT INTO blobs VALUES (:digest, :data) ON CONFLICT DO NOTHING"
        self.connection.execute(sa.text(adding), blob)
        return str(blob["digest"])


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    op.drop_table("journal")
    op.drop_table("edits")
    op.drop_column("judgments", "last_edit")
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        _suite_id(),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("template", sa.JSON()),
    )
    op.create_table(
        "last_changes",
        sa.Column("author", sa.Text(), primary_key=True),
        sa.Column("place", sa.Text(), primary_key=True),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("verb", sa.Text(), nullable=False),
        sa.Column("undo", sa.Text()),
    )
    op.create_table(
        "grades",
        sa.Column("id", sa.Integer(), primary_key=True),
        _suite_id(),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("grade", sa.Double()),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer()),
        sa.Column("filed", sa.Double()),
        sa.Column("note", sa.Text()),
        sa.Column("ended", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "query_edits",
        sa.Column("id", sa.Integer(), primary_key=True),
        _suite_id(),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("retires", sa.Boolean(), nullable=False),
        sa.Column("filed", sa.JSON()),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
    for table in ("changes", "grades", "query_edits"):
        op.create_index(f"ix_{table}_suite_id_id", table, ["suite_id", "id"])
