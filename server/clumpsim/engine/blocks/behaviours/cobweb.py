"""A cobweb slows the next move of an item that touches it."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.contacts import STUCK
from clumpsim.engine.items.physics.route import Leg
from clumpsim.engine.items.records import IN_COBWEB, IN_POWDER_SNOW, Item
from clumpsim.jit import kernel


@kernel("hazards", fixed=True)
def entangle(terrain: Terrain, item: Item, x: int, y: int, z: int, leg: Leg, ignored: int) -> int:
    item.flags, item.fall_distance = item.flags & ~IN_POWDER_SNOW | IN_COBWEB, 0
    return STUCK


COBWEB = BlockBehaviour("cobweb", ["cobweb"], item_inside=entangle)
