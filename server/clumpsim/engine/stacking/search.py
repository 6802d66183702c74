"""One round in which some items, the seekers, look for partners in ascending id.

Nothing moves in a round. So a first pass, in the order of memory, drops the seekers that have
nobody in reach, and only the surroundings of the others are sorted by id.
"""

from math import floor
from typing import Annotated

import numpy as np

from clumpsim.core.limits import COUNT_MAX
from clumpsim.engine.arrays import NONE, Rows, power_of_two, sort_keys
from clumpsim.engine.items.queries import sleepers_in
from clumpsim.engine.items.records import ROW_BITS, ROW_MASK
from clumpsim.engine.items.store import ItemStore
from clumpsim.engine.merging.grid import SLACK, cell_key
from clumpsim.engine.stacking.pairs import StackerParams, item_at, may_stack, stack_pair, woken
from clumpsim.engine.threads import Threads
from clumpsim.jit import Array, Record, Shared, callback, inlined, kernel, record

CANDIDATE = record(
    x="f8", y="f8", z="f8", id="i8", kind="i4", count="i4", row="i4", bucket="i4", next="i4"
)
BUCKETS_IN_REACH = 8
SLEEPERS_PER_QUERY = 32  # listing so many takes as long as finding those around one seeker
SORTED_IN_PLACE_MAX = 2**11  # more are worth a call of numpy
UNWANTED = 0  # as a bucket's least count


class StackSearch(Shared):
    params: StackerParams
    items: ItemStore
    threads: Threads
    candidates: Annotated[Array, CANDIDATE]  # the seekers come first
    count: int
    seekers: int
    lowest: float  # of the candidates' heights
    highest: float
    is_listed: Annotated[Array, np.bool_]  # by row; those of sleepers count from the end
    buckets: int
    heads: Rows
    least_count: Rows  # in each bucket, a lower bound
    order: Annotated[Array, np.int64]  # ids above ROW_BITS, candidates below
    near: Rows  # the buckets in reach of one seeker
    cursors: Rows  # in each of those, the candidate that was seen last

    def __init__(self, params: StackerParams, items: ItemStore, threads: Threads) -> None:
        self.params, self.items, self.threads = params, items, threads
        self.near, self.cursors = (np.zeros(BUCKETS_IN_REACH, np.int32) for _ in range(2))
        self.allocate(0)

    @callback
    def allocate(self, capacity: int) -> None:
        self.candidates, self.order = np.zeros(capacity, CANDIDATE), np.zeros(capacity, np.int64)
        self.is_listed = np.zeros(2 * capacity, bool)
        buckets = power_of_two(2 * capacity)
        self.heads, self.least_count = np.zeros(buckets, np.int32), np.zeros(buckets, np.int32)

    @callback
    def sort_many(self, count: int) -> None:
        self.order[:count].sort()

    @callback
    def want_in_parallel(self) -> None:
        def want(start: int, end: int) -> int:
            return want_surroundings(self, start, end, np.empty_like(self.near))

        self.threads.share(want, 0, self.seekers)


@inlined
def begin_round(search: StackSearch) -> None:
    """Then `enlist` takes the seekers, and `finish_round` does the rest."""
    if len(search.candidates) != len(search.items.asleep.items):
        search.allocate(len(search.items.asleep.items))
    search.count = 0


@inlined
def _flag_of(search: StackSearch, row: int) -> int:
    return row if row >= 0 else len(search.is_listed) + row


@kernel("stacking", fixed=True)
def enlist(search: StackSearch, row: int) -> None:
    if search.is_listed[_flag_of(search, row)] or not may_stack(search.params, search.items, row):
        return
    search.is_listed[_flag_of(search, row)] = True
    item, one = item_at(search.items, row), search.candidates[search.count]
    one.id, one.kind, one.count, one.row = item.id, item.kind, item.count, row
    one.x, one.y, one.z = item.x, item.y, item.z
    if search.params.in_whole_blocks:
        one.x, one.y, one.z = floor(item.x), floor(item.y), floor(item.z)
    search.count += 1


@inlined
def _radius_of(search: StackSearch, one: Record) -> float:
    return float(search.items.ledger.kinds.table[one.kind].stacker_radius)


@inlined
def _cells_per_block(radius: float) -> float:
    """Two cells on each axis cover the reach."""
    return 1 / (2 * radius + 1)


@inlined
def _are_near(one: Record, other: Record, radius: float) -> bool:
    apart = max(abs(one.x - other.x), abs(one.y - other.y), abs(one.z - other.z))
    return bool((apart <= radius) & (one.kind == other.kind) & (one.id != other.id))


@kernel("stacking")
def finish_round(search: StackSearch, sees_newer: bool) -> None:
    """Items that have just spawned do not see those that spawn after them."""
    search.seekers = search.count
    if not search.seekers:
        return
    enlist_others(search)
    link_candidates(search)
    if search.seekers >= search.threads.rows_min:
        search.want_in_parallel()
    else:
        want_surroundings(search, 0, search.seekers, search.near)
    for turn in range(relink_by_id(search)):
        if search.order[turn] & ROW_MASK < search.seekers:
            seek(search, search.order[turn] & ROW_MASK, sees_newer)
    search.items.clock.work += search.count


@kernel("stacking")
def enlist_others(search: StackSearch) -> None:
    asleep = search.items.asleep
    for row in range(search.items.awake.count):
        enlist(search, row)
    if search.seekers * SLEEPERS_PER_QUERY >= asleep.rows_used:
        for row in range(asleep.rows_used):
            enlist(search, ~row)
        return
    for index in range(search.seekers):
        one = search.candidates[index]
        far = _radius_of(search, one) + 1
        box = (one.x - far, one.y - far, one.z - far, one.x + far, one.y + far, one.z + far)
        for found in range(sleepers_in(asleep, box)):
            enlist(search, ~int(asleep.found[found]))


@kernel("stacking", fixed=True)
def link_candidates(search: StackSearch) -> None:
    search.buckets = 1
    while search.buckets < 2 * search.count:
        search.buckets *= 2
    for bucket in range(search.buckets):
        search.heads[bucket], search.least_count[bucket] = NONE, UNWANTED
    search.lowest = search.highest = search.candidates[0].y
    for index in range(search.count):
        one = search.candidates[index]
        search.lowest, search.highest = min(search.lowest, one.y), max(search.highest, one.y)
        search.is_listed[_flag_of(search, one.row)] = False
        scale = _cells_per_block(_radius_of(search, one))
        key = cell_key(one.kind, floor(one.x * scale), floor(one.y * scale), floor(one.z * scale))
        one.bucket = key & search.buckets - 1
        one.next, search.heads[one.bucket] = search.heads[one.bucket], index


@kernel("stacking", fixed=True)
def list_near(search: StackSearch, index: int, near: Rows) -> int:
    """Put the buckets in reach that are not empty into `near`, each once. Returns how many."""
    one, listed = search.candidates[index], 0
    radius = _radius_of(search, one)
    far, scale = radius + SLACK, _cells_per_block(radius)
    bottom, top = max(one.y - far, search.lowest), min(one.y + far, search.highest)
    for y in range(floor(bottom * scale), floor(top * scale) + 1):
        for x in range(floor((one.x - far) * scale), floor((one.x + far) * scale) + 1):
            for z in range(floor((one.z - far) * scale), floor((one.z + far) * scale) + 1):
                bucket = cell_key(one.kind, x, y, z) & search.buckets - 1
                is_new = search.heads[bucket] != NONE
                for earlier in range(listed):
                    is_new &= near[earlier] != bucket
                near[listed] = bucket
                listed += is_new
    return listed


@kernel("stacking", fixed=True)
def want_surroundings(search: StackSearch, start: int, end: int, near: Rows) -> int:
    """Mark the buckets in reach of each of these seekers, if anyone is near it."""
    for index in range(start, end):
        one, listed = search.candidates[index], list_near(search, index, near)
        radius = _radius_of(search, one)
        for cursor in range(-1, listed):  # in a pile, its own bucket is the quickest to tell
            other = search.heads[one.bucket if cursor < 0 else near[cursor]]
            while other != NONE and not _are_near(one, search.candidates[other], radius):
                other = search.candidates[other].next
            if other != NONE:
                for each in range(listed):
                    search.least_count[near[each]] = COUNT_MAX
                break
    return 0


@kernel("stacking")
def relink_by_id(search: StackSearch) -> int:
    """Keep only the marked buckets, in ascending id. Returns how much of `order` they fill."""
    kept = 0
    for index in range(search.count):
        one = search.candidates[index]
        search.heads[one.bucket] = NONE
        if search.least_count[one.bucket] != UNWANTED:
            search.order[kept] = one.id << ROW_BITS | index
            kept += 1
    if kept > SORTED_IN_PLACE_MAX:
        search.sort_many(kept)
    else:
        sort_keys(search.order, kept)
    for turn in range(kept - 1, -1, -1):
        index = search.order[turn] & ROW_MASK
        one = search.candidates[index]
        one.next, search.heads[one.bucket] = search.heads[one.bucket], index
        search.least_count[one.bucket] = min(search.least_count[one.bucket], one.count)
    return kept


@inlined
def _following(search: StackSearch, cursor: int) -> int:
    """The next candidate under a cursor. Those that are gone or full leave the chain for good."""
    last, bucket = search.cursors[cursor], search.near[cursor]
    following = search.heads[bucket] if last == NONE else search.candidates[last].next
    while following != NONE and search.candidates[following].count == 0:
        following = search.candidates[following].next
    if last == NONE:
        search.heads[bucket] = following
    else:
        search.candidates[last].next = following
    return int(following)


@kernel("stacking", fixed=True)
def seek(search: StackSearch, index: int, sees_newer: bool) -> None:
    """If the seeker is absorbed, the survivor goes on with the partners around the seeker."""
    items, candidates = search.items, search.candidates
    seeker = holder = candidates[index]
    if seeker.count == 0 or (search.params.needs_radius and _radius_of(search, seeker) == 0):
        return
    radius, cap = _radius_of(search, seeker), items.ledger.kinds.table[seeker.kind].stacker_cap
    listed = list_near(search, index, search.near)
    for cursor in range(listed):
        search.cursors[cursor] = NONE
    while holder.count:
        best, lowest = NONE, NONE
        for cursor in range(listed):
            if search.least_count[search.near[cursor]] <= cap - holder.count:
                head = _following(search, cursor)
                if head != NONE and (best == NONE or candidates[head].id < candidates[lowest].id):
                    best, lowest = cursor, head
        if best == NONE or (not sees_newer and candidates[lowest].id >= seeker.id):
            return
        search.cursors[best], other = lowest, candidates[lowest]
        if other.count > cap - holder.count or not _are_near(seeker, other, radius):
            continue
        holder.row, other.row = woken(items, holder.row), woken(items, other.row)
        stack_pair(search.params, items, holder.row, other.row)
        holder.count = items.awake.items[holder.row].count
        other.count = items.awake.items[other.row].count
        holder = holder if holder.count else other
        holder.count = holder.count if holder.count < cap else 0
        if not search.params.takes_every_partner:
            return
