"""The way in to the use cases."""

from typing import Self

from bot.commands.verbs import Request
from bot.files.reader import Reader
from bot.history import (  # noqa: F401 - each registers its use cases
    browse,
    changes,
    compare,
    export,
    gate,
    judge,
    judgments,
    record,
    references,
    share,
    tokens,
    trend,
    uploads,
    watches,
    why,
)
from bot.history.call import Call, answer
from bot.history.database import Database
from bot.results.asker import Asker
from bot.settings import Settings


class Store:
    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        self.settings = settings
        self.database = Database(settings.database_url.get_secret_value())
        self.reader = reader or Reader(settings.max_file_bytes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def call(
        self, asker: Asker, receipt: str | None = None, fingerprint: str | None = None
    ) -> Call:
        now = self.settings.now()
        return Call(
            self.database, asker, now, self.reader, self.settings.own_url, receipt, fingerprint
        )

    def answer(
        self,
        request: Request,
        asker: Asker,
        receipt: str | None = None,
        fingerprint: str | None = None,
    ) -> object:
        """Requests with the same `receipt` take effect once between them."""
        return answer(request, self.call(asker, receipt, fingerprint))
