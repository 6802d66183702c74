"""Runs on this machine's cores, a process each.

This process makes runs too, and a worker takes its first only when it has loaded the engine. So a
small sweep never waits for a worker to start.
"""

import pickle
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import lru_cache
from typing import Protocol

from clumpsim.core.errors import InputError
from clumpsim.kernels import load_basics, start_compiler
from clumpsim.measuring import Outcome
from clumpsim.scenario import Scenario
from clumpsim.sweep.pool import Pool

FRUITLESS_STARTS_MAX = 3


class Task(Protocol):
    """One run of a sweep. It is hashable, and can be pickled."""

    @property
    def identity(self) -> object:
        """All that it changes in the scenario."""

    def perform(self, scenario: Scenario) -> Outcome: ...


Keep = Callable[[Task, Outcome], None]


def pack(scenario: Scenario) -> bytes:
    """All that a worker needs: it reads no file of the user's."""
    return zlib.compress(pickle.dumps(scenario), 1)


def perform(parcel: bytes, job: Task) -> Outcome:
    return job.perform(_unpack(parcel))


@lru_cache(maxsize=1)
def _unpack(parcel: bytes) -> Scenario:
    """Consecutive jobs share it, since no run changes a scenario."""
    scenario: Scenario = pickle.loads(zlib.decompress(parcel))
    return scenario


def run_locally(
    parcels: Mapping[Task, bytes],
    pool: Pool,
    keep: Keep,
    log: Callable[[str], None],
    *,
    keep_workers: bool = False,
) -> None:
    """Each job has the parcel of its scenario. `keep` hears of it when it ends, on any thread.

    With `keep_workers`, the pool stays open for more jobs, unless one has failed.
    """
    start_compiler(log)  # here, so that the workers do not each compile what every world needs
    unfinished, fruitless = dict.fromkeys(parcels), 0

    def work_here(job: Task) -> None:
        keep(job, perform(parcels[job], job))
        del unfinished[job]

    def work_there(job: Task) -> None:
        nonlocal fruitless
        keep(job, pool.call(perform, parcels[job], job))
        del unfinished[job]
        fruitless = 0

    while (workers := min(pool.size, len(unfinished) - 1)) > 0:
        try:
            _share(deque(unfinished), pool, workers, work_here, work_there)
        except BrokenProcessPool:
            if (fruitless := fruitless + 1) == FRUITLESS_STARTS_MAX:
                raise InputError(
                    "the workers keep dying, perhaps for lack of memory; try fewer --jobs"
                ) from None
            log("note: a worker was lost; its runs are redone")
    if not keep_workers:
        pool.close()
    for job in list(unfinished):
        work_here(job)


def _share(
    waiting: deque[Task],
    pool: Pool,
    workers: int,
    work_here: Callable[[Task], None],
    work_there: Callable[[Task], None],
) -> None:
    """Whoever is free takes the next job. Each worker has a thread here that feeds it."""

    def feed(start: Future[None]) -> None:
        start.result()
        for job in _take_each(waiting):
            work_there(job)

    threads = ThreadPoolExecutor(workers)
    try:
        starts = pool.start(workers, load_basics)
        feeders = [threads.submit(feed, start) for start in starts]
        for job in _take_each(waiting):
            work_here(job)
            for feeder in filter(Future.done, feeders):
                feeder.result()  # raises what stopped it
        for start, feeder in zip(starts, feeders, strict=True):
            if start.done():  # the others have taken no job
                feeder.result()
    except BaseException:
        pool.close()
        threads.shutdown()
        raise
    threads.shutdown(wait=False)  # one whose worker is still starting will find no job left


def _take_each(waiting: deque[Task]) -> Iterator[Task]:
    with suppress(IndexError):  # another thread may take the last one at any time
        while True:
            yield waiting.popleft()
