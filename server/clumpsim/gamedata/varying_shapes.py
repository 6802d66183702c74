"""The collision shapes that depend on the item or on the column, and not on the state alone."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata import block_groups
from clumpsim.gamedata.blocks import find_block, state_count
from clumpsim.gamedata.traits import property_values, shape_boxes

SCAFFOLD, FLOORED_SCAFFOLD, POWDER_SNOW, BAMBOO, SPIKE = range(1, 6)
SNOW_HEIGHT = float(np.float32(0.9))
# The last rows of `boxes_with_variants`, counted from its end.
SCAFFOLD_FLOOR, SNOW_CRUST = -2, -1


@cache
def boxes_with_variants() -> NDArray[np.float64]:
    return np.vstack([shape_boxes(), (0, 0, 0, 1, 2 / 16, 1), (0, 0, 0, 1, SNOW_HEIGHT, 1)])


def variations() -> NDArray[np.uint8]:
    """For each state, how its shape varies, or 0."""
    table, scaffolding = np.zeros(state_count(), np.uint8), find_block("scaffolding")
    floored = property_values(scaffolding, "bottom") == "true"
    floored &= property_values(scaffolding, "distance") != "0"
    table[scaffolding.states] = np.where(floored, FLOORED_SCAFFOLD, SCAFFOLD)
    table[block_groups.states("powder_snow")] = POWDER_SNOW
    table[block_groups.states("bamboo")] = BAMBOO
    table[block_groups.states("#speleothems")] = SPIKE
    return table
