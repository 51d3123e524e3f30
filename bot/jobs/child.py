"""Work of a size that a user chooses, done in another process under a cap on its memory."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from bot.actions.service import Service
from bot.commands.verbs import Request
from bot.errors import EvalbotError, StoppedShort, handle_error
from bot.logs import log_to_stderr
from bot.memory import hold_to_cap
from bot.results.asker import Asker
from bot.scratch import sweep
from bot.settings import Settings
from bot.store.receipts import Receipt

R = TypeVar("R")
_PRELOADED = [
    "bot.jobs.child",
    "bot.api.commands",
    "bot.slack.deliveries",
    "scipy.special",
    "sqlalchemy.dialects.sqlite",
    "sqlalchemy.dialects.postgresql.psycopg",
    "psycopg",
]
"""Loaded once, by the process that each child is a copy of. polars would not survive a copy."""


def in_child(settings: Settings, work: Callable[[Service], R]) -> R:
    """`work` must be picklable. The process ends with it, and gives its memory back."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = (
        multiprocessing.get_context("forkserver")
        if can_fork
        else multiprocessing.get_context("spawn")
    )
    context.set_forkserver_preload(_PRELOADED)
    receiving, sending = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(sending, settings, work))
    with receiving:
        with sending:
            child.start()
        try:
            hold_to_cap(child.pid or 0, settings.max_memory_bytes, receiving.poll)
            result: R | EvalbotError = receiving.recv()
        except EOFError:
            raise StoppedShort from None
        finally:
            child.join()
            if child.exitcode:
                sweep()
    if isinstance(result, EvalbotError):
        raise result
    return result


def answer_in_child(
    settings: Settings,
    request: Request[R],
    asker: Asker,
    receipt: Receipt | None,
    reply_to: Mapping[str, Any] | None = None,
) -> R:
    """Like `Service.answer`."""
    return in_child(
        settings,
        partial(Service.answer, request=request, asker=asker, receipt=receipt, reply_to=reply_to),
    )


def _work(sending: Connection, settings: Settings, work: Callable[[Service], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # A stopping server waits for the work in hand.
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    log_to_stderr(settings.log_level, structured=True)
    try:
        with Service(settings) as service:
            result = work(service)
    except Exception as error:
        result = handle_error(error)
    with suppress(BrokenPipeError):
        sending.send(result)


def _end_with_the_server() -> None:
    """Nothing would hold this to its cap any more."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
