"""The blocks that are falling, in the order in which they began to."""

from typing import Annotated

import numpy as np

from clumpsim.engine.items.drops import drop_at
from clumpsim.engine.items.spawn import Spawner
from clumpsim.gamedata.blocks import block_of
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array, Shared, callback, record

FALLING_MAX = 2**20
# It keeps to the middle of the column x, z. `y` is that of its bottom.
FALLING_BLOCK = record(
    id="i8", y="f8", vy="f8", x="i4", z="i4", state="i4", age="i2", in_cobweb="?"
)


class FallingStore(Shared):
    rows: Annotated[Array, FALLING_BLOCK]
    count: int

    def __init__(self, spawner: Spawner) -> None:
        self._spawner, self.rows = spawner, np.zeros(0, FALLING_BLOCK)

    @callback
    def add(self, x: int, y: int, z: int, state: int) -> None:
        if self.count == len(self.rows):
            self.rows = np.resize(self.rows, max(16, 2 * self.count))
        number = self._spawner.items.ids.take_unordered(in_crowds=True)
        self.rows[self.count] = number, y, 0.0, x, z, state, 0, False
        self.count += 1

    @callback
    def drop_as_item(self, row: int) -> None:
        _, y, _, x, z, state, *_ = self.rows.item(row)
        kind = Kind.of(block_of(state).name)
        drop_at(self._spawner, (x + 0.5, y, z + 0.5), kind, 1, booked=False)
