"""The broad phase: finding out, in parallel, which few items might merge in this tick.

It may flag too many but never too few. At its turn the lower id of a pair sees the higher one
where that was; the higher sees the lower where it is now. Either way the lower id is at its
new position, so only new positions are hashed, and the higher id looks from both of its own.
"""

from math import floor
from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Vector
from clumpsim.engine.arrays import NONE
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.motion import Motion, move_new_rows
from clumpsim.engine.items.records import (
    CHANGED_CELL,
    CLOCK_PERIOD,
    HAS_PARTNER,
    IN_HOPPER,
    MERGEABLE,
    PARTNER_CHAIN,
    RESTING,
    ROW_BITS,
    ROW_MASK,
    WAKES_PARTNER,
    AwakeItems,
    Item,
    SleepingItems,
    position_before,
)
from clumpsim.engine.items.sleep import kind_bit, presence_in, wake
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.merging.grid import (
    BUCKETS_PER_ROW,
    HASH_EAST,
    HASH_SOUTH,
    QUERY_BITS,
    SIGNATURE_BITS,
    SLACK,
    WIDE,
    cell_hash,
    cell_key,
    cells_in_reach,
    lifted,
    tiled_key,
)
from clumpsim.engine.merging.index import prefetch_item
from clumpsim.engine.merging.policy import cap_of, in_reach, largest_partner
from clumpsim.engine.params import Params
from clumpsim.engine.system import System
from clumpsim.jit import Array, Kernel, callback, inlined, kernel, prefetch

Pairs = Annotated[Array, np.int64]  # two rows in each number
BATCH_ROWS = 256
WORKLIST_PAIRS = 4 * BATCH_ROWS
HASH_DIAGONAL = HASH_EAST + HASH_SOUTH
CHAIN_STEPS_MAX = 3  # a longer chain is not walked: all on it are taken to have a partner
PAIRS_LENGTH = WORKLIST_PAIRS * (1 + CHAIN_STEPS_MAX)
PREFETCH_ROWS = 2**14  # further than a line of tiles is long, whose buckets are read too


class BroadPhase(System):
    motion: Motion  # a sleeper that is woken as a partner still needs its tick
    params: Params
    kinds: Kinds
    awake: AwakeItems
    asleep: SleepingItems
    buckets: Annotated[Array, np.uint32]
    pairs: Pairs

    phase = "search"

    def __init__(self, motion: Motion, asleep: SleepingItems) -> None:
        self.motion, self.params, self.kinds = motion, motion.params, motion.kinds
        self.awake, self.asleep = motion.awake, asleep
        self.buckets, self.pairs = np.empty(0, np.uint32), np.empty(PAIRS_LENGTH, np.int64)

    def kernel(self) -> Kernel[..., int]:
        return find_partners

    @callback
    def resize_buckets(self, buckets: int) -> None:
        self.buckets = np.empty(2 * buckets, np.uint32)

    @callback
    def search_in_parallel(self) -> int:
        def search(start: int, end: int) -> int:
            return search_rows(self, start, end, np.empty(PAIRS_LENGTH, np.int64))

        return self.motion.threads.share(search, 0, self.awake.moved)


@kernel("items")
def find_partners(phase: BroadPhase, now: int) -> int:
    awake = phase.awake
    if not awake.all_marks & MERGEABLE:
        return NEVER
    rows, buckets = awake.moved, awake.buckets
    if not buckets <= len(phase.buckets) <= 8 * buckets + 2**16:
        phase.resize_buckets(buckets)
    link_rows(phase, buckets)
    if rows >= phase.motion.threads.rows_min:
        awake.all_marks |= phase.search_in_parallel()
    else:
        awake.all_marks |= search_rows(phase, 0, rows, phase.pairs)
    if awake.all_marks & WAKES_PARTNER:
        for row in range(rows):
            while awake.marks[row] & WAKES_PARTNER:
                bucket = bucket_to_wake(phase, row)
                if bucket == NONE:
                    break
                while phase.asleep.heads[PARTNER_CHAIN, bucket] != NONE:
                    wake(awake, phase.asleep, phase.asleep.heads[PARTNER_CHAIN, bucket], now - 1)
        move_new_rows(phase.motion)
        for row in range(rows, awake.moved):
            awake.has_partner[row] = True
    return NEVER


@inlined
def _signature(key: int) -> int:
    """A bucket holds 1 + its first row, and above that a bit for each signature on its chain.

    A key whose bit is not set is not on the chain, which spares most searches a walk along it.
    """
    return 1 << (ROW_BITS + (key & (1 << SIGNATURE_BITS) - 1))


@kernel("items", fixed=True)
def link_rows(phase: BroadPhase, bucket_count: int) -> None:
    """Chain the mergeable rows by the keys that the motion pass left in `awake.chain`."""
    awake, buckets = phase.awake, phase.buckets
    for bucket in range(bucket_count):
        buckets[bucket] = 0
    for row in range(awake.moved):
        prefetch(buckets, min(BUCKETS_PER_ROW * (row + PREFETCH_ROWS), bucket_count), 0)
        if awake.marks[row] & MERGEABLE:
            key = awake.chain[row]
            word = buckets[key >> SIGNATURE_BITS]
            awake.chain[row] = word & ROW_MASK
            buckets[key >> SIGNATURE_BITS] = word & ~ROW_MASK | _signature(key) | row + 1


@inlined
def _least_count(awake: AwakeItems, row: int) -> int:
    """Before it merges, only a hopper can lower an item's count."""
    return 0 if awake.marks[row] & IN_HOPPER else int(awake.items[row].count)


@inlined
def _largest_partner(phase: BroadPhase, row: int) -> int:
    cap = cap_of(phase.params, phase.kinds, phase.awake.items[row])
    return largest_partner(phase.params, cap, _least_count(phase.awake, row))


@inlined
def _positions(awake: AwakeItems, row: int) -> tuple[Vector, Vector]:
    item = awake.items[row]
    return position_before(awake, row), (item.x, item.y, item.z)


@kernel("items", fixed=True)
def search_rows(phase: BroadPhase, start: int, end: int, pairs: Pairs) -> int:
    """Set `has_partner` and WAKES_PARTNER for these rows. Returns which it set.

    Whether a bucket holds anyone is a coin toss, and a branch on that would wait out each cache
    miss. So pairs are first gathered, then tested, both without branching on what was read.
    """
    awake, found = phase.awake, 0
    for first in range(start, end, BATCH_ROWS):
        gathered = 0
        for row in range(first, min(first + BATCH_ROWS, end)):
            later = min(row + PREFETCH_ROWS, awake.moved)
            prefetch(phase.buckets, BUCKETS_PER_ROW * later, 0)
            prefetch(awake.outlines, later, 0)
            prefetch(awake.chain, later, 0)
            query = awake.queries[row]
            if awake.marks[row] & MERGEABLE and query != WIDE:
                x, z, bits = query >> 2, query >> 2 + QUERY_BITS, query >> 24
                east, south, following = query & 1, query >> 1 & 1, awake.chain[row]
                for wanted, key in (
                    (1, tiled_key(awake.shares, x, z, bits)),
                    (east, tiled_key(awake.shares, x + 1, z, bits + HASH_EAST)),
                    (south, tiled_key(awake.shares, x, z + 1, bits + HASH_SOUTH)),
                    (east & south, tiled_key(awake.shares, x + 1, z + 1, bits + HASH_DIAGONAL)),
                ):
                    gathered = _gather(phase.buckets, pairs, gathered, row, following, key, wanted)
        found |= check_pairs(phase, pairs, gathered)
        found |= search_wide_rows(phase, first, min(first + BATCH_ROWS, end), pairs)
    return found | (search_sleepers(phase, start, end) if phase.asleep.mergeable else 0)


@kernel("items", fixed=True)
def search_wide_rows(phase: BroadPhase, start: int, end: int, pairs: Pairs) -> int:
    """For those that are fast, or reach into two layers of cells."""
    awake, gathered, found = phase.awake, 0, 0
    for row in range(start, end):
        if awake.queries[row] != WIDE or not awake.marks[row] & MERGEABLE:
            continue
        kind, following = awake.items[row].kind, awake.chain[row]
        (old, new), lift = _positions(awake, row), awake.grid_lift
        low, high = cells_in_reach(phase.params, lifted(old, lift), lifted(new, lift))
        x, y, z = low
        while y <= high[1]:
            key = tiled_key(awake.shares, x, z, cell_hash(kind, x, y, z))
            gathered = _gather(phase.buckets, pairs, gathered, row, following, key, 1)
            if gathered == WORKLIST_PAIRS:
                found, gathered = found | check_pairs(phase, pairs, gathered), 0
            # One flat loop: nested ones cost more to set up than their few rounds take.
            z = z + 1 if z < high[2] else low[2]
            x = x if z != low[2] else x + 1 if x < high[0] else low[0]
            y += (z == low[2]) & (x == low[0])
    return found | (check_pairs(phase, pairs, gathered) if gathered else 0)


@kernel("items", fixed=True)
def search_sleepers(phase: BroadPhase, start: int, end: int) -> int:
    awake, found = phase.awake, 0
    for row in range(start, end):
        if awake.marks[row] & MERGEABLE:
            old, new = _positions(awake, row)
            near = _sleepers_about(phase.params, phase.asleep, awake.items[row].kind, old, new)
            if near and bucket_to_wake(phase, row) != NONE:
                awake.has_partner[row] = True
                awake.marks[row] |= WAKES_PARTNER
                found = HAS_PARTNER | WAKES_PARTNER
    return found


@inlined
def _gather(
    buckets: Array, pairs: Pairs, count: int, row: int, following: int, key: int, wanted: int
) -> int:
    """Pair a row with the first other in a bucket. The pair only counts if it may be of use."""
    word = buckets[np.uint64(key >> SIGNATURE_BITS)]
    first = following if word & ROW_MASK == row + 1 else word & ROW_MASK
    pairs[np.uint64(count)] = row << ROW_BITS | first
    # In bits, since the compiler turns comparisons back into branches.
    signed = word >> ROW_BITS + (key & (1 << SIGNATURE_BITS) - 1)
    return int(count + (wanted & signed & first + ROW_MASK >> ROW_BITS))


@kernel("items", fixed=True)
def check_pairs(phase: BroadPhase, pairs: Pairs, count: int) -> int:
    """Test each pair, and move it along its chain, for at most CHAIN_STEPS_MAX steps.

    The rest of `pairs`, from WORKLIST_PAIRS on, takes those whose outlines are close.
    """
    awake, found, close = phase.awake, 0, WORKLIST_PAIRS
    for _ in range(CHAIN_STEPS_MAX):
        kept = 0
        for index in range(count):
            row, other_row = pairs[index] >> ROW_BITS, (pairs[index] - 1) & ROW_MASK
            own, other = awake.outlines[row], awake.outlines[other_row]
            pairs[close] = row << ROW_BITS | other_row
            close += (
                (np.uint16(other.x - own.x + own.reach) <= 2 * own.reach)
                & (np.uint16(other.z - own.z + own.reach) <= 2 * own.reach)
                & (other.kind == own.kind)
                & (other_row != row)
            )
            following = awake.chain[other_row]
            pairs[kept] = row << ROW_BITS | following
            kept += following != 0
        count = kept
    for index in range(WORKLIST_PAIRS, close):
        prefetch_item(awake, pairs[index] & ROW_MASK)
        prefetch_item(awake, pairs[index] >> ROW_BITS)
        prefetch(awake.before, pairs[index] >> ROW_BITS, 0)
    for index in range(WORKLIST_PAIRS, close):
        row, other_row = pairs[index] >> ROW_BITS, pairs[index] & ROW_MASK
        settled = awake.has_partner[row] & awake.has_partner[other_row]
        if not settled and _are_partners(phase, row, other_row):
            awake.has_partner[row] = awake.has_partner[other_row] = True
            found = HAS_PARTNER
    for index in range(count):  # each row on a long chain gets here through its own bucket
        awake.has_partner[pairs[index] >> ROW_BITS] = True
        found = HAS_PARTNER
    return found


@inlined
def searches_now(params: Params, item: Item, marks: int) -> bool:
    period = 2 if marks & CHANGED_CELL else CLOCK_PERIOD
    return bool(params.every_tick or item.clock % period == 0)


@inlined
def _needs_to_know(params: Params, awake: AwakeItems, row: int) -> bool:
    """Whether it would merge in this tick, or must not fall asleep, if it had a partner."""
    marks = awake.marks[row]
    return bool(searches_now(params, awake.items[row], marks) or marks & RESTING)


@inlined
def _are_partners(phase: BroadPhase, row: int, other_row: int) -> bool:
    params, awake = phase.params, phase.awake
    item, other = awake.items[row], awake.items[other_row]
    old, new = _positions(awake, row)
    near = in_reach(params, old, other) | in_reach(params, new, other)
    if not near & (other.kind == item.kind) & (other.id < item.id):
        return False
    if not (_needs_to_know(params, awake, row) or _needs_to_know(params, awake, other_row)):
        return False
    return _least_count(awake, other_row) <= _largest_partner(phase, row)


@inlined
def _sleepers_about(
    params: Params, asleep: SleepingItems, kind: int, old: Vector, new: Vector
) -> bool:
    reach, present = params.reach + SLACK, 0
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


@kernel("items", fixed=True)
def bucket_to_wake(phase: BroadPhase, row: int) -> int:
    """A bucket of sleepers that holds a partner for this row or has a long chain, or NONE."""
    params, asleep = phase.params, phase.asleep
    kind, mask = phase.awake.items[row].kind, len(asleep.least_count) - 1
    old, new = _positions(phase.awake, row)
    largest = _largest_partner(phase, row)
    low, high = cells_in_reach(params, old, new)
    for y in range(low[1], high[1] + 1):
        for x in range(low[0], high[0] + 1):
            for z in range(low[2], high[2] + 1):
                bucket = cell_key(kind, x, y, z) & mask
                sleeper, walked = asleep.heads[PARTNER_CHAIN, bucket], 0
                while sleeper != NONE and asleep.least_count[bucket] <= largest:
                    other = asleep.items[sleeper]
                    if walked == CHAIN_STEPS_MAX or (
                        (other.kind == kind)
                        & (other.count <= largest)
                        & (in_reach(params, old, other) | in_reach(params, new, other))
                    ):
                        return bucket
                    sleeper, walked = asleep.entries[sleeper].next[PARTNER_CHAIN], walked + 1
    return NONE
