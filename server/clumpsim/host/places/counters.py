"""Where a world's counters are."""

from collections.abc import Iterator

import numpy as np

from clumpsim.core.geometry import Cell, beside
from clumpsim.engine.world import World
from clumpsim.gamedata.traits import COLOURS

_ROWS_PER_STEP = 1000


def counter_cells(world: World) -> Iterator[dict[str, Cell]]:
    """A cell for each colour, in short steps between which the world may tick.

    Attached counters come first, then hoppers that face wool.
    """
    yield {colour: cell for cell, colour in world.counters.attached.items()}
    traits, start = world.blocks.traits, 0
    while start < world.containers.rows_used:
        rows = world.containers.rows[start : start + _ROWS_PER_STEP]
        hoppers = rows[np.flatnonzero(traits["hopper"][rows["state"]])]
        cells, facings = hoppers[["x", "y", "z"]].tolist(), traits["facing"][hoppers["state"]]
        faced = [world.blocks.get(*ahead) for ahead in map(beside, cells, facings.tolist())]
        wools = traits["wool"][faced].tolist()
        yield {COLOURS[wool - 1]: cell for cell, wool in zip(cells, wools, strict=True) if wool}
        start += _ROWS_PER_STEP
