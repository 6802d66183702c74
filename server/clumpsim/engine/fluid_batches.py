"""Fluid ticks by the million: a mask over a box, of which few cells will have work to do."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.engine.fluid_tables import fluid_tables
from clumpsim.engine.spreading import DOWN, SIDES
from clumpsim.gamedata.traits import STEPS
from clumpsim.kernels.records import Cell

if TYPE_CHECKING:
    from clumpsim.engine.world import World

Mask = NDArray[np.bool_]


def read_around(world: "World", low: Cell, shape: tuple[int, ...]) -> NDArray[np.uint16]:
    """The states in a box and in one more layer on each side."""
    x, y, z = low
    return world.blocks.read((x - 1, y - 1, z - 1), (x + shape[0], y + shape[1], z + shape[2]))


def inner(padded: NDArray[Any], face: int | None = None) -> NDArray[Any]:
    """A box without its outer layer; with a face, each such cell's neighbour on that side."""
    step = (0, 0, 0) if face is None else STEPS[face]
    sizes = zip(step, padded.shape, strict=True)
    return padded[tuple(slice(1 + shift, size - 1 + shift) for shift, size in sizes)]


def grown(mask: Mask) -> Mask:
    """The cells of the mask and their six neighbours, within the same box."""
    result = mask.copy()
    for axis in range(3):
        source, target = np.moveaxis(mask, axis, 0), np.moveaxis(result, axis, 0)
        target[1:] |= source[:-1]
        target[:-1] |= source[1:]
    return result


def cells_of(mask: Mask, low: Cell) -> list[Cell]:
    offsets = np.column_stack(np.unravel_index(np.flatnonzero(mask), mask.shape))
    return [(x, y, z) for x, y, z in (offsets + np.array(low)).tolist()]


@dataclass(frozen=True, eq=False)
class Batch:
    fluid: int
    low: Cell
    booked: Mask

    def holds(self, cell: Cell) -> bool:
        x, y, z = (at - start for at, start in zip(cell, self.low, strict=True))
        width, height, depth = self.booked.shape
        return 0 <= x < width and 0 <= y < height and 0 <= z < depth and bool(self.booked[x, y, z])

    def shared_with(self, other: "Batch") -> Mask:
        """A view of this mask where the two boxes overlap."""
        starts = np.maximum(np.subtract(other.low, self.low), 0)
        ends = np.maximum(np.subtract(other.low, self.low) + other.booked.shape, 0)
        return self.booked[tuple(map(slice, starts, ends))]

    def restless(self, world: "World") -> list[Cell]:
        """Its cells, less the sources that are walled in: no fluid tick can open those up."""
        tables = fluid_tables()
        states = read_around(world, self.low, self.booked.shape)
        still = tables.source & (tables.fluid == self.fluid)
        walls = (still | tables.stops)[states]
        walled_in = still[inner(states)]
        for face in (DOWN, *SIDES):
            walled_in &= inner(walls, face)
        return cells_of(self.booked & ~walled_in, self.low)

    def state(self) -> list[Any]:
        return [list(self.low), list(self.booked.shape), np.packbits(self.booked).tobytes()]

    @classmethod
    def restored(cls, fluid: int, low: list[int], shape: list[int], bits: bytes) -> "Batch":
        booked = np.unpackbits(np.frombuffer(bits, np.uint8), count=int(np.prod(shape)))
        return cls(fluid, (low[0], low[1], low[2]), booked.astype(bool).reshape(shape))
