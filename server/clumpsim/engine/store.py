"""Where items are kept: the awake ones densely and in order of place, the resting ones apart.

Both sides have room for every item, so that no kernel has to grow an array. Pages that are
never written take no memory.
"""

from math import prod

import numpy as np

from clumpsim.engine.ledger import Ledger
from clumpsim.engine.watch import Watch
from clumpsim.errors import InputError
from clumpsim.kernels import finding, sleep
from clumpsim.kernels.compiling import direct
from clumpsim.kernels.grid import TILES_ACROSS
from clumpsim.kernels.records import (
    BED,
    ITEM,
    NEVER,
    NONE,
    PAGE,
    PAGE_ROWS,
    PARTNER_CHAIN,
    PRESENCE,
    PRESENCE_CHUNKS,
    SIGHT,
    UNLISTED,
    Array,
    Asleep,
    Awake,
    Box,
    Corners,
)
from clumpsim.limits import ENTITIES_MAX, ID_MAX

CAPACITY_MIN = 256
SPARE_ROWS_MAX = 2**16  # worth giving back to the system beyond this
SORT_ROWS_MIN = 2**13  # fewer fit the cache in any order
SORT_TICKS = 128  # by when moving items have drifted apart
EVERYWHERE: Box = (-np.inf, -np.inf, -np.inf, np.inf, np.inf, np.inf)
_settle = direct(sleep.settle)
_NO_MARKS = np.zeros(0, np.uint16)


class ItemStore:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._tally, self._law = ledger, ledger.tally, ledger.law
        self.pass_pending = False  # a tick has begun, but its item pass has not
        self.watch = Watch(ledger.law)
        self._awake_peak = 0
        self._sorted_at = 0
        self.awake = _awake_arrays(CAPACITY_MIN)
        self._empty_beds(CAPACITY_MIN)

    @property
    def awake_count(self) -> int:
        return self._ledger.awake()

    @property
    def _ticked(self) -> int:
        return self._ledger.now() - self.pass_pending

    def __len__(self) -> int:
        return self._ledger.awake() + self._ledger.asleep()

    def item_total(self) -> int:
        awake = self.awake.items["count"][: self.awake_count]
        return int(awake.sum(dtype=np.int64) + self._tally["items_asleep"])

    def column(self, field: str) -> Array:
        """A field that sleep does not change, of all items, in no order."""
        sleepers = self.asleep.items[: self._tally["beds_used"]]
        awake = self.awake.items[field][: self.awake_count]
        return np.concatenate([awake, sleepers[field][sleepers["count"] > 0]])

    def check_room(self, entities: int) -> None:
        if len(self) + entities > ENTITIES_MAX:
            raise InputError(f"a world holds at most {ENTITIES_MAX:,} entities")
        if self._tally["last_id"] + entities > ID_MAX:
            raise InputError(f"a world spawns at most {ID_MAX:,} entities in its life")

    def append(self, entities: int) -> Array:
        """New awake rows, for the caller to fill."""
        needed, capacity = len(self) + entities, len(self.awake.items)
        if needed > capacity:
            self._resize(max(needed + needed // 8, 2 * capacity))
        start = self.awake_count
        self._tally["awake"] += entities
        self._tally["disorder"] += entities
        self.awake.marks[start : start + entities] = 0
        return self.awake.items[start : start + entities]

    def copy(self, box: Corners | None = None) -> Array:
        """The items that overlap a box, as they are now, in no order."""
        if box is None:
            awake = self.awake.items[: self.awake_count]
            return self._copy(awake, np.flatnonzero(self._sleepers("count")))
        return self._copy(self.awake.items[self._awake_in(box)], self._asleep_in(box))

    def copy_of(self, identity: int) -> Array:
        awake, asleep = self._rows_of(np.array([identity]))
        return self._copy(self.awake.items[awake], asleep)

    def sight(self, box: Corners | None, since: int | None) -> Array:
        sights = np.empty(len(self), SIGHT)
        seen = finding.look(
            self._tally,
            self.awake.items,
            self.asleep,
            EVERYWHERE if box is None else _flat(box),
            -1 if since is None else since,
            sights,
        )
        sights.resize(seen, refcheck=False)
        return sights

    def wake_box(self, box: Corners) -> None:
        if self._ledger.asleep():
            self._wake(self._asleep_in(box))

    def take_box(self, box: Corners) -> Array:
        """Wake the items that overlap a box. Returns their awake rows, in id order."""
        self.wake_box(box)
        rows = self._awake_in(box)
        return rows[np.argsort(self.awake.items["id"][rows])]

    def take_ids(self, ids: Array) -> Array:
        """Wake the items with these ids. Returns their awake rows."""
        awake, asleep = self._rows_of(ids)
        start = self.awake_count
        self._wake(asleep)
        return np.concatenate([awake, np.arange(start, self.awake_count)])

    def wake_mergeable(self, stack_sizes: Array) -> None:
        """After a change of the merge rules: wake all that could merge before it or can now."""
        counts = self._sleepers("count")
        cap = self._law["cap"] if self._law["clumping"] else stack_sizes[self._sleepers("kind")]
        wanted = counts < cap
        if self._tally["listed_asleep"]:
            wanted |= self.asleep.beds["previous"][: len(counts), PARTNER_CHAIN] != UNLISTED
        rows = np.flatnonzero(wanted)
        self._wake(rows[counts[rows] > 0])

    def reschedule_despawns(self) -> None:
        self.asleep.pages["next_despawn"][: -(-self._tally["beds_used"] // PAGE_ROWS)] = 0
        self._tally["next_despawn"] = 0

    def remove(self, rows: Array, cause: int) -> None:
        books = self._ledger.books
        sleep.remove_rows(books, self.awake, rows.astype(np.int32), cause)
        self.settle(may_sleep=False)

    def settle(self, may_sleep: bool) -> None:
        """Act on the marks, which do not outlast this, and give back room that is not needed."""
        self._awake_peak = max(self._awake_peak, self.awake_count)
        _settle(self._law, self._ledger.books, self.awake, self.asleep, may_sleep)
        if self._awake_peak > 2 * self.awake_count + SPARE_ROWS_MAX:
            self._move_awake(len(self.awake.items))
        if len(self.awake.items) > 8 * len(self) + SPARE_ROWS_MAX:
            self._resize(max(2 * len(self), CAPACITY_MIN))

    def keep_in_order(self, awake: int, now: int) -> None:
        """Items near each other read the same blocks and buckets, so their rows should be near."""
        tiles = self.awake.tiles
        if awake < SORT_ROWS_MIN:
            if len(tiles) > 2 or not awake <= tiles[1] <= 2 * awake + CAPACITY_MIN:
                self.awake = self.awake._replace(tiles=_one_tile(awake + awake // 2))
        elif (
            len(tiles) == 2
            or self._tally["disorder"] > awake // 4
            or now - self._sorted_at >= SORT_TICKS
        ):
            self._sort_awake()
            self._tally["disorder"], self._sorted_at = 0, now

    def _sort_awake(self) -> None:
        awake = self.awake._replace(tiles=np.zeros(TILES_ACROSS**2 + 1, np.int32))
        in_order = np.zeros(len(awake.items), ITEM)
        finding.sort_by_place(self._law, awake, self.awake_count, in_order)
        awake.marks[: self.awake_count] = 0
        self.awake = awake._replace(items=in_order)

    def _sleepers(self, field: str) -> Array:
        """A field of the beds that were ever used. Free ones have a count of 0."""
        return self.asleep.items[field][: self._tally["beds_used"]]

    def _rows_of(self, ids: Array) -> tuple[Array, Array]:
        awake = np.flatnonzero(np.isin(self.awake.items["id"][: self.awake_count], ids))
        asleep = np.flatnonzero(np.isin(self._sleepers("id"), ids))
        return awake, asleep[self._sleepers("count")[asleep] > 0]

    def _awake_in(self, box: Corners) -> Array:
        rows, marks = self.asleep.found, self.awake.marks if self.watch.covers(box) else _NO_MARKS
        found = finding.scan_for_box(self.awake.items, self.awake_count, marks, _flat(box), rows)
        return rows[:found].copy()

    def _asleep_in(self, box: Corners) -> Array:
        used, rows = int(self._tally["beds_used"]), self.asleep.found
        if prod(abs(high - low) / 2 + 2 for low, high in zip(*box, strict=True)) < used:
            return rows[: finding.look_up_sleepers(self.asleep, _flat(box))].copy()
        found = finding.scan_for_box(self.asleep.items, used, _NO_MARKS, _flat(box), rows)
        return rows[:found].copy()

    def _copy(self, awake: Array, sleeper_rows: Array) -> Array:
        copies = np.empty(len(awake) + len(sleeper_rows), ITEM)
        copy_records(copies, awake)
        rows = sleeper_rows.astype(np.int32)
        sleep.copy_sleepers(self.asleep, rows, self._ticked, copies[len(awake) :])
        return copies

    def _wake(self, rows: Array) -> None:
        sleep.wake_rows(self._tally, self.awake, self.asleep, rows.astype(np.int32), self._ticked)

    def _resize(self, capacity: int) -> None:
        self._move_awake(capacity)
        old, used = self.asleep, self._tally["beds_used"]
        self._empty_beds(capacity)
        sleep.rehouse(self._law, self._ledger.books, self.asleep, old.items[:used], old.beds[:used])

    def _move_awake(self, capacity: int) -> None:
        old, self.awake = self.awake, _awake_arrays(capacity)
        self._awake_peak = self.awake_count
        copy_records(self.awake.items, old.items[: self.awake_count])

    def _empty_beds(self, capacity: int) -> None:
        buckets = power_of_two(capacity // 2)
        pages = np.zeros(capacity // PAGE_ROWS + 1, PAGE)
        pages["next_despawn"] = NEVER
        self.asleep = Asleep(
            items=np.zeros(capacity, ITEM),
            beds=np.zeros(capacity, BED),
            heads=np.full((2, buckets), NONE, np.int32),
            least_count=np.zeros(buckets, np.int32),
            presence=np.zeros((PRESENCE_CHUNKS, PRESENCE_CHUNKS), PRESENCE),
            pages=pages,
            found=np.zeros(capacity, np.int32),
        )
        for figure in ("asleep", "items_asleep", "listed_asleep", "beds_used"):
            self._tally[figure] = 0
        self._tally["free_bed"], self._tally["next_despawn"] = NONE, NEVER


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


def copy_records(target: Array, source: Array) -> None:
    # numpy copies records field by field, which is ten times slower than copying their bytes.
    target[: len(source)].view(np.uint8)[:] = source.view(np.uint8)


def _awake_arrays(capacity: int) -> Awake:
    return Awake(
        items=np.zeros(capacity, ITEM),
        marks=np.zeros(capacity, np.uint16),
        has_partner=np.zeros(capacity, bool),
        before=np.zeros((capacity, 3)),
        chain=np.zeros(capacity, np.int32),
        tiles=_one_tile(0),
    )


def _one_tile(rows: int) -> Array:
    return np.array([0, rows + 1], np.int32)


def _flat(box: Corners) -> Box:
    low, high = box
    return (
        float(low[0]),
        float(low[1]),
        float(low[2]),
        float(high[0]),
        float(high[1]),
        float(high[2]),
    )
