"""The index of the serial pass: an item's neighbours in ascending id, however dense the pile.

Each item that may merge is entered in the bucket of its old position and that of its new one.
Its weight is the least that it would add to a merge. A tree of least weights over runs of
entries skips, in a few steps, any stretch of items that are gone, full or too large.

Id order is random in space, so in a large world every look at an item would wait for memory.
Hence entries carry rough positions, which rule most candidates out, and reads are announced.
"""

from math import floor

import numpy as np

from clumpsim.kernels.compiling import helper, inlined, kernel, prefetch
from clumpsim.kernels.grid import cap_of, cell_key, cells_in_reach, key_at
from clumpsim.kernels.records import (
    AGELESS,
    DELAY_FELL,
    LISTED,
    NONE,
    ROW_MASK,
    Array,
    Awake,
    Lineup,
    Record,
)

UNFIT = 255  # the weight of an item that cannot merge; no stack is this large
RUN = 16  # entries under a leaf of the tree
CURSORS_MAX = 8
AT, END = 0, 1
LEARNED = 0  # an index into the tree, whose root is at 1
ROUGH_PER_BLOCK = 64  # rough positions wrap around every 1,024 blocks
AHEAD = 4  # turns between announcing a read and making it


@inlined
def weight_of(law: Record, kinds: Array, item: Record) -> int:
    if not 0 < item.count < cap_of(law, kinds, item):
        return UNFIT
    return 0 if law.clumping else int(item.count)


@inlined
def row_at(lineup: Lineup, turn: int) -> int:
    return int(lineup.order[min(turn, len(lineup.order) - 1)] & ROW_MASK)


@inlined
def _rough(coordinate: float) -> int:
    return floor(coordinate * ROUGH_PER_BLOCK)


@inlined
def announce_item(awake: Awake, row: int) -> None:
    prefetch(awake.items, row, 0)
    prefetch(awake.items, row, 72)


@kernel
def line_up(law: Record, kinds: Array, awake: Awake, lineup: Lineup, drafts: Array) -> None:
    """Build the index, and set the timers back to before each item's turn."""
    starts, mask, drafted = lineup.starts, len(lineup.starts) - 2, 0
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for turn in range(len(lineup.order)):
        announce_item(awake, row_at(lineup, turn + 4 * AHEAD))
        prefetch(awake.before, row_at(lineup, turn + 4 * AHEAD), 0)
        row = row_at(lineup, turn)
        item, before, marks = awake.items[row], awake.before[row], awake.marks[row]
        item.age -= item.age != AGELESS
        item.pickup_delay += marks & DELAY_FELL != 0
        lineup.weights[row] = weight_of(law, kinds, item)
        if awake.has_partner[row] and marks & LISTED:
            draft = drafts[drafted]
            draft.turn, draft.row = turn, row
            draft.x, draft.y, draft.z = _rough(item.x), _rough(item.y), _rough(item.z)
            draft.old_x, draft.old_y = _rough(before[0]), _rough(before[1])
            draft.old_z = _rough(before[2])
            draft.bucket = key_at(law, item.kind, (item.x, item.y, item.z)) & mask
            drafts[drafted + 1] = draft
            old = key_at(law, item.kind, (before[0], before[1], before[2])) & mask
            drafts[drafted + 1].bucket = old
            drafted += 1 + (old != draft.bucket)
    for index in range(drafted):
        starts[drafts[index].bucket] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for index in range(drafted - 1, -1, -1):
        prefetch(starts, drafts[max(index - 8 * AHEAD, 0)].bucket, 0)
        prefetch(lineup.entries, starts[drafts[max(index - 4 * AHEAD, 0)].bucket] - 1, 0)
        starts[drafts[index].bucket] -= 1
        lineup.entries[starts[drafts[index].bucket]] = drafts[index]
    _forget(lineup.tree)


@inlined
def _forget(tree: Array) -> None:
    """The tree holds lower bounds, which `_skip_runs` raises as it learns."""
    for node in range(len(tree)):
        tree[node] = 0


@inlined
def reweigh(lineup: Lineup, row: int, weight: int) -> None:
    if weight < lineup.weights[row] and lineup.tree[LEARNED]:  # only a hopper lowers a weight
        _forget(lineup.tree)
    lineup.weights[row] = weight


@inlined
def look_ahead(law: Record, awake: Awake, lineup: Lineup, turn: int) -> None:
    """Announce what later turns will read: their items, then buckets, then entries."""
    row = row_at(lineup, turn + 3 * AHEAD)
    announce_item(awake, 0 if lineup.weights[row] == UNFIT else row)
    for stage in (2, 1):
        row = row_at(lineup, turn + stage * AHEAD)
        if lineup.weights[row] != UNFIT:
            item = awake.items[row]
            low, high = cells_in_reach(law, (item.x, item.y, item.z), (item.x, item.y, item.z))
            for x in (low[0], high[0]):
                for z in (low[2], high[2]):
                    bucket = cell_key(item.kind, x, low[1], z) & len(lineup.starts) - 2
                    if stage == 2:
                        prefetch(lineup.starts, bucket, 0)
                    else:
                        prefetch(lineup.entries, lineup.starts[bucket], 0)
                        prefetch(lineup.entries, lineup.starts[bucket], 64)


@inlined
def open_cursors(law: Record, lineup: Lineup, item: Record) -> int:
    """Point a cursor at each bucket that is in reach and not empty. Returns how many."""
    opened, mask = 0, len(lineup.starts) - 2
    low, high = cells_in_reach(law, (item.x, item.y, item.z), (item.x, item.y, item.z))
    for y in range(low[1], high[1] + 1):
        for east, south in ((0, 0), (1, 0), (0, 1), (1, 1)):
            x, z = low[0] + east, low[2] + south
            bucket = cell_key(item.kind, x, y, z) & mask
            start, end = lineup.starts[bucket], lineup.starts[bucket + 1]
            lineup.cursors[opened, AT], lineup.cursors[opened, END] = start, end
            opened += (start < end) & (x <= high[0]) & (z <= high[2])
    return opened


@inlined
def may_reach(law: Record, entry: Record, turn: int, item: Record) -> bool:
    """Whether an entry, where it is seen in this turn, is roughly in reach of the item."""
    moved = entry.turn < turn
    side, up = _rough(law.reach) + 1, _rough(law.reach_y) + 1
    return bool(
        (entry.turn != turn)
        & (np.uint16((entry.x if moved else entry.old_x) - _rough(item.x) + side) <= 2 * side)
        & (np.uint16((entry.y if moved else entry.old_y) - _rough(item.y) + up) <= 2 * up)
        & (np.uint16((entry.z if moved else entry.old_z) - _rough(item.z) + side) <= 2 * side)
    )


@inlined
def narrow_cursors(
    law: Record, awake: Awake, lineup: Lineup, opened: int, turn: int, item: Record, weight_max: int
) -> int:
    """In short buckets, move the cursors to the entries that matter. Returns how many are left."""
    cursors, kept = lineup.cursors, 0
    for cursor in range(opened):
        at, end = cursors[cursor, AT], cursors[cursor, END]
        if end - at <= RUN:
            first, last = end, at
            for index in range(at, end):
                entry = lineup.entries[index]
                matters = (lineup.weights[entry.row] <= weight_max) & may_reach(
                    law, entry, turn, item
                )
                first, last = min(first, index if matters else end), index + 1 if matters else last
                if matters:
                    announce_item(awake, entry.row)
                    prefetch(awake.before, entry.row, 0)
            at, end = first, last
        cursors[kept, AT], cursors[kept, END] = at, end
        kept += at < end
    return kept


@inlined
def next_candidate(lineup: Lineup, opened: int, weight_max: int) -> int:
    """The entry of the lowest turn under any cursor that is light enough, or NONE."""
    cursors, entries, best, lowest = lineup.cursors, lineup.entries, NONE, len(lineup.order)
    for cursor in range(opened):
        at, end = cursors[cursor, AT], cursors[cursor, END]
        while at < end and lineup.weights[entries[at].row] > weight_max:
            at += 1
            if at % RUN == 0 and at + RUN <= end:
                at = _skip_runs(lineup.entries, lineup.weights, lineup.tree, at, end, weight_max)
        cursors[cursor, AT] = at
        if at < end and entries[at].turn < lowest:
            best, lowest = cursor, entries[at].turn
    if best == NONE:
        return NONE
    cursors[best, AT] += 1
    return int(cursors[best, AT] - 1)


@helper
def _skip_runs(entries: Array, weights: Array, tree: Array, at: int, end: int, limit: int) -> int:
    """From the start of a run, skip all whole runs that hold nothing up to a weight."""
    leaves = len(tree) // 2
    node, width = leaves + at // RUN, RUN
    while at + RUN <= end:
        if tree[node] > limit:
            at, node = at + width, node + 1
            while not node & 1:
                node, width = node >> 1, width << 1
        elif node < leaves:
            node, width = node << 1, width >> 1
        else:
            least = UNFIT
            for index in range(at, at + RUN):
                least = min(least, weights[entries[index].row])
            if least <= limit:
                break
            raised, tree[LEARNED] = node, True
            while raised and tree[raised] != least:
                tree[raised] = least
                raised, least = raised >> 1, min(least, tree[raised ^ 1])
    return at
