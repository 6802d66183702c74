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
    choose_lift,
    share_out_buckets,
    tile_of,
)
from clumpsim.engine.params import Params
from clumpsim.engine.system import System
from clumpsim.engine.threads import Threads
from clumpsim.jit import Array, Kernel, callback, kernel, prefetch

SORT_ROWS_MIN = 2**13  # fewer fit the cache in any order
PREFETCH_ROWS = 12
SORT_TICKS = 128  # by when moving items have drifted apart
LIFT_TICKS, LIFT_SAMPLES = 8, 128  # how often the grid's lift is chosen, and from how many items


class Sorting(System):
    params: Params
    awake: AwakeItems
    rows_min: int

    phase = "sorting"

    def __init__(self, params: Params, awake: AwakeItems, threads: Threads) -> None:
        self.params, self.awake, self.rows_min = params, awake, SORT_ROWS_MIN
        self._threads, self._lift_due = threads, 0

    def kernel(self) -> Kernel[..., int]:
        return keep_sorted

    def families(self) -> list[str]:
        return ["large worlds"] if self.awake.count >= self.rows_min else []

    @callback
    def sort_if_due(self, now: int) -> None:
        awake = self.awake
        if awake.count < self.rows_min:
            awake.shares = np.zeros(1, SHARE)
            return
        if now >= self._lift_due:
            heights = awake.items["y"][: awake.count : awake.count // LIFT_SAMPLES | 1]
            awake.grid_lift, self._lift_due = choose_lift(self.params, heights), now + LIFT_TICKS
        if (
            len(awake.shares) == 1
            or awake.unsorted > awake.count // 4
            or now - awake.sorted_at >= SORT_TICKS
        ):
            note_tiles(self.params, awake, awake.chain)
            rows = order_by_tile(awake, awake.chain[: awake.count], now)
            in_order = np.zeros(len(awake.items), ITEM)
            self._threads.share(partial(gather_rows, awake.items, rows, in_order), 0, awake.count)
            awake.items, awake.marks[: awake.count], awake.unsorted = in_order, 0, 0


def order_by_tile(awake: AwakeItems, tiles: Array, now: int) -> Array:
    """The order in which the caller must put rows with these tiles. The buckets expect it."""
    starts, order = np.zeros(TILES_ACROSS**2 + 1, np.int32), np.empty(len(tiles), np.int32)
    sort_by_tile(tiles, starts, order)
    awake.shares, awake.buckets = share_out_buckets(starts), BUCKETS_PER_ROW * len(tiles)
    awake.sorted_at = now
    return order


@kernel("items")
def keep_sorted(sorting: Sorting, now: int) -> int:
    awake = sorting.awake
    if awake.count >= sorting.rows_min or len(awake.shares) > 1:
        sorting.sort_if_due(now)
    if len(awake.shares) == 1:  # one tile for all
        awake.shares[0].buckets = awake.buckets = BUCKETS_PER_ROW * (awake.count + 1)
    return NEVER


@kernel("large worlds", fixed=True)
def note_tiles(params: Params, awake: AwakeItems, tiles: Rows) -> None:
    for row in range(awake.count):
        x, _, z = cell_at(params, awake.items[row].x, 0.0, awake.items[row].z)
        tiles[row] = tile_of(x, z)


@kernel("large worlds", fixed=True)
def sort_by_tile(tiles: Rows, starts: Rows, rows: Rows) -> None:
    """A counting sort into `rows`. `starts` comes zeroed, and ends as each tile's first row."""
    for tile in tiles:
        starts[tile + 1] += 1
    first = 0
    for tile in range(1, len(starts)):  # shifted by one, which the filling makes up for
        starts[tile], first = first, first + starts[tile]
    for row in range(len(tiles)):
        rows[starts[tiles[row] + 1]] = row
        starts[tiles[row] + 1] += 1


@kernel("large worlds", fixed=True)
def gather_rows(items: Items, rows: Rows, in_order: Items, start: int, end: int) -> int:
    for index in range(start, end):
        for offset in (0, 72):
            prefetch(items, rows[min(index + PREFETCH_ROWS, end - 1)], offset)
        in_order[index] = items[rows[index]]
    return 0
