"""The lists that a piston makes of the blocks in its way."""

from typing import Annotated

import numpy as np

from clumpsim.jit import Array, Shared

PUSHED_MAX = 12
X, Y, Z, STATE = range(4)  # the columns


class PushedBlocks(Shared):
    piston_x: int
    piston_y: int
    piston_z: int
    motion: int  # a face
    moved: Annotated[Array, np.int64, 2]
    moved_count: int
    broken: Annotated[Array, np.int64, 2]  # at most one at the end of each line
    broken_count: int

    def __init__(self) -> None:
        self.moved, self.broken = np.zeros((2, PUSHED_MAX + 1, 4), np.int64)
