"""What a comparator reads from a block."""

import numpy as np

from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.inventory import slot_of
from clumpsim.engine.block_entities.store import block_entity_at, halves
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import CHEST, CRAFTER, UNKNOWN_READING
from clumpsim.jit import kernel

UNREADABLE = gap_number("a comparator read 0 from a block whose contents are not simulated")


@kernel("redstone")
def reading_of(level: Level, x: int, y: int, z: int) -> int:
    state = state_at(level.terrain, x, y, z)
    if level.terrain.traits[state].slots:
        return fullness(level, block_entity_at(level.block_entities, x, y, z))
    reading = level.terrain.circuits[state].reading
    if reading == UNKNOWN_READING:
        level.gaps.note(UNREADABLE, x, y, z)
        return 0
    return int(reading)


@kernel("redstone", fixed=True)
def fullness(level: Level, row: int) -> int:
    """It is summed in single precision, as in the game, which decides some borderline cases."""
    entities, inventories = level.block_entities, level.block_entities.inventories
    part = level.terrain.circuits[entities.rows[row].state].part
    share, slots, filled = np.float32(0), 0, 0
    for half in halves(entities, row):
        if half == NONE:
            break
        container = entities.rows[half]
        if (
            part == CHEST
            and circuit_at(level.terrain, container.x, container.y + 1, container.z).conductor
        ):
            return 0
        for slot in range(inventories.rows[container.inventory].size):
            stack = slot_of(inventories, container.inventory, slot)
            slots += 1
            if stack.count:
                size = inventories.kinds.table[stack.kind].stack_size
                share += np.float32(stack.count) / np.float32(size)
                filled += 1
    if part == CRAFTER or not filled:
        return filled
    return 1 + int(share / np.float32(slots) * np.float32(14))
