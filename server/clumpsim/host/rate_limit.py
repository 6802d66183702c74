"""Keeps one client from taking more than its share."""

import asyncio
from time import perf_counter

BURST_SECONDS = 1.0  # a client that has been quiet may use up this much at once


class RateLimit:
    """At most `rate` requests a second, whose work takes at most `share` of the time.

    A client over the limit waits instead of being refused, so a fast script loses nothing.
    """

    def __init__(self, rate: float, share: float) -> None:
        self._rate, self._share = rate, share
        self._spent_until = -float("inf")

    def charge(self, started: float, work_seconds: float) -> None:
        cost = max(1 / self._rate, work_seconds / self._share)
        self._spent_until = max(self._spent_until, started - BURST_SECONDS) + cost

    def delay(self, now: float) -> float:
        return max(0.0, self._spent_until - now)

    async def wait(self) -> float:
        """Yields to the event loop even if there is no delay. Returns the time afterwards."""
        await asyncio.sleep(self.delay(perf_counter()))
        return perf_counter()
