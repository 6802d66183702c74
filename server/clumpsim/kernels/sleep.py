"""Putting resting items to sleep and waking them. A sleeper's state follows from the tick."""

from math import floor

from clumpsim.kernels.books import remove
from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import cap_of, cell_key, key_at, may_merge
from clumpsim.kernels.moves import GRAVITY
from clumpsim.kernels.records import (
    AGELESS,
    CLOCK_PERIOD,
    DESPAWNED,
    GONE,
    NEVER,
    NO_GRAVITY,
    NO_PICKUP,
    NONE,
    PAGE_ROWS,
    PARTNER_CHAIN,
    PLACE_CHAIN,
    PRESENCE_CHUNKS,
    RESTING,
    UNLISTED,
    Array,
    Asleep,
    Awake,
    Books,
    Record,
)

PLACE_SHIFT = 1  # a place is 2 by 2 by 2 blocks


@inlined
def presence_in(asleep: Asleep, chunk_x: int, chunk_z: int) -> Record:
    return asleep.presence[chunk_x & PRESENCE_CHUNKS - 1, chunk_z & PRESENCE_CHUNKS - 1]


@inlined
def kind_bit(kind: int) -> int:
    return 1 << (kind & 31)


@inlined
def _despawn_tick(law: Record, item: Record, since: int) -> int:
    return NEVER if item.age == AGELESS else int(since + law.despawn_ticks - item.age)


@inlined
def _link(asleep: Asleep, chain: int, bucket: int, row: int) -> None:
    following = asleep.heads[chain, bucket]
    asleep.beds[row].next[chain] = following
    asleep.beds[row].previous[chain] = ~bucket
    if following != NONE:
        asleep.beds[following].previous[chain] = row
    asleep.heads[chain, bucket] = row


@inlined
def _unlink(asleep: Asleep, chain: int, row: int) -> None:
    following, previous = asleep.beds[row].next[chain], asleep.beds[row].previous[chain]
    if previous < 0:
        asleep.heads[chain, ~previous] = following
    else:
        asleep.beds[previous].next[chain] = following
    if following != NONE:
        asleep.beds[following].previous[chain] = previous


@helper
def _lay_down(law: Record, books: Books, asleep: Asleep, item: Record, since: int) -> None:
    tally = books.tally
    row = tally.free_bed
    if row == NONE:
        row = tally.beds_used
        tally.beds_used += 1
    else:
        tally.free_bed = asleep.beds[row].next[PLACE_CHAIN]
    asleep.items[row] = item
    asleep.beds[row].since = since
    tally.asleep += 1
    tally.items_asleep += item.count

    page = asleep.pages[row // PAGE_ROWS]
    page.last_arrival = max(page.last_arrival, since)
    page.next_despawn = min(page.next_despawn, _despawn_tick(law, item, since))
    tally.next_despawn = min(tally.next_despawn, page.next_despawn)

    x, y, z = floor(item.x), floor(item.y), floor(item.z)
    mask = len(asleep.least_count) - 1
    place = cell_key(0, x >> PLACE_SHIFT, y >> PLACE_SHIFT, z >> PLACE_SHIFT)
    _link(asleep, PLACE_CHAIN, place & mask, row)
    asleep.beds[row].previous[PARTNER_CHAIN] = UNLISTED
    if item.count < cap_of(law, books.kinds, item) and may_merge(law, item):
        bucket = key_at(law, item.kind, (item.x, item.y, item.z)) & mask
        if asleep.heads[PARTNER_CHAIN, bucket] == NONE or item.count < asleep.least_count[bucket]:
            asleep.least_count[bucket] = item.count
        _link(asleep, PARTNER_CHAIN, bucket, row)
        presence = presence_in(asleep, x >> 4, z >> 4)
        presence.kinds |= kind_bit(item.kind)
        presence.sleepers += 1
        tally.listed_asleep += 1


@helper
def _vacate(tally: Record, asleep: Asleep, row: int) -> None:
    item = asleep.items[row]
    _unlink(asleep, PLACE_CHAIN, row)
    if asleep.beds[row].previous[PARTNER_CHAIN] != UNLISTED:
        _unlink(asleep, PARTNER_CHAIN, row)
        presence = presence_in(asleep, floor(item.x) >> 4, floor(item.z) >> 4)
        presence.sleepers -= 1
        if presence.sleepers == 0:
            presence.kinds = 0
        tally.listed_asleep -= 1
    asleep.beds[row].next[PLACE_CHAIN] = tally.free_bed
    tally.free_bed = row
    tally.asleep -= 1
    tally.items_asleep -= item.count


@helper
def _catch_up(item: Record, ticks: int) -> None:
    if item.age != AGELESS:
        item.age += ticks
    if 0 < item.pickup_delay < NO_PICKUP:
        item.pickup_delay = max(item.pickup_delay - ticks, 0)
    item.clock = (item.clock + ticks) % CLOCK_PERIOD
    if not item.flags & NO_GRAVITY:
        since_move = (item.clock + item.id) & 3
        if since_move < ticks:
            item.vy = 0.0
        for _ in range(min(since_move, ticks)):
            item.vy -= GRAVITY


@helper
def wake(tally: Record, awake: Awake, asleep: Asleep, row: int, tick: int) -> None:
    """Append a sleeper to the awake items, as it is at the end of `tick`."""
    awake.items[tally.awake] = asleep.items[row]
    _catch_up(awake.items[tally.awake], tick - asleep.beds[row].since)
    awake.marks[tally.awake] = 0
    tally.awake += 1
    tally.disorder += 1
    _vacate(tally, asleep, row)
    asleep.items[row].count = 0


@kernel
def wake_rows(tally: Record, awake: Awake, asleep: Asleep, rows: Array, tick: int) -> None:
    for row in rows:
        wake(tally, awake, asleep, row, tick)


@kernel
def copy_sleepers(asleep: Asleep, rows: Array, tick: int, copies: Array) -> None:
    for index in range(len(rows)):
        copies[index] = asleep.items[rows[index]]
        _catch_up(copies[index], tick - asleep.beds[rows[index]].since)


@kernel
def rehouse(law: Record, books: Books, asleep: Asleep, items: Array, beds: Array) -> None:
    """Fill empty arrays of another size with the sleepers of the old ones."""
    for row in range(len(items)):
        if items[row].count:
            _lay_down(law, books, asleep, items[row], beds[row].since)


@kernel
def settle(law: Record, books: Books, awake: Awake, asleep: Asleep, may_sleep: bool) -> None:
    """Close the gaps that removed items leave, and put resting ones to sleep."""
    tally = books.tally
    for row in range(tally.awake - 1, -1, -1):
        marks = awake.marks[row]
        if not marks & GONE:
            if not (may_sleep and marks & RESTING) or awake.has_partner[row]:
                continue
            _lay_down(law, books, asleep, awake.items[row], law.now)
        tally.awake -= 1
        tally.disorder += 1
        awake.items[row] = awake.items[tally.awake]
        awake.marks[row] = 0


@kernel
def despawn_sleepers(law: Record, books: Books, asleep: Asleep) -> None:
    tally = books.tally
    earliest = NEVER
    for first in range(0, tally.beds_used, PAGE_ROWS):
        page = asleep.pages[first // PAGE_ROWS]
        if page.next_despawn <= law.now:
            page.next_despawn = NEVER
            for row in range(first, min(first + PAGE_ROWS, tally.beds_used)):
                item = asleep.items[row]
                due = _despawn_tick(law, item, asleep.beds[row].since) if item.count else NEVER
                if due <= law.now:
                    _vacate(tally, asleep, row)
                    remove(books, item, DESPAWNED)
                else:
                    page.next_despawn = min(page.next_despawn, due)
        earliest = min(earliest, page.next_despawn)
    tally.next_despawn = earliest


@kernel
def remove_rows(books: Books, awake: Awake, rows: Array, cause: int) -> None:
    for row in rows:
        remove(books, awake.items[row], cause)
        awake.marks[row] = GONE
