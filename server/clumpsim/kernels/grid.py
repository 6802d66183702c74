"""Who may merge, and the hashed grid in which partners find each other."""

from math import floor

from clumpsim.kernels.compiling import inlined
from clumpsim.kernels.records import AGELESS, MAGNETISED, NO_PICKUP, Array, Record, Vector

# A longer chain is not walked in the parallel pass: all on it are taken to have a partner.
CROWD = 12
# Keeps the usual floor heights in the middle of a cell, where one layer of cells is enough.
CELL_LIFT = 0.375
SLACK = 1e-6


@inlined
def cap_of(law: Record, kinds: Array, item: Record) -> int:
    return int(law.cap if law.clumping else kinds[item.kind].stack_size)


@inlined
def may_merge(law: Record, item: Record) -> bool:
    """Whether an item that is not full would merge."""
    return bool(
        (item.pickup_delay != NO_PICKUP)
        & (item.age != AGELESS)
        & (item.age < law.despawn_ticks)
        & (not (law.clumping and item.flags & MAGNETISED))
    )


@inlined
def in_reach(law: Record, one: Vector, other: Record) -> bool:
    return bool(
        (abs(one[0] - other.x) < law.reach)
        & (abs(one[1] - other.y) < law.reach_y)
        & (abs(one[2] - other.z) < law.reach)
    )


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
def key_at(law: Record, kind: int, position: Vector) -> int:
    return cell_key(
        kind,
        floor(position[0] * law.cells_per_block),
        floor(position[1] * law.cells_per_block_y + CELL_LIFT),
        floor(position[2] * law.cells_per_block),
    )


@inlined
def cells_in_reach(law: Record, one: Vector, other: Vector) -> tuple[range, range, range]:
    """The cells that hold all in reach of either position. For one position, 2 by 2 by 2."""
    reach, reach_y = law.reach + SLACK, law.reach_y + SLACK
    scale, scale_y = law.cells_per_block, law.cells_per_block_y
    return (
        _cells_between(one[0], other[0], reach, scale, 0.0),
        _cells_between(one[1], other[1], reach_y, scale_y, CELL_LIFT),
        _cells_between(one[2], other[2], reach, scale, 0.0),
    )


@inlined
def _cells_between(one: float, other: float, reach: float, scale: float, lift: float) -> range:
    return range(
        floor((min(one, other) - reach) * scale + lift),
        floor((max(one, other) + reach) * scale + lift) + 1,
    )
