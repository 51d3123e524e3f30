"""Which workspace the bot is installed in. Slack may be down at start, so it is found out later."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress

from slack_sdk import WebClient

from bot.errors import EvalbotError, Refusal, handle_error
from bot.slack.client import Workspace, identify, seconds_asked
from bot.store.database import Database
from bot.store.workspace import claim_workspace

log = logging.getLogger(__name__)

_START_SECONDS, _LONGEST_PAUSE = 3, 30


class Installation:
    def __init__(self, client: WebClient, database: Database) -> None:
        self._client, self._database = client, database
        self.known: Workspace | None = None

    def workspace(self) -> Workspace:
        """Raises unless Slack takes the token, and the database is this workspace's."""
        if self.known is None:
            found = identify(self._client)
            claim_workspace(self._database, found.team)
            self.known = found
        return self.known


@contextmanager
def connecting(connect: Callable[[], object]) -> Iterator[None]:
    """Tries until it works. Only a wrong setting, found at once, stops the server."""
    first: Future[EvalbotError | None] = Future()
    stopping = threading.Event()

    def keep_trying() -> None:
        pause = 0.25
        while not stopping.is_set():
            problem = None
            try:
                connect()
            except Exception as error:
                problem = handle_error(error)
                log.warning("Slack is not connected. %s", problem)
            if not first.done():
                first.set_result(problem)
            if problem is None:
                return
            pause = min(2 * pause, _LONGEST_PAUSE)
            stopping.wait(max(pause, seconds_asked(problem)))

    threading.Thread(target=keep_trying, name="connecting", daemon=True).start()
    try:
        with suppress(TimeoutError):
            if isinstance(problem := first.result(_START_SECONDS), Refusal):
                raise problem
        yield
    finally:
        stopping.set()
