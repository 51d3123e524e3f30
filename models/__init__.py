"""The tables and the engine."""

from models.base import Base
from models.delivery import (
    AlertRow,
    DraftRow,
    JobRow,
    PatternRow,
    ReceiptRow,
    WatchRow,
    WorkspaceRow,
)
from models.evaluations import BlobRow, CaseColumnRow, EvaluationRow, ScoreRow, SeriesRow
from models.journal import JournalRow
from models.suites import (
    WORKSPACE,
    DocumentTextRow,
    EditRow,
    JudgmentsRow,
    LanguageRow,
    QueryTextRow,
    SuiteRow,
    TokenRow,
)

__all__ = [
    "WORKSPACE",
    "AlertRow",
    "Base",
    "BlobRow",
    "CaseColumnRow",
    "DocumentTextRow",
    "DraftRow",
    "EditRow",
    "EvaluationRow",
    "JobRow",
    "JournalRow",
    "JudgmentsRow",
    "LanguageRow",
    "PatternRow",
    "QueryTextRow",
    "ReceiptRow",
    "ScoreRow",
    "SeriesRow",
    "SuiteRow",
    "TokenRow",
    "WatchRow",
    "WorkspaceRow",
]
