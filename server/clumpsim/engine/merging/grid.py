"""The hashed grid in which partners find each other."""

from math import floor

import numpy as np

from clumpsim.core.geometry import Cell, Vector
from clumpsim.engine.items.records import SHARE
from clumpsim.engine.params import Params
from clumpsim.jit import Array, inlined

# Keeps the usual floor heights in the middle of a cell, where one layer of cells is enough.
CELL_LIFT = 0.375
LIFTS = 8  # that `choose_lift` tries
SLACK = 1e-6
TILE_SHIFT = 3  # a tile is 8 by 8 cells, of any height
TILES_ACROSS = 256  # the order of tiles repeats beyond
TILE_ROWS_MIN = 8
BUCKETS_PER_ROW = 4
SIGNATURE_BITS = 3
HASH_EAST, HASH_SOUTH = 0xD1B54A33, 0xABC98389
QUERY_BITS = 11  # of a cell's x and z: all that its tile depends on
QUERY_MASK = (1 << QUERY_BITS) - 1
WIDE = -1
ROUGH_PER_BLOCK = 64  # rough positions have 16 bits, and so wrap around every 1,024 blocks


@inlined
def rough(coordinate: float) -> int:
    return floor(coordinate * ROUGH_PER_BLOCK)


@inlined
def scramble(kind: int, x: int, y: int, z: int) -> int:
    """32 well-mixed bits. Results never depend on them."""
    bits = (kind * 0x3C6EF372 ^ x * 0x2545F491 ^ y * 0x1B873593 ^ z * 0x7FEB352D) & 0xFFFFFFFF
    return ((bits ^ bits >> 15) * 0x2C1B3C6D >> 16) & 0xFFFFFFFF


@inlined
def cell_key(kind: int, x: int, y: int, z: int) -> int:
    """A hash that keeps 4 by 4 neighbouring cells together in memory."""
    return scramble(kind, x >> 2, y, z >> 2) + ((x & 3) << 2 | z & 3)


@inlined
def tile_of(x: int, z: int) -> int:
    """The tile of a cell. Awake rows are sorted by it."""
    return (z >> TILE_SHIFT & TILES_ACROSS - 1) * TILES_ACROSS + (
        x >> TILE_SHIFT & TILES_ACROSS - 1
    )


@inlined
def cell_hash(kind: int, x: int, y: int, z: int) -> int:
    """For awake items. Steps of irrational fractions spread cells more evenly than chance would."""
    return (kind * 0x9E3779B1 + x * HASH_EAST + y * 0x8CB92BA7 + z * HASH_SOUTH) & 0xFFFFFFFF


@inlined
def tiled_key(shares: Array, x: int, z: int, bits: int) -> int:
    """A bucket for a cell's hash, above three more bits of that.

    Each tile has a share of the buckets to match its rows at the last sort. So the table is read
    in order, and rows that collide in it are near each other.
    """
    share = shares[tile_of(x, z) & len(shares) - 1]
    bucket = share.first + (np.uint64(np.uint32(bits)) * share.buckets >> np.uint64(32))
    return int(np.int64(bucket) << SIGNATURE_BITS | bits >> 12 & (1 << SIGNATURE_BITS) - 1)


def share_out_buckets(starts: Array) -> Array:
    """From each tile's first row. A tile that is nearly empty has no share, and borrows all."""
    rows, shares = np.diff(starts), np.zeros(len(starts) - 1, SHARE)
    shares["first"] = BUCKETS_PER_ROW * np.where(rows < TILE_ROWS_MIN, 0, starts[:-1])
    shares["buckets"] = BUCKETS_PER_ROW * np.where(rows < TILE_ROWS_MIN, starts[-1], rows)
    return shares


def choose_lift(params: Params, heights: Array) -> float:
    """What to add to these heights so that the fewest reach into a second layer of cells.

    Searching two layers takes three times as long, and most items lie on a few floors.
    """
    lifts = np.arange(LIFTS)[:, None] / (LIFTS * params.cells_per_block_y)
    within_cell = ((heights + lifts) * params.cells_per_block_y + CELL_LIFT) % 1
    room = 0.5 - (params.reach_y + SLACK) * params.cells_per_block_y
    return float(lifts[(abs(within_cell - 0.5) >= room).sum(axis=1).argmin(), 0])


@inlined
def lifted(position: Vector, lift: float) -> Vector:
    return position[0], position[1] + lift, position[2]


@inlined
def pack_query(kind: int, low: Cell, high: Cell) -> int:
    """The cells to search as one number, if they are at most 2 by 2 in one layer; else WIDE."""
    east, south = high[0] - low[0], high[2] - low[2]
    corner = (low[2] & QUERY_MASK) << QUERY_BITS | low[0] & QUERY_MASK
    query = cell_hash(kind, low[0], low[1], low[2]) << 24 | corner << 2 | south << 1 | east
    return WIDE if ((east | south) >> 1) | (high[1] - low[1]) else query


@inlined
def cell_at(params: Params, x: float, y: float, z: float) -> Cell:
    scale = params.cells_per_block
    return floor(x * scale), floor(y * params.cells_per_block_y + CELL_LIFT), floor(z * scale)


@inlined
def key_at(params: Params, kind: int, position: Vector) -> int:
    x, y, z = cell_at(params, position[0], position[1], position[2])
    return cell_key(kind, x, y, z)


@inlined
def cells_in_reach(params: Params, one: Vector, other: Vector) -> tuple[Cell, Cell]:
    """The first and last cell in reach of either position. For one position, 2 by 2 by 2."""
    side, up = params.reach + SLACK, params.reach_y + SLACK
    low = min(one[0], other[0]) - side, min(one[1], other[1]) - up, min(one[2], other[2]) - side
    high = max(one[0], other[0]) + side, max(one[1], other[1]) + up, max(one[2], other[2]) + side
    return cell_at(params, low[0], low[1], low[2]), cell_at(params, high[0], high[1], high[2])
