"""Block events: what pistons do later in the tick, first in, first out."""

from collections.abc import Sequence
from typing import Any

from clumpsim.core.geometry import Cell
from clumpsim.core.schema import list_of, require, row, whole
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.cell_queue import append, count_entries, oldest
from clumpsim.engine.clock import NEVER
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import XYZ
from clumpsim.engine.system import System
from clumpsim.jit import Kernel, call_kernel_at, inlined, kernel

EVENTS_PER_TICK_MAX = 100_000
ENDLESS_EVENTS = gap_number(f"pistons were stopped after {EVENTS_PER_TICK_MAX:,} moves in one tick")
EVENTS = 256  # that one behaviour can have
WORK_PER_EVENT = 32


@inlined
def queue_event(level: Level, cell: Cell, state: int, event: int) -> None:
    """For the behaviour of this state, unless the same event is waiting."""
    value = level.terrain.traits[state].behaviour * EVENTS + event
    if not count_entries(level.block_events, cell, value):
        append(level.block_events, cell, value)


class BlockEvents(System):
    """In a snapshot each is its cell, the name of its behaviour, and the event."""

    level: Level

    name = "block_events"
    schema = list_of(row(*XYZ, str, whole(0, EVENTS - 1)))
    phase = "fluids"

    def __init__(self, level: Level, behaviours: Sequence[BlockBehaviour]) -> None:
        self.level, self._names = level, ["", *(behaviour.name for behaviour in behaviours)]
        self._with_events = {behaviour.name for behaviour in behaviours if behaviour.block_event}

    def kernel(self) -> Kernel[..., int]:
        return run_events_if_any

    def state(self) -> Any:
        entries = self.level.block_events.entries()
        return [[*cell, self._names[value // EVENTS], value % EVENTS] for *cell, value in entries]

    def restore(self, state: Any) -> None:
        for x, y, z, name, event in state:
            require(name in self._with_events, "a block event is of no block that has any")
            append(self.level.block_events, (x, y, z), self._names.index(name) * EVENTS + event)


@kernel("items")
def run_events_if_any(system: BlockEvents, now: int) -> int:
    queue, due = system.level.block_events, NEVER
    if queue.first < queue.end:
        run_events(system.level)
        due = now + 1
    system.level.clock.block_events_ended = now
    return due


@kernel("pistons")
def run_events(level: Level) -> None:
    queue, terrain = level.block_events, level.terrain
    last = queue.end + EVENTS_PER_TICK_MAX  # those that were waiting do not count
    while queue.first < queue.end:
        entry = oldest(queue)
        x, y, z, behaviour, event = (
            entry.x,
            entry.y,
            entry.z,
            entry.value // EVENTS,
            entry.value % EVENTS,
        )
        if queue.first == last:
            level.gaps.note(ENDLESS_EVENTS, x, y, z)
            queue.first = queue.end
            return
        queue.first += 1
        level.clock.work += WORK_PER_EVENT
        if (
            trait_at(terrain, x, y, z).behaviour == behaviour
            and terrain.hooks[behaviour].block_event
        ):
            call_kernel_at(terrain.hooks[behaviour].block_event, (level, x, y, z, event))
