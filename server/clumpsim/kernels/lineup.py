"""The index of the serial pass: an item's neighbours in ascending id, however dense the pile.

Each item that may merge is entered in the bucket of its old position and that of its new one.
A tree of minimum weights over the entries skips, in a few steps, any run of items that are
gone, full, or too large to merge with.
"""

from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import cap_of, cell_key, cells_in_reach, key_at
from clumpsim.kernels.records import (
    AGELESS,
    DELAY_FELL,
    LISTED,
    NONE,
    Array,
    Awake,
    Lineup,
    Record,
)
from clumpsim.limits import COUNT_MAX

UNFIT = COUNT_MAX  # the weight of an item that cannot merge
CURSORS_MAX = 8
AT, END = 0, 1


@inlined
def _weight(law: Record, kinds: Array, item: Record) -> int:
    if not 0 < item.count < cap_of(law, kinds, item):
        return UNFIT
    return 0 if law.clumping else int(item.count)


@kernel
def line_up(law: Record, kinds: Array, awake: Awake, lineup: Lineup) -> None:
    """Build the index, and set the timers back to before each item's turn.

    `starts` comes zeroed, `places` full of NONE and `tree` of UNFIT.
    """
    starts, places, tree = lineup.starts, lineup.places, lineup.tree
    mask, leaves = len(starts) - 2, len(tree) // 2
    for turn in range(len(lineup.rows)):
        row = lineup.rows[turn]
        item, before = awake.items[row], awake.before[row]
        item.age -= item.age != AGELESS
        item.pickup_delay += awake.marks[row] & DELAY_FELL != 0
        if awake.has_partner[row] and awake.marks[row] & LISTED:
            new = key_at(law, item.kind, (item.x, item.y, item.z)) & mask
            old = key_at(law, item.kind, (before[0], before[1], before[2])) & mask
            places[turn, 0] = new
            starts[new] += 1
            if old != new:
                places[turn, 1] = old
                starts[old] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for turn in range(len(lineup.rows) - 1, -1, -1):
        for which in range(2):
            bucket = places[turn, which]
            if bucket != NONE:
                starts[bucket] -= 1
                place = places[turn, which] = starts[bucket]
                lineup.turns[place] = turn
                tree[leaves + place] = _weight(law, kinds, awake.items[lineup.rows[turn]])
    for node in range(leaves - 1, 0, -1):
        tree[node] = min(tree[2 * node], tree[2 * node + 1])


@helper
def reweigh(law: Record, kinds: Array, lineup: Lineup, turn: int, item: Record) -> None:
    tree = lineup.tree
    for which in range(2):
        if lineup.places[turn, which] != NONE:
            node, weight = len(tree) // 2 + lineup.places[turn, which], _weight(law, kinds, item)
            while node and tree[node] != weight:
                tree[node] = weight
                node, weight = node >> 1, min(weight, tree[node ^ 1])


@inlined
def open_cursors(law: Record, lineup: Lineup, item: Record) -> int:
    """Point a cursor at each bucket that is in reach and not empty. Returns how many."""
    opened, mask = 0, len(lineup.starts) - 2
    xs, ys, zs = cells_in_reach(law, (item.x, item.y, item.z), (item.x, item.y, item.z))
    for y in ys:
        for x in xs:
            for z in zs:
                bucket = cell_key(item.kind, x, y, z) & mask
                start, end = lineup.starts[bucket], lineup.starts[bucket + 1]
                if start < end:
                    lineup.cursors[opened, AT], lineup.cursors[opened, END] = start, end
                    opened += 1
    return opened


@inlined
def next_candidate(lineup: Lineup, opened: int, weight_max: int) -> int:
    """The lowest turn under any cursor that is light enough, or NONE. The cursors pass it."""
    cursors, lowest = lineup.cursors, NONE
    for cursor in range(opened):
        at = _next_fit(lineup.tree, cursors[cursor, AT], cursors[cursor, END], weight_max)
        cursors[cursor, AT] = at
        if at < cursors[cursor, END] and (lowest == NONE or lineup.turns[at] < lowest):
            lowest = lineup.turns[at]
    for cursor in range(opened):
        at = cursors[cursor, AT]
        if at < cursors[cursor, END] and lineup.turns[at] == lowest:
            cursors[cursor, AT] += 1
    return lowest


@inlined
def _next_fit(tree: Array, at: int, end: int, weight_max: int) -> int:
    """The first entry from `at` that is light enough; `end` or more if there is none."""
    node, width = len(tree) // 2 + at, 1
    while at < end and tree[node] > weight_max:
        at, node = at + width, node + 1
        while not node & 1:
            node, width = node >> 1, width << 1
    while at < end and width > 1:
        node, width = node << 1, width >> 1
        if tree[node] > weight_max:
            at, node = at + width, node + 1
    return at
