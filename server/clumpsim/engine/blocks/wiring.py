"""A cache of which blocks can power a cell, so that an update need not search for them again.

It holds while `Terrain.wiring_revision` stays the same, and has no effect on the world.
"""

from typing import Annotated

import numpy as np

from clumpsim.jit import Array, Shared, callback, record

# Where a source is, the face by which its power arrives, and how much is lost on the way.
FEED = record(east="i1", up="i1", south="i1", face="u1", loss="u1")
FEEDS_PER_CELL_MAX = 6 * 7 + 12  # a block on each side and six around that; dust on three levels
WIRED_CELL = record(
    revision="i8",
    checked_at="i8",  # for dust: the `Terrain.revision` at which its level was last found right
    x="i4",
    y="i4",
    z="i4",
    first="i4",  # of its feeds
    count="i2",
    as_dust="?",
    # For dust in a state with this `wiring`: the faces from which a shape update changes nothing,
    # and how many diagonal shape updates it sends.
    dust_wiring="i8",
    settled_faces="u1",
    diagonals="i2",
)
UNKNOWN = -1
CELLS_MIN, CELLS_MAX = 2**8, 2**20
FEEDS_PER_CELL = 2  # on average over a table that is mostly vacant


class Wiring(Shared):
    cells: Annotated[Array, WIRED_CELL]  # by a hash; a later cell takes the place of an earlier
    feeds: Annotated[Array, FEED]
    feeds_used: int
    revision: int  # of the feeds in use

    def __init__(self) -> None:
        self._allocate(CELLS_MIN)

    @callback
    def grow(self) -> None:
        """It forgets everything."""
        self._allocate(min(4 * len(self.cells), CELLS_MAX))

    def _allocate(self, cells: int) -> None:
        self.cells, self.feeds = np.zeros(cells, WIRED_CELL), np.zeros(FEEDS_PER_CELL * cells, FEED)
        self.cells["revision"], self.feeds_used = UNKNOWN, 0
