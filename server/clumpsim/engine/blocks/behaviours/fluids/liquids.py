"""How water and lava differ. Each table is indexed by the trait `fluid`."""

from clumpsim.gamedata.blocks import state_of

DELAY = (0, 5, 30)  # ticks from cell to cell
DROP_OFF = (0, 1, 2)  # of the amount, from cell to cell
SLOPE_SEARCH = (0, 4, 2)  # how many steps beyond its neighbour it looks for a hole
SOURCE = (0, state_of("water"), state_of("lava"))  # add a `level` to get that state
FULL_AMOUNT = 8  # that of a source; as a level, it is that of falling fluid
