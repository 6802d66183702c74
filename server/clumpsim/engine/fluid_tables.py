"""What spreading needs to know of each block state."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.blocks import all_blocks, find_block, state_of
from clumpsim.gamedata.traits import LAVA, WATER, traits

FULL = 8  # the amount of a source, and the level of falling fluid
_STOPPERS = (
    "_door",
    "_sign",
    ":ladder",
    ":sugar_cane",
    ":nether_portal",
    ":end_portal",
    ":end_gateway",
    ":structure_void",
)


@dataclass(frozen=True)
class Liquid:
    name: str
    number: int  # as in the traits table
    delay: int
    drop_off: int
    slope_search: int
    makes_sources: bool

    def state(self, level: int) -> int:
        return find_block(self.name).first + level


LIQUIDS = {
    WATER: Liquid("water", WATER, delay=5, drop_off=1, slope_search=4, makes_sources=True),
    LAVA: Liquid("lava", LAVA, delay=30, drop_off=2, slope_search=2, makes_sources=False),
}


@dataclass(frozen=True)
class FluidTables:
    """Each is indexed by block state."""

    fluid: NDArray[np.uint8]
    amount: NDArray[np.uint8]
    source: NDArray[np.bool_]
    solid: NDArray[np.bool_]
    full_faces: NDArray[np.uint8]
    stops: NDArray[np.bool_]  # no fluid flows into it
    holds_column: NDArray[np.bool_]  # a plain water source, or a bubble column
    column_above: NDArray[np.uint16]  # what such a cell becomes on top of this state


@cache
def fluid_tables() -> FluidTables:
    table = traits()
    water, lava, column = (find_block(name) for name in ("water", "lava", "bubble_column"))
    stops = table["solid"] | (table["fluid"] > 0)
    stops[water.states] = stops[lava.states] = False
    for block in all_blocks().values():
        if "waterlogged" in block.properties or block.name.endswith(_STOPPERS):
            stops[block.first : block.states.stop] = True

    holds_column = np.zeros(len(table), bool)
    holds_column[[water.first, *column.states]] = True
    column_above = np.full(len(table), water.first, np.uint16)
    for base, drag in (("soul_sand", "false"), ("magma_block", "true")):
        bubbles = state_of("bubble_column", {"drag": drag})
        column_above[[state_of(base), bubbles]] = bubbles

    return FluidTables(
        fluid=table["fluid"].copy(),
        amount=table["amount"].copy(),
        source=(table["amount"] == FULL) & ~table["falling"],
        solid=table["solid"].copy(),
        full_faces=table["full_faces"].copy(),
        stops=stops,
        holds_column=holds_column,
        column_above=column_above,
    )
