"""The way in to the use cases."""

from typing import Self

from bot.actions import (  # noqa: F401 - each registers its use cases
    baseline,
    compare,
    delete,
    export,
    gate,
    history,
    judge,
    judgments,
    overview,
    publish,
    queries,
    record,
    rename,
    share,
    show,
    tokens,
    trend,
    upload,
    watch,
    why,
)
from bot.commands.verbs import Request
from bot.files.reader import Reader
from bot.results.asker import Asker
from bot.settings import Settings
from bot.store.context import Context, answer
from bot.store.database import Database


class Service:
    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        self.settings = settings
        self.database = Database(settings.database_url.get_secret_value())
        self.reader = reader or Reader(settings.max_file_bytes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def context(
        self, asker: Asker, receipt: str | None = None, fingerprint: str | None = None
    ) -> Context:
        now = self.settings.now()
        return Context(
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
        return answer(request, self.context(asker, receipt, fingerprint))
