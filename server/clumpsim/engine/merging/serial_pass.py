"""The serial pass: in ascending id, all by which one item can affect another."""

from typing import Annotated

import numpy as np

from clumpsim.engine.arrays import NONE, sort_keys
from clumpsim.engine.block_entities.hopper import offer_to_hoppers
from clumpsim.engine.clock import NEVER
from clumpsim.engine.entities.minecarts.turn import take_turns_before
from clumpsim.engine.items.physics.timers import count_down_delay, grow_older
from clumpsim.engine.items.queries import STRETCH
from clumpsim.engine.items.records import (
    AT_EDGE,
    DOOMED,
    GONE,
    HAS_PARTNER,
    IN_HOPPER,
    LEAVING,
    MERGEABLE,
    NEEDS_SERIAL_PASS,
    ON_SWITCH,
    RESTING,
    ROW_BITS,
    AwakeItems,
    position_before,
)
from clumpsim.engine.items.touching import touch_switches
from clumpsim.engine.journal import DEPARTED, DESPAWNED, DESTROYED
from clumpsim.engine.ledger import Ledger, remove
from clumpsim.engine.level import Level
from clumpsim.engine.merging.asking import ask_about_neighbours
from clumpsim.engine.merging.broad_phase import searches_now
from clumpsim.engine.merging.index import (
    WEIGHT_MAX,
    MergeIndex,
    build_index,
    may_reach,
    narrow_cursors,
    next_candidate,
    note_count,
    open_cursors,
    prefetch_later_turns,
    row_at,
)
from clumpsim.engine.merging.policy import cap_of, largest_partner, merge, pair_obstacles
from clumpsim.engine.merging.schedule import schedule_turns, share_by_kind
from clumpsim.engine.stacking.join_queue import make_room_for_turn, postpone_merge
from clumpsim.engine.system import System
from clumpsim.engine.threads import Threads
from clumpsim.jit import Array, Kernel, callback, kernel

CACHED_TURNS = 1024  # so few items are in the cache anyway
SCHEDULED_TURNS_MIN = 2**13  # fewer fit the cache in any order


class SerialPass(System):
    level: Level  # an item inside a hopper gives that a turn
    threads: Threads
    index: MergeIndex  # for worlds that are too small for threads

    phase = "merging"

    def __init__(self, level: Level, threads: Threads) -> None:
        self.level, self.threads = level, threads
        self.index = MergeIndex(np.empty(threads.rows_min, np.int64), threads.rows_min)

    def kernel(self) -> Kernel[..., int]:
        return run_serial_pass

    def families(self) -> list[str]:
        params = self.level.params
        needs = {"walls": not params.through_walls, "merge functions": params.has_merge_function}
        return [family for family, is_needed in needs.items() if is_needed]

    @callback
    def run_large(self) -> None:
        awake, ledger, threads = self.level.items.awake, self.level.ledger, self.threads
        order = np.empty(awake.moved, np.int64)
        order = order[: list_turns(awake, order)]
        serial = IN_HOPPER | ON_SWITCH | (DOOMED if ledger.kinds.inside else 0)  # it may spill
        # All kinds share a plugin's queue, and a merge function may remember what it was asked.
        is_shared = self.level.params.join_delay > 0 or self.level.params.has_merge_function
        if len(order) < SCHEDULED_TURNS_MIN or awake.all_marks & serial or is_shared:
            order.sort()  # hoppers take any kind, so kinds are then not independent
            self._take_turns(ledger, order)
            return
        own, *others = share_by_kind(awake, order, threads.count)
        # Each item is absorbed at most once, and fills up at most once.
        forks = [ledger.fork(2 * len(share)) for share in others]
        done = threads.pool.map(self._take_scheduled_turns, forks, others)
        self._take_scheduled_turns(ledger, own)
        for _, fork in zip(done, forks, strict=True):
            ledger.absorb(fork)

    def _take_scheduled_turns(self, ledger: Ledger, order: Array) -> None:
        self._take_turns(ledger, schedule_turns(self.level.params, self.level.items.awake, order))

    def _take_turns(self, ledger: Ledger, order: Array) -> None:
        take_turns(self.level, ledger, MergeIndex(order, self.level.items.awake.moved))


@kernel("items")
def run_serial_pass(serial: SerialPass, now: int) -> int:
    awake, index = serial.level.items.awake, serial.index
    if not awake.all_marks & (NEEDS_SERIAL_PASS | HAS_PARTNER):
        return NEVER
    if awake.moved >= serial.threads.rows_min:
        serial.run_large()
    else:
        index.turns = list_turns(awake, index.order)
        sort_keys(index.order, index.turns)
        take_turns(serial.level, serial.level.ledger, index)
    awake.all_marks |= GONE
    return NEVER


@kernel("items", fixed=True)
def list_turns(awake: AwakeItems, order: Annotated[Array, np.int64]) -> int:
    """List the rows that must take a turn, each under its id."""
    listed = 0
    for first in range(0, awake.moved, STRETCH):
        last, wanted = min(first + STRETCH, awake.moved), np.uint16(0)
        for row in range(first, last):  # which compiles to a few vector instructions
            wanted |= np.uint16(awake.marks[row] & NEEDS_SERIAL_PASS | awake.has_partner[row])
        for row in range(first, last if wanted else first):
            if awake.has_partner[row] or awake.marks[row] & NEEDS_SERIAL_PASS:
                order[listed] = awake.items[row].id << ROW_BITS | row
                listed += 1
    return listed


@kernel("items")
def take_turns(level: Level, ledger: Ledger, index: MergeIndex) -> None:
    params, kinds, awake = level.params, ledger.kinds, level.items.awake
    build_index(params, kinds, awake, index)
    with_carts = level.minecarts.count > 0 and awake.all_marks & (IN_HOPPER | ON_SWITCH) != 0
    for turn in range(index.turns):
        if with_carts:  # those marks keep the pass on one thread, in order of id
            take_turns_before(level, index, index.order[turn] >> ROW_BITS)
        if index.turns > CACHED_TURNS:
            prefetch_later_turns(params, awake, index, turn)
        row = row_at(index, turn)
        item, marks = awake.items[row], awake.marks[row]
        if marks & GONE:
            continue
        ledger.reached_edge += marks & AT_EDGE != 0
        count_down_delay(item)
        if marks & ON_SWITCH:
            touch_switches(level, row)
            item = awake.items[row]  # a block that broke may have made the arrays grow
        if marks & IN_HOPPER:  # heat waits, so a hopper may save the item from it
            offer_to_hoppers(level, row)
            item = awake.items[row]
        if marks & DOOMED and item.count:
            if item.health <= 0 and kinds.table[item.kind].holds_items:
                level.packing.spill(row)
                item = awake.items[row]
            departs = (item.portal_cooldown == LEAVING) & (item.health > 0)
            remove(ledger, item, DEPARTED if departs else DESTROYED)
        due = searches_now(params, item, marks)
        if not (marks & MERGEABLE and 0 < item.count < cap_of(params, kinds, item)):
            awake.has_partner[row] = False
        elif awake.has_partner[row] & (due | (marks & RESTING != 0)):
            if params.join_delay:
                make_room_for_turn(level.joins)
            if params.has_merge_function:
                awake.has_partner[row] = ask_about_neighbours(level, index, turn, due)
            else:
                awake.has_partner[row] = visit_neighbours(level, ledger, index, turn, due)
        if item.count and grow_older(params, kinds, item):
            remove(ledger, item, DESPAWNED)
        note_count(params, kinds, awake, index, row)


@kernel("items", fixed=True)
def visit_neighbours(level: Level, ledger: Ledger, index: MergeIndex, turn: int, due: bool) -> bool:
    """Merge, if that is due. Returns whether a partner is left, which keeps the item awake."""
    params, awake = level.params, level.items.awake
    seeker = awake.items[row_at(index, turn)]
    cap, postponed = cap_of(params, ledger.kinds, seeker), NONE
    opened = open_cursors(params, index, seeker)
    opened = narrow_cursors(params, awake, index, opened, turn, seeker, WEIGHT_MAX)
    while 0 < seeker.count < cap:
        weight_max = min(largest_partner(params, cap, seeker.count), WEIGHT_MAX)
        slot = next_candidate(index, opened, weight_max)
        if slot == NONE:
            break
        entry = index.entries[slot]
        ledger.pairs_examined += 1
        if not may_reach(params, entry, turn, seeker):
            continue
        other = awake.items[entry.row]
        there = (other.x, other.y, other.z)
        if entry.turn > turn:  # it has not moved yet
            there = position_before(awake, entry.row)
        if not pair_obstacles(level.terrain, params, seeker, other, there, cap):
            if not due:
                return True
            if not (params.join_delay and ledger.kinds.table[seeker.kind].stacker_cap):
                merge(params, ledger, seeker, other, there, cap)
                note_count(params, ledger.kinds, awake, index, entry.row)
            elif entry.row != postponed:  # an item may be in two of the buckets
                later = level.clock.now + params.join_delay
                postpone_merge(level.joins, later, seeker.id, other.id)
                cap, postponed = cap - other.count, entry.row
    return postponed != NONE
