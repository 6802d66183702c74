"""The accounting: how many items were spawned, and how many left the world."""

from collections import Counter
from math import floor, sqrt
from typing import Any, Literal

from clumpsim.core.geometry import Vector
from clumpsim.core.schema import keys, map_of, number
from clumpsim.engine.journal import CONSUMED, DEPARTED, DESPAWNED, DESTROYED, Journal
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.stored_types import TOTAL
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Record, Shared, helper, inlined
from clumpsim.nbt.components import items_in

Column = Literal["spawned", "despawned", "destroyed", "consumed", "departed"]
USUAL_COLUMNS: tuple[Column, ...] = ("spawned", "despawned", "destroyed")
RARE_COLUMNS: tuple[Column, ...] = ("consumed", "departed")  # shown and stored only if above 0
COLUMNS = USUAL_COLUMNS + RARE_COLUMNS
DISTANCE_STEPS = 2**16  # to a block; sums of such steps are exact, and so the same in any order
_STORED_SUMS = ("merges", "collected", "reached_edge", "items_moved", "moved_blocks")
LEDGER_KEYS = {
    "by_item": keys(
        dict.fromkeys(USUAL_COLUMNS, map_of(TOTAL)), dict.fromkeys(RARE_COLUMNS, map_of(TOTAL))
    ),
    "figures": keys(dict.fromkeys((*_STORED_SUMS, "moved_blocks_max"), number(0, 1e300))),
}


class Ledger(Shared):
    """Kernels book by kind number; `fold` moves that to item ids before a number is released."""

    kinds: Kinds
    journal: Journal
    spawned: int  # these five: by kernels, since the last fold
    despawned: int
    destroyed: int
    consumed: int  # used up by a machine
    departed: int  # gone through a portal
    merges: int
    collected: int  # from the ground, by hoppers and players
    reached_edge: int
    pairs_examined: int
    items_moved: int  # by merges; with the sum and the maximum of how far
    moved_blocks: float
    moved_blocks_max: float

    def __init__(self, kinds: Kinds, journal: Journal) -> None:
        self.kinds, self.journal = kinds, journal
        self._totals = dict.fromkeys(COLUMNS, 0)
        self._by_item: dict[Column, Counter[str]] = {column: Counter() for column in COLUMNS}

    def fork(self, entries: int) -> "Ledger":
        """A blank one for another thread, which works on other kinds. `absorb` takes it in."""
        return Ledger(self.kinds, Journal(min(entries, len(self.journal.removals))))

    def absorb(self, fork: "Ledger") -> None:
        self.journal.absorb(fork.journal)
        for name in (*COLUMNS, *_STORED_SUMS, "pairs_examined"):
            setattr(self, name, getattr(self, name) + getattr(fork, name))
        self.moved_blocks_max = max(self.moved_blocks_max, fork.moved_blocks_max)

    def book(self, column: Column, item: str, count: int) -> None:
        self._totals[column] += count
        self._by_item[column][item] += count

    def book_stack(self, column: Column, kind: Kind, count: int) -> None:
        """These items, and all that they hold."""
        self.book(column, kind.item, count)
        for item, held in items_in(kind).items() if kind.components else ():
            self.book(column, item, count * held)

    def total(self, column: Column) -> int:
        if self.kinds.inside:
            self.fold()
        unfolded: int = getattr(self, column)
        return self._totals[column] + unfolded

    def columns(self) -> list[Column]:
        """Those that a summary shows."""
        return [column for column in COLUMNS if column in USUAL_COLUMNS or self.total(column)]

    def by_item(self, column: Column) -> Counter[str]:
        self.fold()
        return +self._by_item[column]

    def fold(self) -> None:
        for column in COLUMNS:
            if getattr(self, column):
                booked = self.kinds.by_item_with_contents(self.kinds.table[column])
                self._by_item[column].update(booked)
                self._totals[column] += booked.total()
                self.kinds.table[column] = 0
                setattr(self, column, 0)

    def state(self, packed: Counter[str]) -> dict[str, Any]:
        """`packed` is what boxes and bundles hold. A file leaves that out of `spawned`, since its
        items' components say it, and so files from before it was counted balance as well."""
        by_item = {column: self.by_item(column) for column in self.columns()}
        by_item["spawned"] -= packed
        return {
            "by_item": {column: dict(items) for column, items in by_item.items()},
            "figures": {name: getattr(self, name) for name in (*_STORED_SUMS, "moved_blocks_max")},
        }

    def restore(self, state: dict[str, Any]) -> None:
        for column in COLUMNS:
            for item, count in (state["by_item"].get(column) or {}).items():
                self.book(column, item, count)
        for name in (*_STORED_SUMS, "moved_blocks_max"):
            setattr(self, name, type(getattr(self, name))(state["figures"][name]))


@inlined
def book_spawned(ledger: Ledger, kind: int, count: int) -> None:
    ledger.spawned += count
    ledger.kinds.table[kind].spawned += count


@inlined
def book_consumed(ledger: Ledger, kind: int, count: int) -> None:
    ledger.consumed += count
    ledger.kinds.table[kind].consumed += count


@inlined
def book_departed(ledger: Ledger, kind: int, count: int) -> None:
    ledger.departed += count
    ledger.kinds.table[kind].departed += count


@helper
def remove(ledger: Ledger, item: Record, cause: int) -> None:
    """Take an item off the ground. The caller marks its row as gone."""
    if cause == DESPAWNED:
        ledger.despawned += item.count
        ledger.kinds.table[item.kind].despawned += item.count
    elif cause == DESTROYED:
        ledger.destroyed += item.count
        ledger.kinds.table[item.kind].destroyed += item.count
    elif cause == CONSUMED:
        book_consumed(ledger, item.kind, item.count)
    elif cause == DEPARTED:
        book_departed(ledger, item.kind, item.count)
    journal = ledger.journal
    if journal.removal_count < len(journal.removals):
        entry = journal.removals[journal.removal_count]
        entry.id, entry.count, entry.cause = item.id, item.count, cause
        entry.x, entry.y, entry.z = item.x, item.y, item.z
    journal.removal_count += 1
    item.count = 0


@helper
def book_merge(
    ledger: Ledger, source: int, survivor: int, count: int, origin: Vector, goal: Vector
) -> None:
    x, y, z = goal[0] - origin[0], goal[1] - origin[1], goal[2] - origin[2]
    distance = sqrt(x * x + y * y + z * z)
    ledger.merges += 1
    ledger.items_moved += count
    ledger.moved_blocks += count * floor(distance * DISTANCE_STEPS + 0.5) / DISTANCE_STEPS
    ledger.moved_blocks_max = max(ledger.moved_blocks_max, distance)
    journal = ledger.journal
    if journal.merge_count < len(journal.merges):
        entry = journal.merges[journal.merge_count]
        entry.source, entry.survivor, entry.count = source, survivor, count
        entry.x, entry.y, entry.z = origin
    journal.merge_count += 1
