"""Reading and storing one block, in kernels."""

import numpy as np

from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.engine.blocks.chunk_table import (
    BEYOND,
    FLOOR_SECTION,
    FLOOR_Y,
    MIXED,
    UNTOUCHED,
    VACANT,
    cell_index,
    column_of,
    probe_chunk,
    within_border,
)
from clumpsim.engine.blocks.storage import OVERHANG, Terrain
from clumpsim.gamedata.varying_shapes import POWDER_SNOW
from clumpsim.jit import Array, Record, helper, inlined


@inlined
def chunk_row(chunks: Array, x: int, z: int) -> int:
    row = probe_chunk(chunks, x >> 4, z >> 4)
    if chunks[row, 0] != VACANT:
        return row
    return len(chunks) + (UNTOUCHED if within_border(x >> 4, z >> 4) else BEYOND)


@inlined
def is_loaded(terrain: Terrain, x: int, z: int) -> bool:
    """Whether the world reaches to this column."""
    end = len(terrain.chunks) + (UNTOUCHED if terrain.enclosed else BEYOND)
    return chunk_row(terrain.chunks, x, z) < end


@inlined
def _entry(terrain: Terrain, row: int, y: int) -> int:
    return int(terrain.chunks[np.uint64(row), column_of(y >> 4)])


@inlined
def _state(terrain: Terrain, entry: int, x: int, y: int, z: int) -> int:
    return int(terrain.cells[entry, cell_index(x, y, z)])


@inlined
def state_in(terrain: Terrain, row: int, x: int, y: int, z: int) -> int:
    """The state in a cell, given its chunk's row."""
    entry = _entry(terrain, row, y)
    return ~entry if entry < 0 else _state(terrain, entry, x, y, z)


@inlined
def trait_in(terrain: Terrain, row: int, x: int, y: int, z: int) -> Record:
    return terrain.traits[state_in(terrain, row, x, y, z)]


@inlined
def common_state(
    terrain: Terrain, row: int, west: int, east: int, y: int, north: int, south: int
) -> int:
    """The state of the four corners of a rectangle within one chunk, or MIXED."""
    entry = _entry(terrain, row, y)
    if entry < 0:
        return ~entry
    if terrain.layers[entry, y & 15] != MIXED:
        return int(terrain.layers[entry, y & 15])
    state = _state(terrain, entry, west, y, north)
    same = (
        (state == _state(terrain, entry, east, y, north))
        & (state == _state(terrain, entry, west, y, south))
        & (state == _state(terrain, entry, east, y, south))
    )
    return state if same else MIXED


@helper
def state_at(terrain: Terrain, x: int, y: int, z: int) -> int:
    return state_in(terrain, chunk_row(terrain.chunks, x, z), x, y, z)


@inlined
def trait_at(terrain: Terrain, x: int, y: int, z: int) -> Record:
    """The row of `behaviour.TRAIT` for the block in a cell."""
    return terrain.traits[state_at(terrain, x, y, z)]


@inlined
def circuit_at(terrain: Terrain, x: int, y: int, z: int) -> Record:
    """The row of `gamedata.circuits.CIRCUIT` for the block in a cell."""
    return terrain.circuits[state_at(terrain, x, y, z)]


@helper
def store_state(terrain: Terrain, x: int, y: int, z: int, state: int) -> bool:
    """False where the world ends or is full. Nothing else follows; see `updates.set_block`."""
    if not Y_MIN <= y <= Y_MAX:
        return False
    row, column = chunk_row(terrain.chunks, x, z), column_of(y >> 4)
    if row >= len(terrain.chunks) + UNTOUCHED or terrain.chunks[row, column] <= FLOOR_SECTION:
        if not is_loaded(terrain, x, z) or not terrain.unshare_section(x >> 4, y >> 4, z >> 4):
            return False
        row = chunk_row(terrain.chunks, x, z)
    entry, index, cells = terrain.chunks[row, column], cell_index(x, y, z), terrain.cells
    circuits = terrain.circuits
    terrain.wiring_revision += circuits[cells[entry, index]].wiring != circuits[state].wiring
    cells[entry, index], terrain.layers[entry, y & 15] = state, MIXED
    terrain.revision += 1
    if terrain.traits[state].overhangs:
        terrain.overhang = OVERHANG
    if terrain.traits[state].varies == POWDER_SNOW:
        terrain.counts_falls = True

    # The search for a cell that differs takes large steps, so as to find one soon.
    uniform, floor = True, y >> 4 == FLOOR_Y >> 4 and terrain.has_floor
    for _ in range(4096):
        uniform &= cells[entry, index] == state
        floor &= cells[entry, index] == cells[FLOOR_SECTION, index]
        if not (uniform or floor):
            return True
        index = (index + 2531) & 4095
    terrain.share_section(x >> 4, y >> 4, z >> 4)
    return True
