"""The way in to the use cases."""

from typing import Self

from bot.commands.requests import Request
from bot.history import browse, changes, export, record, share, trend  # noqa: F401 - they register
from bot.history.call import Call, answer
from bot.history.database import Database
from bot.results.asker import Asker
from bot.scoring.material import Reader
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
        return Call(self.database, asker, now, self.reader, receipt, fingerprint)

    def answer(
        self,
        request: Request,
        asker: Asker,
        receipt: str | None = None,
        fingerprint: str | None = None,
    ) -> object:
        """Requests with the same `receipt` take effect once between them."""
        return answer(request, self.call(asker, receipt, fingerprint))
