"""How water and lava differ."""

from clumpsim.engine.blocks.storage import Terrain
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import inlined

SOURCE = (0, state_of("water"), state_of("lava"))  # by `fluid`; add a `level` to get that state
FULL_AMOUNT = 8  # that of a source; as a level, it is that of falling fluid

# These are indexed by `pace`: none, water, lava, and lava in the Nether.
DELAY = (0, 5, 30, 10)  # ticks from cell to cell
DROP_OFF = (0, 1, 2, 1)  # of the amount, from cell to cell
SLOPE_SEARCH = (0, 4, 2, 4)  # how many steps beyond its neighbour it looks for a hole


@inlined
def pace(terrain: Terrain, fluid: int) -> int:
    return fluid + ((fluid == LAVA) & terrain.is_nether)
