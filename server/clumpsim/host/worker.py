"""A thread that the event loop hands work to."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, thread_time
from typing import Self, TypeVar, TypeVarTuple

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Worker:
    """Runs one job at a time, in the order given."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)
        self._busy_since: float | None = None
        self._abandoned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(wait=not self._abandoned, cancel_futures=True)

    @property
    def busy_seconds(self) -> float:
        """How long the current job has run."""
        since = self._busy_since
        return 0.0 if since is None else perf_counter() - since

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        def watched() -> Result:
            self._busy_since = perf_counter()
            try:
                return job(*arguments)
            finally:
                self._busy_since = None

        return await asyncio.get_running_loop().run_in_executor(self._executor, watched)

    async def finish(self, seconds: float) -> bool:
        """Whether the jobs given so far end in this time. If not, nothing waits for them later."""
        try:
            await asyncio.wait_for(self.run(lambda: None), seconds)
        except TimeoutError:
            self._abandoned = True
        return not self._abandoned

    async def timed(
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> tuple[Result, float]:
        """The result, and the seconds of processor time that it took."""

        def measured() -> tuple[Result, float]:
            started = thread_time()
            return job(*arguments), thread_time() - started

        return await self.run(measured)
