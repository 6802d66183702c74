"""Hoppers, chests and the like: their contents, in placing order."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from clumpsim.engine.kinds import Kinds
from clumpsim.engine.store import copy_records, power_of_two
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import block_of
from clumpsim.gamedata.items import Kind
from clumpsim.gamedata.traits import HOPPER, traits
from clumpsim.kernels import slots
from clumpsim.kernels.records import CONTAINER, NONE, SLOTS_MAX, Array, Cell, Containers, record

Contents = Mapping[int, tuple[Kind, int]]

INFLUENCE = 2  # a hopper's work depends on blocks this far away: the far half of a double chest

# `room` is how many more items fit, if they are of the kinds that it holds.
STOCK = record(cell=("i4", 3), held="i4", room="i4", is_hopper="?", never_fills="?")


class ContainerStore:
    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._row_of: dict[Cell, int] = {}
        self._allocate(np.zeros(0, CONTAINER), 8)

    def __len__(self) -> int:
        return len(self._row_of)

    def contents(self, cell: Cell) -> dict[int, tuple[Kind, int]] | None:
        """The filled slots, or None where there is no container."""
        if cell not in self._row_of:
            return None
        row = self._rows[self._row_of[cell]]
        filled = enumerate(zip(row["kinds"].tolist(), row["counts"].tolist(), strict=True))
        return {slot: (self._kinds[kind], count) for slot, (kind, count) in filled if count}

    def cooldown(self, cell: Cell) -> int | None:
        row = self._row_of.get(cell)
        if row is None or traits()["effect"][self._rows["state"][row]] != HOPPER:
            return None
        return int(self._rows["cooldown"][row])

    def set_cooldown(self, cell: Cell, ticks: int) -> None:
        self._rows["cooldown"][self._row_of[cell]] = ticks
        self.stir_near(cell, cell)

    def item_total(self) -> int:
        return int(self.arrays.rows["counts"].sum(dtype=np.int64)) if self._row_of else 0

    def filled_slots(self) -> tuple[Array, Array]:
        """The kind numbers and counts of all of them."""
        filled = self.arrays.rows["counts"] > 0
        return self.arrays.rows["kinds"][filled], self.arrays.rows["counts"][filled]

    def copy(self) -> Array:
        return self.arrays.rows.take(np.flatnonzero(self.arrays.rows["state"]))

    def stock(self) -> Array:
        rows = self.copy()
        own, filled = traits()[rows["state"]], rows["counts"] > 0
        sizes = np.zeros((len(rows), SLOTS_MAX), np.int32)
        sizes[filled] = self._kinds.table["stack_size"][rows["kinds"][filled]]
        used = filled.sum(axis=1)
        capacity = np.where(used, sizes.sum(axis=1) / np.maximum(used, 1), 64) * own["slots"]
        stock = np.zeros(len(rows), STOCK)
        stock["cell"] = np.stack([rows["x"], rows["y"], rows["z"]], axis=1)
        stock["held"] = rows["counts"].sum(axis=1)
        stock["room"] = capacity.round() - stock["held"]
        stock["is_hopper"], stock["never_fills"] = own["effect"] == HOPPER, rows["never_fills"]
        return stock

    def mark(self, counters: Mapping[Cell, int], never_filling: Sequence[Cell]) -> None:
        rows = self.arrays.rows
        fresh = [cell for cell in never_filling if not rows["never_fills"][self._row_of[cell]]]
        rows["counter"] = rows["never_fills"] = 0
        rows["counter"][[self._row_of[cell] for cell in counters]] = list(counters.values())
        rows["never_fills"][[self._row_of[cell] for cell in never_filling]] = True
        for cell in fresh:  # a hopper may have gone idle in front of it while it was full
            self.stir_near(cell, cell)

    def add(self, cells: Array, states: Array) -> Array:
        """Empty containers in cells that have none. Returns their rows, to be filled."""
        if len(self.arrays.rows) + len(cells) > len(self._rows):
            self._allocate(self.copy(), 2 * (len(self) + len(cells)))
        start = len(self.arrays.rows)
        rows = self._rows[start : start + len(cells)]
        rows["x"], rows["y"], rows["z"] = cells.T
        rows["state"] = states
        self._enlist(start, start + len(cells))
        return rows

    def change_states(self, cells: Array, states: Array) -> None:
        self._rows["state"][[self._row_of[x, y, z] for x, y, z in cells.tolist()]] = states

    def remove(self, cell: Cell) -> None:
        row = self._row_of.pop(cell)
        self._rows["state"][row] = self._rows["counts"][row] = self._busy[row] = 0

    def put(self, rows: Array, contents: Contents) -> None:
        for slot, (kind, count) in contents.items():
            rows["kinds"][:, slot] = self._kinds.number(kind.untargeted)
            rows["counts"][:, slot] = count

    def take_one(self, cell: Cell, slot: int) -> None:
        self._rows["counts"][self._row_of[cell], slot] -= 1
        self.stir_near(cell, cell)

    def insert_one(self, cell: Cell, kind: Kind) -> bool:
        number = self._kinds.number(kind)
        self.any_busy = True
        row = self._row_of[cell]
        return slots.insert_from_dropper(traits(), self._kinds.table, self.arrays, row, number)

    def stir_near(self, low: Cell, high: Cell) -> None:
        """Give a turn to the hoppers that a change in this box may concern."""
        if not self._row_of:
            return
        spans = [range(a - INFLUENCE, b + INFLUENCE + 1) for a, b in zip(low, high, strict=True)]
        if prod(map(len, spans)) >= len(self):
            self.stir_all()
        else:
            cells = product(spans[0], spans[1], spans[2])
            self._stir(
                np.array([self._row_of[cell] for cell in cells if cell in self._row_of], int)
            )

    def stir_all(self) -> None:
        if self._row_of:
            self._stir(np.arange(len(self.arrays.rows)))

    def _stir(self, rows: Array) -> None:
        hoppers = rows[traits()["effect"][self._rows["state"][rows]] == HOPPER]
        self._busy[hoppers] = slots.BUSY
        self.any_busy |= len(hoppers) > 0

    def _allocate(self, living: Array, capacity: int) -> None:
        self._rows = np.zeros(capacity, CONTAINER)
        self._busy = np.zeros(capacity, np.uint8)
        self._by_cell = np.full(power_of_two(2 * capacity), NONE, np.int32)
        self.any_busy = False
        copy_records(self._rows, living)
        self._enlist(0, len(living))

    def _enlist(self, start: int, end: int) -> None:
        self.arrays = Containers(self._rows[:end], self._by_cell, self._busy[:end])
        if start < end:
            slots.index_containers(self.arrays, start, end)
            cells = self._rows[["x", "y", "z"]][start:end].tolist()
            self._row_of.update(zip(cells, range(start, end), strict=True))
            self._stir(np.arange(start, end))


def check_contents(state: int, contents: Contents) -> None:
    name, size = block_of(state).name, int(traits()["slots"][state])
    if contents and not size:
        raise InputError(f"{name} holds no items")
    for slot, (kind, count) in contents.items():
        if not 0 <= slot < size:
            raise InputError(f"{name} has the slots 0 to {size - 1}, not {slot}")
        if not 1 <= count <= kind.stack_size:
            raise InputError(f"a slot holds 1 to {kind.stack_size} of {kind.item}, not {count}")
