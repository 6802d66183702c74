"""Keeping the awake items in order of place: neighbours read the same blocks and buckets."""

from functools import partial

import numpy as np

from clumpsim.engine.arrays import Rows
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.records import ITEM, SHARE, AwakeItems, Items
from clumpsim.engine.merging.grid import (
    BUCKETS_PER_ROW,
    TILES_ACROSS,
    cell_at,
    share_out_buckets,
    tile_of,
)
from clumpsim.engine.params import Params
from clumpsim.engine.system import System
from clumpsim.engine.threads import Threads
from clumpsim.jit import Kernel, callback, kernel, prefetch

SORT_ROWS_MIN = 2**13  # fewer fit the cache in any order
PREFETCH_ROWS = 12
SORT_TICKS = 128  # by when moving items have drifted apart


class Sorting(System):
    params: Params
    awake: AwakeItems
    rows_min: int

    phase = "sorting"

    def __init__(self, params: Params, awake: AwakeItems, threads: Threads) -> None:
        self.params, self.awake, self.rows_min = params, awake, SORT_ROWS_MIN
        self._threads, self._sorted_at = threads, 0

    def kernel(self) -> Kernel[..., int]:
        return keep_sorted

    def families(self) -> list[str]:
        return ["large worlds"] if self.awake.count >= self.rows_min else []

    @callback
    def sort_if_due(self, now: int) -> None:
        awake = self.awake
        if awake.count < self.rows_min:
            awake.shares = np.zeros(1, SHARE)
        elif (
            len(awake.shares) == 1
            or awake.unsorted > awake.count // 4
            or now - self._sorted_at >= SORT_TICKS
        ):
            in_order = np.zeros(len(awake.items), ITEM)
            starts = np.zeros(TILES_ACROSS**2 + 1, np.int32)
            rows = np.empty(awake.count, np.int32)
            sort_by_tile(self.params, awake, starts, rows)
            self._threads.share(partial(gather_rows, awake.items, rows, in_order), 0, awake.count)
            awake.shares, awake.buckets = share_out_buckets(starts), BUCKETS_PER_ROW * awake.count
            awake.items, awake.marks[: awake.count] = in_order, 0
            awake.unsorted, self._sorted_at = 0, now


@kernel("items")
def keep_sorted(sorting: Sorting, now: int) -> int:
    awake = sorting.awake
    if awake.count >= sorting.rows_min or len(awake.shares) > 1:
        sorting.sort_if_due(now)
    if len(awake.shares) == 1:  # one tile for all
        awake.shares[0].buckets = awake.buckets = BUCKETS_PER_ROW * (awake.count + 1)
    return NEVER


@kernel("large worlds", fixed=True)
def sort_by_tile(params: Params, awake: AwakeItems, starts: Rows, rows: Rows) -> None:
    """A counting sort into `rows`. `starts` comes zeroed, and ends as each tile's first row."""
    items, tile_of_row = awake.items, awake.chain
    for row in range(awake.count):
        x, _, z = cell_at(params, items[row].x, 0.0, items[row].z)
        tile_of_row[row] = tile_of(x, z)
        starts[tile_of_row[row] + 1] += 1
    first = 0
    for tile in range(1, len(starts)):  # shifted by one, which the filling makes up for
        starts[tile], first = first, first + starts[tile]
    for row in range(awake.count):
        rows[starts[tile_of_row[row] + 1]] = row
        starts[tile_of_row[row] + 1] += 1


@kernel("large worlds", fixed=True)
def gather_rows(items: Items, rows: Rows, in_order: Items, start: int, end: int) -> int:
    for index in range(start, end):
        for offset in (0, 72):
            prefetch(items, rows[min(index + PREFETCH_ROWS, end - 1)], offset)
        in_order[index] = items[rows[index]]
    return 0
