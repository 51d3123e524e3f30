"""Keeping each person's last card for a bare `share`, without making any reply wait for that."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from bot.commands.requests import Record, Share, Show, SubmitUpload
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Unavailable
from bot.service import Service
from bot.slack.origin import Origin
from bot.store.latest import note_card
from bot.values.evaluation import Evaluation, Saving
from bot.verbs.ask.result import Understood


class LastCards:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._in_order = ThreadPoolExecutor(1, "cards")

    def note(self, origin: Origin, request: Request, result: object) -> None:
        if isinstance(result, Understood):
            request, result = result.request, result.result
        is_saved = isinstance(result, Evaluation) and result.saving is Saving.SAVED
        if isinstance(request, Share | SubmitUpload) or origin.on_home:
            return
        if isinstance(request, Record):
            if is_saved:
                return
            request = replace(request, save=False)
        if isinstance(request, Show) and isinstance(result, Evaluation):
            request = Show(result.id, request.slice, measures=request.measures)
        command = write(request) if request.is_shareable else ""
        self._in_order.submit(self._write, origin, command, self._service.settings.now())

    def catch_up(self) -> None:
        self._in_order.submit(lambda: None).result()

    def finish(self) -> None:
        self._in_order.shutdown(cancel_futures=True)

    def _write(self, origin: Origin, command: str, at: dt.datetime) -> None:
        with suppress(Unavailable):
            note_card(self._service.database, origin.user, origin.channel, command, at)
