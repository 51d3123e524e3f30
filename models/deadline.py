"""A connection to Postgres that gives up on silence.

A frozen server keeps none of its own timeouts, and its kernel still answers keepalives.
"""

import time
from typing import Any

import psycopg
from psycopg.abc import PQGen


class ImpatientConnection(psycopg.Connection[Any]):
    silence = 3_600.0

    def wait(self, gen: PQGen[Any], *arguments: Any, **options: Any) -> Any:
        return super().wait(self._with_a_deadline(gen), *arguments, **options)

    def _with_a_deadline(self, steps: PQGen[Any]) -> PQGen[Any]:
        """psycopg resumes this with nothing ready each time that its wait runs out."""
        try:
            wanted, heard = next(steps), time.monotonic()
            while True:
                if ready := (yield wanted):
                    heard = time.monotonic()
                elif time.monotonic() - heard > self.silence:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"no answer in {self.silence:g} s")
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value
