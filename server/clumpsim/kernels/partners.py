"""Finding out, in parallel, which few items might merge in this tick.

It may flag too many but never too few. At its turn the lower id of a pair sees the higher one
where that was; the higher sees the lower where it is now. Either way the lower id is at its
new position, so only new positions are hashed, and the higher id looks from both of its own.
"""

from math import floor

import numpy as np

from clumpsim.kernels.compiling import helper, inlined, kernel, prefetch
from clumpsim.kernels.grid import (
    CROWD,
    SIGNATURE_BITS,
    SLACK,
    cell_key,
    cells_in_reach,
    in_reach,
    tiled_key,
)
from clumpsim.kernels.lineup import announce_item
from clumpsim.kernels.records import (
    HAS_PARTNER,
    IN_HOPPER,
    LISTED,
    NEEDS_TURN,
    NONE,
    PARTNER_CHAIN,
    ROW_BITS,
    ROW_MASK,
    WAKES_PARTNER,
    Array,
    Asleep,
    Awake,
    Books,
    Record,
    Vector,
)
from clumpsim.kernels.sleep import kind_bit, presence_in, wake
from clumpsim.limits import COUNT_MAX

WORKLIST_PAIRS = 512


@inlined
def _signature(key: int) -> int:
    """A bucket is 1 + its first row, under eight bits that tell most strangers to pass it by."""
    return 1 << (ROW_BITS + (key & (1 << SIGNATURE_BITS) - 1))


@kernel
def link(awake: Awake, end: int, buckets: Array) -> None:
    """Chain the listed rows by the keys that the motion pass left in `awake.chain`."""
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for row in range(end):
        if awake.marks[row] & LISTED:
            key = awake.chain[row]
            word = buckets[key >> SIGNATURE_BITS]
            awake.chain[row] = word & ROW_MASK
            buckets[key >> SIGNATURE_BITS] = word & ~ROW_MASK | _signature(key) | row + 1


@inlined
def _least_count(awake: Awake, row: int) -> int:
    """Before it merges, only a hopper can lower an item's count."""
    return 0 if awake.marks[row] & IN_HOPPER else int(awake.items[row].count)


@inlined
def _room(law: Record, kinds: Array, awake: Awake, row: int) -> int:
    """The largest count that this row could merge with."""
    if law.clumping:
        return COUNT_MAX
    return int(kinds[awake.items[row].kind].stack_size - _least_count(awake, row))


@inlined
def _positions(awake: Awake, row: int) -> tuple[Vector, Vector]:
    item, before = awake.items[row], awake.before
    return (before[row, 0], before[row, 1], before[row, 2]), (item.x, item.y, item.z)


@kernel
def search(
    law: Record,
    books: Books,
    awake: Awake,
    asleep: Asleep,
    buckets: Array,
    start: int,
    end: int,
    pairs: Array,
) -> int:
    """Set `has_partner` and WAKES_PARTNER for these rows. Returns which it set.

    Whether a bucket holds anyone is a coin toss, and a branch on that would wait out each cache
    miss. So pairs are first gathered, then tested, both without branching on what was read.
    """
    gathered = found = 0
    for row in range(start, end):
        if not awake.marks[row] & LISTED:
            continue
        kind, following = awake.items[row].kind, awake.chain[row]
        old, new = _positions(awake, row)
        low, high = cells_in_reach(law, old, new)
        for y in range(low[1], high[1] + 1):
            for x in range(low[0], high[0] + 1, 2):
                for z in range(low[2], high[2] + 1, 2):
                    if gathered > WORKLIST_PAIRS - 4:
                        found |= _test_pairs(law, books.kinds, awake, pairs, gathered)
                        gathered = 0
                    for east, south in ((0, 0), (1, 0), (0, 1), (1, 1)):
                        key = tiled_key(awake.tiles, kind, x + east, y, z + south)
                        wanted = (x + east <= high[0]) & (z + south <= high[2])
                        gathered = _gather(buckets, pairs, gathered, row, following, key, wanted)
        if (
            books.tally.listed_asleep
            and _sleepers_about(law, asleep, kind, old, new)
            and _bucket_to_wake(law, books.kinds, awake, asleep, row) != NONE
        ):
            awake.has_partner[row] = True
            awake.marks[row] |= WAKES_PARTNER
            found |= HAS_PARTNER | WAKES_PARTNER
    return found | _test_pairs(law, books.kinds, awake, pairs, gathered)


@inlined
def _gather(
    buckets: Array, pairs: Array, count: int, row: int, following: int, key: int, wanted: bool
) -> int:
    """Pair a row with the first other in a bucket. The pair only counts if it may be of use."""
    word = buckets[np.uint64(key >> SIGNATURE_BITS)]
    first = following if word & ROW_MASK == row + 1 else word & ROW_MASK
    pairs[np.uint64(count)] = row << ROW_BITS | first
    return int(count + (wanted & (first != 0) & (word & _signature(key) != 0)))


@helper
def _test_pairs(law: Record, kinds: Array, awake: Awake, pairs: Array, count: int) -> int:
    """Test each pair, and move it along its chain, until all chains or the patience ends."""
    found = 0
    for _ in range(CROWD):
        kept = 0
        for index in range(count):
            row, other_row = pairs[index] >> ROW_BITS, (pairs[index] - 1) & ROW_MASK
            ahead = (pairs[min(index + 8, count - 1)] - 1) & ROW_MASK
            announce_item(awake, ahead)
            prefetch(awake.chain, ahead, 0)
            settled = awake.has_partner[row] & awake.has_partner[other_row]
            if not settled and _are_partners(law, kinds, awake, row, other_row):
                awake.has_partner[row] = awake.has_partner[other_row] = True
                found = HAS_PARTNER
            following = awake.chain[other_row]
            pairs[np.uint64(kept)] = row << ROW_BITS | following
            kept += following != 0
        count = kept
    for index in range(count):  # everyone in a crowd sees that in their own bucket
        awake.has_partner[pairs[index] >> ROW_BITS] = True
        found = HAS_PARTNER
    return found


@inlined
def _are_partners(law: Record, kinds: Array, awake: Awake, row: int, other_row: int) -> bool:
    item, other = awake.items[row], awake.items[other_row]
    old, new = _positions(awake, row)
    near = in_reach(law, old, other) | in_reach(law, new, other)
    if not near & (other.kind == item.kind) & (other.id < item.id):
        return False
    return _least_count(awake, other_row) <= _room(law, kinds, awake, row)


@inlined
def _sleepers_about(law: Record, asleep: Asleep, kind: int, old: Vector, new: Vector) -> bool:
    reach, present = law.reach + SLACK, 0
    west, east = floor(min(old[0], new[0]) - reach) >> 4, floor(max(old[0], new[0]) + reach) >> 4
    north, south = floor(min(old[2], new[2]) - reach) >> 4, floor(max(old[2], new[2]) + reach) >> 4
    if (east - west < 2) & (south - north < 2):  # as nearly always; a loop would be mispredicted
        for x, z in ((west, north), (east, north), (west, south), (east, south)):
            present |= presence_in(asleep, x, z).kinds
    else:
        for x in range(west, east + 1):
            for z in range(north, south + 1):
                present |= presence_in(asleep, x, z).kinds
    return present & kind_bit(kind) != 0


@helper
def _bucket_to_wake(law: Record, kinds: Array, awake: Awake, asleep: Asleep, row: int) -> int:
    """A bucket of sleepers that holds a partner for this row, or a crowd."""
    kind, mask = awake.items[row].kind, len(asleep.least_count) - 1
    old, new = _positions(awake, row)
    room = _room(law, kinds, awake, row)
    low, high = cells_in_reach(law, old, new)
    for y in range(low[1], high[1] + 1):
        for x in range(low[0], high[0] + 1):
            for z in range(low[2], high[2] + 1):
                bucket = cell_key(kind, x, y, z) & mask
                sleeper, walked = asleep.heads[PARTNER_CHAIN, bucket], 0
                while sleeper != NONE and asleep.least_count[bucket] <= room:
                    other = asleep.items[sleeper]
                    if walked == CROWD or (
                        (other.kind == kind)
                        & (other.count <= room)
                        & (in_reach(law, old, other) | in_reach(law, new, other))
                    ):
                        return bucket
                    sleeper, walked = asleep.beds[sleeper].next[PARTNER_CHAIN], walked + 1
    return NONE


@kernel
def wake_partners(law: Record, books: Books, awake: Awake, asleep: Asleep) -> None:
    for row in range(books.tally.awake):
        while awake.marks[row] & WAKES_PARTNER:
            bucket = _bucket_to_wake(law, books.kinds, awake, asleep, row)
            if bucket == NONE:
                break
            while asleep.heads[PARTNER_CHAIN, bucket] != NONE:
                wake(books.tally, awake, asleep, asleep.heads[PARTNER_CHAIN, bucket], law.now - 1)


@kernel
def list_turns(awake: Awake, end: int, order: Array) -> int:
    """List the rows that must take a turn, each under its id."""
    listed = 0
    for row in range(end):
        if awake.has_partner[row] or awake.marks[row] & NEEDS_TURN:
            order[listed] = awake.items[row].id << ROW_BITS | row
            listed += 1
    return listed
