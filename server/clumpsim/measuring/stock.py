"""What a world's containers held over a window of readings, and which fill or drain."""

from collections.abc import Iterable, Sequence

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.engine.arrays import NONE
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import block_of
from clumpsim.measuring.cell_rows import RowsByCell
from clumpsim.measuring.model import FullStorage
from clumpsim.measuring.readings import Reading, Table
from clumpsim.measuring.series import Series, lasting_change, trend
from clumpsim.measuring.supplies import find_supplies

PASSING_ITEMS = 3  # a container's stock changes by this many with items that only pass through
BOX_ITEMS = 27 * 64
OVERFLOW_REACH = 32  # blocks; items that a full hopper leaves may be taken this far from it


class Stock:
    """Storage is meant to fill. All other containers are buffers, whose stock should not grow."""

    def __init__(self, world: World, readings: Sequence[Reading]) -> None:
        self._world, self._now = world, _stock_by_row(world)
        self.lines = world.hopper_lines()
        self._ticks = np.array([reading.tick for reading in readings])
        cells = readings[-1].cells
        held = np.stack([reading.held_in(cells) for reading in readings])
        self._row = RowsByCell(cells)
        changing = np.flatnonzero(np.ptp(held, axis=0))
        self._held: dict[Cell, Series] = {}
        for row in changing:
            x, y, z = cells[row].tolist()
            self._held[x, y, z] = held[:, row].astype(np.int64)
        self._readings = readings
        self._box_sites = self._find_box_sites()
        for cell in (*self._box_sites, *find_supplies(world).lines):
            self._held.pop(cell, None)
        self._storage = list(filter(self._is_storage, self._held))
        self._buffers = sorted(self._held.keys() - self._storage)
        changes = {cell: int(lasting_change(self._held[cell])) for cell in self._buffers}
        self._buffers.sort(key=lambda cell: -changes[cell])
        self.filling = [cell for cell in self._buffers if changes[cell] > PASSING_ITEMS]
        self.draining = [cell for cell in self._buffers[::-1] if changes[cell] < -PASSING_ITEMS]

    def in_buffers(self) -> Series:
        return self.held_in(self._buffers)

    def held_in(self, cells: Iterable[Cell]) -> Series:
        """The changing part of these containers' stock."""
        changing = (self._held[cell] for cell in cells if cell in self._held)
        return sum(changing, np.zeros(len(self._ticks), np.int64))

    def gained_by_storage(self) -> Series:
        """A running total with what boxes hold. It does not fall when a command empties a chest."""
        gains = (rises(self._held[cell] + self._packed(cell)) for cell in self._storage)
        return sum(gains, np.zeros(len(self._ticks), np.int64))

    def being_loaded(self) -> Series:
        """What the boxes hold that loaders are filling."""
        loaded = (held for cell, held in self._box_sites.items() if self.lines.inlets(cell))
        return sum(loaded, np.zeros(len(self._ticks), np.int64))

    def is_loading(self) -> bool:
        """Whether boxes are being filled, and none is being emptied."""
        active = [cell for cell, held in self._box_sites.items() if np.ptp(held)]
        return bool(active) and all(map(self.lines.inlets, active))

    def has_gained_boxes(self) -> bool:
        return any(rises(self._packed(cell))[-1] for cell in self._storage)

    def box_period(self) -> int:
        """About how many ticks the fastest loader or unloader takes for a full box; 0 if none."""
        steps = (np.median(abs(np.diff(held))) for held in self._box_sites.values())
        fastest = max(steps, default=0) / np.diff(self._ticks).mean()
        return round(BOX_ITEMS / fastest) if fastest else 0

    def has_replaced_a_box(self) -> bool:
        steps = map(np.diff, self._box_sites.values())
        return any(step.min() < 0 < step.max() for step in steps)

    def block_at(self, cell: Cell) -> str:
        return block_of(self._world.blocks.get(*cell)).name.removeprefix("minecraft:")

    def filled_storage(self, readings: Sequence[Reading]) -> FullStorage | None:
        """Storage at the end of a line that has filled up at any time in the run's readings."""
        lines, now, cells = self.lines, self._now, readings[-1].cells
        full = (now["room"] == 0) & (now["held"] > 0) & ~now["never_fills"] & ~now["is_hopper"]
        full_cells = {(x, y, z) for x, y, z in cells[full].tolist()}
        for row in np.flatnonzero(full & (now["held"] > readings[0].held_in(cells))):
            x, y, z = cells[row].tolist()
            if lines.is_end((x, y, z)) and full_cells.issuperset(lines.halves((x, y, z))):
                held = np.array([reading.held_in(cells)[row] for reading in readings])
                tick = readings[int(held.argmax())].tick
                return {"pos": [x, y, z], "block": self.block_at((x, y, z)), "tick": tick}
        return None

    def first_full(self) -> FullStorage | None:
        """Of the storage that took items in this window."""
        ticks = {
            cell: self.tick_when_full(cell)
            for cell in self._storage
            if not self._now["never_fills"][self._row[cell]] and self._is_gaining(cell)
        }
        if not ticks:
            return None
        cell = min(ticks, key=ticks.__getitem__)
        return {"pos": list(cell), "block": self.block_at(cell), "tick": ticks[cell]}

    def tick_when_full(self, cell: Cell) -> int:
        """For a container that is gaining."""
        halves = self.lines.halves(cell)
        held = self.held_in(halves)
        if room := self._room(halves):
            per_hour = max(trend(self._ticks, held), 1.0)
            return int(self._ticks[-1] + room * TICKS_PER_HOUR / per_hour)
        return int(self._ticks[held.argmax()])

    def overflow_has_another_way(self) -> bool:
        """Whether a line near the filling buffers could deliver what they will have to leave."""
        working = self._now["cell"][self._now["is_hopper"]]
        near = np.zeros(len(working), bool)
        for cell in self.filling:
            near |= abs(working - cell).max(axis=1) <= OVERFLOW_REACH
        own = set(self.lines.downstream(self.filling))
        others = self.lines.downstream((x, y, z) for x, y, z in working[near].tolist())
        return any(cell not in own and self._delivers(cell) for cell in others)

    def _find_box_sites(self) -> dict[Cell, Series]:
        """The stock of the boxes that machines replace. One may be missing just now."""
        tables = {id(reading.cells): reading.cells for reading in self._readings}
        tables.pop(id(self._readings[-1].cells))
        gone = {cell for table in tables.values() for cell in self._row.unknown_among(table)}
        sites = list(filter(self.lines.is_box_site, {*self._held, *gone}))
        if not sites:
            return {}
        held = np.stack([reading.held_in(np.array(sites)) for reading in self._readings])
        return dict(zip(sites, held.astype(np.int64).T, strict=True))

    def _packed(self, cell: Cell) -> Series:
        return np.array([reading.packed.get(cell, 0) for reading in self._readings])

    def _delivers(self, cell: Cell) -> bool:
        lines = self.lines
        if not lines.is_hopper(cell) or lines.is_locked(cell):
            return False
        return bool(lines.wool_colour(cell)) or lines.is_end(lines.faced(cell))

    def _is_gaining(self, cell: Cell) -> bool:
        return bool(self._held[cell][-1] > self._held[cell][0])

    def _is_storage(self, cell: Cell) -> bool:
        """In a stack of chests and hoppers, a chest is storage once those below it are full."""
        if self.lines.is_hopper(cell) or self.lines.cart_cells(cell):
            return False
        line = self.lines.downstream([cell])
        ends = list(filter(self.lines.is_end, line))
        if cell in ends or not ends:
            return cell in ends
        endless = any(self._now["never_fills"][self._row[end]] for end in ends)
        return not (endless or self._room(ends) or any(map(self.lines.wool_colour, line)))

    def _room(self, cells: Iterable[Cell]) -> int:
        return sum(int(self._now["room"][self._row[cell]]) for cell in cells)


def _stock_by_row(world: World) -> Table:
    """In the rows of a reading, which also has those that no hopper can use, such as lecterns."""
    rows, stock = world.containers.copy(), world.containers.stock()
    states = rows["state"][rows["inventory"] != NONE]
    by_row = np.zeros(len(states), stock.dtype)
    by_row[world.blocks.traits["slots"][states] > 0] = stock
    return by_row


def rises(stock: Series) -> Series:
    """The running total of a stock's gains, without its losses."""
    return np.diff(stock, prepend=stock[0]).clip(min=0).cumsum()
