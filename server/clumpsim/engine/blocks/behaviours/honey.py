"""An item that falls along the side of a honey block slides down slowly."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.collision import AIR_DRAG
from clumpsim.engine.items.physics.route import Leg
from clumpsim.engine.items.physics.shapes import EPSILON
from clumpsim.engine.items.records import ON_GROUND, Item
from clumpsim.jit import kernel

TOP, BESIDE = 15 / 16, 9 / 16  # the second is from the middle of the cell to that of the item
# The game states these speeds for mobs, whose gravity and drag come after the move.
MOB_GRAVITY, SLIDING, THROTTLED = 0.08, -0.05, -0.13


@kernel("hazards", fixed=True)
def slide(terrain: Terrain, item: Item, x: int, y: int, z: int, leg: Leg, ignored: int) -> int:
    if item.flags & ON_GROUND or item.y > y + TOP - EPSILON:
        return 0
    speed = item.vy / AIR_DRAG + MOB_GRAVITY
    aside = max(abs(x + 0.5 - item.x), abs(z + 0.5 - item.z))
    if speed < -MOB_GRAVITY and aside > BESIDE - EPSILON:
        if speed < THROTTLED:
            item.vx *= SLIDING / speed
            item.vz *= SLIDING / speed
        item.vy, item.fall_distance = THROTTLED * AIR_DRAG, 0
    return 0


HONEY = BlockBehaviour("honey", ["honey_block"], item_inside=slide)
