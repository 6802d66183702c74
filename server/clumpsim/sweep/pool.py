"""Worker processes. This module is quick to import, so that they can start before the engine."""

import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from clumpsim.core.garbage import collect_rarely

WORKERS_MAX = 61  # the most that Windows can wait for


class Pool:
    """Its workers end at once when it is closed, and also if this process is killed.

    It can be started again after that.
    """

    def __init__(self, size: int) -> None:
        self.size = min(size, WORKERS_MAX)
        self._executor: ProcessPoolExecutor | None = None
        self._open = ExitStack()

    def import_ahead(self, module: str, workers: int) -> None:
        """Starts so many workers at most, which import a module while this process does."""
        if (workers := min(workers, self.size)) > 0:
            self.start(workers, _import, module)

    def start(self, workers: int, task: Callable[..., None], *arguments: Any) -> list[Future[None]]:
        """Submits a task so many times, and starts a worker for each that finds none idle."""
        if self._executor is None:
            context = multiprocessing.get_context("spawn")  # the one way that every system has
            theirs, ours = context.Pipe(duplex=False)
            self._executor = ProcessPoolExecutor(self.size, context, _start_worker, (theirs,))
            for part in (self._executor, theirs, ours):
                self._open.enter_context(part)
        with _ignoring_interrupts():
            return [self._executor.submit(task, *arguments) for _ in range(workers)]

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        """What the task returns in a worker. Any thread may call this."""
        if (executor := self._executor) is None:
            raise RuntimeError("the pool is closed")
        return executor.submit(task, *arguments).result()

    def close(self) -> None:
        self._executor = None
        self._open.close()


def _import(module: str) -> None:
    importlib.import_module(module)


def _start_worker(lifeline: Connection) -> None:
    def leave_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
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
