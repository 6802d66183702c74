"""Runs on this machine's cores, a process each."""

import multiprocessing
import os
import pickle
import signal
import threading
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from clumpsim.core.errors import InputError
from clumpsim.kernels import warm_up
from clumpsim.measuring import Outcome, measure
from clumpsim.scenario import Scenario
from clumpsim.sweep.plan import Job

PROCESSES_MAX = 61  # the most that Windows can wait for
FRUITLESS_STARTS_MAX = 3

Finished = Generator[tuple[Job, Outcome], None, None]


def pack(scenario: Scenario) -> bytes:
    """All that a worker needs: it reads no file of the user's."""
    return zlib.compress(pickle.dumps(scenario), 1)


def perform(parcel: bytes, job: Job) -> Outcome:
    scenario = pickle.loads(zlib.decompress(parcel))
    return measure(scenario.override(seed=job.seed, rules=job.setting.rules))


def run_locally(
    parcel: bytes, jobs: Sequence[Job], processes: int, log: Callable[[str], None]
) -> Finished:
    warm_up(log)  # here, so that the workers do not each compile the engine
    processes = min(processes, len(jobs), PROCESSES_MAX)
    if processes == 1:
        yield from ((job, perform(parcel, job)) for job in jobs)
        return
    waiting, fruitless = dict.fromkeys(jobs), 0
    while waiting:
        try:
            with _pool(processes) as pool:
                with _ignoring_interrupts():
                    futures = {pool.submit(perform, parcel, job): job for job in waiting}
                for future in as_completed(futures):
                    yield futures[future], future.result()
                    del waiting[futures[future]]
                    fruitless = 0
        except BrokenProcessPool:
            if (fruitless := fruitless + 1) == FRUITLESS_STARTS_MAX:
                raise InputError(
                    "the workers keep dying, perhaps for lack of memory; try fewer --jobs"
                ) from None
            log("note: a worker was lost; its runs are redone")


@contextmanager
def _pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    """Its workers end at once when it is left, and also if this process is killed."""
    context = multiprocessing.get_context("spawn")  # the one way that every system has
    theirs, ours = context.Pipe(duplex=False)
    with ProcessPoolExecutor(processes, context, _start_worker, (theirs,)) as pool, theirs, ours:
        yield pool


def _start_worker(lifeline: Connection) -> None:
    def leave_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_when_cut, daemon=True).start()


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """Workers inherit this, so that Ctrl+C during their start prints no tracebacks."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
