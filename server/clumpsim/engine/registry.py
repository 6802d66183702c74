"""All block behaviours and types of block entity. A new one is a file, and a line here."""

from clumpsim.engine.block_entities import chest, dropper, hopper
from clumpsim.engine.block_tables import BlockTables
from clumpsim.engine.blocks.behaviours import bubble_column, cactus, cobweb, fire
from clumpsim.engine.blocks.behaviours.fluids import hooks as fluids

BEHAVIOURS = [
    bubble_column.BUBBLE_COLUMN,
    bubble_column.COLUMN_FORMING,
    cactus.CACTUS,
    cobweb.COBWEB,
    fire.FIRE,
    fluids.LAVA,
    fluids.WATER,
    hopper.HOPPER_BOWL,
]
BLOCK_ENTITY_TYPES = [
    chest.CHEST,
    chest.CRAFTER,
    dropper.DROPPER,
    hopper.HOPPER,
]

_tables: BlockTables | None = None


def block_tables() -> BlockTables:
    """For the two lists as they are now. Worlds share them."""
    global _tables
    if not _tables or (_tables.behaviours, _tables.entity_types) != (
        BEHAVIOURS,
        BLOCK_ENTITY_TYPES,
    ):
        _tables = BlockTables(BEHAVIOURS, BLOCK_ENTITY_TYPES)
    return _tables
