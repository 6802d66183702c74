"""A thread that the event loop hands work to."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import thread_time
from typing import Self, TypeVar, TypeVarTuple

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Worker:
    """Runs one job at a time, in the order given."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(cancel_futures=True)

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._executor, job, *arguments)

    async def timed(
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> tuple[Result, float]:
        """The result, and the seconds of processor time that it took."""

        def measured() -> tuple[Result, float]:
            started = thread_time()
            return job(*arguments), thread_time() - started

        return await self.run(measured)
