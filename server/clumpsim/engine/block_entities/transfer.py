"""Moving one item into a container, or from one container to another."""

from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.inventory import insert, is_empty, layout_of, slot_of
from clumpsim.engine.block_entities.store import halves, wake_around
from clumpsim.engine.counters import count_items, store_away
from clumpsim.engine.level import Level
from clumpsim.jit import kernel

HOPPER_COOLDOWN = 8


@kernel("containers", fixed=True)
def insert_one(level: Level, row: int, face: int, kind: int) -> bool:
    """Whether the container in this row took an item through one of its faces."""
    entities, inventories = level.block_entities, level.block_entities.inventories
    for half in halves(entities, row):
        if half == NONE:
            break
        container = entities.rows[half]
        is_hopper = entities.traits[container.state].hopper
        starts_waiting = is_hopper and is_empty(inventories, container.inventory)
        if insert(inventories, container.inventory, face, kind, 1, 1):
            if starts_waiting:  # one tick less if it has already had its turn
                container.cooldown = HOPPER_COOLDOWN - (half < entities.turn)
            if not is_hopper:
                count_items(level.counters, container.counter, kind, 1)
            wake_around(entities, half)
            return True
    container = entities.rows[row]
    if container.never_fills:
        store_away(level.counters, kind, 1)
        count_items(level.counters, container.counter, kind, 1)
    return bool(container.never_fills)


@kernel("containers", fixed=True)
def transfer_one(level: Level, source: int, target: int, direction: int) -> bool:
    """Move the first item that fits to the container that lies in this direction."""
    entities, inventories = level.block_entities, level.block_entities.inventories
    for half in halves(entities, source):
        if half == NONE:
            break
        giver = entities.rows[half]
        outlets = layout_of(inventories, giver.inventory).outlets[direction]
        for slot in range(inventories.rows[giver.inventory].size):
            stack = slot_of(inventories, giver.inventory, slot)
            if not (stack.count and outlets >> slot & 1):
                continue
            if insert_one(level, target, direction ^ 1, stack.kind):
                stack.count -= 1
                if entities.traits[giver.state].hopper:
                    count_items(level.counters, giver.counter, stack.kind, 1)
                wake_around(entities, half)
                return True
    return False
