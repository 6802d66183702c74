"""The merge index: an item's neighbours in ascending id, however dense the pile.

Each item that may merge is entered in the bucket of its old position and that of its new one.
Its weight is the least that it would add to a merge. A tree of least weights over runs of
entries skips, in a few steps, any stretch of items that are gone, full or too large.

Id order is random in space, so in a large world every look at an item would wait for memory.
Hence entries carry rough positions, which rule most candidates out, and reads are prefetched.
"""

from typing import Annotated

import numpy as np

from clumpsim.engine.arrays import NONE, Rows, power_of_two
from clumpsim.engine.items.records import (
    AGELESS,
    DELAY_FELL,
    GONE,
    MERGEABLE,
    ROW_MASK,
    AwakeItems,
    Item,
    position_before,
)
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.merging.grid import cell_key, cells_in_reach, key_at, rough
from clumpsim.engine.merging.policy import cap_of
from clumpsim.engine.params import Params
from clumpsim.jit import Array, Record, Shared, helper, inlined, kernel, prefetch, record

UNFIT = 255  # the weight of an item that cannot merge
WEIGHT_MAX = UNFIT - 1
RUN = 16  # entries under a leaf of the tree
CURSORS_MAX = 8
AT, END = 0, 1
RAISED = 0  # the tree's root is at 1; its entry 0 says whether any bound has been raised
AHEAD = 4  # turns between a prefetch and its read

ENTRY = record(
    turn="i4", row="i4", bucket="i4", x="i2", y="i2", z="i2", old_x="i2", old_y="i2", old_z="i2"
)


class MergeIndex(Shared):
    """The items that take a turn in the serial pass."""

    order: Annotated[Array, np.int64]  # ids above ROW_BITS, rows below; a turn is an index into it
    turns: int
    buckets: int
    starts: Rows  # of each bucket in `entries`
    entries: Annotated[Array, ENTRY]
    drafts: Annotated[Array, ENTRY]  # the entries before they are sorted by bucket
    weights: Annotated[Array, np.uint8]  # by row
    leaves: int
    tree: Annotated[Array, np.uint8]
    cursors: Annotated[Array, np.int64, 2]

    def __init__(self, order: Array, rows: int) -> None:
        """With room for as many turns as `order` is long, of rows below `rows`."""
        self.order, self.turns = order, len(order)
        self.starts = np.empty(power_of_two(len(order)) + 1, np.int32)
        self.entries, self.drafts = np.empty(2 * len(order), ENTRY), np.empty(2 * len(order), ENTRY)
        self.weights = np.empty(rows, np.uint8)
        self.tree = np.empty(2 * power_of_two(2 * len(order) // RUN + 1), np.uint8)
        self.cursors = np.empty((CURSORS_MAX, 2), np.int64)


@inlined
def weight_of(params: Params, kinds: Kinds, item: Item) -> int:
    if not 0 < item.count < cap_of(params, kinds, item) or item.age >= params.merge_age_limit:
        return UNFIT
    return 0 if params.pairs_any_counts else int(min(item.count, WEIGHT_MAX))


@inlined
def row_at(index: MergeIndex, turn: int) -> int:
    return int(index.order[min(turn, index.turns - 1)] & ROW_MASK)


@inlined
def prefetch_item(awake: AwakeItems, row: int) -> None:
    prefetch(awake.items, row, 0)
    prefetch(awake.items, row, 72)


@kernel("items", fixed=True)
def build_index(params: Params, kinds: Kinds, awake: AwakeItems, index: MergeIndex) -> None:
    """Index the turns in `order`, and set the timers back to before each item's turn."""
    index.buckets = index.leaves = 1
    while index.buckets < index.turns:
        index.buckets *= 2
    while index.leaves <= 2 * index.turns // RUN:
        index.leaves *= 2
    starts, drafts, mask, drafted = index.starts, index.drafts, index.buckets - 1, 0
    for bucket in range(index.buckets + 1):
        starts[bucket] = 0
    for turn in range(index.turns):
        prefetch_item(awake, row_at(index, turn + 4 * AHEAD))
        prefetch(awake.before, row_at(index, turn + 4 * AHEAD), 0)
        row = row_at(index, turn)
        item, before, marks = awake.items[row], position_before(awake, row), awake.marks[row]
        item.age -= item.age != AGELESS
        item.pickup_delay += marks & DELAY_FELL != 0
        index.weights[row] = weight_of(params, kinds, item)
        if awake.has_partner[row] and marks & MERGEABLE:
            draft = drafts[drafted]
            draft.turn, draft.row = turn, row
            draft.x, draft.y, draft.z = rough(item.x), rough(item.y), rough(item.z)
            draft.old_x, draft.old_y = rough(before[0]), rough(before[1])
            draft.old_z = rough(before[2])
            draft.bucket = key_at(params, item.kind, (item.x, item.y, item.z)) & mask
            drafts[drafted + 1] = draft
            old = key_at(params, item.kind, before) & mask
            drafts[drafted + 1].bucket = old
            drafted += 1 + (old != draft.bucket)
    for at in range(drafted):
        starts[drafts[at].bucket] += 1
    for bucket in range(1, index.buckets + 1):
        starts[bucket] += starts[bucket - 1]
    for slot in range(drafted - 1, -1, -1):
        prefetch(starts, drafts[max(slot - 8 * AHEAD, 0)].bucket, 0)
        prefetch(index.entries, starts[drafts[max(slot - 4 * AHEAD, 0)].bucket] - 1, 0)
        starts[drafts[slot].bucket] -= 1
        index.entries[starts[drafts[slot].bucket]] = drafts[slot]
    _reset_tree(index)


@inlined
def _reset_tree(index: MergeIndex) -> None:
    """The tree holds lower bounds, which `_skip_runs` raises when it finds them too low."""
    for node in range(2 * index.leaves):
        index.tree[node] = 0


@inlined
def reweigh(index: MergeIndex, row: int, weight: int) -> None:
    if weight < index.weights[row] and index.tree[RAISED]:  # only a hopper lowers a weight
        _reset_tree(index)
    index.weights[row] = weight


@inlined
def note_count(
    params: Params, kinds: Kinds, awake: AwakeItems, index: MergeIndex, row: int
) -> None:
    if awake.items[row].count == 0:
        awake.marks[row] = GONE
    reweigh(index, row, weight_of(params, kinds, awake.items[row]))


@inlined
def prefetch_later_turns(params: Params, awake: AwakeItems, index: MergeIndex, turn: int) -> None:
    """Prefetch what later turns will read: their items, and then their buckets' entries."""
    row = row_at(index, turn + 3 * AHEAD)
    prefetch_item(awake, 0 if index.weights[row] == UNFIT else row)
    row = row_at(index, turn + AHEAD)
    if index.weights[row] != UNFIT:
        item = awake.items[row]
        low, high = cells_in_reach(params, (item.x, item.y, item.z), (item.x, item.y, item.z))
        for x in (low[0], high[0]):
            for z in (low[2], high[2]):
                bucket = cell_key(item.kind, x, low[1], z) & index.buckets - 1
                prefetch(index.entries, index.starts[bucket], 0)
                prefetch(index.entries, index.starts[bucket], 64)


@inlined
def open_cursors(params: Params, index: MergeIndex, item: Item) -> int:
    """Point a cursor at each bucket that is in reach and not empty. Returns how many."""
    opened, mask = 0, index.buckets - 1
    low, high = cells_in_reach(params, (item.x, item.y, item.z), (item.x, item.y, item.z))
    for y in range(low[1], high[1] + 1):
        for east, south in ((0, 0), (1, 0), (0, 1), (1, 1)):
            x, z = low[0] + east, low[2] + south
            bucket = cell_key(item.kind, x, y, z) & mask
            start, end = index.starts[bucket], index.starts[bucket + 1]
            index.cursors[opened, AT], index.cursors[opened, END] = start, end
            opened += (start < end) & (x <= high[0]) & (z <= high[2])
    return opened


@inlined
def may_reach(params: Params, entry: Record, turn: int, item: Item) -> bool:
    """Whether an entry, where it is seen in this turn, is roughly in reach of the item."""
    moved = entry.turn < turn
    side, up = rough(params.reach) + 1, rough(params.reach_y) + 1
    return bool(
        (entry.turn != turn)
        & (np.uint16((entry.x if moved else entry.old_x) - rough(item.x) + side) <= 2 * side)
        & (np.uint16((entry.y if moved else entry.old_y) - rough(item.y) + up) <= 2 * up)
        & (np.uint16((entry.z if moved else entry.old_z) - rough(item.z) + side) <= 2 * side)
    )


@inlined
def narrow_cursors(
    params: Params,
    awake: AwakeItems,
    index: MergeIndex,
    opened: int,
    turn: int,
    item: Item,
    weight_max: int,
) -> int:
    """In short buckets, move the cursors to the entries that matter. Returns how many are left."""
    cursors, kept = index.cursors, 0
    for cursor in range(opened):
        at, end = cursors[cursor, AT], cursors[cursor, END]
        if end - at <= RUN:
            first, last = end, at
            for slot in range(at, end):
                entry = index.entries[slot]
                matters = (index.weights[entry.row] <= weight_max) & may_reach(
                    params, entry, turn, item
                )
                first, last = min(first, slot if matters else end), slot + 1 if matters else last
                if matters:
                    prefetch_item(awake, entry.row)
                    prefetch(awake.before, entry.row, 0)
            at, end = first, last
        cursors[kept, AT], cursors[kept, END] = at, end
        kept += at < end
    return kept


@inlined
def next_candidate(index: MergeIndex, opened: int, weight_max: int) -> int:
    """The entry of the lowest turn under any cursor that is light enough, or NONE."""
    cursors, entries, best, lowest = index.cursors, index.entries, NONE, index.turns
    for cursor in range(opened):
        at, end = cursors[cursor, AT], cursors[cursor, END]
        while at < end and index.weights[entries[at].row] > weight_max:
            at += 1
            if at % RUN == 0 and at + RUN <= end:
                at = _skip_runs(index, at, end, weight_max)
        cursors[cursor, AT] = at
        if at < end and entries[at].turn < lowest:
            best, lowest = cursor, entries[at].turn
    if best == NONE:
        return NONE
    cursors[best, AT] += 1
    return int(cursors[best, AT] - 1)


@helper
def _skip_runs(index: MergeIndex, at: int, end: int, limit: int) -> int:
    """From the start of a run, skip all whole runs that hold nothing up to a weight."""
    entries, weights, tree, leaves = index.entries, index.weights, index.tree, index.leaves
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
            for slot in range(at, at + RUN):
                least = min(least, weights[entries[slot].row])
            if least <= limit:
                break
            raised, tree[RAISED] = node, True
            while raised and tree[raised] != least:
                tree[raised] = least
                raised, least = raised >> 1, min(least, tree[raised ^ 1])
    return at
