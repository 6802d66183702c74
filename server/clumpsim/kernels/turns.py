"""The serial pass: in ascending id, all by which one item can affect another."""

from clumpsim.kernels.books import book_merge, remove
from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import cap_of, in_reach
from clumpsim.kernels.hoppers import offer_to_hoppers
from clumpsim.kernels.lineup import UNFIT, next_candidate, open_cursors, reweigh
from clumpsim.kernels.motion import count_down_delay, grow_older
from clumpsim.kernels.records import (
    AT_EDGE,
    CHANGED_CELL,
    CLOCK_PERIOD,
    DESPAWNED,
    DESTROYED,
    DOOMED,
    GONE,
    IN_HOPPER,
    LISTED,
    MERGED,
    NONE,
    Awake,
    Books,
    Containers,
    Lineup,
    Record,
    Terrain,
    Vector,
)
from clumpsim.kernels.shapes import wall_between


@kernel
def take_turns(
    terrain: Terrain,
    law: Record,
    books: Books,
    awake: Awake,
    containers: Containers,
    lineup: Lineup,
) -> None:
    for turn in range(len(lineup.rows)):
        row = lineup.rows[turn]
        item, marks = awake.items[row], awake.marks[row]
        if item.count == 0:
            continue
        books.tally.reached_edge += marks & AT_EDGE != 0
        count_down_delay(item)
        if marks & DOOMED:
            remove(books, item, DESTROYED)
        elif marks & IN_HOPPER:
            before = awake.before[row]
            offer_to_hoppers(
                terrain, books, law, containers, item, (before[0], before[1], before[2])
            )
        if awake.has_partner[row]:
            if not (marks & LISTED and 0 < item.count < cap_of(law, books.kinds, item)):
                awake.has_partner[row] = False
            elif _searches_now(law, item, marks):
                _merge_with_neighbours(terrain, law, books, awake, lineup, turn)
                awake.has_partner[row] = False  # none is left, so it may sleep
        if item.count and grow_older(law, item):
            remove(books, item, DESPAWNED)
        _note_count(law, books, awake, lineup, turn)


@inlined
def _searches_now(law: Record, item: Record, marks: int) -> bool:
    period = 2 if marks & CHANGED_CELL else CLOCK_PERIOD
    return bool(not law.vanilla_cadence or item.clock % period == 0)


@helper
def _note_count(law: Record, books: Books, awake: Awake, lineup: Lineup, turn: int) -> None:
    item = awake.items[lineup.rows[turn]]
    reweigh(law, books.kinds, lineup, turn, item)
    if item.count == 0:
        awake.marks[lineup.rows[turn]] = GONE


@inlined
def _merge_with_neighbours(
    terrain: Terrain, law: Record, books: Books, awake: Awake, lineup: Lineup, turn: int
) -> None:
    this = awake.items[lineup.rows[turn]]
    here, cap = (this.x, this.y, this.z), cap_of(law, books.kinds, this)
    opened = open_cursors(law, lineup, this)
    while 0 < this.count < cap:
        other_turn = next_candidate(lineup, opened, UNFIT - 1 if law.clumping else cap - this.count)
        if other_turn == NONE:
            break
        row = lineup.rows[other_turn]
        other, before = awake.items[row], awake.before[row]
        books.tally.pairs_examined += 1
        there = (other.x, other.y, other.z)
        if other_turn > turn:  # it has not moved yet
            there = (before[0], before[1], before[2])
        if other_turn == turn or other.kind != this.kind or not in_reach(law, there, this):
            continue
        if law.through_walls or not wall_between(terrain, here, there):
            _merge(law, books, this, other, there, cap)
            _note_count(law, books, awake, lineup, other_turn)


@inlined
def _merge(law: Record, books: Books, this: Record, other: Record, there: Vector, cap: int) -> None:
    overflows = this.count + other.count > cap
    survivor, source, goal, origin = this, other, (this.x, this.y, this.z), there
    if not overflows and this.count <= other.count:
        survivor, source, goal, origin = other, this, origin, goal
    moved = min(source.count, cap - survivor.count)
    book_merge(books, source.id, survivor.id, moved, origin, goal)
    survivor.count += moved
    if not overflows or law.partial_merge_timers:
        survivor.pickup_delay = max(survivor.pickup_delay, source.pickup_delay)
        survivor.age = min(survivor.age, source.age)
    if overflows:
        source.count -= moved
    else:
        remove(books, source, MERGED)


@kernel
def is_walled_off(terrain: Terrain, one: Vector, other: Vector) -> bool:
    return wall_between(terrain, one, other)
