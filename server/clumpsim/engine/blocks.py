"""The blocks of a world, in sparse sections of 16 by 16 by 16."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import AIR, EDGE_BLOCK, find_block
from clumpsim.gamedata.traits import shape_boxes, traits
from clumpsim.kernels.records import Array, Cell, Terrain
from clumpsim.kernels.terrain import (
    ABOVE_WORLD,
    BELOW_WORLD,
    BORDER_CHUNK,
    SECTION_AT_ZERO,
    VACANT,
    probe_chunk,
)
from clumpsim.limits import CHUNKS_MAX, MIXED_SECTIONS_MAX, Y_MAX, Y_MIN

Chunk = tuple[int, int]

FLOOR_Y = 63
OVERHANG = 0.25  # of a piston's arm
_FLOOR_SECTION = 0  # shared by every chunk whose floor is untouched
_UNTOUCHED, _BEYOND = -2, -1  # rows of the chunk table


class Blocks:
    """Arrays of states are indexed [x, y, z], and the corners of boxes are inclusive."""

    def __init__(self, floor: int | None) -> None:
        self._rows: dict[Chunk, int] = {}
        self._free_sections = [1]
        self._untouched = np.full(ABOVE_WORLD + 1, ~AIR, np.int32)
        cells = np.zeros((2, 4096), np.uint16)
        if floor:
            _as_cube(cells[_FLOOR_SECTION])[:, FLOOR_Y & 15, :] = floor
            self._untouched[_column(FLOOR_Y >> 4)] = _FLOOR_SECTION
        chunks = np.full((16 + 2, ABOVE_WORLD + 1), VACANT, np.int32)
        chunks[_UNTOUCHED] = self._untouched
        chunks[_BEYOND] = ~find_block(EDGE_BLOCK).default
        self.terrain = Terrain(chunks, cells, traits(), shape_boxes(), 0.0)
        self.enclosed = False
        self.revision = 0  # rises with every change
        self._note_overhang(cells)

    def get(self, x: int, y: int, z: int) -> int:
        entry = self._entry(x >> 4, y >> 4, z >> 4)
        if entry < 0:
            return ~entry
        state: int = self.terrain.cells.item(entry, _index(x, y, z))
        return state

    def read(self, low: Cell, high: Cell) -> Array:
        states = np.empty([b - a + 1 for a, b in zip(low, high, strict=True)], np.uint16)
        for section, in_section, in_box in _pieces(low, high):
            entry = self._entry(*section)
            states[in_box] = ~entry if entry < 0 else self._cube(entry)[in_section]
        return states

    def section(self, x: int, y: int, z: int) -> Array:
        entry = self._entry(x, y, z)
        if entry < 0:
            return _as_cube(np.full(4096, ~entry, np.uint16))
        return _as_cube(self.terrain.cells[entry].copy())

    def sections(self) -> list[Cell]:
        """The sections that differ from those of the empty world."""
        return [(x, y, z) for x, y, z in self._own_sections()[0].tolist()]

    def copy(self) -> tuple[Array, Array, Array]:
        """Those sections' places and entries, and the states [y, z, x] of the mixed ones."""
        places, entries = self._own_sections()
        cells = self.terrain.cells.take(entries[entries >= 0], axis=0)
        return places, entries, cells.reshape(-1, 16, 16, 16)

    def area(self) -> list[Chunk] | None:
        """The chunks that an enclosed world consists of."""
        return sorted(self._rows) if self.enclosed else None

    def enclose(self, area: Iterable[Chunk]) -> None:
        """Make the world end at these chunks and those that already hold blocks."""
        for chunk in area:
            self._own_row(chunk)
        self.terrain.chunks[_UNTOUCHED] = self.terrain.chunks[_BEYOND]
        self.enclosed = True
        self.revision += 1

    def check_inside(self, low_x: int, low_z: int, high_x: int, high_z: int) -> None:
        for x, z in ((low_x, low_z), (high_x, high_z)):
            if not _within_border(x >> 4, z >> 4):
                raise InputError(f"x {x}, z {z} is beyond the world's border")
        if self.enclosed:
            for chunk_x in range(low_x >> 4, (high_x >> 4) + 1):
                for chunk_z in range(low_z >> 4, (high_z >> 4) + 1):
                    if (chunk_x, chunk_z) not in self._rows:
                        x, z = max(chunk_x * 16, low_x), max(chunk_z * 16, low_z)
                        raise InputError(f"x {x}, z {z} is outside the loaded area")

    def check_writable(self, low: Cell, high: Cell) -> None:
        for y in (low[1], high[1]):
            if not Y_MIN <= y <= Y_MAX:
                raise InputError(f"y {y} is outside the world, which spans {Y_MIN} to {Y_MAX}")
        self.check_inside(low[0], low[2], high[0], high[2])
        across, up, along = section_counts(low, high)
        mixed = len(self.terrain.cells) - len(self._free_sections)
        if len(self._rows) + across * along > CHUNKS_MAX:
            raise InputError(f"a world holds blocks in at most {CHUNKS_MAX:,} chunks")
        if mixed + across * up * along > MIXED_SECTIONS_MAX:
            raise InputError(f"a world holds at most {MIXED_SECTIONS_MAX:,} sections of blocks")

    def write(self, low: Cell, states: Array) -> list[Cell]:
        """Store a box that `check_writable` has passed. Returns the sections that changed."""
        changed = []
        for section, in_section, in_box in _pieces(low, far_corner(low, states)):
            cube = self.section(*section)
            if (cube[in_section] != states[in_box]).any():
                cube[in_section] = states[in_box]
                self._store(section, cube)
                changed.append(section)
        self._note_overhang(states)
        self.revision += bool(changed)
        return changed

    def put(self, x: int, y: int, z: int, state: int) -> None:
        """Like `write` for one cell, and much quicker where its section stays mixed."""
        entry, index = self._entry(x >> 4, y >> 4, z >> 4), _index(x, y, z)
        cells = self.terrain.cells
        if (
            entry > _FLOOR_SECTION
            and not traits()["overhangs"][state]
            # The cell above or below shows that it becomes neither uniform nor bare floor.
            and cells.item(entry, index ^ 256) != state
            and (y >> 4 != FLOOR_Y >> 4 or cells.item(_FLOOR_SECTION, index) != state)
        ):
            cells[entry, index] = state
            self.revision += 1
        else:
            self.write((x, y, z), np.full((1, 1, 1), state, np.uint16))

    def _own_sections(self) -> tuple[Array, Array]:
        chunks = self.terrain.chunks[:_UNTOUCHED]
        chunks = chunks[chunks[:, 0] != VACANT]
        rows, columns = np.nonzero(chunks[:, BELOW_WORLD:] != self._untouched[BELOW_WORLD:])
        columns += BELOW_WORLD
        places = np.stack([chunks[rows, 0], columns - SECTION_AT_ZERO, chunks[rows, 1]], axis=1)
        order = np.lexsort(places.T[::-1])
        return places[order].astype(np.int32), chunks[rows, columns][order]

    def _entry(self, x: int, y: int, z: int) -> int:
        row = self._rows.get((x, z))
        if row is None:
            row = _UNTOUCHED if _within_border(x, z) else _BEYOND
        entry: int = self.terrain.chunks.item(row, _column(y))
        return entry

    def _cube(self, entry: int) -> Array:
        return _as_cube(self.terrain.cells[entry])

    def _store(self, section: Cell, cube: Array) -> None:
        """Each content has one form, so that a world's history leaves no trace."""
        row, column = self._own_row((section[0], section[2])), _column(section[1])
        old = self.terrain.chunks.item(row, column)
        if old > _FLOOR_SECTION:
            self._free_sections.append(old)
        holds_floor = self._untouched[column] == _FLOOR_SECTION
        if cube.min() == cube.max():
            entry = ~cube.item(0)
        elif holds_floor and (cube == self._cube(_FLOOR_SECTION)).all():
            entry = _FLOOR_SECTION
        else:
            entry = self._free_section()
            self._cube(entry)[...] = cube
        self.terrain.chunks[row, column] = entry

    def _free_section(self) -> int:
        if not self._free_sections:
            used = len(self.terrain.cells)
            cells = np.zeros((2 * used, 4096), np.uint16)
            cells[:used] = self.terrain.cells
            self.terrain = self.terrain._replace(cells=cells)
            self._free_sections = list(range(2 * used - 1, used - 1, -1))
        return self._free_sections.pop()

    def _own_row(self, chunk: Chunk) -> int:
        if chunk not in self._rows:
            old, old_rows = self.terrain.chunks, self._rows
            if 4 * len(old_rows) > len(old):
                chunks = np.full((4 * (len(old) - 2) + 2, old.shape[1]), VACANT, np.int32)
                chunks[_UNTOUCHED:] = old[_UNTOUCHED:]
                self.terrain, self._rows = self.terrain._replace(chunks=chunks), {}
                for known, row in old_rows.items():
                    self._add_row(known, old[row])
            self._add_row(chunk, self._untouched)
        return self._rows[chunk]

    def _add_row(self, chunk: Chunk, entries: Array) -> None:
        row = self._rows[chunk] = probe_chunk(self.terrain.chunks, *chunk)
        self.terrain.chunks[row] = entries
        self.terrain.chunks[row, :2] = chunk

    def _note_overhang(self, states: Array) -> None:
        if not self.terrain.overhang and traits()["overhangs"][states].any():
            self.terrain = self.terrain._replace(overhang=OVERHANG)


def far_corner(low: Cell, states: Array) -> Cell:
    x, y, z = (start + size - 1 for start, size in zip(low, states.shape, strict=True))
    return x, y, z


def section_counts(low: Cell, high: Cell) -> list[int]:
    return [(end >> 4) - (start >> 4) + 1 for start, end in zip(low, high, strict=True)]


def _within_border(chunk_x: int, chunk_z: int) -> bool:
    return -BORDER_CHUNK <= chunk_x < BORDER_CHUNK and -BORDER_CHUNK <= chunk_z < BORDER_CHUNK


def _column(section_y: int) -> int:
    return min(max(section_y + SECTION_AT_ZERO, BELOW_WORLD), ABOVE_WORLD)


def _index(x: int, y: int, z: int) -> int:
    return (y & 15) << 8 | (z & 15) << 4 | x & 15


def _as_cube(cells: Array) -> Array:
    # Stored in layers, since items mostly move sideways.
    return cells.reshape(16, 16, 16).transpose(2, 0, 1)


def _pieces(low: Cell, high: Cell) -> Iterator[tuple[Cell, tuple[slice, ...], tuple[slice, ...]]]:
    """Each section that a box touches, with their common part as slices of either."""
    for x, y, z in product(*map(_cuts, low, high)):
        yield (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])


def _cuts(low: int, high: int) -> Iterator[tuple[int, slice, slice]]:
    for origin in range(low & ~15, high + 1, 16):
        start, end = max(low, origin), min(high + 1, origin + 16)
        yield origin >> 4, slice(start - origin, end - origin), slice(start - low, end - low)
