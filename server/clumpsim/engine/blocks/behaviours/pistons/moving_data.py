"""What the block entity of a moving block keeps."""

from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.blocks.update_stack import ALL_FACES
from clumpsim.engine.level import Level
from clumpsim.jit import kernel

CARRIED, HALF_STEPS, DIRECTION, IS_SOURCE = range(4)  # the words of its data
STILL, EXTENDING, RETRACTING = range(3)  # STILL: it was not made by a piston, and does nothing
HALF_STEPS_MAX = 2


@kernel("shapes")
def sturdy_faces_of_moving(level: Level, x: int, y: int, z: int) -> int:
    row = block_entity_at(level.block_entities, x, y, z)
    if row == NONE:
        return 0
    block = level.block_entities.rows[row]
    data, facing = block.data, level.terrain.circuits[block.state].facing
    if data[DIRECTION] == STILL:
        return 0
    sturdy = int(level.terrain.circuits[data[CARRIED]].sturdy)
    if data[HALF_STEPS] == HALF_STEPS_MAX:
        return sturdy
    if data[IS_SOURCE] and data[DIRECTION] == RETRACTING:
        return 1 << int(facing ^ 1)
    rear = facing ^ 1 if data[DIRECTION] == EXTENDING else facing
    return 1 << rear if data[HALF_STEPS] and sturdy == ALL_FACES else 0
