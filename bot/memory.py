"""Doing work in a child process, under a cap on its memory.

The parent watches the child's resident memory. A limit on address space would stop polars, which
reserves far more than it uses.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Literal, TypeVar

import psutil

from bot.errors import EvalbotError, StoppedShort, TooLarge, handle_error
from bot.scratch import sweep
from bot.translation import say

R = TypeVar("R")
StartMethod = Literal["fork", "forkserver", "spawn"]

_EVERY_SECONDS = 0.02


def under_cap(work: Callable[[], R], most_bytes: int) -> R:
    """Returns or raises what `work` does, in a copy of this process that ends with it."""
    with closing(Child(partial(send_outcome, work=work), most_bytes, "fork")) as child:
        result: R = child.outcome()
    return result


class Child:
    """A process that runs `main`, which answers through its connection with `send_outcome`."""

    def __init__(
        self, main: Callable[[Connection], None], most_bytes: int, start: StartMethod
    ) -> None:
        context: Any = multiprocessing.get_context(start)
        self._most_bytes = most_bytes
        self._owes_an_answer = False
        self._connection, its_end = context.Pipe()
        self._process = context.Process(target=_in_the_child, args=(main, its_end))
        with its_end:
            self._process.start()

    def ask(self, request: object) -> Any:
        self._owes_an_answer = True
        with suppress(ConnectionError):  # It has ended, which `outcome` will say.
            self._connection.send(request)
        return self.outcome()

    def outcome(self) -> Any:
        """Waits for the result, or raises the error. Past the cap, it kills the child."""
        try:
            self._watch()
            outcome = self._connection.recv()
        except (EOFError, OSError):
            raise StoppedShort from None
        self._owes_an_answer = False
        if isinstance(outcome, EvalbotError):
            raise outcome
        return outcome

    def can_be_asked(self) -> bool:
        """Between answers, all that there can be to read is that the child has ended."""
        return not self._owes_an_answer and not self._connection.poll()

    def resident_bytes(self) -> int:
        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def close(self) -> None:
        """Hangs up, and waits for the child to end and give its memory back."""
        self._connection.close()
        self._process.join()
        if self._process.exitcode:
            sweep()

    def _watch(self) -> None:
        """Returns when the child answers or ends."""
        while not self._connection.poll(_EVERY_SECONDS):
            if self.resident_bytes() > self._most_bytes:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(self._process.pid).kill()
                raise TooLarge(
                    say(
                        "That needs more memory than the limit of {most_bytes:,.0f} MiB, so it "
                        "was stopped. Send less at once, or raise EVALBOT_MAX_MEMORY_BYTES. If "
                        "it was a recording, history shows whether it had been saved by then.",
                        most_bytes=self._most_bytes / 2**20,
                    )
                )


def send_outcome(connection: Connection, work: Callable[[], object]) -> None:
    try:
        outcome = work()
    except Exception as error:
        outcome = handle_error(error)
    with suppress(ConnectionError):
        connection.send(outcome)


def _in_the_child(main: Callable[[Connection], None], connection: Connection) -> None:
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    main(connection)


def _end_with_the_parent() -> None:
    """Nothing would hold this to its cap any more."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
