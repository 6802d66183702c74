"""Sharing a pass over many items among threads.

They never work on what could affect each other, so their number cannot change a result.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from clumpsim.jit import Shared

SHARED_ROWS_MIN = 4096  # for fewer, handing over costs more than it saves
BATCHES_PER_THREAD = 6


class Threads(Shared):
    rows_min: int  # from this many rows on, a pass goes through Python

    def __init__(self, count: int) -> None:
        self.count, self.rows_min = count, SHARED_ROWS_MIN
        self.pool = ThreadPoolExecutor(max(count - 1, 1), "clumpsim-pass")

    def share(self, work: Callable[[int, int], int], start: int, end: int) -> int:
        """Run `work(start, end)` in batches of rows. Returns the union of the marks that it gives.

        Whoever is free takes the next batch, so that hard terrain or a busy core holds no one up.
        """
        if self.count == 1:
            return work(start, end)
        size = max(self.rows_min // 2, (end - start) // (self.count * BATCHES_PER_THREAD) + 1)
        batches = SimpleQueue[int]()
        for first in (*range(start, end, size), *[end] * self.count):
            batches.put(first)

        def work_on() -> int:
            marks = 0
            for first in iter(batches.get, end):
                marks |= work(first, min(first + size, end))
            return marks

        others = [self.pool.submit(work_on) for _ in range(1, self.count)]
        marks = work_on()
        for other in others:
            marks |= other.result()
        return marks
