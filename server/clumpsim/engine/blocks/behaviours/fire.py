"""Fire damages an item that touches it, and sets it burning."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.items.physics.contacts import scorch
from clumpsim.engine.items.physics.route import Leg
from clumpsim.engine.items.records import Item
from clumpsim.gamedata.blocks import state_of
from clumpsim.jit import kernel

BURNING_TICKS = 160
SOUL_FIRE = state_of("soul_fire")


@kernel("hazards", fixed=True)
def burn(terrain: Terrain, item: Item, x: int, y: int, z: int, leg: Leg, ignored: int) -> int:
    damage = 2 if state_at(terrain, x, y, z) == SOUL_FIRE else 1
    return scorch(item, damage, BURNING_TICKS, ignored)


FIRE = BlockBehaviour("fire", ["fire", "soul_fire"], item_inside=burn)
