"""Answering a request in another process, so that heavy scoring can't slow typed commands."""

import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from bot.actions.service import Service
from bot.commands.verbs import Request
from bot.errors import EvalbotError, Unavailable, handle_error
from bot.logs import log_to_stderr
from bot.results.asker import Asker
from bot.settings import Settings
from bot.store.receipts import Receipt

R = TypeVar("R")


def answer_in_child(
    settings: Settings,
    request: Request[R],
    asker: Asker,
    receipt: Receipt | None,
) -> R:
    """Like `Service.answer`. The process ends with its work, and gives its memory back."""
    context = multiprocessing.get_context("spawn")
    receiving, sending = context.Pipe(duplex=False)
    child = context.Process(target=_answer, args=(sending, settings, request, asker, receipt))
    with receiving:
        with sending:
            child.start()
        try:
            result: R | EvalbotError = receiving.recv()
        except EOFError:
            raise Unavailable("Scoring stopped short, perhaps for lack of memory.") from None
        finally:
            child.join()
    if isinstance(result, EvalbotError):
        raise result
    return result


def _answer(
    sending: Connection,
    settings: Settings,
    request: Request[object],
    asker: Asker,
    receipt: Receipt | None,
) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # A stopping server waits for the work in hand.
    if hasattr(os, "nice"):
        os.nice(10)
    log_to_stderr(settings.log_level, structured=True)
    try:
        with Service(settings) as service:
            result = service.answer(request, asker, receipt)
    except Exception as error:
        result = handle_error(error)
    with suppress(BrokenPipeError):
        sending.send(result)
