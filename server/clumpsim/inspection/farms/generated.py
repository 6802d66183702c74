"""Telling the hoppers that the game generates from those that players placed.

Only trial chambers have any, in their piece `decor/disposal`. Its hopper points down into a barrel.
Behind them is a column of tuff bricks with a copper bulb, and two blocks above is chiseled copper.
The minecarts of mineshafts have chests.
"""

from clumpsim.core.geometry import DOWN, UP, Cell, beside
from clumpsim.gamedata.traits import traits
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.inspection.blueprint import SIDES

_CHAMBERS_TOP = 40  # they start between y = -40 and -20, and their rooms are tall


def is_generated(loaded: LoadedChunks, hopper: Cell) -> bool:
    """Players may have mined its copper. A farm that they made of it has more hoppers or water."""

    def holds(cell: Cell, block: str) -> bool:
        return loaded.block_at(cell).name == f"minecraft:{block}"

    barrel, above = beside(hopper, DOWN), beside(hopper, UP)
    if hopper[1] > _CHAMBERS_TOP or not holds(barrel, "barrel"):
        return False
    added = (beside(barrel, DOWN), *(beside(at, side) for at in (hopper, barrel) for side in SIDES))
    if any(holds(cell, "hopper") for cell in added) or not loaded.block_at(above).is_air:
        return False
    if traits()["facing"][loaded.state_at(hopper)] != DOWN:
        return False
    return holds(beside(above, UP), "waxed_chiseled_copper") or any(
        holds(beside(barrel, side), "tuff_bricks") and holds(beside(above, side), "tuff_bricks")
        for side in SIDES
    )
