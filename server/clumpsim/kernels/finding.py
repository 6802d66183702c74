"""Finding items by place, and keeping the awake ones in order of place."""

from math import floor

import numpy as np

from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import cell_at, cell_key, tile_of
from clumpsim.kernels.records import (
    ITEM_SIZE,
    NONE,
    PAGE_ROWS,
    PLACE_CHAIN,
    UNWATCHED,
    Array,
    Asleep,
    Awake,
    Box,
    Record,
)
from clumpsim.kernels.shapes import box_at, overlap
from clumpsim.kernels.sleep import PLACE_SHIFT

STRETCH = 64  # rows whose marks are tested at once


@inlined
def _places(low: float, high: float) -> range:
    return range(
        floor(low - ITEM_SIZE) >> PLACE_SHIFT, (floor(high + ITEM_SIZE) >> PLACE_SHIFT) + 1
    )


@helper
def sleepers_in(asleep: Asleep, box: Box) -> int:
    """List in `asleep.found` the sleepers that overlap a small box. Returns how many."""
    found, mask = 0, len(asleep.least_count) - 1
    for x in _places(box[0], box[3]):
        for y in _places(box[1], box[4]):
            for z in _places(box[2], box[5]):
                row = asleep.heads[PLACE_CHAIN, cell_key(0, x, y, z) & mask]
                while row != NONE:
                    item = asleep.items[row]
                    # Two places may share a bucket, and nobody must be listed twice.
                    if (
                        overlap(box, box_at(item.x, item.y, item.z, 0.0))
                        and floor(item.x) >> PLACE_SHIFT == x
                        and floor(item.y) >> PLACE_SHIFT == y
                        and floor(item.z) >> PLACE_SHIFT == z
                    ):
                        asleep.found[found] = row
                        found += 1
                    row = asleep.beds[row].next[PLACE_CHAIN]
    return found


@helper
def next_marked(marks: Array, row: int, end: int, mark: int, unless: int) -> int:
    """The first row from this one whose mark differs from `unless`, or `end`."""
    while row < end and marks[row] & mark == unless:
        row += 1
        while row % STRETCH == 0 and row + STRETCH <= end:
            differing = np.uint16(0)
            for offset in range(STRETCH):  # which compiles to a few vector instructions
                differing |= np.uint16(marks[np.uint64(row + offset)] ^ unless)
            if differing & mark:
                break
            row += STRETCH
    return row


@kernel
def look_up_sleepers(asleep: Asleep, box: Box) -> int:
    return sleepers_in(asleep, box)


@kernel
def scan_for_box(items: Array, end: int, marks: Array, box: Box, rows: Array) -> int:
    """List the rows that overlap a box, but for those that `marks` has as unwatched."""
    found = row = 0
    while True:
        if len(marks):
            row = next_marked(marks, row, end, UNWATCHED, UNWATCHED)
        if row == end:
            return found
        item = items[row]
        if item.count and overlap(box, box_at(item.x, item.y, item.z, 0.0)):
            rows[found] = row
            found += 1
        row += 1


@helper
def _note(item: Record, box: Box, sights: Array, seen: int) -> int:
    if box[0] <= item.x < box[3] and box[1] <= item.y < box[4] and box[2] <= item.z < box[5]:
        sight = sights[seen]
        sight.id, sight.count, sight.kind = item.id, item.count, item.kind
        sight.x, sight.y, sight.z = item.x, item.y, item.z
        return seen + 1
    return seen


@kernel
def look(tally: Record, items: Array, asleep: Asleep, box: Box, since: int, sights: Array) -> int:
    """Note the awake items in a box, and those that fell asleep there after a tick."""
    seen = 0
    for row in range(tally.awake):
        seen = _note(items[row], box, sights, seen)
    for first in range(0, tally.beds_used, PAGE_ROWS):
        if asleep.pages[first // PAGE_ROWS].last_arrival > since:
            for row in range(first, min(first + PAGE_ROWS, tally.beds_used)):
                if asleep.items[row].count and asleep.beds[row].since > since:
                    seen = _note(asleep.items[row], box, sights, seen)
    return seen


@kernel
def sort_by_place(law: Record, awake: Awake, end: int, in_order: Array) -> None:
    """A counting sort by tile. `awake.tiles` comes zeroed, and ends as each tile's first row."""
    items, starts, tile_of_row = awake.items, awake.tiles, awake.chain
    for row in range(end):
        x, _, z = cell_at(law, items[row].x, 0.0, items[row].z)
        tile_of_row[row] = tile_of(x, z)
        starts[tile_of_row[row] + 1] += 1
    first = 0
    for tile in range(1, len(starts)):  # shifted by one, which the filling makes up for
        starts[tile], first = first, first + starts[tile]
    for row in range(end):
        in_order[starts[tile_of_row[row] + 1]] = items[row]
        starts[tile_of_row[row] + 1] += 1
