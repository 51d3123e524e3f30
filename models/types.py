"""Column types that behave the same on SQLite and Postgres."""

import datetime as dt

from sqlalchemy import DateTime, Dialect, TypeDecorator


class Moment(TypeDecorator[dt.datetime]):
    """An aware time. SQLite drops offsets, so it is always written and read as UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC)

    def process_result_value(
        self, value: dt.datetime | None, dialect: Dialect
    ) -> dt.datetime | None:
        if value is None:
            return None
        return value.astimezone(dt.UTC) if value.tzinfo else value.replace(tzinfo=dt.UTC)
