"""A series' evaluations scored again, like for like: under one version of the judgments, and on
the queries that all of them were asked."""

import datetime as dt
from collections.abc import Sequence
from statistics import fmean

from sqlalchemy import func
from sqlalchemy.orm import Session

from bot.store.asked import asked_of
from bot.store.context import Context
from bot.store.measuring import scores_under
from bot.store.points import MOST_SINGLE_POINTS, SeriesReader, StoredReader, Stretch
from bot.store.rescoring import query_scores_under
from bot.store.series import measured_between, newest_first
from bot.store.versions import basis_of, judgments_in
from bot.values.points import Point, Summary
from bot.values.slices import Slice
from models import EvaluationRow

MOST_RESCORED = 400


def reader_of(
    session: Session,
    context: Context,
    stretch: Stretch,
    version_id: int | None,
    within: Slice | None,
    rescore: bool = False,
) -> SeriesReader:
    """A slice has no stored scores. With no `version_id`, each keeps its own judgments."""
    if rescore or within:
        return RescoredReader(session, context, stretch, version_id, within)
    return StoredReader(session, context, stretch)


class RescoredReader(SeriesReader):
    """Of the newest evaluations in the stretch."""

    def __init__(
        self,
        session: Session,
        context: Context,
        stretch: Stretch,
        version_id: int | None,
        within: Slice | None,
    ) -> None:
        super().__init__(session, context, stretch)
        every = newest_first(self.series_id).where(measured_between(self.start, self.end))
        rows = list(session.scalars(every.limit(MOST_RESCORED)))
        if version_id and rows and rows[0].query_scores:
            rows, shared = _with_shared_queries(session, rows, version_id, self.names, within)
            self.queries = len(shared)
            if within or len(shared) < len(judgments_in(session, version_id)):
                within = Slice(within.name if within else "", shared)
        self._points = [
            self._point(
                row, scores_under(session, row, version_id or row.judgments_id, self.names, within)
            )
            for row in reversed(rows)
        ]
        total = session.scalars(every.with_only_columns(func.count()).order_by(None)).one()
        self.left_out = total - len(rows)
        self.start = min((row.at for row in rows), default=self.end)

    def singles(self) -> list[Point] | None:
        return self._points if len(self._points) <= MOST_SINGLE_POINTS else None

    def _means(self, start: dt.datetime, end: dt.datetime) -> Point:
        points = [point for point in self._points if start <= point.start < end]
        if len(points) == 1:
            return points[0]
        measures = {}
        for name in self.names:
            known = [point.measures[name].mean for point in points if name in point.measures]
            if known:
                measures[name] = Summary(fmean(known), len(known), min(known), max(known))
        return Point(start, len(points), measures)


def _with_shared_queries(
    session: Session,
    rows: Sequence[EvaluationRow],
    version_id: int,
    names: Sequence[str],
    within: Slice | None,
) -> tuple[list[EvaluationRow], frozenset[str]]:
    """As far back as the runs have any query in common."""
    shared = frozenset(judgments_in(session, version_id))
    if within:
        shared &= within.ids
    kept: list[EvaluationRow] = []
    for row in rows:
        asked = asked_of(session, row)
        if not shared <= asked:
            asked = asked_of(
                session, row, query_scores_under(session, row, basis_of(session, version_id), names)
            )
        if shared.isdisjoint(asked):
            break
        shared &= asked
        kept.append(row)
    return kept, shared
