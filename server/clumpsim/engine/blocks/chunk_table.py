"""The table that leads from a chunk to its sections.

It is a hash table with a row a chunk: x, z, then an entry for each section, with one more
for all below the world and one for all above. An entry is the number of a section in `cells`
or, for a uniform section, the complement of its one state. The last two rows stand for the
chunks that are not in the table: inside the border, and beyond it.
"""

from clumpsim.core.limits import BORDER, Y_MAX, Y_MIN
from clumpsim.jit import Array, inlined

FLOOR_Y = 63
FLOOR_SECTION = 0  # shared by every chunk whose floor is untouched
UNTOUCHED, BEYOND = -2, -1  # the last two rows
MIXED = -1  # in place of the one state of several cells
VACANT = -(2**31)
BELOW_WORLD = 2
ABOVE_WORLD = BELOW_WORLD + (Y_MAX + 1 - Y_MIN) // 16 + 1
SECTION_AT_ZERO = BELOW_WORLD + 1 - Y_MIN // 16
BORDER_CHUNK = BORDER // 16


@inlined
def home_row(chunks: Array, chunk_x: int, chunk_z: int) -> int:
    return ((chunk_x * 0x9E3779B1 + chunk_z * 0x7FEB352D) >> 11) & len(chunks) - 3


@inlined
def probe_chunk(chunks: Array, chunk_x: int, chunk_z: int) -> int:
    """The row of this chunk, or the vacant one where it belongs."""
    mask = len(chunks) - 3
    row = home_row(chunks, chunk_x, chunk_z)
    while chunks[row, 0] != VACANT and (chunks[row, 0] != chunk_x or chunks[row, 1] != chunk_z):
        row = (row + 1) & mask
    return row


@inlined
def column_of(section_y: int) -> int:
    return min(max(section_y + SECTION_AT_ZERO, BELOW_WORLD), ABOVE_WORLD)


@inlined
def cell_index(x: int, y: int, z: int) -> int:
    """Within its section. That is stored in layers, since items mostly move sideways."""
    return (y & 15) << 8 | (z & 15) << 4 | (x & 15)


@inlined
def within_border(chunk_x: int, chunk_z: int) -> bool:
    return -BORDER_CHUNK <= chunk_x < BORDER_CHUNK and -BORDER_CHUNK <= chunk_z < BORDER_CHUNK
