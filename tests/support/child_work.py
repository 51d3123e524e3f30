"""Work for a server's child. It is apart from the tests so that a child imports little for it."""

import gc
import os
import signal
import time

from bot import translation
from bot.scratch import scratch_folder
from bot.values.people import TERMINAL

_held = []


def process_id(service):
    return os.getpid()


def niceness(service):
    return os.nice(0)


def now(service):
    return service.context(TERMINAL).now


def language(service):
    return translation.spoken_language()


def start_speaking(language, service):
    _held.append(speaking := translation.speaking(language))
    speaking.__enter__()


def crash(service):
    raise ZeroDivisionError


def grow(size, service):
    _held.append(b"x" * size)
    return os.getpid()


def grow_until_stopped(size, service):
    grow(size, service)
    time.sleep(60)


def be_killed_holding_a_folder(note, service):
    with scratch_folder() as folder:
        note.write_text(str(folder))
        os.kill(os.getpid(), signal.SIGKILL)


def wait_at(pipe, service):
    """Opening a named pipe waits for its writer, and reading it waits until that one closes it."""
    pipe.read_text()
    return os.getpid()


def code_of_a_category(name, service):
    """Leaves the column in a cycle, as an error's traceback would."""
    import polars as pl

    gc.disable()
    cycle = [pl.Series([name], dtype=pl.Categorical)]
    cycle.append(cycle)
    return cycle[0].to_physical().item()
