"""Answering a request in another process, so that heavy scoring can't slow typed commands."""

import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from bot.actions.service import Service
from bot.commands.verbs import Request
from bot.errors import EvalbotError, Unavailable, handle_error
from bot.logs import log_to_stderr
from bot.results.asker import Asker
from bot.settings import Settings


def answer_in_child(
    settings: Settings,
    request: Request,
    asker: Asker,
    receipt: str | None,
    fingerprint: str | None = None,
) -> object:
    """Like `Service.answer`. The process ends with its work, and gives its memory back."""
    context = multiprocessing.get_context("spawn")
    receiving, sending = context.Pipe(duplex=False)
    child = context.Process(
        target=_answer, args=(sending, settings, request, asker, receipt, fingerprint)
    )
    with receiving:
        with sending:
            child.start()
        try:
            result: object = receiving.recv()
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
    request: Request,
    asker: Asker,
    receipt: str | None,
    fingerprint: str | None,
) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # A stopping server waits for the work in hand.
    if hasattr(os, "nice"):
        os.nice(10)
    log_to_stderr(settings.log_level, structured=True)
    try:
        with Service(settings) as service:
            result = service.answer(request, asker, receipt, fingerprint)
    except Exception as error:
        result = handle_error(error)
    with suppress(BrokenPipeError):
        sending.send(result)
