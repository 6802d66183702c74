"""Telling the hoppers that the game generates from those that players placed.

Only trial chambers have any: a single hopper on a barrel. The minecarts of mineshafts have chests.
"""

from itertools import product

from clumpsim.core.geometry import DOWN, UP, Cell, beside
from clumpsim.gamedata.traits import traits
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.inspection.blueprint import SIDES, moved

_CHAMBERS_TOP = 40  # they start between y = -40 and -20, and their rooms are tall
_CHAMBER_BLOCKS = ("tuff_bricks", "polished_tuff", "waxed_")
_NEARBY = sorted(product(range(-3, 4), repeat=3), key=lambda step: sum(map(abs, step)))


def is_generated(loaded: LoadedChunks, hopper: Cell) -> bool:
    """A farm that players have built in a trial chamber has more hoppers, or water."""
    barrel = beside(hopper, DOWN)
    if hopper[1] > _CHAMBERS_TOP or loaded.block_at(barrel).name != "minecraft:barrel":
        return False
    added = (beside(barrel, DOWN), *(beside(at, side) for at in (hopper, barrel) for side in SIDES))
    if any(loaded.block_at(cell).name == "minecraft:hopper" for cell in added):
        return False
    if traits()["fluid"][loaded.state_at(beside(hopper, UP))]:
        return False
    names = (loaded.block_at(moved(hopper, step)).name for step in _NEARBY)
    return any(mark in name for name in names for mark in _CHAMBER_BLOCKS)
