"""A cactus damages the items that touch its cell."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.contacts import DISTURBED, PRICKS, hurt
from clumpsim.engine.items.physics.route import Leg
from clumpsim.engine.items.records import CACTUS_PROOF, Item
from clumpsim.jit import kernel


@kernel("hazards", fixed=True)
def prick(terrain: Terrain, item: Item, x: int, y: int, z: int, leg: Leg, ignored: int) -> int:
    if ignored & CACTUS_PROOF:
        return 0
    hurt(item, 1)
    return DISTURBED | PRICKS


CACTUS = BlockBehaviour("cactus", ["cactus"], item_inside=prick)
