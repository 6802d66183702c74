"""Containers that do nothing but hold items."""

from clumpsim.engine.block_entities.entity_type import BlockEntityType
from clumpsim.engine.block_entities.inventory import InventoryLayout
from clumpsim.gamedata.blocks import all_blocks

_ENDINGS = (":chest", ":trapped_chest", "copper_chest", ":barrel", "shulker_box")

CHEST = BlockEntityType(
    "chest", [name for name in all_blocks() if name.endswith(_ENDINGS)], InventoryLayout(27)
)
CRAFTER = BlockEntityType("crafter", ["crafter"], InventoryLayout(9))  # it crafts nothing
