"""Finding out, in parallel, which few items might merge in this tick.

It may flag too many but never too few. At its turn the lower id of a pair sees the higher one
where that was; the higher sees the lower where it is now. Either way the lower id is at its
new position, so only new positions are hashed, and the higher id looks from both of its own.
"""

from math import floor

from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import CROWD, SLACK, cell_key, cells_in_reach, in_reach
from clumpsim.kernels.motion import BATCH
from clumpsim.kernels.records import (
    HAS_PARTNER,
    IN_HOPPER,
    LISTED,
    NEEDS_TURN,
    NONE,
    PARTNER_CHAIN,
    WAKES_PARTNER,
    Array,
    Asleep,
    Awake,
    Books,
    Record,
    Vector,
)
from clumpsim.kernels.sleep import presence_slot, wake
from clumpsim.limits import COUNT_MAX

# A bucket is 1 + its first row, under eight bits that tell most strangers to pass it by.
ROW_BITS = 24
ROW_MASK = (1 << ROW_BITS) - 1


@inlined
def _signature(key: int) -> int:
    return 1 << (ROW_BITS + (key >> 29 & 7))


@kernel
def link(awake: Awake, end: int, buckets: Array) -> None:
    """Chain the listed rows by the keys that the motion pass left in `awake.chain`."""
    mask = len(buckets) - 1
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for row in range(end):
        if awake.marks[row] & LISTED:
            key = awake.chain[row]
            word = buckets[key & mask]
            awake.chain[row] = word & ROW_MASK
            buckets[key & mask] = word & ~ROW_MASK | _signature(key) | row + 1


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
    stride: int,
) -> int:
    """Set `has_partner` and WAKES_PARTNER, in batches as `advance` does. Returns which it set."""
    found = 0
    for first in range(start, end, stride):
        for row in range(first, min(first + BATCH, end)):
            if not awake.marks[row] & LISTED:
                continue
            room = _room(law, books.kinds, awake, row)
            if _flag_awake_partners(law, awake, buckets, row, room):
                awake.has_partner[row] = True
                found |= HAS_PARTNER
            if (
                books.tally.listed_asleep
                and _sleepers_about(law, awake, asleep, row)
                and _bucket_to_wake(law, awake, asleep, row, room) != NONE
            ):
                awake.has_partner[row] = True
                awake.marks[row] |= WAKES_PARTNER
                found |= HAS_PARTNER | WAKES_PARTNER
    return found


@inlined
def _flag_awake_partners(law: Record, awake: Awake, buckets: Array, row: int, room: int) -> bool:
    item, mask, found = awake.items[row], len(buckets) - 1, False
    old, new = _positions(awake, row)
    xs, ys, zs = cells_in_reach(law, old, new)
    for y in ys:
        for x in xs:
            for z in zs:
                key = cell_key(item.kind, x, y, z)
                word = buckets[key & mask]
                if not word & _signature(key):
                    continue
                other_row, walked = (word & ROW_MASK) - 1, 0
                while other_row != NONE and walked < CROWD:
                    other = awake.items[other_row]
                    if (
                        (other.kind == item.kind)
                        & (other.id < item.id)
                        & (in_reach(law, old, other) | in_reach(law, new, other))
                    ) and _least_count(awake, other_row) <= room:
                        awake.has_partner[other_row] = found = True
                    other_row, walked = awake.chain[other_row] - 1, walked + 1
                # Everyone in a crowd sees that for themselves, in their own bucket.
                found |= other_row != NONE
    return found


@inlined
def _sleepers_about(law: Record, awake: Awake, asleep: Asleep, row: int) -> bool:
    old, new = _positions(awake, row)
    for x in _chunks_between(old[0], new[0], law.reach + SLACK):
        for z in _chunks_between(old[2], new[2], law.reach + SLACK):
            if asleep.presence[presence_slot(asleep, awake.items[row].kind, x, z)]:
                return True
    return False


@inlined
def _chunks_between(one: float, other: float, reach: float) -> range:
    return range(floor(min(one, other) - reach) >> 4, (floor(max(one, other) + reach) >> 4) + 1)


@helper
def _bucket_to_wake(law: Record, awake: Awake, asleep: Asleep, row: int, room: int) -> int:
    """A bucket of sleepers that holds a partner for this row, or a crowd."""
    kind, mask = awake.items[row].kind, len(asleep.least_count) - 1
    old, new = _positions(awake, row)
    xs, ys, zs = cells_in_reach(law, old, new)
    for y in ys:
        for x in xs:
            for z in zs:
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
            bucket = _bucket_to_wake(law, awake, asleep, row, _room(law, books.kinds, awake, row))
            if bucket == NONE:
                break
            while asleep.heads[PARTNER_CHAIN, bucket] != NONE:
                wake(books.tally, awake, asleep, asleep.heads[PARTNER_CHAIN, bucket], law.now - 1)


@kernel
def list_turns(awake: Awake, end: int, rows: Array, ids: Array) -> int:
    """List the rows that the serial pass must visit."""
    listed = 0
    for row in range(end):
        if awake.has_partner[row] or awake.marks[row] & NEEDS_TURN:
            rows[listed], ids[listed] = row, awake.items[row].id
            listed += 1
    return listed
