"""Scheduling a tick for a block, and the two systems that run those that are due."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell
from clumpsim.core.limits import SCHEDULED_TICKS_MAX
from clumpsim.core.schema import array_of, list_of, require, whole
from clumpsim.engine.arrays import NONE
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.scheduler import (
    BLOCK_PHASE,
    FLUID_PHASE,
    RUNNING,
    SCHEDULED_TICK,
    SPARE_ROWS_MAX,
    TASK,
    WAITING,
    Scheduler,
    first_due,
    free_tick,
    has_tick,
    schedule,
    take_out_due,
)
from clumpsim.engine.blocks.terrain import state_at, trait_at
from clumpsim.engine.clock import NEVER
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import ACROSS_MAX
from clumpsim.engine.system import System
from clumpsim.jit import Array, Kernel, call_kernel_at, callback, inlined, kernel

LISTED_MAX = 65_536  # a snapshot has more ticks than this as columns, not as a list
STORED_COLUMNS = ("due", "x", "y", "z", "behaviour", "priority")
WORK_PER_TICK = 4

DUE = whole(0, NEVER)  # it may have passed, since a phase runs only so many ticks at once
_STORED_MAX = 2 * SCHEDULED_TICKS_MAX
TICK_COLUMNS = {
    "names": list_of(str, 255),
    "due": array_of("<i8", _STORED_MAX, (), 0, NEVER),
    **dict.fromkeys("xyz", array_of("<i4", _STORED_MAX, (), -ACROSS_MAX, ACROSS_MAX)),
    "behaviour": array_of("u1", _STORED_MAX),  # an index into `names`
    "priority": array_of("i1", _STORED_MAX),
}


@inlined
def schedule_tick(level: Level, x: int, y: int, z: int, delay: int, priority: int) -> None:
    """For the behaviour of the block in this cell, unless that already waits for one."""
    schedule_tick_for(level, (x, y, z), state_at(level.terrain, x, y, z), delay, priority)


@inlined
def schedule_tick_for(level: Level, cell: Cell, state: int, delay: int, priority: int) -> None:
    """For the behaviour of a state that the cell may not hold yet."""
    behaviour, due = level.terrain.traits[state].behaviour, level.clock.now + delay
    if level.terrain.hooks[behaviour].scheduled_tick:
        schedule(level.scheduler, BLOCK_PHASE, cell, behaviour, due, priority)


@inlined
def is_waiting(level: Level, cell: Cell, state: int) -> bool:
    """Whether a tick is scheduled there for the behaviour of this state."""
    return has_tick(level.scheduler, cell, level.terrain.traits[state].behaviour, WAITING)


@inlined
def will_tick_now(level: Level, x: int, y: int, z: int) -> bool:
    """Whether the block's tick has been taken out to run in this tick, and has not yet run."""
    return has_tick(level.scheduler, (x, y, z), trait_at(level.terrain, x, y, z).behaviour, RUNNING)


class ScheduledTicks(System):
    """One phase of the scheduler. A tick does nothing if its cell now holds another block."""

    level: Level
    queue: int  # BLOCK_PHASE or FLUID_PHASE

    phase = "fluids"

    def __init__(self, level: Level, queue: int, behaviours: Sequence[BlockBehaviour]) -> None:
        self.level, self.queue, self._behaviours = level, queue, behaviours
        self.names = ["", *(behaviour.name for behaviour in behaviours)]

    def kernel(self) -> Kernel[..., int]:
        return run_ticks_if_due

    def families(self) -> set[str]:
        ticks = self.level.scheduler.copy(self.queue)
        used = (self._behaviours[number - 1] for number in set(np.unique(ticks["behaviour"])) - {0})
        return {hook.family for behaviour in used for hook in behaviour.kernels()}

    def next_due(self) -> int | None:
        scheduler = self.level.scheduler
        if not scheduler.heap_sizes[self.queue]:
            return None
        return int(scheduler.rows["due"][scheduler.heaps[self.queue, 0]])

    @callback
    def run_task(self, high: int, low: int) -> None:
        raise NotImplementedError

    def state(self) -> Any:
        return self.capture()()

    def capture(self) -> Callable[[], Any]:
        ticks = self.level.scheduler.copy(self.queue)
        return partial(self._describe, ticks, self.lister(), self.column_extras())

    def lister(self) -> Callable[[Array], list[Any]]:
        """A function that lists ticks for a snapshot, and needs the world no more."""
        raise NotImplementedError

    def column_extras(self) -> Callable[[Array], dict[str, Any]]:
        """Like `lister`, for the keys that a snapshot needs beside TICK_COLUMNS."""
        return lambda ticks: {}

    def restore(self, state: Any) -> None:
        if isinstance(state, dict):
            self.restore_columns(state)
        else:
            for entry in state:
                self.restore_entry(*entry)

    def restore_columns(self, state: dict[str, Any]) -> None:
        lengths = {len(state[name]) for name in STORED_COLUMNS}
        require(len(lengths) == 1, "the columns of its scheduled ticks differ in length")
        require(np.all(state["behaviour"] < len(state["names"])), "a scheduled tick has no name")
        ticks, first = np.zeros(len(state["due"]), SCHEDULED_TICK), self.level.scheduler.scheduled
        for name in STORED_COLUMNS:
            ticks[name] = state[name]
        numbers = np.array([self.number_of(name) for name in state["names"]])
        ticks["behaviour"] = numbers[state["behaviour"]]
        self.schedule_all(ticks)
        require(self.level.scheduler.scheduled == first + len(ticks), "a tick is scheduled twice")

    def restore_entry(self, due: int, name: str, *details: Any) -> None:
        raise NotImplementedError

    def number_of(self, name: str) -> int:
        for number, behaviour in enumerate(self._behaviours, 1):
            in_this_phase = behaviour.is_fluid == (self.queue == FLUID_PHASE)
            if behaviour.name == name and behaviour.scheduled_tick and in_this_phase:
                return number
        raise InputError(f"no task or scheduled tick is called {name[:80]!r}")

    def schedule_all(self, ticks: Array) -> None:
        self.level.scheduler.grow(len(ticks))
        schedule_listed(self.level.scheduler, self.queue, ticks)

    def _describe(
        self,
        ticks: Array,
        lister: Callable[[Array], list[Any]],
        extras: Callable[[Array], dict[str, Any]],
    ) -> Any:
        ticks = ticks.take(np.lexsort((ticks["order"], ticks["priority"], ticks["due"])))
        if len(ticks) <= LISTED_MAX or not ticks["behaviour"].all():  # tasks have arguments
            return lister(ticks)
        used = sorted(np.unique(ticks["behaviour"]).tolist(), key=self.names.__getitem__)
        indexes = np.zeros(len(self.names), np.uint8)
        indexes[used] = np.arange(len(used))
        ticks["behaviour"] = indexes[ticks["behaviour"]]
        columns = {name: ticks[name].copy() for name in STORED_COLUMNS}
        return columns | {"names": [self.names[number] for number in used]} | extras(ticks)


@kernel("blocks")
def schedule_listed(
    scheduler: Scheduler, queue: int, ticks: Annotated[Array, SCHEDULED_TICK]
) -> None:
    for tick in ticks:
        schedule(
            scheduler, queue, (tick.x, tick.y, tick.z), tick.behaviour, tick.due, tick.priority
        )


@kernel("items")
def run_ticks_if_due(system: ScheduledTicks, now: int) -> int:
    due = first_due(system.level.scheduler, system.queue)
    if due > now:
        return due
    run_due_ticks(system, now)
    return now + 1


@kernel("blocks")
def run_due_ticks(system: ScheduledTicks, now: int) -> None:
    level, scheduler = system.level, system.level.scheduler
    row = take_out_due(scheduler, system.queue, now)
    while row != NONE:
        tick = scheduler.rows[row]
        x, y, z, behaviour, follower = tick.x, tick.y, tick.z, tick.behaviour, tick.follower
        free_tick(scheduler, row)
        level.clock.work += WORK_PER_TICK
        if behaviour == TASK:
            system.run_task(x, z)
        else:
            trait = trait_at(level.terrain, x, y, z)
            if behaviour == trait.behaviour or behaviour == trait.fluid_behaviour:
                call_kernel_at(level.terrain.hooks[behaviour].scheduled_tick, (level, x, y, z))
        row = follower
    if scheduler.count == 0 and len(scheduler.rows) > SPARE_ROWS_MAX:
        scheduler.release_memory()
