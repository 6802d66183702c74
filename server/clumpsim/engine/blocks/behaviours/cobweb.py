"""A cobweb slows the next move of an item that touches it."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.contacts import TOUCHED_COBWEB
from clumpsim.engine.items.records import IN_COBWEB, Item
from clumpsim.jit import kernel


@kernel("hazards", fixed=True)
def entangle(
    terrain: Terrain, item: Item, x: int, y: int, z: int, in_passing: bool, fireproof: bool
) -> int:
    item.flags |= IN_COBWEB
    return TOUCHED_COBWEB


COBWEB = BlockBehaviour("cobweb", ["cobweb"], item_inside=entangle)
