"""The one scheduler of block ticks, fluid ticks and Python's tasks.

Ticks run by due time, then priority (lowest first), then the order of scheduling. Those that
share a phase, a due time and a priority mostly come in long runs. So each run is a linked list,
and only its first tick is in the phase's heap.
"""

from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import SCHEDULED_TICKS_MAX
from clumpsim.engine.arrays import NONE, Rows, enlarged, power_of_two
from clumpsim.engine.clock import NEVER
from clumpsim.jit import Array, Record, Shared, callback, helper, inlined, kernel, record

BLOCK_PHASE, FLUID_PHASE = 0, 1
FREE, WAITING, RUNNING = 0, 1, 2  # RUNNING: taken out for this tick, but not yet run
TASK = 0  # as a behaviour: one of Python's tasks, whose number is in x and z
TICKS_PER_PHASE_MAX = 65_536  # in one game tick, as in the game; the rest are late
CAPACITY_MIN = 64
SPARE_ROWS_MAX = 2**16
_TAILS = 64

SCHEDULED_TICK = record(
    due="i8",
    order="i8",
    x="i4",
    y="i4",
    z="i4",
    follower="i4",  # in its run, or among the free rows
    next_in_bucket="i4",
    behaviour="u1",
    phase="u1",
    priority="i1",
    status="u1",
)


class Scheduler(Shared):
    rows: Annotated[Array, SCHEDULED_TICK]
    rows_used: int  # ever
    free_row: int
    count: int
    count_max: int
    refused: int  # because it was full
    scheduled: int  # ever, which gives each its `order`
    buckets: Rows  # by cell
    heaps: Annotated[Array, np.int32, 2]  # [phase, node]
    heap_sizes: Annotated[Array, np.int64]
    tails: Rows  # the newest tick of some runs, by a hash of what they share

    def __init__(self) -> None:
        # Commands stop at SCHEDULED_TICKS_MAX. What they set going has as much room again.
        self.count_max = 2 * SCHEDULED_TICKS_MAX
        self.release_memory()

    @callback
    def release_memory(self) -> None:
        """While no tick is scheduled."""
        self.rows, self.rows_used = np.zeros(CAPACITY_MIN, SCHEDULED_TICK), 0
        self.buckets, self.free_row = np.full(CAPACITY_MIN, NONE, np.int32), NONE
        self.heaps, self.heap_sizes = np.zeros((2, CAPACITY_MIN), np.int32), np.zeros(2, np.int64)
        self.tails = np.zeros(_TAILS, np.int32)

    @callback
    def grow(self, more: int) -> None:
        capacity = power_of_two(min(self.count + more, self.count_max))
        if capacity > len(self.rows):
            rows = enlarged(self.rows[: self.rows_used], capacity)
            heaps, nodes = np.zeros((2, capacity), np.int32), self.heap_sizes.max()
            heaps[:, :nodes] = self.heaps[:, :nodes]
            self.rows, self.heaps, self.buckets = rows, heaps, np.full(capacity, NONE, np.int32)
            if self.count:
                rehash_ticks(self)

    def copy(self, phase: int) -> Array:
        """A phase's ticks, in no order."""
        rows = self.rows[: self.rows_used]
        return rows.take(np.flatnonzero((rows["status"] != FREE) & (rows["phase"] == phase)))


@inlined
def _bucket(scheduler: Scheduler, x: int, y: int, z: int) -> int:
    """Cells that are near each other share a stretch of memory."""
    block = ((x >> 2) * 0x9E3779B1 + y * 0x85EBCA77 + (z >> 3) * 0xC2B2AE3D) & 0xFFFFFFFF
    mixed = (block ^ block >> 15) * 0x2C1B3C6D >> 12
    return (mixed + ((x & 3) << 3 | z & 7)) & len(scheduler.buckets) - 1


@kernel("blocks", fixed=True)
def rehash_ticks(scheduler: Scheduler) -> None:
    for row in range(scheduler.rows_used):
        tick = scheduler.rows[row]
        if tick.status != FREE:
            bucket = _bucket(scheduler, tick.x, tick.y, tick.z)
            tick.next_in_bucket, scheduler.buckets[bucket] = scheduler.buckets[bucket], row


@helper
def has_tick(scheduler: Scheduler, cell: Cell, behaviour: int, status: int) -> bool:
    x, y, z = cell
    row = scheduler.buckets[_bucket(scheduler, x, y, z)]
    while row != NONE:
        tick = scheduler.rows[row]
        same_cell = (tick.x == x) & (tick.y == y) & (tick.z == z)
        if same_cell & (tick.behaviour == behaviour) & (tick.status == status):
            return True
        row = tick.next_in_bucket
    return False


@inlined
def _is_earlier(one: Record, other: Record) -> bool:
    if one.due != other.due:
        return bool(one.due < other.due)
    if one.priority != other.priority:
        return bool(one.priority < other.priority)
    return bool(one.order < other.order)


@kernel("blocks")
def schedule(
    scheduler: Scheduler, phase: int, cell: Cell, behaviour: int, due: int, priority: int
) -> None:
    """Unless that cell already waits for a tick of this behaviour."""
    if has_tick(scheduler, cell, behaviour, WAITING):
        return
    if scheduler.count == scheduler.count_max:
        scheduler.refused += 1
        return
    if scheduler.count == len(scheduler.rows):
        scheduler.grow(1)
    rows, row = scheduler.rows, scheduler.free_row
    if row == NONE:
        row = scheduler.rows_used
        scheduler.rows_used += 1
    else:
        scheduler.free_row = rows[row].follower
    tail_slot = (due * 7 + priority * 2 + phase) & _TAILS - 1
    tail, tick = rows[scheduler.tails[tail_slot]], rows[row]
    extends_run = (tail.status == WAITING) & (tail.follower == NONE) & (tail.due == due)
    extends_run &= (tail.priority == priority) & (tail.phase == phase)
    tick.x, tick.y, tick.z = cell
    tick.due, tick.priority, tick.order = due, priority, scheduler.scheduled
    tick.behaviour, tick.phase, tick.status, tick.follower = behaviour, phase, WAITING, NONE
    bucket = _bucket(scheduler, cell[0], cell[1], cell[2])
    tick.next_in_bucket, scheduler.buckets[bucket] = scheduler.buckets[bucket], row
    scheduler.tails[tail_slot] = row
    scheduler.scheduled += 1
    scheduler.count += 1
    if extends_run:
        tail.follower = row
        return
    heaps, node = scheduler.heaps, scheduler.heap_sizes[phase]
    scheduler.heap_sizes[phase] += 1
    while node and _is_earlier(tick, rows[heaps[phase, (node - 1) >> 1]]):
        heaps[phase, node] = heaps[phase, (node - 1) >> 1]
        node = (node - 1) >> 1
    heaps[phase, node] = row


@inlined
def first_due(scheduler: Scheduler, phase: int) -> int:
    if scheduler.heap_sizes[phase] == 0:
        return NEVER
    return int(scheduler.rows[scheduler.heaps[phase, 0]].due)


@helper
def take_out_due(scheduler: Scheduler, phase: int, now: int) -> int:
    """Returns the first of the ticks to run now, which are linked by `follower`, or NONE."""
    rows, heaps, first, last = scheduler.rows, scheduler.heaps, NONE, NONE
    for _ in range(TICKS_PER_PHASE_MAX):
        if first_due(scheduler, phase) > now:
            break
        row = heaps[phase, 0]
        if rows[row].follower == NONE:
            _drop_root(scheduler, phase)
        else:
            heaps[phase, 0] = rows[row].follower
        rows[row].status, rows[row].follower = RUNNING, NONE
        if last == NONE:
            first = row
        else:
            rows[last].follower = row
        last = row
    return first


@inlined
def _drop_root(scheduler: Scheduler, phase: int) -> None:
    rows, heaps = scheduler.rows, scheduler.heaps
    size = scheduler.heap_sizes[phase] = scheduler.heap_sizes[phase] - 1
    sinking, node = heaps[phase, size], 0
    while 2 * node + 1 < size:
        child = 2 * node + 1
        if child + 1 < size and _is_earlier(
            rows[heaps[phase, child + 1]], rows[heaps[phase, child]]
        ):
            child += 1
        if not _is_earlier(rows[heaps[phase, child]], rows[sinking]):
            break
        heaps[phase, node], node = heaps[phase, child], child
    heaps[phase, node] = sinking


@inlined
def free_tick(scheduler: Scheduler, row: int) -> None:
    rows, tick = scheduler.rows, scheduler.rows[row]
    bucket = _bucket(scheduler, tick.x, tick.y, tick.z)
    before = scheduler.buckets[bucket]
    if before == row:
        scheduler.buckets[bucket] = tick.next_in_bucket
    else:
        while rows[before].next_in_bucket != row:
            before = rows[before].next_in_bucket
        rows[before].next_in_bucket = tick.next_in_bucket
    tick.status, tick.follower, scheduler.free_row = FREE, scheduler.free_row, row
    scheduler.count -= 1
