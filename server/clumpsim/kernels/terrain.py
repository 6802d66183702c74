"""Looking up a block.

`chunks` is a hash table with a row a chunk: x, z, then an entry for each section, with one more
for all below the world and one for all above. An entry is the number of a section in `cells`
or, for a uniform section, the complement of its one state. The last two rows stand for the
chunks that are not in the table: inside the border, and beyond it.
"""

import numpy as np

from clumpsim.kernels.compiling import helper, inlined
from clumpsim.kernels.records import Array, Record, Terrain
from clumpsim.limits import BORDER, Y_MAX, Y_MIN

MIXED = -1
VACANT = -(2**31)
BELOW_WORLD = 2
ABOVE_WORLD = BELOW_WORLD + (Y_MAX + 1 - Y_MIN) // 16 + 1
SECTION_AT_ZERO = BELOW_WORLD + 1 - Y_MIN // 16
BORDER_CHUNK = BORDER // 16


@inlined
def probe_chunk(chunks: Array, chunk_x: int, chunk_z: int) -> int:
    """The row of this chunk, or the vacant one where it belongs."""
    mask = len(chunks) - 3
    row = ((chunk_x * 0x9E3779B1 + chunk_z * 0x7FEB352D) >> 11) & mask
    while chunks[row, 0] != VACANT and (chunks[row, 0] != chunk_x or chunks[row, 1] != chunk_z):
        row = (row + 1) & mask
    return row


@inlined
def chunk_row(chunks: Array, x: int, z: int) -> int:
    chunk_x, chunk_z = x >> 4, z >> 4
    row = probe_chunk(chunks, chunk_x, chunk_z)
    if chunks[row, 0] != VACANT:
        return row
    inside = -BORDER_CHUNK <= chunk_x < BORDER_CHUNK and -BORDER_CHUNK <= chunk_z < BORDER_CHUNK
    return len(chunks) - (2 if inside else 1)


@inlined
def _entry(terrain: Terrain, row: int, y: int) -> int:
    column = min(max((y >> 4) + SECTION_AT_ZERO, BELOW_WORLD), ABOVE_WORLD)
    return int(terrain.chunks[np.uint64(row), column])


@inlined
def _state(terrain: Terrain, entry: int, x: int, y: int, z: int) -> int:
    return int(terrain.cells[entry, (y & 15) << 8 | (z & 15) << 4 | (x & 15)])


@inlined
def trait_in(terrain: Terrain, row: int, x: int, y: int, z: int) -> Record:
    """The traits of the block in a cell, given its chunk's row."""
    entry = _entry(terrain, row, y)
    return terrain.traits[~entry if entry < 0 else _state(terrain, entry, x, y, z)]


@inlined
def common_state(
    terrain: Terrain, row: int, west: int, east: int, y: int, north: int, south: int
) -> int:
    """The state of the four corners of a rectangle within one chunk, or MIXED."""
    entry = _entry(terrain, row, y)
    if entry < 0:
        return ~entry
    state = _state(terrain, entry, west, y, north)
    same = (
        (state == _state(terrain, entry, east, y, north))
        & (state == _state(terrain, entry, west, y, south))
        & (state == _state(terrain, entry, east, y, south))
    )
    return state if same else MIXED


@helper
def trait_at(terrain: Terrain, x: int, y: int, z: int) -> Record:
    return trait_in(terrain, chunk_row(terrain.chunks, x, z), x, y, z)
