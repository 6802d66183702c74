"""A cactus damages the items that end a move in its cell."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.contacts import DISTURBED, hurt
from clumpsim.engine.items.records import Item
from clumpsim.jit import kernel


@kernel("hazards", fixed=True)
def prick(
    terrain: Terrain, item: Item, x: int, y: int, z: int, in_passing: bool, fireproof: bool
) -> int:
    if in_passing:
        return 0
    hurt(item, 1)
    return DISTURBED


CACTUS = BlockBehaviour("cactus", ["cactus"], item_inside=prick)
