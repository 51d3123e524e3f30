"""What a door holds: the settings, the database, and the way to the verbs."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from bot.commands.verbs import Request
from bot.files.reader import Reader
from bot.settings import Settings
from bot.store.context import Context
from bot.store.database import Database, RowGone
from bot.store.languages import Languages
from bot.store.receipts import Receipt
from bot.values.people import Asker
from bot.verbs.base.actions import answer


class Service:
    def __init__(self, settings: Settings, reader: Reader | None = None) -> None:
        self.settings = settings
        self.database = Database(
            settings.database_url.get_secret_value(), settings.database_seconds
        )
        self.reader = reader or Reader(settings.max_file_bytes)
        self.languages = Languages(self.database, settings.language)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def context(self, asker: Asker) -> Context:
        return Context(
            self.database, asker, self.settings.now(), self.reader, self.settings.own_url
        )

    def answer(
        self,
        request: Request,
        asker: Asker,
        receipt: Receipt | None = None,
        reply_to: Mapping[str, Any] | None = None,
    ) -> object:
        """Requests with the same `receipt` take effect once between them."""
        context = replace(self.context(asker), receipt=receipt, reply_to=reply_to)
        if receipt and receipt.action:
            context = replace(context, action=receipt.action)
        return _answered(request, context)


def _answered(request: Request, context: Context) -> object:
    if not request.acts or request.is_repeatable:
        with suppress(RowGone):  # A second look finds what is left, or says what is not.
            return answer(request, context)
    return answer(request, context)
