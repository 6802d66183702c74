"""Where a world's moving blocks are, so that items elsewhere need not look for them."""

from typing import Annotated

import numpy as np

from clumpsim.engine.arrays import NONE
from clumpsim.gamedata.blocks import find_block
from clumpsim.jit import Array, Shared, inlined

FIRST_MOVING_STATE = find_block("moving_piston").first


class MovingArea(Shared):
    count: int
    # The lowest and the highest corner of a box of cells that holds them all, if there is any.
    low: Annotated[Array, np.int64]
    high: Annotated[Array, np.int64]
    shoving: int  # during a shove, the way in which the block that gives it moves; else NONE

    def __init__(self) -> None:
        self.low, self.high, self.shoving = np.zeros(3, np.int64), np.zeros(3, np.int64), NONE


@inlined
def include_cell(area: MovingArea, x: int, y: int, z: int) -> None:
    cell = (x, y, z)
    for axis in range(3):
        area.low[axis] = min(area.low[axis], cell[axis]) if area.count else cell[axis]
        area.high[axis] = max(area.high[axis], cell[axis]) if area.count else cell[axis]
    area.count += 1
