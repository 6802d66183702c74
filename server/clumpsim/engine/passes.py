"""The items' and the hoppers' part of a tick, as a sequence of kernels.

Threads never work on what could affect each other, so their number cannot change a result. Each
pass runs only if an earlier one has found work for it.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import numpy as np

from clumpsim.engine.blocks import Blocks
from clumpsim.engine.containers import ContainerStore
from clumpsim.engine.ledger import Ledger
from clumpsim.engine.profile import Stopwatch
from clumpsim.engine.store import ItemStore, power_of_two
from clumpsim.kernels import hopper_pass, lineup, motion, partners, sleep, staging, turns
from clumpsim.kernels.compiling import direct
from clumpsim.kernels.grid import BUCKETS_PER_ROW
from clumpsim.kernels.records import (
    ENTRY,
    GONE,
    HAS_PARTNER,
    IN_HOPPER,
    LISTED,
    NEEDS_TURN,
    OVER_HOPPER,
    RESTING,
    ROW_MASK,
    WAKES_PARTNER,
    Array,
    Books,
    Lineup,
)

PIECE_ROWS_MIN = 2048  # for fewer, handing over costs more than it saves
PIECES_PER_THREAD = 6
STAGED_TURNS_MIN = 2**13  # fewer fit the cache in any order

_advance = direct(motion.advance)
_link = direct(partners.link)
_search = direct(partners.search)
_wake_partners = direct(partners.wake_partners)
_list_turns = direct(partners.list_turns)
_line_up = direct(lineup.line_up)
_take_turns = direct(turns.take_turns)
_wake_bowls = direct(hopper_pass.wake_bowls)
_run_hoppers = direct(hopper_pass.run_hoppers)


class Passes:
    def __init__(
        self,
        ledger: Ledger,
        store: ItemStore,
        blocks: Blocks,
        containers: ContainerStore,
        threads: int,
    ) -> None:
        self._ledger, self._tally, self._law = ledger, ledger.tally, ledger.law
        self._store, self._blocks, self._containers = store, blocks, containers
        self._threads = threads
        self._pool = ThreadPoolExecutor(max(threads - 1, 1), "clumpsim-pass")
        self._buckets = np.zeros(1, np.uint32)
        self._candidates = np.zeros((1, 2), np.int32)
        self._moved = 0  # rows that have had their motion in this tick

    def run(self, now: int, stopwatch: Stopwatch) -> None:
        store, containers, books = self._store, self._containers, self._ledger.books
        store.pass_pending = False
        store.watch.follow()
        store.keep_in_order(store.awake_count, now)
        stopwatch.lap("sorting")
        self._moved = 0
        marks = self._move_new_rows(books)
        stopwatch.lap("motion")
        if (containers.any_busy or marks & IN_HOPPER) and self._ledger.asleep():
            marks |= self._wake_bowls(books)
            stopwatch.lap("hoppers")
        if marks & LISTED:
            marks |= self._find_partners(books)
            stopwatch.lap("search")
        if marks & (NEEDS_TURN | HAS_PARTNER):
            self._take_turns(books, marks)
            marks |= GONE
            stopwatch.lap("merging")
        # A sleeper can still merge in its last tick, but is gone before the hoppers look.
        if self._ledger.next_despawn() <= now:
            sleep.despawn_sleepers(self._law, books, store.asleep)
            marks |= GONE
            stopwatch.lap("sleep")
        if containers.any_busy or marks & (OVER_HOPPER | IN_HOPPER):
            self._run_hoppers(books)
            marks |= GONE
            stopwatch.lap("hoppers")
        if marks & (RESTING | GONE):
            store.settle(may_sleep=True)
        stopwatch.lap("sleep")

    def _move_new_rows(self, books: Books) -> int:
        start, self._moved = self._moved, self._store.awake_count
        arguments = (self._blocks.terrain, self._law, books.kinds, self._store.awake)
        return self._in_parallel(partial(_advance, *arguments), start, self._moved)

    def _wake_bowls(self, books: Books) -> int:
        store, containers = self._store, self._containers.arrays
        queue = np.empty(len(containers.rows), np.int32)
        traits = self._blocks.terrain.traits
        _wake_bowls(traits, self._law, self._tally, store.awake, store.asleep, containers, queue)
        return self._move_new_rows(books)

    def _find_partners(self, books: Books) -> int:
        awake, rows = self._store.awake, self._moved
        wanted = BUCKETS_PER_ROW * int(awake.tiles[-1])
        if len(self._buckets) != wanted:
            self._buckets = np.empty(wanted, np.uint32)
        _link(awake, rows, self._buckets)
        arguments = (self._law, books, awake, self._store.asleep)

        def search(start: int, end: int) -> int:
            pairs = np.empty(partners.WORKLIST_PAIRS, np.int64)
            return _search(*arguments, self._buckets, start, end, pairs)

        marks = self._in_parallel(search, 0, rows)
        if marks & WAKES_PARTNER:
            _wake_partners(*arguments)
            marks |= self._move_new_rows(books)
            awake.has_partner[rows : self._moved] = True
        return marks

    def _take_turns(self, books: Books, marks: int) -> None:
        awake, order = self._store.awake, np.empty(self._moved, np.int64)
        order = order[: _list_turns(awake, self._moved, order)]
        if len(order) < STAGED_TURNS_MIN or marks & IN_HOPPER:  # hoppers tie all kinds together
            order.sort()
            self._take_in_order(books, order)
            return
        parts = awake.items["kind"][order & ROW_MASK] % self._threads
        shares = [order[parts == part] for part in range(self._threads)]
        own, *others = (share for share in shares if len(share))
        # Each item is absorbed at most once, and fills up at most once.
        blanks = [self._ledger.blank_books(2 * len(share)) for share in others]
        done = self._pool.map(self._take_in_stages, blanks, others)
        self._take_in_stages(books, own)
        for _, blank in zip(done, blanks, strict=True):
            self._ledger.absorb(blank)

    def _take_in_stages(self, books: Books, order: Array) -> None:
        footprints, staged = np.empty(self._moved, staging.FOOTPRINT), np.empty_like(order)
        staging.note_footprints(self._law, self._store.awake, order, self._moved, footprints)
        order.sort()
        latest, starts = np.zeros(staging.MAP_CELLS, np.int16), np.zeros(staging.STAGES + 1, int)
        staging.stage(order, footprints, latest, starts, staged)
        self._take_in_order(books, staged)

    def _take_in_order(self, books: Books, order: Array) -> None:
        awake, entries = self._store.awake, 2 * len(order)
        index = Lineup(
            order=order,
            starts=np.empty(power_of_two(len(order)) + 1, np.int32),
            entries=np.empty(entries, ENTRY),
            weights=np.empty(self._moved, np.uint8),
            tree=np.empty(2 * power_of_two(entries // lineup.RUN + 1), np.uint8),
            cursors=np.empty((lineup.CURSORS_MAX, 2), np.int64),
        )
        _line_up(self._law, books.kinds, awake, index, np.empty(entries, ENTRY))
        terrain = self._blocks.terrain
        _take_turns(terrain, self._law, books, awake, self._containers.arrays, index)

    def _run_hoppers(self, books: Books) -> None:
        store, containers = self._store, self._containers
        self._containers.any_busy = _run_hoppers(
            self._blocks.terrain,
            self._law,
            books,
            store.awake,
            store.asleep,
            containers.arrays,
            self._room_for_candidates(),
        )

    def _room_for_candidates(self) -> Array:
        items = self._moved + hopper_pass.ITEMS_PER_TURN * len(self._containers)
        entries = 1 + hopper_pass.HOPPERS_PER_ITEM * items
        if len(self._candidates) < entries:
            self._candidates = np.empty((2 * entries, 2), np.int32)
        return self._candidates

    def _in_parallel(self, work: Callable[[int, int], int], start: int, end: int) -> int:
        """Share rows among the threads. Returns the union of the marks that they return.

        Whoever is free takes the next piece, so that hard terrain or a busy core holds no one up.
        """
        if self._threads == 1 or end - start < 2 * PIECE_ROWS_MIN:
            return work(start, end) if start < end else 0
        size = max(PIECE_ROWS_MIN, (end - start) // (self._threads * PIECES_PER_THREAD) + 1)
        pieces = SimpleQueue[int]()
        for first in (*range(start, end, size), *[end] * self._threads):
            pieces.put(first)

        def work_on() -> int:
            marks = 0
            for first in iter(pieces.get, end):
                marks |= work(first, min(first + size, end))
            return marks

        others = [self._pool.submit(work_on) for _ in range(1, self._threads)]
        marks = work_on()
        for other in others:
            marks |= other.result()
        return marks
