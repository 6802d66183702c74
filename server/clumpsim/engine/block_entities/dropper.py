"""Droppers and dispensers. There is no redstone, so a command fires them."""

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import STEPS, Cell, beside
from clumpsim.engine.block_entities.entity_type import BlockEntityType
from clumpsim.engine.block_entities.inventory import InventoryLayout
from clumpsim.engine.block_entities.store import wake_around
from clumpsim.engine.block_entities.transfer import insert_one
from clumpsim.engine.items.drops import throw_from_dropper
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import block_of

DROPPER = BlockEntityType(
    "dropper", ["minecraft:dropper", "minecraft:dispenser"], InventoryLayout(9)
)


def fire(level: Level, cell: Cell) -> bool:
    """Whether the dropper or dispenser in this cell held an item to fire."""
    entities, state = level.block_entities, level.terrain.get(*cell)
    name, row = block_of(state).name, entities.row_at(cell)
    if name not in DROPPER.blocks or row is None:
        raise InputError(f"the block at {' '.join(map(str, cell))} is {name}, not a dropper")
    slots = entities.inventories.slots_of(entities.rows["inventory"].item(row))
    filled = slots["count"].nonzero()[0]
    if not len(filled):
        return False
    facing = int(entities.traits["facing"][state])
    ahead = beside(cell, facing)
    level.terrain.check_inside(ahead[0], ahead[2], ahead[0], ahead[2])
    level.items.reserve(1)
    slot = filled[level.spawner.rng.below(len(filled))]
    kind, target = slots["kind"].item(slot), entities.row_at(ahead)
    if name == "minecraft:dispenser" or target is None:
        throw_from_dropper(level.spawner, cell, STEPS[facing], level.ledger.kinds[kind])
    elif not insert_one(level, target, facing ^ 1, kind):
        return True
    slots["count"][slot] -= 1
    wake_around(entities, row)
    return True
