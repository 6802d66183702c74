"""When fluids act: the ticks that a change books, lava meeting water, and bubble columns."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.engine.fluid_batches import Batch, Mask, cells_of, grown, inner, read_around
from clumpsim.engine.fluid_tables import LIQUIDS, fluid_tables
from clumpsim.engine.spreading import DOWN, SIDES, UP, Spreading, neighbour, place
from clumpsim.engine.tasks import action
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.traits import LAVA, WATER
from clumpsim.kernels.records import Cell

if TYPE_CHECKING:
    from clumpsim.engine.world import World

COLUMN_FORMS_TICKS = 20
COLUMN_FOLLOWS_TICKS = 5
_FEW_CELLS = 8  # up to here, looking at each is quicker than reading their box
_BATCH_CELLS = 2048  # above this many changes in or beside fluid, they are booked as one batch
# The cell itself, then west, east, down, up, north, south.
_BOOKING_ORDER = ((0, 0, 0), (-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1))

Booking = tuple[int, Cell]  # the fluid and its cell


class Fluids:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._tables = fluid_tables()
        self._spreading = cache(lambda fluid: Spreading(world, LIQUIDS[fluid]))
        self.restore([])

    def blocks_changed(self, cells: NDArray[np.integer[Any]]) -> None:
        if len(cells) > _FEW_CELLS:
            self._many_changed(cells)
        else:
            for x, y, z in cells.tolist():
                self._changed((x, y, z))

    def tick(self) -> None:
        due = self._agenda.pop(self._world.now, [])
        # As in the game, all stop being pending before the first runs.
        for entry in due:
            if isinstance(entry, Batch):
                self._batches.remove(entry)
            else:
                self._pending.remove(entry)
        for entry in due:
            if isinstance(entry, Batch):
                for cell in entry.restless(self._world):
                    self._spreading(entry.fluid).tick(cell)
            else:
                self._spreading(entry[0]).tick(entry[1])

    def next_due(self) -> int | None:
        return min(self._agenda, default=None)

    def state(self) -> list[Any]:
        return [
            [due, LIQUIDS[entry.fluid].name, *entry.state()]
            if isinstance(entry, Batch)
            else [due, LIQUIDS[entry[0]].name, list(entry[1])]
            for due, entries in sorted(self._agenda.items())
            for entry in entries
        ]

    def restore(self, state: list[Any]) -> None:
        self._agenda: dict[int, list[Booking | Batch]] = {}  # by due tick, in booking order
        self._pending: set[Booking] = set()
        self._batches: list[Batch] = []
        numbers = {liquid.name: number for number, liquid in LIQUIDS.items()}
        for due, name, cell, *mask in state:
            fluid = numbers[name]
            self._enter(due, Batch.restored(fluid, cell, *mask) if mask else (fluid, tuple(cell)))

    def _enter(self, due: int, entry: Booking | Batch) -> None:
        self._agenda.setdefault(due, []).append(entry)
        if isinstance(entry, Batch):
            self._batches.append(entry)
        else:
            self._pending.add(entry)

    def _changed(self, changed: Cell) -> None:
        x, y, z = changed
        for east, up, south in _BOOKING_ORDER:
            cell = (x + east, y + up, z + south)
            state = self._world.blocks.get(*cell)
            fluid = int(self._tables.fluid[state])
            if fluid == LAVA and self._meets_water(cell):
                self._harden(cell)
            elif fluid:
                self._book(fluid, cell)
                if self._tables.holds_column[state]:
                    self._book_column(cell, state)

    def _book(self, fluid: int, cell: Cell) -> None:
        if (fluid, cell) not in self._pending and not any(
            batch.fluid == fluid and batch.holds(cell) for batch in self._batches
        ):
            self._enter(self._world.now + LIQUIDS[fluid].delay, (fluid, cell))

    def _meets_water(self, cell: Cell) -> bool:
        states = (self._world.blocks.get(*neighbour(cell, face)) for face in (UP, *SIDES))
        return any(self._tables.fluid[state] == WATER for state in states)

    def _harden(self, cell: Cell) -> None:
        state = self._world.blocks.get(*cell)
        if self._tables.fluid[state] == LAVA:  # unless a neighbour's hardening got here first
            rock = "obsidian" if self._tables.source[state] else "cobblestone"
            place(self._world, cell, state_of(rock))

    def _book_column(self, cell: Cell, state: int) -> None:
        below = self._world.blocks.get(*neighbour(cell, DOWN))
        if state != self._tables.column_above[below]:
            forms = state == LIQUIDS[WATER].state(0) and not self._tables.holds_column[below]
            delay = COLUMN_FORMS_TICKS if forms else COLUMN_FOLLOWS_TICKS
            self._world.tasks.schedule(delay, "update_column", *cell)

    def _many_changed(self, cells: NDArray[np.integer[Any]]) -> None:
        # The box holds the changed cells and their neighbours.
        x, y, z = (int(axis.min()) - 1 for axis in cells.T)
        far_x, far_y, far_z = (int(axis.max()) + 1 for axis in cells.T)
        low = (x, y, z)
        fluids = self._tables.fluid[self._world.blocks.read(low, (far_x, far_y, far_z))]
        if not fluids.any():
            return
        changed = np.zeros(fluids.shape, bool)
        changed[cells[:, 0] - x, cells[:, 1] - y, cells[:, 2] - z] = True
        changed &= grown(fluids > 0)
        if np.count_nonzero(changed) > _BATCH_CELLS:
            self._book_box(low, grown(changed))
        else:
            for cell in cells_of(changed, low):
                self._changed(cell)

    def _book_box(self, low: Cell, touched: Mask) -> None:
        """Does what `_changed` does, for a whole mask at once."""
        tables = self._tables
        states = read_around(self._world, low, touched.shape)
        fluids = tables.fluid[states]
        water, lava = (touched & (inner(fluids) == fluid) for fluid in (WATER, LAVA))
        hardening = np.zeros_like(lava)
        for face in (UP, *SIDES) if lava.any() else ():
            hardening |= lava & (inner(fluids, face) == WATER)
        self._book_batch(Batch(LAVA, low, lava & ~hardening))
        self._book_batch(Batch(WATER, low, water.copy()))
        water &= inner(states) != tables.column_above[inner(states, DOWN)]
        water[water] = tables.holds_column[inner(states)[water]]
        for cell in cells_of(water, low):
            self._book_column(cell, self._world.blocks.get(*cell))
        for cell in cells_of(hardening, low):
            self._harden(cell)

    def _book_batch(self, batch: Batch) -> None:
        for earlier in self._batches:
            if earlier.fluid == batch.fluid and (shared := batch.shared_with(earlier)).size:
                shared &= ~earlier.shared_with(batch)
        for fluid, cell in self._pending:
            if fluid == batch.fluid and batch.holds(cell):
                batch.booked[tuple(np.subtract(cell, batch.low))] = False
        if batch.booked.any():
            self._enter(self._world.now + LIQUIDS[batch.fluid].delay, batch)


@action
def update_column(world: "World", x: int, y: int, z: int) -> None:
    """Makes the water sources from here up what the block below them asks for."""
    tables = fluid_tables()
    wanted = int(tables.column_above[world.blocks.get(x, y - 1, z)])
    top = y
    while tables.holds_column[world.blocks.get(x, top, z)]:
        top += 1
    if top > y:
        with suppress(InputError):  # the world has no room for another changed section
            world.fill((x, y, z), (x, top - 1, z), wanted)
