"""The books: what was spawned, what left the world, and what the counters took."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from clumpsim.engine.journal import Journal
from clumpsim.engine.kinds import Kinds
from clumpsim.errors import InputError, suggestion
from clumpsim.gamedata.traits import COLOURS
from clumpsim.kernels.records import LAW, MERGE, REMOVAL, TALLY, Books, Cell, Record
from clumpsim.limits import TICKS_PER_HOUR

Column = Literal["spawned", "despawned", "destroyed"]
COLUMNS: tuple[Column, ...] = ("spawned", "despawned", "destroyed")
_FIGURES = (
    "merges",
    "collected",
    "reached_edge",
    "items_moved",
    "moved_blocks",
    "moved_blocks_max",
)


class Ledger:
    """Kernels book by kind number; `fold` moves that to item ids before a number is released."""

    def __init__(self, kinds: Kinds) -> None:
        tally, law = np.zeros(1, TALLY), np.zeros(1, LAW)
        self.tally: Record = tally[0]
        self.law: Record = law[0]
        # Read many times a tick, and this is ten times quicker than a record's field.
        self.now: Callable[[], int] = law["now"].item
        self.awake: Callable[[], int] = tally["awake"].item
        self.asleep: Callable[[], int] = tally["asleep"].item
        self.next_despawn: Callable[[], int] = tally["next_despawn"].item
        self.journal = Journal(self.tally)
        self.counters = Counters(self, kinds)
        self._kinds = kinds
        self._totals = dict.fromkeys(COLUMNS, 0)  # beside the tally's; Python's ints never wrap
        self._by_item: dict[Column, Counter[str]] = {column: Counter() for column in COLUMNS}

    @property
    def books(self) -> Books:
        return Books(self.tally, self._kinds.table, self.journal.removals, self.journal.merges)

    def blank_books(self, entries: int) -> Books:
        """For another thread, which works on other kinds. `absorb` takes them in."""
        size = min(entries, len(self.journal.removals))
        logs = np.empty(size, REMOVAL), np.empty(size, MERGE)
        return Books(np.zeros(1, TALLY)[0], self._kinds.table, *logs)

    def absorb(self, books: Books) -> None:
        own = self.books
        for log, more, figure in (
            (own.removals, books.removals, "removals_logged"),
            (own.merges, books.merges, "merges_logged"),
        ):
            room = log[self.tally[figure] :][: books.tally[figure]]
            room[:] = more[: len(room)]
        furthest = max(self.tally["moved_blocks_max"], books.tally["moved_blocks_max"])
        for figure in TALLY.names or ():
            self.tally[figure] += books.tally[figure]
        self.tally["moved_blocks_max"] = furthest

    def book(self, column: Column, item: str, count: int) -> None:
        self._totals[column] += count
        self._by_item[column][item] += count

    def total(self, column: Column) -> int:
        return self._totals[column] + (0 if column == "spawned" else int(self.tally[column]))

    def by_item(self, column: Column) -> Counter[str]:
        self.fold()
        return self._by_item[column].copy()

    def fold(self) -> None:
        table = self._kinds.table
        for column in COLUMNS[1:]:
            self._by_item[column].update(self._kinds.by_item(table[column]))
            table[column] = 0
        self.counters.fold()

    def state(self) -> dict[str, Any]:
        return {
            "by_item": {column: dict(self.by_item(column)) for column in COLUMNS},
            "figures": {name: self.tally[name].item() for name in _FIGURES},
            "counters": self.counters.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        for column in COLUMNS:
            for item, count in state["by_item"][column].items():
                self.book(column, item, count)
        for name in _FIGURES:
            self.tally[name] = state["figures"][name]
        self.counters.restore(state["counters"])


class Counters:
    """What has been counted, at wool and at the containers that counters are attached to.

    What wool takes, or does not fit in storage that never fills, leaves the world and stays
    booked as stored. `total` and `by_item` give those items.
    """

    def __init__(self, ledger: Ledger, kinds: Kinds) -> None:
        self._tally, self._law, self._kinds = ledger.tally, ledger.law, kinds
        self.attached: dict[Cell, str] = {}  # see engine.counting
        self._folded = 0
        self._running: Counter[str] = Counter()
        self._ever: Counter[str] = Counter()
        self._shown: dict[str, Counter[str]] = {}
        self._reset_at = dict.fromkeys(COLOURS, 0)

    def total(self) -> int:
        self.fold()
        return self._folded

    def running_totals(self) -> dict[str, int]:
        """By colour, since this world was made or restored. A reset does not change them."""
        self.fold()
        return dict(self._running)

    def by_item(self) -> Counter[str]:
        self.fold()
        return self._ever.copy()

    def read(self) -> dict[str, dict[str, Any]]:
        """Each counter since tick 0 or its last reset."""
        self.fold()
        readings = {}
        for colour in sorted(self._shown):
            items = self._shown[colour].total()
            ticks = int(self._law["now"]) - self._reset_at[colour]
            readings[colour] = {
                "items": items,
                "per_hour": round(items * TICKS_PER_HOUR / max(ticks, 1), 1),
                "by_item": dict(sorted(self._shown[colour].items())),
            }
        return readings

    def reset(self, colour: str | None = None) -> None:
        if colour is not None and colour not in COLOURS:
            raise InputError(f"unknown colour {colour}{suggestion(colour, COLOURS)}")
        self.fold()
        for each in COLOURS if colour is None else (colour,):
            self._shown.pop(each, None)
            self._reset_at[each] = int(self._law["now"])

    def fold(self) -> None:
        if self._folded == self._tally["counted"] and not self.attached:  # only wool tallies
            return
        counted, stored_away = self._kinds.table["counted"], self._kinds.table["stored_away"]
        for index in np.flatnonzero(counted.any(axis=0)):
            taken = Counter(self._kinds.by_item(counted[:, index]))
            self._running[COLOURS[index]] += taken.total()
            self._shown.setdefault(COLOURS[index], Counter()).update(taken)
        self._ever.update(self._kinds.by_item(stored_away))
        self._tally["counted"] = self._folded = self._ever.total()
        counted[...] = stored_away[...] = 0

    def state(self) -> dict[str, Any]:
        self.fold()
        shown = {colour: dict(items) for colour, items in self._shown.items()}
        return {"ever": dict(self._ever), "shown": shown, "reset_at": self._reset_at.copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self._ever = Counter(state["ever"])
        self._shown = {colour: Counter(items) for colour, items in state["shown"].items()}
        self._reset_at = dict(state["reset_at"])
        self._tally["counted"] = self._folded = self._ever.total()
