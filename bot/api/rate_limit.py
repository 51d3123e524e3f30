"""A limit on requests a minute, kept by each replica for itself."""

import math
import time

from bot.errors import Refusal

_MOST_REMEMBERED = 10_000


class Flood(Refusal):
    def __init__(self, per_minute: int, seconds: int) -> None:
        super().__init__(f"That is over {per_minute:,} requests a minute. Wait {seconds} s.")
        self.seconds = seconds


class RateLimit:
    """A bucket that holds a minute's requests. It is used from the event loop only."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: dict[int, tuple[float, float]] = {}

    def take(self, caller: str) -> None:
        now, key, rate = time.monotonic(), hash(caller), self._per_minute / 60
        left, at = self._buckets.pop(key, (self._per_minute, now))
        left = min(self._per_minute, left + (now - at) * rate)
        self._buckets[key] = left, now
        if len(self._buckets) > _MOST_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            raise Flood(self._per_minute, math.ceil((1 - left) / rate))
        self._buckets[key] = left - 1, now
