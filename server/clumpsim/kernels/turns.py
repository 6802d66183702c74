"""The serial pass: in ascending id, all by which one item can affect another."""

from clumpsim.kernels.books import book_merge, remove
from clumpsim.kernels.compiling import inlined, kernel
from clumpsim.kernels.grid import cap_of, in_reach
from clumpsim.kernels.hoppers import offer_to_hoppers
from clumpsim.kernels.lineup import (
    UNFIT,
    look_ahead,
    may_reach,
    narrow_cursors,
    next_candidate,
    open_cursors,
    reweigh,
    row_at,
    weight_of,
)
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
    RESTING,
    Awake,
    Books,
    Containers,
    Lineup,
    Record,
    Terrain,
    Vector,
)
from clumpsim.kernels.shapes import wall_between

CACHED_TURNS = 1024  # so few items are in the cache anyway


@kernel
def take_turns(
    terrain: Terrain,
    law: Record,
    books: Books,
    awake: Awake,
    containers: Containers,
    lineup: Lineup,
) -> None:
    for turn in range(len(lineup.order)):
        if len(lineup.order) > CACHED_TURNS:
            look_ahead(law, awake, lineup, turn)
        row = row_at(lineup, turn)
        item, marks = awake.items[row], awake.marks[row]
        if marks & GONE:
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
        due = _searches_now(law, item, marks)
        if not (marks & LISTED and 0 < item.count < cap_of(law, books.kinds, item)):
            awake.has_partner[row] = False
        elif awake.has_partner[row] & (due | (marks & RESTING != 0)):
            waits = _visit_neighbours(terrain, law, books, awake, lineup, turn, due)
            awake.has_partner[row] = waits
        if item.count and grow_older(law, item):
            remove(books, item, DESPAWNED)
        _note_count(law, books, awake, lineup, row)


@inlined
def _searches_now(law: Record, item: Record, marks: int) -> bool:
    period = 2 if marks & CHANGED_CELL else CLOCK_PERIOD
    return bool(not law.vanilla_cadence or item.clock % period == 0)


@inlined
def _note_count(law: Record, books: Books, awake: Awake, lineup: Lineup, row: int) -> None:
    if awake.items[row].count == 0:
        awake.marks[row] = GONE
    reweigh(lineup, row, weight_of(law, books.kinds, awake.items[row]))


@inlined
def _visit_neighbours(
    terrain: Terrain, law: Record, books: Books, awake: Awake, lineup: Lineup, turn: int, due: bool
) -> bool:
    """Merge, if that is due. Returns whether a partner is left, which keeps the item awake."""
    this = awake.items[row_at(lineup, turn)]
    here, cap = (this.x, this.y, this.z), cap_of(law, books.kinds, this)
    opened = open_cursors(law, lineup, this)
    opened = narrow_cursors(law, awake, lineup, opened, turn, this, UNFIT - 1)
    while 0 < this.count < cap:
        weight_max = UNFIT - 1 if law.clumping else cap - this.count
        index = next_candidate(lineup, opened, weight_max)
        if index == NONE:
            break
        entry = lineup.entries[index]
        books.tally.pairs_examined += 1
        if not may_reach(law, entry, turn, this):
            continue
        other, before = awake.items[entry.row], awake.before[entry.row]
        there = (other.x, other.y, other.z)
        if entry.turn > turn:  # it has not moved yet
            there = (before[0], before[1], before[2])
        if (
            other.kind == this.kind
            and in_reach(law, there, this)
            and (law.through_walls or not wall_between(terrain, here, there))
        ):
            if not due:
                return True
            _merge(law, books, this, other, there, cap)
            _note_count(law, books, awake, lineup, entry.row)
    return False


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
