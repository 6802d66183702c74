"""A first-in, first-out queue in which the entries of one cell can be found quickly."""

from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.arrays import NONE
from clumpsim.engine.merging.grid import scramble
from clumpsim.jit import Array, Record, Shared, callback, inlined, kernel, record

QUEUED = record(value="i8", older_in_bucket="i8", x="i4", y="i4", z="i4")
ANY_VALUE = -(2**63)


class CellQueue(Shared):
    """Entries are numbered as they come. Those from `first` to before `end` are in it."""

    rows: Annotated[Array, QUEUED]  # a ring
    newest: Annotated[Array, np.int64]  # by a hash of the cell
    first: int
    end: int

    def __init__(self) -> None:
        self.rows, self.newest = np.zeros(16, QUEUED), np.full(16, NONE)

    def entries(self) -> list[tuple[int, int, int, int]]:
        """x, y, z and the value of each, the oldest first."""
        rows = self.rows.take(np.arange(self.first, self.end), mode="wrap")
        return [(x, y, z, value) for value, _, x, y, z in rows.tolist()]

    @callback
    def grow(self) -> None:
        entries, capacity = self.entries(), 2 * len(self.rows)
        self.rows, self.newest = np.zeros(capacity, QUEUED), np.full(capacity, NONE)
        self.first = self.end = 0
        for x, y, z, value in entries:
            append(self, (x, y, z), value)


@inlined
def oldest(queue: CellQueue) -> Record:
    return queue.rows[queue.first & len(queue.rows) - 1]


@kernel("redstone")
def append(queue: CellQueue, cell: Cell, value: int) -> None:
    if queue.end - queue.first == len(queue.rows):
        queue.grow()
    mask = len(queue.rows) - 1
    entry, bucket = queue.rows[queue.end & mask], scramble(0, *cell) & mask
    (entry.x, entry.y, entry.z), entry.value = cell, value
    entry.older_in_bucket, queue.newest[bucket] = queue.newest[bucket], queue.end
    queue.end += 1


@kernel("redstone", fixed=True)
def count_entries(queue: CellQueue, cell: Cell, value: int) -> int:
    """Those of a cell that have this value, or ANY_VALUE."""
    mask, found = len(queue.rows) - 1, 0
    number = queue.newest[scramble(0, *cell) & mask]
    while number >= queue.first:
        entry = queue.rows[number & mask]
        same_cell = (entry.x == cell[0]) & (entry.y == cell[1]) & (entry.z == cell[2])
        found += same_cell & ((value == ANY_VALUE) | (entry.value == value))
        number = entry.older_in_bucket
    return found
