"""The items that moving blocks might reach in this tick, and how far each has been shoved."""

from typing import Annotated

import numpy as np

from clumpsim.engine.arrays import enlarged
from clumpsim.jit import Array, Shared, callback


class NearbyItems(Shared):
    """It holds for one pass of the block entities, in which no awake item changes its row."""

    tick: int
    rows_seen: int  # of the awake items
    count: int
    keys: Annotated[Array, np.int64]  # each an id above a row, ascending
    shoved: Annotated[Array, np.float64, 2]  # [row, axis]

    def __init__(self) -> None:
        self.keys, self.shoved = np.zeros(0, np.int64), np.zeros((0, 3))

    @callback
    def grow(self, rows: int) -> None:
        self.shoved, self.keys = enlarged(self.shoved, 2 * rows), enlarged(self.keys, 2 * rows)
