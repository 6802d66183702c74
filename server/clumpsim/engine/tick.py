"""The tick loop. It is compiled, and runs many ticks before it returns to Python."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Annotated

import numpy as np

from clumpsim.engine.clock import NEVER, Clock
from clumpsim.engine.profile import Stopwatch
from clumpsim.engine.system import System
from clumpsim.jit import Array, Shared, call_kernel_at, callback, kernel, record

STEP = record(slot="i8", system="i8")
WORK_PER_TICK = 8  # with nothing to do
WORK_PER_CALL = 20_000  # a few milliseconds, so that Python sees signals and deadlines in time
TIMING_SECONDS = 0.005  # between two ticks that are timed for the profile


class TickLoop(Shared):
    clock: Clock
    steps: Annotated[Array, STEP]
    timing: bool  # whether the next tick is timed
    checking: bool

    def __init__(self, clock: Clock, check: Callable[[], None] | None) -> None:
        self.clock, self._check, self.checking = clock, check, check is not None
        self.stopwatch = Stopwatch()
        self._systems: list[System] = []
        self._timed_at = -TIMING_SECONDS

    def run(self, systems: Sequence[System], ticks: int, seconds: float) -> None:
        """Advance by so many ticks, or at least one and then until the time is up."""
        if systems != self._systems:
            self._systems = list(systems)
            self.steps = np.array([(one.kernel().slot, one.address) for one in systems], STEP)
        clock, wall_time = self.clock, perf_counter()
        end, deadline = clock.now + ticks, wall_time + seconds
        while clock.now < end:
            if wall_time - self._timed_at >= TIMING_SECONDS:
                self.timing, self._timed_at = True, wall_time
                self.stopwatch.start()
            run_ticks(self, end)
            wall_time = perf_counter()
            if wall_time > deadline or clock.must_stop:
                return

    @callback
    def lap(self, step: int) -> None:
        self.stopwatch.lap(self._systems[step].phase)

    @callback
    def check(self) -> None:
        if self._check:
            self._check()


@kernel("items")
def run_ticks(loop: TickLoop, end: int) -> None:
    clock = loop.clock
    clock.work = 0
    while clock.now < end and clock.work < WORK_PER_CALL and not clock.must_stop:
        clock.now += 1
        clock.in_tick = True
        due = NEVER
        for index in range(len(loop.steps)):
            step = loop.steps[index]
            due = min(due, call_kernel_at(step.slot, (step.system, clock.now)))
            if loop.timing:
                loop.lap(index)
        clock.in_tick = loop.timing = False
        clock.work += WORK_PER_TICK
        if loop.checking:
            loop.check()
        clock.now = max(clock.now, min(due - 1, end))
